"""The one error that bad input raises."""

from __future__ import annotations

from os import PathLike


class InputError(ValueError):
    """Input that cannot be used: where it is, what is wrong with it, and what to do next."""

    def __init__(
        self, cause: str, remedy: str = "", file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, remedy, file, line)
        self.cause = cause
        self.remedy = remedy
        self.file = None if file is None else str(file)
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.file, self.line and f"line {self.line}") if part)
        text = f"{place}: {self.cause}" if place else self.cause
        return f"{text.rstrip('.')}. {self.remedy}".rstrip()
