"""Symbolic results agree with exact ones wherever the symbols are given values."""

import operator
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import fuzzyrel as fr
from fuzzyrel import Condition, FuzzyRelation, strategies
from fuzzyrel.degrees import terms
from fuzzyrel.degrees.symbolic import SYMBOLIC
from fuzzyrel.relation import PROPERTIES

a, b, c = SYMBOLS = sympy.symbols("a b c")
POINTS = st.fixed_dictionaries(dict.fromkeys(SYMBOLS, strategies.degrees(exact=True)))
ENTRIES = st.sampled_from([a, b, c, 0, 1, Fraction(1, 2), 1 - a, a * b, (b + c) / 2])


@st.composite
def symbolic_relations(draw, size, tnorms):
    degrees = [[draw(ENTRIES) for _ in range(size)] for _ in range(size)]
    degrees[0][-1] = a
    return FuzzyRelation(degrees, tnorm=draw(tnorms))


def by_sympy(expression, point):
    """SymPy's own `subs` also evaluates the branches that are not taken, 0/0 among them."""
    if isinstance(expression, sympy.Piecewise):
        taken = next(value for value, condition in expression.args if by_sympy(condition, point))
        return by_sympy(taken, point)
    if expression.is_Atom:
        return expression.subs(point)
    return expression.func(*(by_sympy(each, point) for each in expression.args))


OPERATIONS = {
    "power": lambda R: R**3,
    "closure": lambda R: R.closure(),
    "set operations": lambda R: ~(R | R.T) & (R @ ~R),
    "conorm": lambda R: R.union(R.T).intersection(R),
    "cut": lambda R: (R @ R).cut(R[0, 1]) & ~R.cut(0.5, strict=True),
    "trace": lambda R: fr.left_trace(R) @ R,
    "strict part": lambda R: fr.strict_part(R) @ R,
    "backbone": fr.backbone,
    "mixed t-norms": lambda R: R.compose(R, "lukasiewicz").compose(R, "product") @ R,
    "map": lambda R: R.map(lambda r, s: np.where(r < s, abs(r - s), np.minimum(r, s) ** 2), R.T),
}


@pytest.mark.parametrize("name", OPERATIONS)
@given(symbolic_relations(3, strategies.tnorms(exact=True, left_continuous=True)), POINTS)
def test_operations_commute_with_substitution(name, R, point):
    assert OPERATIONS[name](R).subs(point) == OPERATIONS[name](R.subs(point))


@pytest.mark.parametrize("name", OPERATIONS)
@settings(max_examples=settings().max_examples // 4)
@given(symbolic_relations(2, strategies.tnorms(exact=True, left_continuous=True)), POINTS)
def test_sympy_forms_have_the_exact_values(name, R, point):
    written = OPERATIONS[name](R).to_sympy()
    assert [by_sympy(x, point) for x in written] == list(OPERATIONS[name](R.subs(point)).to_sympy())


@settings(max_examples=4 * settings().max_examples)
@given(symbolic_relations(3, strategies.tnorms(exact=True)), st.sampled_from([*PROPERTIES]), POINTS)
def test_conditions_are_the_exact_verdicts(R, name, point):
    assert bool(R.check(name).subs(point)) == bool(R.subs(point).check(name))


def step(operation):
    """An operation on terms, and the same on their values."""
    return operation, operation


def joined(name):
    return (lambda x, y: getattr(SYMBOLIC, name)(x, y)), {"minimum": min, "maximum": max}[name]


STEPS = [
    *map(step, [operator.add, operator.sub, operator.mul, lambda x, y: abs(x) - 1]),
    *map(joined, ["minimum", "maximum"] * 2),
    (operator.truediv, lambda x, y: y and x / y),
    (lambda x, y: SYMBOLIC.where(x < y, x * x, y), lambda x, y: x * x if x < y else y),
]


@settings(max_examples=5 * settings().max_examples)
@given(st.data(), POINTS)
def test_every_simplification_and_bound_is_sound(data, point):
    known = [(SYMBOLIC.number(x), point.get(x, x)) for x in (a, b, c, 0, 1, Fraction(1, 2))]
    for _ in range(10):
        on_terms, on_values = data.draw(st.sampled_from(STEPS))
        (x, u), (y, v) = (known[-data.draw(st.integers(1, len(known)))] for _ in "xy")
        term, value = on_terms(x, y), on_values(Fraction(u), Fraction(v))
        assert term.node.low <= value <= term.node.high
        assert (term == value).subs(point)
        assert all(value <= w for z, w in known if terms.surely_at_most(term.node, z.node))
        assert all(w <= value for z, w in known if terms.surely_at_most(z.node, term.node))
        known.append((term, value))


def test_what_is_absorbed_is_removed():
    path = FuzzyRelation([[1, a, 0], [a, 1, b], [0, b, 1]])
    weakest = sympy.Min(a, b)
    assert path.closure().to_sympy().tolist() == [[1, a, weakest], [a, 1, b], [weakest, b, 1]]
    assert path.closure("product")[0, 2] == a * b
    assert path.closure("lukasiewicz")[0, 2] == sympy.Max(0, a + b - 1)


def test_a_general_closure_has_one_term_for_each_path():
    R = FuzzyRelation.from_function(
        lambda x, y: 1 if x == y else sympy.Symbol(f"r{min(x, y)}{max(x, y)}"), range(5)
    )
    assert len(R.closure()[0, 1].args) == 1 + 3 + 6 + 6


def test_conditions():
    R, S = FuzzyRelation([[a]]), FuzzyRelation([[b]])
    p, q = R <= S, S <= R
    assert (p.to_sympy(), (~p).to_sympy()) == (a <= b, a > b)
    assert (p & q).iff(R == S)
    assert R & S <= R
    assert not p & ~p
    assert (True & p).implies(p | False).subs({"a": 0.3})
    with pytest.raises(TypeError, match="p & q"):
        bool(p)
    with pytest.raises(TypeError, match="truth value"):
        p & 1


@pytest.mark.parametrize("tnorm", ["min", "lukasiewicz", "hamacher", "nilpotent"])
def test_pickles_and_prints(tnorm):
    R = FuzzyRelation([[a, b], [c, 1 - a]], tnorm=tnorm)
    trace, condition, point = fr.left_trace(R), R.is_transitive(), {a: 0.2, b: 0.9, c: 0.6}
    assert pickle.loads(pickle.dumps(trace)).subs(point) == trace.subs(point)
    assert pickle.loads(pickle.dumps(condition)).subs(point) == condition.subs(point)
    assert isinstance(condition, Condition)
    assert "a" in str(trace)
    assert "matrix" in trace._repr_latex_()
    assert "\\le" in condition._repr_latex_()


def test_irrational_constants():
    root = sympy.sqrt(2) / 2
    R = FuzzyRelation([[root, 0.7], [0.71, 0]])
    assert (R @ R)[0, 0] == root
    assert R.cut(0.705) == [[1, 0], [1, 0]]
    assert R.astype(float)[0, 0] == pytest.approx(0.5**0.5)
    assert FuzzyRelation([[sympy.sqrt(a)]]).subs({a: 0.25})[0, 0] == Fraction(1, 2)


def test_a_zero_in_disguise_is_not_taken_for_positive_or_negative():
    zero = SYMBOLIC.number(sympy.sin(1) ** 2 + sympy.cos(1) ** 2 - 1)
    assert not (zero <= 0).is_decided
    assert not (zero >= 0).is_decided


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        (lambda R: R.subs({a: 1.5}), "the value for a is 1.5"),
        (lambda R: R.subs({a: "1/2"}), "text"),
        (lambda R: R.subs({a: 0.9, b: 0.9}), "9/5"),
        (lambda R: R.astype(float), "subs"),
        (lambda R: R.levels, "subs"),
        (lambda R: R.compose(R, "yager(2)"), "roots"),
        (lambda R: FuzzyRelation([[a + 2]]), r"\[0, 1\]"),
        (lambda R: FuzzyRelation([[a, sympy.I]]), "real"),
        (lambda R: FuzzyRelation([[a, sympy.nan]]), "real"),
        (lambda R: FuzzyRelation([[a, sympy.oo]]), "real"),
        (lambda R: FuzzyRelation([[a, a < b]]), "real"),
    ],
)
def test_bad_input(operation, message):
    with pytest.raises((TypeError, ValueError), match=message):
        operation(FuzzyRelation([[a + b]]))
