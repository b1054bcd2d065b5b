"""Numbers that stand for strings and sentences, the same on every machine and with every version of a library."""

from __future__ import annotations

import zlib
from collections.abc import Callable

import numpy as np
import polars as pl

from wordorder.learning.sampling import Keys
from wordorder.treebank.roles import per_value
from wordorder.treebank.table import Treebank

PREFIX = "tree-"

_ODD = np.uint64(0x9E3779B97F4A7C15)


def checksum(text: str) -> int:
    """A number of 32 bits."""
    return zlib.crc32(text.encode())


def hashed(column: pl.Series, change: Callable[[str], str] = str) -> Keys:
    """The checksum of each value of a categorical column, after a change."""

    def checksums(values: pl.Series) -> pl.Series:
        return pl.Series([checksum(change(value)) for value in values], dtype=pl.UInt64)

    return per_value(column, lambda value: value.map_batches(checksums, pl.UInt64)).to_numpy()


def mixed(*columns: np.ndarray) -> Keys:
    """One random-looking number for each row of several columns."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys = (keys + column.astype(np.uint64) + _ODD) * _ODD
        keys = (keys ^ (keys >> np.uint64(32))) * _ODD
        keys ^= keys >> np.uint64(29)
    return keys


def tree_keys(treebank: Treebank) -> Keys:
    """A number for each sentence that changes with any form, head or relation."""
    words = treebank.words
    keys = mixed(words["id"].to_numpy(), words["head"].to_numpy(), hashed(words["form"]), hashed(words["deprel"]))
    return np.add.reduceat(keys, treebank.starts[:-1])


def fingerprints(treebank: Treebank) -> pl.Series:
    """The tree keys as text that no spreadsheet takes for a number. Files of exceptions hold them for good."""
    return pl.Series([f"{PREFIX}{key:016x}" for key in tree_keys(treebank).tolist()], dtype=pl.String)


def text_keys(treebank: Treebank) -> Keys:
    """A number that sentences with the same words share, whatever their case, order, punctuation and trees."""
    forms = treebank.words["form"]
    is_word = per_value(forms, lambda form: form.str.contains(r"[\p{L}\p{N}]")).to_numpy()
    return np.add.reduceat(mixed(hashed(forms, str.casefold)) * is_word, treebank.starts[:-1])


def folds_of(treebank: Treebank, folds: int, seed: int) -> np.ndarray:
    """Each sentence's fold. It depends on nothing but its words, so duplicates share one."""
    return (mixed(text_keys(treebank), np.full(len(treebank), seed)) % np.uint64(folds)).astype(np.int32)
