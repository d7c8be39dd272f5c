"""The formulas of the built-in t-norms, each written once over `Operations`.

They are rearranged so that floats neither overflow nor cancel, T(x, 1) is x to the last bit, and
T(x, y) is T(y, x). A residuum is given for x > y alone. The textbook forms are in docs/tnorms.md.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from fuzzyrel.degrees import NO_ERROR, ErrorBound, Operations

Binary = Callable[[Operations, Any, Any], Any]
Unary = Callable[[Operations, Any], Any]

# The residuum of a user's t-norm is found by bisection, in this many calls of the t-norm.
BISECTION_STEPS = 64


class Formulas(NamedTuple):
    """All that defines one t-norm."""

    tnorm: Binary
    residuum: Binary
    # Left out where 1 - T(1 - x, 1 - y) serves.
    conorm: Binary | None = None
    # A cheap formula that the residuum is never below.
    residuum_bound: Binary = lambda op, x, y: y
    # An additive generator and its inverse, where adding is cheaper than the t-norm.
    generator: tuple[Unary, Unary] | None = None
    # Rough nanoseconds for one pair in NumPy.
    cost: int = 8
    # Whether float32 would lose too many digits in the steps of the formulas.
    needs_float64: bool = True
    # False for a user's function, of which nothing is known but what was tried on it.
    built_in: bool = True
    # The degree from which on T(x, x) is x.
    idempotent_from: Any = 1
    rational: bool = True
    subtracts: bool = False
    continuous: bool = True
    # None if a user's function has a jump whose side could not be derived.
    left_continuous: bool | None = True
    # For a t-norm with jumps: its formulas for degrees that rounding may have moved across one.
    forgiving: Callable[[ErrorBound], "Formulas"] | None = None


def with_identity(op: Operations, x: Any, y: Any, value: Any) -> Any:
    """`value`, but exactly the other argument where one is 1."""
    if not op.rounds:
        return value
    return op.where(op.less(x, 1), op.where(op.less(y, 1), value, x), y)


def pinned(formula: Binary) -> Binary:
    """A t-norm from a formula of (lesser, greater) that may stray or be NaN at the edges."""

    def tnorm(op: Operations, x: Any, y: Any) -> Any:
        low, high = op.ordered(x, y)
        value = formula(op, low, high)
        if not op.rounds:
            return value
        return with_identity(op, x, y, op.where(op.less(0, value), op.minimum(value, low), 0))

    return tnorm


def _irrational(
    tnorm: Binary, residuum: Binary, generator: tuple[Unary, Unary], *, nilpotent: bool
) -> Formulas:
    def pinned_residuum(op: Operations, x: Any, y: Any) -> Any:
        value = residuum(op, x, y)
        value = op.where(op.less(value, 1), op.maximum(value, y), 1)
        if not nilpotent:
            value = op.where(op.less(0, y), value, 0)
        return op.where(op.less(x, 1), value, y)

    return Formulas(
        pinned(tnorm),
        pinned_residuum,
        generator=generator,
        cost=40,
        rational=False,
        subtracts=nilpotent,
    )


MINIMUM = Formulas(
    tnorm=lambda op, x, y: op.minimum(x, y),
    residuum=lambda op, x, y: y,
    conorm=lambda op, x, y: op.maximum(x, y),
    cost=1,
    needs_float64=False,
    idempotent_from=0,
)


def _probabilistic_sum(op: Operations, x: Any, y: Any) -> Any:
    low, high = op.ordered(x, y)
    return high + low * (1 - high)


PRODUCT = Formulas(
    tnorm=lambda op, x, y: x * y,
    residuum=lambda op, x, y: op.divide(y, x),
    conorm=_probabilistic_sum,
    residuum_bound=lambda op, x, y: y * op.divide(1 - 4e-7, op.maximum(x, 1e-30)),
    cost=1,
    needs_float64=False,
)

LUKASIEWICZ = Formulas(
    tnorm=lambda op, x, y: op.maximum(with_identity(op, x, y, x + y - 1), op.number(0)),
    residuum=lambda op, x, y: 1 - x + y,
    conorm=lambda op, x, y: op.minimum(x + y, op.number(1)),
    cost=4,
    needs_float64=False,
    subtracts=True,
)


@functools.lru_cache(maxsize=32)
def _drastic(error_bound: ErrorBound) -> Formulas:
    # Only arithmetic can have moved a degree off 0 or 1, where this t-norm jumps.
    zero, one = (
        (error_bound.absolute, 1 - error_bound.relative) if error_bound.is_computed else (0, 1)
    )

    def tnorm(op: Operations, x: Any, y: Any) -> Any:
        return op.where(op.less(op.maximum(x, y), one), op.number(0), op.minimum(x, y))

    def conorm(op: Operations, x: Any, y: Any) -> Any:
        return op.where(op.less(zero, op.minimum(x, y)), op.number(1), op.maximum(x, y))

    return Formulas(
        tnorm,
        lambda op, x, y: op.where(op.less(x, one), op.number(1), y),
        conorm,
        continuous=False,
        left_continuous=False,
        forgiving=_drastic,
    )


@functools.lru_cache(maxsize=32)
def _nilpotent(error_bound: ErrorBound) -> Formulas:
    # A sum that counts as 1 lies on the jump: in float32, 0.8 + 0.2 is a little more.
    slack = max(error_bound.relative, error_bound.absolute) or 0

    def tnorm(op: Operations, x: Any, y: Any) -> Any:
        value = op.where(op.less(1 + slack, x + y), op.minimum(x, y), op.number(0))
        return with_identity(op, x, y, value)

    def conorm(op: Operations, x: Any, y: Any) -> Any:
        return op.where(op.less(x + y, 1 - slack), op.maximum(x, y), op.number(1))

    return Formulas(
        tnorm, lambda op, x, y: op.maximum(1 - x, y), conorm, continuous=False, forgiving=_nilpotent
    )


DRASTIC, NILPOTENT = _drastic(NO_ERROR), _nilpotent(NO_ERROR)


def hamacher(gamma: Any) -> Formulas:
    g = float(gamma)

    def tnorm(op: Operations, x: Any, y: Any) -> Any:
        low, high = op.ordered(x, y)
        divisor = high + low * (1 - high)
        if g:
            divisor = divisor + op.number(gamma) * ((1 - low) * (1 - high))
        return op.where(op.less(0, divisor), low * op.divide(high, divisor), op.number(0))

    def residuum(op: Operations, x: Any, y: Any) -> Any:
        mix = x + op.number(gamma) * (1 - x)
        # Dividing first would overflow for subnormals, and multiplying first would underflow.
        value = op.divide(mix, op.divide(x - y, y) + mix)
        value = op.where(op.less(0, y), op.maximum(value, y), op.number(0))
        return op.where(op.less(x, 1), value, y)

    def generator(op: Operations, x: Any) -> Any:
        odds = op.divide(1 - x, x)
        return op.log1p(g * odds) if g else odds

    def inverse(op: Operations, total: Any) -> Any:
        return op.divide(g, g + op.expm1(total)) if g else op.divide(1, 1 + total)

    return Formulas(tnorm, residuum, generator=(generator, inverse))


def sugeno_weber(p: Any) -> Formulas:
    def tnorm(op: Operations, x: Any, y: Any) -> Any:
        loss = (1 - x) * (1 - y) * (1 / (1 + op.number(p)))
        return op.maximum(x * y - loss, op.number(0))

    def residuum(op: Operations, x: Any, y: Any) -> Any:
        weight = 1 + op.number(p)
        return op.where(op.less(x, 1), op.divide(1 - x + weight * y, 1 - x + weight * x), y)

    return Formulas(tnorm, residuum, subtracts=True)


def dubois_prade(a: Any) -> Formulas:
    def tnorm(op: Operations, x: Any, y: Any) -> Any:
        scaled = op.maximum(x, y) * (1 / op.number(max(a, 1e-308)))
        return op.minimum(x, y) * op.minimum(scaled, op.number(1))

    def residuum(op: Operations, x: Any, y: Any) -> Any:
        return op.maximum(y, op.number(a) * op.divide(y, x))

    return Formulas(tnorm, residuum, idempotent_from=a)


def frank(s: Any) -> Formulas:
    rate = math.log(s)
    whole = math.expm1(rate)

    def e(op: Operations, x: Any) -> Any:
        return op.expm1(rate * x)

    def log_s(op: Operations, excess: Any, uncancelled: Callable[[], Any]) -> Any:
        """log_s(1 + excess). For a small s that sum cancels, and `uncancelled` gives it."""
        logarithm = op.log1p(excess)
        if s < 0.5:
            logarithm = op.where(op.less(-0.5, excess), logarithm, op.log(uncancelled()))
        return op.divide(logarithm, rate)

    def tnorm(op: Operations, low: Any, high: Any) -> Any:
        def uncancelled() -> Any:
            parts = op.exp(rate * low) * e(op, high) + op.exp(rate * high) * e(op, 1 - high)
            return op.divide(parts, whole)

        return log_s(op, e(op, low) * op.divide(e(op, high), whole), uncancelled)

    def residuum(op: Operations, x: Any, y: Any) -> Any:
        def uncancelled() -> Any:
            return op.divide(op.exp(rate * y) * e(op, x - y) + float(s) * e(op, y), e(op, x))

        return log_s(op, whole * op.divide(e(op, y), e(op, x)), uncancelled)

    def generator(op: Operations, x: Any) -> Any:
        return op.log1p(op.divide(op.exp(rate * x) * e(op, 1 - x), e(op, x)))

    def inverse(op: Operations, total: Any) -> Any:
        decay = op.exp(-1 * total)
        return log_s(op, whole * decay, lambda: float(s) * decay - op.expm1(-1 * total))

    return _irrational(tnorm, residuum, (generator, inverse), nilpotent=False)


def _p_norm(p: float, base: Unary, unbase: Unary, *, nilpotent: bool = False) -> Formulas:
    """The t-norm whose generator is base(x)^p, scaled by its larger term against overflow."""

    def combine(op: Operations, larger: Any, smaller: Any, sign: int) -> Any:
        share = op.power(op.divide(base(op, smaller), base(op, larger)), p)
        return unbase(op, base(op, larger) * op.exp(op.divide(op.log1p(sign * share), p)))

    return _irrational(
        lambda op, low, high: combine(op, low, high, 1),
        lambda op, x, y: combine(op, y, x, -1),
        (
            lambda op, x: op.power(base(op, x), p),
            lambda op, total: unbase(op, op.power(total, 1 / p)),
        ),
        nilpotent=nilpotent,
    )


def yager(p: Any) -> Formulas:
    return _p_norm(float(p), lambda op, x: 1 - x, lambda op, b: 1 - b, nilpotent=True)


def dombi(p: Any) -> Formulas:
    return _p_norm(float(p), lambda op, x: op.divide(1 - x, x), lambda op, b: op.divide(1, 1 + b))


def aczel_alsina(p: Any) -> Formulas:
    return _p_norm(float(p), lambda op, x: 0 - op.log(x), lambda op, b: op.exp(-1 * b))


def schweizer_sklar(exponent: Any) -> Formulas:
    p = float(exponent)

    def e(op: Operations, x: Any, sign: int = 1) -> Any:
        """x^p - 1, or x^-p - 1."""
        return op.expm1(sign * p * op.log(x))

    def root(op: Operations, excess: Any) -> Any:
        """(1 + excess)^(1/p)."""
        return op.exp(op.divide(op.log1p(excess), p))

    def share(op: Operations, low: Any, high: Any) -> Any:
        """(high^p - 1) / low^p."""
        if p < 0:
            return (0 - e(op, high, -1)) * op.power(op.divide(low, high), -p)
        return op.divide(e(op, high), op.power(low, p))

    def tnorm(op: Operations, low: Any, high: Any) -> Any:
        value = low * root(op, share(op, low, high))
        if p <= 1:
            return value
        # The root would magnify what rounding leaves of a sum that is 0, as in 0.6² + 0.8² - 1.
        return op.where(op.less(1e-15 * p, op.power(low, p) + e(op, high)), value, 0)

    def residuum(op: Operations, x: Any, y: Any) -> Any:
        if p < 0:
            return y * root(op, 0 - share(op, y, x))
        total = op.power(y, p) - e(op, x)
        return op.where(op.less(total, 0.5), op.power(total, 1 / p), root(op, e(op, y) - e(op, x)))

    return _irrational(
        tnorm,
        residuum,
        (lambda op, x: op.divide(e(op, x), -p), lambda op, total: root(op, -p * total)),
        nilpotent=p > 0,
    )
