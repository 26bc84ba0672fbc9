"""The style map's precision in a home that has been run, and again with the celebrities' bodies shuffled.

python -m benchmarks.style_precision [HOME], by default on the synthetic demo that `make run` leaves.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.settings import load_settings
from assets.style.evaluation import style_evaluation
from benchmarks.style_data import run_stages
from orchestration.cli.output import print_table
from warehouse.home import Home
from warehouse.registry import registry
from warehouse.sql import query
from warehouse.store.results import Rows
from warehouse.tables.style import OUTFIT_STYLES, SHAPE_EVALUATION, STYLE_EVALUATION

SHUFFLES = 5

_PRECISION = """
PIVOT (FROM evaluation WHERE category = 'all' AND split IN ('paper', 'celebrity'))
ON method IN ('style_map', 'plain_features', 'acmr', 'chance') USING round(avg(value), 3)
GROUP BY scenario, split ORDER BY scenario DESC, split DESC
"""


def print_precision(evaluation: pa.Table) -> None:
    """Mean average precision over all categories."""
    print_arrow(query(_PRECISION, evaluation=evaluation))


def shuffled_evaluation(home: Home, seed: int) -> pa.Table:
    """Evaluate again, with each photographed person's outfits given to a random one of them."""
    tables: dict[str, Rows] = {name: home.results.read(registry()[name]) for name in style_evaluation.inputs}
    tables["outfit_regions"] = home.results.dataset(registry()["outfit_regions"])
    people = pc.unique(home.results.read(OUTFIT_STYLES)["body_id"])
    others = people.take(np.random.default_rng(seed).permutation(len(people)))
    links = tables["image_links"]
    wearers = others.take(pc.index_in(links["body_id"], people))
    tables["image_links"] = links.drop_columns("body_id").append_column("body_id", wearers)
    with TemporaryDirectory() as folder:
        scratch = Home(Path(folder))
        run_stages(scratch, tables, load_settings(home), (style_evaluation,))
        return scratch.results.read(STYLE_EVALUATION)


def print_arrow(table: pa.Table) -> None:
    print_table(table.column_names, [list(row.values()) for row in table.to_pylist()])
    print()


def main() -> None:
    home = Home.find(sys.argv[1] if len(sys.argv) > 1 else "demo-home")
    print("Mean average precision")
    print_precision(home.results.read(STYLE_EVALUATION))
    print(f"The same with bodies shuffled, as the mean of {SHUFFLES} shuffles")
    print_precision(pa.concat_tables(shuffled_evaluation(home, seed) for seed in range(SHUFFLES)))
    print("Accuracy of the shape classifiers")
    means = home.results.read(SHAPE_EVALUATION).filter(pc.field("run").is_null())
    print_arrow(means.select(["method", "value"]))


if __name__ == "__main__":
    main()
