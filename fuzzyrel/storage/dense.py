"""Every degree in one NumPy array."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from fuzzyrel.degrees import EXACT, FLOAT32, FLOAT64, NO_NOISE, Algebra, Array, Noise, algebra_of
from fuzzyrel.kernels import layout, spanning
from fuzzyrel.kernels.threads import BAND_ENTRIES, in_bands
from fuzzyrel.storage import floats, generic
from fuzzyrel.storage.memory import require_dense
from fuzzyrel.storage.store import Excess, Pointwise, Selection, Store, exceeding
from fuzzyrel.tnorms import MIN, Connective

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
    _symmetric: bool | None = None

    def __init__(self, array: Array, algebra: Algebra | None = None) -> None:
        self.array = array
        self.shape = array.shape
        self.algebra = algebra or algebra_of(array)

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return DenseStore, (self.array,)

    def dense(self) -> Array:
        return self.array

    def take(self, rows: Array, columns: Array) -> Array:
        return self.array[rows, columns]

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return DenseStore(self.array[rows, columns], self.algebra)
        return DenseStore(self.array[rows[:, None], columns], self.algebra)

    def transpose(self) -> Store:
        return self if self._symmetric else DenseStore(self.array.T, self.algebra)

    def is_symmetric(self) -> bool:
        if self._symmetric is None:
            self._symmetric = not self.algebra.symbolic and layout.is_symmetric(self.array)
        return self._symmetric

    def is_closed_and_symmetric(self) -> bool:
        if self.shape[0] < 100 or not self.is_symmetric():
            return False
        return not any(exceeding(self.closure(Connective(MIN)), self, NO_NOISE))

    def constant(self, degree: int) -> Store:
        return DenseStore(np.broadcast_to(self.algebra.full((), degree), self.shape), self.algebra)

    def converted(self, algebra: Algebra) -> Store:
        return DenseStore(algebra.convert(self.array), algebra)

    def row_maxima(self) -> Array:
        if not self.shape[1]:
            return self.algebra.full(self.shape[:1], 0)
        return self.algebra.maximum.reduce(self.array, axis=1)  # type: ignore[no-any-return]

    def with_diagonal(self, degree: int) -> Store:
        array = self.array.copy(order="K")
        array[np.diag_indices(len(array))] = self.algebra.full(self.shape[:1], degree)
        return DenseStore(array, self.algebra)

    def distinct(self) -> Array:
        if self.algebra is not EXACT:
            return np.unique(self.array)
        (ranks,), restore = generic.by_rank(self.array)
        return restore(np.unique(ranks))

    def chain(self) -> spanning.Chain:
        if self.algebra is not EXACT:
            return spanning.dense_chain(self.array)
        (ranks,), restore = generic.by_rank(self.array)
        order, links = spanning.dense_chain(ranks)
        return spanning.Chain(order, restore(links))

    def closure(self, connective: Connective) -> Store:
        algebra, n = self.algebra, self.shape[0]
        if connective.selects and algebra is EXACT and n > 4:
            (ranks,), restore = generic.by_rank(self.array)
            return DenseStore(restore(DenseStore(ranks).closure(connective).dense()), EXACT)
        if connective.selects and algebra.rounds and n >= LEAST_TREE_SIZE and self.is_symmetric():
            from fuzzyrel.storage.tree import tree_store

            return tree_store(self.chain(), self.diagonal())
        require_dense(self.shape, self.array.itemsize, "closure")
        if algebra.rounds:
            return DenseStore(floats.closure(self.array, connective), algebra)
        return DenseStore(generic.closure(algebra, self.array, connective), algebra)

    def closure_at_pairs(self, connective: Connective, noise: Noise) -> Store:
        n = self.shape[0]
        if (
            self.algebra.rounds
            and not connective.selects
            and suits_detours(np.count_nonzero(self.array), n)
        ):
            from fuzzyrel.storage.sparse import SparseStore

            return SparseStore(self.to_scipy()).closure_at_pairs(connective, noise)
        return self.closure(connective)

    def reachable(self, sources: Array, connective: Connective) -> Store:
        if self.algebra.symbolic or len(sources) > 2 + self.shape[0] // 200:
            return super().reachable(sources, connective)
        algebra = FLOAT64 if self.algebra is FLOAT32 else self.algebra
        array = self.converted(algebra).dense() if algebra is not self.algebra else self.array
        rows = generic.reachable(algebra, array, sources, connective)
        return DenseStore(rows.astype(self.array.dtype), self.algebra)

    @classmethod
    def product(cls, a: Store, b: Store, connective: Connective) -> Store:
        algebra, (rows, depth), columns = a.algebra, a.shape, b.shape[1]
        triples = rows * depth * columns
        if 0 < triples <= TINY_TRIPLES and algebra.rounds:
            return DenseStore(generic.product(algebra, a.dense(), b.dense(), connective), algebra)
        require_dense((rows, columns), algebra.dtype.itemsize, "product")
        left = a.dense()
        right = left if b is a else b.dense()
        if (
            connective.selects
            and algebra is EXACT
            and triples > 64
            and not connective.noise.absolute
        ):
            ranks, restore = generic.by_rank(left, right)
            result = cls.product(DenseStore(ranks[0]), DenseStore(ranks[1]), connective)
            return DenseStore(restore(result.dense()), EXACT)
        if algebra.rounds:
            return DenseStore(floats.product(left, right, connective), algebra)
        return DenseStore(generic.product(algebra, left, right, connective), algebra)

    @classmethod
    def pointwise(cls, operation: Pointwise, stores: Sequence[Store]) -> Store:
        algebra, shape = stores[0].algebra, stores[0].shape
        require_dense(shape, algebra.dtype.itemsize)
        arrays = [store.dense() for store in stores]
        if operation.whole:
            return DenseStore(operation.function(*arrays))
        if not algebra.rounds or arrays[0].size <= 4 * BAND_ENTRIES:
            return DenseStore(operation.function(*arrays), algebra)
        flipped = all(array.flags.f_contiguous for array in arrays)
        arrays = [array.T if flipped else array for array in arrays]
        out = np.empty(arrays[0].shape, algebra.dtype)

        def band(rows: slice) -> None:
            out[rows] = operation.function(*(array[rows] for array in arrays))

        in_bands(band, out.shape)
        return DenseStore(out.T if flipped else out, algebra)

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
    def exceeding(cls, a: Store, b: Store | None, noise: Noise) -> Iterator[Excess]:
        height = max(1, BAND_ENTRIES // max(a.shape[1], 1))
        for top in range(0, a.shape[0], height):
            band = slice(top, top + height), slice(None)
            left = a.restrict(*band).dense()
            right = a.algebra.full(left.shape, 0) if b is None else b.restrict(*band).dense()
            if (left > right).any():
                above = left > noise.ceiling(a.algebra, right)
                rows, columns = np.nonzero(above)
                yield Excess(rows + top, columns, left[above], right[above])
