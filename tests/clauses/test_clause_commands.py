import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pytest
from clauses.clause_trees import SAMPLE

import wordorder
from wordorder import InputError, clauses, ot

DOCS = Path(__file__).parents[2] / "docs"
OWN = DOCS / "examples" / "my_constraints.py"


@pytest.fixture(scope="module")
def stored(german, tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "grammar.json"
    german.save(path)
    return path


def test_the_command_learns_what_the_api_does(run, stored, tmp_path):
    done = run("clauses", "learn", SAMPLE, "--steps", 30_000, "--runs", 2, "-o", tmp_path / "g.json")
    assert (tmp_path / "g.json").read_bytes() == stored.read_bytes()
    assert "learned from" in done.stderr


def test_the_general_commands_take_the_grammar(run, german, stored):
    assert run("order", stored, SAMPLE).stdout.encode() == german.order(SAMPLE).to_conllu()
    assert "OP-SPEC" in run("show", stored).stdout
    judged = run("judge", stored, DOCS / "examples" / "freezing.conllu", "--format", "jsonl").stdout.splitlines()
    assert judged and all(it["score"] == pytest.approx(math.log(it["probability"])) for it in map(json.loads, judged))


def test_showing_imports_nothing_heavy(stored):
    code = f"import sys, wordorder.clauses as c; str(c.load({str(stored)!r})); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "numba", "polars"} & set(modules)


def test_a_grammar_file_never_runs_code_unasked(run, instances, sample, tmp_path):
    path, grammar = tmp_path / "g.json", clauses.learn(instances, constraints=OWN, steps=1_000)
    grammar.save(path)
    assert OWN.name not in path.read_text(encoding="utf-8") and "NAME-FIRST" in str(clauses.load(path))
    with pytest.raises(InputError, match="needs your own constraint 'NAME-FIRST'"):
        clauses.load(path).order(sample)
    done = run("order", path, SAMPLE, env=os.environ | {"WORDORDER_CONSTRAINTS": str(OWN)})
    assert done.stdout.encode() == clauses.load(path, OWN).order(sample).to_conllu()


def test_a_broken_file_of_constraints_is_located(instances, tmp_path):
    (tmp_path / "mine.py").write_text("import math\nmath.nothing\n")
    with pytest.raises(InputError, match=r"mine\.py, line 2"):
        clauses.learn(instances, constraints=tmp_path / "mine.py")


@pytest.mark.parametrize("damage", [{"constraints": ["NO-SUCH"]}, {"values": []}, {"model": "hg"}])
def test_a_damaged_grammar_is_refused(stored, tmp_path, damage):
    content = json.loads(stored.read_bytes())
    content["ranking"] = {"constraints": ["STAY"], "values": [1.0]} | damage
    (tmp_path / "g.json").write_text(json.dumps(content))
    with pytest.raises(InputError, match="damaged"):
        clauses.load(tmp_path / "g.json")


def test_listed_trees_are_read_back_as_targets(run, instances, tmp_path):
    run("clauses", "list", SAMPLE, "--trees", "-o", tmp_path / "t.tsv")
    saved = tmp_path / "saved.tsv"
    saved.write_bytes((tmp_path / "t.tsv").read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    grammar = clauses.learn(instances, scheme="supervised", targets=saved, steps=100)
    assert grammar.coverage == instances.coverage


def test_an_export_for_otsoft_has_one_winner_a_clause(run, stored, tmp_path):
    source = DOCS / "examples" / "freezing.conllu"
    run("clauses", "export", stored, source, "-o", tmp_path / "t.txt")
    tableaux = ot.read(tmp_path / "t.txt")
    assert len(tableaux) == len(tableaux.data) == len(wordorder.read(source)) and not tableaux.data.is_hidden


def test_no_input_is_overwritten(run, stored):
    done = run("clauses", "readings", stored, SAMPLE, "-o", stored, status=2)
    assert "overwrite an input" in done.stderr


def test_the_manual_names_every_family_and_attribute():
    page = (DOCS / "clauses.md").read_text(encoding="utf-8")
    assert [c.family for c in clauses.CONSTRAINTS.values() if f"| {c.family} |" not in page] == []
    assert [name for name in (*clauses.Unit._fields, *clauses.ClauseType._fields) if f"`{name}`" not in page] == []


def test_explain_takes_a_clause_grammar(run, german, stored, tmp_path):
    source = DOCS / "examples" / "freezing.conllu"
    assert run("ot", "explain", stored).stdout == german.to_text() + "\n"
    assert "of 2 clauses" in run("ot", "explain", stored, source).stdout
    ot.write(tmp_path / "t.csv", german.tableaux(source))
    assert ot.explain(tmp_path / "t.csv", stored).grammar.values == german.ranking.values


def test_a_released_grammar_gives_its_old_verdicts(sample):
    judged = clauses.load(Path(__file__).parents[1] / "grammar/released/clauses-1.json").judge(sample)
    assert (len(judged), sum(it.is_best for it in judged)) == (299, 202)
    assert sum(it.probability for it in judged) == pytest.approx(165.055)
