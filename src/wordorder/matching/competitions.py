"""Competitions: the orders that a domain's members could have had, each with its marks for every statement.

Only `MOST_MOVING` members of a large domain change places, among the places that they hold. Which ones does not depend
on their order, so a conditional likelihood over these candidates still estimates the weights of the whole model.
"""

from __future__ import annotations

from itertools import permutations
from math import factorial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.matching.cases import marks_of
from wordorder.matching.claims import FIRST, SECOND, TEST_OF, Claims, cases_in
from wordorder.matching.domains import Domains
from wordorder.numerics.kernels import Ints, Longs, kernel

MOST_MOVING = 4
_MOST_MARKS = 100


class Competitions(NamedTuple):
    """Competition `c` is of domain `domains[c]` and has the candidates from `starts[c]` on, the real order first.

    Attributes:
        moving: [competition]: the places in the domain whose members change places, or -1.
        marks: [candidate, statement].
    """

    domains: Longs
    starts: Longs
    moving: Ints
    marks: NDArray[np.int8]


def rearrangements(size: int) -> Ints:
    """[candidate, place]: which of so many moving members stands there. The real order comes first."""
    return np.array(list(permutations(range(size))), np.int32)


def competitions_of(
    claims: Claims, domains: Domains, anchors: Ints, chosen: Longs, statements: int, seed: int
) -> Competitions:
    """Those of some domains. `anchors` has each domain's anchor member."""
    sizes, random = np.diff(domains.starts)[chosen], np.random.default_rng(seed)
    moving = np.full((len(chosen), MOST_MOVING), -1, np.int32)
    for size in np.unique(sizes).tolist():
        drawn = np.argsort(random.random(((sizes == size).sum(), size)))[:, :MOST_MOVING]
        moving[sizes == size, : drawn.shape[1]] = np.sort(drawn)
    counts = np.array([factorial(size) for size in range(MOST_MOVING + 1)])[np.minimum(sizes, MOST_MOVING)]
    orders = np.zeros((MOST_MOVING + 1, factorial(MOST_MOVING), MOST_MOVING), np.int32)
    for size in range(2, MOST_MOVING + 1):
        orders[size, : factorial(size), :size] = rearrangements(size)
    found = Competitions(chosen, np.append(0, np.cumsum(counts)), moving, np.zeros((counts.sum(), statements), np.int8))
    _mark(claims, domains, anchors, orders, found)
    return found


@kernel
def _mark(claims: Claims, domains: Domains, anchors: Ints, orders: Ints, found: Competitions) -> None:
    for number, domain in enumerate(found.domains):
        head, start = domains.heads[domain], domains.starts[domain]
        nodes = domains.nodes[start : domains.starts[domain + 1]]
        cases, moving = cases_in(claims, head, nodes), found.moving[number, : min(len(nodes), MOST_MOVING)]
        members, place = nodes.copy(), np.arange(len(nodes))
        for row in range(found.starts[number], found.starts[number + 1]):
            for index, target in enumerate(moving):
                source = moving[orders[len(moving), row - found.starts[number], index]]
                members[target], place[source] = nodes[source], target
            for case in cases:
                test = claims.tests[case[TEST_OF]]
                marks = marks_of(
                    claims, test, head, members, place[anchors[domain] - start], place[case[FIRST]], place[case[SECOND]]
                )
                found.marks[row, test.statement] = min(_MOST_MARKS, found.marks[row, test.statement] + max(0, marks))
