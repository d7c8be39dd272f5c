"""Choosing the storage for users' degrees."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuzzyrel.degrees import (
    FLOAT64,
    Array,
    DegreeType,
    Place,
    copy_if_valid,
    degree_type_of,
    out_of_range,
    read_degrees,
    read_numbers,
)
from fuzzyrel.kernels.runtime.threads import BAND_ENTRIES, in_bands
from fuzzyrel.storage.dense.store import DenseStore
from fuzzyrel.storage.memory import require_dense
from fuzzyrel.storage.store import Entries, Store

# Pairs are held sparse from this many places on, if they fill less than this share of them.
SPARSE_FROM, SPARSE_SHARE = 1024 * 1024, 0.05


def from_matrix(data: Any, place: Place) -> Store:
    """A checked copy of a matrix: SciPy's stay sparse, Dask's lazy, and the rest are dense."""
    if type(data) is not np.ndarray:
        if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data):
            from fuzzyrel.storage.sparse.store import SparseStore

            _require_matrix(data.shape)
            return SparseStore.from_scipy(data, place)
        if is_dask_array(data):
            from fuzzyrel.storage.dask.store import DaskStore

            _require_matrix(data.shape)
            return DaskStore.from_dask(data, place)
    elif data.size > BAND_ENTRIES and data.ndim == 2:
        require_dense(data.shape, 4 if data.dtype == np.float32 else 8)
    values = read_numbers(data, place)
    if values.shape == (0,):
        values = values.reshape(0, 0)
    _require_matrix(values.shape)
    if values.dtype.hasobject:
        return DenseStore(read_degrees(values, place))
    if values.size <= 4 * BAND_ENTRIES:
        if copy_if_valid(values, out := np.empty(values.shape, values.dtype)):
            return DenseStore(out)
        raise out_of_range(values, place)
    out = np.empty_like(values, order="F" if values.flags.f_contiguous else "C")
    source, target = (values, out) if out.flags.c_contiguous else (values.T, out.T)
    if not all(in_bands(lambda rows: copy_if_valid(source[rows], target[rows]), target.shape)):
        raise out_of_range(values, place)
    return DenseStore(out)


def is_dask_array(data: Any) -> bool:
    """Whether `data` is a Dask array itself, and not another collection that Dask can compute."""
    return "dask.array" in sys.modules and isinstance(data, sys.modules["dask.array"].Array)


def _require_matrix(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        hint = "; one list of degrees makes a FuzzySet" if len(shape) == 1 else ""
        raise ValueError(f"a relation is a matrix, with two dimensions; got shape {shape}{hint}")


def suits_sparse(pairs: float, shape: tuple[int, int]) -> bool:
    places = shape[0] * shape[1]
    return places > SPARSE_FROM and pairs < SPARSE_SHARE * places


def from_entries(entries: Entries, shape: tuple[int, int]) -> Store:
    """Checked degrees at distinct places, sparse if they are many and far between."""
    degree_type = degree_type_of(entries.degrees)
    if degree_type.is_float and suits_sparse(len(entries.degrees), shape):
        from fuzzyrel.storage.sparse.store import SparseStore

        return SparseStore.from_entries(entries, shape)
    require_dense(shape, degree_type.dtype.itemsize)
    array: Array = degree_type.full(shape, 0)
    array[entries.rows, entries.columns] = entries.degrees
    return DenseStore(array, degree_type)


def identity(n: int, degree_type: DegreeType = FLOAT64) -> Store:
    return from_entries(Entries(np.arange(n), np.arange(n), degree_type.full((n,), 1)), (n, n))


def from_array(degrees: Array, degree_type: DegreeType | None = None) -> Store:
    """Hold a matrix of trusted degrees, without a copy."""
    return DenseStore(degrees, degree_type)


def from_csr(matrix: Any) -> Store:
    """Hold a SciPy CSR array of trusted floats, with sorted columns and no stored zeros."""
    from fuzzyrel.storage.sparse.store import SparseStore

    return SparseStore(matrix)


def from_symmetric_blocks(block: Callable[[int, int], Any], sizes: Sequence[int]) -> Store:
    """Hold a symmetric matrix lazily. `block(i, j)` gives a delayed block of trusted float64."""
    from fuzzyrel.storage.dask.store import DaskStore

    return DaskStore.generated(block, sizes, float)


def to_dask(store: Store, chunks: Any = None) -> Any:
    """Return float degrees of any storage as a Dask array."""
    from fuzzyrel.storage.dask import store as lazy

    return lazy.to_dask(store, chunks)
