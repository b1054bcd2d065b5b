"""Reading any file of tableaux, data or a grammar, recognised by its content."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from wordorder.delimited import Sheet
from wordorder.errors import InputError, known_options_only
from wordorder.grammar.storage import GrammarFile
from wordorder.ot.files.observations import Observation, Observations, added
from wordorder.ot.files.praat import is_praat, read_praat
from wordorder.ot.files.sheets import read_sheet
from wordorder.ot.grammar import Grammar
from wordorder.ot.tableaux import Tableaux
from wordorder.text import as_utf8, read_bytes


@runtime_checkable
class _Frame(Protocol):
    """One of Polars or pandas."""

    @property
    def columns(self) -> Any: ...


Content = Tableaux | Observations | Grammar
Source = str | PathLike[str] | _Frame | Content | Iterable[str | Sequence[str | float | None]]
"""A path, a frame, tableaux, a grammar, or data: forms, tuples, or a mapping from (input, form) to frequency."""
LARGEST_FILE = 2 << 30

_NOT_TEXT = {
    b"ooBinaryFile": ("this is Praat's binary format", 'Open it in Praat and choose "Save as text file".'),
    b"\xd0\xcf\x11\xe0": ("this is an old Excel workbook", "Save the sheet as .xlsx, as CSV or as tab-separated text."),
    b"\x1f\x8b": ("this file is compressed", "Unpack it, or pipe it in and give - as its name."),
}


@known_options_only
def read(
    *sources: Source | None, pool_repeats: bool = False, column: int | None = None, encoding: str | None = None
) -> Tableaux:
    """Tableaux, with the data and the grammar of any further sources in place of their own.

    Data can also be tuples (input, form, frequency), where the input may be None and the frequency left out.
    """
    return combined([content_of(source, pool_repeats, column, encoding) for source in sources if source is not None])


def combined(contents: list[Content]) -> Tableaux:
    """The tableaux among the contents, with the data and grammar among them.

    Of two sets of tableaux, the first must be a Praat grammar, which then gives only its values.
    """
    sets = [content for content in contents if isinstance(content, Tableaux)]
    grammars = [content for content in contents if isinstance(content, Grammar)]
    data = [content for content in contents if isinstance(content, Observations)]
    if not sets:
        raise InputError("there are no tableaux here", "Give a file with the candidates and their marks too.")
    grammars += [earlier.grammar for earlier in sets[:-1] if earlier.grammar]
    if len(grammars) > 1 or not all(earlier.grammar for earlier in sets[:-1]):
        remedy = "Give one file of tableaux, and at most one grammar, which comes before it."
        raise InputError("there are several grammars or sets of tableaux here", remedy)
    tableaux = sets[-1]
    if grammars:
        tableaux = replace(tableaux, grammar=grammars[0].restricted(tableaux.constraints))
    return added(tableaux, data) if data else tableaux


def read_grammar(source: Source) -> Grammar:
    """The grammar in a file from `Grammar.save`, or in a Praat grammar."""
    content = content_of(source)
    grammar = content.grammar if isinstance(content, Tableaux) else content
    if not isinstance(grammar, Grammar):
        file = source if isinstance(source, str | PathLike) else None
        raise InputError("there is no grammar here", "Learn one with `wordorder ot learn -o FILE`.", file)
    return grammar


def content_of(
    source: Source, pool_repeats: bool = False, column: int | None = None, encoding: str | None = None
) -> Content:
    """What one source holds."""
    if isinstance(source, Content):
        return source
    if isinstance(source, _Frame):
        return read_sheet(Sheet.of_frame(source), pool_repeats)
    if not isinstance(source, str | PathLike):
        return _observations(source)
    opened = opened_file(source, encoding, column)
    return read_sheet(opened, pool_repeats) if isinstance(opened, Sheet) else opened


def opened_file(path: str | PathLike[str], encoding: str | None, column: int | None = None) -> Content | Sheet:
    """What a file of Praat's or a stored grammar holds, or else its table. It is read once, as a pipe has to be."""
    if Path(path).is_file() and Path(path).stat().st_size > LARGEST_FILE:
        raise InputError(f"this file is larger than {LARGEST_FILE >> 30} GiB", "Split it.", path)
    data = read_bytes(path)
    if data.startswith(b"PK\x03\x04"):
        return Sheet.of_workbook(data, path)
    for start, (cause, remedy) in _NOT_TEXT.items():
        if data.startswith(start):
            raise InputError(cause, remedy, path, 1)
    if is_stored(data.removeprefix(BOM_UTF8)):  # always UTF-8, whatever the other files are
        return Grammar.from_file(GrammarFile(path, data))
    data = b"".join(filter(None, as_utf8([data], encoding, path)))  # a single block is not copied
    return read_praat(data, path, column) if is_praat(data) else Sheet.of_text(data.decode(), path)


def is_stored(text: bytes) -> bool:
    """Whether the text is a grammar file of wordorder's."""
    return text[:200].lstrip().startswith(b"{") and b'"format"' in text[:200]


def _observations(data: Any) -> Observations:
    try:
        tuples = [(*pair, count) for pair, count in data.items()] if isinstance(data, Mapping) else list(data)
        items = [Observation(None, item) if isinstance(item, str) else Observation(*item) for item in tuples]
        return Observations([item._replace(form=str(item.form), frequency=float(item.frequency)) for item in items])
    except (TypeError, ValueError) as error:
        raise InputError("these are neither tableaux nor data", "Give tuples (input, form, frequency).") from error
