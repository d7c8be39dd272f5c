"""How two samples give a key: the less, the more alike. This is its NumPy form."""

from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.connectives import Formula
from fuzzyrel.degrees import FLOAT64, Array, Operations
from fuzzyrel.kernels.distances.sparse_rows import SparseRows, scrambled
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import in_bands

_TERMS_AT_ONCE = 1 << 16


def squared_gap(op: Operations, x: Any, y: Any) -> Any:
    return (x - y) * (x - y)


def absolute_gap(op: Operations, x: Any, y: Any) -> Any:
    return abs(x - y)


class Total(NamedTuple):
    """A symmetric term of each column of two rows of `points`, joined by "add" or "maximum".

    `points` is an array or `SparseRows`.
    """

    points: Any
    term: Formula
    join: str = "add"

    def between(self, other: "Total") -> Array:
        if isinstance(self.points, SparseRows):
            return self.points.totals(other.points, self.term, self.join)
        columns, join = np.ascontiguousarray(other.points.T), getattr(np, self.join)
        out = np.empty((len(self.points), len(other.points)))
        height = 1 + _TERMS_AT_ONCE // max(columns.size, 1)
        for top in range(0, len(out), height):
            terms = self.term(FLOAT64, self.points[top : top + height, :, None], columns)
            join.reduce(terms, axis=1, out=out[top : top + height])
        return out


class PairwiseMetric(NamedTuple):
    """Some samples. The key of two is their one total, or `finish` of their first and last."""

    totals: tuple[Total, ...]
    finish: Formula | None = None

    @property
    def size(self) -> int:
        return len(self.totals[0].points)

    @property
    def is_sparse(self) -> bool:
        """Whether the samples are sparse rows, which kernels and k-d trees cannot take."""
        return isinstance(self.totals[0].points, SparseRows)

    @property
    def is_distance(self) -> bool:
        """Whether the key grows with each column's gap, so that boxes bound it."""
        return self.finish is None and self.totals[0].term in (squared_gap, absolute_gap)

    def take(self, rows: Array | slice) -> "PairwiseMetric":
        totals = tuple(total._replace(points=total.points[rows]) for total in self.totals)
        return PairwiseMetric(totals, self.finish)

    def hashes(self) -> Array:
        """Return a number for each sample, which is the same for equal samples."""
        points = self.totals[0].points
        if self.is_sparse:
            return np.asarray(points.hashes())
        columns = np.arange(points.shape[1])
        bands = in_bands(lambda rows: scrambled(points[rows], columns).sum(axis=1), points.shape)
        return np.concatenate(bands)

    def are_equal(self, xs: Array, ys: Array) -> Array:
        """Mark each i for which the samples xs[i] and ys[i] are equal."""
        tables = [getattr(total.points, "matrix", total.points) for total in self.totals]
        return np.asarray(sum((table[xs] != table[ys]).sum(axis=1) for table in tables) == 0)

    def by_columns(self) -> "PairwiseMetric":
        """Laid out so that NumPy compares others with these samples without a copy."""
        if self.is_sparse:
            return self
        totals = tuple(t._replace(points=np.asfortranarray(t.points)) for t in self.totals)
        return PairwiseMetric(totals, self.finish)

    def seconds(self, pairs: float) -> float:
        """What NumPy takes for so many keys."""
        return 1.2e-9 * pairs * sum(2 + total.points.shape[1] for total in self.totals)

    def keys(self, others: "PairwiseMetric") -> Array:
        """The key of each of these samples with each of the others, by NumPy."""
        with np.errstate(all="ignore"):
            totals = [a.between(b) for a, b in zip(self.totals, others.totals, strict=True)]
            return self.finish(FLOAT64, totals[0], totals[-1]) if self.finish else totals[0]


class Targets:
    """Samples that others are compared with, by kernels if `pairs` of keys in all repay that."""

    def __init__(self, samples: PairwiseMetric, pairs: float) -> None:
        self.packed = None
        if not samples.is_sparse and worth_compiling(samples.seconds(pairs)):
            from fuzzyrel.kernels.distances.pairs import Packed

            self.packed = Packed(samples)
        self.samples = samples if self.packed else samples.by_columns()

    def keys(
        self, rows: PairwiseMetric, columns: slice = slice(0, None), out: Array | None = None
    ) -> Array:
        """A matrix of keys. `columns` starts on a multiple of 32."""
        start, stop, _ = columns.indices(self.samples.size)
        if self.packed:
            return self.packed.keys(
                rows, start, np.empty((rows.size, stop - start)) if out is None else out
            )
        keys = rows.keys(self.samples.take(columns))
        if out is None:
            return keys
        out[...] = keys
        return out
