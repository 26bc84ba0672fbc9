"""Turning a product from a crawl or an export into garment, size, person, wear and photo records."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from crawlers.context import SourceContext
from crawlers.parsing.model_notes import ModelNote
from crawlers.parsing.pages.product import Picture, Product, Variant, any_in_stock, price_of
from crawlers.parsing.sizes import read_size, size_label
from warehouse.categories import CATEGORY_CHOICES
from warehouse.records import Garment, Person, Photo, Reject, Size, Snapshot, Wear

NOT_RECOMMENDED = f"it is not a {CATEGORY_CHOICES}, but a shoe, an accessory, underwear or the like"
NO_CATEGORY = f"no word says that it is a {CATEGORY_CHOICES}; `categories` can say so"
_GIRTHS = ("bust", "waist", "hips")
_NOBODY = ModelNote().person()


def no_category(product: Product, origin: str) -> Reject:
    reason = NOT_RECOMMENDED if product.is_excluded else NO_CATEGORY
    return Reject(origin, "category", " < ".join(product.sections) or product.name, reason)


def garments_of(
    product: Product, key: str, *, style: str, url: str | None, page: str | None, content_hash: str
) -> Iterator[Garment]:
    """One garment for each colourway, under the key `key#colour`. A product with no category has none."""
    for colour, variants in product.colourways().items():
        price, currency = price_of([*variants, *product.variants])
        if product.category:
            yield Garment(
                f"{key}#{colour}" if colour else key,
                product.category,
                style=style,
                name=product.name,
                brand=product.brand,
                colour=colour,
                description=product.description,
                price=price,
                currency=currency,
                url=url,
                in_stock=any_in_stock(variants),
                audience=product.audience,
                page=page,
                content_hash=content_hash,
            )


def menswear_models(products: Iterable[Product]) -> set[str]:
    """The names of the models who mostly show men's or children's wear. Some also show a unisex garment."""
    balance: Counter[str] = Counter()
    for product in products:
        balance.update(product.left_out_models)
        balance.subtract(model.name for model in product.models if model.name)
    return set(+balance)


def wearers_of(
    product: Product, key: str, left_out: set[str], context: SourceContext
) -> dict[ModelNote, Person]:
    """The product's models as people, less those named in `left_out` and any who have been forgotten."""
    tombstones, wearers = context.tombstones, {}
    for model in (model for model in product.models if model.name not in left_out):
        person = model.person()
        if person == _NOBODY:  # with no name or measurements, she cannot be matched across products
            person = Person(f"|{zlib.crc32(f'{key} {model.size}'.encode())}")
        if not (tombstones and tombstones.resembles(context.name, person)):
            wearers[model] = person
    return wearers


def add_product(
    snapshot: Snapshot,
    product: Product,
    garments: list[Garment],
    wearers: dict[ModelNote, Person],
    origin: str,
) -> None:
    """Add a product's garments, their sizes and their wears. The caller adds the wearers, each once."""
    colourways = product.colourways()
    for garment in garments:
        snapshot.garments.append(garment)
        snapshot.sizes += sizes_of(garment.key, product.chart, colourways[garment.colour])
        snapshot.wears += [Wear(person.key, garment.key, model.size) for model, person in wearers.items()]
    snapshot.rejects += [replace(reject, origin=origin) for reject in product.rejects]


def sizes_of(garment: str, chart: list[Size], variants: list[Variant]) -> Iterator[Size]:
    """Each size on offer with its stock, its SKU and its chart, and then the charted sizes not on offer."""
    charted: dict[str, list[Size]] = {}
    for cell in chart:
        charted.setdefault(size_label(cell.size), []).append(cell)
    used = set()
    for size in _offered(garment, variants):
        # A chart that has no row for `12 Petite` gives it the girths of `12`.
        label = size_label(size.size) if size_label(size.size) in charted else read_size(size.size).name
        is_own = label == size_label(size.size)
        cells = [
            cell
            for cell in charted.get(label, ())
            if cell.dimension in _GIRTHS or (is_own and cell.dimension)
        ]
        used.add(label)
        for cell in cells:
            yield replace(
                size, dimension=cell.dimension, min_cm=cell.min_cm, max_cm=cell.max_cm, basis=cell.basis
            )
        if not cells:
            yield size
    # A brand's chart may cover sizes that this garment does not come in.
    in_stock = False if len(used & charted.keys()) > 1 else None
    for cell in chart:
        if size_label(cell.size) not in used:
            yield replace(cell, garment=garment, in_stock=cell.in_stock if in_stock is None else in_stock)


def _offered(garment: str, variants: list[Variant]) -> Iterable[Size]:
    """Each size once. Of several variants in one size, one that is in stock gives the SKU."""
    sizes: dict[str, Size] = {}
    for variant in variants:
        if label := variant.size:
            if variant.length in ("petite", "tall") and not read_size(label).length:
                label = f"{label} {variant.length.title()}"
            earlier = sizes.get(label.casefold())
            if not earlier or (not earlier.in_stock and variant.in_stock is not None):
                size = Size(garment, label, in_stock=variant.in_stock, sku=variant.sku, length=variant.length)
                sizes[label.casefold()] = size
    return sizes.values()


def photos_of(
    product: Product, garments: list[Garment], wearers: dict[ModelNote, Person], rejects: list[Reject]
) -> Iterator[Photo]:
    """The photos to download, still without their hashes. Men's and children's wear needs none."""
    if product.audience in ("men", "children"):
        return
    has_own = {picture.colour for picture in product.pictures if not picture.worn}
    has_catalogue_photo = any(not picture.worn for picture in product.pictures)

    def shown(picture: Picture) -> list[Garment]:
        """The colourways that a photo shows: its own colour's, else those with no photo, else the first."""
        if picture.colour:
            return [garment for garment in garments if garment.colour == picture.colour]
        bare = [] if picture.worn else [garment for garment in garments if garment.colour not in has_own]
        return bare or garments[:1]

    for picture in product.pictures:
        if picture.worn and not picture.model and (has_catalogue_photo or product.models):
            rejects.append(
                Reject(picture.url, "photo", None, "it is worn, and the page does not say by whom")
            )
        elif not picture.model or picture.model in wearers:
            person = wearers[picture.model].key if picture.model else None
            for garment in shown(picture):
                yield Photo(picture.url, "", person, garment.key, view=picture.view)
