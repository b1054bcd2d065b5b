"""Strict rankings that fit the data exactly, and the data that stand in the way where there is none."""

from collections.abc import Iterator, Sequence

import numpy as np

from wordorder.errors import InputError
from wordorder.numerics.kernels import Floats, Longs
from wordorder.ot.conditions import conditions_of, dominations, irreducible, is_consistent, rivals_of, stratify
from wordorder.ot.grammar import Grammar
from wordorder.ot.optimisation import BitSets, Evaluator, tally
from wordorder.ot.tableaux import Tableaux

MOST_HYPOTHESES = 50_000

Fixed = Sequence[tuple[int, int]]


class InconsistentData(InputError):
    """No strict ranking fits the data."""


def categorical(tableaux: Tableaux) -> Tableaux:
    """The tableaux with only the most frequent datum of each, the first on a tie, as in OTSoft."""
    best: dict[int, int] = {}
    for datum, tableau in enumerate(tableaux.datum_tableaux.tolist()):
        key = tableau if tableau >= 0 else ~datum
        if key not in best or tableaux.data.frequencies[datum] > tableaux.data.frequencies[best[key]]:
            best[key] = datum
    return tableaux if len(best) == len(tableaux.data) else tableaux.with_only(sorted(best.values()))


def conditions_for(tableaux: Tableaux, parses: dict[int, int], fixed: Fixed = ()) -> BitSets:
    """The fixed rankings, and the conditions under which the given parse of each given datum wins."""
    wins = (conditions_of(tableaux.marks, row, rivals_of(tableaux, datum, row)) for datum, row in parses.items())
    return np.concatenate([dominations(fixed, len(tableaux.constraints)), *wins])


def ranking_of(conditions: BitSets, constraints: Sequence[str]) -> Grammar:
    """The strata that meet consistent conditions, each constraint as high as it can be."""
    depths = stratify(conditions, len(constraints))
    return Grammar.from_depths(constraints, depths.tolist())


def consistent_parses(tableaux: Tableaux, fixed: Fixed = ()) -> dict[int, int] | None:
    """A parse for each datum such that one ranking makes them all win, or None if there is no such choice.

    This is Tesar's (2004) inconsistency detection, depth first: where the ranking so far gets a datum wrong, try each
    of its parses, and go back when the conditions contradict each other. The search is complete.
    """
    data = tableaux.data
    plain = {datum: int(data.rows(datum)[0]) for datum in np.flatnonzero(np.diff(data.starts) == 1).tolist()}
    given = conditions_for(tableaux, plain, fixed)
    if not data.is_hidden:
        return plain if is_consistent(given) else None
    evaluator = Evaluator.of(tableaux, Grammar.from_ranking(tableaux.constraints))
    branches: list[Iterator[BitSets]] = [iter([given])]
    for _ in range(MOST_HYPOTHESES):
        while branches and (conditions := next(filter(is_consistent, branches[-1]), None)) is None:
            branches.pop()
        if not branches or conditions is None:
            return None
        winners = winning_parses(tableaux, evaluator, np.array(ranking_of(conditions, tableaux.constraints).values))
        wrong = np.flatnonzero(winners < 0)
        if not len(wrong):
            return dict(enumerate(winners.tolist()))
        branches.append(_with_each_parse(tableaux, int(wrong[np.diff(data.starts)[wrong].argmin()]), conditions))
    cause = f"the search for consistent parses did not end within {MOST_HYPOTHESES:,} hypotheses"
    raise InputError(cause, "Use the gla or maxent learner, or give fewer data.")


def conflicting_data(tableaux: Tableaux, fixed: Fixed = ()) -> list[int]:
    """Of data that no ranking fits, some that none fits either, though one does without any single one of them."""
    everything = range(len(tableaux.data))
    return irreducible(everything, lambda data: consistent_parses(tableaux.with_only(data), fixed) is not None)


def inconsistency(tableaux: Tableaux, fixed: Fixed = ()) -> InconsistentData:
    """The error for data that no ranking fits."""
    data = conflicting_data(tableaux, fixed)
    cause = f"no strict ranking gives {' together with '.join(map(tableaux.describe, data))}"
    if len(data) == 1 and len(parses := tableaux.data.rows(data[0])) == 1:
        rivals = rivals_of(tableaux, data[0], parses[0])
        for twin in rivals[(tableaux.marks[rivals] == tableaux.marks[parses[0]]).all(axis=1)][:1]:
            cause += f", as '{tableaux.candidates[twin]}' has the same marks"
    cause += " under the fixed rankings" if fixed else ""
    return InconsistentData(cause, "`wordorder ot explain` shows why; the gla and maxent learners accept such data.")


def _with_each_parse(tableaux: Tableaux, datum: int, conditions: BitSets) -> Iterator[BitSets]:
    for row in tableaux.data.rows(datum).tolist():
        yield np.concatenate([conditions, conditions_for(tableaux, {datum: row})])


def gives_all_data(grammar: Grammar, tableaux: Tableaux) -> bool:
    """Whether the order of the values makes every datum win."""
    evaluator, values = Evaluator.of(tableaux, Grammar.from_ranking(tableaux.constraints)), np.array(grammar.values)
    return bool(np.all(winning_parses(tableaux, evaluator, values) >= 0))


def winning_parses(tableaux: Tableaux, evaluator: Evaluator, values: Floats) -> Longs:
    """For each datum a parse that beats all its rivals when the constraints are in the order of the values, or -1."""
    data, (reading_starts, _) = tableaux.data, tableaux.readings
    shares = np.zeros(len(tableaux.candidates))
    tally(evaluator, values[np.newaxis], data.parses[:0], shares)
    shares = shares[data.parses]
    certain = np.repeat(np.isclose(np.add.reduceat(shares, reading_starts[:-1]), 1), np.diff(reading_starts))
    return np.maximum.reduceat(np.where(certain & (shares > 0), data.parses, -1), data.starts[:-1])
