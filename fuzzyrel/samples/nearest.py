"""Each sample's nearest others. Of those that are equally near, the earliest rows are taken.

A search finds one neighbour more than is wanted, in any order among ties. Only where that one ties
with the last wanted one is there a choice, and those samples are searched again for all that tie.
Every method of search thus gives the same neighbours.

A distance in few columns is searched with SciPy's k-d tree, and anything else by comparing all
pairs. SciPy and the kernels are slow to load, so each is imported where it is used.
"""

import numpy as np

from fuzzyrel.degrees import FLOAT64, Array
from fuzzyrel.kernels.distances.metric import Edges, PairwiseMetric, Targets
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import in_bands, in_slices
from fuzzyrel.samples.fitted import Measure
from fuzzyrel.tuning import kernels as kernel_tuning
from fuzzyrel.tuning import samples as tuning


class KdSearch:
    """SciPy's k-d tree of some samples, with the order of the norm that it measures by.

    Callers query it in slices on the package's own threads. SciPy's threads outlive their arrays
    after Ctrl-C.
    """

    def __init__(self, samples: PairwiseMetric, norm: float) -> None:
        from scipy.spatial import KDTree

        self.samples, self.norm, self.tree = samples, norm, KDTree(samples.totals[0].points)

    @classmethod
    def if_useful(cls, measure: Measure, samples: PairwiseMetric) -> "KdSearch | None":
        """Build the tree if the measure is a distance, in few enough columns for it to prune."""
        if measure.metric and samples.suits_kd_tree:
            return cls(samples, measure.metric.minkowski_p)
        return None

    def rdist(self, xs: Array, ys: Array) -> Array:
        """Return the reduced distance of each pair xs[i] and ys[i]. `xs` may broadcast."""
        points, term, join = self.samples.totals[0]
        rdist = np.zeros(ys.shape)
        for column in points.T:
            getattr(np, join)(rdist, term(FLOAT64, column[xs], column[ys]), out=rdist)
        return rdist

    def nearest(self, xs: Array, count: int) -> tuple[Array, Array]:
        """Return the `count` nearest others of some samples in order, with reduced distances."""
        ys = self.tree.query(self.tree.data[xs], count + 1, p=self.norm)[1]
        # Among duplicates, a sample need not be the first of its own neighbours, or one at all.
        is_self = ys == xs[:, None]
        is_self[~is_self.any(axis=1), -1] = True
        ys = ys[~is_self].reshape(len(xs), count)
        return ys, self.rdist(xs[:, None], ys)


def earliest_nearest(ys: Array, rdist: Array, low: Array, high: Array, count: int) -> Array:
    """Return the places, in each row of candidates `ys`, of the `count` that are chosen.

    Reduced distances from the row's `low` to its `high` tie with the last wanted one. All nearer
    candidates are chosen, and then the earliest of those that tie.
    """
    ranks = np.where(rdist < low[:, None], -1, ys)
    ranks[rdist > high[:, None]] = np.iinfo(ranks.dtype).max
    return np.argpartition(ranks, count - 1, axis=1)[:, :count]


def nearest(measure: Measure, count: int) -> Edges:
    """Return the edges from each sample to its `count` nearest; it must have so many others."""
    size = measure.pairwise.size
    stand_ins = _stand_ins(measure.pairwise, count)
    kept = np.flatnonzero(stand_ins == np.arange(size))
    if len(kept) == size:
        ys, rdist = _nearest(measure, measure.pairwise, count)
    else:
        ys, rdist = _nearest(measure, measure.pairwise.take(kept), count)
        rows = np.searchsorted(kept, stand_ins)
        ys, rdist = kept[ys][rows], rdist[rows]
    return Edges(np.repeat(np.arange(size), count), ys.ravel(), rdist.ravel())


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
    """Return each sample's neighbours and their reduced distances, as the rows of two matrices."""
    size, search = samples.size, KdSearch.if_useful(measure, samples)
    wanted = min(count + 1, size - 1)
    ys, rdist = _by_kd_tree(search, wanted) if search else _by_comparing_all(samples, wanted)
    if wanted == count:
        return ys, rdist
    low, high = measure.tie_range(samples, rdist[:, count - 1])
    tied = np.flatnonzero(rdist[:, count] <= high)
    ys, rdist = ys[:, :count], rdist[:, :count]
    if search:
        _settle_by_kd_tree(search, tied, ys, rdist, low, high)
    elif len(tied):
        _settle_by_scanning(samples, tied, ys, rdist, low, high)
    return ys, rdist


def _by_kd_tree(search: KdSearch, count: int) -> tuple[Array, Array]:
    """Query the samples in the tree's own order, in which neighbouring queries share the cache."""
    size = search.samples.size
    ys, rdist = np.empty((size, count), np.intp), np.empty((size, count))

    def part(start: int, stop: int) -> None:
        xs = search.tree.indices[start:stop]
        ys[xs], rdist[xs] = search.nearest(xs, count)

    in_slices(part, size, tuning.QUERIES_AT_ONCE)
    return ys, rdist


def _settle_by_kd_tree(
    search: KdSearch, tied: Array, ys: Array, rdist: Array, low: Array, high: Array
) -> None:
    """Choose the neighbours of the `tied` samples, asking for more until the ties run out."""
    count, others = ys.shape[1], search.samples.size - 1

    def settle(waiting: Array, asked: int) -> Array:
        def band(rows: slice) -> Array:
            xs = waiting[rows]
            found, found_rdist = search.nearest(xs, asked)
            chosen = earliest_nearest(found, found_rdist, low[xs], high[xs], count)
            ys[xs], rdist[xs] = (np.take_along_axis(a, chosen, 1) for a in (found, found_rdist))
            return np.asarray(xs[found_rdist[:, -1] <= high[xs]])

        return np.concatenate(in_bands(band, (len(waiting), asked)))

    asked = count
    while len(tied) and asked < others:
        asked = min(2 * asked + 2, others)
        tied = settle(tied, asked)


def _settle_by_scanning(
    samples: PairwiseMetric, tied: Array, ys: Array, rdist: Array, low: Array, high: Array
) -> None:
    """Choose the neighbours of the `tied` samples, taking ties in order until there are enough."""
    count, targets = ys.shape[1], Targets(samples, len(tied) * samples.size)
    # The neighbours that are nearer than the ties come first, and stay.
    filled = (rdist < low[:, None]).sum(axis=1)

    def scan(waiting: Array, start: int) -> None:
        columns = slice(start, start + tuning.SCANNED_AT_ONCE)
        nearer = np.where(np.arange(count) < filled[waiting, None], ys[waiting], -1)
        found = targets.rdist(samples.take(waiting), columns)
        # A sample itself, and those that it has already, are out of the running.
        taken = np.column_stack([waiting, nearer]) - start
        rows, slots = np.nonzero((taken >= 0) & (taken < found.shape[1]))
        found[rows, taken[rows, slots]] = np.inf
        # Each tie goes to its sample's next free slot, as long as there is one.
        rows, places = np.nonzero(found <= high[waiting, None])
        xs = waiting[rows]
        slots = filled[xs] + np.arange(len(rows)) - np.searchsorted(rows, rows)
        rows, places, xs, slots = (a[slots < count] for a in (rows, places, xs, slots))
        ys[xs, slots], rdist[xs, slots] = start + places, found[rows, places]
        filled[waiting] += np.bincount(rows, minlength=len(waiting))

    def part(first: int, last: int) -> None:
        waiting = tied[first:last]
        for start in range(0, samples.size, tuning.SCANNED_AT_ONCE):
            if len(waiting := waiting[filled[waiting] < count]):
                scan(waiting, start)

    in_slices(
        part,
        len(tied),
        max(tuning.BAND_SCALE * kernel_tuning.BAND_ENTRIES // tuning.SCANNED_AT_ONCE, 1),
    )


def _by_comparing_all(samples: PairwiseMetric, count: int) -> tuple[Array, Array]:
    """Return each sample's `count` nearest in order, with their reduced distances."""
    size = samples.size
    is_small = size <= tuning.THINNING * (count + 1) or not worth_compiling(
        samples.seconds(size * size)
    )
    if samples.is_sparse or is_small:
        return _nearest_among(samples, np.arange(size), count)
    from fuzzyrel.kernels.distances.pairs import Packed

    # The nearest within a random share bound the true ones, and few other pairs are closer.
    share = np.random.default_rng(0).permutation(size)[: size // tuning.THINNING]
    ys, rdist = _nearest_among(samples, share, count)
    closer = Packed(samples).below(rdist[:, -1].copy(), upper=False)
    is_new = np.ones(size, bool)
    is_new[share] = False
    rough = np.repeat(np.arange(size), count), ys.ravel(), rdist.ravel()
    xs, ys, rdist = Edges.joined([rough, [part[is_new[closer[1]]] for part in closer]])
    # Sort by sample and then by distance, and take the first few of each sample.
    order = np.argsort(rdist)
    order = order[np.argsort(xs[order], kind="stable")]
    best = order[np.searchsorted(xs[order], np.arange(size))[:, None] + np.arange(count)]
    return ys[best], rdist[best]


def _nearest_among(samples: PairwiseMetric, candidates: Array, count: int) -> tuple[Array, Array]:
    """Return each sample's nearest among some candidates in order, with their reduced distances."""
    targets = Targets(samples.take(candidates), samples.size * len(candidates))
    ys, rdist = np.empty((samples.size, count), np.intp), np.empty((samples.size, count))

    def band(rows: slice) -> None:
        found = targets.rdist(samples.take(rows))
        own = np.flatnonzero((candidates >= rows.start) & (candidates < rows.stop))
        found[candidates[own] - rows.start, own] = np.inf
        lines = np.arange(len(found))[:, None]
        best = np.argpartition(found, count - 1, axis=1)[:, :count]
        best = best[lines, np.argsort(found[lines, best], axis=1)]
        ys[rows], rdist[rows] = candidates[best], found[lines, best]

    in_bands(band, (samples.size, len(candidates)), tuning.BAND_SCALE)
    return ys, rdist
