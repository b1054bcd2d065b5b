"""Arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

import typer

Treebanks = Annotated[
    list[Path],
    typer.Argument(metavar="TREEBANK...", help="Files, folders, or - for standard input; compressed or not."),
]
GrammarPath = Annotated[Path, typer.Argument(metavar="GRAMMAR", help="A grammar file.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write here instead of to standard output.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of everything random.")]
Format = Annotated[
    Literal["text", "json", "csv", "html", "latex"] | None, typer.Option(help="Text, unless the output's name tells.")
]

_READING = "Reading treebanks"
Encoding = Annotated[str | None, typer.Option(help="The treebank's text encoding.", rich_help_panel=_READING)]
SkipInvalid = Annotated[
    bool, typer.Option("--skip-invalid", help="List broken sentences and go on without them.", rich_help_panel=_READING)
]
HeadRulesPath = Annotated[
    Path | None, typer.Option(help="A TOML file of head rules for phrase structures.", rich_help_panel=_READING)
]
