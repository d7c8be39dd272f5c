"""Running a job in slices on a pool of threads.

The caller cuts a range into slices of a fixed length. The calling thread and the pool's threads
each take the next free slice until none is left, so slices of unequal cost even out:

    slices    | 0 | 1 | 2 | 3 | 4 | 5 |
    caller      0       2   3       5       reports progress, and sees Ctrl-C
    pool            1           4

Threads gain time only while the work releases the interpreter's lock, as kernels and most NumPy
calls do. The work must write to no memory that another slice uses. It may itself call `in_slices`,
because a caller never waits for a thread that has not started. The length of a slice must never
depend on the number of threads, or sums would round differently from one machine to the next.

Numba's own parallel loops abort after `fork` and under concurrent callers. Slices do not, and
Ctrl-C gets through between two of them.
"""

import functools
import os
import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

from fuzzyrel.tuning import kernels as tuning

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

T = TypeVar("T")

# A function that is told, now and then, what share of the running step is done.
progress: ContextVar[Callable[[float], None] | None] = ContextVar("progress", default=None)


def thread_count() -> int:
    """Return the number of cores that this process may run on, capped by FUZZYREL_THREADS."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cap = os.environ.get("FUZZYREL_THREADS", "").strip()
    if cap and not (cap.isdecimal() and int(cap) > 0):
        raise ValueError(f"FUZZYREL_THREADS must be a whole number, 1 or more; got {cap!r}")
    return min(cores or 1, int(cap)) if cap else cores or 1


@functools.cache
def _pool() -> "ThreadPoolExecutor":
    from concurrent.futures import ThreadPoolExecutor  # A small job never needs this module.

    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="fuzzyrel")


# A forked child has none of its parent's threads, so it makes its own pool.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def in_slices(work: Callable[[int, int], T], count: int, step: int) -> list[T]:
    """Run `work(start, stop)` over 0…count in slices of `step`, and give the results in order.

    The slices do not depend on the number of threads, so no result does.
    """
    if count <= step:
        return [work(0, count)]
    results: list[Any] = [None] * -(-count // step)
    taken, lock = 0, threading.Lock()

    def take(slices: int) -> int:
        """Reserve the next slices for this thread, and give the number of the first."""
        nonlocal taken
        with lock:
            first, taken = taken, taken + slices
        return first

    def drain(report: Callable[[float], None] | None = None) -> None:
        """Run free slices until none is left."""
        try:
            while (index := take(1)) < len(results):
                results[index] = work(index * step, min(index * step + step, count))
                if report:
                    report((index + 1) / len(results))
        finally:
            take(len(results))  # After an error or Ctrl-C, the other threads find nothing left.

    try:
        others = [_pool().submit(drain) for _ in range(min(thread_count(), len(results)) - 1)]
    except RuntimeError:  # The interpreter is shutting down, and starts no more threads.
        others = []
    try:
        drain(progress.get())
    finally:
        for other in others:
            if not other.cancel():
                other.result()
    return results


def in_bands(work: Callable[[slice], T], shape: tuple[int, ...], scale: int = 1) -> list[T]:
    """Run `work(rows)` over bands of the rows of a matrix, and give the results in order.

    A band holds about `scale` times `tuning.BAND_ENTRIES` entries, and at least one row.
    """
    rows = max(1, scale * tuning.BAND_ENTRIES // max(shape[1], 1))
    return in_slices(lambda start, stop: work(slice(start, stop)), shape[0], rows)
