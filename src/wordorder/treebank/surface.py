"""The surface of sentences: their tokens and running text."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from numpy.typing import NDArray

if TYPE_CHECKING:
    from wordorder.treebank.table import Treebank


def multiword_rows(treebank: Treebank) -> NDArray[np.int64]:
    """The row of each multiword token's first word."""
    tokens = treebank.nonwords.filter(pl.col("last") > 0)
    rows: NDArray[np.int64] = treebank.starts[tokens["sentence"].to_numpy()] + tokens["id"].to_numpy() - 1
    return rows


def surface_tokens(treebank: Treebank) -> pl.DataFrame:
    """The words as written: a multiword token stands in the `row` of its first word, and the others are left out."""
    words = treebank.words.select("sentence", "form", "misc").with_row_index("row")
    tokens, rows = treebank.nonwords.filter(pl.col("last") > 0), multiword_rows(treebank)
    if tokens.is_empty():
        return words
    source = np.arange(words.height)
    source[rows] = words.height + np.arange(len(rows))
    tokens = tokens.select(pl.Series("row", rows), *words.columns[1:]).cast(words.schema)
    return pl.concat([words, tokens])[np.delete(source, treebank.multiword_pairs()[:, 1])]


def sentence_texts(treebank: Treebank) -> pl.Series:
    """The tokens of each sentence, with a space after each that MISC does not deny one."""
    joined = pl.col("misc").str.contains(r"(?:^|\|)SpaceAfter=No(?:\||$)")
    form = pl.col("form").cast(pl.String)
    spaced = pl.when(joined).then(form).otherwise(form + " ")
    tokens = surface_tokens(treebank).select(pl.col("sentence").set_sorted(), text=spaced)
    texts = tokens.group_by("sentence", maintain_order=True).agg(pl.col("text").str.join(""))
    return texts["text"].str.strip_suffix(" ")
