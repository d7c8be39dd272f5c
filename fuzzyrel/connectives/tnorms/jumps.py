"""Where a user's t-norm jumps, and on which side of each jump its value lies.

Values cannot tell ``y < 1/3`` from ``y <= 1/3``: either way the function steps up between two
neighbouring floats. The comparison itself can. So the function is run on numbers that answer a
comparison of nearly equal sides as if they were equal, which gives its value on the jump.
"""

import operator
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.degrees import Array

Function = Callable[[Any, Any], Any]

# Smaller steps are not looked for.
LEAST_JUMP = 1e-5
# Rounding can make steps up to this size in a steep formula, with no comparison behind them.
LARGEST_ROUNDING_STEP = 0.02
# A jump is this many times the rise within `NEIGHBOURHOOD` of it. A root's steep start is not.
SHARPNESS, NEIGHBOURHOOD = 100, 1e-7
# The sides of a comparison count as equal within this share of the larger of them and 0.001.
NEARLY_EQUAL = 1e-12


class Continuity(NamedTuple):
    is_continuous: bool
    # None if there is a jump that no comparison in the function accounts for.
    is_left_continuous: bool | None


def _arithmetic(name: str) -> Callable[..., Any]:
    def method(self: "_Watched", *others: Any) -> Any:
        return self.alike(getattr(float, name)(self, *map(float, others)))

    return method


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[..., Any]:
    def method(self: "_Watched", other: Any) -> bool:
        if type(other) is not _Watched:
            self.constants.add(float(other))
        a, b = float(self), float(other)
        is_tie = abs(a - b) <= NEARLY_EQUAL * max(abs(a), abs(b), 1e-3)
        return compare(a, a if is_tie else b)

    return method


class _Watched(float):
    """A float that takes near ties for ties, and notes the constants that it is compared with."""

    constants: set[float]

    def alike(self, value: Any) -> Any:
        if not isinstance(value, float):
            return value
        watched = _Watched(value)
        watched.constants = self.constants
        return watched

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc.__name__ in _UFUNC_COMPARISONS:
            first, second = inputs
            return _comparison(_UFUNC_COMPARISONS[ufunc.__name__])(self.alike(float(first)), second)
        return self.alike(getattr(ufunc, method)(*map(float, inputs), **options))


_UFUNC_COMPARISONS = {
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
}
for _compare in _UFUNC_COMPARISONS.values():
    setattr(_Watched, f"__{_compare.__name__}__", _comparison(_compare))
for _name in ("add", "sub", "mul", "truediv", "pow"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(_Watched, _method, _arithmetic(_method))
for _method in ("__neg__", "__abs__"):
    setattr(_Watched, _method, _arithmetic(_method))


def _at_tie(function: Function, x: float, y: float, constants: set[float]) -> float:
    """The function's value if near ties are ties; NaN if it cannot be run that way."""
    seed = _Watched()
    seed.constants = constants
    try:
        value = np.asarray(function(seed.alike(float(x)), seed.alike(float(y))))[()]
    except Exception:  # The same function ran on plain floats, so this tells nothing of it.
        return np.nan
    return float(value) if isinstance(value, Real) else np.nan


def landmarks(function: Function, grid: Array) -> Array:
    """A grid with the constants that the function compares with, and points between those."""
    constants: set[float] = set()
    points = grid
    for _ in range(2):  # The second round reaches the conditions inside narrow branches.
        for x in points[1:]:
            for y in points[1:]:
                _at_tie(function, x, y, constants)
        known = np.array([0, *sorted(c for c in constants if 0 < c < 1), 1])
        points = np.unique([*grid, *known, *(known[1:] + known[:-1]) / 2])
        if len(points) == len(grid):
            break
    return points


def continuity(function: Function, t: Callable[[Any, Any], Array], points: Array) -> Continuity:
    """Judge the jumps of T(x, ·) for each x among `points`. `t` is the function on arrays."""
    sides = set[bool | None]()
    for x, low, high, below, above in _steps(t, points):
        rise = above - below
        around = np.ptp(t(x, [max(low - NEIGHBOURHOOD, 0), min(high + NEIGHBOURHOOD, 1)]))
        if SHARPNESS * (around - rise) > rise:
            continue
        ties = np.array([_at_tie(function, x, y, set()) for y in (low, high)])
        is_low, is_high = ((abs(ties - value) < rise / 4).all() for value in (below, above))
        if is_low or is_high:
            sides.add(bool(is_low))
        elif rise > LARGEST_ROUNDING_STEP:
            sides.add(None)
    return Continuity(not sides, False if False in sides else None if None in sides else True)


def _steps(t: Callable[[Any, Any], Array], points: Array) -> list[tuple[float, ...]]:
    """(x, low, high, T(x, low), T(x, high)) where T rises between neighbouring floats.

    Each interval between two points is halved again and again, following the steeper half.
    """
    x, low, high = np.broadcast_arrays(points[1:, None], points[:-1], points[1:])
    below, above = t(x, low), t(x, high)
    for _ in range(70):
        is_open = above - below > LEAST_JUMP
        x, low, high, below, above = (each[is_open] for each in (x, low, high, below, above))
        middle = (low + high) / 2
        value = t(x, middle)
        is_lower = value - below > above - value
        low, below = np.where(is_lower, low, middle), np.where(is_lower, below, value)
        high, above = np.where(is_lower, middle, high), np.where(is_lower, value, above)
    return list(zip(*(each.tolist() for each in (x, low, high, below, above)), strict=True))
