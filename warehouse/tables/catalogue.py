"""What the sources hold, under ids that stay the same from run to run."""

from warehouse.categories import CATEGORY_CHOICES
from warehouse.schema import Column, Table
from warehouse.tables.shared import REJECTS

_SOURCE = Column("source", "VARCHAR", "The source that supplied it.", references="sources.source")
_BODY = Column("body_id", "VARCHAR", "The person.", references="people.body_id")
_GARMENT = Column("garment_id", "VARCHAR", "The garment.", references="garments.garment_id")
_SIZE_RANK = Column(
    "size_rank",
    "DOUBLE",
    "Orders a garment's sizes: the label's number, with S as 10, M as 12, L as 14 and so on.",
)
_SEEN = (
    Column("first_seen", "TIMESTAMPTZ", "When its source first showed it.", timestamp=True),
    Column("last_seen", "TIMESTAMPTZ", "When its source last showed it.", timestamp=True),
)
STATED = (
    Column("height_cm", "DOUBLE", "Height, as stated.", unit="cm"),
    Column("bust_cm", "DOUBLE", "Bust, as stated.", unit="cm"),
    Column("waist_cm", "DOUBLE", "The narrowest waist, as stated.", unit="cm"),
    Column("navel_cm", "DOUBLE", "The waist at the navel, as stated.", unit="cm"),
    Column("hips_cm", "DOUBLE", "Hips, as stated.", unit="cm"),
    Column("weight_kg", "DOUBLE", "Weight, as stated.", unit="kg"),
    Column("bra_band", "INTEGER", "The bra's band, in US and UK sizing.", unit="inches"),
    Column("cup", "VARCHAR", "The bra's cup, in upper case."),
    Column("stated_shape", "VARCHAR", "The body shape, in the source's words."),
)
TRACKED = (
    Column("category", "VARCHAR", f"{CATEGORY_CHOICES}."),
    Column("name", "VARCHAR", "The product's name."),
    Column("brand", "VARCHAR", "The brand."),
    Column("colour", "VARCHAR", "The colourway, in the source's words."),
    Column("description", "VARCHAR", "The product's description."),
    Column("price", "DOUBLE", "The price, in `currency`."),
    Column("currency", "VARCHAR", "The price's currency, as an ISO 4217 code."),
    Column("in_stock", "BOOLEAN", "Whether any size is in stock; NULL when the source does not say."),
    Column("active", "BOOLEAN", "False once its source no longer offers it."),
)

SOURCES = Table(
    "sources",
    "One row per source that this home has ever read.",
    key=("source",),
    columns=(
        Column("source", "VARCHAR", "The source's name in dressform.toml."),
        Column("kind", "VARCHAR", "shop, celebrities, vibe-release or files."),
        Column("role", "VARCHAR", "`serve`, or `train` if its garments are never recommended."),
        Column("synthetic", "BOOLEAN", "True for generated data."),
        Column("configured", "BOOLEAN", "False once it is gone from dressform.toml."),
    ),
)

PEOPLE = Table(
    "people",
    "One row per person, with the latest that the sources state about her.",
    key=("body_id",),
    personal=True,
    columns=(
        Column("body_id", "VARCHAR", "The person's id, which survives new spellings and measurements."),
        _SOURCE,
        Column("name", "VARCHAR", "Her name; NULL for an unnamed model or customer."),
        *STATED,
        Column("usual_size", "VARCHAR", "The size that she usually wears, as she writes it."),
        Column("age", "INTEGER", "Her age, as stated.", unit="years"),
        Column("is_customer", "BOOLEAN", "True for a customer of a source that has purchases."),
    ),
)

BODY_ALIASES = Table(
    "body_aliases",
    "One row per way that a source has described a person.",
    key=("source", "source_key"),
    personal=True,
    columns=(
        _SOURCE,
        Column("source_key", "VARCHAR", "A file's `person` cell, or a model's name and measurements."),
        Column("alias_id", "VARCHAR", "Names this description in aliases.csv."),
        _BODY,
    ),
)

GARMENTS = Table(
    "garments",
    "One row per colourway that a source has ever offered.",
    key=("garment_id",),
    columns=(
        Column("garment_id", "VARCHAR", "A hash of the source and its key."),
        _SOURCE,
        Column("source_key", "VARCHAR", "The source's own key for it."),
        Column("style_id", "VARCHAR", "Shared by the colourways of one design, however often it is listed."),
        Column("product_id", "VARCHAR", "Shared by the colourways that the source lists as one product."),
        *TRACKED[:-2],
        Column("url", "VARCHAR", "The product's page."),
        TRACKED[-2],
        *_SEEN,
        TRACKED[-1],
        Column("audience", "VARCHAR", "women, men, children or unisex; NULL when the source does not say."),
    ),
)

LISTED_SIZES = Table(
    "listed_sizes",
    "One row per garment, size and charted dimension.",
    key=("garment_id", "size", "dimension", "basis"),
    published=False,  # `garment_sizes` is this with each label's size system.
    columns=(
        _GARMENT,
        Column("size", "VARCHAR", "The size's label, as the source writes it."),
        _SIZE_RANK,
        Column(
            "dimension",
            "VARCHAR",
            "bust, waist, hips, length, sleeve and so on; NULL for a size that is offered but not charted.",
        ),
        Column("min_cm", "DOUBLE", "The measurement, or the low end of its range.", unit="cm"),
        Column("max_cm", "DOUBLE", "The measurement, or the high end of its range.", unit="cm"),
        Column("basis", "VARCHAR", "What the chart measures: the `garment`, or the `body` that it fits."),
        Column("in_stock", "BOOLEAN", "Whether this size is in stock; NULL when the source does not say."),
        Column("sku", "VARCHAR", "The shop's stock-keeping unit for this size."),
        Column("length", "VARCHAR", "petite, regular or tall; NULL when the source does not say."),
    ),
)

GARMENT_HISTORY = Table(
    "garment_history",
    "One row per garment and period in which nothing about it changed.",
    key=("garment_id", "valid_from"),
    columns=(
        _GARMENT,
        Column("valid_from", "TIMESTAMPTZ", "When this state was first seen, inclusive.", timestamp=True),
        Column("valid_to", "TIMESTAMPTZ", "When it ended, exclusive; NULL while it holds.", timestamp=True),
        *TRACKED,
        Column("changed", "VARCHAR[]", "The columns that differ from the row before; empty in the first."),
        Column("sizes_in_stock", "VARCHAR[]", "The sizes in stock; NULL when the source does not say."),
    ),
)

WEARS = Table(
    "wears",
    "One row per person and garment that she was shown wearing, apart from men's and children's garments.",
    key=("body_id", "garment_id"),
    personal=True,
    columns=(
        _BODY,
        _GARMENT,
        Column("size", "VARCHAR", "The size worn, as the source writes it."),
        _SIZE_RANK,
        *_SEEN,
    ),
)

PURCHASES = Table(
    "purchases",
    "One row per purchase.",
    key=("purchase_id",),
    personal=True,
    columns=(
        Column(
            "purchase_id",
            "VARCHAR",
            "A hash of the source, the customer, the garment, its size and the date.",
        ),
        _SOURCE,
        _BODY,
        _GARMENT,
        Column("sku", "VARCHAR", "The stock-keeping unit, as the source writes it."),
        Column("size", "VARCHAR", "The size bought, as the source writes it, or else that of the SKU."),
        Column("date", "DATE", "When it was bought."),
        Column("quantity", "INTEGER", "How many were bought."),
        Column("fit", "VARCHAR", "How she says that the garment runs: small, fit or large."),
        Column("rating", "DOUBLE", "Her rating, from 1 to 5.", plausible=(1, 5)),
        Column("returned", "BOOLEAN", "Whether she returned it; NULL when the source does not say."),
        Column("return_reason", "VARCHAR", "too_small, too_large or other."),
    ),
)

JUDGEMENTS = Table(
    "judgements",
    "One row per vote: one judge's answer to one question.",
    key=(),
    personal=True,
    columns=(
        _SOURCE,
        Column(
            "form", "VARCHAR", "garment_pair, body_similarity, versatility, self_evaluation or style_rating."
        ),
        Column("judge", "VARCHAR", "Who answered; NULL for an answer that was agreed beforehand."),
        _BODY,
        Column("other_body_id", "VARCHAR", "The person compared with.", references="people.body_id"),
        _GARMENT,
        Column("better_id", "VARCHAR", "The garment that suits more.", references="garments.garment_id"),
        Column("worse_id", "VARCHAR", "The garment that suits less.", references="garments.garment_id"),
        Column("item", "VARCHAR", "The mannequin chosen, or the `image_id` rated."),
        Column("answer", "VARCHAR", "yes or no, versatile or specific, or a rating from 1 to 5."),
        Column("from_study", "BOOLEAN", "True for a vote cast on a study's form."),
    ),
)

PHOTO_FILES = Table(
    "photo_files",
    "One row per file or URL that a source gave as a photo, before it is decoded.",
    key=("image_id",),
    personal=True,
    published=False,
    columns=(
        Column("image_id", "VARCHAR", "A hash of the source and the origin."),
        _SOURCE,
        Column("origin", "VARCHAR", "The URL or path, as the source gave it."),
        Column("sha256", "VARCHAR", "The hash of the file's bytes, and its name in the store."),
        Column("licence", "VARCHAR", "The licence that the source states."),
        Column("author", "VARCHAR", "The author that the source credits."),
    ),
)

IMAGE_LINKS = Table(
    "image_links",
    "One row per photo and what it shows. A photo can serve several garments.",
    key=("image_id", "garment_id", "body_id", "category"),
    personal=True,
    columns=(
        Column("image_id", "VARCHAR", "The photo.", references="photo_files.image_id"),
        _GARMENT,
        _BODY,
        Column("category", "VARCHAR", "The garment's category, or the one that an outfit photo shows."),
        Column("view", "VARCHAR", "front, side or back; NULL when the source does not say."),
        Column("kind", "VARCHAR", "photo or silhouette."),
    ),
)

CRAWL_RUNS = Table(
    "crawl_runs",
    "One row per time that a source was read.",
    key=("source", "started_at"),
    columns=(
        _SOURCE,
        Column("started_at", "TIMESTAMPTZ", "When it began.", timestamp=True),
        Column("finished_at", "TIMESTAMPTZ", "When it ended.", timestamp=True),
        Column("status", "VARCHAR", "accepted, refused (it lost too much) or failed (it could not be read)."),
        Column("message", "VARCHAR", "Why it was not accepted, or the loss that was accepted."),
        Column("pages", "BIGINT", "Pages asked for."),
        Column("bytes", "BIGINT", "Bytes received."),
        Column("new", "BIGINT", "Garments seen for the first time."),
        Column("changed", "BIGINT", "Garments that changed, if only in the stock of one size, or came back."),
        Column("gone", "BIGINT", "Garments that turned inactive."),
        Column("errors", "BIGINT", "Requests that failed."),
        Column("garments", "BIGINT", "Garments read."),
        Column("rejects", "BIGINT", "Pages, rows and values left out."),
    ),
)

CATALOGUE_REJECTS = REJECTS.part("catalogue_rejects")
