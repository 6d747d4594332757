"""The few messages of onnx.proto that a graph needs, in protobuf's wire format.

The onnx package writes the same, but takes longer to import than the encoder takes to build.
"""

import struct
from collections.abc import Sequence

import numpy as np

FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
FLOAT = 1
TYPES = {"float32": FLOAT, "uint8": 2, "int8": 3, "int64": 7}


def node(
    kind: str, inputs: Sequence[str], output: str, domain: str = "", **attributes: float
) -> bytes:
    """NodeProto. An input that is left out is named ""."""
    named = [
        _field(1, name) + (_field(3, value) + _field(20, 2))
        if isinstance(value, int)
        else _field(1, name) + (_field(2, value) + _field(20, 1))
        for name, value in attributes.items()
    ]
    return (
        _field(1, *inputs)
        + _field(2, output)
        + _field(4, kind)
        + _field(5, *named)
        + _field(7, domain)
    )


def tensor(name: str, array: np.ndarray) -> bytes:
    """TensorProto."""
    kind = TYPES[array.dtype.name]
    return _field(1, *array.shape) + _field(2, kind) + _field(8, name) + _field(9, array.tobytes())


def model(
    nodes: Sequence[bytes], inputs: Sequence[str], outputs: Sequence[str], tensors: Sequence[bytes]
) -> bytes:
    """ModelProto, whose inputs and outputs are floats of any shape."""

    def floats(names: Sequence[str]) -> list[bytes]:
        return [_field(1, name) + _field(2, _field(1, _field(1, FLOAT))) for name in names]

    ends = _field(11, *floats(inputs)) + _field(12, *floats(outputs))
    graph = _field(1, *nodes) + _field(2, "encoder") + ends + _field(5, *tensors)
    operator_sets = _field(1, "") + _field(2, 18), _field(1, FUSED) + _field(2, 1)
    return _field(1, 8) + _field(8, *operator_sets) + _field(7, graph)


def _field(number: int, *values: int | float | str | bytes) -> bytes:
    parts = []
    for value in values:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        elif isinstance(value, float):
            parts += [_varint(number << 3 | 5), struct.pack("<f", value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
