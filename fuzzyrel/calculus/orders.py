"""Ranking objects by a preference relation, in which R[x, y] is how far x is as good as y."""

import heapq
from typing import Any

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import Array
from fuzzyrel.relation import FuzzyRelation, FuzzySet, rounding
from fuzzyrel.relation.labels import Label


def strict_part(R: Any) -> FuzzyRelation:
    """How far x is better than y: max(0, R[x, y] - R[y, x]).

    >>> strict_part([[1, 0.75], [0.25, 1]])[0, 1]
    0.5

    Orlovsky (1978), Decision-making with a fuzzy preference relation.
    """
    operand = FuzzyRelation._read(R)
    operand.require_one_set("the strict part")
    store, algebra, noise = operand.store, operand.store.algebra, operand.noise.settled()

    def lead(ahead: Array, behind: Array) -> Array:
        if not algebra.rounds:
            return np.asarray(algebra.maximum(ahead - behind, algebra.number(0)))
        return np.where(ahead > noise.ceiling(algebra, behind), ahead - behind, 0)

    def error_shares(ahead: Array, behind: Array) -> Array:
        return rounding.cancelled(noise, lead(ahead, behind), ahead)

    both = store, store.transpose()
    strict = storage.pointwise(lead, *both)
    after = rounding.after_differences(noise, error_shares, *both)
    return FuzzyRelation._of(operand.holding(strict, after))


def nondominated(R: Any) -> FuzzySet:
    """How far no object is better than x: 1 less the largest strict preference over it.

    >>> dict(nondominated([[1, 0.75], [0.25, 1]]).items())
    {0: 1.0, 1: 0.5}
    """
    return ~strict_part(R).range()


def linear_extension(R: Any) -> list[Label]:
    """The objects in an order that has x before y wherever R[x, y] > R[y, x].

    In a fuzzy partial order under min, that is wherever R[x, y] > 0. Objects that are free to come
    next keep their order in R. A cycle of strict preferences is an error that names it.

    >>> linear_extension(FuzzyRelation.from_pairs([("tea", "water", 0.6), ("wine", "tea", 0.2)]))
    ['wine', 'tea', 'water']
    """
    operand = strict_part(R)._operand
    operand.require_numbers("a linear extension")
    (better, worse, _), n = operand.store.entries(), len(operand.rows)
    starts = np.searchsorted(better, np.arange(n + 1)).tolist()
    ahead = np.bincount(worse, minlength=n)
    free, order = np.flatnonzero(ahead == 0).tolist(), []
    while free:
        order.append(item := heapq.heappop(free))
        if starts[item] < starts[item + 1]:
            beaten = worse[starts[item] : starts[item + 1]]
            ahead[beaten] = left = ahead[beaten] - 1
            for released in beaten[left == 0].tolist():
                heapq.heappush(free, released)
    if len(order) < n:
        stuck = ahead[better] > 0
        cycle = operand.rows.at(_cycle(dict(zip(worse[stuck], better[stuck], strict=True))))
        shown = cycle if len(cycle) <= 12 else [*cycle[:10], "...", cycle[-1]]
        raise ValueError(
            f"there is no linear extension, since the strict preferences have the cycle "
            f"{' > '.join(map(str, shown))}; rank by nondominated(R), or by R.closure('min')"
        )
    return operand.rows.at(np.array(order, int))


def _cycle(beaten_by: dict[int, int]) -> Array:
    seen: dict[int, int] = {}
    item = next(iter(beaten_by))
    while item not in seen:
        seen[item], item = len(seen), beaten_by[item]
    return np.array([item, *reversed(list(seen)[seen[item] :])])
