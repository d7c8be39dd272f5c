"""Refusing a result that cannot fit, before it is allocated."""

import contextlib
import math
import os

# Below this, asking the system costs more than it protects.
UNCHECKED_BYTES = 1 << 27

DENSE_ALTERNATIVE = (
    "work on a part with restrict, keep the relation sparse, cluster it with PartitionTree(R), "
    "or go beyond memory with FuzzyRelation(R.to_dask())"
)


def available_bytes() -> float:
    """The memory that this process can still take, as far as the system tells."""
    limits = [math.inf]
    with contextlib.suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    limits.append(1024 * _field("/proc/meminfo", "MemAvailable:"))
    # A container's limit, in either version of control groups, less what it cannot give back.
    for limit, statistics, used in (
        ("memory.max", "memory.stat", "anon "),
        ("memory/memory.limit_in_bytes", "memory/memory.stat", "total_rss "),
    ):
        taken = _field(f"/sys/fs/cgroup/{statistics}", used)
        limits.append(_field(f"/sys/fs/cgroup/{limit}", "") - (0 if taken == math.inf else taken))
    address_space = _field("/proc/self/limits", "Max address space")
    if address_space < math.inf:
        limits.append(address_space - 1024 * _field("/proc/self/status", "VmSize:"))
    return min(limits)


def _field(path: str, name: str) -> float:
    with contextlib.suppress(OSError, ValueError), open(path, encoding="ascii") as lines:
        for line in lines:
            if line.startswith(name):
                return float(line.removeprefix(name).split()[0])
    return math.inf


def require_memory(size: float, what: str, alternative: str) -> None:
    """Raise a `MemoryError` that names the size and the way out, unless `size` bytes fit."""
    if size > UNCHECKED_BYTES and size > 0.9 * (available := available_bytes()):
        raise MemoryError(
            f"{what} needs {_in_units(size)}, but {_in_units(available)} is available; "
            + alternative
        )


def require_dense(shape: tuple[int, ...], itemsize: int, what: str = "relation") -> None:
    size = shape[0] * shape[1] * itemsize
    if size > UNCHECKED_BYTES:
        require_memory(size, f"a dense {shape[0]} x {shape[1]} {what}", DENSE_ALTERNATIVE)


def _in_units(size: float) -> str:
    for unit in ("MB", "GB", "TB"):
        size /= 1e6 if unit == "MB" else 1e3
        if size < 1000:
            break
    return f"{size:,.1f}".removesuffix(".0") + f" {unit}"
