"""Synthetic input for the style stages, with a planted rule, and a way to run them on it with no photos."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from PIL import Image

from assets.runtime.run import Run
from assets.settings import Settings
from assets.style.evaluation import shape_evaluation, style_evaluation
from assets.style.shapes import shape_types
from assets.style.style_map import representative_styles, style_map
from models.body.ffit import ffit
from models.style.labels import LABELS, ratio_labels
from warehouse.categories import CATEGORY_SPECS
from warehouse.home import Home
from warehouse.registry import registry
from warehouse.store.results import ROW_GROUP_ROWS, Rows

CATEGORIES = [spec.category for spec in CATEGORY_SPECS if spec.outfit_search]
STAGES = (shape_types, shape_evaluation, style_map, representative_styles, style_evaluation)
BUILDS = np.array(
    [
        (158, 84, 66, 88),
        (176, 82, 62, 90),
        (168, 98, 70, 102),
        (160, 86, 74, 109),
        (177, 106, 84, 94),
        (170, 104, 92, 106),
        (162, 118, 108, 117),
    ]
)
"""Mean height, bust, waist and hips in cm. Person `n` has build `n % 7`."""
WIDTHS = {"hsv": 108, "words": 128, "embedding": 768}
LOOKS = 28  # in a category; look `n` is favoured by build `n % 7`
LOYALTY = 0.6  # the share of outfits drawn from the wearer's build's looks; the rest are any look
LATENT = 32  # dimensions in which garments vary
PERSONAL, NOISE = 0.5, 1.0  # a wearer's own taste, and a photo's scatter, against looks of spread 1


def generate_bodies(people: int, seed: int = 0) -> pa.Table:
    """Bodies around the seven builds. A fifth state no weight or bra, and a tenth state a random shape."""
    random = np.random.default_rng(seed)
    sizes = BUILDS[np.arange(people) % len(BUILDS)] + random.normal(0, 1.5, (people, 4))
    height, bust, waist, hips = sizes.round(1).T
    unknown = random.random(people) < 0.2
    labels = np.where(
        random.random(people) < 0.1, random.integers(5, size=people), ratio_labels(bust, waist, hips)
    )
    columns = {
        "body_id": _names("b", people),
        "height_cm": height,
        "bust_cm": bust,
        "waist_cm": waist,
        "hips_cm": hips,
        "weight_kg": pa.array(height * ((bust + waist + hips) / 3) ** 2 / 21_000, mask=unknown),
        "bra_band": pa.array((2 * np.round(bust / 5.08 - 1.5)).astype(np.int32), mask=unknown),
        "cup": pa.array(random.choice(list("ABCD"), people), mask=unknown),
        "stated_shape": np.array(LABELS)[labels],
        "ffit_shape": ffit(bust, waist, hips, (waist + hips) / 2),
    }
    return complete("bodies", columns)


def generate_outfits(home: Home, photos: int, people: int, seed: int = 0) -> dict[str, Rows]:
    """Photos of the first `people` bodies, evenly over people and categories. The features go to a file."""
    wearers, categories = np.arange(photos) % people, np.arange(photos) // people % len(CATEGORIES)
    ids, names = _names("i", photos), np.array(CATEGORIES)[categories]
    Image.new("RGB", (40, 60), "grey").save(blank := io.BytesIO(), "PNG")
    images = {"image_id": ids, "origin": ids, "duplicate_group": ids, "is_canonical": np.ones(photos, bool)}
    images["sha256"] = pa.repeat(home.photos.put(blank.getvalue()), photos)
    links = {"image_id": ids, "body_id": _names("b", people)[wearers], "category": names}
    path = home.root / "outfit_regions.parquet"
    with pq.ParquetWriter(path, registry()["outfit_regions"].schema, use_dictionary=False) as writer:
        for rows, features in _features(wearers, categories, seed):
            keys = {"sha256": ids[rows], "category": names[rows], "status": pa.repeat("ok", len(ids[rows]))}
            writer.write_table(complete("outfit_regions", keys | features))
    return {
        "images": complete("images", images),
        "image_links": complete("image_links", links | {"kind": pa.repeat("photo", photos)}),
        "outfit_regions": ds.dataset(path),
    }


def _features(wearers: Any, categories: Any, seed: int) -> Iterator[tuple[slice, dict[str, pa.Array]]]:
    random = np.random.default_rng(seed)
    looks = random.normal(size=(len(CATEGORIES), LOOKS, LATENT))
    tastes = random.normal(0, PERSONAL, (wearers.max() + 1, LATENT))
    mixing = random.standard_normal((LATENT, sum(WIDTHS.values())), np.float32) / np.float32(LATENT**0.5)
    for start in range(0, len(wearers), ROW_GROUP_ROWS):
        rows = slice(start, start + ROW_GROUP_ROWS)
        who = wearers[rows]
        look = random.integers(LOOKS, size=len(who))
        look += (who % len(BUILDS) - look % len(BUILDS)) * (random.random(len(who)) < LOYALTY)
        latent = looks[categories[rows], look] + tastes[who] + random.normal(0, NOISE, (len(who), LATENT))
        raw = latent.astype(np.float32) @ mixing
        raw += random.standard_normal(raw.shape, np.float32)
        hsv, words, embedding = np.split(raw, np.cumsum(list(WIDTHS.values()))[:-1], axis=1)
        histograms = (np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True) for logits in (hsv, words))
        matrices = (*histograms, embedding / np.linalg.norm(embedding, axis=1, keepdims=True))
        lists = (pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1]) for matrix in matrices)
        yield rows, dict(zip(WIDTHS, lists, strict=True))


def _names(prefix: str, count: int) -> Any:
    return np.char.mod(f"{prefix}_%016d", np.arange(count))


def complete(name: str, columns: dict[str, Any]) -> pa.Table:
    """A declared table from some of its columns; the others are NULL."""
    table = registry()[name]
    return pa.concat_tables([table.empty(), pa.table(columns)], promote_options="permissive").cast(
        table.schema
    )


def run_stages(
    home: Home, tables: dict[str, Rows], settings: Settings, stages: tuple[Any, ...] = STAGES
) -> dict[str, Any]:
    """Run stages on `tables` as the pipeline would, and store their results. Returns each one's output."""
    run = Run(home, settings)
    outputs = {}
    for stage in stages:
        given = tables | {"run": run, "settings": settings.style}
        output = stage.function(**{name: given[name] for name in stage.parameters})
        made = {table: output.tables.get(table, table.empty()) for table in stage.tables}
        home.results.commit(stage.name, "", {}, made, {}, {})
        tables = tables | {table.name: home.results.read(table) for table in stage.tables}
        outputs[stage.name] = output
    return outputs
