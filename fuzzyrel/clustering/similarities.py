"""The similarity relation of some samples: dense, sparse or lazy."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel import storage
from fuzzyrel.clustering import neighbours
from fuzzyrel.clustering.measures import Measure, fit_measure
from fuzzyrel.clustering.samples import Samples, read_samples, whole_number
from fuzzyrel.degrees import FLOAT64, Array, read_level, read_numbers
from fuzzyrel.kernels.pairing import Targets
from fuzzyrel.kernels.threads import in_bands
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.operands import assemble
from fuzzyrel.storage import DenseStore, Store

Method = str | Callable[[Array, Array], Any]
# A user's function is tried both ways round on the pairs of this many samples.
PROBED_SAMPLES = 10
LARGEST_BLOCK = 4096


def similarity(
    samples: Any,
    method: Method = "euclidean",
    *,
    c: float | None = None,
    neighbors: int | None = None,
    threshold: float | None = None,
) -> FuzzyRelation:
    """How alike each two samples are: a reflexive, symmetric relation.

    `method` names a similarity, or is a symmetric function of two rows. `c` is the constant of
    those made from a distance. The result is sparse with `neighbors`, which keeps a pair if either
    sample is among the other's so many nearest, or with `threshold`, which keeps the pairs that
    reach it. It is lazy for a Dask array of samples. O(n²m) time for n samples of m columns.

    >>> print(similarity([[0], [1], [4]], "euclidean"))
          0     1     2
    0     1  0.75     0
    1  0.75     1  0.25
    2     0  0.25     1
    """
    table = read_samples(samples)
    measure = measure_for(table, method, c)
    measure.require_valid_c()
    if neighbors is not None or threshold is not None:
        count = None if neighbors is None else whole_number(neighbors, "neighbors")
        least = 0.0 if threshold is None else float(read_level(threshold, "the threshold"))
        return as_relation(neighbours.sparse_store(measure, count, least), table, measure)
    if storage.is_dask_array(samples):
        return as_relation(
            _lazy_store(measure, len(table.values), samples.chunks[0]), table, measure
        )
    return as_relation(dense_store(measure, len(table.values)), table, measure)


class OwnMeasure:
    """A user's function of two rows, which is only asked about distinct samples."""

    c, noise = None, FLOAT64.noise

    def __init__(self, samples: Samples, function: Callable[[Array, Array], Any]) -> None:
        self.size, self._labels, self._function = (
            len(samples.values),
            samples.labels.items,
            function,
        )
        self._rows = list(FLOAT64.export(np.ascontiguousarray(samples.values)))
        for i, j in itertools.combinations(range(min(self.size, PROBED_SAMPLES)), 2):
            there, back = self.degrees(i, np.array([j]))[0], self.degrees(j, np.array([i]))[0]
            if abs(there - back) > 1e-9:
                raise ValueError(
                    f"a similarity must be symmetric, but it is {there:g} for the samples "
                    f"({self._labels[i]}, {self._labels[j]}) and {back:g} the other way round"
                )

    def require_valid_c(self) -> None:
        """It has none."""

    def degrees(self, i: int, others: Array) -> Array:
        def place(index: tuple[int, ...]) -> str:
            pair = f"({self._labels[i]}, {self._labels[others[index[0]]]})"
            return f"the similarity of the samples {pair}"

        values = read_numbers([self._function(self._rows[i], self._rows[j]) for j in others], place)
        if values.ndim != 1:
            raise ValueError(f"{place((0,))} has the shape {values.shape[1:]}; it must be a number")
        values = values.astype(float)
        valid = abs(values - 0.5) <= 0.5 + 1e-12
        if not valid.all():
            index = int(valid.argmin())
            raise ValueError(f"{place((index,))} is {values[index]}; degrees lie in [0, 1]")
        return np.asarray(values.clip(0, 1) + 0.0)


def measure_for(samples: Samples, method: Method, c: Any) -> Measure | OwnMeasure:
    if not callable(method):
        return fit_measure(samples, method, c)
    if c is not None:
        raise ValueError(f"c = {c!r} has no meaning for your own similarity function")
    return OwnMeasure(samples, method)


def as_relation(store: Store, samples: Samples, measure: Measure | OwnMeasure) -> FuzzyRelation:
    return FuzzyRelation._of(assemble(store, samples.labels, samples.labels, None, measure.noise))


def dense_store(measure: Measure | OwnMeasure, size: int) -> Store:
    storage.require_memory(
        8 * size * size,
        f"the dense similarity of {size:,} samples",
        "keep it sparse with neighbors= or threshold=, or use PartitionTree.from_samples",
    )
    return DenseStore(_block(measure, range(size), range(size)), FLOAT64)


def _block(measure: Measure | OwnMeasure, rows: range, columns: range) -> Array:
    out = np.empty((len(rows), len(columns)))
    if isinstance(measure, Measure):
        own = measure.pairing.take(slice(rows.start, rows.stop))
        targets = Targets(measure.pairing.take(slice(columns.start, columns.stop)), out.size)

        def band(part: slice) -> None:
            out[part] = measure.degrees(targets.keys(own.take(part), out=out[part]))

        in_bands(band, out.shape)
    else:
        for i, row in enumerate(rows):
            start = i + 1 if rows == columns else 0
            out[i, start:] = measure.degrees(row, np.array(columns[start:], int))
            out[i, :start] = out[:start, i] if start else []
    if rows == columns:
        np.fill_diagonal(out, 1)
    return out


def _lazy_store(measure: Measure | OwnMeasure, size: int, chunks: Any) -> Store:
    """In blocks of the samples' own chunks of rows, or of `LARGEST_BLOCK` if those are larger."""
    import dask

    from fuzzyrel.storage.blocked import BlockedStore

    step = min(LARGEST_BLOCK, max(chunks)) if sum(chunks) == size else LARGEST_BLOCK
    parts = [range(start, min(start + step, size)) for start in range(0, size, step)]
    shared = dask.delayed(measure, traverse=False)
    return BlockedStore.generated(
        lambda i, j: dask.delayed(_block)(shared, parts[i], parts[j]), list(map(len, parts)), float
    )
