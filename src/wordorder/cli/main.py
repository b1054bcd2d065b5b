"""The `wordorder` command: its subcommands, global options and exit statuses."""

from __future__ import annotations

import importlib
import logging
import os
import pkgutil
import signal
import sys
from typing import Annotated

import typer

from wordorder import cli
from wordorder.errors import InputError
from wordorder.progress import logger

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
for found in pkgutil.iter_modules(cli.__path__):
    if found.name not in ("main", "options"):
        try:
            app.add_typer(importlib.import_module(f"wordorder.cli.{found.name}").app)
        except Exception as broken:
            print(f"cli/{found.name}.py does not load: {broken!r}", file=sys.stderr)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"wordorder {version('wordorder')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="No notes and no progress bars.")] = False,
) -> None:
    """Learn the word-order grammar of any language from a treebank."""
    logger.setLevel(logging.ERROR if quiet else logging.WARNING)


def main() -> None:
    """Run a command. Exit status 0 is fine, 1 means violations were found, 2 bad input or usage."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and idle BLAS threads spin
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind as on Ctrl-C, so partial files are removed
    try:
        app(prog_name="wordorder")
    except (InputError, OSError) as error:
        print(f"wordorder: {error}", file=sys.stderr)
        sys.exit(2)
