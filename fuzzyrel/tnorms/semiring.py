"""What a product of matrices needs to know of the operation inside it."""

import math
from collections.abc import Hashable
from typing import Any, Protocol

from fuzzyrel.degrees import Algebra, Array, Operations


class Formula(Hashable, Protocol):
    def __call__(self, op: Operations, x: Any, y: Any, /) -> Any: ...


class Semiring(Formula, Protocol):
    """A formula of two entries, and how its values over the middle objects are joined."""

    @property
    def join(self) -> str:
        """Either "maximum" or "minimum"."""

    @property
    def neutral(self) -> float:
        """The join of nothing."""

    @property
    def bound(self) -> Formula | None:
        """A cheap formula that this one never beats."""

    @property
    def cost(self) -> int:
        """Rough nanoseconds for one pair in NumPy."""

    def on(self, algebra: Algebra, x: Array, y: Array) -> Array:
        """The formula on arrays of one type, in that type."""


class _Lengths:
    """Lengths add up along a path, and the shortest path wins."""

    join, neutral, bound, cost = "minimum", math.inf, None, 1

    def __call__(self, op: Operations, x: Any, y: Any, /) -> Any:
        return x + y

    on = __call__


LENGTHS: Semiring = _Lengths()
