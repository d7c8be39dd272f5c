"""Composition and closure of SciPy CSR arrays: the choice of method, and the size of the result."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from fuzzyrel.degrees import FLOAT32, FLOAT64, Array, Noise, algebra_of
from fuzzyrel.kernels.compiler import worth_compiling
from fuzzyrel.kernels.program import can_record
from fuzzyrel.storage.memory import UNCHECKED_BYTES, available_bytes, require_memory
from fuzzyrel.tnorms import Connective

if TYPE_CHECKING:
    from fuzzyrel.kernels.sparse import Rows

PAIR_BYTES = 12
SAMPLED_ROWS = 256
_TERMS_AT_ONCE = 1 << 20


def rows_of(matrix: Any) -> "Rows":
    from fuzzyrel.kernels.sparse import Rows

    return Rows(matrix.indptr, matrix.indices, matrix.data)


def terms_by_row(a: Any, b: Any) -> Array:
    """How many terms each row of a product has."""
    totals = np.concatenate([[0], np.cumsum(np.diff(b.indptr)[a.indices], dtype=np.int64)])
    terms: Array = np.diff(totals[a.indptr])
    return terms


def _sample(n: int) -> Array:
    return np.random.default_rng(0).choice(n, min(n, SAMPLED_ROWS), replace=False)


def _require_product(pairs: float) -> None:
    require_memory(
        pairs * PAIR_BYTES,
        f"this composition fills in: with {pairs:,.0f} pairs it",
        "compose some of its rows, with restrict, or cut the operands",
    )


def _require_closure(pairs: float, copies: int) -> None:
    require_memory(
        copies * pairs * PAIR_BYTES,
        f"this closure fills in: with {pairs:,.0f} pairs or more it",
        "ask for a few rows with reachable(R, sources), cut the relation first, or "
        "cluster R.symmetric_closure() with PartitionTree",
    )


def _estimated_pairs(a: Any, b: Any, work: Array) -> float:
    from fuzzyrel.kernels.sparse import product_sizes

    rows = _sample(len(work))
    sizes = product_sizes(rows_of(a[rows]), rows_of(b), work[rows], b.shape[1])
    # Without its largest rows, a sample that met a hub does not overstate the whole.
    return float(np.sort(sizes)[:-4].sum()) / len(rows) * len(work)


def _index_type(*sizes: int) -> type:
    return np.int32 if max(sizes) < 2**31 else np.int64


def _starts(sizes: Array, index: type) -> Array:
    return np.append(0, np.cumsum(sizes)).astype(index)


def product(a: Any, b: Any, work: Array, tnorm: Connective) -> Any:
    """The composition, given `terms_by_row`."""
    terms, shape = int(work.sum()), (a.shape[0], b.shape[1])
    if terms * PAIR_BYTES > UNCHECKED_BYTES and terms * PAIR_BYTES > available_bytes():
        _require_product(_estimated_pairs(a, b, work))
    if not (worth_compiling(terms * (60 + tnorm.cost) * 1e-9) and can_record(tnorm)):
        return _product_by_sorting(a, b, work, tnorm)
    if algebra_of(a.data) is FLOAT32 and tnorm.needs_float64:
        narrowed = product(a.astype(float), b.astype(float), work, tnorm).astype(np.float32)
        narrowed.eliminate_zeros()
        return narrowed
    from fuzzyrel.kernels import sparse as kernels

    sizes = kernels.product_sizes(rows_of(a), rows_of(b), work, shape[1])
    count = int(sizes.sum())
    _require_product(count)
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
        _require_product(parts[0].nnz + parts[1].nnz)
        return sparse.vstack(parts, format="csr")
    met = b[a.indices]
    degrees = tnorm.on(algebra_of(a.data), np.repeat(a.data, np.diff(met.indptr)), met.data)
    places = np.repeat(np.arange(len(work)), work) * b.shape[1] + met.indices
    distinct, which = np.unique(places, return_inverse=True)
    best = np.zeros(len(distinct), a.dtype)
    np.maximum.at(best, which, degrees)
    result = sparse.csr_array(
        (best, np.divmod(distinct, max(b.shape[1], 1))), shape=(a.shape[0], b.shape[1])
    )
    result.eliminate_zeros()
    return result


def closure_fill(a: Any, sources: Array, tnorm: Connective) -> float:
    """The share of pairs that some rows of the closure hold, by a sample; refuses too many."""
    from fuzzyrel.kernels.searches import strongest_paths

    n, rows = a.shape[0], sources[_sample(len(sources))]
    # A search that is cut short keeps the refusal prompt, and a hub from overstating the whole.
    limit = int(min(n, 16 * available_bytes() / (2 * PAIR_BYTES * len(sources)))) + 1
    pieces = strongest_paths(rows_of(a), rows, tnorm, limit)
    mean = float(np.minimum(np.concatenate([piece.indptr for piece in pieces]), limit).mean())
    _require_closure(mean * len(sources), copies=2)
    return mean / int(n)


def closure_rows(a: Any, sources: Array, tnorm: Connective) -> Any:
    """Rows of the closure, each by Dijkstra's method over the pairs that it reaches."""
    from fuzzyrel.kernels.searches import strongest_paths

    sizes_so_far: list[int] = []

    def keep(size: int) -> None:
        """Stop while the pieces can still be joined: a sample may miss the rows that fill in."""
        sizes_so_far.append(size)
        _require_closure(sum(sizes_so_far), copies=1)

    pieces = strongest_paths(rows_of(a), sources, tnorm, a.shape[0] + 1, on_piece=keep)
    sizes, indices, data = map(np.concatenate, zip(*pieces, strict=True))
    indptr = _starts(sizes, _index_type(len(data), a.shape[0]))
    result = sparse.csr_array((data, indices, indptr), shape=(len(sources), a.shape[1]))
    result.sort_indices()
    result.eliminate_zeros()
    return result


def best_detours(a: Any, symmetric: bool, tnorm: Connective, noise: Noise) -> Array:
    """For each entry, its own degree, or that of a path which beats it beyond `noise`."""
    from fuzzyrel.kernels.searches import detours

    converse, pairs, best = a if symmetric else a.T.tocsr(), a.tocoo(), a.data.astype(float)
    bars = noise.ceiling(FLOAT64, best)
    # Under min, the way through one well-connected object beats most of what can be beaten.
    hub = np.minimum(a.sum(axis=0), a.sum(axis=1)).argmax(keepdims=True)
    to_hub, from_hub = (closure_rows(each, hub, tnorm).toarray()[0] for each in (converse, a))
    best = np.maximum(best, tnorm.on(algebra_of(a.data), to_hub[pairs.row], from_hub[pairs.col]))
    standing = np.flatnonzero((best <= bars) & (not symmetric or pairs.row < pairs.col))
    ends = np.column_stack([pairs.row[standing], pairs.col[standing]])
    found = detours(rows_of(a), rows_of(converse), ends, bars[standing], tnorm)
    best[standing] = np.maximum(best[standing], found)
    if symmetric:
        mirrors = sparse.csr_array((best, a.indices, a.indptr), a.shape).T.tocsr()
        best = np.maximum(best, mirrors.data)
    return algebra_of(a.data).convert(best)
