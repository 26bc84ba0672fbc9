"""Reading a schema.org Product or ProductGroup, and the page's breadcrumbs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from crawlers.parsing.options import variant_in, variant_of
from crawlers.parsing.pages.addresses import page_key
from crawlers.parsing.pages.document import Document, text_of, without_markup
from crawlers.parsing.pages.offers import read_availability, read_price
from crawlers.parsing.pages.product import Picture, Product, Variant
from crawlers.parsing.pages.size_markup import UNIT_CODES, specified_chart, specified_size, stated_audience
from crawlers.parsing.pages.structured_data import (
    Node,
    each_of,
    inline_nodes,
    json_ld_nodes,
    text_in,
    types_of,
)
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.identity.names import folded
from warehouse.records import Length, Reject, Size

_PRODUCTS = {"product", "productgroup", "productmodel", "individualproduct", "someproducts"}
_SECTION_BREAK = re.compile(r"[>/|»›]")  # "Clothing > Dresses"
# "https://schema.org/ListPrice"
_NOT_TODAYS_PRICE = re.compile("Strikethrough|ListPrice|MSRP|SRP")
_NOT_FOR_EVERYONE = {"validForMemberTier", "eligibleCustomerType", "membershipPointsEarned"}


def read_markup(document: Document, vocabulary: Vocabulary) -> tuple[Product | None, list[str], list[Reject]]:
    """The page's own product if it has one, its breadcrumbs from last to first, and what was unreadable."""
    nodes, rejects = json_ld_nodes(document)
    product = _Reader(document, nodes, vocabulary).product()
    lacking = not (product and product.variants and product.variants[0].price)
    if lacking or not _of_type(nodes, {"breadcrumblist"}):
        inline = inline_nodes(document)
        nodes += inline
        other = _Reader(document, inline, vocabulary).product() if lacking else None
        if product and other:
            product.variants = other.variants or product.variants
        product = product or other
    trails = _of_type(nodes, {"breadcrumblist"})
    crumbs = sorted(each_of(trails[0].get("itemListElement")), key=_position) if trails else []
    return product, [name for crumb in reversed(crumbs) if (name := _crumb(crumb))], rejects


class _Reader:
    def __init__(self, document: Document, nodes: list[Node], vocabulary: Vocabulary) -> None:
        self._document, self._vocabulary = document, vocabulary
        self._chart: list[Size] = []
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
        categories = each_of(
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
            sections=[
                part.strip() for path in paths for part in _SECTION_BREAK.split(path)[::-1] if part.strip()
            ],
            description=first("description"),
            properties=list(self._properties(main)),
        )
        self._add_pictures(main, None)
        for member in members:
            product.variants += self._variants(member, main)
        product.pictures, product.chart = list(self._pictures.values()), self._chart
        about = [main, *parents, *members[:1]]
        about += [
            each for node in about for key in ("audience", "size") for each in self._nodes(node.get(key))
        ]
        about += [
            {str(text_in(p)).lower(): p.get("value")} for p in self._nodes(main.get("additionalProperty"))
        ]
        product.audience = stated_audience(about, self._vocabulary)
        return product

    def _family(self) -> list[Node]:
        """The nodes that describe the page's own product, its group first. None, on a listing."""
        families: dict[str | None, list[Node]] = {}
        for node in sorted(self._products, key=lambda node: "productgroup" not in types_of(node)):
            parent = next(iter(self._nodes(node.get("isVariantOf"))), node)
            group = text_in(node.get("inProductGroupWithID") or parent.get("productGroupID"))
            families.setdefault(group or text_in(parent.get("name") or node.get("name")), []).append(node)
        if len(families) > 1:
            families.pop(None, None)
        if len(families) < 2:
            return next(iter(families.values()), [])
        titles = [folded(text_of(title)) for title in self._document.root.iter("h1", "title")]
        names = {key: folded(text_in(family[0].get("name")) or "") for key, family in families.items()}
        for key in sorted(names, key=lambda key: -len(names[key])):
            if names[key] and any(names[key] in title for title in titles):
                return families[key]
        here = page_key(self._document.url)
        urls = {key: self._document.link(text_in(family[0].get("url"))) for key, family in families.items()}
        return next((families[key] for key, url in urls.items() if url and page_key(url) == here), [])

    def _variants(self, member: Node, main: Node) -> Iterator[Variant]:
        """One variant for each of a node's offers and sizes."""
        stated = Variant()
        if properties := self._nodes(member.get("additionalProperty")):
            options = {str(text_in(each)): text_in(each.get("value")) for each in properties}
            stated = variant_of(options, self._vocabulary)
        colour = text_in(member.get("color") or main.get("color")) or stated.colour
        sizes = self._sizes(member) or [(stated.size, stated.length)]
        offers = self._nodes(member.get("offers") or main.get("offers")) or [{}]
        for listed in [each for each in offers if not _NOT_FOR_EVERYONE & each.keys()] or offers:
            for offer in self._nodes(listed.get("offers")) or [listed]:
                price, currency = self._price(offer if offer is listed else listed | offer)
                stock = read_availability(str(offer.get("availability") or listed.get("availability")))
                url = self._document.link(text_in(member.get("url") or offer.get("url")))
                offered = self._nodes(offer.get("itemOffered"))
                item = offer | offered[0] if offered else offer
                sku = text_in(item.get("sku") or (len(offers) == 1 and member.get("sku")))
                variant = Variant(colour, sizes[0][0], price, currency, stock, url, sku, sizes[0][1])
                if not (colour and variant.size):
                    name = text_in(item.get("name") or (member is not main and member.get("name"))) or ""
                    named = variant_in(name.removeprefix(text_in(main) or "").strip(" -,"), self._vocabulary)
                    variant.colour = text_in(item.get("color")) or named.colour or colour
                    size, length = next(iter(self._sizes(item)), (variant.size or named.size, variant.length))
                    variant.size, variant.length = size, length or named.length
                    self._add_pictures(item, variant.colour)
                if member is not main:
                    self._add_pictures(member, variant.colour)
                if len(sizes) == 1:
                    yield variant
                else:  # a SKU that several sizes share is the style's
                    yield from (
                        replace(variant, size=size, length=length, sku=None) for size, length in sizes
                    )

    def _sizes(self, node: Node) -> list[tuple[str | None, Length | None]]:
        """A node's sizes and lengths. The measurements that come with them are added to the chart."""
        sizes = []
        listed = node.get("size")
        for stated in listed.split(", ") if isinstance(listed, str) else each_of(listed):  # "S, M, L"
            specification = next(iter(self._nodes(stated)), None) if isinstance(stated, dict) else None
            label, length = specified_size(specification) if specification else (text_in(stated), None)
            if label:
                sizes.append((label, length))
                self._chart += specified_chart(label, specification) if specification else ()
        if len(sizes) == 1 and "hasMeasurement" in node:
            self._chart += specified_chart(sizes[0][0], node)
        return list(sizes)

    def _price(self, offer: Node) -> tuple[float | None, str | None]:
        """What anybody pays today: not a member's price, and not the price before a sale."""
        currency = text_in(offer.get("priceCurrency"))
        for stated in (offer, *self._nodes(offer.get("priceSpecification"))):
            amount = stated.get("price") or stated.get("lowPrice") or stated.get("minPrice")
            is_special = stated is not offer and (
                _NOT_TODAYS_PRICE.search(str(stated.get("priceType"))) or _NOT_FOR_EVERYONE & stated.keys()
            )
            # The point in a JSON number is always a decimal point, but in the text "1.299" it may not be.
            text = f"{amount:.4f}" if isinstance(amount, float) else text_in(amount)
            if text and not is_special:
                return read_price(text, currency or text_in(stated.get("priceCurrency")))
        return None, None

    def _add_pictures(self, node: Node, colour: str | None) -> None:
        """A picture keeps a colour only while no variant of another colour claims it."""
        images = node.get("image")
        if not images or (images, colour) == self._last_images:  # each size repeats its colour's
            return
        self._last_images = images, colour
        for image in each_of(images):
            about = next(iter(self._nodes(image)), {"url": image})
            if url := self._document.link(
                text_in(about.get("contentUrl") or about.get("url") or about.get("@id"))
            ):
                caption = text_in(about.get("caption") or about.get("name") or about.get("description"))
                picture = self._pictures.setdefault(url, Picture(url, caption or "", colour))
                if colour and picture.colour != colour:
                    picture.colour = colour if picture.colour is None else ""

    def _properties(self, node: Node) -> Iterator[str]:
        people = [person for person in self._nodes(node.get("model")) if "person" in types_of(person)]
        for person in [node, *people]:
            if person is not node:
                yield f"Model: {text_in(person.get('name')) or ''}"
                yield f"Height: {_quantity(person.get('height'))}"
            for stated in self._nodes(person.get("additionalProperty")):
                yield f"{text_in(stated.get('name'))}: {_quantity(stated)}"

    def _nodes(self, value: Any) -> list[Node]:
        """The objects in a value, with references to others in the page's graph followed."""
        if not value:
            return []
        if isinstance(value, dict) and "@id" not in value:
            return [value]
        nodes = [node for node in each_of(value) if isinstance(node, dict)]
        return [self._by_id.get(str(node.get("@id")), {}) | node for node in nodes] if self._by_id else nodes

    def _text(self, value: Any) -> str | None:
        text = text_in(self._nodes(value) or value)
        return text and without_markup(text)


def _position(crumb: Any) -> int:
    stated = text_in(crumb.get("position")) if isinstance(crumb, dict) else None
    return int(stated[:9]) if stated and stated.isdecimal() else 0


def _crumb(crumb: Any) -> str | None:
    item = crumb.get("item") if isinstance(crumb, dict) else None
    name = text_in(item if isinstance(item, dict) and "name" in item else crumb)
    return name and without_markup(name)


def _quantity(stated: Any) -> str:
    if not isinstance(stated, dict):
        return text_in(stated) or ""
    unit = text_in(stated.get("unitText")) or UNIT_CODES.get(str(stated.get("unitCode")))
    return f"{_quantity(stated.get('value'))} {unit or ''}".strip()


def _of_type(nodes: list[Node], types: set[str]) -> list[Node]:
    return [node for node in nodes if types_of(node) & types]
