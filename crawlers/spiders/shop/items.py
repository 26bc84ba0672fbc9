"""The items that the shop spider yields."""

from dataclasses import dataclass, field

from crawlers.parsing.pages.product import Product
from warehouse.privacy.tombstones import Tombstones


@dataclass(slots=True)
class ProductItem:
    """A product, and the page that it was read from."""

    page: str
    content_hash: str
    product: Product
    alternates: dict[str, str] = field(default_factory=dict)  # the page's URL in each locale
    changed: bool = False  # since the last crawl
    is_latest: bool = True  # False for an older version of the page, which only an offline crawl reads


@dataclass(slots=True)
class UnreadablePage:
    """A page that should be a product's, but on which no product was found."""

    url: str


@dataclass(slots=True)
class ListingItem:
    """The links on one page of a listing."""

    products: list[str]
    links: list[str]  # all that may lead to products or to other listings


def shows_forgotten_model(product: Product, tombstones: Tombstones, source: str) -> bool:
    return bool(tombstones) and any(tombstones.resembles(source, model.person()) for model in product.models)
