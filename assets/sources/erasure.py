"""Carrying out `dressform forget`. Every run takes up an erasure that was cut short."""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from assets.runtime.per_image import add_part
from assets.runtime.run import Run
from assets.sources.catalogue import catalogue
from crawlers.importers.tables.photos import HASHES
from warehouse.home import Home
from warehouse.privacy.purge import purge_sources
from warehouse.privacy.tombstones import Tombstones
from warehouse.publish import remove_old_releases
from warehouse.store.files import checksum

EDITED_RELEASES = "edited-releases"
"""Where a release that somebody wrote to goes: it is their work, and it still holds the person."""


def erase_forgotten(home: Home) -> None:
    """Erase whoever has a new tombstone from all that is not a stage's result or a release."""
    tombstones = Tombstones.of(home)
    if tombstones.progress != "recorded":
        return
    from crawlers.spiders.erasure import erase_pages

    # Nothing publishes until the catalogue, and so every stage that read her, has been made again.
    home.results.discard(catalogue.name)
    photos = pa.array(purge_sources(home, tombstones), pa.string())
    for archive in home.store.glob("sources/*/archive"):
        erase_pages(archive, tombstones)
        for cached in ("download", HASHES):
            (archive / cached).unlink(missing_ok=True)
    for path in [path for path in home.cache.rglob("*") if path.is_file()]:
        _purge_cached(path, photos, tombstones)
    tombstones.advance("erased")


def finish_erasure(run: Run) -> None:
    """Once a release without the forgotten is live, remove those before it."""
    tombstones = Tombstones.of(run.home)
    if tombstones.progress != "erased":
        return
    for release in remove_old_releases(run.home):
        folder = run.home.root / EDITED_RELEASES
        folder.mkdir(exist_ok=True)
        shutil.move(release, folder)
        run.say(f"Somebody wrote to an older release, so it was moved to {folder / release.name}.")
    tombstones.advance("done")


def _purge_cached(path: Path, photos: pa.Array, tombstones: Tombstones) -> None:
    """Keep only results that say which photo they are of, for the photos that stay."""
    is_part = path.suffix == ".parquet" and checksum(path) == path.stem
    if is_part and "sha256" in pq.read_schema(path).names:
        rows = pq.read_table(path, partitioning=None)
        kept = rows.filter(pc.is_in(rows["sha256"], photos))
        if "body_id" in kept.column_names:
            hers = filter(tombstones.has_id, pc.unique(kept["body_id"]).drop_null().to_pylist())
            kept = kept.filter(pc.invert(pc.is_in(kept["body_id"], pa.array(hers, pa.string()))))
        if kept.num_rows == rows.num_rows:
            return
        add_part(path.parent, kept)
    path.unlink()
