"""What every source yields: records, gathered in a snapshot. Lengths are in cm, and unknown is None.

A record type is a dataclass here with a list in `Snapshot`. Its stored table follows from its fields, and
a field of type `PersonKey` or `GarmentKey` is checked, turned into an id and erased with no further code.
"""

import datetime
from dataclasses import dataclass, field
from typing import Annotated, Literal

from warehouse.categories import Category

View = Literal["front", "side", "back"]
PhotoKind = Literal["photo", "silhouette"]
Basis = Literal["garment", "body"]
Audience = Literal["women", "men", "children", "unisex"]
Length = Literal["petite", "regular", "tall"]
Fit = Literal["small", "fit", "large"]
ReturnReason = Literal["too_small", "too_large", "other"]
PersonKey = Annotated[str, "person"]
GarmentKey = Annotated[str, "garment"]
# The other ways in which a field can hold a person. `PersonColumn` in schema.py says how each is erased.
JudgeName = Annotated[str, "judge"]
PhotoHash = Annotated[str, "photo"]
Quote = Annotated[str, "quote"]
Text = Annotated[str, "text"]


@dataclass(frozen=True, slots=True)
class Person:
    """One description of a person. Several may turn out to be the same body."""

    key: str
    name: str | None = None
    height_cm: float | None = None
    bust_cm: float | None = None
    waist_cm: float | None = None
    navel_cm: float | None = None
    hips_cm: float | None = None
    weight_kg: float | None = None
    bra_band: int | None = None
    cup: str | None = None
    stated_shape: str | None = None
    usual_size: str | None = None  # as she writes it, such as "US 8"
    age: int | None = None  # in years; somebody under 18 is never stored


def model_key(name: str | None, *measurements: float | None) -> str:
    """The key of a shop's model, whom only a first name and measurements tell apart."""
    stated = "-".join("?" if value is None else f"{value:g}" for value in measurements)
    return f"{(name or '').strip()}|{stated}"


@dataclass(frozen=True, slots=True)
class Garment:
    """One colourway of one style."""

    key: str
    category: Category
    style: str | None = None  # shared by colourways; None makes the garment a style of its own
    name: str | None = None
    brand: str | None = None
    colour: str | None = None
    description: Text | None = None
    price: float | None = None
    currency: str | None = None
    url: str | None = None
    in_stock: bool | None = None
    page: str | None = None  # the address that it was read from, for `gone` and `failed`
    # A hash of the page or row. New values under the same hash are a parser's fix, not a change.
    content_hash: str | None = None
    audience: Audience | None = None


@dataclass(frozen=True, slots=True)
class Size:
    """One cell of a size chart; with no dimension, a size that is offered but not charted."""

    garment: GarmentKey
    size: str
    dimension: str | None = None
    min_cm: float | None = None
    max_cm: float | None = None
    basis: Basis = "garment"
    in_stock: bool | None = None
    row: str | None = None  # the file and row, which `rejects` names if the garment is unknown
    sku: str | None = None
    length: Length | None = None


@dataclass(frozen=True, slots=True)
class Wear:
    """A person was shown wearing a garment."""

    person: PersonKey
    garment: GarmentKey
    size: str | None = None
    row: str | None = None


@dataclass(frozen=True, slots=True)
class Purchase:
    """A customer bought or rented a garment, which is named by its key, its SKU or both."""

    person: PersonKey
    garment: GarmentKey | None = None
    sku: str | None = None
    size: str | None = None
    date: datetime.date | None = None
    quantity: int = 1
    fit: Fit | None = None  # how she says that the garment runs
    rating: float | None = None  # from 1 to 5
    returned: bool | None = None
    return_reason: ReturnReason | None = None
    row: str | None = None


@dataclass(frozen=True, slots=True)
class Photo:
    """A file that is already in the photo store, and what it shows. Several records may share an origin."""

    origin: Quote
    sha256: PhotoHash
    person: PersonKey | None = None
    garment: GarmentKey | None = None
    category: Category | None = None
    view: View | None = None
    kind: PhotoKind = "photo"
    licence: str | None = None
    author: str | None = None


@dataclass(frozen=True, slots=True)
class Judgement:
    """One judge's answer to one question. People and garments are keys, or published ids."""

    form: str = "garment_pair"
    person: PersonKey | None = None
    better: GarmentKey | None = None
    worse: GarmentKey | None = None
    judge: JudgeName | None = None
    other_person: PersonKey | None = None
    garment: GarmentKey | None = None
    item: str | None = None
    answer: str | None = None
    from_study: bool = False
    row: str | None = None


@dataclass(frozen=True, slots=True)
class Reject:
    """Something that was left out, and why."""

    origin: Quote
    field: str | None
    value: Quote | None
    reason: Quote
    person: PersonKey | None = None  # the person whom it is about, so that `forget` erases it


@dataclass(frozen=True, slots=True)
class InputTable:
    """One of the user's tables and its number of data rows, so that a run can say what share it rejected."""

    label: str  # as in the origin "LABEL, row 7"
    row_count: int


@dataclass(slots=True)
class Traffic:
    """What one crawl cost."""

    pages: int = 0
    bytes: int = 0
    errors: int = 0


@dataclass(slots=True)
class Snapshot:
    """Everything that one read of a source found.

    `gone` and `failed` hold garment keys, `Garment.page` addresses, person keys or photo origins.
    A known garment that is missing here turns inactive if it is gone, or if the listing was complete and
    it has not failed. Otherwise it stays as it was. Either way it keeps its sizes, wears and photos.
    """

    people: list[Person] = field(default_factory=list)
    garments: list[Garment] = field(default_factory=list)
    sizes: list[Size] = field(default_factory=list)
    wears: list[Wear] = field(default_factory=list)
    photos: list[Photo] = field(default_factory=list)
    judgements: list[Judgement] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    purchases: list[Purchase] = field(default_factory=list)
    input_tables: list[InputTable] = field(default_factory=list)
    complete: bool = True
    # True for files, which state everything: a wear that they no longer list is deleted from the history.
    authoritative: bool = False
    gone: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)
    # Earlier versions of pages as today's parser reads them, matched to the history by `content_hash`.
    reread: list[Garment] = field(default_factory=list)
    # Read from the archive with no traffic, so it corrects the last crawl and says nothing of today.
    offline: bool = False
    traffic: Traffic = field(default_factory=Traffic)
