"""The base class of every kind of source, and the limits on the size of its input."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, BeforeValidator, Field, field_validator

if TYPE_CHECKING:
    from crawlers.context import SourceContext
    from warehouse.records import Snapshot

MEGABYTE = 10**6

SizeSystem = Annotated[
    Literal["us", "uk", "au", "eu", "fr", "it", "jp", "own"],
    BeforeValidator(lambda name: name.lower() if isinstance(name, str) else name),
]


class Limits(BaseModel, extra="forbid", frozen=True):
    """Input past these limits is refused before it is read."""

    page_mb: float = Field(10, gt=0, description="Largest page, in MB after decompression.")
    photo_mb: float = Field(50, gt=0, description="Largest photo file, in MB.")
    photo_megapixels: float = Field(100, gt=0, description="Largest photo, in megapixels.")
    archive_gb: float = Field(
        10, gt=0, description="Most that a zip archive or an Excel workbook may unpack to, in GB."
    )
    sitemap_depth: int = Field(5, ge=1, description="Deepest nesting of sitemap indexes.")

    @property
    def page_bytes(self) -> int:
        return round(self.page_mb * MEGABYTE)

    @property
    def photo_bytes(self) -> int:
        return round(self.photo_mb * MEGABYTE)

    @property
    def archive_bytes(self) -> int:
        return round(self.archive_gb * 1000 * MEGABYTE)


class InputFiles(NamedTuple):
    """The user's own files that a source reads. `forget` lists those that hold a person, and edits none."""

    tables: tuple[Path, ...] = ()  # searched row by row
    archives: tuple[Path, ...] = ()  # listed whole
    photos: str | None = None  # the setting that names its photos


class Source(BaseModel, extra="forbid", frozen=True):
    """One entry under `[sources]`. Each kind is a subclass with a `kind`, its own settings and `read`."""

    dagster_kind: ClassVar[str] = "file"  # the icon on its asset in the Dagster UI
    # True if its keys say who is who, so that two of its people are never merged by name or measurements.
    keyed: ClassVar[bool] = False

    role: Literal["serve", "train"] = Field(
        "serve", description="With `train`, its garments teach the model but are never recommended."
    )
    schedule: str | None = Field(
        None, description="When to read it again, as a cron expression such as `0 3 * * 1`."
    )
    timezone: str = Field("UTC", description="The schedule's time zone, such as `Australia/Sydney`.")
    attempts: int = Field(3, ge=1, description="Tries in one run, while its site is down.")
    retry_wait: float = Field(5, ge=0, description="Seconds before the second try. Each later wait doubles.")
    synthetic: bool = Field(
        False, description="Marks generated data, which is labelled wherever it is shown."
    )
    size_system: SizeSystem | None = Field(
        None,
        description="The system of its size labels; `eu` is German. With `own`, the labels are only ordered, "
        "and their scale is learned from wears and purchases. Unset, it is inferred for each brand.",
    )
    size_systems: dict[str, SizeSystem] = Field(
        {}, description="The size system of each brand whose labels differ from the rest."
    )

    def read(self, context: "SourceContext") -> "Snapshot":
        """All that the source holds now. Import its reader in here, so that loading settings stays fast."""
        raise NotImplementedError

    def input_files(self, root: Path) -> InputFiles:
        return InputFiles()

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"'{name}' is not a time zone such as Australia/Sydney") from None
        return name
