"""Reading the max-min closure that a chain stands for, without filling it in."""

import functools

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.graphs.spanning import Ultrametric, as_integers
from fuzzyrel.kernels.runtime.compiler import kernel, worth_compiling
from fuzzyrel.kernels.runtime.threads import in_slices


@kernel
def _fill(order: Array, links: Array, places: Array, out: Array, start: int, stop: int) -> None:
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
    """The closure's rows for the objects at `places` in a chain, with the diagonal left unset."""
    order, links = ultrametric
    out = np.empty((len(places), len(order)), links.dtype)
    seconds = len(places) * (4e-6 + len(order) * 4e-9)
    if len(links) and links.dtype != object and worth_compiling(seconds, ("fill", links.dtype)):
        arrays = order.astype(np.uint32), as_integers(links), places, as_integers(out)
        in_slices(functools.partial(_fill, *arrays), len(places), 1 + (1 << 19) // len(order))
        return out
    for row, place in zip(out, places.tolist(), strict=True):
        row[order[place + 1 :]] = np.minimum.accumulate(links[place:])
        row[order[:place][::-1]] = np.minimum.accumulate(links[:place][::-1])
    return out


def minimum_tree(links: Array) -> Array:
    """A binary heap whose leaves are the links, and each of whose nodes is its lesser child."""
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
    leaves = len(tree) // 2
    for i in range(start, stop):
        low, high = min(xs[i], ys[i]) + leaves, max(xs[i], ys[i]) + leaves
        weakest = out[i]
        while low < high:
            weakest = min(weakest, tree[low], tree[high - 1])
            low, high = (low + 1) >> 1, high >> 1
        out[i] = weakest


def weakest_links(tree: Array, xs: Array, ys: Array) -> Array:
    """The weakest link between each two places of a chain, or 1 between a place and itself."""
    out = np.ones(len(xs), tree.dtype)
    work = functools.partial(_weakest.unless_quick(len(xs) * 1e-5), tree, xs, ys, out)
    in_slices(work, len(xs), 1 << 16)
    return out


@kernel
def _images(
    a: Array, order: Array, links: Array, diagonal: Array, out: Array, start: int, stop: int
) -> None:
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
    """The max-min composition of a matrix with a chain's closure, in two sweeps for each row."""
    out = np.empty(a.shape, a.dtype)
    arrays = np.ascontiguousarray(a), *ultrametric, diagonal, out
    work = functools.partial(_images.unless_quick(a.size * 3e-6), *arrays)
    in_slices(work, len(a), 1 + (1 << 18) // a.shape[1])
    return out
