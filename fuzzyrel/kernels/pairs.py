"""Keys between many samples on the tile: all of them, the least, or those below a bound."""

import functools
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels import tiles
from fuzzyrel.kernels.compiler import Kernel, kernel, vector_unit
from fuzzyrel.kernels.pair_vectors import Recorded, any_below, pair_tile
from fuzzyrel.kernels.pairing import Pairing
from fuzzyrel.kernels.program import record
from fuzzyrel.kernels.threads import in_slices
from fuzzyrel.tnorms import Formula

HEIGHT = 4
BAND = 128
_U = np.uint64
Arrays = tuple[Array, ...]


def recorded(formula: Formula) -> Recorded:
    program = record(formula)
    return program.steps, tuple(program.constants.tolist())


def points_of(samples: Pairing) -> Arrays:
    return tuple(np.ascontiguousarray(total.points) for total in samples.totals)


@functools.cache
def _keys_kernel(design: str, width: int) -> Kernel:
    def keys(rows: Arrays, panels: Arrays, first: int, held: Array, out: Array) -> None:
        for left in range(0, out.shape[1], width):
            for top in range(0, len(out), HEIGHT):
                pair_tile(design, rows, top, panels, first + left // width, held)
                for i in range(min(HEIGHT, len(out) - top)):
                    line = out[top + i, left : left + width]
                    for j in range(len(line)):
                        line[j] = held[i, j]

    return Kernel(keys)


@functools.cache
def _nearest_kernel(design: str, width: int) -> Kernel:
    def nearest(
        rows: Arrays, panels: Arrays, held: Array, keys: Array, chosen: Array, start: int, stop: int
    ) -> int:
        moved, count = 0, len(rows[0])
        best, own, index = held[HEIGHT], held[HEIGHT + 1], held[HEIGHT + 2]
        for p in range(start, stop):
            current = chosen[p]
            for j in range(width):
                best[j] = own[j] = np.inf
            for top in range(0, count, HEIGHT):
                pair_tile(design, rows, top, panels, p, held)
                for j in range(width):
                    least, at, kept = best[j], index[j], own[j]
                    for i in range(HEIGHT):
                        kept = held[i, j] if current[j] == top + i else kept
                        at = top + i if held[i, j] < least else at
                        least = held[i, j] if held[i, j] < least else least
                    best[j], index[j], own[j] = least, at, kept
            for j in range(width):
                moved += best[j] < own[j]
                current[j] = np.int64(index[j]) if best[j] < own[j] else current[j]
                keys[p, j] = best[j]
        return moved

    return Kernel(nearest)


@functools.cache
def _below_kernel(design: str, width: int) -> Kernel:
    def below(
        rows: Arrays, panels: Arrays, size: int, start: int, bounds: Array, links: Array,
        highest: Array, upper: bool, held: Array, places: Array, keys: Array,
    ) -> int:  # fmt: skip
        count = 0
        for p in range(start // width if upper else 0, len(panels[0])):
            left = p * width
            for top in range(start, start + len(bounds), HEIGHT):
                pair_tile(design, rows, top, panels, p, held)
                for i in range(top, min(top + HEIGHT, start + len(bounds))):
                    bound, line = bounds[_U(i - start)], (i - top) * width
                    is_past = i < left or not upper
                    if is_past and not any_below(width, held, line, bound, highest, left):
                        bounds[_U(i - start)] = max(bound, highest[_U(left + width - 1)])
                        continue
                    for j in range(left if is_past else i + 1, min(left + width, size)):
                        bound, key = max(bound, links[_U(j)]), held[_U(i - top), _U(j - left)]
                        if key < bound and j != i:
                            if count < len(keys):
                                places[0, count], places[1, count], keys[count] = i, j, key
                            count += 1
                    bounds[_U(i - start)] = bound
        return count

    return Kernel(below)


@kernel
def add_by_class(points: Array, classes: Array, sums: Array, counts: Array) -> None:
    for i in range(len(points)):
        total, point = sums[_U(classes[i])], points[i]
        counts[_U(classes[i])] += 1
        for k in range(len(point)):
            total[k] += point[k]


class Packed:
    """Samples in panels, as the tile compares others with them."""

    def __init__(self, samples: Pairing) -> None:
        size, registers = vector_unit()
        self.samples, self._shape = samples, (registers // 8, size // 8)
        self.width = self._shape[0] * self._shape[1]
        self.panels = tuple(tiles.pack(total.points.T, self.width) for total in samples.totals)
        self._design = self.design(HEIGHT)

    def design(self, height: int) -> str:
        parts = tuple((recorded(total.term), total.join) for total in self.samples.totals)
        finish = self.samples.finish and recorded(self.samples.finish)
        return repr((parts, finish, height, *self._shape))

    def _held(self, rows: int = HEIGHT) -> Array:
        return np.zeros((rows, self.width))

    def keys(self, rows: Pairing, start: int, out: Array) -> Array:
        """Write the keys of `rows` with the samples from `start`, which begins a panel."""
        fill = _keys_kernel(self._design, self.width)
        fill(points_of(rows), self.panels, start // self.width, self._held(), out)
        return out

    def nearest(self, rows: Pairing, chosen: Array, keys: Array, part: slice) -> int:
        """Move some samples to their nearest row, where it is strictly nearer than the `chosen`.

        Both arrays have whole panels, and `part` begins one. Tells about how many moved.
        """
        nearest = _nearest_kernel(self._design, self.width)
        grids = keys.reshape(-1, self.width), chosen.reshape(-1, self.width)
        span = part.start // self.width, -(-part.stop // self.width)
        return int(nearest(points_of(rows), self.panels, self._held(HEIGHT + 3), *grids, *span))

    def below(self, bounds: Array, *, upper: bool, links: Array | None = None) -> Arrays:
        """The rows, columns and keys of the pairs whose key is below their row's bound.

        `upper` looks only at later columns. With `links` between neighbours, a pair's bound rises
        to the largest link between its ends.
        """
        find, rows, size = (
            _below_kernel(self._design, self.width),
            points_of(self.samples),
            len(bounds),
        )
        before = np.full(len(self.panels[0]) * self.width, -np.inf)
        before[1:size] = -np.inf if links is None else links
        highest = np.maximum.accumulate(before.reshape(-1, self.width), axis=1).ravel()

        def band(start: int, stop: int) -> Any:
            count = room = 256 * BAND
            while True:
                places, keys = np.empty((2, room), np.int32), np.empty(room)
                limits = bounds[start:stop].copy(), before, highest
                count = find(
                    rows, self.panels, size, start, *limits, upper, self._held(), places, keys
                )
                if count <= room:
                    return *places[:, :count].copy(), keys[:count].copy()
                room = count

        return tuple(map(np.concatenate, zip(*in_slices(band, size, BAND), strict=True)))
