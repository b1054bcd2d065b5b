"""The Python API for field grammars. Each method imports what it needs, so that loading and showing are quick."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from wordorder.grammar.field_grammar import KIND, FieldGrammar
from wordorder.grammar.overview import overview
from wordorder.output import PathLike, writing
from wordorder.progress import note
from wordorder.storage import GrammarFile
from wordorder.tables import Printable, Report, Table, counted

if TYPE_CHECKING:
    import polars as pl

    from wordorder.analysis.analyses import Analysis
    from wordorder.analysis.applying import Applier
    from wordorder.analysis.violations import Violations
    from wordorder.figures.notebooks import Figures
    from wordorder.grammar.rules import Description, Rules, Side
    from wordorder.ordering import Judgements, OrderCount, Orders
    from wordorder.treebank.table import Treebank


class Grammar(Printable):
    """A field grammar: which orders are possible, and which are preferred.

    Wherever a method takes a `treebank`, that is anything that `wordorder.read` takes, a `Treebank` or a `Corpus`.
    """

    def __init__(self, stored: FieldGrammar, inputs: Sequence[PathLike] = ()) -> None:
        self.stored = stored
        self._inputs = inputs

    @classmethod
    def from_file(cls, file: GrammarFile) -> Grammar:
        return cls(file.decode_as(KIND, FieldGrammar))

    @property
    def rules(self) -> Rules:
        return self.stored.rules

    @property
    def descriptions(self) -> tuple[Description, ...]:
        return self.stored.rules.descriptions

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and self.stored == other.stored

    def save(self, path: PathLike | None) -> None:
        """Write the grammar file, whole or not at all, and never over a file that it was learned from."""
        with writing(path, self._inputs) as stream:
            stream.write(self.stored.to_bytes())

    def show(self, head: str | None = None, detail: bool = False) -> Report:
        """The descriptions whose label holds `head`, or all. `detail` adds every class and every enforced rule."""
        return overview(self.stored, head, detail)

    def tables(self) -> Sequence[Table]:
        return self.show().tables()

    def figures(self, number: int) -> Figures:
        """A description's zones, fields, precedence table and order graph, as SVG figures."""
        from wordorder.figures.notebooks import description_figures

        return description_figures(self.stored, self.descriptions[number])

    def _repr_html_(self) -> str:
        from wordorder.figures.notebooks import grammar_html

        return grammar_html(self.stored)

    def export(self, format: Any = "xml", treebank: Any = None, **options: Any) -> str:
        """The grammar in another tool's format. `wordorder.exports.export` lists the formats and options."""
        from wordorder.exports import export

        return export(self, format, treebank, **options)

    def check(self, treebank: Any) -> Violations:
        """Every violation of a rule."""
        from wordorder.analysis.violations import Violations

        return Violations.concat(self.check_shards(treebank))

    def check_shards(self, treebank: Any) -> Iterator[Violations]:
        """`check` in bounded memory: a result for each shard."""
        from wordorder.analysis.violations import violations
        from wordorder.treebank.corpus import as_corpus

        applier = self.applier
        return as_corpus(treebank).map(lambda shard: violations(applier.matching(shard)), "Checking")

    def analyse(self, treebank: Any) -> Analysis:
        """Each word's field and zone, and what climbed where."""
        from wordorder.analysis.analyses import Analysis
        from wordorder.treebank.corpus import as_corpus
        from wordorder.treebank.table import Treebank

        return Analysis(self.applier.matching(Treebank.concat(as_corpus(treebank))))

    def instances(
        self, treebank: Any, description: int, first: int, second: int, side: Side | None = None
    ) -> pl.DataFrame:
        """The corpus instances of a cell of a precedence table: where element `first` precedes element `second`."""
        from wordorder.analysis.instances import cell_instances

        return cell_instances(self.analyse(treebank).matching, description, first, second, side)

    def all_analyses(self, treebank: Any, limit: int | None = 1000) -> Iterator[Analysis]:
        """Every admissible analysis of each ordered tree, other climbing choices included, up to `limit` a tree."""
        from wordorder.ordering import all_analyses

        return all_analyses(self.stored, treebank, limit)

    def order(self, treebank: Any, *, keep: Collection[str] = ()) -> Treebank:
        """Each tree in its best order. Dependents with a relation in `keep` stay in their given order."""
        return self.best_orders(treebank, keep=keep).treebank()

    def best_orders(
        self, treebank: Any, k: int | None = None, *, keep: Collection[str] = (), explain: bool = False
    ) -> Orders:
        """The `k` likeliest orders of each tree, with probabilities; without `k` just the best."""
        from wordorder.ordering import best_orders

        return best_orders(self.stored, treebank, k, keep=keep, explain=explain)

    def all_orders(
        self, treebank: Any, limit: int | None = 1000, *, keep: Collection[str] = (), explain: bool = False
    ) -> Orders:
        """The permitted orders of each tree, lazily, up to `limit` a tree."""
        from wordorder.ordering import all_orders

        return all_orders(self.stored, treebank, limit, keep=keep, explain=explain)

    def sample_orders(
        self, treebank: Any, n: int, *, seed: int = 0, keep: Collection[str] = (), explain: bool = False
    ) -> Orders:
        """`n` orders of each tree, each drawn by its probability."""
        from wordorder.ordering import sample_orders

        return sample_orders(self.stored, treebank, n, seed=seed, keep=keep, explain=explain)

    def count_orders(self, treebank: Any, *, keep: Collection[str] = ()) -> Iterator[OrderCount]:
        """How many orders of each tree are permitted."""
        from wordorder.ordering import count_orders

        return count_orders(self.stored, treebank, keep=keep)

    def judge(self, treebank: Any, *, keep: Collection[str] = ()) -> Judgements:
        """Grade each sentence's own order: permitted or not, its probability, and the deciding rule."""
        from wordorder.ordering import judge

        return judge(self.stored, treebank, keep=keep)

    @cached_property
    def applier(self) -> Applier:
        from wordorder.analysis.applying import Applier

        return Applier(self.stored)


def learn(
    treebank: Any,
    preset: str | None = None,
    *,
    settings: PathLike | None = None,
    pins: PathLike | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Grammar:
    """Learn a grammar. `options` override the TOML file `settings`, which overrides the `preset`.

    `pins` is a TOML file of hand-written rules. With the address of a Dask `scheduler`, its workers parse and count.
    """

    from wordorder.learning.cluster import cluster_executor
    from wordorder.learning.learner import learn_rules
    from wordorder.learning.pins import Pins, read_pins
    from wordorder.learning.presets import settings_from
    from wordorder.treebank.corpus import as_corpus

    chosen, corpus = settings_from(settings, preset=preset, **options), as_corpus(treebank)
    pinned = read_pins(pins) if pins else Pins()
    with cluster_executor(scheduler) as executor:
        stored, sampled = learn_rules(corpus, chosen, pinned, executor)
    if chosen.preferences:
        from wordorder.ordering import learn_preferences

        stored = replace(stored, preferences=learn_preferences(sampled, stored, chosen.seed))
    for pin in stored.pins:
        if pin.broken:
            note(f'The corpus breaks "{pin.rule}" {counted(pin.broken, "time")}: {" ".join(pin.counterexamples[:5])}')
        elif not pin.obeyed:
            note(f'The corpus has no case of "{pin.rule}". Check its spelling.')
    if stored.source.is_small:
        note(f"The corpus is small ({stored.source.words:,} words), so the grammar is cautious and leaves much open.")
    return Grammar(stored, [*corpus.inputs, *filter(None, (settings, pins))])


def sample() -> Treebank:
    """The bundled sample: 200 German sentences with model-labelled Universal Dependencies trees."""
    from wordorder.treebank.reading import read

    return read(Path(__file__).with_name("data") / "sample.conllu")


def load(path: PathLike) -> Any:
    """The grammar in a file: a `Grammar`, a `wordorder.clauses.ClauseGrammar` or a `wordorder.ot.Grammar`."""
    file = GrammarFile(path)
    if file.kind == "clauses":
        from wordorder.clauses import ClauseGrammar

        return ClauseGrammar.from_file(file)
    if file.kind == "ot":
        from wordorder.ot import read_grammar

        return read_grammar(path)
    return Grammar.from_file(file)
