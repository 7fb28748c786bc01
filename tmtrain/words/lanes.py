"""The product of a short vector and a small matrix, which is where the HMM spends its time.

Sentences are too short for LLVM to vectorise their loops and too small for a BLAS call, so this one
operation is spelled out in vector instructions. LLVM lowers them to whatever the machine has.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16  # rows are padded to a multiple of this


@intrinsic  # type: ignore[untyped-decorator]
def vector_times_matrix(
    _: Any,
    out: Any,
    out_start: Any,
    vector: Any,
    vector_start: Any,
    vector_step: Any,
    matrix: Any,
    rows: Any,
    width: Any,
) -> Any:
    """out[out_start + k] = Σ_i vector[vector_start + i * vector_step] * matrix[i * width + k].

    The arrays are flat float32, `rows` is even, and `width` is a multiple of LANES.
    """
    size = types.intp
    signature = types.void(out, size, vector, size, size, matrix, size, size)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        out, out_start, vector, vector_start, vector_step, matrix, rows, width = (
            context.make_array(kind)(context, builder, value).data if kind != size else value
            for kind, value in zip(signature.args, arguments, strict=True)
        )
        block = ir.VectorType(ir.FloatType(), LANES)
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        zero, one, two, lanes = map(rows.type, (0, 1, 2, LANES))

        def block_at(array: Any, place: Any) -> Any:
            return builder.bitcast(builder.gep(array, [place]), block.as_pointer())

        def add_row(total: Any, row: Any, column: Any) -> None:
            place = builder.add(vector_start, builder.mul(row, vector_step))
            factor = builder.load(builder.gep(vector, [place]))
            spread = builder.insert_element(block(None), factor, ir.IntType(32)(0))
            spread = builder.shuffle_vector(spread, spread, first_lane)
            place = builder.add(builder.mul(row, width), column)
            values = builder.load(block_at(matrix, place), align=4)
            product = builder.fmul(spread, values, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)

        # Even and odd rows are summed apart, so that an addition need not wait for the last.
        even, odd = (cgutils.alloca_once(builder, block) for _ in range(2))
        with cgutils.for_range_slice(builder, zero, width, lanes) as (column, _):
            builder.store(block(None), even)
            builder.store(block(None), odd)
            with cgutils.for_range_slice(builder, zero, rows, two) as (row, _):
                add_row(even, row, column)
                add_row(odd, builder.add(row, one), column)
            total = builder.fadd(builder.load(even), builder.load(odd))
            builder.store(total, block_at(out, builder.add(out_start, column)), align=4)
        return context.get_dummy_value()

    return signature, generate
