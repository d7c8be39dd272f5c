"""The terms that the two sides of a property's inequality are written with.

A `Side` is a small expression in the variables x, y, z and w, such as ``T(R("xy"), R("yz"))``. It
can be evaluated at chosen objects, and written out with its values for a message. Many sides can
also be computed as a whole matrix over two of their variables, which is far quicker on a large
relation. For example, the maximum over y of T(Rxy, Ryz) is the composition of R with itself.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import Connective, TNorm, complement
from fuzzyrel.connectives.semiring import Join
from fuzzyrel.degrees import Array, ErrorBound, format_degree
from fuzzyrel.relation.labels import Labels
from fuzzyrel.relation.operands.operand import Operand
from fuzzyrel.storage import Store

# The positions that each variable takes, as arrays that broadcast together.
Choice = dict[str, Array]


class Context(NamedTuple):
    """The relation that a side is read on, with the t-norm and the tolerance of the check."""

    store: Store
    rows: Labels
    columns: Labels
    tnorm: TNorm
    error_bound: ErrorBound
    # A user's absolute tolerance, which comparisons take in place of the error bound.
    tol: float | None
    # What messages call the relation.
    letter: str = "R"

    @staticmethod
    def of(operand: Operand, tnorm: TNorm, tol: float | None) -> "Context":
        """Return the context for checking an operand."""
        error_bound = operand.error_bound.settled()
        return Context(operand.store, operand.rows, operand.columns, tnorm, error_bound, tol)

    def axis_of(self, variable: str) -> Labels:
        """Return the objects that a variable ranges over. Between two sets, y is a column."""
        return self.columns if variable == "y" else self.rows

    @property
    def conjunction(self) -> Connective:
        """The t-norm, as a connective that forgives the relation's rounding error."""
        return self.tnorm.conjunction.forgiving(self.error_bound)

    @property
    def disjunction(self) -> Connective:
        """The conorm, as a connective that forgives the relation's rounding error."""
        return self.tnorm.disjunction.forgiving(self.error_bound)


class Side(ABC):
    """A degree that depends on some objects."""

    # The letters of the variables in it, which may repeat.
    variables: str

    @abstractmethod
    def at(self, context: Context, choice: Choice) -> Array:
        """Return its values at the chosen objects."""

    @abstractmethod
    def text(self, context: Context, choice: Choice, digits: int) -> str:
        """Write it out for one choice of objects, with the labels and degrees filled in."""

    def value_text(self, context: Context, choice: Choice, digits: int) -> str:
        """Write only its value for one choice of objects."""
        value = context.store.degree_type.scalars(np.ravel(self.at(context, choice)))[0]
        return format_degree(value, digits)

    def is_matrix(self, x: str, y: str, join: Join | None = None) -> bool:
        """Tell whether `over` can give its value for every x and y.

        With a `join`, the side may have a third variable, over which that join is taken.
        """
        return False

    def over(self, context: Context, x: str, y: str) -> Store:
        """Return its value for every x and y. Call this only where `is_matrix` is true."""
        raise NotImplementedError

    def bands(self, context: Context, x: str, y: str) -> Iterator[tuple[slice, Store]]:
        """Give `over` in bands of rows, so that a large product need not be held whole."""
        yield slice(0, context.store.shape[0]), self.over(context, x, y)

    def error_bound(self, context: Context) -> ErrorBound:
        """Return the most rounding error that its values can have."""
        return context.error_bound


class R(Side):
    """The relation's degree at two variables, such as ``R("xy")``."""

    def __init__(self, variables: str) -> None:
        self.variables = variables

    def at(self, context: Context, choice: Choice) -> Array:
        return context.store.take(*(choice[name] for name in self.variables))

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        row, column = (choice[name].item() for name in self.variables)
        place = f"{context.rows.items[row]},{context.columns.items[column]}"
        return f"{context.letter}[{place}]={self.value_text(context, choice, digits)}"

    def is_matrix(self, x: str, y: str, join: Join | None = None) -> bool:
        return self.variables in (x + y, y + x)

    def over(self, context: Context, x: str, y: str) -> Store:
        if self.variables == x + y:
            return context.store
        return context.store.quickest_transpose()


class Constant(Side):
    """The degree 0 or 1."""

    variables = ""

    def __init__(self, value: int) -> None:
        self.value = value

    def at(self, context: Context, choice: Choice) -> Array:
        return context.store.degree_type.full((1,), self.value)

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        return str(self.value)

    def is_matrix(self, x: str, y: str, join: Join | None = None) -> bool:
        return True

    def over(self, context: Context, x: str, y: str) -> Store:
        return storage.constant(context.store, self.value)


class Largest(Side):
    """The largest degree in the row or the column of an object."""

    def __init__(self, variable: str, line: Literal["row", "column"]) -> None:
        self.variables, self.line = variable, line

    def at(self, context: Context, choice: Choice) -> Array:
        store = context.store if self.line == "row" else context.store.transpose()
        return store.row_maxima()[choice[self.variables]]

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        labels = context.rows if self.line == "row" else context.columns
        label = labels.items[choice[self.variables].item()]
        return f"max({self.line} {label})={self.value_text(context, choice, digits)}"


class Formula(Side):
    """A function of other sides, which is taken to subtract and so to add absolute error.

    `function` takes the operations of a type of degree, and then the values of the `parts`. `form`
    is a format string that writes it, with a ``{}`` for each part.
    """

    is_monotone = False

    def __init__(self, form: str, function: Callable[..., Array], *parts: Side) -> None:
        self.form, self.function, self.parts = form, function, parts
        self.variables = "".join(part.variables for part in parts)

    def _of_degrees(self, context: Context) -> Callable[..., Array]:
        """Return the function that maps the values of the parts to the value of this side."""
        return partial(self.function, context.store.degree_type)

    def at(self, context: Context, choice: Choice) -> Array:
        return self._of_degrees(context)(*(part.at(context, choice) for part in self.parts))

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        written = self.form.format(*(part.text(context, choice, digits) for part in self.parts))
        return f"{written}={self.value_text(context, choice, digits)}"

    def is_matrix(self, x: str, y: str, join: Join | None = None) -> bool:
        return all(part.is_matrix(x, y) for part in self.parts)

    def over(self, context: Context, x: str, y: str) -> Store:
        parts = (part.over(context, x, y) for part in self.parts)
        return storage.pointwise(self._of_degrees(context), *parts, monotone=self.is_monotone)

    def error_bound(self, context: Context) -> ErrorBound:
        return context.error_bound.subtracted()


class Fuzziness(Formula):
    """How far a degree is from the nearer of 0 and 1."""

    def __init__(self, part: Side) -> None:
        super().__init__("fuzziness({})", lambda op, r: op.minimum(r, complement(r)), part)

    def _of_degrees(self, context: Context) -> Callable[..., Array]:
        distance, degree_type = super()._of_degrees(context), context.store.degree_type
        if not degree_type.is_float:
            return distance
        # A degree is crisp just where comparisons call it 0 or 1, so 1e-20 is not.
        one = self.error_bound(context).replaced(context.tol).floor(degree_type, 1.0)
        return lambda degrees: distance(degrees) * (degrees < one)

    def error_bound(self, context: Context) -> ErrorBound:
        return context.error_bound


class _Connected(Formula):
    """A monotone, commutative connective of two sides."""

    is_monotone = True
    join: Join

    def __init__(self, first: Side, second: Side) -> None:
        self.parts = first, second
        self.variables = first.variables + second.variables

    @abstractmethod
    def connective(self, context: Context) -> Connective:
        """Return the connective under the t-norm of the check."""

    @abstractmethod
    def name(self, tnorm: TNorm) -> str:
        """Return what messages call the connective."""

    def _of_degrees(self, context: Context) -> Callable[..., Array]:
        return partial(self.connective(context).on, context.store.degree_type)

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        arguments = ", ".join(part.text(context, choice, digits) for part in self.parts)
        written = f"{self.name(context.tnorm)}({arguments})"
        if self.connective(context).is_order_only:
            return written
        return f"{written}={self.value_text(context, choice, digits)}"

    def _as_path(self, x: str, y: str) -> tuple[Side, str, Side] | None:
        """Find a middle variable such that one part leads from x to it, and the other on to y."""
        others = set(self.variables) - {x, y}
        if len(others) != 1:
            return None
        (middle,) = others
        for first, second in itertools.permutations(self.parts):
            if first.is_matrix(x, middle) and second.is_matrix(middle, y):
                return first, middle, second
        return None

    def is_matrix(self, x: str, y: str, join: Join | None = None) -> bool:
        return super().is_matrix(x, y) or (join == self.join and bool(self._as_path(x, y)))

    def _factors(self, context: Context, x: str, y: str) -> tuple[Store, Store] | None:
        """Return the two relations whose product removes the middle variable, if there is one."""
        if (path := self._as_path(x, y)) is None:
            return None
        first, middle, second = path
        return first.over(context, x, middle), second.over(context, middle, y)

    def over(self, context: Context, x: str, y: str) -> Store:
        factors = self._factors(context, x, y)
        if factors is None:
            return super().over(context, x, y)
        return storage.product(*factors, self.connective(context))

    def bands(self, context: Context, x: str, y: str) -> Iterator[tuple[slice, Store]]:
        factors = self._factors(context, x, y)
        if factors is None:
            yield from super().bands(context, x, y)
            return
        first, second = factors
        for rows in storage.product_bands(first, second):
            band = rows_of(first, rows)
            yield rows, storage.product(band, second, self.connective(context))

    def error_bound(self, context: Context) -> ErrorBound:
        error_bound = self.parts[0].error_bound(context).join(self.parts[1].error_bound(context))
        return self.connective(context).error_after(error_bound)


class T(_Connected):
    """The t-norm of two sides."""

    join = "maximum"

    def connective(self, context: Context) -> Connective:
        return context.conjunction

    def name(self, tnorm: TNorm) -> str:
        return tnorm.name


class S(_Connected):
    """The conorm of two sides."""

    join = "minimum"

    def connective(self, context: Context) -> Connective:
        return context.disjunction

    def name(self, tnorm: TNorm) -> str:
        return "max" if tnorm.disjunction.is_order_only else f"{tnorm.name}.conorm"


def rows_of(store: Store, rows: slice) -> Store:
    """Return a band of rows, which is the store itself if the band covers it."""
    return store if rows == slice(0, store.shape[0]) else store.restrict(rows, slice(None))
