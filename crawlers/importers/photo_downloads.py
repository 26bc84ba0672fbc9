"""Fetching the photos that a file links to."""

from collections.abc import Sequence

from crawlers.context import SourceContext
from warehouse.records import Photo, Snapshot


def is_url(path: str) -> bool:
    return path.lower().startswith(("http://", "https://"))


def add_downloads(
    linked: Sequence[Photo], snapshot: Snapshot, context: SourceContext, allow: Sequence[str] = ()
) -> None:
    """Download photos into the snapshot. Of private hosts, only those in `allow` are asked."""
    from crawlers.spiders.crawl import download_photos

    forgotten = {
        each.origin for each in linked if context.tombstones.has_key(context.name, each.person or "")
    }
    downloads = download_photos([photo for photo in linked if photo.origin not in forgotten], context, allow)
    snapshot.photos += downloads.photos
    snapshot.rejects += downloads.rejects
    snapshot.failed |= downloads.failed
    snapshot.traffic = downloads.traffic
