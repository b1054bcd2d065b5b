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
from wordorder.kernels import Floats, Longs, kernel, lean_kernel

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

_FREE = -1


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
    known: dict[Hashable, list[int]] = {}
    heads, members = [], []
    for description in descriptions:
        head, position = tuple(description.head.items()), description.position
        starting = len(starting_class(description.head, settings.head_features))
        names: list[Hashable] = [None, head[:1], head[:starting], position or head[: starting + 1], (head, position)]
        heads += [[head_numbers.setdefault(name, len(head_numbers)) for name in names]] * len(description.elements)
        for index, element in enumerate(description.elements):
            key = (index == 0 and head[:1], *element.features.items())
            if key not in known:
                names = _member_names(element.features, index == 0, description.head, settings)
                known[key] = [member_numbers.setdefault(name, len(member_numbers)) for name in names]
            members.append(known[key])
    return Lineages(np.array(heads), np.array(members))


def _member_names(features: WordClass, is_anchor: bool, head: WordClass, settings: Settings) -> list[Hashable]:
    items = tuple(features.items())
    if is_anchor or features == HEAD:  # a finite verb is like other heads, and also like a finite auxiliary
        role = ("anchor", head.get("category")) if is_anchor else "below the anchor"
        return [None, items, role, (items, role)]
    starting = len(starting_class(features, settings.dependent_features))
    return [None, items[:starting], items[: starting + 1], items]


def log_odds(cells: Cells, names: Lineages) -> Floats:
    """For each cell, attested or not, the estimated log-odds that `first` comes first."""
    kinds = np.array([term[:4] for term in TERMS], np.int64)
    precision = np.array([1 / term[4] for term in TERMS])
    seen = np.flatnonzero(cells.forward + cells.backward)
    slots = 1 << (4 * len(seen) + 1).bit_length()
    keys = np.full((len(kinds), slots), _FREE, np.int64)
    terms = np.empty((len(kinds), len(seen), 2), np.int64)
    weights, unused = np.zeros(keys.shape), np.zeros(len(seen))
    _look_up(kinds, cells.part[seen], cells.first[seen], cells.second[seen], *names, keys, weights, terms, unused)
    _fit(terms, precision, cells.forward[seen], cells.backward[seen], weights, SWEEPS)
    odds = np.zeros(len(cells.part))
    _look_up(kinds, *cells[:3], *names, keys, weights, terms[:, :0].copy(), odds)
    return odds


@lean_kernel
def _look_up(
    kinds: Longs,
    part: Longs,
    first: Longs,
    second: Longs,
    heads: Longs,
    members: Longs,
    keys: Longs,
    weights: Floats,
    terms: Longs,
    odds: Floats,
) -> None:
    """Find each cell's terms in a hash table for each kind, and add up their weights in `odds`.

    A term names the pair as it is (way 0, added) or reversed (way 1, subtracted). If `terms` has room for the cells,
    new terms are entered, and `terms[kind, cell, way]` gets their slots.
    """
    mask, entering = keys.shape[1] - 1, terms.shape[1] > 0
    for kind in range(len(kinds)):
        for way in range(2):
            last_key, slot = _FREE, 0
            for cell in range(len(part)):
                one, other = (second[cell], first[cell]) if way else (first[cell], second[cell])
                context = heads[one, kinds[kind, 0]] * 3 + part[cell] * kinds[kind, 1]
                key = (context << 16 | members[one, kinds[kind, 2]]) << 16 | members[other, kinds[kind, 3]]
                if key != last_key:
                    last_key, slot = key, ((key ^ key >> 21) % (1 << 31) * 2_654_435_761 >> 12) & mask
                    while keys[kind, slot] != _FREE and keys[kind, slot] != key:
                        slot = (slot + 1) & mask
                if entering:
                    keys[kind, slot], terms[kind, cell, way] = key, slot
                odds[cell] += -weights[kind, slot] if way else weights[kind, slot]


@kernel
def _fit(terms: Longs, precision: Floats, forward: Floats, backward: Floats, weights: Floats, sweeps: int) -> None:
    """Damped Newton steps on one kind of term at a time."""
    kinds, cells, _ = terms.shape
    slope, curvature, factor = np.zeros(weights.shape[1]), np.zeros(weights.shape[1]), np.zeros(weights.shape[1])
    odds = np.zeros(cells)
    for cell in range(cells):
        odds[cell] = 1.0
    for _ in range(sweeps):
        for kind in range(kinds):
            for cell in range(cells):
                plus, minus, total = terms[kind, cell, 0], terms[kind, cell, 1], forward[cell] + backward[cell]
                likelihood = odds[cell] / (1 + odds[cell])
                information = 2 * total * likelihood * (1 - likelihood) + 1e-12 if plus != minus else 1e-12
                slope[plus] += forward[cell] - total * likelihood
                slope[minus] -= forward[cell] - total * likelihood
                curvature[plus] += information
                curvature[minus] += information
            for cell in range(cells):
                for way in range(2):
                    term = terms[kind, cell, way]
                    if curvature[term] > 0:
                        step = (slope[term] - precision[kind] * weights[kind, term]) / (
                            curvature[term] + precision[kind]
                        )
                        step = max(-1.0, min(1.0, step))
                        weights[kind, term] += step
                        factor[term], slope[term], curvature[term] = np.exp(step), 0.0, 0.0
                odds[cell] *= factor[terms[kind, cell, 0]] / factor[terms[kind, cell, 1]]
