"""Removing forgotten people from a source's archive. A page that only uses the word of a name stays."""

import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote_plus, urlsplit

from crawlers.spiders.archive import FILE, Archive, Page
from warehouse.identity.names import folded
from warehouse.privacy.text import candidates
from warehouse.privacy.tombstones import Tombstones


def erase_pages(
    folder: Path, source: str, tombstones: Tombstones, worn_on: Collection[str] = (), *, dry_run: bool = False
) -> int:
    """Delete every archived page and URL that describes a forgotten person, and return how many there were.

    `worn_on` has the content hashes of the pages on which the history says that she was the model.
    """
    if not (folder / FILE).exists():
        return 0
    from crawlers.parsing.pages.product import Rules
    from crawlers.spiders.shop.items import shows_forgotten_model
    from crawlers.spiders.shop.reading import products_in

    def matches_url(url: str, sha256: str | None) -> bool:
        if tombstones.named_in(url) or tombstones.has_photo(sha256 or ""):
            return True
        return not is_shop and any(map(tombstones.has_name, _names_asked_for(url)))

    def matches_page(page: Page) -> bool:
        return (
            page.content_hash in worn_on
            or tombstones.named_in(page.searchable_text())
            or any(
                shows_forgotten_model(product, tombstones, source) for product in products_in(page, Rules())
            )
        )

    with Archive(folder) as archive:
        is_shop = bool(archive.products())
        urls, versions = archive.matching(matches_url, matches_page)
        if not dry_run:
            archive.erase(urls, versions)
    return len(urls) + len(versions)


def _names_asked_for(url: str) -> set[str]:
    """The folded names that a profile's or a search's URL may hold: /en/zoe-adler/ or ?q=Zoe+Adler+dress."""
    parts = urlsplit(url)
    in_path = {folded(re.sub(r"\.html?$", "", unquote_plus(segment))) for segment in parts.path.split("/")}
    return in_path | {each.name for each in candidates(unquote_plus(parts.query))}
