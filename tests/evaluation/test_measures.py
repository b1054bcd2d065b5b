import json
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_treebanks import parents, treebank

import wordorder
from wordorder.evaluation import order_quality
from wordorder.evaluation.disturbance import disturb
from wordorder.evaluation.experiments import evaluate
from wordorder.evaluation.runs import subsections, table_size
from wordorder.evaluation.verdicts import HeldOutTrees, Verdicts
from wordorder.features.nodes import Features
from wordorder.matching.domains import domains_of
from wordorder.treebank.trees import Trees

SVO = "Ann/PROPN/nsubj/2 eats/VERB/root/0 the/DET/det/4 bread/NOUN/obj/2 ./PUNCT/punct/2"
SOV = "Ann/PROPN/nsubj/4 the/DET/det/3 bread/NOUN/obj/4 eats/VERB/root/0"


@pytest.fixture(scope="module")
def rigid():
    return wordorder.learn(treebank(*[SVO] * 10), "man-e4")


@given(parents(), st.integers(0, 99))
def test_a_disturbed_sentence_has_exactly_one_member_moved(parent, seed):
    words = [f"w{node}/X/{'dep' if head >= 0 else 'root'}/{head + 1}" for node, head in enumerate(parent)]
    trees = Trees(treebank("alone/X/root/0", " ".join([*words, "./PUNCT/punct/1"])))
    domains = domains_of(trees.parent)
    moves = disturb(trees, domains, seed)
    assert moves.weight.sum() == pytest.approx(len(domains.heads))
    if not len(domains.heads):
        return
    forms = Trees(moves.treebank).words["form"].cast(str).str.to_lowercase()
    assert forms.gather(moves.nodes).equals(trees.words["form"].cast(str).gather(domains.nodes[moves.members]))
    for places in np.split(moves.nodes, np.cumsum(np.diff(domains.starts)[moves.domain])[:-1]):
        places = places.tolist()
        assert places != sorted(places)
        assert any(rest == sorted(rest) for rest in map(list, combinations(places, len(places) - 1)))


def test_recall_by_hand(rigid):
    recall = evaluate(rigid, treebank(SVO, SVO, SVO, SOV), orders=False).scores[0].recall
    assert (recall.overall.node_recall, recall.overall.domain_recall, recall.sentence_recall) == (1500 / 16, 87.5, 75)
    assert (recall.by_head["[pos:VERB]"].domain_recall, recall.by_head["[pos:NOUN]"].domain_recall) == (75, 100)
    assert recall.by_head["[]"].nodes == 8 and recall.by_head["[]"].domain_recall is None


def test_a_rigid_grammar_refuses_every_move_and_a_free_one_none(rigid):
    free = treebank(*["a/X/dep/2 b/X/root/0", "b/X/root/0 a/X/dep/1"] * 5)
    for grammar, test, expected in ((rigid, treebank(SVO, SVO), 100), (wordorder.learn(free, "man-e4"), free, 0)):
        recall = evaluate(grammar, test, orders=False).scores[0].recall
        assert (recall.sentence_recall, recall.overall.disturbed_refused, recall.pairs_right) == (
            100,
            expected,
            expected,
        )


@pytest.mark.parametrize("preset", ["default", "man-e4"])
def test_the_counts_are_those_of_check(preset):
    sample = wordorder.sample()
    grammar, test = wordorder.learn(sample.take(range(100)), preset, preferences=False), sample.take(range(100, 200))
    held_out = HeldOutTrees(Features(Trees(test)), 0)
    recall, _ = held_out.judged_by(grammar.stored)
    lines = [json.loads(line) for line in grammar.check(test).to_jsonl().splitlines()]
    real = np.isin(test.sentences["sent_id"].to_list(), [line["sent_id"] for line in lines])
    assert recall.sentence_recall == pytest.approx(100 * (~real).mean())
    assert recall.overall.violated == len(lines)
    from_accepted = held_out.moves.treebank.take(~real[held_out.moves.sentence])
    assert recall.counts["right"] == grammar.check(from_accepted).refused_sentences > 0


def test_agreement_is_the_mean_over_all_pairs_of_grammars():
    held_out, rng = HeldOutTrees(Features(Trees(wordorder.sample())), 0), np.random.default_rng(0)
    verdicts = [
        Verdicts(rng.random(len(held_out.domains.heads)) < 0.3, rng.random(len(held_out.moves.weight)) < 0.6)
        for _ in range(4)
    ]
    pairs = list(combinations(verdicts, 2))
    real = np.mean([(a.real == b.real).sum() for a, b in pairs])
    disturbed = np.mean([held_out.moves.weight[a.disturbed == b.disturbed].sum() for a, b in pairs])
    assert held_out.agreement(verdicts) == pytest.approx((real, disturbed, len(held_out.domains.heads)))


def test_the_orders_permitted_are_those_that_check_accepts():
    sentence = treebank(
        "Ann/PROPN/nsubj/2 eats/VERB/root/0/VerbForm=Fin now/ADV/advmod/2 the/DET/det/5 bread/NOUN/obj/2"
    )
    grammar = wordorder.learn(wordorder.sample(), preferences=False)
    orders = np.array(list(permutations(range(5)))) + 5 * np.arange(120)[:, None]
    refused = grammar.check(sentence.take([0] * 120).reordered(orders.ravel())).refused_sentences
    assert evaluate(grammar, sentence).scores[0].permitted == (1, 120 - refused, 120)


def test_ordering_quality(rigid):
    assert evaluate(rigid, treebank(SVO, SVO)).scores[0].quality == pytest.approx((100, 100))
    # 8/8 words, 4/6 bigrams, 2/4 trigrams and 1/2 four-grams
    assert evaluate(rigid, treebank(SVO, SOV)).scores[0].quality == pytest.approx((100 * (4 / 24) ** 0.25, 50))


def test_the_trees_are_shuffled_before_they_are_ordered():
    sample = wordorder.sample()
    real, shuffled = order_quality.lemma_lines(sample), order_quality.lemma_lines(order_quality.shuffled(sample, 0))
    assert [sorted(it.split()) for it in real] == [sorted(it.split()) for it in shuffled]
    assert order_quality.quality(shuffled, real).exact < 5


def test_the_corpus_sizes_are_the_thesiss():
    sizes = subsections(10_000)
    assert (len(sizes), sizes[0], sizes[-2:]) == (14, 50, [6487, 9730])


def test_a_split_element_counts_twice_in_the_table_size():
    verb = wordorder.learn(treebank(*[SVO, SOV] * 5), "man-e4").descriptions
    assert [table_size(it) for it in verb if it.label == "[pos:VERB]"] == [4]
