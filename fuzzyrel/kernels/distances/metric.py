"""Samples together with the way to compare them, and the choice of NumPy or kernels for that."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from fuzzyrel.connectives import Formula
from fuzzyrel.degrees import FLOAT64, Array
from fuzzyrel.kernels.distances.sparse_rows import SparseRows, scrambled
from fuzzyrel.kernels.distances.totals import Total, absolute_gap, squared_gap
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.tuning import samples as tuning

# On every processor, this is a multiple of the number of samples in a panel of `pairs.Packed`.
PANEL_MULTIPLE = 32


class Edges(NamedTuple):
    """Pairs of samples xs[i] and ys[i], each with its reduced distance or its degree."""

    xs: Array
    ys: Array
    weights: Array

    @classmethod
    def joined(cls, parts: Iterable[Sequence[Array]]) -> "Edges":
        """Concatenate several lists of edges."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class PairwiseMetric(NamedTuple):
    """Some samples, and the formula for the reduced distance of two.

    With one total and no `finish`, that total is the reduced distance. Otherwise it is `finish` of
    the first total and the last, as for a ratio of two sums.
    """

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
        """Whether the reduced distance grows with each column's gap, so that boxes bound it."""
        return self.finish is None and self.totals[0].term in (squared_gap, absolute_gap)

    @property
    def suits_kd_tree(self) -> bool:
        """Whether a k-d tree can hold the samples, and has few enough columns to prune well."""
        least = tuning.SAMPLES_PER_CORNER << self.totals[0].points.shape[1]
        return self.size >= least and self.is_distance and not self.is_sparse

    def take(self, rows: Array | slice) -> "PairwiseMetric":
        """Return some of the samples, to be compared in the same way."""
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
        points = [total.points for total in self.totals]
        tables = [each.matrix if isinstance(each, SparseRows) else each for each in points]
        return np.asarray(sum((table[xs] != table[ys]).sum(axis=1) for table in tables) == 0)

    def by_columns(self) -> "PairwiseMetric":
        """Return the samples laid out so that NumPy compares others without a copy."""
        if self.is_sparse:
            return self
        totals = tuple(t._replace(points=np.asfortranarray(t.points)) for t in self.totals)
        return PairwiseMetric(totals, self.finish)

    def seconds(self, pairs: float) -> float:
        """Estimate the time that NumPy takes to compare so many pairs."""
        terms = sum(2 + total.points.shape[1] for total in self.totals)
        return float(tuning.TERM_SECONDS * pairs * terms)

    def rdist(self, others: "PairwiseMetric") -> Array:
        """Return the reduced distances from these samples to the others, by NumPy."""
        with np.errstate(all="ignore"):
            totals = [a.between(b) for a, b in zip(self.totals, others.totals, strict=True)]
            return self.finish(FLOAT64, totals[0], totals[-1]) if self.finish else totals[0]


class Targets:
    """Samples that others are compared with, again and again.

    `pairs` is the number of pairs that will be compared in all. If that repays the kernels, the
    samples are laid out for them in `packed`, and otherwise for NumPy.
    """

    def __init__(self, samples: PairwiseMetric, pairs: float) -> None:
        self.packed = None
        if not samples.is_sparse and worth_compiling(samples.seconds(pairs)):
            from fuzzyrel.kernels.distances.pairs import Packed  # It loads Numba.

            self.packed = Packed(samples)
        self.samples = samples if self.packed else samples.by_columns()

    def rdist(
        self, rows: PairwiseMetric, columns: slice = slice(0, None), out: Array | None = None
    ) -> Array:
        """Return the reduced distances of `rows` to a range of these samples, in `out` if given.

        `columns` must start on a multiple of `PANEL_MULTIPLE`.
        """
        start, stop, _ = columns.indices(self.samples.size)
        if self.packed:
            return self.packed.rdist(
                rows, start, np.empty((rows.size, stop - start)) if out is None else out
            )
        rdist = rows.rdist(self.samples.take(columns))
        if out is None:
            return rdist
        out[...] = rdist
        return out
