"""Agglomerative clustering by chains of nearest neighbours, on keys: the less, the more alike.

Keys that differ only by rounding error tie. A chain starts at the earliest class. It returns to the
class before if that ties for nearest, and otherwise goes on to the earliest class that does. A
class has the position of its last member. All implementations keep this rule, and give one tree.

Müllner (2011), Modern hierarchical, agglomerative clustering algorithms.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.degrees import FLOAT64, Array
from fuzzyrel.kernels.distances.metric import PairwiseMetric
from fuzzyrel.kernels.runtime.compiler import Kernel, inlined
from fuzzyrel.kernels.runtime.threads import progress

# Two float keys tie if they differ by no more than this share of their size.
TIE = FLOAT64.error_bound.relative

# The key between k and the union of i and j, from the three keys and the three sizes.
Update = Callable[[Any, Any, Any, Any, Any, Any], Any]


@inlined
def complete(ik: Any, jk: Any, ij: Any, ni: Any, nj: Any, nk: Any) -> Any:
    return np.maximum(ik, jk)


@inlined
def average(ik: Any, jk: Any, ij: Any, ni: Any, nj: Any, nk: Any) -> Any:
    return (ni * ik + nj * jk) / (ni + nj)


@inlined
def weighted(ik: Any, jk: Any, ij: Any, ni: Any, nj: Any, nk: Any) -> Any:
    return (ik + jk) / 2


@inlined
def ward(ik: Any, jk: Any, ij: Any, ni: Any, nj: Any, nk: Any) -> Any:
    """On squared Euclidean distances."""
    return ((ni + nk) * ik + (nj + nk) * jk - nk * ij) / (ni + nj + nk)


UPDATES: dict[str, Update] = {each.__name__: each for each in (complete, average, weighted, ward)}


class Merges(NamedTuple):
    """In the order found: a member of each of the two classes, and their key."""

    xs: Array
    ys: Array
    keys: Array

    @classmethod
    def empty(cls, size: int, dtype: Any) -> "Merges":
        return cls(
            np.empty(size - 1, np.intp), np.empty(size - 1, np.intp), np.empty(size - 1, dtype)
        )


def run_in_steps(steps: Callable[[int, int], None], size: int) -> None:
    """Make all merges, a moment's worth at a time, so that Ctrl-C gets through."""
    stride, report = 1 + (1 << 24) // size, progress.get()
    for start in range(0, size - 1, stride):
        steps(start, min(start + stride, size - 1))
        if report:
            report(start / size)


def seconds(size: int) -> float:
    """What `by_numpy` takes."""
    return size * (2e-5 + 1.5e-8 * size)


def by_numpy(keys: Array, update: Update) -> Merges:
    """Agglomerate a square matrix of floats or fractions, which this overwrites."""
    size = len(keys)
    np.fill_diagonal(keys, np.inf)
    sizes, path = np.ones(size, keys.dtype), list[int]()
    merges = Merges.empty(size, keys.dtype)
    for step in range(size - 1):
        path = path or [int(np.argmax(sizes > 0))]
        while True:
            row = keys[path[-1]]
            least = row[row.argmin()]
            bound = least if keys.dtype == object else least + TIE * abs(least)
            if len(path) > 1 and row[path[-2]] <= bound:
                break
            nearest = int((row <= bound).argmax())
            if nearest in path:  # Rounding must not lead the path in a circle.
                break
            path.append(nearest)
        i, j = sorted([path.pop(), path.pop()])
        merges.xs[step], merges.ys[step], merges.keys[step] = i, j, keys[i, j]
        keys[j] = keys[:, j] = update(keys[i], keys[j], keys[i, j], sizes[i], sizes[j], sizes)
        keys[i] = keys[:, i] = np.inf
        sizes[i], sizes[j] = 0, sizes[i] + sizes[j]
    return merges


@inlined
def tie_bound(row: Array) -> float:
    """Return the largest key that ties with the least one.

    The least is found on the bits of the floats, which a loop compares in vectors.
    """
    bits, least = row.view(np.int64), np.int64(2**63 - 1)
    for j in range(len(bits)):
        least = min(least, bits[j] ^ ((bits[j] >> 63) & (2**63 - 1)))
    key = np.int64(least ^ ((least >> 63) & (2**63 - 1))).view(np.float64)
    return float(key + TIE * abs(key))


@inlined
def _first_within(row: Array, bound: float) -> int:
    """Return the first place whose key is at most `bound`, looking at a block at a time."""
    place = len(row)
    for left in range(0, len(row), 256):
        block = row[left : left + 256]
        for j in range(len(block)):
            place = min(place, left + j if block[j] <= bound else len(row))
        if place < len(row):
            break
    return place


# What the kernel knows of each class, as the rows of one table, and of its own progress.
_SLOT, _SEEN, _ON_PATH, _PATH, _FREE = range(5)
_STEP, _LENGTH, _FREED, _USED, _FIRST = range(5)


@functools.cache
def _steps_kernel(update: Update, design: str, width: int, power: int) -> Kernel:
    """With no design, the source is a matrix, and a key is its entry to `power`, or negated at -1.

    With one, the source is samples, and at a `power` of 0 a key is the root of the tile's.
    """
    from fuzzyrel.kernels.codegen.pair_vectors import pair_tile

    def steps(
        source: Any, panels: Any, rows: Array, table: Array, state: Array, sizes: Array,
        ends: Array, facts: Array, stop: int,
    ) -> None:  # fmt: skip
        size, path = len(sizes), table[_PATH]
        while state[_STEP] < stop:
            if not state[_LENGTH]:
                while not sizes[state[_FIRST]]:
                    state[_FIRST] += 1
                path[0], state[_LENGTH] = state[_FIRST], 1
            # Both classes at the end of the path catch up with the merges since they were seen.
            for k in path[max(state[_LENGTH] - 2, 0) : state[_LENGTH]]:
                table[_ON_PATH, k] = 1
                if table[_SLOT, k] < 0:
                    if state[_FREED]:
                        state[_FREED] -= 1
                        table[_SLOT, k] = table[_FREE, state[_FREED]]
                    else:
                        table[_SLOT, k] = state[_USED]
                        state[_USED] += 1
                    row = rows[table[_SLOT, k]]
                    if width:
                        for p in range(len(panels[0])):
                            pair_tile(design, source, k, panels, p, row[p * width :])
                    for j in range(size):
                        key = row[j] if width else np.float64(source[0][k, j])
                        row[j] = (
                            np.sqrt(key) if power == 0 else key * (key if power == 2 else power)
                        )
                    row[k] = np.inf
                row, own = rows[table[_SLOT, k]], sizes[k]
                for t in range(np.uint64(table[_SEEN, k]), np.uint64(state[_STEP])):
                    i, j = ends[t, 0], ends[t, 1]
                    row[j] = update(row[i], row[j], facts[t, 0], facts[t, 1], facts[t, 2], own)
                    row[i] = np.inf
                table[_SEEN, k] = state[_STEP]
            last, before = path[state[_LENGTH] - 1], path[max(state[_LENGTH] - 2, 0)]
            row = rows[table[_SLOT, last], :size]
            bound = tie_bound(row)
            nearest = np.int64(before if row[before] <= bound else _first_within(row, bound))
            if not table[_ON_PATH, nearest]:
                path[state[_LENGTH]] = nearest
                state[_LENGTH] += 1
                continue
            x, y, step = min(last, before), max(last, before), state[_STEP]
            gone, kept = rows[table[_SLOT, x]], rows[table[_SLOT, y]]
            key, nx, ny = gone[y], sizes[x], sizes[y]
            for k in range(size):
                kept[k] = update(gone[k], kept[k], key, nx, ny, sizes[k])
            ends[step, 0], ends[step, 1] = x, y
            facts[step, 0], facts[step, 1], facts[step, 2] = key, nx, ny
            sizes[x], sizes[y], table[_SEEN, y], table[_ON_PATH, y] = 0, nx + ny, step + 1, 0
            table[_FREE, state[_FREED]] = table[_SLOT, x]
            state[_STEP] += 1
            state[_LENGTH] -= 2
            state[_FREED] += 1

    return Kernel(steps)


def by_kernel(source: PairwiseMetric | Array, update: Update, power: int) -> Merges:
    """Agglomerate without the writes down a column that a merge needs, which all miss the cache.

    A class gets its row of keys only when it is first looked at, and replays the merges that it
    missed when it is looked at again. See `_steps_kernel` for `power`.
    """
    from fuzzyrel.kernels.distances.pairs import Packed, points_of

    inputs: Any
    if isinstance(source, PairwiseMetric):
        packed, size = Packed(source), source.size
        steps = _steps_kernel(update, packed.design(1), packed.width, power)
        inputs = points_of(source), packed.panels
    else:
        steps, size = _steps_kernel(update, "", 0, power), len(source)
        inputs = ((np.ascontiguousarray(source.T if source.flags.f_contiguous else source),),) * 2
    rows = np.empty((size, size + -size % 32))  # Only those in use are ever touched.
    table, state = np.zeros((5, size), np.int64), np.zeros(5, np.int64)
    table[_SLOT] = -1
    sizes, ends, facts = np.ones(size), np.empty((size - 1, 2), np.uint32), np.empty((size - 1, 3))
    run_in_steps(lambda _, stop: steps(*inputs, rows, table, state, sizes, ends, facts, stop), size)
    return Merges(ends[:, 0], ends[:, 1], facts[:, 0])
