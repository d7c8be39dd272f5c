"""Names for the untyped objects of LLVM and Numba, and the plumbing that intrinsics share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

# An `ir.IRBuilder`, which appends instructions to the function that is being compiled.
Builder: TypeAlias = Any
# An `ir.Value`: a scalar, a vector or a pointer that will exist when the kernel runs.
IRValue: TypeAlias = Any
# Numba's view of an array argument, whose `data` and `shape` are `IRValue`s.
IRArray: TypeAlias = Any
# Numba's typing context or target context. The latter knows how its types look in LLVM.
Context: TypeAlias = Any
# The Numba type of an argument. That of a constant has the constant as its `literal_value`.
NumbaType: TypeAlias = Any
# The Numba types of an intrinsic's result and arguments.
Signature: TypeAlias = Any
# What an intrinsic returns: its signature, and the function that emits its instructions.
Definition: TypeAlias = tuple[
    Signature, Callable[[Context, Builder, Signature, Sequence[IRValue]], IRValue]
]

intrinsic: Callable[[Callable[..., Definition]], Callable[..., Any]] = extending.intrinsic(
    prefer_literal=True
)
# Calling one of these types makes a constant: the number of a lane, or an index into an array.
LANE = ir.IntType(32)
INDEX = ir.IntType(64)


def unwrapped(
    context: Context, builder: Builder, signature: Signature, arguments: Sequence[IRValue]
) -> list[IRValue | IRArray]:
    """Return an intrinsic's arguments, with each array as an `IRArray`."""
    return [
        context.make_array(kind)(context, builder, value)
        if isinstance(kind, types.Array)
        else value
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def row_pointers(builder: Builder, matrix: IRArray, top: IRValue, height: int) -> list[IRValue]:
    """Return pointers to `height` rows from `top` on. Those past the end repeat the last row."""
    count, length = cgutils.unpack_tuple(builder, matrix.shape)
    last, rows = builder.sub(count, INDEX(1)), []
    for i in range(height):
        index = builder.add(top, INDEX(i))
        index = builder.select(builder.icmp_signed("<", index, last), index, last)
        rows.append(builder.gep(matrix.data, [builder.mul(index, length)]))
    return rows
