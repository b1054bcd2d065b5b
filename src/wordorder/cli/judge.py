"""`wordorder judge`: grade the orders that sentences have."""

from __future__ import annotations

from typing import Annotated, Literal

import typer

from wordorder.cli.options import Encoding, GrammarPath, HeadRulesPath, Output, SkipInvalid, Treebanks
from wordorder.cli.order import Keep

app = typer.Typer()


@app.command()
def judge(
    grammar: GrammarPath,
    treebanks: Treebanks,
    output: Output = None,
    keep: Keep = None,
    format: Annotated[Literal["text", "jsonl"], typer.Option(help="jsonl has a line per sentence.")] = "text",
    encoding: Encoding = None,
    skip_invalid: SkipInvalid = False,
    head_rules: HeadRulesPath = None,
) -> None:
    """Say of each sentence whether its order is permitted, how likely it is among its tree's orders, and why."""
    import msgspec

    from wordorder import Corpus, ordering
    from wordorder.output import writing

    loaded = ordering.load(grammar)
    corpus = Corpus(*treebanks, encoding=encoding, skip_invalid=skip_invalid, head_rules=head_rules)
    with writing(output, [grammar, *corpus.files]) as stream:
        for judgement in ordering.judgements(loaded, corpus, keep=",".join(keep or ())):
            stream.write(msgspec.json.encode(judgement) + b"\n" if format == "jsonl" else judgement.to_text().encode())
