"""ResNet-50 as 53 convolutions, with each batch normalisation folded into the one before it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

BLOCKS = (3, 4, 6, 3)  # in each of the four stages
MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]) * 255, torch.tensor([0.229, 0.224, 0.225]) * 255
STEM = "stem"

Value = TypeVar("Value")  # a tensor, or the name of one in an ONNX graph
Layer = Callable[[Value, Value | None], Value]
"""Takes a layer's input and the shortcut to add to its output, if there is one, and returns that output."""


@dataclass(frozen=True)
class Convolution:
    weight: Tensor
    bias: Tensor
    stride: int
    relu: bool
    max_pool: bool = False

    def __call__(self, x: Tensor, shortcut: Tensor | None) -> Tensor:
        y = functional.conv2d(x, self.weight, self.bias, self.stride, self.weight.shape[-1] // 2)
        if shortcut is not None:
            y += shortcut
        y = y.relu_() if self.relu else y
        return functional.max_pool2d(y, 3, 2, 1) if self.max_pool else y


def convolutions(path: Path, device: torch.device, dtype: torch.dtype) -> dict[str, Convolution]:
    """Load the convolutions, named `stem`, `STAGE.BLOCK.LAYER` (such as `2.0.1`) and `STAGE.0.shortcut`."""
    stored = load_file(path)

    def folded(key: str, stride: int, relu: bool = True) -> Convolution:
        gain, shift, mean, variance = (
            stored[f"resnet.{key}.normalization.{part}"]
            for part in ("weight", "bias", "running_mean", "running_var")
        )
        gain = gain / torch.sqrt(variance + 1e-5)
        weight = stored[f"resnet.{key}.convolution.weight"] * gain[:, None, None, None]
        weight = weight.to(device, dtype, memory_format=torch.channels_last)
        return Convolution(
            weight, (shift - mean * gain).to(device, dtype), stride, relu, key.startswith("embedder")
        )

    layers = {STEM: folded("embedder.embedder", 2)}
    for stage, blocks in enumerate(BLOCKS):
        key, stride = f"encoder.stages.{stage}.layers", 2 if stage else 1
        layers[f"{stage}.0.shortcut"] = folded(f"{key}.0.shortcut", stride, relu=False)
        for block in range(blocks):
            for layer in range(3):
                step = stride if (block, layer) == (0, 1) else 1
                layers[f"{stage}.{block}.{layer}"] = folded(f"{key}.{block}.layer.{layer}", step)
    return layers


def normalised(pictures: Tensor) -> Tensor:
    """Turn (n, 224, 224, 3) RGB bytes into the network's input, (n, 3, 224, 224)."""
    return ((pictures - MEAN.to(pictures.device)) / DEVIATION.to(pictures.device)).permute(0, 3, 1, 2)


def forward(layers: Mapping[str, Layer[Value]], x: Value) -> Value:
    """Run normalised pictures through the layers, giving the last feature maps, (n, 2048, 7, 7)."""
    x = layers[STEM](x, None)
    for stage, blocks in enumerate(BLOCKS):
        for block in range(blocks):
            shortcut = x if block else layers[f"{stage}.0.shortcut"](x, None)
            x = layers[f"{stage}.{block}.1"](layers[f"{stage}.{block}.0"](x, None), None)
            x = layers[f"{stage}.{block}.2"](x, shortcut)
    return x
