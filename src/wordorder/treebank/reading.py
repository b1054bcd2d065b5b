"""Reading whole treebanks into memory."""

from __future__ import annotations

from os import PathLike
from typing import Any

import polars as pl

from wordorder.errors import InputError
from wordorder.output import writing
from wordorder.treebank.corpus import SHARD_BYTES, Corpus
from wordorder.treebank.files import files_at
from wordorder.treebank.formats.recognition import passages_of
from wordorder.treebank.shards import forest_of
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
    return Treebank.concat(
        Corpus(
            *sources,
            encoding=encoding,
            skip_invalid=skip_invalid,
            head_rules=head_rules,
            trees=trees,
            mixed_schemes=True,
        )
    )


def read_phrases(*paths: str | PathLike[str], encoding: str | None = None) -> pl.DataFrame:
    """The phrases of phrase-structure files, unconverted: a row each, with `sentence`, `category`, `edge` and `words`.

    Sentences and word ids are numbered as `read` numbers them.
    """
    tables, before = [], 0
    for passage in (passage for path in paths for passage in passages_of(files_at(path), encoding, SHARD_BYTES)):
        if passage.sentences:
            forest = forest_of(passage)
            if faults := forest.faults.of_sentence:
                raise passage.errors([faults[min(faults)]])[0]
            tables.append(forest.phrases().with_columns(pl.col("sentence") + before))
            before += passage.sentences
    if not tables:
        raise InputError("the input holds no sentences", "Name a file of phrase structures.")
    return pl.concat(tables)


def convert(
    *sources: Any,
    output: str | PathLike[str] | None,
    encoding: str | None = None,
    skip_invalid: bool = False,
    head_rules: str | PathLike[str] | None = None,
) -> None:
    """Write whatever `read` takes as CoNLL-U, in bounded memory. None is standard output."""
    corpus = Corpus(*sources, encoding=encoding, skip_invalid=skip_invalid, head_rules=head_rules, mixed_schemes=True)
    with writing(output, corpus.inputs) as stream:
        stream.writelines(corpus.map(Treebank.to_conllu, "Converting"))
