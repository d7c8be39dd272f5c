"""Task graphs for products, closures and spanning trees, with the dense code on each block."""

from functools import partial
from typing import Any

import numpy as np

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.graphs.spanning import Ultrametric, edge_ultrametric
from fuzzyrel.storage.dask.grid import Grid, computed, from_tasks, new_name, spans
from fuzzyrel.storage.dense.store import DenseStore

FORESTS_PER_MERGE = 8
# The two ends of some edges, and their degrees.
Forest = tuple[Array, Array, Array]


def _product_step(connective: Connective, a: Array, b: Array, so_far: Array | None = None) -> Array:
    out = DenseStore.product(DenseStore(a), DenseStore(b), connective).dense()
    if so_far is not None:  # Only `out` may change: Dask may need `so_far` again after a failure.
        getattr(np, connective.join)(out, so_far, out=out)
    return out


def product(a: Grid, b: Grid, connective: Connective) -> Grid:
    """Each block of the result is a chain of tasks along the middle, each holding four blocks."""
    (rows, depth), columns = a.numblocks, b.numblocks[1]
    name, step = new_name("product"), partial(_product_step, connective)
    tasks = {}
    for i, j in np.ndindex(rows, columns):
        so_far: list[Any] = []
        for k in range(depth):
            key = (name, i, j) if k == depth - 1 else (f"partial-{name}", i, j, k)
            tasks[key], so_far = (step, (a.name, i, k), (b.name, k, j), *so_far), [key]
    return from_tasks(name, tasks, (a.chunks[0], b.chunks[1]), a.dtype, a, b)


def _closed(connective: Connective, block: Array) -> Array:
    return DenseStore(block).closure(connective).dense()


def closure(grid: Grid, connective: Connective) -> Grid:
    """Floyd and Warshall's method: round k lets paths pass through the objects of block k."""
    step, count = partial(_product_step, connective), len(grid.chunks[0])
    tasks: dict[Any, tuple[Any, ...]] = {}
    old = grid.name
    for k in range(count):
        new = new_name("closure")
        for i, j in np.ndindex(count, count):
            into_pivots = (new, k, k) if i == k else (old, i, k)
            onward = (old, k, j) if i == k else (new, k, j)
            tasks[new, i, j] = step, into_pivots, onward, (old, i, j)
        tasks[new, k, k] = partial(_closed, connective), (old, k, k)
        old = new
    return from_tasks(old, tasks, grid.chunks, grid.dtype, grid)


def _edges(order: Array, links: Array) -> Forest:
    present = links > 0
    return order[:-1][present], order[1:][present], links[present]


def _block_forest(rows: slice, columns: slice, block: Array) -> Forest:
    objects = np.r_[rows]
    if rows != columns:  # The block and its mirror, as a relation on the objects of both.
        objects, height = np.r_[rows, columns], len(block)
        both = np.zeros((len(objects), len(objects)), block.dtype)
        both[:height, height:], both[height:, :height] = block, block.T
        block = both
    order, links = DenseStore(block).ultrametric()
    return _edges(objects[order], links)


def _joint_ultrametric(n: int, *forests: Forest) -> Ultrametric:
    return edge_ultrametric(n, *map(np.concatenate, zip(*forests, strict=True)))


def _joint_forest(n: int, *forests: Forest) -> Forest:
    return _edges(*_joint_ultrametric(n, *forests))


def ultrametric(grid: Grid) -> Ultrametric:
    """Merge the blocks' forests: the whole needs no edge that its own block can do without."""
    name, parts = new_name("forest"), spans(grid.chunks[0])
    tasks: dict[Any, tuple[Any, ...]] = {
        (name, i, j): (partial(_block_forest, parts[i], parts[j]), (grid.name, i, j))
        for i in range(len(parts))
        for j in range(i, len(parts))
    }
    waiting: list[Any] = list(tasks)
    while len(waiting) > FORESTS_PER_MERGE:
        key = f"merge-{name}", len(tasks)
        tasks[key] = partial(_joint_forest, len(grid)), *waiting[:FORESTS_PER_MERGE]
        waiting = [*waiting[FORESTS_PER_MERGE:], key]
    return _joint_ultrametric(len(grid), *computed(tasks, grid, keys=waiting))
