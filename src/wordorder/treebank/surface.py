"""The surface of sentences: their tokens and running text."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

if TYPE_CHECKING:
    from wordorder.treebank.table import Treebank


def surface_tokens(treebank: Treebank) -> pl.DataFrame:
    """The words as written: a multiword token stands in the `row` of its first word, and the others are left out."""
    tokens = treebank.nonwords.filter(pl.col("last") > 0)
    rows = treebank.starts[tokens["sentence"].to_numpy()] + tokens["id"].to_numpy() - 1
    words = treebank.words.select("sentence", pl.col("form").cast(pl.String), "misc").with_row_index("row")
    if tokens.is_empty():
        return words
    written = np.ones(words.height, np.bool_)
    written[treebank.multiword_pairs()[:, 1]] = False
    return words.with_columns(words[name].scatter(rows, tokens[name]) for name in ("form", "misc")).filter(written)


def sentence_texts(treebank: Treebank) -> pl.Series:
    """The tokens of each sentence, with a space after each that MISC does not deny one."""
    joined = pl.col("misc").str.contains(r"(?:^|\|)SpaceAfter=No(?:\||$)")
    spaced = pl.when(joined).then("form").otherwise(pl.col("form") + " ")
    tokens = surface_tokens(treebank).select(pl.col("sentence").set_sorted(), text=spaced)
    texts = tokens.group_by("sentence", maintain_order=True).agg(pl.col("text").str.join(""))
    return texts["text"].str.strip_suffix(" ")
