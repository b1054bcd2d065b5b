"""`wordorder order`: put unordered trees in order."""

from __future__ import annotations

from typing import Annotated, Literal

import typer

from wordorder.cli.options import Encoding, GrammarPath, HeadRulesPath, Output, Seed, SkipInvalid, Treebanks

app = typer.Typer()

Keep = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RELATIONS", help="Hold dependents with these relations in their given order, as in conj,flat."
    ),
]


@app.command()
def order(
    grammar: GrammarPath,
    treebanks: Treebanks,
    output: Output = None,
    best: Annotated[int | None, typer.Option(min=1, metavar="K", help="The K best orders, with probabilities.")] = None,
    all_: Annotated[bool, typer.Option("--all", help="Every permitted order, up to the limit.")] = False,
    count: Annotated[bool, typer.Option("--count", help="How many orders are permitted.")] = False,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="N orders, drawn by their probability.")
    ] = None,
    limit: Annotated[
        int, typer.Option(min=0, help="The most orders of one tree that --all lists; 0 for no limit.")
    ] = 1000,
    keep: Keep = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say which rule or preference decided each choice.")
    ] = False,
    format: Annotated[Literal["conllu", "text", "jsonl"], typer.Option(help="text gives plain sentences.")] = "conllu",
    seed: Seed = 0,
    encoding: Encoding = None,
    skip_invalid: SkipInvalid = False,
    head_rules: HeadRulesPath = None,
) -> None:
    """Put each tree in its best order, or list, count or sample the orders that the grammar permits."""
    if sum(map(bool, (best, all_, count, sample))) > 1:
        raise typer.BadParameter("give only one of --best, --all, --count and --sample")
    if count and explain:
        raise typer.BadParameter("--count lists no orders for --explain to explain")

    from wordorder import Corpus, ordering
    from wordorder.output import refuse_overwriting, writing

    refuse_overwriting(output, [grammar])
    loaded, kept = ordering.load(grammar), ",".join(keep or ())
    corpus = Corpus(*treebanks, encoding=encoding, skip_invalid=skip_invalid, head_rules=head_rules)
    if count:
        with writing(output, corpus.files) as stream:
            stream.writelines(counted.encoded(format) for counted in ordering.count_orders(loaded, corpus, keep=kept))
    elif all_:
        ordering.all_orders(loaded, corpus, limit or None, keep=kept, explain=explain).write(output, format)
    elif sample:
        ordering.sample_orders(loaded, corpus, sample, seed=seed, keep=kept, explain=explain).write(output, format)
    else:
        ordering.best_orders(loaded, corpus, best, keep=kept, explain=explain).write(output, format)
