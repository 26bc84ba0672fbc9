"""The paper's collaborative filtering baselines (supplement IV), with and without side information."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from models.arrays import Bools, Floats, Ints
from models.recommender.catalogue import Catalogue, Split
from models.recommender.network import Vectors
from models.recommender.stacked import (
    StackedLinear,
    TrainingPairs,
    columns,
    paper_body_map,
    paper_garment_inputs,
)

FACTORS, SIDE_FACTORS = 20, 5
AGNOSTIC_EPOCHS, AWARE_EPOCHS = 60, 80
DECAY, DECAY_BEFORE_END = 0.1, (20, 10)
WEIGHT_DECAY = 1e-4
STEPS_PER_EPOCH = 3
RATE = 1e-4 * 36_000 / STEPS_PER_EPOCH
"""The paper's learning rate is for one pair, and each step here covers a share of its 36,000 pairs."""
INITIAL_SD = 0.1


class _Factors(nn.Module):
    """The factors and bias of each body, or of each garment, and a projection of their features."""

    def __init__(self, runs: int, items: int, features: int, random: torch.Generator) -> None:
        super().__init__()
        self.factors = nn.Parameter(INITIAL_SD * torch.randn(runs, FACTORS, items, generator=random))
        self.bias = nn.Parameter(torch.zeros(runs, 1, items))
        self.projection = StackedLinear(runs, features, SIDE_FACTORS if features else 0, random)

    def forward(self, features: Tensor, batch: slice) -> tuple[Tensor, Tensor]:
        factors = torch.cat([self.factors[..., batch], self.projection(features[:, batch])], 1)
        return factors, self.bias[..., batch]

    def vectors(self, run: int, features: Floats, trained: Ints, seen: Bools) -> tuple[Floats, Floats]:
        """Each item's factors and bias. An item that the run never saw has only its projected features."""
        own = np.zeros((len(features), FACTORS + 1), np.float32)
        own[trained] = torch.cat([self.bias[run], self.factors[run]]).T.numpy(force=True) * seen[:, None]
        weight, bias = (values[run].numpy(force=True) for values in self.projection.parameters())
        return np.c_[own[:, 1:], features @ weight.T + bias.T], own[:, 0]


def train_collaborative(
    catalogue: Catalogue, splits: Sequence[Split], seed: int, device: torch.device, aware: bool
) -> list[Vectors]:
    """Matrix completion by SGD on the cross-entropy, one model for each split."""
    pairs = TrainingPairs.of(catalogue, splits, seed)
    weights, bias = paper_body_map(catalogue)
    width = None if aware else 0
    body_features: Floats = (catalogue.bodies @ weights.T + bias)[:, :width]
    garment_features = np.hstack(list(paper_garment_inputs(catalogue).values()))[:, :width]
    if not garment_features.size:
        body_features = body_features[:, :0]
    body_features, garment_features = _unit_scale(body_features), _unit_scale(garment_features)
    body_inputs = columns(body_features[pairs.bodies], device)
    garment_inputs = columns(garment_features[pairs.garments], device)

    random = torch.Generator().manual_seed(seed)
    users = _Factors(len(splits), len(pairs.bodies), len(body_inputs), random).to(device)
    items = _Factors(len(splits), len(pairs.garments), len(garment_inputs), random).to(device)
    overall = nn.Parameter(torch.zeros(len(splits), 1, 1, device=device))
    optimizer = torch.optim.SGD(
        [*users.parameters(), *items.parameters(), overall], RATE, weight_decay=WEIGHT_DECAY
    )
    batches = []
    for batch in pairs.batches(STEPS_PER_EPOCH):
        signs = pairs.signs[..., batch].to(device)
        shares = signs.abs() / signs.abs().sum((1, 2), keepdim=True).clamp(min=1)
        batches.append((batch, (signs > 0).float(), shares))

    epochs = AWARE_EPOCHS if aware else AGNOSTIC_EPOCHS
    for epoch in range(epochs):
        optimizer.param_groups[0]["lr"] = RATE * DECAY ** sum(epoch >= epochs - n for n in DECAY_BEFORE_END)
        for batch, suits, shares in batches:
            user, user_bias = users(body_inputs, slice(None))
            item, item_bias = items(garment_inputs, batch)
            logits = torch.baddbmm(user_bias.mT + overall + item_bias, user.mT, item)
            optimizer.zero_grad()
            torch.autograd.backward(binary_cross_entropy_with_logits(logits, suits, shares, reduction="sum"))
            optimizer.step()

    found = []
    for run, seen in enumerate(pairs.signs.numpy() != 0):
        user, user_bias = users.vectors(run, body_features, pairs.bodies, seen.any(1))
        item, item_bias = items.vectors(run, garment_features, pairs.garments, seen.any(0))
        found.append(
            Vectors(np.c_[user, user_bias, np.ones(len(user))], np.c_[item, np.ones(len(item)), item_bias])
        )
    return found


def _unit_scale(features: Floats) -> Floats:
    """Centred, with a mean square length of 4, at which the paper's rate neither stalls nor diverges."""
    centred = features - features.mean(0)
    return 2 * centred / max(np.sqrt(np.square(centred).sum(1).mean()), 1e-9)
