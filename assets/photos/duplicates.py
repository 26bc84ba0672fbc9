"""The stage that decodes every photo once, and groups its copies."""

from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from assets.runtime.per_image import map_photos
from assets.runtime.run import Run
from assets.runtime.stage import Output, stage
from crawlers.settings import Limits
from models.images.settings import ImageSettings
from warehouse.sql import query
from warehouse.tables.images import IMAGE_REJECTS, IMAGES, PHOTO_COMPARISONS

VERSION = 1
SIGNATURES = pa.schema(
    {
        "problem": pa.string(),
        "width": pa.int32(),
        "height": pa.int32(),
        "quality": pa.float64(),
        "descriptors": pa.binary(),
        "thumbnail": pa.binary(),
    }
)
SHEET_COPIES = 8
SQL = Path(__file__).parent


@stage(
    IMAGES,
    PHOTO_COMPARISONS,
    IMAGE_REJECTS,
    group="photos",
    reads={"image_links": ["image_id", "kind"]},
)
def images(
    photo_files: pa.Table, image_links: pa.Table, settings: ImageSettings, limits: Limits, run: Run
) -> Output:
    """Decode each photo, and group it with its resized, cropped, captioned or otherwise edited copies."""
    if not photo_files.num_rows:
        return Output(unused="The home has no photos.")
    from models.images.duplicates.signature import sign_photos

    signatures = map_photos(
        run,
        "signatures",
        partial(sign_photos, max_megapixels=limits.photo_megapixels),
        query("SELECT DISTINCT sha256 FROM photo_files ORDER BY ALL", photo_files=photo_files),
        SIGNATURES,
        version=[VERSION, limits.photo_megapixels],
        batch_size=32,
    )
    files = query(SQL / "decoded.sql", photo_files=photo_files, signatures=signatures)
    comparable = query(SQL / "comparable.sql", files=files, image_links=image_links)
    comparable = comparable if settings.near_duplicates else comparable[:0]
    groups, comparisons = group_copies(run, comparable, signatures)
    table = query(SQL / "images.sql", files=files, groups=groups)
    unreadable = files.filter(pc.field("reason").is_valid()).select(["source", "origin", "reason"])
    distinct = pc.sum(table["is_canonical"]).as_py() or 0
    counts = {"distinct photos": distinct, "copies": len(table) - distinct, "unreadable": len(unreadable)}
    return Output(
        {IMAGES: table, PHOTO_COMPARISONS: comparisons, IMAGE_REJECTS: unreadable},
        metadata=counts,
        sheets={"duplicates": _contact_sheet(run, table)} if len(table) > distinct else {},
    )


def group_copies(run: Run, comparable: pa.Table, signatures: ds.Dataset) -> tuple[pa.Table, pa.Table]:
    """The group of each photo in `comparable`, and the comparisons behind it."""
    from models.images.duplicates.groups import find_groups
    from models.images.duplicates.index import Index

    hashes = comparable["sha256"].combine_chunks()
    numbers = {sha256: number for number, sha256 in enumerate(hashes.to_pylist())}
    columns = ["sha256", "quality", "descriptors", "thumbnail"]
    batches = signatures.to_batches(columns, batch_size=1024, batch_readahead=1, fragment_readahead=1)
    rows = (row for batch in batches for row in batch.to_pylist() if row["sha256"] in numbers)
    with Index.of(len(hashes), ((numbers[row["sha256"]], row) for row in rows)) as index:
        best, verdicts = find_groups(index, _earlier_verdicts(run, hashes), run.workers.map, run.progress)
    anchor, other = (pa.array([pair[side] for pair in verdicts], pa.int64()) for side in (0, 1))
    comparisons = {
        "anchor": hashes.take(anchor),
        "other": hashes.take(other),
        "verdict": pa.array(verdicts.values(), pa.int32()),
        "version": pa.repeat(VERSION, len(verdicts)),
    }
    return pa.table({"sha256": hashes, "duplicate_group": hashes.take(best)}), pa.table(comparisons)


def _earlier_verdicts(run: Run, hashes: pa.Array) -> dict[tuple[int, int], int]:
    earlier = run.previous(PHOTO_COMPARISONS).filter(pc.field("version") == VERSION)
    anchor, other = (pc.index_in(earlier[side], hashes).to_pylist() for side in ("anchor", "other"))
    return dict(zip(zip(anchor, other, strict=True), earlier["verdict"].to_pylist(), strict=True))


def _contact_sheet(run: Run, table: pa.Table) -> bytes:
    from models.images.decode import Pixels, decode_stored
    from models.images.sheet import CELL, contact_sheet

    def tile(sha256: str) -> Pixels:
        return decode_stored(run.home.photos.read(sha256), max(CELL)).pixels

    groups = query(SQL / "sheet.sql", {"copies": SHEET_COPIES}, images=table)["copies"].to_pylist()
    return contact_sheet([[(tile(copy["sha256"]), copy["caption"]) for copy in copies] for copies in groups])
