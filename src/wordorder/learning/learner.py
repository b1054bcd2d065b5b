"""The one learner behind every preset: sample, draft classes and statements, count them, and settle the rules."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np
from msgspec.structs import replace

from wordorder.errors import InputError
from wordorder.features.nodes import Features, unknown_feature
from wordorder.features.patterns import PLACE_FEATURES
from wordorder.grammar.field_grammar import FieldGrammar, Source
from wordorder.grammar.rules import Description, Rules
from wordorder.grammar.settings import Settings
from wordorder.grammar.sketch.layout import Sketch, arranged
from wordorder.learning.candidates import candidates
from wordorder.learning.counting import Counts, count_corpus, counts_of
from wordorder.learning.fields.cardinality import with_counts, with_field_limits
from wordorder.learning.fields.climbers import climbers, forced_climbs
from wordorder.learning.fields.examples import with_examples
from wordorder.learning.fields.merging import merged
from wordorder.learning.fields.placing import placed_by_worth, with_attested_sides
from wordorder.learning.fields.refinement import refined
from wordorder.learning.fields.selection import worths
from wordorder.learning.fields.zoning import with_brackets
from wordorder.learning.instances import matched
from wordorder.learning.manual_classes import starting_classes, survey
from wordorder.learning.sampling import held_out, sample_of
from wordorder.learning.statements import evidence
from wordorder.learning.statements.mining import mined
from wordorder.learning.statements.user_rules import giving_way, refuse_unattested_conditions, unless_barred
from wordorder.learning.tally import Tally
from wordorder.learning.thesis.induction import placed_by_thresholds
from wordorder.matching.applying import needed_columns
from wordorder.matching.domains import domains_of, forced_parent
from wordorder.matching.matching import Matching
from wordorder.treebank.corpus import Corpus
from wordorder.treebank.schemes.scheme import name_of
from wordorder.treebank.table import Treebank
from wordorder.treebank.trees import Trees

SPARED_SHARE = 0.1  # of the sample may be left out of the draft, to save drafting twice


def learn_grammar(
    corpus: Corpus, settings: Settings, user: Sketch, executor: Executor | None = None, *, trial_run: bool = True
) -> FieldGrammar:
    """The rules and, if the settings ask for them, the preferences. The `user`'s statements are kept as they are.

    A `trial_run` on most of the sample tells how much of the rest the rules accept.
    """
    sample, repeats = sample_of(corpus, settings, executor)
    held = held_out(sample, settings) if settings.statements and trial_run else np.zeros(len(sample), np.bool_)
    is_spared = held.mean() <= SPARED_SHARE
    features = Features(Trees(sample.take(np.flatnonzero(~held)) if is_spared and held.any() else sample))
    _refuse_unusable(features, settings, user)
    draft = _drafted(features, settings, user)
    counts = count_corpus(corpus, repeats, draft, settings, executor)
    matching = matched(_settled(draft, counts, settings), features, settings)
    source = Source(counts.sentences, counts.words, len(features), repeats.copies)
    if held.any():
        rest = features if is_spared else Features(Trees(sample.take(np.flatnonzero(~held))))
        trial = draft if is_spared else _drafted(rest, replace(settings, preferences=False), user)
        trial = _settled(trial, counts_of(trial, settings, rest), settings)
        source = replace(
            source, tested=int(held.sum()), accepted=_accepted(trial, sample.take(np.flatnonzero(held)), settings)
        )
    rules = with_examples(matching, with_brackets(matching))
    grammar = FieldGrammar(
        scheme=name_of(corpus.scheme),
        source=source,
        settings=settings,
        needs=needed_columns(rules, features),
        rules=rules,
    )
    if user.statements:
        grammar = giving_way(grammar, sample)
    if not settings.preferences:
        return grammar
    from wordorder.learning.preferences.training import learn_preferences  # the search is slow to load

    return replace(grammar, preferences=learn_preferences(sample, grammar, settings.seed))


def _refuse_unusable(features: Features, settings: Settings, user: Sketch) -> None:
    """A feature that no word has is a slip of the pen, and would silently change nothing."""
    if not (features.trees.parent >= 0).any():
        raise InputError(
            "no word in the treebank depends on another, so there is no order to learn", "Give a parsed treebank."
        )
    chosen = [*settings.head_features, *settings.dependent_features, *settings.features, *settings.extra_features]
    for name in sorted({*chosen} - {*PLACE_FEATURES, "root"}):
        if not features[name].codes.any():
            raise unknown_feature(name, features.morphology())
    refuse_unattested_conditions(user.statements, features)


def _drafted(features: Features, settings: Settings, user: Sketch) -> Rules:
    """Statements, and descriptions with their heads and elements but no fields yet."""
    learned = forced_climbs(features) if settings.forced_climbing and settings.climbing else ()
    forced = user.forced + unless_barred(learned, user.statements, features)

    def sample_under(descriptions: Sequence[Description]) -> Matching:
        return matched(Rules(tuple(descriptions), forced=forced), features, settings)

    domains = domains_of(forced_parent(features, forced), settings.climbing)
    descriptions = starting_classes(survey(features, domains, settings), settings)
    if settings.classes == "trees":
        from wordorder.learning.thesis.adaption import adapted  # SciPy is slow to import, and only this needs it

        descriptions = adapted(sample_under(descriptions), candidates(features, settings), settings)
    elif settings.classes == "evidence":
        descriptions = refined(sample_under(descriptions), candidates(features, settings), settings)
    said = {(it.scope, it.claim) for it in user.statements}
    statements = [
        it
        for it in (mined(features, domains, forced, settings) if settings.statements else ())
        if (it.scope, it.claim) not in said
    ]
    own = evidence.Cited(user.statements, features, domains).with_examples() if said else ()
    return Rules(
        tuple(descriptions),
        arranged([*own, *statements], features.trees.scheme),
        settings.edges == "statistical",
        forced,
    )


def _settled(draft: Rules, counts: Counts, settings: Settings) -> Rules:
    return replace(
        draft,
        statements=evidence.graded(evidence.with_counts(draft.statements, counts.statements)),
        descriptions=_placed(draft.descriptions, counts.domains, settings),
        climbers=climbers(counts.climbs, settings.strictness, draft.attested_only) if settings.barriers else None,
    )


def _placed(classes: Sequence[Description], tally: Tally, settings: Settings) -> tuple[Description, ...]:
    """The descriptions with their fields and counts."""
    tallies = [tally.of_description(number) for number in range(len(classes))]
    if settings.edges == "statistical":
        placed = list(map(placed_by_worth, classes, worths(classes, tallies, settings), tallies))
    else:
        placed = list(map(partial(placed_by_thresholds, settings=settings), classes, tallies))
    if settings.classes == "evidence":
        placed, tallies = map(list, zip(*map(merged, placed, tallies), strict=True))
    placed = list(map(partial(with_counts, factor=settings.edge_factor), placed, tallies))
    if settings.edges == "statistical":
        return tuple(map(with_attested_sides, placed))
    return tuple(map(with_field_limits, placed, tallies) if settings.cardinality else placed)


def _accepted(rules: Rules, unseen: Treebank, settings: Settings) -> int:
    matching = matched(rules, features := Features(Trees(unseen)), settings)
    return len(unseen) - len(np.unique(features.trees.sentence[matching.domains.heads[matching.violated]]))
