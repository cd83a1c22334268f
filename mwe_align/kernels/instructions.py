"""Two machine instructions that Numba has no name for, written in LLVM IR through `numba.extending`.

They stay because plain loops cost too much. On 4 million words, mining takes 1.5 times as long without
`prefetch`, and tagging 3 times as long without `best_column`. The IR depends on the version of LLVM, which
is one reason for the upper bound on Numba in pyproject.toml.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

_INT32 = ir.IntType(32)
_ADDRESS = ir.IntType(8).as_pointer()


def _instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """`intrinsic`, with a type. A kernel that calls the result leaves out the first argument."""
    called: Callable[..., Any] = intrinsic(definition)
    return called


@_instruction
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """In a kernel: start to fetch `array[index]` from memory, for a loop that will soon jump there."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        cell = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, arguments[1:])
        signature = ir.FunctionType(ir.VoidType(), [_ADDRESS, _INT32, _INT32, _INT32])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [_ADDRESS], signature)
        for_reading, keep_near, is_data = map(_INT32, (0, 3, 1))
        builder.call(hint, [builder.bitcast(cell, _ADDRESS), for_reading, keep_near, is_data])

    return numba.void(array, index), emit


@_instruction
def best_column(_: Any, table: Any, rows: Any) -> Any:
    """In a kernel: the first column after column 0 that has the highest sum over the tuple `rows`.

    `table` is C-contiguous, with 16 columns of signed integers whose sums fit 27 bits. A whole row is added
    in one vector instruction.
    """

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        cell = context.get_data_type(table.dtype)
        data = context.make_array(table)(context, builder, arguments[0]).data
        data = builder.bitcast(data, ir.VectorType(cell, 16).as_pointer())
        lanes = ir.VectorType(_INT32, 16)
        sums = lanes([0] * 16)
        for place in range(len(rows)):
            row = builder.gep(data, [builder.extract_value(arguments[1], place)])
            sums = builder.add(sums, builder.sext(builder.load(row, align=1), lanes))
        # The low four bits of each sum are made to name its column.
        keys = builder.add(builder.shl(sums, lanes([4] * 16)), lanes(list(range(15, -1, -1))))
        keys = builder.insert_element(keys, _INT32(-(1 << 31)), _INT32(0))
        highest = builder.module.declare_intrinsic(
            "llvm.vector.reduce.smax.v16i32", fnty=ir.FunctionType(_INT32, [lanes])
        )
        return builder.and_(builder.not_(builder.call(highest, [keys])), _INT32(15))

    return numba.int32(table, rows), emit
