"""Max-min composition on 16-bit codes, four times as many to a vector as float64, and still exact.

Max and min need only order, so the degrees are mapped to codes by a monotone map, and the codes
are composed. Where one degree alone has the winning code, that is the result. Otherwise the true
result is at one of the few k that reach the winning code, and the tile noted where those lie.
"""

import functools
from typing import NamedTuple

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels import layout, tiles
from fuzzyrel.kernels.compiler import Kernel, inlined, kernel
from fuzzyrel.kernels.threads import in_slices
from fuzzyrel.kernels.vectors import lowest_bit, ties, tile
from fuzzyrel.tnorms import MIN, Connective

MAX_MIN = Connective(MIN)
CODES = 1 << 16
CELLS = 4096
SAMPLE = 16384
SEGMENTS = 16
BLOCK_ROWS = 96
# What is known of a code, where it is not the one degree that has it.
UNUSED, MIXED = -1.0, -2.0
_HALF_BITS = 0x3FE0000000000000


class Scale(NamedTuple):
    """A piecewise linear map from `_stretched` degrees to codes."""

    least: int
    cells_per_unit: float
    edges: Array


@inlined
def _stretched(degree: float) -> int:
    """A monotone integer that spreads degrees out near 0 and near 1 alike."""
    bits = np.float64(min(degree, 1 - degree)).view(np.int64)
    return bits if degree < 0.5 else 2 * _HALF_BITS - bits  # type: ignore[return-value]


@kernel
def _stretch_all(degrees: Array, out: Array) -> None:
    for i in range(len(degrees)):
        out[i] = _stretched(degrees[i])


def sample_places(size: int, count: int) -> Array:
    """Flat indices spread without a period, so that they fall on no one column."""
    steps = np.arange(count, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return ((steps ^ (steps >> np.uint64(29))) % np.uint64(size)).astype(np.intp)


def _fit_scale(*operands: Array) -> Scale:
    """A scale that gives each quantile of a sample of the degrees the same number of codes."""
    sample = np.concatenate([a.ravel()[sample_places(a.size, SAMPLE)] for a in operands])
    sample = sample[(sample > 0) & (sample < 1)]
    keys = np.zeros(max(len(sample), 1), np.int64)
    _stretch_all(sample, keys)
    least = int(keys.min())
    cells_per_unit = (CELLS - 3) / max(int(keys.max()) - least, 1)
    counts = np.bincount((1.5 + (keys - least) * cells_per_unit).astype(np.intp), minlength=CELLS)
    widths = 1 + counts * (CODES - CELLS - 3) // len(keys)
    return Scale(least, cells_per_unit, np.concatenate([[1], 1 + np.cumsum(widths)]).astype(float))


@kernel
def _encode(
    a: Array, least: int, cells_per_unit: float, edges: Array, codes: Array, degrees: Array
) -> None:
    for i in range(len(a)):
        row, coded = a[i], codes[i]
        for k in range(len(row)):
            place = 1.5 + (_stretched(row[k]) - least) * cells_per_unit
            place = min(max(place, 0.0), CELLS - 0.001)
            cell = np.uint32(place)
            low, high = edges[cell], edges[cell + np.uint32(1)]
            code = np.int32(low + (place - cell) * (high - low))
            coded[k] = 0 if row[k] <= 0 else CODES - 1 if row[k] >= 1 else code
        for k in range(len(row)):
            known = degrees[coded[k]]
            if (known != row[k]) & (known != MIXED):
                degrees[coded[k]] = row[k] if known == UNUSED else MIXED


def _encoded(a: Array, scale: Scale, width: int) -> tuple[Array, list[Array]]:
    """The codes, padded with zeros to `width`, and for each band what it knows of each code."""
    codes = tiles.aligned((len(a), width), np.uint16)

    def band(start: int, stop: int) -> Array:
        degrees = np.full(CODES, UNUSED)
        codes[start:stop, a.shape[1] :] = 0
        _encode(a[start:stop], *scale, codes[start:stop], degrees)
        return degrees

    return codes, in_slices(band, len(a), -(-len(a) // 4))


@functools.cache
def _winners_kernel(design: str) -> Kernel:
    def winners(
        a: Array, panel: Array, segment: int, held: Array, best: Array, where: Array
    ) -> None:
        """The best code of each pair, and a bit for each segment of k that reaches it."""
        size, flat = held.size, held.ravel()
        for start in range(0, len(panel), segment):
            bit = np.uint16(1 << (start // segment))
            for row in range(0, len(a), len(held)):
                for j in range(size):
                    flat[j] = 0
                tile(design, a, row, panel, start, min(start + segment, len(panel)), _NONE, held)
                offset = row * held.shape[1]
                top, bits = best[offset : offset + size], where[offset : offset + size]
                for j in range(size):
                    old = top[j] if start else np.uint16(0)
                    kept = bits[j] if flat[j] <= old else np.uint16(0)
                    bits[j] = (kept if start else 0) | (bit if flat[j] >= old else np.uint16(0))
                    top[j] = max(old, flat[j])

    return Kernel(winners)


_NONE = np.zeros(1)


@kernel
def _decode(
    a: Array,
    b: Array,
    a_codes: Array,
    b_columns: Array,
    degrees: Array,
    best: Array,
    where: Array,
    segment: int,
    left: int,
    width: int,
    found: Array,
    out: Array,
) -> int:
    """Turn one block of winning codes into degrees, and count the ties looked at.

    Finding the places comes apart from fetching their degrees, so that the fetches overlap.
    """
    depth, tied = a_codes.shape[1], 0
    for i in range(len(out)):
        line, count = out[i, left : left + width], 0
        for j in range(len(line)):
            code = best[i * width + j]
            line[j] = degrees[code]
            segments = where[i * width + j] if line[j] == MIXED else 0
            while segments:
                start = lowest_bit(segments) * segment
                segments &= segments - 1
                for k in range(start, min(start + segment, depth), 64):
                    bits = ties(a_codes, i * depth + k, b_columns, (left + j) * depth + k, code)
                    while True:
                        found[count, 0], found[count, 1] = j, k + lowest_bit(bits)
                        count += bits != 0
                        bits &= bits - np.uint64(1)
                        if not bits:
                            break
        for t in range(count):
            j, k = found[t, 0], found[t, 1]
            line[j] = max(line[j], min(a[i, k], b[k, np.uint64(left + j)]))
        tied += count
        if tied > (i + 8) * width * (2 + depth // 256):
            return -1
    return tied


def pays(rows: int, depth: int, columns: int) -> bool:
    """Whether the time saved on the pairs outweighs coding the operands and decoding the result."""
    return rows * depth * columns > 250 * depth * (rows + columns) + 700 * rows * columns


def compose(a: Array, b: Array) -> Array:
    """The max-min composition of two C-ordered float64 matrices."""
    design = tiles.design_for(MAX_MIN, 2)
    winners, width = _winners_kernel(design.text), design.width
    depth = -(-len(b) // 64) * 64
    scale = _fit_scale(a, b)
    a_codes, known = _encoded(a, scale, depth)
    b_codes, more = (a_codes, []) if b is a else _encoded(b, scale, b.shape[1])
    degrees = functools.reduce(_merged, known + more)
    panels = tiles.pack(b_codes, width)[: -(-b.shape[1] // width)]
    b_columns = tiles.aligned((b_codes.shape[1], depth), np.uint16)
    segment = depth
    if (degrees == MIXED).any():
        b_columns[:, len(b) :] = 0
        layout.transpose_into(b_codes, b_columns)
        segment = -(-depth // (64 * SEGMENTS)) * 64
    out = np.empty((len(a), b.shape[1]))

    def band(start: int, stop: int) -> bool:
        held = tiles.aligned((design.height, width), np.uint16)
        best, where = tiles.aligned((2, (BLOCK_ROWS + design.height) * width), np.uint16)
        found = np.empty((width * depth + 1, 2), np.uint32)
        rows, codes, lines = a[start:stop], a_codes[start:stop], out[start:stop]
        for p, panel in enumerate(panels):
            winners(codes, panel, segment, held, best, where)
            block = best, where, segment, p * width, width
            if _decode(rows, b, codes, b_columns, degrees, *block, found, lines) < 0:
                return False
        return True

    # Bands with too many ties between unequal degrees are quicker on the floats themselves.
    done = np.repeat(in_slices(band, len(a), BLOCK_ROWS), BLOCK_ROWS)[: len(a)]
    if not done.all():
        whole = not done.any()
        rest = np.zeros((len(a) - done.sum(), b.shape[1]))
        tiles.accumulate(a if whole else a[~done], b, rest, MAX_MIN)
        if whole:
            return rest
        out[~done] = rest
    return out


def _merged(one: Array, other: Array) -> Array:
    return np.where((one == other) | (other == UNUSED), one, np.where(one == UNUSED, other, MIXED))
