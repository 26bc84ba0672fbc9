"""The setting `products`: telling an export's format, and turning its products into records."""

from dataclasses import replace

from crawlers.context import SourceContext
from crawlers.importers.exports.entry import Entry, sections_of
from crawlers.importers.exports.google import GOOGLE
from crawlers.importers.exports.shopify import SHOPIFY
from crawlers.importers.exports.woocommerce import WOOCOMMERCE
from crawlers.importers.tables.garments import content_hash, stated_audience
from crawlers.parsing.model_notes import ModelNote
from crawlers.parsing.pages.product import Rules
from crawlers.parsing.pages.reader import read_description
from crawlers.products import add_product, garments_of, menswear_models, no_category, photos_of, wearers_of
from warehouse.identity.names import folded
from warehouse.records import Person, Photo, Size, Snapshot

FORMATS = (SHOPIFY, WOOCOMMERCE, GOOGLE)

# A feed may name a category by its number in Google's product taxonomy (taxonomy-with-ids.en-US.txt).
_GOOGLE_CATEGORIES = {
    "2271": "Dresses",
    "212": "Shirts & Tops",
    "204": "Pants",
    "207": "Shorts",
    "1581": "Skirts",
    "6229": "Knee-Length Skirts",
    "6228": "Long Skirts",
    "2331": "Mini Skirts",
    "5344": "Skorts",
    "5329": "Wedding Dresses",
    "5330": "Bridal Party Dresses",
    "203": "Outerwear",
    "5598": "Coats & Jackets",
    "1831": "Vests",
    "5250": "Jumpsuits & Rompers",
    "7132": "Overalls",
    "182": "Baby & Toddler Clothing",
    "5408": "Baby & Toddler Bottoms",
    "5424": "Baby & Toddler Dresses",
    "5425": "Baby & Toddler Outerwear",
    "5622": "Baby & Toddler Outfits",
    "5410": "Baby & Toddler Tops",
    "5411": "Baby One-Pieces",
    "2580": "Pajamas",
    "2302": "Sleepwear & Loungewear > Robes",
    "1772": "Lingerie",
    "1578": "Shapewear",
    "2745": "Underwear & Socks > Undershirts",
    "211": "Swimwear",
    "208": "Sleepwear & Loungewear",
    "213": "Underwear & Socks",
    "167": "Clothing Accessories",
    "187": "Shoes",
    "188": "Jewelry",
    "3032": "Handbags",
}


def describe(entry: Entry, rules: Rules) -> Entry:
    """The entry with its description read, and with its category and its audience."""
    product = entry.product
    product.sections += sections_of(_GOOGLE_CATEGORIES.get(path, path) for path in entry.taxonomy)
    product.audience = stated_audience([entry.age_group, entry.gender], rules)
    return replace(entry, product=read_description(product, entry.description, rules))


def add_entries(
    entries: list[Entry], known: list[Person], url: str | None, context: SourceContext, snapshot: Snapshot
) -> list[Photo]:
    """Add the products' records to the snapshot, and return the photos that they link to.

    A model whose name is that of one of the `known` people is that person. `url` is the shop's address.
    """
    named, left_out = _models_by_name(entries, known), menswear_models(entry.product for entry in entries)
    people: dict[str, Person] = {}
    linked: list[Photo] = []
    for entry in entries:
        product, origin = entry.product, entry.rows[0].origin
        if not product.category:
            snapshot.rejects.append(no_category(product, origin))
            continue
        link = (url and url.rstrip("/") + product.url) if product.url.startswith("/") else product.url
        cells = content_hash([row.cells for row in entry.rows])
        garments = list(
            garments_of(product, entry.key, style=entry.key, url=link or None, page=None, content_hash=cells)
        )
        wearers = {
            model: named.get(folded(model.name or ""), person)
            for model, person in wearers_of(product, entry.key, left_out, context).items()
        }
        people |= {person.key: person for person in wearers.values()}
        add_product(snapshot, product, garments, wearers, origin)
        linked += photos_of(product, garments, wearers, snapshot.rejects)
    keys = {person.key for person in known}
    snapshot.people += [person for person in people.values() if person.key not in keys]
    return linked


def with_charts(entries: list[Entry], sizes: list[Size]) -> list[Size]:
    """Give each product the chart that the `sizes` table has for it, and return that table's other rows."""
    products = {key: entry.product for entry in entries for key in (*entry.other_keys, entry.key)}
    for key in {size.garment for size in sizes} & products.keys():
        products[key].chart = []
    for size in sizes:
        if size.garment in products:
            products[size.garment].chart.append(size)
    return [size for size in sizes if size.garment not in products]


def _models_by_name(entries: list[Entry], known: list[Person]) -> dict[str, Person]:
    """The one person whom each name means. A shop states a model's height on some products and not others."""
    notes: dict[str, set[ModelNote]] = {}
    for model in (model for entry in entries if entry.product.category for model in entry.product.models):
        notes.setdefault(folded(model.name or ""), set()).add(replace(model, size=None))
    people = {}
    for name, stated in notes.items():
        facts = {fact: value for note in sorted(stated, key=repr) for fact, value in note.stated().items()}
        if name and all(replace(note, name=None).is_part_of(ModelNote(**facts)) for note in stated):
            people[name] = ModelNote(**facts).person()
    namesakes: dict[str, list[Person]] = {}
    for person in known:
        namesakes.setdefault(folded(person.name or ""), []).append(person)
    return people | {name: each[0] for name, each in namesakes.items() if name and len(each) == 1}
