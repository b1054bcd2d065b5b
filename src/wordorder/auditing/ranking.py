"""How likely a word is to be wrong, and a mend to be right: logistic regressions over the evidence.

`benchmarks/audit_weights.py` fits the weights in ranking.json, on errors that treebanks corrected and on planted ones.
A constraint may have a weight of its own there, under its name.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib import resources

import polars as pl

from wordorder.auditing.evidence import strength
from wordorder.auditing.plausibility import LEAST_ODDS

Weights = Mapping[str, Mapping[str, float]]

_odds = pl.col("odds").fill_null(LEAST_ODDS)
_breach = pl.col("constraint").is_not_null() & ~pl.col("heads_expression")  # whose tag tells little about it
_as_given = (
    *("best", "total", "doubt_around", "doubt_of_relation", "confusion", "variation", "usage", "mean_usage"),
    *("is_advised", "is_safe", "adds_breach", "governs_breach", "restores", "same_head", "same_base", "to_grandparent"),
    *("crossing", "mend_crossing", "is_mark"),
)
OF_ARCS = {name: pl.col(name) for name in _as_given} | {
    "odds": _odds,
    "same_relation": pl.col("mend_relation") == pl.col("deprel"),
    "same_arc": pl.col("same_head") & pl.col("same_base"),
    "share": pl.col("share").fill_null(1e-5).log(),
    "mend_share": pl.col("mend_share").fill_null(1e-5).log(),
    "length": pl.col("length").log(),
    "like_words": pl.col("like_words").log1p(),
    "own_words": pl.col("own_words").log1p(),
    "firm_breach": _breach & pl.col("firm"),
    "other_breach": _breach & ~pl.col("firm"),
    "breach_strength": _breach * pl.col("constraint_strength"),
    "removes_breach": pl.col("removes_breach") & ~pl.col("heads_expression"),
    "violation": pl.col("violation").is_not_null(),
    "fronted": pl.col("crossing") & pl.col("is_wh"),
    "extraposed": pl.col("crossing") & pl.col("is_clause"),
}
OF_ANALYSES = {
    "strength": strength,
    "obeyed": pl.col("obeyed").log(),
    "share": (pl.col("obeyed") / (pl.col("cases") + 1)).log(),
    "ambiguous": pl.col("ambiguous").log1p(),
    "best": pl.col("best").clip(0),
    "removes_breach": pl.col("removes_breach"),
    "is_safe": pl.col("is_safe"),
    "tag": pl.col("kind") == "tag",
    "lemma": pl.col("kind") == "lemma",
}
is_arc = pl.col("kind").is_in(["arc", "none"])
breached = pl.when(_breach).then("name")


@cache
def stored_weights() -> Weights:
    """For each of `wrong`, `right` and `analysis`, the weights by name."""
    weights: Weights = json.loads((resources.files(__package__) / "ranking.json").read_bytes())
    return weights


def weighed(candidates: pl.DataFrame, weights: Weights) -> pl.DataFrame:
    """With the log odds that the word is `wrong` as the candidate has it, and that the mend is `right`."""

    def log_odds(own: Mapping[str, float], features: Mapping[str, pl.Expr]) -> pl.Expr:
        terms = (feature.cast(pl.Float64) * own[name] for name, feature in features.items())
        of_constraint = breached.replace_strict(own, default=0, return_dtype=pl.Float64)
        return pl.sum_horizontal(*terms, of_constraint) + own["intercept"]

    analysis = log_odds(weights["analysis"], OF_ANALYSES)
    return candidates.with_columns(
        pl.when(is_arc).then(log_odds(weights[name], OF_ARCS)).otherwise(analysis).alias(name)
        for name in ("wrong", "right")
    )
