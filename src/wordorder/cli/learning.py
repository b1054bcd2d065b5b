"""`wordorder learn`: a field grammar from a treebank."""

from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict

import typer

import wordorder
from wordorder.cli.options import Output, Reading, Treebanks, command, panel
from wordorder.output import refuse_overwriting
from wordorder.progress import note
from wordorder.text import counted

app = typer.Typer()


_classes, _rules = panel("Classes"), panel("Rules")


class Learning(TypedDict, total=False):
    """The options of `wordorder.learn`."""

    preset: Annotated[
        str,
        typer.Option(
            help="default, or a model of the thesis: base, base-e4, climb, climb-e4, dec, dec-e4, "
            "man-e1 to man-e6, full-d1 to full-d3."
        ),
    ]
    strictness: Annotated[
        float, typer.Option(help="Above 1: more rules, and more real sentences refused. Below 1: fewer.")
    ]
    settings: Annotated[Path, typer.Option(help="A TOML file of settings. Options override it.")]
    pins: Annotated[Path, typer.Option(help="A file of your own statements, which hold as they are worded.")]
    sample_words: Annotated[int, typer.Option(help="Classes and preferences are chosen on at most this many words.")]
    seed: Annotated[int, typer.Option(help="Seed of the sample and of the preferences' training.")]
    scheduler: Annotated[str, typer.Option(metavar="ADDRESS", help="Parse and count on this Dask cluster.")]
    classes: Annotated[
        Literal["manual", "trees", "evidence"],
        _classes("How the starting classes are refined: not at all, by decision trees, or by evidence."),
    ]
    head_features: Annotated[str, _classes("Features of the starting head classes.", metavar="A,B")]
    dependent_features: Annotated[str, _classes("Features of the starting dependent classes.", metavar="A,B")]
    features: Annotated[str, _classes("Refine by these features only.", metavar="A,B")]
    extra_features: Annotated[str, _classes("Refine by these too: misc.KEY, or an extra column.", metavar="A,B")]
    descriptions: Annotated[int, _classes("At most this many descriptions.")]
    adapt_threshold: Annotated[int, _classes("Least count of a pair for a decision tree.")]
    adapt_factor: Annotated[float, _classes("A pair conflicts if neither order reaches this percentage.")]
    rule_reliability: Annotated[float, _classes("Least reliability of a decision tree rule.")]
    split_on_failure: Annotated[bool, _classes("Split a class round the head where no tree helps.")]
    edges: Annotated[Literal["thresholds", "statistical"], _rules("How precedence rules are selected.")]
    edge_threshold: Annotated[int, _rules("With thresholds: least count of a pair.")]
    edge_factor: Annotated[float, _rules("With thresholds: least percentage of the majority order.")]
    head_splitting: Annotated[bool, _rules("With thresholds: split each class that conflicts with the head.")]
    align: Annotated[Literal["left", "head"], _rules("With thresholds: how fields are aligned.")]
    statements: Annotated[int, _rules("At most this many statements in the sketch.")]
    distinct: Annotated[bool, _rules("Count a repeated sentence once.")]
    cardinality: Annotated[bool, _rules("With thresholds: enforce cardinalities.")]
    climbing: Annotated[bool, _rules("Learn from climb trees.")]
    forced_climbing: Annotated[bool, _rules("Give a verb cluster one domain.")]
    barriers: Annotated[bool, _rules("Learn what may climb through what.")]


@command(app, writes=["json"])
def learn(
    treebanks: Treebanks,
    output: Output = None,
    rules_only: Annotated[
        bool, typer.Option("--rules-only", help="Skip the preferences, which only ordering needs.")
    ] = False,
    *,
    learning: Learning,
    reading: Reading,
) -> None:
    """Learn which orders are possible and which are preferred."""
    from wordorder.grammar.statements import Exemption, flattened
    from wordorder.grammar.wording import acceptance

    options: dict[str, Any] = {
        name: str(value).replace(",", " ").split() if name.endswith("features") else value
        for name, value in learning.items()
    }
    corpus = wordorder.Corpus(*treebanks, **reading)
    refuse_overwriting(output, [*corpus.inputs, learning.get("settings"), learning.get("pins")])
    grammar = wordorder.learn(corpus, preferences=False if rules_only else None, **options)
    grammar.save(output)
    stored = grammar.stored
    if output:
        statements = sum(not isinstance(it.claim, Exemption) for it in flattened(stored.rules.statements))
        learned = f"{counted(statements, 'statement')} and " * bool(statements)
        learned += counted(sum(bool(it.count) for it in grammar.descriptions), "description")
        size = counted(stored.source.sentences, "sentence")
        note(f"Learned {learned} from {size}. To read them: wordorder show {output}")
    if stored.source.tested:
        note(acceptance(stored.source))
