"""A user's own function as a t-norm: the axioms tried on it, and a residuum found for it."""

import functools
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from fuzzyrel.connectives.tnorms import jumps
from fuzzyrel.connectives.tnorms.formulas import BISECTION_STEPS, Binary, Formulas, pinned
from fuzzyrel.connectives.tnorms.snapshots import Snapshot
from fuzzyrel.degrees import NO_ERROR, Array, ErrorBound, Operations

Function = Callable[[Any, Any], Any]

# Sixteenths add without rounding, so they land on the jumps of a discontinuous t-norm.
_SIXTEENTHS = np.arange(17) / 16
_GRID = np.unique([*_SIXTEENTHS, 0.003, 0.0311, 0.1379, 0.2903, 0.4567, 0.6089, 0.8243, 0.9877])
_SLACK = 1e-7
# Adding and subtracting this rounds a float to a whole number.
_ROUNDER = 2.0**52


@functools.lru_cache(maxsize=64)  # Dask unpickles a t-norm with every task.
def formulas_of(captured: Snapshot, left_continuous: bool | None) -> Formulas:
    """Check a function against the axioms, and complete it. `left_continuous` may be declared."""
    function = captured.restore()
    evaluate = np.vectorize(lambda x, y: _value(function, x, y), otypes=[float])
    with np.errstate(all="ignore"):
        points = jumps.landmarks(function, _GRID)
        _check_axioms(evaluate, points)
        found = jumps.continuity(function, evaluate, points)
        takes_zeros = _is_zero_at_zero(function)
        # Only a subtraction takes positive degrees to 0.
        subtracts = not (_value(function, 0.5, 1e-30) and _value(function, 1e-6, 1e-6))
    if left_continuous is None:
        left_continuous = found.is_left_continuous
    facts = Formulas(
        *_completed(function, takes_zeros, NO_ERROR, False),
        cost=150,
        built_in=False,
        subtracts=subtracts,
        continuous=found.is_continuous and bool(left_continuous),
        left_continuous=left_continuous,
    )

    @functools.cache
    def forgiving(error_bound: ErrorBound) -> Formulas:
        tnorm, residuum = _completed(function, takes_zeros, error_bound, bool(left_continuous))
        return facts._replace(tnorm=tnorm, residuum=residuum)

    return facts if facts.continuous else facts._replace(forgiving=forgiving)


def _as_written(op: Operations, degree: Any, error_bound: ErrorBound) -> Any:
    """The short decimal that a degree differs from only by rounding, or else the degree."""
    scale = 10.0 ** int(-np.log10(error_bound.relative) - 1)
    short = op.divide(degree * scale + _ROUNDER - _ROUNDER, scale)
    error = op.minimum(op.maximum(error_bound.relative * degree, error_bound.absolute), short)
    return op.where(op.at_most(abs(short - degree), error), short, degree)


def _completed(
    function: Function, takes_zeros: bool, error_bound: ErrorBound, left_continuous: bool
) -> tuple[Binary, Binary]:
    """The t-norm and its residuum. The t-norm does not let `noise` carry it across a jump."""

    def call(op: Operations, x: Any, y: Any) -> Any:
        if takes_zeros and not op.rounds:
            return op.call(function, x, y)
        # Formulas are often 0/0 or log(0) at a zero, where every t-norm gives 0.
        positive = op.less(0, op.minimum(x, y))
        x, y = (op.where(positive, each, op.number(1)) for each in (x, y))
        return op.where(positive, op.call(function, x, y), op.number(0))

    def call_as_written(op: Operations, x: Any, y: Any) -> Any:
        value = call(op, _as_written(op, x, error_bound), _as_written(op, y, error_bound))
        if not left_continuous:
            return value
        # Degrees that are past a jump only by rounding are on it, where the lower value holds.
        below = call(op, *(0.5 * (each + error_bound.floor(op, each)) for each in (x, y)))
        return op.where(op.less(below + jumps.LEAST_JUMP, value), below, value)

    unforgiving = pinned(call)
    tnorm = pinned(call_as_written) if error_bound.relative else unforgiving

    def residuum(op: Operations, x: Any, y: Any) -> Any:
        if not op.rounds:
            raise TypeError(
                "the residuum of your own t-norm is found by bisection, which is not exact; "
                "use float degrees: R.astype(float)"
            )
        if error_bound.relative:
            # The result can be 1 - x, so x may move by no more than the error of a subtraction.
            short, y = _as_written(op, x, error_bound), _as_written(op, y, error_bound)
            x = op.where(op.at_most(abs(short - x), error_bound.subtraction_error / 2), short, x)
        # Forgiving the candidates too would put the result past the jump by the whole noise.
        low, high = y, 1.0
        for step in range(BISECTION_STEPS):
            if step < 10:  # First its order of magnitude, then its digits.
                middle = op.power(op.maximum(low, 1e-300), 0.5) * op.power(high, 0.5)
            else:
                middle = 0.5 * (low + high)
            fits = op.at_most(unforgiving(op, x, middle), y)
            low, high = op.where(fits, middle, low), op.where(fits, high, middle)
        return op.where(op.less(1e-290, low), low, y)

    return tnorm, residuum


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


def _check_axioms(t: Callable[[Any, Any], Array], g: Array) -> None:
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
    # On other points than these, rounding could carry an inner value across a jump.
    g = _GRID
    table = t(g[:, None], g)
    left, right = t(table[:, :, None], g), t(g[:, None, None], table)
    require(
        "associativity",
        abs(left - right),
        lambda i, j, k: (
            f"T(T({g[i]:g}, {g[j]:g}), {g[k]:g}) = {left[i, j, k]:.9g} but "
            f"T({g[i]:g}, T({g[j]:g}, {g[k]:g})) = {right[i, j, k]:.9g}"
        ),
    )
