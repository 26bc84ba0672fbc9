"""Removing forgotten people from a source's archive."""

from pathlib import Path

from crawlers.spiders.archive import FILE, Archive, Page
from warehouse.privacy.tombstones import Tombstones


def erase_pages(folder: Path, tombstones: Tombstones) -> None:
    """Delete every archived page and URL that names or describes a forgotten person."""
    if not (folder / FILE).exists():
        return
    from crawlers.parsing.pages.product import Rules
    from crawlers.spiders.probe import products_in
    from crawlers.spiders.shop.items import shows_forgotten_model

    def matches_url(url: str, sha256: str | None) -> bool:
        return tombstones.named_in(url) or tombstones.has_photo(sha256 or "")

    def matches_page(page: Page) -> bool:
        return tombstones.named_in(page.searchable_text()) or any(
            shows_forgotten_model(product, tombstones, "") for product in products_in(page, Rules())
        )

    with Archive(folder) as archive:
        archive.erase(matches_url, matches_page)
