"""Plain words for classes, descriptions and zones, and the few sentences that sum up a grammar."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from wordorder.grammar.classes import HEAD, PLACE_FEATURES, WordClass, label
from wordorder.grammar.rules import Description, Rules, Zone
from wordorder.treebank.scheme import Scheme, base_relation

MOST_SENTENCES = 12
LEAST_CASES = 10

_CLASSICAL_ZONES = {"prefield": "Vorfeld", "middle field": "Mittelfeld", "postfield": "Nachfeld"}
_CATEGORIES = {"clause": "clauses", "verb": "non-finite verb phrases", "nominal": "noun phrases"}
_GOVERNORS = {"clause": "verb", "verb": "verb", "nominal": "noun"}
_PHRASES = {
    ("finite", "auxiliary"): "with a finite auxiliary",
    ("introduced", "complementiser"): "with a complementiser",
    ("introduced", "wh"): "with a question or relative word",
    ("introduced", "no"): "with no introducing word",
    ("root", "yes"): "at the root",
    ("root", "no"): "below the root",
    ("base", "root"): "at the root",
    ("wh", "yes"): "with a question or relative word",
    ("weight", "1"): "of one word",
    ("category", "clause"): "that is a clause",
}


def zone_name(rules: Rules, zone: Zone) -> str:
    """The zone's name; the classical one where the grammar has verb-second and verb-final clauses."""
    classical = {"second", "final"} <= {it.position for it in rules.descriptions} and bool(rules.postfield)
    return _CLASSICAL_ZONES.get(zone, zone) if classical else zone


def title(description: Description, scheme: Scheme) -> str:
    """What the description is about, such as "Verb-final clauses with a complementiser"."""
    head = dict(description.head)
    if "category" in head:
        noun = _CATEGORIES.get(head.pop("category")[0], "other phrases")
    elif "pos" in head:
        noun = f"phrases headed by {scheme.plain_name(head.pop('pos')[0])}"
    else:
        noun = "phrases" if head else "all other heads"
    head = {name: values for name, values in head.items() if name != "finite" or values == ("auxiliary",)}
    text = f"verb-{description.position} {noun}" if description.position else noun
    return f"{text[0].upper()}{text[1:]} {_qualities(head, scheme)}".strip()


def plain_sentences(rules: Rules, scheme: Scheme) -> list[str]:
    """The most frequent facts about order, with their counts and their main exceptions."""
    usual: dict[tuple[str, str], Counter[bool]] = defaultdict(Counter)
    special: dict[tuple[str, str], dict[str, Counter[bool]]] = defaultdict(lambda: defaultdict(Counter))
    for governor, relation, rest, sides in _sides_of_heads(rules, scheme):
        usual[governor, relation].update(sides)
        if rest:
            special[governor, relation][_qualities(dict([next(iter(rest.items()))]), scheme)].update(sides)
    named = [key for key in usual if not scheme.names or key[1] in scheme.names]
    frequent = sorted(named, key=lambda key: -usual[key].total())[:MOST_SENTENCES]
    sentences = list(_verb_positions(rules))
    for governor, relation in sorted(frequent, key=lambda key: key[0] != "verb"):
        sides = usual[governor, relation]
        precedes = sides[True] >= sides[False]
        text = f"The {scheme.plain_name(relation)} {_verb(precedes)} the {governor}, {_share(sides, precedes)}"
        contrary = [(own[not precedes], name, own) for name, own in special[governor, relation].items()]
        count, name, own = max(contrary, key=lambda it: it[0] * (it[0] > 2 * it[2][precedes]), default=(0, "", sides))
        if count >= LEAST_CASES and count > 2 * own[precedes]:
            text += f"; one {name} {_verb(not precedes)} it, {_share(own, not precedes)}"
        if sides.total() >= LEAST_CASES:
            sentences.append(text + ".")
    return sentences


def _sides_of_heads(rules: Rules, scheme: Scheme) -> Iterator[tuple[str, str, WordClass, Counter[bool]]]:
    """For each class of local dependents: its governor's name, its relation, its other features, and if it precedes."""
    for description in rules.descriptions:
        head = description.head
        governor = _GOVERNORS.get(head.get("category", ("",))[0]) or scheme.names.get(head.get("pos", ("",))[0])
        heads = [
            index for index, element in enumerate(description.elements) if HEAD.items() <= element.features.items()
        ]
        for index, element in enumerate(description.elements):
            rest = dict(element.features)
            relation = rest.pop("base", None) or rest.pop("rel", None)
            if governor and relation and not rest.keys() & set(PLACE_FEATURES):
                before = sum(description.table.count(index, other) for other in heads)
                after = sum(description.table.count(other, index) for other in heads)
                yield governor, base_relation(relation[0]), rest, Counter({True: before, False: after})


def _verb_positions(rules: Rules) -> Iterator[str]:
    counts = Counter[str]()
    for description in rules.descriptions:
        counts[description.position] += description.count if description.position else 0
    if counts.total():
        names = {"first": "first", "second": "second", "final": "later"}
        shares = [f"{names[name]} in {count / counts.total():.0%}" for name, count in counts.most_common() if count]
        yield f"The finite verb stands {', '.join(shares)} of {counts.total():,} clauses."


def _qualities(features: WordClass, scheme: Scheme) -> str:
    phrases = []
    for name, values in features.items():
        value = values[0] if len(values) == 1 else ""
        if (name, value) in _PHRASES:
            phrases.append(_PHRASES[name, value])
        elif name.startswith("with.") and value:
            phrases.append(f"{'with' if value == 'yes' else 'without'} {scheme.plain_name(name.removeprefix('with.'))}")
        elif name in ("base", "rel") and value:
            phrases.append(f"used as {scheme.plain_name(value)}")
        elif name == "pos" and value in scheme.names:
            phrases.append(f"headed by {'an' if scheme.names[value][0] in 'aeiou' else 'a'} {scheme.names[value]}")
        else:
            phrases.append(f"with {label({name: values}, 3)[1:-1]}")
    return ", ".join(phrases)


def _verb(precedes: bool) -> str:
    return "precedes" if precedes else "follows"


def _share(sides: Counter[bool], precedes: bool) -> str:
    """Never rounded up to 100%, which would hide the exceptions."""
    percent = round(100 * sides[precedes] / max(1, sides.total()))
    return f"{min(percent, 99) if sides[not precedes] else percent}% of {sides.total():,}"
