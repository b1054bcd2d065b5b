"""Shards: the parts of a corpus that are parsed and worked on one at a time, in any thread or process."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import polars as pl

from wordorder.errors import InputError
from wordorder.treebank.formats import conllu
from wordorder.treebank.passages import Passage, joined
from wordorder.treebank.table import Treebank


@dataclass(frozen=True)
class Parsing:
    """How passages are parsed."""

    skip_invalid: bool = False
    head_rules: None = None
    trees: bool = True


@dataclass(frozen=True)
class Shard:
    """Passages that follow each other, and the number of sentences before them in the corpus."""

    passages: Sequence[Passage]
    sentences_before: int

    @property
    def size(self) -> int:
        return sum(len(passage.data) for passage in self.passages)

    def parse(self, parsing: Parsing) -> tuple[Treebank, list[InputError]]:
        """The sound sentences, and an error for each that was skipped."""
        parts, skipped, before = [], [], self.sentences_before
        for _, alike in groupby(self.passages, lambda passage: (passage.format, passage.header)):
            passage = joined(list(alike))
            treebank, errors = _parse(passage, before, parsing)
            parts.append(treebank)
            skipped += errors
            before += passage.sentences
        return Treebank.concat(parts), skipped


def shards_of(passages: Iterable[Passage], size: int, before: int = 0) -> Iterator[Shard]:
    """Gather passages, so that many small files make few shards."""
    gathered: list[Passage] = []
    filled = 0
    for passage in passages:
        if passage.sentences:
            gathered.append(passage)
            filled += len(passage.data)
        if 2 * filled >= size:
            yield Shard(gathered, before)
            gathered, filled, before = [], 0, before + sum(passage.sentences for passage in gathered)
    if gathered:
        yield Shard(gathered, before)


def _parse(passage: Passage, before: int, parsing: Parsing) -> tuple[Treebank, list[InputError]]:
    treebank, faults = conllu.parse(passage, parsing.trees)
    broken = sorted(faults)
    if broken and not parsing.skip_invalid:
        fault = faults[broken[0]]
        fault.remedy += ", or go on without it with --skip-invalid."
        raise passage.errors([fault])[0]
    numbers = pl.int_range(before + 1, before + 1 + pl.len()).cast(pl.String)
    treebank = replace(treebank, sentences=treebank.sentences.with_columns(pl.col("sent_id").fill_null(numbers)))
    if broken:
        treebank = _without(treebank, broken)
    return treebank, passage.errors([faults[number] for number in broken])


def _without(treebank: Treebank, broken: list[int]) -> Treebank:
    """Unlike `take`, this does not count on the broken sentences having any words."""
    sound = np.ones(len(treebank), np.bool_)
    sound[broken] = False
    numbers = (np.cumsum(sound) - 1).astype(np.uint32)

    def rest(table: pl.DataFrame) -> pl.DataFrame:
        sentence = table["sentence"].to_numpy()
        return table.with_columns(sentence=numbers[sentence]).filter(sound[sentence])

    return Treebank(rest(treebank.words), treebank.sentences.filter(sound), rest(treebank.nonwords))
