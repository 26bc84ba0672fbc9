"""Finding a table in a file: its sheet or separator, its header below any title, and its rows."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from operator import itemgetter
from pathlib import Path

from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.grids import UNCLOSED_QUOTE, Grid, Number, grids
from crawlers.importers.tables.headings import SMALLER_UNIT, Columns, match_columns, words
from crawlers.source import Limits
from warehouse.errors import UserError
from warehouse.records import Reject

# NUL, a zero-width space or joiner, and a byte order mark.
_INVISIBLE = re.compile("[\x00\u200b\u2060\ufeff]")
# How spreadsheets and exports keep a cell as text: ="007", '007 and '=1+1
_AS_TEXT = re.compile(r"""="([^"]*)"|'(\d[\d.-]*|[=+@-].*)""", re.DOTALL)
# How databases and spreadsheets write a missing value: "N/A", "NULL", "-".
_UNKNOWN = re.compile(r"N/?A|n/a|#N/A|NULL|null|None|NaN|nan|\\N|[-–—?]")
_TOTAL = re.compile(r"(grand |sub ?)?totals?:?|average|#\s.*", re.IGNORECASE)  # Grand total, # a comment
_MOST_EXACT_FIRST = ("cm", "mm", "m", "kg", "in", "lb")


@dataclass(frozen=True)
class _Header:
    grid: Grid
    line: int
    columns: dict[str, dict[int, str | None]]


def read_table(
    path: Path,
    label: str,
    columns: Columns,
    required: Collection[str],
    limits: Limits,
    *,
    sheet: str | None = None,
    called: str = "",
    renamed: Mapping[str, str] = {},
) -> FileTable:
    """Read the table with these columns, from the `sheet` given, else from the one that has them.

    Of several sheets that have them, one is chosen only if it is `called` after the table.
    `renamed` maps the file's own headings to columns.
    """
    found = find_headers(open_grids(path, limits, sheet), columns, renamed)
    whole = [header for header in found if set(required) <= set(header.columns)]
    if not whole:
        best = max((header.columns for header in found), key=len, default={})
        lacking = " and ".join(f"`{name}`" for name in required if name not in best) or "that Dressform knows"
        raise UserError(
            f"{path} has no column {lacking}. Give it a header row with: {', '.join(columns)}. "
            f"Or map your own headings under `columns`: `dressform probe {label}` suggests how."
        )
    whole = [header for header in whole if words(header.grid.sheet or "?") == words(called)] or whole
    header, *rivals = sorted(whole, key=lambda header: -len(header.columns))
    if rivals and header.grid.sheet and len(rivals[0].columns) == len(header.columns):
        raise UserError(
            f"{path} has the table in several sheets, such as `{header.grid.sheet}` and "
            f"`{rivals[0].grid.sheet}`. Name one, as in `{path.name}#{header.grid.sheet}`."
        )
    return _read_rows(header, label)


def open_grids(path: Path, limits: Limits, sheet: str | None) -> list[Grid]:
    ways = grids(path, limits)
    if sheet is not None and not (ways := [way for way in ways if words(way.sheet or "") == words(sheet)]):
        raise UserError(f"{path} has no sheet `{sheet}`. Correct the name after the `#`.")
    return ways


def find_headers(ways: list[Grid], columns: Columns, renamed: Mapping[str, str]) -> list[_Header]:
    """In each grid that has one, the row near the top that heads most of these columns."""
    headers = []
    for grid in ways:
        matches = [match_columns([cell[:200] for cell in row], columns, renamed) for row in grid.top]
        if best := max(matches, key=len, default=None):
            headers.append(_Header(grid, matches.index(best), best))
    return headers


def _read_rows(header: _Header, label: str) -> FileTable:
    headings = [_clean(cell) or "" for cell in header.grid.top[header.line]]
    table, rows = FileTable(label, header=headings), []
    for number, cells in _body(header, headings, table):
        table.numbers.append(number)
        rows.append(cells)
    for name, units in header.columns.items():
        table.headings[name] = headings[min(units)]
        columns = [list(map(itemgetter(place), rows)) for place in units]
        if len(columns) > 1:
            merge = cache(partial(_in_one_cell, tuple(units.values())))
            table.cells[name] = list(map(merge, *columns))
        else:
            table.cells[name] = columns[0]
            if unit := units[min(units)]:
                table.units[name] = unit
    used = {place for units in header.columns.values() for place in units}
    for place, heading in enumerate(headings):
        if heading and place not in used:
            if heading in table.headings.values():
                raise UserError(f"{label} has two columns headed `{heading}`. Rename or remove one.")
            table.unread.append(heading)
    return table


def _body(
    header: _Header, headings: list[str], table: FileTable
) -> Iterator[tuple[int, tuple[str | None, ...]]]:
    """The rows below the header with their numbers, each as wide as the header. Others are rejected."""
    width, clean, separator = len(headings), cache(_clean), header.grid.separator
    repeated_header = tuple(heading or None for heading in headings)
    for number, row in enumerate(
        chain(header.grid.top[header.line + 1 :], header.grid.rows), header.line + 2
    ):
        cells = tuple(map(clean, row))
        if not (first := next(filter(None, cells), None)) or cells == repeated_header:
            continue
        if row == UNCLOSED_QUOTE or (separator and _holds_other_rows(separator.join(row), separator, width)):
            raise UserError(
                f'In {table.label}, row {number}, a quote (") is not closed, so it takes in the rows below. '
                "Close it, or remove it."
            )
        if any(cells[width:]):
            reason = "the row has more cells than the header: put quotes around a cell with the separator"
            table.rejects.append(Reject(f"{table.label}, row {number}", None, None, reason))
        elif _TOTAL.fullmatch(first):
            reason = "the row is a total or a comment"
            table.rejects.append(Reject(f"{table.label}, row {number}", None, None, reason))
        else:
            yield number, cells + (None,) * (width - len(cells))


def _holds_other_rows(text: str, separator: str, width: int) -> bool:
    """Whether each of a row's lines is a whole row, as when a later quote closes a stray one."""
    if "\n" not in text and "\r" not in text:
        return False
    lines = [line for line in text.splitlines() if line.strip()]
    # A comma that a space follows is prose.
    counts = (line.count(separator) - line.count(f"{separator} ") for line in lines)
    return len(lines) > 1 and width > 1 and min(counts) >= width - 1


def _in_one_cell(stated_units: tuple[str | None, ...], *cells: str | None) -> str | None:
    """One measurement from the columns that give it: feet and inches added, or else the most exact."""
    by_unit = dict(zip(stated_units, cells, strict=True))
    for larger, (smaller, ratio) in SMALLER_UNIT.items():
        whole, part = by_unit.get(larger), by_unit.get(smaller)
        # Inches of a foot or more are the whole height again.
        if whole and part and (number := re.match(r"\d+", part)) and int(number[0]) < ratio:
            return f"{_with_unit(whole, larger)} {_with_unit(part, smaller)}"
    units = (*_MOST_EXACT_FIRST, *by_unit)
    return next((_with_unit(cell, unit) for unit in units if (cell := by_unit.get(unit))), None)


def _with_unit(cell: str, unit: str | None) -> str:
    return f"{cell} {unit}" if unit and re.fullmatch(r"[\d.,/ -]+", cell) else cell


def _clean(cell: str) -> str | None:
    if isinstance(cell, Number):
        return cell
    if not cell.isascii() or "\x00" in cell:
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).replace("\u00a0", " ")
    cell = cell.replace("\r\n", "\n").replace("\r", "\n").strip()
    if protected := _AS_TEXT.fullmatch(cell):
        return protected[1] or protected[2]
    return None if _UNKNOWN.fullmatch(cell) else cell or None
