import json

import pytest
from small_treebanks import treebank

import wordorder

FIN = "VerbForm=Fin"


def zones_of(grammar, sentence):
    forms = [word.split("/")[0] for word in sentence.split()]
    found = json.loads(grammar.analyse(treebank(sentence)).to_jsonl())["zones"]
    return [(zone["zone"], " ".join(forms[id_ - 1] for id_ in zone["words"])) for zone in found]


def test_the_bracket_appears_although_the_auxiliary_is_a_dependent(sample_rules):
    sentence = (
        f"aber/CCONJ/cc/6 gestern/ADV/advmod/6 hat/AUX/aux/6/{FIN} Anna/PROPN/nsubj/6 uns/PRON/obl:arg/6 "
        f"gesagt/VERB/root/0 ,/PUNCT/punct/10 dass/SCONJ/mark/10 es/PRON/nsubj/10 regnet/VERB/ccomp/6/{FIN}"
    )
    assert zones_of(sample_rules, sentence) == [
        ("conjunction", "aber"),
        ("prefield", "gestern"),
        ("left bracket", "hat"),
        ("middle field", "Anna uns"),
        ("right bracket", "gesagt"),
        ("postfield", "dass es regnet"),
        ("left bracket", "dass"),
        ("middle field", "es"),
        ("right bracket", "regnet"),
    ]


def test_coordinated_clauses_stand_side_by_side(sample_rules):
    sentence = f"Anna/PROPN/nsubj/2 singt/VERB/root/0/{FIN} und/CCONJ/cc/5 Paul/PROPN/nsubj/5 tanzt/VERB/conj/2/{FIN}"
    assert [words for _, words in zones_of(sample_rules, sentence)] == ["Anna", "singt", "und", "Paul", "tanzt"]


def test_brackets_as_in_figure_4_19():
    words = treebank(*["the/DET/det/2 cat/NOUN/nsubj/3 sleeps/VERB/root/0 ./PUNCT/punct/3"] * 2)
    assert wordorder.learn(words, "man-e4").analyse(words.take([0])).to_brackets() == (
        '("1" ("[pos:VERB]0" ("[pos:NOUN]0" ("POS" ("the 0"))) ("[pos:NOUN]1" ("POS" ("cat 1")))) '
        '("[pos:VERB]1" ("POS" ("sleeps 2"))) ("POS" (". 3")))\n'
    )


@pytest.mark.parametrize("preset", ["default", "man-e4"])
def test_no_word_is_lost_from_any_format(preset, tmp_path):
    sample = wordorder.sample()
    analysis = wordorder.learn(sample, preset, preferences=False).analyse(sample)
    (tmp_path / "out.conllu").write_bytes(analysis.to_conllu())
    assert wordorder.read(tmp_path / "out.conllu").words.drop("misc").equals(sample.words.drop("misc"))
    assert sum(len(json.loads(line)["words"]) for line in analysis.to_jsonl().splitlines()) == sample.words.height
    brackets = analysis.to_brackets()
    assert brackets.count('("POS"') == sample.words.height
    assert all(line.count("(") == line.count(")") for line in brackets.splitlines())


def test_a_cell_gives_as_many_instances_as_it_counts(sample_rules):
    number, description = max(enumerate(sample_rules.descriptions), key=lambda it: it[1].count)
    size, sample = len(description.elements), wordorder.sample()
    cells = sorted(((a, b) for a in range(size) for b in range(size)), key=lambda cell: -description.table.count(*cell))
    for cell in cells[:4]:
        for side in (None, "before", "after"):
            assert sample_rules.instances(sample, number, *cell, side).height == description.table.count(*cell, side)


def test_the_climb_report(sample_rules, run, tmp_path):
    sample_rules.save(tmp_path / "g.json")
    wordorder.sample().write(tmp_path / "s.conllu")
    assert "acl:relcl" in run("analyse", tmp_path / "g.json", tmp_path / "s.conllu", "--format", "climbs").stdout
