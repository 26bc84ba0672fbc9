"""The stages that fit the style map and pick its representative photos."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.style.inputs import OUTFIT_READS, read_outfits
from models.style.arrays import Floats, Integers
from models.style.settings import StyleSettings
from warehouse.sql import query
from warehouse.tables.style import (
    BODY_STYLE_MAP,
    OUTFIT_STYLES,
    REPRESENTATIVE_STYLES,
    STYLE_MODELS,
    STYLE_REJECTS,
)

LEAST_PHOTOS = 2  # of a shape type in a category: one photo has no spread to make a density of
SHOWN_PHOTOS = 5  # of each type on a contact sheet, as in the paper's user study
SHEET_SIDE = 220  # pixels
_NEEDS = (
    f"The style map needs {LEAST_PHOTOS} or more outfit photos of one category for each of two shape types: "
    "add a `celebrities` source, or photos with a person and a category."
)


@stage(
    BODY_STYLE_MAP,
    OUTFIT_STYLES,
    STYLE_MODELS,
    STYLE_REJECTS,
    group="style",
    reads=OUTFIT_READS | {"shape_centres": ["shape_type", "shape_name"]},
    checks={"converged": "Affinity propagation settled on each category's style clusters."},
)
def style_map(
    bodies: pa.Table,
    shape_types: pa.Table,
    shape_centres: pa.Table,
    images: pa.Table,
    image_links: pa.Table,
    outfit_regions: ds.Dataset,
    settings: StyleSettings,
) -> Output:
    """Cluster each category's garments, propagate and select their features, and fit each type's density."""
    photos, outfits, rejects = read_outfits(bodies, shape_types, images, image_links, outfit_regions)
    categories = dict(outfits.by_category(outfits.duplicate_groups, LEAST_PHOTOS))
    rare = photos.filter(~np.isin(np.arange(len(photos)), np.concatenate([[], *categories.values()])))
    reason = pa.repeat(
        "Its category has too few photos of the wearer's shape type, or of any other.", len(rare)
    )
    rejects = pa.concat_tables([rejects, rare.select(["source", "origin"]).append_column("reason", reason)])
    if not categories:
        return Output({STYLE_REJECTS: rejects}, needs=_NEEDS)

    from assets.style.figures import map_chart
    from models.style.evaluation import choose_features
    from models.style.style_map import fit_style_map

    kind, _ = choose_features(outfits, "celebrity", settings)
    styled, models, unsettled = [], [], []
    for category, rows in categories.items():
        features = outfits.features[kind][rows]
        fitted, clusters = fit_style_map(features, outfits.shape_types[rows], settings)
        styled.append(
            pa.table(
                {name: photos[name].take(rows) for name in ("image_id", "category", "body_id", "shape_type")}
                | {
                    "style_cluster": clusters.labels + 1,
                    "is_exemplar": np.isin(np.arange(len(rows)), clusters.exemplars),
                    "posteriors": _by_number(fitted.posteriors(features), fitted.densities.shape_types),
                }
            )
        )
        counts = {"photos": len(rows), "style_clusters": len(clusters.exemplars)}
        models.append({"category": category, "features": kind, "model": fitted.to_bytes()} | counts)
        unsettled += [] if clusters.converged else [category]
    styles = pa.concat_tables(styled)
    links = query(Path(__file__).with_name("body_style_map.sql"), styles=styles)
    message = (
        f"The style clusters settled in {len(categories) - len(unsettled)} of {len(categories)} categories."
    )
    return Output(
        {
            BODY_STYLE_MAP: links,
            OUTFIT_STYLES: styles.drop_columns("is_exemplar"),
            STYLE_MODELS: STYLE_MODELS.from_rows(models),
            STYLE_REJECTS: rejects,
        },
        metadata={"features": kind, "photos": len(styles)},
        figures={"body_style_map": map_chart(links, shape_centres)},
        checks={"converged": Check(not unsettled, message, unsettled)},
    )


def _by_number(posteriors: Floats, numbers: Integers) -> pa.Array:
    """Each photo's posteriors as a list in which a type's number is its place."""
    spread = np.full((len(posteriors), numbers.max()), np.nan)
    spread[:, numbers - 1] = posteriors
    lists = pa.FixedSizeListArray.from_arrays(pa.array(spread.ravel(), from_pandas=True), spread.shape[1])
    return lists.cast(pa.list_(pa.float64()))


@stage(REPRESENTATIVE_STYLES, group="style", reads={"images": ["image_id", "sha256"]})
def representative_styles(
    outfit_styles: pa.Table, images: pa.Table, settings: StyleSettings, run: Run
) -> Output:
    """Pick the photos whose garments are both typical of a shape type and particular to it."""
    if not len(outfit_styles):
        return Output(needs=_NEEDS)

    from models.images.decode import Pixels, decode_stored
    from models.images.sheet import contact_sheet

    thresholds = {"min_posterior": settings.min_posterior, "min_lead": settings.min_lead}
    chosen = query(Path(__file__).with_name("representatives.sql"), thresholds, outfit_styles=outfit_styles)
    shown = chosen.filter(pc.field("rank") <= SHOWN_PHOTOS).join(images, "image_id")
    sheets: dict[str, dict[int, list[tuple[Pixels, str]]]] = {}
    for row in shown.sort_by(
        [(name, "ascending") for name in ("category", "shape_type", "rank")]
    ).to_pylist():
        pixels = decode_stored(run.home.photos.read(row["sha256"]), SHEET_SIDE).pixels
        caption = f"type {row['shape_type']}: {row['posterior']:.2f}"
        sheets.setdefault(row["category"], {}).setdefault(row["shape_type"], []).append((pixels, caption))
    return Output(
        {REPRESENTATIVE_STYLES: chosen},
        sheets={
            f"{category}_styles": contact_sheet(list(rows.values())) for category, rows in sheets.items()
        },
    )
