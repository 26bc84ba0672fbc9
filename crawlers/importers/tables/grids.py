"""A CSV, Excel or Parquet file, or an XML feed, as rows of text. CSV and XML may be gzipped."""

import csv
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from crawlers.importers.zip_files import opened_zip
from crawlers.source import Limits
from warehouse.errors import UserError

HEADER_ROWS = 30
_SEPARATORS = ",;\t|"
_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_GZIP = b"\x1f\x8b"
_SPARE_CHARACTERS = 2**17  # the csv module's own limit on a cell, which is shared and so is never lowered
# How an XML feed starts: "<?xml", "<rss".
_FEED = re.compile(r"\s*<(?:\?xml|!--|!DOCTYPE rss|rss|feed)")

UNCLOSED_QUOTE = ["\uffff"]  # replaces the rows after a quote that is never closed; no text has it


class Number(str):
    """A cell that its file stores as a number, so that its point is surely a decimal point."""


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or text split at one separator."""

    rows: Iterator[list[str]]
    sheet: str | None = None
    separator: str | None = None

    @cached_property
    def top(self) -> list[list[str]]:
        """The rows in which a header is looked for. Asking for them takes them out of `rows`."""
        return list(islice(self.rows, HEADER_ROWS))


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
    from bs4 import UnicodeDammit

    contents = _gunzipped(path, limits) if magic.startswith(_GZIP) else path.read_bytes()
    decoded = UnicodeDammit(contents, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if text and decoded.contains_replacement_characters:
        raise UserError(f"{path} is not CSV, Excel or Parquet. Save it as CSV in UTF-8.")
    if _FEED.match(text):
        return [_feed(path, text)]
    return [Grid(_split(text, separator), separator=separator) for separator in _SEPARATORS]


def _gunzipped(path: Path, limits: Limits) -> bytes:
    """The contents of a gzip file. The size is checked first, so one over the limit takes no memory."""
    try:
        with gzip.open(path) as file:
            if file.seek(int(limits.archive_bytes) + 1) > limits.archive_bytes:
                raise UserError(
                    f"{path} unpacks to over the limit of {limits.archive_gb:g} GB. "
                    "Raise `limits.archive_gb` if you trust it."
                )
        return gzip.decompress(path.read_bytes())
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise UserError(f"{path} is not a complete gzip file ({error}). Fetch or save it again.") from None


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


def _feed(path: Path, text: str) -> Grid:
    """The items of an RSS or Atom feed, with a column for each element. Repeats are joined by commas."""
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(f"{path} is not well-formed XML: {error.msg}. Export it again.") from None
    items = []
    for item in root.iter("{*}item", "{*}entry"):
        cells: dict[str, list[str]] = {}
        for child in item.iterchildren(etree.Element):
            if value := " ".join(child.itertext()).strip() or child.get("href"):
                cells.setdefault(etree.QName(child).localname, []).append(value)
        items.append(cells)
    names = list(dict.fromkeys(chain.from_iterable(items)))
    return Grid(
        chain([names], ([", ".join(dict.fromkeys(item.get(name, ()))) for name in names] for item in items))
    )


def _parquet(path: Path) -> Grid:
    try:
        table = pq.read_table(path, partitioning=None)
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"Cannot read {path} as Parquet ({error}). Save it again.") from None
    return Grid(chain([table.column_names], map(list, zip(*map(_column_texts, table.columns), strict=True))))


def _column_texts(column: pa.ChunkedArray) -> list[str]:
    """A column as text, with each distinct value converted once."""
    if pa.types.is_nested(column.type) or pa.types.is_null(column.type):
        return list(map(_text, column.to_pylist()))
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_timestamp(column.type):  # Python's datetime has no nanoseconds
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    distinct = pc.unique(column)
    texts = list(map(_text, distinct.to_pylist()))
    return list(map(texts.__getitem__, pc.index_in(column, distinct).to_numpy().tolist()))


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
