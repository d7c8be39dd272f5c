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
# No continuous t-norm in use rises by this much from one float to the next.
_JUMP = 0.02


def formulas_of(function: Function) -> Formulas:
    """Check a function against the axioms, and complete it."""
    if not callable(function):
        raise TypeError(
            f"TNorm takes a function of two degrees; got {function!r}. For a name, use tnorms.get"
        )
    evaluate = np.vectorize(lambda x, y: _value(function, x, y), otypes=[float])
    with np.errstate(all="ignore"):
        _check_axioms(evaluate)
        jumps = _jumps(evaluate)
        takes_zeros = _is_zero_at_zero(function)
        keeps_tiny_degrees = _value(function, 0.5, 1e-30) > 0

    def call(op: Operations, x: Any, y: Any) -> Any:
        if takes_zeros and not op.rounds:
            return op.call(function, x, y)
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
        continuous=not jumps,
        # A jump lies at the rounder of its two floats, which must have the lower value.
        left_continuous=not any(
            len(repr(after)) + 4 < len(repr(before)) for before, after in jumps
        ),
    )


def _jumps(t: Callable[[Any, Any], Array]) -> list[tuple[float, float]]:
    """The neighbouring floats across which T(x, ·) jumps, found by following its steeper half."""
    x, low, high = np.broadcast_arrays(_SIXTEENTHS[1:, None], _SIXTEENTHS[:-1], _SIXTEENTHS[1:])
    below, above = t(x, low), t(x, high)
    for _ in range(60):
        is_open = above - below > _JUMP
        x, low, high, below, above = (each[is_open] for each in (x, low, high, below, above))
        middle = (low + high) / 2
        value = t(x, middle)
        is_lower = value - below > above - value
        low, below = np.where(is_lower, low, middle), np.where(is_lower, below, value)
        high, above = np.where(is_lower, middle, high), np.where(is_lower, value, above)
    return list(zip(low.tolist(), high.tolist(), strict=True))


def _is_zero_at_zero(function: Function) -> bool:
    try:
        return all(function(x, y) == 0 for x, y in ((0.0, 0.0), (0.0, 0.5), (0.5, 0.0)))
    except (ArithmeticError, ValueError):
        return False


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
