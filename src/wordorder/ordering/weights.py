"""Weights as a hash table, and the features that a domain's members would have in each configuration."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordorder.grammar.preferences import Weights
from wordorder.kernels import Floats, Ints, kernel
from wordorder.ordering.attributes import LISTS, LISTS_OF_PHRASE, LONGEST_LIST, OF_PHRASE, Attributes
from wordorder.ordering.lattice import NONE, PLACE
from wordorder.ordering.templates import (
    ANCHOR,
    ASIDE,
    AUXILIARY,
    DEPENDENT,
    HEAD,
    MOST_SLOTS,
    SPEAKERS,
    parse_template,
)
from wordorder.treebank.features import Feature

Keys = NDArray[np.uint64]

_FACTORS = np.random.default_rng(0).integers(1 << 63, size=MOST_SLOTS + 2, dtype=np.uint64) * np.uint64(2) + np.uint64(
    1
)

# The columns of a weight table, of compiled templates, and of found features
KEY, WEIGHT, NUMBER = range(3)
_TABLE, _ROLE_A, _ROLE_B, SLOTS, LIST_SLOT, FIRST_SLOT = range(6)
TEMPLATE, A, B, LISTED, ROW = range(5)

_UNKNOWN, _AS_HEAD = 0, 1
_CLIMBED_REL = "rel^"


class Model(NamedTuple):
    """Weights for the kernels.

    Attributes:
        templates: [template]: its configuration, how many slots it has, which is a list, and each one's speaker and column.
        table: open addressing, a row per feature. A key is never 0.
    """

    templates: Ints
    table: Floats


class Items(NamedTuple):
    """The attributes of nodes and marks as codes. A list has two columns: where it starts and ends in `entries`.

    Attributes:
        of_phrase: for each column, whether it speaks of the whole phrase, and so not of a head in its own domain.
        governor: each item's governor in the input.
    """

    codes: Ints
    entries: Ints
    of_phrase: Ints
    governor: Ints


class Layout:
    """Templates with a column for each attribute that they use. The first two hold `rel`, plain and after a climb."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self.templates = [parse_template(name) for name in self.names]
        used = {attribute for template in self.templates for _, attribute in template.slots} - {"rel"}
        self.columns = ["rel", _CLIMBED_REL, *(name for name in sorted(used) for _ in range(1 + (name in LISTS)))]
        self.compiled = np.zeros((len(self.names), FIRST_SLOT + 2 * MOST_SLOTS), np.int32)
        for row, (configuration, slots) in zip(self.compiled, self.templates, strict=True):
            listed = next((slot for slot, (_, attribute) in enumerate(slots) if attribute in LISTS), NONE)
            places = [number for who, what in slots for number in (SPEAKERS.index(who), self.columns.index(what))]
            row[: FIRST_SLOT + len(places)] = [*configuration[:3], len(slots), listed, *places]

    def items(self, attributes: Attributes, code_of: Callable[[str], int]) -> Items:
        """The attributes that these templates use, given each value's code."""

        def coded(feature: Feature, suffix: str = "") -> Ints:
            values = [(value.replace(" ", "_") or "_") + suffix for value in feature.values]
            return np.array(list(map(code_of, values)), np.int32)[feature.codes]

        codes, entries = np.empty((len(attributes), len(self.columns)), np.int32), np.empty(0, np.int32)
        for name in dict.fromkeys(self.columns):
            column = self.columns.index(name)
            if name in LISTS:
                owners, feature = attributes.listed(name)
                lengths = np.bincount(owners, minlength=len(codes))
                codes[:, column] = len(entries) + np.cumsum(lengths) - lengths
                codes[:, column + 1] = codes[:, column] + np.minimum(lengths, LONGEST_LIST)
                entries = np.concatenate([entries, coded(feature)])
            else:
                codes[:, column] = coded(attributes["rel"], "^") if name == _CLIMBED_REL else coded(attributes[name])
        of_phrase = np.array([name in OF_PHRASE + LISTS_OF_PHRASE for name in self.columns], np.int32)
        return Items(codes, entries, of_phrase, np.concatenate([attributes.trees.parent, attributes.marks.heads]))


def new_vocabulary() -> dict[str, int]:
    """The codes that every vocabulary starts with."""
    return {"": _UNKNOWN, "head": _AS_HEAD}


class WeightTable:
    """Stored weights, made ready for any treebank. Features are numbered in the order in which they are stored."""

    def __init__(self, weights: Weights) -> None:
        self.layout = Layout(weights)
        self._values = [name for features in weights.values() for name in features]
        self._template = np.repeat(np.arange(len(weights)), [len(features) for features in weights.values()])
        self.weights = np.array([weight for features in weights.values() for weight in features.values()], np.float64)
        parts = pl.Series(self._values, dtype=pl.String).str.split(" ")
        lengths, slots = parts.list.len().to_numpy().astype(np.int64), self.layout.compiled[self._template, SLOTS]
        if (lengths != slots.clip(1)).any() or not (np.abs(self.weights) <= 100).all():
            raise ValueError("a preference does not fit its template, or has a weight beyond 100")
        values = parts.explode().drop_nulls()
        self._vocabulary = new_vocabulary()
        for value in values.unique().to_list():
            self._vocabulary.setdefault(value, len(self._vocabulary))
        codes = np.zeros((len(self._values), MOST_SLOTS), np.uint64)
        in_order = values.cast(pl.Enum(list(self._vocabulary))).to_physical().to_numpy()
        codes[np.arange(MOST_SLOTS) < lengths[:, None]] = in_order
        keys = codes @ _FACTORS[:MOST_SLOTS] + self._template.astype(np.uint64) * _FACTORS[MOST_SLOTS]
        self.model = Model(self.layout.compiled, np.zeros((2 << len(keys).bit_length(), 3)))
        _enter(self.model.table, keys, self.weights)

    def items(self, attributes: Attributes) -> Items:
        """The attributes in this table's codes."""
        return self.layout.items(attributes, lambda value: self._vocabulary.get(value, _UNKNOWN))

    def worded(self, feature: int) -> str:
        """A feature in plain words."""
        return self.layout.templates[self._template[feature]].worded(self._values[feature])


@kernel
def stored_key(key: np.uint64) -> int:
    """A feature's key, mixed and cut to what a float holds exactly."""
    return np.int64(((key ^ (key >> np.uint64(32))) * _FACTORS[MOST_SLOTS + 1]) >> np.uint64(12)) + 1  # type: ignore[return-value]


@kernel
def row_of(table: Floats, key: int) -> int:
    """The row that holds a stored key, or the empty one where it would go."""
    mask = len(table) - 1
    row = key & mask
    while table[row, KEY] != key and table[row, KEY] != 0:
        row = (row + 1) & mask
    return row


@kernel
def describe_members(items: Items, head: int, nodes: Ints, anchor: int) -> Ints:
    """A row of codes for each member as it stands in this domain, then one for the head. The last column is the role."""
    codes, _, of_phrase, governor = items
    size, columns = len(nodes), codes.shape[1]
    members = np.empty((size + 1, columns + 1), np.int32)
    for member in range(size + 1):
        node = nodes[member] if member < size else head
        is_head = member < size and node == head
        for column in range(columns):
            members[member, column] = _AS_HEAD if is_head and of_phrase[column] else codes[node, column]
        if node != head and governor[node] != head:
            members[member, 0] = codes[node, 1]
        around = ASIDE if member != anchor else ANCHOR if is_head else ANCHOR | AUXILIARY
        members[member, columns] = (HEAD if is_head else DEPENDENT) | around
    return members


@kernel
def room_for_features(model: Model, members: int, size: int) -> tuple[NDArray[np.int64], Ints]:
    """Arrays for the keys and the whereabouts of all features that some members of a domain can have."""
    most = members * size * len(model.templates) * LONGEST_LIST
    return np.empty(most, np.int64), np.empty((most, 5), np.int32)


@kernel
def weigh(
    model: Model, members: Ints, entries: Ints, a: int, tables: Floats, keys: NDArray[np.int64], found: Ints, start: int
) -> int:
    """Add the weights of member a's features to the tables, list the features from `start` on, and say where they end."""
    templates, table = model
    size, role, end = len(members) - 1, members.shape[1] - 1, start
    for template in range(len(templates)):
        is_place, wanted = templates[template, _TABLE] == PLACE, templates[template, _ROLE_B]
        if not members[a, role] & templates[template, _ROLE_A] or (is_place and size == 2):
            continue
        listed = templates[template, LIST_SLOT]
        for b in range(wanted if is_place else 0, wanted + 1 if is_place else size):
            if not is_place and (b == a or not members[b, role] & wanted):
                continue
            key, first, last = np.uint64(template) * _FACTORS[MOST_SLOTS], 0, 1
            for slot in range(templates[template, SLOTS]):
                speaker, column = (
                    templates[template, FIRST_SLOT + 2 * slot],
                    templates[template, FIRST_SLOT + 2 * slot + 1],
                )
                row = speaking(speaker, a, b, size)
                if slot == listed:
                    first, last = members[row, column], members[row, column + 1]
                else:
                    key += np.uint64(members[row, column]) * _FACTORS[slot]
            for entry in range(first, last):
                code = 0 if listed == NONE else entries[entry]
                keys[end] = stored_key(key + np.uint64(code) * _FACTORS[max(listed, 0)])
                found[end, TEMPLATE], found[end, A], found[end, B], found[end, LISTED] = template, a, b, code
                end += 1
    for index in range(start, end):
        row = found[index, ROW] = row_of(table, keys[index])
        tables[templates[found[index, TEMPLATE], _TABLE], a, found[index, B]] += table[row, WEIGHT]
    return end


@kernel
def speaking(speaker: int, a: int, b: int, size: int) -> int:
    """The row of `describe_members` that fills a slot."""
    return a if speaker == 0 else min(b, size) if speaker == 1 else size


@kernel
def cell_of(tables: Floats, templates: Ints, found: Ints, index: int) -> float:
    """What the tables hold in the cell of a found feature."""
    return float(tables[templates[found[index, TEMPLATE], _TABLE], found[index, A], found[index, B]])


@kernel
def _enter(table: Floats, keys: Keys, weights: Floats) -> None:
    for number in range(len(keys)):
        key = stored_key(keys[number])
        row = row_of(table, key)
        table[row, KEY], table[row, WEIGHT], table[row, NUMBER] = key, weights[number], number
