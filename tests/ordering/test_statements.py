"""Every kind of statement against its plain definition, and the search against all permutations."""

from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ordering.small_trees import WORDS, accepted, conllu, every_order, statements, treebank, trees

import wordorder
from wordorder.grammar.field_grammar import of_sketch
from wordorder.grammar.sketch.layout import Sketch
from wordorder.grammar.sketch.parsing import parse_sketch
from wordorder.grammar.statements import (
    Adjacency,
    Barrier,
    Exemption,
    Length,
    Place,
    Precedence,
    flattened,
    operands_of,
)

LEAVES = st.lists(st.sampled_from(["nsubj", "obj", "det", "advmod", "advmod", "aux", "conj"]), min_size=2, max_size=4)


def grammar_of(own):
    return wordorder.Grammar(of_sketch(Sketch("ud", own)))


class Clause:
    """A finite verb and its one-word dependents, in some order. Word 1 is the verb."""

    def __init__(self, relations, order):
        self.relation, self.order = dict(enumerate(["root", *relations], 1)), order
        auxiliaries = [word for word, relation in self.relation.items() if relation == "aux"]
        self.anchor = auxiliaries[0] if len(auxiliaries) == 1 else 1

    def fits(self, word, operand):
        def meets(condition):
            own = {"base": self.relation[word], "pos": WORDS[self.relation[word]][1]}
            places = {"head": word == 1, "anchor": word == self.anchor}
            return places.get(condition.feature, word != 1 and own.get(condition.feature) in condition.values)

        return any(all(map(meets, pattern)) and (pattern or word != 1) for pattern in operand)

    def counting(self, counted, operands):
        return [
            word
            for word in self.order
            if (not counted.only or self.fits(word, counted.only))
            and not any(self.fits(word, it) for it in (counted.apart, *operands))
        ]

    def marks(self, statement):
        """For each case of the statement itself: its words, and its marks."""
        claim, at = statement.claim, self.order.index
        if isinstance(claim, Place):
            others = self.counting(claim.counted, [claim.member])
            least = claim.least if claim.required else min(claim.least, len(others))
            for word in filter(lambda it: self.fits(it, claim.member), self.order):
                held = sum((at(it) < at(word)) == (claim.side == "before") for it in others)
                yield (word,), max(0, least - held, held - (held if claim.most is None else claim.most))
        if isinstance(claim, Precedence | Adjacency):
            counted = claim.counted if isinstance(claim, Adjacency) else claim.between
            for first, second in combinations(operands_of(claim), 2):
                for one, other in permutations(self.order, 2):
                    if self.fits(one, first) and self.fits(other, second):
                        both_ways = self.fits(other, first) and self.fits(one, second)
                        if isinstance(claim, Precedence) and not both_ways and self.on_side(claim.side, one, other):
                            yield (one, other), int(at(one) > at(other))
                        if counted and not (both_ways and one > other):
                            low, high = sorted([at(one), at(other)])
                            yield (
                                (one, other),
                                sum(low < at(it) < high for it in self.counting(counted, operands_of(claim))),
                            )

    def on_side(self, side, *words):
        offsets = [self.order.index(it) - self.order.index(self.anchor) for it in words]
        return not side or (max(offsets) < 0 if side == "before" else min(offsets) > 0)

    def total(self, statement):
        def is_taken(words, exception):
            if any(it.feature == "nominal" for it in exception.scope):
                return False
            if isinstance(exception.claim, Exemption | Place | Barrier):
                return any(self.fits(it, exception.claim.member) for it in words)
            own = operands_of(exception.claim) * (1 + isinstance(exception.claim, Length))
            if len(words) == 1:
                return any(self.fits(words[0], it) for it in own)
            return any(
                self.fits(a, first) and self.fits(b, second)
                for first, second in combinations(own, 2)
                for a, b in permutations(words)
            )

        if any(it.feature == "nominal" for it in statement.scope):
            return 0
        return sum(
            marks
            for words, marks in self.marks(statement)
            if not any(is_taken(words, it) for it in statement.exceptions)
        )


@settings(max_examples=150)
@given(LEAVES, statements(st.none()))
def test_check_refuses_what_the_definitions_refuse(folder, relations, own):
    orders, permuted = every_order(folder, [(0, "root"), *((1, it) for it in relations)])
    wanted = {
        order
        for order in orders
        if not any(Clause(relations, order).total(it) for it in flattened(own) if it.is_categorical)
    }
    assert accepted(grammar_of(own), orders, permuted) == wanted


@settings(max_examples=40)
@given(LEAVES, statements(st.sampled_from((0.7, 2.5))))
def test_scores_differ_by_the_weighted_marks(folder, relations, own):
    orders, permuted = every_order(folder, [(0, "root"), *((1, it) for it in relations)])
    harmonies = [-sum(it.weight * Clause(relations, order).total(it) for it in flattened(own)) for order in orders]
    scores = [it.score for it in grammar_of(own).judge(permuted)]
    assert scores == pytest.approx([it - max(harmonies) for it in harmonies], abs=1e-4)


@settings(max_examples=60)
@given(trees(), statements())
def test_a_sketch_alone_generates_what_it_accepts(folder, tree, own):
    grammar = grammar_of(own)
    wanted, unordered = accepted(grammar, *every_order(folder, tree)), treebank(folder, conllu(tree))
    assert {it.ids for it in grammar.all_orders(unordered, None)} == wanted
    assert grammar.count_orders(unordered)[0].count == len(wanted)
    assert next(iter(grammar.best_orders(unordered))).permitted == bool(wanted)


@pytest.mark.parametrize(("which", "wanted"), [("shorter", (1, 2, 4, 3)), ("longer", (1, 4, 3, 2))])
def test_length(folder, which, wanted):
    lines = ["the dependent stays in the phrase", "the object follows the verb", "the determiner precedes the noun"]
    own = parse_sketch("\n".join([*lines, f"of two objects, the {which} comes first"])).statements
    tree = [(0, "root"), (1, "obj"), (1, "obj"), (3, "det")]
    assert accepted(grammar_of(own), *every_order(folder, tree)) == {wanted}
