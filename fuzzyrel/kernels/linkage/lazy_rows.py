"""The compiled nearest-neighbour chain, which brings a row up to date only when it is read.

A merge changes a row and a column of the matrix of distances, and each write down the column would
miss the cache. So a merge updates only the row, and goes into a log. When the chain next reaches
another class, that class replays the merges that it missed on its own row.

A class gets its row when the chain first reaches it, from a matrix or from the samples. The row
lies in a slot, which is used again once the class is merged away. Slots that are never used take
no memory, since their pages are never touched.
"""

import functools

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.codegen.pair_vectors import pair_tile
from fuzzyrel.kernels.distances.metric import PANEL_MULTIPLE, PairwiseMetric
from fuzzyrel.kernels.distances.pairs import Arrays, Packed, points_of
from fuzzyrel.kernels.linkage.neighbour_chain import (
    Conversion,
    Merges,
    Update,
    last_two,
    push,
    run_in_steps,
    tie_bound,
    walker,
)
from fuzzyrel.kernels.runtime.compiler import Kernel, inlined

# The entries that a search reads in vectors before it may stop. Kernels hold it as a constant.
_BLOCK = 256
# The rows of `table`: each class's slot or -1, the number of merges that its row has seen, and a
# stack of free slots.
_SLOT, _SEEN, _FREE = range(3)
# The entries of `state`: the height of that stack, the number of slots ever used, and a class
# before which all are merged away.
_FREED, _USED, _EARLIEST = range(3)


@inlined
def _first_within(row: Array, bound: float) -> int:
    """Return the first place whose distance is at most `bound`."""
    place = len(row)
    for left in range(0, len(row), _BLOCK):
        block = row[left : left + _BLOCK]
        for j in range(len(block)):
            place = min(place, left + j if block[j] <= bound else len(row))
        if place < len(row):
            break
    return place


_walk = walker(tie_bound, _first_within)


@functools.cache
def _steps_kernel(update: Update, convert: Conversion, design: str, width: int) -> Kernel:
    """Specialise the kernel. The `design` and `width` of `Packed` are empty and 0 for a matrix."""
    reads_samples = width > 0

    def steps(
        source: Arrays, panels: Arrays, rows: Array, table: Array, state: Array, chain: Array,
        on_chain: Array, sizes: Array, ends: Array, log: Array, step: int, stop: int,
    ) -> None:  # fmt: skip
        """Make the merges from `step` to `stop`.

        For each, `ends` gets the two classes, and `log` their distance and their two sizes.
        """
        size = len(sizes)
        while step < stop:
            if not chain[-1]:
                while not sizes[state[_EARLIEST]]:
                    state[_EARLIEST] += 1
                push(chain, on_chain, state[_EARLIEST])
            # The last two classes may be merged, so both need their rows.
            for k in chain[max(chain[-1] - 2, 0) : chain[-1]]:
                if table[_SLOT, k] < 0:
                    if state[_FREED]:
                        state[_FREED] -= 1
                        table[_SLOT, k] = table[_FREE, state[_FREED]]
                    else:
                        table[_SLOT, k] = state[_USED]
                        state[_USED] += 1
                    row = rows[table[_SLOT, k]]
                    if reads_samples:
                        for p in range(len(panels[0])):
                            pair_tile(design, source, k, panels, p, row[p * width :])
                    for j in range(size):
                        row[j] = convert(row[j] if reads_samples else np.float64(source[0][k, j]))
                    row[k] = np.inf
                row, own = rows[table[_SLOT, k]], sizes[k]
                for t in range(np.uint64(table[_SEEN, k]), np.uint64(step)):
                    i, j = ends[t, 0], ends[t, 1]
                    row[j] = update(row[i], row[j], log[t, 0], log[t, 1], log[t, 2], own)
                    row[i] = np.inf
                table[_SEEN, k] = step
            last, before = last_two(chain)
            if _walk(chain, on_chain, rows[table[_SLOT, last], :size]):
                continue
            x, y = min(last, before), max(last, before)
            gone, kept = rows[table[_SLOT, x]], rows[table[_SLOT, y]]
            height, nx, ny = gone[y], sizes[x], sizes[y]
            for k in range(size):
                kept[k] = update(gone[k], kept[k], height, nx, ny, sizes[k])
            ends[step, 0], ends[step, 1] = x, y
            log[step, 0], log[step, 1], log[step, 2] = height, nx, ny
            step += 1
            sizes[x], sizes[y], table[_SEEN, y] = 0, nx + ny, step
            table[_FREE, state[_FREED]] = table[_SLOT, x]
            state[_FREED] += 1

    return Kernel(steps)


def merges(source: PairwiseMetric | Array, update: Update, convert: Conversion) -> Merges:
    """Return the merges of dense samples, or of a symmetric float matrix, which is only read."""
    if isinstance(source, PairwiseMetric):
        packed, size = Packed(source), source.size
        steps = _steps_kernel(update, convert, packed.design(1), packed.width)
        inputs = points_of(source), packed.panels
    else:
        steps, size = _steps_kernel(update, convert, "", 0), len(source)
        matrix = np.ascontiguousarray(source.T if source.flags.f_contiguous else source)
        inputs = (matrix,), (matrix,)
    rows = np.empty((size, size + -size % PANEL_MULTIPLE))
    table, state = np.zeros((3, size), np.int64), np.zeros(3, np.int64)
    table[_SLOT] = -1
    chain, on_chain = np.zeros(size + 1, np.int64), np.zeros(size, np.int64)
    sizes, ends, log = np.ones(size), np.empty((size - 1, 2), np.uint32), np.empty((size - 1, 3))
    arrays = rows, table, state, chain, on_chain, sizes, ends, log
    run_in_steps(functools.partial(steps, *inputs, *arrays), size)
    return Merges(ends[:, 0], ends[:, 1], log[:, 0])
