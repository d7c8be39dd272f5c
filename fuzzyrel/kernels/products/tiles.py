"""The product of two matrices under any formula, blocked for caches and registers as in a BLAS."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.connectives import Semiring
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.codegen.program import Step, record
from fuzzyrel.kernels.codegen.vectors import tile
from fuzzyrel.kernels.runtime.compiler import Kernel, kernel, vector_unit
from fuzzyrel.kernels.runtime.threads import BAND_ENTRIES, in_slices

# A block of the left operand of this size stays in the second-level cache.
BLOCK_ROWS, BLOCK_DEPTH = 96, 512


class Design(NamedTuple):
    """All that a tile's machine code depends on."""

    steps: tuple[Step, ...]
    # A cheap formula that the costly one cannot beat, so that it is mostly skipped; or empty.
    bound: tuple[Step, ...]
    join: str
    height: int
    vectors: int
    lanes: int

    @property
    def width(self) -> int:
        return self.vectors * self.lanes

    @property
    def text(self) -> str:
        return repr(tuple(self))


@functools.lru_cache(maxsize=256)
def design_for(semiring: Semiring, itemsize: int) -> Design:
    program, join, bound = record(semiring), semiring.join, semiring.bound
    steps = program.steps
    size, registers = vector_unit()
    lanes = size // itemsize
    if program.uses("call", "power", "exp", "log", "expm1", "log1p") and bound:
        return Design(steps, record(bound).steps, join, 1, 1, min(lanes, 4))
    if program.uses("divide") and bound:
        return Design(steps, record(bound).steps, join, 2, registers // 8, lanes)
    last = steps[steps[-1][1]]
    if join == "maximum" and last[0] == "maximum" and steps[last[2]] == ("zero",):
        steps = (*steps[:-1], ("result", last[1]))  # The join itself never goes below 0.
    height = 6 if len(steps) <= 4 else 4
    return Design(steps, (), join, height, registers // 8, lanes)


def aligned(shape: tuple[int, ...], dtype: Any) -> Array:
    """An empty array that starts on a cache line."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    start = -memory.__array_interface__["data"][0] % 64
    return np.ndarray(shape, dtype, memory, start)


@kernel
def _pack(b: Array, panels: Array, start: int, stop: int) -> None:
    width = panels.shape[2]
    for k in range(start, stop):
        for p in range(len(panels)):
            source, target = b[k, p * width : (p + 1) * width], panels[p, k]
            for j in range(len(source)):
                target[j] = source[j]
            for j in range(len(source), width):
                target[j] = 0


@kernel
def _pack_rows(rows: Array, panels: Array, start: int, stop: int) -> None:
    width = panels.shape[2]
    for p in range(start, stop):
        block, panel = rows[p * width : (p + 1) * width], panels[p]
        for j in range(width):
            for k in range(len(panel)):
                panel[k, j] = block[j, k] if j < len(block) else 0


def pack(b: Array, width: int) -> Array:
    """The columns of `b` in contiguous panels, the last one padded with zeros."""
    panels = aligned((-(-b.shape[1] // width), len(b), width), b.dtype)
    if b.flags.c_contiguous:
        in_slices(functools.partial(_pack, b, panels), len(b), 1 + 4 * BAND_ENTRIES // b.shape[1])
    else:
        work = functools.partial(_pack_rows, np.ascontiguousarray(b.T), panels)
        in_slices(work, len(panels), 1 + 4 * BAND_ENTRIES // panels[0].size)
    return panels


@functools.cache
def _block_kernel(design: str) -> Kernel:
    def block(
        a: Array, panels: Array, constants: Array, out: Array, held: Array, first: int, last: int
    ) -> None:
        height, width = held.shape
        for k in range(0, a.shape[1], BLOCK_DEPTH):
            depth = min(k + BLOCK_DEPTH, a.shape[1])
            for p in range(first, last):
                for row in range(0, len(a), height):
                    for i in range(height):
                        line = out[min(row + i, len(a) - 1), p * width : (p + 1) * width]
                        for j in range(len(line)):
                            held[i, j] = line[j]
                    tile(design, a, row, panels[p], k, depth, constants, held)
                    for i in range(min(height, len(a) - row)):
                        line = out[row + i, p * width : (p + 1) * width]
                        for j in range(len(line)):
                            line[j] = held[i, j]

    return Kernel(block)


def accumulate(a: Array, b: Array, out: Array, semiring: Semiring) -> None:
    """Join the product of `a` and `b` into `out`. All are C-ordered floats, none negative.

    `out` may share memory with `b`, but not with `a`.
    """
    design = design_for(semiring, a.itemsize)
    block, constants = _block_kernel(design.text), record(semiring).constants
    if design.bound and semiring.bound:
        constants = np.append(constants, record(semiring.bound).constants)
    panels = pack(b, design.width)
    # One task is a band of rows by a run of panels, short enough to let Ctrl-C through.
    rows = BLOCK_ROWS if design.height > 1 else 4
    pairs = 3e8 / (semiring.cost if design.bound else 1)
    run = max(1, int(pairs / (rows * len(b) * design.width)))
    if len(a) < 8 * rows:
        run = min(run, -(-len(panels) // 4))
    runs = -(-len(panels) // run)

    def task(index: int, _: int) -> None:
        band, first = slice(index // runs * rows, (index // runs + 1) * rows), index % runs * run
        held = np.zeros((design.height, design.width), a.dtype)
        block(a[band], panels, constants, out[band], held, first, min(first + run, len(panels)))

    if a.size * b.shape[1] * len(design.steps) < 2e7 and design.height > 1:
        held = np.zeros((design.height, design.width), a.dtype)
        block(a, panels, constants, out, held, 0, len(panels))
    else:
        in_slices(task, -(-len(a) // rows) * runs, 1)
