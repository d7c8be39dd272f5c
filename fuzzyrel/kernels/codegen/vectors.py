"""Recorded formulas and the register tile, as Numba intrinsics on LLVM's portable vectors."""

import ast
import contextlib
import functools
import math
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic as numba_intrinsic

from fuzzyrel.kernels.codegen.program import Step
from fuzzyrel.kernels.runtime.compiler import vector_unit

intrinsic: Callable[[Any], Any] = numba_intrinsic(prefer_literal=True)
LANE = ir.IntType(32)
INDEX = ir.IntType(64)
_LIBRARY = {
    "power": math.pow,
    "exp": math.exp,
    "log": math.log,
    "expm1": math.expm1,
    "log1p": math.log1p,
}


class Vectors:
    """Emits instructions on vectors of one element type."""

    def __init__(self, context: Any, builder: Any, element: Any, lanes: int) -> None:
        self.context, self.builder, self.element, self.lanes = context, builder, element, lanes
        self.type = ir.VectorType(context.get_value_type(element), lanes)
        self.bits = ir.VectorType(ir.IntType(element.bitwidth), lanes)
        self.is_float = isinstance(element, types.Float)
        # Degrees order like their bits, and more of a core's units compare integers than floats.
        # Only AVX-512 has that instruction for 64 bits.
        self.orders_bits = vector_unit()[0] >= (64 if element.bitwidth == 64 else 32)

    def splat(self, scalar: Any) -> Any:
        first = self.builder.insert_element(self.type(None), scalar, LANE(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(LANE, self.lanes)(None))

    def _address(self, pointer: Any, offset: Any) -> Any:
        offset = INDEX(offset) if isinstance(offset, int) else offset
        return self.builder.bitcast(self.builder.gep(pointer, [offset]), self.type.as_pointer())

    def load(self, pointer: Any, offset: Any) -> Any:
        return self.builder.load(self._address(pointer, offset), align=1, typ=self.type)

    def store(self, value: Any, pointer: Any, offset: Any) -> None:
        self.builder.store(value, self._address(pointer, offset), align=1)

    def extreme(self, name: str, x: Any, y: Any, *, signless: bool) -> Any:
        """The minimum or maximum. `signless` promises no NaN, and at most one negative."""
        builder, test = self.builder, "<" if name == "minimum" else ">"
        if not self.is_float:
            return builder.select(builder.icmp_unsigned(test, x, y), x, y)
        if not (signless and self.orders_bits):
            return builder.select(builder.fcmp_ordered(test, x, y), x, y)
        x, y = builder.bitcast(x, self.bits), builder.bitcast(y, self.bits)
        return builder.bitcast(builder.select(builder.icmp_signed(test, x, y), x, y), self.type)

    def mask(self, condition: Any) -> Any:
        """One bit for each lane."""
        return self.builder.bitcast(condition, ir.IntType(self.lanes))

    def run(self, steps: tuple[Step, ...], x: Any, y: Any, constants: list[Any]) -> Any:
        return self._values(steps, x, y, constants)[-1]

    def joined(self, join: str, total: Any, steps: tuple[Step, ...], *inputs: Any) -> Any:
        """A formula's value joined into a total."""
        values, (name, *taken) = self._values(steps, *inputs), steps[steps[-1][1]]
        is_residuum = (
            name == "where" and steps[taken[1]] == ("one",) and steps[taken[0]][0] == "at_most"
        )
        if not (is_residuum and join == "minimum" and self.orders_bits):
            return self.extreme(join, total, values[-1], signless=True)
        # Comparing is slow beside subtracting. Where x <= y, the sign of x - y - 1 on the bits
        # makes the value lose an unsigned minimum.
        builder = self.builder
        operands = (*steps[taken[0]][1:], taken[2])
        x, y, value, held = (
            builder.bitcast(v, self.bits) for v in (*(values[i] for i in operands), total)
        )
        sign = self.bits([1 << (self.element.bitwidth - 1)] * self.lanes)
        value = builder.or_(value, builder.and_(builder.add(x, builder.not_(y)), sign))
        return builder.bitcast(
            builder.select(builder.icmp_unsigned("<", value, held), value, held), self.type
        )

    def _values(self, steps: tuple[Step, ...], x: Any, y: Any, constants: list[Any]) -> list[Any]:
        values, degrees = [x, y], {0, 1}
        for name, *taken in steps[2:]:
            if name in ("minimum", "maximum"):
                signless = degrees.issuperset(taken)
                if signless:
                    degrees.add(len(values))
                value = self.extreme(name, values[taken[0]], values[taken[1]], signless=signless)
            elif name == "constant":
                value = self.splat(self._cast(constants[taken[0]], types.float64, self.element))
            elif name == "call":
                value = self._call(constants[taken[2]], values[taken[0]], values[taken[1]])
            else:
                value = self._operate(name, [values[index] for index in taken])
            values.append(value)
        return values

    def _cast(self, scalar: Any, source: Any, target: Any) -> Any:
        return self.context.cast(self.builder, scalar, source, target)

    def _operate(self, name: str, arguments: list[Any]) -> Any:
        builder = self.builder
        if name in _LIBRARY:
            signature = self.element(*[self.element] * len(arguments))
            function = self.context.get_function(_LIBRARY[name], signature)
            return self._by_lane(lambda *scalars: function(builder, scalars), arguments)
        return {
            "zero": lambda: self.type(None),
            "one": lambda: self.splat(self.type.element(1)),
            "add": builder.fadd,
            "subtract": builder.fsub,
            "multiply": builder.fmul,
            "divide": builder.fdiv,
            "absolute": self._absolute,
            "less": lambda x, y: builder.fcmp_ordered("<", x, y),
            "at_most": lambda x, y: builder.fcmp_ordered("<=", x, y),
            "where": builder.select,
            "result": lambda value: value,
        }[name](*arguments)

    def _absolute(self, x: Any) -> Any:
        magnitude = self.bits([2 ** (self.element.bitwidth - 1) - 1] * self.lanes)
        return self.builder.bitcast(
            self.builder.and_(self.builder.bitcast(x, self.bits), magnitude), self.type
        )

    def _call(self, address: Any, x: Any, y: Any) -> Any:
        double = ir.DoubleType()
        function = self.builder.inttoptr(
            self.builder.fptoui(address, INDEX),
            ir.FunctionType(double, [double, double]).as_pointer(),
        )
        return self._by_lane(lambda *scalars: self.builder.call(function, scalars), [x, y])

    def _by_lane(self, function: Callable[..., Any], arguments: list[Any]) -> Any:
        result = self.type(None)
        for lane in map(LANE, range(self.lanes)):
            scalar = function(*(self.builder.extract_element(each, lane) for each in arguments))
            result = self.builder.insert_element(result, scalar, lane)
        return result


def unwrapped(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """An intrinsic's arguments, with each array unwrapped."""
    return [
        context.make_array(kind)(context, builder, value)
        if isinstance(kind, types.Array)
        else value
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _load_constants(
    builder: Any, steps: tuple[Step, ...], constants: Any, first: int = 0
) -> list[Any]:
    count = 1 + max([step[-1] for step in steps if step[0] in ("constant", "call")], default=-1)
    return [
        builder.load(builder.gep(constants.data, [INDEX(first + slot)])) for slot in range(count)
    ]


@intrinsic
def evaluate(typing: Any, steps: Any, x: Any, y: Any, constants: Any) -> Any:
    """The formula whose steps are the literal text `steps`, on two numbers of one type."""
    program = ast.literal_eval(steps.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, first, second, table = unwrapped(context, builder, signature, arguments)
        vectors = Vectors(context, builder, x, 1)
        numbers = _load_constants(builder, program, table)
        result = vectors.run(program, vectors.splat(first), vectors.splat(second), numbers)
        return builder.extract_element(result, LANE(0))

    return x(steps, x, x, constants), emit


def row_pointers(builder: Any, matrix: Any, top: Any, height: int) -> list[Any]:
    """Pointers to some rows from `top` on. Those past the end repeat the last."""
    count, length = cgutils.unpack_tuple(builder, matrix.shape)
    last, rows = builder.sub(count, INDEX(1)), []
    for i in range(height):
        index = builder.add(top, INDEX(i))
        index = builder.select(builder.icmp_signed("<", index, last), index, last)
        rows.append(builder.gep(matrix.data, [builder.mul(index, length)]))
    return rows


def _if_hopeful(
    vectors: Vectors, bound: Any, numbers: list[Any], join: str, x: Any, cells: list[Any]
) -> Any:
    """A block that runs only if the bound, where there is one, beats some lane of the cells."""
    if not bound:
        return contextlib.nullcontext()
    builder, gaps = vectors.builder, []
    for cell, y in cells:
        pair = vectors.run(bound, x, y, numbers), builder.load(cell)
        gaps.append(
            builder.bitcast(builder.fsub(*pair[:: -1 if join == "maximum" else 1]), vectors.bits)
        )
    lanes = vectors.mask(
        builder.icmp_signed("<", functools.reduce(builder.or_, gaps), vectors.bits(None))
    )
    return builder.if_then(cgutils.is_not_null(builder, lanes), likely=False)


@intrinsic
def tile(
    typing: Any,
    design: Any,
    a: Any,
    row: Any,
    panel: Any,
    start: Any,
    stop: Any,
    constants: Any,
    out: Any,
) -> Any:
    """Join formula(a[row + i, k], panel[k, j]) into out[i, j], for k from `start` to `stop`.

    `design` is the literal text of a `tiles.Design`. All of `out` lives in registers meanwhile.
    """
    steps, bound, join, height, width, lanes = ast.literal_eval(design.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, left, top, right, first, last, table, result = unwrapped(
            context, builder, signature, arguments
        )
        vectors = Vectors(context, builder, a.dtype, lanes)
        numbers = _load_constants(builder, steps, table)
        bound_numbers = _load_constants(builder, bound, table, len(numbers))
        rows = row_pointers(builder, left, top, height)
        cells = [cgutils.alloca_once(builder, vectors.type) for _ in range(height * width)]
        for index, cell in enumerate(cells):
            builder.store(vectors.load(result.data, index * lanes), cell)

        with cgutils.for_range(builder, last, start=first) as loop:
            line = builder.gep(right.data, [builder.mul(loop.index, INDEX(width * lanes))])
            ys = [vectors.load(line, j * lanes) for j in range(width)]
            for i in range(height):
                x = vectors.splat(builder.load(builder.gep(rows[i], [loop.index])))
                row_cells = list(zip(cells[i * width :], ys, strict=False))
                with _if_hopeful(vectors, bound, bound_numbers, join, x, row_cells):
                    for cell, y in row_cells:
                        joined = vectors.joined(join, builder.load(cell), steps, x, y, numbers)
                        builder.store(joined, cell)
        for index, cell in enumerate(cells):
            vectors.store(builder.load(cell), result.data, index * lanes)
        return context.get_dummy_value()

    return types.none(design, a, types.int64, panel, types.int64, types.int64, constants, out), emit


@intrinsic
def ties(typing: Any, x: Any, x_start: Any, y: Any, y_start: Any, code: Any) -> Any:
    """A bit for each of 64 places, from two flat offsets, at which min(x, y) is `code`."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, i, right, j, wanted = unwrapped(context, builder, signature, arguments)
        vectors = Vectors(context, builder, x.dtype, 64)
        pair = vectors.load(left.data, i), vectors.load(right.data, j)
        least = vectors.extreme("minimum", *pair, signless=True)
        return vectors.mask(builder.icmp_unsigned("==", least, vectors.splat(wanted)))

    return types.uint64(x, types.int64, y, types.int64, x.dtype), emit


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The place of the lowest bit that is set; 64 if none is."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.uint64), emit


@intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Start to fetch the cache line at a flat offset, which may lie outside the array."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, index = unwrapped(context, builder, signature, arguments)
        address = builder.bitcast(builder.gep(data.data, [index]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, LANE, LANE, LANE])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, LANE(0), LANE(3), LANE(1)])
        return context.get_dummy_value()

    return types.none(array, types.int64), emit
