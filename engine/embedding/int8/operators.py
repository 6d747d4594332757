"""Run ONNX operators, one at a time or as a graph."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ...core.arrays import Floats

FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
OPERATOR_SETS = {"": 18, FUSED: 1}
IR_VERSION = 8  # the default is onnx's newest, which ONNX Runtime may not read yet


def node(kind: str, inputs: Sequence[str], output: str, **attributes: Any) -> Any:
    """One step of a graph. An input that is left out is named ""."""
    from onnx import helper

    return helper.make_node(kind, inputs, [output], **attributes)


def session(
    nodes: Sequence[Any],
    inputs: Sequence[str],
    outputs: Sequence[str],
    constants: Mapping[str, np.ndarray],
) -> Any:
    """A graph that is ready to run. Its inputs and outputs are floats of any shape."""
    import onnxruntime  # engine/__init__.py has turned its telemetry off
    from onnx import TensorProto, helper, numpy_helper

    def floats(names: Sequence[str]) -> list[Any]:
        return [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]

    tensors = [numpy_helper.from_array(array, name) for name, array in constants.items()]
    model = helper.make_model(
        helper.make_graph(nodes, "encoder", floats(inputs), floats(outputs), tensors),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid(*pair) for pair in OPERATOR_SETS.items()],
    )
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores take a batch each, and so never wait for another
    options.enable_mem_pattern = False  # it would keep a plan for each length of text
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


def apply(kind: str, *inputs: Any, **attributes: Any) -> Floats:
    """Run one operator now."""
    if kind in ("Add", "Mul"):
        return inputs[0] + inputs[1] if kind == "Add" else inputs[0] * inputs[1]
    names = tuple("" if value is None else f"input{i}" for i, value in enumerate(inputs))
    feed = {name: value for name, value in zip(names, inputs, strict=True) if name}
    return _operator(kind, names, **attributes).run(["y"], feed)[0]


@cache
def _operator(kind: str, inputs: tuple[str, ...], **attributes: Any) -> Any:
    return session([node(kind, inputs, "y", **attributes)], [*filter(None, inputs)], ["y"], {})
