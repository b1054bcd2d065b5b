import csv
import io
import json
from dataclasses import replace
from importlib import resources

import numpy as np
import polars as pl
import pytest

import wordorder
from wordorder import Corpus, InputError
from wordorder.auditing import arcs, audit, plausibility
from wordorder.auditing.fingerprints import folds_of

SAMPLE = resources.files("wordorder") / "data" / "sample.conllu"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="treebank.conllu"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return save


def test_the_errors_are_the_entries(found):
    assert set(found.frame["sent_id"]) == {"relation", "head", "order"}
    assert len(found) == 3
    assert found.frame["surprise"].is_sorted(descending=True)
    assert found.frame["rank"].unique().sort().to_list() == [1, 2, 3]


@pytest.mark.parametrize(
    ("name", "mend"),
    [("relation", 'relabel 6 "goat" from nsubj to obj'), ("head", 'attach 2 "old" to 3 "dog"'), ("order", None)],
)
def test_the_mend_undoes_the_error(found, name, mend):
    assert set(found.frame.filter(sent_id=name)["mend"]) == {mend}


def test_counts_are_those_of_the_other_folds(found, treebank):
    fold = folds_of(wordorder.read(treebank), 5, 0)
    finding = found.frame.filter(sent_id="relation", kind="relation").row(0, named=True)
    assert finding["rule"] == "NOUN after its VERB head is obj, not nsubj"
    objects_elsewhere = (fold[:-3] != fold[-3]).sum() + (fold[-2] != fold[-3])
    assert (finding["obeyed"], finding["broken"]) == (objects_elsewhere, 0)


def test_a_regular_treebank_passes(regular, saved, run):
    assert run("audit", saved(regular)).stdout == ""


def test_duplicates_do_not_license_each_other(regular, errors, saved):
    """Nor do copies that differ in case, punctuation or annotation."""
    wrong = errors["relation"]
    copies = [wrong, wrong.replace("the", "The"), wrong.replace("amod", "nmod")]
    copies += [wrong[:-1] + f"7\t{'!' * n}\t!\tPUNCT\t_\t_\t4\tpunct\t_\t_\n\n" for n in range(1, 30)]
    findings = audit(saved(regular + "".join(copies * 2))).frame.filter(pl.col("words").list.contains(6))
    assert findings["sentence"].n_unique() == 2 * len(copies)
    assert set(findings["broken"]) == {0}


def test_a_fold_s_weights_never_see_its_sentences():
    treebank = wordorder.read(SAMPLE)
    fold = folds_of(treebank, 3, 0)[treebank.words["sentence"].to_numpy()]
    shuffled = pl.when(pl.Series(fold == 0)).then(pl.col("deprel").shuffle(1).over(pl.Series(fold))).otherwise("deprel")
    one, other = (
        plausibility.fitted(arcs.arcs_of(it), fold, 3, np.arange(len(fold))).weights.reshape(-1, 3)
        for it in (treebank, replace(treebank, words=treebank.words.with_columns(deprel=shuffled)))
    )
    assert (one == other).all(axis=0).tolist() == [True, False, False]


def test_heads_and_crossings_agree_with_brute_force():
    treebank = wordorder.read(SAMPLE).take(range(100, 140))
    own = arcs.arcs_of(treebank)
    top = len(own.first)

    def ancestors(word):
        return [] if word == top else [word, *ancestors(own.parent[word])]

    for word in range(top):
        rows = range(own.first[word], own.last[word] + 1)
        others = [sorted((row, own.parent[row])) for row in rows if row != word and not own.is_mark[row]]
        for head in set(rows) - {word}:
            assert arcs.may_govern(own, head, word) == (not own.is_mark[head] and word not in ancestors(head))
            low, high = sorted((word, head))
            crossed = sum(a < low < b < high or low < a < high < b for a, b in others)
            assert arcs.crossing(own, word, head) == min(crossed, 2)


def test_shards_and_the_sequence_of_sentences_change_nothing():
    treebank = wordorder.read(SAMPLE)
    whole = audit(SAMPLE).frame
    assert whole.height > 5
    assert audit(Corpus(SAMPLE, shard_bytes=40_000)).frame.equals(whole)
    backwards = audit(treebank.take(np.arange(len(treebank))[::-1])).frame
    assert (
        backwards.drop("rank", "sentence")
        .sort("tree", "words", "rule")
        .equals(whole.drop("rank", "sentence").sort("tree", "words", "rule"))
    )


def test_rules_only_keeps_to_field_rules(treebank):
    kinds = audit(treebank, "man-e4", rules_only=True).frame["kind"]
    assert len(kinds) >= 2
    assert set(kinds) <= {"side", "order", "cardinality", "barrier"}


def test_a_pinned_rule_holds_against_the_corpus(regular, saved):
    pins = saved("the adjective precedes the determiner", "rules.txt")
    assert len(audit(saved(regular), pins=pins, rules_only=True).at_least(10)) == regular.count("sent_id")


def test_a_huge_flat_sentence_and_a_deep_one_are_audited(regular, saved):
    line = "{}\tdog\tdog\tNOUN\t_\t_\t{}\t{}\t_\t_\n".format
    flat, deep = (
        line(1, 0, "root") + "".join(line(n, head(n), "obj") for n in range(2, size)) + "\n"
        for head, size in ((lambda n: 1, 400), (lambda n: n - 1, 900))
    )
    assert audit(saved(regular + flat + deep)).sentences == regular.count("sent_id") + 2


def test_too_little_to_go_by_is_an_error(errors, saved):
    with pytest.raises(InputError, match="too few different sentences"):
        audit(saved(errors["order"] * 5))
    with pytest.raises(InputError, match="1 folds"):
        audit(SAMPLE, folds=1)


def test_the_formats_hold_the_same_entries(found):
    entries = [json.loads(line) for line in found.to_jsonl().splitlines()]
    assert [it["rank"] for it in entries] == [1, 2, 3]
    assert [it["rule"] for entry in entries for it in entry["findings"]] == found.frame["rule"].to_list()
    assert [it["rule"] for it in csv.DictReader(io.StringIO(found.to_csv()))] == found.frame["rule"].to_list()
    assert found.to_text().count("mend: ") == 2
    assert len(found.top(1)) == 1
    assert not found.at_least(1000)


def test_an_error_made_again_and_again_leads_the_list(shared):
    treebank = wordorder.read(shared / "treebanks" / "sl_ssj" / "train.conllu")
    objects = treebank.words.with_row_index().filter(deprel="obj").unique("sentence", keep="first").sort("index")[::30]
    relations = treebank.words["deprel"].cast(pl.String).scatter(objects["index"], "amod").cast(pl.Categorical)
    first = audit(replace(treebank, words=treebank.words.with_columns(relations))).top(objects.height)
    assert len(set(first.frame["sentence"]) & set(objects["sentence"])) >= 0.6 * objects.height
