import pytest

from assets.settings import load_settings
from orchestration.execute import execute
from tests.homes import contents, copy_home, differing_tables, dressform, environment


def size_without_run_logs(home):
    logs = home.store / "dagster"
    return sum(path.lstat().st_size for path in home.root.rglob("*") if logs not in path.parents)


def test_a_second_run_does_no_image_work_and_no_training(reference, tmp_path):
    home = copy_home(reference.after, tmp_path)
    made = {result.stage: result.folder for result in home.results.all()}
    cache = {path: path.stat().st_mtime_ns for path in home.cache.rglob("*.parquet")}
    run = dressform(home, "run", env=environment(PYTHONPROFILEIMPORTTIME=1))
    assert run.returncode == 0
    remade = [result.stage for result in home.results.all() if result.folder != made[result.stage]]
    assert remade == ["catalogue"]
    assert cache
    assert cache == {path: path.stat().st_mtime_ns for path in home.cache.rglob("*.parquet")}
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert imported & {"dagster", "torch", "sklearn", "ai_edge_litert"} == {"dagster"}
    assert differing_tables(contents(home), reference.tables) == []


@pytest.mark.soak
def test_fifty_recrawls_of_unchanged_sources_add_only_their_run_logs(reference, tmp_path):
    home = copy_home(reference.after, tmp_path)
    assert execute(home).errors == []
    assert reference.tables["purchases"].num_rows
    before, files = size_without_run_logs(home), len(list(home.store.glob("[!d]*/**/*")))
    for _ in range(50):
        assert execute(home).errors == []
    assert len(list(home.store.glob("[!d]*/**/*"))) == files
    # Each read of each source adds a row to `crawl_runs`, in the store and in both releases.
    assert size_without_run_logs(home) - before < 50 * 2000 * len(load_settings(home).sources)
    assert differing_tables(contents(home), reference.tables) == []
