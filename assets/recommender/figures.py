"""The recommender's charts and mannequins."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.charts import panels, png
from assets.runtime.arrow_arrays import by_category, matrix
from models.arrays import Floats

if TYPE_CHECKING:
    from models.body.model import BodyModel

_COLOURS = {
    "dressform": "#1f5fa8",
    "vibe_same_inputs": "#b4651a",
    "vibe": "#e0993a",
    "agnostic_embedding": "#edc590",
    "aware_cf": "#5b9b6b",
    "agnostic_cf": "#a9cdb2",
    "garment_only": "#808080",
    "body_only": "#c0c0c0",
}
_METRICS = {"per_body_auc": "per-body AUC", "pooled_auc": "pooled AUC"}


def mannequin_row(model: BodyModel, centres: pa.Table) -> bytes:
    """Each type's mean body, under its number and name."""
    from models.body.render import mannequin

    figure, grid = panels(1, len(centres), (1.6 * len(centres), 3.8))
    for axes, centre, betas in zip(grid[0], centres.to_pylist(), matrix(centres["betas"]), strict=True):
        axes.imshow(mannequin(model, betas, height=280))
        axes.set_title(f"Type {centre['body_type']} ({centre['bodies']:,})", size=10)
        axes.set_xlabel(centre["type_name"].replace(", ", "\n"), size=9)
        axes.set(xticks=[], yticks=[], frame_on=False, anchor="N")
    return png(figure)


def loss_curves(losses: Mapping[str, Floats]) -> bytes:
    figure, grid = panels(1, len(losses), (4 * len(losses), 2.8))
    for axes, (category, curves) in zip(grid[0], losses.items(), strict=True):
        axes.plot(np.arange(len(curves)) + 1, curves, label=["body-garment", "body-body"][: curves.shape[1]])
        axes.set(title=f"ViBE's losses: {category}", xlabel="epoch", ylim=(0, None))
    grid[0, 0].legend(frameon=False)
    return png(figure)


def auc_by_method(means: pa.Table) -> bytes:
    """Both AUCs for unseen people and styles, with their intervals."""
    categories = by_category(means)
    figure, grid = panels(len(categories), 2, (8, 0.3 + 2.2 * len(categories)), sharex=True, sharey=True)
    for row, (category, own) in zip(grid, categories, strict=True):
        overall = own.filter(pc.field("subset").is_null())
        for axes, (metric, title) in zip(row, _METRICS.items(), strict=True):
            found = {each["method"]: each for each in overall.to_pylist() if each["metric"] == metric}
            for place, (method, colour) in enumerate(_COLOURS.items()):
                if each := found.get(method):
                    axes.barh(place, each["value"], color=colour)
                    axes.plot([each["low"], each["high"]], [place, place], color="black", linewidth=1)
                    axes.text(
                        0.31, place, f"{each['value']:.2f}", va="center", size=9, backgroundcolor="#ffffffc0"
                    )
            axes.axvline(0.5, color="black", linewidth=0.6, linestyle=":")
            axes.set(title=f"{category}: {title}", xlim=(0.3, 1), ylim=(len(_COLOURS) - 0.4, -0.6))
            axes.set_yticks(range(len(_COLOURS)), list(_COLOURS))
    figure.suptitle("Unseen people and unseen styles", size=11)
    return png(figure)


def versatility_curves(means: pa.Table) -> bytes:
    """AUC as the garments that most types wear are left out (ViBE, figure 8)."""
    categories = by_category(means)
    figure, grid = panels(1, len(categories), (2 + 3.5 * len(categories), 3), sharey=True)
    for axes, (category, own) in zip(grid[0], categories, strict=True):
        rows = own.filter(pc.field("metric") == "per_body_auc").to_pylist()
        for method, colour in _COLOURS.items():
            curve = {
                int((row["subset"] or "100").removeprefix("most specific ").rstrip("%")): row["value"]
                for row in rows
                if row["method"] == method and not (row["subset"] or "").startswith("type")
            }
            shares = sorted(curve)
            axes.plot(shares, [curve[share] for share in shares], "o-", color=colour, label=method)
        axes.set(title=category, xlabel="most body-specific garments kept (%)", xlim=(105, 20))
        axes.set_xticks([100, 75, 50, 25])
    grid[0, 0].set_ylabel("per-body AUC")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return png(figure)
