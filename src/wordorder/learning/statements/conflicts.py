"""Two true statements may demand opposite orders of members that the corpus never has together. Both then yield."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from wordorder.features.nodes import Features
from wordorder.features.patterns import Pattern, place_of
from wordorder.grammar.statements import Exemption, Precedence, Statement, narrowest, operands_of
from wordorder.learning.statements.editing import Counting, Rated
from wordorder.numerics.kernels import Flags, Ints

LEAST_MEMBERS = 5  # of each of the two kinds, for their meeting to be worth an exemption


class _Order(NamedTuple):
    """A plain order of two sisters, with the nodes that may be each."""

    claim: Precedence
    first: Flags
    second: Flags


def reconciled(found: Sequence[Rated], features: Features, parent: Ints, counted: Counting) -> list[Rated]:
    """The statements, with an exemption wherever two would leave some members no order."""
    statements = [it for _, it in found]
    orders = {at: order for at, it in enumerate(statements) if (order := _order(it, features, parent))}
    for pair in combinations(orders, 2):
        for at, kinds in _in_conflict(orders, *pair):
            exemptions = [Statement(Exemption((kind,)), weight=0) for kind in kinds]
            ways = [replace(statements[at], exceptions=(*statements[at].exceptions, it)) for it in exemptions]
            statements[at] = max(zip(counted(ways), ways, strict=True), key=lambda it: it[0].obeyed)[1]
            orders[at] = _order(statements[at], features, parent) or orders[at]
    return [Rated(worth, it) for (worth, _), it in zip(found, statements, strict=True)]


def _order(statement: Statement, features: Features, parent: Ints) -> _Order | None:
    claim = statement.claim
    if not (isinstance(claim, Precedence) and statement.is_categorical):
        return None
    if any(place_of(it[0]) != "dependent" for it in claim.members):
        return None
    bound = features.matching(statement.scope)[parent] & (parent >= 0)
    for exempt in statement.exceptions:
        (members,) = operands_of(exempt.claim)
        bound &= ~(features.matching(members[0]) if members else features.matching(exempt.scope)[parent])
    return _Order(claim, *(features.matching(it[0]) & bound for it in claim.members))


def _in_conflict(orders: dict[int, _Order], one: int, other: int) -> list[tuple[int, list[Pattern]]]:
    """If the two conflict: each one's number, and the two kinds of member, either of which it could exempt."""
    own, rival = orders[one], orders[other]
    if {own.claim.side, rival.claim.side} == {"before", "after"}:
        return []
    early, late = own.first & rival.second, own.second & rival.first
    both_ways = ((own.second, own.first), (rival.first, rival.second))  # such members have no order
    if any(
        max(min((early & ~a).sum(), late.sum()), min(early.sum(), (late & ~b).sum())) < LEAST_MEMBERS
        for a, b in both_ways
    ):
        return []
    kinds = [narrowest(a[0] + b[0]) for a, b in zip(own.claim.members, rival.claim.members[::-1], strict=True)]
    return [(one, kinds), (other, kinds)]
