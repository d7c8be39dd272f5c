"""A user's function together with the values that it reads, as they are at one moment.

Python looks up a global name at every call, and Numba only once, when it compiles. A t-norm built
on a snapshot gives the same results both ways, whatever later happens to those names.
"""

import dis
import functools
import pickle
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

# The functions of these packages read nothing that a user changes.
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "scipy", "numba", "sympy", "fuzzyrel"}


class Snapshot(NamedTuple):
    """A call that makes a value again. Snapshots are equal if they hold equal values."""

    maker: Callable[..., Any]
    arguments: tuple[Any, ...]

    def restore(self, made: dict[Any, Any] | None = None) -> Any:
        """A new copy of the value. `made` has the copies of the functions being restored."""
        return self.maker({} if made is None else made, *self.arguments)


class _Shared:
    """A value that cannot be copied. It equals only itself, even if it is an array."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shared) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


def snapshot(
    value: Any, names: frozenset[str] = frozenset(), callers: tuple[Any, ...] = ()
) -> Snapshot:
    """Capture a value. Of a user's module, only the attributes among `names` are captured."""
    value = getattr(value, "py_func", value) if not callers else value
    if isinstance(value, types.FunctionType) and not _is_library(value.__module__):
        if value in callers:
            return Snapshot(_caller, (value,))
        return _of_function(value, (*callers, value))
    if isinstance(value, types.ModuleType):
        own = (
            ()
            if _is_library(value.__name__) or value in callers
            else sorted(names & {*vars(value)})
        )
        held = tuple((name, snapshot(vars(value)[name], names, (*callers, value))) for name in own)
        return Snapshot(
            _module, (value.__name__ if value.__name__ in sys.modules else "types", held)
        )
    if isinstance(value, functools.partial):
        parts = value.func, value.args, value.keywords
        return Snapshot(_partial, tuple(snapshot(each, names, callers) for each in parts))
    if isinstance(value, types.MethodType):
        parts = value.__func__, value.__self__  # type: ignore[assignment]
        return Snapshot(_method, tuple(snapshot(each, names, callers) for each in parts))
    try:
        return Snapshot(_unpickled, (pickle.dumps(value),))
    except Exception:  # pickle has no one error for what it cannot copy.
        return Snapshot(_shared, (_Shared(value),))


def _is_library(module: str | None) -> bool:
    return module != "__main__" and (module or "").partition(".")[0] in _LIBRARIES


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)


def _of_function(function: types.FunctionType, callers: tuple[Any, ...]) -> Snapshot:
    codes = list(_codes(function.__code__))
    names = frozenset(name for code in codes for name in code.co_names)
    steps = (step for code in codes for step in dis.get_instructions(code))
    read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"} & {*function.__globals__}
    capture = functools.partial(snapshot, names=names, callers=callers)
    held = tuple((name, capture(function.__globals__[name])) for name in sorted(read))
    cells = tuple(capture(cell.cell_contents) for cell in function.__closure__ or ())
    return Snapshot(
        _function, (function, held, cells, tuple(map(capture, function.__defaults__ or ())))
    )


def _function(made: dict[Any, Any], original: Any, held: Any, cells: Any, defaults: Any) -> Any:
    namespace = {"__builtins__": original.__builtins__, "__name__": original.__module__}
    closure = tuple(types.CellType() for _ in cells)
    copy = types.FunctionType(original.__code__, namespace, original.__name__, None, closure)
    made = made | {original: copy}
    namespace.update((name, each.restore(made)) for name, each in held)
    for cell, each in zip(closure, cells, strict=True):
        cell.cell_contents = each.restore(made)
    copy.__defaults__ = tuple(each.restore(made) for each in defaults) or None
    copy.__kwdefaults__ = original.__kwdefaults__
    return copy


def _caller(made: dict[Any, Any], original: Any) -> Any:
    return made[original]


def _module(made: dict[Any, Any], name: str, held: Any) -> Any:
    module = __import__(name, fromlist=["*"] if "." in name else [])
    if not held:
        return module
    copy = types.ModuleType(name)
    vars(copy).update(vars(module), **{key: each.restore(made) for key, each in held})
    return copy


def _partial(made: dict[Any, Any], *parts: Snapshot) -> Any:
    function, arguments, keywords = (each.restore(made) for each in parts)
    return functools.partial(function, *arguments, **keywords)


def _method(made: dict[Any, Any], *parts: Snapshot) -> Any:
    return types.MethodType(*(each.restore(made) for each in parts))


def _unpickled(made: dict[Any, Any], pickled: bytes) -> Any:
    return pickle.loads(pickled)


def _shared(made: dict[Any, Any], shared: _Shared) -> Any:
    return shared.value
