import io
import random
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from udtools import Validator
from udtools.incident import IncidentType

import wordorder
from wordorder.auditing.constraints import breaches, counted_constraints, is_invalid
from wordorder.auditing.mends import compatible
from wordorder.treebank.schemes.scheme import load_scheme, scheme_named

TAGS = [
    "ADJ",
    "ADP",
    "ADV",
    "AUX",
    "CCONJ",
    "DET",
    "INTJ",
    "NOUN",
    "NUM",
    "PART",
    "PRON",
    "PROPN",
    "PUNCT",
    "SCONJ",
    "SYM",
    "VERB",
    "X",
]


def validator_errors(treebank):
    state = Validator(lang="de", level=3, output=None).validate_file_handle(io.StringIO(treebank.to_conllu().decode()))
    return [it for it in state.error_tracker if it.get_type() == IncidentType.ERROR]


def spoilt(seed):
    """The sample with a random tag, relation or head in each sentence."""
    chance, treebank = random.Random(seed), wordorder.sample()
    relations = [it for it in treebank.scheme.relations if it != "goeswith"] + ["punct", "nsubj:outer"]
    columns = {name: treebank.words[name].to_list() for name in ("upos", "deprel", "head")}
    for first, end in zip(treebank.starts, treebank.starts[1:], strict=False):
        row = chance.choice([row for row in range(first, end) if columns["head"][row]])
        heads = [
            it for it in range(1, end - first + 1) if row - first + 1 not in ancestors(columns["head"][first:end], it)
        ]
        name, choices = chance.choice([("upos", TAGS), ("deprel", relations), ("head", heads)])
        columns[name][row] = chance.choice(choices)
    changed = (pl.Series(name, values, treebank.words[name].dtype) for name, values in columns.items())
    return replace(treebank, words=treebank.words.with_columns(changed))


def ancestors(heads, word):
    return [word, *ancestors(heads, heads[word - 1])] if word else []


@pytest.mark.parametrize("seed", range(3))
def test_the_firm_constraints_reject_the_sentences_that_the_validator_rejects(seed):
    treebank = spoilt(seed)
    rejected = treebank.words.filter(is_invalid(treebank.scheme, breaches(treebank)[1]))["sentence"]
    assert set(treebank.sentences["sent_id"].gather(rejected)) == {it.sentid for it in validator_errors(treebank)}
    assert rejected.n_unique() > 30


def test_no_mend_gives_the_validator_a_new_error(tmp_path, monkeypatch, git_apply):
    monkeypatch.chdir(tmp_path)
    spoilt(3).write("spoilt.conllu")
    before = [(it.sentid, it.testid) for it in validator_errors(wordorder.read("spoilt.conllu"))]
    git_apply(wordorder.audit("spoilt.conllu").to_patch())
    after = [(it.sentid, it.testid) for it in validator_errors(wordorder.read("spoilt.conllu"))]
    assert set(after) <= set(before)
    assert len(after) < 0.7 * len(before)


def test_mends_that_are_safe_alone_but_not_together_are_not_both_kept(saved, written):
    words = [("he", "PRON", 2, "nsubj"), ("gives", "VERB", 0, "root"), ("x", "NOUN", 2, "obl"), ("y", "NOUN", 2, "obl")]
    treebank = wordorder.read(saved(written("objects", words) + written("cycle", words)))
    mends = pl.DataFrame({
        "sentence": [0, 0, 1, 1], "row": [2, 3, 6, 7],
        "mend_head": [2, 2, 4, 3], "mend_relation": ["obj", "obj", "nmod", "nmod"],
    })  # fmt: skip
    mends = mends.with_columns(pl.lit(None).alias(f"mend_{name}") for name in ("lemma", "upos", "xpos", "feats"))
    assert np.sort(compatible(treebank, mends)).tolist() == [2, 6]


def test_the_first_part_of_a_split_word_keeps_its_typo_feature(regular, saved):
    typo = regular.split("\n\n")[0].replace("NOUN\t_\t_\t4\tobj", "NOUN\t_\tTypo=Yes\t4\tobj")
    assert wordorder.audit(saved(f"{regular}{typo.replace('old', 'big')}\n\n")).frame["mend_feats"].to_list() == ["_"]
    assert not wordorder.audit(saved(f"{regular}{typo}\n7\tgy\t_\tX\t_\t_\t6\tgoeswith\t_\t_\n\n"))


def test_an_external_tag_counts_for_a_word_s_relation_but_not_for_its_dependents(saved):
    lines = [
        "1\teut\t_\tVERB\t_\t_\t0\troot",
        "2\tle\t_\tDET\t_\tExtPos=PRON\t1\tobj",
        "3\tplus\t_\tADV\t_\t_\t2\tfixed",
    ]
    lines += ["4\tlecteurs\t_\tNOUN\t_\t_\t2\tobl", "5\ten\t_\tADP\t_\tExtPos=ADV\t1\tadvmod"]
    treebank = wordorder.read(saved("".join(f"{line}\t_\t_\n" for line in lines)))
    assert not is_invalid(treebank.scheme, breaches(treebank)[1]).any()


def test_a_guideline_that_does_not_suit_the_language_is_not_enforced(saved, written):
    treebank = wordorder.read(saved(written("s", [("nag", "NOUN", 0, "root"), ("ñaar", "NUM", 1, "nummod")])))
    assert counted_constraints(treebank).filter(~pl.col("is_enforced"), broken=1)["name"].to_list() == ["nummod-label"]


def test_only_a_scheme_with_the_same_relations_inherits_constraints(saved):
    assert not scheme_named("sud").constraints
    assert load_scheme(saved('extends = "ud"', "own.toml")).constraints == scheme_named("ud").constraints
