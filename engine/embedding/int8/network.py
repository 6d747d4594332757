"""The forward pass, written once and run in two ways: step by step, or as one ONNX graph."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from .operators import FUSED, apply, node, session
from .weights import Inputs, Pair, Weights

Network = Callable[[Sequence[Ints]], list[list[Floats]]]
"""From groups of token ids, each (batch, tokens), to each group's layers (batch, tokens, width)."""
Dense = Callable[[Floats, Floats], Callable[[Any], Any]]
"""From W (outputs, inputs) and b to the function x → x Wᵀ + b."""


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
        """Each of q, k and v is (batch, tokens, width)."""
        inputs = (q, k, v) if bias is None else (q, k, v, None, None, bias)
        return self.op("MultiHeadAttention", *inputs, domain=FUSED, num_heads=self.heads)

    def _norm(self, x: Any, weights: Pair) -> Any:
        return self.op("LayerNormalization", x, *weights, epsilon=self.epsilon)


def float_dense(weight: Floats, bias: Floats) -> Callable[[Floats], Floats]:
    """The product with no rounding."""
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
    """For each norm, the root of each channel's peak on this input, relative to the median."""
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
    """One graph with ONNX Runtime's int8 products, and a scale for each token."""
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
