import pytest
from PIL import Image

from models.body.measure import shape_from_measurements
from models.body.model import load_model
from orchestration.execute import execute
from tests.homes import copy_home, rows
from tests.portraits import portrait, silhouette
from tests.smpl_files import smpl_arrays, write_pickle

PEOPLE = (
    "person,height,bust,waist,hips\nAda,168,,,\nBea,165,,,\nCai,168,140,128,146\nDee,160,90,70,98\nEve,170,,,"
)
PHOTOS = """path,person,view,kind
ada.jpg,Ada,,
wall.jpg,Ada,,
front.png,Bea,front,silhouette
side.png,Bea,side,silhouette
cai.jpg,Cai,,
wall.jpg,Eve,,
"""


@pytest.fixture(scope="module")
def home(make_home):
    home = make_home("[sources.ours]\nkind = 'files'\npeople = 'people.csv'\nphotos = 'photos.csv'\n")
    (home.root / "people.csv").write_text(PEOPLE)
    (home.root / "photos.csv").write_text(PHOTOS)
    portrait().save(home.root / "ada.jpg")
    portrait(1, hairstyle="long", skin=(88, 58, 44), bust=84, waist=66, hips=90).save(home.root / "cai.jpg")
    Image.new("RGB", (300, 400), "grey").save(home.root / "wall.jpg")
    betas = shape_from_measurements(
        load_model(), {"height": 165, "bust": 112, "waist": 98, "hips": 120}
    ).betas
    for name, turn in (("front", 0), ("side", 90)):
        Image.fromarray(silhouette(betas, turn)).save(home.root / f"{name}.png")
    outcome = execute(home, "*bodies")
    assert outcome.errors == []
    assert [warning[:30] for warning in outcome.warnings] == ["bodies: 1 people's photos cont"]
    return home


def test_each_body_rests_on_what_is_known_and_an_unusable_photo_feeds_none(home):
    assert rows(
        home, "SELECT name, shape_from, photo_count, photos_contradict FROM bodies ORDER BY name"
    ) == [
        ("Ada", "photos", 1, None),
        ("Bea", "photos", 2, None),
        ("Cai", "both", 1, True),
        ("Dee", "measurements", 0, None),
        ("Eve", "measurements", 0, None),
    ]
    assert rows(home, "SELECT name FROM bodies WHERE girths_cm IS NULL") == [("Eve",)]
    named = {name for (name,) in rows(home, "SELECT name FROM bodies WHERE ffit_shape IS NOT NULL")}
    assert named - {"Bea"} == {"Cai", "Dee"}
    assert rows(home, "SELECT DISTINCT status FROM body_meshes WHERE betas IS NULL") == [("no_person",)]
    ((hips, sd),) = rows(home, "SELECT fitted_hips_cm, fitted_hips_sd_cm FROM bodies WHERE name = 'Bea'")
    assert abs(hips - 120) < 2 * sd < 8


def test_another_body_model_makes_every_coefficient_again(home, tmp_path):
    changed = copy_home(home, tmp_path)
    write_pickle(changed.root / "smpl.pkl", smpl_arrays())
    assert execute(changed, "*bodies", {"body": {"smpl_file": "smpl.pkl"}}).errors == []
    used = "SELECT body_model FROM bodies UNION SELECT body_model FROM body_meshes WHERE betas IS NOT NULL"
    ((before,),), ((after,),) = rows(home, used), rows(changed, used)
    assert (before[:4], after[:4]) == ("open", "smpl")


def test_a_folder_of_street_photos_gets_a_mesh_for_nearly_all(make_home, data):
    home = make_home(f"[sources.street]\nkind = 'files'\nphotos = '{data}/street-photos/photos'")
    outcome = execute(home)
    assert (outcome.errors, outcome.published) == ([], True)
    ((photos, fitted),) = rows(home, "SELECT count(*), avg((status = 'ok')::INTEGER) FROM body_meshes")
    assert photos == 150
    assert fitted >= 0.95
