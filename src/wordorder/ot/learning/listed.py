"""Tableaux and their data as the space that the GLA learns on. A candidate's number is its row."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from wordorder.numerics.kernels import Floats, Longs, implements, lean_kernel
from wordorder.ot.grammar import HIGHEST_EXPONENT, CurvePoint
from wordorder.ot.learning import gradual
from wordorder.ot.learning.schedule import PlasticitySchedule
from wordorder.ot.optimisation import Evaluator, draw, optimise, optimise_among, pick
from wordorder.ot.tableaux import Tableaux
from wordorder.ot.updates import Marks


class Listed(NamedTuple):
    """The evaluator with its marks and ranking, the parses of each datum, and their tableaux."""

    evaluator: Evaluator
    marks: Marks
    order: Longs
    starts: Longs
    parses: Longs
    parse_tableaux: Longs
    datum_tableaux: Longs


def run(
    tableaux: Tableaux,
    evaluator: Evaluator,
    method: gradual.Method,
    initial: Floats,
    schedule: PlasticitySchedule,
    rng: Generator,
) -> Iterator[CurvePoint]:
    """The learning curve of one run, point by point."""
    data = tableaux.data
    parses = data.starts, data.parses, tableaux.tableau_of(data.parses), tableaux.datum_tableaux
    space = Listed(evaluator, evaluator.marks, evaluator.order, *parses)
    for point in gradual.run(_learn, space, method, data.frequencies, initial, schedule, rng):
        sunk = (-point.values[higher] for higher in method.fixed[:, 0])  # a weight of 0 would outweigh nothing
        if evaluator.exponential and point.step and max((*point.values, *sunk)) > HIGHEST_EXPONENT:
            raise gradual.overflow()
        yield point


@lean_kernel
def _learn(
    space: Listed,
    method: gradual.Method,
    data: Longs,
    values: Floats,
    plasticity: float,
    rng: Generator,
    buffers: gradual.Buffers,
) -> int:
    return gradual.learn(space, method, data, values, plasticity, rng, buffers)


@implements(gradual.draw, Listed)
def _draw(space: Listed, values: Floats, rng: Generator) -> None:
    draw(space.evaluator, values, rng)


@implements(gradual.tableau_of, Listed)
def _tableau_of(space: Listed, datum: int) -> tuple[int, bool]:
    return space.datum_tableaux[datum], space.starts[datum + 1] - space.starts[datum] > 1


@implements(gradual.produce, Listed)
def _produce(space: Listed, datum: int, tableau: int, slot: int, rng: Generator) -> tuple[int, bool]:
    winner, is_parse = pick(space.evaluator, optimise(space.evaluator, tableau), rng), False
    for index in range(space.starts[datum], space.starts[datum + 1]):
        is_parse |= space.parses[index] == winner
    return winner, is_parse


@implements(gradual.parse, Listed)
def _parse(space: Listed, datum: int, tableau: int, slot: int, rng: Generator) -> tuple[int, int]:
    first, last = space.starts[datum], space.starts[datum + 1]
    if tableau != gradual.ANY_TABLEAU:
        while space.parse_tableaux[first] != tableau:
            first += 1
        while space.parse_tableaux[last - 1] != tableau:
            last -= 1
    row = pick(space.evaluator, optimise_among(space.evaluator, space.parses, first, last), rng)
    while space.parses[first] != row:
        first += 1
    return row, space.parse_tableaux[first]


@implements(gradual.most_marks, Listed)
def _most_marks(space: Listed, datum: int, tableau: int, most: Floats) -> None:
    for constraint in range(len(most)):
        most[constraint] = -np.inf
    for index in range(space.starts[datum], space.starts[datum + 1]):
        if space.parse_tableaux[index] == tableau:
            for constraint in range(len(most)):
                most[constraint] = max(most[constraint], space.marks[space.parses[index], constraint])
