"""Users' numbers in, checked; single degrees out, as text."""

import math
from collections.abc import Callable, Sized
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np

from fuzzyrel.degrees.types import (
    EXACT,
    FLOAT32,
    FLOAT64,
    Array,
    DegreeType,
    degree_type_of,
    symbolic_type,
)

# Says where an index lies, such as "degree at (b, c)".
Place = Callable[[tuple[int, ...]], str]

# Floats from +0 to 1 are exactly the bit patterns up to that of 1, which leaves out NaN too.
_BITS = {
    FLOAT64.dtype: (np.uint64, 0x3FF0000000000000),
    FLOAT32.dtype: (np.uint32, 0x3F800000),
}


def first_index(mask: Array) -> tuple[int, ...]:
    """Where the first true entry is, in the order of rows."""
    return tuple(map(int, np.unravel_index(np.argmax(mask), mask.shape)))


def read_numbers(data: Any, place: Place) -> Array:
    """Numbers as an array of one type of degree, not yet checked for range and maybe not a copy."""
    if type(data) is not np.ndarray:
        data = _to_array(data, place)
    kind = data.dtype.kind
    if kind == "f" and data.dtype.itemsize <= 4:  # float16 is read as its shortest decimal.
        return FLOAT32.convert(data if data.dtype.itemsize == 4 else data.astype(str))
    if kind in "fiub":
        return FLOAT64.convert(data)
    return _read_objects(data.astype(object), place)


def _to_array(data: Any, place: Place) -> Array:
    if isinstance(data, np.ndarray) and np.any(getattr(data, "mask", False)):
        index = first_index(np.ma.getmaskarray(data))
        raise ValueError(f"{place(index)} is masked; fill missing values first")
    try:
        array = np.asarray(data)
    except ValueError:
        _refuse_ragged(data)
        raise
    if array.dtype == np.float64 and (entries := _beside_float32(data, array.ndim)) is not None:
        return np.array(entries, object).reshape(array.shape)
    # One word turns all of an array into text; look at the entries as they were given.
    return array if array.dtype.kind in "fiubO" else np.array(data, dtype=object)


def _beside_float32(data: Any, dimensions: int) -> list[Any] | None:
    """The entries of a list, if NumPy has widened some float32 among them."""
    if not isinstance(data, list | tuple) or dimensions not in (1, 2):
        return None
    rows = data if dimensions == 2 else [data]
    kinds = (
        row.dtype == np.float32
        if isinstance(row, np.ndarray)
        else np.float32 in set(map(type, row))
        for row in rows
    )
    return [entry for row in rows for entry in row] if any(kinds) else None


def as_written(values: Array) -> Array:
    """Read float32 values as their shortest decimals, in float64, so that 0.7 stays 0.7.

    Plain conversion would give 0.699999988, which is not in the cut at 0.7.
    """
    wide = values.astype(np.float64)
    with np.errstate(all="ignore"):
        exponents = np.floor(np.log10(abs(wide)))
    # Powers of ten are exact floats up to 1e22. Values that would need more go through text.
    is_open = (exponents >= -14) & (exponents <= 5)
    by_text = ~is_open & np.isfinite(exponents)
    wide[by_text] = values[by_text].astype(str).astype(np.float64)
    for digits in range(6, 10):
        scales = 10.0 ** (digits - 1 - exponents[is_open])
        rounded = np.rint(wide[is_open] * scales) / scales
        fits = rounded.astype(np.float32) == values[is_open]
        wide[is_open] = np.where(fits, rounded, wide[is_open])
        is_open[is_open] = ~fits
    return wide


def side_by_side_columns(columns: list[Array]) -> Array:
    """Join columns of different types into a matrix, without giving float32 false digits."""
    if any(column.dtype.kind not in "fiub" for column in columns):
        matrix = np.empty((len(columns[0]), len(columns)), object)
        for position, column in enumerate(columns):
            matrix[:, position] = list(column)  # `astype(object)` would widen float32.
        return matrix
    narrow = [column.dtype.kind == "f" and column.itemsize <= 4 for column in columns]
    if not any(narrow):
        return np.stack(columns).T
    others = [column for column, is_narrow in zip(columns, narrow, strict=True) if not is_narrow]
    stays_narrow = all(each.dtype.kind != "f" and np.isin(each, (0, 1)).all() for each in others)
    numbers = [read_numbers(column, str) for column in columns]
    if stays_narrow:
        return np.stack(numbers, dtype=np.float32).T
    return np.stack([as_written(x) if x.dtype == np.float32 else x for x in numbers]).T


def _refuse_ragged(rows: Any) -> None:
    lengths = [len(row) if isinstance(row, Sized) else None for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            first, this = (
                "is a single value" if count is None else f"has length {count}"
                for count in (lengths[0], length)
            )
            raise ValueError(f"rows must be equally long; row 0 {first}, but row {index} {this}")


def _degree_type_for(kind: type) -> DegreeType | None:
    """The type of degree that entries of a Python type ask for; None if they are no numbers."""
    if issubclass(kind, int | np.integer | np.bool_ | np.float32):
        return FLOAT32
    if issubclass(kind, Real | Decimal):
        return EXACT if issubclass(kind, Rational | Decimal) else FLOAT64
    return symbolic_type() if hasattr(kind, "free_symbols") or hasattr(kind, "is_term") else None


def _read_objects(values: Array, place: Place) -> Array:
    asked = {kind: _degree_type_for(kind) for kind in set(map(type, values.flat))}
    if asked.keys() == {Fraction}:
        return values
    if None in asked.values():
        index, value = next((i, x) for i, x in np.ndenumerate(values) if not asked[type(x)])
        what = f"the text {value!r}" if isinstance(value, str) else repr(value)
        hint = "; fill missing values first" * (what in ("None", "<NA>"))
        raise TypeError(f"{place(index)} is {what}; it must be a real number{hint}")
    degree_type = max(filter(None, asked.values()), key=lambda each: each.rank, default=FLOAT64)
    if degree_type.is_float:
        if np.float32 not in asked:
            degree_type = FLOAT64
        elif (
            degree_type is FLOAT64
        ):  # Beside wider floats, a float32 is read as its shortest decimal.
            values = np.where(
                [type(x) is np.float32 for x in values.flat],
                values.ravel().astype(str),
                values.ravel(),
            ).reshape(values.shape)
        try:
            return degree_type.convert(values)
        except OverflowError:
            index = max(np.ndindex(values.shape), key=lambda at: abs(values[at]))
            raise ValueError(f"{place(index)} is too large for a float") from None
    converted = np.empty(values.shape, object)
    for index, value in np.ndenumerate(values):
        if isinstance(value, float | np.floating | Decimal) and not math.isfinite(value):
            raise ValueError(f"{place(index)} is {value}; it must be a finite number")
        try:
            converted[index] = degree_type.number(value)
        except ValueError as error:
            raise ValueError(f"{place(index)} is {value}; {error}") from None
    return converted


def copy_if_valid(values: Array, out: Array) -> bool:
    """Copy floats into `out`, and tell whether all lie in [0, 1].

    -0.0 becomes 0.0, and a value that only rounding has put outside, such as 1.0000000000000002,
    becomes 0 or 1.
    """
    unsigned, one = _BITS[out.dtype]
    np.add(values, 0.0, out=out)
    if not out.size or np.maximum.reduce(out.view(unsigned), axis=None) <= one:
        return True
    np.add(degree_type_of(out).error_bound.clipped(out), 0.0, out=out)
    return bool(np.maximum.reduce(out.view(unsigned), axis=None) <= one)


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
    forgiven = (
        values if values.dtype == object else degree_type_of(values).error_bound.clipped(values)
    )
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
