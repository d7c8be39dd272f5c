"""When and how plain functions become machine code."""

import contextlib
import functools
import os
import threading
import types
import zlib
from collections.abc import Callable, Hashable, Iterator
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# Loading Numba takes about a second, so NumPy keeps what it answers this quickly.
NUMPY_SECONDS = 0.02
ONE_SHOT_SECONDS = 1.5
# Below this, even a loaded kernel costs more to call than it saves.
WARM_SECONDS = 5e-5

# C order, Fortran order, alignment and writability.
_LAYOUT_FLAGS = 0x503

_warm: set[Hashable] = set()
_unregistered: list[Callable[..., Any]] = []
_lock = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def worth_compiling(seconds: float, job: Hashable = None) -> bool:
    """Whether a job that takes `seconds` without kernels should run on them.

    Name the `job` if both ways give the same bits. Once it has run on kernels, its smaller
    inputs then do too.
    """
    if seconds > NUMPY_SECONDS:
        _warm.add(job)
        return True
    return seconds > WARM_SECONDS and job is not None and job in _warm


@contextlib.contextmanager
def one_shot() -> Iterator[None]:
    """For a program that does one job and ends: load Numba only where that job alone repays it."""
    global NUMPY_SECONDS
    before, NUMPY_SECONDS = NUMPY_SECONDS, ONE_SHOT_SECONDS
    try:
        yield
    finally:
        NUMPY_SECONDS = before


def inlined(function: F) -> F:
    """Let kernels call this function. From Python it stays as it is."""
    _unregistered.append(function)
    return function


@contextlib.contextmanager
def jit_enabled() -> Iterator[None]:
    """Let one thread compile, even if NUMBA_DISABLE_JIT is set.

    Kernels are made of vector instructions that have no Python form, so they cannot honour that
    setting. It is put back afterwards, and so still applies to the user's own functions.
    """
    from numba import config

    with _lock:
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, 0
        try:
            yield
        finally:
            config.DISABLE_JIT = disabled


class Kernel:
    """A function on arrays and numbers that is compiled on its first call, and cached on disk."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.plain = function
        self._compiled: dict[Hashable, Callable[..., Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        key = _kinds(arguments)
        compiled = self._compiled.get(key) or self._compile(key, arguments)
        return compiled(*arguments)

    def unless_quick(self, seconds: float) -> Callable[..., Any]:
        """This kernel, or its plain Python if that takes only `seconds`."""
        return self if worth_compiling(seconds, self) else self.plain

    def _compile(self, key: Hashable, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        import numba

        with jit_enabled():
            while _unregistered:
                numba.extending.register_jitable(error_model="numpy", forceinline=True)(
                    _unregistered.pop()
                )
            signature = tuple(map(numba.typeof, arguments))
            if signature not in self._compiled:
                self._compiled[signature] = _machine_code(self._named_for(signature), signature)
            return self._compiled.setdefault(key, self._compiled[signature])

    def _named_for(self, signature: tuple[Any, ...]) -> Callable[..., Any]:
        """A copy of the function with a cache file of its own.

        Numba sees no change in another source file, and two processes that add different entries
        to one cache file can load each other's code.
        """
        import hashlib

        plain = self.plain
        held = [cell.cell_contents for cell in plain.__closure__ or ()]
        constants = [getattr(each, "__qualname__", each) for each in held]
        identity = repr((_sources_checksum(), constants, signature, _processor()))
        copy = types.FunctionType(plain.__code__, plain.__globals__, closure=plain.__closure__)
        copy.__qualname__ = f"{plain.__name__}_{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        return copy


def _machine_code(function: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    """Load a function from Numba's cache if its files are intact, and otherwise compile it."""
    import numba

    from fuzzyrel.kernels.runtime.cache import verified

    jit = functools.partial(numba.njit, nogil=True, error_model="numpy")
    try:
        compiled = jit(cache=True)(function)
        with verified(compiled.stats.cache_path, function.__qualname__):
            compiled.compile(signature)
    except (RuntimeError, OSError):  # There is no folder for the cache, or it is full.
        compiled = jit(function)
        compiled.compile(signature)
    return compiled


def _kinds(arguments: tuple[Any, ...]) -> Any:
    """All that decides the arguments' Numba types, found much quicker than those."""
    return tuple(
        [
            (each.dtype, each.ndim, each.flags.num & _LAYOUT_FLAGS)
            if isinstance(each, np.ndarray)
            else (_kinds(each) if type(each) is tuple else type(each))
            for each in arguments
        ]
    )


def kernel(function: Callable[..., Any]) -> Kernel:
    return Kernel(function)


@functools.cache
def _sources_checksum() -> int:
    from pathlib import Path

    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return zlib.crc32(b"".join(source.read_bytes() for source in sources))


@functools.cache
def _processor() -> tuple[str, str, str]:
    """The target triple, processor name and features that Numba compiles for."""
    from numba.core.registry import cpu_target

    triple, name, features = cpu_target.target_context.codegen().magic_tuple()
    return triple, name, features


def vector_unit() -> tuple[int, int]:
    """The bytes in a vector register, and the number of registers."""
    triple, _, features = _processor()
    if "+avx512bw" in features:
        return 64, 32
    if "+avx2" in features:
        return 32, 16
    return 16, 32 if triple.startswith(("aarch64", "arm64")) else 16
