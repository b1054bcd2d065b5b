"""A grammar applied to the clauses of a treebank: their orders, verdicts, readings and tableaux."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from wordorder.clauses.candidates.search import Forest, best, best_parses, workspace_for
from wordorder.clauses.candidates.unpacking import Unpacker
from wordorder.clauses.competition import Competition
from wordorder.clauses.constraints.constraint import Constraint
from wordorder.clauses.constraints.marking import forest_of
from wordorder.clauses.extraction.clauses import Clauses, clauses_of
from wordorder.clauses.extraction.lexicon import permitted_readings, with_habits
from wordorder.clauses.extraction.segmentation import NONE, Segmentation
from wordorder.clauses.inputs import CORE, Function
from wordorder.clauses.learning.gla import TrainingData
from wordorder.clauses.learning.prediction import (
    EVALUATIONS,
    best_orders,
    likeliest_orders,
    log_probabilities,
    reading_shares,
    winning_orders,
)
from wordorder.clauses.ordering import word_order
from wordorder.clauses.stored import StoredGrammar
from wordorder.errors import InputError
from wordorder.numerics.kernels import Flags, Floats, Longs
from wordorder.ot.tableaux import Tableaux
from wordorder.progress import note
from wordorder.render.judgements import ClauseJudgement
from wordorder.render.tables import Cell, Table, yes_or_no
from wordorder.text import counted
from wordorder.treebank.table import Treebank

MOST_EXPORTED = 500_000
_MOST_UNITS_EXPORTED = 7


class AppliedGrammar:
    """The clauses of one treebank under one grammar. `texts` keeps the units' words, to show them."""

    def __init__(
        self,
        stored: StoredGrammar,
        constraints: Sequence[Constraint],
        treebank: Treebank,
        seed: int,
        texts: bool = True,
    ) -> None:
        self.ranking, self.lexicon, self.constraints, self.seed = stored.ranking, stored.lexicon, constraints, seed
        self.parts, self._format_1 = Segmentation(treebank, stored.format_1), stored.format_1
        clauses, self._rows = clauses_of(self.parts, texts)
        self.clauses = with_habits(clauses, stored.lexicon)

    @cached_property
    def forest(self) -> Forest:
        """The candidates of all clauses."""
        return forest_of(self.clauses, self.constraints)

    @cached_property
    def places(self) -> Longs:
        """Each unit's place in the order that the grammar prefers for its clause."""
        if self.ranking.model == "maxent" and not self._format_1:
            return self.clauses.places_in(likeliest_orders(self.clauses, self.forest, self.ranking, self.seed))
        return self.clauses.places_in(best_orders(self.forest, self.ranking, self.seed))

    def word_order(self) -> Longs:
        """The rows of the word table in the preferred order."""
        rows, follows = self._rows["row"].to_numpy(), self._rows["follows"].to_numpy()
        side, given = map(self.clauses.side_of_host, (self.places, self.clauses.place))
        in_host = ((side > 0) & (side == given))[rows] & (self.parts.host != NONE)  # such a chunk is left as it is
        return word_order(self.parts, self.places[rows] * len(rows) + follows, in_host)

    def competitions(self) -> list[Competition]:
        """A competition for each clause."""
        return [
            Competition(self.clauses, at, self.constraints, self.ranking, self.seed, not self._format_1)
            for at in range(len(self.clauses))
        ]

    def judgements(self) -> Iterator[ClauseJudgement]:
        """For each clause, the probability of its order, and what speaks against it where another is preferred."""
        clauses, is_exact = self.clauses, self.ranking.model == "maxent"
        found = zip(
            clauses.table.select("sent_id", "head").rows(),
            clauses.strings(clauses.place),
            clauses.strings(self.places),
            self._probabilities().tolist(),
            self._objections(),
            strict=True,
        )
        for (sent_id, head), text, preferred, probability, objection in found:
            is_best, reason = text == preferred, "" if text == preferred else objection
            yield ClauseJudgement(
                sent_id,
                text,
                True,
                probability,
                math.log(max(probability, 1e-300)),
                is_exact,
                is_best,
                preferred,
                reason,
                head=head,
            )

    def _probabilities(self) -> Floats:
        """An order that wins no evaluation may yet be possible, and counts as winning half a one."""
        clauses = self.clauses
        if self.ranking.model == "maxent":
            return np.asarray(np.exp(log_probabilities(clauses, self.forest, self.ranking, [clauses.orders])[0]))
        winners = winning_orders(self.forest, self.ranking, self.seed, not self._format_1)
        wins = [np.sum(codes == order) for codes, order in zip(winners, clauses.orders, strict=True)]
        return np.maximum(wins, 0 if self._format_1 else 0.5) / EVALUATIONS

    def _objections(self) -> list[str]:
        """The highest constraint that favours the best tree of the preferred order over that of the observed one."""
        rival = self.forest._replace(observed=self.clauses.preceding(self.places))
        is_worse = best_parses(self.forest, self.ranking) > best_parses(rival, self.ranking)
        against = np.where(is_worse, np.array(self.ranking.values), -np.inf)
        return [self.ranking.constraints[row.argmax()] if np.isfinite(row.max()) else "" for row in against]

    def interpreted(
        self, clauses: Clauses, functions: Sequence[Function], case: bool
    ) -> tuple[Clauses, Longs, Flags, Floats]:
        """The readings of some clauses, where each clause's begin, which of them case permits, and their shares."""
        readings, starts = clauses.readings(functions)
        permitted = permitted_readings(readings, starts, self.lexicon)
        training = TrainingData(starts, permitted | (not case), clauses.orders)
        shares = reading_shares(forest_of(readings, self.constraints), training, self.ranking, self.seed)
        return readings, starts, permitted, shares

    def readings(self, case: bool) -> Table:
        """The readings of each clause that has several."""
        clauses = self.clauses.take(self.clauses.count(pl.col("function").is_in(CORE) & ~pl.col("clausal")) > 1)
        readings, starts, permitted, shares = self.interpreted(clauses, CORE, case)
        is_core = pl.col("function").is_in(CORE) & ~pl.col("clausal")
        dealt = readings.units.filter(is_core).sort("clause", "word").group_by("clause", maintain_order=True)
        labels = dealt.agg(pl.format("{}: {}", "function", "text").str.join("; "))["function"].to_list()
        keys, strings, annotated = (
            readings.table.select("sent_id", "head").rows(),
            readings.strings(readings.place),
            set(starts.tolist()),
        )
        rows: list[list[Cell]] = [
            [
                *keys[at],
                strings[at],
                labels[at],
                float(shares[at]),
                yes_or_no(permitted[at]),
                yes_or_no(at in annotated),
            ]
            for at in range(len(readings))
        ]
        columns = ["sent_id", "head", "clause", "reading", "share", "case allows", "annotated"]
        return Table(f"The readings of {counted(len(clauses), 'clause')} with several arguments", columns, rows)

    def tableaux(self, most_candidates: int, hidden: bool) -> Tableaux:
        """Every candidate of each clause that has at most so many. The observed string's best parse has frequency 1."""
        unpackers, blocks, labels, strings, counts, inputs = self._exportable(most_candidates), [], [], [], [], []
        for unpacker in unpackers:
            paths = list(unpacker.paths(parsing=False))
            trees = list(map(unpacker.tree, paths))
            key = self.clauses.table.select("sent_id", "head").row(unpacker.clause)
            inputs.append("{}:{}".format(*key))
            blocks.append(np.array(list(map(unpacker.marks, paths))))
            labels.append(list(map(str, trees)))
            strings.append([" ".join(leaf.text for leaf in tree.leaves()) for tree in trees])
            parse = unpacker.found(best(self.forest, unpacker.clause, self.ranking, True, unpacker.work))
            counts.append([path == parse for path in paths])
        return Tableaux.from_arrays(
            blocks,
            counts,
            constraints=self.ranking.constraints,
            inputs=inputs,
            candidates=labels,
            overt=strings if hidden else None,
        )

    def _exportable(self, most: int) -> list[Unpacker]:
        clauses, work, sizes = self.clauses, workspace_for(self.forest), dict[tuple[int, ...], int]()
        for clause, shape in enumerate(clauses.shapes):
            if shape not in sizes and 1 < len(shape) <= _MOST_UNITS_EXPORTED:
                sizes[shape] = Unpacker(clauses, self.forest, clause, work).branches(parsing=False)[1]
        chosen = [clause for clause, shape in enumerate(clauses.shapes) if sizes.get(shape, most + 1) <= most]
        total = sum(sizes[clauses.shapes[clause]] for clause in chosen)
        if not chosen:
            raise InputError(f"no clause has two or more units and at most {most:,} candidates", "Raise the limit.")
        if total > MOST_EXPORTED:
            cause = f"these {len(chosen):,} clauses have {total:,} candidates, and at most {MOST_EXPORTED:,} are listed"
            raise InputError(cause, "Choose fewer sentences, or lower the limit on a clause's candidates.")
        if left_out := len(clauses) - len(chosen):
            note(f"Left out {counted(left_out, 'clause')} with one unit or more than {most:,} candidates.")
        return [Unpacker(clauses, self.forest, clause, work) for clause in chosen]
