"""The mini-batch loop that every network on purchases is trained with."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from models.arrays import Floats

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

    def steps(self, purchases: int) -> int:
        return int(np.clip(self.passes * purchases // self.batch, 2 * CURVE_POINTS, self.most_steps))


def minimise(
    loss: Callable[[Tensor], Tensor],
    parameters: Iterable[nn.Parameter],
    rows: Tensor,
    schedule: Schedule,
    seed: int,
) -> Floats:
    """Minimise `loss`, a function of a random batch of `rows`. Returns the loss curve, (CURVE_POINTS,)."""
    steps = schedule.steps(len(rows))
    optimizer = torch.optim.AdamW(parameters, weight_decay=schedule.weight_decay, fused=True)
    rate = torch.optim.lr_scheduler.OneCycleLR(optimizer, schedule.learning_rate, steps, pct_start=0.1)
    draws = torch.randint(len(rows), (steps, schedule.batch), generator=torch.Generator().manual_seed(seed))
    losses = torch.zeros(steps, device=rows.device)
    for step, batch in enumerate(rows[draws.to(rows.device)]):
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
