"""Photos, their duplicates, and what the networks see in them."""

from warehouse.schema import Column, Table
from warehouse.tables.shared import REJECTS

IMAGES = Table(
    "images",
    "One row per file or URL that holds a readable photo.",
    key=("image_id",),
    personal=True,
    columns=(
        Column("image_id", "VARCHAR", "A hash of the source and the origin."),
        Column("source", "VARCHAR", "The source that supplied the photo."),
        Column("origin", "VARCHAR", "The URL or path, as the source gave it."),
        Column("sha256", "VARCHAR", "The hash of the file's bytes, and its name in the store."),
        Column(
            "duplicate_group",
            "VARCHAR",
            "Shared by all copies of one photo, edited or not: the `sha256` of the best copy.",
        ),
        Column("is_canonical", "BOOLEAN", "True for exactly one row of a group, its best copy."),
        Column("width", "INTEGER", "Width when upright.", unit="pixels"),
        Column("height", "INTEGER", "Height when upright.", unit="pixels"),
        Column("licence", "VARCHAR", "The licence that the source states."),
        Column("author", "VARCHAR", "The author that the source credits."),
    ),
)

PHOTO_COMPARISONS = Table(
    "photo_comparisons",
    "One row per pair of photos that looked alike and were compared, so that no pair is compared twice.",
    key=("anchor", "other"),
    personal=True,
    published=False,
    columns=(
        Column("anchor", "VARCHAR", "The `sha256` of the photo that gathers its copies.", person="photo"),
        Column("other", "VARCHAR", "The `sha256` of the one that was compared with it.", person="photo"),
        Column("verdict", "INTEGER", "0 for different photos; for copies, flags that say how they differ."),
        Column("version", "INTEGER", "The version of the comparison."),
    ),
)

IMAGE_FEATURES = Table(
    "image_features",
    "One row per distinct catalogue photo: a garment with no wearer.",
    key=("sha256",),
    published=False,
    columns=(
        Column("sha256", "VARCHAR", "The best copy, as in `images.duplicate_group`."),
        Column("features", "FLOAT[]", "ResNet-50's 2,048 average-pooled features."),
    ),
)

OUTFIT_REGIONS = Table(
    "outfit_regions",
    "One row per distinct outfit photo and category that it was searched for.",
    key=("sha256", "category"),
    personal=True,
    published=False,
    columns=(
        Column("sha256", "VARCHAR", "The best copy, as in `images.duplicate_group`."),
        Column("category", "VARCHAR", "The category that the photo was searched for."),
        Column("status", "VARCHAR", "`ok`, or why the photo is left out; it then has no features."),
        Column("category_score", "FLOAT", "How surely it shows the category.", plausible=(0, 1)),
        Column("mask", "BLOB", "The garment's pixels: a 1-bit PNG in the photo's proportions."),
        Column("hsv", "FLOAT[]", "The garment's HSV histogram, which sums to 1."),
        Column("words", "FLOAT[]", "The garment's histogram of visual words, which sums to 1."),
        Column("embedding", "FLOAT[]", "SigLIP's embedding of the garment, of unit length."),
    ),
)

IMAGE_REJECTS = REJECTS.part("image_rejects")
OUTFIT_REJECTS = REJECTS.part("outfit_rejects")
