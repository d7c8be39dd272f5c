"""Hierarchies from a relation, from samples, from distances and from SciPy's linkage matrix."""

import math
from collections.abc import Callable

import numpy as np

from fuzzyrel import storage
from fuzzyrel.clustering.trees.hierarchy import Heights, Hierarchy
from fuzzyrel.degrees import FLOAT64, Array, ErrorBound, degree_type_of
from fuzzyrel.kernels.distances.metric import PairwiseMetric, Targets
from fuzzyrel.kernels.graphs.spanning import Ultrametric, dense_ultrametric, merge_ultrametric
from fuzzyrel.kernels.linkage import neighbour_chain as linkages
from fuzzyrel.kernels.linkage import sample_trees
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.remedies import Advice, Message
from fuzzyrel.samples.measures import METRICS, TIE, Measure, falling
from fuzzyrel.samples.reading import choose, power_of_two
from fuzzyrel.samples.similarities import OwnMeasure, dense_store
from fuzzyrel.storage import Store

LINKAGES = {"single": None, **linkages.UPDATES}
# These pick one of the keys, so any scale in the same order gives the same tree.
ORDER_ONLY = ("single", "complete")

# The objects in a chain's order, its links in the order that they close, and the keys of those.
Sorted = tuple[Array, Array, Array]


def _from_ultrametric(chain: Ultrametric) -> Sorted:
    links = np.argsort(chain.links, kind="stable" if len(chain.links) < 4096 else None)
    return chain.order, links, chain.links[links]


def _from_merges(merges: linkages.Merges) -> Sorted:
    by_key = np.argsort(merges.keys, kind="stable")
    order, joined_by = merge_ultrametric(len(by_key) + 1, merges.xs[by_key], merges.ys[by_key])
    return order, np.argsort(joined_by), merges.keys[by_key]


def _agglomerate(source: PairwiseMetric | Array, linkage: str, power: int) -> Sorted:
    """See `kernels.linkage.by_kernel` for `power`."""
    if isinstance(source, PairwiseMetric) and source.is_sparse:
        return _agglomerate_sparse(source, linkage, power)
    if isinstance(source, PairwiseMetric):
        size, is_exact = source.size, False
        is_large = worth_compiling(linkages.seconds(size) + source.seconds(size * size))
        if is_large and linkage == "ward":
            from fuzzyrel.kernels.linkage import ward

            return _from_merges(ward.merges(source))
    else:
        size, is_exact = len(source), source.dtype == object
        is_large = not is_exact and worth_compiling(linkages.seconds(size))
    alternative = "single and ward linkage of samples need no n x n matrix"
    storage.require_memory(8 * size * size, f"{linkage} linkage of {size:,} objects", alternative)
    if is_large:
        return _from_merges(linkages.by_kernel(source, linkages.UPDATES[linkage], power))
    keys = source.keys(source) if isinstance(source, PairwiseMetric) else source
    keys = keys if is_exact else keys.astype(float, copy=False)
    keys = np.sqrt(keys) if power == 0 else keys * (keys if power == 2 else power)
    return _from_merges(linkages.by_numpy(keys, linkages.UPDATES[linkage]))


def _agglomerate_sparse(samples: PairwiseMetric, linkage: str, power: int) -> Sorted:
    """Agglomerate sparse samples from the matrix of their keys, which is found in bands."""
    size, targets = samples.size, Targets(samples, 0)
    what = f"{linkage} linkage of {size:,} sparse samples"
    storage.require_memory(16 * size * size, what, "single linkage needs no n x n matrix")
    keys = np.empty((size, size))
    in_bands(lambda rows: targets.keys(samples.take(rows), out=keys[rows]), keys.shape, 4)
    return _agglomerate(np.sqrt(keys, out=keys) if power == 0 else keys, linkage, 1)


def _refuse_ward(given: str) -> ValueError:
    return ValueError(
        Message(
            f"ward linkage has a meaning only for Euclidean distances, not for {given}; ",
            Advice(
                "not_ward",
                "use 'average', or the similarity 'euclidean' on samples, or "
                "PartitionTree.from_distances",
            ),
        )
    )


def of_relation(store: Store, linkage: str, error_bound: ErrorBound) -> Hierarchy:
    choose(LINKAGES, linkage, "linkage")
    if linkage == "ward":
        raise _refuse_ward("the degrees of a relation")
    if linkage == "single" or store.shape[0] < 2:
        chain = store.ultrametric()
        order, links, keys = _from_ultrametric(Ultrametric(chain.order, -chain.links))
    else:
        order, links, keys = _agglomerate(store.dense(), linkage, -1)
    return Hierarchy(order, links, store.degree_type.convert(0 - keys), None, error_bound)


def of_samples(measure: Measure | OwnMeasure, linkage: str) -> tuple[Hierarchy, float | None]:
    """The hierarchy, and the c of its levels."""
    choose(LINKAGES, linkage, "linkage")
    error_bound = measure.error_bound
    if linkage == "ward" and not (
        isinstance(measure, Measure) and measure.metric is METRICS["euclidean"] and measure.slope
    ):
        raise _refuse_ward("this similarity")
    if isinstance(measure, OwnMeasure):
        if linkage != "single":
            return of_relation(dense_store(measure, measure.size), linkage, error_bound), None
        order, links, keys = _from_ultrametric(sample_trees.prim(measure.size, _keys_by(measure)))
        return Hierarchy(order, links, 0 - keys, None, error_bound), None

    metric, pairing = measure.metric, measure.pairing
    if metric and not measure.slope and linkage not in ORDER_ONLY:
        return of_relation(dense_store(measure, pairing.size), linkage, error_bound), measure.c
    is_rooted = metric and metric.is_squared and linkage not in (*ORDER_ONLY, "ward")
    if linkage == "single":
        order, links, keys = _from_ultrametric(sample_trees.ultrametric(pairing))
    else:
        order, links, keys = _agglomerate(pairing, linkage, 0 if is_rooted else 1)
    if not metric:
        return Hierarchy(order, links, measure.degrees(keys), None, error_bound), None
    distances = keys if is_rooted else metric.distances(np.maximum(keys, 0))
    errors = measure.merge_errors(order, links, distances, is_ward=linkage == "ward")
    distances, c, unit = measure.without_dust(distances, errors), measure.c, measure.unit
    if measure.slope:
        slope = _lowered(measure.slope, distances, TIE + measure.slope * measure.distance_error)
        levels, error_bound = falling(slope, distances), measure._replace(slope=slope).error_bound
        c = c if slope == measure.slope else slope / unit
    else:
        levels = measure.degrees(keys)
    heights = Heights(_times(distances, unit), TIE, errors * unit, measure.alike_within * unit)
    return Hierarchy(order, links, levels, heights, error_bound), c


def _keys_by(measure: OwnMeasure) -> Callable[[int, Array], Array]:
    def keys(i: int, waiting: Array) -> Array:
        row = np.zeros(len(waiting))
        row[waiting] = -measure.degrees(i, np.flatnonzero(waiting))
        return row

    return keys


def _times(distances: Array, unit: float) -> Array:
    with np.errstate(over="ignore"):
        return distances * unit


def _lowered(slope: float, distances: Array, tolerance: float) -> float:
    """Lower the slope of 1 - slope * distance if a level would fall below 0 beyond a tolerance."""
    top = float(distances.max(initial=0))
    return 1 / top if slope * top > 1 + tolerance else slope


def _linear(
    order: Array, links: Array, distances: Array, unit: float, error_bound: ErrorBound
) -> tuple[Hierarchy, float]:
    """Return the hierarchy with the levels 1 - c * distance, and c, which is 1 unless lowered."""
    slope = _lowered(unit, distances, error_bound.relative)
    heights = Heights(_times(distances, unit), error_bound.relative)
    levels = falling(slope, distances)
    return Hierarchy(order, links, levels, heights, error_bound.subtracted()), slope / unit


def of_distances(square: Array, linkage: str) -> tuple[Hierarchy, float]:
    choose(LINKAGES, linkage, "linkage")
    error_bound, unit = degree_type_of(square).error_bound, 1.0
    if linkage == "single" or len(square) < 2:
        order, links, keys = _from_ultrametric(dense_ultrametric(square, least=True))
    else:
        unit = power_of_two(float(square.max()))
        order, links, keys = _agglomerate(
            square if unit == 1 else square / unit, linkage, 1 + (linkage == "ward")
        )
        keys = np.sqrt(np.maximum(keys, 0)) if linkage == "ward" else keys
    # The matrix is searched for rounding error only if a merge is low enough to rest on some.
    if ((keys > 0) & (keys <= error_bound.subtraction_error / unit)).any():
        is_zero = _cancelled(square, error_bound.subtraction_error)
        if is_zero.any():
            return of_distances(np.where(is_zero, 0, square), linkage)
    return _linear(order, links, keys.astype(float), unit, error_bound)


def _cancelled(distances: Array, error: float) -> Array:
    """Mark the distances that are what 1 - s leaves of a similarity s of 1, such as 2.2e-16.

    Such a remainder is a whole number of the steps between floats below 1. A distance that is
    really so small has more digits, or stands in a matrix whose distances are all small.
    """
    is_tiny = (distances > 0) & (distances <= error) & (distances.max() > math.sqrt(error))
    return np.asarray(is_tiny & (1 - (1 - distances) == distances))


def of_linkage(matrix: Array, error_bound: ErrorBound) -> tuple[Hierarchy, float]:
    """SciPy's Z: merge i joins the nodes Z[i, 0] and Z[i, 1] at the height Z[i, 2]."""
    if matrix.ndim != 2 or matrix.shape[1] != 4:
        raise ValueError(
            f"a linkage matrix has four columns, as in SciPy; got shape {matrix.shape}"
        )
    size, pairs, heights = len(matrix) + 1, matrix[:, :2], matrix[:, 2]

    def require(valid: Array, defect: str) -> None:
        if not valid.all():
            row = int(valid.argmin())
            raise ValueError(f"row {row} of the linkage matrix, {matrix[row].tolist()}, {defect}")

    exists = (
        (pairs >= 0) & (pairs < size + np.arange(size - 1)[:, None]) & (pairs == np.floor(pairs))
    )
    require(exists.all(axis=1), "joins a node that does not exist yet")
    children = pairs.astype(np.intp)
    require(
        (np.bincount(children.ravel())[children] == 1).all(axis=1),
        "joins a node that is joined twice",
    )
    # Distances that come from a subtraction can fall just below 0.
    dust = error_bound.relative * min(np.max(heights, initial=0, where=np.isfinite(heights)), 1)
    heights = np.where((heights < 0) & (heights >= -dust), 0, heights)
    require((heights >= 0) & (heights < math.inf), "has a height that is negative or not finite")
    below = np.append(np.zeros(size), heights)[children].max(axis=1, initial=0)
    require(
        error_bound.ceiling(FLOAT64, heights) >= below,
        "is lower than a merge inside it; a tree with such an inversion has no cuts",
    )
    sizes = np.append(np.ones(size), matrix[:, 3])[children].sum(axis=1)
    require(sizes == matrix[:, 3], "has the wrong count of objects")
    members = np.append(np.arange(size), children[:, 0])
    while (members >= size).any():  # Each node's first leaf, by doubling the steps down to it.
        members = members[members]
    merges = linkages.Merges(members[children[:, 0]], members[children[:, 1]], heights + 0.0)
    return _linear(*_from_merges(merges), 1.0, error_bound)
