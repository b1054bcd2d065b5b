import math

import numpy as np
import pytest
from hypothesis import given
from msgspec.structs import replace
from ot.brute_force import all_orders, small_tableaux, winners

from wordorder import ot
from wordorder.errors import InputError


@pytest.mark.parametrize(("candidates", "constraints", "scale"), [(1, 3, 1), (64, 5, 1), (65, 70, 1), (700, 9, 0.5)])
def test_winners_are_the_least_in_the_order_of_the_ranking(candidates, constraints, scale):
    rng = np.random.default_rng(candidates)
    tableaux = ot.Tableaux.from_arrays(scale * (rng.poisson(0.7, (5, candidates, constraints)) - 1))
    for order in (rng.permutation(constraints) for _ in range(10)):
        shares = ot.predict(ot.Grammar.from_ranking(*(f"C{at + 1}" for at in order)), tableaux).probabilities
        for rows in winners(tableaux, order):
            assert shares[list(rows)] == pytest.approx(1 / len(rows))


@given(small_tableaux())
def test_freely_ranked_constraints_give_the_mean_of_all_rankings(tableaux):
    expected, orders = np.zeros(len(tableaux.candidates)), list(all_orders(tableaux))
    for rows in (rows for order in orders for rows in winners(tableaux, order)):
        expected[list(rows)] += 1 / len(rows) / len(orders)
    assert ot.predict(ot.Grammar.from_ranking(tableaux.constraints), tableaux).probabilities == pytest.approx(expected)


def test_a_large_stratum_is_sampled_and_stays_above_the_next():
    tableaux = ot.Tableaux.from_arrays([np.eye(12)[[0, 1]], np.eye(12)[[0, 11]]])
    grammar = ot.Grammar.from_values({f"C{at + 1}": 1e-7 * (at < 11) for at in range(12)}, noise=0)
    prediction = ot.predict(grammar, tableaux)
    assert prediction.trials
    assert prediction.probabilities == pytest.approx([0.5, 0.5, 0, 1], abs=0.01)


def test_pooled_constraints_add_up_their_marks():
    tableaux, free = ot.Tableaux.from_arrays([[[2, 0], [0, 1]]]), ot.Grammar.from_ranking(["C1", "C2"])
    assert list(ot.predict(free, tableaux).probabilities) == [0.5, 0.5]
    assert list(ot.predict(replace(free, pooled=True), tableaux).probabilities) == [0, 1]


@pytest.mark.parametrize(
    ("model", "values", "noise", "marks", "share"),
    [
        ("ot", (102.7, 100), 2, [[0, 1], [1, 0]], 0.5 * math.erfc(-2.7 / 4)),
        ("hg", (5, 2), 1, [[0, 2], [1, 0]], 0.5 * math.erfc(-1 / math.sqrt(10))),
        ("hg", (0.1, 0.3), 0, [[3, 0], [0, 1]], 0.5),
        ("maxent", (2, 0.5), 0, [[0, 2], [1, 0]], 1 / (1 + math.exp(-1))),
        ("maxent", (2000, 1000), 0, [[1, 1], [0, 3]], 0.5),
        ("linear-ot", (1, -5), 0, [[0, 0], [0, 1]], 0.5),
        ("positive-hg", (1.5, -5), 0, [[1, 0], [0, 2]], 1),
        ("exponential-hg", (100, 1), 0, [[1, 0], [1, 1]], 1),
        ("exponential-maxent", (0, 0), 0, [[0, 1], [1, 1]], 1 / (1 + math.exp(-1))),
    ],
)
def test_models_against_closed_forms(model, values, noise, marks, share):
    grammar = ot.Grammar(("C1", "C2"), tuple(map(float, values)), model, noise)
    assert ot.predict(grammar, ot.Tableaux.from_arrays([marks])).probabilities[0] == pytest.approx(share, abs=0.005)


def test_interpretation_chooses_among_inputs_and_parses():
    tableaux = ot.Tableaux.from_arrays(
        [[[1, 0], [0, 0]], [[0, 1], [0, 2]]],
        inputs=["SVO", "OVS"],
        candidates=[["a", "b"], ["c", "d"]],
        overt=[["heard", "other"], ["heard", "heard"]],
    )
    grammar = ot.Grammar.from_ranking("C1", "C2")
    assert ot.interpret(grammar, tableaux, "heard").rows == [("OVS", "c", 1), ("SVO", "a", 0), ("OVS", "d", 0)]
    assert ot.interpret(grammar, tableaux, "heard", "SVO").rows == [("SVO", "a", 1)]
    assert ot.predict(grammar, tableaux).winners == {"SVO": ["other"], "OVS": ["heard"]}


def test_tableaux_from_functions():
    constraints = {"NoCoda": lambda _, output: output.endswith("t"), "Max": lambda old, new: len(old) - len(new)}
    tableaux = ot.Tableaux.from_functions({"tat": {"ta": 3, "tat": 0}, "a": ["a"]}, constraints)
    assert tableaux.frame.rows() == [("tat", "ta", 3, 0, 1), ("tat", "tat", 0, 1, 0), ("a", "a", 0, 0, 0)]


@pytest.mark.parametrize(
    ("marks", "options"),
    [
        ([], {}),
        ([[[1, 2], [3]]], {}),
        ([[[1, 2]], [[3]]], {}),
        ([[[math.nan]]], {}),
        ([[["x"]]], {}),
        ([[[1], [2]]], {"frequencies": [[1]]}),
        ([[[1], [2]]], {"frequencies": [[1, -1]]}),
        ([[[1], [2]]], {"frequencies": [[1, math.nan]]}),
        ([[[1], [2]]], {"frequencies": [[1, "x"]]}),
        ([[[1, 2]]], {"constraints": ["A", "A"]}),
        ([[[1, 2]]], {"constraints": ["A"]}),
    ],
)
def test_bad_arrays(marks, options):
    with pytest.raises(InputError):
        ot.Tableaux.from_arrays(marks, **options)


def test_a_grammar_must_cover_the_constraints():
    with pytest.raises(InputError, match="no value for the constraint 'C2'"):
        ot.predict(ot.Grammar.from_ranking("C1"), ot.Tableaux.from_arrays([[[1, 2]]]))
