"""Arguments that may be a grammar or a treebank."""

from os import PathLike
from pathlib import Path
from typing import Unpack

from wordorder.grammar.field_grammar import FieldGrammar, GrammarSource, HoldsGrammar, stored_grammar
from wordorder.grammar.storage import is_sketch
from wordorder.treebank.corpus import Corpus, ReadingOptions, TreebankSource
from wordorder.treebank.table import Treebank

Operand = GrammarSource | TreebankSource


def grammar_or_corpus(source: Operand, **reading: Unpack[ReadingOptions]) -> FieldGrammar | Corpus:
    """The grammar that `source` is or names, or else its corpus. No treebank format starts as JSON does."""
    if isinstance(source, FieldGrammar | HoldsGrammar):
        return stored_grammar(source)
    if isinstance(source, str | PathLike) and Path(source).is_file():
        with Path(source).open("rb") as stream:
            opening = stream.read(8192)
            if opening.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") or is_sketch(opening):
                return stored_grammar(source)
    return source if isinstance(source, Corpus) else Corpus(source, **reading)


def name_of(source: Operand) -> str:
    """What a table calls a grammar or treebank."""
    if isinstance(source, str | PathLike):
        return str(source)
    if isinstance(source, FieldGrammar | HoldsGrammar):
        return f"the {stored_grammar(source).settings.preset} grammar"
    if isinstance(source, Treebank):
        source = source.sentences["file"].unique(maintain_order=True).to_list()
    files = source.files if isinstance(source, Corpus) else source if isinstance(source, list) else []
    return f"{files[0]}{', ...' * (len(files) > 1)}" if files and isinstance(files[0], str | PathLike) else "a treebank"
