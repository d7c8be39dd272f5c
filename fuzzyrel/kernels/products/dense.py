"""Products and closures of dense float matrices on the tile."""

import numpy as np

from fuzzyrel.connectives import Semiring
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.arrays.layout import c_ordered
from fuzzyrel.kernels.products import quantised as codes
from fuzzyrel.kernels.products import tiles
from fuzzyrel.kernels.runtime.threads import in_bands

PIVOT_BLOCK = 128


def product(a: Array, b: Array, semiring: Semiring) -> Array:
    a, b = (c_ordered(a),) * 2 if a is b else (c_ordered(a), c_ordered(b))
    if semiring.is_max_min and a.dtype == np.float64 and codes.pays(len(a), *b.shape):
        return codes.compose(a, b)
    out = np.empty((len(a), b.shape[1]), a.dtype)
    in_bands(lambda rows: out[rows].fill(semiring.neutral), out.shape, 8)
    tiles.accumulate(a, b, out, semiring)
    return out


def closure(a: Array, semiring: Semiring) -> Array:
    """Floyd and Warshall's method, which here lets paths through one block after another."""
    paths = a.copy()
    for start in range(0, len(paths), PIVOT_BLOCK):
        pivots = slice(start, start + PIVOT_BLOCK)
        within = paths[pivots, pivots].copy()
        for _ in range(len(within).bit_length()):
            before = within.copy()
            tiles.accumulate(before, before, within, semiring)
            if np.array_equal(before, within):
                break
        tiles.accumulate(within, paths[pivots], paths[pivots], semiring)
        tiles.accumulate(paths[:, pivots].copy(), paths[pivots], paths, semiring)
    return paths
