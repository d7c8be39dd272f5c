"""Every similarity, as a key of two samples and the degree that a key stands for."""

import functools
import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.connectives import Formula
from fuzzyrel.degrees import FLOAT32, FLOAT64, Array, ErrorBound, Operations
from fuzzyrel.kernels.distances.metric import (
    PairwiseMetric,
    Targets,
    Total,
    absolute_gap,
    squared_gap,
)
from fuzzyrel.kernels.distances.sparse_rows import SparseRows
from fuzzyrel.kernels.linkage import merging, sample_trees
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.samples.precision import DUST, DUST_32, EPSILON
from fuzzyrel.samples.reading import Samples, Space, choose, power_of_two
from fuzzyrel.samples.sparse import is_sparse, map_entries, row_magnitudes, with_column
from fuzzyrel.samples.standardization import standardized

# Two distances tie if they differ by this share of their size, besides the samples' own errors.
TIE = FLOAT64.error_bound.relative
# A degree below this that comes from a subtraction is nothing but rounding error.
CANCELLED_DEGREE = 1e-15


def _rows(points: Any) -> Any:
    """Wrap sparse points as a pairing takes them."""
    return SparseRows(points) if is_sparse(points) else points


class Metric(NamedTuple):
    """A distance: the join of a term of each column, or the root of that."""

    term: Formula
    join: str = "add"
    is_squared: bool = False

    def pairing(self, points: Array) -> PairwiseMetric:
        return PairwiseMetric((Total(_rows(points), self.term, self.join),))

    def distances(self, keys: Array) -> Array:
        return np.sqrt(keys) if self.is_squared else keys

    def norms(self, vectors: Array) -> Array:
        """Return the length of each vector along the last axis."""
        terms = self.term(FLOAT64, vectors, 0.0)
        return self.distances(getattr(np, self.join).reduce(terms, axis=-1))

    def row_norms(self, points: Array | SparseRows, weights: Array) -> Array:
        """Return the length of each row, after its columns are multiplied by some weights."""
        if not isinstance(points, SparseRows):
            return self.norms(points * weights)
        factors = weights[points.matrix.indices]
        weighted = SparseRows(map_entries(points.matrix, lambda entries: entries * factors))
        return self.distances(weighted.against_zeros(self.term, self.join))


METRICS = {
    "euclidean": Metric(squared_gap, is_squared=True),
    "manhattan": Metric(absolute_gap),
    "chebyshev": Metric(absolute_gap, "maximum"),
}


class Measure(NamedTuple):
    """A similarity fitted to some samples.

    With a `metric`, `decay` turns the distances between the points of `space` into degrees.
    Without one, `decay` gets the keys, which are negated degrees unless it says otherwise.
    """

    pairing: PairwiseMetric
    metric: Metric | None = None
    decay: Callable[[Array], Array] = np.negative
    space: Space | None = None
    c: float | None = None
    # For degrees of 1 - c * distance, that c in the unit of the points, and the most that is
    # sure to keep them in [0, 1].
    slope: float | None = None
    safe_slope: float = math.inf
    # The distance up to which the degree is 1.
    alike_within: float = 0.0
    # Whether terms of both signs add up to a degree, so that a small one has few right digits.
    cancels: bool = False
    source_error: ErrorBound = FLOAT64.error_bound

    @property
    def unit(self) -> float:
        """The length, in the units of the samples, of a distance of 1 between points."""
        return self.space.unit if self.space else 1.0

    @property
    def distance_error(self) -> float:
        """The most that the rounding of the samples can have moved any distance."""
        if not (self.metric and self.space):
            return 0.0
        return float(self.metric.norms(self.space.largest_errors))

    @property
    def error_bound(self) -> ErrorBound:
        """The rounding error of the degrees, which comparisons forgive."""
        if self.slope is None:
            return self.source_error.subtracted() if self.cancels else self.source_error
        return self.source_error.subtracted().join(
            ErrorBound(0, 2 * self.slope * self.distance_error)
        )

    def degrees(self, keys: Array) -> Array:
        with np.errstate(all="ignore"):
            degrees = self.decay(self.metric.distances(keys) if self.metric else keys)
        return np.asarray(degrees.clip(0, 1) + 0.0)

    def require_valid_c(self) -> None:
        """Raise a `ValueError` if c puts a degree below 0 by more than rounding error."""
        if not (self.slope and self.metric):
            return
        most = 1 + TIE + self.slope * self.distance_error
        if self.slope > self.safe_slope * most:
            farthest = float(self.metric.distances(extreme_key(self.pairing, np.maximum)))
            if self.slope * farthest > most:
                raise ValueError(
                    f"c = {self.c:g} leaves [0, 1]: for the two farthest samples, 1 - c * distance "
                    f"is {1 - self.slope * farthest:.6g}, so c can be at most "
                    f"{1 / farthest / self.unit!r}"
                )

    def tie_range(self, samples: PairwiseMetric, keys: Array) -> tuple[Array, Array]:
        """Return the least and the largest key that ties with a key of each of some samples."""
        if not (self.metric and self.space):
            slack = TIE * abs(keys) + self.cancels * FLOAT64.error_bound.subtracted().absolute
            return keys - slack, keys + slack
        distances = self.metric.distances(keys)
        # Besides the distance itself, the coordinates of a sample and its neighbours are rounded.
        # Only the error of float64 counts: that of float32 would let a farther sample win.
        absolute, relative = self.space.errors
        share = 2 * EPSILON / np.maximum(relative, 2 * EPSILON)
        slack = self.metric.row_norms(samples.totals[0].points, 2 * share * relative)
        slack = slack + self.metric.norms(2 * share * absolute) + TIE * distances
        slack, power = np.minimum(slack, distances / 2), 1 + self.metric.is_squared
        return (distances - slack) ** power, (distances + slack) ** power

    def merge_errors(
        self, order: Array, links: Array, distances: Array, *, is_ward: bool = False
    ) -> Array:
        """Bound what the rounding of the samples does to the ascending distances of some merges.

        Each bound comes from the members of that merge alone, so a huge value elsewhere in the
        table hides no difference between small ones. It is 0 where `TIE` covers it.
        """
        assert self.metric and self.space
        errors = np.zeros(len(distances))
        # Ward's height is the distance of two centres, times at most the root of half their size.
        largest = self.distance_error * (math.sqrt(len(order) / 2) if is_ward else 1)
        count = np.searchsorted(distances, 2 * largest / TIE)
        if not count or not distances[count - 1]:
            return errors
        points, bounds = self.space.points, self.space.errors
        if is_sparse(points):
            # One column stands for all: the bound for each sample, from its nonzero entries.
            own_bounds = self.metric.row_norms(SparseRows(points), bounds.relative)
            _, high, sizes = merging.boxes(order, links[:count], own_bounds[:, None])
            errors[:count] = 2 * high[:, 0] + self.metric.norms(bounds.absolute)
        else:
            low, high, sizes = merging.boxes(order, links[:count], points)
            errors[:count] = self.metric.norms(bounds.at(np.maximum(-low, high)) * (low < high))
        errors[:count] *= np.sqrt(sizes / 2) if is_ward else 1
        return errors

    def without_dust(self, distances: Array, errors: Array) -> Array:
        """Set to 0 the distances of samples that are equal but for rounding, as 0.3 and 0.1 + 0.2.

        Where floats are so coarse that their steps show beside the table's ranges, a step counts.
        """
        assert self.metric and self.space
        negligible = self.source_error.relative * float(self.metric.norms(self.space.ranges))
        is_dust = distances <= np.minimum(2 * errors, negligible)
        return np.where(np.logical_and.accumulate(is_dust), 0, distances)


def extreme_key(samples: PairwiseMetric, pick: np.ufunc) -> Any:
    """The least or the largest key of two distinct samples."""
    targets = Targets(samples, samples.size**2 / 2)

    def band(rows: slice) -> Any:
        start = rows.start // 32 * 32
        keys = targets.keys(samples.take(rows), slice(start, None))
        np.fill_diagonal(keys[:, rows.start - start :], np.inf if pick is np.minimum else -np.inf)
        return pick.reduce(keys, axis=None)

    return pick.reduce(in_bands(band, (samples.size, samples.size), 4))


def _linear(metric: Metric, samples: Samples, c: float | None) -> Measure:
    space = Space.of(samples)
    span = float(metric.norms(space.ranges))
    safe = 1 / span if span else math.inf
    slope = (safe if span else 1.0) if c is None else min(c * space.unit, 1e300)
    decay = functools.partial(falling, slope)
    used = slope / space.unit if c is None else c
    return Measure(metric.pairing(space.points), metric, decay, space, used, slope, safe)


def falling(slope: float, distances: Array) -> Array:
    """1 - slope * distance, and exactly 0 where only rounding is left of it."""
    degrees = 1 - slope * distances
    return np.where(degrees < CANCELLED_DEGREE, 0, degrees)


def _exponential_decay(power: int, rate: float, unit: float, distances: Array) -> Array:
    return np.asarray(np.exp(-rate * (distances * unit) ** power))


def _decaying(metric: Metric, power: int, samples: Samples, c: float | None) -> Measure:
    space, rate = Space.of(samples), c or 1.0
    decay = functools.partial(_exponential_decay, power, rate, space.unit)
    return Measure(metric.pairing(space.points), metric, decay, space, rate)


def _reciprocal(samples: Samples, c: float | None) -> Measure:
    space, metric = Space.of(samples), METRICS["manhattan"]
    measure = Measure(metric.pairing(space.points), metric, space=space)
    chain = sample_trees.ultrametric(measure.pairing)
    links = np.argsort(chain.links)
    errors = measure.merge_errors(chain.order, links, chain.links[links])
    distances = measure.without_dust(chain.links[links], errors)
    least = float(distances[distances > 0].min(initial=math.inf))
    error = float(errors[distances == least].max(initial=0))
    if c is not None and c / space.unit > least * (1 + TIE) + error:
        raise ValueError(
            f"c = {c:g} leaves [0, 1]: for c / distance it can be at most the least positive "
            f"distance, {least * space.unit!r}"
        )
    scaled = c / space.unit if c else least if least < math.inf else 1.0
    # Distances that tie with c have the degree 1, as those that tie with the least do by default.
    is_least = scaled >= least - error
    alike_within = max(scaled, least + 2 * error) if is_least else scaled
    decay = functools.partial(_ratio, scaled, alike_within)
    return measure._replace(decay=decay, c=scaled * space.unit, alike_within=alike_within)


def _ratio(c: float, alike_within: float, distances: Array) -> Array:
    return np.where(distances <= alike_within, 1, c / distances)


def _times(op: Operations, x: Any, y: Any) -> Any:
    return x * y


def _same_tag(op: Operations, x: Any, y: Any) -> Any:
    return op.where(op.less(abs(x - y), op.minimum(op.minimum(x, y), 1)), 1, 0)


def _angular(
    degree: Callable[[Any], Any], *, centred: bool, cancels: bool = True
) -> Callable[[Samples], Measure]:
    """A function of the cosine of two rows, or of the rows less their own means."""

    def finish(op: Operations, cosine: Any, same: Any) -> Any:
        # The last total is the cosine again, or 1 for equal rows that have no direction.
        value = degree(op.where(op.less(same, 1), cosine, 1))
        if cancels:
            value = op.where(op.less(value, CANCELLED_DEGREE), 0, value)
        return op.where(op.less(value, 1 - CANCELLED_DEGREE), 0 - value, -1.0)

    def fit(samples: Samples) -> Measure:
        values = samples.dense().values if centred else samples.values
        exponents = np.frexp(row_magnitudes(values))[1]
        rows, levels = map_entries(values, np.ldexp, -exponents), np.zeros(len(exponents))
        if centred:
            # A row that varies only by rounding error is constant, and has no direction.
            dust = DUST_32 if samples.source is FLOAT32 else DUST
            rows, levels = rows - rows[:, :1], _tie_groups(values[:, 0], dust)
            rows[row_magnitudes(rows) <= dust] = 0
            rows -= rows.mean(axis=1, keepdims=True)
        squares = (
            (rows * rows).sum(axis=1) if is_sparse(rows) else np.einsum("ij,ij->i", rows, rows)
        )
        lengths = np.sqrt(squares)
        directions = map_entries(rows, np.divide, np.where(lengths > 0, lengths, 1))
        totals = [Total(_rows(directions), _times)]
        if not lengths.all():
            totals.append(Total(((1.0 + levels) * (lengths == 0))[:, None], _same_tag))
        return Measure(PairwiseMetric(tuple(totals), finish), cancels=cancels)

    return fit


def _tie_groups(values: Array, share: float) -> Array:
    """Number values so that neighbours within a share of their size get the same number."""
    distinct, which = np.unique(values, return_inverse=True)
    is_apart = distinct[1:] / 2 - distinct[:-1] / 2 > abs(distinct[1:]) * (share / 2)
    return np.asarray(np.append(0, np.cumsum(is_apart))[which])


def _negated_ratio(op: Operations, part: Any, whole: Any) -> Any:
    return op.where(op.less(0, whole), 0 - op.divide(part, whole), 0)


def _overlap(
    part: Formula, whole: Formula, *, rooted: bool = False
) -> Callable[[Samples], Measure]:
    def fit(samples: Samples) -> Measure:
        points = _in_safe_units(samples.values)
        points = map_entries(points, np.sqrt) if rooted else points
        # One more column, which only rows of zeros have, makes those alike and unlike all others.
        if (is_zero := points.sum(axis=1) == 0).any():
            points = with_column(points, is_zero)
        points = _rows(points)
        return Measure(PairwiseMetric((Total(points, part), Total(points, whole)), _negated_ratio))

    return fit


def _in_safe_units(values: Array) -> Any:
    """Scale values that are 0 or more so that their products neither overflow nor underflow."""
    unit = power_of_two(values.max())
    return map_entries(values, lambda entries: entries / unit)


def _least(op: Operations, x: Any, y: Any) -> Any:
    return op.minimum(x, y)


def _negated(op: Operations, total: Any, _: Any) -> Any:
    return 0 - total


def _dot(samples: Samples) -> Measure:
    pairing = PairwiseMetric((Total(_rows(_in_safe_units(samples.values)), _times),), _negated)
    largest = -float(extreme_key(pairing, np.minimum))
    return Measure(pairing, decay=functools.partial(_share_of, largest or 1.0))


def _share_of(whole: float, keys: Array) -> Array:
    return keys / -whole


def _bell(op: Operations, x: Any, y: Any) -> Any:
    return op.exp(-0.75 * squared_gap(op, x, y))


def _exponential(samples: Samples) -> Measure:
    scores = standardized(samples, "zscore").values
    decay = functools.partial(_share_of, scores.shape[1])
    return Measure(PairwiseMetric((Total(scores, _bell),), _negated), decay=decay)


class Similarity(NamedTuple):
    fit: Callable[..., Measure]
    takes_c: bool = False
    # What to use on negative data, if this cannot take it.
    if_negative: str = ""


def _signed(cosine: Any) -> Any:
    return 0.5 * (1 + cosine)


_RESCALE = "standardise by 'range', or use a distance such as 'euclidean'"
_TWO_FORMS = (
    "'abs_{0}', to which opposite rows are alike, or 'signed_{0}', to which they are unlike"
)

SIMILARITIES = {
    **{name: Similarity(functools.partial(_linear, m), True) for name, m in METRICS.items()},
    "gaussian": Similarity(functools.partial(_decaying, METRICS["euclidean"], 2), True),
    "exp_manhattan": Similarity(functools.partial(_decaying, METRICS["manhattan"], 1), True),
    "reciprocal": Similarity(_reciprocal, True),
    "cosine": Similarity(
        _angular(lambda cosine: cosine, centred=False, cancels=False),
        if_negative="use " + _TWO_FORMS.format("cosine"),
    ),
    "abs_cosine": Similarity(_angular(abs, centred=False)),
    "signed_cosine": Similarity(_angular(_signed, centred=False)),
    "abs_correlation": Similarity(_angular(abs, centred=True)),
    "signed_correlation": Similarity(_angular(_signed, centred=True)),
    "max_min": Similarity(_overlap(_least, lambda op, x, y: op.maximum(x, y)), False, _RESCALE),
    "mean_min": Similarity(_overlap(_least, lambda op, x, y: 0.5 * (x + y)), False, _RESCALE),
    "geometric_min": Similarity(
        _overlap(lambda op, x, y: op.minimum(x, y) * op.minimum(x, y), _times, rooted=True),
        if_negative=_RESCALE,
    ),
    "dot": Similarity(_dot, if_negative=_RESCALE),
    "exponential": Similarity(_exponential),
}


def fit_measure(samples: Samples, method: str, c: Any) -> Measure:
    if method == "correlation":
        raise ValueError(f"'correlation' has two forms; choose {_TWO_FORMS.format(method)}")
    similarity = choose(SIMILARITIES, method, "similarity")
    if similarity.if_negative and samples.values.min() < 0:
        index = tuple(int(axis[0]) for axis in (samples.values < 0).nonzero())
        raise ValueError(
            f"the similarity {method!r} cannot take negative data, but {samples.place(index)} "
            f"is {samples.values[index]:g}; {similarity.if_negative}"
        )
    if c is not None and not similarity.takes_c:
        having = ", ".join(name for name, each in SIMILARITIES.items() if each.takes_c)
        raise ValueError(f"the similarity {method!r} has no c; these do: {having}")
    if c is not None and not (isinstance(c, Real) and 0 < float(c) < math.inf):
        raise ValueError(f"c must be a positive number, or degrees leave [0, 1]; got {c!r}")
    measure = similarity.fit(samples, *[c and float(c)] * similarity.takes_c)
    return measure._replace(source_error=samples.source.error_bound)
