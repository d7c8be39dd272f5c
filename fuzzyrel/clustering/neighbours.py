"""The pairs that a sparse similarity keeps: each sample's nearest, or those above a threshold."""

from typing import Any

import numpy as np

from fuzzyrel.clustering.measures import Measure
from fuzzyrel.degrees import FLOAT64, Array
from fuzzyrel.kernels.compiler import worth_compiling
from fuzzyrel.kernels.pairing import Pairing, Targets
from fuzzyrel.kernels.sample_trees import SAMPLES_PER_CORNER, THINNING, Edges
from fuzzyrel.kernels.threads import in_bands, in_slices
from fuzzyrel.storage import Entries, Store, require_memory

# For a pair and its mirror, with the room to sort them in.
PAIR_BYTES = 120
# SciPy's own threads are not used, since they outlive their arrays after Ctrl-C.
QUERIES_AT_ONCE = 512


def sparse_store(measure: Any, count: int | None, threshold: float) -> Store:
    from fuzzyrel.storage.sparse import SparseStore

    least = FLOAT64.noise.floor(FLOAT64, threshold)
    if isinstance(measure, Measure):
        size = measure.pairing.size
        xs, ys, keys = _within(measure, least) if count is None else _nearest(measure, count)
        degrees = measure.degrees(keys)
    else:
        size, (xs, ys, degrees) = measure.size, _by_own_function(measure, count, least)
    kept = np.flatnonzero((degrees >= least) & (degrees > 0))
    low, high = np.minimum(xs[kept], ys[kept]), np.maximum(xs[kept], ys[kept])
    once = np.unique(low.astype(np.int64) * size + high, return_index=True)[1]
    low, high, degrees, own = low[once], high[once], degrees[kept[once]], np.arange(size)
    parts = (high, own, low), (low, own, high), (degrees, np.ones(size), degrees)
    return SparseStore.from_entries(Entries(*map(np.concatenate, parts)), (size, size))


def _joined(parts: Any) -> Edges:
    return Edges(*map(np.concatenate, zip(*parts, strict=True)))


def _by_own_function(measure: Any, count: int | None, least: float) -> Edges:
    parts = []
    for i in range(measure.size):
        others = np.delete(np.arange(measure.size), slice(i if count else 0, i + 1))
        degrees = measure.degrees(i, others)
        kept = np.argsort(-degrees, kind="stable")[:count]
        kept = kept[degrees[kept] >= least]
        parts.append((np.full(len(kept), i), others[kept], degrees[kept]))
    return _joined(parts)


def _require_pairs(count: float) -> None:
    what = f"a similarity of about {count:,.0f} pairs"
    require_memory(PAIR_BYTES * count, what, "raise the threshold, or ask for fewer neighbors")


def _boxes(measure: Measure) -> tuple[Any, float] | None:
    """SciPy's k-d tree and its order of norm, where the samples have few enough columns."""
    total = measure.pairing.totals[0]
    if not measure.metric or len(total.points) < SAMPLES_PER_CORNER << total.points.shape[1]:
        return None
    from scipy.spatial import KDTree

    return KDTree(
        total.points
    ), 2 if measure.metric.is_squared else 1 if total.join == "add" else np.inf


def _keys_of(samples: Pairing, xs: Array, ys: Array) -> Edges:
    points, term, join = samples.totals[0]
    keys = np.zeros(len(xs))
    for column in points.T:
        getattr(np, join)(keys, term(FLOAT64, column[xs], column[ys]), out=keys)
    return Edges(xs, ys, keys)


def _key_bound(measure: Measure, least: float) -> float:
    """A key just above every key whose degree reaches `least`, by bisection on the bits."""
    sign, low, high = 1 if measure.metric else -1, 0, 0x7FF0000000000000
    while high - low > 1:
        middle = (low + high) // 2
        degree = measure.degrees(sign * np.array([middle]).view(float))[0]
        reaches = degree >= least and degree > 0
        low, high = (middle, high) if reaches == (sign > 0) else (low, middle)
    return sign * float(np.array(high if sign > 0 else low).view(float))


def _within(measure: Measure, least: float) -> Edges:
    samples, bound = measure.pairing, _key_bound(measure, least)
    probes = np.random.default_rng(0).permutation(samples.size)[:2000]
    rows, columns = samples.take(probes[:100]), samples.take(probes[100:])
    if columns.size:
        _require_pairs(np.mean(rows.keys(columns) < bound) * samples.size**2 / 2)
    if measure.metric and (boxes := _boxes(measure)):
        radius = float(measure.metric.distances(np.array(bound))) * (1 + 1e-12)
        tree, norm = boxes

        def part(start: int, stop: int) -> Edges:
            own = tree.indices[start:stop]
            found = type(tree)(tree.data[own]).sparse_distance_matrix(
                tree, radius, norm, output_type="ndarray"
            )
            xs, ys = own[found["i"]], found["j"]
            return _keys_of(samples, xs[xs < ys], ys[xs < ys])

        return _joined(in_slices(part, samples.size, QUERIES_AT_ONCE))
    return _below(samples, np.full(samples.size, bound), upper=True)


def _below(samples: Pairing, bounds: Array, *, upper: bool) -> Edges:
    targets = Targets(samples, samples.size**2)
    if targets.packed:
        return Edges(*targets.packed.below(bounds, upper=upper))

    def band(rows: slice) -> Edges:
        keys = targets.keys(samples.take(rows))
        xs, ys = np.nonzero(keys < bounds[rows, None])
        kept = xs + rows.start < ys if upper else xs + rows.start != ys
        return Edges(xs[kept] + rows.start, ys[kept], keys[xs[kept], ys[kept]])

    return _joined(in_bands(band, (samples.size, samples.size)))


def _nearest(measure: Measure, count: int) -> Edges:
    samples, size = measure.pairing, measure.pairing.size
    count = min(count, size - 1)
    _require_pairs(size * count)
    if boxes := _boxes(measure):
        tree, norm = boxes

        def part(start: int, stop: int) -> Any:
            return tree.query(tree.data[tree.indices[start:stop]], count + 1, p=norm)[1]

        ys = np.concatenate(in_slices(part, size, QUERIES_AT_ONCE))
        # Among duplicates, a sample need not be the first of its own neighbours, or one at all.
        is_self = ys == tree.indices[:, None]
        is_self[~is_self.any(axis=1), -1] = True
        return _keys_of(samples, np.repeat(tree.indices, count), ys[~is_self])
    if size <= THINNING * (count + 1) or not worth_compiling(samples.seconds(size * size)):
        return _nearest_among(samples, np.arange(size), count)
    # The nearest within a random share bound the true ones, and few other pairs are closer.
    share = np.random.default_rng(0).permutation(size)[: size // THINNING]
    rough = _nearest_among(samples, share, count)
    closer = _below(samples, rough.keys.reshape(size, count).max(axis=1), upper=False)
    is_new = np.ones(size, bool)
    is_new[share] = False
    xs, ys, keys = _joined([rough, [part[is_new[closer.ys]] for part in closer]])
    order = np.argsort(keys)
    order = order[np.argsort(xs[order], kind="stable")]
    best = order[(np.searchsorted(xs[order], np.arange(size))[:, None] + np.arange(count)).ravel()]
    return Edges(xs[best], ys[best], keys[best])


def _nearest_among(samples: Pairing, candidates: Array, count: int) -> Edges:
    targets = Targets(samples.take(candidates), samples.size * len(candidates))

    def band(rows: slice) -> Edges:
        keys, xs = targets.keys(samples.take(rows)), np.arange(rows.start, rows.stop)
        own = np.flatnonzero((candidates >= rows.start) & (candidates < rows.stop))
        keys[candidates[own] - rows.start, own] = np.inf
        best = np.argpartition(keys, count - 1, axis=1)[:, :count]
        return Edges(
            np.repeat(xs, count),
            candidates[best].ravel(),
            np.take_along_axis(keys, best, 1).ravel(),
        )

    return _joined(in_bands(band, (samples.size, len(candidates)), 4))
