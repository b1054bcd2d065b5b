"""Patterns: what a word must be like to count in a query."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal, NamedTuple

import numpy as np

from wordorder.errors import InputError
from wordorder.grammar.classes import parse_class
from wordorder.kernels import Flags
from wordorder.treebank.features import ABSENT, MISC, Feature, Features

_FEATURES = (
    "rel, base, pos, upos, xpos, lemma, form, pronoun, weight, definite, wh, adposition, complementiser, auxiliary, "
    "category, finite, introduced, above, with.RELATION, misc.KEY"
)
_ALIASES = {"pronominality": "pronoun", "deprel": "rel", "definiteness": "definite"}
_LISTED = 25


class Condition(NamedTuple):
    """A feature has one of the values or, if `negated`, none of them."""

    feature: str
    values: tuple[str, ...]
    negated: bool = False

    def holds(self, features: Features) -> Flags:
        """For each node. A FEATS value such as `Int,Rel` counts as either."""
        wanted = {value.lower() for value in self.values} if self.feature in ("lemma", "form") else set(self.values)
        found = np.zeros(len(features.trees), np.bool_)
        for feature in self._sources(features):
            listed = [it for it in feature.values if "," in it and self.feature[:1].isupper()]
            found |= feature.where(*wanted, *(it for it in listed if wanted.intersection(it.split(","))))
        return ~found if self.negated else found

    def attested(self, features: Features) -> set[str]:
        """The values that its feature has in these trees."""
        return {value for feature in self._sources(features) for value in feature.values} - {ABSENT}

    def refuse_unattested(self, attested: set[str], morphology: Iterable[str]) -> None:
        """Raise if the corpus lacks the feature or all of the values, which is most likely a slip of the pen."""
        if not attested:
            raise unknown_feature(self.feature, morphology)
        known = attested | {part for value in attested for part in value.split(",")} | {ABSENT}
        if not any(
            value in known or (self.feature in ("lemma", "form") and value.lower() in known) for value in self.values
        ):
            kind = self.feature or "relation or part of speech"
            raise InputError(f"no word has the {kind} {'|'.join(self.values)!r}", _hint(self.values[0], attested))

    def _sources(self, features: Features) -> list[Feature]:
        return [feature_named(features, name) for name in ([self.feature] if self.feature else ["rel", "base", "pos"])]


class Pattern(NamedTuple):
    """Conditions on a dependent, on the `head` itself, or on the `anchor`: its finite auxiliary if it has one."""

    text: str
    place: Literal["dependent", "head", "anchor"]
    conditions: tuple[Condition, ...]

    def holds(self, features: Features) -> Flags:
        """For each node, whether it meets all conditions."""
        found = np.ones(len(features.trees), np.bool_)
        for condition in self.conditions:
            found &= condition.holds(features)
        return found


def parse_pattern(text: str) -> Pattern:
    """Read `obj`, `ADJ`, `head`, `obj|iobj,Case=Dat,pos!=PRON`, or a grammar's class such as `[rel:obj,pos:PRON]`."""
    text = text.strip()
    if text.startswith("["):
        conditions = [Condition(name, values) for name, values in parse_class(text).items()]
    else:
        conditions = [_condition(item.strip(), text) for item in text.split(",")]
    for place in ("head", "anchor"):
        if any(condition.feature == place for condition in conditions):
            return Pattern(text, place, tuple(it for it in conditions if it.feature != place))
    return Pattern(text, "dependent", tuple(conditions))


def feature_named(features: Features, name: str) -> Feature:
    """A feature of `Features`, or `pronoun`."""
    name = _ALIASES.get(name, name)
    if name == "pronoun":
        return Feature(features.trees.has_role("pronoun").astype(np.int32) + 1, (ABSENT, "no", "yes"))
    return features[MISC + name[len(MISC) :] if name.lower().startswith(MISC) else name]


def unknown_feature(name: str, morphology: Iterable[str]) -> InputError:
    """The error for a feature that no word has."""
    return InputError(
        f"no word has the feature {name!r}", f"The features are {', '.join([_FEATURES, *sorted(morphology)])}."
    )


def _condition(item: str, pattern: str) -> Condition:
    if item in ("head", "anchor"):
        return Condition(item, ("yes",))
    name, _, listed = item.rpartition("=")
    values = [value.strip() for value in listed.split("|")]
    if not all(values) or "=" in name or ("=" in item and not name.rstrip("! ")):
        raise InputError(f"cannot read the pattern {pattern!r}", "Write it like obj, head or obj,Case=Dat,pos!=PRON.")
    return Condition(name.rstrip("! "), tuple(ABSENT if it == "-" else it for it in values), name.endswith("!"))


def _hint(value: str, attested: set[str]) -> str:
    by_lower_case = {known.lower(): known for known in sorted(attested)}
    if close := get_close_matches(value.lower(), by_lower_case):
        return f"Did you mean {' or '.join(by_lower_case[it] for it in close)}?"
    listed = ", ".join(sorted(attested)[:_LISTED])
    return f"Punctuation aside, the corpus has {listed}{', ...' if len(attested) > _LISTED else '.'}"
