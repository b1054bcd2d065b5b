"""A learner's settings from files: priors, initial values and fixed rankings."""

import math
import re

from wordorder.delimited import Sheet, filled_width, is_number, label
from wordorder.errors import InputError, known_options_only
from wordorder.ot.files.reading import opened_file, read_grammar
from wordorder.ot.grammar import Grammar
from wordorder.output import PathLike

_NAMES = {
    "mu": r"mu|μ|mean",
    "sigma": r"sigma|σ|sd|standard deviation",
    "variance": r"(sigma|σ) ?(\^?2|²|\*\*2|[_ ]?sq(uared)?)|var(iance)?",
}


@known_options_only
def read_priors(path: PathLike, encoding: str | None = None) -> tuple[dict[str, float], dict[str, float]]:
    """Each constraint's mean and standard deviation, from the columns Constraint, Mu and Sigma (or variance)."""
    rows = _named_numbers(_table(path, encoding), ["mu", "sigma"])
    return {name: mu for name, (mu, _) in rows.items()}, {name: sigma for name, (_, sigma) in rows.items()}


@known_options_only
def read_values(path: PathLike, encoding: str | None = None) -> dict[str, float] | Grammar:
    """Each constraint's value, from a table of names and values or from a grammar."""
    if not isinstance(opened := opened_file(path, encoding), Sheet):
        return read_grammar(opened)
    return {name: value for name, (value,) in _named_numbers(opened, ["value"]).items()}


@known_options_only
def read_fixed(path: PathLike, encoding: str | None = None) -> list[tuple[str, str]]:
    """Pairs (higher, lower) from OTSoft's a priori table, where a 1 puts the row's constraint above the column's."""
    sheet = _table(path, encoding)
    start = next((place for place, (_, cells) in enumerate(sheet.top) if filled_width(cells) > 1), 0)
    line, header = sheet.top[start]
    names = [label(cell) for cell in header[1 : filled_width(header)]]
    if len(names) < 2 or all(map(is_number, names)):
        raise sheet.error("this is no table of fixed rankings", "Name the constraints along both its edges.", line)
    pairs = []
    for row in sheet.rows(start + 1):
        higher, *cells = sheet.fitted(row, len(names) + 1)
        for lower, value in zip(names, sheet.numbers(cells, "entry", row[0]), strict=True):
            if value not in (0, 1):
                raise sheet.error(f"the entry {value:g} is neither 1 nor 0", "Write 1 for a ranking.", row[0])
            pairs += [(label(higher), lower)] if value else []
    return pairs


def _table(path: PathLike, encoding: str | None) -> Sheet:
    if not isinstance(opened := opened_file(path, encoding), Sheet):
        raise InputError("this is no table", "Give a CSV, tab-separated or .xlsx file.", path)
    return opened


def _named_numbers(sheet: Sheet, columns: list[str]) -> dict[str, list[float]]:
    """Rows of a name and some numbers. Rows above them that hold no number are titles or the header."""
    layout = f"Give a row for each constraint, with its name, {' and '.join(columns)}."
    rows: dict[str, list[float]] = {}
    order, is_variance = list(range(len(columns))), False
    for line, cells in sheet.rows():
        if not rows and not any(cell.strip() and is_number(cell) for cell in cells[1:]):
            names = [_usual_name(cell) for cell in cells[1 : filled_width(cells)]]
            is_variance |= "variance" in names and "sigma" in columns
            names = ["sigma" if name == "variance" else name for name in names]
            order = [names.index(name) for name in columns] if sorted(names) == columns else order
            continue
        name, *cells = sheet.fitted((line, cells), len(columns) + 1)
        if not all(map(str.strip, [name, *cells])) or label(name) in rows:
            raise sheet.error("this row has a blank cell or repeats a constraint", layout, line)
        rows[label(name)] = sheet.numbers([cells[column] for column in order], "value", line)
        if is_variance:
            rows[label(name)][1] = math.sqrt(max(rows[label(name)][1], 0))
    if not rows:
        raise sheet.error("there are no numbers in it", layout)
    return rows


def _usual_name(cell: str) -> str:
    text = cell.strip().lower()
    return next((name for name, pattern in _NAMES.items() if re.fullmatch(pattern, text)), text)
