"""The columns of a treebank's tables, and the `Key=Value` items of MISC."""

from __future__ import annotations

import re

import polars as pl

WORDS = pl.Schema({
    "sentence": pl.UInt32(), "id": pl.Int32(), "form": pl.Categorical(), "lemma": pl.Categorical(),
    "upos": pl.Categorical(), "xpos": pl.Categorical(), "feats": pl.Categorical(), "head": pl.Int32(),
    "deprel": pl.Categorical(), "deps": pl.String(), "misc": pl.String(),
})  # fmt: skip

CONLLU = tuple(WORDS)[1:]

# The multiword token 3-4 has id 3 and last 4. The empty node 5.1 has id 5 and decimal 1. The unused number is 0.
NONWORDS = pl.Schema(
    {"sentence": pl.UInt32(), "id": pl.Int32(), "last": pl.Int32(), "decimal": pl.Int32()}
    | dict.fromkeys(CONLLU[1:], pl.String())
)

NO_HEAD = -1

_ESCAPES = {"|": r"\p", "\t": r"\t", "\n": r"\n", "\r": r"\r"}  # as UD writes them in SpacesAfter


def without_items(items: pl.Series, keys: str) -> pl.Series:
    """MISC without the items whose key matches a regular expression."""
    rows = items.str.contains(rf"(?:{keys})=").arg_true()
    if rows.is_empty():
        return items
    rest = ("|" + items.gather(rows)).str.replace_all(rf"\|(?:{keys})=[^|]*", "").str.slice(1)
    return items.clone().scatter(rows, rest.replace("", "_"))


def with_item(items: pl.Series, key: str, values: pl.Series) -> pl.Series:
    """MISC with the item `key` set to each value, or taken out where the value is null or empty."""
    table = pl.DataFrame({"old": without_items(items, re.escape(key)), "value": values})
    old, new = pl.col("old"), f"{key}=" + pl.col("value").str.replace_many(_ESCAPES)
    joined = pl.when(old == "_").then(new).otherwise(old + "|" + new)
    return table.select(pl.when(pl.col("value") != "").then(joined).otherwise(old).alias(items.name)).to_series()
