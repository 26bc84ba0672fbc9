"""The columns of each table that a `files` source reads, with the other headings that mean them."""

from crawlers.importers.tables.headings import Columns

_GARMENT_KEY = ("garment id", "sku", "product id", "product", "item id", "handle")


def _headings(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


_CUSTOMER_KEY = _headings(
    "customer id, customer, user id, client id, customer email, email, billing email, email (billing)"
)
_PERSON_KEY = ("person id", "body id", "model", *_CUSTOMER_KEY)
_STOCK: Columns = {
    "in_stock": _headings(
        "available, availability, stock status, stock, inventory, inventory quantity, is in stock, "
        "stock level, stock quantity, stock qty, inventory qty, quantity available, qty available, on hand, "
        "quantity on hand, qty on hand, stock on hand, bestand, lagerbestand, existencias, voorraad, estoque"
    ),
    "sold_out": ("out of stock", "discontinued"),
    "status": (),
}

BODY: Columns = {
    "height": ("stature", "feet", "ft"),
    "bust": ("chest",),
    "waist": (),
    "navel": (),
    "hips": ("hip",),
    "weight": (),
    "bra": ("bra size", "bust size"),
    "shape": ("body shape", "body type"),
    "usual_size": ("normal size", "dress size", "usually wears"),
    # These three keep minors and men out, so they are known in every language of the vocabulary.
    "age": _headings(
        "age (years), age (yrs), age in years, customer age, age range, age band, "
        "alter, âge, edad, età, leeftijd, idade"
    ),
    "born": _headings(
        "date of birth, birth date, birthday, dob, birth year, year of birth, geburtsdatum, geburtsjahr, "
        "date de naissance, fecha de nacimiento, data di nascita, geboortedatum, data de nascimento"
    ),
    "sex": _headings("gender, customer gender, geschlecht, sexe, sexo, sesso, geslacht"),
}
PEOPLE: Columns = {
    "person": ("person id", "id", "model", "name", *_CUSTOMER_KEY),
    "name": ("full name",),
    **BODY,
    "age": (*BODY["age"], "age group"),  # in an order, that heading may describe the garment
}

_PRODUCT: Columns = {
    "style": ("style id",),
    "category": ("type", "product type", "product category"),
    "audience": ("department",),
    "brand": ("vendor",),
    "colour": ("color",),
    "description": (),
    "price": (),
    "currency": (),
    "url": ("link",),
}
GARMENTS: Columns = {
    "garment": (*_GARMENT_KEY[:4], "id", *_GARMENT_KEY[4:]),
    "name": ("title", "product name"),
    **_PRODUCT,
    "gender": ("sex",),
    "age_group": (),
    **_STOCK,
    "in_stock": (*_STOCK["in_stock"], "quantity", "qty"),
}

DIMENSIONS: Columns = {
    "bust": ("chest",),
    "waist": (),
    "hips": ("hip",),
    "length": (),
    "sleeve": ("sleeve length",),
    "inseam": ("inside leg",),
    "underbust": (),
}
GIRTHS = ("bust", "waist", "hips", "underbust")
SIZES: Columns = {
    "garment": _GARMENT_KEY,
    "size": (),
    **DIMENSIONS,
    "flat_bust": ("flat chest", "pit to pit", "armpit to armpit"),
    "flat_waist": (),
    "flat_hips": ("flat hip",),
    **{
        f"{girth}_{end}": tuple(
            heading
            for name in (girth, *DIMENSIONS[girth])
            for heading in (f"{name} {end}", f"{end} {name}", f"{name} {word}")
        )
        for girth in GIRTHS
        for end, word in (("min", "from"), ("max", "to"))
    },
    "basis": (),
    "sku": ("variant sku",),
    **_STOCK,
    "in_stock": GARMENTS["in_stock"],
}

FEEDBACK: Columns = {
    "fit": ("fit feedback", "overall fit", "size fit"),
    "rating": ("stars", "review rating", "review score"),
    "returned": ("is returned", "return", "return status", "return date", "refunded"),
    "return_reason": ("reason for return",),
}
WEARS: Columns = {"person": _PERSON_KEY, "garment": _GARMENT_KEY, "size": ("size worn",), **FEEDBACK}

PURCHASES: Columns = {
    "person": ("person id", *_CUSTOMER_KEY, "body id"),
    "garment": tuple(heading for heading in (*_GARMENT_KEY, "item") if heading != "sku"),
    "sku": ("variant sku", "lineitem sku", "item sku", "product sku"),
    "size": ("size bought", "size ordered", "size purchased"),
    "date": ("order date", "purchase date", "created at", "ordered at", "review date"),
    "quantity": ("qty", "lineitem quantity"),
    **FEEDBACK,
    "status": ("order status", "financial status"),
    "cancelled": ("canceled", "cancelled at", "canceled at"),
    "person_name": ("customer name", "full name"),
    "garment_name": ("product name", "product title", "item name", "lineitem name"),
    "name": ("title",),
    **BODY,
    **_PRODUCT,
    "in_stock": _STOCK["in_stock"],
}

PHOTOS: Columns = {
    "path": ("file", "filename", "file path", "photo", "image", "url"),
    "person": _PERSON_KEY,
    "garment": _GARMENT_KEY,
    "category": (),
    "view": (),
    "kind": (),
    "licence": ("license",),
    "author": ("photographer",),
}

JUDGEMENTS: Columns = {
    "person": _PERSON_KEY,
    "better": ("better id",),
    "worse": ("worse id",),
    "judge": (),
    "form": (),
    "other_person": ("other body id",),
    "garment": _GARMENT_KEY,
    "item": (),
    "answer": (),
    "saved_at": (),
}

TABLES: dict[str, tuple[Columns, tuple[str, ...]]] = {
    "people": (PEOPLE, ()),
    "garments": (GARMENTS, ("garment",)),
    "sizes": (SIZES, ("garment", "size")),
    "wears": (WEARS, ("person", "garment")),
    "purchases": (PURCHASES, ("person",)),
    "photos": (PHOTOS, ("path",)),
    "judgements": (JUDGEMENTS, ()),
}
"""By the name of its setting: each table's columns, and those that it must have."""
