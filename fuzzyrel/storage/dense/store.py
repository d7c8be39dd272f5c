"""Every degree in one NumPy array."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from fuzzyrel.connectives import MIN, Connective
from fuzzyrel.degrees import (
    EXACT,
    FLOAT32,
    FLOAT64,
    NO_ERROR,
    Array,
    DegreeType,
    ErrorBound,
    degree_type_of,
)
from fuzzyrel.kernels.arrays import layout
from fuzzyrel.kernels.graphs import spanning
from fuzzyrel.kernels.runtime.threads import BAND_ENTRIES, in_bands
from fuzzyrel.storage.dense import floats, generic
from fuzzyrel.storage.memory import require_dense
from fuzzyrel.storage.store import Excess, Pointwise, Selection, Store, exceeding

# Up to here, a product is over before another method could be chosen.
TINY_TRIPLES = 4096
# From this many objects on, a symmetric min closure is found from a spanning tree.
LEAST_TREE_SIZE = 33


def suits_detours(pairs: Any, n: int) -> bool:
    """Whether a search for each pair is quicker than the dense closure, by their nanoseconds."""
    return bool(n > 300 and 600 * pairs < n * n * (15 + n / 100))


class DenseStore(Store):
    name = "dense"
    priority = 0
    holds_array = True
    _symmetric: bool | None = None

    def __init__(self, array: Array, degree_type: DegreeType | None = None) -> None:
        self.array = array
        self.shape = array.shape
        self.degree_type = degree_type or degree_type_of(array)

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return DenseStore, (self.array,)

    def dense(self) -> Array:
        return self.array

    def take(self, rows: Array, columns: Array) -> Array:
        return self.array[rows, columns]

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return DenseStore(self.array[rows, columns], self.degree_type)
        return DenseStore(self.array[rows[:, None], columns], self.degree_type)

    def transpose(self) -> Store:
        return self if self._symmetric else DenseStore(self.array.T, self.degree_type)

    def is_symmetric(self) -> bool:
        if self._symmetric is None:
            self._symmetric = not self.degree_type.symbolic and layout.is_symmetric(self.array)
        return self._symmetric

    def is_closed_and_symmetric(self) -> bool:
        if self.shape[0] < 100 or not self.is_symmetric():
            return False
        return not any(exceeding(self.closure(MIN.conjunction), self, NO_ERROR))

    def constant(self, degree: int) -> Store:
        return DenseStore(
            np.broadcast_to(self.degree_type.full((), degree), self.shape), self.degree_type
        )

    def converted(self, degree_type: DegreeType) -> Store:
        return DenseStore(degree_type.convert(self.array), degree_type)

    def row_maxima(self) -> Array:
        if not self.shape[1]:
            return self.degree_type.full(self.shape[:1], 0)
        return self.degree_type.maximum.reduce(self.array, axis=1)  # type: ignore[no-any-return]

    def with_diagonal(self, degree: int) -> Store:
        array = self.array.copy(order="K")
        array[np.diag_indices(len(array))] = self.degree_type.full(self.shape[:1], degree)
        return DenseStore(array, self.degree_type)

    def distinct(self) -> Array:
        if self.degree_type is not EXACT:
            return np.unique(self.array)
        (ranks,), restore = generic.by_rank(self.array)
        return restore(np.unique(ranks))

    def ultrametric(self) -> spanning.Ultrametric:
        if self.degree_type is not EXACT:
            return spanning.dense_ultrametric(self.array)
        (ranks,), restore = generic.by_rank(self.array)
        order, links = spanning.dense_ultrametric(ranks)
        return spanning.Ultrametric(order, restore(links))

    def closure(self, connective: Connective) -> Store:
        degree_type, n = self.degree_type, self.shape[0]
        if connective.is_order_only and degree_type is EXACT and n > 4:
            (ranks,), restore = generic.by_rank(self.array)
            return DenseStore(restore(DenseStore(ranks).closure(connective).dense()), EXACT)
        if (
            connective.is_order_only
            and degree_type.is_float
            and n >= LEAST_TREE_SIZE
            and self.is_symmetric()
        ):
            from fuzzyrel.storage.tree import tree_store

            return tree_store(self.ultrametric(), self.diagonal())
        require_dense(self.shape, self.array.itemsize, "closure")
        if degree_type.is_float:
            return DenseStore(floats.closure(self.array, connective), degree_type)
        return DenseStore(generic.closure(degree_type, self.array, connective), degree_type)

    def closure_at_pairs(self, connective: Connective, error_bound: ErrorBound) -> Store:
        n = self.shape[0]
        if (
            self.degree_type.is_float
            and not connective.is_order_only
            and suits_detours(np.count_nonzero(self.array), n)
        ):
            from fuzzyrel.storage.sparse.store import SparseStore

            return SparseStore(self.to_scipy()).closure_at_pairs(connective, error_bound)
        return self.closure(connective)

    def reachable(self, sources: Array, connective: Connective) -> Store:
        if self.degree_type.symbolic or len(sources) > 2 + self.shape[0] // 200:
            return super().reachable(sources, connective)
        degree_type = FLOAT64 if self.degree_type is FLOAT32 else self.degree_type
        array = (
            self.converted(degree_type).dense()
            if degree_type is not self.degree_type
            else self.array
        )
        rows = generic.reachable(degree_type, array, sources, connective)
        return DenseStore(rows.astype(self.array.dtype), self.degree_type)

    @classmethod
    def product(cls, a: Store, b: Store, connective: Connective) -> Store:
        degree_type, (rows, depth), columns = a.degree_type, a.shape, b.shape[1]
        triples = rows * depth * columns
        if 0 < triples <= TINY_TRIPLES and degree_type.is_float:
            return DenseStore(
                generic.product(degree_type, a.dense(), b.dense(), connective), degree_type
            )
        require_dense((rows, columns), degree_type.dtype.itemsize, "product")
        left = a.dense()
        right = left if b is a else b.dense()
        if (
            connective.is_order_only
            and degree_type is EXACT
            and triples > 64
            and not connective.error_bound.absolute
        ):
            ranks, restore = generic.by_rank(left, right)
            result = cls.product(DenseStore(ranks[0]), DenseStore(ranks[1]), connective)
            return DenseStore(restore(result.dense()), EXACT)
        if degree_type.is_float:
            return DenseStore(floats.product(left, right, connective), degree_type)
        return DenseStore(generic.product(degree_type, left, right, connective), degree_type)

    @classmethod
    def pointwise(cls, operation: Pointwise, stores: Sequence[Store]) -> Store:
        degree_type, shape = stores[0].degree_type, stores[0].shape
        require_dense(shape, degree_type.dtype.itemsize)
        arrays = [store.dense() for store in stores]
        if operation.whole:
            return DenseStore(operation.function(*arrays))
        if not degree_type.is_float or arrays[0].size <= 4 * BAND_ENTRIES:
            return DenseStore(operation.function(*arrays), degree_type)
        flipped = all(array.flags.f_contiguous for array in arrays)
        arrays = [array.T if flipped else array for array in arrays]
        out = np.empty(arrays[0].shape, degree_type.dtype)

        def band(rows: slice) -> None:
            out[rows] = operation.function(*(array[rows] for array in arrays))

        in_bands(band, out.shape)
        return DenseStore(out.T if flipped else out, degree_type)

    @classmethod
    def largest(cls, function: Callable[..., Array], stores: Sequence[Store]) -> float:
        arrays, found = [store.dense() for store in stores], 0.0
        if all(array.flags.f_contiguous for array in arrays):
            arrays = [array.T for array in arrays]
        # The first band is one row, since most relations reach 1 there already.
        height, width = arrays[0].shape
        top, step = 0, 1 if height * width > 256 else height
        while top < height and found < 1:
            values = function(*(array[top : top + step] for array in arrays))
            found = max(found, float(values.max(initial=0)))
            top, step = top + step, 1 + BAND_ENTRIES // max(width, 1)
        return found

    @classmethod
    def exceeding(cls, a: Store, b: Store | None, error_bound: ErrorBound) -> Iterator[Excess]:
        height = max(1, BAND_ENTRIES // max(a.shape[1], 1))
        for top in range(0, a.shape[0], height):
            band = slice(top, top + height), slice(None)
            left = a.restrict(*band).dense()
            right = a.degree_type.full(left.shape, 0) if b is None else b.restrict(*band).dense()
            if (left > right).any():
                above = left > error_bound.ceiling(a.degree_type, right)
                rows, columns = np.nonzero(above)
                yield Excess(rows + top, columns, left[above], right[above])
