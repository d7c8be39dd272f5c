"""Passes over the merges of a chain. Objects are nodes 0 to n - 1, and merge t makes node n + t."""

from typing import NamedTuple

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.compiler import kernel


class Nodes(NamedTuple):
    # The two nodes of each merge, in the chain's order.
    children: Array
    # For each node, the places in the chain that it covers, and its first object.
    starts: Array
    stops: Array
    firsts: Array


@kernel
def _nodes(
    links: Array, edges: Array, children: Array, starts: Array, stops: Array, firsts: Array
) -> None:
    for t in range(len(links)):
        left, right, node = edges[links[t]], edges[links[t] + 1], len(edges) + t
        children[t, 0], children[t, 1] = left, right
        starts[node], stops[node] = starts[left], stops[right]
        firsts[node] = min(firsts[left], firsts[right])
        edges[starts[node]] = edges[stops[node] - 1] = node


def nodes(order: Array, links: Array) -> Nodes:
    """The nodes that closing the `links` of a chain in turn makes."""
    n = len(order)
    starts, stops, firsts = np.empty((3, n + len(links)), np.int64)
    starts[order], stops[order], firsts[:n] = np.arange(n), np.arange(1, n + 1), np.arange(n)
    found = Nodes(np.empty((len(links), 2), np.int64), starts, stops, firsts)
    _nodes.unless_quick(2e-6 * n)(links.astype(np.int64), order.astype(np.int64), *found)
    return found


@kernel
def _enclose(
    links: Array, ends: Array, low: Array, high: Array, boxes: Array, sizes: Array
) -> None:
    for t in range(len(links)):
        first, last = ends[links[t]], ends[links[t] + 1]
        ends[first], ends[last], sizes[t] = last, first, last - first + 1
        for k in range(low.shape[1]):
            boxes[0, t, k] = low[first, k] = low[last, k] = min(low[first, k], low[last, k])
            boxes[1, t, k] = high[first, k] = high[last, k] = max(high[first, k], high[last, k])


def boxes(order: Array, links: Array, points: Array) -> tuple[Array, Array, Array]:
    """Return the lower corner, upper corner and size of the class that each merge makes.

    `links` may be just the first merges of a chain; the cost depends on their number alone.
    """
    is_used = np.zeros(len(order), bool)
    is_used[links] = is_used[links + 1] = True
    low, links = np.ascontiguousarray(points[order[is_used]]), np.cumsum(is_used)[links] - 1
    corners, sizes = np.empty((2, len(links), low.shape[1])), np.empty(len(links))
    work = _enclose.unless_quick(2e-6 * len(links) * (1 + low.shape[1]))
    work(links, np.arange(len(low)), low, low.copy(), corners, sizes)
    return corners[0], corners[1], sizes


@kernel
def _centres(children: Array, sizes: Array, centres: Array, rises: Array) -> None:
    for t in range(len(children)):
        left, right, node = children[t, 0], children[t, 1], len(children) + 1 + t
        share, squared = sizes[right] / sizes[node], 0.0
        for k in range(centres.shape[1]):
            gap = centres[right, k] - centres[left, k]
            centres[node, k] = centres[left, k] + share * gap
            squared += gap * gap
        rises[t] = sizes[left] * share * squared


def centres(found: Nodes, points: Array) -> tuple[Array, Array]:
    """The mean of each node, and what each merge adds to the sum of squares within classes."""
    means, rises = np.empty((len(found.starts), points.shape[1])), np.empty(len(found.children))
    means[: len(points)] = points
    work = _centres.unless_quick(1e-6 * len(points) * (1 + points.shape[1] / 2))
    work(found.children, found.stops - found.starts, means, rises)
    return means, rises


@kernel
def nearest_column(columns: Array, count: int, own: int, squares: Array) -> int:
    """Among the first columns but `own`, the one nearest to it. `squares` gets the distances."""
    least, place = np.int64(2**63 - 1), 0
    for left in range(0, count, 512):
        block = squares[left : min(left + 512, count)]
        for j in range(len(block)):
            block[j] = np.inf if left + j == own else 0
        for k in range(len(columns)):
            x, line = columns[k, own], columns[k, left:]
            for j in range(len(block)):
                block[j] += (line[j] - x) * (line[j] - x)
        bits, lowest = block.view(np.int64), least
        for j in range(len(bits)):
            lowest = min(lowest, bits[j])
        if lowest < least:
            least, place = lowest, left
            while bits[place - left] != least:
                place += 1
    return place
