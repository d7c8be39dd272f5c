"""Composition, strongest paths and symmetry on compressed sparse rows."""

import functools
from typing import NamedTuple

import numpy as np

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.codegen.program import record
from fuzzyrel.kernels.codegen.vectors import evaluate, lowest_bit
from fuzzyrel.kernels.runtime.compiler import Kernel, inlined, kernel
from fuzzyrel.kernels.runtime.threads import in_slices

_ONE = np.uint64(1)
# Steps in one slice of work: some tens of milliseconds.
SLICE_WORK = 1 << 21


class Rows(NamedTuple):
    """Row i has the ascending columns `indices[indptr[i] : indptr[i + 1]]`."""

    indptr: Array
    indices: Array
    data: Array


def _unsigned(rows: Rows) -> Rows:
    """Unsigned indices spare every access a test for counting from the end."""
    return Rows(*(part.view(f"u{part.itemsize}") for part in rows[:2]), rows.data)  # type: ignore[call-arg]


def _balanced(work: Array, width: int) -> Array:
    """Where to split rows into slices of equal work, each worth its scratch of `width`."""
    total = np.cumsum(work)
    step = max(SLICE_WORK, 4 * width)
    inner = np.searchsorted(total, np.arange(step, total[-1] if len(total) else 0, step))
    return np.unique([0, *inner.tolist(), len(work)])


@kernel
def _count(
    ap: Array, ai: Array, bp: Array, bi: Array, seen: Array, counts: Array, start: int, stop: int
) -> None:
    for i in range(start, stop):
        count = 0
        for s in range(ap[i], ap[i + 1]):
            for t in range(bp[ai[s]], bp[ai[s] + np.uint32(1)]):
                count += seen[bi[t]] != i + 1
                seen[bi[t]] = i + 1
        counts[i] = count


def product_sizes(a: Rows, b: Rows, work: Array, width: int) -> Array:
    """How many columns each row of a product meets, given how many terms each row has."""
    counts, bounds = np.empty(len(work), np.int64), _balanced(work, width).tolist()
    arrays = *_unsigned(a)[:2], *_unsigned(b)[:2]
    in_slices(
        lambda i, j: _count(*arrays, np.zeros(width, np.uint32), counts, bounds[i], bounds[j]),
        len(bounds) - 1,
        1,
    )
    return counts


@inlined
def _mark(words: Array, summary: Array, column: int) -> None:
    place = np.uint64(column)
    word = place >> np.uint64(6)
    words[word] |= _ONE << (place & np.uint64(63))
    summary[word >> np.uint64(6)] |= _ONE << (word & np.uint64(63))


@inlined
def _collect(words: Array, summary: Array, low: int, high: int, out: Array) -> None:
    """Write the marked columns, which lie from `low` to `high`, in order, and clear the marks."""
    count = 0
    for group in range(low >> 12, (high >> 12) + 1):
        live, summary[group] = summary[group], 0
        while live:
            word = np.uint64(64 * group + lowest_bit(live))
            live &= live - _ONE
            bits, words[word] = words[word], 0
            while bits:
                out[count] = 64 * np.int64(word) + lowest_bit(bits)
                bits &= bits - _ONE
                count += 1


@functools.cache
def _product_kernel(steps: str) -> Kernel:
    def fill(
        ap: Array, ai: Array, ax: Array, bp: Array, bi: Array, bx: Array,
        cp: Array, ci: Array, cx: Array,
        constants: Array, best: Array, words: Array, summary: Array, start: int, stop: int,
    ) -> bool:  # fmt: skip
        vanished = False
        for i in range(start, stop):
            low, high = len(best), 0
            for s in range(ap[i], ap[i + 1]):
                x, first, last = ax[s], bp[ai[s]], bp[ai[s] + np.uint32(1)]
                if first < last:
                    low = min(low, np.int64(bi[first]))  # type: ignore[assignment]
                    high = max(high, np.int64(bi[last - _ONE]))  # type: ignore[assignment]
                for t in range(first, last):
                    best[bi[t]] = max(best[bi[t]], evaluate(steps, x, bx[t], constants))
                    _mark(words, summary, bi[t])
            _collect(words, summary, low, high, ci[cp[i] : cp[i + 1]])
            for t in range(cp[i], cp[i + 1]):
                cx[t], best[ci[t]] = best[ci[t]], 0
                vanished |= cx[t] == 0
        return vanished

    return Kernel(fill)


def fill_product(a: Rows, b: Rows, out: Rows, work: Array, width: int, tnorm: Connective) -> bool:
    """Gustavson's product, into rows of the right sizes. Tells whether it holds zeros."""
    program, bounds = record(tnorm), _balanced(work, width).tolist()
    fill = _product_kernel(repr(program.steps))
    arrays = *_unsigned(a), *_unsigned(b), *_unsigned(out), program.constants

    def task(i: int, j: int) -> bool:
        marks = (np.zeros((width >> shift) + 1, np.uint64) for shift in (6, 12))
        return bool(fill(*arrays, np.zeros(width, a.data.dtype), *marks, bounds[i], bounds[j]))

    return any(in_slices(task, len(bounds) - 1, 1))


@kernel
def _mirrors(indptr: Array, indices: Array, data: Array, cursors: Array) -> bool:
    # Rows come in order, so the mirror of each entry is the next one unseen in its own row.
    for i in range(len(cursors)):
        for t in range(cursors[i], indptr[i + 1]):
            j = indices[t]
            mirror = cursors[j]
            if mirror >= indptr[j + 1] or indices[mirror] != i or data[mirror] != data[t]:
                return False
            cursors[j] += 1
    return True


def is_symmetric(a: Rows) -> bool:
    return bool(_mirrors(*a, a.indptr[:-1].copy()))
