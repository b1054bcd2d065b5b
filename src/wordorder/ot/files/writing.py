"""Writing tableaux, data and grammars in the format that a file's name asks for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from wordorder.delimited import delimited
from wordorder.errors import InputError, chosen, known_options_only
from wordorder.ot.files import praat
from wordorder.ot.files.observations import Observations
from wordorder.ot.grammar import Grammar
from wordorder.ot.tableaux import Tableaux, plain
from wordorder.output import Inputs, PathLike, format_for, writing
from wordorder.progress import note
from wordorder.render.tables import Cell, distinct

FORMATS = {
    ".otgrammar": "otgrammar",
    ".pairdistribution": "pairdistribution",
    ".distributions": "distributions",
    ".txt": "otsoft",
    ".csv": "csv",
    ".tsv": "tsv",
    ".html": "html",
    ".tex": "latex",
}
_DELIMITERS = {"otsoft": "\t", "tsv": "\t", "csv": ","}


@known_options_only
def write(
    path: PathLike | None,
    content: Tableaux | Observations,
    grammar: Grammar | None = None,
    *,
    format: str | None = None,
    inputs: Inputs = (),
) -> None:
    """Write tableaux or data. The format follows from the end of the name unless given; `inputs` are never overwritten.

    An OTGrammar gets the values of `grammar`, or else those that the tableaux came with, or else 100 throughout.
    """
    pieces = _text(content, grammar, format_of(path, format))
    with writing(path, inputs) as stream:
        stream.writelines(piece.encode() for piece in pieces)


def format_of(path: PathLike | None, format: str | None = None) -> str:
    """The format to write: the given one, or the one that the name ends in."""
    format = format or FORMATS.get(Path(path or "").suffix.lower())
    if format is None:
        remedy = "End it in .OTGrammar, .PairDistribution, .Distributions, .txt (OTSoft), .csv, .tsv, .html or .tex."
        raise InputError("the output's name does not tell its format", f"{remedy} Or give --format.", path)
    return format_for(path, [chosen(format.lower(), FORMATS.values(), "format")])


def _text(content: Tableaux | Observations, grammar: Grammar | None, format: str) -> Iterable[str]:
    if format in ("html", "latex"):
        return [content.to_html() if format == "html" else content.to_latex(), "\n"]
    if isinstance(content, Tableaux):
        if format in _DELIMITERS:
            return _sheet(content, format)
        tableaux = _told_apart(content, candidates=len(content.data) > 0 and not content.data.is_hidden)
        if format == "otgrammar":
            grammar = grammar or tableaux.grammar or Grammar.from_values(dict.fromkeys(tableaux.constraints, 100))
            return praat.grammar_text(tableaux, grammar.restricted(tableaux.constraints))
        content = _data_for_praat(tableaux, as_pairs=format == "pairdistribution")
    if format in ("csv", "tsv"):
        [table] = content.tables()
        return [delimited([table.columns, *table.rows], _DELIMITERS[format])]
    if format in ("otgrammar", "otsoft"):
        raise InputError("data alone make no tableaux", "Give the file with the candidates and their marks too.")
    return praat.pairs_text(content) if format == "pairdistribution" else praat.distributions_text(content)


def _data_for_praat(tableaux: Tableaux, as_pairs: bool) -> Observations:
    """Praat wants whole labels in pairs, and overt forms alone to learn from partial outputs."""
    data, items = tableaux.data, Observations.of(tableaux).items
    if not items:
        raise InputError("the tableaux have no frequencies to write", "Give a file of data too.")
    if not data.is_hidden:
        labels = (praat.full_label(tableaux, row) for row in data.parses.tolist())
        return Observations([item._replace(form=label) for item, label in zip(items, labels, strict=True)])
    return Observations(items if as_pairs else [item._replace(input=None) for item in items])


def _told_apart(tableaux: Tableaux, candidates: bool) -> Tableaux:
    """The tableaux with repeated inputs numbered, and the repeated candidates of an input too if asked."""
    inputs, labels = distinct(tableaux.inputs), list(tableaux.candidates)
    for rows in map(tableaux.rows, range(len(tableaux) if candidates else 0)):
        labels[rows.start : rows.stop] = distinct(labels[rows.start : rows.stop])
    if inputs != list(tableaux.inputs) or labels != list(tableaux.candidates):
        note("Repeated labels got a number, as the format would not keep them apart.")
    return replace(tableaux, inputs=inputs, candidates=labels)


def _overt_forms(tableaux: Tableaux) -> list[str] | None:
    """Each candidate's overt form, such that a datum is just the candidates of one form; None if nothing is hidden."""
    data, forms = tableaux.data, list(tableaux.forms)
    groups = sum(len(tableaux.parses(tableau)) for tableau in range(len(tableaux)))
    if not data.is_hidden and (len(data) or groups == len(forms)):
        return None
    for datum, form in enumerate(data.forms):
        for row in data.rows(datum):
            forms[row] = form
    parses = replace(tableaux, overt=forms).parses
    for datum, (form, tableau) in enumerate(zip(data.forms, tableaux.datum_tableaux.tolist(), strict=True)):
        if tableau < 0 or parses(tableau).get(form) != data.rows(datum).tolist():
            cause = f"a table cannot hold '{form}', which has several inputs or shares a parse with another datum"
            raise InputError(cause, "Write an .OTGrammar and a .Distributions file instead.")
    return forms


def _sheet(tableaux: Tableaux, format: str) -> Iterator[str]:
    overt, names = _overt_forms(tableaux), tableaux.constraints
    header: list[list[Cell]] = [["input", "output", *(["hidden", "probability"] if overt else ["frequency"]), *names]]
    if format != "otsoft":
        tableaux = _told_apart(tableaux, candidates=not overt)
    elif tableaux.data.is_hidden:
        raise InputError("OTSoft's layout cannot hold data with several parses", "Write a .csv or .tsv file instead.")
    else:
        overt, header = None, [["", "", "", *names], ["", "", "", *(tableaux.short_names or names)]]
    if "" in tableaux.inputs or "" in tableaux.candidates:
        raise InputError("a table cannot hold an input or candidate without a label", "Name it, for example as ∅.")
    if tableaux.marks.max() <= 0 and tableaux.marks.min() < 0:
        cause = "a table with no positive mark would be read as one of penalties"
        raise InputError(cause, "Write an .OTGrammar, or make the marks positive.")
    barred = {"csv": set(), "tsv": {"\t"}, "otsoft": set("\t\r\n")}[format]
    if not all(map(barred.isdisjoint, chain(names, tableaux.inputs, tableaux.candidates))):
        raise InputError("this table cannot hold a label with a tab or line break", "Write a .csv file instead.")
    yield _lines(header, format)
    frequencies = plain(tableaux.row_frequencies())
    for tableau, source in enumerate(tableaux.inputs):
        rows = tableaux.rows(tableau)
        cells = [
            [
                "" if format == "otsoft" and row > rows.start else source,
                *([overt[row]] if overt else []),
                tableaux.candidates[row],
                frequencies[row],
                *marks,
            ]
            for row, marks in zip(rows, plain(tableaux.marks[rows.start : rows.stop]), strict=True)
        ]
        yield _lines(cells, format)


def _lines(rows: list[list[Cell]], format: str) -> str:
    """OTSoft knows no quoting, and would take a guard against formulas for a part of the label."""
    if format == "otsoft":
        return "".join("\t".join(map(str, row)) + "\n" for row in rows)
    return delimited(rows, _DELIMITERS[format])
