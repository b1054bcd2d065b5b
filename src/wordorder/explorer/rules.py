"""The rules of a description as a list, each with the page that holds its evidence."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wordorder.api.grammar import Grammar
from wordorder.explorer.visits import Value
from wordorder.grammar import field_wording
from wordorder.grammar.field_wording import WordedRule
from wordorder.grammar.rules import Description
from wordorder.grammar.values import SIDES, Side
from wordorder.matching.compiled import OrderTables


class ListedRule(NamedTuple):
    """The `view` with these `parameters` has its sentences."""

    statement: WordedRule
    parameters: dict[str, Value]
    view: str = "cell"


def enforced_rules(grammar: Grammar, number: int) -> list[ListedRule]:
    """The limits, and then the rules of side and order that the corpus has a case of, the best attested first."""
    description = grammar.descriptions[number]
    rules = [*_sides(description, number), *_orders(description, number, grammar.applier.compiled.tables)]
    return [
        *(
            ListedRule(field_wording.cardinality(description, it), {"description": number, "limit": at}, "limit")
            for at, it in enumerate(description.cardinalities)
            if it.least or it.most is not None
        ),
        *sorted((rule for rule in rules if rule.statement.obeyed), key=lambda rule: -rule.statement.obeyed),
    ]


def side_cell(description: int, element: int, side: Side) -> dict[str, Value]:
    """The cell in which an element stands on this side of the anchor."""
    first, second = (element, 0) if side == "before" else (0, element)
    return order_cell(description, first, second)


def order_cell(description: int, first: int, second: int, side: Side | None = None) -> dict[str, Value]:
    """The cell in which one element precedes another."""
    return {"description": description, "first": first, "second": second, "side": side}


def _sides(description: Description, number: int) -> Iterator[ListedRule]:
    for index, element in enumerate(description.elements[1:], 1):
        for closed, opened in (SIDES, SIDES[::-1]):
            if element.fields(opened) and not element.fields(closed):
                yield ListedRule(
                    field_wording.closed_side(description, index, closed), side_cell(number, index, opened)
                )


def _orders(description: Description, number: int, tables: OrderTables) -> Iterator[ListedRule]:
    start, size = tables.element_starts[number], len(description.elements)
    for second, at, first in np.argwhere(tables.forbidden[start : start + size, :, :size]).tolist():
        if description.table.count(first, second, side := SIDES[at]):
            yield ListedRule(
                field_wording.precedence(description, first, second, side), order_cell(number, first, second, side)
            )
