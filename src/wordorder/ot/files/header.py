"""The header of a table of tableaux or data: where it is, and which column holds what."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wordorder.delimited import Row, Sheet, filled_width, is_number, label
from wordorder.progress import note

_ROLES = {
    "input": ("input", "inputs", "ur", "underlying form"),
    "output": ("output", "outputs", "candidate", "candidates", "sr", "surface form", "overt", "form"),
    "hidden": ("hidden", "hr"),
    "frequency": ("frequency", "frequencies", "freq", "count", "counts", "tokens", "probability", "p", "winner"),
}
# Columns that are no constraints. Of those that can be the frequency, the first kind that is there counts.
_FREQUENCIES = (
    r"((raw|token|type|observed) )?(freq(uency|uencies)?|counts?|tokens?|occurrences)( .*)?|n|obs(erved)?",
    r"((observed|rel(ative)?\.?) )?(prob(ability)?|per ?cent(age)?|%|proportion|share|freq(uency)?)( ?\(?%\)?)?",
    r"winners?|optimal|optimum|attested",
)
_REMARKS = r"totals?|sum|harmony score|(predicted|expected)( .*)?|notes?|comments?|gloss"
LAYOUT = "Tableaux have a header row and the columns input, output, frequency, then one for each constraint."


class TableauHeader(NamedTuple):
    """Which column holds what. `place` is the header's own in the sheet's `top`."""

    cells: list[str]
    roles: dict[str, int]
    columns: list[int]
    short_names: tuple[str, ...]
    is_otsoft: bool
    place: int

    def cell(self, cells: list[str], role: str) -> str:
        return cells[self.roles[role]] if role in self.roles else ""


def _roles(cells: list[str]) -> dict[str, int]:
    """The columns that have the usual names. Far to the right, a name like P is a constraint's."""
    roles: dict[str, int] = {}
    for column, cell in enumerate(cells):
        name = cell.strip().lower()
        for role, names in _ROLES.items():
            if name == role or (name in names and column <= roles.get("input", 0) + 3):
                roles.setdefault(role, column)
    return roles


def find_header(sheet: Sheet) -> TableauHeader:
    """The first row that names its columns or is as wide as tableaux are. Rows above it are titles."""
    widths = [filled_width(cells) for _, cells in sheet.top]
    margin = min(next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in sheet.top)
    for place in range(len(sheet.top)):
        line, cells = sheet.top[place]
        cells, roles = [label(cell) for cell in cells[: widths[place]]], _roles(cells)
        named = "output" in roles and ("input" in roles or len(roles) == len(cells) - margin)
        if named or widths[place] > margin + 3:
            break
    else:
        raise sheet.error("this is no file of tableaux or data that wordorder knows", LAYOUT)
    if not named:
        by_name, roles = roles, {"input": margin, "output": margin + 1, "frequency": margin + 2}
        for role in by_name.keys() & roles.keys():
            if by_name[role] != roles[role] and by_name[role] < margin + 3:
                raise sheet.error("a column is missing or out of place", LAYOUT, line)
    others = _constraint_columns(sheet, cells, roles)
    if stray := [cell for cell in cells[: min(roles.values())] if cell]:
        raise sheet.error(f"the column {stray[0]!r} stands before the input", f"Remove or move it. {LAYOUT}", line)
    if others and all(is_number(cells[column]) for column in [*others, roles.get("frequency", others[0])]):
        raise sheet.error("the constraints have no names", LAYOUT, line)
    if others and "input" not in roles:
        raise sheet.error("there is no column of inputs", LAYOUT, line)
    short = _short_names(sheet, place + 1, roles, {column: cells[column] for column in others}, len(cells))
    is_otsoft = bool(short) or not any(cells[column] for column in roles.values())
    if not is_otsoft and "frequency" in roles and _kind_of(cells[roles["frequency"]]) is None and not named:
        note(f"{sheet.file}: the column {cells[roles['frequency']]!r} is read as the frequency, by its position.")
    return TableauHeader(cells, roles, others, short, is_otsoft, place)


def _kind_of(name: str) -> int | None:
    """Which of `_FREQUENCIES` a column's name is, or one more for a remark."""
    patterns = enumerate((*_FREQUENCIES, _REMARKS))
    return next((kind for kind, it in patterns if re.fullmatch(it, name.lower().replace("_", " "))), None)


def _constraint_columns(sheet: Sheet, cells: list[str], roles: dict[str, int]) -> list[int]:
    """Settles the frequency's column in `roles`, and gives those that are left but for shares, totals and remarks."""
    others = [column for column in range(min(roles.values()), len(cells)) if column not in roles.values()]
    if "frequency" not in roles and others and not cells[others[0]]:
        roles["frequency"] = others.pop(0)
    # N and Obs name constraints, unless they stand where the frequency belongs.
    named = [
        at for at in others if cells[at].lower() not in ("n", "obs") or (at == others[0] and "frequency" not in roles)
    ]
    kinds = {column: kind for column in named if (kind := _kind_of(cells[column])) is not None}
    if "frequency" in roles:
        kinds[roles["frequency"]] = _kind_of(cells[roles["frequency"]]) or 0
    if usable := sorted((kind, column) for column, kind in kinds.items() if kind < len(_FREQUENCIES)):
        roles["frequency"] = usable[0][1]
        if len(usable) > 1 and usable[0][0] == usable[1][0]:
            both = " and ".join(repr(cells[column]) for _, column in usable[:2])
            raise sheet.error(f"the columns {both} both hold frequencies", "Keep the one to learn from.")
    if unused := [repr(cells[column]) for column in sorted(kinds) if column != roles.get("frequency")]:
        note(f"{sheet.file}: left out {', '.join(unused)}, as no constraint and not the frequency.")
    return [column for column in others if column not in kinds]


def _short_names(sheet: Sheet, place: int, roles: dict[str, int], names: dict[int, str], width: int) -> tuple[str, ...]:
    """OTSoft's optional second row."""
    if place == len(sheet.top) or not names or "hidden" in roles:
        return ()
    cells = sheet.fitted(sheet.top[place], width)
    numeric = [roles["frequency"]] if "frequency" in roles else []
    if cells[roles["output"]].strip() and any(is_number(cells[column]) for column in [*names, *numeric]):
        return ()
    if all(is_number(cells[column]) for column in names):
        return ()
    return tuple(label(cells[column]) or name for column, name in names.items())


def content_rows(sheet: Sheet, header: TableauHeader) -> Iterator[Row]:
    """The rows under the header, at its width. Repeated headers and OT-Help's settings at the end are passed over."""
    width, first = len(header.cells), header.place + 1 + bool(header.short_names)
    headers = [cells for _, cells in sheet.top[header.place : first]]
    short_line, has_blanks = 0, header.is_otsoft or "hidden" in header.roles
    for line, cells in sheet.rows(first):
        if cells[0].strip().lower() == "[end of tableaux]":
            break
        if cells not in headers:
            has_blanks = has_blanks or "" in cells[2:width]
            short_line = short_line or (line if len(cells) < width else 0)
            yield line, cells if len(cells) == width else sheet.fitted((line, cells), width)
    sheet.check_frequencies()
    if short_line and not has_blanks:
        remedy = f"Give it all {width} cells, with 0 where there is no mark."
        raise sheet.error("this row is shorter than the others, and any cell could be missing", remedy, short_line)
