"""The marks of what a learner aims at: the standard analysis, a user's tree, or any parse of the string."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wordorder.clauses.candidates.chart import SOURCE
from wordorder.clauses.candidates.search import Forest, Workspace, expected_marks, lightest, optimise, workspace_for
from wordorder.clauses.candidates.structures import Tree, mother_of
from wordorder.clauses.candidates.unpacking import Derivation, Unpacker
from wordorder.clauses.constraints.marking import forest_of
from wordorder.clauses.constraints.standard import STANDARD_ANALYSIS
from wordorder.clauses.extraction.clauses import Clauses
from wordorder.clauses.xbar import Slot
from wordorder.delimited import read_records, whole_number
from wordorder.errors import InputError
from wordorder.numerics.kernels import TRUE, Floats, Longs, lean_kernel
from wordorder.output import PathLike

_LEAF = re.compile(r"\[\S+ (\d+)\]")
_AS_LISTED = "Write trees as `wordorder clauses list --trees` does."


class Target(NamedTuple):
    """A tree in brackets with the ids of head words as leaves, and where it was read."""

    tree: str
    file: PathLike | None = None
    line: int | None = None


Targets = Mapping[tuple[str, int], Target]
TargetSource = PathLike | Mapping[tuple[str, int], str | Tree]


def read_targets(source: TargetSource) -> Targets:
    """Targets under (sent_id, head), from a mapping or from a table with the columns sent_id, head and tree."""
    if isinstance(source, Mapping):
        return {
            key: Target(tree.bracketed(ids=True) if isinstance(tree, Tree) else tree) for key, tree in source.items()
        }
    targets: dict[tuple[str, int], Target] = {}
    for line, row in read_records(source, ("sent_id", "head", "tree")):
        key = row["sent_id"], whole_number(row["head"], source, line)
        if row["tree"] and targets.setdefault(key, Target(row["tree"], source, line)).tree != row["tree"]:
            raise InputError("this clause has had another tree before", "Give each clause one.", source, line)
    return targets


def standard_trees(clauses: Clauses) -> Iterator[Tree]:
    """Each clause's standard analysis."""
    rules = forest_of(clauses, STANDARD_ANALYSIS)
    work, ranking = workspace_for(rules), np.arange(len(STANDARD_ANALYSIS))
    for clause in range(len(clauses)):
        unpacker = Unpacker(clauses, rules, clause, work)
        yield unpacker.tree(unpacker.found(optimise(rules, clause, ranking, True, work, 0.0)))


def standard_marks(clauses: Clauses, forest: Forest, chosen: Longs) -> Floats:
    """The marks of the chosen clauses' standard analyses."""
    rules, work = forest_of(clauses, STANDARD_ANALYSIS), workspace_for(forest)
    ranking, marks = np.arange(len(STANDARD_ANALYSIS)), np.empty((len(chosen), forest.bounds.shape[1]))
    for clause, row in zip(chosen.tolist(), marks, strict=True):
        expected_marks(forest, clause, optimise(rules, clause, ranking, True, work, 0.0), work, row)
    return marks


def given_marks(clauses: Clauses, forest: Forest, chosen: Longs, targets: Targets) -> Floats:
    """The marks of the trees that the user gives for the chosen clauses."""
    work, keys, marks = workspace_for(forest), clauses.table.select("sent_id", "head").rows(), []
    for clause in chosen.tolist():
        unpacker, target = Unpacker(clauses, forest, clause, work), targets[keys[clause]]
        path = _path_of(unpacker, target.tree)
        if path is None:
            sent_id, head = keys[clause]
            cause = f"the tree for word {head} of sentence {sent_id} is no analysis of that clause"
            raise InputError(
                cause, f"It needs all units, in the corpus's order. {_AS_LISTED}", target.file, target.line
            )
        marks.append(unpacker.marks(path))
    return np.array(marks)


def _path_of(unpacker: Unpacker, brackets: str) -> Derivation | None:
    """The parse that is written so. Each rule takes its share off both ends of the text."""
    branches, _ = unpacker.branches(parsing=True)
    spaced = " ".join(brackets.replace("[", " [").replace("]", "] ").split())
    stack: list[tuple[Derivation, int, str]] = [
        ((), max(branches), _LEAF.sub(_without_function, spaced).replace(" ", ""))
    ]
    while stack:
        path, state, text = stack.pop()
        if not state and not text:
            return path
        for edge, target in branches.get(state, ()):
            start, end = _ends(unpacker, edge)
            if text.startswith(start) and text[len(start) :].endswith(end):
                stack.append(((*path, edge), target, text[len(start) : len(text) - len(end)]))
    return None


def _without_function(leaf: re.Match[str]) -> str:
    return f"<{leaf[1]}>"


def _ends(unpacker: Unpacker, edge: int) -> tuple[str, str]:
    for step, unit in unpacker.steps([edge]):
        if isinstance(step, Slot) and step.position == "host":
            break
        if isinstance(step, Slot):
            leaf = f"<{unpacker.leaves[unit].word}>"
            return (f"[{mother_of(step)}", f"{leaf}]") if step.side == "right" else (f"[{mother_of(step)}{leaf}", "]")
        if step.missing != "projection":
            return f"[{mother_of(step)}", "]"
    return "", ""


def most_marks(forest: Forest) -> Floats:
    """For each clause and constraint, the most marks that any parse of the observed string has."""
    most, work = np.zeros(forest.bounds.shape), workspace_for(forest)
    weights = np.zeros(forest.bounds.shape[1])
    for clause, row in enumerate(most):
        _most_marks(forest, clause, weights, work, row)
    return most


@lean_kernel
def _most_marks(forest: Forest, clause: int, weights: Floats, work: Workspace, most: Floats) -> None:
    root = forest.edges[forest.spans[clause, 0], SOURCE]
    for k in range(len(most)):
        if forest.bounds[clause, k]:
            weights[k] = -1.0
            lightest(forest, clause, weights, TRUE, work)
            most[k], weights[k] = -work.cost[root], 0.0
