"""CoNLL-U, and its relatives with other columns: CoNLL-U Plus, CoNLL-X, CoNLL-2008 and CoNLL-2009."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordorder.errors import InputError
from wordorder.numerics.arrays import per_value, where
from wordorder.treebank import limits
from wordorder.treebank.columns import CONLLU, NO_HEAD, NONWORDS, WORDS, comment_values, with_documents
from wordorder.treebank.io.checks import Faults, check_trees
from wordorder.treebank.io.formats.conll_lines import Lines, cut, with_last_columns_joined, without_markup
from wordorder.treebank.io.passages import Cut, Fault, Passage, Text, cut_passages, shown
from wordorder.treebank.table import Treebank

SUFFIXES = (".conllu", ".conllup")

OWN_LINE = re.compile(rb"# *(?:sent_id|text|global\.columns) *=|\n\d+[-.]\d+\t")  # what CoNLL-X never has

CONLL_X = ("id", "form", "lemma", "CPOSTAG", "xpos", "feats", "head", "deprel", "PHEAD", "PDEPREL")
# The last column of these two also holds the arguments, of which each sentence has its own number of columns.
CONLL_2008 = ("id", "UNSPLIT_FORM", "UNSPLIT_LEMMA", "xpos", "PPOS", "form", "lemma", "PPOSS", "head", "deprel", "PRED")
CONLL_2009 = (
    "id", "form", "lemma", "PLEMMA", "xpos", "PPOS", "feats", "PFEAT", "head", "PHEAD", "deprel", "PDEPREL",
    "FILLPRED", "PRED",
)  # fmt: skip
# In the older formats, the columns that stand in for an empty one.
_STAND_INS = {
    "CPOSTAG": "xpos", "PPOSS": "xpos", "PPOS": "xpos", "PLEMMA": "lemma", "PFEAT": "feats", "PHEAD": "head",
    "PDEPREL": "deprel",
}  # fmt: skip
_UPOS = re.compile(rb"ADJ|ADP|ADV|AUX|C?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SCONJ|SYM|VERB|X|_")
_DECLARATION = r"#[ \t]*global\.columns[ \t]*=(.*)"
_COMMENT_LINES = re.compile(rb"(?:#.*\n)*")
_NONWORD_ID = r"^(?<id>[0-9]{1,9})(?:-(?<last>[1-9][0-9]{0,8})|\.(?<decimal>[1-9][0-9]{0,8}))$"
_PARSE_IT = "Parse the text with `wordorder parse`, or name a file that has trees"


def passages(text: Text, is_conllu: bool) -> Iterator[Passage]:
    """Cut a file, after telling its columns from its opening."""
    declared = _declared_columns(text.opening, text.file)
    columns = declared or _columns_of_shared_task(text.opening)
    columns = columns or (CONLLU if is_conllu or not _is_conll_x(text.opening) else CONLL_X)
    has_markup = columns[0] == "id" and text.opening.lstrip().startswith(b"<")

    def cut_lines(data: bytes, final: bool) -> Cut:
        found = cut(columns, without_markup(data) if has_markup else data, final)
        if not declared and columns[-1] == "PRED":
            return found._replace(data=with_last_columns_joined(Lines(found.data, columns)))
        return found

    document = None
    for passage in cut_passages(text, "conllu", columns, cut_lines):
        yield replace(passage, document=document)
        if (start := max(passage.data.rfind(mark) for mark in (b"# newdoc", b"#newdoc"))) >= 0:
            document = _COMMENT_LINES.match(passage.data, start)[0].decode()  # type: ignore[index]


def is_older_format(columns: tuple[str, ...]) -> bool:
    """Whether these are the columns of a format that has no comments for the id and text."""
    return columns in (CONLL_X, CONLL_2008) or columns[:12] == CONLL_2009[:12]


def _columns_of_shared_task(opening: bytes) -> tuple[str, ...]:
    """Those of 2008 and 2009 have the head in column 9, or else the predicted one in column 10, and none in 7."""
    rows = [row for line in opening.split(b"\n")[:50] if len(row := line.rstrip().split(b"\t")) > len(CONLLU)]
    if not rows or all(row[6].isdigit() for row in rows) or not all(b"".join(row[8:10]).strip(b"_") for row in rows):
        return ()
    if all(row[9].isdigit() or row[9] in (b"_", b"-1") for row in rows):
        return CONLL_2009[: max(12, len(rows[0]))]
    return CONLL_2008 if all(row[8].isdigit() for row in rows) else ()


def _declared_columns(opening: bytes, file: str) -> tuple[str, ...]:
    declared = re.match(rf"\s*+(?:#.*\n\s*+)*?{_DECLARATION}", opening.decode(errors="ignore"))
    columns = _column_names(declared[1]) if declared else ()
    if declared and not (0 < len(set(columns)) == len(columns) <= limits.COLUMNS and "sentence" not in columns):
        cause = f"global.columns must name between 1 and {limits.COLUMNS} columns, each once, and none 'sentence'"
        raise InputError(cause, "Correct this line.", file, declared[0].count("\n") + 1)
    return columns


def _column_names(declaration: str) -> tuple[str, ...]:
    return tuple(name.lower() if name.lower() in CONLLU else name for name in declaration.split())


def _is_conll_x(opening: bytes) -> bool:
    """CoNLL-X shows itself by its own coarse tags or by a number in column 9."""
    rows = [row for line in opening.split(b"\n") if len(row := line.split(b"\t")) >= len(CONLL_X)]
    if any(b"=" in row[9] for row in rows):
        return False
    return any(row[8].isdigit() for row in rows) or 2 * sum(not _UPOS.fullmatch(row[3]) for row in rows) > len(rows)


def parse(passage: Passage, trees: bool = True) -> tuple[Treebank, dict[int, Fault]]:
    """A passage's sentences, and the fault of each that is broken. Without `trees`, heads may be missing."""
    lines, faults = Lines(passage.data, passage.header), Faults()
    sentence = np.cumsum(lines.opens_sentence, dtype=np.uint32) - np.uint32(1)
    cells = _cells(lines)
    _check_lines(lines, cells, sentence, faults)
    is_word = cells["id"].is_not_null().to_numpy()[lines.tokens] if "id" in cells else np.ones(len(sentence), np.bool_)
    lengths = np.bincount(sentence[is_word], minlength=passage.sentences)
    starts = np.append(0, np.cumsum(lengths))

    others = np.flatnonzero(~is_word)
    nonwords = _nonwords(lines, lines.tokens[others], sentence[others])
    words_before = others - np.arange(len(others)) - starts[sentence[others]]
    _check_nonwords(nonwords, words_before, lengths, lines.tokens[others], lines, faults)

    at, is_word_line = lines.tokens[is_word], np.zeros(cells.height, np.bool_)
    is_word_line[at] = True
    cells = cells.filter(is_word_line).rechunk().with_columns(sentence=sentence[is_word])
    words = _words(cells, at, starts, lines, faults, trees)
    check_trees(words["head"].to_numpy(), starts, sentence[is_word], at, faults)
    return Treebank(words, _sentences(lines, sentence, passage), nonwords), faults.of_sentence


def _check_lines(lines: Lines, cells: pl.DataFrame, sentence: NDArray[Any], faults: Faults) -> None:
    tokens, wanted = lines.tokens, len(lines.columns)

    def wrong_width(row: int) -> Fault:
        line, found = tokens[row], lines.widths[tokens[row]]
        if found == 1:
            cause = f"{shown(lines.text(line))} is neither a comment nor {wanted} columns with tabs between them"
            return Fault(line, cause, "Separate columns with tabs, and begin comments with #")
        return Fault(line, f"the line has {found} columns instead of {wanted}", "Write _ in every empty column")

    long = np.flatnonzero(lines.ends - lines.begins > limits.BYTES_PER_LINE)
    if len(long) and len(tokens):
        owner = sentence[np.searchsorted(tokens, long).clip(max=len(tokens) - 1)]
        cause = f"the line is longer than {limits.BYTES_PER_LINE >> 20} MB"
        faults.add(long >= 0, owner, lambda row: Fault(long[row], cause, "Shorten it"))
    empty = {name: cells[name].is_null().to_numpy()[tokens] for name in cells.columns if name not in ("id", "head")}
    none_short = lines.columns[-1] in empty and not empty[lines.columns[-1]].any()
    if not none_short or lines.count_tabs() != len(tokens) * (wanted - 1):  # or else none is long either
        faults.add(lines.widths[tokens] != wanted, sentence, wrong_width)
    for name, is_empty in empty.items():
        cause = f"the column {shown(name.upper())} is empty"
        faults.add(is_empty, sentence, partial(_fault_at, tokens, cause, "Write _ in every empty column"))


def _cells(lines: Lines) -> pl.DataFrame:
    """The fields of each line. An empty field is null, and so is an id or head that is no whole number."""
    table = pl.read_csv(
        b"\t" * (len(lines.columns) - 1) + b"_\n" + lines.data,  # a full first line, whatever the passage opens with
        schema={name: WORDS.get(name, pl.String()) for name in lines.columns},
        has_header=False,
        separator="\t",
        quote_char=None,
        truncate_ragged_lines=True,
        ignore_errors=True,
    )
    return table[1:]


def _fault_at(line_of_row: NDArray[Any], cause: str, remedy: str, row: int) -> Fault:
    return Fault(line_of_row[row], cause, remedy)


def _field(lines: Lines, line: int, name: str) -> str:
    return dict(zip(lines.columns, lines.text(line).split("\t"), strict=False)).get(name, "_")


def _words(
    cells: pl.DataFrame, at: NDArray[Any], starts: NDArray[Any], lines: Lines, faults: Faults, trees: bool
) -> pl.DataFrame:
    """The word table, with ids and heads checked. `at` is the line of each word."""
    sentence = cells["sentence"].to_numpy()
    for spare, name in _STAND_INS.items():
        if spare in cells and is_older_format(lines.columns):
            is_given = pl.col(name).is_not_null() if name == "head" else pl.col(name) != "_"
            cells = cells.with_columns(
                pl.when(is_given).then(name).otherwise(cells[spare].cast(WORDS[name], strict=False))
            )
    ids = (np.arange(1, cells.height + 1) - starts[sentence]).astype(np.int32)
    if "id" in cells:
        given, cause = cells["id"].to_numpy(), "the word id is {} where {} should follow"
        remedy = "Number the words of each sentence from 1, without gaps"
        faults.add(given != ids, sentence, lambda row: Fault(at[row], cause.format(given[row], ids[row]), remedy))
    heads = cells["head"].fill_null(NO_HEAD).to_numpy() if "head" in cells else np.full(len(ids), NO_HEAD, np.int32)

    def headless(row: int) -> Fault:
        if (head := _field(lines, at[row], "head")) != "_":
            return Fault(at[row], f"HEAD is {shown(head)}, which is neither a word id nor 0")
        return Fault(at[row], "this word has no HEAD, so there are no trees to read here", _PARSE_IT)

    if trees:
        faults.add(heads < 0, sentence, headless)
    absent = [
        pl.lit("_", kind).alias(name) for name, kind in WORDS.items() if name not in (*cells.columns, "id", "head")
    ]
    words = cells.with_columns(*absent, id=ids, head=heads.clip(min=NO_HEAD))
    if where(words["feats"].fill_null("_"), lambda feats: " " in feats).any():  # as in "VerbForm= Fin"
        tight = per_value(words["feats"], lambda feats: feats.str.replace_all(r" *([=|]) *", "$1"))
        words = words.with_columns(feats=tight.cast(WORDS["feats"]))
    return words.select(*WORDS, *(words[name] for name in lines.columns if name not in WORDS))


def _nonwords(lines: Lines, at: NDArray[Any], sentence: NDArray[Any]) -> pl.DataFrame:
    """The multiword tokens and empty nodes on some lines. A malformed id becomes -1."""
    if not len(at):
        return NONWORDS.to_frame()
    texts, columns = pl.Series([lines.text(line) for line in at.tolist()]), lines.columns
    cells = texts.str.split_exact("\t", len(columns) - 1).struct.rename_fields(columns).struct.unnest()
    numbers = cells["id"].str.extract_groups(_NONWORD_ID).struct.unnest().cast(pl.Int32)
    return cells.select(
        pl.Series("sentence", sentence),
        numbers["id"].fill_null(-1),
        *numbers.drop("id").fill_null(0),
        *(name if name in columns else pl.lit("_").alias(name) for name in CONLLU[1:]),
    )


def _check_nonwords(
    nonwords: pl.DataFrame, before: NDArray[Any], lengths: NDArray[Any], at: NDArray[Any], lines: Lines, faults: Faults
) -> None:
    """`before` counts the words of the sentence that precede each line."""
    sentence, first, last, decimal = (nonwords[name].to_numpy() for name in ("sentence", "id", "last", "decimal"))

    def fault(cause: str, row: int) -> Fault:
        return Fault(at[row], cause.format(shown(_field(lines, at[row], "id"))))

    malformed = "the id {} is not a number such as 3, a range such as 3-4 or an empty node such as 3.1"
    faults.add(first < 0, sentence, partial(fault, malformed))
    faults.add(lengths[sentence] == 0, sentence, partial(fault, "the sentence of {} has no words"))
    offset = sentence.astype(np.int64) << 32
    covered = np.append(0, np.maximum.accumulate(offset + last))[:-1] - offset
    misplaced = (first != before + 1) | (last < first) | (last > lengths[sentence]) | (first <= covered)
    faults.add((last > 0) & misplaced, sentence, partial(fault, "the range {} does not fit the words after it"))
    node = offset + first
    repeated = (node == np.roll(node, 1)) & (decimal <= np.roll(decimal, 1)) & (np.arange(len(node)) > 0)
    misplaced = (first != before) | repeated
    faults.add((decimal > 0) & misplaced, sentence, partial(fault, "the empty node {} is out of sequence"))


def _sentences(lines: Lines, sentence: NDArray[Any], passage: Passage) -> pl.DataFrame:
    """Each sentence's id, place and comments. A comment belongs to the sentence of the next token line."""
    at = np.flatnonzero(lines.is_comment[: lines.tokens[-1]])
    firsts = at[np.diff(at, prepend=-2) > 1]
    owners = sentence[np.searchsorted(lines.tokens, firsts)].tolist()
    blocks = [b""] * passage.sentences
    for owner, run in zip(owners, lines.runs(at), strict=True):
        blocks[owner] += run
    comments = pl.Series(blocks).cast(pl.String)
    places = passage.places(lines.tokens[lines.opens_sentence])
    if comments.str.contains("global.columns", literal=True).any():
        for number, declared in enumerate(comments.str.extract(f"(?m)^{_DECLARATION}")):
            if declared is not None and _column_names(declared) != lines.columns:
                remedy = "Keep the two parts in two files."
                raise InputError("global.columns changes before this sentence", remedy, *places.row(number))
        if lines.columns != CONLLU:
            comments = comments.str.replace_all(f"(?m)^{_DECLARATION}\n", "")
    sentences = places.select(comment_values(comments, "sent_id"), pl.all(), comments=comments, has_word_lines=True)
    return with_documents(sentences, passage.document)
