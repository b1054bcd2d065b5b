"""Telling a file's format from the way it begins."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from wordorder.text import LIKELY, UNICODE, as_utf8
from wordorder.treebank.files import File
from wordorder.treebank.formats import conllu
from wordorder.treebank.passages import Passage

_OPENING = 1 << 16


def passages_of(file: File, encoding: str | None, size: int) -> Iterator[Passage]:
    """A file's sentences, in passages of about `size` bytes."""
    named_conllu = file.suffix in conllu.SUFFIXES
    blocks = as_utf8(file.blocks(size), encoding, file.name, UNICODE if named_conllu else LIKELY)
    first = next(blocks, b"")
    return conllu.passages(chain([first], blocks), file.name, first[:_OPENING], named_conllu)
