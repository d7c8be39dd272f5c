"""For many partitions of a hierarchy at once: how far apart their classes lie."""

import heapq

import numpy as np

from fuzzyrel.clustering.trees.hierarchy import Hierarchy
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.distances.metric import Targets
from fuzzyrel.kernels.linkage import merging
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.samples.measures import METRICS


def _nearest_by_numpy(columns: Array, count: int, own: int, squares: Array) -> int:
    gaps = columns[:, :count] - columns[:, own, None]
    np.einsum("ij,ij->j", gaps, gaps, out=squares[:count])
    squares[own] = np.inf
    return int(squares[:count].argmin())


class _ClosestPair:
    """The least squared distance among centres that come and go.

    Each centre knows its nearest among those present when it last looked. It looks again only if
    that one has gone and its old distance is the least of all.
    """

    def __init__(self, centres: Array, most: int) -> None:
        self._centres, self._squares = centres, np.empty(most)
        self._columns = np.empty((centres.shape[1], most))
        self._present: list[int] = []
        self._slots: dict[int, int] = {}
        self._heap: list[tuple[float, int, int]] = []
        compiled = worth_compiling(2e-9 * most * most * centres.shape[1])
        self._nearest = merging.nearest_column if compiled else _nearest_by_numpy

    def add(self, node: int) -> None:
        self._slots[node] = len(self._present)
        self._columns[:, len(self._present)] = self._centres[node]
        self._present.append(node)
        self._look(node)

    def remove(self, node: int) -> None:
        slot, last = self._slots.pop(node), self._present.pop()
        if last != node:
            self._columns[:, slot] = self._columns[:, len(self._present)]
            self._slots[last], self._present[slot] = slot, last

    def _look(self, node: int) -> None:
        if len(self._present) > 1:
            slot = self._nearest(
                self._columns, len(self._present), self._slots[node], self._squares
            )
            heapq.heappush(self._heap, (self._squares.item(slot), node, self._present[slot]))

    def least(self) -> float:
        while self._heap:
            square, node, other = self._heap[0]
            if node in self._slots and other in self._slots:
                return square
            heapq.heappop(self._heap)
            if node in self._slots:
                self._look(node)
        return np.nan


def least_squared_gaps(hierarchy: Hierarchy, centres: Array, first: int) -> Array:
    """The least squared distance of two centres, for each partition from `first` on."""
    size, children, merged = len(hierarchy.order), hierarchy.nodes.children, hierarchy.merged
    pair = _ClosestPair(centres, int(hierarchy.counts[first]))
    gaps, done = np.empty(len(merged) - first), 0
    for index, stop in enumerate(merged[first:].tolist()):
        gone = set(children[done:stop].ravel().tolist())
        born = range(size + done if index else 0, size + stop)
        for node in gone:
            if node < born.start:
                pair.remove(node)
        for node in born:
            if node not in gone:
                pair.add(node)
        gaps[index], done = pair.least(), stop
    return gaps


def silhouettes(hierarchy: Hierarchy, points: Array, first: int) -> Array:
    """The mean silhouette of each partition from `first` on, in one pass over all distances.

    In the chain's order a class is a range, so its summed distance is a difference of running
    sums. From the root down, a sample's nearest other class only ever gets nearer, since a
    class's mean distance lies between those of its parts.
    """
    size, found, metric = len(points), hierarchy.nodes, METRICS["euclidean"]
    splits = found.children[hierarchy.merged[first] :][::-1]
    starts, middles, stops = (
        found.starts[splits[:, 0]],
        found.stops[splits[:, 0]],
        found.stops[splits[:, 1]],
    )
    borders = np.unique([0, size, *middles.tolist()])
    columns = [np.searchsorted(borders, each) for each in (starts, middles, stops)]
    samples = metric.pairing(points[hierarchy.order])
    targets, steps = Targets(samples, size * size), np.arange(len(splits))

    def band(rows: slice) -> Array:
        distances = targets.keys(samples.take(rows))
        sums = np.zeros((len(distances), len(borders)))
        by_class = np.add.reduceat(np.sqrt(distances, out=distances), borders[:-1], axis=1)
        np.cumsum(by_class, axis=1, out=sums[:, 1:])
        before, between, after = (sums[:, each] for each in columns)
        places = np.arange(rows.start, rows.stop)[:, None]
        in_left, in_right = (
            (starts <= places) & (places < middles),
            (middles <= places) & (places < stops),
        )
        left, right = between - before, after - between
        apart = np.minimum(
            np.where(in_left, np.inf, left / (middles - starts)),
            np.where(in_right, np.inf, right / (stops - middles)),
        )
        apart = np.minimum.accumulate(apart, axis=1)
        latest = np.maximum.accumulate(steps * (in_left | in_right), axis=1)
        others = np.take_along_axis(
            np.where(in_left, middles - starts, stops - middles) - 1, latest, 1
        )
        within = np.take_along_axis(np.where(in_left, left, right), latest, 1) / np.maximum(
            others, 1
        )
        larger = np.maximum(within, apart)
        return np.asarray(
            np.sum((others > 0) * (apart - within) / np.where(larger > 0, larger, 1), axis=0)
        )

    by_count = np.append([np.nan] * 2, np.sum(in_bands(band, (size, size), 4), axis=0) / size)
    counts = hierarchy.counts[first:]
    return np.where(counts < size, by_count[counts], np.nan)
