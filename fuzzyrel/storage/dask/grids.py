"""Dask arrays as grids of blocks: the blocks' sizes, and the tasks that make or read them.

Tasks are written in Dask's own notation, where the key (name, i, j) stands for block (i, j) of the
array with that name.
"""

import itertools
import math
import sys
import uuid
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from fuzzyrel.degrees import Array
from fuzzyrel.storage.store import DaskArray, Store
from fuzzyrel.tuning import storage as tuning

try:
    import dask
    import dask.array as da
    from dask.highlevelgraph import HighLevelGraph
except ImportError as error:
    raise ImportError(
        'relations beyond memory need Dask; install it with pip install ".[dask]"'
    ) from error

T = TypeVar("T")
# Each key holds a task, which is a function followed by the keys of its arguments.
Tasks: TypeAlias = dict[Hashable, tuple[object, ...]]
# The sizes of blocks, in any of the many forms that Dask accepts.
Chunks: TypeAlias = object

# A worker's thread needs room for this many blocks: a task's own, and those on their way.
BLOCKS_PER_THREAD = 24


def new_name(job: str) -> str:
    """Return a new name for tasks. Dask would hash their arguments, which can be very large."""
    return f"{job}-{uuid.uuid4().hex}"


def spans(sizes: Sequence[int]) -> list[slice]:
    """Return the positions that each block covers along one axis."""
    return list(itertools.starmap(slice, itertools.pairwise([0, *itertools.accumulate(sizes)])))


def located(sizes: Sequence[int], positions: Array) -> tuple[Array, Array]:
    """Return the block of each position along one axis, and its position within that block."""
    starts = np.cumsum([0, *sizes])
    blocks = np.searchsorted(starts, positions, side="right") - 1
    return blocks, positions - starts[blocks]


def as_grid(array: DaskArray) -> DaskArray:
    """Drop an array's empty blocks. If the sizes of its blocks are unknown, compute them."""
    array = da.asarray(array)
    if math.isnan(array.size):
        array = array.copy().compute_chunk_sizes()
    if array.size and 0 in array.chunks[0] + array.chunks[1]:
        rows, columns = (np.flatnonzero(sizes).tolist() for sizes in array.chunks)
        array = array.blocks[rows].blocks[:, columns]
    return array


def from_tasks(
    name: str, tasks: Tasks, chunks: Chunks, dtype: DTypeLike, *sources: object
) -> DaskArray:
    """Return the grid whose block (i, j) is the task (name, i, j). Tasks may read `sources`."""
    graph = HighLevelGraph.from_collections(name, tasks, sources)
    return da.Array(graph, name, chunks, meta=np.empty((0, 0), dtype))


def mapped(
    job: str, function: Callable[..., Array], dtype: DTypeLike, *grids: DaskArray
) -> DaskArray:
    """Map the blocks of equally cut grids. A function with the parameter `block_id` gets that."""
    meta = np.empty((0, 0), dtype)
    return da.map_blocks(function, *grids, name=new_name(job), dtype=dtype, meta=meta)


def computed(
    tasks: Tasks, *sources: DaskArray, keys: Sequence[Hashable] | None = None
) -> list[Any]:
    """Run tasks on Dask's current scheduler, and return the results under `keys`, or else all."""
    graph = HighLevelGraph.from_collections(new_name("results"), tasks, sources)
    return list(dask.base.compute_as_if_collection(da.Array, graph, list(keys or tasks)))


def from_each_block(function: Callable[..., T], *grids: DaskArray) -> list[T]:
    """Return `function(top, left, *blocks)` at each place of equally cut grids, row by row."""
    name, (rows, columns) = new_name("read"), map(spans, grids[0].chunks)
    tasks: Tasks = {
        (name, i, j): (
            partial(function, rows[i].start, columns[j].start),
            *((grid.name, i, j) for grid in grids),
        )
        for i, j in np.ndindex(grids[0].numblocks)
    }
    return computed(tasks, *grids)


def from_store(store: Store, chunks: Chunks) -> DaskArray:
    """Cut a store in memory into a grid. A block is filled in only by the task that needs it."""
    dtype, name, whole = store.degree_type.dtype, new_name("fill"), new_name("store")
    sizes = da.core.normalize_chunks(chunks, store.shape, dtype=dtype)
    rows, columns = map(spans, sizes)
    tasks: Tasks = {whole: (lambda: store,)}
    for i, j in np.ndindex(len(rows), len(columns)):
        if store.holds_array:  # Each worker is sent its own parts alone.
            tasks[name, i, j] = (store.dense()[rows[i], columns[j]].copy,)
        else:
            tasks[name, i, j] = (partial(_filled_part, rows[i], columns[j]), whole)
    return from_tasks(name, tasks, sizes, dtype)


def _filled_part(rows: slice, columns: slice, store: Store) -> Array:
    return store.restrict(rows, columns).dense()


def working_side(itemsize: int, *grids: DaskArray, stretch: int = 1) -> int:
    """Return the longest side for the blocks that kernels work on.

    Small blocks are joined up to a side that is fast, within Dask's `array.chunk-size`. Large ones
    are split only to fit the workers' memory. Where there is room, `stretch` lets this side be so
    many times the other.
    """
    given = max((math.prod(grid.chunksize) for grid in grids), default=1)
    preferred = dask.utils.parse_bytes(dask.config.get("array.chunk-size")) // itemsize
    affordable = _bytes_per_thread() / BLOCKS_PER_THREAD / itemsize
    area = max(1, int(min(max(given, preferred), affordable)))
    side = math.isqrt(min(area, max(given, tuning.DASK_SIDE**2)))
    return min(stretch * side, area // side)


def _bytes_per_thread() -> float:
    """Return the least memory that a thread of the cluster has, or infinity without a cluster."""
    try:
        workers = sys.modules["distributed"].get_client().scheduler_info()["workers"].values()
    except (KeyError, ValueError):  # There is no client.
        return math.inf
    shares = ((each["memory_limit"] or math.inf) / each["nthreads"] for each in workers)
    return min(shares, default=math.inf)


def working_step(step: int, side: int, length: int, least: int = 2) -> int:
    """Return the step that cuts `length` evenly into parts of up to `side`.

    The present `step` is kept if it is near `side` already. An axis that was cut stays in at least
    `least` parts, which leaves work for several workers.
    """
    if tuning.DASK_KEPT_STEP * side <= step <= side:
        return step
    return math.ceil(length / max(math.ceil(length / side), least if step < length else 1))


def squared(grid: DaskArray) -> DaskArray:
    """Cut a square grid into blocks that suit the kernels, alike along both axes."""
    side = working_side(grid.itemsize, grid)
    return grid.rechunk(working_step(min(grid.chunksize), side, len(grid)))
