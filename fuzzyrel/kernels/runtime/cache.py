"""Keeping damaged files in Numba's cache from being loaded.

Numba trusts its cache. A truncated file is an error on every later run, and one with changed bytes
is run as machine code. So each kernel's files have a checksum beside them.
"""

import contextlib
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def verified(folder: str, name: str) -> Iterator[None]:
    """Delete the files of the kernel `name` unless they match their checksum; then renew that.

    Numba loads or compiles the kernel inside the block. If two processes compile it at once, one
    may delete the other's files or leave a stale checksum, which costs one more compilation.
    """
    record = Path(folder, f"{name}.sha256")
    recorded = record.read_bytes() if record.exists() else None
    files = _files(folder, name)
    if _checksum(files) != recorded:
        for file in files:
            file.unlink(missing_ok=True)
    yield
    with contextlib.suppress(OSError):  # The kernel is ready, whether or not this can be written.
        if (checksum := _checksum(_files(folder, name))) != recorded:
            record.write_bytes(checksum)


def _files(folder: str, name: str) -> list[Path]:
    """Return the index file and the data files that Numba keeps for a kernel."""
    names = (each for each in os.listdir(folder) if name in each)
    return [Path(folder, each) for each in sorted(names) if each.endswith((".nbi", ".nbc"))]


def _checksum(files: list[Path]) -> bytes:
    digests = b"".join(hashlib.sha256(file.read_bytes()).digest() for file in files)
    return hashlib.sha256(digests).hexdigest().encode()
