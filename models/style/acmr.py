"""Adversarial cross-modal retrieval (Wang and others, 2017): the style map's baseline.

The networks are so small that a step costs mostly overhead, so every fold's network trains at once,
each in its own slice of stacked weights. No weight is shared between folds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize, one_hot

from models.arrays import Floats, Ints
from models.style.training import BATCH_SIZE, train

HIDDEN, EMBEDDING = 64, 16
MARGIN = 0.5  # of the triplet loss, in cosine similarity
ADVERSARY_WEIGHT = 0.1  # how strongly the projectors work against the modality classifier


@dataclass(frozen=True)
class Fold:
    """Training garments with their wearers and shape types (from 0), row for row, and the test garments."""

    garments: Floats
    bodies: Floats
    labels: Ints
    test_garments: Floats


class _Linear(nn.Module):
    """One linear layer for each fold: (folds, rows, inputs) to (folds, rows, outputs)."""

    def __init__(self, folds: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter((2 * torch.rand(folds, inputs, outputs) - 1) / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(folds, 1, outputs))

    def forward(self, rows: Tensor) -> Tensor:
        return torch.baddbmm(self.bias, rows, self.weight)


def _projector(folds: int, width: int) -> nn.Module:
    # With tanh in place of the ReLU this baseline is clearly weaker.
    return nn.Sequential(
        _Linear(folds, width, HIDDEN), nn.ReLU(), _Linear(folds, HIDDEN, EMBEDDING), nn.Tanh()
    )


class Acmr(nn.Module):
    """Embeds garments and bodies in one space that separates shape types, but not garments from bodies."""

    def __init__(self, folds: int, garment_width: int, body_width: int, types: int) -> None:
        super().__init__()
        self.garment, self.body = _projector(folds, garment_width), _projector(folds, body_width)
        self.label = _Linear(folds, EMBEDDING, types)
        self.modality = nn.Sequential(
            _Linear(folds, EMBEDDING, EMBEDDING), nn.ReLU(), _Linear(folds, EMBEDDING, 1)
        )

    def loss(self, garments: Tensor, bodies: Tensor, labels: Tensor) -> Tensor:
        """Label + cross-modal triplet + adversarial loss, summed over folds. Inputs: (folds, rows, ...)."""
        folds, rows = labels.shape
        both = torch.cat([self.garment(garments), self.body(bodies)], dim=1)
        label = cross_entropy(self.label(both).mT, labels.repeat(1, 2))

        worn, wearer = normalize(both, dim=2).chunk(2, dim=1)
        cosine, threshold = worn @ wearer.mT, (worn * wearer).sum(dim=2, keepdim=True) - MARGIN
        is_negative = (labels[:, :, None] != labels[:, None]).float()
        hinge = ((cosine - threshold).relu() + (cosine - threshold.mT).relu()) * is_negative
        triplet = (hinge.sum(dim=(1, 2)) / is_negative.sum(dim=(1, 2)).clamp(min=1)).mean()

        # Gradient reversal: one step trains the modality classifier, and trains the projectors to fool it.
        reversed_ = (1 + ADVERSARY_WEIGHT) * both.detach() - ADVERSARY_WEIGHT * both
        is_body = torch.arange(2.0).repeat_interleave(rows).expand(folds, -1)
        modality = binary_cross_entropy_with_logits(self.modality(reversed_)[..., 0], is_body)
        return folds * (label + triplet + modality)


def acmr_scores(folds: Sequence[Fold], seed: int) -> list[Floats]:
    """For each fold, the cosines (test garments, training types) to each type's mean body embedding."""
    garments = _pad_and_stack([fold.garments for fold in folds])
    bodies = _pad_and_stack([fold.bodies for fold in folds])
    labels = _pad_and_stack([fold.labels[:, None] for fold in folds])[..., 0]
    counts = torch.tensor([len(fold.labels) for fold in folds])[:, None]
    each, batch, types = (
        torch.arange(len(folds))[:, None],
        min(BATCH_SIZE, labels.shape[1]),
        int(labels.max()) + 1,
    )

    def loss(acmr: Acmr) -> Tensor:
        rows = (torch.rand(len(folds), batch, dtype=torch.float64) * counts).long()
        return acmr.loss(garments[each, rows], bodies[each, rows], labels[each, rows])

    acmr = train(
        lambda: Acmr(len(folds), garments.shape[2], bodies.shape[2], types), loss, labels.shape[1], seed
    )
    members = one_hot(labels, types).float() * (torch.arange(labels.shape[1]) < counts)[..., None]
    centres = normalize(members.mT @ normalize(acmr.body(bodies), dim=2), dim=2)
    cosines = (
        normalize(acmr.garment(_pad_and_stack([fold.test_garments for fold in folds])), dim=2) @ centres.mT
    )
    return [
        cosine[: len(fold.test_garments), np.unique(fold.labels)]
        for fold, cosine in zip(folds, cosines.numpy(), strict=True)
    ]


def _pad_and_stack(arrays: Sequence[Floats | Ints]) -> Tensor:
    """Matrices of different shapes as one tensor, padded with zeros."""
    shape = np.max([array.shape for array in arrays], axis=0)
    return torch.from_numpy(np.stack([np.pad(a, [(0, gap) for gap in shape - a.shape]) for a in arrays]))
