"""Rankers that learn from purchases. Both read the same inputs, and differ in their network and their loss.

In a batch of purchases, each style's own buyer is its positive and the other customers are its negatives.
Popularity cancels out of that comparison, so what is learned is which bodies a style suits.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from models.arrays import Floats
from models.recommender.customers.buyers import WIDTH, Buyers
from models.recommender.customers.minibatches import Schedule, minimise, perceptron, within_strata
from models.recommender.customers.summaries import Whitening
from models.recommender.network import INPUTS, TRAITS, Activation, Layer, side_by_side
from models.recommender.vibe.embedding import MarginLoss

BODY_HIDDEN, GARMENT_HIDDEN, DIMENSIONS = 64, 64, 8
SOFTMAX_SCHEDULE = Schedule(batch=256, passes=10, most_steps=3000, learning_rate=5e-3, weight_decay=0.3)
TRIPLET_SCHEDULE = Schedule(batch=128, passes=3, most_steps=1000, learning_rate=0.01, weight_decay=0.3)
TRIPLET_MARGINS = (1.2, 1.6)
"""The positive and the negative margin. These and the schedules were chosen on validation customers."""
ONE_SIZE_EVERY = 4
"""In one batch of this many, all took one size, so that the model learns shape as well as size."""
CORRECTION_PURCHASES = 3000
"""With fewer, a correction to the mean buyer validates worse than none."""
BASELINE_BODIES = 1000
"""Customers over whom a style's mean odds are taken."""
SCORE_SCALE = 0.25
"""From log odds to the scale of a score from wears, which is a probability: the sigmoid's slope at zero."""


class Ranker(Protocol):
    def layers(self) -> tuple[Layer, ...]:
        """From a served network's inputs to a body's vector."""

    def style_vectors(self, buyers: Buyers) -> Floats:
        """(styles, dimensions). `buyers` may hold more purchases than the ranker was trained on."""


@dataclass(frozen=True)
class SoftmaxRanker:
    """`dressform` on purchases: score = z . (mean buyer) + f(z) . g(buyers) + appeal, in log odds.

    z is her whitened traits. The perceptrons f and g correct the first term, for instance where a
    style's sizes stop. They start at zero, and minimise the cross-entropy of picking its buyer from a batch.
    """

    whitening: Whitening
    body_tower: nn.Sequential
    garment_tower: nn.Sequential

    @classmethod
    def train(cls, buyers: Buyers, whitening: Whitening, seed: int, correct: bool = True) -> "SoftmaxRanker":
        inputs, device = _input_count(buyers), buyers.bodies.device
        body_tower = perceptron(WIDTH, BODY_HIDDEN, DIMENSIONS, seed).to(device)
        garment_tower = perceptron(inputs, GARMENT_HIDDEN, WIDTH + DIMENSIONS, seed, True).to(device)
        ranker = cls(whitening, body_tower, garment_tower)

        def loss(batch: Tensor) -> Tensor:
            bodies = buyers.bodies[batch]
            logits = ranker._garments(*buyers.without(batch)) @ torch.cat([bodies, body_tower(bodies)], 1).T
            # Another buyer of the style is among its inputs, so she is no fair negative.
            logits = logits.masked_fill(_same_style(buyers, batch).fill_diagonal_(False), -torch.inf)
            return -(logits.log_softmax(1).diagonal() * buyers.weights[batch]).mean()

        if correct and len(buyers.purchases) >= CORRECTION_PURCHASES:
            batches = SOFTMAX_SCHEDULE.batches(np.arange(len(buyers.purchases)), seed)
            batches[::ONE_SIZE_EVERY] = within_strata(
                batches[::ONE_SIZE_EVERY], buyers.purchases.size + 1, seed
            )
            minimise(loss, nn.ModuleList([body_tower, garment_tower]), batches, SOFTMAX_SCHEDULE)
        return ranker

    def _garments(self, mean_buyer: Tensor, inputs: Tensor) -> Tensor:
        correction: Tensor = self.garment_tower(inputs)
        return pad(mean_buyer, (0, DIMENSIONS)) + correction

    def layers(self) -> tuple[Layer, ...]:
        weights, bias = _input_map(self.whitening)
        whitened_and_one = Layer.of(np.pad(weights, [(0, 1), (0, 0)]), np.r_[bias, 1], "linear")
        return side_by_side(_served_layers(self.body_tower, self.whitening, "linear"), (whitened_and_one,))

    @torch.no_grad()
    def style_vectors(self, buyers: Buyers) -> Floats:
        vectors = self._garments(*buyers.of_styles())
        bodies = buyers.bodies[:: -(-len(buyers.bodies) // BASELINE_BODIES)]
        customers = torch.cat([bodies, self.body_tower(bodies)], 1)
        # The loss leaves each style's level free. It is set to give mean odds of 1 over the customers.
        levels = torch.cat([(block @ customers.T).logsumexp(1) for block in vectors.split(4096)])
        constant = buyers.appeal - levels.numpy(force=True) + np.log(len(bodies))
        linear, learned = np.split(vectors.numpy(force=True), [WIDTH], axis=1)
        return SCORE_SCALE * np.c_[learned, linear, constant]


@dataclass(frozen=True)
class TripletRanker:
    """ViBE on purchases: bodies and styles on the unit sphere, by its triplet loss in mini-batches.

    The score is their cosine, plus the style's appeal.
    """

    whitening: Whitening
    body_tower: nn.Sequential
    garment_tower: nn.Sequential
    losses: Floats

    @classmethod
    def train(cls, buyers: Buyers, whitening: Whitening, seed: int) -> "TripletRanker":
        inputs, device = _input_count(buyers), buyers.bodies.device
        body_tower = perceptron(WIDTH, BODY_HIDDEN, DIMENSIONS, seed).to(device)
        garment_tower = perceptron(inputs, GARMENT_HIDDEN, DIMENSIONS, seed).to(device)

        def loss(batch: Tensor) -> Tensor:
            bodies = normalize(body_tower(buyers.bodies[batch]))
            garments = normalize(garment_tower(buyers.without(batch)[1]))
            signs = (_same_style(buyers, batch).float() - 1).fill_diagonal_(1)
            return MarginLoss(signs[None], *TRIPLET_MARGINS)(garments.T[None], bodies.T[None])[0]

        # A triplet has no weight, so its positive is drawn from the liked purchases alone.
        batches = TRIPLET_SCHEDULE.batches(np.flatnonzero(buyers.purchases.liked), seed)
        losses = minimise(loss, nn.ModuleList([body_tower, garment_tower]), batches, TRIPLET_SCHEDULE)
        return cls(whitening, body_tower, garment_tower, losses)

    def layers(self) -> tuple[Layer, ...]:
        one = Layer.of(np.zeros((1, INPUTS)), np.ones(1), "linear")
        return side_by_side(_served_layers(self.body_tower, self.whitening, "unit"), (one,))

    @torch.no_grad()
    def style_vectors(self, buyers: Buyers) -> Floats:
        points = normalize(self.garment_tower(buyers.of_styles()[1])).numpy(force=True)
        return np.c_[points, SCORE_SCALE * buyers.appeal]


def _input_count(buyers: Buyers) -> int:
    return buyers.without(buyers.sums.groups.new_zeros(1))[1].shape[1]


def _same_style(buyers: Buyers, batch: Tensor) -> Tensor:
    styles = buyers.sums.groups[batch]
    return styles[:, None] == styles


def _input_map(whitening: Whitening) -> tuple[Floats, Floats]:
    """The (5, inputs) weights and the bias that whiten the traits among a served network's inputs."""
    weights = whitening.matrix.T @ np.eye(INPUTS)[TRAITS]
    return weights, -whitening.mean @ whitening.matrix


def _served_layers(tower: nn.Sequential, whitening: Whitening, last: Activation) -> tuple[Layer, ...]:
    first, first_bias, second, second_bias = (p.numpy(force=True).astype(float) for p in tower.parameters())
    weights, bias = _input_map(whitening)
    return Layer.of(first @ weights, first_bias + first @ bias, "relu"), Layer.of(second, second_bias, last)
