"""numba intrinsics for vectors of eight float32 values.

They emit LLVM's portable vector instructions, without fast-math or fused multiply-add, so every
CPU rounds identically, whatever the width of its registers. Indices are not bounds-checked. The
operations are named after the instructions.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 8

# numba's annotations count the typing context as an argument of the call.
intrinsic: Any = extending.intrinsic

_INT32 = ir.IntType(32)
_IR_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("float32x8")
register_model(_VectorType)(partial(models.PrimitiveModel, be_type=_IR_VECTOR))


def _register_operator(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _VECTOR if a == b == _VECTOR else None)
    lower_builtin(operation, _VectorType, _VectorType)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_register_operator(operator.add, "fadd")
_register_operator(operator.sub, "fsub")
_register_operator(operator.mul, "fmul")
_register_operator(operator.truediv, "fdiv")


@intrinsic
def broadcast(_: Any, scalar: Any) -> Any:
    """Return `scalar` in every lane."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = builder.insert_element(_IR_VECTOR(None), arguments[0], _INT32(0))
        return _emit_shuffle(builder, vector, vector, [0] * LANES)

    return _VECTOR(types.float32), emit_code


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Return `matrix[row, column:column + LANES]`, from float32 or int32."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _emit_load(context, builder, matrix, *arguments)

    return _VECTOR(matrix, types.intp, types.intp), emit_code


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """Set `matrix[row, column:column + LANES]` to `vector`."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _emit_pointer(context, builder, matrix, *arguments[:3])
        builder.store(arguments[3], builder.bitcast(pointer, _IR_VECTOR.as_pointer()), align=4)

    return types.void(matrix, types.intp, types.intp, _VECTOR), emit_code


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start loading `matrix[row, column]` into the CPU cache."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _emit_pointer(context, builder, matrix, *arguments)
        function_type = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT32, _INT32, _INT32])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        options = _INT32(0), _INT32(3), _INT32(1)  # read, maximum locality, data cache
        builder.call(function, [builder.bitcast(pointer, cgutils.voidptr_t), *options])

    return types.void(matrix, types.intp, types.intp), emit_code


@intrinsic
def less_equal(_: Any, left: Any, right: Any) -> Any:
    """Return 1 in the lanes where `left <= right`, and 0 in the others."""

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.fcmp_ordered("<=", *arguments)
        return builder.select(mask, _IR_VECTOR([1.0] * LANES), _IR_VECTOR([0.0] * LANES))

    return _VECTOR(_VECTOR, _VECTOR), emit_code


@intrinsic
def load_columns(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Return the columns of `matrix[row:row + LANES, column:column + LANES]`, as a tuple."""
    result_type = types.UniTuple(_VECTOR, LANES)

    def emit_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, top, left = arguments
        indices = (builder.add(top, cgutils.intp_t(i)) for i in range(LANES))
        rows = [_emit_load(context, builder, matrix, array, index, left) for index in indices]
        for bit in (1, 2, 4):  # Transpose, by swapping each bit of the row and lane indices.
            rows = [
                _emit_shuffle(builder, rows[i & ~bit], rows[i | bit], _get_swap_mask(bit, i))
                for i in range(LANES)
            ]
        return context.make_tuple(builder, result_type, rows)

    return result_type(matrix, types.intp, types.intp), emit_code


def _emit_pointer(context: Any, builder: Any, array_type: Any, value: Any, *indices: Any) -> Any:
    array = context.make_array(array_type)(context, builder, value)
    return cgutils.get_item_pointer(context, builder, array_type, array, list(indices))


def _emit_load(context: Any, builder: Any, array_type: Any, *arguments: Any) -> Any:
    stored_type = ir.VectorType(context.get_data_type(array_type.dtype), LANES)
    pointer = _emit_pointer(context, builder, array_type, *arguments)
    pointer = builder.bitcast(pointer, stored_type.as_pointer())
    vector = builder.load(pointer, align=4, typ=stored_type)
    return vector if stored_type == _IR_VECTOR else builder.sitofp(vector, _IR_VECTOR)


def _emit_shuffle(builder: Any, first: Any, second: Any, mask: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT32, LANES)(mask))


def _get_swap_mask(bit: int, row: int) -> list[int]:
    return [(LANES if lane & bit else 0) + (lane & ~bit | row & bit) for lane in range(LANES)]
