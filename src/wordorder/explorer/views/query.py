"""The user's own hypothesis, and its examples as LaTeX."""

from functools import partial
from typing import Any

from wordorder.errors import InputError
from wordorder.explorer.subjects import Subject
from wordorder.explorer.views.sentences import sentence_index
from wordorder.explorer.visits import Visit, WebPage
from wordorder.inquiry.answers import Answer
from wordorder.inquiry.examples import Example
from wordorder.treebank.schemes.scheme import Role

_SUGGESTED: tuple[tuple[Role, Role | None, str], ...] = (
    ("subject", "object", "pronoun"),
    ("object", None, "head.introduced"),
    ("indirect_object", "object", "heavier"),
)


def query(subject: Subject, visit: Visit) -> WebPage:
    """The form and, once it is filled in, the answer. A slip in it is explained beside the form."""
    content: dict[str, Any] = {"suggestions": _suggestions(subject, visit), "answer": None, "error": None}
    if visit.text("first"):
        try:
            answer = subject.corpus.answer(*map(visit.text, ("first", "second", "under", "by")))
        except InputError as error:
            content["error"] = error
        else:
            content |= _answered(subject, visit, answer)
    return WebPage("Query", content)


def latex(subject: Subject, visit: Visit) -> WebPage:
    """One pair as a gb4e example and as a forest tree."""
    index, corpus = sentence_index(subject, visit), subject.corpus
    first, second, head = (visit.number(it, range(1, corpus.lengths[index] + 1)) for it in ("first", "second", "head"))
    [line] = corpus.lines([index], [{head: "head", first: "first", second: "second"}])
    example = Example(corpus.treebank[index], (first, second), head)
    return WebPage(f"Sentence {line.sent_id} for LaTeX", {"line": line, "example": example})


def _answered(subject: Subject, visit: Visit, answer: Answer) -> dict[str, Any]:
    corpus, in_order = subject.corpus, bool(visit.text("examples"))
    pairs = answer.named_pairs(answer.by.get(visit.text("of"), ())).filter(in_order=in_order)
    pairs = pairs.filter(name=visit.text("where") or "all").select("sentence", "head", "first", "second")
    portion = visit.portion(pairs.height)
    shown = corpus.shortest_first(pairs)[portion.rows]
    words = shown.drop("sentence").rows(named=True)
    lines = corpus.marked(shown)
    return {
        "answer": answer,
        "rows": [("", "", answer.share), *((by, *row) for by in answer.by for row in answer.breakdown(by))],
        "figure": answer.plot(),
        "in_order": in_order,
        "portion": portion,
        "lines": [(line, visit.link("latex", **line.address, **ids)) for line, ids in zip(lines, words, strict=True)],
    }


def _suggestions(subject: Subject, visit: Visit) -> list[tuple[str, str | None]]:
    """Questions to start from, in the treebank's own relations."""
    features = subject.corpus.features

    def relation(role: Role | None) -> str | None:
        if role is None:
            return "head"
        named = (name for test in features.trees.scheme.roles.get(role, ()) for name in test.rel)
        counts = {name: features["rel"].where(name).sum() for name in named}
        return max(filter(counts.get, counts), key=counts.__getitem__, default=None)

    link = partial(visit.link, "query")
    return [
        (f"{first} before {second}, by {by}", link(first=first, second=second, by=by))
        for one, other, by in _SUGGESTED
        if (first := relation(one)) and (second := relation(other))
    ]
