"""A grammar at work on a corpus, shard by shard."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from wordorder.grammar.field_grammar import KIND, FieldGrammar
from wordorder.ordering.best import best_of
from wordorder.ordering.climbs import open_climbs
from wordorder.ordering.forest import Forest
from wordorder.ordering.unordered import CompiledGrammar, UnorderedTrees
from wordorder.output import PathLike
from wordorder.storage import GrammarFile
from wordorder.treebank.corpus import as_corpus

Result = TypeVar("Result")


def load(path: PathLike) -> FieldGrammar:
    """The grammar in a file."""
    return GrammarFile(path).decode_as(KIND, FieldGrammar)


class Shard:
    """Some trees with the climbs that are open to them and their best orders."""

    def __init__(self, trees: UnorderedTrees) -> None:
        self.trees = trees
        self.names: list[str] = trees.treebank.sentences["sent_id"].to_list()
        self.climbs = open_climbs(trees)
        self.best = best_of(trees, self.climbs)

    def forest(self, sentence: int) -> Forest:
        """All orders of a sentence."""
        return Forest(self.trees, self.climbs, sentence, self.best.landing)

    def best_nodes(self, sentence: int) -> list[int]:
        """A sentence's nodes in their best order."""
        first, end = self.trees.trees.starts[sentence : sentence + 2]
        return list(self.best.order[first:end].tolist())

    def best_log_weight(self, sentence: int) -> float:
        """The logarithm of the best order's weight, which is that of its climbs."""
        own = self.climbs.within(*self.trees.trees.starts[sentence : sentence + 2])
        return float(own.scores[self.best.landing[own.nodes] == own.sites].sum())


class Job:
    """A grammar, a corpus, and the relations whose order is kept."""

    def __init__(self, grammar: FieldGrammar, source: Any, keep: Collection[str] = ()) -> None:
        self.corpus = as_corpus(source)
        self.compiled = CompiledGrammar.of(grammar)
        self.keep = [name.strip() for name in (keep.split(",") if isinstance(keep, str) else keep) if name.strip()]

    def map(self, function: Callable[[Shard], Result], description: str) -> Iterator[Result]:
        """The function's result for each shard, on all cores."""
        return self.corpus.map(
            lambda shard: function(Shard(UnorderedTrees(self.compiled, shard, self.keep))), description
        )

    def shards(self, description: str) -> Iterator[Shard]:
        """The shards themselves."""
        return self.map(lambda shard: shard, description)
