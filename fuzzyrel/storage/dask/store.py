"""Float degrees in a Dask array: an operation adds tasks, and only a question runs them."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import FLOAT32, FLOAT64, Array, DegreeType, ErrorBound, Place, degree_type_of
from fuzzyrel.kernels.arrays.fronts import pareto_front
from fuzzyrel.kernels.graphs.spanning import Ultrametric
from fuzzyrel.storage.choice import from_matrix
from fuzzyrel.storage.dask import graphs as blocked_paths
from fuzzyrel.storage.dask import grid as grids
from fuzzyrel.storage.dask.grid import Grid
from fuzzyrel.storage.dense.store import DenseStore
from fuzzyrel.storage.memory import available_bytes, require_memory
from fuzzyrel.storage.store import Entries, Excess, Pointwise, Selection, Store

_ALTERNATIVE = "take a part with restrict, or write R.to_dask() to disk block by block"
# The memory that one entry of a list takes while the blocks' lists are joined and sorted.
_LISTED_BYTES = 80


class DaskStore(Store):
    name = "dask"
    priority = 3
    is_lazy = True

    def __init__(self, grid: Grid, symmetric: bool | None = None) -> None:
        """Take a Dask array of trusted degrees, in blocks of known sizes above zero."""
        self.grid, self._symmetric = grid, symmetric
        self.shape = (int(grid.shape[0]), int(grid.shape[1]))
        self.degree_type = degree_type_of(grid)

    def __reduce__(self) -> tuple[Callable[..., Store], tuple[bytes, bool | None]]:
        # Tasks hold local functions, which pickle alone refuses.
        import cloudpickle  # type: ignore[import-untyped]

        return _unpickled, (cloudpickle.dumps(self.grid), self._symmetric)

    @classmethod
    def from_dask(cls, array: Any, place: Place) -> Store:
        """Each block is checked by the task that first reads it."""
        if array.dtype.kind not in "fiub":
            raise TypeError(
                f"degrees in a Dask array must be floats, integers or booleans; got {array.dtype}. "
                "Convert them with array.astype(float)"
            )
        degree_type = FLOAT32 if array.dtype.kind == "f" and array.dtype.itemsize <= 4 else FLOAT64
        array = grids.with_plain_sizes(array)
        if not array.size:
            return DenseStore(degree_type.full(array.shape, 0))
        rows, columns = map(grids.spans, array.chunks)

        def checked(block: Any, block_id: tuple[int, int]) -> Array:
            top, left = rows[block_id[0]], columns[block_id[1]]
            shape = top.stop - top.start, left.stop - left.start
            if np.shape(block) != shape:
                raise ValueError(
                    f"block {block_id} of the Dask array has the shape {np.shape(block)}, but its "
                    f"chunks say {shape}; correct them with array.compute_chunk_sizes()"
                )
            store = from_matrix(block, lambda at: place((top.start + at[0], left.start + at[1])))
            return degree_type.convert(store.dense())

        return cls(grids.mapped("degrees", checked, degree_type.dtype, array))

    @classmethod
    def generated(
        cls, function: Callable[[int, int], Any], sizes: Sequence[int], dtype: Any
    ) -> Store:
        """A symmetric relation whose block (i, j) is the trusted, delayed `function(i, j)`.

        It is asked for i <= j alone, and the blocks on the diagonal must be exactly symmetric.
        """
        name, count = grids.new_name("generated"), len(sizes)
        upper = {(i, j): function(i, j) for i in range(count) for j in range(i, count)}
        tasks: dict[Any, tuple[Any, ...]] = {}
        for (i, j), block in upper.items():
            tasks[name, j, i] = np.transpose, block.key
            tasks[name, i, j] = np.asarray, block.key
        chunks = (tuple(sizes),) * 2
        return cls(grids.from_tasks(name, tasks, chunks, dtype, *upper.values()), symmetric=True)

    def dense(self) -> Array:
        size, what = self.grid.nbytes, "a dense {} x {} relation".format(*self.shape)
        require_memory(size, what, _ALTERNATIVE)
        require_memory(2 * size, f"joining the blocks of {what}", _ALTERNATIVE)
        # Dask's own `compute` would join them on one worker, whatever its memory.
        out = np.empty(self.shape, self.degree_type.dtype)
        for top, left, block in grids.from_each_block(lambda *placed: placed, self.grid):
            out[top : top + block.shape[0], left : left + block.shape[1]] = block
        return out

    def _listed(self, function: Callable[..., Sequence[Array]], what: str) -> list[Array]:
        """The blocks' lists joined. Where they might not fit, a first run counts them."""
        if self.grid.size * _LISTED_BYTES > available_bytes():
            count = sum(grids.from_each_block(lambda *at: len(function(*at)[0]), self.grid))
            require_memory(count * _LISTED_BYTES, f"a list of {count:,} {what}", _ALTERNATIVE)
        lists = grids.from_each_block(function, self.grid)
        return [np.concatenate(parts) for parts in zip(*lists, strict=True)]

    def entries(self) -> Entries:
        def placed(top: int, left: int, block: Array) -> Entries:
            rows, columns, degrees = DenseStore(block).entries()
            return Entries(rows + top, columns + left, degrees)

        parts = self._listed(placed, "pairs")
        order = np.argsort(parts[0], kind="stable")
        return Entries(*(part[order] for part in parts))

    def distinct(self) -> Array:
        return np.unique(self._listed(lambda top, left, block: [np.unique(block)], "levels")[0])

    def take(self, rows: Array, columns: Array) -> Array:
        rows, columns = np.broadcast_arrays(rows, columns)
        out = np.empty(rows.size, self.degree_type.dtype)
        (i, xs), (j, ys) = map(grids.located, self.grid.chunks, (rows.ravel(), columns.ravel()))
        blocks = np.ravel_multi_index((i, j), self.grid.numblocks)
        order = np.argsort(blocks, kind="stable")
        if out.size:
            name, groups = grids.new_name("take"), np.flatnonzero(np.diff(blocks[order])) + 1
            tasks = {
                (name, number): (
                    partial(_taken, xs[group], ys[group]),
                    (self.grid.name, int(i[group[0]]), int(j[group[0]])),
                )
                for number, group in enumerate(np.split(order, groups))
            }
            out[order] = np.concatenate(grids.computed(tasks, self.grid))
        return out.reshape(rows.shape)

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        part = grids.with_plain_sizes(self.grid[rows][:, columns])
        return DaskStore(part) if part.size else DenseStore(self.degree_type.full(part.shape, 0))

    def transpose(self) -> Store:
        return self if self._symmetric else DaskStore(self.grid.T)

    def is_symmetric(self) -> bool:
        if self._symmetric is None:
            grid, name = grids.squared(self.grid), grids.new_name("mirrors")
            tasks = {
                (name, i, j): (_mirrors, (grid.name, i, j), (grid.name, j, i))
                for i, j in np.ndindex(grid.numblocks)
                if i <= j
            }
            self._symmetric = all(grids.computed(tasks, grid))
        return self._symmetric

    def quickest_transpose(self) -> Store:
        return self.transpose()

    def converted(self, degree_type: DegreeType) -> Store:
        if not degree_type.is_float:
            return DenseStore(self.dense()).converted(degree_type)
        return DaskStore(self.grid.astype(degree_type.dtype), self._symmetric or None)

    def row_maxima(self) -> Array:
        maxima: Array = self.grid.max(axis=1).compute()
        return maxima

    def with_diagonal(self, degree: int) -> Store:
        rows, columns = map(grids.spans, self.grid.chunks)

        def replaced(block: Array, block_id: tuple[int, int]) -> Array:
            top, left = rows[block_id[0]], columns[block_id[1]]
            objects = np.arange(max(top.start, left.start), min(top.stop, left.stop))
            if len(objects):
                block = block.copy()
                block[objects - top.start, objects - left.start] = degree
            return block

        grid = grids.mapped("diagonal", replaced, self.degree_type.dtype, self.grid)
        return DaskStore(grid, self._symmetric)

    def closure(self, connective: Connective) -> Store:
        # The rounding of float32 would add up along a path.
        wide = self.grid if connective.is_order_only else self.grid.astype(float)
        closed = blocked_paths.closure(grids.squared(wide), connective)
        return DaskStore(closed.astype(self.degree_type.dtype))

    def ultrametric(self) -> Ultrametric:
        return blocked_paths.ultrametric(grids.squared(self.grid))

    @classmethod
    def product(cls, a: Store, b: Store, connective: Connective) -> Store:
        shape = a.shape[0], b.shape[1]
        if not all(shape):
            return DenseStore(a.degree_type.full(shape, 0))
        given = [each.grid for each in (a, b) if isinstance(each, cls)]
        # A long middle axis spreads the cost of coding and decoding a block of the result.
        side, longer = (grids.working_side(given[0].itemsize, *given, stretch=k) for k in (1, 2))
        (height, left), (right, width) = (
            each.grid.chunksize if isinstance(each, cls) else (side, side) for each in (a, b)
        )
        height, width = map(grids.working_step, (height, width), (side, side), shape)
        depth = grids.working_step(min(left, right), longer, a.shape[1], least=1)
        operands = to_dask(a, (height, depth)), to_dask(b, (depth, width))
        return cls(blocked_paths.product(*operands, connective))

    @classmethod
    def pointwise(cls, operation: Pointwise, stores: Sequence[Store]) -> Store:
        degree_type = stores[
            0
        ].degree_type  # Even for a user's function: a type is due before any degree.

        def apply(*blocks: Array) -> Array:
            result = DenseStore.pointwise(operation, [DenseStore(block) for block in blocks])
            return degree_type.convert(result.dense())

        symmetric = all(isinstance(each, cls) and each._symmetric for each in stores) or None
        return cls(
            grids.mapped("pointwise", apply, degree_type.dtype, *_cut_alike(stores)), symmetric
        )

    @classmethod
    def exceeding(cls, a: Store, b: Store | None, error_bound: ErrorBound) -> Iterator[Excess]:
        operands = _cut_alike([a] if b is None else [a, b])
        for batches in grids.from_each_block(partial(_suspects, error_bound), *operands):
            yield from batches


def to_dask(store: Store, chunks: Any = None) -> Grid:
    """Float degrees of any storage as a Dask array."""
    if isinstance(store, DaskStore):
        # A Dask array can be assigned to, so the store's own is never handed out.
        return (store.grid if chunks is None else store.grid.rechunk(chunks)).copy()
    default = grids.working_side(store.degree_type.dtype.itemsize)
    return grids.from_store(store, default if chunks is None else chunks)


def _cut_alike(stores: Sequence[Store]) -> list[Grid]:
    blocked = (store.grid for store in stores if isinstance(store, DaskStore))
    chunks = min(blocked, key=lambda grid: max(grid.chunksize)).chunks
    return [to_dask(store, chunks) for store in stores]


def _unpickled(grid: bytes, symmetric: bool | None) -> Store:
    return DaskStore(pickle.loads(grid), symmetric)


def _taken(rows: Array, columns: Array, block: Array) -> Array:
    return DenseStore(block).take(rows, columns)


def _mirrors(block: Array, opposite: Array) -> bool:
    return np.array_equal(block, opposite.T)


def _suspects(
    error_bound: ErrorBound, top: int, left: int, a: Array, b: Array | None = None
) -> list[Excess]:
    """The few places of a block that may be its worst, on the diagonal and off it."""
    found: dict[bool, list[Excess]] = {True: [], False: []}
    for batch in DenseStore.exceeding(
        DenseStore(a), None if b is None else DenseStore(b), error_bound
    ):
        batch = batch._replace(rows=batch.rows + top, columns=batch.columns + left)
        for on_diagonal, fronts in found.items():
            if len(part := np.flatnonzero((batch.rows == batch.columns) == on_diagonal)):
                fronts.append(_front(Excess(*(each[part] for each in batch))))
    joined = (zip(*fronts, strict=True) for fronts in found.values() if fronts)
    return [_front(Excess(*map(np.concatenate, parts))) for parts in joined]


def _front(batch: Excess) -> Excess:
    """Without the places that another outdoes on both sides, and so under every t-norm."""
    kept = pareto_front(batch.left, batch.right)
    return Excess(*(each[kept] for each in batch))
