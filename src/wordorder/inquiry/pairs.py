"""Pairs of words under one head, and the features that they can be told apart by."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import polars as pl

from wordorder.errors import InputError
from wordorder.inquiry.examples import HANDY_LENGTH, Example
from wordorder.inquiry.patterns import Pattern, feature_named
from wordorder.kernels import Flags, Ints
from wordorder.treebank.features import ABSENT, Feature, Features
from wordorder.treebank.table import spans
from wordorder.treebank.trees import NO_NODE

PARTS = ("first", "second", "head")
COMMENT = "comment."
MOST_PAIRS = 20_000_000

Members = tuple[Ints, Ints]
"""Heads in ascending order, and beside each a node that stands in its domain."""


@dataclass(frozen=True)
class Pairs:
    """For each pair, the nodes of its head, its first word and its second word."""

    features: Features
    head: Ints
    first: Ints
    second: Ints

    @property
    def in_order(self) -> Flags:
        """For each pair, whether the first word precedes the second."""
        return self.first < self.second

    def where(self, chosen: Flags) -> Pairs:
        return Pairs(self.features, self.head[chosen], self.first[chosen], self.second[chosen])

    def feature(self, name: str) -> Feature:
        """`first.X`, `second.X` or `head.X` for a word's feature X; or `heavier`, `side`, `file` or `comment.KEY`."""
        trees = self.features.trees
        if name == "heavier":
            weights = (np.where(it == self.head, 1, trees.weight[it]) for it in (self.first, self.second))
            return Feature(np.sign(np.subtract(*weights)) + 2, (ABSENT, "second", "neither", "first"))
        if name == "side":
            anchor = self.features.anchor[self.head]
            sides = np.sign(np.sign(self.first - anchor) + np.sign(self.second - anchor))
            return Feature(sides + 2, (ABSENT, "before", "across", "after"))
        if is_of_pair(name):
            treebank = trees.treebank
            column = treebank.sentences["file"] if name == "file" else treebank.comment(name.removeprefix(COMMENT))
            texts = pl.concat([pl.Series([ABSENT]), column.cast(pl.String).fill_null(ABSENT)])
            codes = texts.rank("dense").to_numpy()[1:].astype(np.int32) - 1
            return Feature(codes[trees.sentence[self.head]], tuple(texts.unique().sort()))
        part, _, own = name.partition(".")
        feature = feature_named(self.features, own)
        return Feature(feature.codes[getattr(self, part)], feature.values)

    def frame(self) -> pl.DataFrame:
        """A row per pair, with its sentence and the ids of its words."""
        trees = self.features.trees
        sentence, ids = trees.sentence[self.head], trees.words["id"]
        return pl.DataFrame(
            {
                "sentence": sentence.astype(np.int64),
                "sent_id": trees.treebank.sentences["sent_id"].gather(sentence),
                **{part: ids.gather(getattr(self, part)) for part in PARTS},
                "in_order": self.in_order,
            }
        )

    def examples(self, count: int) -> list[Example]:
        """The pairs in the handiest sentences, one to a sentence."""
        trees = self.features.trees
        firsts = np.flatnonzero(np.diff(trees.sentence[self.head], prepend=-1))
        sentences = trees.sentence[self.head[firsts]]
        lengths, found = np.diff(trees.treebank.starts)[sentences], []
        for index in np.argsort(abs(lengths - HANDY_LENGTH), kind="stable")[:count]:
            first, second, head = (trees.words["id"][int(getattr(self, part)[firsts[index]])] for part in PARTS)
            found.append(Example(trees.treebank[int(sentences[index])], (first, second), head))
        return found


def is_of_pair(name: str) -> bool:
    """Whether a feature belongs to the pair as a whole, and not to one of its words."""
    return name in ("heavier", "side", "file") or name.startswith(COMMENT)


def paired(features: Features, firsts: Members, seconds: Members) -> Pairs:
    """Each first member with each other second member of the same head."""
    per_head = np.bincount(seconds[0], minlength=len(features.trees))
    counts = per_head[firsts[0]]
    if counts.sum() > max(MOST_PAIRS, 10 * len(per_head)):
        raise InputError(f"the patterns match over {MOST_PAIRS:,} pairs of words", "Make them narrower.")
    second = seconds[1][spans(np.searchsorted(seconds[0], firsts[0]), counts)]
    pairs = Pairs(features, np.repeat(firsts[0], counts), np.repeat(firsts[1], counts), second)
    return pairs.where(pairs.first != pairs.second)


def matching_pairs(features: Features, first: Pattern, second: Pattern, under: Pattern) -> tuple[Pairs, int]:
    """The pairs that fit the patterns, and how many more fit them either way round and so have no order."""
    heads, fits_first, fits_second = (pattern.holds(features) for pattern in (under, first, second))
    pairs = paired(
        features, _members(features, first, fits_first, heads), _members(features, second, fits_second, heads)
    )
    if first.place != second.place:
        return pairs, 0
    both_ways = fits_second[pairs.first] & fits_first[pairs.second]
    return pairs.where(~both_ways), int(both_ways.sum()) // 2


def _members(features: Features, pattern: Pattern, fits: Flags, heads: Flags) -> Members:
    if pattern.place == "dependent":
        parent = features.trees.parent
        nodes = np.flatnonzero(fits & (parent != NO_NODE)).astype(np.int32)
        nodes = nodes[heads[parent[nodes]]]
        nodes = nodes[np.argsort(parent[nodes], kind="stable")]
        return parent[nodes], nodes
    own = np.flatnonzero(heads).astype(np.int32)
    nodes = features.anchor[own] if pattern.place == "anchor" else own
    return own[fits[nodes]], nodes[fits[nodes]]
