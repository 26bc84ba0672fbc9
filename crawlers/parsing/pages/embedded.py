"""Reading a product's variants and audience from the JSON that its page embeds for its own scripts.

Shopify, WooCommerce and Magento each have a documented or well-known form. In any other JSON, such as a
Next.js page's, the product is the object that has the page's product name or SKU.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from crawlers.parsing.audience import audience_in
from crawlers.parsing.options import is_size, variant_of
from crawlers.parsing.pages.document import Document, storable, text_of
from crawlers.parsing.pages.offers import read_availability
from crawlers.parsing.pages.product import Product, Variant
from crawlers.parsing.pages.shopify import MALFORMED, shopify_tags, shopify_variants
from crawlers.parsing.vocabulary import Vocabulary
from warehouse.records import Audience

Object = dict[str, Any]

_WORTH_PARSING = re.compile(r'"(?:[vV]ariant|[sS]ize|[gG]ender|jsonConfig|spConfig)')
_JSON_START = re.compile(r'(?:^|[=:(]|CDATA\[)\s{0,20}(?=\[?\s{0,20}\{\s{0,20}")')  # the "= " of `var a = {"`
# JSON inside a string: `JSON.parse("{...}")`, or a chunk of a Next.js page's data.
_QUOTED_JSON_START = re.compile(r'(?:JSON\.parse\(|__next_f\.push\(\[1,)(?=")')
_MAIN_PRODUCT_KEY = re.compile(r"(?:selected|current|main)_?[pP]roduct")
_MAX_VALUES = 50  # tried in one script, since each failure may scan the rest of it
_MAX_VARIANTS = 2048  # Shopify's own limit for a product
_NAME_KEYS = ("name", "title", "productName", "displayName", "item_name")
_ID_KEYS = ("sku", "skuId", "id", "code")
_SIZE_KEY = re.compile(r"(?i)(?:display|variant)?_?size_?(?:name|label|value|title|text|description)?")
_LABEL_KEYS = ("name", "label", "title", "displayValue", "displayName", "local", "value")
_STOCK_KEY = re.compile(
    r"(?i)(?:is|has)?_?(?:(?P<negated>sold_?out|out_?of_?stock)|available|availability|in_?stock|orderable"
    r"|(?:stock|inventory)_?(?:level|status|quantity)?|quantity|status)"
)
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
    platform = [_woocommerce_variants(document, vocabulary)]
    others: list[list[Variant]] = []
    for parent_key, item in _objects(document):
        with suppress(*MALFORMED):
            if "attributes" in item and "optionPrices" in item:
                platform.append(_magento_variants(item, vocabulary))
            named = any(isinstance(item.get(key), str) and item[key].casefold() == name for key in _NAME_KEYS)
            named = named or bool(_MAIN_PRODUCT_KEY.fullmatch(parent_key))
            if _is_shopify(item):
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
    return isinstance(variants, list) and bool({"option1", "public_title"} & variants[0].keys())


def _objects(document: Document) -> Iterator[tuple[str, Object]]:
    """Every object at any depth, with its key, in the JSON of scripts and attributes that mention sizes."""
    scripts = (each.text for each in document.root.iter("script") if "ld+json" not in each.get("type", ""))
    attributes = document.root.xpath("//@*[starts-with(., '{\"')]") if "{&" in document.source else []
    for text in filter(_WORTH_PARSING.search, filter(None, [*scripts, *attributes])):
        quoted = _json_values(text, _QUOTED_JSON_START)
        for value in (each for source in (text, *quoted) for each in _json_values(source, _JSON_START)):
            pending = [("", value)]
            while pending:
                key, value = pending.pop()
                if isinstance(value, dict):
                    yield key, value
                children = value.items() if isinstance(value, dict) else [("", each) for each in value]
                pending += [child for child in reversed(children) if isinstance(child[1], dict | list)]


def _json_values(text: str, starts: re.Pattern[str]) -> Iterator[Any]:
    """The JSON values in a script that follow a match of `starts`."""
    text, at = storable(text), 0
    for _ in range(_MAX_VALUES):
        if not (start := starts.search(text, at)):
            return
        try:
            value, at = json.JSONDecoder(strict=False).raw_decode(text, start.end())
        except (ValueError, RecursionError):
            at = start.end() + 1
        else:
            yield value


def _woocommerce_variants(document: Document, vocabulary: Vocabulary) -> list[Variant]:
    """A variable product's form lists its variations by their options' slugs. Its selects have the labels."""
    with suppress(*MALFORMED):
        form = document.elements(
            "form[data-product_variations]" if "_variations" in document.source else None
        )[0]
        labels = {
            select.get("name"): {option.get("value"): text_of(option) for option in select.iter("option")}
            for select in form.iter("select")
        }
        variants = []
        for raw in json.loads(storable(form.get("data-product_variations", ""))):
            choices: list[dict[str, str]] = [{}]
            for name, slug in raw["attributes"].items():
                known = labels.get(name, {})  # an empty slug stands for any of the option's values
                values = [known.get(slug, slug)] if slug else [known[key] for key in known if key] or [""]
                choices = [each | {name: value} for each in choices for value in values][:_MAX_VARIANTS]
            for options in choices:
                variant = variant_of(options, vocabulary)
                variant.price, variant.sku = (
                    float(raw.get("display_price") or 0) or None,
                    _text(raw.get("sku")),
                )
                variant.in_stock = bool(raw.get("is_in_stock", True))
                variants.append(variant)
            if len(variants) > _MAX_VARIANTS:
                break
        return variants
    return []


def _magento_variants(config: Object, vocabulary: Vocabulary) -> list[Variant]:
    """Each option lists the ids of the products that have it. Older versions list only those in stock."""
    options: dict[str, dict[str, str]] = {}
    for attribute in config["attributes"].values():
        for option in attribute["options"]:
            for child in option["products"]:
                options.setdefault(child, {})[attribute["code"]] = option["label"]
    salable = {
        child
        for by_option in (config.get("salable") or {}).values()
        for ids in by_option.values()
        for child in ids
    }
    variants = []
    for child, chosen in options.items():
        variants.append(variant := variant_of(chosen, vocabulary))
        variant.in_stock = child in salable or not config.get("salable")
        variant.sku = _text((config.get("sku") or {}).get(child))
    return variants


def _size_lists(item: Object, skus: set[str | None], vocabulary: Vocabulary) -> Iterator[list[Variant]]:
    """The object's lists in which every entry has a size: {"variants": [{"size": "M", "inStock": true}]}."""
    for key, value in item.items():
        entries = value.get("nodes") if isinstance(value, dict) else value  # GraphQL wraps a list
        if isinstance(entries, list) and entries and all(isinstance(each, dict) for each in entries):
            variants = [_variant(each, "size" in key.lower(), vocabulary) for each in entries[:_MAX_VARIANTS]]
            is_another_list = re.search(r"(?i)image|media|review|related|recommend|chart|guide", key)
            if all(variant.size for variant in variants) and not is_another_list:
                for variant, entry in zip(variants, entries, strict=False):
                    variant.sku = variant.sku or next(iter(skus & {_text(entry.get("id"))}), None)
                yield variants


def _variant(entry: Object, is_a_size: bool, vocabulary: Vocabulary) -> Variant:
    listed = entry.get("selectedOptions") or entry.get("options") or entry.get("attributes")
    pairs = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    variant = variant_of({str(each.get("name")): _text(each.get("value")) for each in pairs}, vocabulary)
    labels = [_text(value) for key, value in entry.items() if _SIZE_KEY.fullmatch(key)]
    labels += [_text(entry)] if is_a_size else []
    # A size key may hold an internal code, such as "004", beside the name.
    sizes = (
        each for each in labels if each and is_size(each, vocabulary) and not re.fullmatch(r"0\d\d", each)
    )
    variant.size = variant.size or next(sizes, None)
    variant.colour = variant.colour or _text(entry.get("color") or entry.get("colour"))
    variant.sku = _text(entry.get("sku") or entry.get("skuId"))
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
        " ".join(map(str, islice(value, 5))) if isinstance(value, list) else _text(value) for value in values
    )
    found = [audience for text in texts if text and (audience := audience_in(text, vocabulary))]
    return "children" if "children" in found else next(iter(found), None)


def _text(value: Any) -> str | None:
    """A string or a whole number as text, or an object's label."""
    if isinstance(value, dict):
        return next(filter(None, (_text(value.get(key)) for key in _LABEL_KEYS)), None)
    return str(value).strip() or None if type(value) in (str, int) else None
