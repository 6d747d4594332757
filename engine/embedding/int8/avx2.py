"""An int8 matrix product for processors with AVX2 but no dot-product instruction (VNNI).

Libraries widen each pair of products to 32 bits, which takes a second multiplication and so halves
the speed. Here 32 products are summed in 16 bits first. The scales keep each such run of 32 inputs,
and of 32 weights, at most 181 long, so by Cauchy-Schwarz the sum is at most 181² < 2¹⁵ and exact.
Every row has a scale of its own, so no row's result depends on another row.

The two loops are LLVM's assembly language, which llvmlite (part of numba) compiles in memory.
"""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from ...core.arrays import Floats

SPAN = 64  # inputs between widenings. Their pairs go in turn to two 16-bit sums, of 32 each
LONGEST_RUN = 178.0  # rounding adds at most √32 / 2, which leaves it under 181
ROWS, COLUMNS = 4, 16  # the tile of the result that stays in registers


class Dense:
    """x W + b, with W rounded once. W is (outputs, inputs), each a multiple of 64."""

    def __init__(self, weight: Floats, bias: Floats) -> None:
        self.outputs, self.inputs = weight.shape
        if self.inputs % SPAN or self.outputs % COLUMNS or bias.shape != (self.outputs,):
            raise ValueError(f"weights of {weight.shape} do not fill whole tiles")
        whole, self.scales = round_weights(weight)
        self.bias = np.ascontiguousarray(bias, dtype=np.float32)
        # (tile, span, step, column, 4 inputs), in the order in which the loop reads them
        steps = whole.reshape(-1, COLUMNS, self.inputs // SPAN, SPAN // 4, 4)
        steps = steps.transpose(0, 2, 3, 1, 4)
        # Inputs are stored plus 128, as the instruction wants them unsigned. Each sum starts from
        # minus what that adds; it may wrap around on the way, and ends exact.
        sums = steps.sum(axis=2, keepdims=True, dtype=np.int16)
        starts = np.ascontiguousarray((sums[..., ::2] + sums[..., 1::2]) * np.int16(-128))
        self.packed = _aligned(np.concatenate([starts.view(np.int8), steps], axis=2))

    def __call__(self, x: Floats) -> Floats:
        rows = np.ascontiguousarray(x, dtype=np.float32).reshape(-1, self.inputs)
        padded = -(-len(rows) // ROWS) * ROWS
        whole = np.empty((padded, self.inputs), dtype=np.uint8)
        scales = np.zeros(padded, dtype=np.float32)
        y = np.empty((padded, self.outputs), dtype=np.float32)
        if len(rows):
            _, round_rows, multiply = _compiled()
            round_rows(*_addresses(rows, whole, scales), len(rows), self.inputs)
            arrays = _addresses(whole, scales, self.packed, self.scales, self.bias, y)
            multiply(*arrays, padded, self.inputs, self.outputs)
        return y[: len(rows)].reshape(*x.shape[:-1], self.outputs)


def round_weights(weight: Floats) -> tuple[np.ndarray, Floats]:
    """Round the weights to int8, and return them with the scale of each output."""
    even, odd = weight[:, ::2], weight[:, 1::2]
    runs = (even * even + odd * odd).reshape(len(weight), -1, SPAN // 4, 2)
    longest = np.sqrt((np.ones(SPAN // 4, dtype=np.float32) @ runs).max(axis=(1, 2)))
    # The instruction clips the sum of two products, and 255 × 128 is the most that it leaves alone.
    largest = np.maximum(np.abs(weight).max(axis=1), np.abs(even + odd).max(axis=1))
    scales = np.maximum(np.maximum(longest / LONGEST_RUN, largest / 127), 1e-30).astype(np.float32)
    return np.rint(weight / scales[:, None]).astype(np.int8), scales


def features() -> dict[str, bool]:
    """Return the instructions that this processor has."""
    from llvmlite import binding

    return dict(binding.get_host_cpu_features())


def _addresses(*arrays: np.ndarray) -> list[int]:
    return [array.ctypes.data for array in arrays]


def _aligned(data: np.ndarray) -> np.ndarray:
    room = np.empty(data.size + 64, dtype=np.int8)
    copy = room[-room.ctypes.data % 64 :][: data.size].reshape(data.shape)
    copy[...] = data
    return copy


@cache
def _compiled() -> tuple[Any, Any, Any]:
    """Compile the two functions. The engine is returned too, since it must outlive them."""
    from llvmlite import binding

    if not features().get("avx2"):
        raise RuntimeError("this processor has no AVX2")
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_default_triple().create_target_machine(
        cpu="haswell", features="-fma,-bmi,-bmi2,-movbe,-lzcnt", jit=True
    )
    # A context of its own, since numba may be compiling in another thread.
    module = binding.parse_assembly(_round_rows() + _multiply(), binding.create_context())
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()

    def function(name: str, arrays: int, sizes: int) -> Any:
        kind = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arrays, *[ctypes.c_int64] * sizes)
        return kind(engine.get_function_address(name))

    return engine, function("round_rows", 3, 2), function("multiply", 6, 3)


def _splat(name: str, value: str, n: int, kind: str) -> str:
    vector = f"<{n} x {kind}>"
    return f"""
  {name}.one = insertelement {vector} poison, {kind} {value}, i32 0
  {name} = shufflevector {vector} {name}.one, {vector} poison, <{n} x i32> zeroinitializer"""


def _repeat(label: str, start: str, step: int, end: str, after: str) -> str:
    """Return the foot of a loop whose counter is named as its label is."""
    return f"""
  %{label}.next = add i64 {start}, {step}
  %{label}.more = icmp ult i64 %{label}.next, {end}
  br i1 %{label}.more, label %{label}, label %{after}
{after}:"""


def _round_rows() -> str:
    """Write the code of whole[i] = round(x[i] / scales[i]) + 128, for m rows of k floats."""
    floats, run = f"<{SPAN} x float>", f"<{SPAN // 2} x float>"
    total, runs = f"@llvm.vector.reduce.fadd.v{SPAN // 2}f32", ""
    for half in (0, 1):
        lanes = ", ".join(f"i32 {i}" for i in range(SPAN) if i // 2 % 2 == half)
        runs += f"""
  %run{half} = shufflevector {floats} %square, {floats} poison, <{SPAN // 2} x i32> <{lanes}>
  %sum{half} = call fast float {total}(float 0.0, {run} %run{half})"""
    return f"""
declare float {total}(float, {run})
declare float @llvm.vector.reduce.fmax.v{SPAN}f32({floats})
declare float @llvm.maxnum.f32(float, float)
declare float @llvm.sqrt.f32(float)
define void @round_rows(ptr %x, ptr %whole, ptr %scales, i64 %m, i64 %k) {{
entry:
  br label %row
row:
  %i = phi i64 [0, %entry], [%row.next, %stored]
  %first = mul i64 %i, %k
  %end = add i64 %first, %k
  br label %measure
measure:
  %a = phi i64 [%first, %row], [%measure.next, %measure]
  %most = phi float [0x3A00000000000000, %row], [%most.next, %measure] ; tiny: never divide by 0
  %a.at = getelementptr float, ptr %x, i64 %a
  %values = load {floats}, ptr %a.at, align 4
  %square = fmul {floats} %values, %values {runs}
  %longer = call fast float @llvm.maxnum.f32(float %sum0, float %sum1)
  %by.run = fdiv fast float %longer, {LONGEST_RUN**2}
  %peak = call fast float @llvm.vector.reduce.fmax.v{SPAN}f32({floats} %square)
  %by.peak = fdiv fast float %peak, {127.0**2}
  %here = call fast float @llvm.maxnum.f32(float %by.run, float %by.peak)
  %most.next = call fast float @llvm.maxnum.f32(float %most, float %here)
  {_repeat("measure", "%a", SPAN, "%end", "measured")}
  %scale = call float @llvm.sqrt.f32(float %most.next)
  %scale.at = getelementptr float, ptr %scales, i64 %i
  store float %scale, ptr %scale.at
  %inverse = fdiv float 1.0, %scale {_splat("%factor", "%inverse", SPAN, "float")}
  {_splat("%offset", "128.5", SPAN, "float")}
  br label %store
store:
  %b = phi i64 [%first, %measured], [%store.next, %store]
  %b.at = getelementptr float, ptr %x, i64 %b
  %again = load {floats}, ptr %b.at, align 4
  %scaled = fmul {floats} %again, %factor
  %shifted = fadd {floats} %scaled, %offset
  %bytes = fptoui {floats} %shifted to <{SPAN} x i8>
  %bytes.at = getelementptr i8, ptr %whole, i64 %b
  store <{SPAN} x i8> %bytes, ptr %bytes.at, align 1
  {_repeat("store", "%b", SPAN, "%end", "stored")}
  {_repeat("row", "%i", 1, "%m", "done")}
  ret void
}}"""


def _multiply() -> str:
    """Write the code of y = (whole - 128) W × scales × W's scales + bias, a tile at a time.

    A line with $r is repeated for each row of the tile, and one with $c for each 8 columns.
    """
    line, ones = 4 * COLUMNS, ", ".join(["i16 1"] * 16)
    code = f"""
declare <16 x i16> @llvm.x86.avx2.pmadd.ub.sw(<32 x i8>, <32 x i8>)
declare <8 x i32> @llvm.x86.avx2.pmadd.wd(<16 x i16>, <16 x i16>)
define void @multiply(ptr %whole, ptr %scales, ptr %packed, ptr %w.scales, ptr %bias, ptr %y,
                      i64 %m, i64 %k, i64 %n) {{
entry:
  br label %columns
columns:
  %j = phi i64 [0, %entry], [%columns.next, %rows.done]
  %panel = phi ptr [%packed, %entry], [%w.next, %rows.done]
  br label %rows
rows:
  %i = phi i64 [0, %columns], [%rows.next, %spans.done]
  %i$r = add i64 %i, $r
  %first$r = mul i64 %i$r, %k
  %row$r = getelementptr i8, ptr %whole, i64 %first$r
  br label %spans
spans:
  %s = phi i64 [0, %rows], [%spans.next, %steps.done]
  %span = phi ptr [%panel, %rows], [%w.next, %steps.done]
  %total$r$c = phi <8 x i32> [zeroinitializer, %rows], [%total$r$c.next, %steps.done]
  %start$c.at = getelementptr <16 x i16>, ptr %span, i64 $c
  %start$c = load <16 x i16>, ptr %start$c.at
  %w.first = getelementptr i8, ptr %span, i64 {line}
  %s.end = add i64 %s, {SPAN}
  br label %steps
steps:
  %p = phi i64 [%s, %spans], [%steps.next, %steps]
  %w = phi ptr [%w.first, %spans], [%w.next, %steps]
  %sum$r$c = phi <16 x i16> [%start$c, %spans], [%sum$r$c.next, %steps]
  %w$c.at = getelementptr <32 x i8>, ptr %w, i64 $c
  %w$c = load <32 x i8>, ptr %w$c.at
  %x$r.at = getelementptr i8, ptr %row$r, i64 %p
  %four$r = load i32, ptr %x$r.at {_splat("%fours$r", "%four$r", 8, "i32")}
  %x$r = bitcast <8 x i32> %fours$r to <32 x i8>
  %pair$r$c = call <16 x i16> @llvm.x86.avx2.pmadd.ub.sw(<32 x i8> %x$r, <32 x i8> %w$c)
  %sum$r$c.next = add <16 x i16> %sum$r$c, %pair$r$c
  %w.next = getelementptr i8, ptr %w, i64 {line}
  {_repeat("steps", "%p", 4, "%s.end", "steps.done")}
  %wide$r$c = call <8 x i32> @llvm.x86.avx2.pmadd.wd(<16 x i16> %sum$r$c.next, <16 x i16> <{ones}>)
  %total$r$c.next = add <8 x i32> %total$r$c, %wide$r$c
  {_repeat("spans", "%s", SPAN, "%k", "spans.done")}
  %shift$c = mul i64 $c, 8
  %j$c = add i64 %j, %shift$c
  %w.scale$c.at = getelementptr float, ptr %w.scales, i64 %j$c
  %w.scale$c = load <8 x float>, ptr %w.scale$c.at, align 4
  %bias$c.at = getelementptr float, ptr %bias, i64 %j$c
  %bias$c = load <8 x float>, ptr %bias$c.at, align 4
  %scale$r.at = getelementptr float, ptr %scales, i64 %i$r
  %scale$r = load float, ptr %scale$r.at {_splat("%scales$r", "%scale$r", 8, "float")}
  %float$r$c = sitofp <8 x i32> %total$r$c.next to <8 x float>
  %half$r$c = fmul <8 x float> %float$r$c, %scales$r
  %scaled$r$c = fmul <8 x float> %half$r$c, %w.scale$c
  %y$r$c = fadd <8 x float> %scaled$r$c, %bias$c
  %out$r = mul i64 %i$r, %n
  %place$r$c = add i64 %out$r, %j$c
  %y$r$c.at = getelementptr float, ptr %y, i64 %place$r$c
  store <8 x float> %y$r$c, ptr %y$r$c.at, align 4
  {_repeat("rows", "%i", ROWS, "%m", "rows.done")}
  {_repeat("columns", "%j", COLUMNS, "%n", "done")}
  ret void
}}"""
    return "\n".join(
        text.replace("$r", str(r)).replace("$c", str(c))
        for text in code.splitlines()
        for r in range(ROWS if "$r" in text else 1)
        for c in range(COLUMNS // 8 if "$c" in text else 1)
    )
