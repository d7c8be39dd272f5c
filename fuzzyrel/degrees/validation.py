"""The check that floats and fractions lie in [0, 1], and the error that says where they do not."""

import numpy as np

from fuzzyrel.degrees.conversion import Place, first_index
from fuzzyrel.degrees.formatting import format_degree
from fuzzyrel.degrees.operations import Array, Value
from fuzzyrel.degrees.types import FLOAT32, FLOAT64

# Read as unsigned integers, the floats from +0 to 1 are exactly the bit patterns up to that of 1.
# So one maximum finds negative numbers, large ones and NaN alike.
_BITS_OF_ONE = {
    FLOAT64.dtype: (np.uint64, 0x3FF0000000000000),
    FLOAT32.dtype: (np.uint32, 0x3F800000),
}


def copy_if_valid(values: Array, out: Array) -> bool:
    """Copy floats into `out`, and tell whether all lie in [0, 1].

    -0.0 becomes 0.0, and a value that only rounding has put outside, such as 1.0000000000000002,
    becomes 0 or 1.
    """
    unsigned, one = _BITS_OF_ONE[out.dtype]
    np.add(values, 0.0, out=out)
    if not out.size or np.maximum.reduce(out.view(unsigned), axis=None) <= one:
        return True
    np.add(_clipped(out), 0.0, out=out)
    return bool(np.maximum.reduce(out.view(unsigned), axis=None) <= one)


def _clipped(floats: Array) -> Array:
    return (FLOAT32 if floats.dtype == FLOAT32.dtype else FLOAT64).error_bound.clipped(floats)


def checked_copy(values: Array, place: Place) -> Array:
    """Return a copy of an array of floats or fractions, or raise an error if one is no degree."""
    if values.dtype != object:
        out = np.empty(values.shape, values.dtype)
        if copy_if_valid(values, out):
            return out
    elif all(0 <= x.numerator <= x.denominator for x in values.flat):
        return values.copy()
    raise out_of_range(values, place)


def require_single(level: Value, name: str) -> None:
    """Raise a `TypeError` if what should be one degree is an array or a list."""
    if np.ndim(level):
        raise TypeError(f"{name} must be a single number in [0, 1]; got {level!r}")


def out_of_range(values: Array, place: Place) -> ValueError:
    """Return the error for the first number that is no degree, with advice on its likely cause."""
    forgiven = values if values.dtype == object else _clipped(values)
    index = first_index(np.logical_not((forgiven >= 0) & (forgiven <= 1)))
    value = values[index]
    message = f"{place(index)} is {format_degree(value, 17)}; degrees lie in [0, 1]"
    square = values.ndim == 2 and values.shape[0] == values.shape[1]
    if value != value:
        message += ", and NaN is never one: fill missing values first"
    elif -1e-6 < value < 1 + 1e-6:
        message += ". If that is rounding error, remove it with np.clip(degrees, 0, 1)"
    elif square and -1 <= values.min() < 0 and np.allclose(values.diagonal().astype(float), 1):
        message += (
            ". This looks like a matrix of correlations r: use (1 + r) / 2 if opposites are "
            "unlike, or abs(r) if they are alike"
        )
    elif values.ndim == 1 and value > 1:
        message += ". For counts or distances, see FuzzyRelation.from_weights"
    elif square and not values.diagonal().any() and (values >= 0).all():
        message += (
            ". With zeros on its diagonal this looks like a matrix of distances: cluster it with "
            "PartitionTree.from_distances(d), or make similarities of it, such as 1 / (1 + d). "
            "For counts, see FuzzyRelation.from_weights"
        )
    return ValueError(message)
