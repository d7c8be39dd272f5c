"""Max-min composition on 16-bit integers, with exactly the result that the floats would give.

A vector holds four times as many 16-bit integers as float64 degrees. `arrays.quantisation` maps
each degree to such a level by a monotone map q. A monotone map commutes with min and max, so

    q(max over k of min(a[i, k], b[k, j]))  =  max over k of min(q(a[i, k]), q(b[k, j])).

The product of the levels therefore gives the level of each true result, which is called the winning
level. A k that falls short of it cannot give the result. `_recover` then meets one of three cases:

    settled   Only one degree has the winning level, so that degree is the result.
    one k     One k reaches it, and one side has the lower level. That side's degree is the result.
    tied      Otherwise, the max-min is taken on the floats, over just the k that reach it.

Searching every k for every result would cost as much as the product. So the range of k is cut into
at most 16 segments, and the product notes which of them reach the winning level:

    best level in each segment    7  9  4  9  ...
    bits of `reached`             0  1  0  1  ...     the winning level is 9

If many unequal degrees share levels, ties cost more than quantisation saves. Each band of rows has
an allowance for them, and a band that overspends is computed again on the floats. No sample or
allowance can change the result, which is always one of the given degrees, bit for bit.
"""

import functools
from typing import Any

import numpy as np

from fuzzyrel.connectives import MIN
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.arrays import layout
from fuzzyrel.kernels.arrays.quantisation import SHARED, fit, quantise
from fuzzyrel.kernels.codegen.tile import tile
from fuzzyrel.kernels.codegen.vectors import lowest_bit, prefetch, ties
from fuzzyrel.kernels.products import tiles
from fuzzyrel.kernels.runtime.compiler import Kernel, kernel
from fuzzyrel.kernels.runtime.threads import in_slices
from fuzzyrel.tuning import kernels as tuning

MAX_MIN = MIN.conjunction
# Each segment has one bit of a uint16.
SEGMENTS = 16
# The loose type lets a variable hold this or an int, as it may in a kernel.
_uint: Any = np.uint64
# A note in `found` is one of these two, or else 2 * k, plus 1 if the result is the left degree.
_TIED, _SETTLED = np.uint32(2**32 - 2), np.uint32(2**32 - 1)
_NO_CONSTANTS = np.zeros(1)


@functools.cache
def _winners_kernel(design: str) -> Kernel:
    def winners(
        a: Array, panel: Array, segment: int, held: Array, best: Array, reached: Array
    ) -> None:
        """Write the winning levels of some rows by one panel, and the segments that reach them.

        `best` and `reached` are flat, with room for whole tiles. `held` is scratch for one tile.
        """
        size, flat = held.size, held.ravel()
        for start in range(0, len(panel), segment):
            bit = np.uint16(1 << (start // segment))
            for row in range(0, len(a), len(held)):
                for j in range(size):
                    flat[j] = 0
                stop = min(start + segment, len(panel))
                tile(design, a, row, panel, start, stop, _NO_CONSTANTS, held)
                offset = row * held.shape[1]
                top, bits = best[offset : offset + size], reached[offset : offset + size]
                for j in range(size):
                    # A higher level clears the earlier segments' bits. An equal one keeps them.
                    old = top[j] if start else np.uint16(0)
                    kept = bits[j] if flat[j] <= old else np.uint16(0)
                    bits[j] = (kept if start else 0) | (bit if flat[j] >= old else np.uint16(0))
                    top[j] = max(old, flat[j])

    return Kernel(winners)


@kernel
def _recover(
    a: Array, b: Array, a_levels: Array, b_columns: Array, level_degrees: Array,
    best: Array, reached: Array, segment: int, left: int, width: int, found: Array, out: Array,
    allowance: int,
) -> int:  # fmt: skip
    """Turn the winning levels of one panel into degrees, and return the allowance that is left.

    The panel has `width` columns from `left` on. `b_columns` is the transpose of the levels of `b`.
    If the result is negative, the allowance ran out and `out` is unfinished.

    The first pass notes each result's case in `found`, and the second fetches the degrees. They are
    apart, and no store waits on a search, so that the processor overlaps the cache misses of many
    entries.
    """
    depth, rows, span = _uint(a_levels.shape[1]), _uint(len(out)), _uint(segment)
    first_column, columns = _uint(left), _uint(min(width, b.shape[1] - left))
    for j in range(columns):
        column = (first_column + j) * depth
        for k in range(_uint(0), depth if span < depth else _uint(0), _uint(32)):
            prefetch(b_columns, column + depth + k)
        for i in range(rows):
            place = i * _uint(width) + j
            level, segments = best[place], _uint(reached[place])
            if level_degrees[level] != SHARED:
                found[place] = _SETTLED
                continue
            # Scan the first segment that reaches the level, 64 places at a time. `others` becomes
            # nonzero if a second k reaches it, in this segment or a later one.
            k, first, others = (
                _uint(lowest_bit(segments)) * span,
                _uint(0),
                segments & (segments - _uint(1)),
            )
            stop, earlier = min(k + span, depth), _uint(0)
            while k < stop:
                bits = ties(a_levels, i * depth + k, b_columns, column + k, level)
                first = k + _uint(lowest_bit(bits)) if bits else first
                others |= bits & (bits - _uint(1)) | min(bits, earlier)
                earlier, k = earlier | bits, k + _uint(64)
            x, y = a_levels[i, first], b_columns[first_column + j, first]
            found[place] = _TIED if others | _uint(x == y) else first << _uint(1) | _uint(x < y)
    for i in range(rows):
        line, offset = out[i, left : left + width], i * _uint(width)
        for j in range(columns):
            note = _uint(found[offset + j])
            if note >= _TIED:
                line[j] = level_degrees[best[offset + j]]
                continue
            # The side that is not wanted reads k = 0, which is in the cache. That avoids a branch.
            k, is_left = note >> _uint(1), note & _uint(1)
            x, y = a[i, k * is_left], b[k * (_uint(1) - is_left), first_column + j]
            line[j] = x * is_left + y * (_uint(1) - is_left)
        for j in range(columns):
            if found[offset + j] != _TIED:
                continue
            column, degree = first_column + j, 0.0
            for k in range(_uint(0), depth, _uint(64)):
                bits = ties(
                    a_levels, i * depth + k, b_columns, column * depth + k, best[offset + j]
                )
                while bits:
                    middle = k + _uint(lowest_bit(bits))
                    degree = max(degree, min(a[i, middle], b[middle, column]))
                    bits, allowance = bits & (bits - _uint(1)), allowance - 1
            line[j], allowance = degree, allowance - len(b) // 64
        if allowance < 0:
            break
    return allowance


def pays(rows: int, depth: int, columns: int) -> bool:
    """Return whether a product of this shape saves more than quantising and recovering cost."""
    quantising = tuning.QUANTISE_TRIPLES * depth * (rows + columns)
    return rows * depth * columns > quantising + tuning.RECOVER_TRIPLES * rows * columns


def compose(a: Array, b: Array) -> Array:
    """Return the max-min composition of two C-ordered float64 matrices."""
    design = tiles.design_for(MAX_MIN, 2)
    winners, width = _winners_kernel(design.text), design.width
    # `ties` reads 64 levels at once without a bounds check, so rows are padded with level 0.
    depth = -(-len(b) // 64) * 64
    scale, level_degrees = fit(a, b)
    a_levels = tiles.aligned((len(a), depth), np.uint16)
    b_levels = a_levels if b is a else tiles.aligned(b.shape, np.uint16)
    none_shared = quantise(a, scale, a_levels) & (b is a or quantise(b, scale, b_levels))
    panels = tiles.pack(b_levels, width)[: -(-b.shape[1] // width)]
    b_columns = tiles.aligned((b_levels.shape[1], depth), np.uint16)
    # If no level is shared, every result is settled, and neither segments nor columns are read.
    segment = depth
    if not none_shared:
        b_columns[:, len(b) :] = 0
        layout.transpose_into(b_levels, b_columns)
        segment = -(-depth // (64 * SEGMENTS)) * 64
    out, band_rows = np.empty((len(a), b.shape[1])), tuning.QUANTISED_ROWS

    def band(start: int, stop: int) -> bool:
        """Compute some rows of the result, or return False if they have too many ties."""
        held = tiles.aligned((design.height, width), np.uint16)
        best, reached = tiles.aligned((2, (band_rows + design.height) * width), np.uint16)
        found = np.empty(band_rows * width, np.uint32)
        rows, levels, lines = a[start:stop], a_levels[start:stop], out[start:stop]
        # A grant is about what one panel would cost on the floats, counted in ties. Each panel adds
        # half of one. Ties gather in places, so a third of all grants is given in advance.
        grant = len(rows) * width * (1 + len(b) // tuning.TIE_TRIPLES)
        allowance = grant * len(panels) // 3
        for p, panel in enumerate(panels):
            winners(levels, panel, segment, held, best, reached)
            block = best, reached, segment, p * width, width
            operands = rows, b, levels, b_columns, level_degrees
            allowance = _recover(*operands, *block, found, lines, allowance + grant // 2)
            if allowance < 0:
                return False
        return True

    # Bands with too many ties between unequal degrees are quicker on the floats themselves.
    done = np.repeat(in_slices(band, len(a), band_rows), band_rows)[: len(a)]
    if not done.all():
        whole = not done.any()
        rest = np.zeros((len(a) - done.sum(), b.shape[1]))
        tiles.accumulate(a if whole else a[~done], b, rest, MAX_MIN)
        if whole:
            return rest
        out[~done] = rest
    return out
