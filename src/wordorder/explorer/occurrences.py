"""Where a treebank has cases of a grammar's descriptions and table cells.

Shards are matched one at a time and only a few small columns are kept, because a matching of the whole treebank
would take most of the explorer's memory.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from wordorder.analysis.matching import Matching
from wordorder.grammar.rules import SIDES, Side

_ANCHOR = len(SIDES)


class Occurrences(NamedTuple):
    """Three frames with a `sentence` and word ids.

    Attributes:
        domains: each `head` with its `description`, its number of `members`, and whether it is `violated`.
        members: each `word` under a `head`, with its `description`, `element` and `side`.
        climbs: each `word` that has climbed, with its own `governor`.
    """

    sentences: int
    domains: pl.DataFrame
    members: pl.DataFrame
    climbs: pl.DataFrame

    @staticmethod
    def of(matching: Matching) -> Occurrences:
        """Those of one shard."""
        trees, domains = matching.applied.features.trees, matching.domains
        ids, heads = trees.words["id"].to_numpy().astype(np.int16), domains.heads
        own = pl.DataFrame(
            {
                "sentence": trees.sentence[heads],
                "head": ids[heads],
                "description": matching.description.astype(np.int16),
            }
        )
        side = matching.side.astype(np.int8)
        side[matching.anchors] = _ANCHOR
        climbed = np.flatnonzero(domains.landing != trees.parent)
        return Occurrences(
            len(trees.treebank),
            own.with_columns(members=np.diff(domains.starts), violated=matching.violated),
            own[matching.of_member].with_columns(
                word=ids[domains.nodes], element=matching.element.astype(np.int16), side=side
            ),
            pl.DataFrame(
                {"sentence": trees.sentence[climbed], "word": ids[climbed], "governor": ids[trees.parent[climbed]]}
            ),
        )

    @staticmethod
    def concat(parts: Iterable[Occurrences]) -> Occurrences:
        """Those of shards that follow each other."""
        shifted, sentences = [], 0
        for size, *frames in parts:
            shifted.append([frame.with_columns(pl.col("sentence") + sentences) for frame in frames])
            sentences += size
        return Occurrences(sentences, *(pl.concat(frames, rechunk=True) for frames in zip(*shifted, strict=True)))

    def pairs(self, description: int, first: int, second: int, side: Side | None) -> pl.DataFrame:
        """The `sentence`, `head`, `first` and `second` of each case in which one element precedes another."""
        there = (pl.col("description") == description) & (pl.col("side") == SIDES.index(side) if side else True)
        one, other = (
            self.members.lazy().filter(there, element=element).select("sentence", "head", pl.col("word").alias(name))
            for name, element in (("first", first), ("second", second))
        )
        joined = one.join(other, ["sentence", "head"], maintain_order="left_right")
        return joined.filter(pl.col("first") < pl.col("second")).collect()
