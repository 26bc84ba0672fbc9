"""The `files` source: a product export and any of a user's own tables, gathered into one snapshot."""

import re
from dataclasses import asdict, replace

from crawlers.context import SourceContext
from crawlers.importers.exports import read as exports
from crawlers.importers.exports.entry import Entry
from crawlers.importers.photo_downloads import add_downloads
from crawlers.importers.tables import people, photos, purchases
from crawlers.importers.tables.cells import size_text
from crawlers.importers.tables.columns import FEEDBACK
from crawlers.importers.tables.file_table import FileTable
from crawlers.importers.tables.files import Files, table_files
from crawlers.importers.tables.garments import read_garments
from crawlers.importers.tables.judgements import read_judgements
from crawlers.importers.tables.keys import Keys
from crawlers.importers.tables.sizes import read_sizes
from crawlers.parsing.categories import Categories
from crawlers.parsing.pages.product import Rules
from crawlers.parsing.vocabulary import Vocabulary
from crawlers.photo_categories import await_photo
from crawlers.settings import FilesSource
from warehouse.records import Person, Photo, Reject, Snapshot, Wear

# b_0123456789abcdef
_BODY_ID = re.compile("b_[0-9a-f]{16}")


def read_files(source: FilesSource, context: SourceContext) -> Snapshot:
    return FilesReader(source, context).read()


class FilesReader:
    """Reads a source's tables in an order in which each finds the keys that it refers to."""

    def __init__(self, source: FilesSource, context: SourceContext) -> None:
        self.source, self.context, self.files = source, context, Files(source, context)
        vocabulary = Vocabulary.of_home(context.root)
        categories = Categories(source.categories, vocabulary)
        self.rules = Rules(categories=categories, currency=source.currency, vocabulary=vocabulary)
        self.snapshot = Snapshot(authoritative=True)
        self.linked: list[Photo] = []  # photos to download
        self.left_out: set[str] = set()  # the keys of minors and men, none of whose rows is kept
        self.person_keys = self.garment_keys = Keys({})

    def read(self) -> Snapshot:
        snapshot = self.snapshot
        described, orders = self._people_and_orders()
        customers = set(orders.distinct("person"))
        self._read_catalogue([person for _, person in described if person.key not in customers])
        self._read_purchases(orders)
        self._read_wears()
        snapshot.judgements = read_judgements(map(self._linked, self.files.tables("judgements")))
        if self.source.photos:
            self._read_photos()
        if self.linked:
            add_downloads(
                self.linked, snapshot, self.context, allow=[self.source.url] if self.source.url else []
            )
        self._add_people(described, people.read_customers(purchases.customer_columns(orders, self.rules)))
        self.files.add_rejects(snapshot)
        snapshot.rejects = [reject for reject in snapshot.rejects if reject.person not in self.left_out]
        return snapshot

    def _people_and_orders(self) -> tuple[list[tuple[str, Person]], FileTable]:
        """The people with their rows, and the table of purchases, both without minors and men."""
        orders = self.files.table("purchases")
        # A file of customers has names too, so the heading that the orders know them by is the key.
        listed = self.files.table("people", {orders.headings["person"]: "person"} if orders.headings else {})
        keys = {key: key for key in listed.distinct("person")}
        self.person_keys = Keys(keys)
        if orders.headings:
            orders.cells["person"] = orders.parse("person", lambda key: key.lower() if "@" in key else key)
            Keys(keys, str.casefold).respell(orders, "person")
        listed, orders = (people.adult_women(table, self.left_out) for table in (listed, orders))
        listed, orders = map(self._without_left_out, (listed, orders))
        return people.read_people(listed), purchases.prepare(orders) if orders.headings else orders

    def _read_catalogue(self, models: list[Person]) -> None:
        """The garments and their sizes, from the tables of those names and from the export."""
        snapshot, table = self.snapshot, self.files.table("garments")
        snapshot.garments = read_garments(table, self.rules)
        own = {garment.key: garment.key for garment in snapshot.garments}
        # A row that is there but cannot be read has not been withdrawn.
        snapshot.failed |= set(table.distinct("garment")) - own.keys()
        entries = self._read_export() if self.source.products else []
        handles = {key: entry.key for entry in entries for key in (*entry.other_keys, entry.key)}
        sizes = self.files.table("sizes")
        Keys(handles | own).respell(sizes, "garment")
        snapshot.sizes = exports.with_charts(entries, read_sizes(sizes, self.rules.vocabulary))
        for entry in entries if self.source.images else ():
            if not entry.product.category:
                await_photo(entry.product)
        linked = exports.add_entries(entries, models, self.source.url, self.context, snapshot)
        if self.source.images:
            self.linked += linked
        else:
            snapshot.rejects = [reject for reject in snapshot.rejects if reject.field != "photo"]
        # A reference to a whole product means its first colourway.
        first = {garment.style: garment.key for garment in reversed(snapshot.garments)}
        self.garment_keys = Keys(
            {size.sku: size.garment for size in reversed(snapshot.sizes) if size.sku}
            | {spelling: first[key] for spelling, key in handles.items() if key in first}
            | {garment.key: garment.key for garment in snapshot.garments}
        )

    def _read_export(self) -> list[Entry]:
        found, table = self.files.export()
        return [exports.describe(entry, self.rules) for entry in found.read(table, self.rules)]

    def _read_purchases(self, orders: FileTable) -> None:
        snapshot = self.snapshot
        if not orders.numbers:
            return
        orders = purchases.with_catalogue_keys(orders, self.garment_keys, snapshot.sizes)
        if orders.headings.keys() & {"category", "garment_name", "name"}:
            known = {garment.key for garment in snapshot.garments}
            table = purchases.garment_columns(orders, self.rules)
            table = table.where(key not in known for key in table.column("garment"))
            found = read_garments(table, self.rules) if table.cells.keys() & {"category", "name"} else []
            # What was once bought, and is not in the catalogue, is no longer on sale.
            snapshot.garments += [replace(each, in_stock=False) for each in found] if known else found
            if not known:
                self.garment_keys = Keys({garment.key: garment.key for garment in found})
        snapshot.purchases = purchases.read_purchases(orders)

    def _read_wears(self) -> None:
        """A wear says that a garment suits her. A row with her own verdict may not, and is a purchase."""
        table = self._linked(self.files.table("wears")).requiring("person").requiring("garment")
        has_verdict = list(map(any, zip(*map(table.column, FEEDBACK), strict=True)))
        self.snapshot.purchases += purchases.read_purchases(table.where(has_verdict))
        wears = table.where(not each for each in has_verdict)
        sizes = wears.parse("size", size_text)
        self.snapshot.wears += [
            Wear(row.cells["person"], row.cells["garment"], size, row.origin)
            for row, size in zip(wears.rows, sizes, strict=True)
        ]

    def _read_photos(self) -> None:
        path, _ = self.files.locate("photos")
        if table_files(self.context.root, "photos", self.source.tables["photos"]):
            table = self._linked(self.files.table("photos"))
            self.linked += photos.read_photo_table(
                table, path.parent, self.rules, self.context, self.snapshot
            )
        else:
            photos.read_photo_folder(path, self.context, self.snapshot)

    def _linked(self, table: FileTable) -> FileTable:
        """The table with each reference written as the key that it means."""
        self.person_keys.respell(table, "person", "other_person")
        self.garment_keys.respell(table, "garment", "better", "worse")
        return self._without_left_out(table)

    def _without_left_out(self, table: FileTable) -> FileTable:
        for name in ("person", "other_person") if self.left_out else ():
            table = table.where(key not in self.left_out for key in table.column(name))
        return table

    def _add_people(self, described: list[tuple[str, Person]], customers: list[Person]) -> None:
        """Add everyone who has a measurement or is named in another table. Other rows may be footnotes."""
        snapshot, buyers = self.snapshot, {customer.key: customer for customer in customers}
        pictured = {photo.person for photo in snapshot.photos if photo.person}
        named = (
            pictured
            | {wear.person for wear in snapshot.wears}
            | {vote.person for vote in snapshot.judgements}
        )
        named |= {purchase.person for purchase in snapshot.purchases} if described else set()
        for origin, person in described:
            if customer := buyers.pop(person.key, None):
                stated = {name: value for name, value in asdict(person).items() if value is not None}
                snapshot.people.append(replace(customer, **stated))
            elif person.key in named or replace(person, name=None) != Person(person.key):
                snapshot.people.append(person)
            else:
                reason = "the row has no measurement that can be used, and no other table names this person"
                snapshot.rejects.append(Reject(origin, None, None, reason, person.key))
        snapshot.people += buyers.values()
        unlisted = pictured - {person.key for person in snapshot.people}
        snapshot.people += [Person(key, key) for key in sorted(unlisted) if not _BODY_ID.fullmatch(key)]
