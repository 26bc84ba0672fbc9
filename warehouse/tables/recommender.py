"""Body types, labels, embeddings, recommendations, and the served model."""

from warehouse.schema import Column, Table
from warehouse.tables.shared import EVALUATION

CATEGORY = Column("category", "VARCHAR", "Garment category; each has its own types and model.")
BODY_ID = Column("body_id", "VARCHAR", "The body.", references="bodies.body_id")
GARMENT_ID = Column("garment_id", "VARCHAR", "The garment.", references="garments.garment_id")
BODY_TYPE = Column("body_type", "INTEGER", "The type's number, from 1; kept between publishes.")
METHOD = Column("method", "VARCHAR", "The recommender: dressform, vibe or vibe_same_inputs.")
ATTRIBUTE = Column("attribute", "VARCHAR", "A design feature, such as 'v neck'.")
CUP = Column("cup_inches", "DOUBLE", "Her bra's cup, with 1 for A and 4 for D.", unit="in")
EMBEDDING = Column("embedding", "FLOAT[]", "A body's vector dotted with a garment's is the score.")

GARMENT_ATTRIBUTES = Table(
    "garment_attributes",
    "One row for each attribute that a garment's name or description mentions.",
    ("garment_id", "attribute"),
    (GARMENT_ID, CATEGORY, ATTRIBUTE),
)

GARMENT_FEATURES = Table(
    "garment_features",
    "One row for each garment but men's and children's: all that the recommenders know of it, and no wearer.",
    ("garment_id",),
    (
        GARMENT_ID,
        CATEGORY,
        Column("source", "VARCHAR", "The source that supplied it."),
        Column("style_id", "VARCHAR", "Shared by the colourways of one style."),
        Column("product_id", "VARCHAR", "Shared by the colourways that its source lists as one product."),
        Column("brand", "VARCHAR", "The source and the brand."),
        Column("text", "VARCHAR", "The description, without any note on a model."),
        Column("title", "VARCHAR", "The name alone."),
        Column("name", "VARCHAR", "The brand and the name."),
        Column("colour", "VARCHAR", "The colourway."),
        Column("listed", "VARCHAR", "The sizes and dimensions that its chart lists, as words."),
        Column(
            "cut",
            "DOUBLE[]",
            "Bust, waist, hips, length, sleeve and waist to hem at size 12, then the girths' differences.",
            unit="cm",
        ),
        Column("photo", "FLOAT[]", "The mean ResNet-50 features of its photos with no wearer."),
    ),
    published=False,
)

BODY_FEATURES = Table(
    "body_features",
    "One row for each body whose proportions are known: what the recommenders know of her.",
    ("body_id",),
    (
        BODY_ID,
        Column(
            "features",
            "DOUBLE[]",
            "Height, bust, waist and hips in cm, then how her betas differ from `typical_shape`.",
        ),
        CUP,
        Column("customer", "BOOLEAN", "True if she made purchases, and is shown wearing nothing."),
    ),
    personal=True,
)

TRAINING_PURCHASES = Table(
    "training_purchases",
    "One row for each customer whose proportions are known and each style that she bought.",
    ("category", "body_id", "style_id"),
    (
        CATEGORY,
        BODY_ID,
        Column("style_id", "VARCHAR", "The style."),
        Column("measurements", "DOUBLE[]", "Her height, bust, waist and hips.", unit="cm"),
        CUP,
        Column("size", "VARCHAR", "The source and its label of the size taken."),
        Column("fit", "VARCHAR", "How she says that the garment runs: small, fit or large."),
        Column("rating", "DOUBLE", "Her rating, from 1 to 5."),
        Column("returned", "BOOLEAN", "True if she returned every one that she bought."),
        Column("return_reason", "VARCHAR", "too_small, too_large or other."),
        Column("date", "DATE", "When she bought it."),
        Column("age", "INTEGER", "Her stated age.", unit="years"),
        Column("stated_shape", "VARCHAR", "Her stated shape, in lower case."),
    ),
    personal=True,
    published=False,
)

TYPICAL_SHAPE = Table(
    "typical_shape",
    "One row for each shape coefficient: its regression on height, bust, waist and hips.",
    ("coefficient",),
    (
        Column("coefficient", "INTEGER", "Its place among the betas, from 1."),
        Column("weights", "DOUBLE[]", "For height, bust, waist and hips in cm, and a constant."),
        Column("body_model", "VARCHAR", "The body model that the coefficient belongs to."),
    ),
    personal=True,
)

VERDICTS = Table(
    "verdicts",
    "One row for each question on which the judges reached a consensus, with the answer that they agreed.",
    (),
    (
        Column("form", "VARCHAR", "The form, as in `judgements`."),
        Column("from_study", "BOOLEAN", "True for a question on a study's form."),
        BODY_ID,
        Column("other_body_id", "VARCHAR", "The body compared with.", references="bodies.body_id"),
        GARMENT_ID,
        Column("better_id", "VARCHAR", "The garment that suits more.", references="garments.garment_id"),
        Column("worse_id", "VARCHAR", "The garment that suits less.", references="garments.garment_id"),
        Column("item", "VARCHAR", "The mannequin's height/bust/waist/hips in cm, or the `image_id` rated."),
        Column("answer", "VARCHAR", "The majority's: yes or no, versatile or specific."),
        Column("rating", "DOUBLE", "The mean rating of a style.", plausible=(1, 5)),
        Column("votes", "INTEGER", "How many votes were cast."),
    ),
    personal=True,
)

BODY_TYPES = Table(
    "body_types",
    "One row for each body and category that it wears, or with few wears that it buys: its k-means type.",
    ("category", "body_id"),
    (
        CATEGORY,
        BODY_ID,
        BODY_TYPE,
        Column("type_name", "VARCHAR", "The type's name, from its centre."),
    ),
    personal=True,
)

BODY_TYPE_CENTRES = Table(
    "body_type_centres",
    "One row for each body type of each category: its mean body.",
    ("category", "body_type"),
    (
        CATEGORY,
        BODY_TYPE,
        Column("type_name", "VARCHAR", "The type's name, from its centre."),
        Column("bodies", "INTEGER", "How many bodies have this type."),
        Column("height_cm", "DOUBLE", "Mean height.", unit="cm"),
        Column("bust_cm", "DOUBLE", "Mean bust.", unit="cm"),
        Column("waist_cm", "DOUBLE", "Mean waist.", unit="cm"),
        Column("hips_cm", "DOUBLE", "Mean hips.", unit="cm"),
        Column("betas", "FLOAT[]", "Mean shape coefficients, to draw the type's mannequin."),
    ),
    personal=True,
)

LABELS = Table(
    "labels",
    "One row for each worn garment and each body type that models for its source.",
    ("garment_id", "body_type"),
    (
        CATEGORY,
        BODY_TYPE,
        GARMENT_ID,
        Column("suits", "BOOLEAN", "Whether any body of the type wore the garment."),
        Column("wearers", "INTEGER", "How many bodies of the type wore it."),
    ),
)

BODY_EMBEDDINGS = Table(
    "body_embeddings",
    "One row for each method, category and body in `body_features`. Customers have only the served method.",
    ("method", "category", "body_id"),
    (METHOD, CATEGORY, BODY_ID, EMBEDDING),
    personal=True,
)

GARMENT_EMBEDDINGS = Table(
    "garment_embeddings",
    "One row for each method and garment, worn or not.",
    ("method", "garment_id"),
    (METHOD, CATEGORY, GARMENT_ID, EMBEDDING),
)

TRAINING_LOSSES = Table(
    "training_losses",
    "One row for each epoch of ViBE's training on a category's wears, or else on its purchases.",
    ("category", "epoch"),
    (
        CATEGORY,
        Column("epoch", "INTEGER", "The epoch, from 1."),
        Column("body_garment", "DOUBLE", "Margin loss over body-garment triplets."),
        Column("body_body", "DOUBLE", "Margin loss over body-body triplets; NULL on purchases."),
    ),
)

RECOMMENDATIONS = Table(
    "recommendations",
    "One row for each of a known body's best garments in a category, as recommend() ranks them.",
    ("body_id", "category", "rank"),
    (
        BODY_ID,
        CATEGORY,
        Column("rank", "INTEGER", "Place in the ranking, from 1."),
        GARMENT_ID,
        Column("score", "FLOAT", "The served model's score; higher suits better."),
        Column("size", "VARCHAR", "The advised size; NULL when it is not known, or is not made."),
        Column("available", "BOOLEAN", "False if her size is sold out or not made; NULL if it is not known."),
    ),
    personal=True,
)

EXPLANATIONS = Table(
    "explanations",
    "One row for each attribute that most or least suits a known body. For a customer, call explain_body().",
    ("body_id", "category", "attribute"),
    (
        BODY_ID,
        CATEGORY,
        ATTRIBUTE,
        Column("suitable", "BOOLEAN", "Whether the attribute raises this body's scores."),
        Column("rank", "INTEGER", "Place among the suitable, or the unsuitable, from 1."),
        Column("weight", "FLOAT", "What the attribute adds to a score, other attributes equal."),
    ),
    personal=True,
)

RECOMMENDER_EVALUATION = EVALUATION.part("recommender_evaluation")
CUSTOMER_EVALUATION = EVALUATION.part("customer_evaluation")

SERVED_MODELS = Table(
    "served_models",
    "One row for each category that has garments: the model that the macros use, and its status.",
    ("category",),
    (
        CATEGORY,
        Column("method", "VARCHAR", "The method that validated best; NULL with too little data."),
        Column("model_version", "VARCHAR", "A hash of the code, data and settings that trained it."),
        Column(
            "status",
            "VARCHAR",
            "passed (beat the controls), kept (an earlier model stays, since its successor "
            "failed), weak (none beat them) or untrained.",
        ),
        Column("note", "VARCHAR", "What a shopper should know, or what data is needed."),
        Column(
            "validation_auc",
            "DOUBLE",
            "Per-body AUC on held-out wearers and styles; NULL without enough wears.",
        ),
        Column("control_auc", "DOUBLE", "The better control's AUC on the same folds."),
        Column(
            "validation_swap_accuracy",
            "DOUBLE",
            "How often two held-out customers' purchases outscore the same two swapped; chance is 0.5.",
        ),
        Column("customers", "INTEGER", "How many customers it learned from."),
        Column("body_model", "VARCHAR", "The body model whose betas it takes."),
        Column(
            "low_cm",
            "DOUBLE[]",
            "In training: the 5th percentile of height, and the least bust, waist, hips, bust less waist "
            "and hips less waist. Each is rounded outwards, so that it is nobody's own.",
            unit="cm",
        ),
        Column("high_cm", "DOUBLE[]", "The 95th percentile, and the greatest, of the same.", unit="cm"),
    ),
    personal=True,
)

SERVED_LAYERS = Table(
    "served_layers",
    "One row for each unit of the small network by which SQL computes a body's vector.",
    ("category", "layer", "unit"),
    (
        CATEGORY,
        Column("layer", "INTEGER", "The layer, from 1 to at most 3."),
        Column("unit", "INTEGER", "The unit's place in its layer, from 1."),
        Column("weights", "DOUBLE[]", "One weight for each of the layer's inputs."),
        Column("bias", "DOUBLE", "Added to the weighted sum."),
        Column("activation", "VARCHAR", "linear, relu, softmax or unit (scaled to length one)."),
        Column("block", "INTEGER", "A softmax is taken, and a unit length set, within one block."),
    ),
    personal=True,
)

SERVED_GARMENTS = Table(
    "served_garments",
    "One row for each garment: its vector in the served model.",
    ("garment_id",),
    (GARMENT_ID, CATEGORY, EMBEDDING),
    personal=True,
)

SERVED_FIT_CHANCES = Table(
    "served_fit_chances",
    "One row for each garment, once customers have said how garments fit: what fit_chances() computes from.",
    ("garment_id",),
    (
        GARMENT_ID,
        CATEGORY,
        Column("reviews", "INTEGER", "How many customers said how its style fits."),
        Column("small_weights", "DOUBLE[]", "Dotted with a body's terms, the log odds of small against fit."),
        Column("large_weights", "DOUBLE[]", "The same for large against fit."),
    ),
    personal=True,
)

SERVED_POPULATION = Table(
    "served_population",
    "One row for each synthetic body and each category with a model: the body as the served model sees it.",
    ("category", "population_id"),
    (
        CATEGORY,
        Column("population_id", "INTEGER", "The body.", references="population.population_id"),
        EMBEDDING,
        Column("in_range", "BOOLEAN", "False if she is so far from the training bodies as to get a warning."),
    ),
    personal=True,
)

SERVED_ATTRIBUTES = Table(
    "served_attributes",
    "One row for each attribute of a category: its direction in the served model.",
    ("category", "attribute"),
    (
        CATEGORY,
        ATTRIBUTE,
        Column("embedding", "FLOAT[]", "Dotted with a body's vector, the attribute's weight."),
    ),
    personal=True,
)
