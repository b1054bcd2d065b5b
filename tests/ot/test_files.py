import numpy as np
import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordorder import markup, ot
from wordorder.delimited import number
from wordorder.errors import InputError

CSV = "Input,Output,Frequency,NoCoda,Max\ntät,ta,3,0,1\ntät,tat,1,1.5,0\nat,a,2,0,1\nat,at,0,1,0\n"
OTSOFT = "\t\t\tNoCoda\tMax\n\t\t\tNC\tMx\ntät\tta\t3\t\t1\n\ttat\t1\t1.5\nat\ta\t2\t\t1\n\tat\t\t1\n"
ROWS = [("tät", "ta", 3, 0, 1), ("tät", "tat", 1, 1.5, 0), ("at", "a", 2, 0, 1), ("at", "at", 0, 1, 0)]
PRAAT = """File type = "ooTextFile"
Object class = "OTGrammar 2"
<OptimalityTheory> 0
2 constraints
"NoCoda" 100 100 1
"Max" 90 90 1 ! a "comment" 7
1 fixed rankings 1 2
2 tableaus
input [1]: "tät" 2
  "ta" 0 1
  "tat" 1.5 0
input [2]: "at" 2
  "a" 0 1
  "at" 1 0
"""
PAIRS = '"ooTextFile"\n"PairDistribution"\n3\n"tät" "ta" 3\n"tät" "tat" 1\n"at" "a" 2\n'
HIDDEN = "input,output,hidden,probability,A,B\nx,y,(y),1,1,0\nx,z,(z),0,0,0\nx,y,[y],1,0,1\n"


def each_line(change, text=CSV):
    return "".join(change(line) + "\n" for line in text.splitlines())


AS_SAVED = {
    "plain": CSV,
    "otsoft": OTSOFT,
    "otsoft without short names": OTSOFT.replace("\t\t\tNC\tMx\n", ""),
    "otsoft as csv": OTSOFT.replace("\t", ","),
    "ot-help": OTSOFT + "[end of tableaux]\n[minimal weight]\t1\n",
    "stars": OTSOFT.replace("\t\t1\n", "\t\t*!\n"),
    "windows": b"\xef\xbb\xbf" + CSV.replace("\n", "\r\n").encode(),
    "accents apart once": CSV.replace("ä", "a\u0308", 1),
    "code fence": f"```csv\n{CSV}```\n",
    "old mac": CSV.replace("\n", "\r"),
    "utf-16": OTSOFT.encode("utf-16"),
    "german": CSV.replace(",", ";").replace(".", ","),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "quoted with tabs": each_line(lambda line: '"' + line.replace(",", '"\t"') + '"'),
    "spaces": CSV.replace(",", " , "),
    "title and blank rows": "Codas, second try,,,\n,,,,\n" + CSV.replace("\nat,a,", "\n,,,,\n\nat,a,"),
    "margins": each_line(lambda line: f",{line},,"),
    "row names from R": each_line(lambda line: f"{'' if 'Input' in line else len(line)},{line}"),
    "repeated header": CSV.replace("at,a,", CSV.splitlines()[0] + "\nat,a,"),
    "frequency last": each_line(lambda line: ",".join(np.array(line.split(","))[[0, 1, 3, 4, 2]])),
    "rows apart": "\n".join(np.array(CSV.splitlines())[[0, 1, 3, 2, 4]]),
    "a row for each token": CSV.replace("ta,3", "ta,2") + "tät,ta,1,0,1\n",
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_tables_as_people_save_them(saved, name):
    tableaux = ot.read(saved(AS_SAVED[name]))
    assert (tableaux.constraints, tableaux.frame.rows()) == (("NoCoda", "Max"), ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_praat_files_keep_fractional_marks(saved, encoding):
    tableaux = ot.read(saved(PRAAT.encode(encoding)), saved(PAIRS.encode(encoding), "pairs"))
    assert tableaux.frame.rows() == ROWS
    assert (tableaux.grammar.values, tableaux.grammar.fixed) == ((100, 90), (("NoCoda", "Max"),))


def test_items_past_a_praat_files_count_are_noted(saved, caplog):
    assert ot.read(saved(PRAAT.replace("2 tableaus", "1 tableaus"))).inputs == ["tät"]
    assert "line 12: the rest" in caplog.text


def test_frames_and_tuples(saved):
    assert ot.read(pl.read_csv(saved(CSV))).frame.rows() == ROWS
    bare = ot.read(saved(PRAAT))
    decomposed = [("ta\u0308t", "ta", 3), ("tät", "tat"), "a", "a"]
    assert ot.read(bare, decomposed).frame.rows() == ROWS
    assert ot.read(bare, pl.read_csv(saved(CSV)).select("Input", "Output", "Frequency")).frame.rows() == ROWS


def test_a_quote_is_a_stress_mark_to_otsoft(saved):
    assert ot.read(saved('\t\t\tA\nx\t"ta\t1\t1\n\tta"\t0\t0\n')).candidates == ['"ta', 'ta"']


def test_stepped_rows_are_hgrs_rows(saved):
    stepped = "UR,SR,p,HR,A,B\nx\n,y,1\n,,,(y),1,0\n,,,[y],0,1\n,z,0\n,,,(z),0,0\n"
    for tableaux in (ot.read(saved(stepped)), ot.read(saved(HIDDEN))):
        assert list(tableaux.data.frequencies) == [1]
        assert [tableaux.candidates[row] for row in tableaux.data.parses] == ["(y)", "[y]"]


@pytest.mark.parametrize(
    ("text", "value"),
    [(" 1 ", 1), (".5", 0.5), ("1/4", 0.25), ("50%", 0.5), ("1e2", 100), ("−2", -2), ("**!*", 3), ("0,125", 0.125),
     ("1.234", 1.234), ("1 234", 1234), ("1,234,567.5", 1234567.5), ("1.234,5", 1234.5), ("TRUE", 1)],
)  # fmt: skip
def test_numbers(text, value):
    assert number(text) == value


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (CSV.replace("1.5", "x"), 3, "mark 'x' is no number"),
        (CSV.replace("1.5", "NaN"), 3, "is no number"),
        (CSV.replace("1.5", "1e999"), 3, "too large"),
        (CSV.replace("1.5", "1,5"), 3, "6 cells, but the header has 5"),
        (CSV.replace("1.5,0", "1.5"), 3, "shorter than the others"),
        (CSV.replace("ta,3", 'ta,"1,234"'), 2, "thousands"),
        (CSV.replace(",", ";").replace("ta;3", "ta;1.234"), 2, "thousands"),
        (OTSOFT.replace("ta\t3", "ta\t1.300"), 3, "thousands"),
        ("Input,Frequency,A,B\nx,1,0,1\n", 1, "a column is missing"),
        (CSV.replace("ta,3", "ta,-3"), 2, "negative"),
        (CSV.replace("Max", "NoCoda"), 1, "two constraints are named"),
        (CSV.replace("tat,", '"tat,'), 3, "cannot be split"),
        (CSV.partition("\n")[2], 1, "no names"),
        (CSV + "Total,,7,2.5,2\n", 6, "no candidate"),
        (CSV + "tat\n", 6, "shorter|no candidates"),
        (each_line(lambda line: "id," + line), 1, "before the input"),
        (OTSOFT.replace("\t\t\tNC\tMx\n", "").replace("3\t\t1", "3\tx\ty"), 2, "mark 'x'"),
        (OTSOFT.replace("tät", ""), 3, "no input"),
        (HIDDEN.replace("[y],1", "[y],2"), 4, "different frequencies"),
        (PRAAT.replace("1.5 0", "* 0"), 11, "mark 2 of 'tat'"),
        (PRAAT.replace("1.5 0", "1x 0"), 11, "is no number"),
        (PRAAT.replace('"ta" 0 1', '"ta" 0 1 1'), 10, "candidate 2 of 2"),
        (PRAAT.replace('"at" 1 0', '"at" 1 0 1'), 14, "the end of the file should come"),
        (PRAAT.replace("2 tableaus", "4 tableaus"), 15, "input 3 of 4"),
        (PRAAT.replace('"at" 2', '"at" 99999999999'), 12, "cannot hold"),
        (PRAAT.replace("rankings 1 2", "rankings 1 3"), 7, "no constraint number 3"),
        (PRAAT.replace("OTGrammar 2", "TextGrid"), 2, "does not read"),
        (b"ooBinaryFile\x0bOTGrammar 2\0\0", 1, "Save as text file"),
        (b"PK\x03\x04\0", 1, "workbook"),
        ("", None, "nothing in it"),
        ("Just some words.\n", None, "no file of tableaux"),
        ("Input,Output,Frequency," + ",".join(f"C{at}" for at in range(6000)), 1, "5,000 constraints"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_get_place_cause_and_remedy(saved, text, line, message):
    with pytest.raises(InputError, match=message) as caught:
        ot.read(path := saved(text))
    assert (caught.value.file, caught.value.line) == (str(path), line)
    assert caught.value.remedy


@pytest.mark.parametrize(("old", "new"), [('"tat"', '"tatt"'), ('"tat"', '"t"'), ('"tät" "tat"', '"tot" "tat"')])
def test_a_datum_must_match_a_candidate(saved, old, new):
    with pytest.raises(InputError, match=r"pairs, line 5: .*(matches no candidate|no tableau has)"):
        ot.read(saved(PRAAT), saved(PAIRS.replace(old, new), "pairs"))


def test_settings(saved):
    for text in ("Constraint,Mu,Sigma\nA,0,10\nB,1,2\n", "A\t0\t10\nB\t1\t2", "Priors\nName;Sigma;Mu\nA;10;0\nB;2;1,0"):
        assert ot.read_priors(saved(text)) == ({"A": 0, "B": 1}, {"A": 10, "B": 2})
    assert ot.read_values(saved("constraint,value\nA,7\n")) == {"A": 7}
    assert ot.read_fixed(saved("\tA\tB\nA\t\t1\nB\n")) == [("A", "B")]
    with pytest.raises(InputError, match="line 2"):
        ot.read_priors(saved("A,0,10\nB,1\n"))


@st.composite
def damaged(draw, *texts):
    data = bytearray(draw(st.sampled_from(texts)).encode())
    pieces = st.sampled_from([b"", b'"', b"\n", b"\t", b",", b";", b"-", b"9" * 30, b"!", b"<", b"\xff", b"\0", b" 0"])
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.sampled_from([0, 1, 2, 8, 1000]))] = draw(pieces | st.binary(max_size=3))
    return bytes(data)


@settings(max_examples=600)
@given(damaged(CSV, OTSOFT, PRAAT, HIDDEN, PAIRS, "Constraint,Mu,Sigma\nA,0,10\n", "\tA\tB\nA\t\t1\nB\n"))
def test_a_damaged_file_gives_a_result_or_a_clear_error(saved, data):
    path, tableaux = saved(data), saved(PRAAT, "tableaux")
    for reader in (ot.read, lambda path: ot.read(tableaux, path), ot.read_priors, ot.read_fixed, ot.read_values):
        try:
            assert str(reader(path))
        except InputError as error:
            assert error.remedy


LABELS = st.text('ab ,;"=-#|*!<1äʔ\n', min_size=1, max_size=4).filter(lambda text: text == text.strip())


@st.composite
def labelled_tableaux(draw):
    def labels(most):
        return draw(st.lists(LABELS, min_size=1, max_size=most, unique=True))

    constraints, inputs = ["C" + name for name in labels(3)], labels(3)
    candidates = [labels(3) for _ in inputs]
    marks = [[[draw(st.integers(-200, 200)) for _ in constraints] for _ in block] for block in candidates]
    counts = [[draw(st.sampled_from([1, 0.25, 1.125, 1234])) for _ in block] for block in candidates]
    return ot.Tableaux.from_arrays(marks, counts, constraints=constraints, inputs=inputs, candidates=candidates)


@settings(max_examples=150)
@given(labelled_tableaux(), st.sampled_from([["a.csv"], ["a.tsv"], ["a.txt"], ["a.OTGrammar", "a.PairDistribution"]]))
def test_what_is_written_reads_back(tmp_path, tableaux, names):
    has_break = any("\n" in text for text in (*tableaux.constraints, *tableaux.inputs, *tableaux.candidates))
    only_rewards = tableaux.marks.max() <= 0 and tableaux.marks.any()
    if (has_break and names == ["a.txt"]) or (only_rewards and len(names) == 1):
        with pytest.raises(InputError, match=r"line break|penalties"):
            ot.write(tmp_path / names[0], tableaux)
        return
    for name in names:
        ot.write(tmp_path / name, tableaux)
    assert ot.read(*(tmp_path / name for name in names)).frame.equals(tableaux.frame)


@pytest.mark.parametrize(
    "names", [["a.csv"], ["a.OTGrammar", "a.PairDistribution"], ["a.OTGrammar", "a.Distributions"]]
)
def test_hidden_structure_survives_conversion(saved, tmp_path, names):
    for name in names:
        ot.write(tmp_path / name, ot.read(saved(HIDDEN)))
    back = ot.read(*(tmp_path / name for name in names))
    assert (back.forms, list(back.data.parses), list(back.data.frequencies)) == (["y", "z", "y"], [0, 2], [1])


@pytest.mark.parametrize(
    ("text", "name", "message"), [(CSV, "a.OTGrammar", "whole marks"), (HIDDEN, "a.txt", "parses")]
)
def test_what_a_format_cannot_hold_is_refused(saved, tmp_path, text, name, message):
    with pytest.raises(InputError, match=message):
        ot.write(tmp_path / name, ot.read(saved(text)))
    assert not (tmp_path / name).exists()


def test_users_text_stays_text():
    names = ['<b>&"', r"\input{x}_%", "=1+1", "\x1b[31m[red]"]
    tableaux = ot.Tableaux.from_arrays([np.eye(4)], [[1, 0, 0, 0]], constraints=names, candidates=[names])
    explanation = ot.explain(tableaux)
    assert "&lt;b&gt;&amp;&quot;" in explanation.to_html() and "<b>&" not in explanation.to_html()
    assert r"\textbackslash{}input\{x\}\_\%" in explanation.to_latex() and r"\input" not in explanation.to_latex()
    assert ",'=1+1" in tableaux.to_csv() and ",=" not in tableaux.to_csv()
    assert r"\x1b[31m[red]" in str(explanation) and "\x1b" not in str(explanation)
    assert r'"<b>&amp;\""' in explanation.to_dot() and r'"\\input{x}_%"' in explanation.to_dot()
    assert markup.latex("[a]--*") == "{[}a{]}{-}{-}{*}"


def test_delimiters_inside_a_cell_of_several_lines_do_not_count(tmp_path):
    (tmp_path / "a.csv").write_text('input,output,frequency,C1\n";\n1",";\n;",1,0\n')
    assert list(ot.read(tmp_path / "a.csv").inputs) == [";\n1"]


def test_a_workbook_is_read_as_its_table(saved, tmp_path, caplog):
    book = openpyxl.Workbook()
    sheet = book.create_sheet("tableaux")
    for row in [CSV.split("\n")[0].split(","), *ROWS]:
        sheet.append(row)
    book.create_sheet("notes").append(["from the handout"])
    book.save(tmp_path / "a.xlsx")
    assert ot.read(tmp_path / "a.xlsx").frame.rows() == ROWS
    assert "'tableaux'" in caplog.text
    sheet["D3"] = "#DIV/0!"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=r"line 3.*DIV"):
        ot.read(tmp_path / "a.xlsx")


@pytest.mark.parametrize("text", [CSV, PRAAT])
def test_another_encoding_has_to_be_named(saved, text):
    with pytest.raises(InputError, match="--encoding"):
        ot.read(saved(text.encode("latin-1")))
    assert ot.read(saved(text.encode("latin-1")), encoding="latin-1").frame["input"][0] == "tät"


def with_column(name, cells, place=3):
    rows = [line.split(",") for line in CSV.splitlines()]
    return "".join(
        ",".join([*row[:place], str(cell), *row[place:]]) + "\n" for row, cell in zip(rows, [name, *cells], strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        with_column("winner", [1, 0, 1, 0], 2),
        with_column("Percent", [75, 25, 100, 0], 2),
        with_column("%", ["75%", "25%", "100%", "0%"]),
        with_column("Total", [1, 1.5, 1, 1], 5),
        with_column("Notes", ["common", "", "", "never"], 5),
        CSV + "Total,,6,2.5,2\n",
        CSV.replace("at,a,", "tät,Total,4,1.5,1\nat,a,"),
        CSV.replace(",1\n", ",-1\n").replace("1.5", "-1.5").replace("0,1,0", "0,-1,0"),
    ],
)
def test_shares_totals_remarks_and_penalties_are_understood(saved, text):
    assert ot.read(saved(text)).frame.equals(ot.read(saved(CSV, "clean.csv")).frame)


def test_names_that_only_look_like_those_are_kept(saved):
    tableaux = ot.read(saved("input,output,n,Share[nasal],Harmony,N\ntotal,toto,1,1,0,0\ntotal,total,1,0,1,1\n"))
    assert (tableaux.constraints, tableaux.data.forms) == (("Share[nasal]", "Harmony", "N"), ["toto", "total"])


def test_a_constraint_is_not_taken_for_the_frequency(saved):
    tableaux = ot.read(saved("input,output,Onset,Max\nap,ap,1,0\nap,p,0,1\n"))
    assert tableaux.constraints == ("Onset", "Max")
    with pytest.raises(InputError, match="no column holds frequencies"):
        ot.learn(tableaux)
    with pytest.raises(InputError, match="both hold frequencies"):
        ot.read(saved(with_column("count", [1, 2, 3, 4])))


@pytest.mark.parametrize("header", ["mu,sigma^2", "mean,variance", "μ,σ²", "mu,variance\n,(weight),(squared)"])
def test_a_priors_variance(saved, header):
    assert ot.read_priors(saved(f"Constraint,{header}\nMax,1,4\n")) == ({"Max": 1}, {"Max": 2})


def test_pairs_with_morphemes_and_inputs(saved):
    pairs = '"ooTextFile"\n"PairDistribution"\n2 pairs\n"ta"\t"ta"\t3\t1,3\ttät\n"a"\t"a"\t2\t2\tat'
    assert list(ot.read(saved(PRAAT), saved(pairs, "pairs")).row_frequencies()) == [3, 0, 2, 0]


def test_otsoft_gets_labels_unchanged(tmp_path):
    ot.write(tmp_path / "a.txt", ot.Tableaux.from_arrays([[[1]]], [[1]], inputs=["-ka"], candidates=[['=k"a']]))
    assert (tmp_path / "a.txt").read_text().splitlines()[2] == '-ka\t=k"a\t1\t1'
