"""Printing rows. Crawled text stays text: it cannot steer a terminal or become a spreadsheet formula."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import click

Rows = Iterable[Sequence[Any]]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")  # such as ESC, or a bidi override
_CONTROL_BUT_LINES = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]+")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")  # such as the start of "=SUM(A1)"
CELL_CHARACTERS = 100


def plain_text(text: str) -> str:
    return _CONTROL.sub(" ", text)


def print_table(columns: Sequence[str], rows: Rows) -> None:
    values = list(rows)
    cells = [[_cell(value) for value in row] for row in [columns, *values]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [
        any(isinstance(row[at], int | float | Decimal) for row in values) for at in range(len(columns))
    ]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        padded = (
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        )
        click.echo("  ".join(padded).rstrip())


def print_csv(columns: Sequence[str], rows: Rows) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_spreadsheet_safe, columns))
    writer.writerows(map(_spreadsheet_safe, row) for row in rows)


def print_json(columns: Sequence[str], rows: Rows) -> None:
    records = [_json_value(dict(zip(columns, row, strict=True))) for row in rows]
    click.echo(json.dumps(records, indent=2, default=str))


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e6 else f"{value:.0f}"
    text = plain_text(str(value))
    # A truncated link cannot be opened, so links are printed whole.
    whole = len(text) <= CELL_CHARACTERS or text.startswith(("http://", "https://"))
    return text if whole else f"{text[: CELL_CHARACTERS - 1]}…"


def _spreadsheet_safe(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    text = _CONTROL_BUT_LINES.sub(" ", value)
    return f"'{text}" if _FORMULA.match(text) else text


def _json_value(value: Any) -> Any:
    match value:
        case dict():
            return {str(key): _json_value(item) for key, item in value.items()}
        case list() | tuple():
            return [_json_value(item) for item in value]
        case Decimal() | float():
            return float(value) if math.isfinite(value) else None
        case bytes():
            return value.hex()
    return value
