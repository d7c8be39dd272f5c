"""Maximum spanning trees, held as chains.

A chain lists the objects in an order that keeps every class of every cut together, with the
degree of each link between neighbours. The max-min closure relates two objects by the weakest link
between them, so a chain is that closure in O(n) space.
"""

from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.compiler import inlined, kernel, worth_compiling


class Chain(NamedTuple):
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


def dense_chain(a: Array, *, least: bool = False) -> Chain:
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
    return Chain(order, (links ^ flip).view(a.dtype))


@inlined
def find_root(parent: Array, item: int) -> int:
    """The representative of an item in a union-find forest, halving the path on the way."""
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@kernel
def _concatenate(xs: Array, ys: Array, lists: Array, order: Array, joined_by: Array) -> None:
    parent, size, head, tail, after, edge = (
        lists[:, 0], lists[:, 1], lists[:, 2], lists[:, 3], lists[:, 4], lists[:, 5]
    )  # fmt: skip
    for item in range(len(order)):
        parent[item] = head[item] = tail[item] = item
        size[item], after[item], edge[item] = 1, -1, len(xs)
    for index in range(len(xs)):
        x, y = find_root(parent, xs[index]), find_root(parent, ys[index])
        if x != y:
            after[tail[x]], edge[tail[x]] = head[y], index
            root, other = (x, y) if size[x] >= size[y] else (y, x)
            head[root], tail[root] = head[x], tail[y]
            parent[other] = root
            size[root] += size[other]
    place = 0
    for root in range(len(order)):
        item = head[root] if parent[root] == root else -1
        while item >= 0:
            order[place], joined_by[place] = item, edge[item]
            place, item = place + 1, after[item]


def merge_chain(n: int, xs: Array, ys: Array) -> Chain:
    """The chain that joining xs[i] and ys[i] in turn gives, as in Kruskal's method.

    Its links hold the index i that made them, or `len(xs)` between separate components.
    """
    order, joined_by = np.empty(n, np.intp), np.empty(n, np.intp)
    _concatenate.unless_quick(3e-6 * (n + len(xs)))(
        xs.astype(np.intp), ys.astype(np.intp), np.empty((n, 6), np.int32), order, joined_by
    )
    return Chain(order, joined_by[: n - 1])


def edge_chain(n: int, xs: Array, ys: Array, degrees: Array) -> Chain:
    """The chain of undirected edges that contain a maximum spanning forest."""
    strongest = np.argsort(-degrees)
    order, joined_by = merge_chain(n, xs[strongest], ys[strongest])
    return Chain(order, np.append(degrees[strongest], degrees.dtype.type(0))[joined_by])
