"""ViBE with all that `dressform` reads of a garment, so that the two are compared as methods."""

from collections.abc import Sequence

import numpy as np
import torch
from sklearn.decomposition import PCA

from models.arrays import Floats
from models.recommender.catalogue import Catalogue, Split
from models.recommender.settings import TrainingSettings
from models.recommender.vibe.embedding import Embedding, train_vibe

# The best of a random search on the release's validation folds: python -m benchmarks.vibe_tuning
COMPONENTS, INPUT_LENGTH, EPOCH_SHARE = 128, 10.0, 120 / 180
"""Principal components of the kernel features, their root mean square length, and the share of the epochs."""
TUNED = {"learning_rate": 0.01, "weight_decay": 0.01, "positive_margin": 0.6, "negative_margin": 1.0}


def train_same_inputs(
    catalogue: Catalogue,
    features: Floats,
    splits: Sequence[Split],
    settings: TrainingSettings,
    device: torch.device,
) -> list[Embedding]:
    """features: (garments, landmarks), the kernel features of text, names, colours, charts and photos."""
    tuned = settings.model_copy(update=TUNED | {"epochs": max(1, round(EPOCH_SHARE * settings.epochs))})
    return train_vibe(
        catalogue, splits, tuned, device, inputs={"kernel": INPUT_LENGTH * components(features, COMPONENTS)}
    )


def components(features: Floats, count: int) -> Floats:
    """(garments, count): the leading principal components, with a root mean square length of 1."""
    count = min(count, *features.shape)
    with np.errstate(invalid="ignore"):  # garments that are all alike have no variance to share out
        scores = PCA(count, svd_solver="covariance_eigh").fit_transform(features)
    return scores / max(np.sqrt(np.square(scores).sum(1).mean()), 1e-9)
