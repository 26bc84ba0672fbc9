"""Tables of the celebrity style map."""

from warehouse.categories import CATEGORY_CHOICES
from warehouse.schema import Column, Table
from warehouse.tables.shared import EVALUATION, REJECTS

_BODY = Column("body_id", "VARCHAR", "The person.", references="bodies.body_id")
_IMAGE = Column("image_id", "VARCHAR", "The outfit photo.", references="images.image_id")
_CATEGORY = Column("category", "VARCHAR", f"{CATEGORY_CHOICES}.")
_SHAPE = Column("shape_type", "INTEGER", "The shape type.", references="shape_centres.shape_type")
_CLUSTER = Column("style_cluster", "INTEGER", "A group of similar garments in the category.")

SHAPE_CENTRES = Table(
    "shape_centres",
    "One row per shape type, with the exemplar that a new body is compared with.",
    ("shape_type",),
    (
        Column("shape_type", "INTEGER", "The type's number, kept from one publish to the next."),
        Column(
            "shape_name",
            "VARCHAR",
            "The type in words: its median height and size, and its members' commonest `ffit_shape`.",
        ),
        Column("people", "INTEGER", "How many bodies have this type."),
        Column("height_cm", "DOUBLE", "Their median height.", unit="cm"),
        Column("bust_cm", "DOUBLE", "Their median bust.", unit="cm"),
        Column("waist_cm", "DOUBLE", "Their median waist.", unit="cm"),
        Column("hips_cm", "DOUBLE", "Their median hips.", unit="cm"),
        Column(
            "exemplar",
            "DOUBLE[]",
            "The exemplar's 13 numeric features, in the order of shape_features(). NULL is unknown.",
        ),
        Column("exemplar_bra_band", "DOUBLE", "The exemplar's bra band."),
        Column("exemplar_cup", "VARCHAR", "The exemplar's cup."),
        Column("scale", "DOUBLE[]", "Each numeric feature's standard deviation over all bodies."),
    ),
    personal=True,
)

SHAPE_TYPES = Table(
    "shape_types",
    "One row per body with a bust, waist and hips, stated or fitted: its shape type.",
    ("body_id",),
    (
        _BODY,
        _SHAPE,
        Column("shape_name", "VARCHAR", "The type in words."),
        Column("is_exemplar", "BOOLEAN", "Whether this body is the one that stands for its type."),
        Column(
            "distance",
            "DOUBLE",
            "Root mean square difference from the exemplar, over the features that can be compared.",
            unit="standard deviations",
        ),
    ),
    personal=True,
)

OUTFIT_STYLES = Table(
    "outfit_styles",
    "One row per outfit photo and category on the style map; copies of a photo count once.",
    ("image_id", "category"),
    (
        _IMAGE,
        _CATEGORY,
        _BODY,
        Column("shape_type", "INTEGER", "The wearer's shape type.", references="shape_centres.shape_type"),
        _CLUSTER,
        Column(
            "posteriors",
            "DOUBLE[]",
            "Each shape type's probability given the garment, by the type's number: `posteriors[3]` is "
            "type 3's. NULL for a type that is not on the category's map.",
        ),
    ),
    personal=True,
)

BODY_STYLE_MAP = Table(
    "body_style_map",
    "One row per category, style cluster and shape type: how strongly they go together.",
    ("category", "style_cluster", "shape_type"),
    (
        _CATEGORY,
        _CLUSTER,
        _SHAPE,
        Column("photos", "INTEGER", "Photos of this type in this style."),
        Column("share", "DOUBLE", "Their part of the type's photos in the category."),
        Column("lift", "DOUBLE", "That share over the mean share of all types; 1 is no leaning."),
        Column(
            "probability",
            "DOUBLE",
            "Mean posterior of the type over the style's photos; sums to 1 over the types.",
        ),
        Column("exemplar_image_id", "VARCHAR", "The style's typical photo.", references="images.image_id"),
    ),
)

REPRESENTATIVE_STYLES = Table(
    "representative_styles",
    "One row per outfit photo that is both typical of a shape type and particular to it.",
    ("category", "shape_type", "image_id"),
    (
        _CATEGORY,
        _SHAPE,
        _IMAGE,
        Column("rank", "INTEGER", "1 is the most representative in the category and type."),
        _BODY,
        _CLUSTER,
        Column("posterior", "DOUBLE", "Probability of the type, given the garment."),
        Column("lead", "DOUBLE", "How far that is above the next type's."),
    ),
    personal=True,
)

STYLE_MODELS = Table(
    "style_models",
    "One row per category: the fitted style map, which `dressform shapes` applies to a photo.",
    ("category",),
    (
        _CATEGORY,
        Column("features", "VARCHAR", "What describes a garment: handcrafted or learned."),
        Column("photos", "INTEGER", "Photos that it was fitted to."),
        Column("style_clusters", "INTEGER", "How many style clusters they form."),
        Column("model", "BLOB", "Its arrays, as a NumPy .npz file."),
    ),
    personal=True,
)

STYLE_REJECTS = REJECTS.part("style_rejects")
STYLE_EVALUATION = EVALUATION.part("style_evaluation")
SHAPE_EVALUATION = EVALUATION.part("shape_evaluation")
CUSTOMER_SHAPE_EVALUATION = EVALUATION.part("customer_shape_evaluation")
