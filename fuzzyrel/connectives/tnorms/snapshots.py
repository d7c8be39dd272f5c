"""A user's function together with the values that it reads, as they are at one moment.

Python looks up a global name at every call, and Numba only once, when it compiles. A t-norm built
on a snapshot gives the same results both ways, whatever later happens to those names.
"""

import abc
import dis
import functools
import inspect
import io
import pickle
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

# The functions of these packages read nothing that a user changes.
_LIBRARIES = {*sys.stdlib_module_names, "numpy", "scipy", "numba", "sympy", "fuzzyrel"}
_CACHED = type(functools.cache(abs))


class Snapshot(NamedTuple):
    """A call that makes a value again. Snapshots are equal if they hold equal values."""

    maker: Callable[..., Any]
    arguments: tuple[Any, ...]

    def restore(self, made: dict[Any, Any] | None = None) -> Any:
        """A new copy of the value. `made` has the copies of functions and classes so far."""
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
    if any(value is each for each in callers) and not isinstance(value, types.ModuleType):
        return Snapshot(_caller, (value,))
    if isinstance(value, types.FunctionType) and not _is_library(value.__module__):
        return _of_function(value, (*callers, value))
    if type(value) in (type, abc.ABCMeta) and _is_users(value):
        return _of_class(value, (*callers, value))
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
    if wrapping := _wrapping(value):
        maker, *parts = wrapping
        return Snapshot(_wrapped, (maker, *(snapshot(each, names, callers) for each in parts)))
    try:
        return _of_data(value, functools.partial(snapshot, names=names, callers=callers))
    except Exception:  # pickle has no one error for what it cannot copy.
        return Snapshot(_shared, (_Shared(value),))


def _wrapping(value: Any) -> tuple[Any, ...] | None:
    """For a wrapper around a function: what makes such a wrapper, and then its arguments."""
    if isinstance(value, functools.partial):
        return _partial, value.func, value.args, value.keywords
    if isinstance(value, types.MethodType):
        return types.MethodType, value.__func__, value.__self__
    if type(value) in (staticmethod, classmethod):
        return type(value), value.__func__
    if type(value) is property:
        return property, value.fget, value.fset
    if type(value) is np.vectorize:
        return (
            np.vectorize,
            value.pyfunc,
            value.otypes,
            None,
            value.excluded,
            False,
            value.signature,
        )
    if type(value) is _CACHED:
        return _cached, value.__wrapped__, value.cache_parameters()
    return None


def _of_data(value: Any, capture: Callable[[Any], Snapshot]) -> Snapshot:
    """Pickle a value. Pickle would only name the functions and classes in it, so capture those."""
    parts: list[Snapshot] = []

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            is_code = isinstance(part, (type, types.FunctionType, _CACHED)) and _is_users(part)
            if isinstance(part, Snapshot):  # It belongs to another t-norm, which keeps its values.
                parts.append(Snapshot(_kept, (part,)))
            elif part is not value and (is_code or type(part) in (types.ModuleType, np.vectorize)):
                parts.append(capture(part))
            else:
                return None
            return len(parts) - 1

    file = io.BytesIO()
    Pickler(file).dump(value)
    return Snapshot(_unpickled, (file.getvalue(), *parts))


def _of_class(kind: type, callers: tuple[Any, ...]) -> Snapshot:
    """Capture the attributes and methods that a user's class has or inherits from others."""
    names = {name for base in kind.__mro__ if _is_users(base) for name in vars(base)}
    found = {name: inspect.getattr_static(kind, name) for name in sorted(names)}
    held = tuple(
        (name, snapshot(each, callers=callers))
        for name, each in found.items()
        if name == "__call__"
        or not (name.startswith(("__", "_abc_")) or inspect.ismemberdescriptor(each))
    )
    return Snapshot(_class, (kind, held))


def _is_users(code: Any) -> bool:
    """Whether a function or a class comes from outside the installed packages."""
    file = getattr(sys.modules.get(code.__module__), "__file__", None) or ""
    is_installed = code.__module__ != "__main__" and "-packages" in file
    return not (is_installed or _is_library(code.__module__))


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
    enclosed = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    # `super()` reads `__class__`, and must go on from the class that defined the method.
    cells = tuple(
        Snapshot(_kept, (cell.cell_contents,))
        if name == "__class__"
        else capture(cell.cell_contents)
        for name, cell in enclosed
    )
    defaults = tuple(map(capture, function.__defaults__ or ()))
    attributes = {name: each for name, each in vars(function).items() if not name.startswith("__")}
    attributes["__kwdefaults__"] = function.__kwdefaults__
    extras = tuple((name, capture(each)) for name, each in attributes.items())
    return Snapshot(_function, (function, held, cells, defaults, extras))


def _function(
    made: dict[Any, Any], original: Any, held: Any, cells: Any, defaults: Any, extras: Any
) -> Any:
    namespace = {"__builtins__": original.__builtins__, "__name__": original.__module__}
    closure = tuple(types.CellType() for _ in cells)
    copy = types.FunctionType(original.__code__, namespace, original.__name__, None, closure)
    made[original] = copy
    namespace.update((name, each.restore(made)) for name, each in held)
    for cell, each in zip(closure, cells, strict=True):
        cell.cell_contents = each.restore(made)
    copy.__defaults__ = tuple(each.restore(made) for each in defaults) or None
    for name, each in extras:
        setattr(copy, name, each.restore(made))
    return copy


def _class(made: dict[Any, Any], original: Any, held: Any) -> Any:
    """A subclass with the captured attributes. There is one for all the objects of a snapshot."""
    if original not in made:
        namespace = {"__slots__": (), "__module__": original.__module__}
        made[original] = type(original)(original.__name__, (original,), namespace)
        for name, each in held:
            setattr(made[original], name, each.restore(made))
    return made[original]


def _caller(made: dict[Any, Any], original: Any) -> Any:
    return made[original]


def _module(made: dict[Any, Any], name: str, held: Any) -> Any:
    module = __import__(name, fromlist=["*"] if "." in name else [])
    if not held:
        return module
    copy = types.ModuleType(name)
    vars(copy).update(vars(module), **{key: each.restore(made) for key, each in held})
    return copy


def _wrapped(made: dict[Any, Any], maker: Callable[..., Any], *parts: Snapshot) -> Any:
    return maker(*(each.restore(made) for each in parts))


def _partial(function: Any, arguments: Any, keywords: Any) -> Any:
    return functools.partial(function, *arguments, **keywords)


def _cached(function: Any, parameters: Any) -> Any:
    return functools.lru_cache(**parameters)(function)


def _unpickled(made: dict[Any, Any], pickled: bytes, *parts: Snapshot) -> Any:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, position: int) -> Any:
            return parts[position].restore(made)

    return Unpickler(io.BytesIO(pickled)).load()


def _kept(made: dict[Any, Any], value: Any) -> Any:
    return value


def _shared(made: dict[Any, Any], shared: _Shared) -> Any:
    return shared.value
