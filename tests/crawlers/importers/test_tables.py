import io

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from warehouse.errors import UserError
from warehouse.records import Person

ZOE = Person("Zoë", "Zoë", 168.5, 96, 80, None, 104, 70.5, 36, "C")
PLAIN = "person,height,bust,waist,hips,weight,bra\nZoë,168.5,96,80,104,70.5,36C\n"
ROWS = [
    ["Person", "Height", "Bust", "Waist", "Hips", "Weight", "Bra"],
    ["Zoë", 168.5, 96, 80, 104, 70.5, "36C"],
]
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
    book.save(content := io.BytesIO())
    return content.getvalue()


def parquet(rows):
    pq.write_table(pa.Table.from_pylist([dict(zip(*rows, strict=True))]), content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode(),
        PLAIN.replace(",", "\t").encode("utf-16"),
        SEMICOLONS.encode("cp1252"),
        f"sep=;\n{SEMICOLONS}".encode(),
        f"Fit models, spring\n\n{PLAIN}\n,,,\nTotal,168.5\nSource: our survey\n".encode(),
        (PLAIN + PLAIN).encode(),
        'NAME, Height (m), bust_mm, WaistCm, Hip, weight in kg, Bra size\n"Zoë", 1.685, 960, 80, 104 cm, "70,5", 80 C'.encode(),
        workbook(Notes=[["Read me"]], Models=[["Fit models"], [], *ROWS]),
        parquet(ROWS),
    ],
    ids=range(11),
)
def test_a_table_reads_the_same_however_it_was_saved(runner, content):
    assert runner.read(people=runner.write("people", content)).people == [ZOE]


def test_units_come_from_the_cell_or_else_the_heading(runner):
    text = "person,Height (in),Bust [inches],Weight (lbs)\na,66,36,130\nb,5'6\",91.44 cm,9st 4"
    read = {(p.height_cm, p.bust_cm, p.weight_kg) for p in runner.read(people=text).people}
    assert read == {(167.64, 91.44, 58.97)}


@pytest.mark.parametrize(
    ("table", "text", "message"),
    [
        ("people", "person,bust\na,34\nb,36\nc,38", r"cannot be in cm.*`bust \(in\)`"),
        ("people", "person,height,weight\na,5'6,126\nb,5'7,130\nc,5'8,140", r"`weight \(lb\)`"),
        ("sizes", "garment,size,bust\na,S,40\na,M,42\na,L,44", r"`bust \(in\)`"),
        ("people", 'person,height\n"Ada,170\nBea,160', "row 2, a quote"),
        ("people", "person,height,height\nAda,170,160", "two columns headed `height`"),
        ("wears", "person,size\nAda,10", "no column `garment`"),
        ("people", "\n", "Give it a header row"),
        ("people", "lost.csv", "Correct `sources.ours.people`"),
    ],
)
def test_a_table_that_would_be_misread_is_refused_with_its_fix(runner, table, text, message):
    with pytest.raises(UserError, match=message):
        runner.read(**{table: text})


def test_a_bad_cell_or_row_is_rejected_by_its_place_and_the_rest_is_kept(runner):
    snapshot = runner.read(
        people="person,height,bust,wiast\nAda,170,36\nBea,n/a,90\nAda,150,80\nCleo,1,70,9,0\n,170"
    )
    assert [(p.key, p.height_cm, p.bust_cm) for p in snapshot.people] == [
        ("Ada", 170, None),
        ("Bea", None, 90),
    ]
    assert sorted((r.origin.removeprefix("people.csv"), r.field or "") for r in snapshot.rejects) == [
        ("", "wiast"),
        (", row 2", "bust"),
        (", row 4", "person"),
        (", row 5", ""),
        (", row 6", "person"),
    ]


def test_rows_without_a_person_column_are_unnamed_people_even_when_equal(runner):
    runner.refresh(people="height,bust,waist,hips\n175,84,60,89\n175,84,60,89\n170,,60,")
    assert runner.sql("SELECT count(*), count(name) FROM people") == [(3, 0)]


def test_a_workbook_holds_several_tables_and_an_ambiguous_one_needs_its_sheet(runner):
    runner.write(
        "book.xlsx",
        workbook(
            Spring=ROWS, Autumn=[ROWS[0], ["Ada", 170]], Garments=[["SKU", "Type"], [1001.0, "Dresses"]]
        ),
    )
    with pytest.raises(UserError, match=r"book\.xlsx#Spring"):
        runner.read(people="book.xlsx")
    snapshot = runner.read(people="book.xlsx#spring", garments="book.xlsx")
    assert snapshot.people == [ZOE]
    assert [(garment.key, garment.category) for garment in snapshot.garments] == [("1001", "dress")]


def test_a_garment_merged_down_its_sizes_belongs_to_each(runner):
    rows = [["garment", "size", "bust", "in stock"], ["a", 10, "88-92", "yes"], [None, 12, None, "no"]]
    sizes = runner.read(sizes=runner.write("sizes.xlsx", workbook("A2:A3", Sizes=rows))).sizes
    assert [(s.garment, s.size, s.min_cm, s.max_cm, s.in_stock) for s in sizes] == [
        ("a", "10", 88, 92, True),
        ("a", "12", None, None, False),
    ]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["89,95", "1.299,50", "1.299", "1 299,5 €", "49,-"], [89.95, 1299.5, 1299, 1299.5, 49]),
        (
            ["$89.95", "AUD 1,299.50", "1,299", "12.500", "1'299.50", ".99"],
            [89.95, 1299.5, 1299, 12.5, 1299.5, 0.99],
        ),
        (["-5", "(5)", "10-20", "call us", "1.2k", "20%", "1,2,3"], [None] * 7),
    ],
)
def test_prices_are_read_in_their_columns_convention(runner, cells, expected):
    text = "garment;category;price\n" + "\n".join(f"g{n};top;{cell}" for n, cell in enumerate(cells))
    assert [garment.price for garment in runner.read(garments=text).garments] == expected


def test_a_currency_comes_from_its_column_the_cell_or_the_heading(runner):
    text = "garment,name,Price (AUD),currency\na,Silk blouse,5,nzd\nb,Wrap dress,£5,\nc,Wool coat,$5,"
    read = [(garment.category, garment.currency) for garment in runner.read(garments=text).garments]
    assert read == [("top", "NZD"), ("dress", "GBP"), ("outerwear", "AUD")]


def test_references_ignore_case_and_a_row_that_is_taken_out_is_gone(runner):
    tables = {"people": "person,height\nAda,170\nBea,160", "garments": "garment,category\nD-1,dress"}
    runner.refresh(**tables, wears="person,garment,size\nada,d-1,10\nBea,D-1,12\nCleo,D-1,8")
    assert runner.sql("SELECT size_rank FROM wears ORDER BY 1") == [10, 12]
    assert runner.sql("SELECT origin, value FROM catalogue_rejects") == [("wears.csv, row 4", "Cleo")]
    runner.refresh(**tables | {"people": "person,height\nAda,170"}, wears="person,garment,size\nAda,D-1,14")
    assert runner.sql("SELECT name, size FROM people LEFT JOIN wears USING (body_id)") == [("Ada", "14")]


def test_a_garment_whose_row_goes_bad_is_not_withdrawn(runner):
    runner.refresh(garments="garment,category\na,dress\nb,dress\nc,top")
    runner.refresh(garments="garment,category\na,dress\nb,dress\nc,tpo")
    assert runner.sql("SELECT count(*) FROM garments WHERE active") == [3]


def test_a_folder_of_study_answers_keeps_every_vote(runner):
    header = "form,judge,person,other_person,garment,better,worse,item,answer\n"
    for judge in ("j1", "j2"):
        answers = (
            f"garment_pair,{judge},Ada,,,a,b,,\nversatility,{judge},,,a,,,,specific\nquiz,{judge},,,,,,,1"
        )
        runner.write(f"answers/{judge}.csv", header + answers)
    runner.refresh(
        people="person,height\nAda,170", garments="garment,category\na,top\nb,top", judgements="answers"
    )
    assert runner.sql(
        "SELECT form, count(DISTINCT judge) FROM judgements WHERE from_study GROUP BY 1 ORDER BY 1"
    ) == [
        ("garment_pair", 2),
        ("versatility", 2),
    ]
    assert runner.sql("SELECT value FROM catalogue_rejects") == ["quiz", "quiz"]


@pytest.mark.parametrize("cells", ["ｄｒｅｓｓ,ｎｏ", "Dress.,No."])
def test_a_keyword_is_read_in_full_width_letters_or_with_a_full_stop(runner, cells):
    (garment,) = runner.read(garments=f"garment,category,in_stock\ng1,{cells}\n").garments
    assert (garment.category, garment.in_stock) == ("dress", False)
