"""Members of a domain that can change places in any order without changing its score by the rules."""

from wordorder.numerics.kernels import Ints, int64, lean_kernel
from wordorder.ordering.scoring.tables import PLACE, PRECEDES, TABLES
from wordorder.ordering.search.lattice import IMPOSSIBLE, Scores


@lean_kernel
def hold_alike(scores: Scores, alike: Ints) -> None:
    """Hold such members in their listed order. `alike` gets each one's place among them, counted from 1."""
    for a in range(scores.size):  # meanwhile, it has the nearest earlier one
        alike[a] = a - 1
        while alike[a] >= 0 and not _are_alike(scores, a, int64(alike[a])):
            alike[a] -= 1
    for a in range(scores.size):
        earlier = alike[a]
        alike[a] = 1 if earlier < 0 else alike[earlier] + 1
        for description in range(len(scores.tables) if earlier >= 0 else 0):
            scores.tables[description, PRECEDES, a, earlier] = IMPOSSIBLE


@lean_kernel
def _are_alike(scores: Scores, a: int, b: int) -> bool:
    counts, tables = scores.counts, scores.tables
    if a == scores.anchor or b == scores.anchor:
        return False
    for row in range(len(counts.bounds)):
        if counts.subjects[row, a] != counts.subjects[row, b] or counts.counted[row, a] != counts.counted[row, b]:
            return False
    for description in range(len(tables)):
        for table in range(TABLES):
            own = tables[description, table]
            for other in range(scores.size if table != PLACE else 0):
                mirrored = a if other == b else other
                if other != a and (own[a, other] != own[b, mirrored] or own[other, a] != own[mirrored, b]):
                    return False
    return True
