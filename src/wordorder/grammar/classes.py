"""Classes of words as flat feature structures (Korthals 2003, section 4.7.2).

A class maps feature names to the values that it admits. Three names speak of a word's place in its domain, not of
the word: `head`, `anchor` (a finite auxiliary that the domain is split around) and `dist` (how far the word has
climbed). A class without them holds dependents that have not climbed.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import takewhile

from wordorder.errors import InputError

WordClass = dict[str, tuple[str, ...]]

HEAD: WordClass = {"head": ("yes",)}
ANCHOR: WordClass = {"anchor": ("yes",)}
DISTANCES = ("1", "2", "3", "4+")
CLIMBED: WordClass = {"dist": DISTANCES}
PLACE_FEATURES = ("head", "anchor", "dist")


def label(word_class: Mapping[str, tuple[str, ...]], most_values: int | None = None) -> str:
    """The class in the thesis's notation, such as `[rel:obj,pos:PRON]`, with long lists of values cut if asked."""

    def values_of(name: str, values: tuple[str, ...]) -> str:
        if name == "dist" and values == DISTANCES:
            return ">0"
        shown = "|".join(value or "-" for value in values[:most_values])
        return f"{shown}|…" if most_values and len(values) > most_values else shown

    return "[" + ",".join(f"{name}:{values_of(name, values)}" for name, values in word_class.items()) + "]"


def parse_class(text: str) -> WordClass:
    """The class that a label stands for. A bare relation, `head` and `anchor` are short for their classes."""
    text = text.strip()
    if not text:
        raise InputError("a class is empty", "Name a relation, or write [] for any word.")
    if not text.startswith("["):
        return {"head": HEAD, "anchor": ANCHOR}.get(text) or {"rel" if ":" in text else "base": tuple(text.split("|"))}
    word_class: WordClass = {}
    for item in filter(None, map(str.strip, text[1:].removesuffix("]").split(","))):
        name, colon, values = item.partition(":")
        if not (name and colon and values):
            raise InputError(f"cannot read the class {text!r}", "Write it like obj, head or [rel:obj,pos:PRON|NOUN].")
        admitted = tuple("" if value == "-" else value for value in map(str.strip, values.split("|")))
        word_class[name.strip()] = DISTANCES if admitted == (">0",) else admitted
    return word_class


def subsumes(general: WordClass, specific: WordClass) -> bool:
    """Whether `specific` says everything that `general` says."""
    return all(name in specific and set(specific[name]).issubset(values) for name, values in general.items())


def starting_class(word_class: WordClass, starting_features: Collection[str]) -> WordClass:
    """The class that a learned one descends from: its leading conditions on the starting features and on place."""
    return dict(takewhile(lambda item: item[0] in PLACE_FEATURES or item[0] in starting_features, word_class.items()))
