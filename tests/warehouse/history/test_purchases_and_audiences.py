from datetime import date

from tests.traces import files_holding
from warehouse.records import Garment, Person, Photo, Purchase, Size, Snapshot, Wear

DRESS = Garment("a", "dress")


def test_a_purchase_names_its_garment_by_key_or_by_sku_and_its_buyer_needs_no_description(runner):
    purchases = [
        Purchase("c1", "a", size="8", date=date(2026, 1, 2), fit="small", rating=2),
        Purchase("c2", sku="A-10"),
        Purchase("c2", sku="A-10"),
        Purchase("c3", sku="B-10", row="orders.csv, row 5"),
    ]
    runner.crawled(0, Snapshot(garments=[DRESS], sizes=[Size("a", "10", sku="A-10")], purchases=purchases))
    bought = "SELECT source_key, size, date, fit FROM purchases JOIN body_aliases USING (body_id) ORDER BY 1"
    assert runner.sql(bought) == [("c1", "8", date(2026, 1, 2), "small"), *[("c2", "10", None, None)] * 2]
    assert runner.sql("SELECT count(DISTINCT purchase_id) FROM purchases") == [3]
    assert runner.sql("SELECT origin, value FROM catalogue_rejects") == [("orders.csv, row 5", "B-10")]


def test_orders_may_use_a_crawled_shops_skus_unless_their_source_has_garments_of_its_own(runner):
    runner.crawled(0, Snapshot(garments=[DRESS], sizes=[Size("a", "10", sku="A-10")]))
    orders = [Purchase("c1", sku="A-10")]
    runner.crawled(0, Snapshot(purchases=orders), "orders")
    runner.crawled(0, Snapshot(garments=[Garment("b", "top")], purchases=orders), "other")
    assert runner.sql(
        "SELECT purchases.source AS own, garments.source FROM purchases JOIN garments USING (garment_id)"
    ) == [("orders", "shop")]


def test_a_purchase_keeps_its_id_when_it_is_later_reviewed(runner):
    runner.crawled(0, Snapshot(garments=[DRESS], purchases=[Purchase("c1", "a")]))
    (first,) = runner.sql("SELECT purchase_id FROM purchases")
    runner.crawled(
        1, Snapshot(garments=[DRESS], purchases=[Purchase("c0", "a"), Purchase("c1", "a", rating=5)])
    )
    assert runner.sql("SELECT purchase_id FROM purchases WHERE rating = 5") == [first]


def test_customers_are_matched_by_key_alone_unless_the_user_joins_them(runner):
    twins = [Person(key, "Ava Stone", 170, 96, 80, hips_cm=104) for key in ("ava-stone", "c1", "c2")]
    runner.crawled(0, Snapshot(twins[:1]), "stars")
    runner.crawled(0, Snapshot(twins[1:], [DRESS], purchases=[Purchase("c1", "a")]))
    star, customer, _ = runner.sql("SELECT body_id FROM body_aliases ORDER BY source_key")
    assert runner.sql("SELECT is_customer FROM people ORDER BY 1") == [False, True, True]
    runner.write("aliases.csv", f"id,same_as\n{star},{customer}\n")
    assert runner.sql("SELECT body_id FROM purchases") == [star]


def test_men_and_children_are_never_stored_but_their_garments_are(runner):
    audiences = {"his": "men", "kids": "children", "hers": "women", "any": None}
    worn = {"Bob": ["his", "any"], "Mia": ["kids"], "Ada": ["his", "hers"]}
    snapshot = Snapshot(
        people=[*(Person(name, name, 170) for name in worn), Person("Teen", "Teen", 160, age=17)],
        garments=[Garment(key, "top", audience=audience) for key, audience in audiences.items()],
        wears=[Wear(name, key) for name, keys in worn.items() for key in keys],
        photos=[Photo("/kids.jpg", runner.home.photos.put(b"a child"), garment="kids")],
        purchases=[Purchase("Teen", "hers")],
    )
    runner.crawled(0, snapshot)
    assert dict(runner.sql("SELECT source_key, audience FROM garments")) == audiences
    assert runner.sql("SELECT name FROM people") == ["Ada"]
    assert runner.sql("SELECT source_key FROM wears JOIN garments USING (garment_id)") == ["hers"]
    assert [files_holding(runner.home.store, trace) for trace in ("Bob", "Mia", "Teen", "a child")] == [
        []
    ] * 4
