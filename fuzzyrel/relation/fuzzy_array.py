"""What fuzzy sets and fuzzy relations share: pointwise operators, comparisons and cuts."""

import operator
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from numbers import Number
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeAlias

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import MIN, TNorm, TNormLike, complement, tnorms
from fuzzyrel.degrees import (
    EXACT,
    FLOAT32,
    FLOAT64,
    NO_ERROR,
    Array,
    ErrorBound,
    degree_type_of,
    read_level,
)
from fuzzyrel.relation.operands import rounding
from fuzzyrel.relation.operands.alignment import aligned, chosen_tnorm, in_type, shared_tnorm
from fuzzyrel.relation.operands.mapping import mapped
from fuzzyrel.relation.operands.operand import Operand, assemble, with_numbered_axes
from fuzzyrel.relation.operands.operations import pointwise
from fuzzyrel.relation.reading.frames import read_frame
from fuzzyrel.storage import Store

if TYPE_CHECKING:
    pass

# On symbolic degrees it is the condition under which it is true; see `relation/inputs.py`.
Truth: TypeAlias = bool

# These ask no operand whether it has a product of its own, so only the conversion can object.
_ORDINARY_PRODUCTS = {"DataFrame.dot", "Series.dot", "_spbase._matmul_dispatch"}


def _refused(symbol: str, example: str) -> Callable[..., NoReturn]:
    def method(self: Any, other: Any = None) -> NoReturn:
        raise TypeError(
            f"{symbol} has no one meaning for fuzzy degrees; use map, as in {example}, "
            "or | for the union, & for the intersection and ~ for the complement"
        )

    return method


class FuzzyArray(ABC):
    """Immutable, labelled degrees."""

    __slots__ = ("_operand",)
    # NumPy, pandas and SymPy then leave `array @ R` and `array <= R` to this class.
    __array_ufunc__ = None
    __pandas_priority__ = _op_priority = 5000
    __hash__ = None  # type: ignore[assignment]
    _operand: Operand

    @classmethod
    def _of(cls, operand: Operand) -> Self:
        if operand.rows.is_positional or operand.columns.is_positional:
            operand = with_numbered_axes(operand)
        self = object.__new__(cls)
        self._operand = operand
        return self

    @classmethod
    @abstractmethod
    def _read(cls, other: Any) -> Operand:
        """One of this class, or bare degrees of its kind, as an operand."""

    @abstractmethod
    def _shaped(self, degrees: Array) -> Array:
        """A matrix of degrees in the shape that users know this class by."""

    def _place(self, index: tuple[int, ...]) -> str:
        return self._operand.place(index)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._operand,)

    @property
    def tnorm(self) -> TNorm:
        """The t-norm that composition, closure and the checks use: min, unless one was set."""
        return self._operand.tnorm or tnorms.MIN

    def with_tnorm(self, tnorm: TNormLike) -> Self:
        """The same degrees under another t-norm."""
        return self._of(self._operand.with_tnorm(None if tnorm is None else tnorms.get(tnorm)))

    @property
    def dtype(self) -> np.dtype[Any]:
        """float64, float32, or object for exact and symbolic degrees."""
        return self._operand.store.degree_type.dtype

    def astype(self, kind: Any) -> Self:
        """The degrees as `float`, `np.float32` or `Fraction`, which reads 0.8 as 4/5."""
        degree_type = (
            EXACT if kind is Fraction else {"d": FLOAT64, "f": FLOAT32}.get(np.dtype(kind).char)
        )
        if degree_type is None:
            raise TypeError(f"degrees can be float, np.float32 or Fraction; got {kind!r}")
        operand = self._operand
        if degree_type is EXACT:
            operand.require_numbers("astype(Fraction)")
        error_bound = operand.error_bound.within(degree_type.error_bound)
        return self._of(operand.holding(in_type(operand, degree_type), error_bound))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if sys._getframe(1).f_code.co_qualname in _ORDINARY_PRODUCTS:
            raise TypeError(
                "pandas and SciPy would take the ordinary matrix product here; "
                "to compose, write FuzzyRelation(table) @ R, or FuzzySet(series) @ R"
            )
        store = self._operand.store
        degrees = store.dense()
        if copy and not store.holds_array:
            return self._shaped(degrees if dtype is None else degrees.astype(dtype, copy=False))
        return self._shaped(np.array(store.degree_type.export(degrees), dtype, copy=copy))

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> NoReturn:
            # xarray never leaves an operator to its right operand, but it asks for this attribute.
            if name == "variable" and sys._getframe(1).f_code.co_name.endswith("_binary_op"):
                raise TypeError(
                    "xarray would ignore the labels of the right operand here; "
                    "write FuzzyRelation(array) or FuzzySet(array) on the left"
                )
            return object.__getattribute__(self, name)

    @property
    def levels(self) -> tuple[Any, ...]:
        """The distinct positive degrees, from the largest down.

        Degrees that differ only by rounding error are one level, and none counts as 0.
        """
        operand = self._operand
        operand.require_numbers("the list of levels")
        degree_type, distinct = operand.store.degree_type, operand.store.distinct()
        return tuple(
            degree_type.scalars(
                rounding.distinct_levels(distinct, degree_type, operand.error_bound)
            )
        )

    def _beside(self, other: Any) -> tuple[Operand, Operand]:
        """Both operands of | or &, which must not carry different t-norms."""
        operands = self._operand, self._read(other)
        shared_tnorm(operands)
        return operands

    def __or__(self, other: Any) -> Self:
        """The union: the larger degree at each place."""
        return self._of(pointwise(*self._beside(other), MIN.disjunction))

    def __and__(self, other: Any) -> Self:
        """The intersection: the smaller degree at each place."""
        return self._of(pointwise(*self._beside(other), MIN.conjunction))

    __ror__, __rand__ = __or__, __and__

    def union(self, other: Any, tnorm: TNormLike = None) -> Self:
        """The t-norm's conorm at each place."""
        left, right = self._operand, self._read(other)
        return self._of(pointwise(left, right, chosen_tnorm(left, right, tnorm).disjunction))

    def intersection(self, other: Any, tnorm: TNormLike = None) -> Self:
        """The t-norm at each place."""
        left, right = self._operand, self._read(other)
        return self._of(pointwise(left, right, chosen_tnorm(left, right, tnorm).conjunction))

    def __invert__(self) -> Self:
        """The complement: 1 less each degree."""
        operand = self._operand
        store = storage.pointwise(complement, operand.store)
        return self._of(
            operand.holding(store, rounding.after_complement(operand.error_bound, operand.store))
        )

    def map(self, function: Callable[..., Any], *others: Any) -> Self:
        """Apply a function to the aligned arrays of degrees: a hedge, or a mix of several.

        The function is first traced, without degrees. If it uses only NumPy's elementwise
        operations and constants, those are applied to the stored degrees, so a relation stays
        sparse or lazy. Any other function is called again with the filled matrices.

        >>> from fuzzyrel import FuzzyRelation
        >>> R = FuzzyRelation([[1, 0.5], [0, 1]])
        >>> R.map(lambda r: r**2)[0, 1], R.map(lambda r, s: (r + s) / 2, R.T)[1, 0]
        (0.25, 0.25)
        """
        operands = [self._operand, *map(self._read, others)]
        joint, stores = aligned(operands)
        bare = self._of(joint.holding(storage.from_array(np.empty((0, 0)))))
        store, error_bound = mapped(function, joint, stores, bare._shaped, bare._place)
        return self._of(
            assemble(store, joint.rows, joint.columns, shared_tnorm(operands), error_bound)
        )

    def round(self, decimals: int = 0) -> Self:
        """Each degree to some decimals, and halves to the even digit. Rounding makes ties."""
        operand, decimals = self._operand, operator.index(decimals)
        operand.require_numbers("rounding")
        degree_type, error_bound = (
            operand.store.degree_type,
            operand.error_bound._replace(deferred=frozenset()),
        )
        store = storage.pointwise(
            lambda x: rounding.rounded(x, decimals, degree_type, error_bound),
            operand.store,
            monotone=True,
        )
        return self._of(operand.holding(store, degree_type.error_bound if decimals <= 6 else None))

    def subs(self, values: Mapping[Any, Any]) -> Self:
        """Put degrees in for symbols, given as such or by name. The result is exact."""
        operand = self._operand
        if not operand.store.degree_type.symbolic:
            return self
        from fuzzyrel.degrees.symbolic import substitute

        degrees = substitute(operand.store.dense(), dict(values), self._place)
        return self._of(operand.holding(storage.from_array(degrees)))

    def cut(self, alpha: Any, *, strict: bool = False, tol: float | None = None) -> Self:
        """The crisp part whose degrees reach `alpha`, or exceed it if `strict`.

        Rounding noise is forgiven, unless `tol` gives an absolute tolerance in its place.

        >>> from fuzzyrel import FuzzyRelation
        >>> np.asarray(FuzzyRelation([[1 - 0.1 * 6, 0.399999]]).cut(0.4))
        array([[1., 0.]])
        """
        level, operand = read_level(alpha, "the level alpha"), self._operand
        store, given = operand.store, degree_type_of(level)
        if given.symbolic:
            store = in_type(operand, given)
        degree_type = store.degree_type
        scale = FLOAT64 if degree_type.is_float else degree_type
        error_bound = (
            operand.error_bound.join(given.error_bound) if degree_type.is_float else NO_ERROR
        ).replaced(tol)
        level = scale.convert(level.reshape(1))
        error_bound = error_bound.settled(level[0]) if degree_type.is_float else error_bound
        lower = error_bound.cut_bound if tol is None else error_bound.floor
        bound = error_bound.ceiling(scale, level) if strict else lower(scale, level)

        def reaches(degrees: Array) -> Array:
            inside = (degree_type.less if strict else degree_type.at_most)(bound, degrees)
            if degree_type.is_float:
                return degree_type.convert(inside)
            return degree_type.where(inside, degree_type.number(1), degree_type.number(0))  # type: ignore[no-any-return]

        return self._of(
            operand.holding(
                storage.pointwise(reaches, store, monotone=True), degree_type.error_bound
            )
        )

    def cuts(self) -> Iterator[tuple[Any, Self]]:
        """Each of `levels` with its cut, from the smallest cut to the largest."""
        return Cuts(self)

    def _compared(self, other: Any, tol: float | None = None) -> tuple[Store, Store, ErrorBound]:
        if isinstance(other, Number | np.generic):
            raise TypeError(
                f"degrees compare with degrees, not with the number {other!r}; "
                "use cut(alpha) for the places that reach a level, or map"
            )
        operands = self._operand, self._read(other)
        joint, (mine, theirs) = aligned(operands)
        # Beside fractions, given floats are read as written, but computed ones keep their noise.
        computed = [each.error_bound for each in operands if each.error_bound.is_computed]
        error_bound = computed[0] if computed and mine.degree_type is EXACT else joint.error_bound
        return mine, theirs, error_bound.replaced(tol)

    def __le__(self, other: Any) -> Truth:
        """Inclusion: no degree is above the other's."""
        return included(*self._compared(other))

    def __ge__(self, other: Any) -> Truth:
        mine, theirs, error_bound = self._compared(other)
        return included(theirs, mine, error_bound)

    def __lt__(self, other: Any) -> Truth:
        mine, theirs, error_bound = self._compared(other)
        return both(
            included(mine, theirs, error_bound),
            lambda: negated(included(theirs, mine, error_bound)),
        )

    def __gt__(self, other: Any) -> Truth:
        mine, theirs, error_bound = self._compared(other)
        return both(
            included(theirs, mine, error_bound),
            lambda: negated(included(mine, theirs, error_bound)),
        )

    def equals(self, other: Any, tol: float | None = None) -> Truth:
        """Whether all degrees agree, within rounding noise or the absolute tolerance `tol`."""
        mine, theirs, error_bound = self._compared(other, tol)
        return both(
            included(mine, theirs, error_bound), lambda: included(theirs, mine, error_bound)
        )

    def __eq__(self, other: object) -> Truth:
        is_comparable = isinstance(other, FuzzyArray | Number | list | tuple) or hasattr(
            other, "shape"
        )
        if not (is_comparable or read_frame(other)):
            return NotImplemented
        return self.equals(other)

    def __ne__(self, other: object) -> Truth:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else negated(equal)

    def __bool__(self) -> NoReturn:
        raise TypeError(
            f"a {type(self).__name__} is neither true nor false; compare it, as in R == S or "
            "R <= S, and write & and | for 'and' and 'or'"
        )

    __add__ = __radd__ = _refused("+", "R.map(lambda r, s: (r + s) / 2, S)")
    __sub__ = __rsub__ = _refused("-", "R.map(lambda r, s: np.maximum(r - s, 0), S)")
    __mul__ = __rmul__ = _refused("*", "R.map(lambda r: 0.5 * r) (composition is R @ S)")
    __truediv__ = __rtruediv__ = _refused("/", "R.map(lambda r: r / 2)")


class Cuts:
    """The iterator of `cuts`. Where it is empty, `from_cuts` still learns the objects from it."""

    def __init__(self, source: FuzzyArray) -> None:
        self.source, self._levels = source, iter(source.levels)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> tuple[Any, Any]:
        level = next(self._levels)
        return level, self.source.cut(level)


def included(a: Store, b: Store, error_bound: ErrorBound) -> Truth:
    if not a.degree_type.symbolic:
        return next(storage.exceeding(a, b, error_bound), None) is None
    from fuzzyrel.degrees.symbolic import Condition

    return Condition.all(  # type: ignore[return-value]
        a.degree_type.at_most(a.dense(), error_bound.ceiling(a.degree_type, b.dense())).flat
    )


def both(first: Truth, second: Callable[[], Truth]) -> Truth:
    return False if first is False else first & second()


def negated(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else ~truth
