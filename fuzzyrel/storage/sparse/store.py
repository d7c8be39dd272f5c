"""Only the positive degrees, as compressed sparse rows of floats."""

import functools
import operator
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import Array, DegreeType, ErrorBound, Place, degree_type_of, read_degrees
from fuzzyrel.kernels.codegen.program import can_record
from fuzzyrel.kernels.graphs import spanning
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.storage.dense.store import DenseStore, suits_detours
from fuzzyrel.storage.memory import available_bytes, require_dense, require_memory
from fuzzyrel.storage.sparse import products as sparse_products
from fuzzyrel.storage.store import Entries, Excess, Pointwise, Selection, Store
from fuzzyrel.storage.tree import tree_store

# The dense kernels do this many terms in the time of one sparse term.
DENSE_ADVANTAGE = 100
# A closure that holds this share of all pairs is quicker found as a dense one.
DENSE_FILL = 0.05
SMALL_SIZE = 256


class SparseStore(Store):
    name = "sparse"
    priority = 1
    prefers_pairs = True
    _symmetric: bool | None = None

    def __init__(self, matrix: Any) -> None:
        """Take a CSR array with sorted, distinct columns and no stored zeros."""
        self.matrix = matrix
        self.shape = (int(matrix.shape[0]), int(matrix.shape[1]))
        self.degree_type = degree_type_of(matrix.data)

    def __reduce__(self) -> tuple[type, tuple[Any]]:
        return SparseStore, (self.matrix,)

    @classmethod
    def from_scipy(cls, given: Any, place: Place) -> "SparseStore":
        """A checked copy. Repeated entries add up, as SciPy defines."""
        rows = f"the index of {given.shape[0]:,} rows"
        require_memory(16 * given.shape[0], rows, "number only the objects that occur")
        matrix = given.copy()
        if hasattr(matrix, "check_format"):  # SciPy's conversions and our kernels trust each index.
            matrix.check_format(full_check=True)
        matrix = sparse.csr_array(matrix)
        matrix.has_sorted_indices = matrix.has_canonical_format = False
        matrix.sum_duplicates()

        def entry(index: tuple[int, ...]) -> str:
            row = np.searchsorted(matrix.indptr, index[0], side="right") - 1
            return place((int(row), int(matrix.indices[index[0]])))

        return cls._with_degrees(matrix, read_degrees(matrix.data, entry))

    @classmethod
    def from_entries(cls, entries: Entries, shape: tuple[int, int]) -> "SparseStore":
        """From distinct places in any order."""
        index = np.int32 if max(*shape, len(entries.degrees)) < 2**31 else np.int64
        places = entries.rows.astype(index, copy=False), entries.columns.astype(index, copy=False)
        matrix = sparse.csr_array((entries.degrees, places), shape=shape)
        matrix.eliminate_zeros()
        return cls(matrix)

    @classmethod
    def _with_degrees(cls, pattern: Any, degrees: Array) -> "SparseStore":
        matrix = sparse.csr_array((degrees, pattern.indices, pattern.indptr), shape=pattern.shape)
        if not degrees.all():
            matrix = matrix.copy()
            matrix.eliminate_zeros()
        return cls(matrix)

    def dense(self) -> Array:
        require_dense(self.shape, self.degree_type.dtype.itemsize)
        return self.matrix.toarray()  # type: ignore[no-any-return]

    def to_scipy(self) -> Any:
        return self.matrix.copy()

    def entries(self) -> Entries:
        matrix = self.matrix
        rows = np.repeat(
            np.arange(self.shape[0], dtype=matrix.indices.dtype), np.diff(matrix.indptr)
        )
        return Entries(rows, matrix.indices, matrix.data)

    def take(self, rows: Array, columns: Array) -> Array:
        rows, columns = np.broadcast_arrays(rows, columns)
        if not rows.size:
            return self.degree_type.full(rows.shape, 0)
        return np.reshape(self.matrix[rows.flatten(), columns.flatten()], rows.shape)

    def diagonal(self) -> Array:
        return self.matrix.diagonal()  # type: ignore[no-any-return]

    def count_pairs(self) -> int:
        return int(self.matrix.nnz)

    def block_maxima(self, rows: Array, columns: Array, tops: Array, lefts: Array) -> Array:
        entries, maxima = self.entries(), np.zeros((len(tops), len(lefts)))
        places = tuple(
            np.searchsorted(starts, np.argsort(order)[positions], "right") - 1
            for starts, order, positions in (
                (tops, rows, entries.rows),
                (lefts, columns, entries.columns),
            )
        )
        np.maximum.at(maxima, places, entries.degrees)
        return maxima

    def distinct(self) -> Array:
        return np.unique(self.matrix.data)

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        part = self.matrix[rows, :]
        if not (isinstance(columns, slice) and columns == slice(None)):
            part = part[:, columns]
            part.sort_indices()
        return SparseStore(part)

    def transpose(self) -> Store:
        return self if self._symmetric else SparseStore(self.matrix.T.tocsr())

    def is_symmetric(self) -> bool:
        if self._symmetric is None:
            if worth_compiling(self.matrix.nnz * 3e-8, "sparse symmetry"):
                from fuzzyrel.kernels.products.sparse import is_symmetric

                self._symmetric = is_symmetric(sparse_products.rows_of(self.matrix))
            else:
                self._symmetric = not (self.matrix != self.matrix.T).nnz
        return self._symmetric

    constant = DenseStore.constant

    def converted(self, degree_type: DegreeType) -> Store:
        if not degree_type.is_float:
            return DenseStore(self.dense()).converted(degree_type)
        return self._with_degrees(self.matrix, degree_type.convert(self.matrix.data))

    def row_maxima(self) -> Array:
        maxima, starts = self.degree_type.full(self.shape[:1], 0), self.matrix.indptr
        filled = np.flatnonzero(np.diff(starts))
        maxima[filled] = np.maximum.reduceat(self.matrix.data, starts[filled])
        return maxima

    def with_diagonal(self, degree: int) -> Store:
        if not degree:
            rows, columns, degrees = self.entries()
            return self._with_degrees(self.matrix, degrees * (rows != columns))
        ones = sparse.eye_array(self.shape[0], dtype=self.degree_type.dtype, format="csr")
        return SparseStore(self.matrix.maximum(ones))

    def ultrametric(self) -> spanning.Ultrametric:
        rows, columns, degrees = self.entries()
        upper = np.flatnonzero(rows < columns)
        return spanning.edge_ultrametric(self.shape[0], rows[upper], columns[upper], degrees[upper])

    def closure(self, connective: Connective) -> Store:
        if connective.is_order_only and self.is_symmetric():
            return tree_store(self.ultrametric(), self.diagonal())
        return self.reachable(np.arange(self.shape[0]), connective)

    def reachable(self, sources: Array, connective: Connective) -> Store:
        n = self.shape[0]
        if n > SMALL_SIZE and len(sources) and can_record(connective):
            few = len(sources) <= 8
            fill = 0 if few else sparse_products.closure_fill(self.matrix, sources, connective)
            if fill * len(sources) < DENSE_FILL * n or not _fits(self.shape):
                return SparseStore(sparse_products.closure_rows(self.matrix, sources, connective))
        return DenseStore(self.dense()).reachable(sources, connective)

    def closure_at_pairs(self, connective: Connective, error_bound: ErrorBound) -> Store:
        n = self.shape[0]
        is_spanned = connective.is_order_only and self.is_symmetric()
        is_full = not suits_detours(self.matrix.nnz, n) and _fits(self.shape)
        if is_spanned or is_full or not can_record(connective):
            whole = self if is_spanned else DenseStore(self.dense())
            degrees = whole.closure(connective).take(*self.entries()[:2])
        else:
            degrees = sparse_products.best_detours(
                self.matrix, self.is_symmetric(), connective, error_bound
            )
        return self._with_degrees(self.matrix, degrees)

    def product_bands(self, other: Store) -> Iterator[slice]:
        if not isinstance(other, SparseStore):
            yield from super().product_bands(other)
            return
        total = np.cumsum(sparse_products.terms_by_row(self.matrix, other.matrix))
        start, terms = 0, 1 << 16
        while start < len(total):
            stop = max(int(np.searchsorted(total, total[start] + terms)), start + 1)
            yield slice(start, stop)
            start, terms = stop, min(4 * terms, 1 << 24)

    @classmethod
    def product(cls, a: Store, b: Store, connective: Connective) -> Store:
        if not connective.skips_zeros:
            return DenseStore.product(a, b, connective)
        left, right = (x.matrix if isinstance(x, SparseStore) else x.to_scipy() for x in (a, b))
        work, shape = sparse_products.terms_by_row(left, right), (a.shape[0], b.shape[1])
        triples = a.shape[0] * a.shape[1] * b.shape[1]
        held = a.shape[1] * sum(shape) + shape[0] * shape[1]
        if int(work.sum()) > triples / DENSE_ADVANTAGE + held and _fits(a.shape, b.shape, shape):
            return DenseStore.product(a, b, connective)
        return cls(sparse_products.product(left, right, work, connective))

    @classmethod
    def pointwise(cls, operation: Pointwise, stores: Sequence[Store]) -> Store:
        matrices = [store.matrix for store in stores if isinstance(store, SparseStore)]
        if len(matrices) == len(stores):
            pattern, columns = _aligned(matrices)
            # The last place stands for all those where every operand is zero.
            zero = stores[0].degree_type.full(
                (int(pattern.nnz < np.prod(pattern.shape, dtype=float)),), 0
            )
            degrees = operation.function(*(np.append(column, zero) for column in columns))
            if degrees.dtype != object and not degrees[pattern.nnz :].any():
                return cls._with_degrees(pattern, degrees[: pattern.nnz])
        require_dense(stores[0].shape, (1 + len(matrices)) * stores[0].degree_type.dtype.itemsize)
        return DenseStore.pointwise(operation, stores)

    @classmethod
    def exceeding(cls, a: Store, b: Store | None, error_bound: ErrorBound) -> Iterator[Excess]:
        if not isinstance(a, SparseStore):
            yield from DenseStore.exceeding(a, b, error_bound)
            return
        entries = a.entries()
        for start in range(0, len(entries.rows), 1 << 20):
            part = Entries(*(each[start : start + (1 << 20)] for each in entries))
            right = np.zeros_like(part.degrees) if b is None else b.take(part.rows, part.columns)
            yield Excess.among(part, right, a.degree_type, error_bound)


def _fits(*shapes: tuple[int, int]) -> bool:
    """Whether dense matrices of these shapes fit with room to work in."""
    size = 8 * sum(rows * columns for rows, columns in shapes)
    return size < 1e7 or 4 * size < available_bytes()


def _same_places(a: Any, b: Any) -> bool:
    return a is b or (np.array_equal(a.indptr, b.indptr) and np.array_equal(a.indices, b.indices))


def _aligned(matrices: Sequence[Any]) -> tuple[Any, list[Array]]:
    """The places where any matrix is positive, and each one's degrees there."""
    if all(_same_places(matrices[0], matrix) for matrix in matrices[1:]):
        return matrices[0], [matrix.data for matrix in matrices]
    # SciPy's sum merges two patterns in one pass, and imaginary parts keep the terms apart.
    if len(matrices) == 2:
        both = matrices[0] + 1j * matrices[1]
        return both, [both.data.real, both.data.imag]
    pattern = functools.reduce(operator.add, matrices)
    return pattern, [(matrix + 1j * pattern).data.real for matrix in matrices]
