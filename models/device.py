"""Where the networks run."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from models.errors import ModelError

if TYPE_CHECKING:
    import torch
    from numpy.typing import NDArray

DeviceName = Literal["auto", "cpu", "cuda"]


def torch_device(name: str) -> "torch.device":
    """The device for a `DeviceName`: `auto` is CUDA where there is a GPU, and else the CPU."""
    import torch

    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise ModelError('device is "cuda", but PyTorch finds no GPU: set device = "auto" or "cpu".')
    return torch.device(name)


def fast_dtype(device: "torch.device") -> "torch.dtype":
    """The narrowest floats that the device has instructions for. Emulating them would be slower."""
    import torch

    if device.type == "cuda":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def batches(stack: "torch.Tensor") -> "tuple[torch.Tensor, ...]":
    """All at once on a GPU. On a CPU, one at a time is as fast, and no result depends on its batch."""
    return (stack,) if stack.is_cuda else stack.split(1)


def stack_padded(
    images: "Sequence[NDArray[Any]]", device: "torch.device"
) -> "tuple[torch.Tensor, torch.Tensor]":
    """Copy images of any sizes to the device as one tensor, with zeros below and to the right of each.

    Also returns each one's width and height, (n, 2).
    """
    import numpy as np
    import torch

    shapes = np.array([image.shape for image in images])
    stack = np.zeros((len(images), *shapes.max(0)), images[0].dtype)
    for padded, image in zip(stack, images, strict=True):
        padded[: image.shape[0], : image.shape[1]] = image
    return torch.from_numpy(stack).to(device), torch.tensor(shapes[:, [1, 0]], device=device)
