import json
import math

import pytest

from wordorder import ot

TABLEAUX = "Input,Output,Frequency,NoCoda,Max\ntat,ta,80,0,1\ntat,tat,20,1,0\nat,a,40,0,1\nat,at,10,1,0\n"


@pytest.fixture
def file(saved):
    return saved(TABLEAUX, "codas.csv")


@pytest.mark.parametrize("name", ["grammar.json", "grammar.OTGrammar"])
def test_learn_then_predict_and_explain(run, file, tmp_path, name):
    stored = tmp_path / name
    learned = json.loads(run("ot", "learn", file, "--learner", "maxent", "--format", "json", "-o", stored).stdout)
    assert learned["values"] == pytest.approx({"NoCoda": math.log(4), "Max": 0}, abs=1e-4)
    [table] = json.loads(run("ot", "predict", stored, file, "--format", "json").stdout)["tables"]
    assert [row["predicted"] for row in table["rows"]] == pytest.approx([0.8, 0.2, 0.8, 0.2], abs=1e-4)
    assert "'a' beats 'at' by a penalty" in run("ot", "explain", stored, file, "--input", "at", "--rival", "at").stdout


def test_the_command_gives_what_the_function_gives(run, file, saved, tmp_path):
    options = "--steps", 900, "--runs", 2, "--seed", 5, "--rule", "magri", "--fix", "Max >> NoCoda"
    start = saved("Max,7\n", "start.csv")
    run("ot", "learn", file, *options, "--initial", start, "-o", tmp_path / "g", "--curve", tmp_path / "curve.csv")
    expected = ot.learn(file, steps=900, runs=2, seed=5, rule="magri", fixed=[("Max", "NoCoda")], initial={"Max": 7})
    assert ot.read_grammar(tmp_path / "g") == expected
    assert (tmp_path / "curve.csv").read_text() == expected.learning_curve.to_csv()


def test_typology_and_diagram(run, file, tmp_path):
    printed = run("ot", "typology", "-", "--format", "csv", input=TABLEAUX).stdout
    assert printed == "language,tat,at,ranking\n1,ta,a,NoCoda >> Max\n2,tat,at,Max >> NoCoda\n"
    run("ot", "explain", file, "-o", tmp_path / "hasse.dot")
    assert "c0 -> c1;" in (tmp_path / "hasse.dot").read_text()


def test_convert_there_and_back(run, file, tmp_path):
    praat = tmp_path / "a.OTGrammar", tmp_path / "a.PairDistribution"
    run("ot", "convert", file, "-o", praat[0], "-o", praat[1])
    assert run("ot", "convert", *praat, "--format", "csv").stdout.lower() == TABLEAUX.lower()


def test_bad_usage(run, file, saved):
    assert "overwrite" in run("ot", "learn", file, "-o", file, status=2).stderr
    assert "overwrite" in run("ot", "convert", file, "-o", file, status=2).stderr
    assert file.read_text() == TABLEAUX
    assert "no grammar" in run("ot", "predict", file, status=2).stderr
    assert "line 3" in run("ot", "learn", saved(TABLEAUX.replace("20,1", "20,x")), status=2).stderr
