"""Clause types by the position of the finite verb, for languages in which one member of any kind precedes it.

Some classes, such as conjunctions, stand outside that count. They are found first. Each class of finite heads is then
described once for each position that it attests: verb-first, verb-second, and later, which is called final.
"""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
from msgspec.structs import replace

from wordorder.analysis.matching import Matching
from wordorder.grammar.classes import starting_class
from wordorder.grammar.rules import Description, Limit, Position
from wordorder.grammar.settings import Settings
from wordorder.kernels import Flags, Longs

LEAST_DOMAINS = 20
SECOND_SHARE = 0.8  # of a verb-second class's clauses have exactly one member before the verb
ONE_KIND_SHARE = 0.85  # and it is not nearly always the same kind, as the subject would be
FINAL_ONLY_SHARE = 0.65
LEAST_SHARES = (0.02, 0.05, 0.12)  # for a position to count as attested rather than as noise

_POSITIONS: tuple[tuple[Position, int, int | None], ...] = (("first", 0, 0), ("second", 1, 1), ("final", 2, None))


def with_clause_types(matching: Matching, settings: Settings) -> list[Description]:
    """The descriptions that the sample was matched with, those of finite clauses told apart by position."""
    descriptions = matching.applied.rules.descriptions
    numbers: dict[Hashable, int] = {}
    kinds = [
        [
            numbers.setdefault((*starting_class(it.features, settings.dependent_features).items(),), len(numbers))
            for it in own.elements
        ]
        for own in descriptions
    ]
    kind = np.concatenate([[*row, 0] for row in kinds])[matching.row]
    may_be_outside = np.array(
        [bool(items) and not {"dist", "head", "anchor"} & dict(items).keys() for items in numbers]
    )  # type: ignore[call-overload]
    finite = matching.applied.features.is_clause[matching.domains.heads]
    before = np.arange(len(kind)) < matching.anchors[matching.of_member]
    held: dict[int, Longs] = {}  # for each class of finite heads: [domain, kind], the members before the verb
    for number in range(len(descriptions)):
        own = matching.description == number
        if own.any() and finite[own].all():
            members = before & own[matching.of_member]
            cells = (np.cumsum(own) - 1)[matching.of_member[members]] * len(numbers) + kind[members]
            held[number] = np.bincount(cells, minlength=own.sum() * len(numbers)).reshape(-1, len(numbers))
    second = [rows for rows in held.values() if _is_verb_second(rows, may_be_outside)]
    if sum(map(len, second)) < finite.sum() / 4 or not second:
        return list(descriptions)
    core = _core(np.vstack(second), may_be_outside)
    typed = [[description] for description in descriptions]
    room = settings.descriptions - len(descriptions)
    for number in sorted(held, key=lambda number: -len(held[number])):
        counted = tuple(index for index, own in enumerate(kinds[number]) if index and core[own])
        types = _types(descriptions[number], held[number] @ core, counted, settings.strictness)
        if len(types) - 1 <= room:
            typed[number], room = types, room - len(types) + 1
    return [description for types in typed for description in types]


def _core(held: Longs, may_be_outside: Flags) -> Flags:
    """The kinds that count: leave out one after another while more clauses then have exactly one member."""
    core = np.ones(held.shape[1], np.bool_)
    while True:
        count = held @ core
        gain = np.where(core & may_be_outside, (count[:, None] - held == 1).sum(axis=0) - (count == 1).sum(), 0)
        if gain.max() <= 0:
            return core
        core[gain.argmax()] = False


def _is_verb_second(held: Longs, may_be_outside: Flags) -> bool:
    if len(held) < LEAST_DOMAINS:
        return False
    core = _core(held, may_be_outside)
    fillers = (held * core)[held @ core == 1].sum(axis=0)
    inside = (held @ core).sum() >= 0.7 * held.sum()
    return bool(
        inside and fillers.sum() >= SECOND_SHARE * len(held) and fillers.max() <= ONE_KIND_SHARE * fillers.sum()
    )


def _types(description: Description, count: Longs, counted: tuple[int, ...], strictness: float) -> list[Description]:
    seen = np.bincount(np.minimum(count, 2), minlength=3)
    if seen[2] >= FINAL_ONLY_SHARE * len(count):  # the shorter clauses of a verb-final class are verb-final too
        return [replace(description, position="final", limits=(Limit("before", counted, 0, None),))]
    attested = (seen + 0.5) / (len(count) + 1.5) >= np.array(LEAST_SHARES) * strictness
    attested[seen.argmax()] = True
    return [
        replace(description, position=position, limits=(Limit("before", counted, least, most),))
        for index in np.argsort(-seen, kind="stable")
        if attested[index]
        for position, least, most in [_POSITIONS[index]]
    ]
