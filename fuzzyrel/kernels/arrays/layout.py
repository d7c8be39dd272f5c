"""Transposing a matrix and testing its symmetry, in pieces that stay in the cache.

Both jobs read one side of the diagonal by rows and the other by columns. Reading down a whole
column fetches a cache line for each entry, and loses it before the next column can use it. So each
thread takes a band of rows, and crosses it in strips of `STRIP` columns. The mirror image of a
strip has only `STRIP` rows, whose cache lines stay loaded from one column to the next.
"""

import functools

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.compiler import kernel, worth_compiling
from fuzzyrel.kernels.runtime.threads import in_slices
from fuzzyrel.tuning import kernels as tuning

# Numba freezes this into the kernels. It is the number of float32 degrees in a cache line.
STRIP = 16


@kernel
def _transpose(a: Array, out: Array, start: int, stop: int) -> None:
    """Write the columns of `a` from `start` to `stop` into those rows of `out`."""
    for left in range(0, len(a), STRIP):
        for i in range(start, stop):
            line = out[i, left : min(left + STRIP, len(a))]
            for j in range(len(line)):
                line[j] = a[np.uint64(left + j), np.uint64(i)]


def transpose_into(a: Array, out: Array) -> Array:
    """Write the transpose of a C-ordered `a` into the leading columns of `out`."""
    in_slices(functools.partial(_transpose, a, out), a.shape[1], tuning.TRANSPOSE_ROWS)
    return out


def c_ordered(a: Array) -> Array:
    """Return `a` in C order, as kernels take it. It is copied only if it has another layout."""
    if a.flags.f_contiguous and not a.flags.c_contiguous and a.size > 4 * tuning.BAND_ENTRIES:
        return transpose_into(a.T, np.empty(a.shape, a.dtype))
    return np.ascontiguousarray(a)


@kernel
def _band_is_symmetric(a: Array, start: int, stop: int) -> bool:
    """Return whether some rows equal their mirror image, from the band's own diagonal on."""
    differs = False
    for left in range(start, len(a), STRIP):
        for i in range(start, stop):
            line = a[i, left : left + STRIP]
            for j in range(len(line)):
                differs |= line[j] != a[np.uint64(left + j), np.uint64(i)]
    return not differs


def is_symmetric(a: Array) -> bool:
    """Return whether a square matrix equals its transpose exactly."""
    a = a.T if a.flags.f_contiguous else a
    # Most asymmetric matrices show it in their first row, and need no kernel.
    if not np.array_equal(a[:1], a[:, :1].T):
        return False
    height = tuning.TRANSPOSE_ROWS
    if a.dtype != object and worth_compiling(a.size * tuning.SYMMETRY_ENTRY_SECONDS, "symmetry"):
        return all(in_slices(functools.partial(_band_is_symmetric, c_ordered(a)), len(a), height))
    return all(
        np.array_equal(a[top : top + height, top:], a[top:, top : top + height].T)
        for top in range(0, len(a), height)
    )
