"""The mini-batch loop that every network on purchases is trained with."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from models.arrays import Floats, Ints

CURVE_POINTS = 50
"""The loss is recorded as its mean over each of this many equal stretches of the training."""


@dataclass(frozen=True)
class Schedule:
    """AdamW with one cycle of the learning rate."""

    batch: int
    passes: int
    """Over the purchases, within the limits on the steps."""
    most_steps: int
    """The networks have a few thousand weights and none for any one garment, so more data needs no more."""
    learning_rate: float
    weight_decay: float

    def batches(self, rows: Ints, seed: int) -> Ints:
        """(steps, batch): random draws from `rows`."""
        steps = np.clip(self.passes * len(rows) // self.batch, 2 * CURVE_POINTS, self.most_steps)
        return np.random.default_rng(seed).choice(rows, (steps, self.batch))


def within_strata(batches: Ints, strata: Ints, seed: int) -> Ints:
    """The batches drawn again, each from the stratum of its first row. strata: each row's, from 0."""
    counts, own = np.bincount(strata), strata[batches[:, :1]]
    offsets = np.random.default_rng(seed).integers(counts[own], size=batches.shape)
    return np.argsort(strata, kind="stable")[(np.cumsum(counts) - counts)[own] + offsets]


def minimise(
    loss: Callable[[Tensor], Tensor], network: nn.Module, batches: Ints, schedule: Schedule
) -> Floats:
    """Minimise `loss`, a function of one batch of rows. Returns the loss curve, (CURVE_POINTS,)."""
    device = next(network.parameters()).device
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=schedule.weight_decay, fused=True)
    rate = torch.optim.lr_scheduler.OneCycleLR(optimizer, schedule.learning_rate, len(batches), pct_start=0.1)
    losses = torch.zeros(len(batches), device=device)
    for step, batch in enumerate(torch.as_tensor(batches, device=device)):
        optimizer.zero_grad()
        value = loss(batch)
        torch.autograd.backward(value)
        optimizer.step()
        rate.step()
        losses[step] = value.detach()
    return np.array([stretch.mean() for stretch in np.array_split(losses.numpy(force=True), CURVE_POINTS)])


def perceptron(
    inputs: int, hidden: int, outputs: int, seed: int, start_at_zero: bool = False
) -> nn.Sequential:
    """Two linear layers with a ReLU between them. The global random state is left as it was."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        first, last = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)
    if start_at_zero:
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
    return nn.Sequential(first, nn.ReLU(), last)
