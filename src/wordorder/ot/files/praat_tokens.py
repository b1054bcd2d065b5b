"""Praat's text files as a stream of strings, numbers and <names>. Other words and ! comments mean nothing."""

import numpy as np
from numpy.typing import NDArray

from wordorder.delimited import number
from wordorder.errors import InputError
from wordorder.numerics.kernels import Longs, lean_kernel
from wordorder.ot.tableaux import compact
from wordorder.ot.updates import Marks
from wordorder.output import PathLike
from wordorder.progress import note
from wordorder.text import composed

Bytes = NDArray[np.uint8]

_END, _STRING, _NUMBER, _NAME, _UNCLOSED = range(5)
_KINDS = ("the end of the file", "a string", "a number", "a name in <>", "a quote that is not closed")
_QUOTE, _COMMENT, _LESS, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _SPACE, _NEWLINE = b'"!<+-.09 \n'
_CHECK_COUNTS = "Check this place, and that each count agrees with the items that follow it."


class Tokens:
    """Reads the tokens of UTF-8 text one by one."""

    def __init__(self, text: bytes, file: PathLike, position: int = 0) -> None:
        self.text, self.file, self.position = text, file, position
        self._bytes = np.frombuffer(text, np.uint8)
        self._counted = 0, 1

    @property
    def line(self) -> int:
        """The line of the token that was read last."""
        position, line = self._counted
        self._counted = self.position, line + self.text.count(b"\n", position, self.position)
        return self._counted[1]

    def string(self, what: str) -> str:
        """The next token, which must be a string."""
        return _unquoted(self._next(_STRING, what)[1:-1])

    def name(self, what: str) -> str:
        """The next token, which must be a name in angle brackets."""
        return self._next(_NAME, what).decode().strip("<>")

    def number(self, what: str) -> float:
        """The next token, which must be a number."""
        word = self._next(_NUMBER, what).decode()
        try:
            return number(word)
        except ValueError as error:
            raise self.error(f"{what}, {word[:40]!r}, {error}", "Write a plain number, such as 2 or 0.5.") from error

    def count(self, what: str, least: int = 0, tokens_each: int = 1) -> int:
        """The next token, which must count items that the rest of the file has room for."""
        value = self.number(f"the number of {what}")
        if value != int(value) or not least <= value <= (len(self.text) - self.position) / (2 * tokens_each):
            raise self.error(f"the file cannot hold {value:g} {what}", f"It may be cut short. {_CHECK_COUNTS}")
        return int(value)

    def candidates(self, count: int, constraints: int) -> tuple[list[str], Marks]:
        """The labels and marks of the next candidates."""
        marks, spans = np.empty((count, constraints), np.int8), np.empty((count, 2), np.int64)
        labels: list[str] = []
        unusual: dict[int, list[float]] = {}
        while True:
            row, self.position = _plain_candidates(self._bytes, self.position, len(labels), spans, marks)
            found = [self.text[start + 1 : end - 1] for start, end in spans[len(labels) : row].tolist()]
            labels += _unquoted(b"\0".join(found)).split("\0")[: len(found)]  # all at once; text holds no zero byte
            if row == count:
                break
            labels.append(self.string(f"candidate {row + 1} of {count}"))
            unusual[row] = [self.number(f"mark {at + 1} of '{labels[-1][:80]}'") for at in range(constraints)]
        if not unusual:
            return labels, marks
        real = marks.astype(np.float64)
        real[list(unusual)] = list(unusual.values())
        return labels, compact(real)

    def rest_of_line(self) -> str:
        """What is left of the current line."""
        start, end = self.position, self.text.find(b"\n", self.position)
        self.position = len(self.text) if end < 0 else end
        return self.text[start : self.position].decode()

    def end(self) -> None:
        """Praat ignores items beyond those that the file counts, and so do we, but not silently."""
        kind, start, _ = _token(self._bytes, self.position)
        if kind == _STRING:
            self.position = start
            note(f"{self.file}, line {self.line}: the rest is past the file's own count, and is ignored as in Praat.")
        else:
            self._next(_END, "the end of the file")

    def error(self, cause: str, remedy: str) -> InputError:
        """The error for the token that was read last."""
        return InputError(cause, remedy, self.file, self.line)

    def _next(self, wanted: int, what: str) -> bytes:
        kind, start, end = _token(self._bytes, self.position)
        if kind != wanted:
            if wanted != _NUMBER:  # a missing number belongs to the line before, a surplus token to its own
                self.position = start
            raise self.error(f"{what} should come here, but there is {_KINDS[kind]}", _CHECK_COUNTS)
        self.position = end
        return self.text[start:end]


def _unquoted(token: bytes) -> str:
    return composed(token.decode().replace('""', '"'))


@lean_kernel
def _token(text: Bytes, position: int) -> tuple[int, int, int]:
    """The kind, start and end of the next token."""
    while position < len(text):
        first, start = text[position], position
        position += 1
        if first == _QUOTE:
            while position < len(text):
                position += 1
                if text[position - 1] == _QUOTE:
                    if position == len(text) or text[position] <= _SPACE:
                        return _STRING, start, position
                    if text[position] != _QUOTE:
                        break
                    position += 1
            return _UNCLOSED, start, position
        if first == _COMMENT:
            while position < len(text) and text[position] != _NEWLINE:
                position += 1
        elif first > _SPACE:
            while position < len(text) and text[position] > _SPACE:
                position += 1
            if _ZERO <= first <= _NINE or first in (_PLUS, _MINUS):
                return _NUMBER, start, position
            if first == _POINT and position > start + 1 and _ZERO <= text[start + 1] <= _NINE:
                return _NUMBER, start, position
            if first == _LESS:
                return _NAME, start, position
    return _END, position, position


@lean_kernel
def _plain_candidates(text: Bytes, position: int, first: int, spans: Longs, marks: Marks) -> tuple[int, int]:
    """Read candidates while each of their marks is one or two digits. Gives the row and position reached."""
    for row in range(first, len(marks)):
        kind, start, end = _token(text, position)
        if kind != _STRING:
            return row, position
        spans[row, 0], spans[row, 1] = start, end
        for constraint in range(marks.shape[1]):
            while end < len(text) and text[end] <= _SPACE:
                end += 1
            start, mark = end, 0
            while end < min(len(text), start + 2) and _ZERO <= text[end] <= _NINE:
                mark = 10 * mark + int(text[end]) - _ZERO
                end += 1
            if end == start or (end < len(text) and text[end] > _SPACE):
                return row, position
            marks[row, constraint] = mark
        position = end
    return len(marks), position
