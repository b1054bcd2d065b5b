"""How long a gradual learner runs and how large its steps are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wordorder.errors import InputError

_CURVE_POINTS = 100
_LONGEST_STRETCH = 100_000  # compiled code cannot be interrupted, so it hands back this often


@dataclass(frozen=True)
class PlasticitySchedule:
    """`steps` data in equal `stages`; the plasticity is multiplied by `decay` after each (Boersma and Hayes 2001).

    The size of each update is drawn around the plasticity, with a relative standard deviation of `spreading`.
    """

    steps: int = 400_000
    plasticity: float = 1.0
    decay: float = 0.1
    stages: int = 4
    spreading: float = 0.1

    def __post_init__(self) -> None:
        if self.steps < 0 or not 1 <= self.stages <= 1000:
            raise InputError("a schedule needs 0 or more steps, in 1 to 1,000 stages")
        if not (0 < self.plasticity < math.inf and 0 < self.decay <= 1 and 0 <= self.spreading <= 1):
            raise InputError("the plasticity must be above 0, its decay above 0 and at most 1, its spreading 0 to 1")

    def stretches(self) -> Iterator[tuple[int, float]]:
        """The schedule as about a hundred pairs (steps, plasticity); a learning curve gets a point after each."""
        per_stage = max(_CURVE_POINTS // self.stages, self.steps // self.stages // _LONGEST_STRETCH, 1)
        count = per_stage * self.stages
        ends = (-(-self.steps * stretch // count) for stretch in range(count + 1))
        for stretch, (start, end) in enumerate(pairwise(ends)):
            if end > start:
                yield end - start, self.plasticity * self.decay ** (stretch // per_stage)
