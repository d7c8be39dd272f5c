"""Maximum spanning trees of matrices and of lists of edges, held as ultrametrics.

An `Ultrametric` lists the objects in a leaf order, which keeps every class of every cut together,
with the degree of each link between neighbours. The max-min closure relates two objects by the
weakest link between their places, so this is that closure in O(n) space.

Prim's method grows one tree, always by the best edge that leaves it, and of equally good edges by
that to the earliest object. The order in which it visits the objects is a leaf order. `prim` runs
it on NumPy, for rows from any source. Large matrices take the kernel `_prim_steps`, which is a
second form for speed: it reads a row and updates the best edges in one loop over integers, which
is quick only when compiled.

Kruskal's method takes edges from the strongest down, and `Forest` joins their components. It keeps
each component as a linked list and concatenates those, which also gives a leaf order.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from fuzzyrel.degrees import Array, Value
from fuzzyrel.kernels.runtime.compiler import inlined, kernel, worth_compiling
from fuzzyrel.tuning import samples as tuning

# A kernel returns to Python, where Ctrl-C gets through, after reading about so many entries.
_ENTRIES_PER_CALL = 1 << 26


class Ultrametric(NamedTuple):
    """A leaf order of n objects, and the heights of the n - 1 links between neighbours."""

    order: Array
    # links[i] joins order[i] and order[i + 1].
    links: Array


def as_integers(degrees: Array) -> Array:
    """View floats of 0 or more as integers of the same order, which loops compare in vectors."""
    return degrees.view(f"i{degrees.itemsize}")


def prim(
    size: int, row_of: Callable[[int, Array], Array], dtype: DTypeLike = np.float64
) -> Ultrametric:
    """Return the minimum spanning tree of `size` objects, by Prim's method.

    `row_of(i, waiting)` returns the finite distances from object i to all objects. Only those that
    are marked in `waiting` are read.
    """
    order, links = np.zeros(size, np.intp), np.empty(max(size - 1, 0), dtype)
    best, waiting, nearest = np.full(size, np.inf, dtype), np.ones(size, bool), 0
    for step in range(size - 1):
        waiting[nearest], best[nearest] = False, np.inf
        np.minimum(best, row_of(nearest, waiting), out=best, where=waiting)
        order[step + 1] = nearest = int(best.argmin())
        links[step] = best[nearest]
    return Ultrametric(order, links)


@kernel
def _prim_steps(
    a: Array, best: Array, order: Array, links: Array, flip: Value, start: int, stop: int
) -> None:
    """Make the steps from `start` to `stop` on a matrix of floats that is viewed as integers.

    `best` has each object's strongest edge to the tree, or -1 once it is in the tree. The bits in
    `flip` are inverted in each entry: none for degrees, and all but the sign to reverse the order
    of distances.
    """
    for step in range(start, stop):
        row, strongest, chosen = a[order[step]], -1, len(best)
        best[order[step]] = -1
        for j in range(len(best)):
            best[j] = max(best[j], row[j] ^ flip) if best[j] >= 0 else -1
            strongest = max(strongest, best[j])
        for j in range(len(best)):
            chosen = min(chosen, j if best[j] == strongest else len(best))
        order[step + 1], links[step] = chosen, strongest


def dense_ultrametric(a: Array, *, least: bool = False) -> Ultrametric:
    """Return the maximum spanning tree of a symmetric float matrix, in O(n²) time.

    With `least`, the entries are distances, and the tree is a minimum one.
    """
    n, a = len(a), np.ascontiguousarray(a.T if a.flags.f_contiguous else a)
    seconds = n * (tuning.PRIM_STEP_SECONDS + n * tuning.PRIM_ENTRY_SECONDS)
    if not worth_compiling(seconds, ("prim", a.dtype)):
        if least:
            return prim(n, lambda i, _: a[i], a.dtype)
        order, links = prim(n, lambda i, _: -a[i], a.dtype)
        return Ultrametric(order, -links)
    bits = as_integers(a)
    order, links = np.zeros(n, np.intp), np.zeros(max(n - 1, 0), bits.dtype)
    best, flip = np.zeros(n, bits.dtype), bits.dtype.type(np.iinfo(bits.dtype).max * least)
    stride = 1 + _ENTRIES_PER_CALL // max(n, 1)
    for start in range(0, n - 1, stride):
        _prim_steps(bits, best, order, links, flip, start, min(start + stride, n - 1))
    return Ultrametric(order, (links ^ flip).view(a.dtype))


@inlined
def find_root(parent: Array, item: Value) -> Value:
    """Return the representative of an item in a union-find forest, and halve the path to it."""
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


# The columns of `lists`. A component's root holds its size and the ends of its list. Each object
# holds the next one in its list, and the number of the edge that put that one there.
_SIZE, _HEAD, _TAIL, _AFTER, _EDGE = range(5)


@kernel
def _concatenate(xs: Array, ys: Array, first: int, parent: Array, lists: Array) -> None:
    """Join the components of xs[i] and ys[i] in turn. The edges are numbered from `first`."""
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
    """Write the lists of all components one after the other, with the edge after each object."""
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
        work = _concatenate.unless_quick(4 * tuning.LOOP_SECONDS * len(xs))
        work(*map(np.ascontiguousarray, ends), self._edges, self._parent, self._lists)
        self._edges += len(xs)

    def roots(self) -> Array:
        """Return a number for each object, which is the same within a component."""
        while not np.array_equal(higher := self._parent[self._parent], self._parent):
            self._parent = higher
        return self._parent

    def ultrametric(self) -> Ultrametric:
        """Return the leaf order. A link is the number of its edge, or -1 between components."""
        order, joined_by = np.empty((2, len(self._parent)), np.intp)
        work = _read_off.unless_quick(tuning.LOOP_SECONDS * len(order))
        work(self._parent, self._lists, order, joined_by)
        return Ultrametric(order, joined_by[:-1])


def merge_ultrametric(n: int, xs: Array, ys: Array) -> Ultrametric:
    """Join xs[i] and ys[i] in turn, and return the leaf order with the i of each link."""
    forest = Forest(n)
    forest.join(xs, ys)
    return forest.ultrametric()


def edge_ultrametric(n: int, xs: Array, ys: Array, degrees: Array) -> Ultrametric:
    """Return the maximum spanning forest of undirected edges, with links of 0 between its trees.

    Edges are taken in batches of about the n strongest. A batch connects the ends of most of the
    other edges, and those are dropped without being sorted.
    """
    forest, used = Forest(n), [degrees[:0]]
    while len(degrees):
        sample = np.sort(degrees[:: 1 + len(degrees) // tuning.SAMPLED_EDGES])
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
