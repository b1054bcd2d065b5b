"""The measures as tables and plots."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from statistics import mean

from wordorder.evaluation.gold import Gold
from wordorder.evaluation.measuring import Agreement, Measures
from wordorder.evaluation.order_quality import LONGEST, SHORTEST
from wordorder.evaluation.results import table_of
from wordorder.evaluation.runs import Study, table_size
from wordorder.grammar.rules import Description
from wordorder.numerics.intervals import Share
from wordorder.render.figures.plots import Plot, line_plot, share_plot
from wordorder.render.tables import Cell, Table
from wordorder.text import counted

Row = dict[str, Cell]
Measure = Callable[[Measures], float | None]

REPRESENTATIVE_HEADS = 6

SIZES: dict[str, Callable[[Description], int]] = {"table size": table_size, "fields": lambda it: len(it.fields)}


def _total(size: str, scores: Measures) -> int:
    return sum(map(SIZES[size], scores.run.grammar.rules.descriptions))


TOTAL_SIZES: dict[str, Measure] = {size: partial(_total, size) for size in SIZES}
PERCENTAGES: dict[str, Measure] = {
    "node recall": lambda it: it.recall.overall.node_recall,
    "without trivial": lambda it: it.recall.overall.domain_recall,
    "sentence recall": lambda it: it.recall.sentence_recall,
    "disturbed refused": lambda it: it.recall.overall.disturbed_refused,
    "pairs right": lambda it: it.recall.pairs_right,
}


def of_study(scores: Iterable[Measures], study: Study, name: str | None = None) -> list[Measures]:
    """The scores of one study, or of one grammar in it."""
    return [it for it in scores if it.run.study == study and name in (None, it.run.name)]


def curves(scores: Sequence[Measures], names: Iterable[str]) -> dict[str, list[Measures]]:
    """For each name, its grammars from the smallest share of the corpus to the whole."""
    return {name: of_study(scores, "curve", name) + of_study(scores, "whole", name) for name in names}


def bracket_recall(scores: Measures) -> float | None:
    """That of the fields, if there was a gold corpus."""
    return scores.brackets["fields"].recall if scores.brackets else None


def summary(whole: Sequence[Measures]) -> Table:
    """Recall, with tightness beside it."""
    rows: list[Row] = [{"grammar": it.run.name, **_percentages(it), **_as_generator(it)} for it in whole]
    recall, permitted = whole[0].recall, whole[0].permitted
    notes = [
        f"Per cent of {counted(recall.counts['sentences'], 'sentence')} with {counted(recall.overall.nodes, 'word')}, "
        f"and of {counted(recall.counts['moves'], 'copy', 'copies')} with one member moved.",
        "A pair is right if the real sentence is accepted and its disturbed copy refused.",
    ]
    if len(sizes := {it.run.sentences for it in whole}) == 1 and 0 not in sizes:  # a sketch does not say
        notes.insert(0, f"Learned from {counted(sizes.pop(), 'sentence')}.")
    if permitted:
        notes.append(
            f"Orders: the median number permitted, of {permitted.permutations:,.0f} permutations, "
            f"in {counted(permitted.sentences, 'sentence')} of {SHORTEST} to {LONGEST} words."
        )
    return table_of("Recall and tightness", rows, *notes)


def by_head(whole: Sequence[Measures]) -> Table:
    """Recall and tightness for each head class, the most frequent first."""
    rows: list[Row] = [
        {
            "grammar": it.run.name,
            "head class": head,
            "nodes": nodes.nodes,
            "not trivial": nodes.domains,
            "node recall": nodes.node_recall,
            "without trivial": nodes.domain_recall,
            "disturbed refused": nodes.disturbed_refused,
        }
        for it in whole
        for head, nodes in it.recall.commonest_heads
    ]
    return table_of("By head class", rows)


def brackets(whole: Sequence[Measures], gold: Gold) -> Table:
    """The PARSEVAL measures."""
    rows: list[Row] = [
        {
            "grammar": it.run.name,
            "brackets": view,
            "found": own.found,
            "recall": own.recall,
            "precision": own.precision,
            "F1": own.f1,
            "crossing": own.crossing,
            "uncrossed sentences": own.uncrossed,
        }
        for it in whole
        for view, own in it.brackets.items()
    ]
    note = (
        f"Unlabelled, against {counted(len(gold.brackets), 'gold bracket')} in {counted(len(gold.trees), 'sentence')}."
    )
    without_tree = gold.sentences - len(gold.trees)
    left_out = [f"Left out for want of a tree: {counted(without_tree, 'gold sentence')}."] if without_tree else []
    return table_of("Brackets", rows, note, *left_out)


def curve_table(by_name: Mapping[str, Sequence[Measures]]) -> Table:
    """Each measure at each corpus size."""
    rows: list[Row] = [
        {
            "grammar": name,
            "sentences": it.run.sentences,
            **_percentages(it),
            "bracket recall": bracket_recall(it),
            **_sizes(it),
        }
        for name, curve in by_name.items()
        for it in curve
    ]
    return table_of("Learning curve", rows, "Table size and fields are summed over all descriptions.")


def part_table(scores: Sequence[Measures]) -> Table:
    """Each measure for each disjoint part."""
    parts = of_study(scores, "part")
    rows: list[Row] = [
        {"grammar": name, "part": number, "sentences": it.run.sentences, **_percentages(it), **_sizes(it)}
        for name in dict.fromkeys(it.run.name for it in parts)
        for number, it in enumerate(of_study(parts, "part", name), 1)
    ]
    return table_of("Disjoint parts", rows)


def stability(scores: Sequence[Measures], agreement: Mapping[str, Agreement]) -> Table:
    """How far the grammars of disjoint parts agree."""
    rows: list[Row] = [
        {
            "grammar": name,
            "parts": len(parts),
            "sentences each": parts[0].run.sentences,
            "agreement": own.both,
            "on real": own.real,
            "on disturbed": own.disturbed,
            "fields vary by": field_variation(parts),
        }
        for name, own in agreement.items()
        for parts in [of_study(scores, "part", name)]
    ]
    return table_of(
        "Stability",
        rows,
        "Agreement: the per cent of held-out domains, half real and half disturbed, with one verdict from two parts.",
        f"Fields vary by: half their range in per cent of their mean, in the {REPRESENTATIVE_HEADS} most frequent "
        "descriptions that all parts have.",
    )


def shared_descriptions(parts: Sequence[Measures]) -> dict[str, list[Description]]:
    """The most frequent descriptions that all the grammars have, each as it is in each of them."""
    by_label = [{it.label: it for it in part.run.grammar.rules.descriptions if it.count} for part in parts]
    shared = {name: [own[name] for own in by_label] for name in by_label[0] if all(name in own for own in by_label)}
    return dict(sorted(shared.items(), key=lambda item: -sum(it.count for it in item[1]))[:REPRESENTATIVE_HEADS])


def field_variation(parts: Sequence[Measures]) -> float | None:
    """The plus or minus per cent of Figure 6.7."""
    sizes = [[len(it.fields) for it in same] for same in shared_descriptions(parts).values()]
    return mean(50 * (max(own) - min(own)) / mean(own) for own in sizes) if sizes else None


def summary_plot(whole: Sequence[Measures], title: str = "Recall and tightness") -> Plot:
    """Sentence recall above the disturbed domains that are refused."""
    rows = []
    for it in whole:
        counts, nodes = it.recall.counts, it.recall.overall
        rows.append((f"{it.run.name}: real sentences accepted", it.recall.sentence_recall, counts["sentences"]))
        rows.append((f"{it.run.name}: disturbed domains refused", nodes.disturbed_refused, counts["moves"]))
    return _percentage_plot(title, rows, "with 95% intervals")


def head_plot(whole: Sequence[Measures], title: str = "By head class") -> Plot:
    """Node recall without trivial nodes."""
    rows = [
        (f"{head}, {it.run.name}" if len(whole) > 1 else head, nodes.domain_recall, nodes.domains)
        for it in whole
        for head, nodes in it.recall.commonest_heads
    ]
    return _percentage_plot(title, rows, "node recall without trivial nodes")


def bracket_plot(whole: Sequence[Measures], title: str = "Brackets") -> Plot:
    """Bracket recall and precision."""
    rows = [
        (f"{it.run.name}: {name} of {view}", value, total)
        for it in whole
        for view, own in it.brackets.items()
        for name, value, total in (("recall", own.recall, own.gold), ("precision", own.precision, own.found))
    ]
    return _percentage_plot(title, rows, "unlabelled brackets")


def _percentage_plot(title: str, rows: Iterable[tuple[str, float | None, int]], axis: str) -> Plot:
    """A row for each label with its per cent of so many cases, unless nothing was counted."""
    shares = [(label, Share(value * cases / 100, cases)) for label, value, cases in rows if value is not None]
    return share_plot(title, shares, axis, in_per_cent=True)


def curve_plot(
    title: str, by_name: Mapping[str, Sequence[Measures]], measures: Mapping[str, Measure], axis: str
) -> Plot:
    """Measures over a logarithmic axis of corpus sizes."""
    series = {
        ", ".join([name] * (len(by_name) > 1) + [what] * (len(measures) > 1)) or name: [
            (it.run.sentences, value) for it in curve if (value := measure(it)) is not None
        ]
        for name, curve in by_name.items()
        for what, measure in measures.items()
    }
    return line_plot(title, series, "training sentences", axis, log_x=True)


def part_plot(title: str, by_name: Mapping[str, Sequence[Measures]]) -> Plot:
    """The number of fields of the most frequent descriptions in each part."""
    series = {
        f"{head}, {name}" if len(by_name) > 1 else head: [(number, len(it.fields)) for number, it in enumerate(same, 1)]
        for name, parts in by_name.items()
        for head, same in shared_descriptions(parts).items()
    }
    return line_plot(title, series, "part", "fields")


def _percentages(scores: Measures) -> Row:
    return {name: measure(scores) for name, measure in PERCENTAGES.items()}


def _as_generator(scores: Measures) -> Row:
    row: Row = {"orders": round(scores.permitted.orders) if scores.permitted else None}
    return {**row, "BLEU": scores.quality.bleu, "exact": scores.quality.exact} if scores.quality else row


def _sizes(scores: Measures) -> Row:
    return {
        "descriptions": len(scores.run.grammar.rules.descriptions),
        **{name: size(scores) for name, size in TOTAL_SIZES.items()},
    }
