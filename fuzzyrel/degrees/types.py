"""The few operations that formulas are written over, and the types of degree that supply them."""

from collections.abc import Callable
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fuzzyrel.degrees.rounding import NO_ERROR, ROUNDING_32, ROUNDING_64, ErrorBound

Array = NDArray[Any]
# What a formula computes with: a number, an array of degrees, or a kernel's recorded step.
Value: TypeAlias = Any


class Operations:
    """What a formula may use besides ``+``, ``-`` and ``*``; here, on arrays of floats."""

    rounds = True
    minimum: Any = np.minimum
    maximum: Any = np.maximum
    less: Any = np.less
    at_most: Any = np.less_equal
    where: Any = staticmethod(np.where)
    # A formula selects its way around every zero divisor, so that quotient may be anything.
    divide: Any = np.divide
    # These five are for types that round.
    power: Any = np.power
    exp: Any = np.exp
    log: Any = np.log
    expm1: Any = np.expm1
    log1p: Any = np.log1p

    def number(self, value: Any) -> Any:
        """A constant of a formula, in this type."""
        return float(value)

    def ordered(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The arguments of a symmetric formula, smaller first where rounding makes that matter."""
        return (self.minimum(x, y), self.maximum(x, y)) if self.rounds else (x, y)

    def conjoin(self, formula: Callable[..., Any], x: Any, y: Any) -> Any:
        """Apply a formula that is known to be a t-norm. Symbols simplify by its axioms."""
        return formula(self, x, y)

    def call(self, function: Callable[[Any, Any], Any], x: Any, y: Any) -> Any:
        """Apply a user's function of two numbers."""

        def as_compiled(a: float, b: float) -> Any:
            try:
                return function(a, b)
            except ArithmeticError:  # On tiny degrees, Python raises where a kernel overflows.
                return function(np.float64(a), np.float64(b))

        return np.asarray(np.frompyfunc(as_compiled, 2, 1)(x, y), dtype=np.float64)


class DegreeType(Operations):
    """A type of degree. Of two types that meet, the one of higher rank wins."""

    symbolic = False
    # Whether the degrees are machine floats, which kernels and every storage can hold.
    is_float = True

    def __init__(self, name: str, dtype: type, rank: int, error_bound: ErrorBound) -> None:
        self.name = name
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.rank = rank
        self.error_bound = error_bound

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name.upper()

    def convert(self, values: Any) -> Array:
        """Numbers or truth values as an array of this type."""
        return np.asarray(values, dtype=self.dtype)

    def full(self, shape: tuple[int, ...], value: float) -> Array:
        """A new array of one constant."""
        return np.full(shape, self.number(value), dtype=self.dtype)

    def as_degrees(self, values: Array) -> Array:
        """The results of a connective. Symbols remember that they lie in [0, 1]."""
        return values

    def is_positive(self, values: Array) -> Array:
        """Where degrees are above 0, or with symbols may be."""
        return values > 0

    def export(self, values: Array) -> Array:
        """Degrees as users get them: an array through which `values` cannot be changed."""
        if not values.size:
            return values.copy()
        return np.asarray(values.data.toreadonly())

    def lend(self, values: Array) -> Array:
        """Degrees as a user's function gets them."""
        return self.export(values)

    def scalars(self, values: Array) -> list[Any]:
        """A flat array as users get single degrees. float32 stays, for its short decimals."""
        exported = self.export(values)
        return list(exported) if self.dtype == np.float32 else exported.tolist()


def to_fraction(value: Any) -> Fraction:
    """A number as a fraction. A float is read as its shortest decimal: 0.8 is 4/5."""
    if type(value) is Fraction:
        return value
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return Fraction(int(value)) if isinstance(value, np.bool_) else Fraction(str(value))


class Exact(DegreeType):
    """Arrays of fractions."""

    rounds = is_float = False
    divide = np.frompyfunc(lambda x, y: x / y if y else Fraction(0), 2, 1)

    def number(self, value: Any) -> Any:
        return to_fraction(value)

    def call(self, function: Callable[[Any, Any], Any], x: Any, y: Any) -> Any:
        def exactly(a: Fraction, b: Fraction) -> Fraction:
            value = function(a, b)
            if not isinstance(value, Rational) and value not in (0, 1):
                raise TypeError(
                    f"the t-norm gives the inexact {value!r} for the exact degrees {a} and {b}; "
                    "write it without floats, or use float degrees: R.astype(float)"
                )
            return to_fraction(value)

        return np.frompyfunc(exactly, 2, 1)(x, y)

    def convert(self, values: Any) -> Array:
        values = np.asarray(values)
        if values.dtype == object:
            return np.array([self.number(x) for x in values.flat], object).reshape(values.shape)
        distinct, which = np.unique(values.ravel(), return_inverse=True)
        return np.array([self.number(x) for x in distinct], object)[which].reshape(values.shape)

    def export(self, values: Array) -> Array:
        return values.copy()


FLOAT32 = DegreeType("float32", np.float32, 0, ROUNDING_32)
FLOAT64 = DegreeType("float64", np.float64, 1, ROUNDING_64)
EXACT = Exact("exact", object, 2, NO_ERROR)


def symbolic_type() -> DegreeType:
    """The type of degrees with symbols in them, loaded on first use."""
    from fuzzyrel.degrees.symbolic import SYMBOLIC

    return SYMBOLIC


def degree_type_of(values: Any) -> DegreeType:
    """The type of an array of degrees, whose entries are all of one type."""
    if values.dtype == FLOAT64.dtype:
        return FLOAT64
    if values.dtype == FLOAT32.dtype:
        return FLOAT32
    if values.size == 0 or type(values.flat[0]) is Fraction:
        return EXACT
    return symbolic_type()
