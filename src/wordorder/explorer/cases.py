"""The cases that a grammar's counts are of, in the treebank that is explored."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from wordorder.explorer.occurrences import Occurrences
from wordorder.features.nodes import Features
from wordorder.features.pairs import Numbers
from wordorder.grammar.field_grammar import FieldGrammar
from wordorder.grammar.statements import Statement
from wordorder.grammar.values import Side
from wordorder.learning.sampling import tree_keys
from wordorder.matching.cases import corpus_cases
from wordorder.matching.claims import CompiledStatements
from wordorder.matching.domains import Domains, domains_of, forced_parent
from wordorder.numerics.kernels import Flags


@dataclass(eq=False)
class CaseFinder:
    """Each method gives a row per case: its `sentence`, whether it is `against`, and the words to be marked."""

    grammar: FieldGrammar
    features: Features
    occurrences: Occurrences

    def of_statement(self, statement: Statement) -> pl.DataFrame:
        """Those that its exceptions leave to it."""
        claims = CompiledStatements([statement]).applied(self.features, self._domains.parent)
        cases = corpus_cases(claims, self._domains, self.features.anchor)
        own = cases.where(cases.test == 0)
        return self._frame(own.marks > 0, head=own.head, second=own.second, first=own.first)

    def of_cell(self, description: int, first: int, second: int, side: Side | None) -> pl.DataFrame:
        """The pairs of two elements. Those in which `second` precedes are against."""
        forward, reverse = (
            self.occurrences.members.cell(description, *it, side) for it in ((first, second), (second, first))
        )
        return pl.concat([
            self._frame(~forward.in_order, head=forward.head, first=forward.first, second=forward.second),
            self._frame(reverse.in_order, head=reverse.head, first=reverse.second, second=reverse.first),
        ])  # fmt: skip

    @cached_property
    def _domains(self) -> Domains:
        return domains_of(forced_parent(self.features, self.grammar.rules.forced))

    @cached_property
    def _is_counted(self) -> Flags:
        """For each sentence. The learner leaves out those that repeat an earlier one, unless it is told not to."""
        is_first: Flags = pl.Series(tree_keys(self.features.trees.treebank)).is_first_distinct().to_numpy()
        return is_first | (not self.grammar.settings.distinct)

    def _frame(self, against: Flags, **nodes: Numbers) -> pl.DataFrame:
        trees = self.features.trees
        sentence = trees.sentence[nodes["first"]]
        ids = {mark: trees.words["id"].gather(own) for mark, own in nodes.items()}
        return pl.DataFrame({"sentence": sentence, "against": against, **ids}).filter(self._is_counted[sentence])
