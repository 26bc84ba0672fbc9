"""Turning the products that the shop spider scraped into garment, size, person, wear and photo records."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from crawlers.context import SourceContext
from crawlers.parsing.model_notes import ModelNote
from crawlers.parsing.pages.addresses import page_key
from crawlers.parsing.pages.product import Picture, Product, Variant, any_in_stock, price_of, stock_by_size
from crawlers.parsing.sizes import size_label
from crawlers.spiders.shop.items import ProductItem
from warehouse.categories import CATEGORY_CHOICES
from warehouse.records import Garment, Person, Photo, Reject, Size, Snapshot, Wear

_NOBODY = ModelNote().person()


def add_products(
    snapshot: Snapshot, items: list[ProductItem], context: SourceContext, *, images: bool
) -> list[Photo]:
    """Add the products' records to `snapshot`, and return the photos that are to be downloaded."""
    current = [item for item in items if item.is_latest]
    people: dict[str, Person] = {}
    wanted: list[Photo] = []
    paths = _paths(current)
    taken: set[str] = set()
    # Of two addresses for one product, the canonical one is used.
    for item in sorted(current, key=lambda each: (page_key(each.page) != paths[each.page], each.page)):
        product, path = item.product, paths[item.page]
        if not product.category:
            filed = " < ".join(product.sections) or product.name
            reason = f"it is not a {CATEGORY_CHOICES}; `categories` can say otherwise"
            snapshot.rejects.append(Reject(item.page, "category", filed, reason))
            continue
        garments = [garment for garment in _garments(item, path) if garment.key not in taken]
        if not garments:
            continue
        taken.update(garment.key for garment in garments)
        wearers = _wearers(product, path, context)
        people.update((person.key, person) for person in wearers.values())
        colourways = product.colourways()
        for garment in garments:
            snapshot.garments.append(garment)
            snapshot.sizes += sizes_of(garment.key, product.chart, colourways[garment.colour])
            snapshot.wears += [Wear(person.key, garment.key, model.size) for model, person in wearers.items()]
        snapshot.rejects += [replace(reject, origin=item.page) for reject in product.rejects]
        wanted += _photos(product, garments, wearers, snapshot.rejects) if images else []
    snapshot.people = list(people.values())
    for item in items:
        if not item.is_latest:
            snapshot.reread += _garments(item, paths.get(item.page) or page_key(item.product.url))
    return wanted


def _paths(items: list[ProductItem]) -> dict[str, str]:
    """Each page's canonical path, unless different products claim the same one."""
    claims = defaultdict(set)
    for item in items:
        claims[item.product.url].add(item.product.name)
    return {
        item.page: page_key(item.product.url if len(claims[item.product.url]) == 1 else item.page)
        for item in items
    }


def _garments(item: ProductItem, path: str) -> Iterator[Garment]:
    product = item.product
    for colour, variants in product.colourways().items():
        price, currency = price_of([*variants, *product.variants])
        if product.category:
            yield Garment(
                f"{path}#{colour}" if colour else path,
                product.category,
                style=product.group or min([path, *map(page_key, product.siblings)]),
                name=product.name,
                brand=product.brand,
                colour=colour,
                description=product.description,
                price=price,
                currency=currency,
                url=product.url if page_key(product.url) == path else item.page,
                in_stock=any_in_stock(variants),
                page=item.page,
                content_hash=item.content_hash,
            )


def sizes_of(garment: str, chart: list[Size], variants: list[Variant]) -> Iterator[Size]:
    """The chart with each size's stock, and the sizes on offer that it lacks."""
    offered = {size_label(size): (size, in_stock) for size, in_stock in stock_by_size(variants).items()}
    charted = {size_label(cell.size) for cell in chart}
    # A brand's chart may cover sizes that this garment does not come in.
    unlisted = (None, False if len(charted & offered.keys()) > 1 else None)
    for cell in chart:
        in_stock = offered.get(size_label(cell.size), unlisted)[1]
        yield Size(garment, cell.size, cell.dimension, cell.min_cm, cell.max_cm, cell.basis, in_stock)
    for label, (size, in_stock) in offered.items():
        if label not in charted:
            yield Size(garment, size, in_stock=in_stock)


def _wearers(product: Product, path: str, context: SourceContext) -> dict[ModelNote, Person]:
    """The models as people, less any who have been forgotten."""
    tombstones, wearers = context.tombstones, {}
    for model in product.models:
        person = model.person()
        if person == _NOBODY:  # with no name or measurements, she cannot be matched across pages
            person = Person(f"|{zlib.crc32(f'{path} {model.size}'.encode())}")
        if not (tombstones and tombstones.resembles(context.name, person)):
            wearers[model] = person
    return wearers


def _photos(
    product: Product, garments: list[Garment], wearers: dict[ModelNote, Person], rejects: list[Reject]
) -> Iterator[Photo]:
    """The photos to download, still without their hashes."""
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
