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
from wordorder.kernels import Floats, Ints, Longs, kernel
from wordorder.learning.likelihoods import Cells, likelihoods, lineages
from wordorder.learning.merging import parents_of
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
CLASS_WORTH = 0.05
CLOSED = -1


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
    frequency = tally.side_counts(len(description.elements))
    ranges = np.full((len(frequency), 2, 2), CLOSED)  # [element, side, first or last]
    for side in range(2):
        members = np.flatnonzero(worth.sides[1:, side] <= 0) + 1
        ranges[members, side] = field_ranges(
            worth.pairs[side][np.ix_(members, members)] - EPS, frequency[members, side]
        )
    parents = parents_of(description.elements)
    _follow_parents(ranges, worth, parents)
    precedences, offset = [], 0
    for side, name in enumerate(SIDES):
        members = np.flatnonzero(ranges[:, side, 0] != CLOSED)
        pairs = worth.pairs[side][np.ix_(members, members)]
        own = with_fewer_fields(ranges[members, side], pairs, FIELD_WORTH)
        overlap = (own[:, 0, None] <= own[:, 1]) & (own[:, 1, None] >= own[:, 0])
        precedences += [
            Precedence(name, *pair) for pair in members[np.argwhere(overlap & (pairs > RULE_WORTH))].tolist()
        ]
        ranges[members, side] = own + offset
        if name == "before":
            middle = int(own.max(initial=-1)) + 1
            offset = middle + 1
    ranges[0] = middle
    elements = (
        replace(
            element,
            before=None if before[0] == CLOSED else tuple(before),
            after=None if after[0] == CLOSED else tuple(after),
        )
        for element, (before, after) in zip(description.elements, ranges.tolist(), strict=True)
    )
    return replace(description, elements=tuple(elements), precedences=tuple(precedences))


def _follow_parents(ranges: Longs, worth: Worths, parents: dict[int, int]) -> None:
    """Give each subclass its parent's fields, or an elder sister's, unless its own are worth enough to be told."""
    models: dict[int, list[int]] = {}
    for element, parent in parents.items():
        tried = ranges[[element, *models.setdefault(parent, [parent])]][:, None]  # [candidate, 1, side, end]
        meet = (tried[..., 0] != CLOSED) & (ranges[..., 0] != CLOSED)
        meet[:, element] = False
        value = (meet & (tried[..., 1] < ranges[..., 0])) * worth.pairs[:, element].T
        value += (meet & (ranges[..., 1] < tried[..., 0])) * worth.pairs[:, :, element].T
        total = value.sum(axis=(1, 2)) + ((tried[:, 0, :, 0] == CLOSED) * worth.sides[element]).sum(axis=1)
        total[0] -= CLASS_WORTH
        total[2:] -= CLASS_WORTH / 2
        ranges[element] = tried[total.argmax(), 0]
        if total.argmax() == 0:
            models[parent].append(element)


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
