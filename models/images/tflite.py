"""Runs a TensorFlow Lite file of BlazePose on a batch of images: in PyTorch on any device, or in LiteRT.

Both take (n, side, side, 3) floats and return the file's outputs in the order of their names, with the
channels last. LiteRT is over twice as fast on a CPU, and cannot use a CUDA GPU.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional

Network = Callable[[Tensor], list[Tensor]]

OPERATORS = schema.BuiltinOperator
DTYPES = {schema.TensorType.FLOAT32: "<f4", schema.TensorType.FLOAT16: "<f2", schema.TensorType.INT32: "<i4"}


class LiteRtNetwork:
    def __init__(self, path: Path) -> None:
        self._interpreter = Interpreter(str(path), num_threads=1)
        with _quietly():
            self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        outputs = sorted(self._interpreter.get_output_details(), key=lambda output: output["name"])
        self._outputs = [output["index"] for output in outputs]

    def __call__(self, images: Tensor) -> list[Tensor]:
        """One image at a time, which keeps each layer's output in the processor's cache."""
        results = []
        for image in images.split(1):
            self._interpreter.set_tensor(self._input, image.contiguous().numpy())
            self._interpreter.invoke()
            results.append([torch.from_numpy(self._interpreter.get_tensor(at)) for at in self._outputs])
        return [torch.cat(output) for output in zip(*results, strict=True)]


class TorchNetwork:
    """The file's graph as PyTorch calls. Images are (n, channels, height, width) inside it."""

    def __init__(self, path: Path, device: torch.device) -> None:
        model = schema.ModelT.InitFromPackedBuf(path.read_bytes())
        graph = model.subgraphs[0]
        constants = {
            at: torch.tensor(_constant(tensor, data), device=device)
            for at, tensor in enumerate(graph.tensors)
            if (data := model.buffers[tensor.buffer].data) is not None and len(data)
        }
        self._steps = []
        for operator in graph.operators:
            codes = model.operatorCodes[operator.opcodeIndex]
            code, (output,) = max(codes.builtinCode, codes.deprecatedBuiltinCode), operator.outputs
            if code in (OPERATORS.DEQUANTIZE, OPERATORS.DENSIFY):
                constants[output] = constants[operator.inputs[0]].float()
                continue
            fixed = [constants[at] for at in operator.inputs if at in constants]
            shapes = (graph.tensors[at].shape.tolist() for at in (operator.inputs[0], output))
            function = _operation(code, operator.builtinOptions, fixed, *shapes)
            activation = getattr(operator.builtinOptions, "fusedActivationFunction", 0)
            inputs = [at for at in operator.inputs if at not in constants]
            self._steps.append((function, inputs, output, activation == schema.ActivationFunctionType.RELU6))
        self._input = graph.inputs[0]
        self._outputs = sorted(graph.outputs, key=lambda at: graph.tensors[at].name)
        self._last_use = {at: step for step, (_, inputs, _, _) in enumerate(self._steps) for at in inputs}

    @torch.inference_mode()
    def __call__(self, images: Tensor) -> list[Tensor]:
        values = {self._input: images.permute(0, 3, 1, 2)}
        for step, (function, inputs, output, relu6) in enumerate(self._steps):
            values[output] = function(*(values[at] for at in inputs))
            if relu6:
                values[output].clamp_(0, 6)
            for at in inputs:
                if self._last_use[at] == step:
                    del values[at]
        return [x.permute(0, 2, 3, 1) if (x := values[at]).dim() == 4 else x for at in self._outputs]


def _constant(tensor: Any, data: Any) -> NDArray[Any]:
    values = np.frombuffer(bytes(data), DTYPES[tensor.type])
    if tensor.sparsity:  # the last dimension is compressed, as the rows of a CSR matrix
        rows = tensor.sparsity.dimMetadata[-1]
        parts = values.astype(np.float32), rows.arrayIndices.values, rows.arraySegments.values
        values = csr_array(parts, shape=(tensor.shape[:-1].prod(), tensor.shape[-1])).toarray()
    return values.reshape(tensor.shape)


def _operation(
    code: int, options: Any, fixed: list[Tensor], before: list[int], after: list[int]
) -> Callable[..., Tensor]:
    """One operator as a function of its variable inputs. `before` and `after` are the file's shapes."""
    match code:
        case OPERATORS.CONV_2D | OPERATORS.DEPTHWISE_CONV_2D:
            depthwise = code == OPERATORS.DEPTHWISE_CONV_2D
            weight = fixed[0].permute(3, 0, 1, 2) if depthwise else fixed[0].permute(0, 3, 1, 2)
            padding = max(0, (after[1] - 1) * options.strideH + weight.shape[2] - before[1])
            convolve = partial(
                functional.conv2d,
                weight=weight.contiguous(memory_format=torch.channels_last),
                bias=fixed[1],
                stride=options.strideH,
                padding=padding // 2,
                groups=len(weight) if depthwise else 1,
            )
            # TensorFlow puts an odd pixel of padding at the bottom and the right.
            return (lambda x: convolve(functional.pad(x, (0, 1, 0, 1)))) if padding % 2 else convolve
        case OPERATORS.PAD:
            return partial(functional.pad, pad=fixed[0][1:3].flip(0).flatten().tolist())
        case OPERATORS.ADD:
            return torch.add
        case OPERATORS.LOGISTIC:
            return torch.sigmoid
        case OPERATORS.MAX_POOL_2D:
            return partial(functional.max_pool2d, kernel_size=options.filterHeight, stride=options.strideH)
        case OPERATORS.RESIZE_BILINEAR:
            return partial(functional.interpolate, size=after[1:3], mode="bilinear")
        case OPERATORS.DEPTH_TO_SPACE:  # TensorFlow orders the channels by position first, and PyTorch last
            size = options.blockSize
            return lambda x: functional.pixel_shuffle(
                x.unflatten(1, (size**2, -1)).transpose(1, 2).flatten(1, 2), size
            )
        case OPERATORS.RESHAPE:
            return lambda x: x.permute(0, 2, 3, 1).reshape(-1, *after[1:])
        case OPERATORS.CONCATENATION:
            return lambda *parts: torch.cat(parts, options.axis)
    raise NotImplementedError(f"BlazePose has no TensorFlow Lite operator {code}.")


@contextmanager
def _quietly() -> Iterator[None]:
    """LiteRT announces its delegate on the standard error, from C++, and has no setting against that."""
    with os.fdopen(os.dup(2), "wb") as usual, Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(usual.fileno(), 2)
