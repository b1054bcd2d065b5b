"""Classes in plain words, and the choice of those that a figure has room for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wordorder.errors import InputError
from wordorder.grammar.classes import DISTANCES, WordClass, parse_class
from wordorder.grammar.rules import Description
from wordorder.grammar.statements import anchor_name
from wordorder.treebank.scheme import Scheme

_MOST_VALUES = 3
_LABEL = re.compile(r"(\[[\w.]+:[^\[\]]*\])")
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
    ("root", "yes"): "root",
    ("root", "no"): "not root",
    ("weight", "1"): "one word",
}


def class_name(word_class: WordClass, scheme: Scheme) -> str:
    """Such as "object, pronoun" for `[base:obj,pos:PRON]`."""
    climbed_last = sorted(word_class.items(), key=lambda item: item[0] == "dist")
    return ", ".join(_condition(name, values, scheme) for name, values in climbed_last)


def in_plain_words(text: str, scheme: Scheme) -> Iterator[tuple[str, str]]:
    """The pieces of a text. Where one is the label of a class, its name comes beside it."""
    for number, piece in enumerate(_LABEL.split(text)):
        try:
            yield piece, class_name(parse_class(piece), scheme) if number % 2 else ""
        except InputError:  # a value with a comma in it
            yield piece, ""


def element_names(description: Description, scheme: Scheme) -> list[str]:
    """The name of each element, and then that of the members that fit none."""
    names = [anchor_name(description).removeprefix("the ")]
    for element in description.elements[1:]:
        others = "any other, " if set(element.features) == {"dist"} else ""
        names.append(others + (class_name(element.features, scheme) or "any other"))
    return [*names, "no known class"]


def commonest(description: Description, most: int | None) -> list[int]:
    """The anchor and the most frequent elements. With None, all of them."""
    frequency = [sum(element.counts) for element in description.elements]
    others = sorted(range(1, len(frequency)), key=lambda element: -frequency[element])
    return [0, *(others if most is None else [element for element in others[: most - 1] if frequency[element]])]


def _condition(name: str, values: tuple[str, ...], scheme: Scheme) -> str:
    if len(values) == 1 and (name, values[0]) in _PHRASES:
        return _PHRASES[name, values[0]]
    if name.startswith("with.") and len(values) == 1:
        return f"{'with' if values == ('yes',) else 'without'} {scheme.plain_name(name.removeprefix('with.'))}"
    if name in ("rel", "base", "pos", "upos", "above"):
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
