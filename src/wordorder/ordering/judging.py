"""Grading given orders: whether each is permitted, how likely it is among its tree's orders, and what decides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from wordorder.grammar.field_wording import WordedRule
from wordorder.matching.matching import Matching
from wordorder.matching.violations import violations
from wordorder.numerics.kernels import Floats
from wordorder.ordering.jobs import Job, Shard
from wordorder.ordering.orders import Judgement
from wordorder.ordering.punctuation import punctuated
from wordorder.ordering.reasons import TIE, in_words, log_weights, sentence_gains
from wordorder.ordering.retyped import retyped
from wordorder.ordering.search.forest import OrderForest

_LEAST_PENALTY = 2.0


def judgements(job: Job, orders: Sequence[str] = ()) -> Iterator[Judgement]:
    """Grade each sentence's own order, or else those typed. Its rivals keep what the job keeps as it has it."""
    if orders:
        typed = retyped(job.corpus, [orders] if isinstance(orders, str) else orders, job.compiled.dotless_i)
        job = Job(job.compiled.grammar, typed, job.keep)
    for shard in job.shards("Judging"):
        yield from _judged(shard)


def _judged(shard: Shard) -> Iterator[Judgement]:
    trees, matching = shard.trees, Matching(shard.trees.applied)
    found = violations(matching)
    broken = found.unique("sentence", keep="first", maintain_order=True)
    rules = {row[0]: str(WordedRule(*row[1:])) for row in broken.select("sentence", "rule", "obeyed", "broken").rows()}
    weights = log_weights(trees, matching.domains)
    gains = sentence_gains(trees, trees.domains_in(shard.best.order), matching.domains)
    scores = (weights - _penalties(found, len(shard.names))).tolist()
    best_texts = trees.treebank.reordered(punctuated(trees, shard.best.order), trees.compiled.dotless_i).texts()
    moved = np.bincount(trees.trees.sentence, shard.best.order != np.arange(len(trees.trees)), len(shard.names))
    strays = np.bincount(trees.trees.sentence, trees.kept & (matching.domains.distance > 0), len(shard.names))
    for sentence, (name, text, best) in enumerate(zip(shard.names, trees.treebank.texts(), best_texts, strict=True)):
        if sentence in rules:
            yield Judgement(name, text, False, 0.0, scores[sentence], True, not moved[sentence], best, rules[sentence])
            continue
        forest = OrderForest(trees, shard.climbs, sentence, matching.domains.landing)
        margin = shard.best_log_weight(sentence) - float(weights[sentence])
        is_best = margin < TIE or not moved[sentence]
        reason = "" if is_best else in_words(trees, gains.get(sentence, ()), margin)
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


def _penalties(broken: pl.DataFrame, sentences: int) -> Floats:
    """For each sentence, what its violations take off its score: each rule's log-odds, and a little more."""
    odds = ((pl.col("obeyed") + 1) / (pl.col("broken") + 0.5)).log().clip(0) + _LEAST_PENALTY
    return np.bincount(broken["sentence"].to_numpy(), broken.select(odds).to_series().to_numpy(), sentences).astype(
        np.float64
    )
