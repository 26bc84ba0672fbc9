"""Builds an ONNX graph node by node, and runs it on the CPU with ONNX Runtime."""

import os
from collections.abc import Callable
from typing import Any

import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

# ONNX Runtime reports usage to Microsoft unless this is set before it loads, so only this module imports it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

INPUT = "input"
MICROSOFT = "com.microsoft"  # the domain of ONNX Runtime's own documented operators


def largest_weight() -> int:
    """Without VNNI, a processor adds two products in 16 bits, which full 8-bit weights would overflow."""
    return 127 if any(torch.cpu.get_capabilities().get(f"{isa}_vnni") for isa in ("avx", "avx512")) else 63


class Graph:
    def __init__(self) -> None:
        source = helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, None)
        self._graph = helper.make_graph([], "network", [source], [])

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        """Add a node and return its output's name. An input is another output's name, or a constant."""
        output = str(len(self._graph.node))
        names = [value if isinstance(value, str) else f"{output}.{at}" for at, value in enumerate(inputs)]
        for name, value in zip(names, inputs, strict=True):
            if isinstance(value, Tensor):
                self._graph.initializer.append(numpy_helper.from_array(value.numpy(), name))
        self._graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def compile(self, output: str) -> Callable[[Tensor], Tensor]:
        """Return the function from `INPUT` to `output`. It uses as many threads as PyTorch does."""
        self._graph.output.append(helper.make_tensor_value_info(output, TensorProto.FLOAT, None))
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=10)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        return lambda x: torch.from_numpy(session.run(None, {INPUT: x.contiguous().numpy()})[0])
