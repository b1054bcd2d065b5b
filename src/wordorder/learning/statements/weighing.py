"""The MaxEnt weights of graded statements, fitted together among the orders that the categorical ones permit."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from scipy import sparse

from wordorder.features.nodes import Features
from wordorder.grammar.statements import Barrier, Statement, renewed
from wordorder.matching.claims import CompiledStatements
from wordorder.matching.competitions import competitions_of
from wordorder.matching.domains import Domains
from wordorder.numerics.fitting import fit_weights
from wordorder.numerics.kernels import Floats

PRIOR_DEVIATION = 2.0
_DRAWS_BEYOND = (4, 4, 5, 6)  # a domain with more members than each of these competes once more, with others moving


def weighed(statements: Sequence[Statement], features: Features, domains: Domains, seed: int) -> tuple[Statement, ...]:
    """The statements with new weights. Those that have none, and barriers, stay as they are."""
    compiled, sizes = CompiledStatements(statements), np.diff(domains.starts)
    chosen = np.concatenate([np.flatnonzero(sizes > least) for least in (0, *_DRAWS_BEYOND)])
    claims, anchors = compiled.applied(features, domains.parent), domains.places(features.anchor)[1]
    _, starts, _, marks = competitions_of(claims, domains, anchors, chosen, len(compiled.statements), seed)
    is_graded = np.array([bool(it.weight) and not isinstance(it.claim, Barrier) for it in compiled.statements])
    refused = np.count_nonzero(marks[:, [it.is_categorical for it in compiled.statements]], axis=1) > 0
    owner = np.repeat(np.arange(len(chosen)), np.diff(starts))
    rows = np.flatnonzero(~refused & ~refused[starts[owner]])
    owner, marks = owner[rows], marks[:, is_graded]
    excess = sparse.csr_array(marks[rows] - marks[starts[owner]]).astype(np.float64)
    share = np.isin(np.arange(len(chosen)), owner) / np.bincount(chosen)[chosen]

    def likelihood(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.minimum(-(excess @ weights), 100))
        totals = np.maximum(np.bincount(owner, odds, len(chosen)), 1)
        return -float(share @ np.log(totals)), excess.T @ (odds * (share / totals)[owner])

    weights = np.array([it.weight or 0.0 for it in compiled.statements])
    if is_graded.any():
        weights[is_graded] = fit_weights(likelihood, weights[is_graded], 0, PRIOR_DEVIATION, tolerance=1e-6)[-1].values
    return renewed(
        statements, lambda number, it: replace(it, weight=float(weights[number])) if is_graded[number] else it
    )
