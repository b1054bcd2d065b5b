"""Cross-validation: each sentence is judged by what was learned from the folds that it is not in."""

from concurrent.futures import ThreadPoolExecutor
from typing import Unpack

import numpy as np
import polars as pl
from msgspec.structs import replace

from wordorder.auditing import plausibility
from wordorder.auditing.arcs import arcs_of
from wordorder.auditing.entries import Audit, ranked
from wordorder.auditing.exceptions import read_exceptions
from wordorder.auditing.findings import HeldOutModels
from wordorder.auditing.fingerprints import folds_of, text_keys
from wordorder.auditing.usage import Usage
from wordorder.errors import InputError, known_options_only
from wordorder.grammar.settings import SeededOptions, Settings
from wordorder.grammar.sketch.layout import Sketch
from wordorder.learning.learner import learn_grammar
from wordorder.learning.presets import settings_from
from wordorder.learning.sampling import sample_of, tree_keys
from wordorder.learning.statements.user_rules import read_user_rules
from wordorder.matching.applying import Applier
from wordorder.numerics.hashing import checksum, mixed
from wordorder.output import PathLike
from wordorder.progress import note
from wordorder.treebank.corpus import Corpus, TreebankSource, as_corpus
from wordorder.treebank.table import Treebank
from wordorder.treebank.trees import Trees

MOST_FOLDS = 20


@known_options_only
def audit(
    treebank: TreebankSource,
    preset: str | None = None,
    *,
    exceptions: PathLike | None = None,
    rules_only: bool = False,
    folds: int = 5,
    settings: PathLike | None = None,
    pins: PathLike | None = None,
    **options: Unpack[SeededOptions],
) -> Audit:
    """The sentences that the rest of the treebank contradicts, most surprising first.

    `exceptions` is a file of acknowledged sentences, which are left out. `rules_only` keeps to violations of field
    rules. `preset`, `settings`, `pins` and `options` are those of `wordorder.learn`.
    """
    if not 2 <= folds <= MOST_FOLDS:
        raise InputError(f"cannot audit in {folds} folds", f"Choose from 2 to {MOST_FOLDS}.")
    chosen, corpus = settings_from(settings, preset=preset, **options), as_corpus(treebank)
    known = read_exceptions(exceptions) if exceptions else None
    pinned = read_user_rules(pins, corpus.scheme)
    models = _held_out_models(_sample(corpus, chosen), folds, chosen, pinned, rules_only)
    parts, sentences = [], 0
    for found, size in corpus.map(lambda shard: (models.findings(shard), len(shard)), "Auditing"):
        parts.append(found.with_columns(pl.col("sentence") + sentences))
        sentences += size
    result = Audit(ranked(pl.concat(parts)), sentences, inputs=(*corpus.inputs, *filter(None, (settings, pins))))
    return result.without(known) if known else result


def _sample(corpus: Corpus, settings: Settings) -> Treebank:
    """The distinct trees that are learned from, in a sequence that does not depend on the corpus's."""
    trees = sample_of(corpus, settings)[0]
    return trees.take(np.lexsort((tree_keys(trees), text_keys(trees))))


def _held_out_models(sample: Treebank, folds: int, settings: Settings, pins: Sketch, rules_only: bool) -> HeldOutModels:
    fold = folds_of(sample, folds, settings.seed)
    if fold.min() == fold.max():
        cause = "there are too few different sentences to judge any of them by the others"
        raise InputError(cause, "Audit a whole treebank, with all its files at once.", sample.sentences["file"][0])
    sentence = sample.words["sentence"].to_numpy()
    arcs, word_fold = arcs_of(sample, settings.extra_features), fold[sentence]
    order = np.argsort(mixed(text_keys(sample)[sentence], sample.words["id"].to_numpy()), kind="stable")
    with ThreadPoolExecutor(1) as thread:
        fitting = thread.submit(plausibility.fitted, arcs, word_fold, folds, order)
        grammars = [
            learn_grammar(
                Corpus(sample.take(fold != number)), replace(settings, preferences=False), pins, trial_run=False
            )
            for number in range(folds)
        ]
        usage = Usage(arcs, word_fold)
        model = fitting.result()
    if grammars[0].source.is_small:
        note("The corpus is small, so it can contradict little.")
    spelt = Trees(sample, punctuation=True).words["deprel"]
    shares = spelt.cast(pl.String).value_counts(name="share", normalize=True)
    row_of = {checksum(name): row for row, name in enumerate(shares["deprel"])}
    relations = shares[[row_of[code] for code in model.relations.tolist()]]
    return HeldOutModels([Applier(grammar) for grammar in grammars], model, relations, usage, settings, rules_only)
