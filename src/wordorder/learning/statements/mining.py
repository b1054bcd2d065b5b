"""Finding the statements of a sample: first the categorical ones, then the graded ones among what those leave open."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from wordorder.features.nodes import Features
from wordorder.features.patterns import Condition
from wordorder.grammar.rules import ForcedClimb
from wordorder.grammar.settings import Settings
from wordorder.grammar.sketch.printing import head_name
from wordorder.grammar.statements import Barrier, Statement, is_direction
from wordorder.learning.statements.categorical import CategoricalSearch
from wordorder.learning.statements.conditions import Vocabulary
from wordorder.learning.statements.conflicts import reconciled
from wordorder.learning.statements.editing import (
    Counting,
    Rated,
    doubted,
    joined,
    nested,
    pooled,
    within_budget,
    without_echoes,
)
from wordorder.learning.statements.evidence import Cited, graded
from wordorder.learning.statements.families import Family, families_of, families_of_length
from wordorder.learning.statements.graded import GradedSearch
from wordorder.learning.statements.sample import Sample
from wordorder.matching.domains import Domains

CATEGORICAL_SHARE = 0.55
LEAST_WORTH_OF_A_SIDE, LEAST_WORTH = 3.0, 0.5  # of a graded statement, in nats
LEAST_STAYING, LEAST_STAYING_MARKERS = 300, 20  # words of a relation of which none climbs
_MARKERS = ("coordinator", "subordinator", "adposition", "determiner")
LEAST_CASES, LEAST_GRADED_CASES = 6, 10  # that obey a statement
_FINDINGS = ("always", "nearly always", "usually", "more often than not")
OVERSUPPLY = 1.4  # statements are searched for, since some are then dropped or joined
SWEEPS = 3  # one graded statement can make another worth more, so all are looked at anew so often


def mined(
    features: Features, domains: Domains, forced: tuple[ForcedClimb, ...], settings: Settings
) -> tuple[Statement, ...]:
    """On which side of its head each dependent stands is settled first, since that is what a reader asks first."""

    def counted(statements: Sequence[Statement]) -> Sequence[Statement]:
        return Cited(statements, features, domains).with_counts()

    sample, scheme = Sample(features, domains, settings.seed), features.trees.scheme
    families = families_of(sample)
    search = CategoricalSearch(sample, Vocabulary(features, settings), settings.strictness)
    for some in ([it for it in families if it.is_direction], families):
        search.run(some, round(CATEGORICAL_SHARE * settings.statements))
    found = reconciled(doubted(search.chosen, counted), features, domains.parent, counted)
    found = joined(found, counted, scheme)
    if settings.barriers and settings.climbing:
        found += _barriers(features, domains)
    found += _graded(search, families, round(OVERSUPPLY * settings.statements) - len(found), settings.preferences)
    found = _borne_out(_rightly_named(found, features, domains), counted)
    edited = pooled(nested(without_echoes(found)))
    found = [it for it in edited if it in found] + _borne_out([it for it in edited if it not in found], counted)
    statements = within_budget(found, forced, scheme, settings.statements)
    if settings.preferences and statements:
        from wordorder.learning.statements.weighing import weighed  # SciPy is slow to import

        statements = weighed(statements, features, sample.domains, settings.seed)
    return Cited(statements, features, domains).with_examples()


def _graded(categorical: CategoricalSearch, families: Sequence[Family], most: int, all_kinds: bool) -> list[Rated]:
    search = GradedSearch(categorical.vocabulary, categorical.state.permitted, categorical.state.refused)
    search.run([it for it in families if it.is_direction], most, LEAST_WORTH_OF_A_SIDE)
    if all_kinds:
        plain = [*(it for it in families if it.is_plain), *families_of_length(categorical.sample)]
        for left in range(SWEEPS, 0, -1):
            search.run(plain, len(search) + (most - len(search)) // left, LEAST_WORTH)
    return search.chosen()


def _barriers(features: Features, domains: Domains) -> Iterator[Rated]:
    """That dependents mostly stay in their phrase, and which always do. The fine print has the particulars."""
    codes, relations = features["base"]
    could_climb = (domains.parent >= 0) & (domains.parent[domains.parent] >= 0)
    climbs, cases = (np.bincount(codes, it, len(relations)) for it in (domains.distance > 0, could_climb))
    yield Rated(np.inf, Statement(Barrier(((),)), weight=float(np.log((cases.sum() + 1) / (climbs.sum() + 1)))))
    commonest_first = np.argsort(-cases, kind="stable")
    is_marker = 2 * np.bincount(codes, features["kind"].where(*_MARKERS) & could_climb, len(relations)) > cases
    stays = (climbs == 0) & (cases >= np.where(is_marker, LEAST_STAYING_MARKERS, LEAST_STAYING))
    if staying := tuple(relations[code] for code in commonest_first if stays[code]):
        yield Rated(np.inf, Statement(Barrier(((Condition("base", staying),),))))


def _rightly_named(found: Sequence[Rated], features: Features, domains: Domains) -> list[Rated]:
    """Without those that would speak of the verb, although their clauses mostly have none."""
    scheme = features.trees.scheme
    said = [replace(it, exceptions=()) for _, it in found if is_direction(it.claim) and "verb" in head_name(it, scheme)]
    cases = Cited(said, features, domains).cases
    verbs = np.bincount(cases.test, 2.0 * features.role("verb")[cases.head] - 1, len(said))
    misnamed = [it for it, surplus in zip(said, verbs, strict=True) if surplus < 0]
    return [it for it in found if replace(it.statement, exceptions=()) not in misnamed]


def _borne_out(found: Sequence[Rated], counted: Counting) -> list[Rated]:
    """Those that hold in the whole sample, graded by their counts there."""
    statements = graded(counted([it.statement for it in found]))
    return [Rated(rated.worth, it) for rated, it in zip(found, statements, strict=True) if _is_finding(it)]


def _is_finding(statement: Statement) -> bool:
    least = LEAST_CASES if statement.is_categorical else LEAST_GRADED_CASES
    return statement.grade in _FINDINGS and statement.obeyed >= least
