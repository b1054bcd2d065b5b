"""The pages about the language as a whole: the overview, and what may climb."""

import polars as pl

from wordorder.explorer.evidence import Line
from wordorder.explorer.subjects import FieldSubject
from wordorder.explorer.visits import Visit, WebPage
from wordorder.render.figures.fields import main_descriptions, zone_diagram
from wordorder.render.sketches import sketch_tables

_EXAMPLES = 10


def overview(subject: FieldSubject, visit: Visit) -> WebPage:
    """The main facts in words, and the zones of the commonest kinds of phrase."""
    grammar = subject.grammar.stored
    content = {
        "grammar": grammar,
        "sketch": sketch_tables(grammar)[1:],
        "diagrams": [(number, it, zone_diagram(grammar, it)) for number, it in main_descriptions(grammar.rules)],
        "refused": int(subject.refused.sum()) if subject.evidence else None,
    }
    return WebPage("Word order at a glance", content)


def climbing(subject: FieldSubject, visit: Visit) -> WebPage:
    """Which relations leave their phrase, and where they may go."""
    rules = subject.grammar.rules
    climbers = sorted((it for it in rules.climbers or () if it.climbed), key=lambda it: -it.climbed)
    return WebPage("Climbing", {"rules": rules, "climbers": climbers, "lines": _examples(subject)})


def _examples(subject: FieldSubject) -> list[Line]:
    """The shortest sentences in which a word has climbed."""
    if subject.occurrences is None:
        return []
    climbs = subject.occurrences.climbs.filter(pl.col("sentence").is_first_distinct())
    shown = subject.corpus.shortest_first(climbs)[:_EXAMPLES]
    return subject.corpus.marked(shown.rename({"word": "first", "governor": "second"}))
