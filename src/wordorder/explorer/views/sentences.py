"""Finding sentences, and one sentence under a field grammar: its trees and its violations."""

from typing import Any, NamedTuple

import numpy as np

from wordorder.explorer.evidence import Highlights
from wordorder.explorer.rules import order_cell, side_cell
from wordorder.explorer.subjects import FieldSubject, Subject
from wordorder.explorer.visits import Visit, WebPage
from wordorder.grammar.field_wording import WordedRule
from wordorder.grammar.rules import Description
from wordorder.grammar.values import SIDES
from wordorder.matching.matching import Matching
from wordorder.matching.violations import violations
from wordorder.render.figures.trees import SentenceFigures


class BrokenRule(NamedTuple):
    """`link` leads to the rule's evidence. `description` is given where the rule names elements of it."""

    forms: list[str]
    head_form: str
    statement: WordedRule
    link: str | None
    description: Description | None


def search(subject: Subject, visit: Visit) -> WebPage:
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
    return WebPage(
        "Sentences", {"lines": zip(lines, flags, strict=True), "portion": portion, "judged": refused is not None}
    )


def trees(subject: FieldSubject, visit: Visit) -> WebPage:
    """The violations, and the dependency tree, the climb tree and the field tree."""
    index = sentence_index(subject, visit)
    matching = subject.grammar.applier.matching(subject.corpus.treebank.take([index]))
    broken = violations(matching).rows(named=True) if matching.violated.any() else []
    faulty = {word for row in broken for word in row["words"]}
    figures = SentenceFigures(matching, faulty)
    return sentence_page(
        subject,
        visit,
        index,
        dict.fromkeys(faulty, "fault"),
        violations=[_broken_rule(visit, matching, row) for row in broken],
        dependency_tree=figures.dependency_tree(),
        climb_tree=figures.climb_tree() if figures.climbed else None,
        field_tree=figures.field_tree(lambda number: visit.link("fields", description=number)),
    )


def sentence_index(subject: Subject, visit: Visit) -> int:
    """The sentence that a visit names by its id or its running number."""
    if "number" in visit.parameters:
        return visit.number("number", range(1, len(subject.corpus.treebank) + 1)) - 1
    return subject.corpus.index_of(visit.parameters.get("id", ""))


def sentence_heading(subject: Subject, visit: Visit, index: int, marks: Highlights) -> dict[str, Any]:
    """What stands at the top of a sentence's pages: its text, its translation and the links to its neighbours."""
    corpus = subject.corpus
    neighbours = [
        visit.link(visit.view, **corpus.address(other)) if 0 <= other < len(corpus.treebank) else None
        for other in (index - 1, index + 1)
    ]
    translation = corpus.treebank.take([index]).comment("text_en")[0]
    return {"line": corpus.lines([index], [marks])[0], "neighbours": neighbours, "translation": translation}


def sentence_page(subject: FieldSubject, visit: Visit, index: int, marks: Highlights, **content: Any) -> WebPage:
    """A page under the sentence's heading and tabs."""
    heading = sentence_heading(subject, visit, index, marks)
    line = heading["line"]
    tabs = [
        (text, visit.link(view, **line.address), view == visit.view)
        for view, text in (("sentence", "Trees"), ("orders", "Other orders"), ("reasons", "Reasons for the best"))
    ]
    return WebPage(f"Sentence {line.sent_id}", heading | content | {"sentence_tabs": tabs})


def _broken_rule(visit: Visit, matching: Matching, violation: dict[str, Any]) -> BrokenRule:
    domains, ids = matching.domains, matching.applied.features.trees.rows + 1
    domain = int(np.searchsorted(ids[domains.heads], violation["head"]))
    number = int(matching.description[domain])
    description, kind = matching.applied.rules.descriptions[number], violation["kind"]
    members = np.flatnonzero((matching.of_member == domain) & np.isin(ids[domains.nodes], violation["words"]))
    elements = matching.element[members].tolist()
    if violation["statement"] is not None:
        link = visit.link("statement", number=violation["statement"])
    elif kind == "barrier":
        link = visit.link("climbing")
    elif kind == "cardinality" or max(elements) == len(description.elements):
        link = visit.link("rules", description=number)
    elif kind == "side":
        link = visit.link("cell", **side_cell(number, elements[0], SIDES[1 - matching.side[members[0]]]))
    else:
        link = visit.link("cell", **order_cell(number, elements[1], elements[0], SIDES[matching.side[members[0]]]))
    statement = WordedRule(violation["rule"], violation["obeyed"], violation["broken"])
    return BrokenRule(
        violation["forms"], violation["head_form"], statement, link, None if kind == "cardinality" else description
    )
