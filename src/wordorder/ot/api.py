"""The main functions of `wordorder.ot`. Each takes tableaux as a path, a frame or `Tableaux`, a grammar likewise."""

from collections.abc import Sequence
from typing import Unpack

from wordorder.errors import known_options_only
from wordorder.ot import factorial, prediction
from wordorder.ot.diagnosis.comparison import HoldOut
from wordorder.ot.diagnosis.divergence import divergence_remedy, diverging
from wordorder.ot.diagnosis.explanation import Explanation
from wordorder.ot.diagnosis.tableau import MOST_CANDIDATES
from wordorder.ot.files.observations import CandidateIndex
from wordorder.ot.files.reading import Source, read, read_grammar
from wordorder.ot.grammar import Grammar
from wordorder.ot.learners import Dominations, Learner, LearnerOptions, fixed_columns, run_learner
from wordorder.ot.tableaux import Tableaux
from wordorder.progress import note
from wordorder.render.tables import Table


@known_options_only
def learn(
    tableaux: Source, data: Source | None = None, *, learner: Learner = "gla", **options: Unpack[LearnerOptions]
) -> Grammar:
    """Learn a grammar with "gla", "maxent", "rcd" or "edcd". Each takes its own options."""
    tableaux = read(tableaux, data)
    grammar = run_learner(tableaux, learner, **options)
    if unsettled := diverging(grammar, tableaux):
        names = ", ".join(map(repr, unsettled[:8])) + (", ..." if len(unsettled) > 8 else "")
        note(f"The values of {names} do not settle. {divergence_remedy(grammar)}")
    return grammar


@known_options_only
def predict(
    grammar: Source,
    tableaux: Source | None = None,
    data: Source | None = None,
    *,
    trials: int | None = None,
    seed: int = 0,
) -> prediction.Prediction:
    """Expressive optimisation: each input's winners and output distribution, with their fit to any data."""
    return prediction.predict(*_with_tableaux(grammar, tableaux, data), trials, seed)


@known_options_only
def interpret(
    grammar: Source, tableaux: Source, form: str, input: str | None = None, *, trials: int | None = None, seed: int = 0
) -> Table:
    """Interpretive optimisation: the parses of an overt form, of one input or of any, with their probabilities."""
    grammar, tableaux = _with_tableaux(grammar, tableaux)
    return prediction.interpret(grammar, tableaux, CandidateIndex(tableaux).parses(form, input), trials, seed)


@known_options_only
def tableau(
    grammar: Source, tableaux: Source, input: str, *, rival: str | None = None, most: int = MOST_CANDIDATES
) -> Table:
    """The tableau of one input with its fatal marks, and why the winner beats the rival or the runner-up."""
    return explain(tableaux, grammar, inputs=[input], rival=rival, most=most).tables()[0]


@known_options_only
def explain(
    tableaux: Source,
    grammar: Source | None = None,
    data: Source | None = None,
    *,
    sections: Sequence[str] = (),
    inputs: Sequence[str] = (),
    rival: str | None = None,
    most: int = MOST_CANDIDATES,
    fixed: Dominations = (),
    groups: Sequence[Sequence[str]] = (),
    hold_out: HoldOut = "inputs",
    seed: int = 0,
) -> Explanation:
    """The diagnosis of tableaux and their data, under the grammar if there is one."""
    tableaux = read(grammar, tableaux, data)
    return Explanation(tableaux, fixed_columns(tableaux, fixed), seed, sections, inputs, rival, most, groups, hold_out)


@known_options_only
def typology(
    tableaux: Source, *, fixed: Dominations = (), overt: bool = False, limit: int = factorial.MOST_LANGUAGES
) -> factorial.Typology:
    """The factorial typology. With `overt`, languages that differ only in hidden structure are one."""
    tableaux = read(tableaux)
    return factorial.typology(tableaux, fixed_columns(tableaux, fixed), overt, limit)


def _with_tableaux(grammar: Source, *sources: Source | None) -> tuple[Grammar, Tableaux]:
    tableaux = read(grammar, *sources)
    return read_grammar(tableaux), tableaux
