"""Packed candidates as the space that the GLA of `wordorder.ot` learns on. A tableau is one reading of a clause."""

from collections.abc import Iterator
from typing import NamedTuple, cast

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator
from numpy.typing import NDArray

from wordorder.clauses.candidates.search import Forest, Workspace, expected_marks, optimise, order_code, workspace_for
from wordorder.clauses.learning.settings import Settings
from wordorder.errors import chosen
from wordorder.numerics.kernels import FALSE, TRUE, ZERO, Flags, Floats, Longs, implements, lean_kernel
from wordorder.ot.grammar import CurvePoint, Grammar
from wordorder.ot.learning import gradual
from wordorder.ot.learning.runs import best_run, late_errors
from wordorder.ot.learning.schedule import PlasticitySchedule
from wordorder.ot.updates import RULES, noisy_ranking, update

INITIAL_VALUE = 100.0


class TrainingData(NamedTuple):
    """The data. Each clause is in the forest once for each of its readings, the annotated one first."""

    readings: Longs  # where each clause's readings begin
    permitted: Flags  # per reading: whether the learner may take the string to have it
    orders: Longs  # per clause: the code of its observed order
    targets: NDArray[np.float32] = np.zeros((0, 0), np.float32)  # per reading: the marks to aim at, if they are given


class Packed(NamedTuple):
    """The space. The last two rows of `marks` are for interpreting."""

    forest: Forest
    training: TrainingData
    work: Workspace
    marks: Floats
    order: Longs
    noisy: Floats
    noise: float
    is_supervised: bool = False
    open_functions: bool = False
    interpretive: Flags = np.zeros(0, np.bool_)  # per constraint: whether errors in understanding move it


def packed(forest: Forest, training: TrainingData, noise: float, samples: int = 0) -> Packed:
    """The space with working arrays of its own."""
    size = forest.bounds.shape[1]
    return Packed(
        forest, training, workspace_for(forest), np.zeros((samples + 3, size)), np.arange(size), np.zeros(size), noise
    )


def learn(start: Grammar, forest: Forest, training: TrainingData, settings: Settings, interpretive: Flags) -> Grammar:
    """The grammar of the run with the fewest late errors."""
    schedule = PlasticitySchedule(settings.steps, cast(float, settings.plasticity), settings.decay)
    parsing = gradual.PARSINGS["string" if settings.scheme == "string" else settings.parsing]
    rule = RULES[chosen(settings.rule, RULES, "update rule")]
    method = gradual.Method(parsing, settings.samples, rule, schedule.spreading)

    def run(_: int, rng: Generator) -> Iterator[CurvePoint]:
        space = packed(forest, training, start.noise, settings.samples)._replace(
            is_supervised=settings.scheme == "supervised",
            open_functions=settings.open_functions,
            interpretive=interpretive,
        )
        points = gradual.run(
            _learn, space, method, np.ones(len(training.orders)), np.array(start.values), schedule, rng
        )
        return (replace(point, values=tuple(np.round(point.values, 3).tolist())) for point in points)

    return best_run(start, run, late_errors, settings.runs, settings.seed)


@lean_kernel
def _learn(
    space: Packed,
    method: gradual.Method,
    data: Longs,
    values: Floats,
    plasticity: float,
    rng: Generator,
    buffers: gradual.Buffers,
) -> int:
    """Learn from producing the clauses, and then from any errors in understanding them."""
    errors = gradual.learn(space, method, data, values, plasticity, rng, buffers)
    understood, meant = space.marks[-1], space.marks[-2]
    for datum in data:
        clause = space.training.readings[datum]
        if space.training.readings[datum + 1] - clause > 1 and not space.open_functions:
            gradual.draw(space, values, rng)
            if interpret(space, datum, rng.random()) != clause:
                _best_parse(space, clause, rng.random(), meant)
                for k in range(len(values)):
                    meant[k] = meant[k] if space.interpretive[k] else understood[k]
                update(method.rule, values, space.order, meant, understood, plasticity, FALSE)
    return errors


@implements(gradual.draw, Packed)
def _draw(space: Packed, values: Floats, rng: Generator) -> None:
    noisy_ranking(values, space.noise, rng, space.noisy, space.order)


@implements(gradual.tableau_of, Packed)
def _tableau_of(space: Packed, datum: int) -> tuple[int, bool]:
    first, last = space.training.readings[datum], space.training.readings[datum + 1]
    return gradual.ANY_TABLEAU if space.open_functions and last - first > 1 else first, not space.is_supervised


@implements(gradual.produce, Packed)
def _produce(space: Packed, datum: int, tableau: int, slot: int, rng: Generator) -> tuple[int, bool]:
    forest, work = space.forest, space.work
    length = optimise(forest, tableau, space.order, FALSE, work, rng.random())
    is_parse = order_code(forest, tableau, work.live, length) == space.training.orders[datum]
    expected_marks(forest, tableau, length, work, space.marks[slot])
    for k in range(len(space.order) if space.is_supervised else 0):
        is_parse &= space.marks[slot, k] == space.training.targets[tableau, k]
    return slot, is_parse


@implements(gradual.parse, Packed)
def _parse(space: Packed, datum: int, tableau: int, slot: int, rng: Generator) -> tuple[int, int]:
    reading = interpret(space, datum, rng.random()) if tableau == gradual.ANY_TABLEAU else tableau
    _best_parse(space, reading, rng.random(), space.marks[slot])
    return slot, reading


@implements(gradual.most_marks, Packed)
def _most_marks(space: Packed, datum: int, tableau: int, most: Floats) -> None:
    for k in range(len(most)):
        most[k] = space.training.targets[tableau, k]


@lean_kernel
def interpret(space: Packed, datum: int, luck: float) -> int:
    """The permitted reading with the most harmonic parse, whose marks go to the last row. `luck` breaks ties."""
    first, winner, ranking = space.training.readings[datum], ZERO - 1, space.order
    count, best, marks = space.training.readings[datum + 1] - first, space.marks[-1], space.marks[-2]
    for index in range(count):
        clause = first + (index + int(luck * count)) % count
        if space.training.permitted[clause]:
            _best_parse(space, clause, 0.0, marks)
            rank = 0
            while rank < len(ranking) - 1 and marks[ranking[rank]] == best[ranking[rank]]:
                rank += 1
            if winner < 0 or marks[ranking[rank]] < best[ranking[rank]]:
                winner = clause
                for k in range(len(marks)):
                    best[k] = marks[k]
    return winner


@lean_kernel
def _best_parse(space: Packed, clause: int, luck: float, marks: Floats) -> None:
    length = optimise(space.forest, clause, space.order, TRUE, space.work, luck)
    expected_marks(space.forest, clause, length, space.work, marks)
