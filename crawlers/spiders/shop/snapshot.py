"""Turning what was read from a shop into records."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from crawlers.parsing.model_notes import ModelNote
from crawlers.parsing.pages.addresses import page_key
from crawlers.parsing.pages.product import Picture, Product, Variant, any_in_stock, price_of, stock_by_size
from crawlers.parsing.sizes import size_label
from crawlers.spiders.settings import ShopSource
from crawlers.spiders.shop.discovery import discover
from crawlers.spiders.shop.harvest import Harvest, Reading
from crawlers.spiders.visit import Visit
from warehouse.categories import CATEGORY_CHOICES
from warehouse.records import Garment, Person, Photo, Reject, Size, Snapshot, Wear

_NOBODY = ModelNote().person()


def shop_snapshot(source: ShopSource, visit: Visit) -> Snapshot:
    harvest, complete = discover(source, visit)
    snapshot = Snapshot(complete=complete, offline=source.offline, traffic=visit.traffic)
    _add_failures(snapshot, harvest)
    people: dict[str, Person] = {}
    wanted: list[Photo] = []
    suspect: set[str] = set()
    paths = _paths(harvest.readings)
    taken: set[str] = set()
    # Of two addresses for one product, the canonical one speaks.
    for reading in sorted(
        harvest.readings, key=lambda each: (page_key(each.page) != paths[each.page], each.page)
    ):
        product, path = reading.product, paths[reading.page]
        if not product.category:
            filed = " < ".join(product.sections) or product.name
            reason = f"it is not a {CATEGORY_CHOICES}; `categories` can say otherwise"
            snapshot.rejects.append(Reject(reading.page, "category", filed, reason))
            continue
        garments = [garment for garment in _garments(reading, path) if garment.key not in taken]
        if not garments:
            continue
        taken.update(garment.key for garment in garments)
        wearers = _wearers(product, path, visit)
        people.update((person.key, person) for person in wearers.values())
        colourways = product.colourways()
        for garment in garments:
            snapshot.garments.append(garment)
            snapshot.sizes += sizes_of(garment.key, product.chart, colourways[garment.colour])
            snapshot.wears += [Wear(person.key, garment.key, model.size) for model, person in wearers.items()]
        snapshot.rejects += [replace(reject, origin=reading.page) for reject in product.rejects]
        wanted += _photos(product, garments, wearers, snapshot.rejects) if source.images else []
        suspect.update(picture.url for picture in product.pictures if reading.changed)
    snapshot.people = list(people.values())
    for reading in harvest.earlier:
        snapshot.reread += _garments(reading, paths.get(reading.page) or page_key(reading.product.url))

    downloads = visit.photos((photo.origin for photo in wanted), revalidate=True, suspect=suspect)
    downloads.add_to(snapshot, wanted)
    return snapshot


def _add_failures(snapshot: Snapshot, harvest: Harvest) -> None:
    for url, failure in harvest.failures.items():
        (snapshot.gone if failure.trouble == "gone" else snapshot.failed).add(url)
        snapshot.rejects.append(
            harvest.visit.reject(failure, "listing" if url in harvest.broken_listings else "page")
        )
    snapshot.failed |= harvest.unreadable
    snapshot.rejects += [
        Reject(url, "page", None, "no product was found on it") for url in harvest.unreadable
    ]


def _paths(readings: list[Reading]) -> dict[str, str]:
    """Each page's canonical path, unless different products claim the same one."""
    claims = defaultdict(set)
    for reading in readings:
        claims[reading.product.url].add(reading.product.name)
    return {
        reading.page: page_key(reading.product.url if len(claims[reading.product.url]) == 1 else reading.page)
        for reading in readings
    }


def _garments(reading: Reading, path: str) -> Iterator[Garment]:
    product = reading.product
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
                url=product.url if page_key(product.url) == path else reading.page,
                in_stock=any_in_stock(variants),
                page=reading.page,
                content_hash=reading.evidence,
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


def _wearers(product: Product, path: str, visit: Visit) -> dict[ModelNote, Person]:
    """The models as people, less any who have been forgotten."""
    tombstones, wearers = visit.context.tombstones, {}
    for model in product.models:
        person = model.person()
        if person == _NOBODY:  # nothing says that she is the one on another page
            person = Person(f"|{zlib.crc32(f'{path} {model.size}'.encode())}")
        if not (tombstones and tombstones.resembles(visit.context.name, person)):
            wearers[model] = person
    return wearers


def _photos(
    product: Product, garments: list[Garment], wearers: dict[ModelNote, Person], rejects: list[Reject]
) -> Iterator[Photo]:
    """The photos to download, still without their hashes."""
    has_own = {picture.colour for picture in product.pictures if not picture.worn}
    has_catalogue_photo = any(not picture.worn for picture in product.pictures)

    def shown(picture: Picture) -> list[Garment]:
        """Without a colour, a photo serves the colourways that have none, or else the first."""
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
