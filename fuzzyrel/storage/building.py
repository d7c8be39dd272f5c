"""Choosing the storage for users' degrees."""

import sys
from typing import Any

import numpy as np

from fuzzyrel.degrees import (
    FLOAT64,
    Algebra,
    Array,
    Place,
    algebra_of,
    copy_if_valid,
    out_of_range,
    read_degrees,
    read_numbers,
)
from fuzzyrel.kernels.threads import BAND_ENTRIES, in_bands
from fuzzyrel.storage.dense import DenseStore
from fuzzyrel.storage.memory import require_dense
from fuzzyrel.storage.store import Entries, Store

# Pairs are held sparse from this many places on, if they fill less than this share of them.
SPARSE_FROM, SPARSE_SHARE = 1024 * 1024, 0.05


def from_matrix(data: Any, place: Place) -> Store:
    """A checked copy of a matrix: SciPy's stay sparse, Dask's lazy, and the rest are dense."""
    if type(data) is not np.ndarray:
        if "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data):
            from fuzzyrel.storage.sparse import SparseStore

            _require_matrix(data.shape)
            return SparseStore.from_scipy(data, place)
        if is_dask_array(data):
            from fuzzyrel.storage.blocked import BlockedStore

            _require_matrix(data.shape)
            return BlockedStore.from_dask(data, place)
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
    algebra = algebra_of(entries.degrees)
    if algebra.rounds and suits_sparse(len(entries.degrees), shape):
        from fuzzyrel.storage.sparse import SparseStore

        return SparseStore.from_entries(entries, shape)
    require_dense(shape, algebra.dtype.itemsize)
    array: Array = algebra.full(shape, 0)
    array[entries.rows, entries.columns] = entries.degrees
    return DenseStore(array, algebra)


def identity(n: int, algebra: Algebra = FLOAT64) -> Store:
    return from_entries(Entries(np.arange(n), np.arange(n), algebra.full((n,), 1)), (n, n))
