"""What the data say of MaxEnt weights, as a grammar keeps it, and the criteria by which fits are compared."""

import math
from statistics import NormalDist

import msgspec

from wordorder.numerics.intervals import CONFIDENCE
from wordorder.text import counted


class Criteria(msgspec.Struct, frozen=True):
    """A fit's log-likelihood, its number of free parameters, and the sum of the frequencies."""

    log_likelihood: float
    parameters: int
    tokens: float

    @property
    def aic(self) -> float:
        """Akaike's information criterion."""
        return 2 * self.parameters - 2 * self.log_likelihood

    @property
    def aicc(self) -> float | None:
        """The same, corrected for a small sample. Too small a one has none."""
        spare = self.tokens - self.parameters - 1
        return self.aic + 2 * self.parameters * (self.parameters + 1) / spare if spare > 0 else None

    @property
    def bic(self) -> float:
        """The Bayesian information criterion."""
        return self.parameters * math.log(self.tokens) - 2 * self.log_likelihood


class Inference(Criteria, frozen=True):
    """Each weight's standard error, if it has one, and the weights that the data do not determine."""

    se: dict[str, float | None]
    undetermined: tuple[str, ...]
    from_counts: bool

    def interval(self, name: str, weight: float, lowest: float) -> tuple[float | None, float | None]:
        """Wald's interval, cut off at the lowest weight allowed."""
        if (error := self.se[name]) is None:
            return None, None
        reach = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) * error
        return max(weight - reach, lowest), weight + reach

    def notes(self, has_prior: bool) -> list[str]:
        """How to read the standard errors, and the criteria."""
        notes = [f"low and high bound a {CONFIDENCE:.0%} interval{', under the prior' * has_prior}."]
        if self.undetermined:
            rest = "Only the prior settles them." if has_prior else "Other weights fit just as well."
            notes.append(f"The data do not determine the weights of {', '.join(self.undetermined)}. {rest}")
        if unbounded := [name for name, error in self.se.items() if error is None and name not in self.undetermined]:
            notes.append(f"The likelihood has no peak in the weights of {', '.join(unbounded)}.")
        if not self.from_counts:
            notes.append("Some frequencies are no whole numbers. Errors and criteria hold only for counts.")
        small = "" if self.aicc is None else f", AICc {self.aicc:.2f}"
        size = f"{counted(self.parameters, 'parameter')} for {self.tokens:,.10g} token{'s' * (self.tokens != 1)}"
        return [*notes, f"{size}: AIC {self.aic:.2f}{small}, BIC {self.bic:.2f}."]
