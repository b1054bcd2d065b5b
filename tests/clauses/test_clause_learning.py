import dataclasses
from itertools import product

import numpy as np
import polars as pl
import pytest
from clauses.clause_trees import KUHN_18, all_orders, clause, strings, treebank

import wordorder
from wordorder import InputError, clauses
from wordorder.clauses import learner as learning
from wordorder.clauses.constraints.marking import forest_of
from wordorder.clauses.evaluation import order_scores
from wordorder.clauses.learning import maxent
from wordorder.clauses.learning.targets import read_targets

LANGUAGES = {
    "verb second": ["SFAO", "SFAO", "AFSO", "SXAOV", "SXOV", "SFO", "CSAOF", "CSOVX", "CSOF"],
    "verb medial": ["SAFO", "SXAVO", "SXVO", "SFO", "CSFO", "CSXVO"],
    "verb last": ["SAOF", "SAOVX", "SOVX", "SOF", "SOFC", "SOVXC"],
    "verb first": ["FSOA", "XSVOA", "XSVO", "FSO", "CFSO", "CXSVO", "CFSOA"],
}
UNSEEN = {"verb second": "CSAOVX", "verb medial": "CSXAVO", "verb last": "SAOVXC", "verb first": "CXSVOA"}


@pytest.mark.parametrize("learner", ["gla", "maxent"])
@pytest.mark.parametrize("step", [1, -1], ids=["as it is", "mirrored"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_same_constraints_learn_each_type_of_language(tmp_path, language, step, learner):
    corpus = treebank(tmp_path, *(clause(letters[::step]) for letters in LANGUAGES[language] * 5))
    grammar = clauses.learn(corpus, learner=learner, steps=20_000)
    ordered = grammar.order(treebank(tmp_path, *all_orders(UNSEEN[language])[::37]))
    assert set(strings(ordered)) == set(strings(treebank(tmp_path, clause(UNSEEN[language][::step]))))


@pytest.mark.parametrize(
    ("learner", "options"),
    [
        *product(["gla", "maxent"], [{}, {"scheme": "supervised"}, {"open_functions": True}]),
        *product(["gla"], [{"parsing": "rip"}, {"parsing": "sampled"}]),
    ],
    ids=str,
)
def test_every_learner_finds_the_german_verb_positions(instances, sample, learner, options):
    scores = order_scores(clauses.learn(instances, learner=learner, steps=30_000, runs=1, **options).applied(sample))
    assert scores["verb second"].percent > 90 and scores["verb last"].percent > 90


def test_the_schemes_fall_in_kuhns_order(shared):
    trees = wordorder.read(shared / "treebanks/de_gsd/train.conllu")
    result = clauses.evaluate(trees.take(np.arange(0, len(trees), 3)), seeds=1, runs=1)
    exact = {scheme: result.mean(scheme, "exact") for scheme in result.runs}
    assert exact["none"] + 10 < exact["string"] < min(exact["bidirectional"], exact["supervised"])


def test_none_keeps_the_initial_ranking(instances):
    assert set(clauses.learn(instances, scheme="none", learner="gla").ranking.values) == {100.0}


@pytest.mark.parametrize("scheme", ["bidirectional", "string"])
def test_only_the_supervised_scheme_sees_a_structure(instances, monkeypatch, scheme):
    monkeypatch.delattr(learning, "standard_marks")
    assert len(set(clauses.learn(instances, scheme=scheme, steps=500).ranking.values)) > 10
    with pytest.raises(InputError, match="only the supervised"):
        clauses.learn(instances, scheme=scheme, targets={})


def test_the_standard_analysis(tmp_path):
    assert clauses.list_clauses(treebank(tmp_path, KUHN_18), trees=True).frame["tree"].to_list() == [
        "[CP [SUBJ 2] [C' [C 5] [VP [VP [V 6]] [COMP 11]]]]",
        "[CP [C' [C 8] [VP [SUBJ 10] [VP [VP [V 11]] [V 12]]]]]",
    ]


def test_listed_trees_as_targets_teach_what_the_rule_does(instances, sample):
    listed = clauses.list_clauses(sample, trees=True).frame.select("sent_id", "head", "tree").rows()
    targets = {(sent_id, head): tree for sent_id, head, tree in listed}
    by_rule, given = (clauses.learn(instances, scheme="supervised", steps=2_000, targets=t) for t in (None, targets))
    assert given.ranking.values == by_rule.ranking.values


def test_a_users_analysis_is_learned(tmp_path):
    corpus, tree = treebank(tmp_path, clause("SFO"), clause("SF")), "[IP [SUBJ 1] [I' [I 2] [VP [OBJ 3]]]]"
    grammar = clauses.learn(corpus, scheme="supervised", targets={("s1", 2): tree})
    assert grammar.competitions(corpus)[0].winner.tree.bracketed(ids=True) == tree
    assert grammar.coverage.left_out == {"no target given": 1}
    with pytest.raises(InputError, match="no analysis"):
        clauses.learn(corpus, scheme="supervised", targets={("s1", 2): "[IP [SUBJ 3] [I' [I 2] [VP [OBJ 1]]]]"})


def test_learning_is_repeatable_and_seeded(instances):
    first, again, other = (clauses.learn(instances, steps=2_000, seed=seed).ranking for seed in (1, 1, 2))
    assert first == again and first.values != other.values
    assert first.curve[-1].step == 2_000


def test_a_users_constraint_decides(tmp_path):
    @clauses.pair
    def alphabetical(pair):
        """Adverbs stand in alphabetical order."""
        return pair.first.function == pair.second.function == "modifier" and pair.first.lemma > pair.second.lemma

    def sentences(*pairs):
        return treebank(tmp_path, *(f"go/VERB/0/root {a}/ADV/1/advmod {b}/ADV/1/advmod" for a, b in pairs))

    grammar = clauses.learn(sentences("ab", "cd", "ef"), constraints=[alphabetical], steps=5_000)
    assert strings(grammar.order(sentences("zy", "rs", "nm"))) == ["go y z", "go r s", "go m n"]
    assert "Adverbs stand in alphabetical order." in grammar.to_text()


def test_constraints_and_families_are_switched_off(instances):
    names = clauses.learn(instances, scheme="none", without=["STAY", "alignment"]).ranking.constraints
    assert "OB-HD" in names and not {"STAY", "HEAD-C-LEFT"} & set(names)
    with pytest.raises(InputError, match="Did you mean 'STAY'"):
        clauses.learn(instances, without=["stai"])


def test_each_constraint_has_its_mirror_image(sample):
    mirrored = sample.reordered(np.lexsort((-sample.words["id"].to_numpy().astype(int), sample.words["sentence"])))
    means = []
    for trees in (sample, mirrored):
        forest = forest_of(clauses.extract(trees).clauses, list(clauses.CONSTRAINTS.values()))
        means.append(np.sort(maxent.summed(forest, np.zeros(len(clauses.CONSTRAINTS)), True)[1].sum(axis=0)))
    assert means[0] == pytest.approx(means[1]) and np.count_nonzero(means[0]) > 130


def test_an_option_of_the_gla_chooses_it(instances):
    assert [clauses.learn(instances, runs=1, **it).ranking.model for it in ({}, {"steps": 10})] == ["maxent", "ot"]


def test_the_constraints_demands_differ():
    assert len({constraint.description for constraint in clauses.CONSTRAINTS.values()}) == len(clauses.CONSTRAINTS)


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda tree: -1, "returned -1"), (lambda tree: 0.5, "returned 0.5"), (lambda tree: tree.unit.color, "'color'")],
)
def test_a_faulty_constraint_is_named(instances, function, message):
    with pytest.raises(InputError, match=f"MINE.*{message}"):
        clauses.learn(instances, constraints=[clauses.Constraint("MINE", "", "local", function)])


@pytest.fixture
def asked(monkeypatch):
    """The names of the constraints that are evaluated from now on."""
    from wordorder.clauses.constraints import marking as marks

    names, ask = set(), marks._ask
    monkeypatch.setattr(marks, "_ask", lambda constraint, *rest: names.add(constraint.name) or ask(constraint, *rest))
    return names


def test_a_changed_constraint_is_the_only_thing_recomputed(instances, german, asked, monkeypatch):
    monkeypatch.delattr("wordorder.clauses.constraints.marking._charts")
    changed = dataclasses.replace(clauses.CONSTRAINTS["STAY"], function=lambda tree: tree.category == "C")
    grammar = clauses.learn(instances, constraints=[changed], steps=1_000)
    assert asked == {"STAY"} and grammar.ranking.constraints == german.ranking.constraints


def held_out(shared, language, step=1):
    trees = wordorder.read(shared / "treebanks" / language / "train.conllu")
    index = np.arange(0, len(trees), step)
    return clauses.learn(trees.take(np.delete(index, slice(None, None, 3))), runs=1).applied(trees.take(index[::3]))


def test_german_verb_placement_in_held_out_clauses(shared):
    scores = order_scores(held_out(shared, "de_gsd"))
    assert scores["verb second"].percent >= 99 and scores["verb last"].percent >= 99


@pytest.mark.parametrize(("language", "step", "object_follows"), [("en_ewt", 6, 1.0), ("ja_gsd", 1, 0.0)])
def test_english_and_japanese_get_their_own_order(shared, language, step, object_follows):
    applied = held_out(shared, language, step)
    units = applied.clauses.units.with_columns(place=applied.places).filter(~pl.col("operator"), ~pl.col("clausal"))
    beside = units.join(units.filter(kind="verb").select("clause", verb="place"), on="clause")
    follows = dict(beside.group_by("function").agg((pl.col("place") > pl.col("verb")).mean()).rows())
    assert follows["subject"] < 0.03 and follows["object"] == pytest.approx(object_follows, abs=0.03)


@pytest.mark.parametrize("delimiter", ["\t", ";", ","])
def test_targets_are_read_as_a_spreadsheet_saves_them(tmp_path, delimiter):
    rows = [["My trees", "", ""], ["Tree", "head", "sent_id"], ["", "", ""], ["[VP [V 2]]", "2", "'-1"]]
    (tmp_path / "trees.csv").write_text("\r\n".join(map(delimiter.join, rows)), "utf-8-sig")
    assert read_targets(tmp_path / "trees.csv") == {("-1", 2): ("[VP [V 2]]", tmp_path / "trees.csv", 4)}
