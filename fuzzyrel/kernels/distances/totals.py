"""A term of each column of two rows, joined into one total, as in a distance or a dot product."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fuzzyrel.connectives import Formula
from fuzzyrel.degrees import FLOAT64, Array, Operations, Value
from fuzzyrel.kernels.distances.sparse_rows import Join, SparseRows
from fuzzyrel.tuning import samples as tuning

# One row for each sample: a float64 array or `SparseRows`. Callers that need the one or the other
# ask `PairwiseMetric.is_sparse`, which a type checker cannot follow.
Points: TypeAlias = Any


def squared_gap(op: Operations, x: Value, y: Value) -> Value:
    return (x - y) * (x - y)


def absolute_gap(op: Operations, x: Value, y: Value) -> Value:
    return abs(x - y)


class Total(NamedTuple):
    """Some points, with a symmetric `term` of two values and the way to `join` a row of terms."""

    points: Points
    term: Formula
    join: Join = "add"

    def between(self, other: "Total") -> Array:
        """Return the total of each of these points with each of the other's, by NumPy."""
        if isinstance(self.points, SparseRows):
            return self.points.totals(other.points, self.term, self.join)
        columns, join = np.ascontiguousarray(other.points.T), getattr(np, self.join)
        out = np.empty((len(self.points), len(other.points)))
        height = 1 + tuning.DENSE_TERMS_AT_ONCE // max(columns.size, 1)
        for top in range(0, len(out), height):
            terms = self.term(FLOAT64, self.points[top : top + height, :, None], columns)
            join.reduce(terms, axis=1, out=out[top : top + height])
        return out
