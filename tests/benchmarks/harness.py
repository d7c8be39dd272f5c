"""Timing one job beside its peers, and the table that results."""

import contextlib
import ctypes
import gc
import re
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

# Idle BLAS and OpenMP threads spin for a while, at the cost of whatever runs next.
REST = 0.25


class Peer(NamedTuple):
    name: str
    run: Callable[[], Any]
    # How many times as fast fuzzyrel should be.
    target: float | None = None


class Job(NamedTuple):
    name: str
    # Takes what `build` gives, which is made afresh, off the clock, for each timing.
    run: Callable[..., Any]
    peers: tuple[Peer, ...] = ()
    build: Callable[[], tuple] = tuple
    # Raises unless our result agrees with the first peer's.
    check: Callable[[Any, Any], None] | None = None
    # In place of a ratio.
    most_seconds: float | None = None
    # Too long to repeat, and nothing to warm up.
    once: bool = False

    def rows(self):
        return _rows(self)


class Lines(NamedTuple):
    """A job that writes its own lines of the table."""

    name: str
    rows: Callable[[], Iterable[str]]


def _megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


class Timing(NamedTuple):
    seconds: float
    # How far one call raised the process's resident memory; None where Linux does not tell.
    megabytes: float | None
    result: Any


def measure(run, build=tuple, *, warm_up=True, seconds=0.6):
    """The best of at least three timings, or one of three seconds or more."""
    if warm_up:
        run(*build())
    gc.collect()
    arguments, before, megabytes = build(), None, None
    with contextlib.suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)  # Freed memory would be reused unseen.
        Path("/proc/self/clear_refs").write_text("5")
        before = _megabytes("VmRSS")
    start = time.perf_counter()
    result = run(*arguments)
    times = [time.perf_counter() - start]
    if before is not None:
        megabytes = max(_megabytes("VmHWM") - before, 0)
    deadline = time.perf_counter() + seconds
    while times[0] < 3 and (len(times) < 3 or time.perf_counter() < deadline):
        arguments = build()
        start = time.perf_counter()
        run(*arguments)
        times.append(time.perf_counter() - start)
    return Timing(min(times), megabytes, result)


def duration(seconds):
    value, unit = next(
        (seconds / s, u)
        for s, u in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
        if seconds >= s or u == "ns"
    )
    return f"{float(f'{value:.3g}'):g} {unit}"


HEADER = "| Job | fuzzyrel | Peak MB | Peer | Its time | Its MB | Ratio | Target |\n|" + "---|" * 8


def _rows(job):
    """Time a job and its peers, and give a line of the table for each peer."""
    ours = measure(job.run, job.build, warm_up=not job.once)
    start = f"| {job.name} | {duration(ours.seconds)} | {_memory(ours)} |"
    if not job.peers:
        limit = job.most_seconds
        yield f"{start} | | | | {_goal(duration(limit), ours.seconds <= limit) if limit else ''} |"
    for index, peer in enumerate(job.peers):
        theirs = measure(peer.run, warm_up=False)
        time.sleep(REST)
        if job.check and not index:
            job.check(ours.result, theirs.result)
        ratio = theirs.seconds / ours.seconds
        goal = _goal(f"{peer.target:.2g}×", ratio >= peer.target) if peer.target else ""
        shown = f"{ratio:.0f}" if ratio >= 100 else f"{ratio:.3g}"
        cells = [peer.name, duration(theirs.seconds), _memory(theirs), f"{shown}×", goal]
        yield f"{'| | | |' if index else start} {' | '.join(cells)} |"


def _memory(timing):
    return "" if timing.megabytes is None else f"{timing.megabytes:,.0f}"


def _goal(text, is_met):
    return text if is_met else f"{text} **missed**"
