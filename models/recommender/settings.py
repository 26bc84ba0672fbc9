"""Settings for body types, training and evaluation."""

from pydantic import BaseModel, Field

MIN_WEARERS = 4
"""The fewest that are learned from: two types, each with one body for training and one for validation."""
MIN_STYLES = 10
"""The fewest that are learned from: two for each of five validation folds."""


class BodyTypeSettings(BaseModel, extra="forbid", frozen=True):
    """How the wearers of each category are grouped by shape."""

    types: int = Field(
        default=5, ge=2, le=20, description="Body types in each category; fewer when there are few bodies."
    )
    seed: int = Field(default=0, ge=0, description="Seed of k-means.")


class TrainingSettings(BaseModel, extra="forbid", frozen=True):
    """How the recommenders are trained, and which one is served."""

    seed: int = Field(default=0, ge=0, description="Seed of the validation folds and initial weights.")
    validation_folds: int = Field(
        default=5, ge=2, le=20, description="Held-out folds on which the served method is chosen."
    )
    min_gain: float = Field(
        default=0.01,
        ge=0,
        le=1,
        description="Per-body AUC, or swap accuracy on customers, by which a model must beat both controls "
        "to replace the served one.",
    )
    judgement_weight: float | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The share of a score that comes from people's judgements, and not from wears. "
        "Unset, it is as much as costs 0.005 of validation AUC on wears.",
    )
    landmarks: int = Field(
        default=1024,
        ge=16,
        le=8192,
        description="Styles that `dressform` compares each garment with. Up to this many, it is exact.",
    )
    epochs: int = Field(default=180, ge=1, description="Epochs of ViBE.")
    steps_per_epoch: int = Field(default=2, ge=1, le=64, description="Batches of garments in an epoch.")
    learning_rate: float = Field(default=0.003, gt=0, description="ViBE's first learning rate.")
    weight_decay: float = Field(default=0.01, ge=0, description="ViBE's weight decay.")
    positive_margin: float = Field(
        default=0.6, ge=0, le=2, description="ViBE pulls suited pairs to within this distance."
    )
    negative_margin: float = Field(
        default=1.0, ge=0, le=2, description="ViBE pushes other pairs to beyond this distance."
    )


class RecommendationSettings(BaseModel, extra="forbid", frozen=True):
    """What is stored for each known body."""

    top: int = Field(default=20, ge=1, le=1000, description="Garments stored for each body and category.")


class EvaluationSettings(BaseModel, extra="forbid", frozen=True):
    """How the methods are measured."""

    runs: int = Field(default=10, ge=1, le=100, description="Random splits, each with its own training.")
    ablations: bool = Field(default=True, description="Also train with one part left out at a time.")
    seed: int = Field(default=0, ge=0, description="Seed of the splits.")
