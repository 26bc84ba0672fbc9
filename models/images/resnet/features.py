"""Preprocesses photos for ResNet-50, and computes their feature maps and pooled features."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

from models.device import batches, fast_dtype, torch_device
from models.images.decode import Pixels, decode_stored
from models.images.resnet.network import convolutions, forward, normalised
from models.images.resnet.quantised import quantised
from models.images.weights import RESNET

SHORTER_SIDE, CROP = 256, 224  # pixels, as the network was evaluated
DECODED_SIDE = 1280  # pixels: far enough above 256 that reducing to it first does not change the crop


def framed(data: bytes) -> Pixels:
    """Decode a photo, scale its shorter side to 256 pixels, and return the central (224, 224, 3) crop."""
    image = Image.fromarray(decode_stored(data, DECODED_SIDE).pixels)
    size = [SHORTER_SIDE * side // min(image.size) for side in image.size]
    (left, right), (top, bottom) = (
        ((side - CROP) // 2 * whole / side, (side + CROP) // 2 * whole / side)
        for side, whole in zip(size, image.size, strict=True)
    )
    return np.asarray(image.resize((CROP, CROP), Image.Resampling.BICUBIC, (left, top, right, bottom)))


def feature_maps(pictures: Sequence[Pixels], weights: Path | None, device: str) -> NDArray[np.float32]:
    """The last layer's feature maps, (n, 2048, 7, 7), of n pictures from `framed`."""
    return _maps(pictures, weights, device).cpu().numpy()


def pooled_features(pictures: Sequence[Pixels], weights: Path | None, device: str) -> NDArray[np.float32]:
    """The mean of each feature map, (n, 2048), of n pictures from `framed`."""
    return _maps(pictures, weights, device).mean((2, 3)).cpu().numpy()


@torch.inference_mode()
def _maps(pictures: Sequence[Pixels], weights: Path | None, device: str) -> torch.Tensor:
    network = _network(weights, device)
    stack = torch.from_numpy(np.stack(pictures)).to(torch_device(device))
    return torch.cat([network(normalised(batch)) for batch in batches(stack)]).float()


@cache
def _network(weights: Path | None, device: str) -> Callable[[torch.Tensor], torch.Tensor]:
    """The network in 8-bit integers on a CPU, and in half precision on a GPU."""
    where = torch_device(device)
    if where.type == "cpu":
        return quantised(convolutions(RESNET.path(weights), where, torch.float32))
    layers = convolutions(RESNET.path(weights), where, fast_dtype(where))
    return lambda x: forward(layers, x.to(fast_dtype(where)))
