"""The learners. Each takes tableaux with data and gives a grammar."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from graphlib import CycleError, TopologicalSorter
from inspect import signature
from itertools import compress
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from wordorder.errors import InputError, chosen, known_options_only
from wordorder.numerics.fitting import Iterate, prior_penalty
from wordorder.numerics.kernels import Floats
from wordorder.ot import demotion
from wordorder.ot.grammar import MODELS, SOFTMAX, CurvePoint, Grammar, curve_of
from wordorder.ot.inference import Inference
from wordorder.ot.learning import gradual, listed
from wordorder.ot.learning.runs import Curve, best_run, drifting, late_errors
from wordorder.ot.learning.schedule import PlasticitySchedule
from wordorder.ot.maxent import Fit, fit
from wordorder.ot.optimisation import Evaluator
from wordorder.ot.tableaux import Tableaux
from wordorder.ot.updates import RULES
from wordorder.progress import note
from wordorder.text import counted

Values = float | Mapping[str, float] | Grammar
Dominations = Iterable[tuple[str, str]]

RESTARTS = 10
MOST_SAMPLES = 1_000_000

_GRADUAL_RESTARTS = 3
_FAIR_CHANCE = 100_000  # steps
_NOISES_APART = 10  # the noise swaps two constraints that far apart once in 10^12 evaluations

Learner = Literal["gla", "maxent", "rcd", "edcd"]


class MaxEntOptions(TypedDict, total=False):
    """The options of the maxent learner. docs/ot.md explains them."""

    mu: Values
    sigma: Values
    negative: bool
    steps: int
    initial: Values | None
    fixed: Dominations
    runs: int
    seed: int


class LearnerOptions(MaxEntOptions, total=False):
    """Those of all learners. Each refuses the ones that mean nothing to it."""

    model: str
    rule: str
    parsing: str
    samples: int
    noise: float
    pooled: bool
    plasticity: float
    decay: float
    stages: int
    spreading: float
    gap: float


def gla(
    tableaux: Tableaux,
    *,
    model: str | None = None,
    rule: str = "symmetric",
    parsing: str = "eip",
    samples: int | None = None,
    noise: float | None = None,
    pooled: bool = False,
    steps: int = PlasticitySchedule.steps,
    plasticity: float = PlasticitySchedule.plasticity,
    decay: float = PlasticitySchedule.decay,
    stages: int = PlasticitySchedule.stages,
    spreading: float = PlasticitySchedule.spreading,
    initial: Values | None = None,
    fixed: Dominations = (),
    gap: float | None = None,
    runs: int = 1,
    seed: int = 0,
) -> Grammar:
    """The Gradual Learning Algorithm (Boersma 1998), for any model.

    Of several runs, the one with the fewest errors in its last quarter is given.
    """
    schedule = PlasticitySchedule(steps, plasticity, decay, stages, spreading)
    start = _starting_grammar(tableaux, model, noise, initial)
    pairs = fixed_columns(tableaux, fixed)
    gap = _NOISES_APART * start.noise if gap is None else gap
    samples = gradual.USUAL_SAMPLES.get(parsing, 1) if samples is None else samples
    if not (1 <= samples <= MOST_SAMPLES and 0 <= gap < math.inf):
        raise InputError(f"samples must be from 1 to {MOST_SAMPLES:,}, and the gap at least 0")
    scaled = start.leak != 0 or any(factor != 1 for factor in start.plasticities)
    method = gradual.Method(
        parsing=gradual.PARSINGS[chosen(parsing, gradual.PARSINGS, "way of parsing")],
        samples=samples,
        rule=RULES[chosen(rule, RULES, "update rule")],
        spreading=float(spreading),
        decision=MODELS[start.model].decision,
        noise=start.noise,
        plasticities=np.array(start.plasticities or [1.0] * len(start.values)) if scaled else np.zeros(0),
        leak=start.leak,
        fixed=np.array(pairs, np.int64).reshape(-1, 2),
        gap=float(gap),
    )
    settings = {"learner": "gla", "rule": rule, **asdict(schedule), "seed": seed}
    settings |= {"parsing": parsing, "samples": samples} if tableaux.data.is_hidden else {}
    settings |= {"gap": gap} if pairs else {}
    start = replace(start, pooled=pooled, fixed=_named(tableaux, pairs), settings=settings)
    evaluator = Evaluator.of(tableaux, start)

    def one_run(_: int, rng: Generator) -> Iterator[CurvePoint]:
        return listed.run(tableaux, evaluator.for_another_thread(), method, np.array(start.values), schedule, rng)

    return best_run(start, one_run, late_errors, runs, seed)


def edcd(
    tableaux: Tableaux,
    *,
    parsing: str = "rip",
    samples: int | None = None,
    pooled: bool = False,
    steps: int | None = None,
    initial: Values | None = None,
    fixed: Dominations = (),
    runs: int = 1,
    seed: int = 0,
) -> Grammar:
    """Error-driven constraint demotion (Tesar and Smolensky 1998). Raises `InconsistentData` if no ranking fits."""
    fixed = list(fixed)
    tableaux = _most_frequent(tableaux)
    rcd(tableaux, fixed=fixed)
    # Frequencies only set the pace of this learner, and a rare datum might never be drawn.
    tableaux = tableaux.with_data((form, 1.0, tableaux.data.rows(at)) for at, form in enumerate(tableaux.data.forms))
    steps = max(10_000, 100 * len(tableaux.data)) if steps is None else steps
    grammar = gla(
        tableaux,
        model="ot",
        rule="edcd",
        noise=0.0,
        stages=1,
        spreading=0.0,
        parsing=parsing,
        samples=samples,
        pooled=pooled,
        steps=steps,
        initial=initial,
        fixed=fixed,
        runs=runs,
        seed=seed,
    )
    if len(grammar.curve) > 10 and grammar.curve[-1].error_rate:
        note("EDCD still made errors at its end, though a ranking exists. Give it more steps, or use rcd.")
    return replace(grammar, settings=grammar.settings | {"learner": "edcd"})


def rcd(tableaux: Tableaux, *, fixed: Dominations = ()) -> Grammar:
    """Recursive constraint demotion, with a search for parses. Raises `InconsistentData` if no ranking fits."""
    tableaux, pairs = _most_frequent(tableaux), fixed_columns(tableaux, fixed)
    parses = demotion.consistent_parses(tableaux, pairs)
    if parses is None:
        raise demotion.inconsistency(tableaux, pairs)
    grammar = demotion.ranking_of(demotion.conditions_for(tableaux, parses, pairs), tableaux.constraints)
    return replace(grammar, fixed=_named(tableaux, pairs), settings={"learner": "rcd"})


def maxent(
    tableaux: Tableaux,
    *,
    mu: Values = 0.0,
    sigma: Values = math.inf,
    negative: bool = False,
    steps: int = 1000,
    initial: Values | None = None,
    fixed: Dominations = (),
    runs: int | None = None,
    seed: int = 0,
) -> Grammar:
    """The MaxEnt weights that make the data most likely under Gaussian priors, in at most `steps` iterations.

    Hidden structure gives the likelihood local maxima, so then the best of ten runs is given unless `runs` is set.
    All runs but the first start from random weights.
    """
    count, hidden, pairs = len(tableaux.constraints), tableaux.data.is_hidden, fixed_columns(tableaux, fixed)
    means, deviations = _by_column(tableaux, mu, np.zeros(count)), _by_column(tableaux, sigma, np.full(count, np.inf))
    first = _by_column(tableaux, initial, means + hidden)
    if steps < 0 or not np.all(np.isfinite(first)):
        raise InputError("the steps must be 0 or more, and the prior means and initial weights finite")

    def one_run(run: int, rng: Generator) -> Curve:
        start = first + (run > 0) * rng.uniform(0, 10, count)
        return curve_of(
            fit(tableaux, means, deviations, negative=negative, fixed=pairs, start=start, iterations=steps).path
        )

    def loss(curve: Curve) -> float:
        return round(prior_penalty(np.array(curve[-1].values), means, deviations) - (curve[-1].log_likelihood or 0), 4)

    settings: dict[str, str | int | float | bool | None] = {"learner": "maxent", "negative": negative, "seed": seed}
    for name, prior in (("mu", means), ("sigma", deviations)):
        if np.isfinite(deviations).any():
            settings[name] = float(prior[0]) if len(set(prior)) == 1 else " ".join(f"{value:g}" for value in prior)
    grammar = Grammar(tableaux.constraints, (0.0,) * count, "maxent", 0.0, fixed=_named(tableaux, pairs))
    runs = (RESTARTS if hidden else 1) if runs is None else runs
    grammar = best_run(replace(grammar, settings=settings), one_run, loss, runs, seed)
    end = Iterate(grammar.values, grammar.curve[-1].log_likelihood or 0.0)
    return replace(grammar, inference=_inference(Fit(tableaux, (end,), deviations)))


def _inference(found: Fit) -> Inference:
    names, counts = found.tableaux.constraints, found.tableaux.data.frequencies
    errors = {name: None if math.isnan(se) else se for name, se in zip(names, found.se.tolist(), strict=True)}
    undetermined = tuple(compress(names, found.undetermined))
    from_counts = bool(np.all(counts % 1 == 0))
    return Inference(found.log_likelihood, found.parameters, float(counts.sum()), errors, undetermined, from_counts)


LEARNERS: dict[str, Callable[..., Grammar]] = {"gla": gla, "maxent": maxent, "rcd": rcd, "edcd": edcd}


@known_options_only
def run_learner(tableaux: Tableaux, learner: Learner = "gla", **options: Unpack[LearnerOptions]) -> Grammar:
    """Run the learner of this name. An option that means nothing to it is refused, but for the seed and steps."""
    function = LEARNERS[chosen(learner, LEARNERS, "learner")]
    known = list(signature(function).parameters)[1:]
    if foreign := [name for name in options if name not in (*known, "seed", "steps")]:
        raise InputError(f"the {learner} learner has no option {foreign[0]!r}", f"It takes: {', '.join(known)}.")
    tableaux.require_data()
    given: dict[str, Any] = {name: value for name, value in options.items() if name in known}
    if learner != "gla" or {"rule", "parsing"} & set(given) or given.get("steps", _FAIR_CHANCE) < _FAIR_CHANCE:
        return function(tableaux, **given)
    if tableaux.data.is_hidden:
        given.setdefault("runs", _GRADUAL_RESTARTS)
    return _unstuck(gla(tableaux, **given), tableaux, given)


def _unstuck(grammar: Grammar, tableaux: Tableaux, options: dict[str, Any]) -> Grammar:
    """Where the GLA has missed a ranking that fits, it starts again: with Magri's rule, then from that ranking."""
    if grammar.model != "ot" or demotion.categorical(tableaux) is not tableaux:
        return grammar
    if not drifting(grammar) and demotion.gives_all_data(grammar, tableaux):
        return grammar
    try:
        ranking = rcd(tableaux, fixed=grammar.fixed)
    except InputError:
        return grammar
    again, how = gla(tableaux, rule="magri", **options), "with the rule magri"
    if not demotion.gives_all_data(again, tableaux):
        options.update(initial=ranking.by_name, model="ot")
        again = gla(tableaux, rule="magri", **options)
        how += ", from the strata of rcd"
    note(f"The rule symmetric missed a ranking that fits the data, so learning started again {how}.")
    return again


def options_of(grammar: Grammar) -> dict[str, Any]:
    """The options that the gla or maxent learner was given for a grammar, but for the seed."""
    settings, names = grammar.settings, grammar.constraints
    if settings.get("learner") == "maxent":
        options: dict[str, Any] = {name: settings[name] for name in ("mu", "sigma", "negative") if name in settings}
        for name, value in options.items():
            if isinstance(value, str):
                options[name] = dict(zip(names, map(float, value.split()), strict=True))
        return options
    kept = ("rule", "parsing", "samples", "gap", *asdict(PlasticitySchedule()))
    options = {name: settings[name] for name in kept if name in settings}
    start = dict(zip(names, grammar.curve[0].values, strict=True))
    return options | {"model": grammar.model, "noise": grammar.noise, "pooled": grammar.pooled, "initial": start}


def fixed_columns(tableaux: Tableaux, fixed: Dominations = ()) -> list[tuple[int, int]]:
    """The fixed rankings, with those of the tableaux' own grammar, as pairs of columns from the top down."""
    names = [*(tableaux.grammar.fixed if tableaux.grammar else ()), *fixed]
    pairs = list(dict.fromkeys((tableaux.column(higher), tableaux.column(lower)) for higher, lower in names))
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for higher, lower in pairs:
        sorter.add(lower, higher)
    try:
        places = {column: place for place, column in enumerate(sorter.static_order())}
    except CycleError as error:
        circle = " >> ".join(tableaux.constraints[column] for column in error.args[1])
        raise InputError(f"the fixed rankings form a circle: {circle}", "Remove one of them.") from error
    return sorted(pairs, key=lambda pair: places[pair[0]])


def _named(tableaux: Tableaux, pairs: Sequence[tuple[int, int]]) -> tuple[tuple[str, str], ...]:
    return tuple((tableaux.constraints[higher], tableaux.constraints[lower]) for higher, lower in pairs)


def _most_frequent(tableaux: Tableaux) -> Tableaux:
    kept = demotion.categorical(tableaux)
    if left_out := len(tableaux.data) - len(kept.data):
        note(f"A strict ranking gives one output for an input, so {counted(left_out, 'rarer variant')} went unused.")
    return kept


def _starting_grammar(tableaux: Tableaux, model: str | None, noise: float | None, initial: Values | None) -> Grammar:
    """The tableaux' own grammar, or all constraints equal, with what the caller asks for in place of its parts."""
    start = initial.restricted(tableaux.constraints) if isinstance(initial, Grammar) else tableaux.grammar
    model = chosen(model or (start.model if start else "ot"), MODELS, "model")
    if start is None:
        level = 0.0 if MODELS[model].exponential or MODELS[model].decision == SOFTMAX else 100.0
        start = Grammar.from_values(dict.fromkeys(tableaux.constraints, level), model)
    values = tuple(_by_column(tableaux, initial, np.array(start.values)).tolist())
    noise = MODELS[model].usual_noise if noise is None else float(noise)
    return replace(start, values=values, model=model, noise=noise, curve=(), runs=(), inference=None)


def _by_column(tableaux: Tableaux, given: Values | None, otherwise: Floats) -> Floats:
    if isinstance(given, Grammar):
        return np.array(given.restricted(tableaux.constraints).values)
    if not isinstance(given, Mapping):
        return otherwise if given is None else np.full(len(otherwise), float(given))
    values = otherwise.copy()
    for name, value in given.items():
        values[tableaux.column(name)] = value
    return values
