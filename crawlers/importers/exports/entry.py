"""What the reader of each export format yields, and the helpers that they share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from crawlers.importers.photo_downloads import is_url
from crawlers.importers.tables.file_table import FileTable, Row
from crawlers.importers.tables.headings import Columns
from crawlers.parsing.pages.product import Picture, Product, Rules


@dataclass
class Entry:
    """One product of an export, before its description has been read."""

    key: str
    product: Product
    description: str  # HTML or plain text
    rows: list[Row]  # the first of them is named in rejects
    taxonomy: list[str] = field(default_factory=list)  # its paths or numbers in standard taxonomies
    gender: str | None = None
    age_group: str | None = None
    other_keys: list[str] = field(default_factory=list)  # what else an order or a size chart may call it


@dataclass(frozen=True)
class ExportFormat:
    name: str
    columns: Columns
    required: tuple[str, ...]  # the columns that tell this format from any other table
    read: Callable[[FileTable, Rules], Iterator[Entry]]


def grouped(keys: Iterable[str | None]) -> dict[str, list[int]]:
    """The indices of the rows that have each key."""
    groups: dict[str, list[int]] = {}
    for index, key in enumerate(keys):
        if key:
            groups.setdefault(key, []).append(index)
    return groups


def first_stated(rows: Sequence[Row]) -> dict[str, str]:
    """Each column's first cell that is not blank."""
    return {name: cell for row in reversed(rows) for name, cell in row.cells.items()}


def listed(cell: str | None) -> list[str]:
    r"""The values in `S, M, L`. The commas in `Black\, white` and `38,5` do not separate."""
    parts = re.split(r"(?<!\\),(?!(?<=\d,)5\b)", cell or "")
    return [value for part in parts if (value := part.replace("\\,", ",").strip())]


def sections_of(paths: Iterable[str | None]) -> list[str]:
    """The steps of paths such as `Women > Dresses > Midi`, the narrowest of each path first."""
    steps = (step.strip() for path in paths for step in reversed((path or "").split(">")))
    return list(dict.fromkeys(filter(None, steps)))


def pictures_of(shown: Iterable[tuple[str | None, str | None]]) -> list[Picture]:
    """Each address once, from pairs of an address and a colour. One that several colours share has none."""
    colours: dict[str, set[str]] = {}
    for url, colour in shown:
        if url and is_url(url):
            colours.setdefault(url, set()).update([colour] if colour else [])
    return [Picture(url, colour=min(each) if len(each) == 1 else None) for url, each in colours.items()]
