"""Where a user's t-norm jumps, and on which side of each jump its value lies.

Only a left-continuous t-norm, which takes the lower value at each jump, has a residuum. Values
cannot tell ``y < 1/3`` from ``y <= 1/3``: either way the function steps up between two neighbouring
floats. The comparison itself can. So the function is also run on `_TyingFloat`s, which answer a
comparison of nearly equal sides as if they were equal. The method has three steps.

1. `landmarks` runs the function on a grid, and adds the constants that it compares degrees with.
   That puts points inside each of its branches, however narrow.
2. `_steps` fixes x at each point, and bisects the intervals between points down to neighbouring
   floats, to find where T(x, ·) rises abruptly.
3. `continuity` runs the function on tying floats at both ends of each such step. If a comparison
   makes the jump, both ends now count as lying on it, and give the value that it takes there.

This is a search along some lines, so a jump that crosses none of them is missed.
"""

import operator
from collections.abc import Callable
from numbers import Real
from typing import NamedTuple

import numpy as np

from fuzzyrel.connectives.tnorms.axioms import Function
from fuzzyrel.degrees import Array, Value

# Smaller steps are not looked for.
LEAST_JUMP = 1e-5
# Rounding can make steps up to this size in a steep formula, with no comparison behind them.
_LARGEST_ROUNDING_STEP = 0.02
# A step is a jump if it is `_SHARPNESS` times the further rise within `_NEIGHBOURHOOD` of it. That
# rules out the steep start of a root.
_SHARPNESS = 100
_NEIGHBOURHOOD = 1e-7
# The sides of a comparison count as equal within this share of the larger of them and 0.001.
_NEARLY_EQUAL = 1e-12


class Continuity(NamedTuple):
    """What the search for jumps found."""

    is_continuous: bool
    # It is None if there is a jump that no comparison in the function accounts for.
    is_left_continuous: bool | None


class _Step(NamedTuple):
    """T(x, low) is `below` and T(x, high) is `above`, for neighbouring floats low and high."""

    x: float
    low: float
    high: float
    below: float
    above: float


def _arithmetic(name: str) -> Callable[..., Value]:
    """Return the method of `float` of this name, changed so that its result ties too."""

    def method(self: "_TyingFloat", *others: Value) -> Value:
        return self.alike(getattr(float, name)(self, *map(float, others)))

    return method


def _comparison(compare: Callable[[float, float], bool]) -> Callable[..., Value]:
    """Return a comparison method that takes nearly equal sides for equal ones."""

    def method(self: "_TyingFloat", other: Value) -> bool:
        if type(other) is not _TyingFloat:
            self.constants.add(float(other))
        a, b = float(self), float(other)
        is_tie = abs(a - b) <= _NEARLY_EQUAL * max(abs(a), abs(b), 1e-3)
        return compare(a, a if is_tie else b)

    return method


class _TyingFloat(float):
    """A float that takes near ties for ties, and notes the constants that it is compared with."""

    constants: set[float]

    def alike(self, value: Value) -> Value:
        """Return a float as a tying one that notes its constants in the same set."""
        if not isinstance(value, float):
            return value
        tying = _TyingFloat(value)
        tying.constants = self.constants
        return tying

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Value, **options: Value
    ) -> Value:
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
    setattr(_TyingFloat, f"__{_compare.__name__}__", _comparison(_compare))
for _name in ("add", "sub", "mul", "truediv", "pow"):
    for _method in (f"__{_name}__", f"__r{_name}__"):
        setattr(_TyingFloat, _method, _arithmetic(_method))
for _method in ("__neg__", "__abs__"):
    setattr(_TyingFloat, _method, _arithmetic(_method))


def _at_tie(function: Function, x: float, y: float, constants: set[float]) -> float:
    """Return the function's value if near ties are ties, or NaN if it cannot be run that way.

    The constants that it compares with are added to `constants`.
    """
    seed = _TyingFloat()
    seed.constants = constants
    try:
        value = np.asarray(function(seed.alike(float(x)), seed.alike(float(y))))[()]
    except Exception:  # The same function ran on plain floats, so this tells nothing of it.
        return np.nan
    return float(value) if isinstance(value, Real) else np.nan


def landmarks(function: Function, grid: Array) -> Array:
    """Return a grid with the constants that the function compares with, and their midpoints."""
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


def continuity(function: Function, t: Function, points: Array) -> Continuity:
    """Judge the jumps of T(x, ·) for each x among `points`. `t` is the function on arrays."""
    # For each jump: True if it takes the lower value, False if the upper, and None if unknown.
    sides = set[bool | None]()
    for x, low, high, below, above in _steps(t, points):
        rise = above - below
        around = np.ptp(t(x, [max(low - _NEIGHBOURHOOD, 0), min(high + _NEIGHBOURHOOD, 1)]))
        if _SHARPNESS * (around - rise) > rise:
            continue
        ties = np.array([_at_tie(function, x, y, set()) for y in (low, high)])
        is_low, is_high = ((abs(ties - value) < rise / 4).all() for value in (below, above))
        if is_low or is_high:
            sides.add(bool(is_low))
        elif rise > _LARGEST_ROUNDING_STEP:
            sides.add(None)
    if False in sides:
        return Continuity(is_continuous=False, is_left_continuous=False)
    return Continuity(not sides, is_left_continuous=None if None in sides else True)


def _steps(t: Function, points: Array) -> list[_Step]:
    """Return the places where T rises by more than `LEAST_JUMP` between neighbouring floats.

    Each interval between two points is halved again and again, following the half that rises more.
    An interval is dropped once its whole rise is too small to hold a jump.
    """
    x, low, high = np.broadcast_arrays(points[1:, None], points[:-1], points[1:])
    below, above = t(x, low), t(x, high)
    for _ in range(70):
        is_steep = above - below > LEAST_JUMP
        x, low, high, below, above = (each[is_steep] for each in (x, low, high, below, above))
        middle = (low + high) / 2
        value = t(x, middle)
        in_lower_half = value - below > above - value
        low, below = np.where(in_lower_half, low, middle), np.where(in_lower_half, below, value)
        high, above = np.where(in_lower_half, middle, high), np.where(in_lower_half, value, above)
    return list(map(_Step, *(each.tolist() for each in (x, low, high, below, above))))
