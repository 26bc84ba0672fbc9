"""The user's own files in `forget`: a list of whom to forget, and the inputs that still hold them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

import pyarrow as pa

from crawlers.importers.tables.grids import HEADER_ROWS, grids
from crawlers.settings import SourceSettings
from crawlers.source import Limits
from warehouse.errors import UserError
from warehouse.history.tables import GARMENTS, PEOPLE
from warehouse.home import Home
from warehouse.privacy.tombstones import Tombstones

_ROWS_LISTED = 10
# A heading over people's keys, such as "Customer ID". A key such as 12 in another column is a size.
_PERSON_HEADING = re.compile(
    r"(?:other.?)?(?:person|model|customer|user|judge|body)(?:.?(?:id|key|name))?", re.I
)
_PEOPLE_TABLE_KEY = re.compile(r"id|(?:full.?)?name", re.I)  # only where a height stands beside it


def people_listed_in(path: Path, limits: Limits) -> list[str]:
    """The one cell in each row of a file, apart from a heading such as "Customer ID"."""
    people = []
    for number, row in enumerate((row for grid in grids(path, limits)[:1] for row in grid.rows), 1):
        if len(cells := [cell.strip() for cell in row if cell.strip()]) > 1:
            raise UserError(
                f"Row {number} of {path} has {len(cells)} cells. Give one name, key or id in each row."
            )
        people += cells
    has_heading = people and (_PERSON_HEADING.fullmatch(people[0]) or _PEOPLE_TABLE_KEY.fullmatch(people[0]))
    return people[1:] if has_heading else people


def mentions(
    home: Home,
    sources: Mapping[str, SourceSettings],
    tombstones: Tombstones,
    photos: pa.Table,
    limits: Limits,
) -> Iterator[str]:
    """One line for each of the user's files that holds someone forgotten. `photos` are those that go."""
    for name, source in sources.items():
        files = source.input_files(home.root)
        if tombstones.has_source(name):
            yield from map(str, files.archives)
        scoped = tombstones.in_source(name, PEOPLE.empty(), GARMENTS.empty())
        own_headings = getattr(source, "columns", {})
        for path in files.tables:
            yield from _in_table(path, name, own_headings, scoped, limits)
        if files.photos:
            origins = {photo["origin"] for photo in photos.to_pylist() if photo["source"] == name}
            yield from (f"{origin} (a photo, under {files.photos})" for origin in sorted(origins))
    if (aliases := home.root / "aliases.csv").exists():
        yield from _in_table(aliases, "", {}, tombstones, limits)


def _in_table(
    path: Path, source: str, own_headings: Mapping[str, str], tombstones: Tombstones, limits: Limits
) -> Iterator[str]:
    @cache
    def is_hers(cell: str, is_key: bool) -> bool:
        if is_key and (tombstones.has_key(source, cell) or tombstones.has_judge(source, cell)):
            return True
        if cell[:2] in ("a_", "b_"):
            return tombstones.has_id(f"b{cell[1:]}")
        return " " in cell and tombstones.named_in(cell)

    found = set()
    try:
        for grid in grids(path, limits):
            keys: set[int] = set()
            for number, row in enumerate(grid.rows, 1):
                if any(is_hers(cell.strip(), at in keys) for at, cell in enumerate(row)):
                    found.add((grid.sheet or "", number))
                elif not keys and number <= HEADER_ROWS:
                    keys = _key_columns(own_headings.get(cell.strip(), cell.strip()) for cell in row)
    except (UserError, OSError):
        yield f"{path} (it could not be read, so look for yourself)"
    if rows := [f"{number} of {sheet}" if sheet else str(number) for sheet, number in sorted(found)]:
        more = f" and {len(rows) - _ROWS_LISTED} more" if len(rows) > _ROWS_LISTED else ""
        yield f"{path}, {'rows' if rows[1:] else 'row'} {', '.join(rows[:_ROWS_LISTED])}{more}"


def _key_columns(row: Iterable[str]) -> set[int]:
    headings = list(row)
    has_height = any("height" in heading.lower() for heading in headings)
    return {
        at
        for at, heading in enumerate(headings)
        if _PERSON_HEADING.fullmatch(heading) or (has_height and _PEOPLE_TABLE_KEY.fullmatch(heading))
    }
