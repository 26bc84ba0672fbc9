"""SigLIP's image tower. Its attention pooling takes a mask, so that one pass embeds any number of regions."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from models.device import batches, fast_dtype, torch_device
from models.images.decode import Pixels
from models.images.weights import SIGLIP

GRID, PATCH = 14, 16  # patches along a side, and pixels along a patch
WIDTH, HEADS, LAYERS = 768, 12, 12
PREFIX = "vision_model."


class Siglip:
    def __init__(self, path: Path, device: torch.device) -> None:
        self._device, self._dtype = device, fast_dtype(device)
        with safe_open(path, "pt") as file:
            names = [name.removeprefix(PREFIX) for name in list(file.keys()) if name.startswith(PREFIX)]
            self._weights = {
                name: file.get_tensor(PREFIX + name).to(
                    device, torch.float32 if "head" in name else self._dtype
                )
                for name in names
            }

    @torch.inference_mode()
    def tokens(self, pictures: Sequence[Pixels]) -> Tensor:
        """(pictures, 196, 768): one for each patch of each picture, squashed to a square as in training."""
        side = (GRID * PATCH,) * 2
        squares = np.stack([cv2.resize(picture, side, interpolation=cv2.INTER_AREA) for picture in pictures])
        x = (torch.from_numpy(squares).to(self._device).permute(0, 3, 1, 2) / 127.5 - 1).to(self._dtype)
        return torch.cat([self._encode(batch) for batch in batches(x)]).float()

    @torch.inference_mode()
    def embed(self, tokens: Tensor, regions: NDArray[np.floating]) -> NDArray[np.float32]:
        """(regions, 768), of unit length, from one picture's tokens and each region's share of each patch.

        A region that covers every patch alike gives SigLIP's ordinary embedding.
        """
        weights, biases = (
            self._weights[f"head.attention.in_proj_{part}"].chunk(3) for part in ("weight", "bias")
        )
        query, keys, values = (
            functional.linear(x, weight, bias).view(-1, HEADS, WIDTH // HEADS).transpose(0, 1)
            for x, weight, bias in zip(
                (self._weights["head.probe"], tokens, tokens), weights, biases, strict=True
            )
        )
        attention = query @ keys.mT / keys.shape[-1] ** 0.5 + torch.log(tokens.new_tensor(regions) + 1e-20)
        x = self._linear(
            "head.attention.out_proj", (attention.softmax(-1) @ values).transpose(0, 1).flatten(1)
        )
        x = x + self._perceptron("head", self._norm("head.layernorm", x))
        return functional.normalize(x).cpu().numpy()

    def _encode(self, pictures: Tensor) -> Tensor:
        x = functional.conv2d(pictures, *self._pair("embeddings.patch_embedding"), stride=PATCH).flatten(2).mT
        x = x.contiguous() + self._weights["embeddings.position_embedding.weight"]
        for layer in (f"encoder.layers.{number}" for number in range(LAYERS)):
            y = self._norm(f"{layer}.layer_norm1", x)
            parts = (self._linear(f"{layer}.self_attn.{part}_proj", y) for part in "qkv")
            query, key, value = (part.unflatten(2, (HEADS, -1)).transpose(1, 2) for part in parts)
            y = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
            x = x + self._linear(f"{layer}.self_attn.out_proj", y)
            x = x + self._perceptron(layer, self._norm(f"{layer}.layer_norm2", x))
        return self._norm("post_layernorm", x)

    def _perceptron(self, name: str, x: Tensor) -> Tensor:
        hidden = functional.gelu(self._linear(f"{name}.mlp.fc1", x), approximate="tanh")
        return self._linear(f"{name}.mlp.fc2", hidden)

    def _linear(self, name: str, x: Tensor) -> Tensor:
        return functional.linear(x, *self._pair(name))

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, (WIDTH,), *self._pair(name), eps=1e-6)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


@cache
def load_siglip(weights: Path | None, device: str) -> Siglip:
    return Siglip(SIGLIP.path(weights), torch_device(device))
