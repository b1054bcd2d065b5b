"""Which words break the constraints of their annotation scheme."""

import numpy as np
import polars as pl

from wordorder.numerics.arrays import combinations, factorised, padded
from wordorder.numerics.kernels import Flags, Ints, Longs, kernel
from wordorder.treebank.schemes.roles import passes_any, value_of
from wordorder.treebank.schemes.scheme import RoleTest, Scheme
from wordorder.treebank.table import Treebank

_TESTED = ("upos", "xpos", "feats", "deprel")


def breaches(treebank: Treebank) -> tuple[Flags, Flags]:
    """[constraint, word]: whether it applies to the word, and whether the word breaks it."""
    scheme, parent, words = treebank.scheme, treebank.head_rows, treebank.words
    tests = [
        test
        for it in scheme.constraints
        for test in (*it.word, *it.unless, *it.head, *it.unless_head, *it.unless_sister)
    ]
    columns = (*_TESTED, "lemma", "form") if any(test.lemma for test in tests) else _TESTED
    firsts, kind = combinations([factorised(words[name])[1] for name in columns], words.height)
    as_heads, as_dependents = words[firsts], _with_external_tags(words[firsts])

    def passes(tests: tuple[RoleTest, ...], kinds: pl.DataFrame = as_dependents) -> Flags:
        return padded(passes_any(kinds, scheme, tests).take(kind), False)

    def count_of_head(chosen: Flags) -> Ints:
        return padded(np.bincount(parent[chosen & (parent >= 0)], minlength=words.height), 0)[parent]

    applies, broken = np.zeros((2, len(scheme.constraints), words.height), np.bool_)
    for number, constraint in enumerate(scheme.constraints):
        own = passes(constraint.word)[:-1]
        under = passes(constraint.head, as_heads)[parent] if constraint.head else own
        applies[number] = under if constraint.word == (RoleTest(),) else own
        found = own & under & ~passes(constraint.unless)[:-1]
        if constraint.unless_head:
            found &= ~passes(constraint.unless_head, as_heads)[parent]
        if constraint.unless_sister:
            found &= count_of_head(passes(constraint.unless_sister)[:-1]) == 0
        if constraint.shape in ("before", "after"):
            found &= (parent >= 0) & ((np.arange(words.height) < parent) == (constraint.shape == "before"))
        elif constraint.shape == "repeated":
            found &= count_of_head(found) > 1
        elif constraint.shape == "crossing":
            found = _crosses(parent, treebank.starts, found)
        broken[number] = found
    return applies, broken


def is_invalid(scheme: Scheme, broken: Flags) -> Flags:
    """From [constraint, word]: the words that break one which the scheme's validator enforces."""
    return np.asarray(broken[[constraint.firm for constraint in scheme.constraints]].any(axis=0))


def counted_constraints(treebank: Treebank) -> pl.DataFrame:
    """A row for each constraint. A guideline that the treebank mostly ignores does not suit its language."""
    applies, broken = (flags.sum(axis=1) for flags in breaches(treebank))
    schema = {"name": pl.String, "firm": pl.Boolean, "instead": pl.String, "shape": pl.String}
    table = pl.DataFrame(
        [(it.name, it.firm, it.instead, it.shape) for it in treebank.scheme.constraints], schema, orient="row"
    )
    table = table.with_columns(obeyed=applies - broken, broken=broken)
    return table.with_columns(is_enforced=pl.col("firm") | (2 * pl.col("obeyed") > pl.col("broken")))


def _with_external_tags(words: pl.DataFrame) -> pl.DataFrame:
    """As a dependent, the first word of an expression such as "of course" is what its feature `ExtPos` says."""
    external = value_of(pl.col("feats").cast(pl.String), "ExtPos")
    return words.with_columns(upos=pl.coalesce(external, pl.col("upos").cast(pl.String)))


@kernel
def _crosses(parent: Ints, starts: Longs, chosen: Flags) -> Flags:
    """Of the chosen words, those whose arc is non-projective, or is crossed by one that passes over the word."""
    found = np.zeros(len(parent), np.bool_)
    for sentence in range(len(starts) - 1):
        for word in range(starts[sentence], starts[sentence + 1]):
            head = parent[word]
            low, high = min(word, head), max(word, head)
            for other in range(starts[sentence], starts[sentence + 1] if chosen[word] and head >= 0 else 0):
                above = parent[other]
                if low != other != high and low != above != high and (low < other < high) != (low < above < high):
                    passes_over = (other < word) != (above < word)
                    for _ in range(starts[sentence], starts[sentence + 1]):  # a mend on trial may close a cycle
                        if above < 0 or above == head:
                            break
                        above = parent[above]
                    found[word] |= passes_over or (above < 0 and low < other < high)
    return found
