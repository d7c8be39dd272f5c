"""Strongest paths in compressed sparse rows by Dijkstra's method, which suits every t-norm."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.compiler import Kernel, inlined
from fuzzyrel.kernels.program import record
from fuzzyrel.kernels.sparse import SLICE_WORK, Rows
from fuzzyrel.kernels.threads import in_slices
from fuzzyrel.kernels.vectors import evaluate
from fuzzyrel.tnorms import Connective

# In place of a margin: search on until everything is reached.
_EXHAUSTIVE = -1.0


@inlined
def _raise(heap: Array, slots: Array, best: Array, item: Any, slot: Any) -> None:
    """Move an item up a max-heap from a slot."""
    while slot and best[heap[(slot - 1) >> 1]] < best[item]:
        heap[slot] = heap[(slot - 1) >> 1]
        slots[heap[slot]], slot = slot, (slot - 1) >> 1
    heap[slot], slots[item] = item, slot


@inlined
def _remove_top(heap: Array, slots: Array, best: Array, size: int) -> None:
    """Leave `size` items in a max-heap that has one more."""
    slot, child = 0, 1
    while child < size:
        if child + 1 < size and best[heap[child + 1]] > best[heap[child]]:
            child += 1
        heap[slot] = heap[child]
        slots[heap[slot]] = slot
        slot, child = child, 2 * child + 1
    _raise(heap, slots, best, heap[size], slot)


@inlined
def _is_beaten(best: float, degree: float, margin: float) -> bool:
    return best > degree * 1.000001 + margin


@inlined
def _weakest_unbeaten(
    indptr: Array, indices: Array, data: Array, best: Array, source: int, margin: float
) -> int:
    weakest = -1
    for t in range(indptr[source], indptr[source + 1]):
        is_open = indices[t] != source and not _is_beaten(best[indices[t]], data[t], margin)
        if is_open and (weakest < 0 or data[t] < data[weakest]):
            weakest = t
    return weakest


@functools.cache
def _search_kernel(steps: str) -> Kernel:
    def search(
        indptr: Array, indices: Array, data: Array, constants: Array,
        sources: Array, limit: int, margin: float,
        best: Array, heap: Array, slots: Array, counts: Array, columns: Array, degrees: Array,
    ) -> int:  # fmt: skip
        """Search from one source after another while a row is sure to fit; tell how many."""
        end = work = 0
        for done in range(len(sources)):
            if end + len(best) > len(columns) or work > 4 * SLICE_WORK:
                return done
            source = item = sources[done]
            start, size, reached, weakest = end, 0, 1.0, -1
            while True:
                for t in range(indptr[item], indptr[item + 1]):
                    onward, degree = indices[t], evaluate(steps, reached, data[t], constants)
                    if degree > best[onward]:
                        if best[onward] == 0:
                            slots[onward], columns[end] = size, onward
                            size, end = size + 1, end + 1
                        best[onward] = degree
                        if slots[onward] >= 0:
                            _raise(heap, slots, best, onward, np.int64(slots[onward]))
                    work += 1
                if not size or end - start >= limit:
                    break
                if margin != _EXHAUSTIVE:
                    if weakest < 0 or _is_beaten(best[indices[weakest]], data[weakest], margin):
                        weakest = _weakest_unbeaten(indptr, indices, data, best, source, margin)
                    if weakest < 0 or best[heap[0]] <= data[weakest]:
                        break
                item, size = np.int64(heap[0]), size - 1
                _remove_top(heap, slots, best, size)
                reached, slots[item] = best[item], -1
            met = end
            if margin != _EXHAUSTIVE:
                end = start + indptr[source + 1] - indptr[source]
            for t in range(start, end):
                own = indptr[source] + t - start
                degrees[t] = best[columns[t] if margin == _EXHAUSTIVE else indices[own]]
            for t in range(start, met):
                best[columns[t]] = 0
            counts[done] = end - start
        return len(sources)

    return Kernel(search)


def strongest_paths(
    a: Rows,
    sources: Array,
    tnorm: Connective,
    limit: int,
    margin: float = _EXHAUSTIVE,
    on_piece: Callable[[int], None] = lambda size: None,
) -> list[Rows]:
    """Pieces of the closure's rows, with sizes for `indptr` and unsorted columns.

    A search stops once it has met `limit` objects. `on_piece` is told each piece's size.
    """
    program, n, index = record(tnorm), len(a.indptr) - 1, a.indices.dtype
    search = _search_kernel(repr(program.steps))
    graph = a.indptr, a.indices, a.data.astype(float, copy=False), program.constants

    def task(start: int, stop: int) -> list[Rows]:
        scratch = np.zeros(n), np.empty(n, index), np.empty(n, index)
        columns, degrees = np.empty(n + SLICE_WORK, index), np.empty(n + SLICE_WORK)
        pieces, waiting = [], sources[start:stop].astype(np.int64)
        while len(waiting):
            counts = np.empty(len(waiting), np.int64)
            done = search(*graph, waiting, limit, margin, *scratch, counts, columns, degrees)
            size, waiting = counts[:done].sum(), waiting[done:]
            on_piece(int(size))
            found = columns[:size].copy(), degrees[:size].astype(a.data.dtype)
            pieces.append(Rows(counts[:done].copy(), *found))
        return pieces

    pieces = in_slices(task, len(sources), max(32, min(len(sources) // 16, 4096)))
    return [piece for part in pieces for piece in part]


def detours(a: Rows, tnorm: Connective, margin: float) -> Array:
    """For each entry, the closure's degree; or else a path's that is clearly above its own.

    A search ends as soon as no path can beat a pair of its source that still stands.
    """
    n = len(a.indptr) - 1
    pieces = strongest_paths(a, np.arange(n), tnorm, n + 1, margin)
    return np.concatenate([piece.data for piece in pieces])
