"""The corpus instances behind a cell of a precedence table."""

from __future__ import annotations

import numpy as np
import polars as pl

from wordorder.analysis.matching import Matching
from wordorder.grammar.rules import SIDES, Side


def cell_instances(
    matching: Matching, description: int, first: int, second: int, side: Side | None = None
) -> pl.DataFrame:
    """A row for each time that element `first` precedes `second` under a description, on one side or anywhere.

    The columns are `sentence` (its index), `sent_id`, and the id and form of `head`, `first` and `second`.
    """
    trees, domains = matching.applied.features.trees, matching.domains
    start = matching.applied.tables.element_starts[description]

    def members(element: int, name: str) -> pl.DataFrame:
        found = np.flatnonzero(matching.row == start + element)
        if side:
            found = found[
                (matching.side[found] == SIDES.index(side)) & (found != matching.anchors[matching.of_member[found]])
            ]
        return pl.DataFrame({"head": domains.heads[matching.of_member[found]], name: domains.nodes[found]})

    pairs = members(first, "first").join(members(second, "second"), "head").filter(pl.col("first") < pl.col("second"))
    pairs = pairs.sort(pl.all())
    sentence = trees.sentence[pairs["head"].to_numpy()]
    columns = {"sentence": pl.Series(sentence), "sent_id": trees.treebank.sentences["sent_id"].gather(sentence)}
    for name in pairs.columns:
        columns[name] = trees.words["id"].gather(pairs[name])
        columns[f"{name}_form"] = trees.words["form"].gather(pairs[name]).cast(pl.String)
    return pl.DataFrame(columns)
