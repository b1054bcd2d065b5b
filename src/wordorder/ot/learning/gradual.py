"""The Gradual Learning Algorithm, with its ways of finding a target among the parses of an overt form.

It learns on any *space* of candidates that has the generic functions below: on tableaux (`listed`), or on the packed
charts of clauses. A space has the current ranking as `order`, and a candidate is a row of its `marks`. A space that
does not list its candidates fills in the row `slot`, which runs from 0 to the number of samples.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from wordorder.errors import InputError
from wordorder.numerics.kernels import ZERO, Floats, Longs, also_in_kernels, generic, lean_kernel
from wordorder.ot.grammar import RANKING, SOFTMAX, CurvePoint
from wordorder.ot.learning.schedule import PlasticitySchedule
from wordorder.ot.updates import step_size, update

RIP, SAMPLED, STRING, RRIP, EIP = range(5)
PARSINGS = {"rip": RIP, "sampled": SAMPLED, "string": STRING, "rrip": RRIP, "eip": EIP}
USUAL_SAMPLES = {"sampled": 5, "eip": 100}
ANY_TABLEAU = -1


class Method(NamedTuple):
    """The learner's settings as kernels take them. `fixed` has rows (higher, lower), from the top down."""

    parsing: int
    samples: int
    rule: int
    spreading: float
    decision: int = RANKING
    noise: float = 2.0
    plasticities: Floats = np.zeros(0)
    leak: float = 0.0
    fixed: Longs = np.zeros((0, 2), np.int64)
    gap: float = 0.0


class Buffers(NamedTuple):
    """The working arrays of one run."""

    targets: Longs
    ranking: Longs
    worst: Floats
    before: Floats


@generic
def draw(space: Any, values: Floats, rng: Generator) -> None:
    """Draw the ranking or the weights of the next evaluations."""
    raise NotImplementedError


@generic
def tableau_of(space: Any, datum: int) -> tuple[int, bool]:
    """A datum's tableau or `ANY_TABLEAU`, and whether it has several parses."""
    raise NotImplementedError


@generic
def produce(space: Any, datum: int, tableau: int, slot: int, rng: Generator) -> tuple[int, bool]:
    """Expressive optimisation: the tableau's winner, and whether it is a parse of the datum."""
    raise NotImplementedError


@generic
def parse(space: Any, datum: int, tableau: int, slot: int, rng: Generator) -> tuple[int, int]:
    """Interpretive optimisation: the datum's best parse in the tableau or in any, and that parse's tableau."""
    raise NotImplementedError


@generic
def most_marks(space: Any, datum: int, tableau: int, most: Floats) -> None:
    """Fill `most` with each constraint's most marks on any parse of the datum in the tableau."""
    raise NotImplementedError


def run(
    learn_from: Callable[..., int],
    space: Any,
    method: Method,
    frequencies: Floats,
    initial: Floats,
    schedule: PlasticitySchedule,
    rng: Generator,
) -> Iterator[CurvePoint]:
    """The learning curve of one run, point by point. `learn_from` is a kernel that calls `learn` on the space."""
    values, cumulative, done = initial.copy(), np.cumsum(frequencies), 0
    _keep_fixed(values, method.fixed, method.gap, schedule.plasticity)
    buffers = Buffers(np.zeros(method.samples, np.int64), np.arange(len(values)), values.copy(), values.copy())
    yield CurvePoint(done, tuple(values.tolist()))
    for steps, plasticity in schedule.stretches():
        data = np.searchsorted(cumulative[:-1], rng.random(steps) * cumulative[-1], side="right")
        errors = learn_from(space, method, data, values, float(plasticity), rng, buffers)
        if not np.all(np.isfinite(values)):
            raise overflow()
        done += steps
        yield CurvePoint(done, tuple(values.tolist()), plasticity, errors / steps)


def overflow() -> InputError:
    """The error for values that have run away."""
    return InputError("the values grew past what a number can hold", "Lower the plasticity or leak, or fix less.")


@also_in_kernels
def learn(
    space: Any, method: Method, data: Longs, values: Floats, plasticity: float, rng: Generator, buffers: Buffers
) -> int:
    """Learn from each datum in turn; gives the number for which the learner produced another overt form."""
    targets, ranking, worst, before = buffers
    errors = 0
    for datum in data:
        tableau, is_hidden = tableau_of(space, datum)
        found = ZERO
        if tableau == ANY_TABLEAU or (method.parsing == SAMPLED and is_hidden):  # parse first
            for _ in range(method.samples if method.parsing == SAMPLED else 1):
                draw(space, values, rng)
                targets[found], own = parse(space, datum, ZERO + ANY_TABLEAU, found, rng)
                tableau = own if found == 0 else tableau
                found += own == tableau
        if method.parsing != RIP or found == 0:
            draw(space, values, rng)
        winner, is_right = produce(space, datum, tableau, method.samples, rng)
        errors += not is_right
        # A winner with the right form is also the best parse under the same ranking, unless parses are drawn by chance.
        by_chance = method.parsing == SAMPLED or (method.parsing == RIP and method.decision == SOFTMAX)
        if is_right and not (by_chance and is_hidden):
            continue
        for place in range(len(ranking)):
            ranking[place] = space.order[place]
        if method.parsing == STRING or not is_hidden:
            most_marks(space, datum, tableau, worst)
        else:
            if found == 0 or method.parsing == EIP:
                targets[0], found = _target(space, method, datum, tableau, values, rng), ZERO + 1
            if _is_among(space, winner, targets[:found], worst):
                continue
        for constraint in range(len(method.plasticities)):
            before[constraint] = values[constraint]
        step = step_size(plasticity, method.spreading, rng)
        update(method.rule, values, ranking, worst, space.marks[winner], step, method.decision != RANKING)
        for constraint in range(len(method.plasticities)):
            move = (values[constraint] - before[constraint]) * method.plasticities[constraint]
            values[constraint] = before[constraint] * (1 - method.leak * abs(move)) + move
        _keep_fixed(values, method.fixed, method.gap, plasticity)
    return errors


@also_in_kernels
def _target(space: Any, method: Method, datum: int, tableau: int, values: Floats, rng: Generator) -> int:
    """The one target after an error. Where no production gives the form, the best parse stands in for eip's."""
    # A parse under plain MaxEnt is already drawn as production would draw it.
    if method.parsing == EIP and (method.decision != SOFTMAX or method.noise > 0):
        for _ in range(method.samples):
            draw(space, values, rng)
            candidate, is_right = produce(space, datum, tableau, ZERO, rng)
            if is_right:
                return candidate
    if method.parsing != RIP:
        draw(space, values, rng)
    return parse(space, datum, tableau, ZERO, rng)[0]


@also_in_kernels
def _is_among(space: Any, winner: int, targets: Longs, worst: Floats) -> bool:
    """Whether a target has the winner's marks. If none has, `worst` holds each constraint's most marks on any."""
    own = space.marks[winner]
    for index in range(len(targets)):
        marks, is_same = space.marks[targets[index]], True
        for constraint in range(len(worst)):
            worst[constraint] = max(worst[constraint] if index else -np.inf, marks[constraint])
            is_same &= marks[constraint] == own[constraint]
        if is_same:
            return True
    return False


@lean_kernel
def _keep_fixed(values: Floats, fixed: Longs, gap: float, step: float) -> None:
    """Step the lower constraint of each fixed pair down until it is more than `gap` below the higher."""
    for pair in range(len(fixed)):
        excess = values[fixed[pair, 1]] + gap - values[fixed[pair, 0]]
        if excess >= 0:
            values[fixed[pair, 1]] -= (np.floor(excess / step) + 1) * step
