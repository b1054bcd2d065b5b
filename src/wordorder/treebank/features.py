"""The features of nodes that classes are made of. None of them depends on the order of the words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from wordorder.kernels import Flags, Ints, Longs
from wordorder.treebank.roles import lemma, part_of_speech, value_of
from wordorder.treebank.scheme import Role, base_relation
from wordorder.treebank.trees import NO_NODE, Trees, sum_below

ABSENT = ""
WITH = "with."
MISC = "misc."
CATEGORIES = ("clause", "nominal", "other", "verb")

_WEIGHTS = {"1": 1, "2-3": 2, "4-7": 4, "8+": 8}


class Feature(NamedTuple):
    """A code for each node, and the value that each code stands for. Code 0 is `ABSENT`; the rest are sorted."""

    codes: Ints
    values: tuple[str, ...]

    def where(self, *values: str) -> Flags:
        """For each node, whether it has one of the values."""
        wanted = set(values)
        return np.array([value in wanted for value in self.values])[self.codes]

    def mapped(self, function: Callable[[str], str]) -> Feature:
        """The feature whose values are a function of this one's."""
        return _coded(self.codes, [value and function(value) for value in self.values])

    def strings(self) -> pl.Series:
        """The value of each node."""
        return pl.Series(self.values, dtype=pl.String).gather(self.codes)


class Features:
    """All features of the nodes of some trees, each worked out when it is first asked for.

    Annotated: `rel`, `base` (the relation without subtype), `pos`, `upos`, `xpos`, `lemma`, `form`, every FEATS key,
    `misc.KEY`, and extra columns by their name.

    Of the phrase: `category` (clause, verb, nominal or other), `finite` (yes, no, or by an auxiliary), `introduced`
    (by a complementiser, by wh, or no), `adposition`, `complementiser` and `auxiliary` (their lemma), `definite`, `wh`,
    `weight`, and `with.REL` (whether it has such a dependent).

    Of the context: `above` (the governor's part of speech), `matrix` (whether it is the root) and `root` (the
    same, for finite verbs only).
    """

    def __init__(self, trees: Trees) -> None:
        self.trees = trees
        self._known: dict[str, Feature] = {}

    def __getitem__(self, name: str) -> Feature:
        if name not in self._known:
            self._known[name] = self._work_out(name)
        return self._known[name]

    def morphology(self) -> list[str]:
        """The FEATS keys that occur."""
        items = (item for feats in self._feats.values for item in feats.split("|"))
        return sorted({item.partition("=")[0] for item in items if "=" in item} - {ABSENT})

    @cached_property
    def anchor(self) -> Ints:
        """Each node's finite auxiliary, if it has exactly one, and otherwise the node itself."""
        trees = self.trees
        auxiliaries = np.flatnonzero(trees.has_role("auxiliary") & trees.has_role("finite") & (trees.parent >= 0))
        heads = trees.parent[auxiliaries]
        alone = np.bincount(heads, minlength=len(trees))[heads] == 1
        anchor = np.arange(len(trees), dtype=np.int32)
        anchor[heads[alone]] = auxiliaries[alone]
        return anchor

    @cached_property
    def is_clause(self) -> Flags:
        """For each node, whether it heads a finite clause. An auxiliary belongs to its governor's clause."""
        trees = self.trees
        finite, auxiliary = trees.has_role("finite"), trees.has_role("auxiliary")
        return (finite & ~auxiliary) | trees.has_dependent(finite & auxiliary)

    @cached_property
    def is_wh(self) -> Flags:
        """For each node, whether its phrase holds a question or relative word that no clause inside it has taken."""
        trees = self.trees
        closed = self.is_clause | trees.has_role("clause")
        passes_up = np.where(closed | trees.has_role("conjunct"), NO_NODE, trees.parent).astype(np.int32)
        own = trees.has_role("wh")
        return own | ((sum_below(passes_up, trees.top_down, own.astype(np.int32)) > 0) & ~closed)

    @cached_property
    def _feats(self) -> Feature:
        return _of_column(self.trees.words["feats"])

    def _work_out(self, name: str) -> Feature:
        trees, words = self.trees, self.trees.words
        match name:
            case "rel":
                return _of_column(words["deprel"])
            case "base":
                return self["rel"].mapped(base_relation)
            case "pos":
                return _of_column(words.select(part_of_speech(trees.scheme)).to_series())
            case "lemma":
                return _of_column(words.select(lemma()).to_series())
            case "form":
                return _of_column(words["form"]).mapped(str.lower)
            case "above":
                return _coded(np.append(self["pos"].codes, 0)[trees.parent], self["pos"].values)
            case "adposition" | "complementiser" | "auxiliary":
                return self._lemma_below(name)
            case "category":
                verbal = trees.has_role("verb") | trees.has_dependent(trees.has_role("auxiliary"))
                return _first_of("other", clause=self.is_clause, verb=verbal, nominal=trees.has_role("nominal"))
            case "finite":
                return _first_of("no", auxiliary=self.anchor != np.arange(len(trees)), yes=self.is_clause)
            case "introduced":
                return self._introduced()
            case "definite":
                return _first_of(ABSENT, yes=self._determined("definite"), no=self._determined("indefinite"))
            case "root":
                finite = trees.has_role("finite")
                return _first_of(ABSENT, yes=finite & (trees.parent == NO_NODE), no=finite)
            case "matrix":
                return _first_of("no", yes=trees.parent == NO_NODE)
            case "wh":
                return _first_of("no", yes=self.is_wh)
            case "weight":
                return _coded(np.digitize(trees.weight, list(_WEIGHTS.values())), [ABSENT, *_WEIGHTS])
        if name.startswith(WITH):
            return _first_of("no", yes=trees.has_dependent(self["base"].where(name.removeprefix(WITH))))
        if name.startswith(MISC):
            items = pl.col("misc").cast(pl.String)
            return _of_column(words.select(value_of(items, name.removeprefix(MISC)).fill_null("_")).to_series())
        if name in words.columns and name not in ("sentence", "id", "head"):
            return _of_column(words[name])
        values = pl.select(value_of(pl.lit(pl.Series(self._feats.values)), name).fill_null(ABSENT)).to_series()
        return _coded(self._feats.codes, values.to_list())

    def _lemma_below(self, role: Role) -> Feature:
        trees, lemmas = self.trees, self["lemma"]
        chosen = trees.has_role(role) & (trees.parent >= 0)
        codes = np.zeros(len(trees), np.int32)
        np.maximum.at(codes, trees.parent[chosen], lemmas.codes[chosen])  # of several, the last in the alphabet
        used, numbers = np.unique(codes, return_inverse=True)
        return _coded(numbers, [lemmas.values[code] for code in used])

    def _determined(self, role: Role) -> Flags:
        trees = self.trees
        return trees.has_role(role) | trees.has_dependent(trees.has_role(role) & (trees.weight == 1))

    def _introduced(self) -> Feature:
        """A conjunct without a word of its own shares that of the clause that it is conjoined with."""
        trees = self.trees
        marked, wh = trees.has_dependent(trees.has_role("complementiser")), trees.has_dependent(self.is_wh)
        shares = trees.has_role("conjunct") & ~marked & ~wh & (trees.parent >= 0)
        source = np.where(shares, trees.parent, np.arange(len(trees)))
        return _first_of("no", complementiser=marked[source], wh=wh[source])


def combinations(columns: Sequence[Ints | Longs], size: int) -> tuple[Longs, Longs]:
    """For rows of small codes: the first row of each distinct combination, and each row's combination."""
    key = np.zeros(size, np.int64)
    for column in columns:
        if key.max(initial=0) >= 1 << 38:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (int(column.max(initial=0)) + 1) + column
    _, firsts, numbers = np.unique(key, return_index=True, return_inverse=True)
    return firsts, numbers


def _first_of(default: str, **cases: Flags) -> Feature:
    codes = np.select(list(cases.values()), list(range(len(cases))), len(cases))
    return _coded(codes, [*cases, default])


def _of_column(column: pl.Series) -> Feature:
    column = column if column.dtype == pl.Categorical else column.cast(pl.String).cast(pl.Categorical)
    distinct = column.unique()
    physical = distinct.to_physical().to_numpy()
    index = np.zeros(physical.max(initial=0) + 1, np.int32)
    index[physical] = np.arange(len(physical))
    values = distinct.cast(pl.String).replace("_", ABSENT).to_list()
    return _coded(index[column.to_physical().to_numpy()], values)


def _coded(codes: np.ndarray, values: Sequence[str]) -> Feature:
    """Renumber codes so that they follow the sorted values and equal values share one."""
    distinct = sorted({ABSENT, *values})
    code_of = {value: code for code, value in enumerate(distinct)}
    return Feature(np.array([code_of[value] for value in values], np.int32)[codes], tuple(distinct))
