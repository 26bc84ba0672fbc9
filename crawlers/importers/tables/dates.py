"""Reading a column of dates. Whether the day or the month comes first is told from all of them together."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache

from dateutil import parser

from crawlers.importers.tables.file_table import FileTable
from crawlers.parsing.units import UnitError, plain

_TIME = re.compile(r"(?:T|,? |:)\d\d?:\d\d.*")  # T09:30:00+10:00
_YEAR_LAST = re.compile(r"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)")  # 01/02/2024, 1.2.24
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_NOT_A_DATE = "expected a date such as 2026-10-31"


def read_dates(table: FileTable, name: str) -> list[date | None]:
    days = {text: _TIME.sub("", text if text.isascii() else plain(text)) for text in table.distinct(name)}
    day_first = _is_day_first(table, name, set(days.values()))
    parse = cache(parse_date)  # a long file has many times, but few days
    return table.parse(name, lambda text: parse(days[text], day_first))


def parse_date(text: str, day_first: bool = True) -> date:
    """A date in words or figures, a spreadsheet's count of days, or Unix time."""
    with suppress(ValueError):
        if re.fullmatch(r"(19|20)\d\d-\d\d-\d\d", text):
            return date.fromisoformat(text)  # much faster than dateutil
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=int(text[:5]))
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC).date()
    day_first = day_first and bool(_YEAR_LAST.fullmatch(text))
    try:
        # dateutil fills in what the text lacks, so a date that depends on the default is incomplete.
        one, other = (
            parser.parse(text, default=datetime(2000 + n, n, n), dayfirst=day_first, ignoretz=True)
            for n in (1, 3)
        )
    except (ValueError, OverflowError):
        raise UnitError(_NOT_A_DATE) from None
    if one != other or not 1900 <= one.year <= 2200:
        raise UnitError(_NOT_A_DATE)
    return one.date()


def _is_day_first(table: FileTable, name: str, texts: set[str]) -> bool:
    if name in table.units:
        return table.units[name] == "dmy"
    found = [(int(parts[1]), parts[2], int(parts[3])) for parts in map(_YEAR_LAST.fullmatch, texts) if parts]
    day_first, month_first = (
        any(first > 12 for first, _, _ in found),
        any(second > 12 for *_, second in found),
    )
    if day_first != month_first:
        return day_first
    # Nobody who writes dates with dots puts the month first.
    if day_first or any(first != second and mark != "." for first, mark, second in found):
        problem = "has dates such as 01/02/2026, and does not show whether the day or the month is first"
        raise table.refusal(name, problem, f"{name} (dd/mm/yyyy)", f"{name} (mm/dd/yyyy)")
    return True
