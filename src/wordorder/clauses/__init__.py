"""Clause syntax learned from a corpus by bidirectional bootstrapping (Kuhn 2002)."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from wordorder.clauses.catalogue import CONSTRAINTS
from wordorder.clauses.constraints import Constraint, local, pair, vacancy
from wordorder.clauses.grammar import ClauseGrammar
from wordorder.clauses.inputs import ClauseType, LocalTree, Pair, Unit, Vacancy
from wordorder.clauses.settings import Settings
from wordorder.clauses.structures import Tree

if TYPE_CHECKING:
    from wordorder.clauses.evaluation import evaluate
    from wordorder.clauses.instances import extract
    from wordorder.clauses.learning import learn
    from wordorder.clauses.listing import list_clauses

_HEAVY = {"evaluate": "evaluation", "extract": "instances", "learn": "learning", "list_clauses": "listing"}

load = ClauseGrammar.load

__all__ = [
    "CONSTRAINTS", "ClauseGrammar", "ClauseType", "Constraint", "LocalTree", "Pair", "Settings", "Tree", "Unit",
    "Vacancy", "evaluate", "extract", "learn", "list_clauses", "load", "local", "pair", "vacancy",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HEAVY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HEAVY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
