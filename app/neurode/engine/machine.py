"""Two things that Numba lacks and the inner loops need: plain pointers, and eight numbers at once.

Numba's own loops test every index for a negative sign and pay off only on long rows, which triples
the time of a classroom-size step. LLVM lowers lanes to whatever vector width the processor has.
Only kernels call these functions; each gives its signature, then emits LLVM instructions.
"""

import operator
from collections.abc import Callable
from ctypes import addressof, c_char
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from neurode.model.base import Floats

LANES = 8
HAS_WIDE_REGISTERS = "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features())
"""32 of eight lanes each, with masks that cost nothing. Other processors need a different tile and stores."""

Pointer: TypeAlias = Any
"""Indexed like an array, with no checks."""
Lanes: TypeAlias = Any
"""Eight floats, with +, −, ·, / and abs. A float beside them stands for eight copies of itself."""


def aligned_zeros(count: int) -> Floats:
    """Zeros that start on a cache line, so that no group of lanes straddles two."""
    spare = np.zeros(count + LANES)
    start = -(addressof(c_char.from_buffer(spare.data)) // spare.itemsize) % LANES
    return spare[start : start + count]


class _LanesType(types.Type):  # type: ignore[misc]
    pass


LANES_TYPE = _LanesType("Lanes")
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INT32 = ir.IntType(32)
_FAST = ("reassoc", "contract")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _emits(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: emit(builder, *values)


def _call(builder: Any, name: str, result: Any, *values: Any, fastmath: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values, fastmath=fastmath)


def _spread(builder: Any, value: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    blank = ir.VectorType(value.type, LANES)(None)
    first = builder.insert_element(blank, value, _INT32(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(_INT32, LANES)(None))


def _as_lanes(builder: Any, start: Any) -> Any:
    return builder.bitcast(start, _VECTOR.as_pointer())


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """The first element of a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), emit


@intrinsic
def offset(_: Any, start: Any, count: Any) -> Any:
    return start(start, types.int64), _emits(lambda builder, start, count: builder.gep(start, [count]))


@intrinsic
def prefetch(_: Any, start: Any) -> Any:
    """Have this cache line fetched from memory, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        for_reading, to_every_cache, as_data = _INT32(0), _INT32(3), _INT32(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), values[0], for_reading, to_every_cache, as_data)
        return context.get_dummy_value()

    return types.none(start), emit


@intrinsic
def spread(_: Any, value: Any) -> Any:
    return LANES_TYPE(types.float64), _emits(_spread)


@intrinsic
def load(_: Any, start: Any) -> Any:
    return LANES_TYPE(start), _emits(lambda builder, start: builder.load(_as_lanes(builder, start), align=8))


def _first_lanes(builder: Any, count: Any) -> Any:
    return builder.icmp_signed(
        "<", ir.VectorType(count.type, LANES)(list(range(LANES))), _spread(builder, count)
    )


@intrinsic
def load_first(_: Any, start: Any, count: Any) -> Any:
    """The first `count` lanes, and zeros for the rest, whose memory is not touched."""

    def emit(builder: Any, start: Any, count: Any) -> Any:
        mask = _first_lanes(builder, count)
        return _call(builder, "llvm.masked.load.v8f64.p0", _VECTOR, start, _INT32(8), mask, _VECTOR(None))

    return LANES_TYPE(start, types.int64), _emits(emit)


@intrinsic
def first_ones(_: Any, count: Any) -> Any:
    """1 in the first `count` lanes, and 0 in the rest."""
    return LANES_TYPE(types.int64), _emits(
        lambda builder, count: builder.uitofp(_first_lanes(builder, count), _VECTOR)
    )


@intrinsic
def store_first(_: Any, start: Any, lanes: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start, lanes, count = values
        is_whole = builder.icmp_signed(">=", count, count.type(LANES))
        with builder.if_else(cgutils.false_bit if HAS_WIDE_REGISTERS else is_whole) as (whole, in_part):
            with whole:
                builder.store(lanes, _as_lanes(builder, start), align=8)
            with in_part:
                mask = _first_lanes(builder, count)
                _call(builder, "llvm.masked.store.v8f64.p0", ir.VoidType(), lanes, start, _INT32(8), mask)
        return context.get_dummy_value()

    return types.none(start, LANES_TYPE, types.int64), emit


@intrinsic
def store(_: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[1], _as_lanes(builder, values[0]), align=8)
        return context.get_dummy_value()

    return types.none(start, LANES_TYPE), emit


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        double = _VECTOR.element
        return _call(builder, "llvm.vector.reduce.fadd.v8f64", double, double(-0.0), lanes, fastmath=_FAST)

    return types.float64(LANES_TYPE), _emits(emit)


@intrinsic
def largest(_: Any, lanes: Any) -> Any:
    name = "llvm.vector.reduce.fmax.v8f64"
    return types.float64(LANES_TYPE), _emits(
        lambda builder, lanes: _call(builder, name, _VECTOR.element, lanes)
    )


def _each_lane(name: str) -> Callable[..., Any]:
    return _emits(
        lambda builder, *values: _call(
            builder, f"llvm.{name}.v8f64", _VECTOR, *(_spread(builder, value) for value in values)
        )
    )


@intrinsic
def fused(_: Any, left: Any, right: Any, added: Any) -> Any:
    """left·right + added, which the compiler never regroups."""
    return LANES_TYPE(left, right, added), _each_lane("fmuladd")


@intrinsic
def root(_: Any, lanes: Any) -> Any:
    return LANES_TYPE(lanes), _each_lane("sqrt")


@intrinsic
def rounded(_: Any, lanes: Any) -> Any:
    return LANES_TYPE(lanes), _each_lane("rint")


@intrinsic
def power_of_two(_: Any, whole: Any) -> Any:
    def emit(builder: Any, whole: Any) -> Any:
        wide = ir.VectorType(ir.IntType(64), LANES)
        exponent = builder.sext(builder.fptosi(whole, ir.VectorType(_INT32, LANES)), wide)
        return builder.bitcast(
            builder.shl(builder.add(exponent, wide([1023] * LANES)), wide([52] * LANES)), _VECTOR
        )

    return LANES_TYPE(whole), _emits(emit)


@intrinsic
def clip(_: Any, lanes: Any, low: Any, high: Any) -> Any:
    def emit(builder: Any, lanes: Any, *bounds: Any) -> Any:
        for sign, bound in zip("<>", (_spread(builder, bound) for bound in bounds), strict=True):
            lanes = builder.select(builder.fcmp_ordered(sign, lanes, bound), bound, lanes)
        return lanes

    return LANES_TYPE(lanes, low, high), _emits(emit)


@intrinsic
def where_positive(_: Any, test: Any, value: Any) -> Any:
    """`value if test > 0 else 0`, for a float or for lanes."""

    def emit(builder: Any, test: Any, value: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", test, test.type(None)), value, value.type(None))

    return value(test, value), _emits(emit)


@intrinsic
def seldom(_: Any, truth: Any) -> Any:
    """Says that a branch is rare, so that the usual path keeps its numbers in registers."""
    return types.boolean(types.boolean), _emits(
        lambda builder, truth: _call(builder, "llvm.expect.i1", truth.type, truth, cgutils.false_bit)
    )


def _anywhere(builder: Any, truths: Any) -> Any:
    is_lanes = isinstance(truths.type, ir.VectorType)
    return _call(builder, "llvm.vector.reduce.or.v8i1", ir.IntType(1), truths) if is_lanes else truths


@intrinsic
def any_between(_: Any, lanes: Any, low: Any, high: Any) -> Any:
    def emit(builder: Any, lanes: Any, low: Any, high: Any) -> Any:
        above = builder.fcmp_ordered(">", lanes, _spread(builder, low))
        return _anywhere(
            builder, builder.and_(above, builder.fcmp_ordered("<", lanes, _spread(builder, high)))
        )

    return types.boolean(lanes, types.float64, types.float64), _emits(emit)


@intrinsic
def zero_where_less(_: Any, value: Any, size: Any, bound: Any) -> Any:
    """`0 if size < bound else value`, for a float or for lanes, where that is seldom 0.

    A branch that the processor predicts keeps the test off the path from one step to the next.
    """

    def emit(builder: Any, value: Any, size: Any, bound: Any) -> Any:
        less = builder.fcmp_ordered("<", size, bound)
        result = cgutils.alloca_once_value(builder, value)
        with builder.if_then(_anywhere(builder, less), likely=False):
            # An empty instruction with side effects stops LLVM from turning this into a select.
            builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
            builder.store(builder.select(less, value.type(None), value), result)
        return builder.load(result)

    return value(value, value, value), _emits(emit)


def _define(function: Callable[..., Any], emit: Callable[..., Any], *signatures: tuple[Any, ...]) -> None:
    """Give one of Python's operators its meaning on lanes."""
    for signature in signatures:
        lower_builtin(function, *signature)(_emits(emit))
    typers = {1: lambda value: accept(value), 2: lambda left, right: accept(left, right)}  # noqa: PLW0108

    def accept(*given: Any) -> Any:
        return LANES_TYPE if given in signatures else None

    type_callable(function)(lambda context: typers[len(signatures[0])])


def _arithmetic(instruction: str) -> Callable[..., Any]:
    return lambda builder, left, right: getattr(builder, instruction)(
        _spread(builder, left), _spread(builder, right)
    )


for _name in ("add", "sub", "mul", "truediv"):
    _pairs = (LANES_TYPE, LANES_TYPE), (LANES_TYPE, types.float64), (types.float64, LANES_TYPE)
    _define(getattr(operator, _name), _arithmetic(f"f{_name[-3:]}"), *_pairs)
_define(abs, lambda builder, lanes: _call(builder, "llvm.fabs.v8f64", _VECTOR, lanes), (LANES_TYPE,))
