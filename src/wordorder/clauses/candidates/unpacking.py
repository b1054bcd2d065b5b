"""Single candidates, unpacked from a clause's chart."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wordorder.clauses.candidates.chart import SITE, SOURCE, TARGET, UNIT, step_at
from wordorder.clauses.candidates.search import Forest, Workspace, enter, expected_marks, order_code
from wordorder.clauses.candidates.structures import Step, Tree, f_structure, label_of, tree_of
from wordorder.clauses.extraction.clauses import Clauses
from wordorder.clauses.xbar import Slot
from wordorder.numerics.kernels import Floats

Derivation = tuple[int, ...]  # rows of `Forest.edges`, from the root down


class Candidate(NamedTuple):
    """An analysis: a c-structure, the f-structure that it maps to, and the constraints' marks where it has any.

    `order` has the ids of the units' head words, from left to right.
    """

    tree: Tree
    f_structure: dict[str, Any]
    marks: dict[str, int]
    order: tuple[int, ...]

    @property
    def string(self) -> str:
        """The words, from left to right."""
        return " ".join(leaf.text for leaf in self.tree.leaves())


class Unpacker:
    """The paths through one clause's chart, and what they stand for."""

    def __init__(self, clauses: Clauses, forest: Forest, clause: int, work: Workspace) -> None:
        self.clauses, self.forest, self.clause, self.work = clauses, forest, clause, work
        self.type, self.units = clauses.input_of(clause)

    @cached_property
    def leaves(self) -> list[Tree]:
        """Each unit as a leaf."""
        rows = self.clauses.units.slice(int(self.clauses.starts[self.clause]), len(self.units))
        texts = rows["text"] if "text" in rows.columns else rows["lemma"]
        return [Tree(label_of(unit), (), *row) for unit, *row in zip(self.units, rows["word"], texts, strict=True)]

    def branches(self, parsing: bool) -> tuple[dict[int, list[tuple[int, int]]], int]:
        """From the root's state down: each state's (edge, next state) that lead to a tree; and the number of trees."""
        live = self.work.live[: enter(self.forest, self.clause, parsing, self.work)][::-1]
        edges = self.forest.edges[live]
        branches: dict[int, list[tuple[int, int]]] = {}
        trees = {0: 1}
        for edge, source, target in zip(
            live.tolist(), edges[:, SOURCE].tolist(), edges[:, TARGET].tolist(), strict=True
        ):
            if target in trees:
                branches.setdefault(source, []).append((edge, target))
                trees[source] = trees.get(source, 0) + trees[target]
        return branches, trees[max(trees)]

    def paths(self, parsing: bool) -> Iterator[Derivation]:
        """Every candidate or, when parsing, every analysis of the observed string."""
        branches, _ = self.branches(parsing)
        stack: list[tuple[Derivation, int]] = [((), max(branches))]
        while stack:
            path, state = stack.pop()
            if state:
                stack += [((*path, edge), target) for edge, target in branches[state]]
            else:
                yield path

    def found(self, length: int) -> Derivation:
        """The path that a search has just left."""
        return tuple(self.work.live[:length].tolist())

    def steps(self, path: Sequence[int]) -> list[Step]:
        """The slots and gaps along a path."""
        rows = self.forest.edges[list(path)].tolist()
        return [(step, row[UNIT]) for row in rows if (step := step_at(row[SITE]))]

    def tree(self, path: Derivation) -> Tree:
        """A path's c-structure."""
        steps, leaves = self.steps(path), self.leaves.copy()
        for step, unit in reversed(steps):
            if isinstance(step, Slot) and step.position == "host":
                host = self.forest.hosts[self.clause, unit]
                texts = leaves[host].text, leaves[unit].text
                leaves[host] = leaves[host]._replace(text=" ".join(texts if step.side == "right" else texts[::-1]))
        return tree_of(steps, leaves)

    def order(self, code: int) -> tuple[int, ...]:
        """The head words' ids in the order that has this code."""
        return tuple(self.leaves[code >> 4 * place & 15].word for place in range(len(self.leaves)))

    def marks(self, path: Derivation) -> Floats:
        """A path's marks under each constraint."""
        marks = np.empty(self.forest.bounds.shape[1])
        self.work.live[: len(path)], self.work.odds[: len(path)] = path, 1.0
        expected_marks(self.forest, self.clause, len(path), self.work, marks)
        return marks

    def candidate(self, path: Derivation, constraints: Sequence[str]) -> Candidate:
        """All that a path stands for."""
        steps, texts = self.steps(path), [leaf.text for leaf in self.leaves]
        marks = {name: int(count) for name, count in zip(constraints, self.marks(path), strict=True) if count}
        order = self.order(order_code(self.forest, self.clause, np.array(path, np.uint32), len(path)))
        return Candidate(self.tree(path), f_structure(self.type, self.units, texts, steps), marks, order)
