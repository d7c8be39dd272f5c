"""Users' samples in, checked, and in units that neither overflow nor lose digits."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from fuzzyrel.clustering.table import Table
from fuzzyrel.degrees import FLOAT32, FLOAT64, Algebra, Array, first_index, read_numbers
from fuzzyrel.kernels.threads import in_bands
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.frames import Axis, names_in, read_frame
from fuzzyrel.relation.fuzzy_set import has_labelled_rows
from fuzzyrel.relation.labels import Labels, read_axis
from fuzzyrel.storage import is_dask_array

T = TypeVar("T")


class Samples(NamedTuple):
    """Finite float64 values, one row for each sample. They may be the user's own array."""

    values: Array
    labels: Labels
    columns: Any
    # The type that the values came in; once standardised, their earlier `blur` and the method.
    source: Algebra = FLOAT64
    inherited_blur: Array | None = None
    scaled_by: str | None = None

    def blur(self) -> Array:
        """For each column, the share of its range by which equal differences can differ.

        2020.2 - 2020.1 is not 2020.3 - 2020.2 in floats. Whole numbers are taken to be exact.
        """
        if self.inherited_blur is not None:
            return self.inherited_blur
        some, (low, high) = (
            self.values[:: 1 + len(self.values) // 512],
            column_extremes(self.values),
        )
        epsilon, spread = float(np.finfo(self.source.dtype).eps), high / 2 - low / 2
        usual = np.sort(abs(some), axis=0)[len(some) // 2] * (some != np.rint(some)).any(axis=0)
        share = 2 * epsilon * usual / np.where(spread > 0, spread, np.inf)
        return np.asarray(np.minimum(share, max(1e-9, 100 * epsilon)))

    def place(self, index: tuple[int, ...]) -> str:
        scaled = (
            "" if self.scaled_by in (None, "none") else f", standardised by {self.scaled_by!r},"
        )
        return _place(self.labels.items, self.columns, index) + scaled

    def in_order_of(self, labels: Labels) -> "Samples":
        """Matched to the objects of a tree or a partition."""
        _, order = labels.match(self.labels, "the clustered objects", "the samples")
        return self if order is None else self._replace(values=self.values[order], labels=labels)


def _place(rows: Any, columns: Any, index: tuple[int, ...]) -> str:
    names = [
        i if axis is None else axis[i] for axis, i in zip((rows, columns), index, strict=False)
    ]
    return f"the value at row {names[0]!r}, column {names[-1]!r}" if names else "the table"


def read_samples(given: Any, least: int = 2) -> Samples:
    if isinstance(given, Samples):
        return given
    if isinstance(given, FuzzyRelation):
        raise TypeError("expected samples, not a relation; cluster that with PartitionTree(R)")
    if isinstance(given, str) or hasattr(given, "__fspath__"):
        raise TypeError(f"expected samples, not the path {given!r}; read it with read_table")
    rows: Axis = None
    columns: Axis = None
    if isinstance(given, Table):
        given, rows, columns = given.values, given.labels, given.columns
    elif frame := read_frame(given):
        given, rows, columns = frame.values, frame.rows, frame.columns
    elif has_labelled_rows(given):
        given, columns = _aligned_rows(given)
    elif hasattr(given, "toarray"):
        given = given.toarray()
    values = read_numbers(given, lambda index: _place(rows, columns, index))
    if values.ndim != 2:
        hint = "; for one indicator, use reshape(-1, 1) or to_frame()" if values.ndim == 1 else ""
        raise ValueError(f"samples are the rows of a table; got shape {values.shape}{hint}")
    if len(values) < least or not values.shape[1]:
        raise ValueError(
            f"this needs at least {least} samples and one column; "
            f"got {len(values)} sample(s) of {values.shape[1]} column(s)"
        )
    labels = _row_labels(rows, len(values))
    source = FLOAT32 if values.dtype == np.float32 else FLOAT64
    samples = Samples(np.asarray(values, float), labels, columns, source)
    if not all(in_bands(lambda rows: np.isfinite(samples.values[rows]).all(), values.shape, 4)):
        index = first_index(~np.isfinite(samples.values))
        raise ValueError(
            f"{samples.place(index)} is {values[index]}; samples must be finite numbers"
        )
    return samples


def _aligned_rows(rows: Any) -> tuple[list[list[Any]], Axis]:
    """Fuzzy sets, series or dicts as the rows of a table, with their values matched by label."""
    table, columns = [], Labels.positional(len(rows[0]))
    for number, row in enumerate(rows):
        names, values = zip(*row.items(), strict=True) if hasattr(row, "items") else (None, row)
        own = Labels.positional(len(values)) if names is None else Labels.read(names)
        columns, order = columns.match(own, "the earlier samples' columns", f"sample {number}'s")
        table.append(list(values) if order is None else [values[j] for j in order])
    return table, columns.items


def _row_labels(rows: Axis, count: int) -> Labels:
    """An index with repeats, as `concat` leaves it, tells no rows apart, so positions do."""
    if rows is None or (names_in(rows) is not None and len(set(rows)) < count):
        return Labels.positional(count)
    return read_axis(names_in(rows), count, "labels")


def like(given: Any, values: Array) -> Any:
    """New values in the kind of table that a user gave."""
    if isinstance(given, Table):
        return dataclasses.replace(given, values=values)
    if frame := read_frame(given):
        return frame.rebuild(values)
    if is_dask_array(given):
        import dask.array

        return dask.array.from_array(values, "auto" if np.isnan(given.size) else given.chunks)
    return values


def column_extremes(values: Array) -> tuple[Array, Array]:
    """The least and the largest value of each column."""
    width = values.shape[1]

    def band(rows: slice) -> Array:
        # NumPy is slow down the columns of a narrow table, so many rows are laid side by side.
        part, count = values[rows], 1 + 1024 // width
        whole = len(part) // count * count
        if not (whole and part.flags.c_contiguous):
            return np.stack([part.min(axis=0), part.max(axis=0)])
        wide = part[:whole].reshape(-1, count * width)
        return np.concatenate([wide.min(axis=0), wide.max(axis=0), part[whole:].ravel()]).reshape(
            -1, width
        )

    ends = np.concatenate(in_bands(band, values.shape, 4))
    return ends.min(axis=0), ends.max(axis=0)


def power_of_two(magnitude: float) -> float:
    """A unit for numbers up to `magnitude` that divides exactly: 1, unless they are extreme."""
    if not magnitude or 1e-30 < magnitude < 1e30:
        return 1.0
    return math.ldexp(1, math.frexp(magnitude)[1] - 1)


class Space(NamedTuple):
    """Points whose differences are exactly those of some values, divided by `unit`."""

    points: Array
    origin: Array
    unit: float
    ranges: Array

    @classmethod
    def of(cls, values: Array) -> "Space":
        low, high = column_extremes(values)
        half_ranges = high / 2 - low / 2
        # A column that lies within a factor of two of its least value is moved without rounding.
        origin = np.where(half_ranges <= np.minimum(abs(low), abs(high)) / 4, low, 0)
        unit = power_of_two(half_ranges.max())
        points = (values - origin) / unit if origin.any() or unit != 1 else values
        ranges = (high - origin) / unit - (low - origin) / unit
        return cls(np.ascontiguousarray(points), origin, unit, ranges)

    def squared(self, amounts: Any) -> Any:
        """Squared lengths in the units of the values; infinite, if floats cannot hold them."""
        with np.errstate(over="ignore"):
            return np.multiply(amounts, self.unit) * self.unit


def choose(table: Mapping[str, T], name: Any, what: str) -> T:
    """An entry of a table by a user's name for it."""
    if not isinstance(name, str) or name not in table:
        raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(table)}")
    return table[name]


def require_instance(value: Any, kind: type, what: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{what} must be a {kind.__name__}; got {type(value).__name__}")


def whole_number(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be a whole number; got {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}; got {value}")
    return int(value)
