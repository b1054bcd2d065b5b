"""The log-linear comparison of Kuhn's section 6: the likelihood of the data, summed exactly over packed candidates."""

from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from wordorder.clauses.candidates.search import Forest, Workspace, enter, expected_marks, weigh, workspace_for
from wordorder.clauses.learning.gla import TrainingData
from wordorder.clauses.learning.settings import Settings
from wordorder.numerics.arrays import spans
from wordorder.numerics.fitting import fit_weights
from wordorder.numerics.kernels import Floats, Longs, lean_kernel
from wordorder.ot.grammar import Grammar, curve_of
from wordorder.ot.learning.runs import Curve, best_run
from wordorder.ot.maxent import normalised

_TOLERANCE = 1e-4
_SHORT = 6  # units
_SAMPLE = 500


def learn(start: Grammar, forest: Forest, training: TrainingData, settings: Settings) -> Grammar:
    """The weights that make the data most likely.

    Hidden structure gives the likelihood local maxima. So each run starts anew on a sample of the short clauses, and
    the one that fits all clauses best goes on with them.
    """
    short = np.flatnonzero(forest.spans[training.readings[:-1], 2] <= _SHORT)

    def trial(run: int, rng: Generator) -> Curve:
        weights = (run > 0) * rng.uniform(0, 2, len(start.values))
        chosen = np.sort(rng.permutation(short if len(short) else len(training.orders))[:_SAMPLE])
        counts = np.diff(training.readings)[chosen]
        rows = spans(training.readings[chosen], counts)
        targets = training.targets[rows] if len(training.targets) else training.targets
        sample = TrainingData(
            np.append(0, np.cumsum(counts)), training.permitted[rows], training.orders[chosen], targets
        )
        end = _fit(forest.take(rows), sample, weights, settings)[-1]
        return (replace(end, log_likelihood=log_likelihood(forest, training, np.array(end.values))[0]),)

    if settings.runs != 1:
        start = best_run(start, trial, lambda curve: -(curve[-1].log_likelihood or 0), settings.runs, settings.seed)
    curve = _fit(forest, training, np.array(start.values), settings)
    return replace(start, values=curve[-1].values, curve=curve)


def _fit(forest: Forest, training: TrainingData, start: Floats, settings: Settings) -> Curve:
    curvature = np.sqrt(1 + np.square(forest.bounds, dtype=np.float64).sum(axis=0))  # rough, but it saves steps
    search: dict[str, Any] = {
        "iterations": settings.iterations,
        "tolerance": _TOLERANCE,
        "curvature": curvature / curvature.mean(),
    }
    return curve_of(fit_weights(partial(log_likelihood, forest, training), start, 0.0, settings.sigma, **search))


def log_likelihood(forest: Forest, training: TrainingData, weights: Floats) -> tuple[float, Floats]:
    """The log-probability of the targets or, without any, of the observed strings; and its gradient.

    A clause with several readings is one competition among the candidates of all of them. Its string may have any
    of the permitted readings.
    """
    total, expected = _pooled(*summed(forest, weights, parsing=False), training.readings)
    if len(training.targets):
        logs, marks = -training.targets @ weights, training.targets.astype(np.float64)
    else:
        logs, marks = summed(forest, weights, parsing=True)
    mass, observed = _pooled(np.where(training.permitted, logs, -np.inf), marks, training.readings)
    return mass - total, expected - observed


def _pooled(logs: Floats, marks: Floats, starts: Longs) -> tuple[float, Floats]:
    shares = np.exp(normalised(logs, starts))
    return float(np.logaddexp.reduceat(logs, starts[:-1]).sum()), np.einsum("r,rk->k", shares, marks)


def summed(forest: Forest, weights: Floats, parsing: bool) -> tuple[Floats, Floats]:
    """For each clause, the log of its candidates' (or parses') summed scores, and their mean marks."""
    logs, marks = np.empty(len(forest.spans)), np.empty((len(forest.spans), len(weights)))
    _sum(forest, weights, parsing, workspace_for(forest), logs, marks)
    return logs, marks


@lean_kernel
def _sum(forest: Forest, weights: Floats, parsing: bool, work: Workspace, logs: Floats, marks: Floats) -> None:
    for clause in range(len(logs)):
        count = enter(forest, clause, parsing, work)
        logs[clause] = weigh(forest, clause, weights, count, work)
        expected_marks(forest, clause, count, work, marks[clause])
