from random import Random

import pytest

from warehouse.identity.matching import MAX_COMPARED, Description, PeopleIndex
from warehouse.records import Garment, Person, Snapshot, Wear, model_key

EMMA = (174, 81, 64, 91)
OTHER_EMMA = (175, 83, 71, 99)


def models(*descriptions):
    """A shop's crawl in which each of these wears a dress of her own."""
    people = [
        Person(model_key(name, *stated), name, *stated[:3], hips_cm=stated[3])
        for name, stated in descriptions
    ]
    garments = [Garment(person.key, "dress") for person in people]
    return Snapshot(people, garments, wears=[Wear(p.key, p.key) for p in people], complete=False)


@pytest.mark.parametrize(
    ("descriptions", "bodies"),
    [
        ([("MaeLee", EMMA), ("Mae-Lee ", EMMA)], 1),
        ([("Renée", EMMA), ("RENEE", EMMA)], 1),
        ([("Monika", EMMA), ("Monica", EMMA)], 1),
        ([("Laura", (177, 101, 76, 107)), ("Laura", (177, 102, 75, 107))], 1),
        ([("Emma", EMMA), ("Emma", (174, None, None, None))], 1),
        ([("Emma", EMMA), ("Emma", OTHER_EMMA)], 2),
        ([("Emma", EMMA), ("Alex", EMMA)], 2),
        ([("Nathalie", (171, 86, 64, 89)), ("Nathalie", (175, 86, 61, 86))], 2),
        ([(None, EMMA), (None, (174, 82, 64, 91))], 2),
        ([("Emma", EMMA), ("Emma", OTHER_EMMA), ("Emma", (174, None, None, None))], 3),
    ],
)
def test_people_are_resolved_by_name_and_measurements(runner, descriptions, bodies):
    runner.crawled(0, models(*descriptions))
    assert runner.sql("SELECT count(*) FROM people") == [bodies]


def test_an_id_survives_a_new_spelling_and_a_new_measurement(runner):
    runner.crawled(0, models(("MaeLee", EMMA)))
    (first,) = runner.sql("SELECT body_id FROM people")
    runner.crawled(1, models(("Mae-Lee", (174, 83, 66, 92))))
    assert runner.sql("SELECT body_id, name, bust_cm FROM people") == [(first, "Mae-Lee", 83)]
    assert runner.sql("SELECT body_id FROM wears") == [first, first]


def test_in_a_file_the_key_is_the_person_however_she_changes(runner):
    runner.refresh(people="person,height,bust,waist\nMaeLee,170,90,70\nMonika,160,80,60")
    first = runner.sql("SELECT body_id FROM people ORDER BY name")
    runner.refresh(people="person,height,bust,waist\nMaeLee,170,110,95\nMonica,160,80,60")
    assert runner.sql("SELECT body_id FROM people ORDER BY name") == first
    runner.refresh(people="person,height,bust,waist\nMae Lee,170,110,95\nMonica,160,80,60")
    assert runner.sql("SELECT body_id FROM people ORDER BY name") == first


def test_two_keys_in_a_file_are_two_people_however_alike(runner):
    keys = ("Model A", "Model B", "1.12", "11.2")
    runner.refresh(
        people="person,name,height,bust,waist\n" + "\n".join(f"{key},Emma,170,90,70" for key in keys)
    )
    assert runner.sql("SELECT count(*) FROM people") == [4]


def test_across_sources_a_first_name_needs_nearly_equal_measurements(runner):
    runner.crawled(0, models(("Emma", EMMA), ("Kate", EMMA), ("Ava Stone", EMMA)))
    near = (175, 84, 66, 93)
    runner.crawled(0, models(("Emma", EMMA), ("Kate", near), ("Ava Stone", near)), name="other")
    assert runner.sql("SELECT name FROM people ORDER BY 1") == ["Ava Stone", "Emma", "Kate", "Kate"]


def test_a_merge_keeps_the_older_id_whichever_way_it_is_written_and_can_be_undone(runner):
    runner.crawled(0, models(("Zoe", EMMA)))
    (older,) = runner.sql("SELECT body_id FROM people")
    runner.crawled(1, models(("Ada", OTHER_EMMA)))
    (newer,) = runner.sql("SELECT body_id FROM people WHERE name = 'Ada'")
    for row in (f"{older},{newer}", f"{newer},{older}"):
        runner.write("aliases.csv", f"id,same_as\n{row}\n")
        assert runner.sql("SELECT body_id FROM wears") == [older, older]
    runner.write("aliases.csv", "id,same_as\n")
    assert runner.sql("SELECT body_id FROM people ORDER BY name") == [newer, older]


def test_an_override_splits_a_wrong_match_and_a_wrong_id_is_rejected(runner):
    runner.crawled(0, models(("Laura", (177, 101, 76, 107)), ("Laura", (177, 102, 75, 107))))
    (first,) = runner.sql("SELECT body_id FROM people")
    (alias,) = runner.sql("SELECT alias_id FROM body_aliases WHERE source_key LIKE '%102%'")
    runner.write("aliases.csv", f"id,same_as\n{alias},\nb_0123,{first}\n")
    assert runner.sql(f"SELECT bust_cm, body_id = '{first}' FROM people ORDER BY 1") == [
        (101, True),
        (102, False),
    ]
    assert runner.sql("SELECT origin, value FROM catalogue_rejects") == [("aliases.csv, row 3", "b_0123")]


def test_a_file_may_refer_to_another_sources_records_by_id_or_by_key(runner):
    runner.crawled(0, Snapshot([Person("ada", "Ada")], [Garment("red", "dress"), Garment("blue", "dress")]))
    ((body, red, blue),) = runner.sql(
        "SELECT body_id, arg_max(garment_id, source_key), arg_min(garment_id, source_key)"
        " FROM people, garments GROUP BY 1"
    )
    runner.refresh(judgements=f"person,better,worse\n{body},{red},blue\n{body},{red},green")
    assert runner.sql("SELECT body_id, better_id, worse_id FROM judgements") == [(body, red, blue)]
    assert runner.sql("SELECT * EXCLUDE source FROM catalogue_rejects") == [
        ("judgements.csv, row 3", "worse", "green", "there is no such garment")
    ]


def test_a_description_is_compared_with_a_bounded_number_of_its_namesakes():
    random, index = Random(0), PeopleIndex()
    for number in range(3000):
        person = Person(str(number), "Emma", random.uniform(170, 180))
        index.add(last := Description(str(number), "shop", person, False, True, False), str(number))
    assert 0 < len(list(index.namesakes_near(last))) <= MAX_COMPARED


def test_a_model_in_a_shops_export_keeps_her_id_when_her_note_changes(runner):
    export = "Handle,Title,Body (HTML),Type,Option1 Name,Option1 Value,Variant Price\n"
    export += (
        'a,Wrap Dress,"Lana is 170 cm tall, bust {} cm, waist 64 cm, and wears a size S.",dress,Size,S,50'
    )
    runner.refresh(products=export.format(88))
    (first,) = runner.sql("SELECT body_id FROM people")
    runner.refresh(products=export.format(90))
    assert runner.sql("SELECT body_id, bust_cm FROM people") == [(first, 90)]
