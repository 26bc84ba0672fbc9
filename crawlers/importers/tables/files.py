"""Opening the files that a `files` source names, each as the table that its setting stands for."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path

from crawlers.context import SourceContext
from crawlers.importers.exports.entry import ExportFormat
from crawlers.importers.exports.read import FORMATS
from crawlers.importers.tables.columns import TABLES
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.headings import IGNORED, split_heading, words
from crawlers.importers.tables.table import find_headers, open_grids, read_table
from crawlers.settings import FilesSource
from crawlers.source import Limits
from warehouse.errors import UserError
from warehouse.records import InputTable, Reject, Snapshot

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet")


def table_files(root: Path, name: str, written: str) -> list[Path]:
    """The files that one setting names as tables: none for a folder of photos."""
    path = root / Path(without_sheet(root, written)[0]).expanduser()
    if name == "photos" and (path.is_dir() or path.suffix.lower() == ".zip"):
        return []
    if path.is_dir():
        return [file for file in sorted(path.glob("[!.~]*")) if file.suffix.lower() in _TABLE_SUFFIXES]
    return [path]


def without_sheet(root: Path, written: str) -> tuple[str, str | None]:
    """A setting's file, and the sheet that follows a `#`."""
    file, _, sheet = written.rpartition("#")
    return (file, sheet) if file and not (root / written).exists() else (written, None)


def export_format(
    path: Path, sheet: str | None, renamed: Mapping[str, str], limits: Limits
) -> ExportFormat | None:
    """The format of a product export, told by its headings."""
    ways = open_grids(path, limits, sheet)
    for each in FORMATS:
        if any(
            set(each.required) <= set(header.columns) for header in find_headers(ways, each.columns, renamed)
        ):
            return each
    return None


class Files:
    """A source's files. It keeps each table that it has opened, so as to gather their rejects."""

    def __init__(self, source: FilesSource, context: SourceContext) -> None:
        self.source, self.context = source, context
        self.opened: list[FileTable] = []
        self._check_columns()

    def locate(self, name: str) -> tuple[Path, str | None]:
        file, sheet = without_sheet(self.context.root, self.source.tables[name])
        return self.context.existing(file, name), sheet

    def table(self, name: str, renamed: Mapping[str, str] = {}) -> FileTable:
        """The table of this name, which is empty if the settings lack it. `renamed` adds to `columns`."""
        if name in self.source.tables:
            self._one_file(name)
        return next(iter(self.tables(name, renamed)), FileTable(name))

    def tables(self, name: str, renamed: Mapping[str, str] = {}) -> list[FileTable]:
        """The table of this name, or one for each file if the setting names a folder."""
        if not (written := self.source.tables.get(name)):
            return []
        (path, sheet), tables = self.locate(name), []
        for file in table_files(self.context.root, name, written):
            label = written if file == path else str(Path(written, file.name))
            table = read_table(
                file,
                label,
                *TABLES[name],
                self.context.limits,
                sheet=sheet,
                called=name,
                renamed={**renamed, **self.source.columns},
            )
            reason = "this column is not one that Dressform reads; `columns` can map it to one"
            mapped = set(map(words, self.source.columns))
            table.rejects += [
                Reject(label, each, None, reason) for each in table.unread if words(each) not in mapped
            ]
            tables.append(table)
        self.opened += tables
        return tables

    def export(self) -> tuple[ExportFormat, FileTable]:
        (path, sheet), limits = self._one_file("products"), self.context.limits
        if not (found := export_format(path, sheet, self.source.columns, limits)):
            raise UserError(
                f"{path} is not a Shopify or WooCommerce product CSV, or a Google Merchant feed. "
                "Those have the columns Handle, Title and Option1 Value; Type, Name and Regular price; or "
                "id, title, link and price. If it is a table of your own, set it as `garments`."
            )
        label = self.source.tables["products"]
        table = read_table(
            path, label, found.columns, found.required, limits, sheet=sheet, renamed=self.source.columns
        )
        self.opened.append(table)
        return found, table

    def add_rejects(self, snapshot: Snapshot) -> None:
        snapshot.rejects += [reject for table in self.opened for reject in table.rejects]
        snapshot.input_tables = [InputTable(table.label, len(table.numbers)) for table in self.opened]
        headed = {words(heading) for table in self.opened for heading in table.header}
        snapshot.rejects += [
            Reject("dressform.toml", "columns", theirs, "no file of this source has this heading")
            for theirs in self.source.columns
            if words(theirs) not in headed
        ]

    def _one_file(self, name: str) -> tuple[Path, str | None]:
        path, sheet = self.locate(name)
        if path.is_dir():
            raise UserError(f"{path} is a folder. Set `sources.{self.context.name}.{name}` to one file.")
        return path, sheet

    def _check_columns(self) -> None:
        tables = [columns for columns, _ in TABLES.values()] + [each.columns for each in FORMATS]
        known = {split_heading(name).stem: name for columns in tables for name in (*columns, IGNORED)}
        for theirs, ours in self.source.columns.items():
            if (stem := split_heading(ours or IGNORED).stem) not in known:
                close = get_close_matches(stem, known, n=1)
                hint = f"Did you mean `{known[close[0]]}`?" if close else "Write their heading = our column."
                raise UserError(
                    f"`sources.{self.context.name}.columns` maps `{theirs}` to `{ours}`, "
                    f"which is not a column. {hint}"
                )
