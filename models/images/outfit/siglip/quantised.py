"""SigLIP's twelve transformer layers in 8-bit integers, as a graph for ONNX Runtime.

Each matrix product quantises its input afresh, with one step for the whole tensor. Two kinds of outlier would
make that step too coarse. A few channels of each normalised input are large, so part of their range is moved
into the weights (SmoothQuant, Xiao et al., 2023). A few tokens of each perceptron's hidden layer are large,
so each token is divided by its own peak before the product, and multiplied by it afterwards.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from models.images.onnx_graph import INPUT, MICROSOFT, Graph, largest_weight

CALIBRATION = Path(__file__).with_name("calibration.npz")
"""For each layer normalisation, (768,): the peak of each channel of its output."""

HEADS, LAYERS, EPSILON = 12, 12, 1e-6
SMOOTHING = 0.6  # the share of each channel's range, in logs, that moves into the weights
GELU_FLOOR = 0.2  # GELU is never below minus this, so a token's maximum plus this bounds its magnitude


def quantised_layers(pair: Callable[[str], tuple[Tensor, Tensor]]) -> Callable[[Tensor], Tensor]:
    """The layers as a function of tokens (n, patches, 768). `pair` gives a part's weight and bias by name."""
    graph, peaks = Graph(), dict(np.load(CALIBRATION))

    def linear(x: str, weight: Tensor, *bias: Tensor) -> str:
        step = weight.abs().amax(1) / largest_weight()
        rounded = (weight.T / step).round().to(torch.int8)
        return graph.add("DynamicQuantizeMatMul", x, rounded, step, "", *bias, domain=MICROSOFT)

    def normalised_linears(x: str, norm: str, *names: str) -> list[str]:
        (gain, shift), linears = pair(norm), [pair(name) for name in names]
        weight_peak = torch.cat([weight for weight, _ in linears]).abs().amax(0)
        scale = torch.from_numpy(peaks[norm]).float() ** SMOOTHING / weight_peak ** (1 - SMOOTHING)
        x = graph.add("LayerNormalization", x, gain / scale, shift / scale, epsilon=EPSILON)
        return [linear(x, weight * scale, bias) for weight, bias in linears]

    x = INPUT
    for layer in (f"encoder.layers.{number}" for number in range(LAYERS)):
        heads = normalised_linears(x, f"{layer}.layer_norm1", *(f"{layer}.self_attn.{p}_proj" for p in "qkv"))
        attended = graph.add("MultiHeadAttention", *heads, num_heads=HEADS, domain=MICROSOFT)
        x = graph.add("Add", x, linear(attended, *pair(f"{layer}.self_attn.out_proj")))
        (hidden,) = normalised_linears(x, f"{layer}.layer_norm2", f"{layer}.mlp.fc1")
        hidden = graph.add("FastGelu", hidden, domain=MICROSOFT)
        peak = graph.add("Add", graph.add("ReduceMax", hidden, torch.tensor([-1])), torch.tensor(GELU_FLOOR))
        weight, bias = pair(f"{layer}.mlp.fc2")
        output = graph.add("Mul", linear(graph.add("Div", hidden, peak), weight), peak)
        x = graph.add("Add", x, graph.add("Add", output, bias))
    return graph.compile(graph.add("LayerNormalization", x, *pair("post_layernorm"), epsilon=EPSILON))
