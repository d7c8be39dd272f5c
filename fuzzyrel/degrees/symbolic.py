"""Degrees with symbols in them, and the conditions that comparing them gives."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from decimal import Decimal
from numbers import Number, Real
from typing import Any

import numpy as np
import sympy

from fuzzyrel.degrees import sympy_terms, terms
from fuzzyrel.degrees.reading import Place, read_level
from fuzzyrel.degrees.rounding import NO_ERROR
from fuzzyrel.degrees.terms import Node
from fuzzyrel.degrees.types import Array, DegreeType, Operations, to_fraction


class NegatedBoolError(TypeError):
    """An integer stands for a truth value, which is what ``~True`` leaves."""


class Watch:
    """What the code under a proof did with its terms, other than build a condition of them."""

    def __init__(self) -> None:
        self.unread: dict[int, Condition] = {}
        self.refusal: TypeError | None = None
        self.made_text = False
        # Whether it applied ~ to a condition, and whether it took a bool or a float from a term.
        self.negated = self.took_value = False


_watch: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextlib.contextmanager
def watched() -> Iterator[Watch]:
    """Keep all degrees as terms, even constant ones, and note each misuse of them.

    They never become SymPy's, whose `==` compares forms: its plain False would pass for a fact.
    """
    token = _watch.set(watch := Watch())
    try:
        yield watch
    finally:
        _watch.reset(token)


def refusal(message: str) -> TypeError:
    """An error that a proof hears of even if it is caught."""
    error = TypeError(message)
    if watch := _watch.get():
        watch.refusal = error
    return error


def node_of(value: Any) -> Node:
    """The term of a number, a SymPy expression or a `Term`."""
    if isinstance(value, Term):
        return value.node
    if isinstance(value, Condition):  # Like a bool, it counts as 1 or 0.
        return terms.where(value.node, terms.ONE, terms.ZERO)
    if isinstance(value, sympy.Basic):
        if not isinstance(value, sympy.Expr):
            raise ValueError("it must be a real number")
        return sympy_terms.from_sympy(value)
    if isinstance(value, Real | Decimal | np.bool_):
        return terms.number(to_fraction(value))
    raise TypeError(f"a degree is a number or a SymPy expression; got {value!r}")


def _operator(build: Callable[..., Node], result: str = "term", *, flip: bool = False) -> Any:
    def method(self: "Term", other: Any) -> Any:
        if not isinstance(other, Term | Condition | sympy.Basic | Number | np.bool_):
            return NotImplemented
        node = build(node_of(other), self.node) if flip else build(self.node, node_of(other))
        return Term(node) if result == "term" else Condition(node)

    return method


class Term:
    """One symbolic degree. Arithmetic gives terms, and comparisons give a `Condition`."""

    is_term = True
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, node: Node) -> None:
        self.node = node

    __add__ = __radd__ = _operator(terms.add)
    __mul__ = __rmul__ = _operator(terms.multiply)
    __sub__, __rsub__ = _operator(terms.subtract), _operator(terms.subtract, flip=True)
    __truediv__, __rtruediv__ = _operator(terms.divide), _operator(terms.divide, flip=True)
    __le__, __ge__ = (_operator(terms.at_most, "condition", flip=flip) for flip in (False, True))
    __lt__, __gt__ = (_operator(terms.less, "condition", flip=flip) for flip in (False, True))
    __eq__ = _operator(terms.equal, "condition")
    __ne__ = _operator(lambda x, y: terms.negation(terms.equal(x, y)), "condition")

    def __neg__(self) -> "Term":
        return Term(terms.linear((-1, self.node)))

    def __abs__(self) -> "Term":
        return Term(terms.absolute(self.node))

    def __pow__(self, exponent: Any) -> "Term":
        power = node_of(exponent)
        if power.kind == "number" and power.value.denominator == 1 and abs(power.value) <= 64:
            factors = [self.node] * abs(int(power.value))
            product = functools.reduce(terms.multiply, factors, terms.ONE)
            return Term(product if power.value >= 0 else terms.divide(terms.ONE, product))
        if _hides_a_quotient(self.node) or _hides_a_quotient(power):
            raise refusal("a power of a quotient cannot be translated for Z3 unless it is whole")
        return Term(node_of(self.to_sympy() ** Term(power).to_sympy()))

    def sqrt(self) -> "Term":
        return self**0.5

    def clip(self, low: Any, high: Any, out: None = None) -> Any:
        return _clip(self, low, high)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return _without_bools(ufunc, method, inputs, options)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:
        if watch := _watch.get():
            watch.took_value = True
        if self.node.kind == "number":
            return float(self.node.value)
        if (expression := self.to_sympy()).free_symbols or _hides_a_quotient(self.node):
            raise refusal(f"the degree {self} has symbols in it; give them values with subs")
        return float(expression)

    def to_sympy(self) -> Any:
        return sympy_terms.to_sympy(expanded(self.node, {}), {})

    def _sympy_(self) -> Any:
        if _watch.get():  # SymPy then leaves `Rational(1, 2) == term` to this class.
            raise sympy.SympifyError("a degree in a proof; use the ordinary operators on it")
        return self.to_sympy()

    def __repr__(self) -> str:
        if watch := _watch.get():
            watch.made_text = True
        return str(self.to_sympy())

    def __reduce__(self) -> tuple[Any, ...]:
        return Term, (expanded(self.node, {}),)


def _hides_a_quotient(node: Node) -> bool:
    """Whether a term in a proof must be kept from SymPy, which cancels x / x to 1 even at x = 0."""
    return bool(_watch.get()) and terms.fold(
        node, lambda each, below: each.kind == "divide" or any(below), {}
    )


class Condition:
    """What must hold of the symbols for a comparison or a property to hold.

    Join conditions with ``&``, ``|``, ``~``, `implies` and `iff`. One that depends on the
    symbols is an error as a `bool`.

    >>> import sympy
    >>> from fuzzyrel import FuzzyRelation
    >>> a, b = sympy.symbols("a b")
    >>> condition = FuzzyRelation([[a, b]]) <= FuzzyRelation([[b, 1]])
    >>> condition.to_sympy(), bool(condition.subs({a: 0.2, b: 0.5}))
    (a <= b, True)
    """

    is_term = True
    __array_ufunc__ = None
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, node: Node) -> None:
        self._node = node
        if watch := _watch.get():
            watch.unread[id(self)] = self

    @property
    def node(self) -> Node:
        if watch := _watch.get():
            watch.unread.pop(id(self), None)
        return self._node

    @classmethod
    def of(cls, value: Any) -> "Condition":
        """A condition from a plain truth value, a verdict or a SymPy condition."""
        if isinstance(value, Condition):
            return value
        if isinstance(value, bool | np.bool_) or hasattr(value, "witness"):
            return cls(terms.TRUE if value else terms.FALSE)
        if isinstance(value, sympy.logic.boolalg.Boolean) and not value.is_Symbol:
            return cls(sympy_terms.from_sympy(value))
        message = f"expected a condition or a truth value; got {value!r:.80}"
        if type(value) is int:
            raise NegatedBoolError(f"{message}. ~ makes a number of a plain bool; write 'not p'")
        raise TypeError(message)

    @classmethod
    def all(cls, conditions: Iterable[Any]) -> "Condition":
        return cls(terms.all_of(cls.of(each).node for each in conditions))

    def __and__(self, other: Any) -> "Condition":
        return self.all([self, other])

    def __or__(self, other: Any) -> "Condition":
        return Condition(terms.any_of([self.node, self.of(other).node]))

    def __invert__(self) -> "Condition":
        if watch := _watch.get():
            watch.negated = True
        return Condition(terms.negation(self.node))

    def implies(self, other: Any) -> "Condition":
        return Condition(terms.negation(self.node)) | self.of(other)

    def iff(self, other: Any) -> "Condition":
        return self.implies(other) & self.of(other).implies(self)

    def __xor__(self, other: Any) -> "Condition":
        return Condition(terms.negation(self.iff(other).node))

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__
    __eq__, __ne__ = iff, __xor__  # type: ignore[assignment]

    @property
    def is_decided(self) -> bool:
        """Whether it was seen to be true, or false, whatever the symbols are."""
        return self._node.kind == "truth"

    def __bool__(self) -> bool:
        if watch := _watch.get():
            watch.took_value = True
        if not self.is_decided:
            raise refusal(
                "this condition depends on symbols, so it is neither true nor false. Write p & q "
                "for 'and', p | q for 'or', ~p for 'not', laws.implies(p, q) for 'if', "
                "laws.all_of or laws.any_of for all or any, and "
                "np.minimum or np.maximum for min or max; or give the symbols values with subs"
            )
        return bool(self.node.value)

    def subs(self, values: Mapping[Any, Any]) -> "Condition":
        """The condition with degrees put in for symbols."""
        return Condition(_substituter(values)(self.node))

    def to_sympy(self) -> Any:
        return Term(self._node).to_sympy()

    def _sympy_(self) -> Any:
        return Term(self._node)._sympy_()

    def __repr__(self) -> str:
        return repr(Term(self._node))

    def _repr_latex_(self) -> str:
        return f"${sympy.latex(self.to_sympy())}$"

    def __reduce__(self) -> tuple[Any, ...]:
        return Condition, (expanded(self.node, {}),)


def _lifted(build: Callable[..., Node], count: int, result: type = Term) -> Any:
    return np.frompyfunc(lambda *values: result(build(*map(node_of, values))), count, 1)


_clip = _lifted(lambda x, low, high: terms.minimum(terms.maximum(x, low), high), 3)


def _where(condition: Any, x: Any, y: Any) -> Term:
    return Term(terms.where(Condition.of(condition).node, node_of(x), node_of(y)))


def _boxed(value: Any) -> Any:
    """Keep NumPy from handing a lone condition's ufunc over to it."""
    return np.array(value, object) if isinstance(value, Condition) else value


class Symbolic(DegreeType):
    """Arrays of terms."""

    rounds = is_float = False
    symbolic = True
    minimum = _lifted(terms.minimum, 2)
    maximum = _lifted(terms.maximum, 2)
    divide = _lifted(terms.divide, 2)
    less = _lifted(terms.less, 2, Condition)
    at_most = _lifted(terms.at_most, 2, Condition)

    def where(self, condition: Any, x: Any, y: Any) -> Any:
        return np.frompyfunc(_where, 3, 1)(_boxed(condition), x, y)

    def number(self, value: Any) -> Any:
        return Term(node_of(value))

    def conjoin(self, formula: Callable[..., Any], x: Any, y: Any) -> Any:
        return _lifted(functools.partial(_conjoin, formula), 2)(x, y)

    def call(self, function: Callable[[Any, Any], Any], x: Any, y: Any) -> Any:
        values = np.frompyfunc(lambda a, b: self.number(function(a, b)), 2, 1)(x, y)
        # The range of a user's t-norm was only sampled, so a proof may not rely on it.
        return _clip(values, 0, 1) if _watch.get() else values

    def as_degrees(self, values: Array) -> Array:
        return _lifted(terms.as_degree, 1)(values)  # type: ignore[no-any-return]

    def convert(self, values: Any) -> Array:
        return _mapped(self.number, np.asarray(values))

    def is_positive(self, values: Array) -> Array:
        if _watch.get():
            return values.astype(bool)
        return _mapped(lambda term: term.node is not terms.ZERO, values).astype(bool)

    def lend(self, values: Array) -> Array:
        return values.copy().view(TermArray)

    def export(self, values: Array) -> Array:
        if _watch.get():
            return values.copy()
        plain: dict[Node, Node] = {}
        written: dict[Node, Any] = {}
        return _mapped(lambda t: sympy_terms.to_sympy(expanded(t.node, plain), written), values)


SYMBOLIC = Symbolic("symbolic", object, 3, NO_ERROR)


def _mapped(function: Callable[[Any], Any], values: Array) -> Array:
    out = np.empty(values.shape, object)
    for index, value in np.ndenumerate(values):
        out[index] = function(value)
    return out


def _by_formula(formula: Callable[[Operations, Any, Any], Any], x: Node, y: Node) -> Node:
    return node_of(formula(SYMBOLIC, Term(x), Term(y)))


def _conjoin(formula: Any, x: Node, y: Node) -> Node:
    return terms.conjoin(formula, functools.partial(_by_formula, formula), x, y)


def _expand(node: Node, arguments: list[Node]) -> Node:
    if node.kind == "tnorm":
        return functools.reduce(functools.partial(_by_formula, node.value), arguments)
    unchanged = all(new is old for new, old in zip(arguments, node.arguments, strict=True))
    return node if unchanged else terms.rebuilt(node, arguments)


def expanded(node: Node, done: dict[Node, Node]) -> Node:
    """A term with each t-norm written out by its formula. `done` shares work between calls."""
    return terms.fold(node, _expand, done)


def _substituter(values: Mapping[Any, Any]) -> Callable[[Node], Node]:
    given, done = {}, dict[Node, Node]()
    for key, value in values.items():
        if not isinstance(key, str | sympy.Symbol):
            raise TypeError(f"subs takes symbols or their names as keys; got {key!r}")
        given[key] = node_of(read_level(value, f"the value for {key}")[()])

    def visit(node: Node, arguments: list[Node]) -> Node:
        if node.kind in ("symbol", "foreign"):
            return sympy_terms.substituted(node, given)
        if node.kind == "tnorm":
            return functools.reduce(functools.partial(_conjoin, node.value), arguments)
        return terms.rebuilt(node, arguments)

    return lambda node: terms.fold(node, visit, done)


def substitute(degrees: Array, values: Mapping[Any, Any], place: Place) -> Array:
    """Degrees with values put in for symbols; fractions, once no symbol is left."""
    replace = _substituter(values)
    return settle(_mapped(lambda term: Term(replace(term.node)), degrees), place)


def settle(values: Array, place: Place) -> Array:
    """Terms checked as degrees; fractions, if that is all they are."""
    for index, term in np.ndenumerate(values):
        node = term.node
        if node.low > 1 or node.high < 0:
            raise ValueError(f"{place(index)} is {term}; degrees lie in [0, 1]")
        if (node.low < 0 or node.high > 1) and _watch.get():
            raise ValueError(
                f"{place(index)} is {term}, which is not seen to stay in [0, 1]; "
                "a proof needs that, so wrap the formula in np.clip(…, 0, 1)"
            )
    if not _watch.get() and all(term.node.kind == "number" for term in values.flat):
        return _mapped(lambda term: term.node.value, values)
    return _mapped(lambda term: Term(terms.as_degree(term.node)), values)


class TermArray(np.ndarray[Any, Any]):
    """Terms as a user's function gets them: NumPy's selections work without asking for a bool."""

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        result = _without_bools(ufunc, method, inputs, options)
        return result.view(TermArray) if isinstance(result, np.ndarray) else result

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.where and len(arguments) == 3:
            return _chosen(*map(_boxed, arguments))
        return super().__array_function__(function, types, arguments, options)


def _without_bools(ufunc: Any, method: str, inputs: Any, options: dict[str, Any]) -> Any:
    plain = [np.asarray(each) if isinstance(each, Term | TermArray) else each for each in inputs]
    if ufunc in _COMPARISONS:
        options["dtype"] = object
    return getattr(_SELECTIONS.get(ufunc.__name__, ufunc), method)(*plain, **options)


_COMPARISONS = {np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal}


def _selection(select: Callable[..., Term], count: int, first_option: int = 0) -> Any:
    """A ufunc that selects one of its arguments. Among truth values it gives a condition.

    NumPy keeps bools as bools, and their sum is an "or", so they must not become the terms 0 and 1.
    """

    def selected(*values: Any) -> Any:
        options, term = values[first_option:], select(*values)
        are_truths = all(isinstance(each, Condition | bool | np.bool_) for each in options)
        return term > 0 if are_truths else term

    return np.frompyfunc(selected, count, 1)


_chosen = _selection(_where, 3, first_option=1)
_SELECTIONS = {
    "minimum": _selection(lambda x, y: Term(terms.minimum(node_of(x), node_of(y))), 2),
    "maximum": _selection(lambda x, y: Term(terms.maximum(node_of(x), node_of(y))), 2),
    "clip": _selection(lambda *values: _clip(*map(SYMBOLIC.number, values)), 3),
}
