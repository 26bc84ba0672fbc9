"""Guessing which table a file holds, and which columns its unknown headings mean. Only `probe` guesses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from crawlers.importers.tables.columns import BODY, FEEDBACK, TABLES
from crawlers.importers.tables.feedback import parse_fit
from crawlers.importers.tables.grids import Grid
from crawlers.importers.tables.headings import Columns, match_columns, split_heading, words
from crawlers.parsing.units import UnitError, parse_bra

# Words that often head a column, but mean something else too often to be read without the user's say.
_HINTS = {
    "person": "client user buyer member shopper account reviewer kunde kundennummer kundennr cliente klant",
    "garment": "article artikel artikelnummer produkt produit producto prodotto produto style",
    "sku": "variant barcode ean",
    "category": "kind group class kategorie categorie catégorie categoría categoria warengruppe",
    "size": "größe grösse taille talla taglia maat tamanho",
    "date": "day time timestamp ordered created datum bestelldatum fecha data",
    "quantity": "units count menge anzahl quantité cantidad quantità aantal",
    "rating": "score bewertung note",
    "returned": "retoure retour retourniert devuelto reso",
    "return_reason": "reason retourengrund grund motif motivo reden",
    "brand": "label designer marke marque marca merk",
    "colour": "farbe couleur colore kleur cor",
    "price": "preis prix precio prezzo prijs preço",
    "height": "körpergröße altura altezza lengte",
    "weight": "gewicht poids peso",
}
_KEY_WORDS = ("id", "no", "nr", "number", "code", "ref", "key")  # as in `Client No`
_OF_A_GARMENT = ("product", "item", "shipping", "package")  # as in `Product weight`, which is not hers
_BY_CONTENT: dict[str, Callable[[str], object]] = {
    "fit": parse_fit,
    "bra": lambda text: parse_bra(text)[1],
}
_MIN_SHARE_READ = 0.9  # of a column's cells, for its content to say what it is
# One of these tells a table from the others, which may have the rest of its columns.
_TELLING = {
    "people": tuple(BODY),
    "garments": ("category", "name"),
    "purchases": ("garment", "sku"),
    "judgements": ("better", "form"),
}


class Guess(NamedTuple):
    table: str
    header: list[str]
    read: dict[str, str]  # the column that each heading is read as already
    suggested: dict[str, str]  # the column that each other heading may mean


def guess_table(ways: Sequence[Grid], renamed: Mapping[str, str], table: str | None = None) -> Guess | None:
    """The table that explains most of a file's headings. `table` is what the settings say that it is."""
    grid = max(ways, key=lambda way: max(map(_width, way.top), default=0))
    if not (widest := max(map(_width, grid.top), default=0)):
        return None
    line = next(line for line, row in enumerate(grid.top) if 2 * _width(row) > widest)
    guesses = [_guess(name, grid.top[line], grid.top[line + 1 :], renamed) for name in TABLES]

    def score(guess: Guess) -> tuple[bool, bool, int, int]:
        columns, required = TABLES[guess.table]
        found = {*guess.read.values(), *guess.suggested.values()}
        is_whole = found >= set(required) and not found.isdisjoint(_TELLING.get(guess.table, found))
        is_whole &= guess.table != "wears" or found.isdisjoint(FEEDBACK)  # verdicts make it purchases
        return guess.table == table, is_whole, len(found), -len(columns)

    best = max(guesses, key=score)
    return best if any(score(best)[:2]) else None


def _width(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _guess(table: str, header: list[str], rows: list[list[str]], renamed: Mapping[str, str]) -> Guess:
    columns, _ = TABLES[table]
    read = {
        header[place]: name
        for name, places in match_columns(header, columns, renamed).items()
        for place in places
    }
    suggested: dict[str, str] = {}
    for place, heading in enumerate(header):
        if heading.strip() and heading not in read and words(heading) not in map(words, renamed):
            cells = [row[place] for row in rows if row[place:] and row[place].strip()]
            free = (name for name in _candidates(heading, cells, columns) if name in columns)
            taken = {*read.values(), *suggested.values()}
            if name := next((name for name in free if name not in taken), None):
                suggested[heading] = name
    return Guess(table, [heading for heading in header if heading.strip()], read, suggested)


def _candidates(heading: str, cells: list[str], columns: Columns) -> Iterator[str]:
    """The columns that a heading may mean, the likeliest first."""
    yield from (name for name, parse in _BY_CONTENT.items() if _reads(parse, cells))
    spellings = {word: name for name, hints in _HINTS.items() for word in hints.split()}
    spellings |= {
        words(spelling): name for name in reversed(list(columns)) for spelling in (name, *columns[name])
    }
    parts = words(heading).split()
    parts = parts[:-1] if parts[1:] and (split_heading(heading).unit or parts[-1] in _KEY_WORDS) else parts
    # The last words say what a column holds: `Customer height` is a height.
    endings = (spellings.get(" ".join(parts[start:])) for start in range(len(parts)))
    typos = map(spellings.get, get_close_matches(" ".join(parts), spellings, n=1, cutoff=0.8))
    for name in filter(None, (*endings, *typos)):
        if not (name in BODY and parts[0] in _OF_A_GARMENT):
            yield name


def _reads(parse: Callable[[str], object], cells: list[str]) -> bool:
    def is_read(cell: str) -> bool:
        try:
            return bool(parse(cell))
        except UnitError:
            return False

    return len(set(cells)) > 1 and sum(map(is_read, cells)) >= _MIN_SHARE_READ * len(cells)
