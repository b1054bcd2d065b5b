"""Finding sentences, and one sentence under a field grammar: its trees, its violations and its other orders."""

from __future__ import annotations

from typing import Any

import numpy as np

from wordorder import ordering
from wordorder.analysis.matching import Matching
from wordorder.analysis.violations import violations
from wordorder.explorer.evidence import Marks
from wordorder.explorer.rules import order_cell, side_cell
from wordorder.explorer.subjects import FieldSubject, Subject
from wordorder.explorer.visits import Page, Visit
from wordorder.figures.trees import SentenceFigures
from wordorder.grammar.rules import SIDES
from wordorder.grammar.statements import Statement
from wordorder.treebank.trees import Trees

ORDERS_TO_A_PAGE = 10
MOST_ORDERS = 200


def search(subject: Subject, visit: Visit) -> Page:
    """The sentences with a word or an id, or all of them."""
    corpus, text = subject.corpus, visit.text("q")
    found, refused = corpus.search(text) if text else np.arange(len(corpus.treebank)), None
    if isinstance(subject, FieldSubject):
        refused = subject.refused
        found = found[refused[found]] if visit.text("refused") else found
    portion = visit.portion(len(found))
    shown = found[portion.rows].tolist()
    lines = corpus.lines(shown, [corpus.hits(index, text) for index in shown] if text else ())
    flags = [refused is not None and bool(refused[index]) for index in shown]
    return Page(
        "Sentences", {"lines": zip(lines, flags, strict=True), "portion": portion, "judged": refused is not None}
    )


def trees(subject: FieldSubject, visit: Visit) -> Page:
    """The violations, and the dependency tree, the climb tree and the field tree."""
    index = sentence_index(subject, visit)
    matching = subject.grammar.applier.matching(subject.corpus.treebank.take([index]))
    broken = violations(matching).table.rows(named=True) if matching.violated.any() else []
    faulty = {word for row in broken for word in row["words"]}
    figures = SentenceFigures(matching, faulty)
    return _sentence_page(
        subject,
        visit,
        index,
        dict.fromkeys(faulty, "fault"),
        violations=[
            (row, Statement(row["rule"], row["obeyed"], row["broken"]), _rule_link(visit, matching, row))
            for row in broken
        ],
        dependency_tree=figures.dependency_tree(),
        climb_tree=figures.climb_tree() if figures.climbed else None,
        field_tree=figures.field_tree(lambda number: visit.link("fields", description=number)),
    )


def orders(subject: FieldSubject, visit: Visit) -> Page:
    """The likeliest permitted orders of the sentence's tree, and the reasons for the best."""
    index, grammar = sentence_index(subject, visit), subject.grammar.stored
    alone = subject.corpus.treebank.take([index])
    most = visit.number("most", range(1, MOST_ORDERS + 1), ORDERS_TO_A_PAGE)
    [count], [best] = ordering.count_orders(grammar, alone), ordering.best_orders(grammar, alone, explain=True)
    listed = [order for order in ordering.best_orders(grammar, alone, most) if order.permitted]
    nodes = set((Trees(alone, subject.scheme).rows + 1).tolist())
    own = [[id_ for id_ in order.ids if id_ in nodes] == sorted(nodes) for order in listed]
    more = visit.varied(most=min(MOST_ORDERS, 3 * most)) if count.count > most and most < MOST_ORDERS else None
    return _sentence_page(
        subject, visit, index, {}, count=count, best=best, orders=list(zip(listed, own, strict=True)), more=more
    )


def sentence_index(subject: Subject, visit: Visit) -> int:
    """The sentence that a visit names by its id or its running number."""
    if "number" in visit.parameters:
        return visit.number("number", range(1, len(subject.corpus.treebank) + 1)) - 1
    return subject.corpus.index_of(visit.parameters.get("id", ""))


def sentence_heading(subject: Subject, visit: Visit, index: int, marks: Marks) -> dict[str, Any]:
    """What stands at the top of a sentence's pages: its text, its translation and the links to its neighbours."""
    corpus = subject.corpus
    neighbours = [
        visit.link(visit.view, **corpus.address(other)) if 0 <= other < len(corpus.treebank) else None
        for other in (index - 1, index + 1)
    ]
    translation = corpus.treebank.take([index]).comment("text_en")[0]
    return {"line": corpus.lines([index], [marks])[0], "neighbours": neighbours, "translation": translation}


def _sentence_page(subject: FieldSubject, visit: Visit, index: int, marks: Marks, **content: Any) -> Page:
    heading = sentence_heading(subject, visit, index, marks)
    line = heading["line"]
    tabs = [
        (text, visit.link(view, **line.address), view == visit.view)
        for view, text in (("sentence", "Trees"), ("orders", "Other orders"))
    ]
    return Page(f"Sentence {line.sent_id}", heading | content | {"sentence_tabs": tabs})


def _rule_link(visit: Visit, matching: Matching, violation: dict[str, Any]) -> str | None:
    """The page with the evidence for a broken rule."""
    if violation["kind"] == "barrier":
        return visit.link("climbing")
    domains, ids = matching.domains, matching.applied.features.trees.rows + 1
    domain = int(np.searchsorted(ids[domains.heads], violation["head"]))
    number = int(matching.description[domain])
    members = np.flatnonzero((matching.of_member == domain) & np.isin(ids[domains.nodes], violation["words"]))
    elements, side = matching.element[members].tolist(), SIDES[matching.side[members[0]]]
    if violation["kind"] == "cardinality" or max(elements) == len(matching.applied.rules.descriptions[number].elements):
        return visit.link("rules", description=number)
    if violation["kind"] == "side":
        return visit.link("cell", **side_cell(number, elements[0], "after" if side == "before" else "before"))
    return visit.link("cell", **order_cell(number, elements[1], elements[0], side))
