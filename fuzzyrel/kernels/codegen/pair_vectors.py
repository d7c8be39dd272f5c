"""Intrinsics that compare samples with each other, a vector of them at a time."""

import ast
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from fuzzyrel.kernels.codegen.vectors import INDEX, Vectors, intrinsic, row_pointers, unwrapped

# A recorded formula as plain data: its steps, then its constants.
Recorded = tuple[Any, tuple[float, ...]]


def _run(vectors: Vectors, formula: Recorded, x: Any, y: Any) -> Any:
    return vectors.run(formula[0], x, y, [ir.DoubleType()(number) for number in formula[1]])


def _gather(vectors: Vectors, part: tuple[Recorded, str], total: Any, x: Any, y: Any) -> Any:
    """Join one more column's term into a total."""
    value, join = _run(vectors, part[0], x, y), part[1]
    if join != "add":
        return vectors.extreme(join, total, value, signless=True)
    if value.opname == "fmul":
        value.flags.append("contract")
    return vectors.builder.fadd(total, value, flags=["contract"])


def _totals(vectors: Vectors, part: Any, a: Any, top: Any, panels: Any, p: Any, shape: Any) -> Any:
    builder, (height, width) = vectors.builder, shape
    rows, depth = row_pointers(builder, a, top, height), builder.extract_value(a.shape, 1)
    cells = [cgutils.alloca_once_value(builder, vectors.type(None)) for _ in range(height * width)]
    with cgutils.for_range(builder, depth) as loop:
        offset = builder.add(builder.mul(p, depth), loop.index)
        line = builder.gep(panels.data, [builder.mul(offset, INDEX(width * vectors.lanes))])
        ys = [vectors.load(line, j * vectors.lanes) for j in range(width)]
        for i, row in enumerate(rows):
            x = vectors.splat(builder.load(builder.gep(row, [loop.index])))
            for cell, y in zip(cells[i * width :], ys, strict=False):
                builder.store(_gather(vectors, part, builder.load(cell), x, y), cell)
    return [builder.load(cell) for cell in cells]


@intrinsic
def pair_tile(
    typing: Any, design: Any, rows: Any, top: Any, panels: Any, panel: Any, out: Any
) -> Any:
    """Write the keys of the rows from `top` on against the samples of one panel.

    `design` is the literal text of `pairs.Pairing.design`; `rows` and `panels` hold one array
    for each of its totals.
    """
    parts, finish, height, width, lanes = ast.literal_eval(design.literal_value)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, left, first, right, p, result = unwrapped(context, builder, signature, arguments)
        vectors, totals = Vectors(context, builder, types.float64, lanes), []
        for index, part in enumerate(parts):
            a, b = (
                context.make_array(kind[index])(
                    context, builder, builder.extract_value(both, index)
                )
                for kind, both in ((rows, left), (panels, right))
            )
            totals.append(_totals(vectors, part, a, first, b, p, (height, width)))
        for index, (x, y) in enumerate(zip(totals[0], totals[-1], strict=True)):
            vectors.store(_run(vectors, finish, x, y) if finish else x, result.data, index * lanes)
        return context.get_dummy_value()

    return types.none(design, rows, types.int64, panels, types.int64, out), emit


@intrinsic
def any_below(typing: Any, width: Any, keys: Any, i: Any, bound: Any, bounds: Any, j: Any) -> Any:
    """Whether any of `width` keys from offset i is below `bound`, or below its own from j."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, values, start, limit, limits, offset = unwrapped(context, builder, signature, arguments)
        vectors = Vectors(context, builder, types.float64, width.literal_value)
        own = vectors.load(limits.data, offset)
        most = vectors.extreme("maximum", vectors.splat(limit), own, signless=False)
        below = builder.fcmp_ordered("<", vectors.load(values.data, start), most)
        return cgutils.is_not_null(builder, vectors.mask(below))

    return types.boolean(width, keys, types.int64, types.float64, bounds, types.int64), emit


class _Leaf:
    """The samples of one leaf of a k-d tree as queries, one to a lane."""

    def __init__(
        self, context: Any, builder: Any, design: Any, points: Any, groups: Any, leaf: Any
    ):
        self.part, self.depth, self.lanes, self.slots = ast.literal_eval(design.literal_value)
        self.builder, self.points = builder, points
        self.floats = Vectors(context, builder, types.float64, self.lanes)
        self.integers = Vectors(context, builder, types.int32, self.lanes)
        self.columns = [self.floats.load(self.of(leaf), k * self.lanes) for k in range(self.depth)]
        self.groups = self.integers.load(groups.data, builder.mul(leaf, INDEX(self.lanes)))

    def of(self, leaf: Any) -> Any:
        offset = self.builder.mul(leaf, INDEX(self.depth * self.lanes))
        return self.builder.gep(self.points.data, [offset])

    def splat(self, pointer: Any, offset: int) -> Any:
        return self.floats.splat(self.builder.load(self.builder.gep(pointer, [INDEX(offset)])))

    def keys(self, others: list[Any]) -> Any:
        total = self.floats.type(None)
        for x, y in zip(self.columns, others, strict=True):
            total = _gather(self.floats, self.part, total, x, y)
        return total

    def improves(self, keys: Any, group: Any, worst: Any) -> Any:
        foreign = self.builder.icmp_signed("!=", self.groups, self.integers.splat(group))
        return self.builder.and_(self.builder.fcmp_ordered("<", keys, worst), foreign)


@intrinsic
def reaches(
    typing: Any, design: Any, points: Any, groups: Any, leaf: Any,
    boxes: Any, node: Any, group: Any, keys: Any,
) -> Any:  # fmt: skip
    """Whether a node's box, whose samples are of `group`, may improve a list of a leaf."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, *own, corners, index, theirs, lists = unwrapped(context, builder, signature, arguments)
        queries = _Leaf(context, builder, design, *own)
        box = builder.gep(corners.data, [builder.mul(index, INDEX(2 * queries.depth))])
        nearest = []
        for k, x in enumerate(queries.columns):
            x = queries.floats.extreme("maximum", x, queries.splat(box, k), signless=False)
            high = queries.splat(box, queries.depth + k)
            nearest.append(queries.floats.extreme("minimum", x, high, signless=False))
        worst = queries.floats.load(lists.data, (queries.slots - 1) * queries.lanes)
        hopes = queries.improves(queries.keys(nearest), theirs, worst)
        return cgutils.is_not_null(builder, queries.floats.mask(hopes))

    index = types.int64
    return types.boolean(design, points, groups, index, boxes, index, types.int32, keys), emit


@intrinsic
def offer(
    typing: Any, design: Any, points: Any, groups: Any, leaf: Any, other: Any, keys: Any, ids: Any
) -> Any:
    """Insert the samples of another leaf into a leaf's sorted lists of foreign neighbours."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, *own, offered, held_keys, held_ids = unwrapped(context, builder, signature, arguments)
        queries = _Leaf(context, builder, design, *own)
        floats, integers, lanes = queries.floats, queries.integers, queries.lanes
        lists = [
            (vectors, held.data, [
                cgutils.alloca_once_value(builder, vectors.load(held.data, slot * lanes))
                for slot in range(queries.slots)
            ])
            for vectors, held in ((floats, held_keys), (integers, held_ids))
        ]  # fmt: skip
        key_cells = lists[0][2]
        with cgutils.for_range(builder, INDEX(lanes)) as loop:
            place = builder.add(builder.mul(offered, INDEX(lanes)), loop.index)
            sample = builder.gep(queries.of(offered), [loop.index])
            key = queries.keys([queries.splat(sample, k * lanes) for k in range(queries.depth)])
            group = builder.load(builder.gep(own[1].data, [place]))
            better = queries.improves(key, group, builder.load(key_cells[-1]))
            with builder.if_then(cgutils.is_not_null(builder, floats.mask(better))):
                key = builder.select(better, key, floats.splat(ir.DoubleType()(float("inf"))))
                before = [builder.fcmp_ordered("<", key, builder.load(cell)) for cell in key_cells]
                news = key, integers.splat(builder.trunc(place, ir.IntType(32)))
                for new, (_, _, cells) in zip(news, lists, strict=True):
                    for slot in reversed(range(queries.slots)):
                        moved = new
                        if slot:
                            moved = builder.select(
                                before[slot - 1], builder.load(cells[slot - 1]), new
                            )
                        builder.store(
                            builder.select(before[slot], moved, builder.load(cells[slot])),
                            cells[slot],
                        )
        for vectors, data, cells in lists:
            for slot, cell in enumerate(cells):
                vectors.store(builder.load(cell), data, slot * lanes)
        return context.get_dummy_value()

    return types.none(design, points, groups, types.int64, types.int64, keys, ids), emit
