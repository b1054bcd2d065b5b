"""A short example of each statement, as the corpus spells it."""

from collections.abc import Sequence

import numpy as np

from wordorder.features.nodes import Features
from wordorder.grammar.statements import Statement, operands_of
from wordorder.matching.cases import Cases
from wordorder.matching.climbing import stretches
from wordorder.matching.domains import Domains
from wordorder.numerics.arrays import cheapest, combinations, where
from wordorder.numerics.hashing import mixed
from wordorder.numerics.kernels import Flags, Ints, Longs
from wordorder.treebank.surface.tokens import excerpts

IDEAL_WORDS, MOST_WORDS = 4, 12
_QUOTES_AND_BRACKETS = '"“”„«»()[]`'


def examples(statements: Sequence[Statement], cases: Cases, features: Features, domains: Domains) -> dict[int, str]:
    """By statement: a short phrase that has a case of it, breaks nothing and is written plainly."""
    trees, obeyed = features.trees, cases.where(cases.marks == 0)
    first, last, is_part = _shown(obeyed, features)
    is_odd = ~features["shape"].where(*(it for it in features["shape"].values if it.startswith("letters")))
    is_odd[cases.head[cases.marks > 0]] = is_odd[domains.distance > 0] = True
    is_quote = where(trees.treebank.words["form"], lambda it: it[:1] in _QUOTES_AND_BRACKETS or it == "''")
    is_alone = (np.bincount(domains.landing + 1, minlength=len(trees) + 1)[1:] < 2)[obeyed.head]
    is_template = np.array([len(operands_of(it.claim)) > 2 for it in statements], np.bool_)[obeyed.test]
    phrase = combinations([obeyed.test, obeyed.head], len(first))[1]
    cost = abs(last - first + 1 - IDEAL_WORDS) + 8 * is_part + 3 * _within(is_odd, first, last)
    cost += 5 * (_within(is_quote, trees.rows[first], trees.rows[last]) > 0)
    cost += 3 * (is_alone & (obeyed.first == obeyed.second))  # its place shows nothing
    cost += 2 * features["conjoined"].where("yes")[obeyed.head]
    cost -= 2 * np.minimum(np.bincount(phrase), 6)[phrase] * is_template  # more of the template shows
    best = cheapest(obeyed.test, cost + mixed(obeyed.test, obeyed.head) / 2**63)  # so that the lines do not share one
    chosen = np.array(list(best.values()), np.int64)
    texts = excerpts(trees.treebank, trees.rows[first[chosen]], trees.rows[last[chosen]], MOST_WORDS + 3)
    return dict(zip(best, texts, strict=True))


def _shown(cases: Cases, features: Features) -> tuple[Ints, Ints, Flags]:
    """The first and last node of each case's whole phrase; or, where that is long, of the part with its two members."""
    firsts, lasts = stretches(features.trees.parent)
    members = np.array([cases.first, cases.second])
    first = np.where(members == cases.head, members, firsts[members]).min(axis=0)
    last = np.where(members == cases.head, members, lasts[members]).max(axis=0)
    whole = np.minimum(first, firsts[cases.head]), np.maximum(last, lasts[cases.head])
    is_part = (whole[1] - whole[0] >= MOST_WORDS) & (cases.first != cases.second)
    return np.where(is_part, first, whole[0]), np.where(is_part, last, whole[1]), is_part


def _within(flags: Flags, first: Ints, last: Ints) -> Longs:
    before = np.append(0, np.cumsum(flags))
    return np.asarray(before[last + 1] - before[first])
