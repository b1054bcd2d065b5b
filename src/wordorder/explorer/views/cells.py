"""A cell of a precedence table: the sentences for both orders."""

from typing import NamedTuple

from wordorder.explorer.evidence import Line
from wordorder.explorer.subjects import FieldSubject
from wordorder.explorer.views.descriptions import Chosen, side_of
from wordorder.explorer.visits import Pagination, Visit, WebPage
from wordorder.grammar.values import Side


class OneOrder(NamedTuple):
    """One of a cell's two orders. `learned` is its count in the grammar, and `portion` is of this treebank's cases."""

    earlier: int
    later: int
    learned: int
    portion: Pagination
    lines: list[Line]


def cell(subject: FieldSubject, visit: Visit) -> WebPage:
    """The row's class is marked as `first` and the column's as `second`, whichever comes first."""
    chosen, side = Chosen.by(subject, visit), side_of(visit)
    first, second = (visit.number(name, range(len(chosen.description.elements))) for name in ("first", "second"))
    orders = [_one_order(subject, visit, chosen, first, second, side, reverse=False)]
    if first != second:
        orders.append(_one_order(subject, visit, chosen, second, first, side, reverse=True))
    return chosen.page(visit, first=first, second=second, side=side, orders=orders)


def _one_order(
    subject: FieldSubject, visit: Visit, chosen: Chosen, earlier: int, later: int, side: Side | None, reverse: bool
) -> OneOrder:
    learned = chosen.description.table.count(earlier, later, side)
    if subject.occurrences is None:
        return OneOrder(earlier, later, learned, visit.portion(0), [])
    found = (
        subject.occurrences.members.cell(chosen.number, earlier, later, side)
        .frame(subject.corpus.features.trees)
        .select("sentence", "head", "first", "second")
    )
    portion = visit.portion(found.height, "reverse_page" if reverse else "page")
    shown = subject.corpus.shortest_first(found)[portion.rows]
    shown = shown.rename({"first": "second", "second": "first"}) if reverse else shown
    return OneOrder(earlier, later, learned, portion, subject.corpus.marked(shown))
