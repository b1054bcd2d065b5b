"""The factorial typology: every combination of winners that some strict ranking gives."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordorder.errors import InputError
from wordorder.kernels import Longs
from wordorder.ot.conditions import conditions_of, dominations, possible_winners
from wordorder.ot.demotion import Fixed, ranking_of
from wordorder.ot.evaluation import Words
from wordorder.ot.tableaux import Tableaux
from wordorder.progress import track
from wordorder.tables import Cell, Printable, Table, counted

MOST_LANGUAGES = 100_000

_PROBES = 40


class Language(NamedTuple):
    """The winner of each input, and one ranking that gives them all. Candidates with equal marks win together."""

    winners: tuple[str, ...]
    ranking: str


@dataclass(frozen=True, repr=False)
class Typology(Printable):
    """The languages of a constraint set."""

    inputs: Sequence[str]
    languages: Sequence[Language]

    def __len__(self) -> int:
        return len(self.languages)

    def tables(self) -> Sequence[Table]:
        rows: list[list[Cell]] = [
            [number, *winners, ranking] for number, (winners, ranking) in enumerate(self.languages, 1)
        ]
        title = f"Factorial typology: {counted(len(self), 'language')}"
        return [Table(title, ["language", *self.inputs, "ranking"], rows)]


class _Partial(NamedTuple):
    """A language as far as the first inputs go."""

    winners: tuple[int, ...]
    conditions: Words


def typology(tableaux: Tableaux, fixed: Fixed, overt: bool, limit: int) -> Typology:
    """All languages, input by input: each so far branches into the winners that its ranking conditions still allow."""
    start = _Partial((), dominations(fixed, len(tableaux.constraints)))
    contenders, labels = _survey(tableaux, start, limit, tableaux.forms if overt else tableaux.candidates)
    partials = [start]
    for done, rows in enumerate(track(contenders, "Typology", len(contenders)), 1):
        longer: list[_Partial] = []
        for partial in partials:
            winners = possible_winners(tableaux.marks, rows, partial.conditions).tolist()
            longer += [_extended(tableaux, partial, winner, winners) for winner in winners]
            if len(longer) > limit:
                raise _too_large(tableaux, f"more than {limit:,}", done, limit)
        partials = longer
    by_winners: dict[tuple[str, ...], Words] = {}
    for partial in partials:
        by_winners.setdefault(tuple(labels[row] for row in partial.winners), partial.conditions)
    rankings = (ranking_of(conditions, tableaux.constraints).ranking for conditions in by_winners.values())
    return Typology(tableaux.inputs, list(map(Language, by_winners, rankings)))


def _survey(
    tableaux: Tableaux, start: _Partial, limit: int, names: Sequence[str]
) -> tuple[list[Longs], dict[int, str]]:
    """Each tableau's possible winners and their labels. Raises as soon as the typology looks too large.

    Its size is estimated by following a random sample of the languages, and multiplying their mean branching.
    """
    rng, probes, size = np.random.default_rng(0), [start], 1.0
    contenders, labels = [], dict[int, str]()
    for tableau in range(len(tableaux)):
        equals: dict[bytes, list[int]] = {}
        for row in tableaux.rows(tableau):
            equals.setdefault((tableaux.marks[row] + 0).tobytes(), []).append(row)  # adding 0 makes -0.0 plain 0.0
        labels |= {rows[0]: " ~ ".join(dict.fromkeys(names[row] for row in rows)) for rows in equals.values()}
        rows = possible_winners(tableaux.marks, np.array([rows[0] for rows in equals.values()]), start.conditions)
        contenders.append(rows)
        options = [(probe, possible_winners(tableaux.marks, rows, probe.conditions).tolist()) for probe in probes]
        branches = [(probe, winner, winners) for probe, winners in options for winner in winners]
        size *= len(branches) / len(probes)
        if size > 1.5 * limit:  # nearer the limit than the estimate is sure, the listing itself decides
            raise _too_large(tableaux, f"about {float(f'{size:.2g}'):,.0f}", tableau + 1, limit)
        probes = [_extended(tableaux, *branches[at]) for at in rng.permutation(len(branches))[:_PROBES]]
    return contenders, labels


def _extended(tableaux: Tableaux, partial: _Partial, winner: int, possible: list[int]) -> _Partial:
    """A candidate that beats the other possible winners beats all, so the rest add no conditions."""
    conditions = partial.conditions
    if rivals := [row for row in possible if row != winner]:
        conditions = np.concatenate([conditions, conditions_of(tableaux.marks, winner, np.array(rivals))])
    return _Partial((*partial.winners, winner), conditions)


def _too_large(tableaux: Tableaux, size: str, inputs: int, limit: int) -> InputError:
    digits = math.lgamma(len(tableaux.constraints) + 1) / math.log(10)
    cause = (
        f"the typology is too large: the first {inputs:,} of {len(tableaux):,} inputs give {size} languages "
        f"({len(tableaux.constraints)} constraints have about 10^{digits:.0f} rankings), and the limit is {limit:,}"
    )
    return InputError(cause, "Take fewer inputs or constraints, fix some rankings, or raise --limit.")
