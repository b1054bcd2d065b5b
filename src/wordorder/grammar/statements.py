"""Each rule as a sentence, with the counts for and against it."""

from __future__ import annotations

from typing import NamedTuple

from wordorder.grammar.classes import label
from wordorder.grammar.rules import SIDES, Description, Limit, Rules, Side

SHOWN_VALUES = 6


class Statement(NamedTuple):
    """A rule, and how often the training corpus obeyed it and broke it."""

    text: str
    obeyed: int
    broken: int

    @property
    def evidence(self) -> str:
        total = self.obeyed + self.broken
        return f"{self.obeyed:,} of {total:,}" if total else "no case in the corpus"

    def __str__(self) -> str:
        return f"{self.text} ({self.evidence})"


def anchor_name(description: Description) -> str:
    """What the members of a description stand before or after."""
    if description.splits_around_auxiliary:
        return "the finite auxiliary"
    return "the finite verb" if description.head.get("finite") == ("yes",) else "the head"


def element_name(description: Description, element: int) -> str:
    """An element's label. The number after the last element stands for members that fit no class."""
    if element == len(description.elements):
        return "a member of no known class"
    return label(description.elements[element].features, SHOWN_VALUES)


def closed_side(description: Description, element: int, side: Side) -> Statement:
    """The rule that an element does not stand on this side of the anchor."""
    name = element_name(description, element)
    if element == len(description.elements):
        return Statement(f"{name} has no field", 0, 0)
    own, index = description.elements[element], SIDES.index(side)
    if own.before is None and own.after is None:
        return Statement(f"{name} has no field", 0, sum(own.counts))
    text = f"{name} stands {SIDES[1 - index]} {anchor_name(description)}"
    return Statement(_marked(text, own.pinned), own.counts[1 - index], own.counts[index])


def precedence(description: Description, first: int, second: int, side: Side) -> Statement:
    """The rule that one element precedes another when both stand on this side of the anchor."""
    names = (element_name(description, element) for element in (first, second))
    text = f"{side} {anchor_name(description)}, " + " precedes ".join(names)
    pinned = any(
        it.pinned and (it.side, it.first, it.second) == (side, first, second) for it in description.precedences
    )
    table = description.table
    return Statement(_marked(text, pinned), table.count(first, second, side), table.count(second, first, side))


def cardinality(description: Description, limit: Limit, siblings: tuple[Description, ...] = ()) -> Statement:
    """The rule that limits how many members stand on a side. `siblings` are the head class's clause types."""
    bounds = [other.limits[0] for other in siblings if other.position] if limit is description.limits[0] else []
    permitted = [any(_admits(bound, held) for bound in bounds or [limit]) for held in range(3)]
    amounts = {
        (True, False, False): "nothing stands",
        (False, True, False): "exactly one member stands",
        (True, True, False): "at most one member stands",
        (False, True, True): "at least one member stands",
        (False, False, True): "several members stand",
        (True, False, True): "either nothing or several members stand",
        (True, True, True): "any number of members may stand",
    }
    amount = amounts[permitted[0], permitted[1], permitted[2]]
    obeyed = sum(count for count, admitted in zip(limit.counts, permitted, strict=True) if admitted)
    text = f"{amount} {limit.side} {anchor_name(description)}{_counted(description, limit)}"
    return Statement(_marked(text, limit.pinned), obeyed, sum(limit.counts) - obeyed)


def barrier(rules: Rules, relation: str, through: str = "", to: str = "") -> Statement:
    """The rule that a relation does not climb out of a kind of phrase, or does not land at a category of head."""
    climber = next((climber for climber in rules.climbers or () if climber.relation == relation), None)
    text = (
        f"{relation} does not climb out of {through}"
        if through
        else f"{relation} does not land at a head of category {to}"
    )
    if climber is None:
        return Statement(text, 0, 0)
    broken = (climber.refused_through if through else climber.refused_to).get(through or to, 0)
    return Statement(_marked(text, climber.pinned), max(0, climber.occurrences - broken), broken)


ANCHORED = Statement("the finite auxiliary stays in its clause", 0, 0)


def clause_types(rules: Rules, description: Description) -> tuple[Description, ...]:
    """All descriptions of the same head class."""
    return tuple(other for other in rules.descriptions if other.head == description.head)


def _admits(limit: Limit, held: int) -> bool:
    return limit.least <= held and (limit.most is None or held <= limit.most)


def _counted(description: Description, limit: Limit) -> str:
    """Names the counted classes or the others, whichever are fewer, without their subclasses."""
    inside, outside = set(limit.elements), set(range(1, len(description.elements))) - set(limit.elements)
    chosen = inside if len(inside) <= len(outside) else outside
    classes = [description.elements[index].features for index in sorted(chosen)]
    plain = [it for it in classes if not any(other and other.items() < it.items() for other in classes)]
    names = " ".join(label(word_class, SHOWN_VALUES) for word_class in plain)
    return f", {'counting only' if chosen is inside else 'not counting'} {names}" if names else ""


def _marked(text: str, pinned: bool) -> str:
    return f"{text}, as pinned" if pinned else text
