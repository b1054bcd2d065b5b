"""What a scheme makes of each word: its part of speech, lemma, features and roles, as Polars expressions."""

from collections.abc import Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordorder.numerics.arrays import where
from wordorder.treebank.schemes.scheme import Role, RoleTest, Scheme, base_relation, label_test


def part_of_speech(scheme: Scheme) -> pl.Expr:
    """The scheme's own tag, or the other tag column where that is empty."""
    other = "xpos" if scheme.pos_column == "upos" else "upos"
    return pl.when(pl.col(scheme.pos_column) != "_").then(scheme.pos_column).otherwise(other).alias("pos")


def lemma() -> pl.Expr:
    """The lemma, composed and in lower case, or the form where there is none. Case would betray the first word."""
    known = pl.when(pl.col("lemma") != "_").then("lemma").otherwise("form")
    return known.cast(pl.String).str.to_lowercase().str.normalize("NFC").alias("lemma")


def value_of(items: pl.Expr, key: str) -> pl.Expr:
    """The value of a key in a FEATS or MISC string, or null."""
    return items.str.extract(rf"(?:^|\|){pl.escape_regex(key)}=([^|]*)")


def has_role(words: pl.DataFrame, scheme: Scheme, role: Role) -> NDArray[np.bool_]:
    """For each word, whether the scheme gives it the role."""
    return passes_any(words, scheme, scheme.roles.get(role, ()))


def passes_any(words: pl.DataFrame, scheme: Scheme, tests: Iterable[RoleTest]) -> NDArray[np.bool_]:
    """For each word, whether it passes one of the tests."""
    found = np.zeros(words.height, np.bool_)
    for test in tests:
        found |= _passes(words, scheme, test)
    return found


def _passes(words: pl.DataFrame, scheme: Scheme, test: RoleTest) -> NDArray[np.bool_]:
    passed = np.ones(words.height, np.bool_)
    if test.rel:
        is_listed = label_test(tuple(map(scheme.spelling, test.rel)))
        passed &= where(words["deprel"], lambda rel: is_listed(scheme.spelling(rel)) or is_listed(base_relation(rel)))
    if test.pos:
        own, other = words[scheme.pos_column], words["xpos" if scheme.pos_column == "upos" else "upos"]
        tagged, untagged = where(own, label_test(test.pos)), where(own, "_".__eq__)
        passed &= tagged | (untagged & where(other, label_test(test.pos))) if untagged.any() else tagged
    if test.feats and passed.any():
        passed &= where(words["feats"], lambda feats: _has_features(feats, test.feats))
    if test.xpos:
        passed &= where(words["xpos"], label_test(test.xpos))
    if test.lemma and passed.any():
        passed[passed] = words.filter(passed).select(lemma().is_in(test.lemma)).to_series().to_numpy()
    return passed


def _has_features(feats: str, wanted: dict[str, str]) -> bool:
    values = {key: value for key, _, value in (item.partition("=") for item in reversed(feats.split("|")))}
    return all(
        values.get(key) if value == "*" else value in values.get(key, "").split(",") for key, value in wanted.items()
    )
