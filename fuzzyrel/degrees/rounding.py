"""The rounding error that degrees can carry, which everything that compares them forgives."""

import functools
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np


class Deferred:
    """An absolute error that depends on lazy degrees, so it is found when it is first needed."""

    def __init__(self, bound: float, find_share: Callable[[], float]) -> None:
        self.bound, self._find_share = bound, find_share

    @functools.cached_property
    def value(self) -> float:
        return self.bound * self._find_share()

    def __reduce__(self) -> tuple[Any, ...]:
        return Deferred, (self.value, functools.partial(float, 1))


class ErrorBound(NamedTuple):
    """A degree may be off by `relative` times itself, or by `absolute`, whichever is more."""

    relative: float
    known_absolute: float
    # Whether arithmetic went into the degrees. If not, they are the numbers that were given.
    is_computed: bool = False
    deferred: frozenset[Deferred] = frozenset()

    @property
    def absolute(self) -> float:
        """The absolute error. Degrees up to this size count as 0."""
        if not self.deferred:
            return self.known_absolute
        return max(self.known_absolute, *(each.value for each in self.deferred))

    def settled(self, level: float = 0) -> "ErrorBound":
        """This noise with nothing deferred, as it applies to degrees of `level` or more."""
        if not self.deferred:
            return self
        matters = max(each.bound for each in self.deferred) > level * self.relative
        absolute = self.absolute if matters else self.known_absolute
        return ErrorBound(self.relative, absolute, self.is_computed)

    def join(self, other: "ErrorBound") -> "ErrorBound":
        """The noise of a result that both went into."""
        if other is self:
            return self
        known = max(self.known_absolute, other.known_absolute)
        return ErrorBound(
            max(self.relative, other.relative),
            known,
            self.is_computed or other.is_computed,
            frozenset(each for each in self.deferred | other.deferred if each.bound > known),
        )

    def computed(self) -> "ErrorBound":
        """After arithmetic whose error is only relative."""
        return self._with_absolute(0)

    def multiplied(self) -> "ErrorBound":
        """After products, which lose digits only where they underflow."""
        return self._with_absolute(1e-37 if self._has_float32 else 1e-307)

    def subtracted(self, share: float = 1) -> "ErrorBound":
        """After a subtraction, which leaves the error of a number near 1 on a small result.

        `share` scales that error: down for smaller operands, and up for many subtractions.
        """
        return self._with_absolute(share * self.subtraction_error)

    def subtracted_later(self, find_share: Callable[[], float], most: float = 1) -> "ErrorBound":
        """`subtracted`, by a share of up to `most` that is not found until it is needed."""
        later = Deferred(most * self.subtraction_error, lambda: find_share() / most)
        return self.join(ErrorBound(0, 0, True, frozenset([later])))

    @property
    def subtraction_error(self) -> float:
        """The absolute error of a difference of two numbers near 1."""
        return 2.4e-7 if self._has_float32 else 1e-14

    @property
    def cancellation(self) -> float:
        """A difference below this share of its operands has more than the relative error."""
        return self.subtraction_error / self.relative

    @property
    def _has_float32(self) -> bool:
        return self.relative >= ROUNDING_32.relative

    def _with_absolute(self, error: float) -> "ErrorBound":
        if not self.relative or (self.is_computed and self.known_absolute >= error):
            return self
        if self.deferred:
            return self.join(ErrorBound(0, error, True))
        return ErrorBound(self.relative, max(self.known_absolute, error), True)

    def within(self, rounding: "ErrorBound") -> "ErrorBound":
        """After conversion to a type whose own noise is `rounding`."""
        return rounding.join(self) if rounding.relative else rounding

    def cut_bound(self, op: Any, level: Any) -> Any:
        """The least degree in the cut at a level. A degree that counts as 0 is in none above 0."""
        least = self.floor(op, level)
        if not op.rounds:
            return least
        above_zero = np.nextafter(self.absolute, 1)
        return op.maximum(least, op.where(op.less(0, level), above_zero, 0))

    def replaced(self, tol: Any) -> "ErrorBound":
        """This noise, or in its place the absolute tolerance that a user gave."""
        if tol is None:
            return self
        if not isinstance(tol, Real):
            raise TypeError(f"tol must be a number; got {tol!r}")
        if not 0 <= float(tol) < float("inf"):
            raise ValueError(f"tol must be a finite number, 0 or more; got {tol!r}")
        return ErrorBound(0.0, float(tol))

    def ceiling(self, op: Any, degree: Any) -> Any:
        """The largest value that still counts as equal to `degree`, by the operations `op`."""
        scaled = degree * op.number(1 + self.relative) if self.relative else degree
        return op.maximum(scaled, degree + op.number(self.absolute)) if self.absolute else scaled

    def floor(self, op: Any, degree: Any) -> Any:
        """The least value that still counts as equal to `degree`."""
        scaled = degree * op.number(1 - self.relative) if self.relative else degree
        return op.minimum(scaled, degree - op.number(self.absolute)) if self.absolute else scaled

    def zeroed(self, degrees: Any) -> Any:
        """An array of degrees with 0 in place of those that count as 0."""
        return degrees * (degrees > self.absolute) if self.absolute else degrees

    def clipped(self, values: Any) -> Any:
        """Floats with those that only rounding has put outside [0, 1] moved to its ends."""
        is_near = (values >= -self.subtraction_error) & (values <= 1 + self.relative)
        return np.where(is_near, np.clip(values, 0, 1), values)


def tie_starts(keys: Any, reach: Any) -> Any:
    """Where each group of ties begins among ascending keys.

    `reach[i]` is the largest key that ties with `keys[i]`. Each key is compared with the first of
    its group, so small differences do not add up along a row of close keys.
    """
    is_start = np.append(True, keys[1:] > reach[:-1])[: len(keys)]
    starts = np.flatnonzero(is_start)
    if len(starts) < len(keys):
        stops = np.append(starts[1:], len(keys))
        too_wide = keys[stops - 1] > reach[starts]
        following = np.searchsorted(keys, reach, "right") if too_wide.any() else starts
        for start, stop in zip(starts[too_wide].tolist(), stops[too_wide].tolist(), strict=True):
            while (start := following.item(start)) < stop:
                is_start[start] = True
    return np.flatnonzero(is_start)


NO_ERROR = ErrorBound(0.0, 0.0)
ROUNDING_64 = ErrorBound(1e-12, 0.0)
ROUNDING_32 = ErrorBound(2.0**-21, 0.0)
