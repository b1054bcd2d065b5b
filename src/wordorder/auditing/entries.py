"""The result of an audit: an entry for each contradicted sentence, with its findings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from wordorder import markup
from wordorder.auditing.exceptions import Exceptions, add_exceptions
from wordorder.grammar.field_wording import WordedRule
from wordorder.output import PathLike
from wordorder.progress import note
from wordorder.render.tables import Framed, Table
from wordorder.text import counted

_OF_ENTRY = ("rank", "sentence", "sent_id", "file", "line", "text", "tree", "surprise")
_OF_FINDING = (
    *("kind", "head", "head_form", "words", "forms", "rule", "obeyed", "broken"),
    *("mend", "mend_word", "mend_head", "mend_relation"),
)
_IDLE_LINES_NAMED = 10


@dataclass(frozen=True, repr=False)
class Audit(Framed):
    """The entries, most surprising first. It is true if there are any.

    `table` has a row per finding; docs/tutorials/maintainer.md explains the columns. `sentences` were audited, and
    `acknowledged` entries are left out.
    """

    table: pl.DataFrame
    sentences: int
    acknowledged: int = 0
    inputs: Sequence[PathLike] = ()

    def __len__(self) -> int:
        return self.table["rank"].n_unique()

    @property
    def frame(self) -> pl.DataFrame:
        return self.table

    @property
    def summary(self) -> str:
        """The outcome in a line."""
        besides = f", besides {self.acknowledged:,} acknowledged" if self.acknowledged else ""
        return f"{counted(self.sentences, 'sentence')} audited, {len(self):,} contradicted by the rest{besides}."

    def top(self, entries: int) -> Audit:
        """Only the first entries."""
        return replace(self, table=self.table.filter(pl.col("rank") <= entries))

    def at_least(self, surprise: float) -> Audit:
        """Only the entries with so many bits of surprise."""
        return replace(self, table=self.table.filter(pl.col("surprise") >= surprise))

    def without(self, known: Exceptions) -> Audit:
        """The entries that are not acknowledged. A note names the lines that acknowledge none."""
        sent_ids = self.table["sent_id"].str.normalize("NFC")
        used = {*self.table["tree"], *sent_ids}
        if idle := sorted(line for name, line in (known.trees | known.sent_ids).items() if name not in used):
            lines = ", ".join(map(str, idle[:_IDLE_LINES_NAMED])) + ", ..." * (len(idle) > _IDLE_LINES_NAMED)
            note(f"{known.file}: no entry matches {counted(len(idle), 'line')} ({lines}).")
        is_known = pl.col("tree").is_in(list(known.trees)) | sent_ids.is_in(list(known.sent_ids))
        rest = replace(self, table=self.table.filter(~is_known).with_columns(pl.col("rank").rank("dense")))
        return replace(rest, acknowledged=self.acknowledged + len(self) - len(rest))

    def acknowledge(self, path: PathLike) -> None:
        """Add the entries to a file of exceptions, which is created if need be."""
        firsts = self.table.unique("rank", keep="first", maintain_order=True)
        add_exceptions(path, firsts.select("sent_id", "tree", "rule").iter_rows(), self.inputs)

    def tables(self) -> Sequence[Table]:
        words = pl.col("forms").list.join(", ")
        shown = self.table.select("rank", "sent_id", "surprise", words, "rule", "obeyed", "broken", "mend")
        return [Table(self.summary, shown.columns, shown.rows(), decimals=1)]

    def to_jsonl(self) -> str:
        """A line for each entry."""
        entries = self.table.group_by(_OF_ENTRY, maintain_order=True).agg(findings=pl.struct(_OF_FINDING))
        return entries.write_ndjson()

    def to_text(self) -> str:
        """Each entry with its findings below it. Findings that one mend would settle stand together above it."""
        rows, lines = self.table.to_dicts(), []
        for index, row in enumerate(rows):
            if not index or rows[index - 1]["rank"] != row["rank"]:
                place = f" ({row['file']}, line {row['line']})" if row["file"] and row["line"] else ""
                lines += [f"{row['rank']}. {row['sent_id']}{place}: {row['surprise']:.1f} bits", f"  {row['text']}"]
            words = " and ".join(f'{id_} "{form}"' for id_, form in zip(row["words"], row["forms"], strict=True))
            under = f', under {row["head"]} "{row["head_form"]}"' if row["head"] else ""
            lines.append(f"  - {words}{under}: {WordedRule(row['rule'], row['obeyed'], row['broken'])}")
            following = [(it["rank"], it["mend"]) for it in rows[index + 1 : index + 2]]
            if row["mend"] and following != [(row["rank"], row["mend"])]:
                lines.append(f"    mend: {row['mend']}")
        return "".join(markup.terminal(line) + "\n" for line in lines)


def ranked(findings: pl.DataFrame) -> pl.DataFrame:
    """The findings as an audit's table. A sentence's surprise is the strongest `evidence` against it."""
    surprise = pl.col("evidence").max().over("sentence").round(2)
    of_mend = pl.col("evidence").max().over("sentence", "mend")
    table = findings.with_columns(surprise=surprise)
    table = table.sort(-pl.col("surprise"), "sentence", -of_mend, "mend", maintain_order=True)
    return table.with_columns(rank=pl.col("sentence").rle_id() + 1).select(*_OF_ENTRY, *_OF_FINDING)
