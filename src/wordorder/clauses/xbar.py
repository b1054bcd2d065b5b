"""The inviolable grammar: an extended X-bar scheme with CP, IP and VP, in which every position is optional.

All nodes on the path from the root to the lowest VP share the clause's f-structure, and each has at most one
daughter off that path. So a tree is a sequence of rules, each of which places one unit or leaves one position empty.
A clause that belongs to a chunk, its host, is either extraposed and placed like any unit, or stays with the host.
"""

from enum import IntEnum
from typing import Literal, NamedTuple

Category = Literal["C", "I", "V"]
Position = Literal["adjunct", "specifier", "head", "complement", "host"]
Side = Literal["left", "right", "alone"]

SIDES: tuple[Side, ...] = ("left", "right", "alone")


MAX_UNITS = 12  # states must be numbered in 16 bits
Shape = tuple[int, ...]  # the `Sort` of each unit, heads first


class Slot(NamedTuple):
    """A place for a unit: a position in a projection, on one side of its sister or as the only daughter."""

    category: Category
    position: Position
    side: Side


class Gap(NamedTuple):
    """Something that a tree does without. `headed` says that a filled C above gives it an extended head."""

    category: Category
    missing: Literal["projection", "specifier", "head"]
    headed: bool = False


class Node(IntEnum):
    """What is still to be built. A rule that places no unit leads to a lower number."""

    VP = 0
    I_BAR_BARE = 1  # with no specifier above it, it needs a head: a projection must hold something of its own
    I_BAR = 2
    IP = 3
    BELOW_C = 4
    I_BAR_HEADED = 5
    IP_HEADED = 6
    BELOW_FILLED_C = 7
    C_BAR_BARE = 8
    C_BAR = 9
    CP = 10
    ROOT = 11


class Production(NamedTuple):
    """One local tree: from a mother to its daughter on the spine. A step of None only enters a projection."""

    mother: Node
    daughter: Node
    step: Slot | Gap | None


def _either_side(mother: Node, daughter: Node, category: Category, position: Position) -> list[Production]:
    return [Production(mother, daughter, Slot(category, position, side)) for side in ("right", "left")]


def _last(mother: Node, category: Category, position: Position) -> Production:
    return Production(mother, Node.VP, Slot(category, position, "alone"))


def _head(bar: Node, below: Node, category: Category) -> list[Production]:
    return [*_either_side(bar, below, category, "head"), _last(bar, category, "head")]


def _projection(
    category: Category, above: Node, phrase: Node, bar: Node, bare: Node, headless: Node
) -> list[Production]:
    """The rules of CP or IP, all but those that place its head."""
    headed = above == Node.BELOW_FILLED_C
    return [
        Production(above, headless, Gap(category, "projection", headed)),
        Production(above, phrase, None),
        *_either_side(phrase, phrase, category, "adjunct"),
        *_either_side(phrase, bar, category, "specifier"),
        Production(phrase, bare, Gap(category, "specifier", headed)),
        Production(bar, headless, Gap(category, "head", headed)),
    ]


PRODUCTIONS = (
    *_projection("C", Node.ROOT, Node.CP, Node.C_BAR, Node.C_BAR_BARE, Node.BELOW_C),
    *_head(Node.C_BAR, Node.BELOW_FILLED_C, "C"),
    *_head(Node.C_BAR_BARE, Node.BELOW_FILLED_C, "C"),
    *_projection("I", Node.BELOW_C, Node.IP, Node.I_BAR, Node.I_BAR_BARE, Node.VP),
    *_projection("I", Node.BELOW_FILLED_C, Node.IP_HEADED, Node.I_BAR_HEADED, Node.I_BAR_BARE, Node.VP),
    *_head(Node.I_BAR, Node.VP, "I"),
    *_head(Node.I_BAR_HEADED, Node.VP, "I"),
    *_head(Node.I_BAR_BARE, Node.VP, "I"),
    *_either_side(Node.VP, Node.VP, "V", "complement"),
    _last(Node.VP, "V", "complement"),
    *_head(Node.VP, Node.VP, "V"),
    *_either_side(Node.ROOT, Node.ROOT, "V", "host"),
)
SLOTS = tuple(dict.fromkeys(rule.step for rule in PRODUCTIONS if isinstance(rule.step, Slot)))
GAPS = tuple(dict.fromkeys(rule.step for rule in PRODUCTIONS if isinstance(rule.step, Gap)))


class Sort(IntEnum):
    """All that the scheme knows of a unit."""

    LEXICAL_VERB = 0
    OTHER_HEAD = 1
    ARGUMENT = 2
    EXTRAPOSABLE = 3
    OTHER_PHRASE = 4


def fits(slot: Slot, sort: int) -> bool:
    """Whether a unit may stand in a slot. Arguments are not adjoined, and no VP is the sister of a lexical verb."""
    if sort == Sort.LEXICAL_VERB and slot.category == "V" and slot.side != "alone":
        return False
    if slot.position == "host":
        return sort == Sort.EXTRAPOSABLE
    if sort == Sort.ARGUMENT and slot.position == "adjunct":
        return False
    return (sort <= Sort.OTHER_HEAD) == (slot.position == "head")
