"""ResNet-50 in 8-bit integers, as a graph for ONNX Runtime.

One quantisation step for a whole tensor ruins these weights, whose channels differ in size a hundredfold.
So each channel has its own step, and the bias corrects the mean error from rounding the weights. The parts
that lose most accuracy stay in floats: the stem, the first block, and the sum along the shortcuts.
"""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from models.images.onnx_graph import INPUT, MICROSOFT, Graph, largest_weight
from models.images.resnet.network import Convolution, forward

CALIBRATION = Path(__file__).with_name("calibration.npz")
"""For each quantised layer, (2, channels): the peak and the mean of each input channel."""

HEADROOM = (1.2, 1.3, 2.0, 3.0)  # times the peaks, by stage: new photos exceed them most in deep layers
LEAST_RANGE = 1.5  # times a layer's median peak, for channels that the calibration photos hardly activated
IN_FLOATS = ("stem", "0.0.")
ONE, ZERO = torch.tensor(1.0), torch.tensor(0, dtype=torch.uint8)  # steps are folded into the weights


class Ranges(NamedTuple):
    mean: Tensor  # of each input channel
    step: Tensor  # the value of one integer level, in each input channel
    output_step: Tensor | None  # the next layer's `step`; None for an output in floats
    takes_floats: bool


def quantised(layers: Mapping[str, Convolution]) -> Callable[[Tensor], Tensor]:
    """Return the network, from normalised pictures (n, 3, 224, 224) to feature maps (n, 2048, 7, 7)."""
    graph, nodes, steps = Graph(), {}, {}
    with np.load(CALIBRATION) as file:
        for name, layer in reversed([*layers.items()]):  # a layer needs the input step of the next one
            if name.startswith(IN_FLOATS):
                nodes[name] = partial(_float_layer, graph, layer)
                continue
            peak, mean = torch.tensor(file[name], dtype=torch.float32)
            steps[name] = HEADROOM[int(name[0])] * peak.clamp(min=LEAST_RANGE * peak.median()) / 255
            output_step = steps[f"{name[:-1]}{int(name[-1]) + 1}"] if name[-1] in "01" else None
            ranges = Ranges(mean, steps[name], output_step, takes_floats=name[-1] not in "12")
            nodes[name] = partial(_integer_layer, graph, layer, ranges)
    return graph.compile(forward(nodes, INPUT))


def _float_layer(graph: Graph, layer: Convolution, x: str, shortcut: str | None) -> str:
    x = graph.add("Conv", x, layer.weight, layer.bias, **_geometry(layer))
    x = _add_and_rectify(graph, layer, x, shortcut)
    return graph.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4) if layer.max_pool else x


def _integer_layer(graph: Graph, layer: Convolution, ranges: Ranges, x: str, shortcut: str | None) -> str:
    mean, step, output_step, takes_floats = ranges
    weight = layer.weight * step[:, None, None]
    scale = (
        (weight.abs().amax((1, 2, 3)) / largest_weight()).maximum(layer.bias.abs() / 2**30).clamp(min=1e-12)
    )
    weight /= scale[:, None, None, None]
    rounded = weight.round().to(torch.int8)
    bias = layer.bias + scale * ((weight - rounded).sum((2, 3)) @ (mean / step))
    if takes_floats:
        x = graph.add("QuantizeLinear", graph.add("Mul", x, 1 / step[:, None, None]), ONE, ZERO)
    if output_step is not None:  # an unsigned output is clipped at zero, which is the ReLU
        operands = rounded, scale / output_step, ZERO.to(torch.int8), ONE, ZERO, (bias / scale).round().int()
        return graph.add("QLinearConv", x, ONE, ZERO, *operands, **_geometry(layer))
    # Only a matrix product can output floats, and a 1 x 1 convolution is one, with the channels last.
    x = graph.add("Transpose", x, perm=[0, 2, 3, 1])
    if layer.stride > 1:
        x = graph.add("Slice", x, *torch.tensor([[0, 0], [2**31] * 2, [1, 2], [layer.stride] * 2]))
    x = graph.add("MatMulIntegerToFloat", x, rounded[..., 0, 0].T, ONE, scale, "", "", bias, domain=MICROSOFT)
    return _add_and_rectify(graph, layer, graph.add("Transpose", x, perm=[0, 3, 1, 2]), shortcut)


def _add_and_rectify(graph: Graph, layer: Convolution, x: str, shortcut: str | None) -> str:
    x = graph.add("Add", x, shortcut) if shortcut else x
    return graph.add("Relu", x) if layer.relu else x


def _geometry(layer: Convolution) -> dict[str, list[int]]:
    return {"strides": [layer.stride] * 2, "pads": [layer.weight.shape[-1] // 2] * 4}
