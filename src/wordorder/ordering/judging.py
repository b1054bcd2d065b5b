"""Grading given orders: whether each is permitted, how likely it is among its tree's orders, and what decides."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np

from wordorder import markup
from wordorder.analysis.matching import Matching
from wordorder.analysis.violations import violations
from wordorder.domains.members import Domains
from wordorder.grammar.field_grammar import FieldGrammar
from wordorder.grammar.statements import Statement
from wordorder.kernels import Floats, Ints
from wordorder.ordering.choices import TIE, climb_features, in_words, strongest
from wordorder.ordering.climbs import climb_scores
from wordorder.ordering.forest import Forest
from wordorder.ordering.jobs import Job, Shard
from wordorder.ordering.punctuation import punctuated
from wordorder.ordering.results import spelled_probability, yes_or_no
from wordorder.ordering.unordered import UnorderedTrees
from wordorder.tables import Printable, Table


class Judgement(msgspec.Struct, frozen=True):
    """The verdict on the order of a sentence's words.

    `reason` is the rule that it breaks or, if it is permitted but not the best, the preferences that the best order
    wins by. Unless it is `exact`, the probability comes from a bounded search.
    """

    sent_id: str
    text: str
    permitted: bool
    probability: float
    exact: bool
    is_best: bool
    best: str
    reason: str

    def to_text(self) -> str:
        """A line with the verdict, and below it the reason and the best order."""
        verdict = "best" if self.is_best and self.permitted else "permitted" if self.permitted else "refused"
        fields = (self.sent_id, verdict, spelled_probability(self.probability, self.exact), self.text)
        notes = [f"because: {self.reason}"] * bool(self.reason) + [f"best: {self.best}"] * (not self.is_best)
        return "\t".join(map(markup.terminal, fields)) + "".join(f"\n  {markup.terminal(it)}" for it in notes) + "\n"


@dataclass(frozen=True, repr=False)
class Judgements(Printable):
    """A `Judgement` for each sentence."""

    judgements: Sequence[Judgement]

    def __iter__(self) -> Iterator[Judgement]:
        return iter(self.judgements)

    def __len__(self) -> int:
        return len(self.judgements)

    def __getitem__(self, index: int) -> Judgement:
        return self.judgements[index]

    def tables(self) -> Sequence[Table]:
        rows = [
            (it.sent_id, yes_or_no(it.permitted), it.probability, yes_or_no(it.exact), it.text, it.reason)
            for it in self
        ]
        return [Table("Judgements", ("sent_id", "permitted", "probability", "exact", "text", "reason"), rows)]


def judge(grammar: FieldGrammar, source: Any, *, keep: Collection[str] = ()) -> Judgements:
    """Grade each sentence's own order. With `keep`, its rivals have the dependents with those relations as it has."""
    return Judgements(list(judgements(grammar, source, keep=keep)))


def judgements(grammar: FieldGrammar, source: Any, *, keep: Collection[str] = ()) -> Iterator[Judgement]:
    """`judge` in bounded memory."""
    for shard in Job(grammar, source, keep).shards("Judging"):
        yield from _judged(shard)


def _judged(shard: Shard) -> Iterator[Judgement]:
    trees, matching = shard.trees, Matching(shard.trees.applied)
    broken = violations(matching).table.unique("sentence", keep="first", maintain_order=True)
    rules = {row[0]: str(Statement(*row[1:])) for row in broken.select("sentence", "rule", "obeyed", "broken").rows()}
    weights, reasons = _log_weights(trees, matching.domains), _lost_by(shard, matching.domains)
    best_texts = trees.treebank.reordered(punctuated(trees, shard.best.order)).texts()
    moved = np.bincount(trees.trees.sentence, shard.best.order != np.arange(len(trees.trees)), len(shard.names))
    strays = np.bincount(trees.trees.sentence, trees.kept & (matching.domains.distance > 0), len(shard.names))
    for sentence, (name, text, best) in enumerate(zip(shard.names, trees.treebank.texts(), best_texts, strict=True)):
        if sentence in rules:
            yield Judgement(name, text, False, 0.0, True, not moved[sentence], best, rules[sentence])
            continue
        forest = Forest(trees, shard.climbs, sentence, matching.domains.landing)
        is_best = bool(weights[sentence] > shard.best_log_weight(sentence) - TIE) or not moved[sentence]
        reason = (
            "" if is_best else in_words(reasons.get(sentence, [])) or "the best order keeps a multiword token whole"
        )
        yield Judgement(
            name,
            text,
            True,
            forest.probability(weights[sentence]),
            forest.exact and not strays[sentence],
            is_best,
            best,
            reason,
        )


def _log_weights(trees: UnorderedTrees, given: Domains) -> Floats:
    """The logarithm of the weight of each sentence's own order, if that is permitted."""
    sentence, count = trees.trees.sentence, len(trees.treebank)
    own = trees.solver.solve(trees.listed(given.heads, given.starts, given.nodes).as_listed()).best
    best = trees.solver.solve(trees.batch(given.heads, given.starts, given.nodes)).best
    climbed = np.flatnonzero(given.distance).astype(np.int32)
    climbs = np.bincount(sentence[climbed], climb_scores(trees, climbed, given.landing[climbed]), count)
    return np.asarray(climbs + np.bincount(sentence[given.heads], own - np.maximum(own, best), count), np.float64)


def _lost_by(shard: Shard, given: Domains) -> dict[int, list[tuple[float, str]]]:
    """For each sentence, the preferences that speak most for its best order and against its own."""
    trees = shard.trees
    (best, best_climbs), (own, own_climbs) = (
        _features(trees, it) for it in (trees.domains_in(shard.best.order), given)
    )
    reasons = strongest(trees.compiled.order, best, own, "here")
    for sentence, more in strongest(trees.compiled.climbing, best_climbs, own_climbs, "here").items():
        reasons.setdefault(sentence, []).extend(more)
    return reasons


def _features(trees: UnorderedTrees, domains: Domains) -> tuple[Ints, Ints]:
    """Rows of sentence and feature, for the orders of domains and for climbs."""
    climbed = np.flatnonzero(domains.distance).astype(np.int32)
    orders = trees.solver.features(trees.listed(domains.heads, domains.starts, domains.nodes))
    climbs = climb_features(trees, climbed, domains.landing[climbed])
    orders[:, 0], climbs[:, 0] = (
        trees.trees.sentence[it] for it in (domains.heads[orders[:, 0]], climbed[climbs[:, 0]])
    )
    return orders, climbs
