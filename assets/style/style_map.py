"""The stages that fit the style map and pick its representative photos."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from assets.runtime.run import Run
from assets.runtime.stage import Check, Output, stage
from assets.style.inputs import OUTFIT_READS, read_outfits
from models.style.settings import StyleSettings
from warehouse.sql import query
from warehouse.tables.style import (
    BODY_STYLE_MAP,
    OUTFIT_STYLES,
    REPRESENTATIVE_STYLES,
    STYLE_MODELS,
    STYLE_REJECTS,
)

if TYPE_CHECKING:
    from models.style.fit import CategoryFit

MIN_PHOTOS = 2  # per shape type and category: a density needs a variance, which one photo lacks
SHOWN_PHOTOS = 5  # of each type on a contact sheet, as in the paper's user study
SHEET_SIDE = 220  # pixels
_TOO_FEW = "Its category has too few photos of the wearer's shape type, or of any other."
_NEEDS = (
    f"The style map needs {MIN_PHOTOS} or more outfit photos of one category for each of two shape types: "
    "add a `celebrities` source, or photos with a person and a category."
)


@stage(
    BODY_STYLE_MAP,
    OUTFIT_STYLES,
    STYLE_MODELS,
    STYLE_REJECTS,
    group="style",
    reads=OUTFIT_READS | {"shape_centres": ["shape_type", "shape_name"]},
    checks={"converged": "Affinity propagation converged on each category's style clusters."},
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
    categories = dict(outfits.by_category(outfits.duplicate_groups, MIN_PHOTOS))
    rare = photos.filter(~np.isin(np.arange(len(photos)), np.concatenate([[], *categories.values()])))
    reason = pa.repeat(_TOO_FEW, len(rare))
    rejects = pa.concat_tables([rejects, rare.select(["source", "origin"]).append_column("reason", reason)])
    if not categories and not len(rejects):
        return Output(unused=_NEEDS)
    if not categories:
        return Output({STYLE_REJECTS: rejects}, needs=_NEEDS)

    from assets.style.figures import map_chart
    from models.style.fit import fit_style_maps

    kind, fits = fit_style_maps(outfits, categories, settings)
    styles = pa.concat_tables(_styles(photos.take(categories[name]), fit) for name, fit in fits.items())
    models = [
        {"category": name, "features": kind, "model": fit.model.to_bytes()}
        | {"photos": len(fit.posteriors), "style_clusters": len(fit.clusters.exemplars)}
        for name, fit in fits.items()
    ]
    links = query(Path(__file__).with_name("body_style_map.sql"), styles=styles)
    failed = [name for name, fit in fits.items() if not fit.clusters.converged]
    message = f"The style clusters converged in {len(fits) - len(failed)} of {len(fits)} categories."
    return Output(
        {
            BODY_STYLE_MAP: links,
            OUTFIT_STYLES: styles.drop_columns("is_exemplar"),
            STYLE_MODELS: STYLE_MODELS.from_rows(models),
            STYLE_REJECTS: rejects,
        },
        metadata={"features": kind, "photos": len(styles)},
        figures={"body_style_map": map_chart(links, shape_centres)},
        checks={"converged": Check(not failed, message, failed)},
    )


def _styles(photos: pa.Table, fit: "CategoryFit") -> pa.Table:
    """One category's photos, with their style cluster and their posteriors, indexed by shape type number."""
    numbers = fit.model.densities.shape_types
    posteriors = np.full((len(photos), numbers.max()), np.nan)
    posteriors[:, numbers - 1] = fit.posteriors
    lists = pa.FixedSizeListArray.from_arrays(pa.array(posteriors.ravel(), from_pandas=True), numbers.max())
    return (
        photos.select(["image_id", "category", "body_id", "shape_type"])
        .append_column("style_cluster", [fit.clusters.labels + 1])
        .append_column("is_exemplar", [np.isin(np.arange(len(photos)), fit.clusters.exemplars)])
        .append_column("posteriors", lists.cast(pa.list_(pa.float64())))
    )


@stage(REPRESENTATIVE_STYLES, group="style", reads={"images": ["image_id", "sha256"]})
def representative_styles(
    outfit_styles: pa.Table, images: pa.Table, settings: StyleSettings, run: Run
) -> Output:
    """Pick the photos whose garment is likely for one shape type, and clearly less likely for the rest."""
    if not len(outfit_styles):
        return Output(unused=_NEEDS)

    from models.images.decode import Pixels, decode_stored
    from models.images.sheet import contact_sheet

    thresholds = {"min_posterior": settings.min_posterior, "min_lead": settings.min_lead}
    chosen = query(Path(__file__).with_name("representatives.sql"), thresholds, outfit_styles=outfit_styles)
    shown = chosen.filter(pc.field("rank") <= SHOWN_PHOTOS).join(images, "image_id")
    sheets: dict[str, dict[int, list[tuple[Pixels, str]]]] = {}
    for row in shown.sort_by([(key, "ascending") for key in ("category", "shape_type", "rank")]).to_pylist():
        pixels = decode_stored(run.home.photos.read(row["sha256"]), SHEET_SIDE).pixels
        caption = f"type {row['shape_type']}: {row['posterior']:.2f}"
        sheets.setdefault(row["category"], {}).setdefault(row["shape_type"], []).append((pixels, caption))
    jpegs = {f"{category}_styles": contact_sheet(list(rows.values())) for category, rows in sheets.items()}
    return Output({REPRESENTATIVE_STYLES: chosen}, sheets=jpegs)
