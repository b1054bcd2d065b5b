"""`reproduce`: chapter 6 of Korthals 2003 on any treebank, for its fifteen models and the default."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike

from wordorder.errors import known_options_only
from wordorder.evaluation import tabulation
from wordorder.evaluation.experiments import Evaluation, files_of, gold_of, record_of, split
from wordorder.evaluation.gold import COLUMN, Gold
from wordorder.evaluation.measuring import Agreement, Measures, measure
from wordorder.evaluation.reported import DETAILED, Reported, thesis
from wordorder.evaluation.results import table_of
from wordorder.evaluation.runs import Plan, learned
from wordorder.evaluation.tabulation import PERCENTAGES, SIZES, Row, curve_plot, curves, of_study
from wordorder.evaluation.topologies import topology_table
from wordorder.grammar.settings import Settings
from wordorder.learning.presets import PRESETS
from wordorder.learning.sampling import sample_of
from wordorder.matching.applying import Applier
from wordorder.render.figures.plots import Plot
from wordorder.render.tables import Table
from wordorder.treebank.corpus import Corpus, TreebankSource, as_corpus

PARTS = 9

_MODELS = sorted(PRESETS, key=lambda name: name == "default")
_CLOSELY = (*DETAILED, "default")
_GROWTH = {
    "Figure 6.2": ("table size", ("base", "climb", "dec", "man-e4")),
    "Figure 6.3": ("fields", ("man-e1", "man-e2", "man-e3", "man-e4", "man-e5", "man-e6")),
    "Figure 6.4": ("fields", ("base", "base-e4", "climb", "climb-e4", "dec", "dec-e4")),
    "Figure 6.5": ("table size", ("full-d1", "full-d2", "full-d3")),
    "Figure 6.6": ("fields", ("full-d1", "full-d2", "full-d3")),
}


@dataclass(frozen=True, repr=False)
class Reproduction(Evaluation):
    """The tables and figures of chapter 6, under the thesis's numbers."""

    @property
    def running_times(self) -> Table:
        """Table 6.3. It stands apart since it is the only result that differs from run to run."""
        rows: list[Row] = [
            {"grammar": name, "seconds": sum(it.run.seconds for it in curve)}
            | {"thesis": thesis().running_times.get(name.partition("-")[0])}
            for name, curve in curves(self.scores, _MODELS).items()
        ]
        return table_of("Table 6.3: running times", rows, "Processor time for learning at all corpus sizes.")

    def _files(self) -> dict[str, str]:
        return super()._files() | {"table-6-3-running-times.csv": self.running_times.to_csv()}


@known_options_only
def reproduce(
    treebank: TreebankSource,
    test: TreebankSource | None = None,
    *,
    gold: str | PathLike[str] | None = None,
    gold_trees: TreebankSource | None = None,
    gold_column: str = COLUMN,
    ignore: Collection[str] = (),
    seed: int = 0,
) -> Reproduction:
    """Run every experiment of chapter 6. The arguments are those of `evaluate`; Figures 6.12 and 6.13 need `gold`."""
    corpus = as_corpus(treebank)
    training, testing = split(corpus, test)
    trees = None if gold_trees is None else as_corpus(gold_trees)
    brackets = gold_of(gold, trees, testing, gold_column, ignore)
    runs = learned(training, Plan(_MODELS, _MODELS, _CLOSELY, PARTS), False, seed)
    scores, agreement = measure(runs, testing, brackets, True, seed)
    heads = _representative(of_study(scores, "whole", DETAILED[0])[0])
    tables = list(_tables(scores, agreement, brackets, heads, training))
    inputs = files_of([corpus, testing, trees, gold])
    return Reproduction(tables, list(_plots(scores, heads)), record_of(scores, seed), inputs, scores, agreement)


def _tables(
    scores: Sequence[Measures],
    agreement: Mapping[str, Agreement],
    gold: Gold | None,
    heads: list[str],
    training: Corpus,
) -> Iterator[Table]:
    whole, by_name = of_study(scores, "whole"), curves(scores, _MODELS)
    closely = [by_name[name][-1] for name in _CLOSELY]
    yield replace(tabulation.summary(whole), title="Figure 6.8: recall and tightness")
    yield _beside_the_thesis(scores)
    if gold:
        yield replace(tabulation.brackets(whole, gold), title="Figure 6.12: brackets")
    yield replace(tabulation.stability(scores, agreement), title="Figure 6.7: stability")
    if training.scheme.name in thesis().topologies[0].head:
        sample = sample_of(training, Settings(distinct=False))[0]
        matchings = {it.run.name: Applier(it.run.grammar).matching(sample) for it in closely}
        yield from (topology_table(it, matchings, training.scheme.name) for it in thesis().topologies)
    yield _ignored_head_rules(by_name["full-d2"][-1])
    yield table_of("Table 6.2: settings", (_settings(it.run.grammar.settings) for it in whole[:-1]))
    yield replace(tabulation.by_head(closely), title="Figure 6.10: by head class")
    yield replace(tabulation.part_table(scores), title="Figure 6.7: disjoint parts")
    yield replace(tabulation.curve_table(by_name), title="Figures 6.1, 6.9 and 6.13: corpus size")
    growth: list[Row] = [
        {
            "grammar": name,
            "head class": head,
            "sentences": it.run.sentences,
            **{size: _size(size, head, it) for size in SIZES},
        }
        for name in _MODELS[:-1]
        for head in heads
        for it in by_name[name]
    ]
    yield table_of("Figures 6.2 to 6.6: growth", growth)


def _plots(scores: Sequence[Measures], heads: list[str]) -> Iterator[Plot]:
    whole, closely = of_study(scores, "whole"), curves(scores, _CLOSELY)
    yield tabulation.summary_plot(whole, "Figure 6.8: recall and tightness")
    for figure, (size, names) in _GROWTH.items():
        for name, curve in curves(scores, names).items():
            measures = {head: partial(_size, size, head) for head in heads}
            yield curve_plot(f"{figure}: {size}, {name}", {name: curve}, measures, size)
    yield curve_plot(
        "Figure 6.6: growth, default", curves(scores, ["default"]), tabulation.TOTAL_SIZES, "in all descriptions"
    )
    for name in _CLOSELY:
        yield tabulation.part_plot(f"Figure 6.7: stability, {name}", {name: of_study(scores, "part", name)})
    for name in ("node recall", "sentence recall", "disturbed refused"):
        yield curve_plot(f"Figure 6.9: {name}", closely, {name: PERCENTAGES[name]}, f"{name}, per cent")
    for name, curve in closely.items():
        yield tabulation.head_plot(curve[-1:], f"Figure 6.10: by head class, {name}")
    if whole[0].brackets:
        yield tabulation.bracket_plot(whole, "Figure 6.12: brackets")
        yield curve_plot("Figure 6.13: bracket recall", closely, {"recall": tabulation.bracket_recall}, "per cent")


def _representative(scores: Measures) -> list[str]:
    """The thesis's six head classes where the treebank has them, and else its most frequent ones."""
    known = [it.label for it in scores.run.grammar.rules.descriptions]
    return [it for it in thesis().representative if it in known] or list(tabulation.shared_descriptions([scores]))


def _size(size: str, head: str, scores: Measures) -> int | None:
    return next((SIZES[size](it) for it in scores.run.grammar.rules.descriptions if it.label == head), None)


def _beside_the_thesis(scores: Sequence[Measures]) -> Table:
    def here(reported: Reported, preset: str) -> float | None:
        own = of_study(scores, "whole", preset)[0]
        if reported.measure == "fields vary by":
            return tabulation.field_variation(of_study(scores, "part", preset))
        if reported.head:
            size = _size(reported.measure, reported.head, own)
            return None if size is None else float(size)
        return (PERCENTAGES | {"bracket recall": tabulation.bracket_recall})[reported.measure](own)

    rows: list[Row] = [
        {
            "measure": f"{it.measure} {it.head}".strip(),
            "grammar": it.preset,
            "thesis": it.value,
            "here": here(it, it.preset),
            "default": here(it, "default"),
        }
        for it in thesis().reported
    ]
    note = "The thesis learns from up to 9,730 sentences of NEGRA, and from parts of 2,010."
    return table_of("Beside the thesis", rows, note)


def _ignored_head_rules(scores: Measures) -> Table:
    rows: list[Row] = [
        {"head class": it.label, "rules": found, "ignored %": 100 * ignored / found}
        for it in scores.run.grammar.rules.descriptions
        for found, ignored in [it.decision_rules]
        if found
    ]
    note = "Decision rules of full-d2, and those that it ignored because they speak of the head."
    return table_of("Table 6.7: ignored head rules", sorted(rows, key=lambda row: -float(row["ignored %"] or 0)), note)


def _settings(settings: Settings) -> Row:
    trees = settings.classes == "trees"
    switches = {
        "climb": settings.climbing,
        "dectree": trees,
        "split": settings.split_on_failure,
        "uniqueHead": settings.head_splitting,
    }
    adaption = {
        "adaptthresh": settings.adapt_threshold,
        "adaptfactor": round(settings.adapt_factor),
        "decthresh": settings.rule_reliability,
    }
    return {
        "grammar": settings.preset,
        **{name: "yes" if on else "no" for name, on in switches.items()},
        "edgethresh": settings.edge_threshold,
        "edgefactor": round(settings.edge_factor),
        **(adaption if trees else {}),
    }
