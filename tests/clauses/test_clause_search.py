"""The packed search against trees that are enumerated, and marked, without the chart."""

import itertools
from collections import Counter

import numpy as np
import pytest
from clauses.clause_trees import FIN, WHAT_WILL_SHE_READ, clause, treebank
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

from wordorder import clauses
from wordorder.clauses import CONSTRAINTS, LocalTree, Pair, Vacancy
from wordorder.clauses.candidates.search import lightest, optimise, workspace_for
from wordorder.clauses.candidates.unpacking import Unpacker
from wordorder.clauses.constraints.marking import forest_of
from wordorder.clauses.extraction.clauses import clauses_of
from wordorder.clauses.extraction.segmentation import Segmentation
from wordorder.clauses.learning import maxent
from wordorder.clauses.learning.gla import TrainingData
from wordorder.clauses.learning.prediction import winning_orders
from wordorder.clauses.learning.targets import most_marks
from wordorder.ot.grammar import Grammar

ALL = list(CONSTRAINTS.values())
RELATIVE = f"anna/PROPN/3/nsubj singing/VERB/1/acl sleeps/VERB/0/root/{FIN}"
SENTENCES = [*map(clause, ["SF", "AFS", "SXV", "CSVX", "AFSO"]), RELATIVE, WHAT_WILL_SHE_READ]


def derivations(units, kind):
    """The X-bar scheme written out again: each tree as (order, the arguments that constraints get)."""

    def placed(rest, category, position, allowed, below):
        for at in rest:
            others = [other for other in rest if other != at]
            if not allowed(units[at]):
                continue
            if not others and position in ("head", "complement"):
                yield (at,), [LocalTree(category, position, "alone", units[at], kind)]
            if not others or (category == "V" and units[at].kind == "verb"):
                continue
            for order, sites in below(others):
                raised = position == "specifier"
                left = [Pair(units[at], units[other], raised, kind) for other in others]
                right = [Pair(units[other], units[at], raised, kind) for other in others]
                yield (at, *order), [*sites, *left, LocalTree(category, position, "left", units[at], kind)]
                yield (*order, at), [*sites, *right, LocalTree(category, position, "right", units[at], kind)]

    def is_head(unit):
        return unit.kind != "phrase"

    def is_phrase(unit):
        return unit.kind == "phrase"

    def vp(rest):
        yield from placed(rest, "V", "complement", is_phrase, vp)
        yield from placed(rest, "V", "head", is_head, vp)

    def functional(category, headed, under_head, under_nothing):
        def lacking(what, trees):
            return ((order, [*sites, Vacancy(category, what, headed, kind)]) for order, sites in trees)

        def with_head(rest):
            return placed(rest, category, "head", is_head, under_head)

        def bar(rest):
            yield from with_head(rest)
            yield from lacking("head", under_nothing(rest))

        def phrase(rest):
            yield from placed(
                rest, category, "adjunct", lambda unit: unit.function in ("modifier", "extraposed"), phrase
            )
            yield from placed(rest, category, "specifier", is_phrase, bar)
            yield from lacking("specifier", with_head(rest))

        return lambda rest: itertools.chain(phrase(rest), lacking("projection", under_nothing(rest)))

    root = functional("C", False, functional("I", True, vp, vp), functional("I", False, vp, vp))
    yield from root(list(range(len(units))))
    for at in (at for at, unit in enumerate(units) if unit.function == "extraposed"):
        others = [other for other in range(len(units)) if other != at]
        [host] = (other for other in others if units[other].bond)
        for (order, sites), after in itertools.product(root(others), (False, True)):
            place, site = order.index(host) + after, LocalTree("V", "host", ("left", "right")[after], units[at], kind)
            yield (*order[:place], at, *order[place:]), [*sites, site]


class Case:
    def __init__(self, found, index):
        self.clauses = found.take([index])
        self.forest = forest_of(self.clauses, ALL)
        self.unpacker = Unpacker(self.clauses, self.forest, 0, workspace_for(self.forest))
        scopes, known = {LocalTree: "local", Vacancy: "vacancy", Pair: "pair"}, {}

        def marks_of(site):
            if site not in known:
                known[site] = np.array([int(c.scope == scopes[type(site)] and c.function(site)) for c in ALL])
            return known[site]

        trees = list(derivations(self.unpacker.units, self.unpacker.type))
        self.orders = [order for order, _ in trees]
        self.marks = np.array([sum(map(marks_of, sites)) for _, sites in trees])
        self.observed = np.array([order == tuple(np.argsort(self.clauses.place)) for order in self.orders])

    def rows(self, parsing):
        return self.marks[self.observed] if parsing else self.marks


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    found, _ = clauses_of(Segmentation(treebank(tmp_path_factory.mktemp("trees"), *SENTENCES)))
    return [Case(found, index) for index in np.flatnonzero(found.sizes > 1)]


@pytest.mark.parametrize("parsing", [False, True])
def test_the_chart_holds_exactly_the_schemes_trees_with_their_marks(cases, parsing):
    for case in cases:
        paths = list(case.unpacker.paths(parsing))
        assert Counter(tuple(case.unpacker.marks(path)) for path in paths) == Counter(map(tuple, case.rows(parsing)))
        assert len({case.unpacker.tree(path) for path in paths}) == len(paths) == case.unpacker.branches(parsing)[1]


@given(st.permutations(range(len(ALL))), st.booleans())
def test_the_search_is_exact_under_strict_ranking(cases, ranking, parsing):
    for case in cases:
        rows, unpacker = case.rows(parsing), case.unpacker
        path = unpacker.found(optimise(case.forest, 0, np.array(ranking), parsing, unpacker.work, 0.7))
        assert np.array_equal(unpacker.marks(path), rows[np.lexsort(rows[:, ranking[::-1]].T)[0]])


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from([0.1, 2, 500]), st.booleans())
def test_the_sums_are_exact_under_weights(cases, seed, scale, parsing):
    weights = scale * np.random.default_rng(seed).standard_normal(len(ALL))
    for case in cases:
        rows, unpacker = case.rows(parsing), case.unpacker
        scores = -rows @ weights
        logs, marks = maxent.summed(case.forest, weights, parsing)
        assert logs[0] == pytest.approx(logsumexp(scores))
        assert marks[0] == pytest.approx(np.exp(scores - logsumexp(scores)) @ rows, abs=1e-7)
        path = unpacker.found(lightest(case.forest, 0, weights, parsing, unpacker.work))
        assert -unpacker.marks(path) @ weights == pytest.approx(scores.max())


def test_large_marks_stay_exact(cases):
    heavy = [clauses.Constraint(c.name, "", c.scope, lambda site, c=c: 100 * c.function(site)) for c in ALL]
    case, ranking = cases[-1], np.random.default_rng(0).permutation(len(ALL))
    unpacker = case.unpacker
    path = unpacker.found(optimise(forest_of(case.clauses, heavy), 0, ranking, False, unpacker.work, 0.0))
    assert np.array_equal(unpacker.marks(path), case.marks[np.lexsort(case.marks[:, ranking[::-1]].T)[0]])


def test_the_string_schemes_target_has_the_most_marks_of_any_parse(cases):
    for case in cases:
        assert np.array_equal(most_marks(case.forest)[0], case.rows(parsing=True).max(axis=0))


@pytest.mark.parametrize("number", [1, 5])
def test_maxent_draws_orders_by_their_probability(cases, number):
    case, weights = cases[number], np.random.default_rng(1).random(len(ALL))
    grammar = Grammar(tuple(CONSTRAINTS), tuple(weights), "maxent", 0.0)
    drawn = np.concatenate([next(winning_orders(case.forest, grammar, seed)) for seed in range(50)])
    scores = -case.marks @ weights
    for order in set(case.orders):
        exact = np.exp(logsumexp(scores[[each == order for each in case.orders]]) - logsumexp(scores))
        assert np.mean(drawn == sum(unit << 4 * at for at, unit in enumerate(order))) == pytest.approx(exact, abs=0.015)


def test_the_gradient_over_several_readings(cases):
    readings, starts = cases[4].clauses.readings()
    forest = forest_of(readings, ALL)
    training = TrainingData(starts, np.array([True, False]), cases[4].clauses.orders)
    weights = np.random.default_rng(2).random(len(ALL))
    numeric = approx_fprime(weights, lambda at: maxent.log_likelihood(forest, training, at)[0], 1e-6)
    assert maxent.log_likelihood(forest, training, weights)[1] == pytest.approx(numeric, abs=1e-4)


def test_generation_and_parsing_agree(german, tmp_path):
    [competition] = german.competitions(treebank(tmp_path, clause("SXOV")))
    generated = {}
    for candidate in competition.candidates():
        generated.setdefault(candidate.order, set()).add(candidate.tree)
    assert set(generated) == set(itertools.permutations(competition.observed))
    for order, trees in generated.items():
        assert {candidate.tree for candidate in competition.candidates(order)} == trees
        assert competition.count(order) == len(trees) > 16


def test_kuhns_tableau_3(german, tmp_path):
    [competition] = german.competitions(treebank(tmp_path, WHAT_WILL_SHE_READ))
    marks = {
        str(candidate.tree): [candidate.marks.get(name, 0) for name in ("OP-SPEC", "OB-HD", "STAY")]
        for candidate in competition.candidates()
    }
    assert marks["[IP [SUBJ she] [I' [I will] [VP [VP [V read]] [OBJ what]]]]"] == [1, 0, 0]
    assert marks["[CP [OBJ what] [C' [IP [SUBJ she] [I' [I will] [VP [V read]]]]]]"] == [0, 1, 1]
    assert marks["[CP [OBJ what] [C' [C will] [IP [SUBJ she] [I' [VP [V read]]]]]]"] == [0, 0, 2]
