"""A CSV, Excel or Parquet file as rows of text."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from crawlers.importers.zip_files import opened_zip
from crawlers.source import Limits
from warehouse.errors import UserError

_SEPARATORS = ",;\t|"
_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_SPARE_CHARACTERS = 2**17

UNCLOSED_QUOTE = ["\uffff"]  # replaces the rows after a quote that is never closed; no text has it


class Number(str):
    """A cell that its file stores as a number, so that its point is surely a decimal point."""


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or text split at one separator."""

    rows: Iterator[list[str]]
    sheet: str | None = None


def grids(path: Path, limits: Limits) -> list[Grid]:
    """Each way to read a file. The format comes from its first bytes, since extensions are often wrong."""
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == _ZIP:
        with opened_zip(path, limits):
            return _sheets(path)
    if magic == _OLD_EXCEL:
        return _sheets(path)
    if magic == _PARQUET:
        return [_parquet(path)]
    from charset_normalizer import from_path

    text = from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None:
        raise UserError(f"{path} is not CSV, Excel or Parquet. Save it as CSV in UTF-8.")
    return [Grid(_split(str(text), separator)) for separator in _SEPARATORS]


def _split(text: str, separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(len(text) + _SPARE_CHARACTERS)
    # A quote that is never closed swallows every later row, and so this added one too.
    marked = io.StringIO(f"{text}\n{UNCLOSED_QUOTE[0]}", newline="")
    for row in csv.reader(marked, delimiter=separator, skipinitialspace=True):
        if row != UNCLOSED_QUOTE:
            yield UNCLOSED_QUOTE if row and row[-1].endswith(UNCLOSED_QUOTE[0]) else row


def _sheets(path: Path) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    def rows(name: str) -> Iterator[list[str]]:
        try:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=path.suffix.lower() != ".ods")
        except CalamineError as error:
            raise UserError(f"Cannot read {path} ({error}). Save it again as .xlsx.") from None
        cells = sheet.to_python(skip_empty_area=False)
        # A cell merged down a column, such as a garment beside its sizes, belongs to each of those rows.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            for below in cells[top + 1 : bottom + 1]:
                below[left : left + 1] = cells[top][left : left + 1]
        yield from _texts(cells)

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
    except CalamineError as error:
        raise UserError(f"Cannot read {path} ({error}). Save it again as .xlsx, with no password.") from None
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    return [Grid(rows(sheet.name), sheet.name) for sheet in shown or sheets]


def _parquet(path: Path) -> Grid:
    try:
        table = pq.read_table(path, partitioning=None)
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"Cannot read {path} as Parquet ({error}). Save it again.") from None
    columns = [
        [name, *column.to_pylist()] for name, column in zip(table.column_names, table.columns, strict=True)
    ]
    return Grid(_texts(zip(*columns, strict=True)))


def _texts(rows: Iterable[Sequence[Any]]) -> Iterator[list[str]]:
    return ([_text(value) for value in row] for row in rows)


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float | Decimal) and math.isfinite(value):
        # Six places drop the noise of single precision, and a whole number loses its `.0`.
        return Number(f"{value:.6f}".rstrip("0").rstrip("."))
    if isinstance(value, date | time):
        return value.isoformat()
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)
