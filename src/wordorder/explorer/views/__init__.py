"""The views: each turns a visit into a page, which the template of the same name shows."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wordorder.errors import InputError
from wordorder.explorer.subjects import FieldSubject, RankingSubject, Subject
from wordorder.explorer.views import audit, cells, descriptions, language, query, rankings, sentences
from wordorder.explorer.visits import Page, Visit
from wordorder.figures.fields import clauses_first
from wordorder.grammar.wording import title

View = Callable[[Any, Visit], Page]

_OF_TREEBANKS: dict[str, View] = {"sentences": sentences.search, "query": query.query, "latex": query.latex}
_OF_FIELDS: dict[str, View] = _OF_TREEBANKS | {
    "overview": language.overview,
    "climbing": language.climbing,
    "fields": descriptions.fields,
    "rules": descriptions.rules,
    "table": descriptions.table,
    "graph": descriptions.graph,
    "classes": descriptions.classes,
    "cell": cells.cell,
    "sentence": sentences.trees,
    "orders": sentences.orders,
    "audit": audit.audit,
}
_OF_RANKINGS: dict[str, View] = _OF_TREEBANKS | {
    "overview": rankings.ranking,
    "curves": rankings.curves,
    "tableaux": rankings.tableaux,
    "tableau": rankings.tableau,
    "sentence": rankings.competition,
}


class Entry(NamedTuple):
    """A link in the menu."""

    text: str
    link: str | None
    is_current: bool
    size: int | None = None


def shown(subject: Subject, visit: Visit) -> tuple[str, Page]:
    """The name of the template for a visit, and its page."""
    views = _OF_FIELDS if isinstance(subject, FieldSubject) else _OF_RANKINGS
    if visit.view not in views:
        raise InputError(f"there is no page {visit.view[:80]!r}", "Choose one from the menu.")
    return views[visit.view].__name__, views[visit.view](subject, visit)


def navigation(subject: Subject, visit: Visit) -> Mapping[str, list[Entry]]:
    """The menu beside every page, under its headings."""

    def entry(text: str, *views: str) -> Entry:
        return Entry(text, visit.essential_link(views[0]), visit.view in views)

    main, listed = [entry("Overview", "overview")], []
    if isinstance(subject, RankingSubject):
        main += [entry("Learning curves", "curves")] if len(subject.ranking.curve) > 1 else []
        main += [entry("Tableaux", "tableaux", "tableau")] if subject.tableaux else []
    if isinstance(subject, FieldSubject):
        main.append(entry("Climbing", "climbing"))
        listed = [
            Entry(
                title(it, subject.scheme),
                visit.essential_link("fields", description=number),
                visit.text("description") == str(number),
                it.count,
            )
            for number, it in clauses_first(subject.grammar.rules)
        ]
    if subject.evidence and visit.is_live:
        main += [entry("Sentences", "sentences", "sentence", "orders"), entry("Query", "query", "latex")]
        main += [entry("Audit", "audit")] if isinstance(subject, FieldSubject) else []
    return {"": main, "Kinds of phrase": listed}


def warm_up(subject: Subject) -> None:
    """Work out what the first clicks would otherwise wait for, and load or compile the inner loops."""
    if subject.evidence:
        first = {"number": str(int(abs(subject.evidence.lengths - 10).argmin()) + 1), "q": "\0"}
        for view in ("sentences", "sentence", *["orders"] * isinstance(subject, FieldSubject)):
            shown(subject, Visit(view, first))
