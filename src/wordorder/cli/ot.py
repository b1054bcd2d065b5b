"""`wordorder ot`: learn, predict and explain with tableaux, list their typology, and convert their files."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

import typer

import wordorder
from wordorder import ot
from wordorder.cli.options import AS_NAMED, Format, Output, PlotFormat, Seed, TableFormat, command, panel
from wordorder.errors import InputError
from wordorder.output import format_for, refuse_overwriting, write_text
from wordorder.progress import note
from wordorder.render.tables import Printable
from wordorder.text import listed_names

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, help="Optimality Theory, Harmonic Grammar and MaxEnt on any tableaux.")
app.add_typer(commands, name="ot")

_GRAMMAR_FORMATS = ("json", "otgrammar", "csv", "html", "latex", "svg", "pdf", "png")

_reading, _gradual, _maxent = map(panel, ("Reading files", "Gradual learners", "The maxent learner"))
Files = Annotated[
    list[Path],
    typer.Argument(metavar="TABLEAUX [DATA]", help="Files of Praat, OTSoft, maxent.ot or hgR; - is standard input."),
]
Fix = Annotated[
    list[str] | None, typer.Option(metavar="'A >> B'|FILE", help="A fixed ranking, or OTSoft's table of them.")
]
Noise = Annotated[float | None, typer.Option(min=0, help="Evaluation noise; 2, and 0 for MaxEnt or a strict ranking.")]
PoolTies = Annotated[bool, typer.Option("--pool-ties", help="Without noise, add up equal constraints as Praat does.")]
Encoding = Annotated[str | None, _reading("The files' text encoding.")]


class FileReading(TypedDict, total=False):
    """The options of `ot.read`."""

    pool_repeats: Annotated[
        bool, _reading("One tableau for an input, repeated rows and all, as in maxent.ot.", "--pool-repeats")
    ]
    column: Annotated[int | None, _reading("The column of a Distributions file.")]
    encoding: Encoding


class Learning(TypedDict, total=False):
    """The options that the learners take as they are given."""

    steps: Annotated[int | None, typer.Option(min=0, help="Data to learn from (400,000), or most iterations.")]
    runs: Annotated[int | None, typer.Option(min=1, help="Run this often; gives the best, and the spread.")]
    model: Annotated[str | None, _gradual("ot (default), hg, maxent, or another of Praat's; see the manual.")]
    rule: Annotated[str | None, _gradual("symmetric, magri, or another of Praat's; see the manual.")]
    parsing: Annotated[str | None, _gradual("For hidden structure: eip, rrip, rip, sampled or string.")]
    samples: Annotated[int | None, _gradual("Parses drawn by sampled (5), or most tries of eip (100).")]
    plasticity: Annotated[float | None, _gradual("The step size of the first stage (1).")]
    decay: Annotated[float | None, _gradual("The plasticity's factor from stage to stage (0.1).")]
    stages: Annotated[int | None, _gradual("The number of stages (4).")]
    spreading: Annotated[float | None, _gradual("The relative standard deviation of a step (0.1).")]
    gap: Annotated[float | None, _gradual("The distance that fixed rankings keep (10 times the noise).")]
    noise: Noise
    pooled: PoolTies
    mu: Annotated[float | None, _maxent("The mean of the Gaussian prior (0).")]
    sigma: Annotated[float | None, _maxent("Its standard deviation; without it there is no prior.")]
    negative: Annotated[bool, _maxent("Allow weights below 0.", "--negative")]


@command(commands, writes=_GRAMMAR_FORMATS)
def learn(
    files: Files,
    learner: Annotated[Literal["gla", "maxent", "rcd", "edcd"], typer.Option(help="The algorithm.")] = "gla",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Store the grammar; for Praat if it ends in .OTGrammar.")
    ] = None,
    format: Annotated[TableFormat, typer.Option(help="How to print it.")] = "text",
    curve: Annotated[Path | None, typer.Option(help="Write the learning curve here, as CSV.")] = None,
    *,
    learning: Learning,
    seed: Seed = 0,
    initial: Annotated[
        str | None, typer.Option(metavar="NUMBER|FILE", help="Start from this value, table of values or grammar.")
    ] = None,
    fix: Fix = None,
    priors: Annotated[Path | None, _maxent("A table of Constraint, Mu and Sigma.")] = None,
    reading: FileReading,
) -> None:
    """Learn ranking values or weights from tableaux and their data."""

    stored_as = format_for(output, _GRAMMAR_FORMATS)
    format_for(curve, ["csv"])
    inputs = [*files, priors, initial, *(fix or [])]
    for path in (output, curve):
        refuse_overwriting(path, inputs)
    if output and curve and output.resolve() == curve.resolve():
        raise InputError("the grammar and the curve would go to the same file", "Give each its own.", output)
    tableaux = ot.read(*files, **reading)
    encoding, options = reading.get("encoding"), dict[str, Any](learning)
    if initial:
        options["initial"] = _initial(initial, encoding)
    if priors:
        for name, values in zip(("mu", "sigma"), ot.read_priors(priors, encoding), strict=True):
            others = dict.fromkeys(tableaux.constraints, options[name]) if name in options else {}
            options[name] = others | values
    grammar = ot.learn(tableaux, learner=learner, fixed=_fixed(fix, encoding), seed=seed, **options)
    if output and stored_as == "otgrammar":
        ot.write(output, tableaux, grammar)
    elif output:
        (grammar.save if stored_as == "json" else grammar.write_to)(output)
    if curve:
        write_text(curve, grammar.learning_curve.to_csv())
    fit = ot.predict(grammar, tableaux, seed=seed)
    record = grammar.record() | {
        "strata": grammar.strata,
        "log_likelihood": fit.log_likelihood,
        "accuracy": fit.accuracy,
    }
    if found := grammar.inference:
        record |= {name: getattr(found, name) for name in ("se", "undetermined", "parameters", "aic", "aicc", "bic")}
    if str(output) != "-":  # otherwise the stored grammar has taken standard output
        grammar.tables()[0].noting(*fit.summary()).write_to(None, format, **record)


@command(commands)
def predict(
    files: Annotated[
        list[Path], typer.Argument(metavar="GRAMMAR [TABLEAUX] [DATA]", help="A Praat grammar has its own tableaux.")
    ],
    overt: Annotated[str | None, typer.Option(help="Give the parses of this overt form instead.")] = None,
    input: Annotated[str | None, typer.Option(help="The input of that form, if it is known.")] = None,
    noise: Noise = None,
    pool_ties: PoolTies = False,
    trials: Annotated[
        int | None, typer.Option(min=1, help="Evaluations of each input, where they are sampled.")
    ] = None,
    seed: Seed = 0,
    output: Output = None,
    format: PlotFormat = None,
    *,
    reading: FileReading,
) -> None:
    """Give each input's winners and output distribution, or the parses of an overt form. A plot shows the fit."""
    from msgspec.structs import replace

    if input is not None and overt is None:
        raise InputError(
            "--input belongs to --overt", "To see one input's tableau, use `wordorder ot explain --input`."
        )
    tableaux = ot.read(*files, **reading)
    grammar = ot.read_grammar(tableaux)
    grammar = replace(grammar, noise=grammar.noise if noise is None else noise, pooled=grammar.pooled or pool_ties)
    if overt is not None:
        ot.interpret(grammar, tableaux, overt, input, trials=trials, seed=seed).write_to(output, format, files)
        return
    result = ot.predict(grammar, tableaux, trials=trials, seed=seed)
    fit = {"log_likelihood": result.log_likelihood, "accuracy": result.accuracy} if len(tableaux.data) else {}
    result.write_to(output, format, files, trials=result.trials, **fit)


@command(commands)
def explain(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="[GRAMMAR] TABLEAUX [DATA]",
            help="Without a grammar, one is learned. A clause grammar also goes alone, or with a treebank.",
        ),
    ],
    input: Annotated[list[str] | None, typer.Option(help="Show the tableau of this input.")] = None,
    rival: Annotated[str | None, typer.Option(help="Say why the winner beats this candidate.")] = None,
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SECTION",
            help="Only these of grammar, tableaux, conflict, bounded, arguments, hasse, constraints, climbing; "
            "or removal (the fit without each constraint), comparison (of models), or all.",
        ),
    ] = None,
    group: Annotated[
        list[str] | None, typer.Option(metavar="'A + B'", help="For removal: test these constraints together.")
    ] = None,
    hold_out: Annotated[Literal["inputs", "tokens"], typer.Option(help="For comparison: what is held out.")] = "inputs",
    candidates: Annotated[int, typer.Option(min=2, help="The most candidates to show in a tableau.")] = 20,
    fix: Fix = None,
    seed: Seed = 0,
    output: Output = None,
    format: Annotated[
        Literal[TableFormat, "dot"] | None, typer.Option(help=f"{AS_NAMED} dot is the Hasse diagram.")
    ] = None,
    *,
    reading: FileReading,
) -> None:
    """Show why winners win, which rankings the data need, and why none fits where none does."""

    if (report := _about_clauses(*files)) is not None:
        if input or rival or show or group or fix:
            raise InputError("these options need tableaux", "Add a file from `wordorder clauses export`.")
        report.write_to(output, format, files)
        return
    tableaux, fixed = ot.read(*files, **reading), _fixed(fix, reading.get("encoding"))
    result = ot.explain(
        tableaux,
        sections=listed_names(show or ()),
        inputs=input or (),
        rival=rival,
        most=candidates,
        fixed=fixed,
        groups=[[name.strip() for name in names.split(" + ")] for names in group or ()],
        hold_out=hold_out,
        seed=seed,
    )
    result.write_to(output, format, [*files, *(fix or [])])


@command(commands)
def typology(
    tableaux: Annotated[Path, typer.Argument(metavar="TABLEAUX", help="A file of Praat, OTSoft, maxent.ot or hgR.")],
    fix: Fix = None,
    overt: Annotated[bool, typer.Option("--overt", help="Tell languages apart by their overt forms only.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="Refuse a typology of more languages than this.")] = 100_000,
    output: Output = None,
    format: Format = None,
    encoding: Encoding = None,
) -> None:
    """List every language that some ranking of the constraints gives."""

    result = ot.typology(ot.read(tableaux, encoding=encoding), fixed=_fixed(fix, encoding), overt=overt, limit=limit)
    result.write_to(output, format, [tableaux, *(fix or [])], languages=len(result))


@command(commands)
def convert(
    files: Files,
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            help="One or more files that end in .OTGrammar, .PairDistribution, .Distributions, .txt (OTSoft), "
            ".csv (maxent.ot), .tsv, .html or .tex.",
        ),
    ] = None,
    format: Annotated[
        Literal["otgrammar", "pairdistribution", "distributions", "otsoft", "csv", "tsv", "html", "latex"] | None,
        typer.Option(help="The format, where the output's name does not tell it."),
    ] = None,
    *,
    reading: FileReading,
) -> None:
    """Write tableaux and data in another program's format."""
    from wordorder.ot.files.reading import combined, content_of
    from wordorder.ot.files.writing import format_of

    outputs = {path: format_of(path, format) for path in output or [Path("-")]}
    content, *more = (content_of(file, **reading) for file in files)
    if more or isinstance(content, ot.Grammar):
        content = combined([content, *more])
    for path, its_format in outputs.items():
        ot.write(path, content, format=its_format, inputs=files)
    if isinstance(content, ot.Tableaux):
        if len(content.data) and set(outputs.values()) == {"otgrammar"}:
            note("An OTGrammar holds no frequencies. Add -o NAME.PairDistribution to keep them.")
        if content.grammar and "otgrammar" not in outputs.values():
            note("Only an OTGrammar holds ranking values and fixed rankings, so these were not written.")


def _about_clauses(first: Path, *others: Path) -> Printable | None:
    """What a clause grammar does in its own clauses or in those of treebanks, unless tableaux are given."""
    from wordorder.grammar.storage import GrammarFile
    from wordorder.ot.files.writing import FORMATS

    if not first.is_file() or any(path.suffix.lower() in FORMATS for path in others):
        return None
    try:
        GrammarFile(first).require("clauses")
    except InputError:
        return None
    grammar = wordorder.clauses.load(first)
    return grammar.explain(wordorder.Corpus(*others)) if others else grammar


def _fixed(given: list[str] | None, encoding: str | None) -> list[tuple[str, str]]:

    chains = (
        pairwise(map(str.strip, item.split(">>"))) if ">>" in item else ot.read_fixed(item, encoding)
        for item in given or []
    )
    return [pair for pairs in chains for pair in pairs]


def _initial(given: str, encoding: str | None) -> object:

    try:
        return float(given)
    except ValueError:
        return ot.read_values(given, encoding)
