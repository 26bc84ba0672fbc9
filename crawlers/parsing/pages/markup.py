"""Reading schema.org Product and ProductGroup, from JSON-LD or microdata."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import lxml.html
from extruct import JsonLdExtractor, MicrodataExtractor

from crawlers.parsing.options import is_size
from crawlers.parsing.pages.addresses import page_key
from crawlers.parsing.pages.document import Document, text_of, without_markup
from crawlers.parsing.pages.offers import read_availability, read_price
from crawlers.parsing.pages.product import Picture, Product, Variant
from warehouse.identity.names import folded

Node = dict[str, Any]

_PRODUCTS = {"product", "productgroup", "productmodel", "individualproduct", "someproducts"}
_TYPE_PREFIX = re.compile(r"^.*[/:#](?=\w)|/$")
_SECTION_BREAK = re.compile(r"\s*[>/|»›]\s*")
_NOT_TODAYS_PRICE = re.compile("Strikethrough|ListPrice|MSRP|SRP")


def read_markup(document: Document) -> tuple[Product | None, list[str]]:
    """The page's own product, if its markup has one, and its breadcrumbs from the last to the first."""
    nodes = list(_flattened(_json_ld(document)))
    product = _Reader(document, nodes).product()
    lacking = not (product and product.variants and product.variants[0].price)
    if "itemscope" in document.source and (lacking or not _of_type(nodes, {"breadcrumblist"})):
        microdata = list(_flattened(_microdata(document)))
        nodes += microdata
        other = _Reader(document, microdata).product() if lacking else None
        if product and other:
            product.variants = other.variants or product.variants
        product = product or other
    trails = _of_type(nodes, {"breadcrumblist"})
    crumbs = _each(trails[0].get("itemListElement")) if trails else []
    return product, [name for crumb in reversed(crumbs) if (name := _crumb(crumb))]


class _Reader:
    def __init__(self, document: Document, nodes: list[Node]) -> None:
        self._document = document
        self._products = _of_type(nodes, _PRODUCTS)
        self._by_id = {node["@id"]: node for node in nodes if isinstance(node.get("@id"), str)}
        self._pictures: dict[str, Picture] = {}
        self._last_images: tuple[Any, str | None] | None = None

    def product(self) -> Product | None:
        family = self._family()
        if not family:
            return None
        main = family[0]
        parents = self._nodes(main.get("isVariantOf"))
        members = self._nodes(main.get("hasVariant")) + family[1:]
        if not main.get("hasVariant") and (main.get("offers") or not members):
            members.insert(0, main)

        def first(*keys: str) -> str | None:
            values = (self._text(node.get(key)) for node in [main, *parents, *members] for key in keys)
            return next(filter(None, values), None)

        offers = self._nodes(main.get("offers"))
        categories = _each(
            main.get("category") or first("category") or (offers and offers[0].get("category"))
        )
        paths = filter(None, map(self._text, categories))
        product = Product(
            self._document.url,
            name=next(
                filter(None, (self._text(node.get("name")) for node in [*parents, *family, *members])), None
            ),
            brand=first("brand", "manufacturer"),
            sku=first("sku")
            or first("productID", "mpn")
            or (self._text(offers[0].get("sku")) if offers else None),
            group=first("productGroupID", "inProductGroupWithID"),
            sections=[part for path in paths for part in reversed(_SECTION_BREAK.split(path)) if part],
            description=first("description"),
            properties=list(self._properties(main)),
        )
        self._add_pictures(main, None)
        for member in members:
            product.variants += self._variants(member, main)
        product.pictures = list(self._pictures.values())
        return product

    def _family(self) -> list[Node]:
        """The nodes that describe the page's own product, its group first. None, on a listing."""
        families: dict[str | None, list[Node]] = {}
        for node in sorted(self._products, key=lambda node: "productgroup" not in _types(node)):
            parent = next(iter(self._nodes(node.get("isVariantOf"))), node)
            group = _text(node.get("inProductGroupWithID") or parent.get("productGroupID"))
            families.setdefault(group or _text(parent.get("name") or node.get("name")), []).append(node)
        if len(families) > 1:
            families.pop(None, None)
        if len(families) < 2:
            return next(iter(families.values()), [])
        titles = [folded(text_of(title)) for title in self._document.root.iter("h1", "title")]
        names = {key: folded(_text(family[0].get("name")) or "") for key, family in families.items()}
        for key in sorted(names, key=lambda key: -len(names[key])):
            if names[key] and any(names[key] in title for title in titles):
                return families[key]
        here = page_key(self._document.url)
        urls = {key: self._document.link(_text(family[0].get("url"))) for key, family in families.items()}
        return next((families[key] for key, url in urls.items() if url and page_key(url) == here), [])

    def _variants(self, member: Node, main: Node) -> Iterator[Variant]:
        colour = _text(member.get("color") or main.get("color"))
        sizes = [_text(size) for size in _each(member.get("size"))] or [None]
        offers = self._nodes(member.get("offers") or main.get("offers")) or [{}]
        if "additionalProperty" in member:
            stated = {
                str(_text(p.get("name"))).lower(): _text(p.get("value"))
                for p in self._nodes(member["additionalProperty"])
            }
            colour = colour or stated.get("colour") or stated.get("color")
            sizes = sizes if sizes[0] else [stated.get("size")]
        for listed in offers:
            for offer in self._nodes(listed.get("offers")) or [listed]:
                price, currency = self._price(offer if offer is listed else listed | offer)
                stock = read_availability(str(offer.get("availability") or listed.get("availability")))
                url = self._document.link(_text(member.get("url") or offer.get("url")))
                variant = Variant(colour, sizes[0], price, currency, stock, url)
                if not (colour and sizes[0]):
                    item = offer | next(iter(self._nodes(offer.get("itemOffered"))), {})
                    named = _options(
                        _text(item.get("name") or (member is not main and member.get("name"))), main
                    )
                    variant.colour = _text(item.get("color")) or named[0] or colour
                    variant.size = _text(item.get("size")) or sizes[0] or named[1]
                    self._add_pictures(item, variant.colour)
                if member is not main:
                    self._add_pictures(member, variant.colour)
                yield variant
                for size in sizes[1:]:
                    yield replace(variant, size=size)

    def _price(self, offer: Node) -> tuple[float | None, str | None]:
        currency = _text(offer.get("priceCurrency"))
        for stated in (offer, *self._nodes(offer.get("priceSpecification"))):
            amount = _text(stated.get("price") or stated.get("lowPrice") or stated.get("minPrice"))
            if amount and (stated is offer or not _NOT_TODAYS_PRICE.search(str(stated.get("priceType")))):
                return read_price(amount, currency or _text(stated.get("priceCurrency")))
        return None, None

    def _add_pictures(self, node: Node, colour: str | None) -> None:
        """A picture keeps a colour only while no variant of another colour claims it."""
        images = node.get("image")
        if not images or (images, colour) == self._last_images:  # each size repeats its colour's
            return
        self._last_images = images, colour
        for image in _each(images):
            about = next(iter(self._nodes(image)), {"url": image})
            if url := self._document.link(
                _text(about.get("contentUrl") or about.get("url") or about.get("@id"))
            ):
                caption = _text(about.get("caption") or about.get("name") or about.get("description"))
                picture = self._pictures.setdefault(url, Picture(url, caption or "", colour))
                if colour and picture.colour != colour:
                    picture.colour = colour if picture.colour is None else ""

    def _properties(self, node: Node) -> Iterator[str]:
        people = [person for person in self._nodes(node.get("model")) if "person" in _types(person)]
        for person in [node, *people]:
            if person is not node:
                yield f"Model: {_text(person.get('name')) or ''}"
                yield f"Height: {_quantity(person.get('height'))}"
            for stated in self._nodes(person.get("additionalProperty")):
                yield f"{_text(stated.get('name'))}: {_quantity(stated)}"

    def _nodes(self, value: Any) -> list[Node]:
        """The objects in a value, with references to others in the page's graph followed."""
        if not value:
            return []
        if isinstance(value, dict) and "@id" not in value:
            return [value]
        nodes = [node for node in _each(value) if isinstance(node, dict)]
        return [self._by_id.get(str(node.get("@id")), {}) | node for node in nodes] if self._by_id else nodes

    def _text(self, value: Any) -> str | None:
        text = _text(self._nodes(value) or value)
        return text and without_markup(text)


def _json_ld(document: Document) -> list[Any]:
    """Each script on its own, so that a broken one spoils no other."""
    items = []
    for script in document.root.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            script.set("type", "application/ld+json")
            if (text := (script.text or "").rstrip()).endswith(";"):
                script.text = text[:-1]
            with suppress(ValueError, RecursionError):
                items += JsonLdExtractor().extract_items(script)
    return items


def _microdata(document: Document) -> list[Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [plain(each) for each in value]
        if isinstance(value, dict):
            properties = value.get("properties") or {"name": value.get("value")}
            return {"@type": value.get("type"), **{key: plain(each) for key, each in properties.items()}}
        return value

    tree = lxml.html.document_fromstring(document.source.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    try:
        return plain(MicrodataExtractor().extract_items(tree, document.url))
    except (ValueError, RecursionError):  # a link that is no address
        return []


def _flattened(value: Any) -> Iterator[Node]:
    """The top-level nodes, and those that a page node holds. The members of a list are not among them."""
    for node in _each(value):
        if isinstance(node, list):
            yield from _flattened(node)
        elif isinstance(node, dict):
            yield node
            for key in ("@graph", "mainEntity", "breadcrumb", "object"):
                if key in node:
                    yield from _flattened(node[key])


def _options(name: str | None, main: Node) -> tuple[str | None, str | None]:
    """The colour and size in a variant's name, such as `Wrap Dress - Navy / 12`."""
    parts = re.split(r" [-/] |, ", (name or "").removeprefix(_text(main.get("name")) or "").strip(" -,"))
    sizes = [part for part in parts if is_size(part)]
    others = [part for part in parts if part not in sizes]
    return (others[-1] if sizes and others else None), (sizes[0] if sizes else None)


def _crumb(crumb: Any) -> str | None:
    item = crumb.get("item") if isinstance(crumb, dict) else None
    name = _text(item if isinstance(item, dict) and "name" in item else crumb)
    return name and without_markup(name)


def _quantity(stated: Any) -> str:
    if not isinstance(stated, dict):
        return _text(stated) or ""
    unit = _text(stated.get("unitText")) or {"CMT": "cm", "INH": "in", "MTR": "m"}.get(
        str(stated.get("unitCode"))
    )
    return f"{_quantity(stated.get('value'))} {unit or ''}".strip()


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value.strip() or None
    if not value or value is True:
        return None
    if isinstance(value, list):
        return _text(value[0])
    return _text(value.get("name") or value.get("@value")) if isinstance(value, dict) else str(value)


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _types(node: Node) -> set[str]:
    return {_TYPE_PREFIX.sub("", str(kind)).lower() for kind in _each(node.get("@type"))}


def _of_type(nodes: list[Node], types: set[str]) -> list[Node]:
    return [node for node in nodes if _types(node) & types]
