"""Intrinsics that compare samples with each other, a vector of samples at a time.

A distance here is a reduced distance: any number that orders pairs as the real distance does, such
as its square. It is a term of each column, joined over the columns into a total, or else a formula
of two such totals. Each lane holds a different sample, so nothing is ever summed across lanes.

`pair_tile` is the register tile of `products.tiles`, with the samples' columns in the place of k.
`any_below` lets a kernel skip a row of that tile. `reaches` and `offer` are the two steps of a
search for nearest neighbours in a k-d tree, which serves all the samples of one leaf together:

                        lane 0   lane 1   lane 2  ...     one query in each lane
    points[leaf, k]       x0       x1       x2            its value in column k
    distances[0]          0.1      0.3      0.2           its nearest neighbour so far
    distances[1]          0.4      0.5      0.2           its second nearest, and so on

Unlike the products, a sum here may fuse with the multiplication before it, so its last bit can
differ from NumPy's.
"""

import ast
from collections.abc import Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils

from fuzzyrel.kernels.codegen.llvm import (
    INDEX,
    Builder,
    Context,
    Definition,
    IRArray,
    IRValue,
    NumbaType,
    Signature,
    intrinsic,
    row_pointers,
    unwrapped,
)
from fuzzyrel.kernels.codegen.program import Steps, as_steps
from fuzzyrel.kernels.codegen.vectors import Vectors

# A recorded formula as plain data: its steps, then its constants.
Recorded = tuple[Steps, tuple[float, ...]]
# The formula for one column of two samples, and how the columns are joined: "add" or "maximum".
_Term = tuple[Recorded, str]


def _run(vectors: Vectors, formula: Recorded, x: IRValue, y: IRValue) -> IRValue:
    """Emit a recorded formula, with its constants written into the code."""
    steps, constants = formula
    return vectors.run(as_steps(steps), x, y, [ir.DoubleType()(number) for number in constants])


def _join_column(vectors: Vectors, term: _Term, total: IRValue, x: IRValue, y: IRValue) -> IRValue:
    """Join one more column's term into a total."""
    formula, join = term
    value = _run(vectors, formula, x, y)
    if join != "add":
        return vectors.extreme(join, total, value, signless=True)
    if value.opname == "fmul":
        value.flags.append("contract")
    return vectors.builder.fadd(total, value, flags=["contract"])


def _totals(
    vectors: Vectors,
    term: _Term,
    a: IRArray,
    top: IRValue,
    panels: IRArray,
    p: IRValue,
    shape: tuple[int, int],
) -> list[IRValue]:
    """Emit the loop over the columns for the rows from `top` on and panel `p`.

    `shape` counts the tile's rows, and the vectors in each. The totals are returned row by row.
    """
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
                builder.store(_join_column(vectors, term, builder.load(cell), x, y), cell)
    return [builder.load(cell) for cell in cells]


@intrinsic
def pair_tile(
    typing: Context,
    design: NumbaType,
    rows: NumbaType,
    top: NumbaType,
    panels: NumbaType,
    panel: NumbaType,
    out: NumbaType,
) -> Definition:
    """Write the distances of the rows from `top` on to the samples of one panel.

    `design` is the constant text of (terms, finishing formula or None, height, vectors in a row,
    lanes). `rows` and `panels` are tuples with one array for each term. `out` has room for the
    whole tile.
    """
    terms, finish, height, width, lanes = ast.literal_eval(design.literal_value)

    def emit(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[IRValue]
    ) -> IRValue:
        _, left, first, right, p, result = unwrapped(context, builder, signature, arguments)
        vectors, totals = Vectors(context, builder, types.float64, lanes), []
        for index, term in enumerate(terms):
            a = context.make_array(rows[index])(
                context, builder, builder.extract_value(left, index)
            )
            b = context.make_array(panels[index])(
                context, builder, builder.extract_value(right, index)
            )
            totals.append(_totals(vectors, term, a, first, b, p, (height, width)))
        for index, (x, y) in enumerate(zip(totals[0], totals[-1], strict=True)):
            vectors.store(_run(vectors, finish, x, y) if finish else x, result.data, index * lanes)
        return context.get_dummy_value()

    return types.none(design, rows, types.int64, panels, types.int64, out), emit


@intrinsic
def any_below(
    typing: Context,
    width: NumbaType,
    distances: NumbaType,
    i: NumbaType,
    bound: NumbaType,
    bounds: NumbaType,
    j: NumbaType,
) -> Definition:
    """Return whether distances[i + k] < max(bound, bounds[j + k]) for some k below `width`.

    The offsets are flat, and `width` is a constant.
    """

    def emit(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[IRValue]
    ) -> IRValue:
        _, values, start, limit, limits, offset = unwrapped(context, builder, signature, arguments)
        vectors = Vectors(context, builder, types.float64, width.literal_value)
        own = vectors.load(limits.data, offset)
        most = vectors.extreme("maximum", vectors.splat(limit), own, signless=False)
        below = builder.fcmp_ordered("<", vectors.load(values.data, start), most)
        return cgutils.is_not_null(builder, vectors.mask(below))

    return types.boolean(width, distances, types.int64, types.float64, bounds, types.int64), emit


class _Leaf:
    """The samples of one leaf of a k-d tree as queries, one in each lane.

    `design` is the constant text of (term, columns, samples in a leaf, slots in a list of
    neighbours). `groups` gives each sample's group, and only a sample of another group counts as a
    neighbour.
    """

    def __init__(
        self,
        context: Context,
        builder: Builder,
        design: NumbaType,
        points: IRArray,
        groups: IRArray,
        leaf: IRValue,
    ) -> None:
        self.term, self.depth, self.lanes, self.slots = ast.literal_eval(design.literal_value)
        self.builder, self.points = builder, points
        self.floats = Vectors(context, builder, types.float64, self.lanes)
        self.integers = Vectors(context, builder, types.int32, self.lanes)
        self.columns = [
            self.floats.load(self.start_of(leaf), k * self.lanes) for k in range(self.depth)
        ]
        self.groups = self.integers.load(groups.data, builder.mul(leaf, INDEX(self.lanes)))

    def start_of(self, leaf: IRValue) -> IRValue:
        """Return a pointer to the values of a leaf, which lie column by column."""
        offset = self.builder.mul(leaf, INDEX(self.depth * self.lanes))
        return self.builder.gep(self.points.data, [offset])

    def splat(self, pointer: IRValue, offset: int) -> IRValue:
        """Load one number into every lane."""
        return self.floats.splat(self.builder.load(self.builder.gep(pointer, [INDEX(offset)])))

    def distances(self, others: list[IRValue]) -> IRValue:
        """Return each query's distance to the point whose columns are in its lane of `others`."""
        total = self.floats.type(None)
        for x, y in zip(self.columns, others, strict=True):
            total = _join_column(self.floats, self.term, total, x, y)
        return total

    def improves(self, distances: IRValue, group: IRValue, worst: IRValue) -> IRValue:
        """Mark the queries that are outside `group`, and nearer than their `worst` neighbour."""
        foreign = self.builder.icmp_signed("!=", self.groups, self.integers.splat(group))
        return self.builder.and_(self.builder.fcmp_ordered("<", distances, worst), foreign)

    def load_lists(self, vectors: Vectors, lists: IRArray) -> list[IRValue]:
        """Load the queries' lists into one cell for each slot, which LLVM keeps in registers."""
        return [
            cgutils.alloca_once_value(self.builder, vectors.load(lists.data, slot * self.lanes))
            for slot in range(self.slots)
        ]

    def store_lists(self, vectors: Vectors, cells: list[IRValue], lists: IRArray) -> None:
        for slot, cell in enumerate(cells):
            vectors.store(self.builder.load(cell), lists.data, slot * self.lanes)


@intrinsic
def reaches(
    typing: Context, design: NumbaType, points: NumbaType, groups: NumbaType, leaf: NumbaType,
    boxes: NumbaType, node: NumbaType, group: NumbaType, distances: NumbaType,
) -> Definition:  # fmt: skip
    """Return whether a node may hold a better neighbour for some sample of a leaf.

    Clamping a query to the node's box gives the nearest point that the node could hold. `group` is
    the group of all the node's samples, or a number that is no group if they are mixed.
    """

    def emit(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[IRValue]
    ) -> IRValue:
        _, *own, corners, index, theirs, lists = unwrapped(context, builder, signature, arguments)
        queries = _Leaf(context, builder, design, *own)
        box = builder.gep(corners.data, [builder.mul(index, INDEX(2 * queries.depth))])
        nearest = []
        for k, x in enumerate(queries.columns):
            x = queries.floats.extreme("maximum", x, queries.splat(box, k), signless=False)
            high = queries.splat(box, queries.depth + k)
            nearest.append(queries.floats.extreme("minimum", x, high, signless=False))
        worst = queries.floats.load(lists.data, (queries.slots - 1) * queries.lanes)
        improved = queries.improves(queries.distances(nearest), theirs, worst)
        return cgutils.is_not_null(builder, queries.floats.mask(improved))

    index = types.int64
    return types.boolean(design, points, groups, index, boxes, index, types.int32, distances), emit


@intrinsic
def offer(
    typing: Context,
    design: NumbaType,
    points: NumbaType,
    groups: NumbaType,
    leaf: NumbaType,
    other: NumbaType,
    distances: NumbaType,
    ids: NumbaType,
) -> Definition:
    """Insert the samples of the leaf `other` into the sorted lists of neighbours of `leaf`."""

    def emit(
        context: Context, builder: Builder, signature: Signature, arguments: Sequence[IRValue]
    ) -> IRValue:
        _, samples, sample_groups, own, offered, held_distances, held_ids = unwrapped(
            context, builder, signature, arguments
        )
        queries = _Leaf(context, builder, design, samples, sample_groups, own)
        floats, integers, lanes = queries.floats, queries.integers, queries.lanes
        distance_cells = queries.load_lists(floats, held_distances)
        id_cells = queries.load_lists(integers, held_ids)
        with cgutils.for_range(builder, INDEX(lanes)) as loop:
            place = builder.add(builder.mul(offered, INDEX(lanes)), loop.index)
            sample = builder.gep(queries.start_of(offered), [loop.index])
            columns = [queries.splat(sample, k * lanes) for k in range(queries.depth)]
            distance = queries.distances(columns)
            group = builder.load(builder.gep(sample_groups.data, [place]))
            better = queries.improves(distance, group, builder.load(distance_cells[-1]))
            with builder.if_then(cgutils.is_not_null(builder, floats.mask(better))):
                # An infinite distance leaves the lists of the other lanes as they are.
                infinity = floats.splat(ir.DoubleType()(float("inf")))
                distance = builder.select(better, distance, infinity)
                before = [
                    builder.fcmp_ordered("<", distance, builder.load(cell))
                    for cell in distance_cells
                ]
                new_id = integers.splat(builder.trunc(place, ir.IntType(32)))
                _insert(builder, distance, before, distance_cells)
                _insert(builder, new_id, before, id_cells)
        queries.store_lists(floats, distance_cells, held_distances)
        queries.store_lists(integers, id_cells, held_ids)
        return context.get_dummy_value()

    return types.none(design, points, groups, types.int64, types.int64, distances, ids), emit


def _insert(builder: Builder, new: IRValue, before: list[IRValue], cells: list[IRValue]) -> None:
    """Insert a value into each lane's sorted list, without a branch. The last entry drops out.

    `before[slot]` marks the lanes in which the new value belongs before that slot's entry. There
    the slot takes its predecessor's entry if that moves too, and otherwise the new value.
    """
    for slot in reversed(range(len(cells))):
        moved = new
        if slot:
            moved = builder.select(before[slot - 1], builder.load(cells[slot - 1]), new)
        builder.store(builder.select(before[slot], moved, builder.load(cells[slot])), cells[slot])
