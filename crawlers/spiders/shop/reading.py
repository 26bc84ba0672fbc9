"""Reading the products in a downloaded or saved page. The crawl, `probe` and erasure all read this way."""

from contextlib import suppress

from crawlers.parsing.pages.document import Document, read_json
from crawlers.parsing.pages.product import Product, Rules
from crawlers.parsing.pages.reader import read_page, read_shopify
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.spiders.archive import Page


def document_of(page: Page) -> Document:
    return Document(page.body, page.final_url, page.content_type)


def products_in(page: Page, rules: Rules, document: Document | None = None) -> list[Product]:
    """The products in Shopify's JSON, or the one on any other page. Pass `document` if it is already parsed.

    Shopify's JSON is `{"products": [...]}`, `{"product": {...}}`, or the bare product of `/products/x.js`.
    """
    if page.body[:16].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        with suppress(*MALFORMED):
            data, shop = read_json(page.body), page.final_url.partition("/products")[0]
            entries = data.get("products") or [data.get("product", data)]
            return [read_shopify(entry, shop, rules) for entry in entries]
    return [read_page(document or document_of(page), rules)]
