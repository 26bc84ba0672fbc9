"""Training several runs at once, each with weights of its own, as one batched computation."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from models.arrays import Floats, Ints, sample_indices
from models.recommender.body_types import type_scale
from models.recommender.catalogue import Catalogue, Split
from models.recommender.network import MEASURES

# A larger catalogue is sampled. That is a million pairs for networks of a few thousand weights.
MAX_BODIES, MAX_GARMENTS = 256, 4096


@dataclass(frozen=True)
class TrainingPairs:
    """The bodies and garments that the runs train on, shuffled, and each run's labels for them."""

    bodies: Ints
    garments: Ints
    signs: Tensor
    """(runs, bodies, garments): 1 if it suits her, -1 if not, and 0 if unknown or held out."""

    @classmethod
    def of(
        cls, catalogue: Catalogue, splits: Sequence[Split], seed: int, without: Collection[str] = ()
    ) -> "TrainingPairs":
        """`without` may name `propagation`, or `smaller_types` to keep only the largest body type."""
        propagate, wearers = "propagation" not in without, catalogue.types >= 0
        if "smaller_types" in without:
            wearers = catalogue.types == np.bincount(catalogue.types[wearers]).argmax()
        bodies = sample_indices(wearers, MAX_BODIES, seed)
        garments = sample_indices(catalogue.labels.known.sum(0) > 0, MAX_GARMENTS, seed)
        signs = []
        for split in splits:
            labels, rows = catalogue.labels_in(split), np.ix_(catalogue.types[bodies], garments)
            suits = labels.suits[rows] if propagate else catalogue.wears[bodies][:, garments].toarray() > 0
            signs.append(np.where(suits, 1, -1) * (labels.known[rows] & split.bodies[bodies, None]))
        return cls(bodies, garments, torch.tensor(np.array(signs), dtype=torch.float32))

    def batches(self, count: int) -> list[slice]:
        edges = np.unique(np.linspace(0, len(self.garments), count + 1).astype(int))
        return [slice(start, end) for start, end in pairwise(edges)]


class StackedLinear(nn.Module):
    """A linear layer for each run, on (runs, inputs, items), or on (inputs, items) that all runs share."""

    def __init__(self, runs: int, inputs: int, outputs: int, random: torch.Generator) -> None:
        super().__init__()
        bound = max(inputs, 1) ** -0.5  # as nn.Linear starts
        weight = torch.empty(runs, outputs, inputs).uniform_(-bound, bound, generator=random)
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(torch.empty(runs, outputs, 1).uniform_(-bound, bound, generator=random))

    def forward(self, values: Tensor) -> Tensor:
        if values.dim() == 3:
            return torch.baddbmm(self.bias, self.weight, values)
        stacked = torch.addmm(self.bias.flatten(0, 1), self.weight.flatten(0, 1), values)
        return stacked.unflatten(0, self.weight.shape[:2])


def paper_body_map(catalogue: Catalogue) -> tuple[Floats, Floats]:
    """The weights and bias that turn a body into the paper's input: standardised measurements, and betas."""
    wearers = catalogue.bodies[catalogue.types >= 0]
    weights = np.diag(1 / type_scale(wearers))
    weights[MEASURES:] = np.c_[catalogue.typical_betas[:MEASURES].T, np.eye(len(weights) - MEASURES)]
    return weights, -weights @ wearers.mean(0)


def paper_garment_inputs(catalogue: Catalogue) -> dict[str, Floats]:
    """Binary attributes, and photo features scaled to the same mean length. Photos may be absent."""
    photos = catalogue.garments.photo_components
    if not photos.size:
        return {"attributes": catalogue.garments.words}
    length = np.sqrt(np.square(photos).sum(1).mean() / max(catalogue.garments.words.sum(1).mean(), 1))
    return {"attributes": catalogue.garments.words, "photos": photos / length}


def columns(rows: Floats, device: torch.device) -> Tensor:
    """(items, numbers) as a (numbers, items) tensor, the layout in which narrow layers run fastest."""
    return torch.tensor(np.ascontiguousarray(rows.T), dtype=torch.float32, device=device)
