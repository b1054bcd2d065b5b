"""What a grammar does in real clauses: each order against its neighbours, in which two adjacent units change places."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from wordorder.clauses.candidates.search import Forest, best_parses
from wordorder.clauses.extraction.clauses import Clauses, clauses_of
from wordorder.clauses.extraction.segmentation import Segmentation
from wordorder.clauses.stored import Decision, Evidence
from wordorder.numerics.kernels import Flags, Floats, Longs
from wordorder.ot.grammar import Grammar

_MOST_CLAUSES = 5_000
_MOST_DECISIONS = 40
_IDEAL_WORDS = 6


def evidence_of(clauses: Clauses, forest: Forest, ranking: Grammar, copied: bool = False) -> Evidence:
    """The rankings that hold in every run and make real orders win, each with a short example."""
    if len(clauses) > _MOST_CLAUSES:
        sample = np.linspace(0, len(clauses) - 1, _MOST_CLAUSES).astype(np.int64)
        clauses, forest = clauses.take(sample), forest.take(sample)
    clause, swap, surplus = _neighbours(clauses, forest, ranking)
    support = _support(surplus, np.array(ranking.values), ranking.model)
    higher, lower, rows = support.argmax(axis=1), support.argmin(axis=1), np.arange(len(clause))
    wins, is_conflict = _wins(support, ranking.model), (support.max(axis=1) > 0) & (support.min(axis=1) < 0)
    holds = wins & is_conflict
    for values in (ranking.values, *(run.values for run in ranking.runs)):
        own = _support(surplus, np.array(values), ranking.model)
        holds &= _wins(own, ranking.model) & (own[rows, higher] > -own[rows, lower])

    def counts(chosen: Flags, *keys: Longs) -> Counter[tuple[int, ...]]:
        """The number of clauses for each key."""
        return Counter(
            key[1:] for key in dict.fromkeys(zip(*(it[chosen].tolist() for it in (clause, *keys)), strict=True))
        )

    against, length = counts(~wins & is_conflict, lower, higher), np.bincount(clauses.clause, clauses.units["weight"])
    found = [(pair, count) for pair, count in counts(holds, higher, lower).most_common() if count > against[pair]]
    examples = []
    for (top, bottom), _ in found[:_MOST_DECISIONS]:
        fitting = np.flatnonzero(holds & (higher == top) & (lower == bottom))
        examples.append(fitting[np.argmin(np.abs(length[clause[fitting]] - _IDEAL_WORDS))])
    decisions = [
        Decision(ranking.constraints[top], ranking.constraints[bottom], count, against[top, bottom], *example)
        for ((top, bottom), count), example in zip(
            found, _worded(clauses, clause[examples], swap[examples], copied), strict=False
        )
    ]
    decided = {ranking.constraints[column]: count for (column,), count in counts(wins, higher).most_common()}
    compared = len(np.unique(clause))
    return Evidence(compared, compared - len(np.unique(clause[~wins])), decided, tuple(decisions))


def _swapped(place: Longs, first: int | Longs) -> Longs:
    return np.asarray(place + (place == first) - (place == first + 1))


def _neighbours(clauses: Clauses, forest: Forest, ranking: Grammar) -> tuple[Longs, Longs, Floats]:
    """For each neighbour: its clause, the first place swapped, and its best tree's marks less the real order's."""
    own = best_parses(forest, ranking)
    found = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, len(ranking.values))))]
    for first in range(int(clauses.sizes.max(initial=1)) - 1):
        chosen = np.flatnonzero(clauses.sizes > first + 1)
        swapped = forest._replace(observed=clauses.preceding(_swapped(clauses.place, first))).take(chosen)
        found.append((chosen, np.full(len(chosen), first), best_parses(swapped, ranking) - own[chosen]))
    clause, swap, surplus = map(np.concatenate, zip(*found, strict=True))
    return clause, swap, surplus


def _support(surplus: Floats, values: Floats, model: str) -> Floats:
    """How strongly each constraint prefers the real order: by its weighted marks, or by its rank from the bottom."""
    return np.asarray(
        surplus * values if model == "maxent" else np.sign(surplus) * (1 + np.unique(values, return_inverse=True)[1])
    )


def _wins(support: Floats, model: str) -> Flags:
    return np.asarray(
        (support.sum(axis=1) if model == "maxent" else support.max(axis=1) + support.min(axis=1).clip(max=0)) > 1e-9
    )


def _worded(clauses: Clauses, chosen: Longs, swaps: Longs, copied: bool) -> Iterable[tuple[str, str, str]]:
    """For each chosen clause its sentence's id, its words, and those of one neighbour."""
    if not len(chosen):
        return []
    table = clauses.table[chosen]
    worded, _ = clauses_of(Segmentation(clauses.treebank.take(table["sentence"].to_numpy()), copied), texts=True)
    worded = worded.take(worded.table["head"].to_numpy() == table["head"].to_numpy()[worded.table["sentence"]])
    rivals = _swapped(worded.place, swaps[worded.clause])
    return zip(table["sent_id"], worded.strings(worded.place), worded.strings(rivals), strict=True)
