"""Users' distances in, checked."""

import functools
import math
from typing import Any

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import Array, degree_type_of, first_index, read_numbers
from fuzzyrel.kernels.arrays import layout
from fuzzyrel.kernels.runtime.threads import in_slices
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.labels import Labels, read_axis
from fuzzyrel.relation.reading.frames import Axis, names_in, read_frame
from fuzzyrel.remedies import Advice, Message
from fuzzyrel.samples.table import Table

# Distances that are found through dot products, as scikit-learn's are, keep only half their digits.
# They are forgiven this multiple of the root of the usual relative noise: 1e-7 in float64.
ROOT_NOISE_SHARE = 0.1


def read_distances(given: Any, labels: Any) -> tuple[Array, Labels]:
    """A square or condensed matrix of distances as a symmetric square one, and its labels."""
    if isinstance(given, FuzzyRelation):
        raise TypeError("expected distances, not a relation; cluster that with PartitionTree(R)")
    if hasattr(given, "toarray"):
        raise TypeError("distances must be dense; for some pairs, use FuzzyRelation.from_weights")
    rows: Axis = None
    columns: Axis = None
    if isinstance(given, Table):
        given, rows, columns = given.values, given.labels, given.columns
    elif frame := read_frame(given):
        given = frame.values
        if not frame.is_series:
            rows, columns = frame.rows, frame.columns
    values = read_numbers(given, lambda index: f"the distance at {index}")
    values = values.astype(float) if values.dtype == object else values
    square = _unfolded(values) if values.ndim == 1 else values
    if square.ndim != 2 or len(square) != square.shape[1]:
        raise ValueError(
            f"distances are a square matrix, or its upper triangle in one row; got shape "
            f"{values.shape}. For a table of samples, use from_samples"
        )
    size = len(square)
    down, across = (
        Labels.positional(size) if axis is None else read_axis(names_in(axis), size, what)
        for axis, what in ((rows, "labels"), (columns, "columns"))
    )
    own, order = down.match(across, "the distances' rows", "columns")
    own = down if across.is_positional else own
    square = square if order is None else square[:, order]
    names = own if labels is None else read_axis(labels, size, "labels")
    if own.given and not own.same(names) and (order := names.order_of(own)) is not None:
        square = square[np.ix_(order, order)]
    return _checked(square, names, values), names


def _unfolded(condensed: Array) -> Array:
    size = (1 + math.isqrt(1 + 8 * len(condensed))) // 2
    if size * (size - 1) // 2 != len(condensed):
        raise ValueError(
            f"condensed distances of n objects number n(n - 1)/2; got {len(condensed)} of them"
        )
    storage.require_dense((size, size), condensed.itemsize, "matrix of distances")
    square = np.empty((size, size), condensed.dtype)

    def upper(start: int, stop: int) -> None:
        for i in range(start, stop):
            first = i * size - i * (i + 1) // 2
            square[i, i], square[i, i + 1 :] = 0, condensed[first : first + size - 1 - i]

    def lower(start: int, stop: int) -> None:
        corner = np.triu(square[start:stop, start:stop])
        square[start:stop, start:stop] = corner + corner.T
        for top in range(0, start, 4 * layout.BAND):
            above = slice(top, min(top + 4 * layout.BAND, start))
            square[start:stop, above] = square[above, start:stop].T

    for half in (upper, lower):
        in_slices(half, size, layout.BAND)
    return square


def _checked(square: Array, labels: Labels, given: Array) -> Array:
    """Return distances without their rounding error, or raise a `ValueError` for a larger fault."""

    def entry(valid: Array, *, mirrored: bool = False) -> str:
        i, j = first_index(~valid)[:: -1 if mirrored else 1]
        return f"the distance at ({labels.items[i]}, {labels.items[j]}) is {square[i, j]}"

    error_bound = degree_type_of(square).error_bound.relative
    share = ROOT_NOISE_SHARE * math.sqrt(error_bound)

    @functools.cache
    def tolerance() -> float:
        # The scale is the lower quartile of the distinct distances. Huge ones, such as a number
        # that stands for "unreachable", then excuse no fault in the rest, however many they are.
        dust = error_bound * min(float(square.max()), 1)
        distinct = np.unique(square[square > dust])
        return max(share * float(distinct[len(distinct) // 4]), dust) if distinct.size else 0

    # The bits of a finite float without a sign, which leaves out -0.0 too, are below infinity's.
    bits = f"u{given.itemsize}"
    if given.view(bits).max(initial=0) >= np.array(np.inf, given.dtype).view(bits):
        if not (is_finite := np.isfinite(square)).all():
            raise ValueError(
                f"{entry(is_finite)}; distances are finite and not negative, so fill it in with a "
                "number, such as the largest distance"
            )
        if square.min() < 0 and not (valid := square >= -tolerance()).all():
            advice = Advice(
                "negative_distance",
                "If these are correlations, use 1 - d; if that one stands for 0, "
                "use np.maximum(d, 0)",
            )
            raise ValueError(
                Message(f"{entry(valid)}; distances are finite and not negative. ", advice)
            )
        square = np.maximum(square, 0) + 0.0
    own = square.diagonal()
    if own.any() and own.max() > share * square.max():
        remedy = (
            Message(
                "With ones there, these look like similarities: ",
                Advice("as_relation", "use PartitionTree(R)"),
            )
            if (abs(own - 1) <= share).all()
            else Message(
                "If these are distances, set the diagonal to 0",
                Advice("zero_diagonal", ", as d * (1 - np.eye(len(d))) does"),
            )
        )
        valid = np.diag(own < own.max()) | ~np.eye(len(own), dtype=bool)
        raise ValueError(Message(f"{entry(valid)}, not 0. ", remedy))
    if given.ndim == 2 and not layout.is_symmetric(square):
        larger = np.maximum(square, square.T)
        close = larger - square <= share * larger
        if not close.all():
            close |= larger - square <= tolerance()
        if not close.all():
            close &= close.T
            is_triangle = not (np.triu(square, 1).any() and np.tril(square, -1).any())
            way_out: str | Advice = (
                "Only one triangle is filled in; mirror it with d + d.T"
                if is_triangle
                else Advice(
                    "mean_of_directions", "Take the mean of the two directions with (d + d.T) / 2"
                )
            )
            raise ValueError(
                Message(
                    f"distances are symmetric, but {entry(close)} and "
                    f"{entry(close, mirrored=True)}. ",
                    way_out,
                )
            )
        square = larger
    return square
