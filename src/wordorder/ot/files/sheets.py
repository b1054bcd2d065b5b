"""Tableaux and data from tables: the layouts of OTSoft, maxent.ot, hgR and Prickett's hidden-structure learner."""

import math
from dataclasses import dataclass, field
from itertools import accumulate, chain
from operator import itemgetter

import numpy as np

from wordorder.delimited import Sheet, label
from wordorder.errors import InputError
from wordorder.ot.files.header import LAYOUT, TableauHeader, content_rows, find_header
from wordorder.ot.files.observations import Observation, Observations
from wordorder.ot.tableaux import MOST_MARKS, Data, Tableaux, check_constraints, compact
from wordorder.ot.updates import Marks
from wordorder.progress import note

_MARKS_AT_A_TIME = 1 << 18
_NAMESAKES_COMPARED = 100
_TOTALS = ("total", "totals", "subtotal", "grand total", "sum", "σ")
_NO_CANDIDATE = "this row has no candidate", "Name its output, or remove the row."


@dataclass
class _PartialTableau:
    """A tableau being read. `counts` holds the frequency of each row, or with hidden structure of each overt form."""

    input: str
    line: int
    rows: list[int] = field(default_factory=list)
    counts: dict[int | str, float] = field(default_factory=dict)
    known: dict[str, list[int]] = field(default_factory=dict)


def read_sheet(sheet: Sheet, pool_repeats: bool = False) -> Tableaux | Observations:
    """The tableaux in a table, or its data if it has no constraints."""
    header = find_header(sheet)
    if header.columns:
        return _TableauxReader(sheet, header, pool_repeats).read()
    items: list[Observation] = []
    for line, cells in content_rows(sheet, header):
        source = label(header.cell(cells, "input")) or (items[-1].input if items else None)
        frequency = sheet.frequency(header.cell(cells, "frequency"), line) if "frequency" in header.roles else 1.0
        if not (form := label(header.cell(cells, "output"))):
            raise sheet.error(*_NO_CANDIDATE, line)
        items.append(Observation(source, form, frequency, line))
    return Observations(items, sheet.file)


class _TableauxReader:
    """Gathers rows into tableaux.

    In OTSoft's layout each input opens a tableau. In the others, rows of one input belong together wherever they
    stand, and a candidate that comes again with the same marks adds to its frequency. With `pool_repeats`, all rows
    of one input are one tableau and each counts as a candidate, as in maxent.ot.
    """

    def __init__(self, sheet: Sheet, header: TableauHeader, pool_repeats: bool) -> None:
        self.sheet, self.header, self.pool_repeats = sheet, header, pool_repeats
        self.is_hidden = "hidden" in header.roles
        self.tableaux: list[_PartialTableau] = []
        self.by_input: dict[str, _PartialTableau] = {}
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
            raise sheet.error(error.cause, error.remedy, sheet.top[header.place][0]) from None
        tableau, form, previous, marks_of = None, "", "", itemgetter(*header.columns, 0)
        for line, cells in content_rows(sheet, header):
            source, output, hidden = (label(header.cell(cells, role)) for role in ("input", "output", "hidden"))
            if tableau and self._is_total(tableau, output or source, header.cell(cells, "frequency"), line):
                continue
            if source:
                tableau, form = self._tableau_for(source, output, source == previous, line), ""
            if tableau is None:
                raise sheet.error("the first candidate has no input", "Give one in its first column.", line)
            previous, form = source, output or (form if hidden else "")
            frequency, marks = header.cell(cells, "frequency"), list(marks_of(cells)[:-1])
            if not form and any(map(str.strip, [frequency, hidden, *marks])):
                raise sheet.error(*_NO_CANDIDATE, line)
            if self.is_hidden and output:
                self._count_form(tableau, form, frequency, line)
            if hidden or (output and not self.is_hidden) or any(map(str.strip, marks)):
                row = self._add(tableau, form, hidden or form, sheet.numbers(marks, "mark", line))
                if not self.is_hidden and (count := sheet.frequency(frequency, line)):
                    tableau.counts[row] = tableau.counts.get(row, 0.0) + count
        return self._finished(names)

    def _tableau_for(self, source: str, output: str, restated: bool, line: int) -> _PartialTableau:
        tableau = self.by_input.get(source)
        apart = self.header.is_otsoft and not self.pool_repeats
        if tableau is None or (apart and (not restated or output in tableau.known)):
            tableau = self.by_input[source] = _PartialTableau(source, line)
            self.tableaux.append(tableau)
        return tableau

    def _is_total(self, tableau: _PartialTableau, name: str, cell: str, line: int) -> bool:
        """Whether a row is named as a total and is one, of its tableau or of all. A word may be "total" too."""
        if name.lower().rstrip(":") not in _TOTALS or not (count := self.sheet.frequency(cell, line)):
            return False
        sums = sum(tableau.counts.values()), sum(sum(each.counts.values()) for each in self.tableaux)
        return name != tableau.input and any(math.isclose(count, total, rel_tol=0.011) for total in sums)

    def _count_form(self, tableau: _PartialTableau, form: str, cell: str, line: int) -> None:
        frequency = self.sheet.frequency(cell, line)
        if cell.strip() and tableau.counts.setdefault(form, frequency) != frequency:
            remedy = "Repeat the frequency of an overt form on each of its parses, or give it once."
            raise self.sheet.error(f"the parses of '{form}' have different frequencies", remedy, line)

    def _add(self, tableau: _PartialTableau, form: str, candidate: str, marks: list[float]) -> int:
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
            raise self.sheet.error("there are no candidates under the header", LAYOUT)
        for tableau in self.tableaux:
            if not tableau.rows:
                remedy = "Give it some, or remove the row."
                raise self.sheet.error(f"the input '{tableau.input[:80]}' has no candidates", remedy, tableau.line)
        order = list(chain.from_iterable(tableau.rows for tableau in self.tableaux))
        marks = np.concatenate([*self.blocks, compact(self.marks).reshape(-1, len(names))])
        self.blocks.clear()
        if marks.max() <= 0 and marks.min() < 0:
            note(f"{self.sheet.file}: no mark is positive, so each is read as a penalty: -1 is one violation.")
            marks = compact(0 - marks.astype(np.float64))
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
