"""Dask arrays as grids of blocks: the blocks' sizes, and the tasks that make or read them."""

import itertools
import math
import sys
import uuid
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.storage.dense.store import DenseStore
from fuzzyrel.storage.store import Store

try:
    import dask
    import dask.array as da
    from dask.highlevelgraph import HighLevelGraph
except ImportError as error:
    raise ImportError(
        'relations beyond memory need Dask; install it with pip install ".[dask]"'
    ) from error

Grid: TypeAlias = Any
# Dask's own notation: under each key, a function and the keys of its arguments.
Tasks: TypeAlias = Mapping[Any, tuple[Any, ...]]

# The kernels gain little from blocks with a longer side.
FAST_SIDE = 2500
# A worker's thread needs room for this many blocks: a task's own, and those on their way.
BLOCKS_PER_THREAD = 24


def new_name(job: str) -> str:
    """A name for tasks. Dask's own would hash the arguments, which may be all of a relation."""
    return f"{job}-{uuid.uuid4().hex}"


def spans(sizes: Sequence[int]) -> list[slice]:
    """The positions that each block covers along one axis."""
    return list(itertools.starmap(slice, itertools.pairwise([0, *itertools.accumulate(sizes)])))


def located(sizes: Sequence[int], positions: Array) -> tuple[Array, Array]:
    """The block of each position along one axis, and its position within that block."""
    starts = np.cumsum([0, *sizes])
    blocks = np.searchsorted(starts, positions, side="right") - 1
    return blocks, positions - starts[blocks]


def with_plain_sizes(array: Any) -> Grid:
    """The array without empty blocks, and with the sizes of all known, if need be by a run."""
    array = da.asarray(array)
    if math.isnan(array.size):
        array = array.copy().compute_chunk_sizes()
    if array.size and 0 in array.chunks[0] + array.chunks[1]:
        rows, columns = (np.flatnonzero(sizes).tolist() for sizes in array.chunks)
        array = array.blocks[rows].blocks[:, columns]
    return array


def from_tasks(name: str, tasks: Tasks, chunks: Any, dtype: Any, *sources: Any) -> Grid:
    """The grid whose block (i, j) is the task (name, i, j). Tasks may use those of `sources`."""
    graph = HighLevelGraph.from_collections(name, tasks, sources)
    return da.Array(graph, name, chunks, meta=np.empty((0, 0), dtype))


def mapped(job: str, function: Callable[..., Array], dtype: Any, *grids: Grid) -> Grid:
    """A function of equally cut blocks. It is told their `block_id` if it has that parameter."""
    meta = np.empty((0, 0), dtype)
    return da.map_blocks(function, *grids, name=new_name(job), dtype=dtype, meta=meta)


def computed(tasks: Tasks, *sources: Grid, keys: Sequence[Hashable] | None = None) -> list[Any]:
    """The results of some tasks, or of all, from one run of Dask's current scheduler."""
    graph = HighLevelGraph.from_collections(new_name("results"), tasks, sources)
    return list(dask.base.compute_as_if_collection(da.Array, graph, list(keys or tasks)))


def from_each_block(function: Callable[..., Any], *grids: Grid) -> list[Any]:
    """`function(top, left, *blocks)` at each place of equally cut grids, row by row."""
    name, (rows, columns) = new_name("read"), map(spans, grids[0].chunks)
    tasks = {
        (name, i, j): (
            partial(function, rows[i].start, columns[j].start),
            *((grid.name, i, j) for grid in grids),
        )
        for i, j in np.ndindex(grids[0].numblocks)
    }
    return computed(tasks, *grids)


def from_store(store: Store, chunks: Any) -> Grid:
    """A store in memory as a grid. A block is filled in only by the task that needs it."""
    dtype, name, whole = store.degree_type.dtype, new_name("fill"), new_name("store")
    chunks = da.core.normalize_chunks(chunks, store.shape, dtype=dtype)
    rows, columns = map(spans, chunks)
    tasks: dict[Any, tuple[Any, ...]] = {whole: (lambda: store,)}
    for i, j in np.ndindex(len(rows), len(columns)):
        if isinstance(store, DenseStore):  # Each worker is sent its own parts alone.
            tasks[name, i, j] = (store.array[rows[i], columns[j]].copy,)
        else:
            tasks[name, i, j] = (partial(_filled_part, rows[i], columns[j]), whole)
    return from_tasks(name, tasks, chunks, dtype)


def _filled_part(rows: slice, columns: slice, store: Store) -> Array:
    return store.restrict(rows, columns).dense()


def working_side(itemsize: int, *grids: Grid, stretch: int = 1) -> int:
    """The longest side for blocks that kernels work on: fast, but within the workers' memory.

    Where there is room, `stretch` lets one side of a block be so many times the other.
    """
    given = max((math.prod(grid.chunksize) for grid in grids), default=1)
    preferred = dask.utils.parse_bytes(dask.config.get("array.chunk-size")) // itemsize
    area = max(
        1, int(min(max(given, preferred), _bytes_per_thread() / BLOCKS_PER_THREAD / itemsize))
    )
    side = math.isqrt(min(area, max(given, FAST_SIDE**2)))
    return min(stretch * side, area // side)


def _bytes_per_thread() -> float:
    try:
        workers = sys.modules["distributed"].get_client().scheduler_info()["workers"].values()
    except (KeyError, ValueError):  # There is no client.
        return math.inf
    shares = ((each["memory_limit"] or math.inf) / each["nthreads"] for each in workers)
    return min(shares, default=math.inf)


def working_step(step: int, side: int, length: int, least: int = 2) -> int:
    """Cut `length` evenly into steps of up to `side`, unless its `step` is near that already.

    What was cut stays in `least` parts, which leaves work for several workers.
    """
    if 0.75 * side <= step <= side:
        return step
    return math.ceil(length / max(math.ceil(length / side), least if step < length else 1))


def squared(grid: Grid) -> Grid:
    """A square grid in working blocks, with both axes cut alike."""
    side = working_side(grid.itemsize, grid)
    return grid.rechunk(working_step(min(grid.chunksize), side, len(grid)))
