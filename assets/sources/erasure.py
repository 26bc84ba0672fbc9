"""Carrying out `dressform forget`. Every run takes up an erasure that was cut short."""

import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from assets.runtime.per_image import add_part
from assets.runtime.run import Run
from assets.sources.catalogue import catalogue
from crawlers.importers.tables.photos import HASHES
from crawlers.spiders.erasure import erase_pages
from warehouse.history.store import SourceHistory
from warehouse.history.tables import Tables
from warehouse.home import Home
from warehouse.privacy import purge
from warehouse.privacy.erase import without_forgotten
from warehouse.privacy.tombstones import Tombstones
from warehouse.publish import remove_old_releases
from warehouse.store.files import checksum

EDITED_RELEASES = "edited-releases"
"""Where a release that somebody wrote to goes: it is their work, and it still holds the person."""


def describe_erasure(home: Home, tombstones: Tombstones) -> Iterator[str]:
    """One line for each source that these tombstones would take something from. Nothing is changed."""
    for history in SourceHistory.all(home):
        old = history.records.read()
        kept = without_forgotten(old, history.source, tombstones, old).tables
        counts = Counter({name: len(old[name]) - len(kept[name]) for name in old})
        descriptions = [set(tables["garments"]["description"].to_pylist()) for tables in (old, kept)]
        counts["notes in descriptions"] = len(descriptions[0] - descriptions[1])
        counts["archived pages and addresses"] = _erase_pages(history, tombstones, old, kept, dry_run=True)
        if +counts:
            yield f"{history.source}: " + ", ".join(f"{what} {count:,}" for what, count in (+counts).items())


def erase_forgotten(home: Home) -> None:
    """Erase whoever has a new tombstone from everything in the store but the releases."""
    tombstones = Tombstones.of(home)
    if tombstones.progress != "recorded":
        return
    # Nothing publishes until the catalogue, and so every stage that read her, has been made again.
    home.results.discard(catalogue.name)
    photos: set[str] = set()
    for history in SourceHistory.all(home):
        old = history.records.read()
        kept = without_forgotten(old, history.source, tombstones, old).tables
        _erase_pages(history, tombstones, old, kept)  # First, while the history still says which are hers.
        purge.purge_history(history, tombstones, old, kept)
        photos.update(kept["photos"]["sha256"].to_pylist())
        (history.archive / HASHES).unlink(missing_ok=True)
        if tombstones.has_source(history.source):
            (history.archive / "download").unlink(missing_ok=True)
    purge.purge_aliases(home, tombstones)
    purge.purge_photos(home, photos)
    purge.purge_results(home, tombstones, photos)
    for path in [path for path in home.cache.rglob("*") if path.is_file()]:
        _purge_cached(path, pa.array(photos, pa.string()), tombstones)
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


def _erase_pages(
    history: SourceHistory, tombstones: Tombstones, old: Tables, kept: Tables, *, dry_run: bool = False
) -> int:
    hers = old["wears"].filter(~pc.field("person").isin(kept["wears"]["person"].unique()))
    scoped = tombstones.in_source(history.source, kept["people"], kept["garments"])
    return erase_pages(
        history.archive, history.source, scoped, set(hers["content_hash"].to_pylist()), dry_run=dry_run
    )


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
