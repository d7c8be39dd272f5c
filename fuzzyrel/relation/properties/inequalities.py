"""Inequalities over the degrees of a relation, and all that derives from one.

A property is written once, such as ``T(R("xy"), R("yz")) <= R("xz")``. Read at every choice of
objects, that gives the verdict, its witness and degree, and the condition on symbols. For large
relations, a variable that only one side has is removed by a product of that side's parts, where
their form allows it. Any other inequality is read at every choice, a bounded number at a time.
"""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import Connective, Residuum, TNorm, complement
from fuzzyrel.degrees import Array, DegreeType, ErrorBound, format_degree
from fuzzyrel.relation.labels import Labels
from fuzzyrel.storage import Store

# Up to this many choices of objects, all are read at once.
DIRECT_CHOICES = 1 << 14
# An inequality without a matrix form is read at about this many choices at a time.
CHOICES_AT_ONCE = 1 << 18
# Most relations that fail do so among their first few objects already.
PROBED_OBJECTS = 10

# The positions that each variable takes, as arrays that broadcast together.
Choice = dict[str, Array]


class Context(NamedTuple):
    """A relation under examination, and the letter that messages call it by."""

    store: Store
    rows: Labels
    columns: Labels
    tnorm: TNorm
    error_bound: ErrorBound
    tol: float | None
    letter: str = "R"

    @property
    def conjunction(self) -> Connective:
        return self.tnorm.conjunction.forgiving(self.error_bound)

    @property
    def disjunction(self) -> Connective:
        return self.tnorm.disjunction.forgiving(self.error_bound)


class Side(ABC):
    """A degree that depends on some objects."""

    variables: str

    @abstractmethod
    def at(self, context: Context, choice: Choice) -> Array: ...

    @abstractmethod
    def text(self, context: Context, choice: Choice, digits: int) -> str: ...

    def is_matrix(self, x: str, y: str, join: str | None = None) -> bool:
        """Whether `over` gives its value for every x and y.

        With a `join`, "maximum" or "minimum", it may have a third variable to take that over.
        """
        return False

    def over(self, context: Context, x: str, y: str) -> Store:
        """Its value for every x and y, where `is_matrix` says that it has that form."""
        raise NotImplementedError

    def bands(self, context: Context, x: str, y: str) -> Iterator[tuple[slice, Store]]:
        yield slice(0, context.store.shape[0]), self.over(context, x, y)

    def error_bound(self, context: Context) -> ErrorBound:
        return context.error_bound

    def _value(self, context: Context, choice: Choice, digits: int) -> str:
        value = context.store.degree_type.scalars(np.ravel(self.at(context, choice)))[0]
        return format_degree(value, digits)

    def __le__(self, other: "Side") -> "Inequality":
        return Inequality(self, other)


class R(Side):
    """The relation's degree at two variables."""

    def __init__(self, variables: str) -> None:
        self.variables = variables

    def at(self, context: Context, choice: Choice) -> Array:
        return context.store.take(*(choice[name] for name in self.variables))

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        row, column = (choice[name].item() for name in self.variables)
        place = f"{context.rows.items[row]},{context.columns.items[column]}"
        return f"{context.letter}[{place}]={self._value(context, choice, digits)}"

    def is_matrix(self, x: str, y: str, join: str | None = None) -> bool:
        return self.variables in (x + y, y + x)

    def over(self, context: Context, x: str, y: str) -> Store:
        if self.variables == x + y:
            return context.store
        return context.store.quickest_transpose()


class Constant(Side):
    variables = ""

    def __init__(self, value: int) -> None:
        self.value = value

    def at(self, context: Context, choice: Choice) -> Array:
        return context.store.degree_type.full((1,), self.value)

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        return str(self.value)

    def is_matrix(self, x: str, y: str, join: str | None = None) -> bool:
        return True

    def over(self, context: Context, x: str, y: str) -> Store:
        return storage.constant(context.store, self.value)


class Largest(Side):
    """The largest degree in the row or the column of an object."""

    def __init__(self, variable: str, line: str) -> None:
        self.variables, self.line = variable, line

    def at(self, context: Context, choice: Choice) -> Array:
        store = context.store if self.line == "row" else context.store.transpose()
        return store.row_maxima()[choice[self.variables]]

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        labels = context.rows if self.line == "row" else context.columns
        label = labels.items[choice[self.variables].item()]
        return f"max({self.line} {label})={self._value(context, choice, digits)}"


class Formula(Side):
    """A function of other sides, which subtracts. `form` writes it."""

    def __init__(self, form: str, function: Callable[..., Array], *parts: Side) -> None:
        self.form, self.function, self.parts = form, function, parts
        self.variables = "".join(part.variables for part in parts)

    def _of_degrees(self, context: Context) -> Callable[..., Array]:
        return partial(self.function, context.store.degree_type)

    def at(self, context: Context, choice: Choice) -> Array:
        return self._of_degrees(context)(*(part.at(context, choice) for part in self.parts))

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        written = self.form.format(*(part.text(context, choice, digits) for part in self.parts))
        return f"{written}={self._value(context, choice, digits)}"

    def is_matrix(self, x: str, y: str, join: str | None = None) -> bool:
        return all(part.is_matrix(x, y) for part in self.parts)

    def over(self, context: Context, x: str, y: str) -> Store:
        parts = (part.over(context, x, y) for part in self.parts)
        monotone = isinstance(self, Joined)
        return storage.pointwise(self._of_degrees(context), *parts, monotone=monotone)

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


class Joined(Formula):
    """A monotone, commutative connective of two sides."""

    # How the connective's products join their terms.
    join: str

    def __init__(self, first: Side, second: Side) -> None:
        self.parts = first, second
        self.variables = first.variables + second.variables

    @abstractmethod
    def connective(self, context: Context) -> Connective: ...

    @abstractmethod
    def name(self, tnorm: TNorm) -> str: ...

    def _of_degrees(self, context: Context) -> Callable[..., Array]:
        return partial(self.connective(context).on, context.store.degree_type)

    def text(self, context: Context, choice: Choice, digits: int) -> str:
        arguments = ", ".join(part.text(context, choice, digits) for part in self.parts)
        written = f"{self.name(context.tnorm)}({arguments})"
        if self.connective(context).is_order_only:
            return written
        return f"{written}={self._value(context, choice, digits)}"

    def _chained(self, x: str, y: str) -> tuple[Side, str, Side] | None:
        """Its parts from x to a third variable and from there to y, if it has that form."""
        others = set(self.variables) - {x, y}
        for middle, (first, second) in itertools.product(
            others, itertools.permutations(self.parts)
        ):
            if len(others) == 1 and first.is_matrix(x, middle) and second.is_matrix(middle, y):
                return first, middle, second
        return None

    def is_matrix(self, x: str, y: str, join: str | None = None) -> bool:
        return super().is_matrix(x, y) or (join == self.join and bool(self._chained(x, y)))

    def _factors(self, context: Context, x: str, y: str) -> tuple[Store, Store] | None:
        """The two relations whose product removes a third variable, if there is one."""
        if (chained := self._chained(x, y)) is None:
            return None
        first, middle, second = chained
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
            band = _rows_of(first, rows)
            yield rows, storage.product(band, second, self.connective(context))

    def error_bound(self, context: Context) -> ErrorBound:
        error_bound = self.parts[0].error_bound(context).join(self.parts[1].error_bound(context))
        return self.connective(context).error_after(error_bound)


class T(Joined):
    """The t-norm of two sides."""

    join = "maximum"

    def connective(self, context: Context) -> Connective:
        return context.conjunction

    def name(self, tnorm: TNorm) -> str:
        return tnorm.name


class S(Joined):
    """The conorm of two sides."""

    join = "minimum"

    def connective(self, context: Context) -> Connective:
        return context.disjunction

    def name(self, tnorm: TNorm) -> str:
        return "max" if tnorm.disjunction.is_order_only else f"{tnorm.name}.conorm"


def _rows_of(store: Store, rows: slice) -> Store:
    return store if rows == slice(0, store.shape[0]) else store.restrict(rows, slice(None))


class Violation(NamedTuple):
    """Objects at which an inequality fails. The least breach is the worst."""

    # How far it holds there, as the residuum of its sides; their difference, negated, for ties.
    degree: Any
    gap: Any
    choice: Choice


class Inequality(NamedTuple):
    """left <= right, for all objects; or, if `distinct`, wherever x and y differ."""

    left: Side
    right: Side
    distinct: bool = False
    # Finds the worst x and z, where no product can remove a variable.
    search: Callable[[Context, ErrorBound], Iterator[Choice]] | None = None

    @property
    def variables(self) -> str:
        return "".join(sorted(set(self.left.variables + self.right.variables), key="xyzw".index))

    def error_bound(self, context: Context) -> ErrorBound:
        return (
            self.left.error_bound(context)
            .join(self.right.error_bound(context))
            .replaced(context.tol)
        )

    def _grid(self, context: Context, fixed: Choice, most: int | None = None) -> Choice:
        """Every choice of the variables that are not fixed, among the first `most` objects."""
        sizes = {name: context.store.shape[name == "y"] for name in self.variables}
        ranges = [
            fixed[name] if name in fixed else np.arange(min(size, most or size))
            for name, size in sizes.items()
        ]
        return dict(zip(sizes, np.ix_(*ranges), strict=True))

    def _read(self, context: Context, choice: Choice) -> tuple[Array, Array, Array]:
        """Both sides, and where the inequality applies."""
        applies = choice["x"] != choice["y"] if self.distinct else np.True_
        sides = self.left.at(context, choice), self.right.at(context, choice)
        left, right, applies, *_ = np.broadcast_arrays(*sides, applies, *choice.values())
        return left, right, applies

    def condition(self, context: Context) -> Any:
        from fuzzyrel.degrees.symbolic import Condition

        degree_type = context.store.degree_type
        left, right, applies = self._read(context, self._grid(context, {}))
        ceiling = self.error_bound(context).ceiling(degree_type, right[applies])
        return Condition.all(degree_type.at_most(left[applies], ceiling))

    def fails_early(self, context: Context) -> bool:
        """Whether the first few objects of a large relation break it."""
        if max(context.store.shape) <= 2 * PROBED_OBJECTS or len(self.variables) == 1:
            return False
        return bool(self._worst_in(context, self._grid(context, {}, PROBED_OBJECTS)))

    def holds(self, context: Context) -> bool:
        return not any(self._violations(context))

    def worst(self, context: Context) -> Violation | None:
        found = None
        for violation in self._violations(context):
            found = violation if found is None or violation[:2] < found[:2] else found
            if found.gap == -1:  # Nothing is worse than 1 <= 0.
                break
        if found and len(found.choice) < len(self.variables):
            # The same formula names the remaining objects; rounding must not lose the breach.
            exact = context._replace(tol=0)
            return self._worst_in(exact, self._grid(context, found.choice))
        return found

    def _violations(self, context: Context) -> Iterator[Violation]:
        """The worst breach of each batch, which may leave some variables open."""
        count = len(self.variables)
        if count == 1 or max(context.store.shape) ** count <= DIRECT_CHOICES:
            grids: Any = [self._grid(context, {})]
        elif self.search:
            grids = (
                self._grid(context, c) for c in self.search(context, self.error_bound(context))
            )
        elif axes := self._matrix_axes():
            yield from self._violations_of_pairs(context, *axes)
            return
        else:
            grids = self._bounded_grids(context)
        yield from filter(None, (self._worst_in(context, grid) for grid in grids))

    def _matrix_axes(self) -> tuple[str, str] | None:
        """Two variables over which both sides are matrices, if the inequality has that form."""
        shared = set(self.left.variables) & set(self.right.variables)
        for x, y in itertools.combinations(self.variables, 2):
            if (
                shared <= {x, y}
                and (not self.distinct or (x, y) == ("x", "y"))
                and self.left.is_matrix(x, y, "maximum")
                and self.right.is_matrix(x, y, "minimum")
            ):
                return x, y
        return None

    def _bounded_grids(self, context: Context) -> Iterator[Choice]:
        """Every choice of objects, in grids of about `CHOICES_AT_ONCE`."""
        room, pieces = CHOICES_AT_ONCE, {}
        for name in reversed(self.variables):
            size = context.store.shape[name == "y"]
            pieces[name] = np.array_split(np.arange(size), -(-size // room) or 1)
            room = max(room // max(size, 1), 1)
        for chosen in itertools.product(*(pieces[name] for name in self.variables)):
            yield self._grid(context, dict(zip(self.variables, chosen, strict=True)))

    def _violations_of_pairs(self, context: Context, x: str, y: str) -> Iterator[Violation]:
        is_zero = isinstance(self.right, Constant) and not self.right.value
        right, error_bound = (
            None if is_zero else self.right.over(context, x, y),
            self.error_bound(context),
        )
        for rows, left in self.left.bands(context, x, y):
            for batch in storage.exceeding(left, right and _rows_of(right, rows), error_bound):
                xs, ys, above, below = batch._replace(rows=batch.rows + rows.start)
                keep = np.flatnonzero(xs != ys) if self.distinct else np.arange(len(xs))
                if len(keep):
                    degree, gap, index = _least(context, above[keep], below[keep])
                    yield Violation(degree, gap, {x: xs[keep[[index]]], y: ys[keep[[index]]]})

    def _worst_in(self, context: Context, choice: Choice) -> Violation | None:
        left, right, applies = self._read(context, choice)
        broken = applies & (
            left > self.error_bound(context).ceiling(context.store.degree_type, right)
        )
        if not broken.any():
            return None
        degree, gap, index = _least(context, left[broken], right[broken])
        place = np.unravel_index(np.flatnonzero(broken)[[index]], broken.shape)
        found = {name: np.broadcast_to(each, broken.shape)[place] for name, each in choice.items()}
        return Violation(degree, gap, found)

    def explain(self, context: Context, choice: Choice) -> str:
        left, right = (side._value(context, choice, 6) for side in self[:2])
        left, right = (side.text(context, choice, 6 if left != right else 17) for side in self[:2])
        return f"{right} < {left}" if isinstance(self.left, Constant) else f"{left} > {right}"


def has_degree(tnorm: TNorm, degree_type: DegreeType) -> bool:
    """Whether the residuum can be had in a type of degree."""
    return degree_type.is_float or (tnorm.is_rational and tnorm.function is None)


def _least(context: Context, left: Array, right: Array) -> tuple[Any, Any, int]:
    """Among places where left > right, the one of least residuum and then of widest gap."""
    degree_type = context.store.degree_type
    right = context.error_bound.zeroed(right)
    gaps = right - left
    degrees = gaps
    if has_degree(context.tnorm, degree_type):
        degrees = Residuum(context.tnorm).on(degree_type, left, right)
    least = np.flatnonzero(degrees == degrees.min())
    index = int(least[gaps[least].argmin()])
    return degrees[index], gaps[index], index
