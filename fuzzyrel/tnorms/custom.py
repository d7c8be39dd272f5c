"""A user's own function as a t-norm: the axioms tried on it, and a residuum found for it."""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array, Operations
from fuzzyrel.tnorms.formulas import Formulas, pinned

Function = Callable[[Any, Any], Any]

# Sixteenths add without rounding, so they land on the jumps of a discontinuous t-norm.
_SIXTEENTHS = np.arange(17) / 16
_GRID = np.unique([*_SIXTEENTHS, 0.003, 0.0311, 0.1379, 0.2903, 0.4567, 0.6089, 0.8243, 0.9877])
_SLACK = 1e-7
# A step this small moves no continuous t-norm in use by `_JUMP`.
_STEP, _JUMP = 2.0**-48, 0.02


def formulas_of(function: Function) -> Formulas:
    """Check a function against the axioms, and complete it."""
    if not callable(function):
        raise TypeError(
            f"TNorm takes a function of two degrees; got {function!r}. For a name, use tnorms.get"
        )
    evaluate = np.vectorize(lambda x, y: _value(function, x, y), otypes=[float])
    with np.errstate(all="ignore"):
        _check_axioms(evaluate)
        x, y = np.meshgrid(_SIXTEENTHS[1:], _SIXTEENTHS[1:])
        left_jump = np.max(evaluate(x, y) - evaluate(x, y - _STEP))
        right_jump = np.max(evaluate(x, np.minimum(y + _STEP, 1)) - evaluate(x, y))
        keeps_tiny_degrees = _value(function, 0.5, 1e-30) > 0

    def call(op: Operations, x: Any, y: Any) -> Any:
        # Formulas are often 0/0 or log(0) at a zero, where every t-norm gives 0.
        positive = op.less(0, op.minimum(x, y))
        x, y = (op.where(positive, each, op.number(1)) for each in (x, y))
        return op.where(positive, op.call(function, x, y), op.number(0))

    tnorm = pinned(call)

    def residuum(op: Operations, x: Any, y: Any) -> Any:
        if not op.rounds:
            raise TypeError(
                "the residuum of your own t-norm is found by bisection, which is not exact; "
                "use float degrees: R.astype(float)"
            )
        low, high = y, 1.0
        for step in range(64):
            if step < 10:  # First its order of magnitude, then its digits.
                middle = op.power(op.maximum(low, 1e-300), 0.5) * op.power(high, 0.5)
            else:
                middle = 0.5 * (low + high)
            fits = op.at_most(tnorm(op, x, middle), y)
            low, high = op.where(fits, middle, low), op.where(fits, high, middle)
        return op.where(op.less(1e-290, low), low, y)

    return Formulas(
        tnorm,
        residuum,
        cost=150,
        subtracts=not keeps_tiny_degrees,
        continuous=bool(max(left_jump, right_jump) < _JUMP),
        left_continuous=bool(left_jump < _JUMP),
    )


def _value(function: Function, x: float, y: float) -> float:
    x, y = float(x), float(y)
    try:
        value = function(x, y)
    except (ArithmeticError, ValueError) as error:
        if min(x, y) < 1e-9:
            return 0.0
        raise ValueError(f"not a t-norm: T({x:g}, {y:g}) raises {error!r}") from error
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if not isinstance(value, Real):
        raise TypeError(f"not a t-norm: T({x:g}, {y:g}) is {value!r}, not a number")
    if value != value and min(x, y) < 1e-9:
        return 0.0
    if not -_SLACK <= float(value) <= 1 + _SLACK:
        raise ValueError(f"not a t-norm: T({x:g}, {y:g}) = {value} is outside the range [0, 1]")
    return min(max(float(value), 0.0), 1.0)


def _check_axioms(t: Callable[[Any, Any], Array]) -> None:
    g = _GRID
    table = t(g[:, None], g)

    def require(axiom: str, excess: Array, example: Callable[..., str]) -> None:
        if excess.max() > _SLACK:
            worst = np.unravel_index(excess.argmax(), excess.shape)
            raise ValueError(f"not a t-norm: {axiom} fails, since {example(*worst)}")

    def entry(i: int, j: int) -> str:
        return f"T({g[i]:g}, {g[j]:g}) = {table[i, j]:.9g}"

    require(
        "the identity (boundary) axiom T(x, 1) = x", abs(table[:, -1] - g), lambda i: entry(i, -1)
    )
    require("commutativity", abs(table - table.T), lambda i, j: f"{entry(i, j)} but {entry(j, i)}")
    require(
        "monotonicity",
        table[:, :-1] - table[:, 1:],
        lambda i, j: f"{entry(i, j)} > {entry(i, j + 1)}",
    )
    left, right = t(table[:, :, None], g), t(g[:, None, None], table)
    require(
        "associativity",
        abs(left - right),
        lambda i, j, k: (
            f"T(T({g[i]:g}, {g[j]:g}), {g[k]:g}) = {left[i, j, k]:.9g} but "
            f"T({g[i]:g}, T({g[j]:g}, {g[k]:g})) = {right[i, j, k]:.9g}"
        ),
    )
