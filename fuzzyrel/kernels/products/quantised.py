"""Max-min composition on 16-bit codes, four times as many to a vector as float64, and still exact.

Max and min need only order, so the degrees are mapped to codes by a monotone map, and the codes
are composed. Where one degree alone has the winning code, that is the result. Otherwise the true
result is at one of the few k that reach the winning code, and the tile noted where those lie.
"""

import functools
from typing import Any

import numpy as np

from fuzzyrel.connectives import MIN
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.arrays import layout
from fuzzyrel.kernels.arrays import quantisation as coding
from fuzzyrel.kernels.arrays.quantisation import SHARED
from fuzzyrel.kernels.codegen.vectors import lowest_bit, prefetch, ties, tile
from fuzzyrel.kernels.products import tiles
from fuzzyrel.kernels.runtime.compiler import Kernel, kernel
from fuzzyrel.kernels.runtime.threads import in_slices

MAX_MIN = MIN.conjunction
SEGMENTS = 16
BLOCK_ROWS = 126
_U: Any = np.uint64
# In place of the one k that has the winning code.
_TIED, _SETTLED = np.uint32(2**32 - 2), np.uint32(2**32 - 1)
_NO_CONSTANTS = np.zeros(1)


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
                tile(
                    design,
                    a,
                    row,
                    panel,
                    start,
                    min(start + segment, len(panel)),
                    _NO_CONSTANTS,
                    held,
                )
                offset = row * held.shape[1]
                top, bits = best[offset : offset + size], where[offset : offset + size]
                for j in range(size):
                    old = top[j] if start else np.uint16(0)
                    kept = bits[j] if flat[j] <= old else np.uint16(0)
                    bits[j] = (kept if start else 0) | (bit if flat[j] >= old else np.uint16(0))
                    top[j] = max(old, flat[j])

    return Kernel(winners)


@kernel
def _decode(
    a: Array, b: Array, a_codes: Array, b_columns: Array, meanings: Array,
    best: Array, where: Array, segment: int, left: int, width: int, found: Array, out: Array,
    allowance: int,
) -> int:  # fmt: skip
    """Turn one block of winning codes into degrees, while an allowance for ties lasts.

    Finding each k comes apart from fetching its degrees, and no store waits on a search, so that
    the processor overlaps the cache misses of many entries.
    """
    depth, rows, span = _U(a_codes.shape[1]), _U(len(out)), _U(segment)
    first_column, columns = _U(left), _U(min(width, b.shape[1] - left))
    for j in range(columns):
        column = (first_column + j) * depth
        for k in range(_U(0), depth if span < depth else _U(0), _U(32)):
            prefetch(b_columns, column + depth + k)
        for i in range(rows):
            place = i * _U(width) + j
            code, segments = best[place], _U(where[place])
            if meanings[code] != SHARED:
                found[place] = _SETTLED
                continue
            k, first, others = _U(lowest_bit(segments)) * span, _U(0), segments & (segments - _U(1))
            stop, earlier = min(k + span, depth), _U(0)
            while k < stop:
                bits = ties(a_codes, i * depth + k, b_columns, column + k, code)
                first = k + _U(lowest_bit(bits)) if bits else first
                others |= bits & (bits - _U(1)) | min(bits, earlier)
                earlier, k = earlier | bits, k + _U(64)
            x, y = a_codes[i, first], b_columns[first_column + j, first]
            found[place] = _TIED if others | _U(x == y) else first << _U(1) | _U(x < y)
    for i in range(rows):
        line, offset = out[i, left : left + width], i * _U(width)
        for j in range(columns):
            note = _U(found[offset + j])
            if note >= _TIED:
                line[j] = meanings[best[offset + j]]
                continue
            # Only one of the two is fetched from afar.
            k, is_left = note >> _U(1), note & _U(1)
            x, y = a[i, k * is_left], b[k * (_U(1) - is_left), first_column + j]
            line[j] = x * is_left + y * (_U(1) - is_left)
        for j in range(columns):
            if found[offset + j] != _TIED:
                continue
            column, degree = first_column + j, 0.0
            for k in range(_U(0), depth, _U(64)):
                bits = ties(a_codes, i * depth + k, b_columns, column * depth + k, best[offset + j])
                while bits:
                    middle = k + _U(lowest_bit(bits))
                    degree = max(degree, min(a[i, middle], b[middle, column]))
                    bits, allowance = bits & (bits - _U(1)), allowance - 1
            line[j], allowance = degree, allowance - len(b) // 64
        if allowance < 0:
            break
    return allowance


def pays(rows: int, depth: int, columns: int) -> bool:
    """Whether the time saved on the pairs outweighs coding the operands and decoding the result."""
    return rows * depth * columns > 250 * depth * (rows + columns) + 700 * rows * columns


def compose(a: Array, b: Array) -> Array:
    """The max-min composition of two C-ordered float64 matrices."""
    design = tiles.design_for(MAX_MIN, 2)
    winners, width = _winners_kernel(design.text), design.width
    depth = -(-len(b) // 64) * 64
    scale, meanings = coding.fit(a, b)
    a_codes = tiles.aligned((len(a), depth), np.uint16)
    b_codes = a_codes if b is a else tiles.aligned(b.shape, np.uint16)
    none_shared = coding.encode(a, scale, a_codes) & (b is a or coding.encode(b, scale, b_codes))
    panels = tiles.pack(b_codes, width)[: -(-b.shape[1] // width)]
    b_columns = tiles.aligned((b_codes.shape[1], depth), np.uint16)
    segment = depth
    if not none_shared:
        b_columns[:, len(b) :] = 0
        layout.transpose_into(b_codes, b_columns)
        segment = -(-depth // (64 * SEGMENTS)) * 64
    out = np.empty((len(a), b.shape[1]))

    def band(start: int, stop: int) -> bool:
        held = tiles.aligned((design.height, width), np.uint16)
        best, where = tiles.aligned((2, (BLOCK_ROWS + design.height) * width), np.uint16)
        found = np.empty(BLOCK_ROWS * width, np.uint32)
        rows, codes, lines = a[start:stop], a_codes[start:stop], out[start:stop]
        # About what a block would cost on the floats. Ties gather in places, so some is advanced.
        grant = len(rows) * width * (1 + len(b) // 200)
        allowance = grant * len(panels) // 3
        for p, panel in enumerate(panels):
            winners(codes, panel, segment, held, best, where)
            block = best, where, segment, p * width, width
            operands = rows, b, codes, b_columns, meanings
            allowance = _decode(*operands, *block, found, lines, allowance + grant // 2)
            if allowance < 0:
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
