"""Precedence likelihoods that back off: what the counts say of a pair, given what they say of its relatives.

The log-odds that a precedes b under a head is a sum of terms, one for each level of generality at which the three
can be named: from "anything, under any head" down to the classes themselves. Each term has a Gaussian prior at zero,
so a rare class behaves like its parent until its own counts say otherwise.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from wordorder.grammar.classes import HEAD, WordClass, starting_class
from wordorder.grammar.rules import Description
from wordorder.grammar.settings import Settings
from wordorder.kernels import Floats, Longs, kernel

ANY, KIND, FAMILY, TYPE, DESCRIPTION = range(5)  # levels of heads
START, SUBCLASS, ELEMENT = range(1, 4)  # levels of members, after ANY

# The head's level, whether the side counts, the two members' levels, and the prior's variance.
TERMS = [
    (ANY, False, START, ANY, 0.8),
    (ANY, False, START, START, 0.8),
    (ANY, False, SUBCLASS, ANY, 0.3),
    (ANY, False, SUBCLASS, START, 0.3),
    (ANY, False, SUBCLASS, SUBCLASS, 0.8),
    (ANY, True, START, ANY, 0.8),
    (ANY, True, START, START, 0.8),
    (ANY, True, SUBCLASS, START, 0.8),
    (ANY, True, ELEMENT, START, 0.3),
    (KIND, True, START, ANY, 0.3),
    (KIND, True, START, START, 0.8),
    (KIND, True, SUBCLASS, ANY, 0.3),
    (KIND, True, SUBCLASS, START, 0.3),
    (KIND, True, ELEMENT, ANY, 0.3),
    (KIND, True, ELEMENT, START, 0.3),
    (KIND, True, SUBCLASS, SUBCLASS, 0.2),
    (FAMILY, True, START, START, 0.3),
    (TYPE, True, START, START, 0.3),
    (DESCRIPTION, True, START, ANY, 0.3),
    (DESCRIPTION, True, START, START, 0.3),
    (DESCRIPTION, True, ELEMENT, START, 0.2),
]
SWEEPS = 6


class Cells(NamedTuple):
    """Pairs of elements, numbered through all descriptions, with how often `first` came first and how often last."""

    part: Longs
    first: Longs
    second: Longs
    forward: Floats
    backward: Floats


class Lineages(NamedTuple):
    """For each element, a number for its head at each level and for itself at each level."""

    heads: Longs
    members: Longs


def lineages(descriptions: Sequence[Description], settings: Settings) -> Lineages:
    """The ever more general names of each element, read off its features."""
    head_numbers: dict[Hashable, int] = {}
    member_numbers: dict[Hashable, int] = {}
    heads, members = [], []
    for description in descriptions:
        head, position = tuple(description.head.items()), description.position
        starting = len(starting_class(description.head, settings.head_features))
        names = [None, head[:1], head[:starting], position or head[: starting + 1], (head, position)]
        heads += [[head_numbers.setdefault(name, len(head_numbers)) for name in names]] * len(description.elements)
        for index, element in enumerate(description.elements):
            names = _member_names(element.features, index == 0, description.head, settings)
            members.append([member_numbers.setdefault(name, len(member_numbers)) for name in names])
    return Lineages(np.array(heads), np.array(members))


def _member_names(features: WordClass, is_anchor: bool, head: WordClass, settings: Settings) -> list[Hashable]:
    items = tuple(features.items())
    if is_anchor or features == HEAD:  # a finite verb is like other heads, and also like a finite auxiliary
        role = ("anchor", head.get("category")) if is_anchor else "below the anchor"
        return [None, items, role, (items, role)]
    starting = len(starting_class(features, settings.dependent_features))
    return [None, items[:starting], items[: starting + 1], items]


def log_odds(cells: Cells, names: Lineages) -> Floats:
    """For each cell, the estimated log-odds that `first` comes first."""
    kinds = np.array([term[:4] for term in TERMS], np.int64)
    precision = np.array([1 / term[4] for term in TERMS])
    terms, starts = _terms(kinds, cells.part, cells.first, cells.second, names.heads, names.members)
    return np.log(_fit(terms, starts, precision, cells.forward, cells.backward, SWEEPS))


@kernel
def _terms(kinds: Longs, part: Longs, first: Longs, second: Longs, heads: Longs, members: Longs) -> tuple[Longs, Longs]:
    """[kind, cell, way]: the term that names the cell's pair as it is (way 0, added) or reversed (way 1, subtracted).

    Terms are numbered through, kind by kind; `starts` has the first of each kind.
    """
    slots = 8
    while slots < 4 * len(part):
        slots *= 2
    keys, numbers = np.empty(slots, np.int64), np.zeros(slots, np.int64)
    terms, starts = np.empty((len(kinds), len(part), 2), np.int64), np.empty(len(kinds) + 1, np.int64)
    used = 1
    for kind in range(len(kinds)):
        starts[kind] = used
        for cell in range(len(part)):
            context = heads[first[cell], kinds[kind, 0]] * 3 + part[cell] * kinds[kind, 1]
            for way in range(2):
                one, other = (second[cell], first[cell]) if way else (first[cell], second[cell])
                key = (context << 20 | members[one, kinds[kind, 2]]) << 20 | members[other, kinds[kind, 3]]
                slot = (key % 1_000_000_007 * 2_654_435_761 >> 16) & (slots - 1)
                while numbers[slot] >= starts[kind] and keys[slot] != key:
                    slot = (slot + 1) & (slots - 1)
                if numbers[slot] < starts[kind]:
                    keys[slot], numbers[slot] = key, used
                    used += 1
                terms[kind, cell, way] = numbers[slot]
    starts[len(kinds)] = used
    return terms, starts


@kernel
def _fit(terms: Longs, starts: Longs, precision: Floats, forward: Floats, backward: Floats, sweeps: int) -> Floats:
    """Each cell's odds, after damped Newton steps on one kind of term at a time."""
    kinds, cells, _ = terms.shape
    weight, step, curvature = np.zeros(starts[kinds]), np.zeros(starts[kinds]), np.zeros(starts[kinds])
    factor, ratio = np.zeros(starts[kinds]), np.zeros(cells)
    for cell in range(cells):
        ratio[cell] = 1.0
    for _ in range(sweeps):
        for kind in range(kinds):
            for term in range(starts[kind], starts[kind + 1]):
                step[term], curvature[term] = -precision[kind] * weight[term], precision[kind]
            for cell in range(cells):
                plus, minus, total = terms[kind, cell, 0], terms[kind, cell, 1], forward[cell] + backward[cell]
                if total > 0 and plus != minus:
                    likelihood = ratio[cell] / (1 + ratio[cell])
                    step[plus] += forward[cell] - total * likelihood
                    step[minus] -= forward[cell] - total * likelihood
                    curvature[plus] += 2 * total * likelihood * (1 - likelihood)
                    curvature[minus] += 2 * total * likelihood * (1 - likelihood)
            for term in range(starts[kind], starts[kind + 1]):
                change = max(-1.0, min(1.0, step[term] / curvature[term]))
                weight[term] += change
                factor[term] = np.exp(change)
            for cell in range(cells):
                ratio[cell] *= factor[terms[kind, cell, 0]] / factor[terms[kind, cell, 1]]
    return ratio
