"""The storage that holds float degrees in a Dask array.

A method that returns a store only adds tasks. One that returns degrees runs the tasks that it
needs, and keeps none of their results.
"""

import pickle
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from fuzzyrel.degrees import FLOAT32, FLOAT64, Array, DegreeType, Place, degree_type_of
from fuzzyrel.kernels.graphs.spanning import Ultrametric
from fuzzyrel.storage.dask import graphs, grids
from fuzzyrel.storage.dense.store import DenseStore
from fuzzyrel.storage.memory import available_bytes, require_memory
from fuzzyrel.storage.store import DaskArray, Entries, Selection, Store

# A result of `dask.delayed`.
Delayed: TypeAlias = Any

_ALTERNATIVE = "take a part with restrict, or write R.to_dask() to disk block by block"
# The memory that one entry of a list takes while the blocks' lists are joined and sorted.
_LISTED_BYTES = 80


class DaskStore(Store):
    """A grid of valid degrees. `symmetric` says whether it is so, or is None if that is unknown."""

    name = "dask"
    is_lazy = True

    def __init__(self, grid: DaskArray, symmetric: bool | None = None) -> None:
        self.grid, self.symmetric = grid, symmetric
        self.shape = (int(grid.shape[0]), int(grid.shape[1]))
        self.degree_type = degree_type_of(grid)

    def __reduce__(self) -> tuple[Callable[..., Store], tuple[bytes, bool | None]]:
        # Tasks hold local functions, which pickle alone refuses. This package comes with Dask.
        import cloudpickle  # type: ignore[import-untyped]

        return _unpickled, (cloudpickle.dumps(self.grid), self.symmetric)

    @classmethod
    def from_dask(
        cls, array: DaskArray, place: Place, read_block: Callable[[object, Place], Store]
    ) -> Store:
        """Hold a user's Dask array. The task that first needs a block checks it by `read_block`."""
        if array.dtype.kind not in "fiub":
            raise TypeError(
                f"degrees in a Dask array must be floats, integers or booleans; got {array.dtype}. "
                "Convert them with array.astype(float)"
            )
        degree_type = FLOAT32 if array.dtype.kind == "f" and array.dtype.itemsize <= 4 else FLOAT64
        array = grids.as_grid(array)
        if not array.size:
            return DenseStore(degree_type.full(array.shape, 0))
        rows, columns = map(grids.spans, array.chunks)

        def checked(block: Array, block_id: tuple[int, int]) -> Array:
            top, left = rows[block_id[0]], columns[block_id[1]]
            shape = top.stop - top.start, left.stop - left.start
            if np.shape(block) != shape:
                raise ValueError(
                    f"block {block_id} of the Dask array has the shape {np.shape(block)}, but its "
                    f"chunks say {shape}; correct them with array.compute_chunk_sizes()"
                )
            store = read_block(block, lambda at: place((top.start + at[0], left.start + at[1])))
            return degree_type.convert(store.dense())

        return cls(grids.mapped("degrees", checked, degree_type.dtype, array))

    @classmethod
    def from_symmetric_blocks(
        cls, block: Callable[[int, int], Delayed], sizes: Sequence[int]
    ) -> Store:
        """Hold a symmetric matrix whose block (i, j) is `block(i, j)`, in valid float64.

        It is asked for i <= j alone, and the blocks on the diagonal must be exactly symmetric.
        """
        name, count = grids.new_name("generated"), len(sizes)
        upper = {(i, j): block(i, j) for i in range(count) for j in range(i, count)}
        tasks: grids.Tasks = {}
        for (i, j), delayed in upper.items():
            tasks[name, j, i] = np.transpose, delayed.key
            tasks[name, i, j] = np.asarray, delayed.key
        chunks = (tuple(sizes),) * 2
        return cls(grids.from_tasks(name, tasks, chunks, float, *upper.values()), symmetric=True)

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
        """Join the arrays that `function(top, left, block)` gives for each block.

        Where they might not fit, a first run only counts their entries. An error calls them `what`.
        """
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
        block_rows, inner_rows = grids.located(self.grid.chunks[0], rows.ravel())
        block_columns, inner_columns = grids.located(self.grid.chunks[1], columns.ravel())
        # The places are grouped by block, and one task reads each group.
        blocks = np.ravel_multi_index((block_rows, block_columns), self.grid.numblocks)
        order = np.argsort(blocks, kind="stable")
        if out.size:
            name, starts = grids.new_name("take"), np.flatnonzero(np.diff(blocks[order])) + 1
            tasks: grids.Tasks = {
                (name, number): (
                    partial(_taken, inner_rows[group], inner_columns[group]),
                    (self.grid.name, int(block_rows[group[0]]), int(block_columns[group[0]])),
                )
                for number, group in enumerate(np.split(order, starts))
            }
            out[order] = np.concatenate(grids.computed(tasks, self.grid))
        return out.reshape(rows.shape)

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        part = grids.as_grid(self.grid[rows][:, columns])
        return DaskStore(part) if part.size else DenseStore(self.degree_type.full(part.shape, 0))

    def transpose(self) -> Store:
        return self if self.symmetric else DaskStore(self.grid.T)

    def is_symmetric(self) -> bool:
        if self.symmetric is None:
            grid, name = grids.squared(self.grid), grids.new_name("mirrors")
            tasks: grids.Tasks = {
                (name, i, j): (_are_mirror_images, (grid.name, i, j), (grid.name, j, i))
                for i, j in np.ndindex(grid.numblocks)
                if i <= j
            }
            self.symmetric = all(grids.computed(tasks, grid))
        return self.symmetric

    def quickest_transpose(self) -> Store:
        return self.transpose()  # Looking for symmetry would run the computation.

    def converted(self, degree_type: DegreeType) -> Store:
        if not degree_type.is_float:
            return DenseStore(self.dense()).converted(degree_type)
        return DaskStore(self.grid.astype(degree_type.dtype), self.symmetric or None)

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
        return DaskStore(grid, self.symmetric)

    def ultrametric(self) -> Ultrametric:
        return graphs.ultrametric(grids.squared(self.grid))


def as_dask_array(store: Store, chunks: grids.Chunks = None) -> DaskArray:
    """Return float degrees of any storage as a Dask array, cut into `chunks` if they are given."""
    if isinstance(store, DaskStore):
        # A Dask array can be assigned to, so the store's own is never handed out.
        return (store.grid if chunks is None else store.grid.rechunk(chunks)).copy()
    default = grids.working_side(store.degree_type.dtype.itemsize)
    return grids.from_store(store, default if chunks is None else chunks)


def _unpickled(grid: bytes, symmetric: bool | None) -> Store:
    return DaskStore(pickle.loads(grid), symmetric)


def _taken(rows: Array, columns: Array, block: Array) -> Array:
    return DenseStore(block).take(rows, columns)


def _are_mirror_images(block: Array, opposite: Array) -> bool:
    return np.array_equal(block, opposite.T)
