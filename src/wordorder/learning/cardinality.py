"""Field cardinality (section 4.8): what each field held, and limits across neighbouring fields."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from wordorder.grammar.rules import Cardinality, Description, Field, PrecedenceTable
from wordorder.kernels import Longs
from wordorder.learning.tally import ACROSS, BOTH_AFTER, BOTH_BEFORE, Tally


def histogram(held: Longs, count: Longs) -> tuple[int, int, int]:
    """In how many domains there were none, one, or more."""
    none, one, more = np.bincount(np.minimum(held, 2), count, 3).astype(int).tolist()
    return none, one, more


def with_counts(description: Description, tally: Tally, factor: float) -> Description:
    """The description with the counts behind it. A cardinality has to hold in `factor` per cent of the cases."""
    size = len(description.elements)
    table, sides = tally.precedence_table(size), tally.side_counts(size).tolist()
    elements = tuple(
        replace(element, counts=tuple(own)) for element, own in zip(description.elements, sides, strict=True)
    )
    before, across, after = (tuple(map(tuple, table[part].tolist())) for part in (BOTH_BEFORE, ACROSS, BOTH_AFTER))
    fields = tuple(Field(_cardinality(counts, factor), counts) for counts in _field_counts(description, tally))
    return replace(
        description,
        elements=elements,
        count=int(tally.count.sum()),
        table=PrecedenceTable(before, across, after),
        fields=fields,
    )


def _field_counts(description: Description, tally: Tally) -> list[tuple[int, int, int]]:
    """Each member counts for the first field open to it, as in Algorithm 8."""
    spans = np.array([[element.before or (-1, -1), element.after or (-1, -1)] for element in description.elements])
    fields, domain = int(spans.max()) + 1, tally.of_member
    first = spans[tally.elements, (tally.offset > 0).astype(int), 0]
    reached = np.maximum.accumulate(domain * fields + np.maximum(first, 0))[first >= 0]
    cells, held = np.unique(reached, return_counts=True)
    counts = np.bincount(cells % fields * 2 + (held > 1), tally.count[cells // fields], 2 * fields).astype(int)
    return [(int(tally.count.sum()) - one - more, one, more) for one, more in counts.reshape(-1, 2).tolist()]


def _cardinality(counts: tuple[int, int, int], factor: float) -> Cardinality:
    none, one, more = counts
    if not one or 100 * one < factor * (one + more):
        return "*"
    return "1" if 100 * one >= factor * (none + one + more) else "?"
