"""Reading whole treebanks into memory."""

from __future__ import annotations

from os import PathLike
from typing import Any

from wordorder.treebank.corpus import Corpus
from wordorder.treebank.table import Treebank


def read(
    *sources: Any,
    encoding: str | None = None,
    skip_invalid: bool = False,
    head_rules: str | PathLike[str] | None = None,
    trees: bool = True,
) -> Treebank:
    """Read files, folders, standard input ("-"), Polars frames or the sentences of other libraries as one treebank.

    `skip_invalid` lists broken sentences and goes on without them. `head_rules` is a TOML file for phrase structures.
    With `trees=False` a word need not have a head, and gets -1 for it.
    """
    corpus = Corpus(*sources, encoding=encoding, skip_invalid=skip_invalid, head_rules=head_rules, trees=trees)
    return Treebank.concat(corpus)
