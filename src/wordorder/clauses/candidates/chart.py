"""The packed chart: every tree of the X-bar scheme over n units, as the paths of one acyclic graph.

A state is a node of the scheme and the set of units below it. An edge is a rule applied to one unit. The graph
depends only on how many units of each sort there are, so clauses of one shape share it.

Whatever a constraint can mark is a *site*: a gap, a unit in a slot, or one unit before another. A search gives each
site a cost, in a table that goes on with the summed costs of a unit against every subset of the lower and of the
upper half of the units. An edge then costs three look-ups.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordorder.clauses.xbar import GAPS, PRODUCTIONS, SIDES, SLOTS, Gap, Node, Production, Shape, Slot, Sort, fits
from wordorder.numerics.kernels import Flags, also_in_kernels, kernel

NODES = len(Node)
FIRST_SLOT = 1 + len(GAPS)  # site 0 is never marked
SLOT_COUNT = len(SLOTS)
FITS = np.array([[fits(slot, sort) for slot in SLOTS] for sort in Sort])
LEFT, RIGHT, ALONE, NO_UNIT, LEFT_OF_HOST, RIGHT_OF_HOST = range(6)
SOURCE, TARGET, SITE, LOWER, UPPER, UNIT, SIDE, REST = range(8)

Edges = NDArray[np.uint16]


def slot_site(unit: Any, slot: Any) -> Any:
    """The site of a unit in one of `SLOTS`."""
    return FIRST_SLOT + unit * SLOT_COUNT + slot


@also_in_kernels
def pair_site(n: Any, in_specifier: Any, first: Any, second: Any) -> Any:
    """The site of one unit before another, where the higher of the two is or is not in a specifier."""
    return FIRST_SLOT + n * SLOT_COUNT + (in_specifier * n + first) * n + second


@also_in_kernels
def sums_row(n: Any, upper: Any, subset: Any) -> Any:
    """Where the sums against a subset of one half of the units begin: one per context, side and unit."""
    return pair_site(n, 2, 0, 0) + ((upper << (n // 2)) + subset) * 4 * n


@also_in_kernels
def table_size(n: Any) -> Any:
    """The number of sites and sums."""
    return sums_row(n, 1, 1 << (n - n // 2))


def step_at(site: int) -> Slot | Gap | None:
    """The slot or gap that an edge's site stands for."""
    if site < FIRST_SLOT:
        return GAPS[site - 1] if site else None
    return SLOTS[(site - FIRST_SLOT) % SLOT_COUNT]


def chart(shape: Shape) -> Edges:
    """A row per edge, from the root's state down to state 0, so that every edge precedes those it leads to."""
    edges = _widest_chart(len(shape), sum(sort <= Sort.OTHER_HEAD for sort in shape))
    is_open = np.concatenate([np.ones(FIRST_SLOT, np.bool_), FITS[list(shape)].ravel()])
    return edges.compress(_reachable(edges, is_open), axis=0)


@kernel
def _reachable(edges: Edges, is_open: Flags) -> Flags:
    kept, reached = np.zeros(len(edges), np.bool_), np.zeros(edges[0, SOURCE] + 1, np.bool_)
    reached[-1] = True
    for e in range(len(edges)):
        kept[e] = reached[edges[e, SOURCE]] and is_open[edges[e, SITE]]
        reached[edges[e, TARGET]] |= kept[e]
    return kept


@cache
def _widest_chart(n: int, heads: int) -> Edges:
    """The chart of the sorts that fit most slots."""
    edges = np.concatenate([_edges_of(rule, n, heads) for rule in PRODUCTIONS])
    return edges[np.argsort(~edges[:, SOURCE], kind="stable")]


def _edges_of(rule: Production, n: int, heads: int) -> Edges:
    step, below = rule.step, _sets_below(rule.mother, n, heads)
    if not isinstance(step, Slot):
        site = 1 + GAPS.index(step) if step else 0
        return _rows(below * NODES + rule.mother, below * NODES + rule.daughter, site, 0, 0, 0, NO_UNIT, below)
    units = np.arange(heads) if step.position == "head" else np.arange(heads, n)
    row, column = np.nonzero(below[:, None] >> units & 1)
    rest, unit = below[row] ^ 1 << units[column], units[column]
    kept = (rest == 0) == (step.side == "alone")
    if step.position == "host":  # these leave from the highest down, so that no tree comes twice
        kept &= ~rest & (1 << units[column]) - 1 == 0
    rest, unit, side = rest[kept], unit[kept], SIDES.index(step.side)
    against = (2 * (step.position == "specifier") + side % 2) * n + unit
    lower, upper = sums_row(n, 0, rest % (1 << n // 2)) + against, sums_row(n, 1, rest >> n // 2) + against
    if step.position == "host":
        lower, upper, side = 0, 0, LEFT_OF_HOST + side
    source, target = (rest | 1 << unit) * NODES + rule.mother, rest * NODES + rule.daughter
    return _rows(source, target, slot_site(unit, SLOTS.index(step)), lower, upper, unit, side, rest)


def _sets_below(node: Node, n: int, heads: int) -> NDArray[np.int64]:
    """The sets of units that a node can dominate: only C above it can have taken a head, unless it is VP."""
    sets = np.arange(1, 1 << n)
    if node == Node.VP:
        return sets
    taken = heads - np.bitwise_count(sets % (1 << heads))
    if node == Node.I_BAR_BARE:
        return sets[taken <= 1]
    return sets.compress(taken == (node in (Node.BELOW_FILLED_C, Node.IP_HEADED, Node.I_BAR_HEADED)))


def _rows(*columns: Any) -> Edges:
    rows = np.empty((len(columns[0]), len(columns)), np.uint16)
    for at, column in enumerate(columns):
        rows[:, at] = column
    return rows
