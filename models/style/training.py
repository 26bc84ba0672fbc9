"""The training loop that the shape classifier and ACMR share."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

Network = TypeVar("Network", bound=nn.Module)

BATCH_SIZE = 128
EPOCHS = 25
STEPS = (50, 400)  # minimum and maximum: both networks are small, and converge within these
LEARNING_RATE = 0.01  # at the first step; it falls linearly to a twentieth


def train(build: Callable[[], Network], loss: Callable[[Network], Tensor], rows: int, seed: int) -> Network:
    """Build a network and minimise `loss`, which draws a batch of the rows. Torch's seed is restored."""
    steps = int(np.clip(EPOCHS * rows // BATCH_SIZE, *STEPS))
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        network = build()
        optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, weight_decay=1e-4, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, steps)
        for _ in range(steps):
            optimiser.zero_grad()
            loss(network).backward()
            optimiser.step()
            schedule.step()
    return network.eval().requires_grad_(False)
