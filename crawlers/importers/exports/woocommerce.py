"""WooCommerce's product CSV, headed in English, German, French, Spanish, Italian or Dutch.

A `variable` row describes a product, and the `variation` rows name it as their parent, by its SKU or as
`id:12`. A `simple` row is a product on its own.
"""

import html
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date

from crawlers.importers.exports.entry import Entry, ExportFormat, grouped, listed, pictures_of, sections_of
from crawlers.importers.tables.cells import keyword, size_text, sku_text, yes_or_no
from crawlers.importers.tables.dates import read_dates
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.prices import price_reader
from crawlers.parsing.options import variant_of
from crawlers.parsing.pages.product import MAX_VARIANTS, Product, Rules, Variant
from crawlers.parsing.units import UnitError

_ATTRIBUTES = range(1, 21)
# Each column's other headings. WooCommerce has reworded some of them between versions.
_HEADINGS = {
    "id": "",
    "type": "typ; tipo",
    "sku": "artikelnummer; ugs",
    "name": "nom; nombre; nome; naam",
    "published": "veröffentlicht; publié; publicado; pubblicato; gepubliceerd",
    "short_description": "kurzbeschreibung; description courte; descripción corta; breve descrizione; "
    "korte beschrijving; korte omschrijving",
    "description": "beschreibung; descripción; descrizione; beschrijving",
    "sale_starts": "date sale price starts; datum, an dem angebotspreis beginnt; date de début de promo; "
    "día en que empieza el precio rebajado; data di partenza del prezzo in saldo; startdatum actieprijs",
    "sale_ends": "date sale price ends; datum, an dem angebotspreis endet; date de fin de promo; "
    "día en que termina el precio rebajado; data in cui termina l'offerta; einddatum actieprijs",
    "in_stock": "vorrätig; en stock; en inventario; existencias; op voorraad",
    "sale_price": "angebotspreis; tarif promo; precio rebajado; prezzo in offerta; actieprijs",
    "regular_price": "regulärer preis; tarif régulier; precio normal; prezzo di listino; reguliere prijs",
    "categories": "kategorien; catégories; categorías; categorie; categorieën",
    "tags": "schlagwörter; étiquettes; etiquetas; tag",
    "brands": "marken; marques; marcas; marchi; merken",
    "images": "bilder; imágenes; immagine; afbeeldingen",
    "parent": "übergeordnetes produkt; superior; principal; genitore; hoofd",
    "external_url": "externe url; url externe; url externa; url esterno",
    **{
        f"attribute_{n}_name": f"attribut {n} name; nom de l'attribut {n}; nombre del atributo {n}; "
        f"nome dell'attributo {n}; naam eigenschap {n}"
        for n in _ATTRIBUTES
    },
    **{
        f"attribute_{n}_values": f"attribut {n} werte; valeurs de l'attribut {n}; valores del atributo {n}; "
        f"valore dell'attributo {n}; waarde eigenschap {n}"
        for n in _ATTRIBUTES
    },
}
_COLUMNS = {name: others.split("; ") if others else [] for name, others in _HEADINGS.items()}


def _read(table: FileTable, rules: Rules) -> Iterator[Entry]:
    rows, skus = table.rows, table.parse("sku", sku_text)
    prices, stock = _prices(table), table.parse("in_stock", _in_stock)
    is_variation = ["variation" in listed(keyword(cell or "")) for cell in table.column("type")]
    ids, parents = table.parse("id", sku_text), table.parse("parent", sku_text)
    published = zip(table.column("published"), table.parse("published", _is_published), strict=True)
    is_hidden = [bool(cell) and not value for cell, value in published]
    variations = grouped(parent if each else None for parent, each in zip(parents, is_variation, strict=True))

    def variants_in(index: int, options: dict[str, list[str]], on_sale: bool) -> list[Variant]:
        cells = rows[index].cells
        in_stock = bool(stock[index]) if "in_stock" in cells else None
        in_stock = in_stock if on_sale and not is_hidden[index] else False
        found = _variants(options, rules, lambda reason: table.reject(index, None, reason))
        return [replace(each, sku=skus[index], price=prices[index], in_stock=in_stock) for each in found]

    for index, row in enumerate(rows):
        cells, sku = row.cells, skus[index]
        if is_variation[index] or "grouped" in cells.get("type", ""):
            continue
        if not (key := ids[index] or sku):
            table.reject(index, "id", "the row has no ID or SKU")
            continue
        options = _attributes(cells)
        children = variations.pop(sku or "", []) + variations.pop(f"id:{key}", [])
        variants = [] if children else variants_in(index, options, True)
        shown: list[tuple[str | None, str | None]] = [(url, None) for url in listed(cells.get("images"))]
        for child in children:
            # A variation that leaves an attribute blank comes in all of its parent's values.
            found = variants_in(child, options | _attributes(rows[child].cells), not is_hidden[index])
            variants += [replace(each, sku=each.sku or sku) for each in found]
            shown += [(rows[child].cells.get("images"), each.colour) for each in found]
        stated = {keyword(name): values[0] for name, values in options.items()}
        product = Product(
            cells.get("external_url") or (f"/?p={key}" if "id" in cells else ""),
            name=html.unescape(cells.get("name", "")) or None,
            brand=next(iter(listed(cells.get("brands"))), stated.get("brand")),
            sections=sections_of(listed(html.unescape(cells.get("categories", "")))),
            tags=listed(cells.get("tags")),
            variants=variants,
            pictures=pictures_of(shown),
        )
        description = "\n".join(cells.get(name, "") for name in ("short_description", "description"))
        # The export writes a line break as \n, and WordPress shows each one.
        description = re.sub(r"(?<!\\)\\n|\n", "<br>", description.strip())
        own = [row, *(rows[child] for child in children)]
        yield Entry(
            key, product, description, own, gender=stated.get("gender"), other_keys=[sku] if sku else []
        )
    for index in itertools.chain(*variations.values()):
        table.reject(index, "parent", "the variation's parent is not in the file")


def _attributes(cells: dict[str, str]) -> dict[str, list[str]]:
    named = (
        (cells.get(f"attribute_{n}_name"), listed(cells.get(f"attribute_{n}_values"))) for n in _ATTRIBUTES
    )
    return {name: values for name, values in named if name and values}


def _variants(options: dict[str, list[str]], rules: Rules, reject: Callable[[str], None]) -> list[Variant]:
    """A variant for each combination of the attributes that give a colour, a size or a length."""
    choices = []
    for name, values in options.items():
        try:
            alone = variant_of({name: values[0]}, rules.vocabulary)
            # An inside leg has an effect only beside a waist.
            with_waist = variant_of({"size": "28", name: values[0]}, rules.vocabulary)
            if alone != Variant() or with_waist.size != "28":
                choices.append([(name, size_text(value)) for value in values])
        except UnitError as error:
            reject(str(error))
    combinations = itertools.islice(itertools.product(*choices), MAX_VARIANTS)
    return [variant_of(dict(each), rules.vocabulary) for each in combinations]


def _is_published(text: str) -> bool:
    """1 is published; -1, 0 and 2 are a draft, private and pending."""
    if (stated := yes_or_no(text)) is None:
        raise UnitError("expected 1, 0 or -1, so it is taken to be unpublished")
    return stated and not text.startswith("2")


def _in_stock(text: str) -> bool:
    if (stated := keyword(text) == "backorder" or yes_or_no(text)) is None:
        raise UnitError("expected 1, 0 or backorder, so it is taken to be out of stock")
    return stated


def _prices(table: FileTable) -> list[float | None]:
    """Each row's sale price while its sale is on, and else its regular price."""
    parse, today = price_reader(table.distinct("regular_price")), date.today()
    regular, sale = (
        table.parse(name, lambda text: parse(text)[0]) for name in ("regular_price", "sale_price")
    )
    periods = zip(read_dates(table, "sale_starts"), read_dates(table, "sale_ends"), strict=True)
    return [
        (reduced if (start or today) <= today <= (end or today) else None) or usual
        for usual, reduced, (start, end) in zip(regular, sale, periods, strict=True)
    ]


WOOCOMMERCE = ExportFormat("WooCommerce product CSV", _COLUMNS, ("type", "name", "regular_price"), _read)
