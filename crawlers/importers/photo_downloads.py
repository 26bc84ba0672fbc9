"""Fetching the photos that a file links to."""

from collections.abc import Sequence
from dataclasses import replace

from crawlers.context import SourceContext
from warehouse.records import Photo, Snapshot


def is_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def add_downloads(
    linked: Sequence[Photo], snapshot: Snapshot, context: SourceContext, allow: Sequence[str] = ()
) -> None:
    """Download photos into the snapshot. Of private hosts, only those in `allow` are asked."""
    from crawlers.spiders.crawl import download_photos

    hers = {photo.origin for photo in linked if context.tombstones.has_key(context.name, photo.person or "")}
    urls = sorted({photo.origin for photo in linked} - hers)
    downloads = download_photos(urls, context, allow=allow)
    stored = downloads.photos
    snapshot.photos += [
        replace(photo, sha256=stored[photo.origin]) for photo in linked if photo.origin in stored
    ]
    snapshot.rejects += downloads.rejects
    snapshot.failed |= downloads.failed
    snapshot.traffic = downloads.traffic
