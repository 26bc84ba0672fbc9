"""The `files` source: any subset of six tables, gathered into one snapshot."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from crawlers.context import SourceContext
from crawlers.importers.tables import garments, people, photos
from crawlers.importers.tables.cells import has, one_of, reject, value
from crawlers.importers.tables.table import Columns, FileTable, read_table
from crawlers.settings import FilesSource
from warehouse.errors import UserError
from warehouse.identity.names import folded
from warehouse.records import Judgement, Person, Reject, Snapshot, Wear

_PERSON_KEY = ("person id", "body id", "model")
_WEAR_COLUMNS = {"person": _PERSON_KEY, "garment": garments.GARMENT_KEY, "size": ("size worn",)}
_JUDGEMENT_COLUMNS = {
    "person": _PERSON_KEY,
    "better": ("better id",),
    "worse": ("worse id",),
    "judge": (),
    "form": (),
    "other_person": ("other body id",),
    "garment": garments.GARMENT_KEY,
    "item": (),
    "answer": (),
}
_FORMS = {
    "garment_pair": ("person", "better", "worse"),
    "body_similarity": ("person", "other_person", "answer"),
    "versatility": ("garment", "answer"),
    "self_evaluation": ("item", "better", "worse"),
    "style_rating": ("item", "answer"),
}
"""The cells that an answer on each form must have."""
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")
_BODY_ID = re.compile("b_[0-9a-f]{16}")


def read_files(source: FilesSource, context: SourceContext) -> Snapshot:
    files = _Files(source.tables, context)
    snapshot = Snapshot(authoritative=True)
    described: list[tuple[str, Person]] = []
    for table in files.read("people", people.COLUMNS, ()):
        described = people.read_people(table)
    files.keys["person"] = _by_spelling(person.key for _, person in described)
    for table in files.read("garments", garments.GARMENT_COLUMNS, ("garment",)):
        snapshot.garments = garments.read_garments(table)
        # A row that is there but cannot be read has not been withdrawn.
        named = {row.cells["garment"] for row in table.rows if "garment" in row.cells}
        snapshot.failed |= named - {garment.key for garment in snapshot.garments}
    files.keys["garment"] = _by_spelling(garment.key for garment in snapshot.garments)
    for table in files.read("sizes", garments.SIZE_COLUMNS, ("garment", "size")):
        snapshot.sizes = garments.read_sizes(table)
    for table in files.read("wears", _WEAR_COLUMNS, ("person", "garment")):
        rows = (row for row in table.rows if has(table, row, "person", "garment"))
        snapshot.wears = [
            Wear(row.cells["person"], row.cells["garment"], row.cells.get("size"), row.origin) for row in rows
        ]
    for table in files.read("judgements", _JUDGEMENT_COLUMNS, ()):
        snapshot.judgements += _read_judgements(table)
    if source.photos:
        _read_photos(files, snapshot)
    _add_people(described, snapshot)
    snapshot.rejects += [rejected for table in files.tables for rejected in table.rejects]
    return snapshot


def table_files(root: Path, name: str, written: str) -> list[Path]:
    """The files that one setting names as tables: none for a folder of photos."""
    path = root / Path(_without_sheet(root, written)[0]).expanduser()
    if name == "photos" and (path.is_dir() or path.suffix.lower() == ".zip"):
        return []
    if path.is_dir():
        return [file for file in sorted(path.glob("[!.~]*")) if file.suffix.lower() in _TABLE_SUFFIXES]
    return [path]


def _without_sheet(root: Path, written: str) -> tuple[str, str | None]:
    """A setting's file, and the sheet that follows a `#`."""
    file, _, sheet = written.rpartition("#")
    return (file, sheet) if file and not (root / written).exists() else (written, None)


@dataclass
class _Files:
    paths: dict[str, str]
    context: SourceContext
    tables: list[FileTable] = field(default_factory=list)
    keys: dict[str, dict[str, str]] = field(default_factory=dict)  # people's and garments' keys, by spelling

    def locate(self, name: str) -> tuple[Path, str | None]:
        file, sheet = _without_sheet(self.context.root, self.paths[name])
        return self.context.existing(file, name), sheet

    def read(self, name: str, columns: Columns, required: Collection[str]) -> Iterator[FileTable]:
        """The table of this name, if the settings have it. A folder of judgements gives several."""
        if name not in self.paths:
            return
        (path, sheet), written = self.locate(name), self.paths[name]
        if path.is_dir() and name != "judgements":
            raise UserError(f"{path} is a folder. Set `sources.{self.context.name}.{name}` to one file.")
        for file in table_files(self.context.root, name, written):
            label = written if file == path else str(Path(written, file.name))
            table = read_table(file, label, columns, required, self.context.limits, sheet=sheet, called=name)
            self.tables.append(table)
            self._respell(table)
            yield table

    def _respell(self, table: FileTable) -> None:
        """Write each reference as the key that it means, so that `emma` in one table finds `Emma`."""
        for column in table.headings:
            kind = "garment" if column in ("better", "worse") else column.removeprefix("other_")
            if keys := self.keys.get(kind):
                for cells in (row.cells for row in table.rows if column in row.cells):
                    cells[column] = keys.get(cells[column]) or keys.get(folded(cells[column]), cells[column])


def _by_spelling(keys: Iterable[str]) -> dict[str, str]:
    exact = {key: key for key in keys}
    loose: dict[str, set[str]] = {}
    for key in exact:
        loose.setdefault(folded(key), set()).add(key)
    return {spelling: min(meant) for spelling, meant in loose.items() if spelling and len(meant) == 1} | exact


def _read_judgements(table: FileTable) -> Iterator[Judgement]:
    from_study, parse_form = "form" in table.headings, one_of(tuple(_FORMS))
    for row in table.rows:
        form = value(table, row, "form", parse_form) if "form" in row.cells else "garment_pair"
        if not (form and has(table, row, *_FORMS[form])):
            continue
        if "better" in row.cells and row.cells["better"] == row.cells.get("worse"):
            reject(table, row, "worse", "the better and the worse garment are the same")
        else:
            cells = row.cells | {"form": form}
            yield Judgement(**cells, from_study=from_study, row=row.origin)


def _read_photos(files: _Files, snapshot: Snapshot) -> None:
    path, _ = files.locate("photos")
    if not table_files(files.context.root, "photos", files.paths["photos"]):
        photos.read_photo_folder(path, files.context, snapshot)
        return
    for table in files.read("photos", photos.COLUMNS, ("path",)):
        photos.read_photo_table(table, path.parent, files.context, snapshot)


def _add_people(described: list[tuple[str, Person]], snapshot: Snapshot) -> None:
    """Add everyone who has a measurement or is named in another table. Other rows may be footnotes."""
    pictured = {photo.person for photo in snapshot.photos if photo.person}
    named = (
        pictured | {wear.person for wear in snapshot.wears} | {vote.person for vote in snapshot.judgements}
    )
    for origin, person in described:
        if person.key in named or replace(person, name=None) != Person(person.key):
            snapshot.people.append(person)
        else:
            reason = "the row has no measurement that can be used, and no other table names this person"
            snapshot.rejects.append(Reject(origin, None, None, reason, person.key))
    unlisted = pictured - {person.key for person in snapshot.people}
    snapshot.people += [Person(key, key) for key in sorted(unlisted) if not _BODY_ID.fullmatch(key)]
