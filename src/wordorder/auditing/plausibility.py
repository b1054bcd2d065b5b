"""How plausible the corpus makes each other relation and each other head of a word, given the rest of its tree.

A log-linear model scores arcs by their traits. It is fitted to tell the annotated arc from those with another
relation, and from those with another head. Each fold has weights of its own that never see its sentences; all are
fitted in one pass, side by side, since finding an arc's features costs more than weighing them. In a small treebank,
each step leaves out half of the features (dropout), so that no single one decides. That takes more passes.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordorder.auditing import arcs as arc
from wordorder.auditing.arcs import MOST_ITEMS, MOST_SISTERS, OF_WORD, POS, REACH, RELATION, TRAITS, Arcs
from wordorder.numerics.hashing import mixed
from wordorder.numerics.kernels import FALSE, ONE, TRUE, ZERO, Ints, Longs, int64, lean_kernel
from wordorder.numerics.loglinear import TEMPLATE_SLOT, adagrad_step, key_of, term

Singles = NDArray[np.float32]

MOST_RELATIONS = 100
MOST_ALTERNATIVES = 6
LEAST_ODDS = -8.0
BITS = 20  # of a feature's hash
PASSES, PASSES_WITH_DROPOUT, FEW_WORDS = 2, 6, 80_000
RATE = 0.07
DAMPING = 0.03
DISTRUST = 0.5
EASY = 0.7  # in a large treebank, an arc with this likelihood is not visited again
NEGLIGIBLE = 0.004  # a smaller gradient is not worth an update
THINNING = 6  # in fitting, one of so many heads with a crossing arc stands for them all

_OF_WORD = """nothing; pos; xpos; lemma; lemma pos; pos feats; pos ending; pos marker; pos children; pos opening;
    pos length; pos before_phrase; pos after_phrase; pos previous; pos next"""
_OF_ARC = """side; side distance; crossing; side gap; side head_pos; side pos; side pos head_pos; side xpos head_xpos;
    side lemma; lemma head_pos; side marker head_pos; head_lemma; head_lemma pos side; head_lemma marker;
    head_lemma lemma; side head_feats; head_ending ending; side head_rel; head_rel head_pos pos;
    side distance pos head_pos; side rivals head_pos; side marks; side marks gap head_pos; same_pos; clash;
    side inner; side outer; side inner outer; side inner head_pos; side above above_side;
    side above_side head_rel; head_marker marker; side head_previous head_pos; side head_next head_pos;
    side before_phrase after_phrase head_pos; side gap lemma; crossing pos side;
    crossing wh head_wh side; crossing marker side"""


def _templates(text: str) -> Longs:
    names = [(*template.split(), "nothing", "nothing", "nothing")[:4] for template in text.split(";")]
    return np.array([[TRAITS.index(name) for name in template] for template in names])


_TEMPLATES = _templates(f"{_OF_WORD};{_OF_ARC}")
_FIRST_OF_ARC = len(_templates(_OF_WORD))
_MOST_FEATURES = len(_TEMPLATES) + 2 * MOST_ITEMS + 3 * MOST_SISTERS
_MOST_HEADS = 2 * REACH + 2
_SIDE = TRAITS.index("side")


class ArcWeights(NamedTuple):
    """The weight of a feature with relation r in a fold is `weights[(slot + r) * folds + fold]`.

    A feature's slot is its hash. Two relations follow the listed ones: all others together, and any at all.
    """

    weights: Singles
    squares: Singles
    relations: Longs
    folds: int


class _Buffers(NamedTuple):
    traits: Longs
    heads: Longs
    sizes: Longs
    dropped: Longs  # one number, with a bit for each feature that is left out
    slots: Longs
    scores: Singles
    gradient: Singles


class Alternatives(NamedTuple):
    """[word, place]: the likeliest other arcs of each word, best first.

    `odds` is the natural logarithm of how much likelier an arc is than the annotated one, and at least `LEAST_ODDS`.
    """

    heads: Ints
    relations: Ints
    odds: Singles


def fitted(arcs: Arcs, fold: Ints, folds: int, order: Longs) -> ArcWeights:
    """The model of some trees, given each word's fold and a random order of the words."""
    labels, counts = np.unique(arcs.traits[:-1, RELATION], return_counts=True)
    relations = np.sort(labels[np.argsort(-counts, kind="stable")[:MOST_RELATIONS]])
    rows = (1 << BITS) + len(relations) + 2
    model = ArcWeights(np.zeros(rows * folds, np.float32), np.zeros(rows * folds, np.float32), relations, folds)
    relation, buffers = _numbers(model, arcs), _buffers(model, arcs)
    is_small, resting = len(order) < FEW_WORDS, np.zeros(len(order), np.int64)
    for number in range(PASSES_WITH_DROPOUT if is_small else PASSES):
        dropped = mixed(np.arange(len(order)), np.full(len(order), number)).view(np.int64) * is_small
        resting = resting * (not is_small) | 1 << fold.astype(np.int64)
        _fit(model, arcs, relation, resting, order[resting[order] != -1], dropped, THINNING, buffers)
    return model._replace(weights=model.weights / np.float32(1 + is_small), squares=model.squares[:0].copy())


def alternatives(model: ArcWeights, arcs: Arcs, fold: Ints) -> Alternatives:
    """Each word's alternatives, by the weights that have not seen its fold."""
    shape = (len(fold), MOST_ALTERNATIVES)
    found = Alternatives(np.zeros(shape, np.int32), np.zeros(shape, np.int32), np.full(shape, LEAST_ODDS, np.float32))
    relation, buffers = _numbers(model, arcs), _buffers(model, arcs)
    for number in np.unique(fold):
        weights = np.ascontiguousarray(model.weights[number :: model.folds])
        _compare(weights, len(model.relations), arcs, relation, np.flatnonzero(fold == number), buffers, found)
    return found


def _numbers(model: ArcWeights, arcs: Arcs) -> Longs:
    """Each word's relation among the model's. All that it lacks share the next number."""
    own = arcs.traits[:-1, RELATION]
    return np.where(np.isin(own, model.relations), np.searchsorted(model.relations, own), len(model.relations))


def _buffers(model: ArcWeights, arcs: Arcs) -> _Buffers:
    most = max(_MOST_HEADS, len(model.relations) + 1) * model.folds
    shapes = (len(TRAITS), _MOST_HEADS, _MOST_HEADS, (_MOST_HEADS, _MOST_FEATURES + arcs.traits.shape[1]))
    traits, heads, sizes, slots = (np.zeros(shape, np.int64) for shape in shapes)
    return _Buffers(
        traits, heads, sizes, np.zeros(1, np.int64), slots, np.zeros(most, np.float32), np.zeros(most, np.float32)
    )


@lean_kernel
def _slot(kind: int, a: int, b: int, c: int, d: int) -> int:
    return int(key_of(term(TEMPLATE_SLOT, kind) + term(0, a) + term(1, b) + term(2, c) + term(3, d)) % (1 << BITS))


@lean_kernel
def _find_features(arcs: Arcs, word: int, choice: int, whole: bool, buffers: _Buffers) -> None:
    """The slots of the arc to one of `buffers.heads`. Those that no head changes are wanted only for the `whole`."""
    traits, slots, head, size = buffers.traits, buffers.slots, buffers.heads[choice], 0
    arc.describe(arcs, word, head, ZERO, traits)
    for kind in range(0 if whole else _FIRST_OF_ARC, len(_TEMPLATES)):
        a, b, c, d = _TEMPLATES[kind, 0], _TEMPLATES[kind, 1], _TEMPLATES[kind, 2], _TEMPLATES[kind, 3]
        slots[choice, size] = _slot(kind, traits[a], traits[b], traits[c], traits[d])
        size += 1
    kind, side = len(_TEMPLATES), traits[_SIDE]
    for extra in range(len(OF_WORD), arcs.traits.shape[1]):
        slots[choice, size] = _slot(kind + extra, arcs.traits[word, extra], arcs.traits[head, POS], side, ZERO)
        size += 1
    for index in range(MOST_ITEMS):
        if whole and arcs.items[word, index]:
            slots[choice, size] = _slot(kind, arcs.items[word, index], ZERO, ZERO, ZERO)
            size += 1
        if arcs.items[head, index]:
            slots[choice, size] = _slot(kind + 1, arcs.items[head, index], ZERO, ZERO, ZERO)
            size += 1
    start, end = arc.nearest_sisters(arcs, word, head)
    for index in range(start, end):
        sister = arcs.children[index]
        if sister != word:
            relation, place = arcs.traits[sister, RELATION], 2 * (sister < word) + (sister < head)
            slots[choice, size] = _slot(kind + 2, relation, ZERO, ZERO, ZERO)
            slots[choice, size + 1] = _slot(kind + 3, relation, place, side, ZERO)
            size += 2
    start, end = arc.nearest_sisters(arcs, word, word)
    for index in range(start, end if whole else start):
        child = arcs.children[index]
        slots[choice, size] = _slot(kind + 4, arcs.traits[child, RELATION], ONE * (child < word), ZERO, ZERO)
        size += 1
    buffers.sizes[choice] = 0
    for feature in range(size):
        slots[choice, buffers.sizes[choice]] = slots[choice, feature]
        buffers.sizes[choice] += 1 - (buffers.dropped[0] >> feature % 64 & 1)


@lean_kernel
def _score_relations(model: ArcWeights, arcs: Arcs, word: int, buffers: _Buffers) -> int:
    """Score every relation to the annotated head, in every fold."""
    choices, scores = len(model.relations) + 1, buffers.scores
    buffers.heads[0] = arcs.parent[word]
    _find_features(arcs, word, ZERO, TRUE, buffers)
    for cell in range(choices * model.folds):
        scores[cell] = 0
    for feature in range(buffers.sizes[0]):
        row = model.weights[buffers.slots[0, feature] * model.folds :]
        for cell in range(choices * model.folds):
            scores[cell] += row[cell]
    return choices


@lean_kernel
def _score_heads(model: ArcWeights, arcs: Arcs, word: int, relation: int, thinning: int, buffers: _Buffers) -> int:
    """Score the annotated head, which comes first, and the others within reach, in every fold."""
    heads, scores, folds, choices = buffers.heads, buffers.scores, model.folds, 1
    heads[0] = arcs.parent[word]
    if arcs.is_mark[word] or heads[0] == len(arcs.is_mark):
        return 0
    for fold in range(folds):
        scores[fold] = 0
    crossers = word
    for head in range(max(arcs.first[word], word - REACH), min(arcs.last[word], word + REACH) + 1):
        if head != heads[0] and arc.may_govern(arcs, head, word):
            crosses = arc.crossing(arcs, word, head) > 0
            crossers += crosses
            if not crosses or crossers % thinning == 0:
                heads[choices] = head
                for fold in range(folds):
                    scores[choices * folds + fold] = crosses * math.log(thinning)
                choices += 1
    for choice in range(choices):
        _find_features(arcs, word, choice, FALSE, buffers)
        for feature in range(buffers.sizes[choice]):
            slot = buffers.slots[choice, feature]
            own, shared = (slot + relation) * folds, (slot + len(model.relations) + 1) * folds
            for fold in range(folds):
                scores[choice * folds + fold] += model.weights[own + fold] + model.weights[shared + fold]
    return choices


@lean_kernel
def _find_gradient(buffers: _Buffers, choices: int, right: int, folds: int, resting: int) -> int:
    """In the folds that have no bit in `resting`. The result has a bit for each fold that finds the arc hard.

    An arc that is far less likely than chance counts for little, so that a repeated error is not learned.
    """
    scores, gradient, hard = buffers.scores, buffers.gradient, 0
    for fold in range(folds if choices else 0):
        best, total = scores[fold], 0.0
        for choice in range(choices):
            best = max(best, scores[choice * folds + fold])
        for choice in range(choices):
            gradient[choice * folds + fold] = math.exp(scores[choice * folds + fold] - best)
            total += gradient[choice * folds + fold]
        likelihood = gradient[right * folds + fold] / total
        hard |= (likelihood < EASY) << fold
        trust = likelihood / (likelihood + DISTRUST / choices)
        for choice in range(choices):
            slope = trust * ((choice == right) - gradient[choice * folds + fold] / total)
            gradient[choice * folds + fold] = slope if ~resting >> fold & 1 and abs(slope) > NEGLIGIBLE else 0.0
    return hard


@lean_kernel
def _step(model: ArcWeights, buffers: _Buffers, choice: int, features_of: int, relation: int) -> None:
    """Update the features of one arc with one relation."""
    for fold in range(model.folds):
        slope = buffers.gradient[choice * model.folds + fold]
        for feature in range(buffers.sizes[features_of] if slope else 0):
            cell = (buffers.slots[features_of, feature] + relation) * model.folds + fold
            model.weights[cell] += adagrad_step(model.squares, cell, slope, np.float32(RATE), np.float32(DAMPING))


@lean_kernel
def _fit(
    model: ArcWeights,
    arcs: Arcs,
    relation: Longs,
    resting: Longs,
    order: Longs,
    dropped: Longs,
    thinning: int,
    buffers: _Buffers,
) -> None:
    """One pass. `resting` has a bit for each fold that does not learn from a word, and gains those that need not."""
    for word in order:
        buffers.dropped[0] = dropped[word]
        choices = _score_relations(model, arcs, word, buffers)
        hard = _find_gradient(buffers, choices, relation[word], model.folds, resting[word])
        for choice in range(choices):
            _step(model, buffers, choice, ZERO, choice)
        choices = _score_heads(model, arcs, word, relation[word], thinning, buffers)
        hard |= _find_gradient(buffers, choices, ZERO, model.folds, resting[word])
        resting[word] |= ~hard
        for choice in range(choices):
            _step(model, buffers, choice, choice, relation[word])
            _step(model, buffers, choice, choice, len(model.relations) + 1)


@lean_kernel
def _score_arc(weights: Singles, relations: int, arcs: Arcs, word: int, head: int, buffers: _Buffers) -> None:
    """Score one arc with every relation."""
    buffers.heads[0], scores = head, buffers.scores
    _find_features(arcs, word, ZERO, TRUE, buffers)
    for cell in range(relations + 2):
        scores[cell] = 0
    for feature in range(buffers.sizes[0]):
        row = weights[buffers.slots[0, feature] :]
        for cell in range(relations + 2):
            scores[cell] += row[cell]
    for cell in range(relations + 1):
        scores[cell] += scores[relations + 1]


@lean_kernel
def _offer(found: Alternatives, word: int, head: int, relation: int, odds: float) -> None:
    place = MOST_ALTERNATIVES - 1
    while place and found.odds[word, place - 1] < odds:
        found.heads[word, place] = found.heads[word, place - 1]
        found.relations[word, place] = found.relations[word, place - 1]
        found.odds[word, place] = found.odds[word, place - 1]
        place -= 1
    found.heads[word, place], found.relations[word, place], found.odds[word, place] = head, relation, odds


@lean_kernel
def _compare(
    weights: Singles, relations: int, arcs: Arcs, relation: Longs, words: Longs, buffers: _Buffers, found: Alternatives
) -> None:
    for word in words:
        own = int64(arcs.parent[word])
        if arcs.is_mark[word] or own == len(arcs.is_mark):
            continue
        _score_arc(weights, relations, arcs, word, own, buffers)
        annotated = buffers.scores[relation[word]]
        for head in range(max(arcs.first[word], word - REACH), min(arcs.last[word], word + REACH) + 1):
            if head == own or (arc.may_govern(arcs, head, word) and arc.crossing(arcs, word, head) < 2):
                _score_arc(weights, relations, arcs, word, head, buffers)
                for other in range(relations):
                    odds = buffers.scores[other] - annotated
                    if odds > found.odds[word, -1] and (head != own or other != relation[word]):
                        _offer(found, word, head, other, odds)
