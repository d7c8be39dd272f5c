"""Work across the diagonal of a matrix, in squares that stay in the cache."""

import functools

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.compiler import kernel, worth_compiling
from fuzzyrel.kernels.runtime.threads import in_slices

SQUARE = 16
BAND = 128


@kernel
def _transpose(a: Array, out: Array, start: int, stop: int) -> None:
    for left in range(0, len(a), SQUARE):
        for i in range(start, stop):
            line = out[i, left : min(left + SQUARE, len(a))]
            for j in range(len(line)):
                line[j] = a[np.uint64(left + j), np.uint64(i)]


def transpose_into(a: Array, out: Array) -> Array:
    """Write the transpose of a C-ordered `a` into the leading columns of `out`."""
    in_slices(functools.partial(_transpose, a, out), a.shape[1], BAND)
    return out


def c_ordered(a: Array) -> Array:
    """`a` as kernels take it: a copy, if it is a transposed view."""
    if a.flags.f_contiguous and not a.flags.c_contiguous and a.size > 1 << 18:
        return transpose_into(a.T, np.empty(a.shape, a.dtype))
    return np.ascontiguousarray(a)


@kernel
def _mirrors(a: Array, start: int, stop: int) -> bool:
    differs = False
    for left in range(start, len(a), SQUARE):
        for i in range(start, stop):
            line = a[i, left : left + SQUARE]
            for j in range(len(line)):
                differs |= line[j] != a[np.uint64(left + j), np.uint64(i)]
    return not differs


def is_symmetric(a: Array) -> bool:
    """Whether a square matrix equals its transpose exactly."""
    a = a.T if a.flags.f_contiguous else a
    if not np.array_equal(a[:1], a[:, :1].T):
        return False
    if a.dtype != object and worth_compiling(a.size * 2e-9, "symmetry"):
        return all(in_slices(functools.partial(_mirrors, c_ordered(a)), len(a), BAND))
    return all(
        np.array_equal(a[top : top + BAND, top:], a[top:, top : top + BAND].T)
        for top in range(0, len(a), BAND)
    )
