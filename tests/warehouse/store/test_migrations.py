import hashlib
import itertools
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from orchestration.cli import main
from warehouse.errors import UserError
from warehouse.history.store import SourceHistory
from warehouse.home import Home
from warehouse.identity.aliases import alias_store
from warehouse.store.migrations import STORE_FORMAT, stored_format

FORMAT_1 = Path(__file__).parents[2] / "system" / "stored_homes" / "format-1.tar.xz"


@pytest.fixture
def home(tmp_path):
    shutil.unpack_archive(FORMAT_1, tmp_path, filter="data")
    return Home(tmp_path / "home")


def open_store(home):
    with home.locked(print):
        pass


def contents(home):
    """The hash of each file that format 1 reads."""
    files = (path for path in home.store.rglob("*") if path.is_file() and "migration-" not in str(path))
    return {path.relative_to(home.store): hashlib.sha256(path.read_bytes()).digest() for path in files}


def test_format_1_keeps_the_values_of_its_renamed_columns(home):
    open_store(home)
    assert stored_format(home.store) == STORE_FORMAT
    records = SourceHistory.of(home, "web").records.read()
    aliases = alias_store(home).read()["aliases"]
    for column in (
        records["garments"]["content_hash"],
        records["wears"]["content_hash"],
        aliases["canonical_id"],
    ):
        assert len(column) > 0
        assert column.null_count == 0


class Killed(BaseException):
    pass


def killed_at_rename(home, number):
    """Open the store, stopping with no clean-up before its nth rename. Say whether it got that far."""
    renames, replace = itertools.count(), Path.replace

    def rename(*paths):
        if next(renames) < number:
            return replace(*paths)
        patch.setattr(Path, "unlink", lambda *_, **__: None)
        raise Killed

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", rename)
        try:
            open_store(home)
        except Killed:
            return True
    return False


def test_a_kill_at_any_point_leaves_the_old_store_or_one_that_the_next_run_completes(home, tmp_path):
    before = contents(home)
    whole = Home(shutil.copytree(home.root, tmp_path / "whole", symlinks=True))
    open_store(whole)
    formats = set()
    for number in itertools.count(0, 3):
        copy = Home(shutil.copytree(home.root, tmp_path / str(number), symlinks=True))
        if not killed_at_rename(copy, number):
            break
        formats.add(stored_format(copy.store))
        if stored_format(copy.store) == 1:
            assert {path: sha for path, sha in contents(copy).items() if path.name[0] != "."} == before
        open_store(copy)
        assert contents(copy) == contents(whole)
        assert not list(copy.store.glob("migration-*"))
    assert formats == {1, STORE_FORMAT}


def test_a_damaged_history_stops_the_upgrade_and_changes_nothing(home):
    next(home.store.glob("sources/web/records/*/wears.parquet")).write_bytes(b"{")
    before = contents(home)
    with pytest.raises(UserError, match="Restore it from a backup"):
        open_store(home)
    assert contents(home) == before


def test_every_command_refuses_a_newer_home_in_one_line(home):
    (home.store / "format.json").write_text(json.dumps({"format": STORE_FORMAT + 1}))
    before = contents(home)
    commands = [name for name in main.list_commands(None) if main.get_command(None, name)]
    assert {"run", "recommend", "forget", "sql"} <= set(commands)
    for name in commands:
        result = CliRunner().invoke(main, [name, "--home", str(home.root)])
        assert result.exit_code == 1, name
        (line,) = result.output.splitlines()
        assert f"has format {STORE_FORMAT + 1}" in line
    assert contents(home) == before
