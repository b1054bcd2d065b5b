"""The attributes of words and punctuation marks that preferences speak of. None depends on the order of the words."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordorder.kernels import Flags, Ints
from wordorder.ordering.marks import Marks
from wordorder.treebank.ancestry import chain_ends
from wordorder.treebank.features import ABSENT, Feature, Features
from wordorder.treebank.table import spans

OF_WORD = ("pos", "xpos", "lemma", "word", "feats", "case", "shape", "suffix", "wh", "mark", "turn")
OF_PHRASE = (
    "rel",
    "base",
    "size",
    "length",
    "marker",
    "coordinator",
    "clause",
    "role",
    "category",
    "agreement",
    "definite",
)
LISTS_OF_WORD = ("feat",)
LISTS_OF_PHRASE = ("with", "with_word", "with_mark", "over")
SINGLE, LISTS = OF_WORD + OF_PHRASE, LISTS_OF_WORD + LISTS_OF_PHRASE

LONGEST_LIST = 16

_SIZES = {"1": 1, "2": 2, "3": 3, "4": 4, "5-6": 5, "7-9": 7, "10-14": 10, "15-22": 15, "23+": 23}
_LENGTHS = {"1": 1, "2-3": 2, "4-7": 4, "8+": 8}
_THRESHOLDS = (0, 1, 2, 3, 5, 8, 12, 20)


class Listed(NamedTuple):
    """An attribute with any number of values: node `owners[i]` has the value that `feature` gives entry i."""

    owners: Ints
    feature: Feature


class Attributes:
    """The attributes of all items: first the nodes, then the marks. The manual describes each of them."""

    def __init__(self, features: Features, marks: Marks) -> None:
        self.features = features
        self.trees = features.trees
        self.marks = marks
        self._known: dict[str, Feature] = {}

    def __len__(self) -> int:
        return len(self.trees) + len(self.marks)

    def __getitem__(self, name: str) -> Feature:
        """One of `SINGLE`. Its values may repeat and are not sorted."""
        if name not in self._known:
            of_nodes, of_marks = self._of_nodes(name), self._of_marks(name)
            codes = np.concatenate([of_nodes.codes, of_marks.codes + len(of_nodes.values)])
            self._known[name] = Feature(codes, of_nodes.values + of_marks.values)
        return self._known[name]

    def listed(self, name: str) -> Listed:
        """One of `LISTS`, by owner."""
        trees, features = self.trees, self.features
        match name:
            case "with":
                return _distinct(trees.parent, features["rel"])
            case "with_word":
                return _distinct(trees.parent, _joined(":", features["rel"], self._word))
            case "with_mark":
                return _distinct(self.marks.heads, self.marks.lemma)
            case "over":
                owners, codes = np.nonzero(trees.weight[:, None] > np.array(_THRESHOLDS))
                return Listed(owners.astype(np.int32), Feature(codes.astype(np.int32), tuple(map(str, _THRESHOLDS))))
        feats = features["feats"]
        items = [value.split("|")[:LONGEST_LIST] for value in feats.values]
        lengths = np.array([len(some) for some in items])
        entries = spans((np.cumsum(lengths) - lengths)[feats.codes], lengths[feats.codes]).astype(np.int32)
        nodes = np.repeat(np.arange(len(trees), dtype=np.int32), lengths[feats.codes])
        return Listed(nodes, Feature(entries, tuple(item for some in items for item in some)))

    @cached_property
    def outer(self) -> Flags:
        """For each item, whether it stands outside its governor's own phrase, as a conjunct or its conjunction."""
        outside = self.trees.has_role("conjunct") | self.trees.has_role("coordinator")
        return np.concatenate([outside, np.zeros(len(self.marks), np.bool_)])

    @cached_property
    def _word(self) -> Feature:
        features = self.features
        return _either(self.trees.has_role("closed_class"), features["lemma"], features["pos"])

    def _of_nodes(self, name: str) -> Feature:
        trees, features = self.trees, self.features
        match name:
            case "xpos":
                return _either(features["xpos"].codes > 0, features["xpos"], features["pos"])
            case "word":
                return self._word
            case "case":
                return features["Case"]
            case "shape":
                return _each(features["lemma"], _shape)
            case "suffix":
                return _each(features["lemma"], lambda lemma: lemma[-2:])
            case "size":
                return _bucketed(trees.weight, _SIZES)
            case "length":
                return _bucketed(trees.weight, _LENGTHS)
            case "marker":
                return self._lemma_below(trees.has_role("adposition") | trees.has_role("complementiser"))
            case "coordinator":
                return self._lemma_below(trees.has_role("coordinator"))
            case "clause":
                subject = _either(trees.has_dependent(trees.has_role("subject")), *_constants("subject", "subjectless"))
                finite = _each(features["finite"], lambda value: {"yes": "finite", "no": "nonfinite"}.get(value, value))
                introduced = _each(features["introduced"], lambda value: "bare" if value == "no" else value)
                return _joined("/", finite, introduced, subject)
            case "role":
                return self._role()
            case "agreement":
                return self._agreement()
            case "mark" | "turn":
                return _absent(len(trees))
        return features[name]

    def _of_marks(self, name: str) -> Feature:
        marks = self.marks
        match name:
            case "rel" | "base" | "pos" | "xpos":
                return Feature(np.zeros(len(marks), np.int32), ("mark",))
            case "lemma" | "word":
                return marks.lemma
            case "turn":
                return marks.turn
            case "mark":
                return _each(_joined(" ", marks.turn, marks.lemma), _kind_of_mark)
        return _absent(len(marks))

    def _lemma_below(self, chosen: Flags) -> Feature:
        lemmas = self.features["lemma"]
        codes = np.zeros(len(self.trees) + 1, np.int32)  # roots fill the spare last entry
        np.maximum.at(codes, self.trees.parent[chosen], lemmas.codes[chosen])
        return _each(Feature(codes[:-1], lemmas.values), str)

    def _role(self) -> Feature:
        """The relation; for a conjunct, that of the whole coordination marked as such."""
        trees, relation = self.trees, self.features["rel"]
        conjunct = trees.has_role("conjunct") & (trees.parent >= 0)
        codes = relation.codes[chain_ends(np.where(conjunct, trees.parent, np.arange(len(trees))))]
        return _either(conjunct, _each(Feature(codes, relation.values), "{}/conjunct".format), relation)

    def _agreement(self) -> Feature:
        """Whether a word shares morphological features with its governor, differs in some, or neither."""
        feats = self.features["feats"]
        above = np.append(feats.codes, 0)[self.trees.parent]
        parsed = [dict(item.partition("=")[::2] for item in value.split("|") if item) for value in feats.values]
        pairs, codes = np.unique(feats.codes.astype(np.int64) * len(parsed) + above, return_inverse=True)
        values = (_compared(parsed[pair // len(parsed)], parsed[pair % len(parsed)]) for pair in pairs.tolist())
        return Feature(codes.astype(np.int32), tuple(values))


def _compared(own: Mapping[str, str], other: Mapping[str, str]) -> str:
    shared = [own[key] == other[key] for key in own.keys() & other.keys()]
    return ABSENT if not shared else "full" if all(shared) else "part" if any(shared) else "none"


def _shape(lemma: str) -> str:
    if lemma.isalpha():
        return f"letters{min(len(lemma) // 2 * 2, 10)}"
    return f"digits{min(len(lemma), 5)}" if any(map(str.isdigit, lemma)) else "other"


def _kind_of_mark(turn_and_lemma: str) -> str:
    """What Unicode says of a mark. Of two equal quotation marks, the first opens and the second closes."""
    turn, _, lemma = turn_and_lemma.partition(" ")
    first = lemma[:1] or " "
    category, name = unicodedata.category(first), unicodedata.name(first, "")
    if "QUOTATION" in name and turn != "1/1":
        return "opening" if turn.startswith("1/") else "closing"
    if category in ("Ps", "Pi") or "INVERTED" in name:
        return "opening"
    if category in ("Pe", "Pf") or "QUOTATION" in name:
        return "closing"
    return "stop" if any(word in name for word in ("STOP", "QUESTION", "EXCLAMATION", "DANDA")) else "separator"


def _absent(count: int) -> Feature:
    return Feature(np.zeros(count, np.int32), (ABSENT,))


def _constants(*values: str) -> list[Feature]:
    return [Feature(np.zeros(1, np.int32), (value,)) for value in values]


def _bucketed(numbers: Ints, lower_ends: Mapping[str, int]) -> Feature:
    return Feature(np.digitize(numbers, list(lower_ends.values())).astype(np.int32), (ABSENT, *lower_ends))


def _each(feature: Feature, function: Callable[[str], str]) -> Feature:
    """A function of the values that occur."""
    occurs = np.bincount(feature.codes, minlength=len(feature.values)) > 0
    values = tuple(function(feature.values[code]) for code in np.flatnonzero(occurs).tolist())
    return Feature((np.cumsum(occurs, dtype=np.int32) - 1)[feature.codes], values)


def _either(condition: Flags, chosen: Feature, other: Feature) -> Feature:
    codes = np.where(condition, chosen.codes, other.codes + len(chosen.values))
    return _each(Feature(codes, chosen.values + other.values), str)


def _joined(separator: str, *features: Feature) -> Feature:
    shape = [max(1, len(feature.values)) for feature in features]
    combined, codes = np.unique(np.ravel_multi_index([it.codes for it in features], shape), return_inverse=True)
    columns: Sequence[list[str]] = [
        [feature.values[code] for code in column.tolist()]
        for feature, column in zip(features, np.unravel_index(combined, shape), strict=True)
    ]
    return Feature(codes.astype(np.int32), tuple(map(separator.join, zip(*columns, strict=True))))


def _distinct(owners: Ints, feature: Feature) -> Listed:
    """Each owner's values, once each and in the order of the alphabet, so that their sum never varies."""
    values, codes = np.unique(np.array(feature.values, object), return_inverse=True)
    count = max(1, len(values))
    pairs = np.unique((owners.astype(np.int64) * count + codes[feature.codes])[owners >= 0])
    return Listed((pairs // count).astype(np.int32), Feature((pairs % count).astype(np.int32), tuple(values)))
