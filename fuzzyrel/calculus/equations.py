"""The relational equation ``A @ X == B``."""

import copy
import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.calculus.covers import Candidate, irredundant_covers
from fuzzyrel.calculus.products import as_columns, greatest_right_factor
from fuzzyrel.degrees import Algebra, Array, Noise, algebra_of, format_degree
from fuzzyrel.relation import FuzzyRelation, FuzzySet
from fuzzyrel.relation.fuzzy_set import is_set
from fuzzyrel.relation.labels import Label
from fuzzyrel.relation.lattice import Truth, included
from fuzzyrel.relation.operands import (
    EVERY,
    Operand,
    TNormLike,
    end_to_end,
    in_one_type,
    side_by_side,
)
from fuzzyrel.storage import DenseStore, Store
from fuzzyrel.tnorms import Connective


def solve(A: Any, B: Any, tnorm: TNormLike = None) -> "Solution":
    """Solve ``A @ X == B`` for X. B is a relation, or a fuzzy set, and X is of the same kind.

    The greatest solution takes O(n³) time. Every solution lies between it and a minimal one.

    >>> solution = solve([[0.8, 0.6]], [0.6])
    >>> np.asarray(solution.greatest), [np.asarray(x) for x in solution.minimal()]
    (array([0.6, 1. ]), [array([0.6, 0. ]), array([0. , 0.6])])

    Sanchez (1976), Resolution of composite fuzzy relation equations.
    """
    return Solution(A, B, tnorm)


class _Attempt(NamedTuple):
    """An X, and on the same labels what it reaches and what B wants."""

    x: Operand
    joint: Operand
    reached: Store
    wanted: Store

    def suffices(self) -> Truth:
        return included(self.wanted, self.reached, self.joint.noise)


class Solution:
    """What `solve` found."""

    def __init__(self, A: Any, B: Any, tnorm: TNormLike) -> None:
        self._a, self._b, self._is_set = FuzzyRelation._read(A), as_columns(B), is_set(B)
        self._residual = greatest_right_factor(self._a, self._b, tnorm)
        self._connective = self._residual.connective(tnorm)
        self._is_rounded = self._residual.store.algebra.rounds and not self._connective.selects

    def _try(self, x: Operand) -> _Attempt:
        joint, stores = side_by_side((end_to_end(self._a, x, self._connective.tnorm), self._b))
        return _Attempt(x, joint, *stores)

    @cached_property
    def _best(self) -> _Attempt:
        first = self._try(self._residual)
        if not (self._is_rounded and self._connective.tnorm.is_continuous) or first.suffices():
            return first
        attempts = map(self._try, self._slightly_higher(first))
        return next((each for each in attempts if each.suffices()), first)

    def _slightly_higher(self, first: _Attempt) -> Iterator[Operand]:
        """The greatest solution, had rounding gone the other way."""
        # Where a t-norm is flat, the residuum magnifies B's rounding, so forgive half the noise.
        algebra, noise = first.wanted.algebra, first.joint.noise
        half = Noise(noise.relative / 2, noise.absolute / 2, noise.is_computed)
        raised = storage.pointwise(
            lambda b: np.minimum(half.ceiling(algebra, b), 1) * (b > 0), first.wanted
        )
        a, b = self._a.holding(self._a.store, half), first.joint.holding(raised, half)
        x = end_to_end(a.transposed(), b, self._connective.tnorm, "residuum")
        x = x._replace(tnorm=first.x.tnorm, noise=first.x.noise)
        yield x
        # Where it is steep, the nearest float to X falls short of B.
        step = 1 + 4 * np.finfo(algebra.dtype).eps
        yield x.holding(storage.pointwise(lambda degrees: np.minimum(degrees * step, 1), x.store))

    @property
    def _x(self) -> Operand:
        return self._best.x if self._is_rounded else self._residual

    def _shaped(self, x: Operand) -> Any:
        return FuzzySet._of_row(x.transposed()) if self._is_set else FuzzyRelation._of(x)

    @property
    def greatest(self) -> Any:
        """The greatest X with ``A @ X <= B``, whether or not that is solvable."""
        return self._shaped(self._x)

    @cached_property
    def solvable(self) -> Truth:
        """Whether there is a solution, in which case `greatest` is one."""
        return self._best.suffices()

    def __bool__(self) -> bool:
        return bool(self.solvable)

    @cached_property
    def witness(self) -> tuple[Label, ...] | None:
        """The labels of the entry of B that is furthest out of reach, or None."""
        return self._worst and self._worst[: 2 - self._is_set]

    @cached_property
    def _worst(self) -> tuple[Label, Label] | None:
        _, joint, most, wanted = self._best
        joint.require_numbers("the entry that fails")
        worst = [
            (batch.left[i] - batch.right[i], batch.rows[i], batch.columns[i])
            for batch in storage.exceeding(wanted, most, joint.noise)
            for i in [np.argmax(batch.left - batch.right)]
        ]
        if not worst:
            return None
        _, row, column = max(worst, key=lambda each: each[0])
        return joint.rows.items[row], joint.columns.items[column]

    def __str__(self) -> str:
        _, joint, most, wanted = self._best
        if most.algebra.symbolic:
            return f"solvable if {self.solvable}"
        if self.witness is None or self._worst is None:
            return f"solvable under {self._connective.tnorm}"
        reached, needed = (
            format_degree(FuzzyRelation._of(joint.holding(side))[self._worst], 12)
            for side in (most, wanted)
        )
        place = ",".join(map(str, self.witness))
        return (
            f"not solvable under {self._connective.tnorm}: B[{place}]={needed}, but any X with "
            f"A @ X <= B gives at most {reached} there"
        )

    def __repr__(self) -> str:
        return f"<Solution {self}>"

    def minimal(self) -> Iterator[Any]:
        """Lazily, each solution with no other below it. There can be exponentially many."""
        tnorm = self._connective.tnorm
        self._x.require_numbers("a minimal solution")
        if not tnorm.is_continuous:
            raise ValueError(
                f"the {tnorm} t-norm is not continuous, so minimal solutions need not exist"
            )
        return self._minimal() if self.solvable else iter(())

    def _minimal(self) -> Iterator[Any]:
        _, joint, _, wanted = self._best
        order = self._x.rows.order_of(self._a.columns)
        left = self._a.holding(self._a.store.restrict(EVERY, EVERY if order is None else order))
        stores, noise = in_one_type((left, joint.holding(wanted), self._x))
        a, b, greatest = (store.dense() for store in stores)
        if (order := self._x.columns.order_of(joint.columns)) is not None:
            b = b[:, order]
        columns = [
            _minimal_columns(a, b[:, j], greatest[:, j], self._connective, noise)
            for j in range(b.shape[1])
        ]
        for chosen in _lazy_product(columns):
            degrees = np.stack(chosen, axis=1) if chosen else greatest
            result = self._x.holding(DenseStore(degrees, stores[0].algebra))
            yield self._shaped(result)


def _lazy_product(factors: list[Iterator[Array]]) -> Iterator[list[Array]]:
    """Like `itertools.product` of non-empty factors, which would first exhaust them."""
    starts = [itertools.tee(factor, 1)[0] for factor in factors]
    running = [copy.copy(start) for start in starts]
    current = [next(factor) for factor in running]
    while True:
        yield current
        for place in reversed(range(len(current))):
            following = next(running[place], None)
            if following is not None:
                current[place] = following
                break
            running[place] = copy.copy(starts[place])
            current[place] = next(running[place])
        else:
            return


def _minimal_columns(
    a: Array, b: Array, greatest: Array, tnorm: Connective, noise: Noise
) -> Iterator[Array]:
    """An unknown covers a row if it can give that row's degree; each row needs one that does."""
    algebra = algebra_of(greatest)
    needy = b > noise.ceiling(algebra, algebra.number(0))
    a, b = a[needy], b[needy, None]
    covers = noise.ceiling(algebra, tnorm.on(algebra, a, greatest)) >= b
    # Scarce rows first prune best. Where an unknown has several costs, the dearest rows first.
    graded = tnorm.tnorm.formulas.idempotent_from != 1
    order = np.lexsort((covers.sum(axis=1), -b[:, 0].astype(float) * graded))
    unknowns, rows = np.nonzero(covers[order].T)
    costs = _costs(
        algebra, a[order[rows], unknowns], b[order[rows], 0], greatest[unknowns], tnorm, noise
    )
    del a, covers

    candidates: list[Candidate] = []
    for index in sorted(range(len(costs)), key=lambda i: (unknowns[i], costs[i])):
        unknown, bit = int(unknowns[index]), 1 << int(rows[index])
        last = candidates[-1] if candidates and candidates[-1].unknown == unknown else None
        if last and costs[index] <= noise.ceiling(algebra, costs[last.level]):
            candidates[-1] = Candidate(unknown, last.level, last.covers | bit, last.needed_by | bit)
        else:
            candidates.append(Candidate(unknown, index, (last.covers if last else 0) | bit, bit))
    for cover in irredundant_covers(candidates, len(b)):
        column = algebra.full(greatest.shape, 0)
        for each in cover:
            column[each.unknown] = costs[each.level]
        yield column


def _costs(
    algebra: Algebra, a: Array, b: Array, greatest: Array, tnorm: Connective, noise: Noise
) -> Array:
    """The least z with T(a, z) = b, given that `greatest` is such a z."""
    if tnorm.tnorm.function is None:
        idempotent = np.maximum(b, algebra.number(tnorm.tnorm.formulas.idempotent_from))
        return np.where(a <= noise.ceiling(algebra, b), np.minimum(idempotent, greatest), greatest)
    low, high = np.minimum(b, greatest), greatest
    for _ in range(60):
        middle = (low + high) / 2
        enough = tnorm.on(algebra, a, middle) >= b
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    # Where the t-norm is flat, rounding blurs the bisection by more than its own size.
    return np.where(
        high > greatest * (1 - 1e-6), greatest, np.where(high < b * (1 + 1e-9), b, high)
    )
