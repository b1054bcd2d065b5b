"""The standard analysis of the verb-second clause, as the rule that derives the supervised scheme's targets.

The rule is a list of demands, the weightiest first. A clause's target is the parse of its string that meets them best,
so that every string has one.
"""

from wordorder.clauses.constraints.constraint import local
from wordorder.clauses.inputs import LocalTree


@local
def in_host(tree: LocalTree) -> bool:
    """A clause is extraposed only where the string shows it."""
    return tree.unit.function == "extraposed" and tree.position != "host"


@local
def no_ip(tree: LocalTree) -> bool:
    """There is no IP: all arguments stand in nested VPs."""
    return tree.category == "I"


@local
def cp_branches_right(tree: LocalTree) -> bool:
    """C and its specifier stand on the left."""
    return tree.category == "C" and tree.position != "adjunct" and tree.side == "right"


@local
def left_bracket(tree: LocalTree) -> bool:
    """C holds the complementiser, or the finite verb of an independent clause, and no other verb."""
    unit = tree.unit
    belongs = unit.kind == "complementiser" or (unit.finite and tree.clause.independent)
    return tree.position == "head" and belongs != (tree.category == "C")


@local
def periphery(tree: LocalTree) -> bool:
    """Coordinators, later conjuncts and asides are adjoined."""
    return tree.unit.peripheral and tree.position != "adjunct"


@local
def right_bracket(tree: LocalTree) -> bool:
    """A verb follows the VP that it governs."""
    return tree.category == "V" and tree.unit.verbal and tree.side == "left"


@local
def nothing_else_adjoined(tree: LocalTree) -> bool:
    """Other phrases are adjoined only where the string leaves no choice."""
    return tree.position == "adjunct" and not tree.unit.peripheral


@local
def prefield(tree: LocalTree) -> bool:
    """An operator stands in the specifier; any other phrase does so only in an independent clause."""
    if tree.position == "specifier":
        return not (tree.unit.operator or tree.clause.independent)
    return tree.unit.operator


@local
def middle_field(tree: LocalTree) -> bool:
    """Within VP, a clause stands on the right and any other phrase on the left."""
    return tree.position == "complement" and tree.side == ("left" if tree.unit.clausal else "right")


STANDARD_ANALYSIS = (
    in_host, no_ip, cp_branches_right, left_bracket, periphery, nothing_else_adjoined, right_bracket, prefield,
    middle_field,
)  # fmt: skip
