"""The log-linear model: a candidate's probability is proportional to exp(-weights . marks)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from wordorder.numerics.fitting import Iterate, fit_weights
from wordorder.numerics.kernels import Flags, Floats, Longs
from wordorder.ot.tableaux import Tableaux

_CELLS_AT_A_TIME = 1 << 20
_ROUNDING = 1e-10
_PRECISION = 1e-13  # of the smallest eigenvalue, relative to the largest
_NO_INFORMATION = 1e-3  # in tokens; a weight that has an optimum rests on about one or more


@dataclass(frozen=True, eq=False)
class Fit:
    """The weights at the end of `path`, and what the data say of them. Frequencies are taken for counts."""

    tableaux: Tableaux
    path: tuple[Iterate, ...]
    sigma: float | Floats

    @property
    def weights(self) -> Floats:
        """In the sequence of the constraints."""
        return np.array(self.path[-1].values)

    @property
    def log_likelihood(self) -> float:
        """Without the prior."""
        return self.path[-1].log_likelihood

    @property
    def parameters(self) -> int:
        """The number of independent combinations of weights that the data can tell apart."""
        return len(self._design) - len(self._flat.T)

    @property
    def undetermined(self) -> Flags:
        """The weights that can change, along with others, and leave the probability of every datum as it is."""
        return _involved(self._flat)

    @property
    def unbounded(self) -> Flags:
        """The other weights without a standard error: the likelihood keeps rising, or has no peak, as they move."""
        return np.isnan(self.se) & ~self.undetermined

    @cached_property
    def se(self) -> Floats:
        """Standard errors, from the curvature of the log-likelihood and prior at the fit; NaN where there is none."""
        precision = np.ones(len(self._design)) / np.square(self.sigma)
        curvature = (information(self.tableaux, self.weights) + np.diag(precision)) / np.outer(self._units, self._units)
        values, vectors = np.linalg.eigh(curvature)
        at_most = np.minimum(np.sum(vectors * (self._design @ vectors), axis=0), 1 / _count_scale(self.tableaux))
        floor = _NO_INFORMATION * at_most * (precision @ np.square(vectors) < _ROUNDING)
        is_flat = values <= np.maximum(floor, _PRECISION * np.abs(values).max())
        errors = np.sqrt(np.square(vectors[:, ~is_flat]) @ (1 / values[~is_flat])) / self._units
        return np.where(_involved(vectors[:, is_flat]), np.nan, errors)

    @cached_property
    def _units(self) -> Floats:
        """Each constraint's largest difference in marks, so that no threshold depends on their scale."""
        largest = self.tableaux.uncancelled.max(axis=0).toarray().ravel()
        return np.where(largest > 0, largest, 1.0)

    @cached_property
    def _design(self) -> Floats:
        """The information if all candidates were equally likely and no structure hidden."""
        tableaux = self.tableaux
        _, expected = _counts(tableaux, _even(tableaux))
        return _scatter(tableaux.uncancelled, expected, tableaux.starts) / np.outer(self._units, self._units)

    @cached_property
    def _flat(self) -> Floats:
        """As columns, the directions in which the weights can move without effect."""
        sizes = np.sqrt(np.maximum(np.diag(self._design), _ROUNDING * self._design.max())) + np.finfo(float).eps
        values, vectors = np.linalg.eigh(self._design / np.outer(sizes, sizes))
        return np.asarray(vectors[:, values < _ROUNDING])


def fit(
    tableaux: Tableaux,
    mu: float | Floats = 0.0,
    sigma: float | Floats = math.inf,
    *,
    negative: bool = False,
    fixed: Sequence[tuple[int, int]] = (),
    start: Floats | None = None,
    iterations: int = 1000,
) -> Fit:
    """The weights that make the data most likely under Gaussian priors. The options are those of `fit_weights`."""
    scale = _count_scale(tableaux)

    def scaled(weights: Floats) -> tuple[float, Floats]:
        value, gradient = likelihood(tableaux, weights)
        return value * scale, gradient * scale

    start = np.zeros(len(tableaux.constraints)) + mu if start is None else start
    prior = mu, sigma / math.sqrt(scale)
    curvature = 1 + scale * _counts(tableaux, _even(tableaux))[1] @ tableaux.uncancelled.power(2) / 2
    # With hidden structure, the long steps that this allows end in worse local maxima.
    curvature = 1.0 if tableaux.data.is_hidden else curvature / curvature.max()
    path = fit_weights(
        scaled, start, *prior, negative=negative, fixed=fixed, iterations=iterations, curvature=curvature
    )
    return Fit(tableaux, tuple(Iterate(values, value / scale) for values, value in path), sigma)


def log_probabilities(tableaux: Tableaux, weights: Floats) -> Floats:
    """The log of each candidate's probability in its tableau."""
    return normalised(tableaux.uncancelled @ -weights, tableaux.starts)


def log_probabilities_of_data(tableaux: Tableaux, of_candidates: Floats) -> Floats:
    """The log-probability of each datum: the sum over its parses, and the mean over its possible inputs."""
    data = tableaux.data
    return _log_sums(of_candidates[data.parses], data.starts) - np.log(np.diff(tableaux.readings[1]))


def expected_counts(tableaux: Tableaux, of_parses: Floats) -> Floats:
    """Each candidate's frequency, if each datum is divided among its parses by these log-probabilities."""
    data, sizes = tableaux.data, np.diff(tableaux.data.starts)
    posterior = np.exp(normalised(of_parses, data.starts))
    counts = np.bincount(data.parses, posterior * np.repeat(data.frequencies, sizes), len(tableaux.candidates))
    return counts.astype(np.float64)


def likelihood(tableaux: Tableaux, weights: Floats) -> tuple[float, Floats]:
    """The log-likelihood of the data, and its gradient: the expected marks less the observed ones."""
    of_candidates = log_probabilities(tableaux, weights)
    observed, expected = _counts(tableaux, of_candidates)
    value = np.sum(tableaux.data.frequencies * log_probabilities_of_data(tableaux, of_candidates))
    return float(value), (expected - observed) @ tableaux.uncancelled


def information(tableaux: Tableaux, weights: Floats) -> Floats:
    """The log-likelihood's curvature: the marks' spread among candidates, less that among parses."""
    data, marks, of_candidates = tableaux.data, tableaux.uncancelled, log_probabilities(tableaux, weights)
    total = _scatter(marks, _counts(tableaux, of_candidates)[1], tableaux.starts)
    if not data.is_hidden:
        return total
    means = _sums(marks, np.exp(of_candidates), tableaux.starts)[tableaux.tableau_of(data.parses)]
    shares = np.exp(normalised(of_candidates[data.parses], data.starts))
    counts = shares * np.repeat(data.frequencies, np.diff(data.starts))
    return total - _scatter(marks[data.parses] - means, counts, data.starts)


def normalised(logs: Floats, starts: Longs) -> Floats:
    """Log scores as log-probabilities within each stretch between two starts."""
    return logs - np.repeat(_log_sums(logs, starts), np.diff(starts))


def _log_sums(logs: Floats, starts: Longs) -> Floats:
    """The log of the sum of the exponentials, for each stretch between two starts."""
    top = np.maximum(np.maximum.reduceat(logs, starts[:-1]), np.finfo(float).min)
    with np.errstate(divide="ignore"):
        return np.asarray(top + np.log(np.add.reduceat(np.exp(logs - np.repeat(top, np.diff(starts))), starts[:-1])))


def _counts(tableaux: Tableaux, of_candidates: Floats) -> tuple[Floats, Floats]:
    """Each candidate's observed frequency, and the one that its log-probability leads one to expect."""
    observed = expected_counts(tableaux, of_candidates[tableaux.data.parses])
    totals = np.add.reduceat(observed, tableaux.starts[:-1])
    return observed, np.exp(of_candidates) * np.repeat(totals, np.diff(tableaux.starts))


def _even(tableaux: Tableaux) -> Floats:
    return normalised(np.zeros(len(tableaux.candidates)), tableaux.starts)


def _count_scale(tableaux: Tableaux) -> float:
    """Shares and small counts give the same weights as large ones, so no stopping rule may see their scale."""
    return max(1.0, 100 / float(tableaux.data.frequencies.sum()))


def _sums(marks: Any, counts: Floats, starts: Longs) -> Any:
    """The weighted sum of the sparse rows of each stretch."""
    return type(marks)((counts, np.arange(len(counts)), starts), (len(starts) - 1, len(counts))) @ marks


def _scatter(marks: Any, counts: Floats, starts: Longs) -> Floats:
    """The sums of squares and products of weighted rows, each around the mean of its stretch."""
    totals = np.maximum(np.add.reduceat(counts, starts[:-1]), np.finfo(float).tiny)
    means = _sums(marks, counts / np.repeat(totals, np.diff(starts)), starts)
    stretch, size = np.repeat(np.arange(len(totals)), np.diff(starts)), _CELLS_AT_A_TIME // marks.shape[1]
    total = np.zeros((marks.shape[1], marks.shape[1]))
    for first in range(0, len(counts), size):
        rows = slice(first, first + size)
        deviations = (marks[rows] - means[stretch[rows]]).toarray() * np.sqrt(counts[rows, np.newaxis])
        total += deviations.T @ deviations
    return total


def _involved(directions: Floats) -> Flags:
    return np.asarray(np.sum(np.square(directions), axis=1) > 1e-6)
