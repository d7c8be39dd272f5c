"""A formula of two degrees, recorded as the straight list of steps that a kernel runs."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.connectives import Formula
from fuzzyrel.degrees import Array, Operations

# An operation's name, then the earlier steps that it takes. Steps 0 and 1 are x and y.
Step = tuple[Any, ...]


class Program(NamedTuple):
    """The last step is the result. Constants are apart, so a family compiles once."""

    steps: tuple[Step, ...]
    constants: Array

    def uses(self, *operations: str) -> bool:
        return any(step[0] in operations for step in self.steps)


class NotCompilableError(Exception):
    """Numba cannot compile a user's function."""


def _binary(operation: str, *, reflected: bool = False) -> Callable[..., "_Value"]:
    def method(self: "_Value", other: Any) -> "_Value":
        return self.recorder.step(operation, *((other, self) if reflected else (self, other)))

    return method


class _Value:
    def __init__(self, recorder: "_Recorder", index: int) -> None:
        self.recorder, self.index = recorder, index

    __add__ = __radd__ = _binary("add")
    __mul__ = __rmul__ = _binary("multiply")
    __sub__, __rsub__ = _binary("subtract"), _binary("subtract", reflected=True)

    def __abs__(self) -> "_Value":
        return self.recorder.step("absolute", self)


class _Recorder(Operations):
    def __init__(self) -> None:
        self.steps: dict[Step, int] = {("x",): 0, ("y",): 1}
        self.constants: list[float] = []
        for name in [
            "minimum",
            "maximum",
            "less",
            "at_most",
            "where",
            "divide",
            "power",
            "exp",
            "log",
            "expm1",
            "log1p",
        ]:
            setattr(self, name, functools.partial(self.step, name))

    def step(self, operation: str, *arguments: Any) -> _Value:
        return self._record((operation, *(self.value(each).index for each in arguments)))

    def value(self, number: Any) -> _Value:
        if isinstance(number, _Value):
            return number
        if number in (0, 1):
            return self._record(("one",) if number else ("zero",))
        return self._record(("constant", self._slot(number)))

    def call(self, function: Callable[[Any, Any], Any], x: Any, y: Any) -> Any:
        compiled = _compile_scalar(function)
        if compiled is None:
            raise NotCompilableError
        # An address has 48 bits or so, which a float64 holds exactly.
        return self._record(("call", x.index, y.index, self._slot(compiled.address)))

    def _slot(self, number: float) -> int:
        if number not in self.constants:
            self.constants.append(number)
        return self.constants.index(number)

    def _record(self, step: Step) -> _Value:
        return _Value(self, self.steps.setdefault(step, len(self.steps)))


@functools.cache
def _compile_scalar(function: Callable[[Any, Any], Any]) -> Any:
    import warnings

    import numba

    try:
        with warnings.catch_warnings(action="ignore"):
            plain = getattr(function, "py_func", function)
            return numba.cfunc("float64(float64, float64)", error_model="numpy")(plain)
    except Exception:  # Numba has no one error type for code that it does not support.
        return None


@functools.lru_cache(maxsize=256)
def record(formula: Formula) -> Program:
    recorder = _Recorder()
    result = recorder.value(formula(recorder, _Value(recorder, 0), _Value(recorder, 1)))
    return Program((*recorder.steps, ("result", result.index)), np.array(recorder.constants, float))


def can_record(formula: Formula) -> bool:
    try:
        record(formula)
    except NotCompilableError:
        return False
    return True
