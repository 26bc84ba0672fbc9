"""Finding a table in a file: its sheet or separator, its header below any title, and its units."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from crawlers.importers.tables.grids import UNCLOSED_QUOTE, Grid, Number, grids
from crawlers.parsing.units import unit_named
from crawlers.source import Limits
from warehouse.errors import UserError
from warehouse.records import Reject

Columns = Mapping[str, Sequence[str]]  # each column's name, and its other headings in order of preference
HEADER_ROWS = 30  # the header is looked for in this many rows

_INVISIBLE = re.compile("[\x00\u200b\u2060\ufeff]")
_EXCEL_TEXT = re.compile(r'="([^"]*)"')
_UNKNOWN = re.compile(r"N/?A|n/a|#N/A|NULL|null|None|NaN|nan|\\N|[-–—?]")
_TOTAL = re.compile(r"(grand |sub ?)?totals?:?|average|#\s.*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Row:
    origin: str
    cells: dict[str, str]  # by column name, without the blank cells


@dataclass
class FileTable:
    label: str
    headings: dict[str, str] = field(default_factory=dict)  # each column's heading in the file
    units: dict[str, str] = field(default_factory=dict)  # the unit or currency that a heading states
    rows: list[Row] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)


@dataclass(frozen=True)
class _Header:
    grid: Grid
    top: list[list[str]]
    line: int
    columns: dict[str, int]


def read_table(
    path: Path,
    label: str,
    columns: Columns,
    required: Collection[str],
    limits: Limits,
    *,
    sheet: str | None = None,
    called: str = "",
) -> FileTable:
    """Read the table with these columns, from the `sheet` given, else from the one that has them.

    Of several sheets that have them, one is chosen only if it is `called` after the table.
    """
    ways = grids(path, limits)
    if sheet is not None and not (ways := [way for way in ways if _words(way.sheet or "") == _words(sheet)]):
        raise UserError(f"{path} has no sheet `{sheet}`. Correct the name after the `#`.")
    found = [header for way in ways if (header := _find_header(way, columns))]
    whole = [header for header in found if set(required) <= set(header.columns)]
    if not whole:
        best = max((header.columns for header in found), key=len, default={})
        lacking = " and ".join(f"`{name}`" for name in required if name not in best) or "that Dressform knows"
        raise UserError(f"{path} has no column {lacking}. Give it a header row with: {', '.join(columns)}.")
    whole = [header for header in whole if _words(header.grid.sheet or "?") == _words(called)] or whole
    header, *rivals = sorted(whole, key=lambda header: -len(header.columns))
    if rivals and header.grid.sheet and len(rivals[0].columns) == len(header.columns):
        raise UserError(
            f"{path} has the table in several sheets, such as `{header.grid.sheet}` and "
            f"`{rivals[0].grid.sheet}`. Name one, as in `{path.name}#{header.grid.sheet}`."
        )
    return _read_rows(header, label)


def split_heading(heading: str) -> tuple[str, str | None]:
    """A heading's words and its unit: `Bust (in)`, `bust_in` and `BustIn` are all `bust` in inches."""
    if currency := re.search(r"(?i:price|cost)\W*_?(?:in )?([A-Za-z]{3}\b|[$€£])", heading):
        return "price", currency[1].upper()
    words = _words(heading.replace('"', " in"))
    stem, _, last = words.rpartition(" ")
    if not stem and (joined := re.fullmatch(r"(.{3,}?)(cm|mm|kg|lbs?)", words)):
        stem, last = joined.groups()
    unit = unit_named(last) if stem else None
    if unit and stem.endswith((" ft", " st")):  # `Height (ft in)`: the cells then hold both
        stem, unit = stem[:-3], stem[-2:]
    return (stem.removesuffix(" in"), unit) if unit else (words, None)


def _words(text: str) -> str:
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return " ".join(re.findall(r"[^\W_]+", apart)).lower()


def _find_header(grid: Grid, columns: Columns) -> _Header | None:
    top = list(islice(grid.rows, HEADER_ROWS))
    named = [_named(row, columns) for row in top]
    line = max(range(len(top)), key=lambda line: len(named[line]), default=None)
    return _Header(grid, top, line, named[line]) if line is not None and named[line] else None


def _named(row: list[str], columns: Columns) -> dict[str, int]:
    """The position of each column in a header row. A heading that fits two columns goes to the first."""
    headings = [split_heading(cell)[0].replace(" ", "") for cell in row]
    found: dict[str, int] = {}
    for name, others in columns.items():
        spellings = (_words(spelling).replace(" ", "") for spelling in (name, *others))
        places = (headings.index(spelling) for spelling in spellings if spelling in headings)
        if (place := next((place for place in places if place not in found.values()), None)) is not None:
            found[name] = place
    return found


def _read_rows(header: _Header, label: str) -> FileTable:
    headings = [_clean(cell) for cell in header.top[header.line]]
    table = FileTable(label, {name: headings[place] for name, place in header.columns.items()})
    table.units = {name: unit for name, text in table.headings.items() if (unit := split_heading(text)[1])}
    for place, heading in enumerate(headings):
        if heading and place not in header.columns.values():
            if heading in table.headings.values():
                raise UserError(f"{label} has two columns headed `{heading}`. Rename or remove one.")
            table.rejects.append(Reject(label, heading, None, "this column is not one that Dressform reads"))
    for number, cells in _body(header, headings):
        origin = f"{label}, row {number}"
        if cells == UNCLOSED_QUOTE:
            raise UserError(f'In {origin}, a quote (") is never closed. Close it, or write it twice.')
        if any(cells[len(headings) :]):
            reason = (
                "the row has more cells than the header: put quotes around a cell that holds the separator"
            )
            table.rejects.append(Reject(origin, None, None, reason))
        elif _TOTAL.fullmatch(next(filter(None, cells))):
            table.rejects.append(Reject(origin, None, None, "the row is a total or a comment"))
        else:
            places = header.columns.items()
            table.rows.append(
                Row(origin, {name: cells[at] for name, at in places if cells[at:] and cells[at]})
            )
    return table


def _body(header: _Header, headings: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header with their numbers, except blank ones and the header again."""
    below = chain(header.top[header.line + 1 :], header.grid.rows)
    for number, row in enumerate(below, header.line + 2):
        cells = [_clean(cell) for cell in row]
        if any(cells) and cells != headings:
            yield number, cells


def _clean(cell: str) -> str:
    if isinstance(cell, Number):
        return cell
    if not cell.isascii() or "\x00" in cell:
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).replace("\u00a0", " ")
    cell = cell.replace("\r\n", "\n").replace("\r", "\n").strip()
    if _UNKNOWN.fullmatch(cell):
        return ""
    return protected[1] if (protected := _EXCEL_TEXT.fullmatch(cell)) else cell
