"""Users' numbers in, checked; single degrees out, as text."""

import math
from collections.abc import Callable, Sized
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np

from fuzzyrel.degrees.algebra import EXACT, FLOAT32, FLOAT64, Array, symbolic_algebra

# Says where an index lies, such as "degree at (b, c)".
Place = Callable[[tuple[int, ...]], str]

# Floats from +0 to 1 are exactly the bit patterns up to that of 1, which leaves out NaN too.
_BITS = {
    FLOAT64.dtype: (np.uint64, 0x3FF0000000000000),
    FLOAT32.dtype: (np.uint32, 0x3F800000),
}


def read_numbers(data: Any, place: Place) -> Array:
    """Numbers as an array of one type of degree, not yet checked for range and maybe not a copy."""
    if type(data) is not np.ndarray:
        data = _to_array(data, place)
    kind = data.dtype.kind
    if kind == "f" and data.dtype.itemsize <= 4:
        return FLOAT32.convert(data)
    if kind in "fiub":
        return FLOAT64.convert(data)
    return _read_objects(data.astype(object), place)


def _to_array(data: Any, place: Place) -> Array:
    if isinstance(data, np.ndarray) and np.any(getattr(data, "mask", False)):
        index = tuple(np.argwhere(np.ma.getmaskarray(data))[0].tolist())
        raise ValueError(f"{place(index)} is masked; fill missing values first")
    try:
        array = np.asarray(data)
    except ValueError:
        _refuse_ragged(data)
        raise
    # One word turns all of an array into text; look at the entries as they were given.
    return array if array.dtype.kind in "fiubO" else np.array(data, dtype=object)


def _refuse_ragged(rows: Any) -> None:
    lengths = [len(row) if isinstance(row, Sized) else None for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            first, this = (
                "is a single value" if count is None else f"has length {count}"
                for count in (lengths[0], length)
            )
            raise ValueError(f"rows must be equally long; row 0 {first}, but row {index} {this}")


def _read_objects(values: Array, place: Place) -> Array:
    algebra = FLOAT64
    types = set(map(type, values.flat))
    if types == {Fraction}:
        return values
    for kind in types:
        if issubclass(kind, int | float | np.integer | np.floating | np.bool_):
            continue
        if issubclass(kind, Rational | Decimal):
            algebra = algebra if algebra.symbolic else EXACT
        elif hasattr(kind, "free_symbols") or hasattr(kind, "is_term"):
            algebra = algebra if issubclass(kind, Real) else symbolic_algebra()
        else:
            index, value = next(
                (i, x)
                for i, x in np.ndenumerate(values)
                if not (isinstance(x, Real | Decimal) or hasattr(x, "free_symbols"))
                and not isinstance(x, np.bool_)
                and not hasattr(x, "is_term")
            )
            what = f"the text {value!r}" if isinstance(value, str) else repr(value)
            raise TypeError(f"{place(index)} is {what}; it must be a real number")
    if algebra.rounds:
        return algebra.convert(values)
    converted = np.empty(values.shape, object)
    for index, value in np.ndenumerate(values):
        if isinstance(value, float | np.floating | Decimal) and not math.isfinite(value):
            raise ValueError(f"{place(index)} is {value}; it must be a finite number")
        try:
            converted[index] = algebra.number(value)
        except ValueError as error:
            raise ValueError(f"{place(index)} is {value}; {error}") from None
    return converted


def copy_if_valid(values: Array, out: Array) -> bool:
    """Copy floats into `out`, with -0.0 made 0.0, and tell whether all lie in [0, 1]."""
    unsigned, one = _BITS[out.dtype]
    np.add(values, 0.0, out=out)
    return not out.size or bool(np.maximum.reduce(out.view(unsigned), axis=None) <= one)


def read_degrees(data: Any, place: Place) -> Array:
    """A checked copy of users' degrees, of any shape."""
    values = read_numbers(data, place)
    if values.dtype != object:
        out = np.empty(values.shape, values.dtype)
        if copy_if_valid(values, out):
            return out
    elif not values.size or type(values.flat[0]) is Fraction:
        if all(0 <= x.numerator <= x.denominator for x in values.flat):
            return values.copy()
    else:
        from fuzzyrel.degrees.symbolic import settle

        return settle(values, place)
    raise out_of_range(values, place)


def out_of_range(values: Array, place: Place) -> ValueError:
    """The error for the first of some numbers that is no degree."""
    flat = int(np.argmin((values >= 0) & (values <= 1)))
    index = tuple(map(int, np.unravel_index(flat, values.shape)))
    value = values[index]
    message = f"{place(index)} is {format_degree(value, 17)}; degrees lie in [0, 1]"
    square = values.ndim == 2 and values.shape[0] == values.shape[1]
    if value != value:
        message += ", and NaN is never one: fill missing values first"
    elif -1e-6 < value < 1 + 1e-6:
        message += ". If that is rounding noise, remove it with np.clip(degrees, 0, 1)"
    elif square and not values.diagonal().any() and (values >= 0).all():
        message += (
            ". With zeros on its diagonal this looks like a matrix of distances: cluster it with "
            "PartitionTree.from_distances(d), or make similarities of it, such as 1 / (1 + d). "
            "For counts, see FuzzyRelation.from_weights"
        )
    return ValueError(message)


def read_level(level: Any, name: str = "the level") -> Array:
    """One checked degree, as an array of no dimensions."""
    if np.ndim(level):
        raise TypeError(f"{name} must be a single number in [0, 1]; got {level!r}")
    return read_degrees(level, lambda _: name)


def format_degree(value: Any, digits: int = 4) -> str:
    """A degree to some significant digits, and to more where those would round it to 1."""
    if not isinstance(value, float | np.floating):
        return str(value)
    value = float(str(value))
    for count in range(digits, 17):
        text = f"{value:.{count}g}"
        if text != "1" or value == 1:
            return text
    return repr(value).removesuffix(".0")
