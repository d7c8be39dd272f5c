"""Each sample's nearest others. Of those that are equally near, the earliest rows are taken.

A search finds one neighbour more than is wanted, in any order among ties. Only where that one ties
with the last wanted one is there a choice, and those samples are searched again for all that tie.
Every method of search thus gives the same neighbours.
"""

from typing import Any

import numpy as np

from fuzzyrel.degrees import FLOAT64, Array
from fuzzyrel.kernels.distances.metric import PairwiseMetric, Targets
from fuzzyrel.kernels.linkage.sample_trees import SAMPLES_PER_CORNER, THINNING, Edges
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import BAND_ENTRIES, in_bands, in_slices
from fuzzyrel.samples.measures import Measure

# SciPy's own threads are not used, since they outlive their arrays after Ctrl-C.
QUERIES_AT_ONCE = 512
# Ties are looked for among this many samples at a time, so that the search can stop early.
SCANNED_AT_ONCE = 2048


def joined(parts: Any) -> Edges:
    """Concatenate lists of edges."""
    return Edges(*map(np.concatenate, zip(*parts, strict=True)))


class Boxes:
    """SciPy's k-d tree of some samples, with the order of the norm that it measures by."""

    def __init__(self, samples: PairwiseMetric, norm: float) -> None:
        from scipy.spatial import KDTree

        self.samples, self.norm, self.tree = samples, norm, KDTree(samples.totals[0].points)

    @classmethod
    def if_useful(cls, measure: Measure, samples: PairwiseMetric) -> "Boxes | None":
        """Build the tree if the key is a distance and there are few enough columns to prune."""
        metric, width = measure.metric, samples.totals[0].points.shape[1]
        if not metric or samples.is_sparse or samples.size < SAMPLES_PER_CORNER << width:
            return None
        return cls(samples, 2 if metric.is_squared else 1 if metric.join == "add" else np.inf)

    def keys(self, xs: Array, ys: Array) -> Array:
        """Return the key of each pair of samples xs[i] and ys[i], which may broadcast."""
        points, term, join = self.samples.totals[0]
        keys = np.zeros(ys.shape)
        for column in points.T:
            getattr(np, join)(keys, term(FLOAT64, column[xs], column[ys]), out=keys)
        return keys

    def nearest(self, xs: Array, count: int) -> tuple[Array, Array]:
        """Return the `count` nearest others of each of some samples in order, and their keys."""
        ys = self.tree.query(self.tree.data[xs], count + 1, p=self.norm)[1]
        # Among duplicates, a sample need not be the first of its own neighbours, or one at all.
        is_self = ys == xs[:, None]
        is_self[~is_self.any(axis=1), -1] = True
        ys = ys[~is_self].reshape(len(xs), count)
        return ys, self.keys(xs[:, None], ys)


def earliest_nearest(ys: Array, keys: Array, low: Array, high: Array, count: int) -> Array:
    """Return the places, in each row of candidates `ys`, of the `count` that are chosen.

    Keys from the row's `low` to its `high` tie with the last wanted one. All nearer candidates are
    chosen, and then the earliest of those that tie.
    """
    ranks = np.where(keys < low[:, None], -1, ys)
    ranks[keys > high[:, None]] = np.iinfo(ranks.dtype).max
    return np.argpartition(ranks, count - 1, axis=1)[:, :count]


def nearest(measure: Measure, count: int) -> Edges:
    """Return the edges from each sample to its `count` nearest; it must have so many others."""
    size = measure.pairing.size
    stand_ins = _stand_ins(measure.pairing, count)
    kept = np.flatnonzero(stand_ins == np.arange(size))
    if len(kept) == size:
        ys, keys = _nearest(measure, measure.pairing, count)
    else:
        ys, keys = _nearest(measure, measure.pairing.take(kept), count)
        rows = np.searchsorted(kept, stand_ins)
        ys, keys = kept[ys][rows], keys[rows]
    return Edges(np.repeat(np.arange(size), count), ys.ravel(), keys.ravel())


def _stand_ins(samples: PairwiseMetric, count: int) -> Array:
    """For each sample, return itself or an equal one that has the same neighbours.

    Of many equal samples, only the first `count + 1` can be anyone's neighbour. The later ones have
    the neighbours of the last of those, so a search can leave them out.
    """
    places, hashes = np.arange(samples.size), samples.hashes()
    ascending = np.sort(hashes)
    if not (ascending[count + 1 :] == ascending[: -count - 1]).any():
        return places
    order = np.argsort(hashes, kind="stable")
    is_repeat = np.append(False, samples.are_equal(order[1:], order[:-1]))
    firsts = np.maximum.accumulate(np.where(is_repeat, 0, places))
    stand_ins = np.empty_like(places)
    stand_ins[order] = order[np.minimum(places, firsts + count)]
    return stand_ins


def _nearest(measure: Measure, samples: PairwiseMetric, count: int) -> tuple[Array, Array]:
    """Return the neighbours of each sample as the rows of a matrix, and their keys likewise."""
    size, boxes = samples.size, Boxes.if_useful(measure, samples)
    wanted = min(count + 1, size - 1)
    ys, keys = _by_boxes(boxes, wanted) if boxes else _by_comparing_all(samples, wanted)
    if wanted == count:
        return ys, keys
    low, high = measure.tie_range(samples, keys[:, count - 1])
    tied = np.flatnonzero(keys[:, count] <= high)
    ys, keys = ys[:, :count], keys[:, :count]
    if boxes:
        _settle_by_boxes(boxes, tied, ys, keys, low, high)
    elif len(tied):
        _settle_by_scanning(samples, tied, ys, keys, low, high)
    return ys, keys


def _by_boxes(boxes: Boxes, count: int) -> tuple[Array, Array]:
    size = boxes.samples.size
    ys, keys = np.empty((size, count), np.intp), np.empty((size, count))

    def part(start: int, stop: int) -> None:
        xs = boxes.tree.indices[start:stop]
        ys[xs], keys[xs] = boxes.nearest(xs, count)

    in_slices(part, size, QUERIES_AT_ONCE)
    return ys, keys


def _settle_by_boxes(
    boxes: Boxes, tied: Array, ys: Array, keys: Array, low: Array, high: Array
) -> None:
    """Choose the neighbours of the `tied` samples, asking for more until the ties run out."""
    count, others = ys.shape[1], boxes.samples.size - 1

    def settle(waiting: Array, asked: int) -> Array:
        def band(rows: slice) -> Array:
            xs = waiting[rows]
            found, found_keys = boxes.nearest(xs, asked)
            chosen = earliest_nearest(found, found_keys, low[xs], high[xs], count)
            ys[xs], keys[xs] = (np.take_along_axis(a, chosen, 1) for a in (found, found_keys))
            return np.asarray(xs[found_keys[:, -1] <= high[xs]])

        return np.concatenate(in_bands(band, (len(waiting), asked)))

    asked = count
    while len(tied) and asked < others:
        asked = min(2 * asked + 2, others)
        tied = settle(tied, asked)


def _settle_by_scanning(
    samples: PairwiseMetric, tied: Array, ys: Array, keys: Array, low: Array, high: Array
) -> None:
    """Choose the neighbours of the `tied` samples, taking ties in order until there are enough."""
    count, targets = ys.shape[1], Targets(samples, len(tied) * samples.size)
    # The neighbours that are nearer than the ties come first, and stay.
    filled = (keys < low[:, None]).sum(axis=1)

    def scan(waiting: Array, start: int) -> None:
        columns = slice(start, start + SCANNED_AT_ONCE)
        nearer = np.where(np.arange(count) < filled[waiting, None], ys[waiting], -1)
        found = targets.keys(samples.take(waiting), columns)
        # A sample itself, and those that it has already, are out of the running.
        taken = np.column_stack([waiting, nearer]) - start
        rows, slots = np.nonzero((taken >= 0) & (taken < found.shape[1]))
        found[rows, taken[rows, slots]] = np.inf
        rows, places = np.nonzero(found <= high[waiting, None])
        xs = waiting[rows]
        slots = filled[xs] + np.arange(len(rows)) - np.searchsorted(rows, rows)
        rows, places, xs, slots = (a[slots < count] for a in (rows, places, xs, slots))
        ys[xs, slots], keys[xs, slots] = start + places, found[rows, places]
        filled[waiting] += np.bincount(rows, minlength=len(waiting))

    def part(first: int, last: int) -> None:
        waiting = tied[first:last]
        for start in range(0, samples.size, SCANNED_AT_ONCE):
            if len(waiting := waiting[filled[waiting] < count]):
                scan(waiting, start)

    in_slices(part, len(tied), 4 * BAND_ENTRIES // SCANNED_AT_ONCE)


def _by_comparing_all(samples: PairwiseMetric, count: int) -> tuple[Array, Array]:
    size = samples.size
    is_small = size <= THINNING * (count + 1) or not worth_compiling(samples.seconds(size * size))
    if samples.is_sparse or is_small:
        return _nearest_among(samples, np.arange(size), count)
    from fuzzyrel.kernels.distances.pairs import Packed

    # The nearest within a random share bound the true ones, and few other pairs are closer.
    share = np.random.default_rng(0).permutation(size)[: size // THINNING]
    ys, keys = _nearest_among(samples, share, count)
    closer = Packed(samples).below(keys[:, -1].copy(), upper=False)
    is_new = np.ones(size, bool)
    is_new[share] = False
    rough = np.repeat(np.arange(size), count), ys.ravel(), keys.ravel()
    xs, ys, keys = joined([rough, [part[is_new[closer[1]]] for part in closer]])
    order = np.argsort(keys)
    order = order[np.argsort(xs[order], kind="stable")]
    best = order[np.searchsorted(xs[order], np.arange(size))[:, None] + np.arange(count)]
    return ys[best], keys[best]


def _nearest_among(samples: PairwiseMetric, candidates: Array, count: int) -> tuple[Array, Array]:
    """Return each sample's nearest among some candidates in order, and their keys."""
    targets = Targets(samples.take(candidates), samples.size * len(candidates))
    ys, keys = np.empty((samples.size, count), np.intp), np.empty((samples.size, count))

    def band(rows: slice) -> None:
        found = targets.keys(samples.take(rows))
        own = np.flatnonzero((candidates >= rows.start) & (candidates < rows.stop))
        found[candidates[own] - rows.start, own] = np.inf
        lines = np.arange(len(found))[:, None]
        best = np.argpartition(found, count - 1, axis=1)[:, :count]
        best = best[lines, np.argsort(found[lines, best], axis=1)]
        ys[rows], keys[rows] = candidates[best], found[lines, best]

    in_bands(band, (samples.size, len(candidates)), 4)
    return ys, keys
