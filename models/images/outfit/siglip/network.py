"""SigLIP's image tower. Its attention pooling takes a mask, so that one pass embeds any number of regions."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from models.device import batches, fast_dtype, torch_device
from models.images.decode import Pixels
from models.images.outfit.siglip.quantised import EPSILON, HEADS, LAYERS, quantised_layers
from models.images.weights import SIGLIP

PATCH = 16  # pixels along a patch
SQUARE = (14, 14)  # rows and columns of patches, as in training
WIDTH = 768
IN_FLOAT32 = ("head.probe", "head.attention.in_proj", "head.layernorm", "embeddings.position")
PREFIX = "vision_model."


class Siglip:
    def __init__(self, path: Path, device: torch.device, quantise: bool) -> None:
        """`quantise` runs the transformer layers in 8-bit integers, which needs the CPU."""
        self._device, self._dtype = device, fast_dtype(device)
        with safe_open(path, "pt") as file:

            def stored(name: str) -> Tensor:
                return file.get_tensor(PREFIX + name)

            names = [name.removeprefix(PREFIX) for name in list(file.keys()) if name.startswith(PREFIX)]
            self._weights = {
                name: stored(name).to(device, torch.float32 if name.startswith(IN_FLOAT32) else self._dtype)
                for name in names
                if not (quantise and name.startswith("encoder"))
            }
            self._layers: Callable[[Tensor], Tensor] = self._float_layers
            if quantise:
                self._layers = quantised_layers(
                    lambda name: (stored(f"{name}.weight"), stored(f"{name}.bias"))
                )

    @torch.inference_mode()
    def tokens(self, pictures: Sequence[Pixels], grid: tuple[int, int] = SQUARE) -> Tensor:
        """(pictures, patches, 768), with each picture resized to `grid`, as SigLIP's own processor resizes
        it.
        """
        size = grid[1] * PATCH, grid[0] * PATCH
        resized = np.array(
            [Image.fromarray(each).resize(size, Image.Resampling.BICUBIC) for each in pictures]
        )
        x = (torch.from_numpy(resized).to(self._device).permute(0, 3, 1, 2) / 127.5 - 1).to(self._dtype)
        trained = self._weights["embeddings.position_embedding.weight"].T.unflatten(1, SQUARE)
        positions = functional.interpolate(trained[None], grid, mode="bicubic").flatten(2).mT
        weight, bias = self._pair("embeddings.patch_embedding")
        patches = (functional.conv2d(batch, weight, bias, stride=PATCH).flatten(2).mT for batch in batches(x))
        return torch.cat([self._layers(positions + each) for each in patches]).float()

    @torch.inference_mode()
    def embed(self, tokens: Tensor, regions: NDArray[np.floating]) -> NDArray[np.float32]:
        """(regions, 768), of unit length, from one picture's tokens and each region's share of each patch.

        A region that covers every patch alike gives SigLIP's ordinary embedding.
        """
        logits, values = self._pooling
        attention = (tokens @ logits).T[:, None] + torch.log(tokens.new_tensor(regions) + 1e-20)
        by_head = functional.linear(tokens.to(self._dtype), *values).unflatten(1, (HEADS, -1)).transpose(0, 1)
        pooled = (attention.softmax(-1) @ by_head.float()).transpose(0, 1).flatten(1)
        x = self._linear("head.attention.out_proj", pooled.to(self._dtype)).float()
        x = x + self._perceptron("head", self._norm("head.layernorm", x).to(self._dtype))
        return functional.normalize(x).cpu().numpy()

    @cached_property
    def _pooling(self) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """The map (768, heads) from a token to its attention logits, and the values' weight and bias.

        The pooling has one fixed query, which is folded into the keys' weights. Softmax cancels their bias.
        """
        query, key, value = self._weights["head.attention.in_proj_weight"].chunk(3)
        query_bias, _, value_bias = self._weights["head.attention.in_proj_bias"].chunk(3)
        probe = functional.linear(self._weights["head.probe"], query, query_bias).view(HEADS, 1, -1)
        logits = (probe @ key.view(HEADS, -1, WIDTH))[:, 0].T / probe.shape[-1] ** 0.5
        return logits, (value.to(self._dtype), value_bias.to(self._dtype))

    def _float_layers(self, x: Tensor) -> Tensor:
        x = x.to(self._dtype).contiguous()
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
        return functional.layer_norm(x, (WIDTH,), *self._pair(name), eps=EPSILON)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]


@cache
def load_siglip(weights: Path | None, device: str) -> Siglip:
    where = torch_device(device)
    return Siglip(SIGLIP.path(weights), where, quantise=where.type == "cpu")
