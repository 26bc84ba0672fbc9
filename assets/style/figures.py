"""Charts of the shape types, the style map and its precision. None shows a person or her measurements."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assets.charts import panels, png

_COLOURS = {"style_map": "#1f5fa8", "plain_features": "#8db4dc", "acmr": "#e0993a", "chance": "#b0b0b0"}


def shape_chart(centres: pa.Table) -> bytes:
    """How many people each type has."""
    figure, ((axes,),) = panels(1, 1, (6, 0.9 + 0.3 * len(centres)))
    axes.bar_label(axes.barh(_names(centres), centres["people"].to_numpy(), color="#1f5fa8"), padding=3)
    axes.invert_yaxis()
    axes.set(title="People of each shape type", xticks=[])
    axes.spines[["top", "right", "bottom"]].set_visible(False)
    return png(figure)


def map_chart(links: pa.Table, centres: pa.Table) -> bytes:
    """Each style cluster's probability for each type, with the styles sorted by their likeliest type."""
    from matplotlib import colormaps

    categories = pc.unique(links["category"]).to_pylist()
    inches = 3 + 1.8 * len(categories), 1.3 + 0.3 * len(centres)
    figure, (row,) = panels(1, len(categories), inches, sharey=True)
    for axes, category in zip(row, categories, strict=True):
        own = links.filter(pc.field("category") == category)
        rows = np.searchsorted(centres["shape_type"].to_numpy(), own["shape_type"].to_numpy())
        clusters = own["style_cluster"].to_numpy()
        grid = np.full((len(centres), clusters.max()), np.nan)
        grid[rows, clusters - 1] = own["probability"].to_numpy()
        grid = grid[:, np.argsort(np.nanargmax(grid, axis=0), kind="stable")]
        colours = colormaps["Blues"].with_extremes(bad="#dddddd")
        image = axes.imshow(grid, cmap=colours, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
        axes.set(title=category, xlabel=f"{clusters.max()} styles", xticks=[])
    row[0].set_yticks(range(len(centres)), _names(centres))
    figure.colorbar(image, ax=row, label="probability of the type")
    return png(figure)


def precision_chart(evaluation: pa.Table) -> bytes:
    """Mean average precision over all categories, by split, direction and method."""
    from models.style.precision import DIRECTIONS

    rows = evaluation.filter((pc.field("category") == "all") & pc.field("method").isin(list(_COLOURS)))
    splits = pc.unique(rows["split"]).to_pylist()
    groups = [(direction, split) for direction in DIRECTIONS for split in splits]
    figure, ((axes,),) = panels(1, 1, (8, 3.2))
    for place, (method, colour) in enumerate(_COLOURS.items()):
        own = rows.filter(pc.field("method") == method).to_pylist()
        at = [groups.index((row["scenario"], row["split"])) + (place - 1.5) / 5 for row in own]
        axes.bar(at, [row["value"] for row in own], 0.19, color=colour, label=method.replace("_", " "))
        if method != "chance":
            axes.vlines(at, [row["low"] for row in own], [row["high"] for row in own], "black", linewidth=1)
    ticks = [f"{direction.replace('_', ' ')}\n{split} split" for direction, split in groups]
    axes.set_xticks(range(len(groups)), ticks)
    axes.set(ylim=(0, 1), ylabel="mAP, with 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(_COLOURS), frameon=False)
    return png(figure)


def _names(centres: pa.Table) -> list[str]:
    return [f"{row['shape_type']}. {row['shape_name']}" for row in centres.to_pylist()]
