"""The kinds of source that `dressform.toml` can name."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from crawlers.source import Limits, Source
from crawlers.spiders.settings import CelebritySource, ShopSource

__all__ = ["FilesSource", "Limits", "ReleaseSource", "SourceSettings"]


class ReleaseSource(Source, frozen=True):
    """The Birdsnest data that the ViBE authors published."""

    kind: Literal["vibe-release"] = Field(description="The ViBE authors' data.")
    path: str = Field(description="The release as a zip file, a folder or the URL of a zip file.")
    images: bool = Field(False, description="Download the photos that the release links to.")


class FilesSource(Source, frozen=True):
    """Your own tables, as CSV, Excel or Parquet. `book.xlsx#Sheet` names one sheet."""

    kind: Literal["files"] = Field(description="Your own tables and photos.")
    people: str | None = Field(
        None, description="Columns: person, height, bust, waist, navel, hips, weight, bra, shape."
    )
    garments: str | None = Field(
        None,
        description="Columns: garment, style, category, name, brand, colour, description, price, "
        "currency, url, in_stock.",
    )
    sizes: str | None = Field(
        None, description="Columns: garment, size, bust, waist, hips, length, basis, in_stock."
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

    @property
    def tables(self) -> dict[str, str]:
        """The paths that are set, by the name of their table."""
        return self.model_dump(exclude={"kind", *Source.model_fields}, exclude_none=True)

    @model_validator(mode="after")
    def _names_a_file(self) -> Self:
        if not self.tables:
            raise ValueError("set one of people, garments, sizes, wears, photos and judgements")
        return self


SourceSettings = Annotated[
    ShopSource | CelebritySource | ReleaseSource | FilesSource, Field(discriminator="kind")
]
