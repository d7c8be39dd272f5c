"""Every similarity, as a key of two samples and the degree that a key stands for."""

import functools
import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.clustering.samples import Samples, Space, choose, column_extremes, power_of_two
from fuzzyrel.clustering.standardization import standardized
from fuzzyrel.degrees import FLOAT64, Array, Noise, Operations, first_index
from fuzzyrel.kernels import sample_trees
from fuzzyrel.kernels.pairing import Pairing, Targets, Total, absolute_gap, squared_gap
from fuzzyrel.kernels.threads import in_bands
from fuzzyrel.tnorms import Formula


class Metric(NamedTuple):
    """A distance: the join of a term of each column, or the root of that."""

    term: Formula
    join: str = "add"
    is_squared: bool = False

    def pairing(self, points: Array) -> Pairing:
        return Pairing((Total(points, self.term, self.join),))

    def distances(self, keys: Array) -> Array:
        return np.sqrt(keys) if self.is_squared else keys

    def norm(self, vector: Array) -> float:
        keys = self.pairing(vector[None]).keys(self.pairing(0 * vector[None]))
        return float(self.distances(keys)[0, 0])


METRICS = {
    "euclidean": Metric(squared_gap, is_squared=True),
    "manhattan": Metric(absolute_gap),
    "chebyshev": Metric(absolute_gap, "maximum"),
}


class Measure(NamedTuple):
    """A similarity fitted to some samples.

    With a `metric`, `decay` turns its distances, in the `unit` of the points, into degrees.
    Without one, a key is a degree negated.
    """

    pairing: Pairing
    metric: Metric | None = None
    decay: Callable[[Array], Array] = np.negative
    unit: float = 1.0
    c: float | None = None
    # For degrees of 1 - c * distance, that c in the unit of the points, and the most that is
    # sure to keep them in [0, 1].
    slope: float | None = None
    safe_slope: float = math.inf
    # How far equal distances can differ, and the distance up to which the degree is 1.
    blur: float = 0.0
    alike_within: float = 0.0
    source_noise: Noise = FLOAT64.noise

    @property
    def noise(self) -> Noise:
        """That of its degrees."""
        if self.slope is None:
            return self.source_noise
        return self.source_noise.subtracted().join(Noise(0, self.slope * self.blur))

    def degrees(self, keys: Array) -> Array:
        with np.errstate(all="ignore"):
            degrees = self.decay(self.metric.distances(keys) if self.metric else keys)
        return np.asarray(degrees.clip(0, 1) + 0.0)

    def require_valid_c(self) -> None:
        if self.slope and self.metric and self.slope > self.safe_slope * (1 + 1e-12):
            farthest = float(self.metric.distances(extreme_key(self.pairing, np.maximum)))
            if self.slope * farthest > 1 + 1e-12:
                raise ValueError(
                    f"c = {self.c:g} leaves [0, 1]: for the two farthest samples, 1 - c * distance "
                    f"is {1 - self.slope * farthest:.6g}, so c can be at most "
                    f"{1 / farthest / self.unit!r}"
                )


def extreme_key(samples: Pairing, pick: np.ufunc) -> Any:
    """The least or the largest key of two distinct samples."""
    targets = Targets(samples, samples.size**2 / 2)

    def band(rows: slice) -> Any:
        start = rows.start // 32 * 32
        keys = targets.keys(samples.take(rows), slice(start, None))
        np.fill_diagonal(keys[:, rows.start - start :], np.inf if pick is np.minimum else -np.inf)
        return pick.reduce(keys, axis=None)

    return pick.reduce(in_bands(band, (samples.size, samples.size), 4))


def _linear(metric: Metric, samples: Samples, c: float | None) -> Measure:
    space = Space.of(samples.values)
    span = metric.norm(space.ranges)
    safe = 1 / span if span else math.inf
    slope = (safe if span else 1.0) if c is None else min(c * space.unit, 1e300)
    decay = functools.partial(falling, slope)
    used = slope / space.unit if c is None else c
    return Measure(metric.pairing(space.points), metric, decay, space.unit, used, slope, safe)


def falling(slope: float, distances: Array) -> Array:
    """1 - slope * distance, and exactly 0 where only rounding is left of it."""
    degrees = 1 - slope * distances
    return np.where(degrees < 1e-15, 0, degrees)


def _exponential_decay(power: int, rate: float, unit: float, distances: Array) -> Array:
    return np.asarray(np.exp(-rate * (distances * unit) ** power))


def _decaying(metric: Metric, power: int, samples: Samples, c: float | None) -> Measure:
    space, rate = Space.of(samples.values), c or 1.0
    decay = functools.partial(_exponential_decay, power, rate, space.unit)
    return Measure(metric.pairing(space.points), metric, decay, space.unit, rate)


def _reciprocal(samples: Samples, c: float | None) -> Measure:
    space, metric = Space.of(samples.values), METRICS["manhattan"]
    pairing = metric.pairing(space.points)
    links = sample_trees.chain(pairing).links
    least = float(links[links > 0].min(initial=math.inf))
    if c is not None and c / space.unit > least * (1 + 1e-12):
        raise ValueError(
            f"c = {c:g} leaves [0, 1]: for c / distance it can be at most the least positive "
            f"distance, {least * space.unit!r}"
        )
    scaled = c / space.unit if c else least if least < math.inf else 1.0
    decay = functools.partial(np.divide, scaled)
    return Measure(pairing, metric, decay, space.unit, scaled * space.unit, alike_within=scaled)


def _times(op: Operations, x: Any, y: Any) -> Any:
    return x * y


def _same_tag(op: Operations, x: Any, y: Any) -> Any:
    return op.where(op.less(abs(x - y), op.minimum(op.minimum(x, y), 1)), 1, 0)


def _angular(degree: Callable[[Any], Any], *, centred: bool) -> Callable[[Samples], Measure]:
    """A function of the cosine of two rows, or of the rows less their own means."""

    def finish(op: Operations, cosine: Any, same: Any) -> Any:
        # The last total is the cosine again, or 1 for equal rows that have no direction.
        value = degree(op.where(op.less(same, 1), cosine, 1))
        return op.where(op.less(value, 1 - 1e-15), 0 - value, -1.0)

    def fit(samples: Samples) -> Measure:
        rows = _scaled_rows(samples.values)
        if centred:
            rows = rows - rows[:, :1]
            rows = rows - rows.mean(axis=1, keepdims=True)
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
        totals = [Total(rows / np.where(lengths > 0, lengths, 1), _times)]
        if not lengths.all():
            tags = 1.0 + np.unique(samples.values[:, 0], return_inverse=True)[1][:, None]
            totals.append(Total(tags * (lengths == 0), _same_tag))
        return Measure(Pairing(tuple(totals), finish))

    return fit


def _scaled_rows(values: Array) -> Array:
    return np.asarray(np.ldexp(values, -np.frexp(abs(values).max(axis=1, keepdims=True))[1]))


def _negated_ratio(op: Operations, part: Any, whole: Any) -> Any:
    return op.where(op.less(0, whole), 0 - op.divide(part, whole), 0)


def _overlap(
    part: Formula, whole: Formula, *, rooted: bool = False
) -> Callable[[Samples], Measure]:
    def fit(samples: Samples) -> Measure:
        points = samples.values / power_of_two(samples.values.max())
        points = np.sqrt(points) if rooted else points
        # One more column, which only rows of zeros have, makes those alike and unlike all others.
        if (is_zero := ~points.any(axis=1)).any():
            points = np.column_stack([points, is_zero])
        return Measure(Pairing((Total(points, part), Total(points, whole)), _negated_ratio))

    return fit


def _least(op: Operations, x: Any, y: Any) -> Any:
    return op.minimum(x, y)


def _negated(op: Operations, total: Any, _: Any) -> Any:
    return 0 - total


def _dot(samples: Samples) -> Measure:
    points = samples.values / power_of_two(samples.values.max())
    pairing = Pairing((Total(points, _times),), _negated)
    largest = -float(extreme_key(pairing, np.minimum))
    return Measure(pairing, decay=functools.partial(_share_of, largest or 1.0))


def _share_of(whole: float, keys: Array) -> Array:
    return keys / -whole


def _bell(op: Operations, x: Any, y: Any) -> Any:
    return op.exp(-0.75 * squared_gap(op, x, y))


def _exponential(samples: Samples) -> Measure:
    scores = standardized(samples, "zscore").values
    decay = functools.partial(_share_of, scores.shape[1])
    return Measure(Pairing((Total(scores, _bell),), _negated), decay=decay)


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
        _angular(lambda cosine: cosine, centred=False),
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
        index = first_index(samples.values < 0)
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
    if measure.metric:
        low, high = column_extremes(measure.pairing.totals[0].points)
        measure = measure._replace(blur=measure.metric.norm(samples.blur() * (high - low)))
    return measure._replace(source_noise=samples.source.noise)
