"""Reading a product page: a shop's own selectors, then markup, then its preset, then common practice."""

import re
from dataclasses import dataclass, replace
from typing import Any

from crawlers.parsing.ages import ADULT_YEARS
from crawlers.parsing.audience import audience_of
from crawlers.parsing.categories import EXCLUDED
from crawlers.parsing.model_notes import adult_women, strip_model_notes
from crawlers.parsing.pages.addresses import page_key, site_of
from crawlers.parsing.pages.charts import add_chart
from crawlers.parsing.pages.document import Document, Element, prose_of, text_of
from crawlers.parsing.pages.embedded import read_embedded
from crawlers.parsing.pages.markup import read_markup
from crawlers.parsing.pages.pickers import read_picker
from crawlers.parsing.pages.pictures import (
    describe_pictures,
    merge_pictures,
    pictures_in,
    pictures_outside_gallery,
)
from crawlers.parsing.pages.product import Product, Rules, price_of
from crawlers.parsing.pages.regions import Regions, find_regions
from crawlers.parsing.pages.sections import (
    audience_in_address,
    audience_in_meta,
    section_crumbs,
    visible_crumbs,
)
from crawlers.parsing.pages.shopify import read_listed
from crawlers.parsing.pages.variants import add_offers, add_sizes, keep_own_colourways, states_every_size
from crawlers.parsing.pages.wearers import find_wearers
from crawlers.parsing.vocabulary import Vocabulary

_MAX_BASKETS = 2  # the main control and a sticky copy of it; a listing has one for each card


@dataclass(frozen=True)
class _Selected:
    """What the selectors find, taken before the page's other parts are cut out."""

    own: dict[str, list[Element | str]]
    preset: dict[str, list[Element | str]]

    def found(self, name: str) -> list[Element | str]:
        return self.own.get(name) or self.preset.get(name) or []

    def elements(self, name: str) -> list[Element]:
        return [each for each in self.found(name) if not isinstance(each, str)]

    def texts(self, name: str, from_markup: str | None = None) -> list[str]:
        if from_markup and not self.own.get(name):
            return [from_markup]
        texts = (each.strip() if isinstance(each, str) else text_of(each) for each in self.found(name))
        return list(filter(None, texts))

    def line(self, name: str, from_markup: str | None = None) -> str | None:
        return next((" ".join(text.split()) for text in self.texts(name, from_markup)), None)


def read_page(document: Document, rules: Rules) -> Product:
    """Read the page's product. The document's tree is modified, so it cannot be read again."""
    vocabulary = rules.vocabulary
    marked, crumbs, rejects = read_markup(document, vocabulary)
    product = marked or Product(document.url)
    meta = _meta(document)
    selected = _Selected(
        *({name: document.select(css) for name, css in each.items()} for each in (rules.own, rules.preset))
    )
    named = selected.line("name", product.name)
    if named and (site := meta.get("og:site_name")):  # Squarespace's markup adds it to every name
        named = named.removesuffix(f" — {site}")
    product.url, product.name = _canonical(document), named or _title(document, meta)
    product.brand = selected.line("brand", product.brand) or meta.get("product:brand") or meta.get("og:brand")
    product.sku = selected.line("sku", product.sku) or meta.get("product:retailer_item_id")
    embedded = read_embedded(document, product, vocabulary)
    product.tags, product.rejects = embedded.tags, rejects
    product.audience = product.audience or audience_in_meta(meta, vocabulary) or embedded.audience

    regions = find_regions(document.root)
    crumbs = section_crumbs(crumbs or visible_crumbs(regions), product, rules.categories)
    stated = [*selected.texts("category")[::-1], *product.sections, *embedded.sections]
    product.sections = list(
        dict.fromkeys([*(each for each in stated if each and each != product.name), *crumbs])
    )
    lines = selected.texts("description", product.description) or map(prose_of, regions["description"][:1])
    product.description = "\n".join(lines) or meta.get("og:description") or meta.get("description")

    priced = price_of(product.variants)[0] and "price" not in rules.own
    pickers = selected.elements("sizes")
    is_needed = pickers or not states_every_size(product)
    picker = read_picker(pickers or [document.root], vocabulary, certain=bool(pickers)) if is_needed else []
    add_sizes(product, embedded, picker, picker_is_selected=bool(selected.own.get("sizes")))
    add_offers(product, [] if priced else selected.texts("price"), meta, regions, vocabulary)
    if colour := selected.line("colour") or meta.get("product:color"):
        product.variants = [replace(each, colour=each.colour or colour) for each in product.variants]
    sold = named or meta.get("og:type", "").endswith(("product", "product.item"))
    sold = sold or _sells_one_product(regions["basket"] or _basket_buttons(document, vocabulary))
    product.for_sale = bool(marked or (sold and price_of(product.variants)[0]))

    gallery = pictures_in(document, selected.found("images"))
    gallery = gallery or [*product.pictures, *pictures_in(document, regions["gallery"])]
    worn = [replace(each, worn=True) for each in pictures_in(document, selected.found("worn_images"))]
    gallery = gallery or pictures_in(document, [meta.get("og:image", "")])
    product.pictures = merge_pictures([*gallery, *worn])
    keep_own_colourways(product, document.url)
    return _read_text(product, document, rules, selected, regions)


def read_shopify(item: dict[str, Any], shop_url: str, rules: Rules) -> Product:
    """One entry of `/products.json`, or the object in `/products/HANDLE.js`."""
    product = read_listed(item, shop_url, rules.vocabulary)
    return read_description(product, item.get("body_html") or item.get("description") or "", rules)


def read_description(product: Product, html: str, rules: Rules) -> Product:
    """Complete a product from a feed or an export, whose description is HTML or plain text.

    This sets the description as plain text, the chart, the models, the category and the audience.
    """
    if not re.search(r"</?(?:p|br|div|li|tr|h\d)\b", html, re.I):  # in plain text, a line break is meant
        html = html.replace("\n", "<br>")
    document = Document(html.encode("utf-8", "replace"), product.url, "text/html; charset=utf-8")
    product.description = prose_of(document.root)
    return _read_text(product, document, rules, _Selected({}, {}), find_regions(document.root))


def _read_text(
    product: Product, document: Document, rules: Rules, selected: _Selected, regions: Regions
) -> Product:
    """Add the category and the audience, and what is read from tables and free text."""
    vocabulary, name = rules.vocabulary, product.name or ""
    sizes = [variant.size for variant in product.variants if variant.size]
    category = rules.categories.decide(product.sections, name.removeprefix(f"{product.brand} "), product.tags)
    product.is_excluded = category == EXCLUDED
    product.category = None if product.is_excluded else category
    # A dress whose gender column says "male" is a slip in the feed.
    stated = None if (product.audience, category) == ("men", "dress") else product.audience
    product.audience = audience_of(product.sections, name, product.tags, sizes, vocabulary, stated)

    product.audience = product.audience or audience_in_address(document, vocabulary)

    blocks = selected.elements("size_chart") or [document.root, *regions["footer"]]
    rows = add_chart(product, document, blocks, rules)
    _add_models(product, document, rows, selected.elements("models"), regions, vocabulary)
    if not product.audience and _is_womenswear(product, sizes):
        product.audience = "women"
    product.description = strip_model_notes(product.description or "", vocabulary) or None
    for variant in product.variants:
        variant.currency = variant.currency or rules.currency
    return product


def _is_womenswear(product: Product, sizes: list[str]) -> bool:
    """With no word on the audience: a woman models it, or it is a dress or skirt in adults' sizes."""
    is_worn_by_a_woman = any(model.gender == "female" for model in product.models)
    return is_worn_by_a_woman or (bool(sizes) and product.category in ("dress", "skirt"))


def _add_models(
    product: Product,
    document: Document,
    rows: list[str],
    cards: list[Element],
    regions: Regions,
    vocabulary: Vocabulary,
) -> None:
    """Add the models who are adult women, and drop the photos of any others."""
    captions = [picture.caption for picture in product.pictures if "model" in picture.caption.lower()]
    texts = [*rows, "\n".join(product.properties), product.description or "", *captions]
    everyone, worn = find_wearers(document, cards or regions["model"], texts, vocabulary, certain=bool(cards))
    if more := [*worn, *pictures_outside_gallery(document, product.pictures)]:
        product.pictures = merge_pictures([*product.pictures, *more])
    product.models = everyone
    describe_pictures(product)
    women = adult_women(everyone)
    if not product.audience and everyone and not women:
        product.audience = "men" if all(model.gender == "male" for model in everyone) else "children"
    if product.audience == "unisex":
        women = [model for model in women if model.gender == "female"]
    product.models = [] if product.audience in ("men", "children") else women
    has_a_child = any(model.age is not None and model.age < ADULT_YEARS for model in everyone)
    product.describes_minor = has_a_child or (product.audience == "children" and bool(everyone))
    if product.audience == "men":
        product.left_out_models = [model.name for model in everyone if model.name]
    if product.models != everyone or product.audience in ("men", "children"):
        product.pictures = [
            each for each in product.pictures if not each.worn or each.model in product.models
        ]


def _basket_buttons(document: Document, vocabulary: Vocabulary) -> list[Element]:
    """The buttons whose words add to a basket, for a page whose class names do not say so."""
    return [
        button
        for button in document.elements("button, input[type=submit]")
        for found in vocabulary.find(text_of(button) or button.get("value", ""), "stock")
        if found.senses[0].meaning == "add_to_basket"
    ]


def _sells_one_product(baskets: list[Element]) -> bool:
    """Whether the page has a few add-to-basket controls. A wrapper or a label of one does not count."""
    named = set(baskets)
    controls = [each for each in named if each.tag in ("form", "button", "input", "a")] or list(named)
    return 0 < sum(set(controls).isdisjoint(each.iterancestors()) for each in controls[:20]) <= _MAX_BASKETS


def _meta(document: Document) -> dict[str, str]:
    meta: dict[str, str] = {}
    for tag in document.root.iter("meta"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
        meta.setdefault(name.lower(), tag.get("content", "").strip())
    return meta


def _title(document: Document, meta: dict[str, str]) -> str | None:
    headings = [" ".join(text.split()) for text in document.texts("h1")]
    whole = meta.get("og:title") or next(iter(document.texts("title")), "")
    # Some themes make the shop's logo the first heading, but the title starts with the product.
    ranked = sorted(headings, key=lambda heading: not whole.casefold().startswith(heading.casefold()))
    return next(iter(ranked), None) or re.split(r" [|–—] ", whole)[0] or None


def _canonical(document: Document) -> str:
    """The address that the page calls its own, unless that is another site's or the home page."""
    links = (link for link in document.root.iter("link") if link.get("rel") == "canonical")
    url = next((document.link(link.get("href")) for link in links), None) or ""
    trusted = url.startswith("http") and page_key(url) != "/" and site_of(document.url) in (site_of(url), "")
    return url if trusted else document.url
