"""Composition and closure of SciPy CSR arrays, within the memory that is available.

A result is refused only when a count of its pairs, or a lower bound on them, shows that it cannot
fit. One that may not fit is counted first, and then written into arrays of exactly its size.
"""

import itertools
import math
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import FLOAT32, FLOAT64, Array, ErrorBound, degree_type_of
from fuzzyrel.kernels.codegen.program import can_record
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.remedies import Advice
from fuzzyrel.storage import memory

if TYPE_CHECKING:
    from fuzzyrel.kernels.products.sparse import Rows

# Found in one pass, a product takes up to this many times its own size while its parts are joined.
WORKING_COPIES = 3
# The rows of a closure are kept while they are counted, until they take this share of the memory.
KEPT_SHARE = 1 / 8
# A product that is counted first is found in bands that take at most this share of the memory.
BAND_SHARE = 1 / 64
# The lower bound on a closure follows paths through at most this many objects, and through at
# most this share of the sources, which keeps it cheap beside the closure itself.
MOST_HUBS, HUB_SHARE = 1024, 1 / 64
# The paths through this many hubs are held at a time.
HUBS_AT_ONCE = 8
# Without kernels, this many terms of a product are listed and sorted at a time.
_TERMS_AT_ONCE = 1 << 20


def rows_of(matrix: Any) -> "Rows":
    from fuzzyrel.kernels.products.sparse import Rows

    return Rows(matrix.indptr, matrix.indices, matrix.data)


def terms_by_row(a: Any, b: Any) -> Array:
    """How many terms each row of a product has."""
    totals = np.concatenate([[0], np.cumsum(np.diff(b.indptr)[a.indices], dtype=np.int64)])
    terms: Array = np.diff(totals[a.indptr])
    return terms


def _bytes(pairs: int, like: Any) -> int:
    """The size of a CSR array with so many pairs, and with the columns and type of `like`."""
    return int(pairs * (like.dtype.itemsize + np.dtype(_index_type(pairs, *like.shape)).itemsize))


def _require_product(pairs: int, like: Any) -> None:
    memory.require_memory(
        _bytes(pairs, like),
        f"this composition fills in: with {pairs:,} pairs or more it",
        "compose some of its rows, with restrict, or cut the operands",
    )


def _require_closure(pairs: int, like: Any) -> None:
    memory.require_memory(
        _bytes(pairs, like),
        f"this closure fills in: with {pairs:,} pairs or more it",
        Advice(
            "smaller_relation",
            "ask for a few rows with reachable(R, sources), cut the relation first, or "
            "cluster R.symmetric_closure() with PartitionTree",
        ),
    )


def _strong(matrix: Any, tnorm: Connective) -> Any:
    """The entries x whose T(x, x) is positive, by a margin that rounding cannot undo.

    A t-norm is monotone, so it is positive for any two of them. Under min they are all entries.
    """
    is_strong = np.empty(matrix.nnz, bool)
    for start in range(0, matrix.nnz, _TERMS_AT_ONCE):
        part = slice(start, start + _TERMS_AT_ONCE)
        lowered = 0.999 * matrix.data[part].astype(float)
        is_strong[part] = tnorm.on(FLOAT64, lowered, lowered) > np.finfo(matrix.dtype).tiny
    if is_strong.all():
        return matrix
    strong = matrix.copy()
    strong.data *= is_strong
    strong.eliminate_zeros()
    return strong


def _index_type(*sizes: int) -> type[np.int32 | np.int64]:
    return np.int32 if max(sizes) < 2**31 else np.int64


def _starts(sizes: Array, index: type) -> Array:
    return np.append(0, np.cumsum(sizes)).astype(index)


def product(a: Any, b: Any, work: Array, tnorm: Connective) -> Any:
    """The composition, given `terms_by_row`."""
    most_pairs = int(np.minimum(work, b.shape[1]).sum())
    if memory.fits(WORKING_COPIES * _bytes(most_pairs, b)):
        return _product(a, b, work, tnorm)
    bands = list(_bands(work, b))
    strong = _strong(a, tnorm), _strong(b, tnorm)
    count = _meeting_pairs(*strong)
    if strong[0] is not a or strong[1] is not b:  # Only the degrees tell which pairs vanish.
        count = 0
        for band in bands:
            count += _product(a[band], b, work[band], tnorm).nnz
            _require_product(count, b)
    index = _index_type(count, len(work), b.shape[1])
    indptr, indices = np.zeros(len(work) + 1, index), np.empty(count, index)
    data = np.empty(count, a.dtype)
    for band in bands:
        part, start = _product(a[band], b, work[band], tnorm), indptr[band.start]
        indptr[band.start : band.stop + 1] = start + part.indptr.astype(index)
        indices[start : start + part.nnz], data[start : start + part.nnz] = part.indices, part.data
    return sparse.csr_array((data, indices, indptr), shape=(len(work), b.shape[1]))


def _bands(work: Array, b: Any) -> Iterator[slice]:
    """Slices of a product's rows that each take little memory, even if no two terms coincide."""
    pairs = max(int(BAND_SHARE * memory.usable_bytes()) // _bytes(1, b), 1)
    band_of_row = np.cumsum(np.minimum(work, b.shape[1])) // pairs
    starts = np.flatnonzero(np.diff(band_of_row, prepend=-1)).tolist()
    return itertools.starmap(slice, itertools.pairwise([*starts, len(work)]))


def _meeting_pairs(a: Any, b: Any) -> int:
    """Count the pairs of a product that have a term, and refuse it once they are too many."""
    from fuzzyrel.kernels.products.sparse import product_sizes

    # A row of the product is at least as long as the longest row of b that it meets.
    longest = np.maximum.reduceat(
        np.diff(b.indptr)[a.indices], a.indptr[:-1][np.diff(a.indptr) > 0]
    )
    _require_product(int(longest.sum(dtype=np.int64)), b)
    count, work = 0, terms_by_row(a, b)
    for band in _bands(work, b):
        count += int(product_sizes(rows_of(a[band]), rows_of(b), work[band], b.shape[1]).sum())
        _require_product(count, b)
    return count


def _product(a: Any, b: Any, work: Array, tnorm: Connective) -> Any:
    """A composition that is known to fit, by the quicker of two methods."""
    terms, shape = int(work.sum()), (a.shape[0], b.shape[1])
    if not (worth_compiling(terms * (60 + tnorm.cost) * 1e-9) and can_record(tnorm)):
        return _product_by_sorting(a, b, work, tnorm)
    if degree_type_of(a.data) is FLOAT32 and tnorm.needs_float64:
        narrowed = _product(a.astype(float), b.astype(float), work, tnorm).astype(np.float32)
        narrowed.eliminate_zeros()
        return narrowed
    from fuzzyrel.kernels.products import sparse as kernels

    sizes = kernels.product_sizes(rows_of(a), rows_of(b), work, shape[1])
    count = int(sizes.sum())
    index = _index_type(count, *shape)
    out = kernels.Rows(_starts(sizes, index), np.empty(count, index), np.empty(count, a.dtype))
    has_zeros = kernels.fill_product(rows_of(a), rows_of(b), out, work, shape[1], tnorm)
    result = sparse.csr_array(out[::-1], shape=shape)
    result.has_canonical_format = True
    if has_zeros:
        result.eliminate_zeros()
    return result


def _product_by_sorting(a: Any, b: Any, work: Array, tnorm: Connective) -> Any:
    """List every term, sort them by place, and keep the largest of each place."""
    if work.sum() > _TERMS_AT_ONCE and len(work) > 1:
        halves = slice(0, len(work) // 2), slice(len(work) // 2, None)
        parts = [_product_by_sorting(a[half], b, work[half], tnorm) for half in halves]
        return sparse.vstack(parts, format="csr")
    met = b[a.indices]
    degrees = tnorm.on(degree_type_of(a.data), np.repeat(a.data, np.diff(met.indptr)), met.data)
    places = np.repeat(np.arange(len(work)), work) * b.shape[1] + met.indices
    distinct, which = np.unique(places, return_inverse=True)
    best = np.zeros(len(distinct), a.dtype)
    np.maximum.at(best, which, degrees)
    result = sparse.csr_array(
        (best, np.divmod(distinct, max(b.shape[1], 1))), shape=(a.shape[0], b.shape[1])
    )
    result.eliminate_zeros()
    return result


class _Pieces:
    """Counts the rows of a closure as threads find them, and keeps them while they are few."""

    def __init__(self, a: Any, sources: Array, tnorm: Connective, most: float) -> None:
        self._a, self._sources, self._tnorm, self._most = a, sources, tnorm, most
        self.sizes, self.count = np.zeros(len(sources), np.int64), 0
        # The pieces by their first row, or None once they took too much memory.
        self.kept: dict[int, Rows] | None = {}
        self._usable: float | None = None
        self._lock = threading.Lock()

    def add(self, first: int, piece: "Rows") -> None:
        with self._lock:
            self.sizes[first : first + len(piece.indptr)] = piece.indptr
            self.count += len(piece.data)
            if self.count >= self._most:
                raise _TooFullError
            if self.kept is not None:
                self.kept[first] = piece
            if (size := _bytes(self.count, self._a)) > KEPT_SHARE * memory.UNCHECKED_BYTES:
                self._check_memory(size)

    def _check_memory(self, size: int) -> None:
        if self._usable is None:
            self._usable, row = memory.usable_bytes(), _bytes(self._a.shape[0], self._a)
            if WORKING_COPIES * HUBS_AT_ONCE * row < self._usable < len(self._sources) * row:
                _require_paths_through_hubs(self._a, self._sources, self._tnorm)
        if size > KEPT_SHARE * self._usable:
            self.kept = None
        if size > self._usable:
            _require_closure(self.count, self._a)


class _TooFullError(Exception):
    """Ends a search that has found as many pairs as its caller wants in sparse storage."""


def _require_paths_through_hubs(a: Any, sources: Array, tnorm: Connective) -> None:
    """Refuse a closure at once if the paths through a few objects already join too many pairs.

    Whatever reaches a hub strongly also reaches all that the hub reaches strongly. That is a lower
    bound for any choice of hubs, so the choice decides only how soon a refusal comes.
    """
    converse, least = a.T.tocsr(), np.zeros(a.shape[0], np.int64)
    passing = np.diff(a.indptr).astype(np.int64) * np.diff(converse.indptr)
    # The best connected object comes first. The others are spread over the whole relation.
    spread = np.random.default_rng(0).permutation(np.flatnonzero(passing))
    hubs = np.append(passing.argmax(), spread[: min(MOST_HUBS, int(HUB_SHARE * len(sources)))])
    for group in np.array_split(hubs, -(-len(hubs) // HUBS_AT_ONCE)):
        before, after = (_strong(closure_rows(each, group, tnorm), tnorm) for each in (converse, a))
        reached = np.diff(after.indptr).astype(np.int64)
        np.maximum.at(least, before.indices, np.repeat(reached, np.diff(before.indptr)))
        _require_closure(int(least[sources].sum()), a)


def closure_rows(a: Any, sources: Array, tnorm: Connective, most: float = math.inf) -> Any:
    """Rows of the closure, each by Dijkstra's method over the pairs that it reaches.

    The result is None if they hold `most` pairs or more; the search then ends at that many.
    """
    from fuzzyrel.kernels.graphs.searches import strongest_paths

    pieces = _Pieces(a, sources, tnorm, most)
    try:
        strongest_paths(rows_of(a), sources, tnorm, pieces.add)
    except _TooFullError:
        return None
    index = _index_type(pieces.count, a.shape[0])
    indptr = _starts(pieces.sizes, index)
    indices, data = np.empty(pieces.count, index), np.empty(pieces.count, a.dtype)

    def place(first: int, piece: "Rows") -> None:
        places = slice(indptr[first], indptr[first + len(piece.indptr)])
        indices[places], data[places] = piece.indices, piece.data

    if pieces.kept is None:
        strongest_paths(rows_of(a), sources, tnorm, place)
    while pieces.kept:
        place(*pieces.kept.popitem())
    result = sparse.csr_array((data, indices, indptr), shape=(len(sources), a.shape[1]))
    result.sort_indices()
    return result


def closure_fill(a: Any, sources: Array, tnorm: Connective) -> float:
    """The share of their pairs that some rows of the closure hold."""
    return float(closure_rows(a, sources, tnorm).nnz / (len(sources) * a.shape[0]))


def best_detours(a: Any, symmetric: bool, tnorm: Connective, error_bound: ErrorBound) -> Array:
    """For each entry, its own degree, or that of a path which beats it beyond `noise`."""
    from fuzzyrel.kernels.graphs.searches import detours

    converse, pairs, best = a if symmetric else a.T.tocsr(), a.tocoo(), a.data.astype(float)
    bars = error_bound.ceiling(FLOAT64, best)
    # Under min, the way through one well-connected object beats most of what can be beaten.
    hub = np.minimum(a.sum(axis=0), a.sum(axis=1)).argmax(keepdims=True)
    to_hub, from_hub = (closure_rows(each, hub, tnorm).toarray()[0] for each in (converse, a))
    best = np.maximum(
        best, tnorm.on(degree_type_of(a.data), to_hub[pairs.row], from_hub[pairs.col])
    )
    standing = np.flatnonzero((best <= bars) & (not symmetric or pairs.row < pairs.col))
    ends = np.column_stack([pairs.row[standing], pairs.col[standing]])
    found = detours(rows_of(a), rows_of(converse), ends, bars[standing], tnorm)
    best[standing] = np.maximum(best[standing], found)
    if symmetric:
        mirrors = sparse.csr_array((best, a.indices, a.indptr), a.shape).T.tocsr()
        best = np.maximum(best, mirrors.data)
    return degree_type_of(a.data).convert(best)
