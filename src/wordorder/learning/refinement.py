"""The default way to find classes: refine heads and dependents wherever a feature explains the orders left open.

Each round estimates the precedence likelihoods of the present classes, and then asks of every feature value how
much better the orders would be explained if the words with that value were a class of their own. The answer is a
Bayes factor, so a distinction has to pay for itself.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from wordorder.analysis.matching import Matching
from wordorder.domains.classify import AS_HEAD
from wordorder.grammar.classes import WordClass, label
from wordorder.grammar.rules import Description, Element
from wordorder.grammar.settings import Settings
from wordorder.kernels import Flags, Floats, Ints, Longs, kernel
from wordorder.learning.candidates import Candidates
from wordorder.learning.instances import ruled_pairs
from wordorder.learning.likelihoods import KIND, START, Cells, Lineages, lineages, log_odds

ROUNDS = "HDHDHD"
PRIOR_VARIANCE = 4.0
SHARE_AFFECTED = 0.1
VALUE_COST = 1.0
FEATURE_COST = 5.0
HEAD_COST = 5.0
MOST_VALUES = 60
MOST_CLASSES = 600
GROUPS = {}


@dataclass
class Taxonomy:
    """Classes with their subclasses, and the class of each item. An item stays in a class that no subclass takes."""

    of_item: Longs
    classes: list[WordClass]
    parents: list[int] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.parents, self.reasons = [-1] * len(self.classes), [""] * len(self.classes)

    def add(self, parent: int, name: str, value: str, items: Longs, gain: float) -> None:
        self.of_item[items] = len(self.classes)
        self.classes.append(self.classes[parent] | {name: (value,)})
        self.parents.append(parent)
        bits = gain / np.log(2)
        self.reasons.append(
            f"{len(items):,} of {label(self.classes[parent])} are ordered unlike the rest ({bits:,.0f} bits)"
        )

    def path(self, number: int) -> tuple[int, ...]:
        """The class's ancestors and itself. Sorted by path, each subclass follows its parent and its elder sisters."""
        return (*(self.path(self.parents[number]) if self.parents[number] >= 0 else ()), number)


class _Refinement:
    def __init__(self, start: Matching, candidates: Candidates, settings: Settings) -> None:
        self.start, self.candidates, self.settings = start, candidates, settings
        self.descriptions = descriptions = start.applied.rules.descriptions
        self.heads = Taxonomy(start.description.astype(np.int64), [description.head for description in descriptions])
        numbers: dict[tuple[bool, tuple[tuple[str, tuple[str, ...]], ...]], int] = {}  # anchors are never refined
        self.starting = [
            [
                numbers.setdefault((index == 0, (*it.features.items(),)), len(numbers))
                for index, it in enumerate(own.elements)
            ]
            for own in descriptions
        ]
        rows = np.concatenate([[*row, 0] for row in self.starting])
        of_member = rows[start.applied.tables.element_starts[start.description[start.of_member]] + start.element]
        self.members = Taxonomy(of_member, [dict(items) for _, items in numbers])
        self.earlier, self.later, self.part = ruled_pairs(start)

    def described(self) -> tuple[list[Description], Longs]:
        """The present classes as descriptions, and each member's element, numbered through them all."""
        heads, members = self.heads, self.members
        head_of_member = heads.of_item[self.start.of_member]
        seen = np.zeros((len(heads.classes), len(members.classes)), np.bool_)
        seen[head_of_member, members.of_item] = True
        paths = [members.path(number) for number in range(len(members.classes))]
        row = np.zeros(seen.shape, np.int64)
        descriptions, rows = [], 0
        for head in sorted(range(len(heads.classes)), key=heads.path):
            starting = self.starting[heads.path(head)[0]]
            present = {number for leaf in np.flatnonzero(seen[head]) for number in paths[leaf]}
            present |= {
                number for number in starting if not members.classes[number].keys() - {"dist", "head", "anchor"}
            }
            chosen = sorted(present, key=lambda number: (starting.index(paths[number][0]), paths[number]))
            row[head, chosen] = np.arange(rows, rows := rows + len(chosen))
            elements = tuple(Element(members.classes[number], reason=members.reasons[number]) for number in chosen)
            descriptions.append(Description(heads.classes[head], elements, reason=heads.reasons[head]))
        return descriptions, row[head_of_member, members.of_item]

    def surprises(self) -> tuple[Flags, Floats, Longs, Lineages]:
        """The instances of pairs seen in both orders, and how likely the order of each was."""
        descriptions, element = self.described()
        names = lineages(descriptions, self.settings)
        size = len(names.heads)
        first, second = element[self.earlier], element[self.later]
        forward = first <= second
        keys = (np.minimum(first, second) * size + np.maximum(first, second)) * 3 + self.part
        keys, cell = np.unique(keys, return_inverse=True)
        counts = (np.bincount(cell, way, len(keys)) for way in (forward, ~forward))
        cells = Cells(keys % 3, keys // 3 // size, keys // 3 % size, *counts)
        odds, _ = log_odds(cells, names)
        is_open = (((cells.forward > 0) & (cells.backward > 0)) | (np.abs(odds) < 4))[cell]
        likelihood = 1 / (1 + np.exp(np.where(forward, -odds[cell], odds[cell])[is_open]))
        return is_open, likelihood, element, names

    def refine_dependents(self) -> None:
        is_open, likelihood, element, names = self.surprises()
        earlier, later, part = self.earlier[is_open], self.later[is_open], self.part[is_open]
        member, partner = np.append(earlier, later), np.append(later, earlier)
        context = (names.heads[element[member], KIND] * 3 + np.tile(part, 2) << 20) + names.members[
            element[partner], START
        ]
        slope = np.append(1 - likelihood, likelihood - 1)
        places = self.start.places[member]
        kept = places <= AS_HEAD if HEAD_SUB else places < AS_HEAD
        kept &= self.start.anchors[self.start.of_member[member]] != member
        nodes = self.start.domains.nodes
        gains = self._gains(
            self.members, member[kept], nodes, context[kept], slope[kept], self.candidates.for_dependents
        )
        for number in np.flatnonzero((gains > VALUE_COST).any(axis=1)):
            items = np.flatnonzero(self.members.of_item == number)
            worth = self._worth(gains[number], nodes[items]) - self.candidates.value_cost * VALUE_COST
            by_feature = np.add.reduceat(np.maximum(worth, 0), self.candidates.starts[:-1]) - self.candidates.cost
            feature = int(by_feature.argmax())
            if by_feature[feature] > FEATURE_COST and len(self.members.classes) < MOST_CLASSES:
                values = np.arange(*self.candidates.starts[feature : feature + 2])
                for value in values[np.argsort(-worth[values], kind="stable")][
                    : min(MOST_VALUES, (worth[values] > 0).sum())
                ]:
                    self._split(self.members, number, value, items, nodes, gains[number, value])

    def refine_heads(self, most: int) -> None:
        is_open, likelihood, element, names = self.surprises()
        first, second = (names.members[element[members[is_open]], START] for members in (self.earlier, self.later))
        context = (self.part[is_open] << 40) + (np.minimum(first, second) << 20) + np.maximum(first, second)
        slope = np.sign(second - first) * (1 - likelihood)
        domain, nodes = self.start.of_member[self.earlier[is_open]], self.start.domains.heads
        kept = first != second
        gains = self._gains(self.heads, domain[kept], nodes, context[kept], slope[kept], self.candidates.for_heads)
        found = []
        for number, row in enumerate(gains):
            items = np.flatnonzero(self.heads.of_item == number)
            worth = self._worth(row, nodes[items]) - np.repeat(self.candidates.cost, np.diff(self.candidates.starts))
            found.append((-worth.max(), number, int(worth.argmax()), items))
        for worth, number, value, items in sorted(found, key=lambda split: split[:2])[: max(0, most - len(gains))]:
            if -worth > HEAD_COST and self.heads.classes[number]:
                self._split(self.heads, number, value, items, nodes, gains[number, value])

    def _gains(
        self, taxonomy: Taxonomy, items: Longs, nodes: Ints, context: Longs, slope: Floats, usable: Flags
    ) -> Floats:
        """[class, value]: the log Bayes factor for telling the items with that value apart."""
        classes = taxonomy.of_item[items]
        keys = classes << 44 | context
        order = np.argsort(keys)
        starts = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
        gains = np.zeros((len(taxonomy.classes), len(self.candidates.values)))
        _add_evidence(
            gains,
            starts,
            classes[order],
            nodes[items[order]],
            slope[order],
            self.candidates.codes,
            np.flatnonzero(usable),
            PRIOR_VARIANCE,
            SHARE_AFFECTED,
        )
        return gains

    def _worth(self, gains: Floats, nodes: Ints) -> Floats:
        """The gains of values that can become a subclass. The commonest value stays, unless some words have none."""
        candidates = self.candidates
        counts = np.bincount(candidates.codes[nodes].ravel(), minlength=len(gains))
        commonest = np.maximum.reduceat(counts, candidates.starts[:-1])
        stays = np.where(counts[candidates.starts[:-1]] > 0, -1, commonest)
        worth = np.where((counts < LEAST_COUNT) | (counts == np.repeat(stays, np.diff(candidates.starts))), 0, gains)
        worth[candidates.starts[:-1]] = 0
        return worth

    def _split(self, taxonomy: Taxonomy, number: int, value: int, items: Longs, nodes: Ints, gain: float) -> None:
        feature = int(np.searchsorted(self.candidates.starts, value, "right")) - 1
        moving = items[self.candidates.codes[nodes[items], feature] == value]
        taxonomy.add(int(number), self.candidates.names[feature], self.candidates.values[value], moving, gain)


LEAST_COUNT = 2
HEAD_SUB = True


def refined(start: Matching, candidates: Candidates, settings: Settings, most_head_classes: int) -> list[Description]:
    """Descriptions whose heads and elements refine those that the sample was matched with."""
    refinement = _Refinement(start, candidates, settings)
    for step in ROUNDS:
        if step == "H":
            refinement.refine_heads(most_head_classes)
        else:
            refinement.refine_dependents()
    return refinement.described()[0]


@kernel
def _add_evidence(
    gains: Floats,
    starts: Longs,
    classes: Longs,
    nodes: Ints,
    slope: Floats,
    codes: Ints,
    features: Longs,
    prior: float,
    affected: float,
) -> None:
    """Each run of instances is one class against one kind of partner. A value may shift its log-odds, or not."""
    pull, weight, bound = np.zeros(gains.shape[1]), np.zeros(gains.shape[1]), np.zeros(gains.shape[1])
    touched = np.empty(gains.shape[1], np.int64)
    for run in range(len(starts) - 1):
        all_pull, all_weight, count = 0.0, 0.0, 0
        for row in range(starts[run], starts[run + 1]):
            missed = min(abs(slope[row]), 1 - 1e-9)
            curvature, loss = missed * (1 - missed) + 1e-9, -np.log(1 - missed)
            all_pull += slope[row]
            all_weight += curvature
            for feature in features:
                value = codes[nodes[row], feature]
                if weight[value] == 0:
                    touched[count] = value
                    count += 1
                pull[value] += slope[row]
                weight[value] += curvature
                bound[value] += loss
        for index in range(count):
            value = touched[index]
            share = weight[value] / all_weight
            if share < 1 - 1e-9:
                contrast, information = pull[value] - share * all_pull, weight[value] * (1 - share)
                fit = min(contrast * contrast / (2 * (information + 1 / prior)), bound[value] / (1 - share))
                factor = fit - np.log(1 + prior * information) / 2
                gains[classes[starts[run]], value] += factor + np.log(affected + (1 - affected) * np.exp(-factor))
            pull[value], weight[value], bound[value] = 0, 0, 0
