"""A feature is defined once, and then every part of the product can use it."""

import io

import numpy as np
import polars as pl
import pytest

import wordorder
from wordorder import clauses
from wordorder.auditing.arcs import OF_WORD, arcs_of
from wordorder.features.nodes import Features
from wordorder.features.registry import REGISTRY, feature
from wordorder.grammar.wording import class_name
from wordorder.treebank.trees import Trees


@pytest.fixture
def initial():
    @feature("word", {"early": "early in the alphabet", "late": "late in the alphabet"})
    def initial(of):
        return of["lemma"].mapped(lambda lemma: "early" if lemma < "m" else "late")

    yield "initial"
    del REGISTRY["initial"]


@pytest.fixture
def adjectives(tmp_path):
    """Adjectives precede the noun if they are early in the alphabet. No lemma occurs twice."""
    lines = []
    for number in range(200):
        is_early = number % 2
        adjective, noun = f"{'za'[is_early]}{number}\t_\tADJ\t_\t_\t{1 + is_early}\tamod", "cat\t_\tNOUN\t_\t_\t0\troot"
        first, second = (adjective, noun) if is_early else (noun, adjective)
        lines.append(f"1\t{first}\t_\t_\n2\t{second}\t_\t_\n\n")
    (tmp_path / "adjectives.conllu").write_text("".join(lines))
    return wordorder.read(tmp_path / "adjectives.conllu")


def test_a_new_feature_serves_learning_and_is_worded(initial, adjectives):
    grammar = wordorder.learn(adjectives, extra_features=[initial])
    mirrored = adjectives.reordered(np.arange(400) ^ 1)
    assert (grammar.check(adjectives).sentence_recall, grammar.check(mirrored).sentence_recall) == (1, 0)
    assert class_name({initial: ("late",)}, adjectives.scheme) == "late in the alphabet"
    noisy = adjectives.reordered(np.where(np.arange(400) % 10 < 2, np.arange(400) ^ 1, np.arange(400)))
    preferences = wordorder.learn(noisy, extra_features=[initial], statements=0).stored.preferences
    assert any(initial in template for template in preferences.order)


def test_a_new_feature_serves_queries(initial, adjectives):
    assert wordorder.query(adjectives, "amod,initial=early").share == (100, 100)
    assert dict(wordorder.query(adjectives, "amod", by=initial).breakdown(initial))["first.initial=late"] == (0, 100)


def test_a_new_feature_serves_the_users_rules(initial, adjectives, tmp_path):
    (tmp_path / "rules.txt").write_text("the adjective [initial=late] precedes the noun")
    grammar = wordorder.learn(adjectives, pins=tmp_path / "rules.txt", preferences=False)
    assert grammar.check(adjectives).refused_sentences == 100


def test_a_new_feature_serves_clause_constraints(initial):
    @clauses.local
    def by_feature(tree):
        return tree.position == "specifier" and tree.unit.feature(initial) == "late"

    @clauses.local
    def by_lemma(tree):
        return tree.position == "specifier" and tree.unit.lemma >= "m"

    sample = wordorder.sample()
    grammar = clauses.learn(sample, constraints=[by_feature, by_lemma], steps=500)
    marks = [it.parse().marks for it in grammar.competitions(sample.take(range(40)))]
    assert [it.get("BY-FEATURE") for it in marks] == [it.get("BY-LEMMA") for it in marks]
    assert any("BY-FEATURE" in it for it in marks)


def test_a_new_feature_serves_the_audit(initial, adjectives):
    swapped = np.arange(400)
    swapped[:2] = 1, 0
    faulty = adjectives.reordered(swapped)
    assert arcs_of(faulty, [initial]).traits.shape[1] == len(OF_WORD) + 1
    assert wordorder.audit(faulty, extra_features=[initial]).frame["sentence"].unique().to_list() == [0]


@pytest.mark.parametrize("name", sorted(REGISTRY))
def test_no_feature_depends_on_the_order(name):
    sample = wordorder.sample()
    order = np.lexsort((np.random.default_rng(0).random(sample.words.height), sample.words["sentence"]))
    values = []
    for treebank, rows in ((sample, np.arange(len(order))), (sample.reordered(order), order)):
        trees = Trees(treebank)
        values.append(pl.DataFrame({"row": rows[trees.rows], "value": Features(trees)[name].strings()}).sort("row"))
    assert values[0].equals(values[1])


def test_spaces_in_feats_change_nothing():
    words = wordorder.read(io.StringIO("1\thunt\thunt\tVERB\t_\tMood =Ind | VerbForm= Fin\t0\troot\t_\t_\n\n"))
    assert words.words["feats"].to_list() == ["Mood=Ind|VerbForm=Fin"]


@pytest.mark.parametrize(("tag", "feats"), [("_", "VerbForm=Fin"), ("_", "Mood=Ind"), ("VBZ", "_")])
def test_each_way_of_marking_a_finite_verb(tag, feats):
    words = wordorder.read(
        io.StringIO(f"1\tit\tit\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\tis\tbe\tVERB\t{tag}\t{feats}\t0\troot\t_\t_\n\n")
    )
    assert wordorder.query(words, "nsubj", under="finite=yes").share == (1, 1)
