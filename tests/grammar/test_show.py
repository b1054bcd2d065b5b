import subprocess
import sys

import pytest
from small_treebanks import treebank

import wordorder
from wordorder.grammar import field_wording


def test_the_summary_names_the_exceptions():
    noun, pronoun = "voit/VERB/root/0 Paul/PROPN/obj/1", "le/PRON/obj/2 voit/VERB/root/0"
    text = wordorder.learn(treebank(*[noun] * 60, *[pronoun] * 20), preferences=False).to_text()
    assert "The object follows the verb, 75% of 80; pronouns precede it, 100% of 20." in text


def test_demo_opens_with_sentences_and_zones(run):
    text = run("demo").stdout
    assert text.index("The finite verb stands second") < text.index("Vorfeld") < text.index("Field descriptions")


def test_each_overview_fits_a_screen(german_rules):
    assert max(len(table.to_text().splitlines()) for table in german_rules.tables()) <= 24


def test_detail_shows_every_class_and_rule(sample_rules):
    text = sample_rules.show(detail=True).to_text()
    for description in sample_rules.descriptions:
        assert all(element.label in text for element in description.elements)
        for rule in description.precedences:
            assert str(field_wording.precedence(description, rule.first, rule.second, rule.side)) in text


def test_choosing_heads(sample_rules):
    titles = [table.title for table in sample_rules.show("verb-final").tables()]
    assert titles
    assert all("position:final" in title for title in titles)
    with pytest.raises(wordorder.InputError, match="no description matches"):
        sample_rules.show("gerundive")


def test_words_stay_text():
    grammar = wordorder.learn(treebank(*["<script>\x1b[2J/ADJ/amod/2 cat/NOUN/root/0"] * 3), preferences=False)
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
