"""ViBE (Hsiao and Grauman, 2020): bodies and garments embedded on the unit sphere by a triplet loss."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import torch
from scipy.linalg import block_diag
from torch import Tensor, nn
from torch.optim.lr_scheduler import MultiStepLR

from models.arrays import Floats
from models.recommender.catalogue import Catalogue, Split
from models.recommender.garments import BLOCK
from models.recommender.network import MEASURES, BodyRange, Layer, Model, Network
from models.recommender.settings import TrainingSettings
from models.recommender.stacked import (
    StackedLinear,
    TrainingPairs,
    columns,
    paper_body_map,
    paper_garment_inputs,
)

# Hidden and output widths of each projection (supplement III).
WIDTHS = {
    "attributes": (32, 8),
    "photos": (256, 8),
    "kernel": (32, 8),
    "measurements": (4, 4),
    "shape": (8, 4),
}
DIMENSIONS = 4
DECAY = 0.3
DECAY_AT = (100 / 180, 130 / 180)
"""After each of these shares of the epochs, the learning rate is multiplied by `DECAY` (section 4)."""
AGNOSTIC_RATE, AGNOSTIC_EPOCHS, AGNOSTIC_DECAY_AT = 0.05, 130 / 180, (70 / 130, 100 / 130)


@dataclass(frozen=True)
class Embedding(Model):
    losses: Floats
    """(epochs, 2): the body-garment loss and the body-body loss."""


class Tower(nn.Module):
    """A two-layer branch for each kind of input, then one layer from all branches to the unit sphere."""

    def __init__(self, runs: int, inputs: dict[str, int], random: torch.Generator) -> None:
        super().__init__()
        self.first = nn.ModuleList(StackedLinear(runs, n, WIDTHS[k][0], random) for k, n in inputs.items())
        self.second = nn.ModuleList(StackedLinear(runs, *WIDTHS[kind], random) for kind in inputs)
        self.last = StackedLinear(runs, sum(WIDTHS[kind][1] for kind in inputs), DIMENSIONS, random)

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        branches = zip(self.first, self.second, inputs, strict=True)
        projected = torch.cat(
            [second(first(values).relu_()).relu_() for first, second, values in branches], 1
        )
        points = self.last(projected)
        return points * points.square().sum(1, keepdim=True).add(1e-24).rsqrt()

    def layers(self, run: int, weights: Floats, bias: Floats) -> tuple[Layer, ...]:
        """One run's tower as served layers. The input scaling, `weights` and `bias`, joins the first."""
        found = []
        for side_by_side in cast("list[list[StackedLinear]]", [self.first, self.second, [self.last]]):
            matrices = [layer.weight[run].numpy(force=True) for layer in side_by_side]
            biases = [layer.bias[run, :, 0].numpy(force=True) for layer in side_by_side]
            found.append(
                Layer.of(block_diag(*matrices).astype(float), np.concatenate(biases).astype(float), "relu")
            )
        first, second, last = found
        folded = replace(first, weights=first.weights @ weights, bias=first.bias + first.weights @ bias)
        return folded, second, replace(last, activations=("unit",))


class MarginLoss:
    """ViBE's triplet loss (section 3.3), over every triplet at once.

    A triplet costs (D(a, p) - positive margin)+ + (negative margin - D(a, n))+. That is one term for each
    pair, so the mean over an anchor's triplets is a weighted sum over its pairs, and none is sampled.
    """

    def __init__(self, signs: Tensor, positive_margin: float, negative_margin: float) -> None:
        """signs: (runs, anchors, candidates), 1 for a positive, -1 for a negative and 0 for neither."""
        positives, negatives = ((signs == sign).sum(2, keepdim=True) for sign in (1, -1))
        anchors = (positives > 0) & (negatives > 0)
        triplet_share = torch.where(signs > 0, positives, negatives) * anchors.sum(1, keepdim=True)
        self.weights = signs * anchors / triplet_share.clamp(min=1)
        self.margins = torch.where(signs > 0, positive_margin, negative_margin)

    def __call__(self, anchors: Tensor, candidates: Tensor) -> Tensor:
        """(runs,): the loss between two sets of (runs, dimensions, items) unit vectors. D^2 = 2 - 2 a.c."""
        squares = torch.baddbmm(anchors.new_full((), 2), anchors.mT, candidates, alpha=-2)
        return ((squares.clamp(min=1e-6).sqrt() - self.margins) * self.weights).relu().sum((1, 2))


def train_vibe(
    catalogue: Catalogue,
    splits: Sequence[Split],
    settings: TrainingSettings,
    device: torch.device,
    without: Collection[str] = (),
    decay_at: Sequence[float] = DECAY_AT,
    inputs: Mapping[str, Floats] | None = None,
) -> list[Embedding]:
    """One model for each split.

    without: may name `body_loss`, a key of `WIDTHS`, or what `TrainingPairs` can omit.
    inputs: the garment tower's (garments, features) inputs by their key in `WIDTHS`, in place of the paper's.
    """
    pairs = TrainingPairs.of(catalogue, splits, settings.seed, without)
    weights, bias = paper_body_map(catalogue)
    rows = {"measurements": np.arange(MEASURES), "shape": np.arange(MEASURES, len(bias))}
    rows = {kind: numbers for kind, numbers in rows.items() if kind not in without}
    garments = {
        kind: x for kind, x in (inputs or paper_garment_inputs(catalogue)).items() if kind not in without
    }

    random = torch.Generator().manual_seed(settings.seed)
    body_tower = Tower(len(splits), {kind: len(numbers) for kind, numbers in rows.items()}, random).to(device)
    garment_tower = Tower(len(splits), {kind: x.shape[1] for kind, x in garments.items()}, random).to(device)
    bodies = catalogue.bodies[pairs.bodies] @ weights.T + bias
    margins = settings.positive_margin, settings.negative_margin
    body_inputs = [columns(bodies[:, numbers], device) for numbers in rows.values()]
    batches = [
        (
            [columns(values[pairs.garments[batch]], device) for values in garments.values()],
            MarginLoss(pairs.signs[:, :, batch].contiguous().to(device), *margins),
        )
        for batch in pairs.batches(settings.steps_per_epoch)
    ]
    body_signs = _body_signs(catalogue, splits, pairs) * ("body_loss" not in without)
    body_loss = MarginLoss(body_signs.to(device), *margins)

    parameters = [*body_tower.parameters(), *garment_tower.parameters()]
    optimizer = torch.optim.Adam(
        parameters, settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    schedule = MultiStepLR(optimizer, [round(share * settings.epochs) for share in decay_at], DECAY)
    losses = torch.zeros(settings.epochs, 2, len(splits), device=device)
    for epoch in range(settings.epochs):
        for garment_inputs, garment_loss in batches:
            body_points, garment_points = body_tower(body_inputs), garment_tower(garment_inputs)
            terms = [garment_loss(body_points, garment_points), body_loss(body_points, body_points)]
            optimizer.zero_grad()
            torch.autograd.backward([term.sum() for term in terms])
            optimizer.step()
            losses[epoch] += torch.stack(terms).detach() / len(batches)
        schedule.step()

    with torch.no_grad():
        blocks = [
            garment_tower([columns(values[at : at + BLOCK], device) for values in garments.values()]).cpu()
            for at in range(0, len(catalogue.garments), BLOCK)
        ]
    points, used = torch.cat(blocks, 2).mT.numpy(), np.concatenate(list(rows.values()))
    networks = [
        Network(
            BodyRange.of(catalogue.bodies[split.bodies]), body_tower.layers(run, weights[used], bias[used])
        )
        for run, split in enumerate(splits)
    ]
    return [
        Embedding(network(catalogue.bodies), points[run], network, losses[..., run].numpy(force=True))
        for run, network in enumerate(networks)
    ]


def train_agnostic(
    catalogue: Catalogue, splits: Sequence[Split], settings: TrainingSettings, device: torch.device
) -> list[Embedding]:
    """The paper's body-agnostic embedding: the same network, trained on the largest type alone."""
    schedule = {"learning_rate": AGNOSTIC_RATE, "epochs": round(AGNOSTIC_EPOCHS * settings.epochs)}
    settings = settings.model_copy(update=schedule)
    return train_vibe(catalogue, splits, settings, device, {"smaller_types"}, AGNOSTIC_DECAY_AT)


def _body_signs(catalogue: Catalogue, splits: Sequence[Split], pairs: TrainingPairs) -> Tensor:
    """(runs, bodies, bodies): 1 within a type, -1 across types, and 0 for herself or a held-out body."""
    types = catalogue.types[pairs.bodies]
    signs = np.where(types[:, None] == types, 1, -1) - np.eye(len(types))
    present = np.array([split.bodies[pairs.bodies] for split in splits])
    return torch.tensor(signs * present[:, :, None] * present[:, None], dtype=torch.float32)
