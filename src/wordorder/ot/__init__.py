"""Optimality Theory and its weighted relatives: tableaux, learners and diagnosis."""

from typing import TYPE_CHECKING

from wordorder.lazy import lazy_names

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

__getattr__ = lazy_names(
    __name__,
    {
        "api": ("compare", "explain", "interpret", "learn", "predict", "removal", "tableau", "typology"),
        "demotion": ("InconsistentData",),
        "files.reading": ("read", "read_grammar"),
        "files.settings": ("read_fixed", "read_priors", "read_values"),
        "files.writing": ("write",),
        "grammar": ("Grammar",),
        "tableaux": ("Tableaux",),
    },
)


def __dir__() -> list[str]:
    return __all__
