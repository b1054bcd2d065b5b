"""The learning instances of a corpus: its usable clauses, with all that does not depend on the constraints."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from wordorder.clauses.extraction.clauses import Clauses, clauses_of
from wordorder.clauses.extraction.lexicon import learn_lexicon, with_unseen_habits
from wordorder.clauses.extraction.segmentation import Segmentation
from wordorder.clauses.stored import Coverage, Lexicon
from wordorder.clauses.xbar import MAX_UNITS
from wordorder.errors import InputError, known_options_only
from wordorder.numerics.kernels import Floats, Longs
from wordorder.render.tables import Printable, Table
from wordorder.treebank.corpus import TreebankSource, as_corpus
from wordorder.treebank.table import Treebank

MOST_CLAUSES = 50_000

_ONE_UNIT = "one unit, so nothing to order"
_TOO_LONG = "too long"
_UNSAMPLED = "not in the random sample"


@dataclass(frozen=True, eq=False, repr=False)
class Instances(Printable):
    """Learning from the same instances again reuses their candidates, and the marks of every unchanged constraint."""

    clauses: Clauses
    lexicon: Lexicon
    coverage: Coverage

    @cached_property
    def readings(self) -> tuple[Clauses, Longs]:
        """Each clause once for each of its readings, and where each clause's readings begin."""
        return self.clauses.readings()

    def tables(self) -> list[Table]:
        return [self.coverage.table()]


@known_options_only
def extract(
    source: TreebankSource, *, most_clauses: int = MOST_CLAUSES, most_units: int = MAX_UNITS, seed: int = 0
) -> Instances:
    """The clauses with at most so many units; a random sample where there are more than `most_clauses`."""
    most_units = min(most_units, MAX_UNITS)
    too_long = f"more than {most_units} units"
    corpus, rng = as_corpus(source), np.random.default_rng(seed)
    counts, parts, keys = Counter[str](), list[Clauses](), np.zeros(0)
    for clauses, found in corpus.map(partial(_usable, most_units), "Extracting clauses"):
        counts.update(found)
        parts, keys = [*parts, clauses], np.append(keys, rng.random(len(clauses)))
        if len(keys) > most_clauses:
            counts[_UNSAMPLED] += len(keys) - most_clauses
            parts, keys = _sampled(Clauses.concat(parts), keys, most_clauses)
    if not len(keys):
        cause = f"no clause with two to {most_units} units was found in {counts['sentences']:,} sentences"
        remedy = (
            f"Looked for, by the tags and relations of {corpus.scheme.title}: a verb with dependents, or a predicate"
            " with an auxiliary or a subject. Give a UD or TIGER-scheme treebank with its tags and trees."
        )
        raise InputError(cause, remedy)
    counts[too_long] = counts[_TOO_LONG]
    left_out = {reason: counts[reason] for reason in (_ONE_UNIT, too_long, _UNSAMPLED) if counts[reason]}
    clauses = Clauses.concat(parts)
    lexicon = learn_lexicon(clauses)
    coverage = Coverage(counts["sentences"], counts["without clause"], counts["clauses"], left_out)
    return Instances(with_unseen_habits(clauses), lexicon, coverage)


def _usable(most_units: int, shard: Treebank) -> tuple[Clauses, dict[str, int]]:
    clauses, _ = clauses_of(Segmentation(shard))
    sizes = clauses.table["size"].to_numpy()
    counts = {
        "sentences": len(shard),
        "without clause": len(shard) - clauses.table["sentence"].n_unique(),
        "clauses": len(clauses),
        _ONE_UNIT: int((sizes == 1).sum()),
        _TOO_LONG: int((sizes > most_units).sum()),
    }
    return clauses.take((sizes > 1) & (sizes <= most_units)), counts


def _sampled(clauses: Clauses, keys: Floats, size: int) -> tuple[list[Clauses], Floats]:
    kept = np.sort(np.argsort(keys)[:size])
    return [clauses.take(kept)], keys[kept]
