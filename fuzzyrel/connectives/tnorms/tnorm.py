"""`TNorm`, and the three connectives that each t-norm gives."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from fuzzyrel.connectives.connective import Connective
from fuzzyrel.connectives.tnorms.derived import Conjunction, Disjunction, Residuum
from fuzzyrel.connectives.tnorms.formulas import Formulas
from fuzzyrel.degrees import (
    NO_ERROR,
    degree_type_of,
    read_degrees,
)

if TYPE_CHECKING:
    from fuzzyrel.connectives.tnorms.snapshots import Snapshot


class TNorm:
    """A fuzzy "and": commutative, associative, monotone, and with 1 as its identity.

    ``TNorm(function)`` makes one of your own function of two numbers. It is tried against the
    axioms on a grid, and its residuum is found by bisection. The t-norm keeps the values that the
    function's global and enclosing names have at this call.

    Where the function jumps, the comparison that makes the jump tells whether it is
    left-continuous. If no comparison does, declare that with `left_continuous`.

    >>> einstein = TNorm(lambda x, y: x * y / (1 + (1 - x) * (1 - y)))
    >>> einstein(0.5, 0.5), round(einstein.conorm(0.5, 0.5), 9)
    (0.2, 0.8)

    Klement, Mesiar and Pap (2000), Triangular Norms.
    """

    name: str
    formulas: Formulas
    # The user's function, if there is one.
    function: Callable[[Any, Any], Any] | None
    # A call that gives this t-norm again: its identity, and its pickle.
    _recipe: tuple[Callable[..., "TNorm"], tuple[Any, ...]]
    # Applies a connective to labelled arguments, and gives None for others. Labels belong to a
    # higher layer, which sets this.
    on_labelled: ClassVar[Callable[[Connective, Any, Any], Any]]

    def __init__(
        self,
        function: Callable[[Any, Any], Any],
        name: str | None = None,
        *,
        left_continuous: bool | None = None,
    ) -> None:
        from fuzzyrel.connectives.tnorms.snapshots import snapshot

        if not callable(function):
            raise TypeError(
                f"TNorm takes a function of two degrees; got {function!r}. "
                "For a name, use tnorms.get"
            )
        name = name or str(getattr(function, "__name__", "T")).replace("<lambda>", "T")
        vars(self).update(vars(_own(snapshot(function), name, left_continuous)))

    @classmethod
    def _built_in(
        cls, name: str, formulas: Formulas, maker: Callable[..., "TNorm"], *arguments: Any
    ) -> "TNorm":
        self = cls.__new__(cls)
        self.name, self.formulas, self.function = name, formulas, None
        self._recipe = (maker, arguments)
        return self

    def __call__(self, a: Any, b: Any) -> Any:
        """T(a, b), of numbers or arrays. Relations, sets and frames are aligned by label."""
        return self._evaluate(self.conjunction, a, b)

    def conorm(self, a: Any, b: Any) -> Any:
        """The dual "or": S(a, b) = 1 - T(1 - a, 1 - b)."""
        return self._evaluate(self.disjunction, a, b)

    def residuum(self, a: Any, b: Any) -> Any:
        """The implication I(a, b): the greatest z with T(a, z) <= b."""
        return self._evaluate(self.implication, a, b)

    @cached_property
    def conjunction(self) -> Connective:
        """The t-norm as a connective for `fuzzyrel.extension`. Its product is the composition."""
        return Conjunction(self)

    @cached_property
    def disjunction(self) -> Connective:
        """The conorm as a connective for `fuzzyrel.extension`. Its product takes the minimum."""
        return Disjunction(self)

    @cached_property
    def implication(self) -> Connective:
        """The residuum as a connective for `fuzzyrel.extension`. Its product is the subproduct."""
        self.require_residuum()
        return Residuum(self)

    @property
    def is_continuous(self) -> bool:
        return self.formulas.continuous

    @property
    def is_left_continuous(self) -> bool:
        """Whether it has a residuum."""
        return bool(self.formulas.left_continuous)

    @property
    def is_rational(self) -> bool:
        """Whether it keeps fractions exact."""
        return self.formulas.rational

    def require_residuum(self) -> None:
        if self.formulas.left_continuous is None:
            raise ValueError(
                f"the {self.name} t-norm jumps where no comparison shows on which side its value "
                "lies, so it may have no residuum. If it takes the lower value at every jump, "
                "declare that with TNorm(function, left_continuous=True)"
            )
        if not self.is_left_continuous:
            raise ValueError(
                f"the {self.name} t-norm is not left-continuous, so it has no residuum; "
                "use one that is, such as 'min', 'product' or 'lukasiewicz'"
            )

    def _evaluate(self, connective: Connective, a: Any, b: Any) -> Any:
        if (labelled := TNorm.on_labelled(connective, a, b)) is not None:
            return labelled
        x = read_degrees(a, lambda index: f"the first argument{_at(index)}")
        y = read_degrees(b, lambda index: f"the second argument{_at(index)}")
        degree_types = degree_type_of(x), degree_type_of(y)
        degree_type = max(degree_types, key=lambda each: each.rank)
        error_bound = (
            degree_types[0].error_bound.join(degree_types[1].error_bound)
            if degree_type.is_float
            else NO_ERROR
        )
        shape = np.broadcast_shapes(x.shape, y.shape)
        x, y = (degree_type.convert(np.atleast_1d(each)) for each in (x, y))
        result = connective.forgiving(error_bound).on(degree_type, x, y)
        return np.array(degree_type.export(result)) if shape else degree_type.scalars(result)[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    def __eq__(self, other: object) -> bool:
        if isinstance(other, TNorm):
            return self._recipe == other._recipe
        return self.function is None and self.name == other

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<t-norm {self.name}>"


def _own(captured: "Snapshot", name: str, left_continuous: bool | None) -> TNorm:
    """The t-norm of a user's function, with the values that were captured for it."""
    from fuzzyrel.connectives.tnorms.custom import formulas_of

    formulas = formulas_of(captured, left_continuous)
    tnorm = TNorm._built_in(name, formulas, _own, captured, name, left_continuous)
    tnorm.function = captured.restore()
    return tnorm


def _at(index: tuple[int, ...]) -> str:
    return f" at {list(index)}" if index else ""


TNormLike = str | TNorm | None
