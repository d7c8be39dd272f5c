"""Maximum spanning trees, held as chains.

A chain lists the objects in an order that keeps every class of every cut together, with the
degree of each link between neighbours. The max-min closure relates two objects by the weakest link
between them, so a chain is that closure in O(n) space.
"""

from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.compiler import inlined, kernel, worth_compiling


class Ultrametric(NamedTuple):
    order: Array
    # links[i] joins order[i] and order[i + 1].
    links: Array


def as_integers(degrees: Array) -> Array:
    """Floats >= 0 viewed as the integers of the same order, which loops compare in vectors."""
    return degrees.view(f"i{degrees.itemsize}")


@kernel
def _prim_steps(
    a: Array, best: Array, order: Array, links: Array, flip: Any, start: int, stop: int
) -> None:
    for step in range(start, stop):
        row, strongest, chosen = a[order[step]], -1, len(best)
        best[order[step]] = -1
        for j in range(len(best)):
            best[j] = max(best[j], row[j] ^ flip) if best[j] >= 0 else -1
            strongest = max(strongest, best[j])
        for j in range(len(best)):
            chosen = min(chosen, j if best[j] == strongest else len(best))
        order[step + 1], links[step] = chosen, strongest


def _prim_steps_numpy(
    a: Array, best: Array, order: Array, links: Array, flip: Any, start: int, stop: int
) -> None:
    for step in range(start, stop):
        best[order[step]] = -1
        np.maximum(best, a[order[step]] ^ flip, out=best, where=best >= 0)
        order[step + 1] = chosen = best.argmax()
        links[step] = best[chosen]


def dense_ultrametric(a: Array, *, least: bool = False) -> Ultrametric:
    """The chain of a symmetric float matrix. The order in which Prim's method visits is one.

    With `least`, the entries are distances, and the tree is a minimum one.
    """
    n = len(a)
    bits = as_integers(np.ascontiguousarray(a.T if a.flags.f_contiguous else a))
    order, links = np.zeros(n, np.intp), np.zeros(max(n - 1, 0), bits.dtype)
    best, flip = np.zeros(n, bits.dtype), bits.dtype.type(np.iinfo(bits.dtype).max * least)
    compiled = worth_compiling(n * (4e-6 + n * 3e-9), ("prim", a.dtype))
    steps, stride = _prim_steps if compiled else _prim_steps_numpy, 1 + (1 << 26) // max(n, 1)
    for start in range(0, n - 1, stride):
        steps(bits, best, order, links, flip, start, min(start + stride, n - 1))
    return Ultrametric(order, (links ^ flip).view(a.dtype))


@inlined
def find_root(parent: Array, item: Any) -> Any:
    """The representative of an item in a union-find forest, halving the path on the way."""
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


# What is known of a component, at its root; then of an object, the next one and their edge.
_SIZE, _HEAD, _TAIL, _AFTER, _EDGE = range(5)


@kernel
def _concatenate(xs: Array, ys: Array, first: int, parent: Array, lists: Array) -> None:
    for index in range(len(xs)):
        x, y = find_root(parent, xs[index]), find_root(parent, ys[index])
        if x != y:
            end = lists[x, _TAIL]
            lists[end, _AFTER], lists[end, _EDGE] = lists[y, _HEAD], first + index
            root, other = (x, y) if lists[x, _SIZE] >= lists[y, _SIZE] else (y, x)
            lists[root, _HEAD], lists[root, _TAIL] = lists[x, _HEAD], lists[y, _TAIL]
            lists[root, _SIZE] += lists[other, _SIZE]
            parent[other] = root


@kernel
def _read_off(parent: Array, lists: Array, order: Array, joined_by: Array) -> None:
    place = 0
    for root in range(len(order)):
        item = lists[root, _HEAD] if parent[root] == root else -1
        while item >= 0:
            order[place], joined_by[place] = item, lists[item, _EDGE]
            place, item = place + 1, lists[item, _AFTER]


class Forest:
    """Kruskal's method on n objects, which keeps each component's members in a list."""

    def __init__(self, n: int) -> None:
        self._parent, self._edges = np.arange(n, dtype=np.int32), 0
        self._lists = np.empty((n, 5), np.int32)
        self._lists[:] = 1, 0, 0, -1, -1
        self._lists[:, _HEAD] = self._lists[:, _TAIL] = self._parent

    def join(self, xs: Array, ys: Array) -> None:
        """Join xs[i] and ys[i] in turn."""
        ends = xs.astype(np.int32, copy=False), ys.astype(np.int32, copy=False)
        work = _concatenate.unless_quick(4e-6 * len(xs))
        work(*map(np.ascontiguousarray, ends), self._edges, self._parent, self._lists)
        self._edges += len(xs)

    def roots(self) -> Array:
        """A mark for each object, the same within a component."""
        while not np.array_equal(higher := self._parent[self._parent], self._parent):
            self._parent = higher
        return self._parent

    def ultrametric(self) -> Ultrametric:
        """Its links hold the number of the edge that made them, or -1 between components."""
        order, joined_by = np.empty((2, len(self._parent)), np.intp)
        _read_off.unless_quick(1e-6 * len(order))(self._parent, self._lists, order, joined_by)
        return Ultrametric(order, joined_by[:-1])


def merge_ultrametric(n: int, xs: Array, ys: Array) -> Ultrametric:
    """`Forest.chain` of some edges in turn."""
    forest = Forest(n)
    forest.join(xs, ys)
    return forest.ultrametric()


def edge_ultrametric(n: int, xs: Array, ys: Array, degrees: Array) -> Ultrametric:
    """The chain of undirected edges that contain a maximum spanning forest.

    The strongest few connect most of the others' ends, and those others need no sorting.
    """
    forest, used = Forest(n), [degrees[:0]]
    while len(degrees):
        sample = np.sort(degrees[:: 1 + len(degrees) // 4096])
        least = sample[int(len(sample) * max(1 - n / len(degrees), 0))] if len(degrees) > n else 0
        batch = np.flatnonzero(degrees >= least)
        batch = batch[np.argsort(-degrees[batch])]
        forest.join(xs[batch], ys[batch])
        used.append(degrees[batch])
        roots = forest.roots()
        apart = np.flatnonzero(roots[xs] != roots[ys])
        xs, ys, degrees = xs[apart], ys[apart], degrees[apart]
    order, joined_by = forest.ultrametric()
    return Ultrametric(order, np.concatenate([*used, np.zeros(1, degrees.dtype)])[joined_by])
