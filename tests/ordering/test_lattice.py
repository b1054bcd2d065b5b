"""The lattice and its gradient against sums over all permutations."""

from itertools import combinations, pairwise, permutations

import numpy as np
import pytest

from wordorder.learning.preferences.training import _subtract_expected
from wordorder.ordering.scoring.tables import LAST, LEFT, NEXT, PLACE, PRECEDES, RIGHT, blank_tables
from wordorder.ordering.search.counts import blank_counts
from wordorder.ordering.search.lattice import BEST, IMPOSSIBLE, MASS, Scores, search


def cells(order, anchor, inner):
    counts, middle = blank_tables(1, len(order))[0], order.index(anchor)
    for table, part in ((PRECEDES, order), (LEFT, order[:middle]), (RIGHT, order[middle + 1 :])):
        for a, b in combinations(part, 2):
            counts[table, a, b] = 1
    for a, b in pairwise(order):
        counts[NEXT, a, b] = 1
    for turn, member in enumerate(order):
        if (place := inner[list(order[:turn])].sum()) < LAST:
            counts[PLACE, member, place] = 1
        counts[PLACE, member, LAST] = not inner[list(order[turn + 1 :])].any()
    return counts


def random_scores(size, seed):
    tables = np.random.default_rng(seed).normal(size=blank_tables(1, size).shape)
    return Scores(tables, size, seed % size, np.arange(size) != seed, blank_counts(0, size))


@pytest.mark.parametrize("size", range(2, 7))
@pytest.mark.parametrize("seed", range(3))
def test_maximum_sum_and_expectations(size, seed):
    scores = random_scores(size, seed)
    all_cells = np.array([cells(order, scores.anchor, scores.inner) for order in permutations(range(size))])
    totals = (all_cells * scores.tables).sum(axis=(1, 2, 3))
    weights = np.exp(totals - totals.max())
    lattice, expected = search(scores, 100, IMPOSSIBLE, True), blank_tables(1, size)[0]
    _subtract_expected(scores, lattice, expected)
    assert lattice.exact
    assert lattice.values[-1, [BEST, MASS]] == pytest.approx([totals.max(), weights.sum()])
    assert -expected == pytest.approx(np.average(all_cells, axis=0, weights=weights), abs=1e-3)


@pytest.mark.parametrize("width", [1, 3, 19])
def test_a_narrow_search_says_so_and_still_finds_an_order(width):
    scores = random_scores(6, 0)
    narrow, full = (search(scores, states, IMPOSSIBLE, True) for states in (width, 20))
    assert full.exact and not narrow.exact
    assert IMPOSSIBLE < narrow.values[-1, BEST] <= full.values[-1, BEST]
