"""The paper's shape classifier: a DenseNet on the feature vector, zero-padded to a square."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from models.arrays import Floats, Ints
from models.style.training import BATCH_SIZE, train

STEM, GROWTH, LAYERS = 16, 8, 2  # a dense block's input channels, channels added per layer, and layers


def _convolution(channels: int, out: int, size: int) -> nn.Module:
    return nn.Sequential(nn.BatchNorm2d(channels), nn.ReLU(), nn.Conv2d(channels, out, size, padding="same"))


class DenseBlock(nn.Module):
    """Each layer reads the block's input and every earlier layer's output."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_convolution(STEM + GROWTH * i, GROWTH, 3) for i in range(LAYERS))

    def forward(self, maps: Tensor) -> Tensor:
        for layer in self.layers:
            maps = torch.cat([maps, layer(maps)], dim=1)
        return maps


def _densenet(side: int, classes: int) -> nn.Module:
    channels = STEM + GROWTH * LAYERS
    return nn.Sequential(
        nn.Conv2d(1, STEM, 3, padding="same"),
        DenseBlock(),
        _convolution(channels, STEM, 1),
        nn.AvgPool2d(2, ceil_mode=True),
        DenseBlock(),
        nn.ReLU(),
        # A cell's place says which measurement it is, so the maps are flattened and not averaged.
        nn.Flatten(),
        nn.Linear(channels * math.ceil(side / 2) ** 2, classes),
    )


def densenet_labels(features: Floats, labels: Ints, unseen: Floats, seed: int) -> Ints:
    """Train on encoded bodies (n, d) and their labels (n,), then predict labels for `unseen` (m, d)."""
    side = math.ceil(math.sqrt(features.shape[1]))
    known, queries = (
        pad(torch.from_numpy(rows), (0, side**2 - rows.shape[1])).view(-1, 1, side, side)
        for rows in (features, unseen)
    )
    targets = torch.from_numpy(labels)

    def loss(densenet: nn.Module) -> Tensor:
        rows = torch.randperm(len(labels))[:BATCH_SIZE]
        return cross_entropy(densenet(known[rows]), targets[rows])

    network = train(lambda: _densenet(side, int(labels.max()) + 1), loss, len(labels), seed)
    return network(queries).argmax(dim=1).numpy()
