"""What a grammar predicts, from repeated evaluations: under noisy rankings, or drawn from a MaxEnt distribution."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.clauses.candidates.chart import NODES
from wordorder.clauses.candidates.search import (
    Forest,
    Workspace,
    draw,
    enter,
    lightest,
    optimise,
    order_code,
    weigh,
    workspace_for,
)
from wordorder.clauses.extraction.clauses import Clauses
from wordorder.clauses.learning import maxent
from wordorder.clauses.learning.gla import Packed, TrainingData, interpret, packed
from wordorder.clauses.xbar import MAX_UNITS
from wordorder.numerics.kernels import FALSE, Floats, Longs, lean_kernel
from wordorder.ot.grammar import Grammar
from wordorder.ot.maxent import normalised

EVALUATIONS = 200

_LONGEST_PATH = MAX_UNITS + NODES
_MOST_VOTES = 101
_CLEAR_LEAD = 8
_FINALISTS = 3


class Trials(NamedTuple):
    """A row per evaluation, drawn once and used for all clauses, so that no clause's fate depends on the others."""

    rankings: Longs
    weights: Floats  # empty under a ranking
    uniforms: Floats
    path: NDArray[np.uint32]
    orders: Longs


def _trials(grammar: Grammar, count: int, seed: int, breaks_ties: bool = True) -> Trials:
    rng, values = np.random.default_rng(seed), np.array(grammar.values)
    noisy = values + max(grammar.noise, 1e-9) * rng.standard_normal((count, len(values)))
    weights = values if grammar.model == "maxent" else values[:0]
    uniforms = np.random.default_rng(seed).random((count, _LONGEST_PATH + 1)) * (breaks_ties or len(weights) > 0)
    return Trials(
        np.argsort(-noisy, axis=1), weights, uniforms, np.zeros(_LONGEST_PATH, np.uint32), np.zeros(count, np.int64)
    )


def best_orders(forest: Forest, grammar: Grammar, seed: int) -> Longs:
    """For each clause, the code of the order that wins most often. Orders with equal marks vote as one."""
    trials, work = _trials(grammar, _MOST_VOTES, seed, breaks_ties=False), workspace_for(forest)
    return np.array([_vote(forest, clause, trials, _CLEAR_LEAD, work) for clause in range(len(forest.spans))], np.int64)


def winning_orders(forest: Forest, grammar: Grammar, seed: int, breaks_ties: bool = True) -> Iterator[Longs]:
    """For each clause, the code of the order that wins in each of `EVALUATIONS` evaluations."""
    trials, work = _trials(grammar, EVALUATIONS, seed, breaks_ties), workspace_for(forest)
    for clause in range(len(forest.spans)):
        _vote(forest, clause, trials, EVALUATIONS, work)
        yield trials.orders.copy()


def log_probabilities(clauses: Clauses, forest: Forest, grammar: Grammar, orders: Iterable[Longs]) -> Floats:
    """Under MaxEnt, exactly: a row for each set of orders, with a column for each clause."""
    weights = np.array(grammar.values)
    as_ordered = (forest._replace(observed=clauses.preceding(clauses.places_in(codes))) for codes in orders)
    logs = np.array([maxent.summed(each, weights, parsing=True)[0] for each in as_ordered])
    return np.asarray(np.minimum(logs - maxent.summed(forest, weights, parsing=False)[0], 0))


def likeliest_orders(clauses: Clauses, forest: Forest, grammar: Grammar, seed: int) -> Longs:
    """Under MaxEnt: for each clause, the likeliest of its best tree's order and those that are drawn most often."""
    drawn = (Counter(codes.tolist()).most_common(_FINALISTS) for codes in winning_orders(forest, grammar, seed))
    finalists = np.array([np.resize([code for code, _ in each], _FINALISTS) for each in drawn], np.int64)
    work, weights = workspace_for(forest), np.array(grammar.values)
    of_best = [
        order_code(forest, at, work.live, lightest(forest, at, weights, False, work)) for at in range(len(clauses))
    ]
    finalists = np.column_stack([np.array(of_best, np.int64), finalists.reshape(-1, _FINALISTS)])
    best = log_probabilities(clauses, forest, grammar, finalists.T).round(9).argmax(axis=0)
    return np.asarray(finalists[np.arange(len(clauses)), best])


def reading_shares(forest: Forest, training: TrainingData, grammar: Grammar, seed: int) -> Floats:
    """Interpretive optimisation: for each reading, how often it is the one that its clause's string gets."""
    if grammar.model == "maxent":
        logs, _ = maxent.summed(forest, np.array(grammar.values), parsing=True)
        return np.exp(normalised(np.where(training.permitted, logs, -np.inf), training.readings))
    rankings, wins = _trials(grammar, EVALUATIONS, seed).rankings, np.zeros(len(forest.spans))
    space = packed(forest, training, grammar.noise)
    for datum in range(len(training.orders)):
        _count_readings(space, datum, rankings, wins)
    return wins / EVALUATIONS


@lean_kernel
def _vote(forest: Forest, clause: int, trials: Trials, lead: int, work: Workspace) -> int:
    """Put each trial's winning order in `trials.orders`, until one is `lead` wins ahead. Gives the commonest."""
    count = 0
    if len(trials.weights):
        count = enter(forest, clause, FALSE, work)
        weigh(forest, clause, trials.weights, count, work)
    best, most, second = -1, 0, 0
    for trial in range(len(trials.orders)):
        if len(trials.weights):
            length, path = draw(forest.edges, count, trials.uniforms[trial], work, trials.path), trials.path
        else:
            length = optimise(forest, clause, trials.rankings[trial], FALSE, work, trials.uniforms[trial, 0])
            path = work.live
        code = trials.orders[trial] = order_code(forest, clause, path, length)
        wins = 0
        for earlier in range(trial + 1):
            wins += trials.orders[earlier] == code
        if wins > most:
            best, most, second = code, wins, second if code == best else most
        else:
            second = max(second, wins)
        if most - second >= lead:
            break
    return best


@lean_kernel
def _count_readings(space: Packed, datum: int, rankings: Longs, wins: Floats) -> None:
    count = space.training.readings[datum + 1] - space.training.readings[datum]
    for trial in range(len(rankings)):
        for place in range(len(space.order)):
            space.order[place] = rankings[trial, place]
        wins[interpret(space, datum, (trial % count + 0.5) / count)] += 1
