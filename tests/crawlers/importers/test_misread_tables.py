"""Tables whose values would be misread, most of all as their opposites."""

import datetime
import io

import openpyxl
import pytest

from warehouse.errors import UserError

TOP = "garment,category\nt,top\n"


def column(heading, cells, key="person"):
    return f"{key};{heading}\n" + "".join(f"k{n};{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("heading", "cells", "inches"),
    [
        ("Height (ft);Height (in)", ["5;11", "5;0", "6;"], [71, 60, 72]),
        ("height_feet;Inches", ["5;11", "5;2.5"], [71, 62.5]),
        ("Height (ft);Height (in)", ["5;71", ";62"], [71, 62]),
        ("Height (in);Height (cm)", ["70;", ";177.8"], [70, 70]),
        ("Height (ft in)", ["5.10", "5.6", "5'7\""], [70, 66, 67]),
        ("Height in feet and inches", ["5.6", "5,07"], [66, 67]),
        ("Height (ft)", ["5.10", "5.11", "5.6", "5.1"], [70, 71, 66, 61]),
        ("height", ["5.10", "5.11", "5.6", "6"], [70, 71, 66, 72]),
        ("Height (ft)", ["5.25", "5.5", "5.75"], [63, 66, 69]),
    ],
)
def test_feet_and_inches_are_read_as_people_write_them(runner, heading, cells, inches):
    people = runner.read(people=column(heading, cells)).people
    assert [person.height_cm / 2.54 for person in people] == pytest.approx(inches, abs=0.01)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [("Weight (st);Weight (lb)", ["10;12", "9;7"]), ("Weight (st lb)", ["10.12", "9.7"])],
)
def test_stones_and_pounds_are_added(runner, heading, cells):
    people = runner.read(people=column(heading, cells)).people
    assert [round(person.weight_kg / 0.45359237) for person in people] == [152, 133]


def test_a_height_whose_zero_a_spreadsheet_may_have_dropped_is_rejected(runner):
    snapshot = runner.read(people=column("Height (ft in);bust", ["5.1;90", "5.6;90"]))
    assert [person.height_cm for person in snapshot.people] == [None, 167.64]
    assert "ambiguous" in snapshot.rejects[0].reason


@pytest.mark.parametrize(
    ("table", "text", "message"),
    [
        ("people", column("Height (ft)", ["5.5", "5.6", "5.8"]), r"ambiguous.*`height \(ft in\)`"),
        ("people", column("height;weight", ["168;132", "170;140", "165;128"]), r"pounds.*`weight \(lb\)`"),
        ("sizes", "garment,size,Bust (cm)\nt,S,46\nt,M,49\nt,L,52", r"measured flat\..*`bust \(flat, cm\)`"),
        ("sizes", "garment,size,bust\nt,S,46\nt,M,49\nt,L,52", r"flat, or in inches.*\(flat, cm\).*\(in\)"),
        ("sizes", "garment,size,bust\nt,S,18in\nt,M,19in\nt,L,20in", "measured flat"),
        (
            "garments",
            'garment,name,description\na,Dress,"Best\nb,Dress,Plain\nc,Dress,38"\n',
            "row 2, a quote",
        ),
        ("garments", 'garment,name,description\na,Dress,"Best\nb,Dress,"Soft, light"\n', "row 2, a quote"),
        (
            "garments",
            column("category;in_stock", ["top;red", "top;red", "top;ok?"], "garment"),
            "what is in stock",
        ),
    ],
)
def test_a_column_that_would_be_misread_is_refused_by_name(runner, table, text, message):
    with pytest.raises(UserError, match=message):
        runner.read(**{table: text})


def test_one_weight_in_pounds_is_rejected_and_a_heavy_woman_is_not(runner):
    cells = ["168;90;70;98;132", "168;90;70;98;60", "168;132;118;142;132", "160;88;70;96;55"]
    snapshot = runner.read(people=column("height;bust;waist;hips;weight", cells))
    assert [person.weight_kg for person in snapshot.people] == [None, 60, 132, 55]
    assert "pounds" in snapshot.rejects[0].reason


def test_a_little_chinese_does_not_make_a_file_windows_text(runner):
    rows = "".join(f"g{n},top,A plain cotton top with short sleeves\n" for n in range(3))
    garments = runner.read(garments=f"garment,category,description\n{rows}x,top,{'涵渤甲逢' * 9}").garments
    assert garments[-1].description == "涵渤甲逢" * 9


def test_a_description_may_span_lines(runner):
    text = 'garment,name,description\na,Dress,"Soft, light, airy\nWash cold, dry flat, iron"\nb,Skirt,'
    assert len(runner.read(garments=text).garments) == 2


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Bust (flat, cm)", "46"),
        ("Half chest", "46"),
        ("1/2 Bust (mm)", "460"),
        ("Pit to pit", "46 cm"),
        ("chest_width_cm", "46"),
        ("bust;basis", "46;flat"),
    ],
)
def test_a_flat_measurement_is_doubled_where_the_file_says_so(runner, heading, cell):
    (size,) = runner.read(sizes=f"garment;size;{heading}\nt;S;{cell}").sizes
    assert (size.dimension, size.max_cm, size.basis) == ("bust", 92, "garment")


def test_one_garment_that_is_measured_flat_is_rejected_among_others(runner):
    snapshot = runner.read(sizes="garment,size,bust\na,S,90\na,M,95\na,L,100\nb,S,46\nb,M,49")
    assert {size.garment for size in snapshot.sizes if size.dimension} == {"a"}
    assert [reject.value for reject in snapshot.rejects if "flat" in reject.reason] == ["46", "49"]


def test_a_range_may_stand_in_two_columns_and_a_length_may_be_a_word(runner):
    text = "garment,size,Bust min (in),Bust max (in),length,sku\nt,12,35,37,Petite,T-12P"
    (size,) = runner.read(sizes=text).sizes
    assert (size.size, size.length, size.sku, size.min_cm, size.max_cm) == (
        "12 Petite",
        "petite",
        "T-12P",
        88.9,
        93.98,
    )


SOLD_OUT = (
    "out_of_stock|sold-out|discontinued|unavailable|Not in stock|-2|0.0|0|nein|OOS|ausverkauft|épuisé|draft"
)
IN_STOCK = "yes|TRUE|in_stock|3|12.0|ja|https://schema.org/InStock|2 left|10+"


@pytest.mark.parametrize("heading", ["in_stock", "availability", "Stock"])
def test_stock_is_read_in_the_words_and_counts_that_shops_use(runner, heading):
    cells = [*SOLD_OUT.split("|"), "https://schema.org/OutOfStock"], IN_STOCK.split("|")
    snapshot = runner.read(
        garments=column(f"category;{heading}", [f"top;{c}" for c in cells[0] + cells[1]], "garment")
    )
    assert [garment.in_stock for garment in snapshot.garments] == [False] * len(cells[0]) + [True] * len(
        cells[1]
    )
    assert not snapshot.rejects


def test_stock_that_cannot_be_read_is_rejected_and_never_counts_as_in_stock(runner):
    snapshot = runner.read(sizes="garment,size,in_stock\nt,S,slut\nt,M,yes\nt,L,")
    assert [size.in_stock for size in snapshot.sizes] == [False, True, None]
    assert [reject.value for reject in snapshot.rejects] == ["slut"]


def test_a_column_may_say_what_is_sold_out(runner):
    text = "garment,category,Sold out,Status\na,top,yes,\nb,top,no,New\nc,top,,Archived\nd,top,,New"
    assert [garment.in_stock for garment in runner.read(garments=text).garments] == [False, True, False, None]


def test_a_key_whose_zeros_a_spreadsheet_dropped_finds_its_own_person(runner):
    snapshot = runner.read(
        people="person,height\n007,180\n008,170", garments=TOP, wears="person,garment\n7,t"
    )
    assert snapshot.wears[0].person == "007"


def test_a_size_that_a_spreadsheet_made_a_date_is_rejected_by_name(runner):
    book = openpyxl.Workbook()
    for row in [
        ["garment", "size"],
        *(["t", size] for size in (datetime.date(2026, 10, 8), "8-Oct", 46303, "8-10")),
    ]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    snapshot = runner.read(sizes=runner.write("sizes.xlsx", content.getvalue()))
    assert [size.size for size in snapshot.sizes] == ["8-10"]
    assert ["into a date" in reject.reason for reject in snapshot.rejects] == [True] * 3


@pytest.mark.parametrize(
    ("cells", "category", "audience"),
    [
        ("Men's Shirts,Oxford shirt,", "top", "men"),
        ("Mens,Mens chino pants,", "pants", "men"),
        ("top,Oxford shirt,M", "top", "men"),
        ("dress,Party dress age 5-6,", "dress", "children"),
        ("Girls Dresses,Tutu dress,", "dress", "children"),
        ("dress,Baby dress 3-6 months,", "dress", "children"),
        ("Dresses,Girls' party dress,female", "dress", "children"),
        ("Baby Blue Dresses,Tea dress,", "dress", None),
        ("Maternity,Nursing dress,Damen", "dress", "women"),
        ("top,Longline shirt dress,", "top", None),
    ],
)
def test_a_garment_has_the_audience_that_any_of_its_cells_states(runner, cells, category, audience):
    (garment,) = runner.read(garments=f"garment,category,name,gender\ng,{cells}").garments
    assert (garment.category, garment.audience) == (category, audience)


@pytest.mark.parametrize(
    ("heading", "hers", "adult"),
    [
        ("age", "8", "18"),
        ("age", "17.5 years", "18-24"),
        ("age", "under 18", "65+"),
        ("age", "20 months", "34 yrs"),
        ("age", "eight", ""),
        ("Date of birth", f"{datetime.date.today().year - 9}-01-01", "1/2/68"),
        ("birth_year", str(datetime.date.today().year - 17), "1990"),
        ("gender", "M", "F"),
    ],
)
def test_nothing_of_a_minor_or_a_man_is_kept_from_any_table(runner, heading, hers, adult):
    snapshot = runner.read(
        people=f"person,{heading},height,bust\nMia,{hers},128,6\nAda,{adult},170,90",
        garments=TOP,
        wears="person,garment\nmia,t\nAda,t",
        purchases="person,garment,rating\nMia,t,99\nAda,t,4",
        photos="path,person\nmia.jpg,Mia",
    )
    assert "mia" not in repr(snapshot).lower()
    assert [person.key for person in snapshot.people] == ["Ada"]
    assert [(reject.origin, reject.value) for reject in snapshot.rejects] == [("people.csv, row 2", None)]


def test_a_judge_who_saves_a_study_twice_counts_once(runner):
    header = "form,judge,garment,answer,saved_at\n"
    runner.write("answers/a.csv", header + "versatility,j1,t,versatile,2026-01-02T10:00:00Z")
    runner.write("answers/b.csv", header + "versatility,j1,t,specific,2026-01-01T10:00:00Z")
    for copy in "cd":
        runner.write(f"answers/{copy}.csv", header + "versatility,j2,t,specific,")
    votes = runner.read(garments=TOP, judgements="answers").judgements
    assert [(vote.judge, vote.answer) for vote in votes] == [("j1", "versatile"), ("j2", "specific")]


@pytest.mark.parametrize("heading", ["Height;Inches", "Feet;Inches"])
def test_a_column_of_inches_completes_the_height_before_it(runner, heading):
    assert runner.read(people=column(heading, ["5;11"])).people[0].height_cm == 180.34


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        *((age, ["30", "15"]) for age in ("Age (years)", "Customer Age", "Alter", "Âge", "Edad", "Leeftijd")),
        ("age_group", ["25-34", "13-17"]),
        ("Geburtsdatum", ["1.2.1990", f"1.2.{datetime.date.today().year - 15}"]),
        ("Geschlecht", ["w", "m"]),
        ("Sexe", ["F", "H"]),
        ("Sexo", ["M", "H"]),
        ("gender", ["F", "Girl"]),
    ],
)
def test_minors_and_men_are_left_out_under_any_usual_heading(runner, heading, cells):
    people = runner.read(people=column(f"height;{heading}", [f"165;{cell}" for cell in cells])).people
    assert [person.key for person in people] == ["k0"]


@pytest.mark.parametrize("heading", ["Stock level", "Qty on hand", "Lagerbestand"])
def test_a_count_of_stock_is_read_under_any_usual_heading(runner, heading):
    garments = runner.read(garments=column(f"category;{heading}", ["top;0", "top;3"], "garment")).garments
    assert [garment.in_stock for garment in garments] == [False, True]


def test_a_size_saved_as_a_date_is_rejected_in_any_language(runner):
    labels = ["10/12/26", "8-ago", "10-déc", "8/out", "10/12/14"]
    sizes = runner.read(
        garments=TOP, sizes="garment;size\n" + "".join(f"t;{each}\n" for each in labels)
    ).sizes
    assert [size.size for size in sizes] == ["10/12/14"]


def test_a_weight_that_states_its_unit_is_not_told_to_use_another(runner):
    (reject,) = runner.read(people=column("height;Weight (lb)", ["165;50"])).rejects
    assert reject.reason == "weight of 22.68 kg is not between 30 and 300 kg"


def test_a_note_in_the_users_own_words_is_cut_from_a_garment_s_description(runner):
    runner.write("vocabulary.toml", '[sv.notes]\nmodel = "modellen"\nis = "är"\n')
    garments = runner.read(
        garments="garment,category,description\nt,top,Linne. Modellen är 175 cm.\n"
    ).garments
    assert garments[0].description == "Linne."


def test_a_file_that_is_not_text_is_refused(runner):
    with pytest.raises(UserError, match="is not CSV, Excel or Parquet"):
        runner.read(people=runner.write("people.csv", bytes(range(256)) * 20))
