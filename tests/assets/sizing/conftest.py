"""One home with many small shops, each a source of its own, so that the pipeline runs once for them all."""

from pathlib import Path

import pytest

from orchestration.execute import execute
from tests.assets.sizing.shops import SHOPS

CASES = Path(__file__).with_name("cases")


@pytest.fixture(scope="session")
def size_run(make_home):
    """The published home, and the outcome of its run."""
    home = make_home()
    settings = ["[evaluation]\nruns = 1\nablations = false\n[training]\nepochs = 5\n[body]\npopulation = 200"]
    folders = dict.fromkeys(sorted(CASES.iterdir()), "")
    for name, (tables, extra) in SHOPS.items():
        (folder := home.root / name).mkdir(exist_ok=True)
        folders[folder] = extra
        for table, lines in tables.items():
            (folder / f"{table}.csv").write_text("\n".join(lines))
    for folder, extra in folders.items():
        files = (f"{file.stem} = '{file}'" for file in sorted(folder.glob("*.csv")))
        settings += [f"[sources.{folder.name}]", "kind = 'files'", *files, extra]
    home.settings_file.write_text("\n".join(settings))
    outcome = execute(home)
    assert outcome.errors == []
    return home, outcome


@pytest.fixture(scope="session")
def ask(size_run):
    """Gives a query's rows as dicts."""
    with size_run[0].connect() as connection:
        yield lambda sql, *parameters: connection.sql(sql, params=parameters).to_arrow_table().to_pylist()


@pytest.fixture(scope="session")
def advice(ask):
    """Gives `size_advice` in one source, by the garments' own keys."""

    def by_key(source, category, *body, **options):
        named = "".join(f", {name} := ?" for name in options)
        sql = f"""SELECT source_key, advice.* FROM size_advice(?, ?, ?, ?, ?, source := ?{named}) AS advice
            JOIN garments USING (garment_id)"""
        return {row["source_key"]: row for row in ask(sql, *body, category, source, *options.values())}

    return by_key


@pytest.fixture(scope="session")
def sizes(advice):
    """Gives the advised size of each garment, which is None where hers is not made."""
    return lambda *body, **options: {key: row["size"] for key, row in advice(*body, **options).items()}
