"""Praat's OTGrammar, PairDistribution and Distributions text files."""

import re
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from wordorder.errors import InputError
from wordorder.ot.files.observations import ARROW, Observation, Observations
from wordorder.ot.files.praat_tokens import Tokens
from wordorder.ot.grammar import MODELS, Grammar
from wordorder.ot.tableaux import Data, Tableaux, check_constraints
from wordorder.ot.updates import Marks
from wordorder.output import PathLike
from wordorder.render.tables import distinct

STRATEGIES = {
    "OptimalityTheory": "ot",
    "HarmonicGrammar": "hg",
    "MaximumEntropy": "maxent",
    "LinearOT": "linear-ot",
    "PositiveHG": "positive-hg",
    "ExponentialHG": "exponential-hg",
    "ExponentialMaximumEntropy": "exponential-maxent",
}

_FIRST_LINE = re.compile(rb"\s*[^\n]{0,40}ooTextFile[^\n]*")
_JAROSZ_CLASS = re.compile(rb"\s*PairDistribution\b")
_JAROSZ_PAIR = re.compile(rb'[\r\n]"[^"\n]*"[ \t]+"[^"\n]*"[ \t]+[\d.]+[ \t]+\d[\d,]*[ \t]+[^\s"!]')
_OUR_COMMENT = re.compile(rb"! evaluation noise (\d{1,9}(?:\.\d+)?(?:e[-+]\d\d)?)(, ties pooled)?")
_LARGEST_MARK = 32767


def is_praat(text: bytes) -> bool:
    """Whether the text is one of Praat's files."""
    return bool(_FIRST_LINE.match(text[:1000]))


def read_praat(text: bytes, file: PathLike, column: int | None = None) -> Tableaux | Observations:
    """The content of one of Praat's text files. `column` picks among several in a Distributions file, from 1."""
    tokens = Tokens(text, file, text.index(b"ooTextFile"))
    tokens.rest_of_line()
    content: Tableaux | Observations
    is_jarosz = bool(_JAROSZ_CLASS.match(text, tokens.position))
    kind, _, version = ("PairDistribution" if is_jarosz else tokens.string("the class of the object")).partition(" ")
    if kind == "OTGrammar" and version in ("", "0", "1", "2"):
        content = _tableaux(tokens, _grammar(tokens, int(version or 0)))
    elif kind == "PairDistribution":
        content = Observations(list(_pairs(tokens, is_jarosz)), file)
    elif kind == "Distributions":
        content = Observations(list(_rows(tokens, column)), file)
    else:
        remedy = "Save one OTGrammar, PairDistribution or Distributions object by itself."
        raise tokens.error(f"wordorder does not read Praat's {f'{kind} {version}'.strip()[:40]!r}", remedy)
    tokens.end()
    return content


def _grammar(tokens: Tokens, version: int) -> Grammar:
    strategy = tokens.name("the decision strategy") if version else "OptimalityTheory"
    if strategy not in STRATEGIES:
        raise tokens.error(f"there is no strategy {strategy[:40]!r}", f"Choose from: {', '.join(STRATEGIES)}.")
    leak = tokens.number("the leak") if version == 2 else 0.0
    names, values, plasticities = [], [], []
    for _ in range(tokens.count("constraints", least=1)):
        names.append(tokens.string("a constraint's name"))
        values.append(tokens.number("its ranking value"))
        tokens.number("its disharmony")
        plasticities.append(tokens.number("its plasticity") if version == 2 else 1.0)
    names = distinct(names)
    try:
        check_constraints(names)
    except InputError as error:
        raise tokens.error(error.cause, error.remedy) from None

    def constraint() -> str:
        if (place := tokens.number("a constraint's number")) not in range(1, len(names) + 1):
            raise tokens.error(f"there is no constraint number {place:g}", f"They run from 1 to {len(names)}.")
        return names[int(place) - 1]

    fixed = tuple((constraint(), constraint()) for _ in range(tokens.count("fixed rankings")))
    model, ours = STRATEGIES[strategy], _OUR_COMMENT.search(tokens.text, 0, 200)
    noise, pooled = (float(ours[1]), bool(ours[2])) if ours else (MODELS[model].usual_noise, False)
    factors = () if set(plasticities) == {1} else tuple(plasticities)
    return Grammar(tuple(names), tuple(values), model, noise, pooled, fixed, factors, leak)


def _tableaux(tokens: Tokens, grammar: Grammar) -> Tableaux:
    inputs, blocks, width = [], [], len(grammar.constraints)
    candidates: list[str] = []
    count = tokens.count("tableaux", least=1)
    for tableau in range(count):
        inputs.append(tokens.string(f"input {tableau + 1} of {count}"))
        labels, marks = tokens.candidates(tokens.count("candidates", least=1, tokens_each=width + 1), width)
        candidates += labels
        blocks.append(marks)
    starts = np.array([0, *accumulate(map(len, blocks))])
    overt = [label.partition(ARROW)[0] for label in candidates] if all(ARROW in c for c in candidates) else None
    return Tableaux(
        grammar.constraints, inputs, starts, candidates, np.concatenate(blocks), Data.of([]), overt, grammar
    )


def _frequency(tokens: Tokens) -> float:
    if (frequency := tokens.number("the frequency")) < 0:
        raise tokens.error(f"the frequency {frequency:g} is negative", "Give a count or a share.")
    return frequency


def _pairs(tokens: Tokens, is_jarosz: bool) -> Iterator[Observation]:
    """In Jarosz's dialect each pair has a line, which ends with its morphemes' numbers and the input without quotes."""
    count = tokens.count("pairs")
    is_jarosz = is_jarosz or bool(_JAROSZ_PAIR.search(tokens.text, tokens.position, tokens.position + 1000))
    for _ in range(count):
        source, form, line = tokens.string("an input"), tokens.string("its output"), tokens.line
        frequency = _frequency(tokens)
        if is_jarosz and len(fields := tokens.rest_of_line().split(None, 1)) == 2:
            source = fields[1].strip()
        yield Observation(source, form, frequency, line)


def _rows(tokens: Tokens, column: int | None) -> Iterator[Observation]:
    columns = tokens.count("columns", least=1)
    if (column is None and columns > 1) or not 1 <= (column or 1) <= columns:
        raise tokens.error(f"these distributions have {columns} columns", "Pick one of them with --column.")
    for _ in range(columns):
        tokens.string("a column's label")
    for _ in range(tokens.count("rows")):
        form, line = tokens.string("a row's label"), tokens.line
        yield Observation(None, form, [_frequency(tokens) for _ in range(columns)][(column or 1) - 1], line)


def grammar_text(tableaux: Tableaux, grammar: Grammar) -> Iterator[str]:
    """An OTGrammar file, piece by piece. Praat has no place for the noise, so a comment keeps it."""
    marks = tableaux.marks
    if marks.dtype.kind == "f" and (unfit := np.argwhere((marks % 1 != 0) | (np.abs(marks) > _LARGEST_MARK))).size:
        row, column = unfit[0]
        cause = f"Praat takes only whole marks up to {_LARGEST_MARK}, but '{tableaux.candidates[row]}' has "
        remedy = "Write a .csv or .txt file instead, or scale that constraint's marks."
        raise InputError(f"{cause}{marks[row, column]:g} on '{tableaux.constraints[column]}'", remedy)
    strategy = next(name for name, model in STRATEGIES.items() if model == grammar.model)
    yield _head("OTGrammar 2")
    yield f"<{strategy}> ! evaluation noise {grammar.noise:g}{', ties pooled' * grammar.pooled}\n"
    yield f"{grammar.leak!r} ! leak\n{len(grammar.constraints)} constraints\n"
    factors = grammar.plasticities or [1] * len(grammar.values)
    for place, (name, value, factor) in enumerate(zip(grammar.constraints, grammar.values, factors, strict=True), 1):
        yield f"constraint [{place}]: {_quoted(name)} {value!r} {value!r} {factor!r}\n"
    yield f"\n{len(grammar.fixed)} fixed rankings\n"
    yield from (f"   {tableaux.column(higher) + 1} {tableaux.column(lower) + 1}\n" for higher, lower in grammar.fixed)
    yield f"\n{len(tableaux)} tableaus\n"
    for tableau, source in enumerate(tableaux.inputs):
        rows = tableaux.rows(tableau)
        yield f"input [{tableau + 1}]: {_quoted(source)} {len(rows)}\n"
        lines = zip(rows, _spelled(marks[rows.start : rows.stop]), strict=True)
        yield "".join(
            f"   candidate [{row - rows.start + 1}]: {_quoted(full_label(tableaux, row))} {text}\n"
            for row, text in lines
        )


def full_label(tableaux: Tableaux, row: int) -> str:
    """A candidate's label with its overt form in front, which is how Praat matches partial outputs."""
    form, label = tableaux.forms[row], tableaux.candidates[row]
    return label if tableaux.overt is None or label.startswith(form + ARROW) else form + ARROW + label


def pairs_text(data: Observations) -> Iterator[str]:
    """A PairDistribution file."""
    yield _head("PairDistribution") + f"pairs: size = {len(data.items)}\n"
    for place, (source, form, frequency, _) in enumerate(data.items, 1):
        if source is None and ARROW not in form:
            raise InputError(f"'{form}' has no single input to pair it with", "Write a .Distributions file instead.")
        source, form = form.split(ARROW, 1) if source is None else (source, form)
        yield f"pairs [{place}]:\n    string1 = {_quoted(source)}\n    string2 = {_quoted(form)}\n"
        yield f"    weight = {frequency!r}\n"


def distributions_text(data: Observations) -> Iterator[str]:
    """A Distributions file."""
    yield _head("Distributions") + f'numberOfColumns = 1\ncolumnLabels []:\n""\nnumberOfRows = {len(data.items)}\n'
    for place, (source, form, frequency, _) in enumerate(data.items, 1):
        yield f"row [{place}]: {_quoted(form if source is None else source + ARROW + form)}\t{frequency!r}\n"


def _spelled(marks: Marks) -> list[str]:
    if marks.min() < 0 or marks.max() > 9:
        return [" ".join(map(str, row)) for row in marks.astype(np.int64).tolist()]
    text = np.full((len(marks), 2 * marks.shape[1]), ord(" "), np.uint8)  # single digits need no formatting
    text[:, ::2], text[:, -1] = marks + ord("0"), ord("\n")
    return text.tobytes().decode().splitlines()


def _head(kind: str) -> str:
    return f'File type = "ooTextFile"\nObject class = "{kind}"\n\n'


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
