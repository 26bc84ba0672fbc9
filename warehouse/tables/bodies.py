"""Poses, meshes and bodies."""

from dataclasses import replace

from warehouse.schema import Column, Table

# Each measure of the mesh: its column's stem, unit, meaning, and the range that a real body keeps to.
_MEASURES = (
    ("height", "cm", "Standing height", (100, 230)),
    ("bust", "cm", "Girth at the fullest part of the bust", (50, 200)),
    ("waist", "cm", "Girth at the natural waist, where shops measure it", (35, 200)),
    ("navel", "cm", "Girth at the navel", (35, 220)),
    ("high_hip", "cm", "Girth at the top of the hip bones", (45, 220)),
    ("hips", "cm", "Girth at the fullest part of the seat", (50, 220)),
    ("thigh", "cm", "Girth at the top of the thigh", (20, 130)),
    ("upper_arm", "cm", "Girth halfway down the upper arm", (10, 80)),
    ("shoulder_width", "cm", "Straight distance between the shoulder points", (20, 60)),
    ("inseam", "cm", "From the crotch to the floor", (40, 120)),
    ("weight", "kg", "Weight, from the volume of the mesh", (20, 300)),
)

_BETAS = Column("betas", "FLOAT[]", "Ten shape coefficients of `body_model`, in standard deviations.")
_BODY_MODEL = Column(
    "body_model", "VARCHAR", "The body model's kind and checksum. Coefficients compare only within one."
)
_FFIT_SHAPE = Column(
    "ffit_shape",
    "VARCHAR",
    "The FFIT rules' name for the proportions: hourglass, bottom hourglass, top hourglass, spoon, "
    "triangle, inverted triangle or rectangle.",
)
_FITTED = tuple(
    Column(f"fitted_{stem}_{unit}", "DOUBLE", f"{meaning}, on the fitted body.", unit=unit, plausible=limits)
    for stem, unit, meaning, limits in _MEASURES
)
_UNCERTAINTIES = tuple(
    Column(
        f"fitted_{stem}_sd_{unit}",
        "DOUBLE",
        f"Uncertainty of `fitted_{stem}_{unit}`: one standard deviation.",
        unit=unit,
    )
    for stem, unit, _, _ in _MEASURES
)

POSES = Table(
    "poses",
    "One row per distinct photo or silhouette that may show a person.",
    ("sha256",),
    (
        Column("sha256", "VARCHAR", "The photo's content hash."),
        Column("status", "VARCHAR", "ok, no_person, several_people, cut_off or seated."),
        Column(
            "landmarks",
            "FLOAT[]",
            "BlazePose's 33 landmarks, each as x and y (shares of the width and height) and visibility.",
        ),
        Column("world", "FLOAT[]", "The same landmarks as x, y and z from between the hips.", unit="m"),
        Column("mask", "BLOB", "The person's pixels, as a one-bit PNG of the reduced photo."),
    ),
    personal=True,
    published=False,
)

BODY_MESHES = Table(
    "body_meshes",
    "One row per photo or silhouette and person linked to it, fitted by itself.",
    ("image_id", "body_id"),
    (
        Column("image_id", "VARCHAR", "The photo.", references="images.image_id"),
        Column("body_id", "VARCHAR", "Whom it shows; NULL if nobody is named.", references="people.body_id"),
        Column("sha256", "VARCHAR", "The content hash of the copy that was fitted: her best of this photo."),
        Column("kind", "VARCHAR", "photo or silhouette."),
        Column(
            "status",
            "VARCHAR",
            "ok, or why the photo feeds no body: no_person, several_people, cut_off, seated or poor_fit.",
        ),
        _BODY_MODEL,
        _BETAS,
        Column("pose", "FLOAT[]", "A rotation vector for each of SMPL's 24 joints.", unit="rad"),
        Column(
            "camera",
            "FLOAT[]",
            "The pelvis's x and y in the photo (in photo heights, from the top left), "
            "the log of the scale there (photo heights a metre), and 1 / distance (1/m).",
        ),
        Column(
            "ease",
            "FLOAT[]",
            "How far the outline stands off the head, chest, waist, hips, thighs, calves, feet, "
            "upper arms, forearms and hands.",
            unit="m",
        ),
        Column("mirrored", "BOOLEAN", "Whether the fit exchanged the pose network's left and right."),
        Column(
            "silhouette_iou",
            "DOUBLE",
            "Overlap of the unclothed mesh and the person's mask, as intersection over union.",
            plausible=(0, 1),
        ),
    ),
    personal=True,
)

BODIES = Table(
    "bodies",
    "One row per person: what she stated, and the body fitted to that and to her photos.",
    ("body_id",),
    (
        Column("body_id", "VARCHAR", "The person. It survives a new spelling or a re-measurement."),
        Column("source", "VARCHAR", "The source that describes her."),
        Column("name", "VARCHAR", "Her name, as the source gives it."),
        Column("height_cm", "DOUBLE", "Stated height.", unit="cm"),
        Column("bust_cm", "DOUBLE", "Stated bust.", unit="cm"),
        Column("waist_cm", "DOUBLE", "Stated natural waist.", unit="cm"),
        Column("navel_cm", "DOUBLE", "Stated girth at the navel.", unit="cm"),
        Column("hips_cm", "DOUBLE", "Stated hips.", unit="cm"),
        Column("weight_kg", "DOUBLE", "Stated weight.", unit="kg"),
        Column("bra_band", "INTEGER", "Stated bra band, as in US and UK sizes.", unit="in"),
        Column("cup", "VARCHAR", "Stated bra cup."),
        Column("cup_inches", "DOUBLE", "That cup as a number, with 1 for A and 4 for D.", unit="in"),
        Column("stated_shape", "VARCHAR", "The body shape that the source names."),
        Column("usual_size", "VARCHAR", "The size that she says she usually takes."),
        Column("age", "INTEGER", "Stated age.", unit="years"),
        Column("is_customer", "BOOLEAN", "Whether she is a shop's customer."),
        *_FITTED,
        *_UNCERTAINTIES,
        _BODY_MODEL,
        _BETAS,
        Column(
            "shape_from",
            "VARCHAR",
            "What the shape rests on: measurements, photos (with at most a height) or both. "
            "With neither it is NULL, like everything fitted.",
        ),
        Column("photo_count", "INTEGER", "How many distinct photos and silhouettes fed the shape."),
        Column(
            "girths_cm",
            "DOUBLE[]",
            "Her likeliest bust, waist and hips, from all that is known of her; NULL from a height alone.",
            unit="cm",
        ),
        Column(
            "girth_covariance",
            "DOUBLE[]",
            "The 3 x 3 covariance of `girths_cm`, row by row. It is 0 for a girth that she stated.",
            unit="cm^2",
        ),
        replace(_FFIT_SHAPE, meaning=f"{_FFIT_SHAPE.meaning} NULL unless each girth is known to 3 cm."),
        Column(
            "photos_contradict",
            "BOOLEAN",
            "Whether her photos show a body far from her stated girths or weight; NULL unless both exist.",
        ),
    ),
    personal=True,
)

SHOPPER_MODEL = Table(
    "shopper_model",
    "One row per observation of a woman's girths in cm: ln observed = intercept + per_height ln height + "
    "per_bust ln bust + per_waist ln waist + per_hips ln hips + Gaussian noise.",
    ("fact", "about"),
    (
        Column("fact", "VARCHAR", "What she may know, such as weight, bra or pear; `prior` needs nothing."),
        Column("about", "VARCHAR", "The measurement or proportion that this row of the fact is about."),
        Column("observed", "VARCHAR", "The quantity on the left, in cm or kg; NULL if the left is 0."),
        Column("words", "VARCHAR[]", "For a stated shape, the words that name it."),
        Column("intercept", "DOUBLE", "The constant term."),
        *(
            Column(f"per_{name}", "DOUBLE", f"The coefficient of ln {name}.")
            for name in ("height", "bust", "waist", "hips")
        ),
        Column("sd", "DOUBLE", "The noise's standard deviation; NULL if the caller gives it as `girth_sd`."),
        Column("correlation", "DOUBLE", "The correlation of the noise between the rows of one fact."),
    ),
)

POPULATION = Table(
    "population",
    "One row per synthetic body, drawn from the distribution of adult women in the United States.",
    ("population_id",),
    (
        Column("population_id", "INTEGER", "The draw's number."),
        *(
            Column(f"{stem}_{unit}", "DOUBLE", f"{meaning}.", unit=unit, plausible=limits)
            for stem, unit, meaning, limits in _MEASURES
        ),
        _BODY_MODEL,
        _BETAS,
        _FFIT_SHAPE,
    ),
)
