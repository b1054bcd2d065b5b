import math

import numpy as np
import pytest
from hypothesis import given
from ot.brute_force import all_orders, fitting_orders, small_tableaux, winners

from wordorder import ot
from wordorder.errors import InputError

CHAIN = ot.Tableaux.from_arrays(
    [[np.eye(6)[at + 1, :5], np.eye(6)[at, :5] + np.eye(6)[at + 2, :5]] for at in range(4)], [[1, 0]] * 4
)


def meets(order, names, higher, lower):
    place = {names[column]: at for at, column in enumerate(order)}
    return min(map(place.get, higher)) < min(map(place.get, lower))


@given(small_tableaux())
def test_arguments_say_just_what_the_data_say(tableaux):
    explanation, fitting, names = ot.explain(tableaux), fitting_orders(tableaux), tableaux.constraints
    assert explanation.is_consistent == bool(fitting)
    if not fitting:
        return
    claims = [(argument.higher, [lower]) for argument in explanation.arguments for lower in argument.lower]

    def allowed(claims):
        return [order for order in all_orders(tableaux) if all(meets(order, names, *claim) for claim in claims)]

    assert allowed(claims) == fitting
    assert all(allowed(claims[:at] + claims[at + 1 :]) != fitting for at in range(len(claims)))
    always = {(a, b) for a in names for b in names if all(meets(order, names, [a], [b]) for order in fitting)}
    direct = {(a, b) for a, b in always if not any({(a, c), (c, b)} <= always for c in names)}
    assert set(explanation.hasse) == direct
    if len(names) > 1:
        assert explanation.needless == [name for name in names if fitting_orders(tableaux.without(name))]


@given(small_tableaux() | small_tableaux(hidden=True))
def test_a_conflict_is_irreducible(tableaux):
    data = sorted({tableaux.inputs.index(item.input) for item in ot.explain(tableaux).conflict})
    assert bool(data) != bool(fitting_orders(tableaux))
    if data:
        assert not fitting_orders(tableaux.with_only(data))
        assert all(fitting_orders(tableaux.with_only(set(data) - {datum})) for datum in data)


@given(small_tableaux() | small_tableaux(hidden=True))
def test_bounded_targets_never_win(tableaux):
    ever = set().union(*(rows for order in all_orders(tableaux) for rows in winners(tableaux, order)))
    never = [source for datum, source in enumerate(tableaux.inputs) if not ever & set(tableaux.data.rows(datum))]
    assert [item.input for item in ot.explain(tableaux).bounded] == never


@given(small_tableaux() | small_tableaux(hidden=True))
def test_every_explanation_prints(tableaux):
    explanation = ot.explain(tableaux, ot.learn(tableaux, steps=200, noise=0))
    assert explanation.to_text().count("Input: ") == len(tableaux)
    assert explanation.to_dot().count("label=") >= len(tableaux.constraints)


def test_collective_bounding_names_both_rivals():
    tableaux = ot.Tableaux.from_arrays([[[1, 1], [2, 0], [0, 2], [3, 3]]], [[1, 0, 0, 0]], candidates=["abcd"])
    assert ot.explain(tableaux).bounded == [("input 1", "a", ("b", "c"))]


def test_idle_and_indistinguishable_constraints():
    marks = [[[1, 0, 5, 1], [1, 1, 6, 0]], [[0, 2, 2, 0], [0, 0, 0, 1]]]
    explanation = ot.explain(ot.Tableaux.from_arrays(marks))
    assert (explanation.idle, explanation.indistinguishable) == (["C1"], [["C2", "C3"]])


def test_fatal_marks_and_reasons():
    tableaux = ot.Tableaux.from_arrays([[[1, 2], [3, 0], [1, 2.5], [1, 2]]], inputs=["x"], candidates=["abcd"])
    table = ot.tableau(ot.Grammar.from_ranking("C1", "C2"), tableaux, "x", rival="b")
    assert [row[1:3] for row in table.rows] == [["*", "**"], ["**!*", ""], ["*", "2.5!"], ["*", "**"]]
    assert table.pointed == [0, 3]
    assert table.notes == ["'a' beats 'b' on C1, 1 against 3; the highest constraint that prefers 'b' is C2, lower."]
    weighted = ot.tableau(ot.Grammar.from_values({"C1": 1, "C2": 2}, "hg", 0), tableaux, "x", rival="a")
    assert weighted.notes == ["'b' beats 'a' by a penalty of 3 against 5: C2 +4, C1 -2."]
    with pytest.raises(InputError, match="matches no candidate"):
        ot.tableau(ot.Grammar.from_ranking("C1", "C2"), tableaux, "x", rival="e")


def test_a_large_tableau_shows_the_best_and_the_observed():
    tableaux = ot.Tableaux.from_arrays([np.arange(100)[:, None]], [np.arange(100) == 99])
    table = ot.tableau(ot.Grammar.from_ranking("C1"), tableaux, "input 1", most=3)
    assert [row[0] for row in table.rows] == ["candidate 1", "candidate 2", "candidate 100"]


def test_climbing_values_are_told_from_settling_ones(caplog):
    assert ot.explain(CHAIN, ot.learn(CHAIN, rule="magri")).climbing == []
    assert "settle" not in caplog.text
    assert ot.explain(CHAIN, ot.learn(CHAIN, rule="symmetric")).climbing == list(CHAIN.constraints)
    assert "do not settle" in caplog.text


def test_weights_without_an_optimum():
    tableaux = ot.Tableaux.from_arrays([[[0, 0], [1, 0]], [[0, 0], [0, 1]]], [[5, 0], [1000, 1]])
    assert ot.explain(tableaux, ot.learn(tableaux, learner="maxent")).climbing == ["C1"]
    assert ot.explain(tableaux, ot.learn(tableaux, learner="maxent", sigma=10)).climbing == []


def test_the_loss_on_removal_in_closed_form():
    tableaux = ot.Tableaux.from_arrays([[[0, 1], [1, 1]]], [[80, 20]])
    useful, idle = ot.removal(tableaux).frame.rows(named=True)
    assert useful["loss"] == pytest.approx(80 * math.log(1.6) + 20 * math.log(0.4))
    assert useful["p"] == pytest.approx(5.34e-10, rel=0.01)
    assert (idle["constraint"], idle["df"], idle["aic_change"], idle["p"]) == ("C2", 0, pytest.approx(0), None)
    assert "5.3e-10" in ot.removal(tableaux).to_text()


def test_held_out_inputs_expose_a_constraint_for_each_input():
    rng = np.random.default_rng(0)
    marks = [[[0, *np.eye(12)[at]], [1, *np.zeros(12)]] for at in range(12)]
    tableaux = ot.Tableaux.from_arrays(marks, rng.multinomial(20, [0.7, 0.3], 12))
    models = {"all": {"learner": "maxent"}, "one": {"learner": "maxent", "without": tableaux.constraints[1:]}}
    one, everything = ot.compare(tableaux, models=models).frame.rows(named=True)
    assert one["model"] == "one"
    assert one["log_likelihood"] < everything["log_likelihood"]
    assert one["aic"] == pytest.approx(2 - 2 * one["log_likelihood"])


@given(small_tableaux())
def test_the_typology_is_what_all_rankings_give(tableaux):
    def language(order):
        return tuple(" ~ ".join(tableaux.candidates[row] for row in sorted(rows)) for rows in winners(tableaux, order))

    assert sorted(winners for winners, _ in ot.typology(tableaux).languages) == sorted(
        set(map(language, all_orders(tableaux)))
    )
    if len(tableaux.constraints) > 1:
        expected = {language(order) for order in all_orders(tableaux) if order.index(1) < order.index(0)}
        assert {winners for winners, _ in ot.typology(tableaux, fixed=[("C2", "C1")]).languages} == expected


def test_an_exploding_typology_is_refused_with_its_size():
    independent = ot.Tableaux.from_arrays([np.eye(80)[2 * at : 2 * at + 2] for at in range(40)])
    with pytest.raises(InputError, match="first 18 of 40 inputs give about 260,000 languages"):
        ot.typology(independent)


def test_a_tableau_to_publish(compiled):
    marks = [[[0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0]]]
    tableaux = ot.Tableaux.from_arrays(marks, [[3, 1, 0]], inputs=["x"], candidates=[["a&", "<b>", "c"]])
    ranked = ot.tableau(ot.Grammar.from_ranking("C1", ["C2", "C3"], "C4"), tableaux, "x")
    assert (ranked.dashed, [list(it) for it in ranked.shaded]) == ([2], [[4], [2, 3, 4], [4]])
    assert "{|rl||c|c:c|c|c|}" in ranked.to_latex() and r"\ding{43} & a. a\&" in ranked.to_latex()
    assert ranked.to_html().count("dashed") == 4 and "b. &lt;b&gt;" in ranked.to_html()
    weighted = ot.tableau(ot.Grammar.from_values({"C1": 1, "C2": 2.5, "C3": 0, "C4": 0.5}, "maxent"), tableaux, "x")
    assert weighted.to_text().splitlines()[2].split() == ["weight", "2.5", "1", "0.5", "0"]
    assert weighted.frame["observed"].to_list() == [0.75, 0.25, 0]
    assert "Overfull" not in compiled(ranked.to_latex() + "\n" + weighted.to_latex())


def test_the_plot_of_the_fit():
    tableaux = ot.Tableaux.from_arrays([[[0, 1], [1, 0]], [[0, 0], [1, 0]]], [[80, 20], [0, 0]])
    [axes] = ot.predict(ot.Grammar.from_ranking(["C1", "C2"]), tableaux).plot().to_matplotlib().axes
    assert axes.collections[0].get_offsets().tolist() == [[0.8, 0.5], [0.2, 0.5]]


def test_a_wide_tableau_says_why_it_leaves_constraints_out():
    tableaux = ot.Tableaux.from_arrays([[[0] * 13, [1] * 13]], [[1, 0]])
    grammar = ot.Grammar(tableaux.constraints, (1.0,) + (0.0,) * 12, "maxent", 0.0)
    assert "12 constraints that tell none of these apart or have no weight" in str(
        ot.explain(tableaux, grammar).tableau(0)
    )
