"""Many seeded runs of a learner, on all cores."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from threading import Event

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from wordorder.errors import InputError
from wordorder.ot.grammar import CurvePoint, Grammar
from wordorder.progress import track

Curve = tuple[CurvePoint, ...]
Run = Callable[[int, Generator], Iterable[CurvePoint]]

MOST_RUNS = 100_000


def best_run(grammar: Grammar, run: Run, loss: Callable[[Curve], float], runs: int, seed: int) -> Grammar:
    """The grammar at the end of the run with the least loss. A run's randomness depends on its number and the seed."""
    if not 1 <= runs <= MOST_RUNS or seed < 0:
        raise InputError(f"there must be 1 to {MOST_RUNS:,} runs, and the seed cannot be negative")
    best: Curve = ()
    ends = []
    for curve in _curves(run, runs, seed):
        best = min(best or curve, curve, key=loss)
        ends.append(curve[-1])
    return replace(grammar, values=best[-1].values, curve=best, runs=tuple(ends))


def late_errors(curve: Curve) -> float:
    """The loss of a gradual learner's run: its errors in the last quarter."""
    return sum(point.error_rate or 0 for point in curve[len(curve) * 3 // 4 :])


def drifting(grammar: Grammar) -> list[str]:
    """The constraints that move far in the second half of the first stage, and hardly slower than in its first half.

    A value that converges slows down, and later stages only hide a drift by their small steps.
    """
    if len(grammar.curve) <= 4:
        return []
    plasticity = grammar.curve[1].plasticity or 1.0
    stage = np.array([point.values for point in grammar.curve if point.plasticity in (None, plasticity)])
    early, late = stage[len(stage) // 2] - stage[0], stage[-1] - stage[len(stage) // 2]
    drifts = (np.abs(late) > 10 * max(grammar.noise, 2 * plasticity)) & (late * np.sign(early) > 0.6 * np.abs(early))
    return [grammar.constraints[column] for column in np.flatnonzero(drifts)]


def _curves(run: Run, runs: int, seed: int) -> Iterator[Curve]:
    abandoned = Event()

    def curve(number: int) -> Curve:
        return tuple(takewhile(lambda _: not abandoned.is_set(), run(number, np.random.default_rng([seed, number]))))

    if runs == 1:
        yield curve(0)
        return
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            yield from track(pool.map(curve, range(runs)), "Learning", runs)
        finally:  # after Ctrl-C, the runs under way end at their next point
            abandoned.set()
            pool.shutdown(cancel_futures=True)
