"""A grammar: a value for each constraint, the model that reads the values, and how they were learned."""

import math
import statistics
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self, cast

import msgspec
from msgspec.structs import replace

from wordorder.errors import InputError, chosen, known_options_only
from wordorder.grammar import storage
from wordorder.ot.inference import Inference
from wordorder.output import PathLike, writing
from wordorder.render.figures.plots import Plot, Plotted
from wordorder.render.figures.ranking import ranking_scale
from wordorder.render.tables import Cell, Table
from wordorder.text import counted

KIND = "ot"

RANKING, HARMONY, SOFTMAX = range(3)


class DecisionModel(NamedTuple):
    """How values pick a winner. A weight is its noisy value, or the exponential of that, and at least `floor`."""

    title: str
    noisy_title: str
    decision: int
    exponential: bool = False
    floor: float = -math.inf

    @property
    def usual_noise(self) -> float:
        """The evaluation noise where none is asked for."""
        return 0.0 if self.decision == SOFTMAX else 2.0


MODELS = {
    "ot": DecisionModel("Strict OT", "Stochastic OT", RANKING),
    "hg": DecisionModel("Harmonic Grammar", "Noisy Harmonic Grammar", HARMONY),
    "maxent": DecisionModel("MaxEnt", "Noisy MaxEnt", SOFTMAX),
    "linear-ot": DecisionModel("Linear OT", "Noisy Linear OT", HARMONY, floor=0.0),
    "positive-hg": DecisionModel("Positive HG", "Noisy Positive HG", HARMONY, floor=1.0),
    "exponential-hg": DecisionModel("Exponential HG", "Noisy Exponential HG", HARMONY, exponential=True),
    "exponential-maxent": DecisionModel("Exponential MaxEnt", "Noisy Exponential MaxEnt", SOFTMAX, exponential=True),
}

HIGHEST_EXPONENT = 600.0  # leaves room for noise and marks below the largest floating-point number

_STRATUM_DISTANCE = 20.0  # so far apart that the usual noise never swaps two strata


class CurvePoint(msgspec.Struct, frozen=True, omit_defaults=True):
    """The values after `step` data or iterations.

    A gradual learner adds its plasticity and its share of errors since the last point, a batch learner the likelihood.
    """

    step: int
    values: tuple[float, ...]
    plasticity: float | None = None
    error_rate: float | None = None
    log_likelihood: float | None = None


def curve_of(path: Iterable[tuple[tuple[float, ...], float]]) -> tuple[CurvePoint, ...]:
    """The learning curve of a batch learner, from the values and the log-likelihood at each iteration."""
    return tuple(CurvePoint(step, values, log_likelihood=value) for step, (values, value) in enumerate(path))


class Grammar(msgspec.Struct, Plotted, frozen=True):
    """Ranking values or weights, in the sequence of `constraints`.

    `noise` is the standard deviation of the evaluation noise. Without noise, constraints of equal value are freely
    ranked, or their marks are added up if `pooled`. `fixed` holds pairs (higher, lower) that learning keeps apart.
    `plasticities` (a factor for each constraint) and `leak` are Praat's. `runs` holds the last point of every run.
    `inference` comes from the maxent learner.
    """

    constraints: tuple[str, ...]
    values: tuple[float, ...]
    model: str = "ot"
    noise: float = 2.0
    pooled: bool = False
    fixed: tuple[tuple[str, str], ...] = ()
    plasticities: tuple[float, ...] = ()
    leak: float = 0.0
    settings: dict[str, str | int | float | bool | None] = {}
    curve: tuple[CurvePoint, ...] = ()
    runs: tuple[CurvePoint, ...] = ()
    inference: Inference | None = None

    def __post_init__(self) -> None:
        chosen(self.model, MODELS, "model")
        size = len(self.constraints)
        rows = [self.values, self.plasticities or self.values, *(point.values for point in self.curve + self.runs)]
        if len(set(self.constraints)) < size or any(len(row) != size for row in rows):
            raise InputError("a grammar needs constraints with different names, and one value for each")
        if not all(map(math.isfinite, (*self.values, *self.plasticities, self.leak, self.noise))) or self.noise < 0:
            raise InputError("a grammar's values must be finite numbers, and its noise at least 0")
        if self.inference and set(self.inference.se) != set(self.constraints):
            raise InputError("a grammar's standard errors must be those of its constraints")
        for pair in self.fixed:
            for name in pair:
                chosen(name, self.constraints, "constraint")

    @classmethod
    @known_options_only
    def from_values(cls, values: dict[str, float], model: str = "ot", noise: float | None = None) -> Self:
        """A grammar with these ranking values or weights. The noise is 2 unless given, and 0 for MaxEnt."""
        noise = MODELS[chosen(model, MODELS, "model")].usual_noise if noise is None else noise
        return cls(tuple(values), tuple(map(float, values.values())), model, float(noise))

    @classmethod
    def from_ranking(cls, *strata: str | Sequence[str]) -> Self:
        """A strict ranking from the top down; each stratum is a constraint, or several that are freely ranked."""
        groups = [[stratum] if isinstance(stratum, str) else stratum for stratum in strata]
        depths = [depth for depth, group in enumerate(groups) for _ in group]
        return cls.from_depths([name for group in groups for name in group], depths)

    @classmethod
    def from_depths(cls, constraints: Sequence[str], depths: Sequence[int]) -> Self:
        """A strict ranking, given each constraint's stratum from 0 at the top."""
        return cls(tuple(constraints), tuple(100.0 - _STRATUM_DISTANCE * depth for depth in depths), noise=0.0)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """The grammar that `save` stored, or the ranking of a clause grammar."""
        return cls.from_file(storage.GrammarFile(path))

    @classmethod
    def from_file(cls, file: storage.GrammarFile) -> Self:
        """The grammar in a file that has been read."""
        if file.kind == "clauses":
            return cast(Self, file.decode(_WithRanking).ranking)
        record = file.decode_as(KIND, cast(Any, dict[str, Any]))
        try:
            return msgspec.convert(record | {"values": [record["values"][name] for name in record["constraints"]]}, cls)
        except (ValueError, LookupError, TypeError) as error:
            raise file.damaged(f"its constraints or values make no sense: {error}") from error

    def save(self, path: PathLike) -> None:
        """Store the grammar with its learning curve."""
        with writing(path, format="json") as stream:
            stream.write(storage.encode(KIND, cast(Any, self.record())))

    def record(self) -> dict[str, Any]:
        """The grammar as plain values, as it is stored. There `values` goes from each name to its value."""
        record = msgspec.to_builtins(self, enc_hook=lambda scalar: scalar.item())  # NumPy's numbers and strings
        return dict(record, values=dict(zip(record["constraints"], record["values"], strict=True)))

    @property
    def title(self) -> str:
        """The model's name in the literature."""
        return MODELS[self.model].noisy_title if self.noise else MODELS[self.model].title

    @property
    def value_name(self) -> str:
        """What its numbers are called."""
        return "ranking value" if MODELS[self.model].decision == RANKING else "weight"

    @property
    def by_name(self) -> dict[str, float]:
        """Each constraint's value, from the highest down."""
        return dict(sorted(zip(self.constraints, self.values, strict=True), key=lambda item: -item[1]))

    @property
    def strata(self) -> list[list[str]]:
        """The constraints from the highest down, those of equal value together."""
        strata: dict[float, list[str]] = {}
        for name, value in self.by_name.items():
            strata.setdefault(value, []).append(name)
        return list(strata.values())

    @property
    def ranking(self) -> str:
        """The strata on one line: A >> {B, C}."""
        return " >> ".join(map(braced, self.strata))

    @property
    def learning_curve(self) -> Table:
        """A row for each point of the curve."""
        return self._points("Learning curve", self.curve)

    @property
    def all_runs(self) -> Table:
        """A row for each run, with the values at which it ended."""
        return self._points("Runs", self.runs)

    def restricted(self, constraints: Sequence[str]) -> Self:
        """The grammar of just these constraints, in this sequence."""
        if tuple(constraints) == self.constraints:
            return self
        place = {name: column for column, name in enumerate(self.constraints)}
        if missing := [name for name in constraints if name not in place]:
            remedy = "Give tableaux with the constraints that the grammar was made for."
            raise InputError(f"the grammar has no value for the constraint {missing[0]!r}", remedy)

        def kept(values: Sequence[float]) -> tuple[float, ...]:
            return tuple(values[place[name]] for name in constraints if values)

        priors = {name: str(self.settings.get(name, "")).split() for name in ("mu", "sigma")}
        priors = {name: [each[place[it]] for it in constraints] for name, each in priors.items() if len(each) > 1}
        return replace(
            self,
            settings=self.settings | {name: " ".join(each) for name, each in priors.items()},
            constraints=tuple(constraints),
            values=kept(self.values),
            plasticities=kept(self.plasticities),
            fixed=tuple(pair for pair in self.fixed if set(pair) <= set(constraints)),
            curve=tuple(replace(point, values=kept(point.values)) for point in self.curve),
            runs=tuple(replace(point, values=kept(point.values)) for point in self.runs),
            inference=self.inference if len(constraints) == len(self.constraints) else None,
        )

    def plot(self) -> Plot:
        """The constraints on their scale."""
        return ranking_scale(self.by_name, self.noise, self.value_name, {})

    def tables(self) -> Sequence[Table]:
        title = f"{self.title}, {counted(len(self.constraints), 'constraint')}"
        title += f", noise {self.noise:g}" if self.noise else ""
        is_ranking = MODELS[self.model].decision == RANKING
        columns = ["constraint", "value" if is_ranking else "weight"]
        rows: dict[str, list[Cell]] = {name: [name, value] for name, value in self.by_name.items()}
        notes = []
        if is_ranking and not self.noise:
            notes.append(self.ranking)
        if self.inference:
            columns += ["se", "low", "high"]
            lowest = -math.inf if self.settings.get("negative") else 0.0
            for name, weight in self.by_name.items():
                rows[name] += [self.inference.se[name], *self.inference.interval(name, weight, lowest)]
            notes += self.inference.notes("sigma" in self.settings)
            if len(self.runs) > 1:
                alike = sum(abs((run.log_likelihood or 0) - self.inference.log_likelihood) < 0.01 for run in self.runs)
                notes.append(f"The best of {len(self.runs)} runs, of which {alike} reached this likelihood.")
        elif len(self.runs) > 1:
            columns += ["mean", "sd", "min", "max"]
            for name, *ends in zip(self.constraints, *(run.values for run in self.runs), strict=True):
                rows[name] += [statistics.fmean(ends), statistics.stdev(ends), min(ends), max(ends)]
            notes.append(f"The best of {len(self.runs)} runs, beside the spread of all, which is no standard error.")
        return [Table(title, columns, list(rows.values()), notes)]

    def _points(self, title: str, points: Sequence[CurvePoint]) -> Table:
        batch = any(point.log_likelihood is not None for point in points)
        measures = ["log_likelihood"] if batch else ["plasticity", "error_rate"]
        rows = [[point.step, *(getattr(point, name) for name in measures), *point.values] for point in points]
        return Table(title, ["step", *measures, *self.constraints], rows)

    def __repr__(self) -> str:
        return str(self)


class _WithRanking(msgspec.Struct):
    ranking: Grammar


def braced(names: Sequence[str]) -> str:
    """One constraint as it is, several in braces."""
    return names[0] if len(names) == 1 else "{" + ", ".join(names) + "}"
