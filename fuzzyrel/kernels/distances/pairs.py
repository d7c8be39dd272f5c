"""Keys between many samples on the tile: all of them, the least, or those below a bound."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel.connectives import Formula
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.codegen.pair_vectors import Recorded, any_below, pair_tile
from fuzzyrel.kernels.codegen.program import record
from fuzzyrel.kernels.codegen.vectors import prefetch
from fuzzyrel.kernels.distances.metric import PairwiseMetric
from fuzzyrel.kernels.products import tiles
from fuzzyrel.kernels.runtime.compiler import Kernel, inlined, vector_unit
from fuzzyrel.kernels.runtime.threads import in_slices

HEIGHT = 4
BAND = 128
_U: Any = np.uint64
Arrays = tuple[Array, ...]


def recorded(formula: Formula) -> Recorded:
    program = record(formula)
    return program.steps, tuple(program.constants.tolist())


def points_of(samples: PairwiseMetric) -> Arrays:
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


@inlined
def _add_sample(total: Array, panel: Array, lane: int, weight: float) -> None:
    for k in range(len(panel)):
        total[k] += weight * panel[k, lane]
    total[len(panel)] += weight


@functools.cache
def _nearest_kernel(design: str, width: int) -> Kernel:
    def nearest(
        rows: Arrays, panels: Arrays, held: Array, keys: Array, chosen: Array, start: int,
        stop: int, sums: Array,
    ) -> int:  # fmt: skip
        moved, k, depth = 0, len(rows[0]), panels[0].shape[1]
        best, own, index = held[HEIGHT], held[HEIGHT + 1], held[HEIGHT + 2]
        for left in range(start, stop, width):
            p, count = left // width, min(width, stop - left)
            current, least, panel = chosen[left : left + width], keys[left:], panels[0][p]
            for j in range(width):
                best[j] = own[j] = np.inf
            for top in range(0, k, HEIGHT):
                for line in range(
                    top * depth // len(rows[0]), (top + HEIGHT) * depth // len(rows[0])
                ):
                    for j in range(0, width, 8):
                        prefetch(panels[0], ((p + 1) * depth + line) * width + j)
                pair_tile(design, rows, top, panels, p, held)
                for j in range(width):
                    key, at, kept = best[j], index[j], own[j]
                    for i in range(HEIGHT):
                        kept = held[i, j] if current[j] == top + i else kept
                        at = top + i if held[i, j] < key else at
                        key = held[i, j] if held[i, j] < key else key
                    best[j], index[j], own[j] = key, at, kept
            movers = 0
            for j in range(count):
                least[j] = best[j]
                movers += best[j] < own[j]
            moved += movers
            for j in range(count if movers else 0):
                if best[j] < own[j]:
                    if len(sums):
                        _add_sample(sums[np.int64(index[j])], panel, j, 1.0)
                        _add_sample(sums[current[j]], panel, j, -1.0 * (current[j] >= 0))
                    current[j] = index[j]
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


class Packed:
    """Samples in panels, as the tile compares others with them."""

    def __init__(self, samples: PairwiseMetric) -> None:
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
        return tiles.aligned((rows, self.width), float)

    def keys(self, rows: PairwiseMetric, start: int, out: Array) -> Array:
        """Write the keys of `rows` with the samples from `start`, which begins a panel."""
        fill = _keys_kernel(self._design, self.width)
        fill(points_of(rows), self.panels, start // self.width, self._held(), out)
        return out

    def nearest(
        self, rows: PairwiseMetric, chosen: Array, keys: Array, part: slice, sums: Array
    ) -> int:
        """Move some samples to their nearest row, where it is strictly nearer than the `chosen`.

        `chosen` has whole panels, and `part` begins one. Unless `sums` is empty, each sample
        that moves takes its values and a count of 1 to its new row there. Tells how many moved.
        """
        nearest, held = _nearest_kernel(self._design, self.width), self._held(HEIGHT + 3)
        return int(
            nearest(points_of(rows), self.panels, held, keys, chosen, part.start, part.stop, sums)
        )

    def below(
        self,
        bounds: Array,
        *,
        upper: bool,
        links: Array | None = None,
        on_found: Callable[[int], None] | None = None,
    ) -> Arrays:
        """The rows, columns and keys of the pairs whose key is below their row's bound.

        `upper` looks only at later columns. With `links` between neighbours, a pair's bound rises
        to the largest link between its ends. `on_found` is told the number of pairs in each band
        of rows before room is made for them, and may raise.
        """
        find, rows, size = (
            _below_kernel(self._design, self.width),
            points_of(self.samples),
            len(bounds),
        )
        before = np.full(len(self.panels[0]) * self.width, -np.inf)
        before[1:size] = -np.inf if links is None else links
        highest = np.maximum.accumulate(before.reshape(-1, self.width), axis=1).ravel()

        rows_at_once = min(BAND, HEIGHT * (1 + (1 << 28) // self.panels[0].size))

        def band(start: int, stop: int) -> Any:
            room, report = 256 * BAND, on_found
            while True:
                places, keys = np.empty((2, room), np.int32), np.empty(room)
                limits = bounds[start:stop].copy(), before, highest
                count = find(
                    rows, self.panels, size, start, *limits, upper, self._held(), places, keys
                )
                if report:
                    report(count)
                if count <= room:
                    return *places[:, :count].copy(), keys[:count].copy()
                room, report = count, None

        return tuple(map(np.concatenate, zip(*in_slices(band, size, rows_at_once), strict=True)))
