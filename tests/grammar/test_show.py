import re
import subprocess
import sys

import pytest
from small_treebanks import varied

import wordorder
from wordorder.grammar import field_wording


def test_the_sketch_names_the_exceptions():
    noun, pronoun = "voit/VERB/root/0 Paul/PROPN/obj/1", "le/PRON/obj/2 voit/VERB/root/0"
    text = wordorder.learn(varied(*[noun] * 60, *[pronoun] * 20), preferences=False).to_text()
    assert re.search(r"object.* follows the verb.*# 60 for, 0 against: voit Paul", text)
    assert re.search(r"pronoun.* precedes the verb +# 20 for, 0 against: le voit", text)


def test_demo_prints_the_chief_facts_on_two_screens(run):
    text = run("demo").stdout
    assert text.index("the subject precedes the verb") < text.index("the finite verb comes second")
    assert len(text.splitlines()) <= 60


def test_a_sketch_is_short_and_in_plain_words(german_rules):
    text = german_rules.to_text()
    assert len([line for line in text.splitlines() if line]) <= 200
    assert not re.search(r"\[\w+:|\(rest\)|=_", text)


def test_a_word_or_a_notion_is_looked_up(sample_rules):
    assert "the determiner precedes the noun" in sample_rules.show(find="article").to_text()
    assert "the determiner precedes the noun" in sample_rules.show(find="die").to_text()
    assert "the determiner precedes the noun" not in sample_rules.show(find="subject").to_text()
    with pytest.raises(wordorder.InputError, match="says nothing of 'gerundive'"):
        sample_rules.show(find="gerundive")


def test_detail_shows_every_class_and_rule(sample_rules):
    text = sample_rules.show(detail=True).to_text()
    for description in sample_rules.descriptions:
        assert all(element.label in text for element in description.elements)
        for rule in description.precedences:
            assert str(field_wording.precedence(description, rule.first, rule.second, rule.side)) in text


def test_choosing_heads(sample_rules):
    titles = [table.title for table in sample_rules.show("verb-final").tables()]
    assert titles
    assert any("subordinator" in title for title in titles)
    assert not any("main clause" in title.lower() or "Noun" in title for title in titles)
    with pytest.raises(wordorder.InputError, match="no description matches"):
        sample_rules.show("gerundive")


def test_words_stay_text():
    grammar = wordorder.learn(varied(*["<script>\x1b[2J/ADJ/amod/2 cat/NOUN/root/0"] * 30), preferences=False)
    assert "<script>" in grammar.to_text()
    assert "\x1b" not in grammar.to_text()
    assert "<script>" not in grammar._repr_html_()


@pytest.mark.parametrize("command", ["--help", "show"])
def test_help_and_show_import_nothing_heavy(sample_rules, tmp_path, command):
    sample_rules.save(tmp_path / "g.json")
    arguments = [command, tmp_path / "g.json"] if command == "show" else [command]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "wordorder", *arguments], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "polars", "numba", "scipy"}
