"""The settings of the two kinds of source that are crawled."""

import re
from typing import Annotated, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, Field, model_validator

from crawlers.context import SourceContext
from crawlers.source import Source
from warehouse.categories import Category
from warehouse.records import Snapshot

COMMONS_API = "https://commons.wikimedia.org/w/api.php"


def _address(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
        raise ValueError(f"'{url}' is not a web address: start it with https://")
    return url


def _host(text: str) -> str:
    parts = urlsplit(f"//{text}")
    if parts.netloc != text or not parts.hostname or parts.port == 0:
        raise ValueError(f"'{text}' is not a host such as photos.example.com or localhost:8080")
    return text


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(f"'{text}' is not a regular expression: {error}") from None
    return text


def _selector(text: str) -> str:
    from cssselect import SelectorError
    from parsel import css2xpath

    try:
        css2xpath(text)
    except SelectorError as error:
        raise ValueError(f"'{text}' is not a CSS selector: {error}") from None
    return text


Address = Annotated[str, AfterValidator(_address)]
Host = Annotated[str, AfterValidator(_host)]
Pattern = Annotated[str, AfterValidator(_pattern)]
Css = Annotated[str, AfterValidator(_selector)]


class Selectors(BaseModel, extra="forbid", frozen=True):
    """CSS selectors, which win over a page's markup. `::attr(name)` reads an attribute."""

    name: Css | None = Field(None, description="The product's name.")
    brand: Css | None = Field(None, description="Its brand.")
    sku: Css | None = Field(None, description="Its stock code.")
    category: Css | None = Field(None, description="Its category, or the breadcrumbs.")
    colour: Css | None = Field(None, description="The colourway that the page shows.")
    price: Css | None = Field(None, description="Its price, with or without a currency sign.")
    description: Css | None = Field(None, description="Its description; each match is one line.")
    sizes: Css | None = Field(None, description="The sizes on offer; a disabled one is out of stock.")
    size_chart: Css | None = Field(None, description="The size chart, or the block that holds it.")
    images: Css | None = Field(None, description="Its photos, or the block that holds them.")
    worn_images: Css | None = Field(None, description="The photos that show it on a model.")
    models: Css | None = Field(None, description="One block for each model's name and measurements.")
    product_links: Css | None = Field(None, description="On a listing, the links to products.")
    next_page: Css | None = Field(None, description="On a listing, the link to its next page.")


class Preset(BaseModel, frozen=True):
    """Built-in settings for one known shop."""

    product_pattern: Pattern | None = None
    currency: str | None = None
    selectors: dict[str, str] = {}


# Each selector covers today's site and the site as the ViBE authors crawled it.
PRESETS = {
    "birdsnest": Preset(
        product_pattern=r"/brands/[^/?#]+/[^/?#]+",
        currency="AUD",
        selectors={
            "name": "#js-item_middle h5",
            "brand": "#js-item_middle h1 a",
            "price": "#item_price h5, span.globalPrices-defaultPrice",
            "description": "#tab0 li",
            "product_links": "div.product-card::attr(data-producturl)",
        },
    )
}


class WebSource(Source, frozen=True):
    """The settings for requests, which every crawled source has."""

    dagster_kind: ClassVar[str] = "scrapy"
    delay: float | None = Field(
        None,
        ge=0,
        description="Seconds between requests to a host: 1 by default, and 0 for this machine. "
        "A longer `Crawl-delay` wins.",
    )
    concurrency: int = Field(2, ge=1, le=32, description="Most requests in flight to one host.")
    timeout: float = Field(30, gt=0, description="Seconds that one request may take.")
    retries: int = Field(2, ge=0, description="Further tries after a timeout, a 429 or a server error.")
    allow_hosts: tuple[Host, ...] = Field(
        (), description="Private hosts that pages may lead to, as `host` or `host:port`."
    )


class ShopSource(WebSource, frozen=True):
    """A clothing shop."""

    kind: Literal["shop"] = Field(description="A clothing shop.")
    url: Address = Field(description="The shop's home page, a listing, a sitemap or its `products.json`.")
    preset: Literal["birdsnest"] | None = Field(
        None, description="Selectors and URL patterns for a known shop; each can be overridden."
    )
    discover: Literal["auto", "sitemap", "listings", "shopify"] = Field(
        "auto", description="How products are found. `auto` takes the first way that finds any."
    )
    sitemaps: tuple[Address, ...] = Field((), description="Sitemaps, instead of those in robots.txt.")
    listings: tuple[Address, ...] = Field((), description="The first page of each listing, instead of `url`.")
    product_pattern: Pattern | None = Field(
        None, description="A regular expression found in every product's URL; other pages are not fetched."
    )
    selectors: Selectors = Field(
        Selectors(), description="CSS selectors, where the markup is missing or wrong."
    )
    categories: dict[str, Category | Literal["none"]] = Field(
        {}, description="The shop's words and their categories, added to the usual ones; `none` rejects."
    )
    currency: str | None = Field(
        None, pattern="^[A-Z]{3}$", description="The ISO code for prices whose page does not give one."
    )
    images: bool = Field(True, description="Download the photos.")
    offline: bool = Field(False, description="Parse the archived pages again, with no traffic.")

    @model_validator(mode="after")
    def _listings_agree(self) -> Self:
        if self.sitemaps and self.listings:
            raise ValueError("give `sitemaps` or `listings`, not both")
        return self

    def addresses(self) -> list[str]:
        """The addresses that these settings name, which may be private."""
        return [self.url, *self.sitemaps, *self.listings]

    def read(self, context: SourceContext) -> Snapshot:
        from crawlers.spiders.crawl import crawl_shop

        return crawl_shop(self, context)


class CelebritySource(WebSource, frozen=True):
    """Stylish celebrities: their names, their measurements and photos of their outfits."""

    kind: Literal["celebrities"] = Field(description="Name lists, profile pages and image search.")
    concurrency: int = Field(
        1, ge=1, le=32, description="Most requests in flight to one host; Wikimedia asks for 1."
    )
    lists: tuple[Address, ...] = Field(min_length=1, description="Pages that list stylish people.")
    names: Css | None = Field(None, description="A CSS selector for a list's names, if they are not found.")
    profiles: Address = Field(
        description="A profile's address, with `{slug}` for a name such as `ava-stone`; "
        "without it, the slug is added at the end."
    )
    image_search: Literal["commons", "searxng", "none"] = Field(
        "commons", description="Where photos are searched for."
    )
    search_url: Address | None = Field(
        None, description="Your SearXNG instance, or a MediaWiki `api.php` other than Commons'."
    )
    photos_per_category: int = Field(300, ge=1, description="Most photos of each person in each category.")

    searches: dict[Category, tuple[str, ...]] = Field(
        {}, description="A category's search words, in place of dress, top, jacket, pants or skirt."
    )

    @model_validator(mode="after")
    def _searxng_has_an_address(self) -> Self:
        if self.image_search == "searxng" and not self.search_url:
            raise ValueError('`image_search = "searxng"` needs `search_url`, your instance\'s address')
        return self

    def addresses(self) -> list[str]:
        """The addresses that these settings name, which may be private."""
        return [*self.lists, self.profiles, self.search_url or COMMONS_API]

    def read(self, context: SourceContext) -> Snapshot:
        from crawlers.spiders.crawl import crawl_celebrities

        return crawl_celebrities(self, context)
