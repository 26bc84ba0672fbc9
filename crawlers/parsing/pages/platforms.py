"""Reading variants from the JSON of WooCommerce, Magento, Wix, Squarespace and BigCommerce pages."""

import json
from contextlib import suppress
from itertools import islice

from crawlers.parsing.options import variant_of
from crawlers.parsing.pages.document import Document, storable, text_of
from crawlers.parsing.pages.product import MAX_VARIANTS, Variant
from crawlers.parsing.pages.scripts import Object, label_of
from crawlers.parsing.pages.shopify import MALFORMED
from crawlers.parsing.vocabulary import Vocabulary


def woocommerce_variants(document: Document, vocabulary: Vocabulary) -> list[Variant]:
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
                choices = [each | {name: value} for each in choices for value in values][:MAX_VARIANTS]
            for options in choices:
                variant = variant_of(options, vocabulary)
                variant.price, variant.sku = (
                    float(raw.get("display_price") or 0) or None,
                    label_of(raw.get("sku")),
                )
                variant.in_stock = bool(raw.get("is_in_stock", True))
                variants.append(variant)
            if len(variants) > MAX_VARIANTS:
                break
        return variants
    return []


def magento_variants(config: Object, vocabulary: Vocabulary) -> list[Variant]:
    """Each option lists the ids of the products that have it. Older versions list only those in stock.

    So an option that lists no product is sold out, in every colour.
    """
    unlisted = []
    options: dict[str, dict[str, str]] = {}
    for attribute in config["attributes"].values():
        for option in attribute["options"]:
            name = f"{attribute['code']} {attribute.get('label', '')}"
            unlisted += [] if option["products"] else [variant_of({name: option["label"]}, vocabulary)]
            for child in option["products"]:
                options.setdefault(child, {})[name] = option["label"]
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
        variant.sku = label_of((config.get("sku") or {}).get(child))
    colours = dict.fromkeys(each.colour for each in variants)
    sold_out = (
        Variant(colour, each.size, in_stock=False) for colour in colours for each in unlisted if each.size
    )
    return [*variants, *islice(sold_out, MAX_VARIANTS)]


def wix_variants(product: Object, vocabulary: Vocabulary) -> list[Variant]:
    """Each item lists the ids of its selections, and each option the selections that it has."""
    selections = {
        each["id"]: (option["title"], each.get("description") or each["value"])
        for option in product["options"]
        for each in option["selections"]
    }
    variants = []
    for item in product["productItems"][:MAX_VARIANTS]:
        variant = variant_of(dict(selections[each] for each in item["optionsSelections"]), vocabulary)
        status = (item.get("inventory") or {}).get("status")
        variant.in_stock = item.get("isVisible") is not False and status != "out_of_stock"
        variant.sku = label_of(item.get("sku"))
        variants.append(variant)
    return variants


def squarespace_variants(document: Document, vocabulary: Vocabulary) -> list[Variant]:
    """The picker's wrapper lists the variants. One with unlimited stock has a count of 0."""
    variants = []
    with suppress(*MALFORMED):
        wrappers = document.elements("[data-variants]" if "qtyInStock" in document.source else None)
        for raw in json.loads(storable(wrappers[0].get("data-variants", "")))[:MAX_VARIANTS]:
            variant = variant_of(raw["attributes"], vocabulary)
            variant.in_stock = bool(raw.get("unlimited")) or raw["qtyInStock"] > 0
            variant.sku = label_of(raw.get("sku"))
            variants.append(variant)
    return variants


def mark_bigcommerce_stock(document: Document, in_stock_ids: list[int]) -> None:
    """Disable the picker's choices whose ids are not in stock, as the theme's own script does."""
    in_stock = set(map(str, in_stock_ids))
    for choice in document.elements("[data-product-attribute-value]"):
        if choice.get("data-product-attribute-value") not in in_stock:
            choice.set("disabled", "disabled")
