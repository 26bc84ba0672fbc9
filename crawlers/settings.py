"""The kinds of source that `dressform.toml` can name."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import Field, model_validator

from crawlers.context import SourceContext
from crawlers.importers.photo_downloads import is_url
from crawlers.source import InputFiles, Limits, Source
from crawlers.spiders.settings import Address, CelebritySource, ShopSource
from warehouse.categories import Category
from warehouse.records import Snapshot

__all__ = ["KEYED_KINDS", "KINDS", "FilesSource", "Limits", "ReleaseSource", "SourceSettings"]

_FILE_SETTINGS = ("products", "purchases", "people", "garments", "sizes", "wears", "photos", "judgements")


class ReleaseSource(Source, frozen=True):
    """The Birdsnest data that the ViBE authors published."""

    kind: Literal["vibe-release"] = Field(description="The ViBE authors' data.")
    path: str = Field(description="The release as a zip file, a folder or the URL of a zip file.")
    images: bool = Field(False, description="Download the photos that the release links to.")

    def read(self, context: SourceContext) -> Snapshot:
        from crawlers.importers.release import read_release

        return read_release(self, context)

    def input_files(self, root: Path) -> InputFiles:
        return InputFiles(archives=() if is_url(self.path) else (root / self.path,))


class FilesSource(Source, frozen=True):
    """Your shop's product export and your own tables. `book.xlsx#Sheet` names one sheet of a workbook."""

    keyed: ClassVar[bool] = True
    kind: Literal["files"] = Field(description="Your own export, tables and photos.")
    products: str | None = Field(
        None, description="Shopify's or WooCommerce's product CSV, or a Google Merchant feed, unedited."
    )
    purchases: str | None = Field(
        None,
        description="Columns: person, garment, sku, size, date, quantity, fit, rating, returned, "
        "return_reason, and any of `people` and `garments`.",
    )
    people: str | None = Field(
        None,
        description="Columns: person, height, bust, waist, navel, hips, weight, bra, shape, usual_size, age.",
    )
    garments: str | None = Field(
        None,
        description="Columns: garment, style, category, audience, name, brand, colour, description, price, "
        "currency, url, in_stock.",
    )
    sizes: str | None = Field(
        None, description="Columns: garment, size, bust, waist, hips, length, basis, sku, in_stock."
    )
    wears: str | None = Field(None, description="Columns: person, garment, size.")
    photos: str | None = Field(
        None,
        description="Columns: path, person, garment, category, view, kind, licence, author; "
        "or a folder of photos.",
    )
    judgements: str | None = Field(
        None,
        description="Columns: person, better, worse, judge; or a study's answers, as one file or "
        "a folder of them.",
    )
    columns: dict[str, str] = Field(
        {}, description="Your headings and the columns that they mean, with any unit; `none` ignores one."
    )
    categories: dict[str, Category | Literal["none"]] = Field(
        {}, description="Your kinds of garment and their categories, added to the usual ones; `none` rejects."
    )
    images: bool = Field(False, description="Download the photos that `products` links to.")
    url: Address | None = Field(
        None, description="Your shop's address, for links to the products of an export."
    )
    currency: str | None = Field(
        None, pattern="^[A-Z]{3}$", description="The ISO code for prices that have none."
    )

    @property
    def tables(self) -> dict[str, str]:
        """The paths that are set, by the name of their table."""
        return self.model_dump(include=set(_FILE_SETTINGS), exclude_none=True)

    def read(self, context: SourceContext) -> Snapshot:
        from crawlers.importers.tables.read import read_files

        return read_files(self, context)

    def input_files(self, root: Path) -> InputFiles:
        from crawlers.importers.tables.files import table_files

        found = {path for name, written in self.tables.items() for path in table_files(root, name, written)}
        return InputFiles(tuple(sorted(found)), photos=self.photos)

    @model_validator(mode="after")
    def _names_a_file(self) -> Self:
        if not self.tables:
            raise ValueError(f"set one of {', '.join(_FILE_SETTINGS)}")
        return self


SourceSettings = Annotated[
    ShopSource | CelebritySource | ReleaseSource | FilesSource, Field(discriminator="kind")
]
"""Every kind of source. To add one, subclass `Source` and name the class here."""

KINDS: dict[str, type[Source]] = {
    get_args(model.model_fields["kind"].annotation)[0]: model
    for model in get_args(get_args(SourceSettings)[0])
}
KEYED_KINDS = [kind for kind, model in KINDS.items() if model.keyed]
