"""Grading given orders: whether each is permitted, how likely it is among its tree's orders, and what decides."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import polars as pl

from wordorder.grammar.field_wording import WordedRule
from wordorder.matching.domains import Domains
from wordorder.matching.matching import Matching
from wordorder.matching.violations import violations
from wordorder.numerics.kernels import Floats, Ints
from wordorder.ordering.choices import TIE, climb_features, in_words, strongest
from wordorder.ordering.jobs import Job, Shard
from wordorder.ordering.orders import Judgement
from wordorder.ordering.punctuation import punctuated
from wordorder.ordering.search.climbs import climb_scores
from wordorder.ordering.search.forest import OrderForest
from wordorder.ordering.search.lattice import VIOLATION
from wordorder.ordering.search.lattice import violations as faults
from wordorder.ordering.search.unordered import UnorderedTrees

_LEAST_PENALTY = 2.0


def judgements(job: Job) -> Iterator[Judgement]:
    """Grade each sentence's own order. Its rivals have the dependents whose order the job keeps as it has them."""
    for shard in job.shards("Judging"):
        yield from _judged(shard)


def _judged(shard: Shard) -> Iterator[Judgement]:
    trees, matching = shard.trees, Matching(shard.trees.applied)
    found = violations(matching)
    broken = found.unique("sentence", keep="first", maintain_order=True)
    rules = {row[0]: str(WordedRule(*row[1:])) for row in broken.select("sentence", "rule", "obeyed", "broken").rows()}
    weights, reasons = _log_weights(trees, matching.domains), _lost_by(shard, matching.domains)
    scores = (weights - _penalties(found, len(shard.names))).tolist()
    best_texts = trees.treebank.reordered(punctuated(trees, shard.best.order), trees.compiled.dotless_i).texts()
    moved = np.bincount(trees.trees.sentence, shard.best.order != np.arange(len(trees.trees)), len(shard.names))
    strays = np.bincount(trees.trees.sentence, trees.kept & (matching.domains.distance > 0), len(shard.names))
    for sentence, (name, text, best) in enumerate(zip(shard.names, trees.treebank.texts(), best_texts, strict=True)):
        if sentence in rules:
            yield Judgement(name, text, False, 0.0, scores[sentence], True, not moved[sentence], best, rules[sentence])
            continue
        forest = OrderForest(trees, shard.climbs, sentence, matching.domains.landing)
        is_best = bool(weights[sentence] > shard.best_log_weight(sentence) - TIE) or not moved[sentence]
        reason = (
            "" if is_best else in_words(reasons.get(sentence, [])) or "the best order keeps a multiword token whole"
        )
        yield Judgement(
            name,
            text,
            True,
            forest.probability(weights[sentence]),
            scores[sentence],
            forest.exact and not strays[sentence],
            is_best,
            best,
            reason,
        )


def _log_weights(trees: UnorderedTrees, given: Domains) -> Floats:
    """The logarithm of the weight of each sentence's own order, without regard to the rules that it breaks."""
    sentence, count = trees.trees.sentence, len(trees.treebank)
    own = trees.solver.solve(trees.listed(given.heads, given.starts, given.nodes).as_listed()).best
    best = trees.solver.solve(trees.batch(given.heads, given.starts, given.nodes)).best
    is_permitted = faults(own) == 0
    regret = own - best + VIOLATION * (faults(own) - faults(best))
    regret = np.where(is_permitted, np.minimum(regret, 0), regret)  # a bounded search can miss the best
    climbed = np.flatnonzero(given.distance).astype(np.int32)
    climbs = np.bincount(sentence[climbed], climb_scores(trees, climbed, given.landing[climbed]), count)
    return np.asarray(climbs + np.bincount(sentence[given.heads], regret, count), np.float64)


def _penalties(broken: pl.DataFrame, sentences: int) -> Floats:
    """For each sentence, what its violations take off its score: each rule's log-odds, and a little more."""
    odds = ((pl.col("obeyed") + 1) / (pl.col("broken") + 0.5)).log().clip(0) + _LEAST_PENALTY
    return np.bincount(broken["sentence"].to_numpy(), broken.select(odds).to_series().to_numpy(), sentences).astype(
        np.float64
    )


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
