"""The rounding noise that degrees can have, which comparisons and cuts forgive."""

from numbers import Real
from typing import Any, NamedTuple


class Noise(NamedTuple):
    """A degree may be off by `relative` times itself, or by `absolute`, whichever is more."""

    relative: float
    absolute: float

    def join(self, other: "Noise") -> "Noise":
        """The noise of a result that both went into."""
        if other is self:
            return self
        return Noise(max(self.relative, other.relative), max(self.absolute, other.absolute))

    def multiplied(self) -> "Noise":
        """After products, which lose digits only where they underflow."""
        return self._at_least(1e-307, 1e-37)

    def subtracted(self) -> "Noise":
        """After a subtraction, which leaves the error of a number near 1 on a small result."""
        return self._at_least(1e-14, 2.4e-7)

    def _at_least(self, for_float64: float, for_float32: float) -> "Noise":
        if not self.relative:
            return self
        floor = for_float32 if self.relative >= ROUNDING_32.relative else for_float64
        return Noise(self.relative, max(self.absolute, floor))

    def within(self, rounding: "Noise") -> "Noise":
        """After conversion to a type whose own noise is `rounding`."""
        if not rounding.relative:
            return rounding
        was_subtracted = self.absolute and self.absolute >= self.subtracted().absolute
        return rounding.join(self).subtracted() if was_subtracted else rounding.join(self)

    def cut_bound(self, op: Any, level: Any) -> Any:
        """The least degree in the cut at a level. No noise lifts a 0 into a cut above 0."""
        least = self.floor(op, level)
        return op.maximum(least, op.minimum(level, 5e-324)) if op.rounds else least

    def replaced(self, tol: Any) -> "Noise":
        """This noise, or in its place the absolute tolerance that a user gave."""
        if tol is None:
            return self
        if not isinstance(tol, Real):
            raise TypeError(f"tol must be a number; got {tol!r}")
        if not 0 <= float(tol) < float("inf"):
            raise ValueError(f"tol must be a finite number, 0 or more; got {tol!r}")
        return Noise(0.0, float(tol))

    def ceiling(self, op: Any, degree: Any) -> Any:
        """The largest value that still counts as equal to `degree`, by the operations `op`."""
        scaled = degree * op.number(1 + self.relative) if self.relative else degree
        return op.maximum(scaled, degree + op.number(self.absolute)) if self.absolute else scaled

    def floor(self, op: Any, degree: Any) -> Any:
        """The least value that still counts as equal to `degree`."""
        scaled = degree * op.number(1 - self.relative) if self.relative else degree
        return op.minimum(scaled, degree - op.number(self.absolute)) if self.absolute else scaled


NO_NOISE = Noise(0.0, 0.0)
ROUNDING_64 = Noise(1e-12, 0.0)
ROUNDING_32 = Noise(2.0**-21, 0.0)
