"""The similarity relation of some samples: dense, sparse or lazy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import FLOAT64, Array, as_written, degree_type_of, read_level, read_numbers
from fuzzyrel.extension import wrap
from fuzzyrel.kernels.distances.metric import Targets
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.operands.operand import assemble
from fuzzyrel.remedies import Advice
from fuzzyrel.samples import neighbours
from fuzzyrel.samples.measures import Measure, fit_measure
from fuzzyrel.samples.reading import Samples, read_samples, whole_number
from fuzzyrel.storage import Store

Method = str | Callable[[Array, Array], Any]
# A user's function may leave [0, 1], or differ from itself the other way round, by this much.
FORGIVEN_IN_FUNCTION = 1e-9
# The most rows in a block of a lazy similarity.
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

    `method` names a similarity, or is a symmetric function of two rows, which is called both ways
    round. `c` is the constant of the similarities that are made from a distance.

    The result is sparse with `neighbors` or `threshold`. `neighbors=k` keeps a pair if either
    sample is among the other's k nearest; of samples that are equally near, the earlier rows are
    taken. `threshold=a` keeps the pairs of the cut at a. Otherwise the result is lazy for a Dask
    array of samples. It takes O(n²m) time for n samples of m columns. SciPy sparse samples are
    filled in only for the correlations, "exponential" and a function of your own.

    >>> print(similarity([[0], [1], [4]], "euclidean"))
          0     1     2
    0     1  0.75     0
    1  0.75     1  0.25
    2     0  0.25     1
    """
    table = read_samples(samples, keep_sparse=True)
    size, is_lazy = len(table.labels), storage.is_dask_array(samples)
    measure = measure_for(table.copy() if is_lazy else table, method, c)
    measure.require_valid_c()
    if neighbors is not None or threshold is not None:
        count = None if neighbors is None else whole_number(neighbors, "neighbors")
        level = read_level(0.0 if threshold is None else threshold, "the threshold")
        error_bound = measure.error_bound.join(degree_type_of(level).error_bound)
        least = float(error_bound.cut_bound(FLOAT64, FLOAT64.convert(level)))
        return as_relation(neighbours.sparse_store(measure, count, least), table, measure)
    if is_lazy:
        return as_relation(_lazy_store(measure, size, samples.chunks[0]), table, measure)
    return as_relation(dense_store(measure, size), table, measure)


class OwnMeasure:
    """A user's function of two rows, which is only asked about distinct samples."""

    c, error_bound = None, FLOAT64.error_bound

    def __init__(self, samples: Samples, function: Callable[[Array, Array], Any]) -> None:
        self.size, self._function = len(samples.labels), function
        self._labels = samples.labels.items
        self._rows = list(FLOAT64.export(np.ascontiguousarray(samples.dense().values)))

    def require_valid_c(self) -> None:
        """Do nothing, since a user's function has no c."""

    def degrees(self, i: int, others: Array, *, checked: bool = True) -> Array:
        """Return the degrees of sample i with some others.

        The earlier sample of a pair is the function's first argument, so the degrees are exactly
        symmetric. If `checked`, the function must give the same the other way round.
        """
        firsts, seconds = np.minimum(i, others), np.maximum(i, others)
        there, tolerance = self._call(firsts, seconds)
        if checked:
            back, _ = self._call(seconds, firsts)
            if (differs := abs(there - back) > tolerance).any():
                at = int(differs.argmax())
                raise ValueError(
                    f"a similarity must be symmetric, but it is {there[at]} for the samples "
                    f"({self._labels[firsts[at]]}, {self._labels[seconds[at]]}) and {back[at]} the "
                    "other way round; for a function f, use lambda x, y: (f(x, y) + f(y, x)) / 2"
                )
        return there

    def _call(self, xs: Array, ys: Array) -> tuple[Array, float]:
        """Return the function's degrees for some pairs, and the rounding error forgiven in them."""

        def place(index: tuple[int, ...]) -> str:
            pair = f"({self._labels[xs[index[0]]]}, {self._labels[ys[index[0]]]})"
            return f"the similarity of the samples {pair}"

        rows, pairs = self._rows, zip(xs.tolist(), ys.tolist(), strict=True)
        values = read_numbers([self._function(rows[x], rows[y]) for x, y in pairs], place)
        if values.ndim != 1:
            raise ValueError(f"{place((0,))} has the shape {values.shape[1:]}; it must be a number")
        tolerance = max(FORGIVEN_IN_FUNCTION, degree_type_of(values).error_bound.relative)
        values = as_written(values) if values.dtype == np.float32 else values.astype(float)
        valid = abs(values - 0.5) <= 0.5 + tolerance
        if not valid.all():
            index = int(valid.argmin())
            raise ValueError(
                f"{place((index,))} is {values[index]}; degrees lie in [0, 1]. For a distance d "
                "return 1 / (1 + d), and for a correlation r return (1 + r) / 2"
            )
        return np.asarray(values.clip(0, 1) + 0.0), tolerance


def measure_for(samples: Samples, method: Method, c: Any) -> Measure | OwnMeasure:
    if not callable(method):
        return fit_measure(samples, method, c)
    if c is not None:
        raise ValueError(f"c = {c!r} has no meaning for your own similarity function")
    return OwnMeasure(samples, method)


def as_relation(store: Store, samples: Samples, measure: Measure | OwnMeasure) -> FuzzyRelation:
    return wrap(assemble(store, samples.labels, samples.labels, None, measure.error_bound))


def dense_store(measure: Measure | OwnMeasure, size: int) -> Store:
    storage.require_memory(
        8 * size * size,
        f"the dense similarity of {size:,} samples",
        Advice(
            "no_dense_similarity",
            "keep it sparse with neighbors= or threshold=, or use PartitionTree.from_samples",
        ),
    )
    return storage.from_array(_block(measure, range(size), range(size)), FLOAT64)


def _block(measure: Measure | OwnMeasure, rows: range, columns: range) -> Array:
    out = np.empty((len(rows), len(columns)))
    if isinstance(measure, Measure):
        own = measure.pairing.take(slice(rows.start, rows.stop))
        targets = Targets(measure.pairing.take(slice(columns.start, columns.stop)), out.size)

        def band(part: slice) -> None:
            out[part] = measure.degrees(targets.keys(own.take(part), out=out[part]))

        in_bands(band, out.shape, 4 if own.is_sparse else 1)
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

    step = min(LARGEST_BLOCK, max(chunks)) if sum(chunks) == size else LARGEST_BLOCK
    parts = [range(start, min(start + step, size)) for start in range(0, size, step)]
    shared = dask.delayed(measure, traverse=False)
    return storage.from_symmetric_blocks(
        lambda i, j: dask.delayed(_block)(shared, parts[i], parts[j]), list(map(len, parts))
    )
