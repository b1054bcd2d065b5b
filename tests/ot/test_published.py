"""The results that papers and other programs give for their own files."""

import numpy as np
import polars as pl
import pytest
from msgspec.structs import replace

from wordorder import ot
from wordorder.errors import InputError
from wordorder.ot.files.reading import content_of


@pytest.mark.parametrize(
    ("file", "ranking", "winner", "marks"),
    [
        ("wh_english", ["Op-Spec", "Ob-Hd", "Stay"], 2, [["*!", "", ""], ["", "*!", "*"], ["", "", "**"]]),
        ("wh_insitu", ["Stay", "Op-Spec", "Ob-Hd"], 0, [["", "*", ""], ["*!", "", "*"], ["*!*", "", ""]]),
    ],
)
def test_kuhns_wh_tableaux(data, file, ranking, winner, marks):
    table = ot.tableau(ot.Grammar.from_ranking(*ranking), data / f"kuhn2002-tableaux/{file}.txt", "read(she, what)")
    assert (table.pointed, [row[1:4] for row in table.rows]) == ([winner], marks)


def test_kuhns_weights_fit_where_no_ranking_does(data):
    tableaux = ot.read(data / "kuhn2002-tableaux/ranking_vs_weighting.txt")
    with pytest.raises(ot.InconsistentData):
        ot.learn(tableaux, learner="rcd")
    grammar = ot.Grammar.from_values({"C1": 6, "C2": 5, "C3": 4}, "hg", noise=0)
    penalties = [ot.tableau(grammar, tableaux, source).frame["penalty"].to_list() for source in "abc"]
    assert penalties == [[11, 12], [4, 5], [4, 6]]
    assert ot.predict(grammar, tableaux).accuracy == 1


def test_kuhns_learning_step(data):
    file = data / "kuhn2002-tableaux/one_step.txt"
    start = ot.Grammar.from_ranking("C1", "C2", "C3", "C4", "C5")
    assert ot.learn(file, learner="edcd", initial=start, steps=1).ranking == "C2 >> C3 >> C1 >> C4 >> C5"
    moves = np.subtract(ot.learn(file, initial=start, steps=1).values, start.values)
    assert list(np.sign(moves)) == [-1, 0, 1, 0, -1]


@pytest.mark.parametrize("file", ["TinyIllustrativeFile", "OTpy_sample_input"])
def test_otsofts_tiny_file(data, file):
    tableaux = ot.read(data / f"otsoft/{file}.txt")
    assert ot.learn(tableaux, learner="rcd").ranking == "{*No Onset, *Coda} >> {Max(t), Dep(?)}"
    assert set(ot.explain(tableaux).hasse) == {("*Coda", "Max(t)"), ("*No Onset", "Dep(?)")}
    languages = {" ".join(winners) for winners, _ in ot.typology(tableaux).languages}
    assert languages == {"?a ta ?a", "?a tat ?at", "a ta a", "a tat at"}
    fixed = ot.read_fixed(data / "otsoft/TinyIllustrativeFile_apriori.txt")
    assert ot.learn(tableaux, learner="rcd", fixed=fixed).fixed == (("*No Onset", "Max(t)"),)


def test_otsofts_ilokano(data):
    tableaux = ot.read(data / "otsoft/IlokanoHiatusResolution.txt")
    top = ["Dep(h)", "Dep(+cons)", "Max", "Max-stem", "*VV", "Ident(low)", "*Nonhigh glide"]
    bottom = ["Ident(syllabic)", "Ident(high)"]
    assert ot.learn(tableaux, learner="rcd").strata == [top, ["Dep"], bottom]
    explanation = ot.explain(tableaux)
    over_dep = {((name,), ("Dep",)) for name in ("*Nonhigh glide", "Ident(low)", "*VV", "Max")}
    assert {argument[:2] for argument in explanation.arguments} == {(("Dep",), tuple(bottom)), *over_dep}
    assert explanation.needless == ["Max-stem", *bottom]
    report = (data / "otsoft/expected/IlokanoHiatusResolution.ft_defaults.txt").read_text("latin-1")
    lines = [line.replace(">", " ").split() for line in report.partition("3. List")[0].splitlines()]
    outputs = [[cell for line in lines if line[:1] == [f"/{name}/"] for cell in line[1:]] for name in tableaux.inputs]
    languages = sorted(winners for winners, _ in ot.typology(tableaux).languages)
    assert len(languages) == 12
    assert languages == sorted(zip(*outputs, strict=True))


def test_otsofts_finnish(data):
    tableaux = ot.read(data / "otsoft/AnttilaFinnishGenitivePlurals.txt")
    assert (len(tableaux), tableaux.marks.shape, tableaux.data.frequencies.sum()) == (25, (57, 11), 5702)
    with pytest.raises(ot.InconsistentData, match=r"avantgardisti.*the same marks"):
        ot.learn(tableaux, learner="rcd")
    praat = pl.read_csv(data / "otsoft/expected/Finnish.praat_gla.tsv", separator="\t", null_values="nan")
    ours = np.mean([ot.predict(ot.learn(tableaux, seed=seed), tableaux).probabilities for seed in range(3)], axis=0)
    assert ours == pytest.approx(praat["praat_mean"].to_numpy(), abs=0.025)
    assert np.nanmean(np.abs(ours - praat["observed"].to_numpy())) == pytest.approx(0.045, abs=0.003)


def test_anttilas_shares(data):
    tableaux = ot.read(data / "anttila-finnish/finnish_otsoft.txt")
    grammar = ot.Grammar.from_ranking(tableaux.constraints[:3], tableaux.constraints[3:])
    shares = [1, 1, 1 / 3, 1 / 2, 1 / 5, 0]
    assert ot.predict(grammar, tableaux).probabilities[::2] == pytest.approx(shares)
    assert ot.predict(replace(grammar, noise=2.0), tableaux).probabilities[::2] == pytest.approx(shares, abs=0.005)


@pytest.mark.parametrize(
    ("file", "sigma", "log_likelihood", "weights"),
    [
        ("sample_data_frame.csv", 10, -1.44464546, [2.77018, 2.82558]),
        ("sample_data_frame_empty_inputs.csv", 10, -1.44464546, [2.77018, 2.82558]),
        ("sample_data_frame_empty_violations.csv", 10, -1.44464546, [2.77018, 2.82558]),
        ("sample_data_file_otsoft.txt", 10, -1.44464546, [2.77018, 2.82558]),
        ("sample_data_frame_large.csv", 10, -1.44464423, [2.77020, 2.82561, 0]),
        ("amp_demo_grammar.csv", np.inf, -258.978656, [0.619039, 0]),
        ("amp_demo_grammar_full.csv", np.inf, -228.811026, None),
    ],
)
def test_maxent_ots_fits(data, file, sigma, log_likelihood, weights):
    grammar = ot.learn(data / "maxent-ot" / file, learner="maxent", sigma=sigma)
    prediction = ot.predict(grammar, data / "maxent-ot" / file)
    assert prediction.log_likelihood == pytest.approx(log_likelihood, abs=1e-4)
    assert weights is None or grammar.values == pytest.approx(weights, abs=2e-3)
    assert sigma != 10 or prediction.probabilities[::2] == pytest.approx([0.51384754, 0.94404279], abs=1e-4)


@pytest.mark.parametrize("file", ["sample_bias_data_frame.csv", "sample_bias_file_otsoft.txt"])
def test_maxent_ots_priors(data, file):
    names = ["Constraint1", "Constraint2"]
    assert ot.read_priors(data / "maxent-ot" / file) == (dict.fromkeys(names, 0), dict.fromkeys(names, 10))


@pytest.mark.parametrize(("pool", "size", "log_likelihood"), [(False, 1703, -695.7296), (True, 1642, -790.8007)])
def test_the_hungarian_wug_test(data, pool, size, log_likelihood):
    tableaux = ot.read(data / "maxent-ot/sample_hu_wug.txt", pool_repeats=pool)
    grammar = ot.learn(tableaux, learner="maxent")
    weights = [3.5807, 2.2228, 0.9500, 1.0523, 1.9393, 1.0371, 0.4332, 0.3679, 0.6881, 0.8049]
    assert (len(tableaux), grammar.values) == (size, pytest.approx(weights, abs=2e-3))
    assert ot.predict(grammar, tableaux).log_likelihood == pytest.approx(log_likelihood, abs=1e-3)


def test_paters_case(data):
    tableaux = ot.read(data / "pater2008/Pater2008Grammar.txt", data / "pater2008/Pater2008_dist.txt")

    def learned(**options):
        grammar = ot.learn(tableaux, initial=100, plasticity=0.1, stages=1, spreading=0, steps=100_000, **options)
        return grammar.values, ot.predict(grammar, tableaux).accuracy

    assert ot.predict(ot.learn(tableaux), tableaux).accuracy > 0.999
    assert learned(rule="symmetric") == (pytest.approx([641] * 5, abs=20), pytest.approx(0.678, abs=0.03))
    high_down, magri = [115.6, 106.9, 99.2, 93.0, 85.5], [105.4, 95.9, 87.8, 80.3, 71.8]
    assert learned(rule="high-down") == (pytest.approx(high_down, abs=1.5), pytest.approx(0.995, abs=0.002))
    assert learned(rule="magri") == (pytest.approx(magri, abs=1.5), pytest.approx(0.9985, abs=0.001))
    assert learned(model="hg") == (pytest.approx([100, 100, 100, 105.2, 94.8], abs=1), pytest.approx(1, abs=0.001))
    assert ot.learn(tableaux, learner="edcd", initial=100, pooled=True).values == (100, 100, 100, 100, 99)
    assert {ot.learn(tableaux, learner=name).ranking for name in ("rcd", "edcd")} == {"A >> B >> C >> D >> E"}


@pytest.mark.parametrize("form", ["assimilation", "assimilation.short"])
def test_the_praat_manuals_assimilation(data, form):
    grammar, pairs, counts = (
        data / f"praat-generated/{form}.{kind}" for kind in ("OTGrammar", "PairDistribution", "Distributions")
    )
    shares = ot.predict(grammar, trials=1_000_000).probabilities
    assert (shares[1], shares[3]) == (pytest.approx(0.830145, abs=0.0015), pytest.approx(0.000508, abs=0.0001))
    assert list(ot.read(grammar, counts).data.frequencies) == [169998, 830002, 999496, 504]
    learned = ot.learn(grammar, pairs, initial=100)
    assert learned.values[0] - learned.values[1] == pytest.approx(2.4, abs=0.15)
    assert ot.predict(learned, grammar).probabilities[1] == pytest.approx(0.799, abs=0.015)


def test_praats_own_files(data):
    infant = ot.read(data / "praat/Infant.OTGrammar")
    assert (len(infant), infant.grammar.model, infant.grammar.values) == (36, "exponential-hg", (100, 100, 50, 50, 100))
    assert sum("\n" in name for name in infant.constraints) == 3
    pairs = content_of(data / "praat/test.PairDistribution").items
    assert (len(pairs), pairs[99].input) == (117, "|cvc.cv:.cv.cv|")
    assert ot.read(data / "praat-generated/unicode.OTGrammar").constraints == ('*Coda "strict"', "Max-ʔ")
    assert len(ot.read_grammar(data / "praat-generated/wolof.OTGrammar").fixed) == 4
    with pytest.raises(InputError, match="binary"):
        ot.read(data / "praat/Infant_binary.OTGrammar")


@pytest.mark.parametrize(("file", "parses"), [("manual.txt", 2), ("manual-hidden.txt", 4)])
def test_hgrs_files(data, file, parses):
    tableaux = ot.read(data / "hgr" / file)
    assert (list(tableaux.data.frequencies), len(tableaux.data.parses)) == ([1, 1], parses)


def test_jaroszs_and_pricketts_files_hold_the_same_language(data):
    folder = data / "tesar-smolensky-124"
    jarosz, prickett = (
        ot.read(folder / "TS2000Grammar_secondary.txt", folder / "TS1_Dist.txt"),
        ot.read(folder / "ts1.csv"),
    )
    assert jarosz.marks.shape == prickett.marks.shape == (15344, 12)
    assert [form.replace("-", " ") for form in jarosz.data.forms] == prickett.data.forms
    assert list(jarosz.data.starts) == list(prickett.data.starts)


@pytest.fixture(scope="module")
def metrical_languages(data):
    tableaux = ot.read(data / "tesar-smolensky-124/ts1.csv")
    frames = pl.read_csv(data / "tesar-smolensky-124/languages.tsv", separator="\t").partition_by("language")
    return [ot.read(tableaux, frame.drop("language")) for frame in frames]


@pytest.mark.parametrize(("parsing", "praat"), [("rip", 61), ("rrip", 92), ("eip", 109), (None, 124)])
def test_the_124_metrical_languages(metrical_languages, parsing, praat):
    gradual = {"parsing": parsing, "steps": 10_000, "plasticity": 0.1, "stages": 1, "spreading": 0}
    learned = 0
    for seed, language in enumerate(metrical_languages, 1):
        grammar = ot.learn(language, seed=seed, **gradual) if parsing else ot.learn(language, learner="rcd")
        learned += ot.predict(replace(grammar, noise=0.0), language, trials=50).accuracy > 0.9999
    assert learned == pytest.approx(praat, abs=8 if parsing else 0)


def test_the_data_do_not_determine_all_weights(data):
    finnish = ot.learn(data / "otsoft/AnttilaFinnishGenitivePlurals.txt", learner="maxent")
    persian = ot.learn(data / "persian-epenthesis/gouskova_simple_global.csv", learner="maxent")
    assert (finnish.inference.parameters, persian.inference.undetermined) == (7, ("*Complex", "Dep"))


def test_jaroszs_paka(data):
    tableaux = ot.read(data / "paka/PAKAGrammar.txt", data / "paka/PAKA_Dist4.txt")
    assert [tableaux.source(datum) for datum in range(4)] == ["paka", "paka:", "pa:ka", "pa:ka:"]
