import subprocess
import sys

import pytest
from click.testing import CliRunner

from assets.runtime import fingerprints
from assets.runtime.fingerprints import code_fingerprints
from assets.settings import load_settings
from orchestration.pipeline import build_definitions
from tests import per_photo_code
from tests.homes import FILES

PROJECT = {
    "assets/__init__.py": "",
    "assets/stage.py": '''"""A stage."""
from pathlib import Path
SQL = Path(__file__).with_name("rows.sql")
def stage():
    """Does things."""
    from models import fit
    return fit.fit(1)  # once
''',
    "assets/rows.sql": "-- The rows.\nSELECT 'a -- b' AS text /* quoted */ FROM t",
    "assets/templates/page.html": "<p>Hello",
    "models/__init__.py": "",
    "models/fit.py": "import models.solver\ndef fit(x):\n    return models.solver.STEPS * x\n",
    "models/solver.py": "STEPS = 10\nWEIGHTS = __file__.replace('solver.py', 'weights.npz')\n",
    "models/weights.npz": "1234",
    "models/unrelated.py": "X = 1",
}


@pytest.fixture
def fingerprint_with(tmp_path_factory, monkeypatch):
    def fingerprint(edits):
        root = tmp_path_factory.mktemp("project")
        for name, text in (PROJECT | edits).items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)
        monkeypatch.setattr(fingerprints, "ROOT", root)
        return code_fingerprints("assets.stage")

    return fingerprint


@pytest.mark.parametrize(
    ("name", "old", "new", "counts"),
    [
        ("assets/stage.py", "fit(1)", "fit(2)", True),
        ("assets/stage.py", "fit(1)", "fit(1.0)", True),
        ("models/solver.py", "10", "0", True),
        ("models/weights.npz", "4", "5", True),
        ("models/__init__.py", "", "SEED = 1", True),
        ("assets/rows.sql", "FROM t", "FROM u", True),
        ("assets/rows.sql", "-- b", "-- c", True),
        ("assets/templates/page.html", "Hello", "Bye", True),
        ("assets/stage.py", "Does things", "Fits a body", False),
        ("assets/stage.py", "fit(1)  # once", "fit(\n1,\n)", False),
        ("assets/rows.sql", "The rows.", "It's every row.\n\n", False),
        ("assets/rows.sql", " /* quoted */ ", "\n  ", False),
        ("models/unrelated.py", "1", "2", False),
    ],
)
def test_a_fingerprint_follows_code_and_data_but_not_comments(fingerprint_with, name, old, new, counts):
    edited = PROJECT[name].replace(old, new)
    assert edited != PROJECT[name]
    assert (fingerprint_with({name: edited}) != fingerprint_with({})) == counts


def test_publishing_is_versioned_by_its_macros_and_templates_without_importing_torch():
    script = (
        "import sys; from assets.runtime.fingerprints import code_fingerprints as files;"
        "print(*files('orchestration.publishing'), *files('assets.bodies.meshes'), *sys.modules)"
    )
    found = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "torch" not in found
    for folder, suffix in [("warehouse/macros/", ".sql"), ("orchestration/web/report/", ".html")]:
        assert any(path.startswith(folder) and path.endswith(suffix) for path in found)


def test_a_setting_changes_the_code_version_of_the_assets_that_read_it(make_home):
    def versions(settings):
        home = make_home(FILES + settings)
        specs = build_definitions(home, load_settings(home)).resolve_all_asset_specs()
        return {spec.key.to_user_string(): spec.code_version for spec in specs}

    before, after = versions(""), versions("[body]\npopulation = 500")
    assert after["population"] != before["population"]
    assert after["garment_attributes"] == before["garment_attributes"] is not None


def test_somebody_has_said_whether_changes_to_per_photo_code_changed_its_results():
    assert per_photo_code.unrecorded() == ({}, []), per_photo_code.__doc__


def test_changed_per_photo_code_is_recorded_only_with_an_answer(tmp_path):
    def record(*options):
        return CliRunner().invoke(per_photo_code.main, ["--record", str(path), *options])

    path = tmp_path / "record.txt"
    path.touch()
    assert record().exit_code == 0
    outdated = path.read_text().replace("models/images/decode.py ", "models/images/decode.py 0")
    path.write_text(outdated)
    assert "assets.bodies.poses: models/images/decode.py" in record().output
    assert path.read_text() == outdated
    assert record("--same-results").exit_code == 0
    assert per_photo_code.unrecorded(path) == ({}, [])
