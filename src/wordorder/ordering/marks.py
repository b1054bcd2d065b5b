"""Punctuation marks: the words of a treebank that are no nodes of its trees."""

from __future__ import annotations

import numpy as np
import polars as pl

from wordorder.kernels import Ints
from wordorder.treebank.ancestry import chain_ends
from wordorder.treebank.features import Feature
from wordorder.treebank.roles import lemma
from wordorder.treebank.trees import NO_NODE, Trees

_TURNS = tuple(f"{turn}/{count}" for count in (1, 2, 3) for turn in (1, 2, 3))


class Marks:
    """The marks, by head and lemma. Equal marks of one head are twins, which follow each other by `rank`.

    Attributes:
        rows: each mark's row in the word table.
        heads: the nearest node above it, or else its sentence's root; `NO_NODE` in a sentence of marks alone.
        twins: a number that it shares with its twins.
        turn: which of how many twins it is, up to three.
    """

    def __init__(self, trees: Trees, rank: Ints) -> None:
        treebank = trees.treebank
        node_of = np.full(treebank.words.height + 1, NO_NODE, np.int32)
        node_of[trees.rows] = np.arange(len(trees))
        rows = np.flatnonzero(node_of[:-1] == NO_NODE)
        step = np.arange(len(node_of))
        step[rows] = governing_rows(trees)[rows]
        root = np.full(len(treebank), NO_NODE, np.int32)
        root[trees.sentence[trees.parent == NO_NODE]] = np.flatnonzero(trees.parent == NO_NODE)
        heads = node_of[chain_ends(step % len(step))[rows]]
        heads = np.where(heads == NO_NODE, root[treebank.words["sentence"].to_numpy()[rows]], heads)
        table = treebank.words[rows].select("sentence", lemma()).with_columns(row=rows, head=heads, rank=rank[rows])
        twins = pl.struct("sentence", "head", "lemma").rle_id()
        table = table.sort("sentence", "head", "lemma", "rank").with_columns(twins=twins)
        self.rows: Ints = table["row"].to_numpy().astype(np.int32)
        self.heads: Ints = table["head"].to_numpy().astype(np.int32)
        self.twins: Ints = table["twins"].to_numpy().astype(np.int32)
        codes = table["lemma"].rank("dense").to_numpy().astype(np.int32) - 1
        self.lemma = Feature(codes, tuple(table["lemma"].unique().sort()))
        turn = np.arange(len(rows)) - np.searchsorted(self.twins, self.twins)
        others = np.bincount(self.twins)[self.twins] - 1
        self.turn = Feature((3 * others.clip(0, 2) + turn.clip(0, 2)).astype(np.int32), _TURNS)

    def __len__(self) -> int:
        return len(self.rows)


def governing_rows(trees: Trees) -> Ints:
    """For each row of the word table, that of its head, or `NO_NODE`."""
    treebank = trees.treebank
    heads, first = treebank.words["head"].to_numpy(), np.repeat(treebank.starts[:-1], np.diff(treebank.starts))
    return np.where(heads > 0, first + heads - 1, NO_NODE).astype(np.int32)
