"""The forward pass, written once and run in two ways: step by step, or as one ONNX graph."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from .weights import Inputs, Pair, Weights

Network = Callable[[Sequence[Ints]], list[list[Floats]]]
"""From groups of token ids, each (batch, tokens), to each group's layers (batch, tokens, width)."""
Dense = Callable[[Floats, Floats], Callable[[Any], Any]]
"""From W (outputs, inputs) and b to the function x → x Wᵀ + b."""


FUSED = "com.microsoft"  # the domain of ONNX Runtime's own operators
OPERATOR_SETS = {"": 18, FUSED: 1}
IR_VERSION = 8  # the default is onnx's newest, which ONNX Runtime may not read yet


def node(kind: str, inputs: Sequence[str], output: str, **attributes: Any) -> Any:
    """Make one step of a graph. An input that is left out is named ""."""
    from onnx import helper

    return helper.make_node(kind, inputs, [output], **attributes)


def session(
    nodes: Sequence[Any],
    inputs: Sequence[str],
    outputs: Sequence[str],
    constants: dict[str, np.ndarray],
) -> Any:
    """Make a graph ready to run, emptying `constants`. It maps floats of any shape to floats."""
    import onnxruntime  # engine/__init__.py has turned its telemetry off
    from onnx import TensorProto, helper, numpy_helper

    def floats(names: Sequence[str]) -> list[Any]:
        return [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]

    model = helper.make_model(
        helper.make_graph(nodes, "encoder", floats(inputs), floats(outputs)),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid(*pair) for pair in OPERATOR_SETS.items()],
    )
    # One at a time, and gone before the session copies them: a large model's take 300 MB a copy.
    while constants:
        name, array = constants.popitem()
        model.graph.initializer.append(numpy_helper.from_array(array, name))
    serialised = model.SerializeToString()
    del model
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the cores take a batch each, and so never wait for another
    options.enable_mem_pattern = False  # it would keep a plan for each length of text
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(serialised, options, providers=["CPUExecutionProvider"])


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


class Forward:
    """A post-norm Transformer, in which `op` applies an ONNX operator.

    A norm's output has a few very large channels, which would leave the rest few of the 8 bits.
    `spreads` holds a divisor for each channel of each norm, which the next weights make up for
    (SmoothQuant, Xiao et al. 2023).
    """

    def __init__(
        self, weights: Weights, op: Callable[..., Any], dense: Dense, spreads: Sequence[Floats] = ()
    ) -> None:
        self.op, self.heads, self.epsilon = op, weights.heads, weights.epsilon
        self.norms = [weights.norm]
        self.denses = []
        spreads = spreads or [np.ones_like(weights.norm[0])] * (2 * len(weights.blocks))
        self.shrink = [1 / spread for spread in spreads]
        for i, b in enumerate(weights.blocks):
            self.norms += [b.attention_norm, b.output_norm]
            qkv = [dense(w * spreads[2 * i], bias) for w, bias in (b.query, b.key, b.value)]
            up = dense(b.up[0] * spreads[2 * i + 1], b.up[1])
            self.denses.append((qkv, dense(*b.mix), up, dense(*b.down)))

    def __call__(self, x: Any, attend: Callable[[Any, Any, Any], Any]) -> list[Any]:
        op, x, states = self.op, self._norm(x, self.norms[0]), []
        for i, (qkv, mix, up, down) in enumerate(self.denses):
            even = op("Mul", x, self.shrink[2 * i])
            heads = attend(*(dense(even) for dense in qkv))
            x = self._norm(op("Add", x, mix(heads)), self.norms[2 * i + 1])
            hidden = op("Gelu", up(op("Mul", x, self.shrink[2 * i + 1])), domain=FUSED)
            x = self._norm(op("Add", x, down(hidden)), self.norms[2 * i + 2])
            states.append(x)
        return states

    def attention(self, q: Any, k: Any, v: Any, bias: Any) -> Any:
        """Attend. Each of q, k and v is (batch, tokens, width)."""
        inputs = (q, k, v) if bias is None else (q, k, v, None, None, bias)
        return self.op("MultiHeadAttention", *inputs, domain=FUSED, num_heads=self.heads)

    def _norm(self, x: Any, weights: Pair) -> Any:
        return self.op("LayerNormalization", x, *weights, epsilon=self.epsilon)


def float_dense(weight: Floats, bias: Floats) -> Callable[[Floats], Floats]:
    """Return the product with no rounding."""
    return lambda x: x @ weight.T + bias


def stepwise(forward: Forward, inputs: Inputs) -> Network:
    """Run each step at once. All tokens form one matrix, and only attention parts the texts."""

    def run(groups: Sequence[Ints]) -> list[list[Floats]]:
        ends = np.cumsum([ids.size for ids in groups]).tolist()
        biases = [inputs.attention_bias(ids.shape[1]) for ids in groups]

        def parted(x: Floats) -> list[Floats]:
            pairs = zip(groups, ends, strict=True)
            return [x[end - ids.size : end].reshape(*ids.shape, -1) for ids, end in pairs]

        def joined(parts: Iterable[Floats]) -> Floats:
            return np.concatenate([part.reshape(-1, part.shape[-1]) for part in parts])

        def attend(q: Floats, k: Floats, v: Floats) -> Floats:
            return joined(map(forward.attention, parted(q), parted(k), parted(v), biases))

        states = forward(joined(map(inputs.vectors, groups)), attend)
        return [list(layers) for layers in zip(*map(parted, states), strict=True)]

    return run


def measure_spreads(weights: Weights, ids: Ints) -> list[Floats]:
    """Measure for each norm the root of each channel's peak, relative to the median."""
    spreads = []

    def watch(kind: str, *inputs: Floats | None, **attributes: Any) -> Floats:
        y = apply(kind, *inputs, **attributes)
        if kind == "LayerNormalization":
            peaks = np.abs(y).max(axis=0)
            ratio = np.maximum(peaks / max(np.median(peaks), 1e-30), 1)
            # In coarse steps, so that the last bits of a machine's arithmetic play no part.
            spreads.append(np.rint(8 * np.sqrt(ratio)).astype(np.float32) / 8)
        return y

    stepwise(Forward(weights, watch, float_dense), weights.inputs)([ids])
    return spreads[:-1]


def graph(weights: Weights, spreads: Sequence[Floats]) -> Network:
    """Build one graph with ONNX Runtime's int8 products, and a scale for each token."""
    nodes: dict[tuple[Any, ...], tuple[str, Any]] = {}
    constants: dict[str, np.ndarray] = {}

    def name(value: Any) -> str:
        if not isinstance(value, np.ndarray):
            return value or ""
        constants[constant := f"constant{len(constants)}"] = value
        return constant

    def op(kind: str, *inputs: Any, **attributes: Any) -> str:
        names, output = [*map(name, inputs)], f"value{len(nodes)}"
        made = node(kind, names, output, **attributes)
        return nodes.setdefault((kind, *names), (output, made))[0]  # q, k and v share their input

    last, tiny = name(np.array([-1])), name(np.array(1e-30, np.float32))
    step, zero = name(np.array(1 / 127, np.float32)), name(np.array(128, np.uint8))

    def dense(weight: Floats, bias: Floats) -> Callable[[str], str]:
        # Without VNNI the sum of two products is clipped, unless the weights keep to ±64.
        scales = np.maximum(np.abs(weight).max(axis=1) / 64, 1e-30).astype(np.float32)
        whole = np.rint(weight.T / scales).astype(np.int8)

        def product(x: str) -> str:
            peak = op("Add", op("ReduceMax", op("Abs", x), last), tiny)
            rounded = op("QuantizeLinear", op("Mul", x, op("Reciprocal", peak)), step, zero)
            y = op("MatMulIntegerToFloat", rounded, whole, step, scales, zero, domain=FUSED)
            return op("Add", op("Mul", y, peak), bias)

        return product

    inputs, forward = weights.inputs, Forward(weights, op, dense, spreads)
    fed = ["x"] if inputs.distances is None else ["x", "bias"]
    outputs = forward("x", partial(forward.attention, bias="bias" if "bias" in fed else None))
    model = session([made for _, made in nodes.values()], fed, outputs, constants)

    def run(ids: Ints) -> list[Floats]:
        values = inputs.vectors(ids), inputs.attention_bias(ids.shape[1])
        return model.run(None, dict(zip(fed, values, strict=False)))

    return lambda groups: [run(ids) for ids in groups]
