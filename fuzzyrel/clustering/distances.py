"""Users' distances in, checked."""

import math
from typing import Any

import numpy as np

from fuzzyrel import storage
from fuzzyrel.clustering.table import Table
from fuzzyrel.degrees import Array, algebra_of, read_numbers
from fuzzyrel.kernels import layout
from fuzzyrel.kernels.threads import in_slices
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.frames import names_in, read_frame
from fuzzyrel.relation.labels import Labels, read_axis


def read_distances(given: Any, labels: Any) -> tuple[Array, Labels]:
    """A square or condensed matrix of distances as a symmetric square one, and its labels."""
    if isinstance(given, FuzzyRelation):
        raise TypeError("expected distances, not a relation; cluster that with PartitionTree(R)")
    if hasattr(given, "toarray"):
        raise TypeError("distances must be dense; for some pairs, use FuzzyRelation.from_weights")
    rows = columns = None
    if isinstance(given, Table):
        given, rows, columns = given.values, given.labels, given.columns
    elif frame := read_frame(given):
        given = frame.values
        if not frame.is_series:
            rows, columns = names_in(frame.rows), names_in(frame.columns)
    values = read_numbers(given, lambda index: f"the distance at {index}")
    values = values.astype(float) if values.dtype == object else values
    square = _unfolded(values) if values.ndim == 1 else values
    if square.ndim != 2 or len(square) != square.shape[1]:
        raise ValueError(
            f"distances are a square matrix, or its upper triangle in one row; got shape "
            f"{values.shape}. For a table of samples, use from_samples"
        )
    own = read_axis(columns if rows is None else rows, len(square), "labels")
    if rows is not None and columns is not None:
        _, order = own.match(Labels.read(columns, "columns"), "the distances' rows", "columns")
        square = square if order is None else square[:, order]
    names = own if labels is None else read_axis(labels, len(square), "labels")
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
    def entry(valid: Array, *, mirrored: bool = False) -> str:
        i, j = np.argwhere(~valid)[0][:: -1 if mirrored else 1]
        return f"the distance at ({labels.items[i]}, {labels.items[j]}) is {square[i, j]}"

    # The bits of a finite float without a sign, which leaves out -0.0 too, are below infinity's.
    bits = f"u{given.itemsize}"
    is_plain = given.view(bits).max(initial=0) < np.array(np.inf, given.dtype).view(bits)
    if not (is_plain or 0 <= square.min() <= square.max() < np.inf):
        raise ValueError(
            f"{entry((square >= 0) & (square < np.inf))}; distances are finite and not negative"
        )
    # Distances found through dot products carry the root of rounding noise on the diagonal.
    noise = algebra_of(square).noise.relative
    own = square.diagonal()
    if own.any() and own.max() > math.sqrt(noise) / 10 * square.max():
        hint = ". With ones there, these look like similarities: use PartitionTree(R)" * bool(
            (own == 1).all()
        )
        raise ValueError(
            f"{entry(np.diag(own < own.max()) | ~np.eye(len(own), dtype=bool))}, not 0{hint}"
        )
    if given.ndim == 2 and not layout.is_symmetric(square):
        close = abs(square - square.T) <= noise * square.max()
        if not close.all():
            raise ValueError(
                f"distances are symmetric, but {entry(close)} and {entry(close, mirrored=True)}"
            )
        square = np.maximum(square, square.T)
    return square if is_plain else square + 0.0
