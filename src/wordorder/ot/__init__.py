"""Optimality Theory and its weighted relatives: tableaux, learners and diagnosis."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wordorder.ot.api import compare, explain, interpret, learn, predict, removal, tableau, typology
    from wordorder.ot.demotion import InconsistentData
    from wordorder.ot.files.reading import read, read_grammar
    from wordorder.ot.files.settings import read_fixed, read_priors, read_values
    from wordorder.ot.files.writing import write
    from wordorder.ot.grammar import Grammar
    from wordorder.ot.tableaux import Tableaux

__all__ = [
    "Grammar",
    "InconsistentData",
    "Tableaux",
    "compare",
    "explain",
    "interpret",
    "learn",
    "predict",
    "read",
    "read_fixed",
    "read_grammar",
    "read_priors",
    "read_values",
    "removal",
    "tableau",
    "typology",
    "write",
]

# Names are imported on first use, so that showing a grammar needs neither NumPy nor Numba.
_MODULES = {
    "Grammar": "grammar",
    "InconsistentData": "demotion",
    "Tableaux": "tableaux",
    "write": "files.writing",
    **dict.fromkeys(("read", "read_grammar"), "files.reading"),
    **dict.fromkeys(("read_fixed", "read_priors", "read_values"), "files.settings"),
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return __all__
