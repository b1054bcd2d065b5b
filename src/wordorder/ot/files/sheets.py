"""Tableaux and data from tables: the layouts of OTSoft, maxent.ot, hgR and Prickett's hidden-structure learner."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from wordorder.errors import InputError
from wordorder.ot.files.cells import Row, Sheet, filled_width, is_number, label
from wordorder.ot.files.observations import Observation, Observations
from wordorder.ot.tableaux import MOST_MARKS, Data, Tableaux, check_constraints, compact
from wordorder.ot.updates import Marks
from wordorder.progress import note

_ROLES = {
    "input": ("input", "inputs", "ur", "underlying form"),
    "output": ("output", "outputs", "candidate", "candidates", "sr", "surface form", "overt", "form"),
    "hidden": ("hidden", "hr"),
    "frequency": ("frequency", "frequencies", "freq", "count", "counts", "tokens", "probability", "p", "winner"),
}
_MARKS_AT_A_TIME = 1 << 18
_NAMESAKES_COMPARED = 100
_LAYOUT = "Tableaux have a header row and the columns input, output, frequency, then one for each constraint."


class _Header(NamedTuple):
    """Which column holds what. `first_row` is the place of the first row of content in the sheet's `top`."""

    cells: list[str]
    roles: dict[str, int]
    columns: list[int]
    short_names: tuple[str, ...]
    is_otsoft: bool
    first_row: int

    def cell(self, cells: list[str], role: str) -> str:
        return cells[self.roles[role]] if role in self.roles else ""


@dataclass
class _Tableau:
    """A tableau being read. `counts` holds the frequency of each row, or with hidden structure of each overt form."""

    input: str
    line: int
    rows: list[int] = field(default_factory=list)
    counts: dict[int | str, float] = field(default_factory=dict)
    known: dict[str, list[int]] = field(default_factory=dict)


def read_sheet(sheet: Sheet, pool_repeats: bool = False) -> Tableaux | Observations:
    """The tableaux in a table, or its data if it has no constraints."""
    header = _header(sheet)
    if header.columns:
        return _TableauxReader(sheet, header, pool_repeats).read()
    items: list[Observation] = []
    for line, cells in _content(sheet, header):
        source = label(header.cell(cells, "input")) or (items[-1].input if items else None)
        frequency = sheet.frequency(header.cell(cells, "frequency"), line) if "frequency" in header.roles else 1.0
        items.append(Observation(source, label(header.cell(cells, "output")), frequency, line))
    return Observations(items, sheet.file)


def _roles(cells: list[str]) -> dict[str, int]:
    """The columns that have the usual names. Far to the right, a name like P is a constraint's."""
    roles: dict[str, int] = {}
    for column, cell in enumerate(cells):
        name = cell.strip().lower()
        for role, names in _ROLES.items():
            if name == role or (name in names and column <= roles.get("input", 0) + 3):
                roles.setdefault(role, column)
    return roles


def _header(sheet: Sheet) -> _Header:
    """The first row that names its columns or is as wide as tableaux are. Rows above it are titles."""
    widths = [filled_width(cells) for _, cells in sheet.top]
    margin = min(next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in sheet.top)
    for place in range(len(sheet.top)):
        line, cells = sheet.top[place]
        cells, roles = [label(cell) for cell in cells[: widths[place]]], _roles(cells)
        named = "output" in roles and ("input" in roles or len(roles) == len(cells) - margin)
        if named or widths[place] > margin + 3:
            break
    else:
        raise sheet.error("this is no file of tableaux or data that wordorder knows", _LAYOUT)
    if not named:
        roles = {"input": margin, "output": margin + 1, "frequency": margin + 2}
    others = [column for column in range(min(roles.values()), len(cells)) if column not in roles.values()]
    if "frequency" not in roles and others:
        roles["frequency"] = others.pop(0)
    if stray := [cell for cell in cells[: min(roles.values())] if cell]:
        raise sheet.error(f"the column {stray[0]!r} stands before the input", f"Remove or move it. {_LAYOUT}", line)
    if others and all(is_number(cells[column]) for column in [*others, roles["frequency"]]):
        raise sheet.error("the constraints have no names", _LAYOUT, line)
    if others and "input" not in roles:
        raise sheet.error("there is no column of inputs", _LAYOUT, line)
    short = _short_names(sheet, place + 1, roles, {column: cells[column] for column in others})
    is_otsoft = bool(short) or not any(cells[column] for column in roles.values())
    if not is_otsoft and "frequency" in roles and cells[roles["frequency"]].lower() not in _ROLES["frequency"]:
        note(f"{sheet.file}: the column {cells[roles['frequency']]!r} is read as the frequency, by its position.")
    return _Header(cells, roles, others, short, is_otsoft, place + 1 + bool(short))


def _short_names(sheet: Sheet, place: int, roles: dict[str, int], names: dict[int, str]) -> tuple[str, ...]:
    """OTSoft's optional second row."""
    if place == len(sheet.top) or not names or "hidden" in roles:
        return ()
    cells = sheet.fitted(sheet.top[place], max(*names, *roles.values()) + 1)
    if cells[roles["output"]].strip() and any(is_number(cells[column]) for column in [*names, roles["frequency"]]):
        return ()
    if all(is_number(cells[column]) for column in names):
        return ()
    return tuple(label(cells[column]) or name for column, name in names.items())


def _content(sheet: Sheet, header: _Header) -> Iterator[Row]:
    """The rows under the header, at its width. Repeated headers and OT-Help's settings at the end are passed over."""
    width = len(header.cells)
    headers = [cells for _, cells in sheet.top[header.first_row - 1 - bool(header.short_names) : header.first_row]]
    short_line, has_blanks = 0, header.is_otsoft or "hidden" in header.roles
    for line, cells in sheet.rows(header.first_row):
        if cells[0].strip().lower() == "[end of tableaux]":
            break
        if cells not in headers:
            has_blanks = has_blanks or "" in cells[2:width]
            short_line = short_line or (line if len(cells) < width else 0)
            yield line, cells if len(cells) == width else sheet.fitted((line, cells), width)
    if short_line and not has_blanks:
        remedy = f"Give it all {width} cells, with 0 where there is no mark."
        raise sheet.error("this row is shorter than the others, and any cell could be missing", remedy, short_line)


class _TableauxReader:
    """Gathers rows into tableaux.

    In OTSoft's layout each input opens a tableau. In the others, rows of one input belong together wherever they
    stand, and a candidate that comes again with the same marks adds to its frequency. With `pool_repeats`, all rows
    of one input are one tableau and each counts as a candidate, as in maxent.ot.
    """

    def __init__(self, sheet: Sheet, header: _Header, pool_repeats: bool) -> None:
        self.sheet, self.header, self.pool_repeats = sheet, header, pool_repeats
        self.is_hidden = "hidden" in header.roles
        self.tableaux: list[_Tableau] = []
        self.by_input: dict[str, _Tableau] = {}
        self.forms: list[str] = []
        self.candidates: list[str] = []
        self.marks: list[list[float]] = []
        self.blocks: list[Marks] = []
        self.block_size = max(_MARKS_AT_A_TIME // len(header.columns), 1)

    def read(self) -> Tableaux:
        sheet, header = self.sheet, self.header
        names = tuple(header.cells[column] for column in header.columns)
        try:
            check_constraints(names)
        except InputError as error:
            line = sheet.top[header.first_row - 1 - bool(header.short_names)][0]
            raise sheet.error(error.cause, error.remedy, line) from None
        tableau, form, previous, marks_of = None, "", "", itemgetter(*header.columns, 0)
        for line, cells in _content(sheet, header):
            source, output, hidden = (label(header.cell(cells, role)) for role in ("input", "output", "hidden"))
            if source:
                tableau, form = self._tableau_for(source, output, source == previous, line), ""
            if tableau is None:
                raise sheet.error("the first candidate has no input", "Give one in its first column.", line)
            previous, form = source, output or (form if hidden else "")
            frequency, marks = header.cell(cells, "frequency"), list(marks_of(cells)[:-1])
            if not form and any(map(str.strip, [frequency, hidden, *marks])):
                raise sheet.error("this row has no candidate", "Name its output, or remove the row.", line)
            if self.is_hidden and output:
                self._count_form(tableau, form, frequency, line)
            if hidden or (output and not self.is_hidden) or any(map(str.strip, marks)):
                row = self._add(tableau, form, hidden or form, sheet.numbers(marks, "mark", line))
                if not self.is_hidden and (count := sheet.frequency(frequency, line)):
                    tableau.counts[row] = tableau.counts.get(row, 0.0) + count
        return self._finished(names)

    def _tableau_for(self, source: str, output: str, restated: bool, line: int) -> _Tableau:
        tableau = self.by_input.get(source)
        apart = self.header.is_otsoft and not self.pool_repeats
        if tableau is None or (apart and (not restated or output in tableau.known)):
            tableau = self.by_input[source] = _Tableau(source, line)
            self.tableaux.append(tableau)
        return tableau

    def _count_form(self, tableau: _Tableau, form: str, cell: str, line: int) -> None:
        frequency = self.sheet.frequency(cell, line)
        if cell.strip() and tableau.counts.setdefault(form, frequency) != frequency:
            remedy = "Repeat the frequency of an overt form on each of its parses, or give it once."
            raise self.sheet.error(f"the parses of '{form}' have different frequencies", remedy, line)

    def _add(self, tableau: _Tableau, form: str, candidate: str, marks: list[float]) -> int:
        namesakes = tableau.known.setdefault(candidate, [])
        if not (self.pool_repeats or self.header.is_otsoft or self.is_hidden):
            for row in namesakes[:_NAMESAKES_COMPARED]:
                block, place = divmod(row, self.block_size)
                if (self.blocks[block][place].tolist() if block < len(self.blocks) else self.marks[place]) == marks:
                    return row
        row = len(self.candidates)
        if row * len(marks) > MOST_MARKS:
            raise self.sheet.error(f"the tableaux have more than {MOST_MARKS:,} marks", "Split the file.")
        namesakes.append(row)
        tableau.rows.append(row)
        self.forms.append(form)
        self.candidates.append(candidate)
        self.marks.append(marks)
        if len(self.marks) == self.block_size:
            self.blocks.append(compact(self.marks))
            self.marks = []
        return row

    def _finished(self, names: tuple[str, ...]) -> Tableaux:
        if not self.tableaux:
            raise self.sheet.error("there are no candidates under the header", _LAYOUT)
        for tableau in self.tableaux:
            if not tableau.rows:
                remedy = "Give it some, or remove the row."
                raise self.sheet.error(f"the input '{tableau.input[:80]}' has no candidates", remedy, tableau.line)
        order = list(chain.from_iterable(tableau.rows for tableau in self.tableaux))
        marks = np.concatenate([*self.blocks, compact(self.marks).reshape(-1, len(names))])
        self.blocks.clear()
        tableaux = Tableaux(
            names,
            [tableau.input for tableau in self.tableaux],
            np.array([0, *accumulate(len(tableau.rows) for tableau in self.tableaux)]),
            [self.candidates[row] for row in order],
            marks[order],
            Data.of([]),
            [self.forms[row] for row in order] if self.is_hidden else None,
            short_names=self.header.short_names,
        )
        frequencies = (
            tableau.counts.pop(self.forms[row] if self.is_hidden else row, 0.0)
            for tableau in self.tableaux
            for row in tableau.rows
        )
        tableaux = tableaux.with_frequencies(list(frequencies))
        for tableau in self.tableaux:
            for form in [form for form, count in tableau.counts.items() if count]:
                raise self.sheet.error(f"'{form}' has no parse", "Add a row with its marks.", tableau.line)
        return tableaux
