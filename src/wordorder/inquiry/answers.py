"""The answer to a query."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from wordorder.features.of_pairs import OF_MEMBER, OF_PAIR, PairFeatures, is_number
from wordorder.features.pairs import PARTS
from wordorder.features.registry import REGISTRY
from wordorder.grammar.wording import class_name
from wordorder.inquiry.documents import described
from wordorder.inquiry.examples import Example
from wordorder.inquiry.predictors import MOST_PAIRS, predictors
from wordorder.inquiry.regression import Regression
from wordorder.numerics.intervals import CONFIDENCE, Share, clustered
from wordorder.render.figures import plots
from wordorder.render.tables import Cell, Report, Table
from wordorder.text import counted

LEAST_PAIRS = 10
_PLOTTED = 40
_FEATURE = re.compile(r"\b(first|second|head|difference)\.([\w.]+)(?:=(.*?)(?=$|, [\w.]+=| × ))?")
_CROSSING = re.compile(r":(?=\w+[.(=])")


@dataclass(frozen=True, repr=False)
class Answer(plots.Plotted):
    """How often `first` precedes `second`, what that depends on, and the sentences that show it.

    Attributes:
        by: for each breakdown, the columns of `pairs` that it crosses.
        model: the regression, if a formula was given.
        examples, counterexamples: short sentences with this order, and with the reverse.
        symmetric: the number of pairs left out because they fit the patterns either way round.
        hints: where the treebank mostly has another label than the one asked for.
    """

    first: str
    second: str
    under: str
    by: Mapping[str, Sequence[str]]
    found: PairFeatures
    dependents: Sequence[str]
    model: Regression | None
    examples: Sequence[Example]
    counterexamples: Sequence[Example]
    symmetric: int
    least: int
    hints: Sequence[str] = ()

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """A row per pair: `sentence`, `sent_id`, the three words' ids, `in_order`, all features and the `text`."""
        trees = self.found.features.trees
        names = [*self._named, *OF_PAIR, *self.found.unordered_names(PARTS)]
        names += [f"{part}.{name}" for part in PARTS for name in (*REGISTRY, *OF_MEMBER)]
        texts = pl.Series(trees.treebank.texts(), dtype=pl.String).gather(trees.sentence[self.found.pairs.head])
        return self.found.frame(list(dict.fromkeys(names))).with_columns(text=texts)

    @cached_property
    def predictors(self) -> pl.DataFrame:
        """The features that together tell the order, in the sequence of their choice, each with its `gain`."""
        sample = self.found.sampled(MOST_PAIRS)
        named = [it for it in self._named if not it.endswith(("side", "adjacent", "distance", *OF_MEMBER[1:]))]
        return predictors(sample, dict.fromkeys([*sample.unordered_names([*self.dependents, "head"]), *named]))

    @cached_property
    def share(self) -> Share:
        """The pairs in which `first` precedes `second`, of all pairs."""
        return next((share for _, share in self._grouped([])), Share(0, 0))

    @property
    def verdict(self) -> str:
        """The answer in a sentence."""
        share = self.share
        if not share.total:
            return f"{self.first} and {self.second} never stand under one head as two distinct kinds of word."
        low, high = share.interval()
        word = "Mostly" if low > 0.5 else "Mostly not" if high < 0.5 else "Undecided"
        if word != "Undecided" and share.hits in (0, share.total):
            word = "Always" if share.hits else "Never"
        return (
            f"{word}: {self._claim('precedes')} in {share.hits:,} of {counted(share.total, 'pair')}, "
            f"{share.value:.1%} ({CONFIDENCE:.0%} interval: {low:.1%} to {high:.1%})."
        )

    def breakdown(self, by: str, least: int = 1) -> list[tuple[str, Share]]:
        """The share for each value of a breakdown, the most frequent first. Values under `least` pairs are pooled."""
        return self._grouped(self.by[by], least)

    def shares(self, least: int = 1) -> list[tuple[str, Share]]:
        """The share of all pairs, and then those of every breakdown."""
        return [*self._grouped([]), *(row for by in self.by for row in self.breakdown(by, least))]

    def named_pairs(self, columns: Sequence[str]) -> pl.DataFrame:
        """A row per pair, with the `name` of the row of counts that it belongs to where these columns are crossed."""
        parts = [pl.lit(f"{it}=") + pl.col(it).cast(pl.String).replace("", "-") for it in columns] or [pl.lit("all")]
        frame = self.found.frame(list(dict.fromkeys([*columns, "document"])))
        return frame.with_columns(name=pl.concat_str(parts, separator=", "))

    def tables(self) -> Sequence[Table]:
        parts = [
            self._coefficients(self.model) if self.model else self._predictors(),
            _listed("Counterexamples", self.counterexamples),
            _listed("Examples", self.examples),
        ]
        return [self._counts(), *(table for table in parts if table.rows)]

    def plot(self) -> plots.Plot:
        """The model's estimates, or else the shares, with their intervals."""
        claim = self._claim("precedes", plain=True)
        if not self.model:
            shares = [(self._plain(name), share) for name, share in self.shares(self.least)[:_PLOTTED]]
            return plots.share_plot(self._question(), shares, claim)
        terms = self.model.coefficients[1:].select("term", "estimate", "low", "high").rows()
        rows = [[plots.Estimate(self._plain(term), it, low, high, f"{it:z.2f}")] for term, it, low, high in terms]
        return plots.interval_plot(self._question(), rows, f"log odds that {claim}")

    def to_json(self, **more: object) -> str:
        if self.model:
            coefficients = {row.pop("term"): row for row in self.model.coefficients.to_dicts()}
            more |= {"coefficients": coefficients, "deviations": self.model.deviations, "fit": self.model.fit}
        return super().to_json(**more)

    def to_latex(self) -> str:
        """The counts and the model, with plain labels. `to_gb4e` has the sentences."""
        return Report([self._counts(self.least), *map(self._coefficients, filter(None, [self.model]))]).to_latex()

    def to_pairs(self) -> str:
        """`pairs` as CSV."""
        return Table("", self.pairs.columns, self.pairs.rows()).to_csv()

    def to_gb4e(self) -> str:
        """The counterexamples for LaTeX's gb4e package."""
        return "\n\n".join(example.to_gb4e() for example in self.counterexamples)

    def to_forest(self) -> str:
        """The counterexamples for LaTeX's forest package."""
        return "\n\n".join(example.to_forest() for example in self.counterexamples)

    @property
    def _named(self) -> list[str]:
        return [name for names in self.by.values() for name in names]

    def _grouped(self, columns: Sequence[str], least: int = 1) -> list[tuple[str, Share]]:
        frame = self.named_pairs(columns)
        rare = pl.len().over("name") < least
        rare &= pl.col("name").filter(rare).n_unique() > 1
        frame = frame.with_columns(
            rare=rare, name=pl.when(rare).then(pl.lit(f"others, under {least} each")).otherwise("name")
        )
        order = [pl.when(~pl.col("rare")).then(it) for it in columns if all(map(is_number, columns))]
        frame = frame.sort("rare", *order, -pl.len().over("name").cast(int), "name")
        return list(clustered(frame.with_columns(hits="in_order", size=1), "name").items())

    def _words(self, plain: bool) -> list[str]:
        """What to call the two words, and their head."""
        names = self.found.features.trees.scheme.names if plain else {}
        texts = [self.first, self.second, self.under or "head"]
        words = [names.get(it, it) for it in texts]
        words = [words[2] if it == "head" and plain else it for it in words]
        return [f"alphabetically earlier {words[0]}", f"later {words[0]}", words[2]] if words[0] == words[1] else words

    def _claim(self, verb: str, plain: bool = False) -> str:
        return f" {verb} ".join(self._words(plain)[:2])

    def _question(self, plain: bool = False) -> str:
        under = self._words(plain)[2]
        is_said = not self.under or under in self._words(plain)[:2]
        where = under if under.lower().startswith("in ") else f"under {under}"
        return f"Does {self._claim('precede', plain)}{'' if is_said else f' {where}'}?"

    def _plain(self, label: str) -> str:
        """A label with its features in the words of a paper."""
        words = dict(zip(PARTS, self._words(plain=True), strict=True)) | {"difference": "difference"}

        def worded(found: re.Match[str]) -> str:
            part, name, value = found.groups()
            if value is not None:
                name = class_name({name: ("" if value == "-" else value,)}, self.found.features.trees.scheme)
            return f"{words[part]}: {name}"

        return _FEATURE.sub(worded, _CROSSING.sub(" × ", label))

    def _counts(self, least: int = 1) -> Table:
        rows: list[Sequence[Cell]] = [
            (name, it.total, it.hits, it.total - it.hits, *(100 * value for value in (it.value, *it.interval())))
            for name, it in self.shares(least)
        ]
        notes = [self.verdict, *self.hints] + [f"Intervals allow for {described(self.found.origins)}."] * bool(rows)
        if self.symmetric:
            notes.append(f"Left out: {counted(self.symmetric, 'pair')} in which both words fit both patterns.")
        plain = {str(row[0]): self._plain(str(row[0])) for row in rows} | {self._question(): self._question(plain=True)}
        plain[self.verdict] = self.verdict.replace(self._claim("precedes"), self._claim("precedes", plain=True))
        columns = ("where", "pairs", "precedes", "follows", "precedes %", "low %", "high %")
        return Table(self._question(), columns, rows, notes, decimals=1, plain=plain)

    def _coefficients(self, model: Regression) -> Table:
        title, terms = f"Log odds that {self._claim('precedes')}", model.coefficients
        plain = {it: self._plain(it) for it in terms["term"]} | {"odds_ratio": "OR", "se": "SE"}
        plain[title] = f"Log odds that {self._claim('precedes', plain=True)}"
        formats = {"odds_ratio": ".3g", "z": "z.2f", "p": ".2g"}
        return Table(title, terms.columns, terms.rows(), model.notes, formats=formats, plain=plain)

    def _predictors(self) -> Table:
        rows = [(it, 100 * gain, _telling(**up), _telling(**down)) for it, gain, up, down in self.predictors.rows()]
        note = "Gain is the share of the uncertainty that a feature removes beyond those above, on held-out documents."
        notes = [note] + [f"Found in a sample of up to {MOST_PAIRS:,} pairs."] * (self.share.total > MOST_PAIRS)
        columns = ("feature", "gain %", "precedes most with", "precedes least with")
        return Table("What predicts the order", columns, rows, notes, decimals=1)


def _telling(value: str, forward: int, backward: int) -> str:
    return f"{value or '-'} ({forward:,} of {forward + backward:,})"


def _listed(title: str, examples: Sequence[Example]) -> Table:
    return Table(title, ("sentence", "sent_id"), [(it.text, it.sentence.sent_id) for it in examples])
