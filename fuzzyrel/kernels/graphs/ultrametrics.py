"""Reading the max-min closure that an `Ultrametric` stands for, without filling in its matrix.

An ultrametric lists the objects in the order of a dendrogram's leaves, with a link between each two
neighbours. A place is a position in that order. The degree of two objects is the weakest link
between their places:

    order    c       a       d       b
    links       0.9     0.4     0.7          (c, a) is 0.9, and (c, b) is 0.4

So a whole row is a running minimum outwards from its place, which `rows` takes in O(n) time. One
degree is the minimum of a range, which `weakest_links` reads from a segment tree in O(log n) time.
`compose` carries each row of a matrix along the links, once each way, in O(n) time for a row. The
links say nothing of the diagonal, which the caller keeps.
"""

import functools

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.graphs.spanning import Ultrametric, as_integers
from fuzzyrel.kernels.runtime.compiler import kernel, worth_compiling
from fuzzyrel.kernels.runtime.threads import in_slices
from fuzzyrel.tuning import kernels as tuning


@kernel
def _fill(order: Array, links: Array, places: Array, out: Array, start: int, stop: int) -> None:
    """Write some rows, each by a running minimum to the right of its place and then leftwards."""
    for i in range(start, stop):
        row, place = out[i], places[i]
        weakest = links[min(place, len(links) - 1)]
        for q in range(place + 1, len(order)):
            weakest = min(weakest, links[np.uint64(q - 1)])
            row[order[np.uint64(q)]] = weakest
        weakest = links[max(place - 1, 0)]
        for q in range(place - 1, -1, -1):
            weakest = min(weakest, links[np.uint64(q)])
            row[order[np.uint64(q)]] = weakest


def rows(ultrametric: Ultrametric, places: Array) -> Array:
    """Return the closure's rows for the objects at `places`, with the diagonal left unset."""
    order, links = ultrametric
    out = np.empty((len(places), len(order)), links.dtype)
    # NumPy's calls for one row cost as much as a thousand entries.
    seconds = len(places) * (1000 + len(order)) * tuning.ULTRAMETRIC_ENTRY_SECONDS
    if len(links) and links.dtype != object and worth_compiling(seconds, ("fill", links.dtype)):
        arrays = order.astype(np.uint32), as_integers(links), places, as_integers(out)
        in_slices(
            functools.partial(_fill, *arrays),
            len(places),
            1 + 8 * tuning.BAND_ENTRIES // len(order),
        )
        return out
    for row, place in zip(out, places.tolist(), strict=True):
        row[order[place + 1 :]] = np.minimum.accumulate(links[place:])
        row[order[:place][::-1]] = np.minimum.accumulate(links[:place][::-1])
    return out


def minimum_tree(links: Array) -> Array:
    """Return a segment tree for the minimum of any range of links.

    The links are its second half. Before them, node i is the lesser of nodes 2i and 2i + 1.
    """
    tree = np.concatenate([links, links])
    stop = len(links)
    while stop > 1:
        start = (stop + 1) // 2
        children = tree[2 * start : 2 * stop]
        np.minimum(children[::2], children[1::2], out=tree[start:stop])
        stop = start
    return tree


@kernel
def _weakest(tree: Array, xs: Array, ys: Array, out: Array, start: int, stop: int) -> None:
    """Climb the tree from both ends of each range. Meeting a node twice does a minimum no harm."""
    leaves = len(tree) // 2
    for i in range(start, stop):
        low, high = min(xs[i], ys[i]) + leaves, max(xs[i], ys[i]) + leaves
        weakest = out[i]
        while low < high:
            weakest = min(weakest, tree[low], tree[high - 1])
            low, high = (low + 1) >> 1, high >> 1
        out[i] = weakest


def weakest_links(tree: Array, xs: Array, ys: Array) -> Array:
    """Return the weakest link between the places xs[i] and ys[i], or 1 if they are the same."""
    out, seconds = np.ones(len(xs), tree.dtype), len(xs) * tuning.WEAKEST_LINK_SECONDS
    work = functools.partial(_weakest.unless_quick(seconds), tree, xs, ys, out)
    in_slices(work, len(xs), tuning.BAND_ENTRIES)
    return out


@kernel
def _images(
    a: Array, order: Array, links: Array, diagonal: Array, out: Array, start: int, stop: int
) -> None:
    """Compose some rows with the closure.

    `carried` is the best degree that arrives from the places behind, capped by each link that it
    crosses.
    """
    for i in range(start, stop):
        row, image = a[i], out[i]
        for j in range(len(order)):
            image[j] = min(row[j], diagonal[j])
        carried = row[order[0]]
        for place in range(1, len(order)):
            j, carried = order[place], min(carried, links[place - 1])
            image[j], carried = max(image[j], carried), max(carried, row[j])
        carried = row[order[-1]]
        for place in range(len(order) - 2, -1, -1):
            j, carried = order[place], min(carried, links[place])
            image[j], carried = max(image[j], carried), max(carried, row[j])


def compose(a: Array, ultrametric: Ultrametric, diagonal: Array) -> Array:
    """Return the max-min composition of a matrix with the closure that has this `diagonal`."""
    out, seconds = np.empty(a.shape, a.dtype), a.size * tuning.IMAGE_ENTRY_SECONDS
    arrays = np.ascontiguousarray(a), *ultrametric, diagonal, out
    work = functools.partial(_images.unless_quick(seconds), *arrays)
    in_slices(work, len(a), 1 + 4 * tuning.BAND_ENTRIES // a.shape[1])
    return out
