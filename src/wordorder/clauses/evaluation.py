"""Kuhn's table 23: how acceptable the predicted orders are, and how often subject and object are told apart."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Unpack

import numpy as np
import polars as pl

from wordorder.clauses.application import AppliedGrammar
from wordorder.clauses.constraints.constraint import ConstraintSource, own_constraints
from wordorder.clauses.extraction.clauses import Clauses
from wordorder.clauses.extraction.instances import Instances, extract
from wordorder.clauses.inputs import PERIPHERAL
from wordorder.clauses.learner import learn
from wordorder.clauses.learning.settings import SCHEMES, Options, TargetScheme, settings_for
from wordorder.clauses.learning.targets import TargetSource
from wordorder.delimited import read_records, whole_number
from wordorder.errors import InputError, known_options_only
from wordorder.numerics.kernels import Flags, Longs
from wordorder.output import PathLike
from wordorder.render.tables import Cell, Printable, Table
from wordorder.text import counted
from wordorder.treebank.corpus import TreebankSource, as_corpus, held_out
from wordorder.treebank.table import Treebank

_HELD_OUT = 5  # without a test treebank, every fifth sentence
_ORDERS = {
    "acceptable": "among the orders listed as acceptable",
    "exact": "the corpus's own order, in clauses of three or more units",
    "verb second": "the finite verb, in declarative main clauses with a subject",
    "verb last": "the finite verb, after a complementiser; clauses and peripheral units aside",
}
_READINGS = {
    "ambiguous": "where case leaves the reading open, in the corpus's own mix",
    "balanced": "all transitive clauses with case hidden, subject-first and object-first weighted equally",
}


class Score(NamedTuple):
    """A percentage, and the number of clauses behind it."""

    percent: float | None
    clauses: int


class AcceptableOrders(NamedTuple):
    """A clause's units as rows of the word table, and its acceptable orders as those units' numbers from 1."""

    rows: list[int]
    orders: list[tuple[int, ...]]


@dataclass(frozen=True, repr=False)
class ClauseEvaluation(Printable):
    """`runs[scheme]` has each seed's scores by measure; `baseline` those of always guessing subject first."""

    runs: dict[str, list[dict[str, Score]]]
    baseline: dict[str, Score]

    def mean(self, scheme: str, measure: str) -> float | None:
        """A percentage, averaged over the seeds."""
        found = self._percents(scheme, measure)
        return statistics.fmean(found) if found else None

    def _percents(self, scheme: str, measure: str) -> list[float]:
        return [percent for run in self.runs[scheme] if (percent := run[measure].percent) is not None]

    def tables(self) -> list[Table]:
        baseline: list[Cell] = [
            "subject first",
            *(cell for name in _READINGS for cell in (self.baseline[name].percent, None)),
        ]
        return [self._half("Orders of unseen clauses", _ORDERS), self._half("Subject or object", _READINGS, baseline)]

    def _half(self, title: str, measures: dict[str, str], *more: list[Cell]) -> Table:
        runs = next(iter(self.runs.values()))
        names, rows = [name for name in measures if name in runs[0]], list[list[Cell]]()
        for scheme in self.runs:
            rows.append([scheme])
            for name in names:
                found = self._percents(scheme, name)
                rows[-1] += [self.mean(scheme, name), statistics.stdev(found) if len(found) > 1 else None]
        columns = ["scheme", *(column for name in names for column in (name, "sd"))]
        notes = [f"{name}: {measures[name]} ({counted(runs[0][name].clauses, 'clause')})" for name in names]
        return Table(f"{title}, per cent over {counted(len(runs), 'seed')}", columns, [*rows, *more], notes, decimals=1)


@known_options_only
def evaluate(
    source: TreebankSource | Instances,
    test: TreebankSource | None = None,
    *,
    acceptable: PathLike | None = None,
    schemes: Sequence[TargetScheme] = SCHEMES,
    seeds: int = 3,
    constraints: ConstraintSource = (),
    without: Iterable[str] = (),
    targets: TargetSource | None = None,
    **options: Unpack[Options],
) -> ClauseEvaluation:
    """Learn under each scheme with several seeds, and score on `test`, or else on every fifth sentence.

    `acceptable` is a table of the test treebank's acceptable orders. The other arguments are those of `learn`.
    """
    if acceptable is not None and test is None:
        raise InputError("acceptable orders belong to a test treebank", "Give that too.", acceptable)
    if seeds < 1 or not schemes:
        raise InputError("an evaluation needs at least one seed and one scheme")
    seed, settings = options.get("seed", 0), {scheme: options.copy() for scheme in schemes}
    settings.get("supervised", Options()).pop("open_functions", None)
    for scheme, each in settings.items():
        settings_for(scheme, each)
    if test is not None:
        testing = Treebank.concat(as_corpus(test))
    elif isinstance(source, Instances):
        raise InputError("extracted clauses need a test treebank", "Give that too.")
    else:
        source, testing = held_out(source, _HELD_OUT)
    listed = None if acceptable is None else _read_acceptable(acceptable, testing)
    instances = source if isinstance(source, Instances) else extract(source, seed=seed)
    own, without = own_constraints(constraints), list(without)
    runs: dict[str, list[dict[str, Score]]] = {scheme: [] for scheme in settings}
    for scheme, each in settings.items():
        for run in range(seed, seed + seeds):
            given, each["seed"] = targets if scheme == "supervised" else None, run
            grammar = learn(instances, scheme=scheme, constraints=own, without=without, targets=given, **each)
            applied = AppliedGrammar(grammar.stored, grammar.constraints, testing, run, texts=False)
            scores, baseline = reading_scores(applied)
            runs[scheme].append(order_scores(applied, listed) | scores)
    return ClauseEvaluation(runs, baseline)


def _score(right: Any) -> Score:
    return Score(100 * float(np.mean(right)) if len(right) else None, len(right))


def order_scores(applied: AppliedGrammar, listed: list[AcceptableOrders] | None = None) -> dict[str, Score]:
    """How the predicted orders compare with the acceptable ones and the corpus's, and where they put the verb."""
    clauses, place, scores = applied.clauses, applied.places, {}
    if listed is not None:
        new_place = np.argsort(applied.word_order())
        scores["acceptable"] = _score([tuple(np.argsort(new_place[rows]) + 1) in orders for rows, orders in listed])
    is_exact = np.bincount(clauses.clause, place != clauses.place, len(clauses)) == 0
    chunks = np.bincount(clauses.clause, clauses.side_of_host(clauses.place) == 0, len(clauses))
    proper = ~pl.col("function").is_in(PERIPHERAL) & pl.Series(clauses.side_of_host(place) == 0)
    verb = pl.col("finite") & (pl.col("kind") != "phrase")
    is_finite = clauses.count(verb) == 1
    other_type = pl.any_horizontal("subordinate", "embedded", "conjunct", "question", "imperative")
    is_main = clauses.table.select(pl.col("has_subject") & ~other_type).to_series().to_numpy()
    before = _preceding(clauses, place, proper, verb)
    after = _preceding(clauses, place, verb, proper & ~pl.col("clausal"))
    return scores | {
        "exact": _score(is_exact[chunks >= 3]),
        "verb second": _score(before[is_finite & is_main] == 1),
        "verb last": _score(after[is_finite & clauses.table["has_complementiser"].to_numpy()] == 0),
    }


def _preceding(clauses: Clauses, place: Longs, early: pl.Expr, late: pl.Expr) -> Longs:
    """For each clause, how many pairs of an early and a late unit stand in that order."""
    first, second = clauses.pairs
    holds = clauses.where(early)[first] & clauses.where(late)[second] & (place[first] < place[second])
    return np.bincount(clauses.clause[first[holds]], minlength=len(clauses))


def reading_scores(applied: AppliedGrammar) -> tuple[dict[str, Score], dict[str, Score]]:
    """How often interpretive optimisation finds the subject, and how often the first argument is it.

    No constraint sees the case of an argument, and a relation is swapped along with its function. A reflexive
    object would give the reading away, so its clause does not count.
    """
    subject, obj = (pl.col("function") == name for name in ("subject", "object"))
    plain, everything = ~pl.col("clausal") & ~pl.col("reflexive"), applied.clauses
    is_transitive = np.all(
        [everything.count(test) == 1 for test in (subject, obj, subject & plain, obj & plain)], axis=0
    )
    clauses = everything.take(is_transitive)
    _, _, permitted, shares = applied.interpreted(clauses, ("subject", "object"), case=False)
    is_open = permitted[::2] & permitted[1::2]
    subject_first = _preceding(clauses, clauses.place, subject, obj) == 1
    right = (1 + np.sign(shares[::2] - shares[1::2])) / 2
    return _told_apart(right, is_open, subject_first), _told_apart(subject_first, is_open, subject_first)


def _told_apart(right: np.ndarray, is_open: Flags, subject_first: Flags) -> dict[str, Score]:
    usual, rare = _score(right[subject_first]).percent, _score(right[~subject_first]).percent
    balanced = None if usual is None or rare is None else (usual + rare) / 2
    return {"ambiguous": _score(right[is_open]), "balanced": Score(balanced, len(right))}


def _read_acceptable(path: PathLike, treebank: Treebank) -> list[AcceptableOrders]:
    positions, listed = {sent_id: at for at, sent_id in enumerate(treebank.sentences["sent_id"])}, []
    for line, row in read_records(path, ("position|sent_id", "units", "acceptable")):
        at = whole_number(row["position"], path, line) if "position" in row else positions.get(row["sent_id"], -1)
        ids = [whole_number(cell, path, line) for cell in row["units"].split()]
        if not (0 <= at < len(treebank) and ids and all(1 <= word <= len(treebank[at]) for word in ids)):
            raise InputError(
                "the test treebank has no such sentence or word", "Check that it is the right one.", path, line
            )
        written = [order.split("-") if "-" in order else list(order) for order in row["acceptable"].split()]
        orders = [tuple(whole_number(cell, path, line) for cell in order) for order in written]
        if not orders or any(sorted(order) != list(range(1, len(ids) + 1)) for order in orders):
            raise InputError("an order must name each unit once", "Write orders as in: 123 321.", path, line)
        listed.append(AcceptableOrders([int(treebank.starts[at]) + word - 1 for word in ids], orders))
    return listed
