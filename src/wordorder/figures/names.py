"""Classes in plain words, and the choice of those that a figure has room for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wordorder.errors import InputError
from wordorder.grammar.classes import DISTANCES, WordClass, parse_class
from wordorder.grammar.rules import SIDES, Description, Side
from wordorder.grammar.statements import anchor_name, element_name
from wordorder.treebank.scheme import Scheme

_MOST_VALUES = 3
_COMMA_IN_VALUE = re.compile(r",(?![\w.]+:)")
_LABEL = re.compile(r"(\[(?:[\w.]+:[^\[\]]*)?\])")
_PHRASES = {
    ("head", "yes"): "lexical head",
    ("anchor", "yes"): "finite auxiliary",
    ("category", "clause"): "clause",
    ("category", "verb"): "non-finite verb phrase",
    ("category", "nominal"): "nominal",
    ("category", "other"): "other phrase",
    ("finite", "auxiliary"): "with a finite auxiliary",
    ("finite", "yes"): "finite",
    ("finite", "no"): "not finite",
    ("introduced", "complementiser"): "with a complementiser",
    ("introduced", "wh"): "with a wh-phrase",
    ("introduced", "no"): "not introduced",
    ("definite", "yes"): "definite",
    ("definite", "no"): "indefinite",
    ("wh", "yes"): "wh-phrase",
    ("wh", "no"): "no wh-phrase",
    ("matrix", "yes"): "root",
    ("matrix", "no"): "not root",
    ("root", "yes"): "root",
    ("root", "no"): "not root",
    ("weight", "1"): "one word",
}


def class_name(word_class: WordClass, scheme: Scheme) -> str:
    """Such as "object, pronoun" for `[base:obj,pos:PRON]`."""
    climbed_last = sorted(word_class, key="dist".__eq__)
    return ", ".join(_condition(word_class, name, scheme) for name in climbed_last)


def in_plain_words(text: str, scheme: Scheme, description: Description | None = None) -> Iterator[tuple[str, str]]:
    """The pieces of a text. Where one is the label of a class, its name comes beside it."""
    pieces, known = _LABEL.split(text), {}
    if description and len(pieces) > 1:
        known = {element_name(description, at): name for at, name in enumerate(element_names(description, scheme))}
    for number, piece in enumerate(pieces):
        yield piece, (known.get(piece) or _name_of_label(piece, scheme)) if number % 2 else ""


def _name_of_label(label: str, scheme: Scheme) -> str:
    try:
        return class_name(parse_class(_COMMA_IN_VALUE.sub("+", label)), scheme) or "any member"
    except InputError:  # brackets in a sentence's own words
        return ""


def element_names(description: Description, scheme: Scheme) -> list[str]:
    """The name of each element, and then that of the members that fit none.

    A class holds only what its subclasses leave over, and is called the rest if they have any members.
    """
    conditions = [tuple(element.features.items()) for element in description.elements if any(element.counts)]
    refined = {own[:end] for own in conditions for end in range(len(own))}
    names = [anchor_name(description).removeprefix("the ")]
    for features in (element.features for element in description.elements[1:]):
        if features.keys() <= {"dist"}:
            names.append(", ".join(["any other", *filter(None, [class_name(features, scheme)])]))
        else:
            names.append(class_name(features, scheme) + " (rest)" * (tuple(features.items()) in refined))
    return [*names, "no known class"]


def commonest(description: Description, most: int | None, side: Side | None = None) -> list[int]:
    """The anchor and the most frequent elements, anywhere or on one side. With None for `most`, all of them."""
    frequency = [it.counts[SIDES.index(side)] if side else sum(it.counts) for it in description.elements]
    others = sorted(range(1, len(frequency)), key=lambda element: -frequency[element])
    return [0, *(others if most is None else [element for element in others[: most - 1] if frequency[element]])]


def _condition(word_class: WordClass, name: str, scheme: Scheme) -> str:
    values = word_class[name]
    phrases = [_PHRASES.get((name, value)) or scheme.names.get(f"{name}={value}", "") for value in values]
    if all(phrases):
        return " / ".join(phrases)
    if name.startswith("with.") and len(values) == 1:
        return f"{'with' if values == ('yes',) else 'without'} {scheme.plain_name(name.removeprefix('with.'))}"
    if name == "rel" and "base" in word_class:
        values = tuple(scheme.names.get(value, value) if ":" in value else "no subtype" for value in values)
    elif name in ("rel", "base", "pos", "upos", "above"):
        values = tuple(_label(value, scheme) for value in values)
    listed = " / ".join(value or "none" for value in values[:_MOST_VALUES]) + " / …" * (len(values) > _MOST_VALUES)
    match name:
        case "rel" | "base" | "pos" | "upos" | "category":
            return listed
        case "dist":
            return "climbed" if values == DISTANCES else f"climbed {listed}"
        case "lemma" | "form":
            return f"“{listed}”"
        case "adposition" | "complementiser" | "auxiliary":
            return f"with “{listed}”" if any(values) else f"without {name}"
        case "weight":
            return f"{listed} words"
        case "above":
            return f"under {listed}"
        case "xpos":
            return f"tag {listed}"
    return f"{name}={listed}"


def _label(value: str, scheme: Scheme) -> str:
    """A subtype without a name of its own is kept, so that two classes never look the same."""
    base, colon, subtype = value.partition(":")
    return scheme.names.get(value) or scheme.plain_name(base) + colon + subtype
