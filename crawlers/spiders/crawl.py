"""The crawls that sources ask for. The parsers are imported while Scrapy's process starts."""

from collections.abc import Iterable
from pathlib import Path

from crawlers.context import SourceContext
from crawlers.spiders.archive import FILE, Archive, Page
from crawlers.spiders.fetch.client import Fetcher
from crawlers.spiders.fetch.messages import Failure, Order
from crawlers.spiders.settings import CelebritySource, ShopSource, WebSource
from crawlers.spiders.visit import Downloads, give_up, visiting
from warehouse.errors import UserError
from warehouse.privacy.tombstones import Tombstones
from warehouse.records import Snapshot
from warehouse.store.files import UNFINISHED, checksum, flush


def crawl_shop(source: ShopSource, context: SourceContext) -> Snapshot:
    if source.offline and not (context.folder / FILE).exists():
        raise UserError(f"The source `{context.name}` has no archive yet. Run it once without `offline`.")
    with visiting(source, context, source.addresses(), offline=source.offline) as visit:
        from crawlers.spiders.shop.snapshot import shop_snapshot

        return shop_snapshot(source, visit)


def crawl_celebrities(source: CelebritySource, context: SourceContext) -> Snapshot:
    with visiting(source, context, source.addresses()) as visit:
        from crawlers.spiders.celebrities.snapshot import celebrity_snapshot

        return celebrity_snapshot(source, visit)


def download_photos(urls: Iterable[str], context: SourceContext, allow: Iterable[str] = ()) -> Downloads:
    """Store each photo once. Only the hosts of the addresses in `allow` may be private."""
    with visiting(WebSource(), context, allow) as visit:
        return visit.photos(urls, revalidate=False)


def download_file(url: str, context: SourceContext) -> Path:
    """A file that the settings name, fetched again only when it has changed."""
    path, draft = context.folder / "download", context.folder / f"{UNFINISHED}download"
    with Archive(context.folder) as archive, Fetcher(WebSource(), context.contact, [url]) as fetcher:
        entry = archive.entry(url)
        whole = entry and path.exists() and checksum(path) == entry.sha256
        validators = entry.validators if entry and whole else None
        (reply,) = fetcher.fetch(
            [Order(url, context.limits.archive_bytes, validators, crawled=False, file=draft)]
        )
        if not isinstance(reply, Failure) and not reply.unchanged:
            flush(draft)
            archive.note(url, reply.validators, checksum(draft.replace(path)))
        draft.unlink(missing_ok=True)
    if isinstance(reply, Failure):
        raise give_up(url, reply)
    return path


def erase_pages(folder: Path, tombstones: Tombstones) -> None:
    """Remove every trace of the forgotten from a source's archive. Their pages are fetched afresh."""
    if not (folder / FILE).exists():
        return
    from crawlers.parsing.pages.product import Rules
    from crawlers.spiders.probe import products_in
    from crawlers.spiders.shop.harvest import shows_the_forgotten

    def address_is_hers(url: str, sha256: str | None) -> bool:
        return tombstones.named_in(url) or tombstones.has_photo(sha256 or "")

    def page_is_hers(page: Page) -> bool:
        return tombstones.named_in(page.words()) or any(
            shows_the_forgotten(product, tombstones, "") for product in products_in(page, Rules())
        )

    with Archive(folder) as archive:
        archive.erase(address_is_hers, page_is_hers)
