"""The one learner behind every preset: sample the corpus, choose classes, count domains, and place the classes."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

from msgspec.structs import replace

from wordorder.analysis.matching import Matching
from wordorder.domains.members import domains_of, forced_parent
from wordorder.grammar.field_grammar import FieldGrammar, Source
from wordorder.grammar.rules import Description, Rules
from wordorder.grammar.settings import Settings
from wordorder.learning.candidates import candidates
from wordorder.learning.cardinality import with_counts, with_field_limits, with_limit_counts
from wordorder.learning.clause_types import with_clause_types
from wordorder.learning.climbers import climbers, forced_climbs
from wordorder.learning.counting import count_corpus
from wordorder.learning.examples import with_examples
from wordorder.learning.induction import placed_by_thresholds
from wordorder.learning.instances import matched
from wordorder.learning.manual_classes import starting_classes, survey
from wordorder.learning.merging import merged
from wordorder.learning.refinement import refined
from wordorder.learning.sampling import sample_of
from wordorder.learning.selection import placed_by_worth, worths
from wordorder.learning.tally import Tally
from wordorder.learning.zoning import with_brackets
from wordorder.treebank.corpus import Corpus
from wordorder.treebank.features import Features
from wordorder.treebank.table import Treebank
from wordorder.treebank.trees import Trees

HEAD_CLASS_SHARE = 0.7  # of the descriptions; the rest is left for clause types


def learn_rules(corpus: Corpus, settings: Settings, executor: Executor | None = None) -> tuple[FieldGrammar, Treebank]:
    """A grammar without preferences, and the sample that its classes were chosen on."""
    sample = sample_of(corpus, settings, executor)
    features = Features(Trees(sample))
    classes = _classes(features, settings)
    counts = count_corpus(corpus, classes, settings, executor)
    rules = replace(
        classes,
        descriptions=_placed(classes.descriptions, counts.domains, settings),
        climbers=climbers(counts.climbs, settings.strictness) if settings.barriers else None,
    )
    rules = with_brackets(matched(rules, features, settings))
    rules = replace(rules, descriptions=with_examples(matched(rules, features, settings)))
    source = Source(counts.sentences, counts.words, len(features.trees))
    return FieldGrammar(scheme=corpus.scheme.name, source=source, settings=settings, rules=rules), sample


def _classes(features: Features, settings: Settings) -> Rules:
    """Descriptions with their heads and elements, but no fields yet."""
    forced = forced_climbs(features) if settings.forced_climbing and settings.climbing else ()

    def sample_under(descriptions: Sequence[Description]) -> Matching:
        return matched(Rules(tuple(descriptions), forced), features, settings)

    domains = domains_of(forced_parent(features, forced), settings.climbing)
    descriptions = starting_classes(survey(features, domains, settings), settings)
    if settings.classes == "evidence":
        head_classes = round(HEAD_CLASS_SHARE * settings.descriptions)
        descriptions = refined(sample_under(descriptions), candidates(features, settings), settings, head_classes)
    elif settings.classes == "trees":
        from wordorder.learning.adaption import adapted  # SciPy is slow to import, and only this needs it

        descriptions = adapted(sample_under(descriptions), candidates(features, settings), settings)
    if settings.cardinality:
        descriptions = with_clause_types(sample_under(descriptions), settings)
    return Rules(tuple(descriptions), forced)


def _placed(classes: Sequence[Description], tally: Tally, settings: Settings) -> tuple[Description, ...]:
    """The descriptions with their fields, limits and counts."""
    tallies = [tally.of_description(number) for number in range(len(classes))]
    if settings.edges == "statistical":
        placed = list(map(placed_by_worth, classes, worths(classes, tallies, settings), tallies))
    else:
        placed = list(map(partial(placed_by_thresholds, settings=settings), classes, tallies))
    if settings.classes == "evidence":
        placed, tallies = map(list, zip(*map(merged, placed, tallies), strict=True))
    placed = list(map(partial(with_counts, factor=settings.edge_factor), placed, tallies))
    if settings.cardinality and settings.edges == "thresholds":
        placed = list(map(with_field_limits, placed))
    return with_limit_counts(placed, tallies)
