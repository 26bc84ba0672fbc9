"""Tables that belong to no single step: the categories, and the tables that several stages add rows to."""

from warehouse.schema import Column, Table

GARMENT_CATEGORIES = Table(
    "categories",
    "One row per garment category.",
    key=("category",),
    columns=(
        Column("category", "VARCHAR", "The name that every other table and macro uses."),
        Column("heading", "VARCHAR", "The heading that pages put over a list of such garments."),
        Column("outfit_search", "VARCHAR", "The word that finds outfit photos; NULL if none are sought."),
        Column(
            "ease_cm",
            "DOUBLE[]",
            "How much larger than the body a woven garment is at bust, waist and hips; NULL if not covered.",
            unit="cm",
        ),
        Column("position", "INTEGER", "Its place in lists of categories."),
    ),
)

REJECTS = Table(
    "rejects",
    "One row per page, row, value or photo that was left out.",
    key=(),
    personal=True,
    columns=(
        Column("source", "VARCHAR", "The source that it came from."),
        Column("origin", "VARCHAR", "The URL, or the file and row, as the source gave it."),
        Column("field", "VARCHAR", "The field at fault; NULL when the whole record was left out."),
        Column("value", "VARCHAR", "The value as it was written."),
        Column("reason", "VARCHAR", "Why it was left out."),
    ),
)

EVALUATION = Table(
    "evaluation",
    "One row per measured figure, for every model version so far.",
    key=("model_version", "category", "method", "scenario", "split", "metric", "subset", "run"),
    columns=(
        Column("model_version", "VARCHAR", "Identifies the data and settings that were evaluated."),
        Column("category", "VARCHAR", "The garment category."),
        Column("method", "VARCHAR", "The method, baseline, control or ablation."),
        Column("scenario", "VARCHAR", "What was unseen in training, or the task."),
        Column("split", "VARCHAR", "How the data was divided between training and test."),
        Column("metric", "VARCHAR", "What was measured."),
        Column("run", "INTEGER", "The run or fold; NULL for a figure that sums them up."),
        Column("value", "DOUBLE", "The figure."),
        Column("subset", "VARCHAR", "The body type, shape or share of garments covered; NULL for all."),
        Column("low", "DOUBLE", "The lower end of the figure's 95% interval, where it has one."),
        Column("high", "DOUBLE", "The upper end of the figure's 95% interval, where it has one."),
        Column("is_current", "BOOLEAN", "True for the latest evaluation, false for history."),
        Column("evaluated_at", "TIMESTAMPTZ", "When this version was first evaluated.", timestamp=True),
    ),
)
