"""Statistical edge selection: keep a rule where the disturbed orders that it refuses outweigh the real ones.

A disturbed order is a sentence with one member of one domain moved. A rule's worth is the number of those that it
is expected to refuse, less the number of real sentences that it is expected to refuse times their price.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from wordorder.grammar.rules import SIDES, Description, Precedence
from wordorder.grammar.settings import Settings
from wordorder.kernels import Flags, Floats, Ints, Longs, kernel
from wordorder.learning.likelihoods import Cells, likelihoods, lineages
from wordorder.learning.ranges import field_ranges, with_fewer_fields
from wordorder.learning.tally import ACROSS, BOTH_AFTER, BOTH_BEFORE, WHOLE_SENTENCE, Tally

PRICE = 0.55
UNSEEN = 0.5
FIELD_WORTH = 0.02
RULE_WORTH = 0.05
FAR = 0.5
SIDE_W = 0.5
GAMMA = 1.0
SMOOTH = 3.0
EPS = 1e-4


class Worths(NamedTuple):
    """Of closing a side to an element ([element, side]), and of having a precede b on a side ([side, a, b])."""

    sides: Floats
    pairs: Floats


def price_of_refusal(settings: Settings) -> float:
    """How many disturbed sentences a rule must refuse for each real one."""
    return PRICE / settings.strictness


def worths(descriptions: Sequence[Description], tallies: Sequence[Tally], settings: Settings) -> list[Worths]:
    """The worth of every possible rule of every description."""
    sizes = [len(description.elements) for description in descriptions]
    tables = [tally.precedence_table(size) for tally, size in zip(tallies, sizes, strict=True)]
    sides = [tally.side_counts(size) for tally, size in zip(tallies, sizes, strict=True)]
    wanted = [_cells_wanted(size) for size in sizes]
    parts = [
        (part, first + start, second + start, table[part, first, second], table[part, second, first])
        for (part, first, second), table, start in zip(wanted, tables, np.cumsum([0, *sizes]), strict=False)
    ]
    part, first, second, forward, backward = map(np.concatenate, zip(*parts, strict=True))
    found = likelihoods(
        Cells(part, first, second, forward.astype(float), backward.astype(float)), lineages(descriptions, settings)
    )
    result = []
    for cells, own, table, counts, tally in zip(
        wanted, np.split(found, np.cumsum([len(c[0]) for c in wanted])), tables, sides, tallies, strict=False
    ):
        likelihood = np.full(table.shape, 0.5)
        likelihood[cells] = own
        likelihood[cells[0], cells[2], cells[1]] = 1 - own
        result.append(_worths(likelihood, table, counts, tally, price_of_refusal(settings)))
    return result


def _cells_wanted(size: int) -> tuple[Longs, Longs, Longs]:
    wanted = np.triu(np.ones((3, size, size), np.bool_), 1)
    wanted[[BOTH_BEFORE, BOTH_AFTER], 0] = wanted[ACROSS, 1:] = False
    part, first, second = np.nonzero(wanted)
    return part, first, second


def _worths(likelihood: Floats, table: Longs, counts: Longs, tally: Tally, price: float) -> Worths:
    exposure = np.zeros(table.shape)
    _add_exposure(
        tally.anchor, tally.share / WHOLE_SENTENCE, tally.starts, tally.elements, exposure, FAR, SIDE_W, GAMMA
    )
    exposure += exposure.transpose(0, 2, 1)
    met = (table + table.transpose(0, 2, 1)).astype(float)
    met[ACROSS, 1:] = 0
    usual = np.array([(exposure[p].sum() + 0.02) / (met[p].sum() + 1) for p in ([0, 1], [0, 1], [2])])[:, None, None]
    usual[2] /= 2
    per_meeting = (exposure + SMOOTH * usual) / (met + SMOOTH)
    per_case = per_meeting * likelihood - price * (1 - likelihood)
    after = likelihood[ACROSS, 0]
    rate = per_meeting[ACROSS, 0]
    sides = np.column_stack([rate * after - price * (1 - after), rate * (1 - after) - price * after])
    total = counts.sum(axis=1) + UNSEEN
    expected = np.array([total * (1 - after), total * after])
    chance = expected[:, :, None] * expected[:, None, :] / (tally.count.sum() + 1)
    pairs = (met[:2] + UNSEEN * np.minimum(chance, 1)) * per_case[:2]
    return Worths(sides * total[:, None], pairs)


def placed_by_worth(description: Description, worth: Worths, tally: Tally) -> Description:
    """The description with the field ranges and further precedences that are worth most."""
    size = len(description.elements)
    frequency = tally.side_counts(size)
    spans: list[dict[int, tuple[int, int]]] = [{}, {}]
    precedences, offset = [], 0
    for side, name in enumerate(SIDES):
        is_open: Flags = worth.sides[:, side] <= 0
        is_open[0] = False
        members = np.flatnonzero(is_open)
        pairs = worth.pairs[side][np.ix_(members, members)]
        ranges = with_fewer_fields(field_ranges(pairs - EPS, frequency[members, side]), pairs, FIELD_WORTH)
        overlap = (ranges[:, 0, None] <= ranges[:, 1]) & (ranges[:, 1, None] >= ranges[:, 0])
        further = members[np.argwhere(overlap & (pairs > RULE_WORTH))].tolist()
        precedences += [Precedence(name, first, second) for first, second in further]
        spans[side] = dict(zip(members.tolist(), map(tuple, (ranges + offset).tolist()), strict=True))
        if name == "before":
            middle = int(ranges.max(initial=-1)) + 1
            offset = middle + 1
    spans[0][0] = spans[1][0] = (middle, middle)
    elements = [
        replace(element, before=spans[0].get(index), after=spans[1].get(index))
        for index, element in enumerate(description.elements)
    ]
    return replace(description, elements=tuple(elements), precedences=tuple(precedences))


@kernel
def _add_exposure(
    anchor: Ints, share: Floats, starts: Longs, elements: Ints, exposure: Floats, far: float, side: float, gamma: float
) -> None:
    """For each pair, the chance that a disturbance of its sentence turns it round and little else."""
    for domain in range(len(share)):
        size, middle = starts[domain + 1] - starts[domain], starts[domain] + anchor[domain]
        swap = share[domain] * (2 / (size * (size - 1))) ** gamma
        for second in range(starts[domain], starts[domain + 1]):
            for first in range(starts[domain], second):
                chance = swap * (1 if second == first + 1 else far)
                if first == middle:
                    exposure[ACROSS, 0, elements[second]] += chance + swap * side * anchor[domain]
                elif second == middle:
                    exposure[ACROSS, 0, elements[first]] += chance + swap * side * (size - 1 - anchor[domain])
                elif second < middle or first > middle:
                    exposure[BOTH_AFTER if first > middle else BOTH_BEFORE, elements[first], elements[second]] += chance
