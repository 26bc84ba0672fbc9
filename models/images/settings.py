"""The `[images]` section of the settings."""

from pathlib import Path

from pydantic import Field

from models.paths import WithPaths


class ImageSettings(WithPaths, frozen=True):
    """How photos are deduplicated, described and checked."""

    weights: Path | None = Field(
        default=None,
        description="A folder with one subfolder for each network (`resnet-50`, "
        "`siglip-base-patch16-224`), for machines with no network. Unset, they are downloaded once.",
    )
    near_duplicates: bool = Field(
        default=True,
        description="Group edited copies of a photo with it. Identical files are always grouped.",
    )
    category_threshold: float = Field(
        default=0.2,
        ge=0,
        le=1,
        description="An outfit photo is left out when its score for the category that was "
        "searched for is below this.",
    )
