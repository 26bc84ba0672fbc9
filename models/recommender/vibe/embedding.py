"""ViBE (Hsiao and Grauman, 2020): bodies and garments on one sphere, trained on every triplet."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import torch
from scipy.linalg import block_diag
from torch import Tensor, nn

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
WIDTHS = {"attributes": (32, 8), "photos": (256, 8), "measurements": (4, 4), "shape": (8, 4)}
DIMENSIONS = 4
DECAY = 0.3
DECAY_AT = (100 / 180, 130 / 180)
"""The shares of the epochs after which the learning rate decays (section 4)."""
AGNOSTIC_RATE, AGNOSTIC_EPOCHS, AGNOSTIC_DECAY_AT = 0.05, 130 / 180, (70 / 130, 100 / 130)


@dataclass(frozen=True)
class Embedding(Model):
    losses: Floats
    """(epochs, 2): the body-garment loss and the body-body loss."""


class Tower(nn.Module):
    """A two-layer projection of each kind of input, and one layer from them all to the sphere."""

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
        """One run's tower as plain layers, with the linear map that makes its inputs folded in."""
        found = []
        for side_by_side in cast("list[list[StackedLinear]]", [self.first, self.second, [self.last]]):
            matrices = [layer.weight[run].numpy(force=True) for layer in side_by_side]
            biases = [layer.bias[run, :, 0].numpy(force=True) for layer in side_by_side]
            layer_bias = np.concatenate(biases).astype(float)
            found.append(
                Layer(block_diag(*matrices).astype(float), layer_bias, "relu", np.zeros(len(layer_bias), int))
            )
        first, second, last = found
        folded = replace(first, weights=first.weights @ weights, bias=first.bias + first.weights @ bias)
        return folded, second, replace(last, activation="unit")


class MarginLoss:
    """ViBE's triplet loss (section 3.3), over every triplet at once.

    A triplet costs (D(a, p) - positive margin)+ + (negative margin - D(a, n))+. That is one term for each
    pair, so the mean over an anchor's triplets is a weighted sum over its pairs, and none is sampled.
    """

    def __init__(self, signs: Tensor, settings: TrainingSettings) -> None:
        """signs: (runs, anchors, candidates), 1 for a positive, -1 for a negative and 0 for neither."""
        positives, negatives = ((signs == sign).sum(2, keepdim=True) for sign in (1, -1))
        anchors = (positives > 0) & (negatives > 0)
        triplet_share = torch.where(signs > 0, positives, negatives) * anchors.sum(1, keepdim=True)
        self.weights = signs * anchors / triplet_share.clamp(min=1)
        self.margins = torch.where(signs > 0, settings.positive_margin, settings.negative_margin)

    @torch.no_grad()
    def __call__(self, anchors: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each run's loss, and its gradients for both sets of (runs, dimensions, items) unit vectors."""
        two = anchors.new_full((), 2)
        distances = torch.baddbmm(two, anchors.mT, candidates, alpha=-2).clamp_(min=1e-6).sqrt_()
        costs = (distances - self.margins).mul_(self.weights).relu_()
        losses = costs.sum((1, 2))
        # D is the root of 2 - 2 a.c, so a pair that costs something pulls with -weight / D.
        pulls = costs.sign_().mul_(self.weights).div_(distances)
        return losses, -(candidates @ pulls.mT), -(anchors @ pulls)


def train_vibe(
    catalogue: Catalogue,
    splits: Sequence[Split],
    settings: TrainingSettings,
    device: torch.device,
    without: Collection[str] = (),
    decay_at: Sequence[float] = DECAY_AT,
) -> list[Embedding]:
    """One model per split. `without` names `body_loss`, a key of `WIDTHS`, or what `TrainingPairs` omits."""
    pairs = TrainingPairs.of(catalogue, splits, settings.seed, without)
    weights, bias = paper_body_map(catalogue)
    rows = {"measurements": np.arange(MEASURES), "shape": np.arange(MEASURES, len(bias))}
    rows = {kind: numbers for kind, numbers in rows.items() if kind not in without}
    garments = {
        kind: values for kind, values in paper_garment_inputs(catalogue).items() if kind not in without
    }

    random = torch.Generator().manual_seed(settings.seed)
    body_tower = Tower(len(splits), {kind: len(numbers) for kind, numbers in rows.items()}, random).to(device)
    garment_tower = Tower(len(splits), {k: values.shape[1] for k, values in garments.items()}, random).to(
        device
    )
    bodies = catalogue.bodies[pairs.bodies] @ weights.T + bias
    body_inputs = [columns(bodies[:, numbers], device) for numbers in rows.values()]
    batches = [
        (
            [columns(values[pairs.garments[batch]], device) for values in garments.values()],
            MarginLoss(pairs.signs[:, :, batch].contiguous().to(device), settings),
        )
        for batch in pairs.batches(settings.steps_per_epoch)
    ]
    body_signs = _body_signs(catalogue, splits, pairs) * ("body_loss" not in without)
    body_loss = MarginLoss(body_signs.to(device), settings)

    parameters = [*body_tower.parameters(), *garment_tower.parameters()]
    optimizer = torch.optim.Adam(
        parameters, settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    losses = torch.zeros(settings.epochs, 2, len(splits), device=device)
    for epoch in range(settings.epochs):
        decays = sum(epoch >= round(share * settings.epochs) for share in decay_at)
        optimizer.param_groups[0]["lr"] = settings.learning_rate * DECAY**decays
        for garment_inputs, garment_loss in batches:
            body_points, garment_points = body_tower(body_inputs), garment_tower(garment_inputs)
            to_garments, on_bodies, on_garments = garment_loss(body_points, garment_points)
            to_bodies, on_anchors, on_others = body_loss(body_points, body_points)
            optimizer.zero_grad()
            torch.autograd.backward(
                [body_points, garment_points], [on_bodies + on_anchors + on_others, on_garments]
            )
            optimizer.step()
            losses[epoch] += torch.stack([to_garments, to_bodies]) / len(batches)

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
    own = settings.model_copy(update=schedule)
    return train_vibe(catalogue, splits, own, device, {"smaller_types"}, AGNOSTIC_DECAY_AT)


def _body_signs(catalogue: Catalogue, splits: Sequence[Split], pairs: TrainingPairs) -> Tensor:
    types = catalogue.types[pairs.bodies]
    signs = np.where(types[:, None] == types, 1, -1) - np.eye(len(types))
    present = np.array([split.bodies[pairs.bodies] for split in splits])
    return torch.tensor(signs * present[:, :, None] * present[:, None], dtype=torch.float32)
