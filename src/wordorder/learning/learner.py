"""The one learner behind every preset: survey the corpus, choose classes, count domains, and place the classes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

from msgspec.structs import replace

from wordorder.analysis.matching import Matching
from wordorder.analysis.tables import AppliedRules, CompiledRules
from wordorder.domains.members import domains_of, forced_parent
from wordorder.grammar.field_grammar import FieldGrammar, Source
from wordorder.grammar.rules import Description, Rules
from wordorder.grammar.settings import Settings
from wordorder.learning.candidates import candidates
from wordorder.learning.cardinality import with_counts
from wordorder.learning.climbers import Climbs, climbers, count_climbs, forced_climbs
from wordorder.learning.induction import placed_by_thresholds
from wordorder.learning.instances import matched
from wordorder.learning.manual_classes import starting_classes, survey
from wordorder.learning.refinement import refined
from wordorder.learning.sampling import Keys, Sample, sentence_keys
from wordorder.learning.selection import placed_by_worth, worths
from wordorder.learning.tally import Tally, added, tally_of
from wordorder.treebank.corpus import Corpus
from wordorder.treebank.features import Features
from wordorder.treebank.table import Treebank
from wordorder.treebank.trees import Trees


def learn_rules(corpus: Corpus, settings: Settings, executor: Executor | None = None) -> tuple[FieldGrammar, Treebank]:
    """A grammar without preferences, and the sample that its classes were chosen on."""
    sample = Sample(settings.sample_words)
    for shard, keys in corpus.map(partial(_keyed, settings.seed), "Reading", executor):
        sample.offer(shard, keys)
    features = Features(Trees(sample.treebank()))
    classes = _classes(features, settings)
    tally, climbs, sentences, words = _counted(corpus, classes, settings, executor)
    descriptions = _placed(classes.descriptions, tally, settings)
    rules = Rules(descriptions, classes.forced, climbers(climbs, settings.strictness) if settings.barriers else None)
    source = Source(sentences, words, len(features.trees))
    return FieldGrammar(
        scheme=corpus.scheme.name, source=source, settings=settings, rules=rules
    ), features.trees.treebank


def _keyed(seed: int, shard: Treebank) -> tuple[Treebank, Keys]:
    return shard, sentence_keys(shard, seed)


def _classes(features: Features, settings: Settings) -> Rules:
    """Descriptions with their heads and elements, but no rules yet."""
    forced = forced_climbs(features) if settings.forced_climbing and settings.climbing else ()
    domains = domains_of(forced_parent(features, forced), settings.climbing)
    descriptions = starting_classes(survey(features, domains, settings), settings)
    if settings.classes == "evidence":
        start = matched(descriptions, forced, features, settings.climbing)
        descriptions = refined(start, candidates(features, settings), settings, settings.descriptions - RESERVE)
    return Rules(tuple(descriptions), forced)


RESERVE = 10


def _counted(
    corpus: Corpus, classes: Rules, settings: Settings, executor: Executor | None
) -> tuple[Tally, Climbs, int, int]:
    tallies: list[Tally] = []
    climbs: Climbs = Counter()
    sentences = words = 0
    count = partial(count_shard, CompiledRules(classes), settings)
    for tally, own_climbs, own_sentences, own_words in corpus.map(count, "Counting", executor):
        tallies.append(tally)
        if sum(len(tally.count) for tally in tallies[1:]) > len(tallies[0].count):
            tallies = [added(tallies)]
        climbs.update(own_climbs)
        sentences, words = sentences + own_sentences, words + own_words
    return added(tallies), climbs, sentences, words


def count_shard(classes: CompiledRules, settings: Settings, shard: Treebank) -> tuple[Tally, Climbs, int, int]:
    """A shard's distinct domains, climbs, sentences and words. All of them add up across shards."""
    features = Features(trees := Trees(shard))
    applied = AppliedRules(classes, features)
    matching = Matching(applied, domains := domains_of(applied.parent, settings.climbing))
    tally = tally_of(
        matching.description, trees.sentence[domains.heads], domains.starts, matching.anchors, matching.element
    )
    return tally, count_climbs(features, domains) if settings.barriers else Counter(), len(shard), len(trees)


def _placed(descriptions: Sequence[Description], tally: Tally, settings: Settings) -> tuple[Description, ...]:
    tallies = [tally.of_description(number) for number in range(len(descriptions))]
    if settings.edges == "statistical":
        placed = list(map(placed_by_worth, descriptions, worths(descriptions, tallies, settings), tallies))
    else:
        placed = [
            replace(
                it, elements=tuple(placed_by_thresholds(it.elements, own.precedence_table(len(it.elements)), settings))
            )
            for it, own in zip(descriptions, tallies, strict=True)
        ]
    return tuple(with_counts(it, own, settings.edge_factor) for it, own in zip(placed, tallies, strict=True))
