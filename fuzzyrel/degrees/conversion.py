"""Whatever numbers a user gives, as an array of one type of degree.

The entry of the highest type decides: a symbol, then a fraction, then a float64. An integer fits
any type. A float32 that must be widened is read as its shortest decimal, so that 0.7 stays 0.7.
Nothing here checks that the numbers lie in [0, 1].
"""

import math
from collections.abc import Callable, Iterable, Sized
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, TypeAlias

import numpy as np

from fuzzyrel.degrees.operations import Array, Value
from fuzzyrel.degrees.types import EXACT, FLOAT32, FLOAT64, DegreeType

# One degree or level, as a user's type checker sees it.
Number: TypeAlias = float | Fraction | Decimal | np.floating[Any] | np.integer[Any] | np.bool_
# Names the entry at an index for an error message, as in "degree at (b, c)".
Place = Callable[[tuple[int, ...]], str]


def first_index(mask: Array) -> tuple[int, ...]:
    """Return the index of the first true entry, in the order of rows."""
    return tuple(map(int, np.unravel_index(np.argmax(mask), mask.shape)))


def to_numbers(data: object, place: Place, to_term: Callable[[Value], object]) -> Array:
    """Return numbers as an array of one type, which may be `data` itself.

    If any entry is symbolic, `to_term` converts every entry. It is passed in because the symbolic
    type itself reads numbers through this function.
    """
    array = data if type(data) is np.ndarray else _to_array(data, place)
    if array.dtype is FLOAT64.dtype:
        return array
    if array.dtype.kind in "fiub":
        return _to_floats(array)
    return _from_objects(array.astype(object), place, to_term)


def _to_floats(array: Array) -> Array:
    """Return a numeric array as float32 if it has floats no wider than that, or else as float64."""
    if array.dtype.kind == "f" and array.itemsize <= 4:  # float16 is read as its shortest decimal.
        return FLOAT32.convert(array if array.itemsize == 4 else array.astype(str))
    return FLOAT64.convert(array)


def _to_array(data: Any, place: Place) -> Array:
    """Return `np.asarray(data)`, but with objects wherever NumPy would change an entry."""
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
    # One string turns a whole array into text, and the error must name that one.
    return array if array.dtype.kind in "fiubO" else np.array(data, dtype=object)


def _beside_float32(data: object, dimensions: int) -> list[object] | None:
    """Return the entries of a nested list if a float32 is among them, which NumPy would widen."""
    if not isinstance(data, list | tuple) or dimensions not in (1, 2):
        return None
    rows = data if dimensions == 2 else [data]
    has_float32 = (
        row.dtype == np.float32
        if isinstance(row, np.ndarray)
        else np.float32 in set(map(type, row))
        for row in rows
    )
    return [entry for row in rows for entry in row] if any(has_float32) else None


def _refuse_ragged(rows: Iterable[object]) -> None:
    """Raise an error that names the first row whose length differs from that of row 0."""
    lengths = [len(row) if isinstance(row, Sized) else None for row in rows]
    for index, length in enumerate(lengths):
        if length != lengths[0]:
            first, this = (
                "is a single value" if count is None else f"has length {count}"
                for count in (lengths[0], length)
            )
            raise ValueError(f"rows must be equally long; row 0 {first}, but row {index} {this}")


def _lowest_type_for(kind: type) -> DegreeType | None:
    """Return the lowest type of degree that holds a Python type, or None if it is no number."""
    if issubclass(kind, int | np.integer | np.bool_ | np.float32):
        return FLOAT32
    if issubclass(kind, Real | Decimal):
        return EXACT if issubclass(kind, Rational | Decimal) else FLOAT64
    return None


def _is_symbolic(kind: type) -> bool:
    """Tell, without loading SymPy, whether a class is one of its expressions or of our terms."""
    return hasattr(kind, "free_symbols") or hasattr(kind, "is_term")


def _from_objects(values: Array, place: Place, to_term: Callable[[Value], object]) -> Array:
    """Convert an array of objects to the highest type that any of its entries needs."""
    needed = {kind: _lowest_type_for(kind) for kind in set(map(type, values.flat))}
    if needed.keys() == {Fraction}:
        return values
    if None in needed.values():
        refused = {kind for kind in needed if not (needed[kind] or _is_symbolic(kind))}
        if refused:
            index, value = next((i, x) for i, x in np.ndenumerate(values) if type(x) in refused)
            what = f"the text {value!r}" if isinstance(value, str) else repr(value)
            hint = "; fill missing values first" if what in ("None", "<NA>") else ""
            raise TypeError(f"{place(index)} is {what}; it must be a real number{hint}")
        return _one_by_one(values, place, to_term)
    if EXACT in needed.values():
        return _one_by_one(values, place, EXACT.number)
    has_float32, has_float64 = np.float32 in needed, FLOAT64 in needed.values()
    if has_float32 and has_float64:
        is_float32 = [type(x) is np.float32 for x in values.flat]
        flat = values.ravel()
        values = np.where(is_float32, flat.astype(str), flat).reshape(values.shape)
    try:
        return (FLOAT32 if has_float32 and not has_float64 else FLOAT64).convert(values)
    except OverflowError:
        index = max(np.ndindex(values.shape), key=lambda at: abs(values[at]))
        raise ValueError(f"{place(index)} is too large for a float") from None


def _one_by_one(values: Array, place: Place, convert: Callable[[Value], object]) -> Array:
    """Convert each entry to a fraction or a term, and name the place of one that has none."""
    converted = np.empty(values.shape, object)
    for index, value in np.ndenumerate(values):
        if isinstance(value, float | np.floating | Decimal) and not math.isfinite(value):
            raise ValueError(f"{place(index)} is {value}; it must be a finite number")
        try:
            converted[index] = convert(value)
        except ValueError as error:
            raise ValueError(f"{place(index)} is {value}; {error}") from None
    return converted


def as_written(values: Array) -> Array:
    """Read float32 values as their shortest decimals, in float64, so that 0.7 stays 0.7.

    Plain conversion would give 0.699999988, which is not in the cut at 0.7. Each value is rounded
    to 6, 7, 8 and then 9 significant digits, until the result converts back to the same float32.
    """
    wide = values.astype(np.float64)
    with np.errstate(all="ignore"):
        exponents = np.floor(np.log10(abs(wide)))
    # Powers of ten are exact floats up to 1e22. Values that would need more go through text.
    is_pending = (exponents >= -14) & (exponents <= 5)
    by_text = ~is_pending & np.isfinite(exponents)
    wide[by_text] = values[by_text].astype(str).astype(np.float64)
    for digits in range(6, 10):
        scales = 10.0 ** (digits - 1 - exponents[is_pending])
        rounded = np.rint(wide[is_pending] * scales) / scales
        fits = rounded.astype(np.float32) == values[is_pending]
        wide[is_pending] = np.where(fits, rounded, wide[is_pending])
        is_pending[is_pending] = ~fits
    return wide


def side_by_side_columns(columns: list[Array]) -> Array:
    """Join columns of different types into a matrix, without giving float32 false digits.

    The matrix is float32 if its other columns hold only the integers 0 and 1.
    """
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
    numbers = [
        _to_floats(column if type(column) is np.ndarray else _to_array(column, str))
        for column in columns
    ]
    if stays_narrow:
        return np.stack(numbers, dtype=np.float32).T
    return np.stack([as_written(x) if x.dtype == np.float32 else x for x in numbers]).T
