"""Bringing the columns of a table to a common scale."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array, first_index
from fuzzyrel.samples.precision import EPSILON, ErrorBounds, PreciseTable, column_extremes
from fuzzyrel.samples.reading import Samples, choose, like, read_samples

# The rounding error of a mean, as a share of the mean of the absolute values.
SUM_ERROR = 1e-14


class Columns:
    """A table with each column in a unit of its own, so that no sum or square overflows.

    `low` and `high` are the extremes of the offsets from `origin`, in those units.
    """

    def __init__(self, samples: Samples) -> None:
        self.samples, table = samples, samples.precise
        low, high = column_extremes(table.offsets)
        size = np.maximum(np.maximum(-low, high), abs(table.origin))
        self.units = np.ldexp(1.0, np.frexp(size)[1] - 1)
        self.origin, self.offsets, self.low, self.high = (
            x / self.units for x in (table.origin, table.offsets, low, high)
        )
        self.errors, self.varies = table.errors.divided(self.units), low < high

    @property
    def values(self) -> Array:
        return np.asarray(self.samples.values / self.units if self.origin.any() else self.offsets)

    def from_least(self) -> PreciseTable:
        """Subtract each column's least value."""
        return _at_zero(self.offsets - self.low, self.errors.shifted(self.low).rounded())

    def centred(self) -> PreciseTable:
        """Subtract each column's mean, after its least value, which loses no digits far from 0."""
        table = self.from_least()
        means = table.values.mean(axis=0)
        return _at_zero(table.values - means, table.errors.shifted(means).rounded())

    def uncentred(self) -> PreciseTable:
        return PreciseTable(self.values, self.origin, self.offsets, self.errors)


def _at_zero(values: Array, errors: ErrorBounds) -> PreciseTable:
    return PreciseTable(values, np.zeros(values.shape[1]), values, errors)


def _divided(table: PreciseTable, divisors: Array) -> PreciseTable:
    """Divide each column by its divisor, or by 1 if that is 0."""
    divisors = np.where(divisors == 0, 1, divisors)
    values = table.values / divisors
    offsets = values if table.offsets is table.values else table.offsets / divisors
    errors = table.errors.divided(divisors).rounded()
    return PreciseTable(values, table.origin / divisors, offsets, errors)


def _range(columns: Columns) -> PreciseTable:
    return _divided(columns.from_least(), columns.high - columns.low)


def _zscore(columns: Columns) -> PreciseTable:
    table = columns.centred()
    return _divided(table, np.sqrt(np.mean(table.values * table.values, axis=0)))


def _max(columns: Columns) -> PreciseTable:
    table = columns.uncentred()
    low, high = column_extremes(table.values)
    return _divided(table, np.maximum(-low, high))


def _mean(columns: Columns) -> PreciseTable:
    table = columns.uncentred()
    means, sizes = table.values.mean(axis=0), abs(table.values).mean(axis=0)
    # A mean is 0 if the rounding of the values, or that of their sum, can account for it.
    vanishes = columns.varies & (abs(means) <= table.errors.at(sizes) + SUM_ERROR * sizes)
    if vanishes.any():
        index, names = int(vanishes.argmax()), columns.samples.columns
        raise ValueError(
            f"standardising by 'mean' divides by each column's mean, but that of column "
            f"{index if names is None else names[index]!r} is 0; use 'range' or 'zscore'"
        )
    scaled = _divided(table, means)
    scaled.values[:, ~columns.varies] = 1
    scaled.origin[~columns.varies] = 1 - scaled.offsets[0, ~columns.varies]
    return scaled


def _center(columns: Columns) -> PreciseTable:
    table = columns.centred()
    with np.errstate(over="ignore"):
        values = table.values * columns.units
    _require(columns.samples, np.isfinite(values), "centring it overflows; use 'zscore'")
    return _at_zero(values, table.errors._replace(absolute=table.errors.absolute * columns.units))


def _log(columns: Columns) -> PreciseTable:
    values, table = columns.samples.values, columns.samples.precise
    _require(columns.samples, values > 0, "standardising by 'log' needs positive values")
    logarithms, has_origin = np.log(values), table.origin > 0
    origin, offsets = np.zeros(len(has_origin)), logarithms
    # A logarithm turns the relative error of a value into an absolute one.
    absolute = table.errors.relative + table.errors.absolute / values.min(axis=0)
    if has_origin.any():
        ratios = table.offsets[:, has_origin] / table.origin[has_origin]
        origin[has_origin], offsets = np.log(table.origin[has_origin]), logarithms.copy()
        offsets[:, has_origin] = np.log1p(ratios)
        absolute[has_origin] *= np.minimum(abs(ratios).max(axis=0), 1)
    errors = ErrorBounds(absolute, np.full(len(origin), 2 * EPSILON))
    return PreciseTable(logarithms, origin, offsets, errors)


def _require(samples: Samples, valid: Array, rule: str) -> None:
    if not valid.all():
        index = first_index(~valid)
        raise ValueError(f"{samples.place(index)} is {samples.values[index]:g}, but {rule}")


STANDARDIZATIONS: dict[str, Callable[[Columns], PreciseTable]] = {
    "range": _range,
    "zscore": _zscore,
    "max": _max,
    "mean": _mean,
    "center": _center,
    "log": _log,
    "none": lambda columns: columns.samples.copy().precise,
}


def standardized(samples: Samples, method: str) -> Samples:
    """Return new samples with each column scaled, and its bound on rounding error with it."""
    scale = choose(STANDARDIZATIONS, "none" if method is None else method, "standardisation")
    return samples.holding(scale(Columns(samples.dense())))._replace(scaled_by=method)


def standardize(samples: Any, method: str = "range") -> Any:
    """Scale each column, and give the kind of table that was given.

    "range" is (x - min) / (max - min); "zscore" is (x - mean) / sd, with sd dividing by n; "max"
    is x / max |x|; "mean" is x / mean; "center" is x - mean; "log" is ln x; "none" is x. A constant
    column gives 0 where its spread would be divided by. A column that varies only by rounding
    error, such as one of 1 and 0.9999999999999999, counts as constant.

    >>> standardize([[1, 7], [2, 7], [5, 7]], "range").tolist()
    [[0.0, 0.0], [0.25, 0.0], [1.0, 0.0]]
    """
    return like(samples, standardized(read_samples(samples, 1), method).values)
