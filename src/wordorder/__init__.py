"""Learn the word-order grammar of any language from a treebank."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wordorder.api import Grammar, learn, load, sample
    from wordorder.errors import InputError
    from wordorder.treebank.corpus import Corpus
    from wordorder.treebank.fetching import fetch
    from wordorder.treebank.reading import convert, read, read_phrases
    from wordorder.treebank.table import Treebank

# Names are imported on first use, so that the command line starts at once.
_MODULES = {
    "api": ("Grammar", "learn", "load", "sample"),
    "errors": ("InputError",),
    "treebank.corpus": ("Corpus",),
    "treebank.fetching": ("fetch",),
    "treebank.reading": ("convert", "read", "read_phrases"),
    "treebank.table": ("Treebank",),
}

__all__ = [
    "Corpus",
    "Grammar",
    "InputError",
    "Treebank",
    "convert",
    "fetch",
    "learn",
    "load",
    "read",
    "read_phrases",
    "sample",
]


def __getattr__(name: str) -> Any:
    if name in ("ot", "clauses"):
        return import_module(f"{__name__}.{name}")
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "clauses", "ot"]
