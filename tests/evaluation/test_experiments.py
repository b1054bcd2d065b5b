import json

import pytest
from lxml import etree
from small_treebanks import conllu, treebank

import wordorder
from wordorder.evaluation.experiments import evaluate
from wordorder.evaluation.thesis import reproduce
from wordorder.learning.presets import PRESETS

VO = "eat/VERB/root/0 bread/NOUN/obj/1"
OV = "bread/NOUN/obj/2 eat/VERB/root/0"


@pytest.fixture
def sample(tmp_path):
    wordorder.sample().write(tmp_path / "sample.conllu")
    return tmp_path / "sample.conllu"


def test_without_a_test_treebank_every_tenth_sentence_is_held_out():
    scores = evaluate(treebank(*([VO] * 9 + [OV]) * 3), presets="man-e4", orders=False).scores[0]
    assert (scores.run.sentences, scores.recall.counts["sentences"], scores.recall.sentence_recall) == (27, 3, 0)


def test_only_a_grammar_that_knows_its_corpus_is_said_to_be_learned_from_one(tmp_path):
    words = wordorder.sample().take(range(30))
    learned = wordorder.learn(words, preferences=False)
    (tmp_path / "sketch.txt").write_text(learned.export("sketch"), encoding="utf-8")
    assert "Learned from 30 sentences" in str(evaluate(learned, words, orders=False))
    assert "Learned from" not in str(evaluate(wordorder.load(tmp_path / "sketch.txt"), words, orders=False))


def test_a_curve_shows_what_more_sentences_teach():
    result = evaluate(treebank(*[VO] * 60, *[OV] * 40), treebank(VO, OV), presets="man-e4", curve=True, shuffle=False)
    curve = result.table("Learning curve").frame.select("sentences", "sentence recall", "pairs right", "table size")
    assert curve.rows() == [(50, 50, 50, 2), (75, 100, 0, 3), (100, 100, 0, 3)]


@pytest.mark.parametrize(("shuffle", "agreement"), [(False, 0), (True, 100)])
def test_halves_that_contradict_each_other_never_agree(shuffle, agreement):
    result = evaluate(treebank(*[VO] * 50, *[OV] * 50), treebank(VO, OV), presets="man-e4", parts=2, shuffle=shuffle)
    assert result.agreement["man-e4"] == pytest.approx((agreement,) * 3)


def test_shards_add_up(sample):
    grammar = wordorder.learn(wordorder.sample().take(range(60)), "man-e4")
    whole, sharded = (
        evaluate(grammar, wordorder.Corpus(sample, shard_bytes=size), orders=False) for size in (1 << 20, 20_000)
    )
    columns = ("head class", "nodes", "not trivial", "node recall")
    assert whole.table("By head").frame.select(columns).equals(sharded.table("By head").frame.select(columns))
    assert whole.scores[0].recall.sentence_recall == sharded.scores[0].recall.sentence_recall < 100


def test_sentences_without_any_domain():
    words = treebank("yes/INTJ/root/0", "./PUNCT/punct/0")
    result = evaluate(wordorder.learn(treebank(VO, VO), "man-e4"), words)
    assert result.frame.select("node recall", "sentence recall").row(0) == (100, 100)
    assert "disturbed refused" not in result.frame.columns


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"presets": "man-e7"}, "there is no preset 'man-e7'"),
        ({"parts": 99}, "cannot be compared in 99 parts"),
        ({"ignore": ["FRAG"]}, "no gold corpus"),
        ({"test": treebank("Ann/NE/SB/2 isst/VVFIN/root/0")}, "one annotation scheme"),
    ],
)
def test_bad_experiments(options, message):
    with pytest.raises(wordorder.InputError, match=message):
        evaluate(treebank(*[VO] * 20), **options)


def test_a_finished_grammar_needs_a_treebank_and_cannot_grow():
    grammar = wordorder.learn(treebank(VO, VO), "base")
    with pytest.raises(wordorder.InputError, match="no treebank"):
        evaluate(grammar)
    with pytest.raises(wordorder.InputError, match="need learning"):
        evaluate(grammar, treebank(VO), curve=True)


def test_the_command_saves_the_same_bytes_every_time(run, sample, tmp_path):
    wordorder.learn(sample, "base").save(tmp_path / "base.json")
    options = ["--preset", "man-e4,default", "--beside", "base.json", "--curve", "--parts", 2, "--no-orders"]
    for folder in ("one", "two"):
        done = run("evaluate", sample, *options, "--format", "json", "--folder", folder, cwd=tmp_path)
    result = json.loads(done.stdout)
    assert [row["grammar"] for row in result["tables"][0]["rows"]] == ["man-e4", "default", "base.json"]
    assert result["settings"]["man-e4"]["edge_factor"] == 95
    one, two = ({it.name: it.read_bytes() for it in (tmp_path / folder).iterdir()} for folder in ("one", "two"))
    assert one == two
    assert {"learning-curve.csv", "learning-curve.svg", "stability.csv", "results.html"} <= set(one)


def test_no_input_is_overwritten(run, tmp_path):
    (tmp_path / "results.txt").write_text(text := conllu(*[VO] * 20))
    done = run("evaluate", "results.txt", "--preset", "base", "--no-orders", "--folder", ".", cwd=tmp_path, status=2)
    assert "overwrite" in done.stderr
    assert [it.read_text() for it in tmp_path.iterdir()] == [text]


def test_chapter_six(tmp_path):
    sample = wordorder.sample()
    gold = sample.take([0]).with_comments({"fields": ["VF:1-2 LK:3-3 MF:4-9 RK:10-10"]})
    gold.write(tmp_path / "gold.conllu")
    result = reproduce(sample.take(range(70)), sample.take(range(190, 200)), gold=tmp_path / "gold.conllu")
    assert sorted(result.frame["grammar"]) == sorted(PRESETS) and len(PRESETS) == 16
    titles = {it.title.partition(":")[0] for it in (*result.tables(), *result.plots, result.running_times)}
    assert {f"Figure 6.{number}" for number in (2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 13)} <= titles
    assert {f"Table 6.{number}" for number in range(2, 8)} <= titles

    alone = evaluate(sample.take(range(70)), sample.take(range(190, 200)), presets="man-e4")
    assert result.frame.filter(grammar="man-e4").rows() == alone.frame.rows()
    beside = result.table("Beside").frame.filter(measure="sentence recall", grammar="man-e4")
    assert beside.select("thesis", "here").row(0) == (66.5, alone.scores[0].recall.sentence_recall)
    fields = dict(result.table("Table 6.4").frame.select("slot", "man-e4").rows())
    assert int(fields["preposition"]) < int(fields["article"]) < int(fields["noun"])

    result.save(tmp_path / "out")
    assert len([etree.parse(it) for it in (tmp_path / "out").glob("*.svg")]) == len(result.plots)
    assert len(list((tmp_path / "out").glob("*.csv"))) == 1 + sum(bool(it.rows) for it in result.tables())
