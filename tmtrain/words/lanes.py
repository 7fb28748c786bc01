"""Sixteen floats as one value inside a kernel, with `+` and `*`.

Sentences are too short for LLVM to vectorise their loops and too small for a BLAS call, so the HMM
says itself what goes in a vector. LLVM lowers these to whatever instructions the machine has.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from bitext.ragged import Floats

LANES = 16

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)
# numba's extension interface has no types.
_intrinsic: Callable[[Any], Any] = intrinsic
_type_callable: Callable[[Any], Any] = type_callable
_lower_builtin: Callable[..., Any] = lower_builtin


class _Lanes(types.Type):
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(partial(models.PrimitiveModel, be_type=_VECTOR))


def aligned_zeros(rows: int, size: int) -> Floats:
    """Rows that each start a cache line, if `size` is a multiple of LANES."""
    room = np.zeros(rows * size + LANES, np.float32)
    start = -room.ctypes.data // room.itemsize % LANES
    return room[start : start + rows * size].reshape(rows, size)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


@_intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + LANES], of a contiguous float32 array. Bounds are not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(array, types.intp), generate


@_intrinsic
def store(_: Any, array: Any, start: Any, values: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return types.void(array, types.intp, _lanes), generate


@_intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))

    return _lanes(types.float32), generate


@_intrinsic
def total(_: Any, values: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        sums, size = arguments[0], LANES
        while size := size // 2:
            low, high = (
                builder.shuffle_vector(sums, sums, ir.VectorType(_INDEX, size)(list(half)))
                for half in (range(size), range(size, 2 * size))
            )
            sums = builder.fadd(low, high)
        return builder.extract_element(sums, _INDEX(0))

    return types.float32(_lanes), generate


def _define(operation: Any, instruction: str) -> None:
    _type_callable(operation)(lambda _: lambda a, b: _lanes if a == b == _lanes else None)
    _lower_builtin(operation, _Lanes, _Lanes)(
        lambda context, builder, signature, arguments: getattr(builder, instruction)(
            *arguments, flags=["contract"]
        )
    )


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.mul, "fmul")
