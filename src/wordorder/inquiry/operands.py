"""Arguments that may be a grammar or a treebank."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import Any

from wordorder.api import Grammar
from wordorder.storage import GrammarFile
from wordorder.treebank.corpus import Corpus
from wordorder.treebank.table import Treebank


def grammar_or_corpus(source: Any, **reading: Any) -> Grammar | Corpus:
    """The grammar that `source` is or names, or else its corpus. No treebank format starts as JSON does."""
    if isinstance(source, Grammar | Corpus):
        return source
    if isinstance(source, str | PathLike) and Path(source).is_file():
        with Path(source).open("rb") as stream:
            if stream.read(256).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
                return Grammar.from_file(GrammarFile(source))
    return Corpus(source, **reading)


def name_of(source: Any) -> str:
    """What a table calls a grammar or treebank."""
    if isinstance(source, str | PathLike):
        return str(source)
    if isinstance(source, Grammar):
        return f"the {source.stored.settings.preset} grammar"
    if isinstance(source, Treebank):
        source = source.sentences["file"].unique(maintain_order=True).to_list()
    files = source.files if isinstance(source, Corpus) else source if isinstance(source, list) else []
    return f"{files[0]}{', ...' * (len(files) > 1)}" if files and isinstance(files[0], str | PathLike) else "a treebank"
