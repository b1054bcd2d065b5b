"""Weights as a hash table, and the features that a domain's members would have in each configuration."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordorder.grammar.preferences import Weights
from wordorder.kernels import Flags, Floats, Ints, kernel, lean_kernel
from wordorder.ordering.attributes import LISTS, LISTS_OF_PHRASE, LONGEST_LIST, OF_PHRASE, Attributes
from wordorder.ordering.lattice import NONE, PLACE
from wordorder.ordering.templates import (
    ANCHOR,
    ASIDE,
    AUXILIARY,
    DEPENDENT,
    HEAD,
    INNER,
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
_TABLE, _ROLE_A, _ROLE_B, _ABOUT, SLOTS, LIST_SLOT, FIRST_SLOT = range(7)
TEMPLATE, A, B, LISTED, ROW = range(5)

_BOTH, _A_ALONE, _B_ALONE, _A_PLACED = range(4)  # whom a template speaks of
_UNKNOWN, _AS_HEAD = 0, 1
_CLIMBED_REL = "rel^"


class Model(NamedTuple):
    """Weights for the kernels.

    Attributes:
        templates: [template]: its configuration, its number of slots, which is a list, each one's speaker and column.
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
    outer: Flags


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
            speakers = {speaker for speaker, _ in slots}
            about = _A_ALONE if "b" not in speakers else _BOTH if "a" in speakers else _B_ALONE
            about = (
                _A_PLACED
                if configuration.table == PLACE
                else _BOTH
                if configuration.b in (HEAD, ANCHOR, AUXILIARY)
                else about
            )
            row[: FIRST_SLOT + len(places)] = [*configuration[:3], about, len(slots), listed, *places]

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
        return Items(
            codes,
            entries,
            of_phrase,
            np.concatenate([attributes.trees.parent, attributes.marks.heads]),
            attributes.outer,
        )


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
        return self.layout.templates[int(self._template[feature])].worded(self._values[feature])


@lean_kernel
def stored_key(key: np.uint64) -> int:
    """A feature's key, mixed and cut to what a float holds exactly."""
    return np.int64(((key ^ (key >> np.uint64(32))) * _FACTORS[MOST_SLOTS + 1]) >> np.uint64(12)) + 1  # type: ignore[return-value]


@lean_kernel
def row_of(table: Floats, key: int) -> int:
    """The row that holds a stored key, or the empty one where it would go."""
    mask = len(table) - 1
    row = key & mask
    while table[row, KEY] != key and table[row, KEY] != 0:
        row = (row + 1) & mask
    return row


@kernel
def describe_members(items: Items, head: int, nodes: Ints, anchor: int) -> Ints:
    """A row of codes for each member as it stands in this domain, then one for the head. The last code is the role."""
    codes, _, of_phrase, governor, outer = items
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
        members[member, columns] = (HEAD if is_head else DEPENDENT) | around | INNER * (is_head or not outer[node])
    return members


@kernel
def inner_members(members: Ints) -> Flags:
    """For each described member, whether it counts when places are numbered."""
    inner = np.empty(len(members) - 1, np.bool_)
    for member in range(len(inner)):
        inner[member] = members[member, -1] & INNER != 0
    return inner


@kernel
def room_for_features(model: Model, members: int, size: int) -> tuple[NDArray[np.int64], Ints]:
    """Arrays for the keys and the whereabouts of all features that some members of a domain can have."""
    most = members * size * len(model.templates) * LONGEST_LIST
    return np.empty(most, np.int64), np.empty((most, 5), np.int32)


@lean_kernel
def weigh(
    model: Model, members: Ints, entries: Ints, a: int, tables: Floats, keys: NDArray[np.int64], found: Ints, start: int
) -> int:
    """Add the weights of a member's features to the tables. List them from `start` on, and say where they end.

    A feature that speaks of only one of two members is listed once, with `NONE` for the other.
    """
    templates, table = model
    size, role, end = len(members) - 1, members.shape[1] - 1, start
    roles = 0
    for b in range(size):
        roles |= members[b, role] if b != a else 0
    for template in range(len(templates)):
        own, wanted, about = templates[template, _ROLE_A], templates[template, _ROLE_B], templates[template, _ABOUT]
        if about == _B_ALONE:
            own, wanted = wanted, own
        if not members[a, role] & own or (size == 2 if about == _A_PLACED else not roles & wanted):
            continue
        listed = templates[template, LIST_SLOT]
        for b in range(size if about == _BOTH else 1):
            if about == _BOTH and (b == a or not members[b, role] & wanted):
                continue
            row, column = (a, b) if about == _BOTH else (NONE, a) if about == _B_ALONE else (a, NONE)
            key, first, last = np.uint64(template) * _FACTORS[MOST_SLOTS], 0, 1
            for slot in range(templates[template, SLOTS]):
                member = speaking(templates[template, FIRST_SLOT + 2 * slot], row, column, size)
                attribute = templates[template, FIRST_SLOT + 2 * slot + 1]
                if slot == listed:
                    first, last = members[member, attribute], members[member, attribute + 1]
                else:
                    key += np.uint64(members[member, attribute]) * _FACTORS[slot]
            for entry in range(first, last):
                code = 0 if listed == NONE else entries[entry]
                keys[end] = stored_key(key + np.uint64(code) * _FACTORS[max(listed, 0)])
                found[end, TEMPLATE], found[end, A], found[end, B], found[end, LISTED] = template, row, column, code
                end += 1
    # A first look without branches lets the processor wait for many rows at once.
    for index in range(start, end):
        row = keys[index] & (len(table) - 1)
        found[index, ROW] = row - len(table) * (table[row, KEY] != keys[index]) * (table[row, KEY] != 0)
    for index in range(start, end):
        if found[index, ROW] < 0:
            found[index, ROW] = row_of(table, keys[index])
    for index in range(start, end):
        if table[found[index, ROW], WEIGHT] != 0:
            visit_cells(tables, templates, members, found, index, table[found[index, ROW], WEIGHT])
    return end


@lean_kernel
def speaking(speaker: int, a: int, b: int, size: int) -> int:
    """The row of `describe_members` that fills a slot."""
    return a if speaker == 0 else b if speaker == 1 else size


@lean_kernel
def visit_cells(tables: Floats, templates: Ints, members: Ints, found: Ints, index: int, amount: float) -> float:
    """Add an amount to each cell that a found feature belongs to, and say what they held together."""
    template, a, b, role = found[index, TEMPLATE], found[index, A], found[index, B], members.shape[1] - 1
    table, about, total = templates[template, _TABLE], templates[template, _ABOUT], 0.0
    if about == _BOTH or about == _A_PLACED:  # noqa: SIM109
        column = b if about == _BOTH else templates[template, _ROLE_B]
        total = tables[table, a, column]
        tables[table, a, column] += amount
        return float(total)
    wanted = templates[template, _ROLE_B if about == _A_ALONE else _ROLE_A]
    for other in range(len(members) - 1):
        row, column = (np.int64(a), other) if about == _A_ALONE else (other, np.int64(b))
        if row != column and members[other, role] & wanted:
            total += tables[table, row, column]
            tables[table, row, column] += amount
    return float(total)


@lean_kernel
def _enter(table: Floats, keys: Keys, weights: Floats) -> None:
    for number in range(len(keys)):
        key = stored_key(keys[number])
        row = row_of(table, key)
        table[row, KEY], table[row, WEIGHT], table[row, NUMBER] = key, weights[number], number
