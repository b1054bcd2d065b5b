"""What the other folds have against the sentences of a shard: violated field rules, and doubtful arcs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import polars as pl

from wordorder.auditing import usage
from wordorder.auditing.arcs import RELATION, Arcs, arcs_of
from wordorder.auditing.fingerprints import fingerprints, folds_of
from wordorder.auditing.mends import VIOLATION, plausible_mends, tried_out
from wordorder.auditing.plausibility import ArcWeights, alternatives
from wordorder.grammar.settings import Settings
from wordorder.matching.applying import Applier
from wordorder.matching.violations import violations
from wordorder.numerics.hashing import checksum, hashed
from wordorder.numerics.kernels import Ints, Longs
from wordorder.treebank.table import Treebank

# Evidence is in nats. A sentence's surprise is the most that any one of its findings has.
LEAST_DOUBT = -0.75
RULE_WEIGHT = 0.2
USAGE_WEIGHT = 0.35
LEAST_SUPPORT = 3  # the corpus contradicts a sentence only with this many cases for a rule to each one against
PINNED_BITS = 10
MOST_MENDS = 16

MEND = ("mend_word", "mend_head", "mend_relation")
_VIOLATIONS: dict[str, Any] = {"sentence": pl.UInt32, "kind": pl.String, "head": pl.Int32, "words": pl.List(pl.Int32)}
_VIOLATIONS |= {"rule": pl.String, "obeyed": pl.Int64, "broken": pl.Int64}
_FINDING = (*_VIOLATIONS, *MEND, "evidence")
_VIOLATIONS |= {"by_user": pl.Boolean}

_strength = ((pl.col("obeyed") + 1) / (pl.col("broken") + 1)).log().clip(0)
_is_supported = pl.col("obeyed") >= LEAST_SUPPORT * (pl.col("broken") + 1)
_is_pinned = pl.col("by_user")


@dataclass(frozen=True)
class HeldOutModels:
    """For each fold, what was learned without it. `relations` names the model's, with their shares."""

    grammars: Sequence[Applier]
    model: ArcWeights
    relations: pl.DataFrame
    usage: usage.Usage
    settings: Settings
    rules_only: bool

    def findings(self, shard: Treebank) -> pl.DataFrame:
        """A row for each finding in the shard."""
        fold = folds_of(shard, len(self.grammars), self.settings.seed)
        arcs, word_fold = arcs_of(shard, self.settings.extra_features), fold[shard.words["sentence"].to_numpy()]
        violated = self._violations(shard)
        mends = _shortlist(plausible_mends(shard, alternatives(self.model, arcs, word_fold), self.relations), violated)
        removed, brought = tried_out(shard, mends, violated, self._violations)
        annotated, mended = _traits(arcs, mends)
        mend_fold = fold[mends["sentence"].to_numpy()]
        mends = _weighed(mends, removed, brought).with_columns(is_attested=self.usage.attests(mended, mend_fold))
        found = _with_mends(violated, mends, removed, brought)
        if not self.rules_only:
            found = _one_mend_a_word(pl.concat([found, self._doubts(shard, mends, annotated, mended, mend_fold)]))
        return _in_words(shard, found)

    def _violations(self, treebank: Treebank) -> pl.DataFrame:
        fold, parts = folds_of(treebank, len(self.grammars), self.settings.seed), [pl.DataFrame(schema=_VIOLATIONS)]
        for number in np.unique(fold):
            own = np.flatnonzero(fold == number)
            found = violations(self.grammars[number].matching(treebank.take(own)))
            found = found.with_columns(sentence=own[found["sentence"].to_numpy()])
            parts.append(found.select(list(_VIOLATIONS)).cast(pl.Schema(_VIOLATIONS)))
        return pl.concat(parts)

    def _doubts(
        self, shard: Treebank, mends: pl.DataFrame, annotated: Longs, mended: Longs, fold: Ints
    ) -> pl.DataFrame:
        """The words whose best mend casts enough doubt and has a rule of usage behind it."""
        view, obeyed, broken = self.usage.clearest(annotated, mended, fold)
        doubts = (
            mends.with_columns(obeyed=obeyed, broken=broken)
            .with_columns(evidence=pl.col("evidence") + USAGE_WEIGHT * _strength)
            .filter(_is_supported, pl.col("odds") > 0, pl.col("evidence") > LEAST_DOUBT)
            .sort("evidence", descending=True, maintain_order=True)
            .unique("row", keep="first", maintain_order=True)
        )
        names = usage.names_of(shard.take(doubts["sentence"].to_numpy()))
        names |= {checksum(name): name for name in self.relations["deprel"]}
        rules = [usage.stated(usage.VIEWS[view[it]], annotated[it], mended[it], names) for it in doubts["mend"]]
        return doubts.with_columns(
            pl.when("is_attested").then(pl.col(MEND)),
            kind=pl.when(pl.col("mend_head") == pl.col("old_head"))
            .then(pl.lit("relation"))
            .otherwise(pl.lit("attachment")),
            head="old_head",
            words=pl.concat_list("mend_word"),
            rule=pl.Series(rules, dtype=pl.String),
        ).select(_FINDING)


def _shortlist(mends: pl.DataFrame, violated: pl.DataFrame) -> pl.DataFrame:
    """The mends that cast some doubt by themselves, and those that touch the domain of a violation."""
    named = violated.select("sentence", id=pl.concat_list("words", "head")).explode("id")
    place = pl.col("sentence").cast(pl.Int64) * (1 << 32)
    touched = named.select(place + pl.col("id")).to_series().implode()
    touches = (place + pl.col("mend_word")).is_in(touched) | (place + pl.col("old_head")).is_in(touched)
    wanted = mends.filter(touches | (pl.col("doubt") > LEAST_DOUBT - 4))
    return wanted.filter(pl.int_range(pl.len()).over("sentence") < MOST_MENDS)


def _traits(arcs: Arcs, mends: pl.DataFrame) -> tuple[Longs, Longs]:
    """Those of each mend's word as it is annotated, and as mended."""
    rows, old_head, new_head = mends.select("row", "old_head", "mend_head").to_numpy().T
    relations = hashed(mends["mend_relation"].cast(pl.Categorical))
    annotated = usage.traits_of(arcs, rows, arcs.parent[rows], arcs.traits[rows, RELATION])
    return annotated, usage.traits_of(arcs, rows, arcs.parent[rows] + new_head - old_head, relations)


def _weighed(mends: pl.DataFrame, removed: pl.DataFrame, brought: pl.DataFrame) -> pl.DataFrame:
    """The mends with their `evidence`: their doubt, and the strength of the rules that they restore or break."""
    gain = np.zeros(mends.height)
    for violated, sign in ((removed, 1), (brought, -1)):
        strongest = violated.group_by("mend").agg(_strength.max().alias("strength"))
        gain[strongest["mend"].to_numpy()] += sign * strongest["strength"].to_numpy()
    return mends.with_columns(evidence=pl.col("doubt") + RULE_WEIGHT * gain).with_row_index("mend")


def _with_mends(
    violated: pl.DataFrame, mends: pl.DataFrame, removed: pl.DataFrame, brought: pl.DataFrame
) -> pl.DataFrame:
    """The well-supported violations, each with the likeliest attested mend that removes it and brings in no other."""
    same = ["sentence", *VIOLATION]
    clean = removed.join(brought, "mend", "anti").join(
        mends.filter("is_attested").select("mend", *MEND, "evidence"), "mend"
    )
    best = clean.sort(-pl.col("evidence"), "mend").unique(same, keep="first").select(*same, *MEND, "evidence")
    found = violated.filter(_is_supported | _is_pinned).join(best, same, "left", maintain_order="left")
    alone = LEAST_DOUBT + pl.when(_is_pinned).then(PINNED_BITS * math.log(2)).otherwise(RULE_WEIGHT * _strength)
    return found.with_columns(evidence=pl.max_horizontal("evidence", alone)).select(_FINDING)


def _one_mend_a_word(found: pl.DataFrame) -> pl.DataFrame:
    """Of the mends that several findings suggest for one word, only the likeliest is kept."""
    likeliest = (pl.col(name) == pl.col(name).get(pl.col("evidence").arg_max()) for name in MEND[1:])
    is_kept = pl.all_horizontal(likeliest).over("sentence", "mend_word")
    return found.with_columns(pl.when(is_kept).then(pl.col(name)) for name in MEND)


def _in_words(shard: Treebank, found: pl.DataFrame) -> pl.DataFrame:
    """The findings with their sentences, forms and mends written out."""
    sentence, forms = found["sentence"].to_numpy(), shard.words["form"].cast(pl.String)
    relations, heads = shard.words["deprel"].cast(pl.String), shard.words["head"]
    before_first = pl.lit(pl.Series(shard.starts[sentence] - 1))

    def of(column: pl.Series, word: pl.Expr) -> pl.Expr:
        return pl.lit(column).gather(before_first + pl.when(word > 0).then(word))

    word, head, relation = map(pl.col, MEND)
    relabel = pl.format('relabel {} "{}" from {} to {}', word, of(forms, word), of(relations, word), relation)
    reattach = pl.format('attach {} "{}" to {} "{}"', word, of(forms, word), head, of(forms, head))
    named = (
        of(forms, pl.col("words").list.get(index, null_on_oob=True))
        for index in range(cast(int, found["words"].list.len().max() or 1))
    )
    numbers, own = np.unique(sentence, return_inverse=True)
    listed = shard.take(numbers)
    return found.with_columns(
        *shard.sentences.select("sent_id", "file", "line")[sentence],
        sentence=pl.col("sentence").cast(pl.Int64),
        text=pl.Series(listed.texts() if len(listed) else [], dtype=pl.String).gather(own),
        tree=fingerprints(listed).gather(own),
        evidence=(pl.col("evidence") - LEAST_DOUBT) / math.log(2),
        head_form=of(forms, pl.col("head")),
        forms=pl.concat_list(named).list.drop_nulls(),
        mend=pl.when(head == of(heads, word)).then(relabel).otherwise(reattach),
    )
