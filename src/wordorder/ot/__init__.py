"""Optimality Theory and its weighted relatives: tableaux, learners and diagnosis."""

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
