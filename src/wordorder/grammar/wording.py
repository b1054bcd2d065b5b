"""Plain words for classes, descriptions and zones, and the few sentences that sum up a grammar."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from wordorder.grammar.classes import WordClass, label
from wordorder.grammar.field_grammar import FieldGrammar
from wordorder.grammar.rules import Description, Rules, Zone
from wordorder.treebank.scheme import Scheme, scheme_named

MOST_SENTENCES = 12
LEAST_CASES = 10

_CLASSICAL_ZONES = {"prefield": "Vorfeld", "middle field": "Mittelfeld", "postfield": "Nachfeld"}
_CATEGORIES = {"clause": "clauses", "verb": "verb phrases", "nominal": "noun phrases"}
_VERBS = ("precede", "follow")
_PHRASES = {
    ("finite", "auxiliary"): "with a finite auxiliary",
    ("introduced", "complementiser"): "with a complementiser",
    ("introduced", "wh"): "with a question or relative word",
    ("introduced", "no"): "with no introducing word",
    ("matrix", "yes"): "at the root",
    ("root", "yes"): "at the root",
    ("root", "no"): "below the root",
    ("base", "root"): "at the root",
    ("wh", "yes"): "with a question or relative word",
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


def plain_sentences(grammar: FieldGrammar) -> list[str]:
    """The most frequent facts about order, with their counts and their main exceptions."""
    scheme = scheme_named(grammar.scheme)
    named = [it for it in grammar.tendencies if it.relation in scheme.names or not scheme.names][:MOST_SENTENCES]
    sentences = list(_verb_positions(grammar.rules))
    for tendency in sorted(named, key=lambda it: it.governor != "verb"):
        sides = [sum(counts) for counts in zip(*tendency.sides.values(), strict=True)]
        usual = int(sides[1] > sides[0])
        text = f"The {scheme.plain_name(tendency.relation)} {_VERBS[usual]}s the {tendency.governor}, "
        text += _share(sides, usual)
        for kind, own in tendency.sides.items():
            if own[1 - usual] >= max(LEAST_CASES, 1.5 * own[usual]):
                text += f"; {kind} {_VERBS[1 - usual]} it, {_share(own, 1 - usual)}"
        if sum(sides) >= LEAST_CASES:
            sentences.append(text + ".")
    return sentences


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
        elif f"{name}={value}" in scheme.names:
            phrases.append(f"({scheme.names[f'{name}={value}']})")
        elif name in ("base", "rel") and value:
            phrases.append(f"used as {scheme.plain_name(value)}")
        elif name == "pos" and value in scheme.names:
            phrases.append(f"headed by {'an' if scheme.names[value][0] in 'aeiou' else 'a'} {scheme.names[value]}")
        else:
            phrases.append(f"with {label({name: values}, 3)[1:-1]}")
    return ", ".join(phrases).replace(", (", " (")


def _share(sides: Sequence[int], side: int) -> str:
    """Never rounded up to 100%, which would hide the exceptions."""
    percent = round(100 * sides[side] / max(1, sum(sides)))
    return f"{min(percent, 99) if sides[1 - side] else percent}% of {sum(sides):,}"
