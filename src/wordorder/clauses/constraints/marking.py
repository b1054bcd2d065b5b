"""The marks that constraints give to the sites of clauses, and the forest that the search runs on.

A constraint is plain Python, but is not called for each site. We watch which attributes it reads, and call it once for
each combination of their values. Marks are kept with the clauses, so a changed constraint is the only one asked again.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np
import polars as pl

from wordorder.clauses.candidates.chart import FITS, chart, pair_site, slot_site
from wordorder.clauses.candidates.search import Forest
from wordorder.clauses.constraints.constraint import Constraint, Scope, failure
from wordorder.clauses.extraction.clauses import Clauses
from wordorder.clauses.inputs import PERIPHERAL, ClauseType, Unit
from wordorder.clauses.xbar import GAPS, SLOTS, Gap, Slot, Sort
from wordorder.errors import InputError
from wordorder.numerics.arrays import spans
from wordorder.numerics.kernels import Longs

MOST_MARKS = 100
_UNSETTLED = MOST_MARKS + 1
_DENSE = 1 << 16
_FEATURE = "feature "
_OWN = ""  # the part whose attributes are the argument's own


class Marked(NamedTuple):
    """One constraint's marks: the sites that have any, clause by clause, and each clause's count and sum of them."""

    sites: np.ndarray
    marks: np.ndarray
    counts: np.ndarray
    sums: np.ndarray


class _Attributes:
    """Rows of attributes, each column as codes and the values that they stand for."""

    def __init__(self, frame: pl.DataFrame, fields: Sequence[str], model: type | None = None) -> None:
        self.frame, self.fields, self.model = frame, fields, model
        self._columns: dict[str, tuple[Longs, list[Any]]] = {}

    def column(self, name: str) -> tuple[Longs, list[Any]]:
        if name not in self._columns:
            column = self.frame[name]
            codes = column.rank("dense").to_numpy().astype(np.int64) - 1
            self._columns[name] = codes, column.unique().sort().to_list()
        return self._columns[name]


class _UnitAttributes(_Attributes):
    """The units. A column named by `_FEATURE` and a name holds that feature."""

    def __init__(self, clauses: Clauses) -> None:
        units = clauses.units.with_columns(peripheral=pl.col("function").is_in(PERIPHERAL))  # it saves calls
        super().__init__(units, (*Unit._fields, "peripheral"), Unit)
        self.clauses = clauses

    def column(self, name: str) -> tuple[Longs, list[Any]]:
        if name.startswith(_FEATURE) and name not in self._columns:
            codes, values = self.clauses.feature(name.removeprefix(_FEATURE))
            self._columns[name] = codes.astype(np.int64), list(values)
        return super().column(name)


class _Watched:
    """Stands in for the argument of a constraint, or a part of it, and logs each attribute read that is not `known`."""

    def __init__(self, records: _Attributes, known: set[str], log: list[tuple[set[str], str]]) -> None:
        self._records, self._known, self._log, self._row = records, known, log, 0

    def feature(self, name: str) -> Any:
        return self._read(_FEATURE + name)

    def _read(self, name: str) -> Any:
        if name not in self._known:
            self._log.append((self._known, name))
        codes, values = self._records.column(name)
        return values[codes[self._row]]

    def __getattr__(self, name: str) -> Any:
        if name in self._records.fields:
            return self._read(name)
        derived = getattr(self._records.model, name, None)
        if isinstance(derived, property):
            return derived.__get__(self)
        raise AttributeError(f"there is no attribute {name!r}, only {', '.join(self._records.fields)}")


class _Sites(NamedTuple):
    """The sites of one scope: for each, its clause, its number there, and a row of each part of the argument."""

    clause: Longs
    site: Longs
    parts: dict[str, tuple[_Attributes, Longs]]


class MarkCache:
    """Applies constraints to one set of clauses, and keeps their marks."""

    def __init__(self, clauses: Clauses) -> None:
        self.clauses = clauses
        self.units = _UnitAttributes(clauses)
        self.types = _Attributes(clauses.table, ClauseType._fields, ClauseType)
        self.marked: dict[tuple[Scope, Any], Marked] = {}

    @cached_property
    def charts(self) -> tuple[np.ndarray, Longs, Longs]:
        """What `Forest` holds whatever the constraints."""
        return _charts(self.clauses)

    @cached_property
    def local(self) -> _Sites:
        clauses = self.clauses
        unit, slot = np.nonzero(FITS[clauses.sorts])
        parts = {_OWN: (_listed(SLOTS, Slot._fields), slot), "unit": (self.units, unit)}
        return self._sites(clauses.clause[unit], slot_site(clauses.number[unit], slot), parts)

    @cached_property
    def vacancy(self) -> _Sites:
        clause, gap = np.divmod(np.arange(len(self.clauses) * len(GAPS)), len(GAPS))
        return self._sites(clause, 1 + gap, {_OWN: (_listed(GAPS, Gap._fields), gap)})

    @cached_property
    def pair(self) -> _Sites:
        clauses = self.clauses
        first, second = (np.repeat(units, 2) for units in clauses.pairs)
        context, clause = np.arange(len(first)) % 2, clauses.clause[first]
        contexts = _listed([(False,), (True,)], ["in_specifier"])
        parts = {_OWN: (contexts, context), "first": (self.units, first), "second": (self.units, second)}
        site = pair_site(clauses.sizes[clause], context, clauses.number[first], clauses.number[second])
        return self._sites(clause, site, parts)

    def _sites(self, clause: Longs, site: Longs, parts: dict[str, tuple[_Attributes, Longs]]) -> _Sites:
        return _Sites(clause, site, parts | {"clause": (self.types, clause)})

    def __call__(self, constraint: Constraint) -> Marked:
        key = constraint.scope, constraint.function
        if key not in self.marked:
            sites: _Sites = getattr(self, constraint.scope)
            marks = _ask(constraint, sites)
            some = np.flatnonzero(marks)
            clause, size = sites.clause[some], len(self.clauses)
            counts, sums = np.bincount(clause, minlength=size), np.bincount(clause, marks[some], size)
            self.marked[key] = Marked(sites.site[some].astype(np.uint16), marks[some], counts, sums.astype(np.int32))
        return self.marked[key]


def _listed(rows: Sequence[tuple[Any, ...]], fields: Sequence[str]) -> _Attributes:
    return _Attributes(pl.DataFrame(list(map(tuple, rows)), schema=list(fields), orient="row"), fields)


def _ask(constraint: Constraint, sites: _Sites) -> np.ndarray:
    """Each site's marks. Sites that agree in the known attributes are settled by one call, if it reads no others."""
    known, log = {name: set[str]() for name in sites.parts}, list[tuple[set[str], str]]()
    watched = {name: _Watched(records, known[name], log) for name, (records, _) in sites.parts.items()}
    argument = watched[_OWN]
    vars(argument).update({name: part for name, part in watched.items() if name != _OWN})
    marks, open_sites = np.zeros(len(sites.site), np.uint8), np.arange(len(sites.site))
    while len(open_sites):
        group, size = _groups(sites, known, open_sites)
        example, results = np.full(size, -1, np.int32), np.zeros(size, np.uint8)
        example[group] = open_sites
        used = np.flatnonzero(example >= 0)
        for at, *rows in zip(
            used.tolist(), *(rows[example[used]].tolist() for _, rows in sites.parts.values()), strict=True
        ):
            for part, row in zip(watched.values(), rows, strict=True):
                part._row = row
            logged = len(log)
            result = _marks_of(constraint, argument)
            results[at] = result if len(log) == logged else _UNSETTLED
        found = marks[open_sites] = results[group]
        open_sites = open_sites[found == _UNSETTLED]
        for names, name in log:
            names.add(name)
        log.clear()
    return marks


def _groups(sites: _Sites, known: dict[str, set[str]], chosen: Longs) -> tuple[Longs, int]:
    """A number for each chosen site, the same where all known attributes are; and a bound on the numbers."""
    group, size = np.zeros(len(chosen), np.int64), 1
    for name, (records, rows) in sites.parts.items():
        if known[name]:
            own, own_size = np.zeros(records.frame.height, np.int64), 1
            for codes, values in map(records.column, sorted(known[name])):
                own, own_size = _combined(own, own_size, codes, len(values))
            group, size = _combined(group, size, own[rows[chosen]], own_size)
    return group, size


def _combined(major: Longs, major_size: int, minor: Longs, minor_size: int) -> tuple[Longs, int]:
    codes = major * minor_size + minor if major_size > 1 else minor
    if major_size * minor_size <= _DENSE:
        return codes, major_size * minor_size
    distinct, codes = np.unique(codes, return_inverse=True)
    return codes, len(distinct)


def _marks_of(constraint: Constraint, argument: _Watched) -> int:
    try:
        marks = constraint.function(argument) or 0
    except Exception as error:
        file = getattr(getattr(constraint.function, "__code__", None), "co_filename", None)
        raise failure(f"the constraint {constraint.name} failed ({error!r})", error, file) from error
    if marks not in range(MOST_MARKS + 1):
        remedy = f"Return True, False or a whole number of marks from 0 to {MOST_MARKS}."
        raise InputError(f"the constraint {constraint.name} returned {marks!r}", remedy)
    return int(marks)


def mark_cache(clauses: Clauses) -> MarkCache:
    """The one that these clauses keep."""
    if "marks" not in clauses.cache:
        clauses.cache["marks"] = MarkCache(clauses)
    return cast(MarkCache, clauses.cache["marks"])


def forest_of(clauses: Clauses, constraints: Sequence[Constraint]) -> Forest:
    """The clauses' candidates, marked by these constraints."""
    marked = list(map(mark_cache(clauses), constraints))
    counts = np.stack([*(each.counts for each in marked), np.zeros(len(clauses), np.int64)], axis=1)
    offsets = np.cumsum(counts).reshape(counts.shape) - counts
    sites, marks = np.empty(counts.sum(), np.uint16), np.empty(counts.sum(), np.uint8)
    for column, each in enumerate(marked):
        places = spans(offsets[:, column], each.counts)
        sites[places], marks[places] = each.sites, each.marks
    (edges, extents, observed), hosts = mark_cache(clauses).charts, clauses.by_clause(clauses.units["host"].to_numpy())
    return Forest(
        edges, extents, observed, hosts, offsets, sites, marks, np.stack([each.sums for each in marked], axis=1)
    )


def _charts(clauses: Clauses) -> tuple[np.ndarray, Longs, Longs]:
    charts = {shape: chart(shape) for shape in dict.fromkeys(clauses.shapes)}
    ends = np.cumsum([len(edges) for edges in charts.values()]).tolist()
    extent = {shape: (end - len(charts[shape]), end, len(shape)) for shape, end in zip(charts, ends, strict=True)}
    edges = np.concatenate([chart((Sort.LEXICAL_VERB,))[:0], *charts.values()])
    extents = np.array([extent[shape] for shape in clauses.shapes], np.int64).reshape(-1, 3)
    return edges, extents, clauses.preceding(clauses.place)
