"""Where a page says that its product is filed: in breadcrumbs, meta tags, its title and its address."""

import re
from itertools import zip_longest
from urllib.parse import unquote

from crawlers.parsing.audience import audience_in
from crawlers.parsing.categories import Categories
from crawlers.parsing.pages.document import Document, text_of
from crawlers.parsing.pages.product import Product
from crawlers.parsing.pages.regions import Regions
from crawlers.parsing.vocabulary import Vocabulary, folded_words
from warehouse.records import Audience

_AUDIENCE_TAGS = ("product:age_group", "age_group", "product:gender", "og:gender", "gender")
_TITLE_BREAK = re.compile(r" [-–—|] ")  # "Linen Shorts - Men | Acme"


def visible_crumbs(regions: Regions) -> list[str]:
    """The first breadcrumb trail that has any text, from its last step to its first."""
    for block in regions["crumbs"]:
        steps = [text_of(link) for link in block.iter("a")] or re.split(r"[\n>/›»]", text_of(block))
        if trail := [step.strip() for step in reversed(steps) if step.strip()]:
            return trail
    return []


def section_crumbs(crumbs: list[str], product: Product, categories: Categories) -> list[str]:
    """The breadcrumbs, last first, without those that name the product or a brand such as "Acme Jeans"."""
    name, brand = (folded_words(text or "") for text in (product.name, product.brand))
    kept = []
    for at, (crumb, parent) in enumerate(zip_longest(crumbs, crumbs[1:], fillvalue="")):
        words = folded_words(crumb)
        is_the_product = at == 0 and name and f" {words}".endswith(f" {name}")
        is_a_filter = crumb.startswith(f"{parent} ") and categories.of([parent], "")  # "T-shirts Acme Jeans"
        if not (is_the_product or is_a_filter or (brand and words == brand)):
            kept.append(crumb)
    return kept


def audience_in_meta(meta: dict[str, str], vocabulary: Vocabulary) -> Audience | None:
    return next(filter(None, (audience_in(meta.get(name, ""), vocabulary) for name in _AUDIENCE_TAGS)), None)


def audience_in_address(document: Document, vocabulary: Vocabulary) -> Audience | None:
    """The department in the page's title, or among the folders of the address that it states: `/women/`."""
    title = " ".join((document.root.findtext(".//title") or "").split())
    folders = unquote(document.stated_url).partition("?")[0].rstrip("/").split("/")[3:-1]
    parts = [*_TITLE_BREAK.split(title)[1:], *folders]
    found = {audience_in(part, vocabulary, is_tag=True) for part in parts} - {None}
    return found.pop() if len(found) == 1 else None
