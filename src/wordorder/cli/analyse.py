"""`wordorder analyse`: each word's field and zone."""

from __future__ import annotations

from typing import Annotated, Literal

import typer

from wordorder.cli.options import Encoding, GrammarPath, HeadRulesPath, Output, SkipInvalid, Treebanks

app = typer.Typer()


@app.command()
def analyse(
    grammar: GrammarPath,
    treebanks: Treebanks,
    output: Output = None,
    format: Annotated[
        Literal["conllu", "brackets", "jsonl", "climbs"], typer.Option(help="climbs reports what climbed where.")
    ] = "conllu",
    encoding: Encoding = None,
    skip_invalid: SkipInvalid = False,
    head_rules: HeadRulesPath = None,
) -> None:
    """Give each word its field, and each clause its zones."""
    from wordorder import Corpus, Grammar
    from wordorder.analysis.analyses import Analysis, climb_report
    from wordorder.output import writing
    from wordorder.storage import GrammarFile

    applier = Grammar.from_file(GrammarFile(grammar)).applier
    corpus = Corpus(*treebanks, encoding=encoding, skip_invalid=skip_invalid, head_rules=head_rules)
    with writing(output, [grammar, *corpus.files]) as stream:
        if format == "climbs":
            report = climb_report(corpus.map(lambda shard: Analysis(applier.matching(shard)).climbs, "Analysing"))
            stream.write(report.to_text().encode() + b"\n")
        else:
            stream.writelines(corpus.map(lambda shard: Analysis(applier.matching(shard)).to_bytes(format), "Analysing"))
