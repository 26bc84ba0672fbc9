"""What a `files` source would read from one table or export, for `dressform probe`."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crawlers.context import SourceContext
from crawlers.importers.tables.files import export_format, table_files, without_sheet
from crawlers.importers.tables.read import FilesReader
from crawlers.importers.tables.suggest import guess_table
from crawlers.importers.tables.table import open_grids
from crawlers.products import NO_CATEGORY
from crawlers.settings import FilesSource
from crawlers.source import Limits
from warehouse.errors import UserError
from warehouse.home import Home
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Snapshot

_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xls", ".ods", ".parquet", ".xml", ".rss", ".atom")
_RECORDS = ("garments", "sizes", "people", "wears", "purchases", "judgements")
_EXAMPLES = 5
_MOST_LISTED = 30  # of the kinds of garment that have no category, and of the reasons for rejects
_NOT_SHOWN = ("description", "content_hash", "page", "row", "style")


def is_table(target: str) -> bool:
    path = Path(without_sheet(Path(), target)[0])
    return path.name.lower().removesuffix(".gz").endswith(_SUFFIXES) and path.is_file()


def setting_for(target: str, source: FilesSource, root: Path) -> str | None:
    """The setting by which a source names this file."""
    path = Path(without_sheet(Path(), target)[0]).resolve()
    naming = (
        name
        for name, written in source.tables.items()
        if path in map(Path.resolve, table_files(root, name, written))
    )
    return next(naming, None)


def probe_table(target: str, source: FilesSource | None, root: Path, limits: Limits) -> dict[str, Any]:
    """Read a file as `source` would, with the headings that are suggested for it mapped too."""
    file, sheet = without_sheet(Path(), target)
    renamed = source.columns if source else {}
    table = setting_for(target, source, root) if source else None
    export = export_format(Path(file), sheet, renamed, limits) if table in (None, "products") else None
    guess = None if export else guess_table(open_grids(Path(file), limits, sheet), renamed, table)
    if not (export or guess):
        raise UserError(
            f"{target} is not a product export, and its headings are not those of any table. "
            "A table needs a header row, and a column for its person or its garment."
        )
    table, suggested = (guess.table, guess.suggested) if guess else ("products", {})
    read: dict[str, Any] = {"format": export.name if export else f"a table of {table}"}
    settings = source.model_dump(exclude=set(source.tables)) if source else {"kind": "files"}
    settings |= {table: str(Path(file).resolve()) + (f"#{sheet}" if sheet else ""), "images": False}
    snapshot = Snapshot()
    try:
        if table != "photos":  # reading those would copy and download every photo
            snapshot = _read(FilesSource(**settings | {"columns": suggested | renamed}), root, limits)
            read["rows"] = sum(each.row_count for each in snapshot.input_tables)
    except UserError as error:
        read["refused"] = str(error)
    read |= {name: count for name in _RECORDS if (count := _count(snapshot, name))}
    unplaced = Counter(each.value for each in snapshot.rejects if each.reason == NO_CATEGORY and each.value)
    read["settings"] = _settings_text(table, target, suggested, unplaced)
    if guess:
        read["columns"] = [
            {"heading": each, "read_as": guess.read.get(each), "suggested": suggested.get(each)}
            for each in guess.header
        ]
    kinds = Counter((garment.category, garment.audience) for garment in snapshot.garments)
    read["categories"] = [
        {"category": category, "audience": audience, "garments": count}
        for (category, audience), count in kinds.most_common()
    ]
    read |= {
        f"first_{name}": list(map(_shown, records[:_EXAMPLES]))
        for name in _RECORDS
        if (records := getattr(snapshot, name))
    }
    read["rejects"] = _rejects(snapshot)
    return {name: value for name, value in read.items() if value != []}


def _read(source: FilesSource, root: Path, limits: Limits) -> Snapshot:
    with TemporaryDirectory() as folder:
        scratch = Home(Path(folder))
        context = SourceContext(
            "NAME", root, scratch.root, scratch.photos, limits, None, Tombstones.of(scratch), print
        )
        return FilesReader(source, context).read()


def _count(snapshot: Snapshot, name: str) -> int:
    if name == "sizes":  # a size has a record for each dimension of its chart
        return len({(size.garment, size.size) for size in snapshot.sizes})
    return len(getattr(snapshot, name))


def _shown(record: Any) -> dict[str, Any]:
    cells = {name: value for name, value in asdict(record).items() if name not in _NOT_SHOWN}
    return cells | ({"date": str(cells["date"])} if cells.get("date") else {})


def _rejects(snapshot: Snapshot) -> list[dict[str, Any]]:
    counts = Counter((each.field, each.reason) for each in snapshot.rejects)
    first = {(each.field, each.reason): each for each in reversed(snapshot.rejects)}
    return [
        {"count": count, "field": kind[0], "reason": kind[1], "example": first[kind].value}
        for kind, count in counts.most_common(_MOST_LISTED)
    ]


def _settings_text(table: str, target: str, suggested: dict[str, str], unplaced: Counter[str]) -> str:
    """The lines for dressform.toml, with the kinds of garment that have no category as comments."""

    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    lines = ["[sources.ours]", 'kind = "files"', f"{table} = {quoted(target)}"]
    if suggested:
        lines += [
            "[sources.ours.columns]",
            *(f"{quoted(theirs)} = {quoted(ours)}" for theirs, ours in suggested.items()),
        ]
    kinds: Counter[str] = Counter()
    for filed, count in unplaced.items():
        kinds[filed.partition(" < ")[0]] += count
    if kinds:
        lines.append("[sources.ours.categories]  # these are left out, unless you give them a category")
        lines += [
            f'# {quoted(kind)} = "dress"  # {count:,}' for kind, count in kinds.most_common(_MOST_LISTED)
        ]
    return "\n".join(lines)
