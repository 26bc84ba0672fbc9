"""Size advice against the sizes that people took: on the ViBE release, a boutique's export, and rentals."""

import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa

from assets.runtime.arrow_arrays import concat
from assets.sizing.evaluation import held_out_advice
from assets.sizing.held_out import advise, learn_calibrated
from assets.sizing.inputs import HERE, SizeInputs
from assets.sizing.systems import Settings, find_systems
from benchmarks.harness import data_folder, print_rows
from orchestration.execute import execute
from warehouse.home import Home
from warehouse.registry import registry
from warehouse.sql import query

RELEASE_RUNS, SEED, FOLDS = 20, 2, 10
SEVERAL_SIZES = "garment_id IN (SELECT garment_id FROM listed GROUP BY garment_id HAVING count(*) > 1)"
RIGHT = 'avg(is_right::INT) AS "Right", avg(coalesce(abs(steps_off) <= 1, false)::INT) AS "Within one size"'
BAND = "printf('%.1f to %.1f', floor(10 * confidence) / 10, floor(10 * confidence + 1) / 10) AS Confidence"
NEAR_CODE = 'avg(coalesce(abs(taken::INT - advised::INT) <= 2, false)::INT) AS "Within 2 codes"'


def read(folder: str, source: str) -> tuple[Home, SizeInputs]:
    home = Home(Path(folder).resolve())
    home.settings_file.write_text(f"[sources.shop]\n{source}")
    if errors := execute(home, "*garment_systems").errors:
        raise SystemExit("\n".join(errors))
    names = ("categories", "garments", "garment_sizes", "wears", "purchases", "bodies")
    return home, SizeInputs.of(*(home.results.read(registry()[name]) for name in names))


def show(sql: str, **tables: pa.Table) -> None:
    rows = query(sql, **tables)
    cells = ([f"{v:.3f}" if isinstance(v, float) else v for v in row.values()] for row in rows.to_pylist())
    print_rows(rows.column_names, cells)


def advice_where(inputs: SizeInputs, settings: Settings, held_out: str, tested: str = "true") -> pa.Table:
    """Learn without the sizes taken that match `held_out`, and advise those of them that match `tested`."""
    tables = {"taken": inputs.taken, "listed": inputs.listed, "garments": inputs.garments}
    training = replace(inputs, taken=query(f"FROM taken WHERE NOT ({held_out})", **tables))
    cases = query(f"SELECT *, 'test' AS scenario FROM taken WHERE ({held_out}) AND ({tested})", **tables)
    learned = learn_calibrated(training, find_systems(training, settings))
    assert learned
    return advise(learned, inputs, cases)


def release(folder: str) -> None:
    inputs = read(folder, f"kind = 'vibe-release'\npath = '{data_folder() / 'vibe-release.zip'}'")[1]
    systems = find_systems(inputs, {})
    advice = concat([held_out_advice(inputs, systems, False, run, SEED) for run in range(RELEASE_RUNS)])
    show(f"SELECT category, count(*) AS Cases, {RIGHT} FROM advice GROUP BY 1 ORDER BY 1", advice=advice)
    show(
        f"SELECT {BAND}, count(*) AS Cases, count(DISTINCT body_id) AS People, "
        'avg(advice.confidence) AS Mean, avg(is_right::INT) AS "Right" FROM advice '
        "GROUP BY 1 HAVING Cases >= 100 ORDER BY 1",
        advice=advice,
    )
    large = "body_id IN (SELECT body_id FROM taken WHERE try_cast(size AS INT) >= 16)"
    advice = advice_where(inputs, {}, large, SEVERAL_SIZES)
    show(f'SELECT count(*) AS "Wears of those who wear 16 or more", {RIGHT} FROM advice', advice=advice)


def boutique(folder: str) -> None:
    """Each model's sizes in a tenth of the styles are predicted from her other garments."""
    export = data_folder() / "shopify-exports" / "fashion.csv"
    home, inputs = read(folder, f"kind = 'files'\nproducts = '{export}'")
    in_fold = f"garment_id IN (SELECT garment_id FROM garments WHERE md5_number_lower(style_id) % {FOLDS} = "
    advice = concat([advice_where(inputs, {}, f"{in_fold}{fold})") for fold in range(FOLDS)])
    # Where the size that she wore is not among the garment's own, there is nothing to compare with.
    show(
        f"SELECT Labels, count(*) AS Wears, {RIGHT}, "
        'count(*) FILTER (NOT has_advice) AS "No advice" '
        "FROM advice JOIN systems USING (garment_id) WHERE is_listed GROUP BY ROLLUP (Labels) ORDER BY 1",
        advice=advice,
        systems=query(
            "SELECT garment_id, coalesce(max(size_system), 'letters') AS Labels FROM sizes GROUP BY 1",
            sizes=home.results.read(registry()["garment_sizes"]),
        ),
    )
    print(f"{len(advice):,} wears in all.")
    assert not execute(home, "served_sizes").errors
    print(home.results.of_stage("size_advice").notes["metadata"], "\n")  # type: ignore[union-attr]


def rentals(folder: str) -> None:
    """A tenth of the customers is unseen, and a tenth of the others' purchases tests returning customers."""
    purchases = data_folder() / "purchases" / "rent-the-runway.parquet"
    home, inputs = read(folder, f"kind = 'files'\npurchases = '{purchases}'\nsize_system = 'own'")
    held_out = "least(md5_number_lower(body_id) % 10, md5_number_lower(body_id || garment_id) % 10) = 0"
    stored = {name: home.results.read(registry()[name]) for name in ("purchases", "bodies")}
    reviews = query(
        HERE / "reviews.sql",
        purchases=query(f"FROM purchases WHERE NOT ({held_out})", **stored),
        garments=inputs.garments,
    )
    started = time.process_time()
    advice = advice_where(replace(inputs, reviews=reviews), {"shop": ("own", {})}, held_out, "needs = 'this'")
    print(f"Learning took {time.process_time() - started:.0f} CPU seconds.\n")
    known = query(
        "SELECT advice.*, if(sizes_taken > 0, 'returning', 'new') AS Customer FROM advice JOIN bodies "
        "USING (body_id) WHERE category = 'dress' AND height_cm + weight_kg + bra_band IS NOT NULL",
        advice=advice,
        **stored,
    )
    exact = f'count(*) AS Cases, avg(is_exact::INT) AS "Same code", {NEAR_CODE}'
    show(f"SELECT Customer, {exact} FROM known GROUP BY 1 ORDER BY 1", known=known)
    show(
        f"SELECT {BAND}, avg(known.confidence) AS Mean, {exact} FROM known WHERE has_advice "
        "GROUP BY 1 HAVING Cases >= 100 ORDER BY 1",
        known=known,
    )


def main() -> None:
    for benchmark in (release, boutique, rentals):
        if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with TemporaryDirectory() as folder:
                benchmark(folder)


if __name__ == "__main__":
    main()
