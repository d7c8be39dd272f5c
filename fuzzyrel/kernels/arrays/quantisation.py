"""A monotone map from degrees to 16-bit codes, fitted to a sample of them.

Each quantile gets the same number of codes, so that few degrees share one however they crowd.
0, 1 and each degree that is common in the sample get a code of their own.
"""

from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.compiler import inlined, kernel
from fuzzyrel.kernels.runtime.threads import in_bands

CODES = 1 << 16
CELLS = 4096
SAMPLE = 1 << 15
MOST_COMMON = 8192
# In place of a code's degree: several degrees may have this code.
SHARED = -1.0
_HALF_BITS = 0x3FE0000000000000
_U: Any = np.uint32


class Scale(NamedTuple):
    """Equal cells over the `_stretched` degrees, each split evenly among its own rough codes."""

    least: int
    steps_per_unit: float
    # For each cell, its first rough code in the high half, and their number in the low half.
    cells: Array
    # The common degrees, ascending, then infinity; and how many lie below each rough code.
    common: Array
    below: Array


def sample_places(size: int, batch: int = 0) -> Array:
    """`SAMPLE` flat indices, spread without a period, so that they fall on no one column."""
    steps = np.arange(batch * SAMPLE, (batch + 1) * SAMPLE, dtype=np.uint64) * np.uint64(
        0x9E3779B97F4A7C15
    )
    places: Array = (steps ^ (steps >> np.uint64(29))) % np.uint64(size)
    return places.astype(np.intp)


@inlined
def _stretched(degree: float) -> Any:
    """A monotone integer that spreads degrees out near 0 and near 1 alike."""
    bits = np.float64(min(degree, 1 - degree)).view(np.int64)
    return bits if degree < 0.5 else 2 * _HALF_BITS - bits


@kernel
def _encode(
    a: Array, least: int, steps_per_unit: float, cells: Array, common: Array, below: Array,
    steps: Array, codes: Array,
) -> bool:  # fmt: skip
    """Write the codes, and tell whether none of them is shared."""
    own = len(common) > 1
    for i in range(len(a)):
        row, coded = a[i], codes[i]
        for k in range(len(row)):
            step = 2.5 * CODES + (_stretched(row[k]) - least) * steps_per_unit
            step = min(max(step, 1.0 * CODES), (CELLS - 1.0) * CODES - 1)
            steps[k] = 0 if row[k] <= 0 else (CELLS - 1) * CODES if row[k] >= 1 else np.int32(step)
        for k in range(len(row)):
            cell = cells[_U(steps[k] >> 16)]
            coded[k] = (cell >> 16) + ((steps[k] & 0xFFFF) * (cell & 0xFFFF) >> 16)
        for k in range(len(row) if len(common) > 1 else 0):
            passed = _U(below[coded[k]])
            while common[passed] < row[k]:
                passed = _U(passed + 1)
            coded[k] += 2 * passed + (row[k] == common[passed])
            own &= (row[k] == common[passed]) | (row[k] == 0) | (row[k] == 1)
    return own


def encode(a: Array, scale: Scale, codes: Array) -> bool:
    """Write codes into the leading columns of `codes`, and tell whether none is shared."""

    def band(rows: slice) -> bool:
        codes[rows, a.shape[1] :] = 0
        return bool(_encode(a[rows], *scale, np.empty(a.shape[1], np.uint32), codes[rows]))

    return all(in_bands(band, a.shape, 4))


def fit(*operands: Array) -> tuple[Scale, Array]:
    """A scale for some matrices, and the one degree that each code stands for, or `SHARED`."""
    sample = np.concatenate([a.ravel()[sample_places(a.size, i)] for i, a in enumerate(operands)])
    degrees, counts = np.unique(sample[(sample > 0) & (sample < 1)], return_counts=True)
    # Where many degrees repeat, those met less often are likely to be common too.
    least_count = (
        1 if counts.sum() > 4 * len(counts) else 2 if counts.sum() > 1.2 * len(counts) else 4
    )
    often = np.flatnonzero(counts >= least_count)
    common = degrees[np.sort(often[np.argsort(counts[often])[-MOST_COMMON:]])]
    ends = degrees[[0, -1]] if len(degrees) else [0.5, 0.5]
    least, most = (int(_stretched(end)) for end in ends)
    steps_per_unit = (CELLS - 5) * CODES / max(most - least, 1)

    def rough(values: Array, widths: Array) -> tuple[Scale, Array]:
        cells = ((np.cumsum(widths) - widths) << 16 | widths).astype(np.uint32)
        scale = Scale(least, steps_per_unit, cells, np.array([np.inf]), np.empty(0, np.uint16))
        codes = np.empty((1, len(values)), np.uint16)
        encode(values[None], scale, codes)
        return scale, codes[0]

    crowding = np.bincount(rough(degrees, np.ones(CELLS, int))[1], minlength=CELLS)
    widths = 1 + crowding * (CODES - CELLS - 2 * len(common)) // max(len(degrees), 1)
    scale, codes = rough(common, widths)
    meanings = np.full(CODES, SHARED)
    meanings[codes + 2 * np.arange(len(common)) + 1] = common
    meanings[0], meanings[widths.sum() - 1 + 2 * len(common)] = 0, 1
    held = np.bincount(codes, minlength=widths.sum())
    below = (np.cumsum(held) - held).astype(np.uint16)
    return scale._replace(common=np.append(common, np.inf), below=below), meanings
