"""What can be found out about a set of tableaux. Each finding is worked out when it is first asked for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordorder.ot import demotion
from wordorder.ot.conditions import is_consistent
from wordorder.ot.diagnosis import faults
from wordorder.ot.diagnosis.arguments import Argument, hasse_dot, hasse_edges, ranking_arguments
from wordorder.ot.diagnosis.climbing import climbing
from wordorder.ot.evaluation import Evaluator, Words
from wordorder.ot.grammar import Grammar
from wordorder.ot.learners import gla
from wordorder.ot.prediction import Prediction, predict
from wordorder.ot.tableaux import Tableaux


@dataclass(eq=False, repr=False)
class Findings:
    """The diagnosis of tableaux with their data and grammar, given some fixed rankings."""

    tableaux: Tableaux
    fixed: demotion.Fixed = ()
    seed: int = 0

    @cached_property
    def grammar(self) -> Grammar:
        """The grammar that was given; otherwise a strict ranking that fits, and failing that the GLA's."""
        if self.tableaux.grammar is not None:
            return self.tableaux.grammar
        if not self.is_consistent or len(self._winners.data) < len(self.tableaux.data):
            return self._gradual
        return demotion.ranking_of(self._conditions, self.tableaux.constraints)

    @cached_property
    def prediction(self) -> Prediction:
        """The grammar's output distributions."""
        return predict(self.grammar, self.tableaux, seed=self.seed)

    @property
    def is_consistent(self) -> bool:
        """Whether some strict ranking gives the most frequent output of every input."""
        return self._consistent_parses is not None

    @cached_property
    def conflict(self) -> list[faults.Comparison]:
        """Data that no ranking fits, though one fits them without any single one; empty if all are consistent."""
        return [] if self.is_consistent else faults.conflict(self._winners, self.fixed)

    @cached_property
    def bounded(self) -> list[faults.Bounded]:
        """The observed forms that are harmonically bounded."""
        return list(faults.bounded_targets(self.tableaux))

    @property
    def arguments(self) -> list[Argument]:
        """The ranking arguments; of inconsistent data, those of the part that the grammar's ranking gets right."""
        return self._arguments[0]

    @cached_property
    def hasse(self) -> list[tuple[str, str]]:
        """The edges (higher, lower) of the Hasse diagram."""
        return hasse_edges(self._conditions, self.tableaux.constraints)

    @property
    def idle(self) -> list[str]:
        """The constraints that never tell two candidates apart."""
        return self._alike[0]

    @property
    def indistinguishable(self) -> list[list[str]]:
        """Groups of constraints whose marks differ between any two candidates by the same amount."""
        return self._alike[1]

    @cached_property
    def needless(self) -> list[str]:
        """The constraints that a strict ranking can do without, one at a time. Empty if no ranking fits."""
        parses = self._consistent_parses
        return faults.needless_constraints(self._winners, parses, self.fixed) if parses else []

    @cached_property
    def climbing(self) -> list[str]:
        """The constraints whose values do not settle: in the grammar's own learning if known, or else in the GLA's."""
        return climbing(self._learned, self.tableaux)

    def to_dot(self) -> str:
        """The Hasse diagram for Graphviz."""
        self.tableaux.require_data()
        return hasse_dot(self.tableaux.constraints, self.hasse, self.arguments)

    @cached_property
    def _winners(self) -> Tableaux:
        return demotion.categorical(self.tableaux)

    @cached_property
    def _consistent_parses(self) -> dict[int, int] | None:
        return demotion.consistent_parses(self._winners, self.fixed)

    @cached_property
    def _parses(self) -> dict[int, int]:
        """The parses that the arguments rest on."""
        tableaux, given = self._winners, self.tableaux.grammar
        if self._consistent_parses is not None and not (given and tableaux.data.is_hidden):
            return self._consistent_parses
        evaluator = Evaluator.of(tableaux, Grammar.from_ranking(tableaux.constraints))
        winners = demotion.winning_parses(tableaux, evaluator, np.array(self.grammar.values)).tolist()
        right = {datum: row for datum, row in enumerate(winners) if row >= 0}
        return right if len(right) == len(winners) else self._consistent_parses or right

    @cached_property
    def _fixed_in_arguments(self) -> demotion.Fixed:
        """The fixed rankings, unless a given grammar's winners go against them."""
        agree = is_consistent(demotion.conditions_for(self._winners, self._parses, self.fixed))
        return self.fixed if agree else ()

    @cached_property
    def _conditions(self) -> Words:
        return demotion.conditions_for(self._winners, self._parses, self._fixed_in_arguments)

    @cached_property
    def _arguments(self) -> tuple[list[Argument], bool]:
        return ranking_arguments(self._winners, self._parses, self._fixed_in_arguments)

    @cached_property
    def _alike(self) -> tuple[list[str], list[list[str]]]:
        return faults.alike_constraints(self.tableaux)

    @cached_property
    def _gradual(self) -> Grammar:
        names = self.tableaux.constraints
        return gla(self.tableaux, fixed=[(names[higher], names[lower]) for higher, lower in self.fixed], seed=self.seed)

    @property
    def _learned(self) -> Grammar:
        given = self.tableaux.grammar
        return given if given and given.curve else self._gradual
