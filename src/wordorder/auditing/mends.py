"""Mends: one word relabelled, reattached or retagged. Each is tried out on a copy of its sentence."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from wordorder.auditing.constraints import breaches, is_invalid
from wordorder.auditing.morphology import ANALYSIS
from wordorder.numerics.kernels import Flags, Longs
from wordorder.treebank.ancestry import on_cycle
from wordorder.treebank.schemes.roles import has_role, passes_any
from wordorder.treebank.table import Treebank

COLUMNS = {"mend_head": "head", "mend_relation": "deprel"} | {f"mend_{name}": name for name in ANALYSIS}


def mended(treebank: Treebank, mends: pl.DataFrame) -> Treebank:
    """The trees with each `row` changed as those of the `COLUMNS` say that are not null."""
    words = treebank.words
    for source, name in COLUMNS.items():
        given = mends.select("row", source).drop_nulls()
        if given.height:
            index = np.arange(words.height)
            index[given["row"].to_numpy()] = words.height + np.arange(given.height)
            words = words.with_columns(pl.concat([words[name], given[source].cast(words[name].dtype)]).gather(index))
    return replace(treebank, words=words)


def tried_out(treebank: Treebank, mends: pl.DataFrame) -> tuple[Treebank, Longs]:
    """A copy of its sentence for each mend, with that mend made; and the row that each word was copied from."""
    sentence = treebank.words["sentence"].to_numpy()[mends["row"].to_numpy()]
    copies = replace(treebank, words=treebank.words.with_columns(deps=None)).take(sentence)
    starts = copies.starts
    shift = treebank.starts[sentence] - starts[:-1]
    origin = np.arange(copies.words.height) + np.repeat(shift, np.diff(starts))
    return mended(copies, mends.with_columns(pl.col("row") - pl.Series(shift))), origin


def effects(treebank: Treebank, mends: pl.DataFrame) -> pl.DataFrame:
    """What each mend does to the constraints. A safe one leaves a tree, and gives the validator nothing new."""
    scheme, rows = treebank.scheme, mends["row"].to_numpy()
    copies, origin = tried_out(treebank, mends)
    before, after = breaches(treebank)[1].take(origin, axis=1), breaches(copies)[1]
    own = copies.starts[:-1] + treebank.words["id"].to_numpy()[rows] - 1
    old, new = treebank.words[rows], copies.words[own]

    def anywhere(flags: ArrayLike) -> Flags:
        return np.logical_or.reduceat(flags, copies.starts[:-1])

    size, added = copies.words.height, after & ~before
    is_unsafe = anywhere(is_invalid(scheme, added) | on_cycle(np.append(copies.head_rows % (size + 1), size)))
    is_unsafe |= passes_any(old, scheme, scheme.unmended) | passes_any(new, scheme, scheme.unmended)
    return pl.DataFrame({
        "is_safe": ~is_unsafe,
        "adds_breach": anywhere(added.any(axis=0)),
        "removes_breach": anywhere((before & ~after).any(axis=0)),
        "keeps_breach": (before & after)[:, own].any(axis=0),
        "is_auxiliary": has_role(new, scheme, "auxiliary"),
    })  # fmt: skip


def compatible(treebank: Treebank, mends: pl.DataFrame) -> Longs:
    """The rows of those mends, best first, that are still safe after the better ones of their sentence."""
    turn, kept = mends.select(pl.int_range(pl.len()).over("sentence")).to_series(), []
    for number in turn.unique().sort():
        own = mends.filter(turn == number)
        kept.append(own.filter(effects(treebank, own)["is_safe"]) if number else own)
        treebank = mended(treebank, kept[-1])
    return pl.concat([mends.clear(), *kept])["row"].to_numpy()
