"""Turning the products that the shop spider scraped into garment, size, person, wear and photo records."""

from collections import defaultdict
from collections.abc import Iterator

from crawlers.context import SourceContext
from crawlers.parsing.pages.addresses import page_key
from crawlers.photo_categories import await_photo
from crawlers.products import add_product, garments_of, menswear_models, no_category, photos_of, wearers_of
from crawlers.spiders.shop.items import ProductItem
from warehouse.records import Garment, Person, Photo, Snapshot


def add_products(
    snapshot: Snapshot, items: list[ProductItem], context: SourceContext, *, images: bool
) -> list[Photo]:
    """Add the products' records to `snapshot`, and return the photos that are to be downloaded."""
    current = [item for item in items if item.is_latest]
    people: dict[str, Person] = {}
    wanted: list[Photo] = []
    paths = _paths(current)
    taken: set[str] = set()
    left_out = menswear_models(item.product for item in current)
    # Of two addresses for one product, the canonical one is used.
    for item in sorted(current, key=lambda each: (page_key(each.page) != paths[each.page], each.page)):
        product, path = item.product, paths[item.page]
        if not (product.category or (images and await_photo(product))):
            snapshot.rejects.append(no_category(product, item.page))
            continue
        garments = [garment for garment in _garments(item, path) if garment.key not in taken]
        if not garments:
            continue
        taken.update(garment.key for garment in garments)
        wearers = wearers_of(product, path, left_out, context)
        people.update((person.key, person) for person in wearers.values())
        add_product(snapshot, product, garments, wearers, item.page)
        # Men's and children's wear is never recommended, and any photo on a minor's page may be of her.
        if images and product.audience not in ("men", "children") and not product.describes_minor:
            wanted += photos_of(product, garments, wearers, snapshot.rejects)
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
    return garments_of(
        product,
        path,
        style=product.group or min([path, *map(page_key, product.siblings)]),
        url=product.url if page_key(product.url) == path else item.page,
        page=item.page,
        content_hash=item.content_hash,
    )
