import math

import numpy as np
import pytest
from hypothesis import given, settings
from ot.brute_force import fitting_orders, small_tableaux
from scipy.optimize import approx_fprime

from wordorder import ot
from wordorder.errors import InputError
from wordorder.ot.learning.gradual import PARSINGS
from wordorder.ot.learning.schedule import PlasticitySchedule
from wordorder.ot.maxent import likelihood

ONE_STEP = {"steps": 1, "noise": 0, "spreading": 0}
VARIATION = ot.Tableaux.from_arrays([[[0, 1], [1, 0]]], [[80, 20]])


def falling(count):
    return {f"C{at + 1}": 105 - at for at in range(count)}


@pytest.mark.parametrize(
    ("rule", "values"),
    [
        ("symmetric", [104, 103, 104, 101, 102, 101]),
        ("uncancelled", [104.667, 103.667, 103.333, 101.667, 101.333, 100.333]),
        ("high-down", [104, 103, 103.667, 102, 101.667, 100.667]),
        ("magri", [104, 103, 103.5, 102, 101.5, 100.5]),
        ("highest-down", [104, 104, 103.333, 102, 101.333, 100.333]),
        ("edcd", [102, 102, 103, 102, 101, 100]),
        ("demotion-only", [104, 104, 103, 102, 101, 100]),
    ],
)
def test_one_update_is_praats(rule, values):
    tableaux = ot.Tableaux.from_arrays([[[2, 1, 0, 1, 0, 0], [0, 0, 1, 0, 3, 1]]], [[1, 0]])
    assert ot.learn(tableaux, rule=rule, initial=falling(6), **ONE_STEP).values == pytest.approx(values, abs=1e-3)


def test_weights_move_by_the_difference_in_marks():
    tableaux = ot.Tableaux.from_arrays([[[2.5, 0], [0, 1]]], [[1, 0]])
    assert ot.learn(tableaux, model="hg", initial=10, **ONE_STEP).values == (7.5, 11)


def test_plasticity_factors_and_leak():
    start = ot.Grammar(("C1", "C2"), (10.0, 5.0), plasticities=(2.0, 1.0), leak=0.01)
    tableaux = ot.Tableaux.from_arrays([[[1, 0], [0, 1]]], [[1, 0]])
    assert ot.learn(tableaux, initial=start, **ONE_STEP).values == pytest.approx([10 - 2 * 1.1, 5 + 0.95])


@pytest.mark.parametrize(
    ("parsing", "moves"),
    [("rip", [0, -1, 1]), ("rrip", [0, -1, 1]), ("sampled", [0, -1, 1]), ("string", [-1, -1, 1]), ("eip", [0, -1, 1])],
)
def test_the_target_of_each_way_of_parsing(parsing, moves):
    """Without noise the second parse is the best, and no production ever gives the form."""
    tableaux = ot.Tableaux.from_arrays([np.eye(3)], [[1, 0, 0]], overt=[["heard", "heard", "other"]])
    grammar = ot.learn(tableaux, parsing=parsing, initial=falling(3), **ONE_STEP)
    assert list(np.subtract(grammar.values, [105, 104, 103])) == moves


@pytest.mark.parametrize(("parsing", "moved"), [("eip", {0}), ("rrip", {0, 1})])
def test_only_expected_parsing_passes_over_a_parse_that_is_never_produced(parsing, moved):
    marks = [[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 1, 0]]
    tableaux = ot.Tableaux.from_arrays([marks], [[1, 0, 0]], overt=[["heard", "heard", "other"]])
    grammar = ot.learn(tableaux, parsing=parsing, steps=20, plasticity=0.01)
    assert {column for column, value in enumerate(grammar.values) if value < 100} == moved


def test_sampled_parses_are_all_targets():
    tableaux = ot.Tableaux.from_arrays([np.eye(3)], [[1, 0, 0]], overt=[["heard", "heard", "other"]])
    grammar = ot.learn(tableaux, parsing="sampled", samples=50, initial={"C3": 50}, **ONE_STEP)
    assert grammar.values == (99, 99, 51)


@pytest.mark.parametrize("parsing", PARSINGS)
@pytest.mark.parametrize("model", ["ot", "hg", "maxent"])
def test_forms_are_learned_without_their_inputs(parsing, model):
    marks, labels = [[[0, 1], [1, 0]], [[0, 2], [1, 0]]], [["x", "y"], ["x", "z"]]
    tableaux = ot.read(ot.Tableaux.from_arrays(marks, candidates=labels), ["x"])
    grammar = ot.learn(tableaux, model=model, parsing=parsing, steps=4000)
    assert ot.predict(grammar, tableaux, trials=2000).probabilities[0] > 0.9


@pytest.mark.parametrize("model", ["ot", "hg", "maxent", "exponential-maxent"])
def test_the_gla_matches_frequencies(model):
    grammar = ot.learn(VARIATION, model=model, plasticity=0.1, steps=100_000)
    assert ot.predict(grammar, VARIATION).probabilities[0] == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize(("steps", "stages"), [(0, 4), (1, 4), (7, 3), (400_000, 4), (10**8, 1), (5000, 1000)])
def test_a_schedule_has_all_its_steps(steps, stages):
    stretches = list(PlasticitySchedule(steps, stages=stages, decay=0.5).stretches())
    assert sum(count for count, _ in stretches) == steps
    assert sum(count for count, plasticity in stretches if plasticity == 1) == math.ceil(steps / stages)


def test_runs_are_repeatable_and_differ_from_each_other():
    three, again = (ot.learn(VARIATION, steps=2000, runs=3) for _ in range(2))
    assert three == again
    assert len({run.values for run in three.runs}) == 3
    assert three.runs[0].values == ot.learn(VARIATION, steps=2000).values
    assert three.runs[0].values != ot.learn(VARIATION, steps=2000, seed=1).values
    assert three.frame.columns == ["constraint", "value", "mean", "sd", "min", "max"]
    assert three.learning_curve.frame["step"].to_list() == list(range(0, 2001, 20))


def test_fixed_rankings_hold_against_the_data():
    fixed = [("C2", "C1")]
    assert all(point.values[1] > point.values[0] + 3 for point in ot.learn(VARIATION, fixed=fixed, gap=3).curve)
    first, second = ot.learn(VARIATION, learner="maxent", fixed=fixed).values
    assert first == pytest.approx(second, abs=1e-6)
    with pytest.raises(ot.InconsistentData, match="fixed rankings"):
        ot.learn(VARIATION, learner="rcd", fixed=fixed)
    with pytest.raises(InputError, match="circle"):
        ot.learn(VARIATION, fixed=[*fixed, ("C1", "C2")])


@pytest.mark.parametrize("options", [{}, {"noise": 0}, {"model": "hg"}, {"model": "exponential-hg"}], ids=str)
def test_the_form_that_a_fixed_ranking_excludes_never_wins(options):
    grammar = ot.learn(VARIATION, fixed=[("C2", "C1")], steps=400, **options)
    assert list(ot.predict(grammar, VARIATION, trials=10_000).probabilities) == [0, 1]


def test_a_fixed_ranking_is_not_lost_in_weights_that_vanish():
    with pytest.raises(InputError, match="past what a number can hold"):
        ot.learn(VARIATION, fixed=[("C2", "C1")], model="exponential-hg")


@given(small_tableaux() | small_tableaux(hidden=True))
def test_demotion_finds_a_ranking_just_where_there_is_one(tableaux):
    if fitting_orders(tableaux):
        for learner in ["rcd"] if tableaux.data.is_hidden else ["rcd", "edcd"]:
            assert ot.predict(ot.learn(tableaux, learner=learner), tableaux).accuracy == pytest.approx(1)
    else:
        for learner in ("rcd", "edcd"):
            with pytest.raises(ot.InconsistentData):
                ot.learn(tableaux, learner=learner)


def test_demotion_with_more_constraints_than_a_word_has_bits():
    chain = [[np.eye(130)[at + 1], np.eye(130)[at]] for at in range(129)]
    grammar = ot.learn(ot.Tableaux.from_arrays(chain, [[1, 0]] * 129), learner="rcd")
    assert grammar.strata == [[f"C{at + 1}"] for at in range(130)]


@given(small_tableaux(hidden=True))
def test_the_maxent_gradient_is_the_slope_of_the_likelihood(tableaux):
    weights = np.linspace(0.3, 1.5, len(tableaux.constraints))
    for data in (tableaux, ot.read(tableaux, [tableaux.forms[0]])):
        slope = approx_fprime(weights, lambda at, data=data: likelihood(data, at)[0])
        assert likelihood(data, weights)[1] == pytest.approx(slope, abs=1e-5)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_maxent_weights_in_closed_form(scale):
    tableaux = ot.Tableaux.from_arrays([[[0.5], [0]]], [[4 * scale, scale]])
    assert ot.learn(tableaux, learner="maxent").values == (0,)
    assert ot.learn(tableaux, learner="maxent", negative=True).values[0] == pytest.approx(-2 * math.log(4), abs=1e-4)


def test_a_narrow_prior_holds_its_weight():
    grammar = ot.learn(VARIATION, learner="maxent", mu={"C2": 3}, sigma={"C2": 1e-3})
    assert grammar.values == pytest.approx([3 + math.log(4), 3], abs=1e-3)


@pytest.mark.parametrize(
    "options",
    [
        {"learner": "perceptron"},
        {"sigma": 1},
        {"learner": "maxent", "noise": 1},
        {"learner": "maxent", "sigma": 0},
        {"learner": "maxent", "mu": math.nan},
        {"rule": "x"},
        {"model": "x"},
        {"parsing": "x"},
        {"initial": {"C9": 1}},
        {"initial": math.inf},
        {"plasticity": 0},
        {"noise": -1},
        {"runs": 0},
        {"model": "hg", "plasticity": 1e308},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        ot.learn(VARIATION, **options)


@pytest.mark.parametrize(("old", "new"), [('"C1": ', '"C3": '), ('"model": "ot"', '"model": "to"'), ("2.0,", "[],")])
def test_a_damaged_stored_grammar(tmp_path, old, new):
    ot.Grammar.from_values({"C1": 1}).save(path := tmp_path / "grammar")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match="damaged"):
        ot.read_grammar(path)


@pytest.mark.parametrize(
    "options",
    [
        {"runs": 2, "seed": np.int64(3)},
        {"learner": "maxent", "sigma": {"C1": 2}},
        {"learner": "rcd"},
        {"learner": "edcd"},
    ],
)
def test_a_stored_grammar_comes_back_whole(tmp_path, options):
    tableaux = ot.Tableaux.from_arrays([np.eye(2)], [[0.75, 0.25]], constraints=np.array(["C1", "C2"]))
    grammar = ot.learn(tableaux, steps=500, **options)
    grammar.save(tmp_path / "grammar")
    assert ot.read_grammar(tmp_path / "grammar") == grammar


def test_a_fixed_ranking_is_obeyed_despite_the_noise():
    assert ot.predict(ot.learn(VARIATION, fixed=[("C2", "C1")], steps=2000), VARIATION).probabilities[0] == 0


@settings(max_examples=15)
@given(small_tableaux() | small_tableaux(hidden=True))
def test_the_default_learner_finds_a_ranking_where_there_is_one(tableaux):
    if fitting_orders(tableaux):
        assert ot.predict(ot.learn(tableaux), tableaux, trials=2000).accuracy > 0.99
