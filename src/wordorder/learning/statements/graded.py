"""The greedy search for graded statements: those that best explain which of the permitted orders occurs.

A MaxEnt model chooses between each real order and its single moves. A candidate is worth the log-likelihood that one
Newton step on its weight would gain.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from wordorder.grammar.statements import Statement
from wordorder.learning.statements.conditions import (
    SLOTS,
    Conditions,
    Evidence,
    Vocabulary,
    appended,
    clear,
    meeting,
    summed,
    totals_of,
)
from wordorder.learning.statements.editing import Rated
from wordorder.learning.statements.families import Family
from wordorder.learning.statements.moves import ANYWHERE, MOST_MOVES, Bits
from wordorder.numerics.kernels import TRUE, Flags, Floats, Ints, also_in_kernels, int64, kernel, lean_kernel

LEAST_SHARE = 0.58  # of its cases obey a statement,
LEAST_DEVIATIONS = 2.3  # and that is so far from an even split
MOST_CONDITIONS = 2
MOST_LISTED, LEAST_WORD_GAIN = 20, 1.5
COUNTING_PRICE = 1.0
CONDITION_PRICE, CONDITION_SHARE = (
    0.03,
    1 / 30,
)  # times the square of the conditions' cost, and of the gain for each nat

_PLAIN = 3.0  # the highest cost of a condition that every reader would look for
_GOOD_PART, _LEAST_PART = 0.04, 6  # of a statement's cases
_LEAST_WEIGHT = 0.1
_PRECISION = 0.25  # of the prior on a weight
_CASES, _BROKEN, _SLOPE, _CURVATURE = range(4)
_ONE = np.uint64(1)


class Model(NamedTuple):
    """[domain, move]: its weight against the real order's, 0 if it is refused; and for each domain the sum, with 1."""

    odds: Floats
    totals: Floats


@dataclass
class _Chosen:
    """A family with only the cases of one statement."""

    family: Family
    worth: float
    weight: float = 0.0


class GradedSearch:
    """The statements chosen so far, and the model that they make."""

    def __init__(self, vocabulary: Vocabulary, permitted: Bits, refused: Flags) -> None:
        is_open = (permitted[:, None] >> np.arange(MOST_MOVES, dtype=np.uint64) & _ONE) * ~refused[:, None]
        self._vocabulary, self._model = vocabulary, Model(is_open.astype(np.float64), 1.0 + is_open.sum(axis=1))
        self._chosen: dict[Statement, _Chosen] = {}

    def __len__(self) -> int:
        return len(self._chosen)

    def chosen(self) -> list[Rated]:
        """Those that still have a weight beside all the others."""
        for chosen in [*self._chosen.values()] * 2:
            self._step(chosen)
        weighted = ((statement, it) for statement, it in self._chosen.items() if it.weight > _LEAST_WEIGHT)
        return [Rated(it.worth / 2, structs.replace(statement, weight=it.weight)) for statement, it in weighted]

    def run(self, families: Sequence[Family], most: int, least: float) -> None:
        """Choose among these families what is worth over `least`, until there are so many statements in all."""
        queue: list[tuple[float, int, int, list[int]]] = [(-np.inf, it, -1, []) for it in range(len(families))]
        while queue and len(self) < most:
            lead, number, age, keys = heapq.heappop(queue)
            family = families[number]
            if age == len(self) and not self._choose(family, keys, -lead):
                continue
            worth, best = _best(self._evidence(family), self._vocabulary.conditions, self._vocabulary.sums)
            worth -= COUNTING_PRICE * (family.test.stretch != ANYWHERE)
            if worth > least:
                heapq.heappush(queue, (-worth, number, len(self), best.tolist()))

    def _evidence(self, family: Family) -> Evidence:
        return Evidence(family.cases.nodes, family.roles, _values(self._model, family.cases.domain, *family.verdicts))

    def _choose(self, family: Family, keys: list[int], worth: float) -> bool:
        """Add a statement and fit its weight, now and then with all others. False if it was there already."""
        keys, cases = self._vocabulary.with_more_words(self._evidence(family), keys, [], _gainful_words)
        statement = family.statement(self._vocabulary.narrowing(keys))
        if statement in self._chosen:
            return False
        self._chosen[statement] = new = _Chosen(replace(family, cases=family.cases.take(cases)), worth)
        for chosen in [new] * 4 + [*self._chosen.values()] * (len(self) % 4 == 0):
            self._step(chosen)
        if family.is_direction and len(keys) < MOST_CONDITIONS:
            self._tell_apart(family, keys, cases)
        return True

    def _tell_apart(self, family: Family, keys: list[int], cases: Ints) -> None:
        """If a good part of a statement's cases are of a plain kind that goes the other way, that is said too."""
        touched, sums = self._vocabulary.sums_of(self._evidence(family), cases)
        cost = self._vocabulary.conditions.cost[family.roles[touched % SLOTS], touched // SLOTS]
        is_contrary = (cost <= _PLAIN) & (sums[:, _BROKEN] >= LEAST_SHARE * sums[:, _CASES])
        excess = (2 * sums[:, _BROKEN] - sums[:, _CASES]) * (1 - cost * CONDITION_SHARE) * is_contrary
        if excess.max(initial=0) >= max(_LEAST_PART, _GOOD_PART * len(cases)):
            narrower = (*keys, int(touched[excess.argmax()]))
            self._choose(family.reversed(), [key + (0, 1, -1)[key % SLOTS] for key in narrower], float(excess.max()))

    def _step(self, chosen: _Chosen) -> None:
        family = chosen.family
        totals = self._evidence(family).values.sum(axis=0)
        step = (totals[_SLOPE] - _PRECISION * chosen.weight) / (totals[_CURVATURE] + _PRECISION)
        step = max(-chosen.weight, -1.0, min(1.0, float(step)))
        _reweigh(self._model, family.cases.domain, *family.verdicts, step)
        chosen.weight += step


def _gainful_words(sums: Floats, _: Floats) -> list[int]:
    """Of some words, those that mostly obey a claim and gain most by it."""
    obey = (sums[:, _BROKEN] <= (1 - LEAST_SHARE) * sums[:, _CASES]) & (sums[:, _CASES] > 1)
    gains = obey * _gain(sums[:, _SLOPE], sums[:, _CURVATURE])
    best: list[int] = np.argsort(-gains, kind="stable")[: (gains > LEAST_WORD_GAIN).sum()].tolist()
    return best[: MOST_LISTED - 1]


@kernel
def _values(model: Model, domains: Ints, broken: Flags, breaking: Bits) -> Floats:
    """[case]: 1, whether it is broken, and the slope and curvature of the log-likelihood in the weight of its claim."""
    values = np.zeros((len(domains), 4))
    for case, domain in enumerate(domains):
        mass, bits, move = 1.0 * broken[case], breaking[case], 0
        while bits:
            mass += model.odds[domain, move] * (bits & _ONE)
            bits, move = bits >> _ONE, move + 1
        chance = mass / model.totals[domain]
        values[case, _CASES], values[case, _BROKEN] = 1, broken[case]
        values[case, _SLOPE], values[case, _CURVATURE] = chance - broken[case], chance * (1 - chance)
    return values


@lean_kernel
def _reweigh(model: Model, domains: Ints, broken: Flags, breaking: Bits, step: float) -> None:
    """Change the odds of the moves that differ from the real order in breaking a case."""
    for case, domain in enumerate(domains):
        factor = np.exp(step if broken[case] else -step)
        differing, move = ~breaking[case] if broken[case] else breaking[case], 0
        while differing:
            if differing & _ONE:
                model.totals[domain] += model.odds[domain, move] * (factor - 1)
                model.odds[domain, move] *= factor
            differing, move = differing >> _ONE, move + 1


@also_in_kernels
def _gain(slope: Any, curvature: Any) -> Any:
    """The slope in the denominator keeps a model that is sure and wrong from promising too much."""
    rising = np.maximum(slope, 0.0)
    return rising * rising / (2 * curvature + rising / 2 + 2 * _PRECISION)


@lean_kernel
def _is_true(cases: float, broken: float) -> bool:
    return broken <= (1 - LEAST_SHARE) * cases and (cases - 2 * broken) ** 2 >= LEAST_DEVIATIONS**2 * cases


@kernel
def _best(evidence: Evidence, conditions: Conditions, sums: Floats) -> tuple[float, Ints]:
    """The worth and the keys of the best true form. The condition that gains most is the one to narrow further."""
    keys, cases = np.empty(0, np.int32), np.arange(len(evidence.nodes), dtype=np.int32)
    totals, spent = totals_of(evidence, cases), 0.0
    best, best_keys = _gain(totals[_SLOPE], totals[_CURVATURE]) * _is_true(totals[_CASES], totals[_BROKEN]), keys
    for _ in range(MOST_CONDITIONS):
        touched, leading, leading_worth, leading_cost = summed(evidence, conditions, cases, sums), int64(-1), 0.0, 0.0
        for key in touched:
            gain = _gain(sums[key, _SLOPE], sums[key, _CURVATURE])
            cost = spent + conditions.cost[evidence.role[key % SLOTS], key // SLOTS]
            worth = gain - cost * (CONDITION_PRICE * cost + CONDITION_SHARE * gain)
            if worth > best and _is_true(sums[key, _CASES], sums[key, _BROKEN]):
                best, best_keys = worth, appended(keys, int64(key))
            if worth > leading_worth and sums[key, _CASES] < len(cases):
                leading, leading_worth, leading_cost = key, worth, cost
        clear(sums, touched)
        if leading < 0:
            break
        keys, spent = appended(keys, leading), leading_cost
        cases = meeting(evidence, conditions, cases, leading, TRUE)
    return float(best), best_keys
