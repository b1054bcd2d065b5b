"""The tab-separated tables in which users give targets and acceptable orders."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence

from wordorder.errors import InputError
from wordorder.output import PathLike
from wordorder.text import read_text


def read_rows(path: PathLike, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not blank, under its line number. "a|b" among `columns` asks for either."""
    reader = csv.reader(io.StringIO(read_text(path)), delimiter="\t")
    rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
    try:
        header = [name.lower() for name in next(rows, [])]
        if any(set(column.split("|")).isdisjoint(header) for column in columns):
            remedy = f"Begin with a line that names them, separated by tabs: {', '.join(columns).replace('|', ' or ')}."
            raise InputError("this table lacks some of its columns", remedy, path, 1)
        for row in rows:
            yield reader.line_num, dict.fromkeys(header, "") | dict(zip(header, row, strict=False))
    except csv.Error as error:
        raise InputError(
            f"this is no table ({error})", "Save it as tab-separated text.", path, reader.line_num
        ) from error


def whole_number(cell: str, path: PathLike, line: int) -> int:
    """A cell that must hold a word's id or a sentence's position."""
    if not (cell.isascii() and cell.isdigit() and len(cell) < 10):
        raise InputError(f"{cell[:40]!r} is no whole number", "Give the id of a word.", path, line)
    return int(cell)
