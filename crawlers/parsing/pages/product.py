"""What the parsers read from a page, and the rules that they read it by."""

from dataclasses import dataclass, field

from crawlers.parsing.categories import Categories
from crawlers.parsing.model_notes import ModelNote
from crawlers.parsing.vocabulary import BUILT_IN, Vocabulary
from crawlers.spiders.settings import PRESETS, Preset, ShopSource
from warehouse.categories import Category
from warehouse.records import Audience, Length, Reject, Size, View

MAX_VARIANTS = 2048  # Shopify's own limit for a product, which stops options from multiplying without end


@dataclass(frozen=True)
class Rules:
    """How to read a shop. Precedence: the user's CSS selectors, then page markup, then preset selectors."""

    own: dict[str, str] = field(default_factory=dict)
    preset: dict[str, str] = field(default_factory=dict)
    categories: Categories = field(default_factory=lambda: Categories({}))
    currency: str | None = None
    product_pattern: str | None = None
    vocabulary: Vocabulary = BUILT_IN

    @classmethod
    def of(cls, source: ShopSource, vocabulary: Vocabulary = BUILT_IN) -> "Rules":
        preset = PRESETS[source.preset] if source.preset else Preset()
        return cls(
            source.selectors.model_dump(exclude_none=True),
            preset.selectors,
            Categories(source.categories, vocabulary),
            source.currency or preset.currency,
            source.product_pattern or preset.product_pattern,
            vocabulary,
        )

    def selector(self, name: str) -> str | None:
        return self.own.get(name) or self.preset.get(name)


@dataclass(slots=True)
class Variant:
    """One colour and size of a product."""

    colour: str | None = None
    size: str | None = None
    price: float | None = None
    currency: str | None = None
    in_stock: bool | None = None
    url: str | None = None
    sku: str | None = None
    length: Length | None = None


@dataclass(slots=True)
class Picture:
    url: str
    caption: str = ""
    colour: str | None = None
    view: View | None = None
    worn: bool = False
    model: ModelNote | None = None


@dataclass(slots=True)
class Product:
    """One style, as one page shows it."""

    url: str
    name: str | None = None
    brand: str | None = None
    sku: str | None = None
    group: str | None = None  # the shop's id for the style, which its other pages share
    sections: list[str] = field(default_factory=list)  # its category and breadcrumbs, most specific first
    tags: list[str] = field(default_factory=list)
    category: Category | None = None
    is_excluded: bool = False  # it is named as shoes, swimwear or the like, rather than not named at all
    audience: Audience | None = None
    description: str | None = None
    properties: list[str] = field(default_factory=list)  # the markup's other statements, as lines of text
    variants: list[Variant] = field(default_factory=list)
    chart: list[Size] = field(default_factory=list)  # under the labels of the sizes on offer, where it can be
    chart_rows: dict[str, str] = field(default_factory=dict)  # each size's row: {"0": "XS", "2": "XS"}
    pictures: list[Picture] = field(default_factory=list)
    models: list[ModelNote] = field(default_factory=list)
    left_out_models: list[str] = field(default_factory=list)  # the names of menswear's models; never stored
    describes_minor: bool = False  # a note is about a child, so the page and its photos must not be kept
    siblings: list[str] = field(default_factory=list)  # the pages of its other colourways
    rejects: list[Reject] = field(default_factory=list)
    for_sale: bool = True  # False for a page that only has a title

    def colourways(self) -> dict[str | None, list[Variant]]:
        colours: dict[str | None, list[Variant]] = {}
        for variant in self.variants:
            colours.setdefault(variant.colour, []).append(variant)
        if len(colours) > 1:
            colours.pop(None, None)
        return colours or {None: []}


def price_of(variants: list[Variant]) -> tuple[float | None, str | None]:
    """The first price, which is the one that a page opens on, and its currency."""
    return next(((each.price, each.currency) for each in variants if each.price), (None, None))


def any_in_stock(variants: list[Variant]) -> bool | None:
    stated = {variant.in_stock for variant in variants} - {None}
    return any(stated) if stated else None


def stock_by_size(variants: list[Variant]) -> dict[str, bool | None]:
    stock: dict[str, bool | None] = {}
    for variant in variants:
        if variant.size and (stock.get(variant.size) is None or variant.in_stock):
            stock[variant.size] = variant.in_stock
    return stock
