"""Finding the objects at which an inequality between two sides fails worst.

A property is written once, such as ``Inequality(T(Rxy, Ryz), Rxz)``. Reading that at every choice
of objects gives the verdict, its witness and degree, and the condition on symbols. There are four
ways to do so, which find the same degree:

1. A small relation is read at all choices in one step, by broadcasting.
2. An inequality with its own `search` is read only at the choices that the search proposes.
3. If both sides are matrices over two variables, the storage compares them. A variable that only
   one side has is removed by a product: by its maximum on the left, or its minimum on the right.
   Once the worst pair is known, the other variables are found by reading that pair's choices.
4. Any other inequality is read at every choice, a bounded number at a time.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import Residuum, TNorm
from fuzzyrel.degrees import Array, DegreeType, ErrorBound
from fuzzyrel.relation.properties.sides import Choice, Constant, Context, Side, rows_of
from fuzzyrel.tuning import relation as tuning

if TYPE_CHECKING:
    from fuzzyrel.degrees.symbolic import Condition

# A message shows degrees to the first number of digits, or to the second if they would look equal.
_USUAL_DIGITS, _ALL_DIGITS = 6, 17


class Violation(NamedTuple):
    """Objects at which an inequality fails."""

    # How far the inequality holds there, which is the residuum of its sides.
    degree: float
    # The right side less the left, which is negative.
    gap: float
    choice: Choice

    @property
    def rank(self) -> tuple[float, float]:
        """The sort key that puts the worst violation first: the least degree, then widest gap."""
        return self.degree, self.gap


class Inequality(NamedTuple):
    """The claim that left <= right for all objects or, if `distinct`, wherever x and y differ."""

    left: Side
    right: Side
    distinct: bool = False
    # Where no product can remove a variable, this proposes choices that include the worst one.
    search: Callable[[Context, ErrorBound], Iterator[Choice]] | None = None

    @property
    def variables(self) -> str:
        """The letters of its variables, in the order x, y, z, w."""
        return "".join(sorted(set(self.left.variables + self.right.variables), key="xyzw".index))

    def error_bound(self, context: Context) -> ErrorBound:
        """Return the error within which the left side may exceed the right."""
        of_sides = self.left.error_bound(context).join(self.right.error_bound(context))
        return of_sides.replaced(context.tol)

    def _grid(self, context: Context, fixed: Choice, most: int | None = None) -> Choice:
        """Return every choice of the variables not yet fixed, among the first `most` objects."""
        height, width = context.store.shape
        sizes = {name: width if name == "y" else height for name in self.variables}
        ranges = [
            fixed[name] if name in fixed else np.arange(min(size, most or size))
            for name, size in sizes.items()
        ]
        return dict(zip(sizes, np.ix_(*ranges), strict=True))

    def _read(self, context: Context, choice: Choice) -> tuple[Array, Array, Array]:
        """Return the values of both sides, and a mask of the choices that the claim covers."""
        applies = choice["x"] != choice["y"] if self.distinct else np.True_
        sides = self.left.at(context, choice), self.right.at(context, choice)
        left, right, applies, *_ = np.broadcast_arrays(*sides, applies, *choice.values())
        return left, right, applies

    def condition(self, context: Context) -> "Condition":
        """Return what must be true of the symbols in a relation for the inequality to hold."""
        from fuzzyrel.degrees.symbolic import Condition  # It loads SymPy.

        degree_type = context.store.degree_type
        left, right, applies = self._read(context, self._grid(context, {}))
        ceiling = self.error_bound(context).ceiling(degree_type, right[applies])
        return Condition.all(degree_type.at_most(left[applies], ceiling))

    def fails_early(self, context: Context) -> bool:
        """Tell whether it fails among the first few objects of a large relation already."""
        if max(context.store.shape) <= 2 * tuning.FIRST_OBJECTS or len(self.variables) == 1:
            return False
        return bool(self._worst_in(context, self._grid(context, {}, tuning.FIRST_OBJECTS)))

    def holds(self, context: Context) -> bool:
        """Tell whether it holds, and stop at the first violation."""
        return not any(self._violations(context))

    def worst(self, context: Context) -> Violation | None:
        """Return the worst violation with all of its objects, or None if the inequality holds."""
        found = None
        for violation in self._violations(context):
            if found is None or violation.rank < found.rank:
                found = violation
            if found.gap == -1:  # Nothing is worse than 1 <= 0.
                break
        if found and len(found.choice) < len(self.variables):
            # A product has removed some variables. The search for them has no tolerance, so that
            # a slightly different rounding cannot lose the violation.
            return self._worst_in(context._replace(tol=0), self._grid(context, found.choice))
        return found

    def _violations(self, context: Context) -> Iterator[Violation]:
        """Give the worst violation in each batch. It may leave some variables unchosen."""
        count = len(self.variables)
        grids: Iterable[Choice]
        if count == 1 or max(context.store.shape) ** count <= tuning.DIRECT_CHOICES:
            grids = [self._grid(context, {})]
        elif self.search:
            candidates = self.search(context, self.error_bound(context))
            grids = (self._grid(context, choice) for choice in candidates)
        elif axes := self._matrix_axes():
            yield from self._violations_of_pairs(context, *axes)
            return
        else:
            grids = self._bounded_grids(context)
        yield from filter(None, (self._worst_in(context, grid) for grid in grids))

    def _matrix_axes(self) -> tuple[str, str] | None:
        """Find two variables over which both sides are matrices, if there are such."""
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
        """Give every choice of objects, in grids of about `tuning.CHOICES_AT_ONCE`."""
        room, pieces = tuning.CHOICES_AT_ONCE, {}
        for name in reversed(self.variables):
            size = len(context.axis_of(name))
            pieces[name] = np.array_split(np.arange(size), math.ceil(size / room) or 1)
            room = max(room // max(size, 1), 1)
        for chosen in itertools.product(*(pieces[name] for name in self.variables)):
            yield self._grid(context, dict(zip(self.variables, chosen, strict=True)))

    def _violations_of_pairs(self, context: Context, x: str, y: str) -> Iterator[Violation]:
        """Compare the sides as matrices over x and y, and give the worst pair of each batch."""
        is_zero = isinstance(self.right, Constant) and not self.right.value
        right = None if is_zero else self.right.over(context, x, y)
        error_bound = self.error_bound(context)
        for rows, left in self.left.bands(context, x, y):
            for batch in storage.exceeding(left, right and rows_of(right, rows), error_bound):
                xs, ys = batch.rows + rows.start, batch.columns
                kept = np.flatnonzero(xs != ys) if self.distinct else np.arange(len(xs))
                if len(kept):
                    degree, gap, index = _least(context, batch.left[kept], batch.right[kept])
                    place = kept[[index]]
                    yield Violation(degree, gap, {x: xs[place], y: ys[place]})

    def _worst_in(self, context: Context, choice: Choice) -> Violation | None:
        """Return the worst violation in a grid of choices, if it has any."""
        left, right, applies = self._read(context, choice)
        ceiling = self.error_bound(context).ceiling(context.store.degree_type, right)
        broken = applies & (left > ceiling)
        if not broken.any():
            return None
        degree, gap, index = _least(context, left[broken], right[broken])
        place = np.unravel_index(np.flatnonzero(broken)[[index]], broken.shape)
        found = {name: np.broadcast_to(each, broken.shape)[place] for name, each in choice.items()}
        return Violation(degree, gap, found)

    def explain(self, context: Context, choice: Choice) -> str:
        """Write out how it fails at one choice of objects."""
        sides = self.left, self.right
        left, right = (side.value_text(context, choice, _USUAL_DIGITS) for side in sides)
        digits = _ALL_DIGITS if left == right else _USUAL_DIGITS
        left, right = (side.text(context, choice, digits) for side in sides)
        return f"{right} < {left}" if isinstance(self.left, Constant) else f"{left} > {right}"


def has_degree(tnorm: TNorm, degree_type: DegreeType) -> bool:
    """Tell whether the t-norm's residuum can be computed in a type of degree."""
    return degree_type.is_float or (tnorm.is_rational and tnorm.function is None)


def _least(context: Context, left: Array, right: Array) -> tuple[float, float, int]:
    """Return the degree, gap and index of the worst of some places where left > right.

    Without a residuum, the gap stands in for the degree, so that there is still a worst place.
    """
    degree_type = context.store.degree_type
    right = context.error_bound.zeroed(right)
    gaps = right - left
    degrees = gaps
    if has_degree(context.tnorm, degree_type):
        degrees = Residuum(context.tnorm).on(degree_type, left, right)
    least = np.flatnonzero(degrees == degrees.min())
    index = int(least[gaps[least].argmin()])
    return degrees[index], gaps[index], index
