"""`TNorm`, and the three connectives that each t-norm gives."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np

from fuzzyrel.degrees import (
    FLOAT32,
    FLOAT64,
    NO_NOISE,
    Algebra,
    Array,
    Noise,
    Operations,
    algebra_of,
    read_degrees,
)
from fuzzyrel.tnorms.formulas import MINIMUM, Formulas
from fuzzyrel.tnorms.semiring import Formula

if TYPE_CHECKING:
    from fuzzyrel.tnorms.snapshots import Snapshot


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
    on_labelled: ClassVar[Callable[["TNorm", "Role", Any, Any], Any]]

    def __init__(
        self,
        function: Callable[[Any, Any], Any],
        name: str | None = None,
        *,
        left_continuous: bool | None = None,
    ) -> None:
        from fuzzyrel.tnorms.snapshots import snapshot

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
        return self._evaluate("tnorm", a, b)

    def conorm(self, a: Any, b: Any) -> Any:
        """The dual "or": S(a, b) = 1 - T(1 - a, 1 - b)."""
        return self._evaluate("conorm", a, b)

    def residuum(self, a: Any, b: Any) -> Any:
        """The implication I(a, b): the greatest z with T(a, z) <= b."""
        self.require_residuum()
        return self._evaluate("residuum", a, b)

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

    def _evaluate(self, role: "Role", a: Any, b: Any) -> Any:
        if (labelled := TNorm.on_labelled(self, role, a, b)) is not None:
            return labelled
        x = read_degrees(a, lambda index: f"the first argument{_at(index)}")
        y = read_degrees(b, lambda index: f"the second argument{_at(index)}")
        algebras = algebra_of(x), algebra_of(y)
        algebra = max(algebras, key=lambda each: each.rank)
        noise = algebras[0].noise.join(algebras[1].noise) if algebra.rounds else NO_NOISE
        shape = np.broadcast_shapes(x.shape, y.shape)
        x, y = (algebra.convert(np.atleast_1d(each)) for each in (x, y))
        result = Connective.of(self, role, noise).on(algebra, x, y)
        return np.array(algebra.export(result)) if shape else algebra.scalars(result)[0]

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
    from fuzzyrel.tnorms.custom import formulas_of

    formulas = formulas_of(captured, left_continuous)
    tnorm = TNorm._built_in(name, formulas, _own, captured, name, left_continuous)
    tnorm.function = captured.restore()
    return tnorm


def _at(index: tuple[int, ...]) -> str:
    return f" at {list(index)}" if index else ""


Role = Literal["tnorm", "conorm", "residuum"]
ROLES: tuple[Role, ...] = ("tnorm", "conorm", "residuum")


class Connective(NamedTuple):
    """A t-norm's "and", "or" or "implies".

    A product of relations takes the largest value of the first over the middle objects, and the
    least of the other two. `noise` is forgiven where the connective jumps: in a residuum's test
    of x <= y, and in a t-norm that is not continuous.
    """

    tnorm: TNorm
    role: Role = "tnorm"
    noise: Noise = NO_NOISE

    @classmethod
    def of(cls, tnorm: TNorm, role: Role, noise: Noise) -> "Connective":
        """The connective for degrees with some noise, which it keeps only if it has a jump."""
        has_jump = role == "residuum" or tnorm.formulas.forgiving
        return cls(tnorm, role, noise.settled() if has_jump else NO_NOISE)

    def __call__(self, op: Operations, x: Any, y: Any, /) -> Any:
        formulas = self.tnorm.formulas
        if formulas.forgiving and op.rounds:
            formulas = formulas.forgiving(self.noise)
        if self.role == "tnorm":
            if self.tnorm.function is None and formulas is not MINIMUM:
                return op.conjoin(formulas.tnorm, x, y)
            return formulas.tnorm(op, x, y)
        if self.role == "residuum":
            forgiven = op.at_most(x, self.noise.ceiling(op, y))
            return op.where(forgiven, op.number(1), formulas.residuum(op, x, y))
        if formulas.conorm:
            return formulas.conorm(op, x, y)
        dual = Connective(self.tnorm, "tnorm", self.noise.subtracted())
        value = 1 - dual(op, 1 - x, 1 - y)
        if not op.rounds:
            return value
        larger = op.maximum(x, y)
        return op.where(op.less(0, op.minimum(x, y)), op.maximum(value, larger), larger)

    def on(self, algebra: Algebra, x: Array, y: Array) -> Array:
        """Apply it to arrays of one type of degree, and give that type."""
        result: Array
        if self.selects:
            result = self(algebra, x, y)
        elif not algebra.rounds:
            self.require_exact()
            result = algebra.as_degrees(self(algebra, x, y))
        elif algebra is FLOAT32 and self.needs_float64:
            with np.errstate(under="ignore"):
                result = self.narrowed(self.on(FLOAT64, FLOAT64.convert(x), FLOAT64.convert(y)))
        else:
            with np.errstate(all="ignore"):
                result = self(algebra, x, y)
        return result

    def narrowed(self, wide: Array) -> Array:
        """Its results as float32. A residuum rounds down, so that T(x, I(x, y)) stays within y."""
        narrow = FLOAT32.convert(wide)
        if self.role != "residuum":
            return narrow
        return np.where(narrow > wide, np.nextafter(narrow, np.float32(0)), narrow)

    def require_exact(self) -> None:
        if not self.tnorm.is_rational:
            raise TypeError(
                f"the {self.tnorm} t-norm has roots or logarithms, so it cannot keep exact or "
                "symbolic degrees exact; use float degrees: R.astype(float)"
            )

    @property
    def join(self) -> str:
        return "maximum" if self.role == "tnorm" else "minimum"

    @property
    def neutral(self) -> int:
        return 0 if self.role == "tnorm" else 1

    @property
    def bound(self) -> Formula | None:
        """No t-norm is above min, and no conorm below max."""
        if self.role == "residuum":
            return self.tnorm.formulas.residuum_bound
        return MINIMUM.tnorm if self.role == "tnorm" else MINIMUM.conorm

    @property
    def selects(self) -> bool:
        """Whether it only picks an argument, or 1, so that order alone decides."""
        return self.tnorm.formulas is MINIMUM

    @property
    def needs_float64(self) -> bool:
        """Whether float32 would lose too much in the steps of the formula."""
        return self.tnorm.formulas.cost > 4

    @property
    def cost(self) -> int:
        """Rough nanoseconds for one pair in NumPy."""
        cost = self.tnorm.formulas.cost
        if self.role == "residuum":
            return 64 * cost if self.tnorm.function else cost + 3
        return cost

    @property
    def subtracts(self) -> bool:
        """Whether a result near 0 can carry the error of a number near 1."""
        formulas = self.tnorm.formulas
        return formulas.subtracts or (
            not formulas.conorm
            if self.role == "conorm"
            else self.role == "residuum" and not formulas.continuous
        )

    def noise_after(self, noise: Noise) -> Noise:
        """The most noise that its results can have, given that of its arguments."""
        if self.subtracts:
            return noise.subtracted()
        # The built-in t-norms with jumps only pick an argument, 0 or 1.
        picks = self.selects or not (self.tnorm.is_continuous or self.tnorm.function)
        return noise if picks else noise.multiplied()
