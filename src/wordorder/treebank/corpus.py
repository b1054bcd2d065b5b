"""A corpus of any size, gone through shard by shard."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from os import PathLike
from typing import Any, TypeVar

from wordorder.treebank.files import files_at
from wordorder.treebank.formats.recognition import passages_of
from wordorder.treebank.shards import Parsing, shards_of
from wordorder.treebank.table import Treebank

Item = TypeVar("Item")
Result = TypeVar("Result")

SHARD_BYTES = 8 << 20
KEPT_WORDS = 3_000_000
_SENTENCES_FOR_SCHEME = 1_000


class Corpus:
    """Treebank files that are read in shards, so that memory does not grow with their size."""

    def __init__(
        self,
        *sources: Any,
        encoding: str | None = None,
        skip_invalid: bool = False,
        head_rules: str | PathLike[str] | None = None,
        trees: bool = True,
        shard_bytes: int = SHARD_BYTES,
    ) -> None:
        self._sources = [
            file for source in sources for file in ([source] if isinstance(source, Treebank) else files_at(source))
        ]
        self._encoding = encoding
        self._parsing = Parsing(skip_invalid, None, trees)
        self._shard_bytes = -(-shard_bytes // 4) * 4

    def __iter__(self) -> Iterator[Treebank]:
        return self.map(lambda shard: shard)

    def map(
        self, function: Callable[[Treebank], Result], description: str = "Reading", executor: Executor | None = None
    ) -> Iterator[Result]:
        for source in self._sources:
            if isinstance(source, Treebank):
                yield function(source)
                continue
            for shard in shards_of(passages_of(source, self._encoding, self._shard_bytes), self._shard_bytes):
                yield function(shard.parse(self._parsing)[0])


def as_corpus(source: Any) -> Corpus:
    return source if isinstance(source, Corpus) else Corpus(source)
