"""Ranking and fit_chances for customers who were never seen, on Rent the Runway, and what the run costs.

A fifth of the customers are left out of the home, and are asked about by height, weight and bra size alone.
With --cost, a run on the whole file is timed beside one on a tenth of it, and one on the ViBE release.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from assets.runtime.arrow_arrays import codes, index_of, matrix
from benchmarks.commands import measured, print_growth
from benchmarks.harness import data_folder, print_rows, timed
from models.arrays import Floats
from models.recommender.customers.fit_chances import chances
from models.recommender.customers.purchases import FITS
from models.recommender.evaluation.metrics import (
    auc_by_body,
    mean_of_known,
    swap_accuracies,
    swap_half_interval,
)
from models.recommender.network import cup_excess
from warehouse.home import Home
from warehouse.sql import literal, query, session

SETTINGS = "[sources.rentals]\nkind = 'files'\npurchases = 'rentals.parquet'\nsize_system = 'own'"
IS_TEST = "hash(person) % 10 >= 8"
CHECKED = 20
"""Rentals for which the figures' own scores and chances are compared with those of the public macros."""
SHOPPERS = 10_000
SHOWN_S = 2.0
"""Steps that take less than this are not listed."""


def rentals() -> str:
    return f"read_parquet({literal(str(data_folder() / 'purchases' / 'rent-the-runway.parquet'))})"


def rentals_home(folder: Path, condition: str) -> Home:
    """A home whose one source is the rentals that meet an SQL condition."""
    folder.mkdir()
    home = Home(folder.resolve())
    home.settings_file.write_text(SETTINGS)
    with session() as connection:
        connection.execute(
            f"COPY (FROM {rentals()} WHERE {condition}) TO {literal(str(folder / 'rentals.parquet'))}"
        )
    return home


def held_out_rentals(connection: DuckDBPyConnection) -> pa.Table:
    """The test customers' rentals of known dresses, with the vectors and weights that the macros multiply."""
    connection.register("asked", query(f"FROM {rentals()} WHERE {IS_TEST}"))
    return connection.sql(Path(__file__).with_suffix(".sql").read_text(encoding="utf-8")).to_arrow_table()


def check_against_macros(connection: DuckDBPyConnection, rows: pa.Table, expected: Floats) -> None:
    """The macros answer for one shopper at a time, which is too slow for every test customer."""
    body = "$height, NULL, NULL, NULL, 'dress', weight := $weight, bra := $bra"
    sql = f"""SELECT score, runs_small, true_to_size, runs_large
        FROM garment_scores({body}) JOIN fit_chances({body}) USING (garment_id)
        WHERE garment_id = $garment_id"""
    asked = rows.select(["height", "weight", "bra", "garment_id"]).slice(0, CHECKED).to_pylist()
    np.testing.assert_allclose(
        [connection.execute(sql, row).fetchall()[0] for row in asked], expected[:CHECKED], atol=1e-4
    )


def print_accuracy(home: Home) -> None:
    with home.connect() as connection:
        rows = held_out_rentals(connection)
        bodies, garments, measurements = (matrix(rows[name]) for name in ("body", "garment", "measurements"))
        traits = np.c_[measurements, cup_excess(measurements, rows["cup_inches"].to_numpy())]
        found = chances(np.stack([matrix(rows["small_weights"]), matrix(rows["large_weights"])], 1), traits)
        check_against_macros(connection, rows, np.c_[np.vecdot(bodies, garments), found])
        connection.execute(
            f"CREATE TEMP TABLE shoppers AS SELECT body_id FROM people ORDER BY ALL LIMIT {SHOPPERS}"
        )
        _, seconds = timed(connection.sql("FROM recommend_each('shoppers', 'dress')").to_arrow_table)
        shown = """SELECT method, scenario, split, metric, coalesce(subset, ''), round(value, 3)
            FROM evaluation WHERE is_current AND run IS NULL AND category IN ('dress', 'all')
                AND (scenario LIKE 'unseen_customer%' OR scenario = 'customer_shape')
            ORDER BY 4, 5, 3, 1"""
        print_rows(
            ["Method", "Scenario", "Split", "Metric", "Subset", "In `evaluation`"],
            connection.sql(shown).fetchall(),
        )

    liked, figures = rows["liked"].to_numpy(), []
    people, styles, sizes = (codes(rows[name])[liked] for name in ("person", "garment_id", "size"))
    for name, groups in (("Swap accuracy", None), ("Between customers of one size", sizes)):
        hits = swap_accuracies(bodies[liked], garments[liked], people, styles, groups)
        figures.append(
            [name, f"{mean_of_known(hits):.3f} ± {swap_half_interval(hits):.3f}", f"{liked.sum():,}"]
        )
    said = index_of(rows["fit"], pa.array(FITS)) == np.arange(len(FITS))[:, None]
    auc = auc_by_body(found.T, said, np.ones_like(said)).mean()
    print_rows(
        ["Dresses, through the macros", "Value", "Rentals"],
        [*figures, ["fit_chances, mean AUC", f"{auc:.3f}", f"{len(rows):,}"]],
    )
    print(f"recommend_each, a top ten for {SHOPPERS:,} customers: {seconds:.1f} s\n")


def print_cost(folder: Path) -> None:
    (folder / "release").mkdir()
    release = Home((folder / "release").resolve())
    release.settings_file.write_text(
        f"[sources.paper]\nkind = 'vibe-release'\npath = '{data_folder() / 'vibe-release.zip'}'"
    )
    tenth, whole = (
        measured(rentals_home(folder / name, condition), "run")
        for name, condition in (("tenth", "hash(person) % 10 = 0"), ("whole", "true"))
    )
    shown = {name: cost for name, cost in whole.steps.items() if cost.seconds > SHOWN_S}
    print_growth(
        ["Step", "A tenth", "All rentals"],
        tenth.steps | {"dressform run": tenth.whole},
        shown | {"dressform run": whole.whole},
    )
    cold = measured(release, "run").whole
    print(
        f"The release takes {cold}, and the rentals {whole.whole.seconds / cold.seconds:.1f} times as long."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cost", action="store_true", help="measure time and memory, and not accuracy")
    cost = parser.parse_args().cost
    with TemporaryDirectory() as folder:
        if cost:
            print_cost(Path(folder))
        else:
            home = rentals_home(Path(folder, "home"), f"NOT {IS_TEST}")
            measured(home, "run")
            print_accuracy(home)


if __name__ == "__main__":
    main()
