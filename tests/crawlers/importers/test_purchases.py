from datetime import date

import pytest

from crawlers.importers.tables.feedback import parse_fit, parse_return_reason
from crawlers.parsing.units import UnitError
from crawlers.settings import FilesSource
from warehouse.errors import UserError
from warehouse.records import Person


def bought(runner, heading, *cells):
    rows = "".join(f"c{n};g;{cell}\n" for n, cell in enumerate(cells))
    return runner.read(purchases=f"person;garment;{heading}\n{rows}")


def source(runner, text, **settings):
    return FilesSource(kind="files", purchases=runner.write("orders.csv", text), **settings)


def test_one_flat_export_gives_customers_garments_and_purchases(runner):
    runner.refresh(
        purchases="person,garment,category,size,fit,rating,date,height_in,weight_lb,bra,usual_size,age\n"
        "c1,g1,gown,12,small,4,2026-03-01,,150,,US 8,\n"
        "c1,g2,jacket,8,fit,5,2026-01-01,66,140,34D,,31\n"
        "c2,g1,gown,4,large,,2026-02-01,,,,,\n"
    )
    assert runner.sql("SELECT source_key, category FROM garments ORDER BY 1") == [
        ("g1", "dress"),
        ("g2", "outerwear"),
    ]
    assert runner.sql("SELECT height_cm, weight_kg, cup, usual_size, age FROM people ORDER BY 1") == [
        (167.64, 68.04, "D", "US 8", 31),
        (None,) * 5,
    ]
    assert runner.sql("SELECT size, fit, rating FROM purchases ORDER BY date") == [
        ("8", "fit", 5),
        ("4", "large", None),
        ("12", "small", 4),
    ]
    assert not runner.sql("FROM catalogue_rejects")


def test_a_shops_own_headings_and_kinds_are_mapped_in_the_settings(runner):
    snapshot = runner.read(
        source(
            runner,
            "Kunde,Artikel,Art,Größe,Körpergröße,Size,Notiz\nk1,a1,Etui,38,66,huge,x",
            columns={
                "kunde": "person",
                "Artikel": "garment",
                "Art": "category",
                "Größe": "size",
                "Körpergröße": "height (in)",
                "Size": "none",
                "Notiz": "none",
                "Datum": "date",
            },
            categories={"etui": "dress"},
        )
    )
    assert snapshot.people == [Person("k1", height_cm=167.64)]
    assert (snapshot.garments[0].category, snapshot.purchases[0].size) == ("dress", "38")
    assert [(reject.field, reject.value) for reject in snapshot.rejects] == [("columns", "Datum")]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("Client,garment\na,b", {"Client": "persn"}, "Did you mean `person`"),
        ("Client,garment\na,b", {}, "no column `person`.*dressform probe orders.csv"),
        ("person,size\na,8", {}, "no column `garment` or `sku`"),
        ("person,garment,date\na,b,01/02/2026", {}, r"day or the month.*`date \(dd/mm/yyyy\)`"),
    ],
)
def test_a_file_of_purchases_that_cannot_be_read_is_refused_with_its_fix(runner, text, columns, message):
    with pytest.raises(UserError, match=message):
        runner.read(source(runner, text, columns=columns))


@pytest.mark.parametrize(
    ("fit", "texts"),
    [
        (
            "small",
            "Small|runs small|RUNS_SMALL|a bit tight|Too snug|size up|smaller than expected|fällt klein aus|trop petit",
        ),
        ("fit", "fit|True to size|TTS|Just right|perfect fit|fits well|passt|Runs true to size"),
        ("large", "LARGE|Runs slightly big|tooLarge|sized down|need a smaller size|zu groß|te groot|loose"),
    ],
)
def test_a_verdict_on_fit_is_read_as_shops_write_it(fit, texts):
    assert {text: parse_fit(text) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), fit)


@pytest.mark.parametrize(
    "text", ["not too small", "didn't fit", "not true to size", "1", "too small, too big"]
)
def test_a_verdict_that_could_mean_either_is_not_guessed(text):
    with pytest.raises(UnitError):
        parse_fit(text)


@pytest.mark.parametrize(
    ("reason", "texts"),
    [
        (
            "too_small",
            "SIZE_TOO_SMALL|Didn't fit - too small|Too tight in the bust|Exchange for a larger size|zu klein",
        ),
        ("too_large", "too_large|Size: too big|Trop grand|Demasiado grande"),
        ("other", "Small stain|big hole|Too long|not big enough|Changed my mind|Didn't fit"),
    ],
)
def test_only_a_reason_that_says_so_is_a_return_for_size(reason, texts):
    assert {text: parse_return_reason(text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), reason
    )


def test_a_return_is_read_from_a_flag_a_date_or_a_reason(runner):
    cells = ["yes;", "2026-02-01;too big", "Refunded;", ";too small", "Kept;", "0;", "not returned;", ";"]
    assert [
        (p.returned, p.return_reason) for p in bought(runner, "returned;return_reason", *cells).purchases
    ] == [
        (True, None),
        (True, "too_large"),
        (True, None),
        (True, "too_small"),
        *[(False, None)] * 3,
        (None, None),
    ]
    assert [each.returned for each in bought(runner, "returned", "x", "").purchases] == [True, False]


@pytest.mark.parametrize(
    ("heading", "cell"), [("returned", "perhaps"), ("quantity", "0"), ("status", "Cancelled")]
)
def test_a_purchase_that_may_not_have_been_kept_is_left_out(runner, heading, cell):
    snapshot = bought(runner, heading, cell, "")
    assert [purchase.person for purchase in snapshot.purchases] == ["c1"]
    assert [(reject.origin, reject.person) for reject in snapshot.rejects] == [("purchases.csv, row 2", "c0")]


def test_the_status_of_a_shopify_order_holds_for_all_of_its_lines(runner):
    rows = "#1,a@x.test,voided,A\n#1,a@x.test,,B\n#2,a@x.test,refunded,A\n#2,a@x.test,,B\n#3,a@x.test,paid,C"
    purchases = runner.read(purchases=f"Name,Email,Financial Status,Lineitem sku\n{rows}").purchases
    assert [(each.sku, bool(each.returned)) for each in purchases] == [("A", True), ("B", True), ("C", False)]


def test_a_reviews_title_is_not_taken_for_a_name(runner):
    snapshot = runner.read(
        purchases="person,garment,category,title\na,g,dress,Great dress\nb,g,dress,Lovely gown"
    )
    assert {each.name for each in (*snapshot.people, *snapshot.garments)} == {None}


def test_a_wear_with_her_own_verdict_is_a_purchase(runner):
    snapshot = runner.read(wears="person,garment,size,fit,rating\nAda,g,8,small,1\nBea,g,10,,")
    assert [(each.person, each.size, each.fit, each.rating) for each in snapshot.purchases] == [
        ("Ada", "8", "small", 1)
    ]
    assert [wear.person for wear in snapshot.wears] == ["Bea"]


def test_a_refund_row_marks_its_sale_as_returned(runner):
    text = "person,garment,size,qty,return_reason\na,g,S,1,\na,g,M,1,\na,g,S,-1,too small\n"
    purchases = runner.read(purchases=text).purchases
    assert [(p.size, p.quantity, p.returned, p.return_reason) for p in purchases] == [
        ("S", 1, True, "too_small"),
        ("M", 1, False, None),
    ]


@pytest.mark.parametrize(
    ("cells", "ratings"),
    [
        (
            ["5", "4,5", "3 stars", "8/10", "★★☆☆☆", "0", "1", "2", "3", "7"],
            [5, 4.5, 3, 4, 2, None, 1, 2, 3, None],
        ),
        (["10", "8", "4", "2"], [5, 4, 2, 1]),
        (["100", "60%", "20"], [5, 3, 1]),
    ],
)
def test_ratings_are_put_on_the_scale_of_one_to_five(runner, cells, ratings):
    assert [purchase.rating for purchase in bought(runner, "rating", *cells).purchases] == ratings


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("date", ["2026-02-01 23:10:00 -0500", "2026-02-13T01:00:00Z"]),
        ("date", ["01/02/2026", "13/02/2026 09:30"]),
        ("date", ["2/1/26", "2/13/26 9:30 PM"]),
        ("Date (mm/dd/yyyy)", ["02/01/2026", "20260213"]),
        ("Order date", ["1.2.2026", "February 13, 2026"]),
        ("date", ["46054", "1770984000"]),
    ],
)
def test_dates_are_read_in_their_columns_order(runner, heading, cells):
    assert [each.date for each in bought(runner, heading, *cells).purchases] == [
        date(2026, 2, 1),
        date(2026, 2, 13),
    ]


def test_a_sku_finds_its_garment_and_size_and_what_is_no_longer_listed_is_not_on_sale(runner):
    snapshot = runner.read(
        garments="garment,category\nwrap,dress",
        sizes="garment,size,sku\nwrap,S,0071\nwrap,M,0072",
        purchases="person,garment,sku,category\na,,72,\na,old,,skirt",
    )
    assert [(each.garment, each.size) for each in snapshot.purchases] == [("wrap", "M"), ("old", None)]
    assert [(each.key, each.in_stock) for each in snapshot.garments] == [("wrap", None), ("old", False)]


@pytest.mark.parametrize(
    ("names", "person", "garment"),
    [
        (("Ada Lee", "Bea Fox"), "Ada Lee", None),
        (("Wrap dress", "Tea dress"), None, "Wrap dress"),
        (("#1", "#2"), None, None),
    ],
)
def test_a_customers_name_is_never_taken_for_a_garments(runner, names, person, garment):
    snapshot = runner.read(
        purchases="person,garment,category,name\nc1,g1,dress,{}\nc2,g2,dress,{}".format(*names)
    )
    assert (snapshot.people[0].name, snapshot.garments[0].name) == (person, garment)


def test_customers_in_a_file_of_their_own_are_found_by_the_orders_key(runner):
    snapshot = runner.read(
        people="Name,Email,height\nAda,Ada@example.com,170",
        purchases="Email,garment,bra\nADA@example.com,g,34C",
    )
    assert snapshot.people == [Person("Ada@example.com", "Ada", 170, bra_band=34, cup="C")]
    assert snapshot.purchases[0].person == "Ada@example.com"


def test_a_customer_who_is_a_minor_on_any_row_leaves_no_row(runner):
    snapshot = runner.read(purchases="person,garment,category,age\nmia,g,top,\nmia,g,top,16\nada,g,top,18")
    assert "mia" not in repr(snapshot)
    assert len(snapshot.purchases) == 1


def test_real_rentals_are_read_with_under_one_in_a_hundred_rejected(runner, data):
    rentals = FilesSource(kind="files", purchases=str(data / "purchases/rent-the-runway.parquet"))
    snapshot = runner.read(rentals)
    garments = {garment.key for garment in snapshot.garments}
    kept = sum(purchase.garment in garments for purchase in snapshot.purchases)
    assert kept - len(snapshot.rejects) > 0.99 * snapshot.input_tables[0].row_count


@pytest.mark.parametrize(
    ("heading", "cells", "returned"),
    [
        ("status", ["wc-refunded", "Returned to warehouse", "Reembolsado", "Zurückerstattet"], [True] * 4),
        ("status", ["wc-cancelled", "Annulée", "Cancelled by customer", "Geannuleerd", "expired"], []),
        ("status", ["partially_refunded", "paid"], [None]),
        ("Refunded", ["0.00", "-59.00", "59.00", "$0.00", "59,90 €"], [False, True, True, False, True]),
    ],
)
def test_a_refunded_or_cancelled_order_never_counts_as_kept(runner, heading, cells, returned):
    text = f"customer;garment;{heading}\n" + "".join(f"c{n};g;{cell}\n" for n, cell in enumerate(cells))
    assert [each.returned for each in runner.read(purchases=text).purchases] == returned


def test_a_refresh_counts_its_purchases(runner):
    assert runner.refresh(purchases="customer,garment\na,g\nb,g\n").purchases == 2
