"""The file of acknowledged exceptions: on each line, the fingerprint of a finding or a tree, or a `sent_id`."""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordorder import markup
from wordorder.auditing.fingerprints import FINDING, TREE, word_keys
from wordorder.delimited import DELIMITERS, cells_of, delimited
from wordorder.errors import InputError
from wordorder.learning.sampling import tree_keys
from wordorder.output import Inputs, PathLike, writing
from wordorder.text import composed, marked_encoding, read_bytes, read_text
from wordorder.treebank.corpus import Corpus
from wordorder.treebank.table import Treebank

HEADER = ("sent_id", "fingerprint", "note")
LONGEST_LINE = 10_000

_FINGERPRINT = re.compile(rf"(?<![\w-])(?:{TREE}|{FINDING})[0-9a-z]{{8,}}(?![\w-])", re.IGNORECASE)
_FIRST_CELL = re.compile(r'\s*(?:"([^"]*)"|(.*?)(?:[\t,;]|\s\s|\s#|$))')
_SENT_ID = re.compile(r"^#?\s*sent_id\s*=\s*")
_WORD_LINE = re.compile(r"\d+(\t[^\t]+){9}")


class Exceptions(NamedTuple):
    """The fingerprint or the bare `sent_id` that each line acknowledges, and the header's delimiter."""

    file: str
    fingerprints: dict[int, str]
    sent_ids: dict[int, str]
    delimiter: str = "\t"


def read_exceptions(path: PathLike) -> Exceptions:
    """Read the file, whatever separates its columns and in whichever sequence they stand."""
    known, header = Exceptions(str(path), {}, {}), list[str]()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if _WORD_LINE.fullmatch(line) or line.startswith(("<?xml", "{")) or len(line) > LONGEST_LINE:
            remedy = "Give a file with a sent_id to a line, or one that `audit --acknowledge` wrote."
            raise InputError("this is no list of exceptions", remedy, path, number)
        line = _SENT_ID.sub("", line)
        if line.lstrip(' "').startswith("#"):
            continue
        if fingerprint := _FINGERPRINT.search(line):
            known.fingerprints[number] = fingerprint[0].lower()
        elif not header and (marks := [mark for mark in DELIMITERS if HEADER[0] in cells_of(line.lower(), mark)]):
            known, header = known._replace(delimiter=marks[0]), cells_of(line.lower(), marks[0])
        elif name := _sent_id(line, header, known.delimiter):
            known.sent_ids[number] = composed(name)
    return known


def add_exceptions(path: PathLike, entries: Iterable[tuple[str, str, str]], inputs: Inputs) -> None:
    """Add a line for each sent_id, fingerprint and note that the file lacks. What it holds keeps its bytes."""
    exists = Path(path).is_file()
    known, text = (read_exceptions(path), read_text(path)) if exists else (Exceptions(str(path), {}, {}), "")
    # A leading # would turn the line into a comment.
    new = {key: (markup.terminal(name).lstrip("# "), key, markup.terminal(why)) for name, key, why in entries}
    held = set(known.fingerprints.values())
    rows = [row for key, row in new.items() if key not in held]
    if rows or not exists:
        kept = read_bytes(path) if text.strip() else b""
        encoding = marked_encoding(kept) or "utf-8"
        opening = "\n" * (not text.endswith("\n")) if kept else delimited([HEADER], known.delimiter)
        line_end = "\r\n" if "\r\n".encode(encoding) in kept else "\n"
        with writing(path, inputs) as stream:
            stream.write(kept + (opening + delimited(rows, known.delimiter)).replace("\n", line_end).encode(encoding))


def stale_lines(known: Exceptions, corpus: Corpus) -> list[int]:
    """The lines that name nothing in the corpus. One whose word is there but is not listed today is still of use."""
    keys = {line: name[-16:] for line, name in known.fingerprints.items() if re.fullmatch("[0-9a-f]{16}", name[-16:])}
    numbers = np.array([int(key, 16) for key in keys.values()], np.uint64)

    def live_lines(shard: Treebank) -> set[int]:
        is_live = np.isin(numbers, np.concatenate([tree_keys(shard), *word_keys(shard)]))
        names = set(shard.sentences["sent_id"].str.normalize("NFC"))
        return {*compress(keys, is_live), *(line for line, name in known.sent_ids.items() if name in names)}

    return sorted({*known.fingerprints, *known.sent_ids}.difference(*corpus.map(live_lines)))


def remove_lines(path: PathLike, numbers: Sequence[int], inputs: Inputs) -> None:
    """Take these lines out of the file. The others keep their bytes."""
    data, removed = read_bytes(path), set(numbers)
    encoding = marked_encoding(data) or "utf-8"
    mark, text = re.findall(r"(?s)(\ufeff?)(.*)", data.decode(encoding))[0]
    lines = (line for number, line in enumerate(io.StringIO(text, newline=""), 1) if number not in removed)
    with writing(path, inputs) as stream:
        stream.write((mark + "".join(lines)).encode(encoding))


def _sent_id(line: str, header: list[str], delimiter: str) -> str:
    """The cell under `sent_id` if the line has the header's columns, and otherwise what was typed first."""
    if len(cells := cells_of(line, delimiter)) == len(header) > 1:
        return cells[header.index(HEADER[0])]
    return "".join(_FIRST_CELL.findall(line)[0]).strip()
