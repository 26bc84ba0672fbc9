"""Size systems, the served size model, and what it shows about garments and customers."""

from dataclasses import replace

from warehouse.schema import Column, Table
from warehouse.tables.catalogue import LISTED_SIZES
from warehouse.tables.shared import EVALUATION

_GARMENT = Column("garment_id", "VARCHAR", "The garment.", references="garments.garment_id")
_BODY = Column("body_id", "VARCHAR", "The person.", references="bodies.body_id")
_CATEGORY = Column("category", "VARCHAR", "The garment category.")
_GIRTHS = ("bust", "waist", "hips")

STANDARD_SIZES = Table(
    "standard_sizes",
    "One row for each way to write a size of the standard charts: the body in the middle of that size.",
    ("spelling",),
    (
        Column("spelling", "VARCHAR", "The size in upper case and without spaces, such as US8 or XL."),
        *(Column(f"{girth}_cm", "DOUBLE", f"The standard body's {girth}.", unit="cm") for girth in _GIRTHS),
    ),
)

GARMENT_SIZES = replace(
    LISTED_SIZES,
    name="garment_sizes",
    published=True,
    columns=(
        *LISTED_SIZES.columns,
        Column(
            "size_system",
            "VARCHAR",
            "us, uk, au, eu (German), fr, it or jp; waist for jeans in inches; own for codes that are only "
            "ordered. NULL if it is not known, as for a letter where no setting names one.",
        ),
    ),
)

GARMENT_SYSTEMS = Table(
    "garment_systems",
    "One row for each women's garment: the size system of those of its labels that name none.",
    ("garment_id",),
    (
        _GARMENT,
        Column("size_system", "VARCHAR", "As in `garment_sizes`."),
        Column("scale", "VARCHAR", "Shared by the garments whose own size codes mean the same."),
        Column("choices", "VARCHAR", "The systems that its numbers could be in, if that is ambiguous."),
    ),
    published=False,
)

SERVED_SIZES = Table(
    "served_sizes",
    "One row for each garment, band of heights and size: the bodies for which it is advised. A body's row is "
    "the one whose `_to` edges hold her girths and her build, and whose `_from` edges do not.",
    ("garment_id", "height_from", "bust_from", "waist_from", "hips_from", "build_from"),
    (
        _GARMENT,
        _CATEGORY,
        Column("height_from", "SMALLINT", "The least height for this length.", unit="cm"),
        Column("height_to", "SMALLINT", "The height from which another length is advised.", unit="cm"),
        *(
            Column(f"{girth}_{end}", "FLOAT", f"{meaning} {girth}; 999 if it does not count.", unit="cm")
            for girth in (*_GIRTHS, "build")
            for end, meaning in (("from", "The lower edge of the"), ("to", "The upper edge of the"))
        ),
        *(
            Column(f"per_{name}", "FLOAT", f"The weight of {name} in her build.")
            for name in (*_GIRTHS, "height")
        ),
        Column("size", "VARCHAR", "The shop's label; NULL for bodies whose size is not made."),
        Column("sku", "VARCHAR", "The shop's stock-keeping unit for this size."),
        Column("available", "BOOLEAN", "False if the size is sold out or is not made."),
        Column("basis", "VARCHAR", "body chart, garment chart, standard chart, wears or purchases."),
        Column("smaller", "VARCHAR", "The size just below, if it is made."),
        Column("larger", "VARCHAR", "The size just above, if it is made."),
        Column(
            "noise_cm", "FLOAT", "The standard deviation of one woman's size between garments.", unit="cm"
        ),
        Column("personal_cm", "FLOAT", "That between women with the same measurements.", unit="cm"),
        Column("doubt", "FLOAT", "The share of the variance of estimated girths that shows in a size."),
        Column("reliability", "FLOAT", "Multiplies the model's chance of a size, to calibrate it."),
    ),
    personal=True,
)

SIZE_PROFILES = Table(
    "size_profiles",
    "One row for each stored person who can be given a size: her body, corrected by the sizes that she took.",
    ("body_id",),
    (
        _BODY,
        Column("height_cm", "DOUBLE", "Her height, or 165 if it is not known.", unit="cm"),
        *(Column(f"{girth}_cm", "DOUBLE", f"Her {girth}, plus `shift_cm`.", unit="cm") for girth in _GIRTHS),
        Column("shift_cm", "DOUBLE", "How much larger than her girths she dresses.", unit="cm"),
        Column("sizes_taken", "INTEGER", "How many wears and purchases that rests on."),
        Column("variance", "DOUBLE", "The variance of her overall girth, from what she stated.", unit="cm^2"),
        Column("variance_left", "DOUBLE", "The share of the doubt about her size that her history leaves."),
    ),
    personal=True,
)

SIZE_EXCEPTIONS = Table(
    "size_exceptions",
    "One row for each person and garment in which she took a size that her profile would not give her.",
    ("body_id", "garment_id"),
    (_BODY, _GARMENT, Column("shift_cm", "DOUBLE", "Added to her girths for this garment.", unit="cm")),
    personal=True,
)

GARMENT_SHIFTS = Table(
    "garment_shifts",
    "One row for each garment whose sizes were corrected: the shift of its brand and its style.",
    ("garment_id",),
    (
        _GARMENT,
        Column("shift_cm", "DOUBLE", "Added to its sizes' edges; below 0, it runs small.", unit="cm"),
        Column("shift_sd_cm", "DOUBLE", "The standard deviation of that shift.", unit="cm"),
        Column("step_cm", "DOUBLE", "The median width of its sizes.", unit="cm"),
    ),
    personal=True,
    published=False,
)

GARMENT_FIT = Table(
    "garment_fit",
    "One row for each garment of a served source that has purchases: how it runs, and whom it fits worst.",
    ("garment_id",),
    (
        _GARMENT,
        _CATEGORY,
        Column("name", "VARCHAR", "The product's name."),
        Column("brand", "VARCHAR", "The brand."),
        Column("purchases", "INTEGER", "How many purchases of its style the figures rest on."),
        Column(
            "runs_cm",
            "DOUBLE",
            "How much larger it is than the same size of the shop's average garment; below 0, it runs small. "
            "NULL if it has a body chart, and the shop too few customers to correct one.",
            unit="cm",
        ),
        Column("low_cm", "DOUBLE", "The lower end of the 95% interval of `runs_cm`.", unit="cm"),
        Column("high_cm", "DOUBLE", "The upper end of the 95% interval of `runs_cm`.", unit="cm"),
        Column("runs_sizes", "DOUBLE", "`runs_cm` in the garment's own sizes: at -1, take one size up."),
        Column("share_small", "DOUBLE", "The share of purchases called small, or returned as too small."),
        Column("share_large", "DOUBLE", "The share of purchases called large, or returned as too large."),
        Column(
            "fits_worst",
            "VARCHAR",
            "The third of customers whom it fits clearly worse than its other buyers: shorter, taller, "
            "smaller, larger, fuller bust or fuller hips. NULL if none stands out.",
        ),
        Column("worst_share", "DOUBLE", "The share of their purchases that were small or large."),
    ),
    personal=True,
)

SIZE_DEMAND = Table(
    "size_demand",
    "One row for each category and size: the share of customers who need it, against its share of the stock.",
    ("category", "size"),
    (
        _CATEGORY,
        Column("size", "VARCHAR", "The shop's label, or `not made` for those whom no garment fits."),
        Column("position", "INTEGER", "Its place among the category's sizes, from 1 for the smallest."),
        Column("customer_share", "DOUBLE", "The share of customers who need it, averaged over garments."),
        Column("stock_share", "DOUBLE", "Its share of all the sizes of all the garments that are in stock."),
        Column("shortfall", "DOUBLE", "`customer_share` minus `stock_share`: above 0, buy more of it."),
        Column("in_stock_share", "DOUBLE", "The share of garments that are in stock for those who need it."),
    ),
    personal=True,
)

SIZE_COVERAGE = Table(
    "size_coverage",
    "One row for each category and each body that coverage is measured on. See the view `body_coverage`.",
    ("category", "population_id", "body_id"),
    (
        _CATEGORY,
        Column("population_id", "INTEGER", "The synthetic body.", references="population.population_id"),
        replace(_BODY, meaning="The customer."),
        Column("in_range", "BOOLEAN", "False if she is so far from the training bodies as to get a warning."),
        Column("garments", "BIGINT", "Active garments in stock in the category."),
        Column("in_her_size", "BIGINT", "Those known to be available in her size."),
        Column("unavailable", "BIGINT", "Those known to be sold out or not made in her size."),
    ),
    personal=True,
)

SIZE_EVALUATION = EVALUATION.part("size_evaluation")
