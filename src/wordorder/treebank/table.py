"""The treebank: one table with a row per word, and one with a row per sentence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from wordorder.output import PathLike, writing
from wordorder.treebank.columns import WORDS, comment_values, with_comment, with_item
from wordorder.treebank.reordering import reordered
from wordorder.treebank.scheme import Scheme, recognise_scheme, scheme_named
from wordorder.treebank.surface import multiword_rows, sentence_texts
from wordorder.treebank.writing import conllu_bytes

Values = pl.Series | Sequence[Any] | NDArray[Any]


@dataclass(frozen=True, eq=False, repr=False)
class Treebank:
    """Dependency trees as columns.

    `words` has a row per syntactic word and `sentences` a row per sentence. `nonwords` holds the multiword tokens
    and empty nodes, which belong to no tree. `corpus_scheme` is set where the table is a part of something larger.
    """

    words: pl.DataFrame
    sentences: pl.DataFrame
    nonwords: pl.DataFrame
    corpus_scheme: tuple[Scheme, bool] | None = None

    @cached_property
    def starts(self) -> NDArray[np.int64]:
        """The first row of each sentence, and then the number of rows."""
        return np.append(np.flatnonzero(self.words["id"].to_numpy() == 1), self.words.height)

    @property
    def scheme(self) -> Scheme:
        """The annotation scheme."""
        return self._recognised[0]

    @property
    def scheme_is_certain(self) -> bool:
        """False where there were no relations to tell the scheme by."""
        return self._recognised[1]

    @cached_property
    def _recognised(self) -> tuple[Scheme, bool]:
        if self.corpus_scheme:
            return self.corpus_scheme
        scheme = recognise_scheme(dict(self.words["deprel"].value_counts().iter_rows()))
        return scheme or scheme_named("ud"), scheme is not None

    def __len__(self) -> int:
        return self.sentences.height

    def __getitem__(self, index: int) -> Sentence:
        return Sentence(self, range(len(self))[index])

    def __iter__(self) -> Iterator[Sentence]:
        return (Sentence(self, index) for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Treebank: {len(self):,} sentences, {self.words.height:,} words, {self.scheme.title}>"

    def take(self, indices: ArrayLike) -> Treebank:
        """The sentences with these indices, in this sequence, repeats included; or those that a mask selects."""
        chosen = np.asarray(indices)
        chosen = np.arange(len(self))[chosen if chosen.size else []]
        nonword_starts = np.searchsorted(self.nonwords["sentence"].to_numpy(), np.arange(len(self) + 1))
        words = _rows_of(self.words, self.starts, chosen)
        nonwords = _rows_of(self.nonwords, nonword_starts, chosen)
        return Treebank(words, self.sentences[chosen], nonwords, self._recognised)

    @staticmethod
    def concat(parts: Iterable[Treebank]) -> Treebank:
        """Treebanks one after the other. A column that only some have is "_" in the others."""
        parts = list(parts)
        if len(parts) == 1:
            return parts[0]
        firsts = np.cumsum([0, *map(len, parts)]).tolist()
        shifted = [pl.col("sentence") + pl.lit(first, pl.UInt32) for first in firsts]
        words = pl.concat(
            [part.words.with_columns(by) for part, by in zip(parts, shifted, strict=False)], how="diagonal"
        )
        nonwords = pl.concat([part.nonwords.with_columns(by) for part, by in zip(parts, shifted, strict=False)])
        words = words.with_columns(pl.col(name).fill_null("_") for name in words.columns if name not in WORDS)
        shared = all(part.corpus_scheme == parts[0].corpus_scheme for part in parts)
        sentences = pl.concat([part.sentences for part in parts], how="diagonal")
        return Treebank(words.rechunk(), sentences.rechunk(), nonwords, parts[0].corpus_scheme if shared else None)

    def multiword_pairs(self) -> NDArray[np.int64]:
        """Pairs of word rows, shape (n, 2), that follow each other inside one multiword token."""
        tokens = self.nonwords.filter(pl.col("last") > 0)
        left = spans(multiword_rows(self), (tokens["last"] - tokens["id"]).to_numpy())
        return np.column_stack([left, left + 1])

    def reordered(self, order: ArrayLike) -> Treebank:
        """The same trees with the word of row `order[i]` in row i. No word may leave its sentence.

        Ids, heads, DEPS, empty nodes and `# text` follow. A multiword token whose words part is dissolved.
        Spacing and the first capital are worked out afresh, without regard to the old order.
        """
        return reordered(self, order)

    def with_misc(self, values: Mapping[str, Values]) -> Treebank:
        """Set MISC items, given a value per word for each key. None or "" removes the item."""
        misc = self.words["misc"]
        for key, column in values.items():
            misc = with_item(misc, key, _strings(column))
        return replace(self, words=self.words.with_columns(misc))

    def with_comments(self, values: Mapping[str, Values]) -> Treebank:
        """Set `# key = value` comments, given a value per sentence for each key. None removes the comment."""
        sentences = self.sentences
        for key, column in values.items():
            sentences = sentences.with_columns(with_comment(sentences["comments"], key, _strings(column)))
        if "sent_id" in values:
            sentences = sentences.with_columns(sent_id=pl.coalesce(_strings(values["sent_id"]), "sent_id"))
        return replace(self, sentences=sentences)

    def comment(self, key: str) -> pl.Series:
        """The value of each sentence's `# key = value` comment, or null."""
        return comment_values(self.sentences["comments"], key)

    def texts(self) -> list[str]:
        """Each sentence as running text, from its tokens and their spacing."""
        return sentence_texts(self).to_list()

    def to_conllu(self) -> bytes:
        """The treebank as CoNLL-U. Columns beyond the ten become MISC items."""
        return conllu_bytes(self)

    def write(self, path: PathLike) -> None:
        """Write CoNLL-U, whole or not at all, and never over a file that the sentences came from."""
        with writing(path, self.sentences["file"].unique()) as stream:
            stream.write(self.to_conllu())


@dataclass(frozen=True, repr=False)
class Sentence:
    """A view of one sentence of a treebank."""

    treebank: Treebank
    index: int

    @property
    def sent_id(self) -> str:
        return str(self.treebank.sentences["sent_id"][self.index])

    @property
    def text(self) -> str:
        return self.treebank.take([self.index]).texts()[0]

    @property
    def words(self) -> pl.DataFrame:
        return self.treebank.words.slice(int(self.treebank.starts[self.index]), len(self))

    def __len__(self) -> int:
        return int(self.treebank.starts[self.index + 1] - self.treebank.starts[self.index])

    def __repr__(self) -> str:
        return f"<Sentence {self.sent_id}: {self.text}>"


def spans(firsts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[np.int64]:
    """The numbers of several ranges, one range after the other."""
    shifts: NDArray[np.int64] = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))


def _rows_of(table: pl.DataFrame, starts: NDArray[Any], chosen: NDArray[Any]) -> pl.DataFrame:
    lengths = starts[chosen + 1] - starts[chosen]
    numbers = np.repeat(np.arange(len(chosen), dtype=np.uint32), lengths)
    return table[spans(starts[chosen], lengths)].with_columns(pl.Series("sentence", numbers))


def _strings(values: Values) -> pl.Series:
    plain = values.tolist() if isinstance(values, np.ndarray) and values.dtype == object else values
    return pl.Series(plain).cast(pl.String)
