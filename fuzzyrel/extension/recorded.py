"""A user's connective, recorded once so that it means the same on every path.

NumPy, fractions, symbols and the kernels each take a slightly different Python: 0.1 is inexact
beside a fraction, and a kernel remembers the parameters that it first saw. So the seam never runs a
user's formula on degrees. It records the formula's steps at each call, tries them on a grid, and
hands the storages a `RecordedConnective`, which replays those steps in whatever type is at hand.
"""

import copy
import functools
from typing import Self

import numpy as np

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import (
    EXACT,
    FLOAT64,
    NO_ERROR,
    Array,
    DegreeType,
    ErrorBound,
    Operations,
    Value,
)
from fuzzyrel.kernels.codegen.program import COMPARISONS, record_exactly

_TRAITS = tuple(
    name
    for name, default in vars(Connective).items()
    if not (name.startswith("_") or callable(default) or isinstance(default, property))
)
_STEEP_AT_ZERO = ("power", "log")
_IRRATIONAL = ("power", "exp", "log", "expm1", "log1p")
# The degrees at which a formula is tried, and how far rounding may move a result there.
_GRID, _SLACK = np.arange(9) / 8, 1e-9


class RecordedConnective(Connective):
    """The steps and the traits of a user's connective. Two are equal if they compute the same."""

    def __init__(self, source: Connective) -> None:
        for trait in _TRAITS:
            setattr(self, trait, getattr(source, trait))
        self._name = str(source)
        if self.join not in ("maximum", "minimum"):
            raise ValueError(
                f"the join of {self} must be 'maximum' or 'minimum'; got {self.join!r}"
            )
        self._steps, self._constants = record_exactly(source)
        self.is_rational = not any(step.operation in _IRRATIONAL for step in self._steps)
        self.is_trusted, self.error_bound = True, NO_ERROR
        _check(self)

    def forgiving(self, error_bound: ErrorBound) -> Self:
        if not any(step.operation in COMPARISONS + _STEEP_AT_ZERO for step in self._steps):
            return self
        forgiving = copy.copy(self)
        forgiving.error_bound = error_bound.settled()
        return forgiving

    def __call__(self, op: Operations, x: Value, y: Value, /) -> Value:
        value = self.replay(op, x, y)
        if op is EXACT:
            return op.maximum(op.minimum(value, op.number(1)), op.number(0))
        if not op.rounds or self.is_order_only:
            return value
        # Rounding must not leave [0, 1], since the kernels compare degrees by their bits.
        return op.where(op.less(0, value), op.minimum(value, 1), 0)

    def replay(self, op: Operations, x: Value, y: Value) -> Value:
        """Run the steps with the operations of `op`, and return the last one's value."""
        values, has_subtraction = [x, y], [False, False]
        for operation, inputs, slot in self._steps[2:]:
            given = [values[position] for position in inputs]
            subtracted = operation == "subtract" or any(has_subtraction[each] for each in inputs)
            if operation in COMPARISONS:
                value, subtracted = self._compare(op, operation, given, subtracted), False
            elif slot is not None:
                value = op.number(self._constants[slot])
            else:
                if operation in _STEEP_AT_ZERO and has_subtraction[inputs[0]]:
                    # A root would magnify what rounding leaves of a difference, or make NaN of it.
                    zero = self.error_bound.subtracted().absolute
                    given[0] = op.where(op.less(zero, abs(given[0])), given[0], 0)
                value = _apply(op, operation, given)
            values.append(value)
            has_subtraction.append(subtracted)
        return values[-1]

    def _compare(
        self, op: Operations, operation: str, sides: list[Value], subtracted: bool
    ) -> Value:
        """Compare two values, taking them as equal if they differ only by rounding error."""
        left, right = sides
        bound = self.error_bound.subtracted() if subtracted else self.error_bound
        if op.rounds and bound.relative:
            slack = op.maximum(bound.relative * abs(right), bound.absolute)
            right = right + slack if operation == "at_most" else right - slack
        return getattr(op, operation)(left, right)

    def on(self, degree_type: DegreeType, x: Array, y: Array) -> Array:
        # A formula that leaves out an argument, or picks a constant, loses its shape or its type.
        result = np.asarray(super().on(degree_type, x, y), degree_type.dtype)
        shape = np.broadcast_shapes(x.shape, y.shape)
        return result if result.shape == shape else np.broadcast_to(result, shape).copy()

    def _key(self) -> tuple[object, ...]:
        return self._steps, self._constants, *(getattr(self, trait) for trait in _TRAITS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RecordedConnective) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self._steps, self._constants))

    def __str__(self) -> str:
        return self._name


def _apply(op: Operations, operation: str, given: list[Value]) -> Value:
    match operation:
        case "zero" | "one":
            return op.number(int(operation == "one"))
        case "add":
            return given[0] + given[1]
        case "subtract":
            return given[0] - given[1]
        case "multiply":
            return given[0] * given[1]
        case "absolute":
            return op.maximum(given[0], 0 - given[0])
        case "result":
            return given[0]
    return getattr(op, operation)(*given)


@functools.lru_cache(maxsize=256)
def _check(connective: RecordedConnective) -> None:
    """Try a formula on a grid of degrees. That finds mistakes, but proves nothing."""
    x, y = np.meshgrid(_GRID, _GRID, indexing="ij")
    with np.errstate(all="ignore"):
        table = np.broadcast_to(connective.replay(FLOAT64, x, y), x.shape)

    def require(holds: Array, rule: str) -> None:
        if not holds.all():
            i, j = np.argwhere(~holds)[0]
            raise ValueError(
                f"{connective} gives {table[i, j]:g} at x = {x[i, j]:g}, y = {y[i, j]:g}; {rule}"
            )

    by_zero = "select around a zero divisor with op.where"
    require(~np.isnan(table), f"NaN is no degree, so {by_zero}")
    require((table >= -_SLACK) & (table <= 1 + _SLACK), "degrees lie in [0, 1]")
    if connective.is_rational:
        # A quotient by 0 is infinite in floats, but 0 in fractions.
        exact = connective.replay(EXACT, EXACT.convert(x), EXACT.convert(y))
        require(abs(np.asarray(exact, float) - table) <= _SLACK, f"fractions differ, so {by_zero}")
    if connective.zero_absorbs:
        require((x * y > 0) | (table == 0), "so it must not declare zero_absorbs")
    if connective.is_monotone:
        highest = np.maximum.accumulate(np.maximum.accumulate(table, axis=0), axis=1)
        require(table >= highest - _SLACK, "that is a fall, so it must not declare is_monotone")
