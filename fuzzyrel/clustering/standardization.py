"""Bringing the columns of a table to a common scale."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel.clustering.samples import Samples, choose, column_extremes, like, read_samples
from fuzzyrel.degrees import Array, first_index


class Columns:
    """A table with each column in a unit of its own, so that no sum or square overflows."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples
        low, high = column_extremes(samples.values)
        self.units = np.ldexp(1.0, np.frexp(np.maximum(-low, high))[1] - 1)
        self.values, self.low, self.high = (x / self.units for x in (samples.values, low, high))
        self.varies = low < high

    def centred(self) -> Array:
        # From the least value first, which is exact for data far from the origin.
        shifted = self.values - self.low
        centred: Array = shifted - shifted.mean(axis=0)
        return centred

    def over(self, numerator: Array, divisor: Array) -> Array:
        return np.asarray(numerator / np.where(divisor == 0, 1, divisor))


def _zscore(columns: Columns) -> Array:
    centred = columns.centred()
    return columns.over(centred, np.sqrt(np.mean(centred * centred, axis=0)))


def _mean(columns: Columns) -> Array:
    means = columns.values.mean(axis=0)
    vanishes = columns.varies & (abs(means) <= 1e-14 * abs(columns.values).mean(axis=0))
    if vanishes.any():
        index, names = int(vanishes.argmax()), columns.samples.columns
        raise ValueError(
            f"standardising by 'mean' divides by each column's mean, but that of column "
            f"{index if names is None else names[index]!r} is 0; use 'range' or 'zscore'"
        )
    return np.where(columns.varies, columns.over(columns.values, means), 1)


def _center(columns: Columns) -> Array:
    with np.errstate(over="ignore"):
        centred = columns.centred() * columns.units
    _require(columns.samples, np.isfinite(centred), "centring it overflows; use 'zscore'")
    return np.asarray(centred)


def _log(columns: Columns) -> Array:
    values = columns.samples.values
    _require(columns.samples, values > 0, "standardising by 'log' needs positive values")
    return np.asarray(np.log(values))


def _require(samples: Samples, valid: Array, rule: str) -> None:
    if not valid.all():
        index = first_index(~valid)
        raise ValueError(f"{samples.place(index)} is {samples.values[index]:g}, but {rule}")


STANDARDIZATIONS: dict[str, Callable[[Columns], Array]] = {
    "range": lambda c: c.over(c.values - c.low, c.high - c.low),
    "zscore": _zscore,
    "max": lambda c: c.over(c.values, np.maximum(-c.low, c.high)),
    "mean": _mean,
    "center": _center,
    "log": _log,
    "none": lambda c: c.samples.values.copy(),
}


def standardized(samples: Samples, method: str) -> Samples:
    scale = choose(STANDARDIZATIONS, "none" if method is None else method, "standardisation")
    return samples._replace(
        values=scale(Columns(samples)), inherited_blur=samples.blur(), scaled_by=method
    )


def standardize(samples: Any, method: str = "range") -> Any:
    """Scale each column, and give the kind of table that was given.

    "range" is (x - min) / (max - min); "zscore" is (x - mean) / sd, with sd dividing by n; "max"
    is x / max |x|; "mean" is x / mean; "center" is x - mean; "log" is ln x; "none" is x. A constant
    column gives 0 where its spread would be divided by.

    >>> standardize([[1, 7], [2, 7], [5, 7]], "range").tolist()
    [[0.0, 0.0], [0.25, 0.0], [1.0, 0.0]]
    """
    return like(samples, standardized(read_samples(samples, 1), method).values)
