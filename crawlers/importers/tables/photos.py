"""Photos from a table of paths, a folder or a zip archive, copied into the photo store."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

from crawlers.context import SourceContext
from crawlers.importers.photo_downloads import is_url
from crawlers.importers.tables.cells import one_of
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.garments import category_of
from crawlers.importers.zip_files import Member, members
from crawlers.parsing.pages.product import Rules
from crawlers.parsing.units import UnitError
from crawlers.products import NO_CATEGORY
from warehouse.categories import Category
from warehouse.records import Photo, PhotoKind, Reject, Snapshot, View
from warehouse.store.files import write_atomically

HASHES = "photo-hashes.json"
_SUFFIXES = re.compile(r"\.(jpe?g|jpe|jfif|png|webp|gif|bmp|tiff?|avif|hei[cf])$", re.IGNORECASE)
# ".DS_Store", "__MACOSX/a.jpg"
_CLUTTER = re.compile(r"(^|/)(\.|__MACOSX/|Thumbs\.db$|desktop\.ini$)")


@dataclass
class _Copier:
    """Stores files, and remembers their hashes so that one that has not changed is not read again."""

    context: SourceContext
    snapshot: Snapshot
    before: dict[str, str]
    hashes: dict[str, str] = field(default_factory=dict)

    def add(self, photo: Photo, member: Member | None) -> None:
        if member is None:
            return self._reject(photo, "there is no such file")
        if member.size > self.context.limits.photo_bytes:
            return self._reject(photo, f"the file is over the limit of {self.context.limits.photo_mb:g} MB")
        # A hash, since the path may hold a name that is later to be forgotten.
        stamp = hashlib.sha256(ascii((photo.origin, member.size, member.stamp)).encode()).hexdigest()[:24]
        sha256 = self.hashes.get(stamp) or self.before.get(stamp)
        if sha256 is None or sha256 not in self.context.photos:
            try:
                content = member.read()
            except OSError as error:
                return self._reject(photo, f"the file cannot be read: {error.strerror}")
            sha256 = hashlib.sha256(content).hexdigest()
            if not self.context.tombstones.has_photo(sha256):
                self.context.photos.put(content)
        if not self.context.tombstones.has_photo(sha256):
            self.hashes[stamp] = sha256
        return self.snapshot.photos.append(replace(photo, sha256=sha256))

    def _reject(self, photo: Photo, reason: str) -> None:
        self.snapshot.rejects.append(Reject(photo.origin, "path", photo.origin, reason, photo.person))
        self.snapshot.failed.add(photo.origin)


@contextmanager
def _copier(context: SourceContext, snapshot: Snapshot) -> Iterator[_Copier]:
    path = context.folder / HASHES
    copier = _Copier(context, snapshot, {})
    with suppress(FileNotFoundError, ValueError):
        copier.before = json.loads(path.read_bytes())
    yield copier
    if copier.hashes != copier.before:
        write_atomically(path, json.dumps(copier.hashes).encode())


def read_photo_folder(path: Path, context: SourceContext, snapshot: Snapshot) -> None:
    """Every photo in a folder or a zip archive, at any depth, linked to no person or garment."""
    with (
        members(path, context.limits, skip=context.root / "store") as files,
        _copier(context, snapshot) as copier,
    ):
        for name in sorted(files):
            if _CLUTTER.search(name):
                continue
            if _SUFFIXES.search(name):
                copier.add(Photo(name, ""), files[name])
            else:
                snapshot.rejects.append(Reject(name, None, None, "its extension is not a photo's"))


def read_photo_table(
    table: FileTable, folder: Path, rules: Rules, context: SourceContext, snapshot: Snapshot
) -> list[Photo]:
    """Store the photos that a table names, and return those that it links to.

    A path starts from the table's own folder, else from the home.
    """

    def parse_category(text: str) -> Category:
        if not (category := category_of(text, "", rules)):
            raise UnitError(NO_CATEGORY)
        return category

    table, linked = table.requiring("path"), []
    views, kinds = (
        table.parse("view", one_of(get_args(View))),
        table.parse("kind", one_of(get_args(PhotoKind))),
    )
    described = zip(table.rows, table.parse("category", parse_category), views, kinds, strict=True)
    with _copier(context, snapshot) as copier:
        for row, category, view, kind in described:
            if "kind" in row.cells and not kind:
                continue  # A silhouette that is mistaken for a photo would give a wrong body.
            origin = row.cells["path"]
            stated = {name: row.cells.get(name) for name in ("person", "garment", "licence", "author")}
            photo = Photo(origin, "", category=category, view=view, kind=kind or "photo", **stated)
            if is_url(origin):
                linked.append(photo)
                continue
            relative = Path(origin.replace("\\", "/"))
            found = (start / relative for start in (folder, context.root))
            copier.add(photo, next(map(Member.of, filter(os.path.isfile, found)), None))
    return linked
