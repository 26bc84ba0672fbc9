"""Settings of the shape types and the style map."""

from typing import Literal

from pydantic import BaseModel, Field


class StyleSettings(BaseModel, extra="forbid", frozen=True):
    """The `[style]` section."""

    shape_types: int = Field(default=7, ge=2, le=50, description="About how many shape types to find.")
    features: Literal["auto", "handcrafted", "learned"] = Field(
        default="auto",
        description="What describes a garment: its colour and visual-word histograms "
        "(handcrafted), a network's embedding (learned), or whichever validates better (auto).",
    )
    dimensions: int = Field(
        default=64, ge=2, le=512, description="The most principal components of a photo to keep."
    )
    propagation: float = Field(
        default=0.5, ge=0, lt=1, description="The paper's alpha: higher values propagate features less."
    )
    selection: float = Field(
        default=0.5, gt=0, lt=1, description="The paper's beta: higher values keep more of the features."
    )
    min_posterior: float = Field(
        default=0.5, ge=0, lt=1, description="A photo represents a shape type only above this posterior."
    )
    min_lead: float = Field(
        default=0.15, ge=0, lt=1, description="That posterior must also exceed every other type's by this."
    )
    folds: int = Field(
        default=9, ge=2, le=20, description="Test folds. One more is for validation, so 9 gives 80/10/10."
    )
    seed: int = Field(default=0, ge=0, description="Seeds the samples, splits and networks.")
