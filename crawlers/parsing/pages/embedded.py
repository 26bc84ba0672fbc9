"""Reading a product's variants and audience from the JSON that its page embeds for its own scripts.

Each shop platform has its own form, which `shopify` and `platforms` read. In any other JSON, such as a
Next.js page's, the product is the object that has the page's product name or SKU.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from crawlers.parsing.audience import audience_in
from crawlers.parsing.options import is_size, variant_of
from crawlers.parsing.pages.document import Document
from crawlers.parsing.pages.offers import read_availability
from crawlers.parsing.pages.platforms import (
    magento_variants,
    mark_bigcommerce_stock,
    squarespace_variants,
    wix_variants,
    woocommerce_variants,
)
from crawlers.parsing.pages.product import MAX_VARIANTS, Product, Variant
from crawlers.parsing.pages.scripts import Object, json_objects, label_of
from crawlers.parsing.pages.shopify import MALFORMED, shopify_tags, shopify_variants
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Audience

_MAIN_PRODUCT_KEY = re.compile(r"(?:selected|current|main)_?[pP]roduct")  # selectedProduct
_NAME_KEYS = ("name", "title", "productName", "displayName", "item_name")
_ID_KEYS = ("sku", "skuId", "id", "code")
# "size", "sizeName", "display_size"
_SIZE_KEY = re.compile(r"(?i)(?:display|variant)?_?size_?(?:name|label|value|title|text|description)?")
_STOCK_KEY = re.compile(  # "inStock", "is_sold_out", "stockLevel"
    r"(?i)(?:is|has)?_?(?:(?P<negated>sold_?out|out_?of_?stock)|available|availability|in_?stock|orderable"
    r"|(?:stock|inventory)_?(?:level|status|quantity)?|quantity|status)"
)
# "gender", "ageGroup", "department"
_AUDIENCE_KEY = re.compile(r"(?i)(?:product_?|target_?)?(?:genders?|sex|age_?groups?|department|division)")


@dataclass
class Embedded:
    variants: list[Variant] = field(default_factory=list)
    is_from_platform: bool = False  # the variants are a known platform's own, so they outrank the markup's
    sections: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    audience: Audience | None = None


def read_embedded(document: Document, product: Product, vocabulary: Vocabulary) -> Embedded:
    """What the page's JSON says of `product`, whose name, URL and SKUs are known from the markup."""
    found = Embedded()
    identifiers = {product.sku, *(variant.sku for variant in product.variants)} - {None}
    name, handle = (
        (product.name or "").casefold(),
        product.url.partition("?")[0].rstrip("/").rpartition("/")[2],
    )
    platform = [woocommerce_variants(document, vocabulary), squarespace_variants(document, vocabulary)]
    others: list[list[Variant]] = []
    for parent_key, item in json_objects(document):
        with suppress(*MALFORMED):
            if "attributes" in item and "optionPrices" in item:
                platform.append(magento_variants(item, vocabulary))
            if in_stock_ids := item.get("in_stock_attributes"):
                mark_bigcommerce_stock(document, in_stock_ids)
            named = any(isinstance(item.get(key), str) and item[key].casefold() == name for key in _NAME_KEYS)
            named = named or bool(_MAIN_PRODUCT_KEY.fullmatch(parent_key))
            if named and "productItems" in item:
                platform.append(wix_variants(item, vocabulary))
            elif _is_shopify(item):
                first = str(item["variants"][0].get("name")).casefold()
                if item.get("handle") == handle or named or first.partition(" - ")[0] == name:
                    platform.append(shopify_variants(item, vocabulary))
                    found.sections += [item["type"]] if isinstance(item.get("type"), str) else []
                    found.tags += shopify_tags(item)
            elif named or any(
                isinstance(item.get(key), str) and item[key] in identifiers for key in _ID_KEYS
            ):
                others += _size_lists(item, identifiers, vocabulary)
                found.sections += [item["category"]] if isinstance(item.get("category"), str) else []
                found.audience = found.audience or _audience(item, vocabulary)
    sized = [variants for variants in platform if any(each.size or each.colour for each in variants)]
    found.is_from_platform = any(each.in_stock is not None for variants in sized for each in variants)
    # Of several copies, the one that states the stock is the one that the page's picker uses.
    found.variants = max(sized + others, key=lambda each: each[0].in_stock is not None, default=[])
    return found


def _is_shopify(item: Object) -> bool:
    """Whether an object is a product as a Shopify theme or Shopify's analytics write it."""
    variants = item.get("variants")
    first = variants[0] if isinstance(variants, list) and variants else None
    return isinstance(first, dict) and bool({"option1", "public_title"} & first.keys())


def _size_lists(item: Object, skus: set[str | None], vocabulary: Vocabulary) -> Iterator[list[Variant]]:
    """The object's lists in which every entry has a size: {"variants": [{"size": "M", "inStock": true}]}."""
    for key, value in item.items():
        entries = _unwrapped(value) if isinstance(value, dict) else value
        if isinstance(entries, list) and entries and all(isinstance(each, dict) for each in entries):
            variants = [_variant(each, "size" in key.lower(), vocabulary) for each in entries[:MAX_VARIANTS]]
            is_another_list = re.search(r"(?i)image|media|review|related|recommend|chart|guide", key)
            if all(variant.size for variant in variants) and not is_another_list:
                for variant, entry in zip(variants, entries, strict=False):
                    variant.sku = variant.sku or next(iter(skus & {label_of(entry.get("id"))}), None)
                yield variants


def _unwrapped(connection: Object) -> object:
    """The list in a GraphQL connection, which is {"nodes": [...]} or {"edges": [{"node": ...}]}."""
    edges = connection.get("edges")
    return [edge["node"] for edge in edges] if isinstance(edges, list) else connection.get("nodes")


def _variant(entry: Object, is_a_size: bool, vocabulary: Vocabulary) -> Variant:
    listed = entry.get("selectedOptions") or entry.get("options") or entry.get("attributes")
    pairs = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    variant = variant_of({str(each.get("name")): label_of(each.get("value")) for each in pairs}, vocabulary)
    labels = [label_of(value) for key, value in entry.items() if _SIZE_KEY.fullmatch(key)]
    labels += [label_of(entry)] if is_a_size else []
    # A size key may hold an internal code, such as "004", beside the name.
    sizes = (
        each for each in labels if each and is_size(each, vocabulary) and not re.fullmatch(r"0\d\d", each)
    )
    variant.size = variant.size or next(sizes, None)
    variant.colour = variant.colour or label_of(entry.get("color") or entry.get("colour"))
    variant.sku = label_of(entry.get("sku") or entry.get("skuId"))
    variant.in_stock = _stock(entry, vocabulary)
    return variant


def _stock(entry: Object, vocabulary: Vocabulary) -> bool | None:
    """The first of an object's fields that says whether it is in stock, as a flag, a count or in words."""
    for key, value in entry.items():
        if named := _STOCK_KEY.fullmatch(key.removesuffix("ForSale")):
            if isinstance(value, dict | str):
                read = (
                    _stock(value, vocabulary)
                    if isinstance(value, dict)
                    else read_availability(value, vocabulary)
                )
                if read is not None:
                    return read
            elif isinstance(value, int | float) and key != "status":
                return (value > 0) != bool(named["negated"])
    return None


def _audience(item: Object, vocabulary: Vocabulary) -> Audience | None:
    values = (value for key, value in item.items() if _AUDIENCE_KEY.fullmatch(key))
    texts = (
        " ".join(map(str, islice(value, 5))) if isinstance(value, list) else label_of(value)
        for value in values
    )
    found = [audience for text in texts if text and (audience := audience_in(text, vocabulary))]
    return "children" if "children" in found else next(iter(found), None)
