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
from fuzzyrel.degrees import Algebra, Array, Noise, format_degree
from fuzzyrel.relation.labels import Labels
from fuzzyrel.storage import Store
from fuzzyrel.tnorms import Connective, TNorm

# Up to this many choices of objects, all are read at once.
DIRECT_CHOICES = 1 << 14
# An inequality without a matrix form is read at about this many choices at a time.
CHOICES_AT_ONCE = 1 << 18
# Most relations that fail do so among their first few objects already.
PROBED_OBJECTS = 10

# The positions that each variable takes, as arrays that broadcast together.
Choice = dict[str, Array]


class Subject(NamedTuple):
    """A relation under examination, and the letter that messages call it by."""

    store: Store
    rows: Labels
    columns: Labels
    tnorm: TNorm
    noise: Noise
    tol: float | None
    letter: str = "R"

    def connective(self, role: Any) -> Connective:
        return Connective.of(self.tnorm, role, self.noise)


class Side(ABC):
    """A degree that depends on some objects."""

    variables: str

    @abstractmethod
    def at(self, subject: Subject, choice: Choice) -> Array: ...

    @abstractmethod
    def text(self, subject: Subject, choice: Choice, digits: int) -> str: ...

    def is_matrix(self, x: str, y: str, role: str | None = None) -> bool:
        """Whether `over` gives its value for every x and y.

        With the `role` "tnorm" it may have a third variable, over which the largest value is
        taken, and with "conorm" the least.
        """
        return False

    def over(self, subject: Subject, x: str, y: str) -> Store:
        """Its value for every x and y, where `is_matrix` says that it has that form."""
        raise NotImplementedError

    def bands(self, subject: Subject, x: str, y: str) -> Iterator[tuple[slice, Store]]:
        yield slice(0, subject.store.shape[0]), self.over(subject, x, y)

    def noise(self, subject: Subject) -> Noise:
        return subject.noise

    def _value(self, subject: Subject, choice: Choice, digits: int) -> str:
        value = subject.store.algebra.scalars(np.ravel(self.at(subject, choice)))[0]
        return format_degree(value, digits)

    def __le__(self, other: "Side") -> "Inequality":
        return Inequality(self, other)


class R(Side):
    """The relation's degree at two variables."""

    def __init__(self, variables: str) -> None:
        self.variables = variables

    def at(self, subject: Subject, choice: Choice) -> Array:
        return subject.store.take(*(choice[name] for name in self.variables))

    def text(self, subject: Subject, choice: Choice, digits: int) -> str:
        row, column = (choice[name].item() for name in self.variables)
        place = f"{subject.rows.items[row]},{subject.columns.items[column]}"
        return f"{subject.letter}[{place}]={self._value(subject, choice, digits)}"

    def is_matrix(self, x: str, y: str, role: str | None = None) -> bool:
        return self.variables in (x + y, y + x)

    def over(self, subject: Subject, x: str, y: str) -> Store:
        if self.variables == x + y:
            return subject.store
        return subject.store.quickest_transpose()


class Constant(Side):
    variables = ""

    def __init__(self, value: int) -> None:
        self.value = value

    def at(self, subject: Subject, choice: Choice) -> Array:
        return subject.store.algebra.full((1,), self.value)

    def text(self, subject: Subject, choice: Choice, digits: int) -> str:
        return str(self.value)

    def is_matrix(self, x: str, y: str, role: str | None = None) -> bool:
        return True

    def over(self, subject: Subject, x: str, y: str) -> Store:
        return subject.store.constant(self.value)


class Largest(Side):
    """The largest degree in the row or the column of an object."""

    def __init__(self, variable: str, line: str) -> None:
        self.variables, self.line = variable, line

    def at(self, subject: Subject, choice: Choice) -> Array:
        store = subject.store if self.line == "row" else subject.store.transpose()
        return store.row_maxima()[choice[self.variables]]

    def text(self, subject: Subject, choice: Choice, digits: int) -> str:
        labels = subject.rows if self.line == "row" else subject.columns
        label = labels.items[choice[self.variables].item()]
        return f"max({self.line} {label})={self._value(subject, choice, digits)}"


class Formula(Side):
    """A function of other sides, which subtracts. `form` writes it."""

    def __init__(self, form: str, function: Callable[..., Array], *parts: Side) -> None:
        self.form, self.function, self.parts = form, function, parts
        self.variables = "".join(part.variables for part in parts)

    def _of_degrees(self, subject: Subject) -> Callable[..., Array]:
        return partial(self.function, subject.store.algebra)

    def at(self, subject: Subject, choice: Choice) -> Array:
        return self._of_degrees(subject)(*(part.at(subject, choice) for part in self.parts))

    def text(self, subject: Subject, choice: Choice, digits: int) -> str:
        written = self.form.format(*(part.text(subject, choice, digits) for part in self.parts))
        return f"{written}={self._value(subject, choice, digits)}"

    def is_matrix(self, x: str, y: str, role: str | None = None) -> bool:
        return all(part.is_matrix(x, y) for part in self.parts)

    def over(self, subject: Subject, x: str, y: str) -> Store:
        parts = (part.over(subject, x, y) for part in self.parts)
        monotone = isinstance(self, Joined)
        return storage.pointwise(self._of_degrees(subject), *parts, monotone=monotone)

    def noise(self, subject: Subject) -> Noise:
        return subject.noise.subtracted()


class Fuzziness(Formula):
    """How far a degree is from the nearer of 0 and 1."""

    def __init__(self, part: Side) -> None:
        super().__init__("fuzziness({})", lambda op, r: op.minimum(r, 1 - r), part)

    def _of_degrees(self, subject: Subject) -> Callable[..., Array]:
        distance, algebra = super()._of_degrees(subject), subject.store.algebra
        if not algebra.rounds:
            return distance
        # A degree is crisp just where comparisons call it 0 or 1, so 1e-20 is not.
        one = self.noise(subject).replaced(subject.tol).floor(algebra, 1.0)
        return lambda degrees: distance(degrees) * (degrees < one)

    def noise(self, subject: Subject) -> Noise:
        return subject.noise


class Joined(Formula):
    """The t-norm or the conorm of two sides."""

    def __init__(self, role: Any, first: Side, second: Side) -> None:
        self.role, self.parts = role, (first, second)
        self.variables = first.variables + second.variables

    def _of_degrees(self, subject: Subject) -> Callable[..., Array]:
        return partial(subject.connective(self.role).on, subject.store.algebra)

    def text(self, subject: Subject, choice: Choice, digits: int) -> str:
        arguments = ", ".join(part.text(subject, choice, digits) for part in self.parts)
        if Connective(subject.tnorm).selects:
            return f"{'min' if self.role == 'tnorm' else 'max'}({arguments})"
        name = subject.tnorm.name + ("" if self.role == "tnorm" else ".conorm")
        return f"{name}({arguments})={self._value(subject, choice, digits)}"

    def _chained(self, x: str, y: str) -> tuple[Side, str, Side] | None:
        """Its parts from x to a third variable and from there to y, if it has that form."""
        others = set(self.variables) - {x, y}
        for middle, (first, second) in itertools.product(
            others, itertools.permutations(self.parts)
        ):
            if len(others) == 1 and first.is_matrix(x, middle) and second.is_matrix(middle, y):
                return first, middle, second
        return None

    def is_matrix(self, x: str, y: str, role: str | None = None) -> bool:
        return super().is_matrix(x, y) or (role == self.role and bool(self._chained(x, y)))

    def _factors(self, subject: Subject, x: str, y: str) -> tuple[Store, Store] | None:
        """The two relations whose product removes a third variable, if there is one."""
        if (chained := self._chained(x, y)) is None:
            return None
        first, middle, second = chained
        return first.over(subject, x, middle), second.over(subject, middle, y)

    def over(self, subject: Subject, x: str, y: str) -> Store:
        factors = self._factors(subject, x, y)
        if factors is None:
            return super().over(subject, x, y)
        return storage.product(*factors, subject.connective(self.role))

    def bands(self, subject: Subject, x: str, y: str) -> Iterator[tuple[slice, Store]]:
        factors = self._factors(subject, x, y)
        if factors is None:
            yield from super().bands(subject, x, y)
            return
        first, second = factors
        for rows in first.product_bands(second):
            band = _rows_of(first, rows)
            yield rows, storage.product(band, second, subject.connective(self.role))

    def noise(self, subject: Subject) -> Noise:
        noise = self.parts[0].noise(subject).join(self.parts[1].noise(subject))
        return subject.connective(self.role).noise_after(noise)


def _rows_of(store: Store, rows: slice) -> Store:
    return store if rows == slice(0, store.shape[0]) else store.restrict(rows, slice(None))


class Breach(NamedTuple):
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
    search: Callable[[Subject, Noise], Iterator[Choice]] | None = None

    @property
    def variables(self) -> str:
        return "".join(sorted(set(self.left.variables + self.right.variables), key="xyzw".index))

    def noise(self, subject: Subject) -> Noise:
        return self.left.noise(subject).join(self.right.noise(subject)).replaced(subject.tol)

    def _grid(self, subject: Subject, fixed: Choice, most: int | None = None) -> Choice:
        """Every choice of the variables that are not fixed, among the first `most` objects."""
        sizes = {name: subject.store.shape[name == "y"] for name in self.variables}
        ranges = [
            fixed[name] if name in fixed else np.arange(min(size, most or size))
            for name, size in sizes.items()
        ]
        return dict(zip(sizes, np.ix_(*ranges), strict=True))

    def _read(self, subject: Subject, choice: Choice) -> tuple[Array, Array, Array]:
        """Both sides, and where the inequality applies."""
        applies = choice["x"] != choice["y"] if self.distinct else np.True_
        sides = self.left.at(subject, choice), self.right.at(subject, choice)
        left, right, applies, *_ = np.broadcast_arrays(*sides, applies, *choice.values())
        return left, right, applies

    def condition(self, subject: Subject) -> Any:
        from fuzzyrel.degrees.symbolic import Condition

        algebra = subject.store.algebra
        left, right, applies = self._read(subject, self._grid(subject, {}))
        ceiling = self.noise(subject).ceiling(algebra, right[applies])
        return Condition.all(algebra.at_most(left[applies], ceiling))

    def fails_early(self, subject: Subject) -> bool:
        """Whether the first few objects of a large relation break it."""
        if max(subject.store.shape) <= 2 * PROBED_OBJECTS or len(self.variables) == 1:
            return False
        return bool(self._worst_in(subject, self._grid(subject, {}, PROBED_OBJECTS)))

    def holds(self, subject: Subject) -> bool:
        return not any(self._breaches(subject))

    def worst(self, subject: Subject) -> Breach | None:
        found = None
        for breach in self._breaches(subject):
            found = breach if found is None or breach[:2] < found[:2] else found
            if found.gap == -1:  # Nothing is worse than 1 <= 0.
                break
        if found and len(found.choice) < len(self.variables):
            # The same formula names the remaining objects; rounding must not lose the breach.
            exact = subject._replace(tol=0)
            return self._worst_in(exact, self._grid(subject, found.choice))
        return found

    def _breaches(self, subject: Subject) -> Iterator[Breach]:
        """The worst breach of each batch, which may leave some variables open."""
        count = len(self.variables)
        if count == 1 or max(subject.store.shape) ** count <= DIRECT_CHOICES:
            grids: Any = [self._grid(subject, {})]
        elif self.search:
            grids = (self._grid(subject, c) for c in self.search(subject, self.noise(subject)))
        elif axes := self._matrix_axes():
            yield from self._breaches_of_pairs(subject, *axes)
            return
        else:
            grids = self._bounded_grids(subject)
        yield from filter(None, (self._worst_in(subject, grid) for grid in grids))

    def _matrix_axes(self) -> tuple[str, str] | None:
        """Two variables over which both sides are matrices, if the inequality has that form."""
        shared = set(self.left.variables) & set(self.right.variables)
        for x, y in itertools.combinations(self.variables, 2):
            if (
                shared <= {x, y}
                and (not self.distinct or (x, y) == ("x", "y"))
                and self.left.is_matrix(x, y, "tnorm")
                and self.right.is_matrix(x, y, "conorm")
            ):
                return x, y
        return None

    def _bounded_grids(self, subject: Subject) -> Iterator[Choice]:
        """Every choice of objects, in grids of about `CHOICES_AT_ONCE`."""
        room, pieces = CHOICES_AT_ONCE, {}
        for name in reversed(self.variables):
            size = subject.store.shape[name == "y"]
            pieces[name] = np.array_split(np.arange(size), -(-size // room) or 1)
            room = max(room // max(size, 1), 1)
        for chosen in itertools.product(*(pieces[name] for name in self.variables)):
            yield self._grid(subject, dict(zip(self.variables, chosen, strict=True)))

    def _breaches_of_pairs(self, subject: Subject, x: str, y: str) -> Iterator[Breach]:
        is_zero = isinstance(self.right, Constant) and not self.right.value
        right, noise = None if is_zero else self.right.over(subject, x, y), self.noise(subject)
        for rows, left in self.left.bands(subject, x, y):
            for batch in storage.exceeding(left, right and _rows_of(right, rows), noise):
                xs, ys, above, below = batch._replace(rows=batch.rows + rows.start)
                keep = np.flatnonzero(xs != ys) if self.distinct else np.arange(len(xs))
                if len(keep):
                    degree, gap, index = _least(subject, above[keep], below[keep])
                    yield Breach(degree, gap, {x: xs[keep[[index]]], y: ys[keep[[index]]]})

    def _worst_in(self, subject: Subject, choice: Choice) -> Breach | None:
        left, right, applies = self._read(subject, choice)
        broken = applies & (left > self.noise(subject).ceiling(subject.store.algebra, right))
        if not broken.any():
            return None
        degree, gap, index = _least(subject, left[broken], right[broken])
        place = np.unravel_index(np.flatnonzero(broken)[[index]], broken.shape)
        found = {name: np.broadcast_to(each, broken.shape)[place] for name, each in choice.items()}
        return Breach(degree, gap, found)

    def explain(self, subject: Subject, choice: Choice) -> str:
        left, right = (side._value(subject, choice, 6) for side in self[:2])
        left, right = (side.text(subject, choice, 6 if left != right else 17) for side in self[:2])
        return f"{right} < {left}" if isinstance(self.left, Constant) else f"{left} > {right}"


def has_degree(tnorm: TNorm, algebra: Algebra) -> bool:
    """Whether the residuum can be had in a type of degree."""
    return algebra.rounds or (tnorm.is_rational and tnorm.function is None)


def _least(subject: Subject, left: Array, right: Array) -> tuple[Any, Any, int]:
    """Among places where left > right, the one of least residuum and then of widest gap."""
    algebra = subject.store.algebra
    right = subject.noise.zeroed(right)
    gaps = right - left
    degrees = gaps
    if has_degree(subject.tnorm, algebra):
        degrees = Connective(subject.tnorm, "residuum").on(algebra, left, right)
    least = np.flatnonzero(degrees == degrees.min())
    index = int(least[gaps[least].argmin()])
    return degrees[index], gaps[index], index
