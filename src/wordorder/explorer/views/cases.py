"""The sentences behind a count: the cases for and against a statement, or of both orders in a cell of a table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl

from wordorder.explorer.cases import CaseFinder
from wordorder.explorer.evidence import Line
from wordorder.explorer.subjects import FieldSubject
from wordorder.explorer.views.descriptions import Chosen, side_of
from wordorder.explorer.visits import Pagination, Visit, WebPage
from wordorder.grammar.field_wording import worded
from wordorder.grammar.statements import flattened


class Group(NamedTuple):
    """The cases for something, or those against. `learned` is the grammar's count, and `portion` this treebank's."""

    learned: int
    portion: Pagination
    lines: list[Line]


def statement(subject: FieldSubject, visit: Visit) -> WebPage:
    """A line of the sketch."""
    statements = list(flattened(subject.grammar.rules.statements))
    own = statements[visit.number("number", range(len(statements)))]
    groups = _groups(subject, visit, lambda cases: cases.of_statement(own), (own.obeyed, own.broken))
    return WebPage("A statement", {"statement": own, "text": worded(own, subject.scheme).text, "groups": groups})


def cell(subject: FieldSubject, visit: Visit) -> WebPage:
    """The row's class is marked as `first` and the column's as `second`, whichever comes first."""
    chosen, side = Chosen.by(subject, visit), side_of(visit)
    first, second = (visit.number(name, range(len(chosen.description.elements))) for name in ("first", "second"))
    orders = list(dict.fromkeys([(first, second), (second, first)]))
    learned = [chosen.description.table.count(*order, side) for order in orders]
    groups = _groups(subject, visit, lambda cases: cases.of_cell(chosen.number, first, second, side), learned)
    return chosen.page(visit, first=first, second=second, side=side, orders=orders, groups=groups)


def _groups(
    subject: FieldSubject, visit: Visit, find: Callable[[CaseFinder], pl.DataFrame], learned: Sequence[int]
) -> list[Group]:
    if subject.cases is None:
        return [Group(count, visit.portion(0), []) for count in learned]
    found, groups = find(subject.cases), []
    for count, against, page in zip(learned, (False, True), ("page", "reverse_page"), strict=False):
        own = found.filter(against=against).drop("against")
        portion = visit.portion(own.height, page)
        groups.append(Group(count, portion, subject.corpus.marked(subject.corpus.shortest_first(own)[portion.rows])))
    return groups
