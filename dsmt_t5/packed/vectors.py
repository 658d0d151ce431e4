"""Operations on whole rows of small float32 matrices, for compiled loops.

They are written as vector instructions, because the compiler leaves such short inner loops mostly scalar.
`width` is a tuple as long as a row: unlike an integer's value, its length is known at compile time.
"""

from typing import Any

import numba
from llvmlite import ir
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

_FAST = ("fast",)
_LANE = ir.IntType(32)


def _row(target: Any, builder: Any, signature: Any, values: Any, at: int) -> Any:
    """A pointer to a row of the matrix that is argument `at`. The row's number is the next argument."""
    vector = ir.VectorType(ir.FloatType(), len(signature.args[-1]))
    matrix = target.make_array(signature.args[at])(target, builder, values[at])
    first = builder.mul(values[at + 1], values[at + 1].type(vector.count))
    return builder.bitcast(builder.gep(matrix.data, [first]), vector.as_pointer())


@intrinsic
def dot(context: Any, left: Any, left_row: Any, right: Any, right_row: Any, width: Any) -> Any:
    def build(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        a, b = (builder.load(_row(target, builder, signature, values, at), align=4) for at in (0, 2))
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), a.type])
        total = get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{a.type.count}f32")
        return builder.call(total, [ir.FloatType()(0), builder.fmul(a, b, flags=_FAST)], fastmath=_FAST)

    return numba.float32(left, numba.intp, right, numba.intp, width), build


@intrinsic
def add_scaled(context: Any, sums: Any, row: Any, source: Any, source_row: Any, factor: Any, width: Any) -> Any:
    """`sums[row] += factor * source[source_row]`"""

    def build(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = [_row(target, builder, signature, values, at) for at in (0, 2)]
        old, added = (builder.load(pointer, align=4) for pointer in pointers)
        first = builder.insert_element(old.type(ir.Undefined), values[4], _LANE(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(_LANE, old.type.count)(None))
        builder.store(builder.fadd(old, builder.fmul(factors, added, flags=_FAST), flags=_FAST), pointers[0], align=4)
        return target.get_dummy_value()

    return numba.void(sums, numba.intp, source, numba.intp, numba.float32, width), build


def _slice(target: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A pointer to a row's worth of the activations that are argument 2, from the row and column that follow."""
    kind, (row, column) = signature.args[2], values[3:5]
    matrix = target.make_array(kind)(target, builder, values[2])
    first = builder.add(builder.mul(row, builder.extract_value(matrix.shape, 1)), column)
    vector = ir.VectorType(target.get_data_type(kind.dtype), len(signature.args[-1]))
    return builder.bitcast(builder.gep(matrix.data, [first]), vector.as_pointer())


def _lanes(value: int, count: int) -> Any:
    return ir.VectorType(_LANE, count)([value] * count)


@intrinsic
def load_row(context: Any, floats: Any, row: Any, activations: Any, at_row: Any, at_column: Any, width: Any) -> Any:
    def build(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = builder.load(_slice(target, builder, signature, values), align=2)
        if activations.dtype == numba.uint16:
            shift = _lanes(16, len(width))
            vector = builder.shl(builder.zext(vector, shift.type), shift)
            vector = builder.bitcast(vector, ir.VectorType(ir.FloatType(), len(width)))
        builder.store(vector, _row(target, builder, signature, values, 0), align=4)
        return target.get_dummy_value()

    return numba.void(floats, numba.intp, activations, numba.intp, numba.intp, width), build


@intrinsic
def store_row(context: Any, floats: Any, row: Any, activations: Any, at_row: Any, at_column: Any, width: Any) -> Any:
    def build(target: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = builder.load(_row(target, builder, signature, values, 0), align=4)
        if activations.dtype == numba.uint16:
            half, shift = _lanes(0x8000, len(width)), _lanes(16, len(width))
            vector = builder.lshr(builder.add(builder.bitcast(vector, half.type), half), shift)
            vector = builder.trunc(vector, ir.VectorType(ir.IntType(16), len(width)))
        builder.store(vector, _slice(target, builder, signature, values), align=2)
        return target.get_dummy_value()

    return numba.void(floats, numba.intp, activations, numba.intp, numba.intp, width), build
