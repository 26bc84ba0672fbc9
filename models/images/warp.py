"""Affine resampling of a batch of images: in PyTorch on any device, or in OpenCV, which is faster on a CPU.

images: (n, height, width, channels), as bytes or floats, padded with zeros. sizes: (n, 2), each one's own
width and height. frames: (n, 2, 3), each an affine map from the result's coordinates to its image's, in which
the pixel at index i covers i to i + 1. Whatever lies outside an image is 0.
With `supersample`, each pixel is the mean of four samples, which avoids aliasing.
"""

from collections.abc import Callable

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

Warp = Callable[[Tensor, Tensor, Tensor, tuple[int, int], bool], Tensor]


def warp_in_torch(
    images: Tensor, sizes: Tensor, frames: Tensor, shape: tuple[int, int], supersample: bool
) -> Tensor:
    """Returns (n, *shape, channels), of the images' type."""
    factor = 1 + supersample
    y, x = ((torch.arange(factor * side, device=images.device) + 0.5) / factor for side in shape)
    unit = (2 * frames / frames.new_tensor([[images.shape[2]], [images.shape[1]]])).float()[:, None, None]
    grid = x[:, None] * unit[..., 0] + (y[:, None, None] * unit[..., 1] + unit[..., 2] - 1)
    samples = functional.grid_sample(images.permute(0, 3, 1, 2).float(), grid, align_corners=False)
    if images.is_floating_point():
        return functional.avg_pool2d(samples, factor).permute(0, 2, 3, 1)
    # Bytes are rounded twice, as OpenCV rounds them.
    return (functional.avg_pool2d(samples.round_(), factor) + 0.5).to(images.dtype).permute(0, 2, 3, 1)


def warp_in_opencv(
    images: Tensor, sizes: Tensor, frames: Tensor, shape: tuple[int, int], supersample: bool
) -> Tensor:
    """Returns (n, *shape, channels), of the images' type."""
    factor = 1 + supersample
    linear = frames[..., :2] / factor
    by_index = torch.cat([linear, linear.sum(2, keepdim=True) / 2 + frames[..., 2:] - 0.5], 2)
    size, flags = (factor * shape[1], factor * shape[0]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = np.empty((len(images), *shape, images.shape[3]), images.numpy().dtype)
    # OpenCV rounds differently near an edge, so padding would make a result depend on its batch.
    for image, (width, height), frame, result in zip(
        images.numpy(), sizes.tolist(), by_index.numpy(), warped, strict=True
    ):
        samples = cv2.warpAffine(image[:height, :width], frame, size, flags=flags)
        cv2.resize(samples, shape[::-1], result, interpolation=cv2.INTER_AREA)
    return torch.from_numpy(warped)
