"""Finding where the user's own files still hold a forgotten person. They are never edited."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa

from crawlers.importers.tables.grids import grids
from crawlers.settings import SourceSettings
from crawlers.source import Limits
from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.privacy.tombstones import Tombstones

_ROWS_LISTED = 10


def mentions(
    home: Home, sources: Mapping[str, SourceSettings], photos: pa.Table, limits: Limits
) -> Iterator[str]:
    """One line for each of the user's files that holds someone forgotten. `photos` are those just erased."""
    tombstones = Tombstones.of(home)
    for name, source in sources.items():
        files = source.input_files(home.root)
        if tombstones.has_source(name):
            yield from map(str, files.archives)
        for path in files.tables:
            try:
                rows = _rows(path, name, tombstones, limits)
            except (UserError, OSError):
                yield f"{path} (it could not be read, so look for yourself)"
                continue
            if rows:
                more = f" and {len(rows) - _ROWS_LISTED} more" if len(rows) > _ROWS_LISTED else ""
                yield f"{path}, {'rows' if rows[1:] else 'row'} {', '.join(rows[:_ROWS_LISTED])}{more}"
        if files.photos:
            origins = {photo["origin"] for photo in photos.to_pylist() if photo["source"] == name}
            yield from (f"{origin} (a photo, under {files.photos})" for origin in sorted(origins))


def _rows(path: Path, source: str, tombstones: Tombstones, limits: Limits) -> list[str]:
    def is_hers(cell: str) -> bool:
        # A key such as 12 is also a size, so only a row's first cell is taken for one.
        return tombstones.has_name(cell) or tombstones.has_id(cell) or tombstones.named_in(cell, in_full=True)

    found = {
        (grid.sheet or "", number)
        for grid in grids(path, limits)
        for number, row in enumerate(grid.rows, 1)
        if row and (tombstones.has_key(source, row[0].strip()) or any(map(is_hers, row)))
    }
    return [f"{number} of {sheet}" if sheet else str(number) for sheet, number in sorted(found)]
