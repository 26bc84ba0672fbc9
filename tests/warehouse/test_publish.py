import shutil
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pandas as pd
import polars as pl
import pytest

from orchestration.execute import execute
from tests.homes import copy_home, price, set_price, started
from tests.warehouse.test_macros import QUERIES
from warehouse.errors import UserError
from warehouse.publish import publish
from warehouse.registry import published_tables
from warehouse.tables.catalogue import GARMENTS

RECOMMEND = "SELECT garment_id FROM recommend(168, 96, 80, 104, 'dress', top := 5)"
ANALYST = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
for line in sys.stdin:
    print(connection.execute(line).fetchone()[0], flush=True)
"""


def no_report(*_):
    pass


@contextmanager
def analyst(home, read_only):
    """Somebody with the warehouse open in a program of their own. Yields a way to ask it for one value."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started(sys.executable, "-c", ANALYST, home.warehouse, str(read_only), **pipes) as program:

        def ask(query):
            print(query, file=program.stdin, flush=True)
            return program.stdout.readline().strip()

        yield ask


@pytest.mark.parametrize("read_only", [True, False])
def test_a_run_publishes_while_an_analyst_has_the_warehouse_open(little_home, read_only):
    with analyst(little_home, read_only) as ask:
        assert ask("SELECT max(price) FROM garments") == "100.0"
        if not read_only:
            assert ask("CREATE TABLE notes AS SELECT 'mine' AS note") == "1"
        hers = little_home.warehouse.resolve()
        set_price(little_home, 80)
        assert execute(little_home).errors == []
        for _ in range(2):
            publish(little_home, no_report)
        assert ask("SELECT max(price) FROM garments") == "100.0"
        with duckdb.connect(little_home.warehouse, read_only=True) as new:
            assert new.execute("SELECT max(price) FROM garments").fetchone() == (80,)

    publish(little_home, no_report)
    assert price(little_home) == 80
    assert hers.exists() is not read_only
    if not read_only:
        with duckdb.connect(hers) as kept:
            assert kept.sql("FROM notes").fetchall() == [("mine",)]


def test_a_new_connection_in_the_analysts_own_program_sees_the_new_release(little_home):
    with duckdb.connect(little_home.warehouse, read_only=True):
        set_price(little_home, 80)
        assert execute(little_home).errors == []
        with duckdb.connect(little_home.warehouse, read_only=True) as new:
            assert new.execute("SELECT max(price) FROM garments").fetchone() == (80,)


def test_only_the_live_release_and_the_one_before_are_kept(little_home):
    releases = [publish(little_home, no_report) for _ in range(3)]
    assert sorted((little_home.store / "releases").iterdir()) == releases[1:]


def test_a_publish_that_fails_leaves_the_last_release_and_no_litter(little_home):
    def broken_report(*_):
        raise OSError("no room")

    live = little_home.warehouse.resolve().parent
    with pytest.raises(OSError, match="no room"):
        publish(little_home, broken_report)
    assert list((little_home.store / "releases").iterdir()) == [live]
    assert price(little_home) == 100


def test_tables_made_from_outdated_inputs_are_never_published(little_home):
    with (little_home.root / "garments.csv").open("a") as garments:
        garments.write("maxi,dress,Maxi dress,90\n")
    assert execute(little_home, "*garments").errors == []
    with pytest.raises(UserError, match="outdated"):
        publish(little_home, no_report)
    outcome = execute(little_home, "warehouse")
    assert (outcome.errors, outcome.published) == ([], True)
    with little_home.connect() as connection:
        assert connection.table("garments").shape[0] == 3


def test_a_broken_key_is_never_published(little_home):
    results = little_home.results
    made = results.holding("garment_history")
    tables = {table: results.read(table) for table in published_tables() if table.name in made.outputs}
    tables[GARMENTS] = tables[GARMENTS].take([0, 0, 1])
    broken = results.commit("zz_broken", "", {}, {GARMENTS: tables[GARMENTS]}, {}, {})
    assert results.holding("garments") == broken
    with pytest.raises(UserError, match="Cannot publish"):
        publish(little_home, no_report)
    assert price(little_home) == 100


def test_a_users_own_file_in_a_public_place_is_never_replaced(little_home):
    little_home.warehouse.unlink()
    little_home.warehouse.write_text("mine")
    with pytest.raises(UserError, match="is in the way"):
        publish(little_home, no_report)
    assert little_home.warehouse.read_text() == "mine"


def test_every_table_column_view_and_macro_has_a_comment(little_home):
    catalogs = {"tables": "table", "views": "view", "columns": "column", "functions": "function"}
    with little_home.connect() as connection:
        for catalog, kind in catalogs.items():
            named = connection.sql(
                f"SELECT {kind}_name, comment FROM duckdb_{catalog}() WHERE database_name = 'warehouse'"
            ).fetchall()
            assert named
            assert [name for name, comment in named if not comment] == []


def test_a_copy_of_the_file_works_alone_and_attached_under_another_name(release_home, tmp_path, monkeypatch):
    with release_home.connect() as connection:
        expected = connection.sql(RECOMMEND).fetchall()
    assert len(expected) == 5
    monkeypatch.chdir(tmp_path)
    shutil.copy(release_home.warehouse, "copy.duckdb")
    with duckdb.connect("copy.duckdb", read_only=True) as connection:
        assert connection.sql(RECOMMEND).fetchall() == expected
    with duckdb.connect() as connection:
        connection.execute("CREATE TABLE garments (mine INTEGER); CREATE TEMP TABLE bodies (mine INTEGER)")
        connection.execute("ATTACH 'copy.duckdb' AS other (READ_ONLY); USE other")
        assert connection.sql(RECOMMEND).fetchall() == expected


@pytest.mark.parametrize(
    "version",
    ["1.5.6", "1.1.3", *(pytest.param(v, marks=pytest.mark.soak) for v in ("1.2.2", "1.3.2", "1.4.2"))],
)
def test_the_file_and_its_macros_work_in_duckdb_1(demo_home, tmp_path, version):
    install = ["uv", "pip", "install", "--quiet", "--python", sys.executable, "--target", tmp_path]
    subprocess.run([sys.executable, "-m", *install, f"duckdb=={version}"], check=True)
    # The cookbook says that recommend_each needs DuckDB 2.
    queries = [query for query in QUERIES if "recommend_each" not in query]
    script = (
        f"import duckdb; assert duckdb.__version__ == '{version}';"
        f"ask = duckdb.connect('{demo_home.warehouse}', read_only=True).sql;"
        f"assert all(ask(query).fetchall() for query in {queries!r});"
        f"print(ask({RECOMMEND!r}).fetchall())"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    with demo_home.connect() as connection:
        assert printed.strip() == str(connection.sql(RECOMMEND).fetchall())


def test_the_parquet_files_open_in_pandas_and_polars_as_the_database_has_them(demo_home):
    with demo_home.connect() as connection:
        for table in published_tables():
            rows = connection.table(table.name)
            assert rows.columns == table.schema.names
            path = demo_home.tables / f"{table.name}.parquet"
            assert pd.read_parquet(path).shape == pl.read_parquet(path).shape == rows.shape


def test_a_home_can_be_moved(little_home, tmp_path_factory):
    moved = copy_home(little_home, tmp_path_factory.mktemp("it's a=b [moved] é"))
    shutil.rmtree(little_home.root)
    assert price(moved) == 100
    set_price(moved, 80)
    assert execute(moved).errors == []
    assert price(moved) == 80
