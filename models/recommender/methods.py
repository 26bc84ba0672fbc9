"""Every method, baseline, control and ablation that learns from wears, behind one interface."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from models.arrays import Bools
from models.recommender.baselines.collaborative import train_collaborative
from models.recommender.catalogue import Catalogue, Split
from models.recommender.kernel.features import judged_features, wear_features
from models.recommender.kernel.model import Features, train_kernel
from models.recommender.network import Model, Vectors
from models.recommender.settings import TrainingSettings
from models.recommender.vibe.embedding import Embedding, train_agnostic, train_vibe
from models.recommender.vibe.same_inputs import train_same_inputs

CONTROLS = ("body_only", "garment_only")
METHODS = (
    "dressform",
    *CONTROLS,
    "vibe",
    "vibe_same_inputs",
    "agnostic_embedding",
    "aware_cf",
    "agnostic_cf",
)

Trained = tuple[str, Sequence[Vectors]]
"""A method's name, and its model for each split."""


@dataclass(frozen=True)
class Methods:
    catalogue: Catalogue
    settings: TrainingSettings
    device: torch.device
    features: Features
    """They depend on whether a garment was worn but never on who wore it, so all splits share them."""

    @classmethod
    def of(cls, catalogue: Catalogue, settings: TrainingSettings, device: torch.device) -> "Methods":
        wear, judged = (make(catalogue, settings.landmarks) for make in (wear_features, judged_features))
        return cls(catalogue, settings, device, Features(wear, judged))

    def dressform(self, splits: Sequence[Split]) -> list[Model]:
        return [train_kernel(self.catalogue, self.features, split, self.settings) for split in splits]

    def vibe(self, splits: Sequence[Split]) -> list[Embedding]:
        return train_vibe(self.catalogue, splits, self.settings, self.device)

    def vibe_same_inputs(self, splits: Sequence[Split]) -> list[Embedding]:
        return train_same_inputs(self.catalogue, self.features.wear, splits, self.settings, self.device)

    def controls(self, splits: Sequence[Split], models: Sequence[Model]) -> Iterator[Trained]:
        """`dressform` with every garment replaced by the mean garment, or every body by the mean body."""
        body_only, garment_only = [], []
        for split, model in zip(splits, models, strict=True):
            bodies, garments = np.ones((len(model.bodies), 1)), np.ones((len(model.garments), 1))
            mean_garment = model.garments[split.garments].mean(0)
            body_only.append(Vectors(model.bodies @ mean_garment[:, None], garments))
            garment_only.append(Vectors(bodies, model.garments @ model.bodies[split.bodies].mean(0)[:, None]))
        return zip(CONTROLS, (body_only, garment_only), strict=True)

    def all(self, splits: Sequence[Split]) -> Iterator[Trained]:
        models = self.dressform(splits)
        yield "dressform", models
        yield from self.controls(splits, models)
        yield "vibe", self.vibe(splits)
        yield "vibe_same_inputs", self.vibe_same_inputs(splits)
        yield "agnostic_embedding", train_agnostic(self.catalogue, splits, self.settings, self.device)
        for name, aware in (("aware_cf", True), ("agnostic_cf", False)):
            yield name, train_collaborative(self.catalogue, splits, self.settings.seed, self.device, aware)

    def ablations(self) -> list[tuple[str, str]]:
        """Each method and a part to leave out of it. A part that the data lacks anyway is skipped."""
        photos = ["photos"] if self.catalogue.garments.photos.size else []
        judgements = ["judgements"] if len(self.catalogue.pairs) else []
        read = ["text", "names", "colour", "chart", "listed_sizes", *photos]
        parts = {
            "dressform": [*read, "propagation", *judgements],
            "vibe": ["body_loss", "propagation", "shape", *photos, *(["attributes"] if photos else [])],
        }
        return [(method, part) for method, own in parts.items() for part in own]

    def ablated(self, splits: Sequence[Split]) -> Iterator[Trained]:
        for method, part in self.ablations():
            yield f"{method}_without_{part}", self._without(method, part, splits)

    def count(self, ablations: bool) -> int:
        return len(METHODS) + ablations * len(self.ablations())

    def _without(self, method: str, part: str, splits: Sequence[Split]) -> Sequence[Model]:
        catalogue, settings = self.catalogue, self.settings
        if method == "vibe":
            return train_vibe(catalogue, splits, settings, self.device, {part})
        if part == "propagation":
            return [
                train_kernel(catalogue, self.features, split, settings, propagate=False) for split in splits
            ]
        if part == "judgements":
            return self.unjudged().dressform(splits)
        omitted = {"cut", "listed_sizes"} if part == "chart" else {part}
        wear = wear_features(catalogue, settings.landmarks, omitted)
        return replace(self, features=replace(self.features, wear=wear)).dressform(splits)

    def unjudged(self) -> "Methods":
        """The same methods, trained on wears alone."""
        return self.on_pairs(np.zeros(len(self.catalogue.pairs), bool))

    def on_pairs(self, kept: Bools) -> "Methods":
        return replace(self, catalogue=replace(self.catalogue, pairs=self.catalogue.pairs[kept]))
