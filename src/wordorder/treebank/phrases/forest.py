"""Phrase structures as one table with a row per node."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import polars as pl

from wordorder.treebank import limits
from wordorder.treebank.ancestry import Nodes, on_cycle
from wordorder.treebank.checks import SPLIT_IT, Faults, too_long
from wordorder.treebank.passages import Fault

Source = TypeVar("Source")

EMPTY = "--"
TOP = -1

_TEXT_COLUMNS = ("form", "lemma", "morphology", "label", "edge")


class PhraseTree(NamedTuple):
    """A sentence as a reader finds it. The nodes are its words in order, and then its phrases.

    The first three columns have an entry per word and the others one per node. A label is a tag or a category.
    """

    sent_id: str | None
    form: Sequence[str]
    lemma: Sequence[str]
    morphology: Sequence[str]
    label: Sequence[str]
    edge: Sequence[str]
    parent: Sequence[int]


_STAND_IN = PhraseTree(None, ["_"], [EMPTY], [EMPTY], [EMPTY], [EMPTY], [TOP])


@dataclass(frozen=True)
class Forest:
    """The phrase structures of a passage. `parent` is a forest over the rows of `nodes`, as `ancestry` takes it."""

    sentences: pl.DataFrame  # sent_id, line
    words: pl.DataFrame  # sentence, form, lemma, morphology
    nodes: pl.DataFrame  # sentence, label, edge, is_word
    parent: Nodes
    faults: Faults

    def phrases(self) -> pl.DataFrame:
        """A row per phrase that holds words: its sentence, category, edge label and the ids of all its words."""
        ids = self.words.select(pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over("sentence")).to_series().to_numpy()
        above = self.parent[np.flatnonzero(self.nodes["is_word"].to_numpy())]
        levels = []
        while len(above):
            inside = above < self.nodes.height
            above, ids = above[inside], ids[inside]
            levels.append(pl.DataFrame({"node": above, "words": ids}))
            above = self.parent[above]
        yields = pl.concat(levels).sort("node", "words").group_by("node", maintain_order=True).agg("words")
        described = self.nodes.select("sentence", pl.col("label").alias("category"), "edge")
        return described[yields["node"]].with_columns(yields["words"])


def gather(sources: Iterable[tuple[int, Source]], read_tree: Callable[[int, Source], PhraseTree]) -> Forest:
    """Read each sentence from its line and source. A broken one gets a fault, and a stand-in that keeps its number."""
    faults = Faults()
    columns: dict[str, list[str]] = {name: [] for name in _TEXT_COLUMNS}
    parents: list[int] = []
    sentences = []
    for number, (line, source) in enumerate(sources):
        try:
            tree = _within_limits(read_tree(line, source), line)
        except Fault as fault:
            tree, faults.of_sentence[number] = _STAND_IN, fault.with_traceback(None)
        for column, values in zip(columns.values(), tree[1:], strict=False):
            column += values
        parents += tree.parent
        sentences.append((tree.sent_id, line, len(tree.form), len(tree.parent)))
    schema = pl.Schema({"sent_id": pl.String(), "line": pl.Int64(), "words": pl.Int64(), "nodes": pl.Int64()})
    texts = {name: pl.Series(name, values, pl.String) for name, values in columns.items()}
    return _forest(pl.DataFrame(sentences, schema, orient="row"), texts, np.array(parents), faults)


def _within_limits(tree: PhraseTree, line: int) -> PhraseTree:
    if not tree.form:
        raise Fault(line, "the sentence has no words")
    if len(tree.form) > limits.WORDS_PER_SENTENCE:
        raise too_long(line)
    if len(tree.parent) - len(tree.form) > limits.PHRASES_PER_SENTENCE:
        raise Fault(line, f"the sentence has more than {limits.PHRASES_PER_SENTENCE:,} phrases", SPLIT_IT)
    return tree


def _forest(sentences: pl.DataFrame, texts: dict[str, pl.Series], parents: Nodes, faults: Faults) -> Forest:
    lines, words, nodes = (sentences[name].to_numpy() for name in ("line", "words", "nodes"))
    numbers = np.arange(sentences.height, dtype=np.uint32)
    sentence, first = np.repeat(numbers, nodes), np.repeat(np.cumsum(nodes) - nodes, nodes)
    top = len(parents)
    parent = np.append(np.where(parents == TOP, top, first + parents), top)
    cyclic = on_cycle(parent)
    faults.add(cyclic, sentence, lambda row: Fault(lines[sentence[row]], "a phrase of this sentence contains itself"))
    parent[:-1][cyclic] = top
    is_word = np.arange(top) - first < words[sentence]
    return Forest(
        sentences.select("sent_id", "line"),
        pl.DataFrame([pl.Series("sentence", np.repeat(numbers, words)), *map(texts.get, _TEXT_COLUMNS[:3])]),
        pl.DataFrame({"sentence": sentence, "label": texts["label"], "edge": texts["edge"], "is_word": is_word}),
        parent,
        faults,
    )
