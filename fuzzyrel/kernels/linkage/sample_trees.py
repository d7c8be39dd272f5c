"""Minimum spanning trees of samples, with no n×n matrix."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.distances.metric import PairwiseMetric, Targets
from fuzzyrel.kernels.graphs.spanning import Ultrametric, merge_ultrametric
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import in_slices

# One sample in so many goes into the rough tree, which then leaves about so many pairs for each.
THINNING = 8
# Up to this size, Prim's method is the quickest even with kernels at hand.
PRIM_SIZE = 48
# Boxes prune well once there are this many samples for each corner of a box.
SAMPLES_PER_CORNER = 50


class Edges(NamedTuple):
    xs: Array
    ys: Array
    keys: Array


def prim(size: int, keys_from: Callable[[int, Array], Array]) -> Ultrametric:
    """The chain of the least keys, given those from one sample to each that is marked waiting."""
    order, links = np.zeros(size, np.intp), np.empty(size - 1)
    best, waiting = np.full(size, np.inf), np.ones(size, bool)
    for step in range(size - 1):
        waiting[order[step]], best[order[step]] = False, np.inf
        np.minimum(best, keys_from(order[step], waiting), out=best, where=waiting)
        order[step + 1] = nearest = best.argmin()
        links[step] = best[nearest]
    return Ultrametric(order, links)


def ultrametric(samples: PairwiseMetric) -> Ultrametric:
    """The chain of a minimum spanning tree, with keys for links."""
    size = samples.size
    if samples.is_sparse or not worth_compiling(samples.seconds(size * size) + 1e-5 * size):
        return _by_prim(samples)
    if samples.is_distance and size >= SAMPLES_PER_CORNER << samples.totals[0].points.shape[1]:
        from fuzzyrel.kernels.linkage import boruvka

        return _kruskal(size, Edges(*boruvka.spanning_edges(samples.totals[0])))
    return _by_filtering(samples)


def _by_prim(samples: PairwiseMetric) -> Ultrametric:
    targets = Targets(samples, 0)
    return prim(samples.size, lambda i, _: targets.keys(samples.take(slice(i, i + 1)))[0])


def _kruskal(size: int, *parts: Edges) -> Ultrametric:
    xs, ys, keys = map(np.concatenate, zip(*parts, strict=True))
    least = np.argsort(keys)
    order, joined_by = merge_ultrametric(size, xs[least], ys[least])
    return Ultrametric(order, keys[least[joined_by]])


def _by_filtering(samples: PairwiseMetric) -> Ultrametric:
    """One pass over all pairs, which keeps the few that beat a rough tree.

    The rough tree is that of a random share of the samples, with each other one hung on its
    nearest. A pair can be in the true tree only if it is shorter than the longest link between
    its ends, which in the rough chain's order is a running maximum.

    After Karger, Klein and Tarjan (1995), A randomized linear-time algorithm to find minimum
    spanning trees.
    """
    from fuzzyrel.kernels.distances.pairs import Packed

    size = samples.size
    if size <= PRIM_SIZE:
        return _by_prim(samples)
    share = np.random.default_rng(0).permutation(size)[: size // THINNING]
    chosen, packed = samples.take(share), Packed(samples)
    order, links = _by_filtering(chosen)
    nearest, keys = np.full(size + -size % packed.width, -1), np.empty(size + -size % packed.width)
    in_slices(
        lambda start, stop: packed.nearest(
            chosen, nearest, keys, slice(start, stop), np.empty((0, 0))
        ),
        size,
        512,
    )
    order, links = _kruskal(
        size,
        Edges(share[order[:-1]], share[order[1:]], links),
        Edges(np.arange(size), share[nearest[:size]], keys[:size]),
    )
    xs, ys, keys = Packed(samples.take(order)).below(
        np.full(size, -np.inf), upper=True, links=links
    )
    places = np.arange(size, dtype=np.int32)
    better, links = _kruskal(size, Edges(xs, ys, keys), Edges(places[:-1], places[1:], links))
    return Ultrametric(order[better], links)
