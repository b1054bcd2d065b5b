"""From what the searches found to a sketch: like lines joined, exceptions under their rules, the chief facts first."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from msgspec.structs import replace

from wordorder.features.patterns import Condition, Pattern, place_of
from wordorder.grammar.rules import ForcedClimb
from wordorder.grammar.sketch.layout import Sketch, arranged, is_convention, sketch_text
from wordorder.grammar.statements import (
    ANCHOR,
    HEAD,
    Exemption,
    Operand,
    Precedence,
    Statement,
    is_direction,
    is_exception_to,
    operands_of,
    patterns_of,
    tidied,
)
from wordorder.grammar.values import Side
from wordorder.treebank.schemes.scheme import Role, Scheme, name_of

MOST_LINES, MOST_WORDS = 200, 2_950
_MOST_JOINED = 4
_FIRM_ODDS = 7
_CASES_TO_AN_EXCEPTION = 50  # in a pair that a template implies
_MAIN_VERB, _UNLIKELY = Condition("finite", ("yes",)), 0.001
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~]+")
_CHIEF: tuple[Role, ...] = (
    "subject",
    "object",
    "indirect_object",
    "adposition",
    "complementiser",
    "auxiliary",
    "determiner",
)

Counting = Callable[[Sequence[Statement]], Sequence[Statement]]
"""Gives statements their counts."""

_Chain = tuple[Operand, ...]


class Rated(NamedTuple):
    """A statement, and how much it explains."""

    worth: float
    statement: Statement


def joined(found: Sequence[Rated], counted: Counting, scheme: Scheme) -> list[Rated]:
    """Plain orders of sisters in fewer lines: as a template if they form a chain, or as one if they share a member."""
    kept: list[Rated] = []
    groups: dict[tuple[Pattern, Side | None, bool], dict[_Chain, float]] = {}
    for worth, statement in found:
        claim, by_convention = statement.claim, is_convention(statement, scheme)
        is_of_sisters = all(place_of(it) == "dependent" for it in patterns_of(statement))
        if (
            isinstance(claim, Precedence)
            and not claim.between
            and not statement.exceptions
            and (is_of_sisters or by_convention)
        ):
            groups.setdefault((statement.scope, claim.side, by_convention), {})[claim.members] = worth
        else:
            kept.append(Rated(worth, statement))
    implied = [
        Statement(Precedence((first, last), side), scope)
        for (scope, side, _), links in groups.items()
        for first, last in dict.fromkeys((one[0], other[1]) for one, other in permutations(links, 2))
        if first != last
    ]
    true = [it for it in counted(implied) if it.obeyed > _CASES_TO_AN_EXCEPTION * it.broken]
    for (scope, side, by_convention), links in groups.items():
        pairs = {
            operands_of(it.claim)
            for it in true
            if it.scope == scope and it.claim == Precedence(operands_of(it.claim), side)
        }
        chains = links if by_convention else dict(_chains(links, pairs | links.keys()))
        kept += [Rated(worth, Statement(Precedence(chain, side), scope)) for chain, worth in _fans(chains)]
    return kept


def _chains(links: dict[_Chain, float], true: Collection[_Chain]) -> Iterator[tuple[_Chain, float]]:
    """Grow the worthiest link while a further member takes in links and all the chain's pairs are true."""
    left = dict(links)
    while left:
        chain = max(left, key=left.__getitem__)
        worth = left.pop(chain)
        while True:
            others = dict.fromkeys(it for link in left for it in link if it not in chain)
            longer = ((*chain[:at], other, *chain[at:]) for other in others for at in range(len(chain) + 1))
            fitting = (it for it in longer if all(pair in true for pair in combinations(it, 2)))
            covered = {it: [pair for pair in combinations(it, 2) if pair in left] for it in fitting}
            best = max(covered, key=lambda it: len(covered[it]), default=None)
            if best is None or not covered[best]:
                break
            chain, worth = best, worth + sum(map(left.pop, covered[best]))
        yield chain, worth


def _fans(chains: dict[_Chain, float]) -> Iterator[tuple[_Chain, float]]:
    """The chains, with the pairs that share their first or their second member made one."""
    left = dict(chains)
    while left:
        chain = next(iter(left))
        firsts, seconds = (
            [it for it in left if len(it) == 2 and it[end] == chain[end]][:_MOST_JOINED] for end in (0, 1)
        )
        if len(chain) > 2:
            yield chain, left.pop(chain)
        elif len(firsts) >= len(seconds):
            yield (chain[0], tidied(tuple(it[1][0] for it in firsts))), sum(map(left.pop, firsts))
        else:
            yield (tidied(tuple(it[0][0] for it in seconds)), chain[1]), sum(map(left.pop, seconds))


def nested(found: Sequence[Rated]) -> list[Rated]:
    """Each statement that reverses a wider one, under the narrowest such."""
    kept: list[Rated] = []
    waiting = sorted(found, key=lambda it: -sum(map(len, patterns_of(it.statement))))
    while waiting:
        worth, inner = waiting.pop(0)
        for number, (outer_worth, outer) in enumerate(waiting):
            if is_exception_to(inner, outer) and (yielding := _making_room(outer, inner)):
                if inner.weight is not None:  # it was fitted on top of the outer one
                    inner = replace(inner, weight=max(0.1, inner.weight - (outer.weight or 0)))
                waiting[number] = Rated(
                    outer_worth + worth, replace(yielding, exceptions=(*yielding.exceptions, inner))
                )
                break
        else:
            kept.append(Rated(worth, inner))
    return kept


def _making_room(outer: Statement, inner: Statement) -> Statement | None:
    """The outer statement, less an exemption that the inner one replaces; None if it may not yield."""
    if not outer.is_categorical:
        return outer
    wider = {it for pattern in patterns_of(outer) for it in pattern}
    further = {it for pattern in patterns_of(inner) for it in pattern} - wider
    for exempt in (it for it in outer.exceptions if isinstance(it.claim, Exemption)):
        freed = {it for pattern in patterns_of(exempt) for it in pattern} - wider
        if any(it.feature == own.feature and set(own.values) <= set(it.values) for it in freed for own in further):
            return replace(
                outer, exceptions=tuple(it for it in outer.exceptions if it is not exempt or further != freed)
            )
    return None


def within_budget(
    found: Sequence[Rated], forced: tuple[ForcedClimb, ...], scheme: Scheme, most: int
) -> tuple[Statement, ...]:
    """In the order of a sketch, and without the least worthy if it would be too long to read."""
    kept = sorted(found, key=lambda it: -it.worth)[:most]
    while True:
        statements = arranged((it.statement for it in sorted(kept, key=lambda it: _importance(it, scheme))), scheme)
        text = sketch_text(Sketch(name_of(scheme), statements, forced))
        lines = list(filter(str.strip, (line.partition("#")[0] for line in text.split("\n"))))
        excess = max(len(lines) - MOST_LINES, (len(_WORD.findall(" ".join(lines))) - MOST_WORDS) / 15)
        if excess <= 0:
            return statements
        del kept[-max(1, int(excess) // 2) :]


def _importance(rated: Rated, scheme: Scheme) -> tuple[int, bool, float]:
    """The sides of the chief dependents come first, then those of the others, and then what else is worth most."""
    statement = rated.statement
    if not is_direction(statement.claim):
        return len(_CHIEF) + 1, not statement.is_categorical, -rated.worth
    named = {value for operand in operands_of(statement.claim) for it in operand[0] for value in it.values}
    ranks = (rank for rank, role in enumerate(_CHIEF) for test in scheme.roles.get(role, ()) if named & {*test.rel[:1]})
    return next(ranks, len(_CHIEF)), False, -statement.obeyed


def doubted(found: Sequence[Rated], counted: Counting) -> list[Rated]:
    """The side of a finite main verb is not enforced where auxiliaries show that chance may have hidden the other.

    A small German corpus may front its objects only in clauses that happen to have an auxiliary.
    """

    def doubt(statement: Statement) -> Statement:
        claim = statement.claim
        if not (isinstance(claim, Precedence) and is_direction(claim) and _MAIN_VERB in statement.scope):
            return statement
        scope = tuple(replace(it, values=("auxiliary",)) if it == _MAIN_VERB else it for it in statement.scope)
        members = tuple(ANCHOR if it == HEAD else it for it in claim.members)
        own, like = counted([statement, replace(statement, claim=replace(claim, members=members), scope=scope)])
        by_chance = (
            1 - own.obeyed / max(1, own.obeyed + like.obeyed + like.broken)
        ) ** like.broken  # that all fell to them
        is_hidden = like.broken > 1 and not own.broken and by_chance > _UNLIKELY
        return replace(statement, weight=1.0) if is_hidden else statement

    return [Rated(worth, doubt(it)) for worth, it in found]


def without_echoes(found: Sequence[Rated]) -> list[Rated]:
    """Without the graded orders that only say again, for some cases, what another says of nearly all."""
    firm = [it for _, it in found if it.obeyed >= _FIRM_ODDS * it.broken]

    def is_echo(statement: Statement) -> bool:
        if statement.is_categorical or not isinstance(statement.claim, Precedence) or statement.claim.between:
            return False
        opposite = replace(statement, claim=replace(statement.claim, members=statement.claim.members[::-1]))
        return any(it is not statement and not it.exceptions and is_exception_to(opposite, it) for it in firm)

    return [it for it in found if not is_echo(it.statement)]


def pooled(found: Sequence[Rated]) -> list[Rated]:
    """Graded orders of plainly named sisters that share a member, a scope and a grade, in one line."""
    kept: list[Rated] = []
    groups: dict[Statement, dict[_Chain, float]] = {}
    for worth, it in found:
        are_plain = all(len(own[0]) == 1 and place_of(own[0]) == "dependent" for own in operands_of(it.claim))
        if it.weight and isinstance(it.claim, Precedence) and not (it.claim.between or it.exceptions) and are_plain:
            alike = Statement(replace(it.claim, members=()), it.scope, it.grade, 1.0)
            groups.setdefault(alike, {})[it.claim.members] = worth
        else:
            kept.append(Rated(worth, it))
    for alike, links in groups.items():
        kept += [Rated(worth, replace(alike, claim=replace(alike.claim, members=it))) for it, worth in _fans(links)]
    return kept
