"""The built-in t-norms have their textbook values, and bad ones are refused."""

import doctest
import itertools
import math
import pickle
import pydoc
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from fuzzyrel import FuzzyRelation, TNorm, left_trace, solve, tnorms
from tests import definitions
from tests.connectives.tnorms import textbook

GRID = np.array([0, 1e-9, 0.02, 0.25, 0.3, 0.5, 0.625, 0.9, 0.98, 1 - 1e-9, 1])
EXTREMES = {
    "hamacher": [1e-12, 0.5, 1e12],
    "frank": [1e-200, 1e-9, 1 - 1e-9, 1 + 1e-9, 1e200],
    "yager": [0.01, 0.5, 200],
    "dombi": [0.01, 0.5, 200],
    "aczel_alsina": [0.01, 0.5, 200],
    "schweizer_sklar": [-200, -1e-9, 1e-9, 0.5, 200],
    "sugeno_weber": [-1 + 1e-9, 1e-9, 1e12],
    "dubois_prade": [1e-12, 1 - 1e-12],
}


@pytest.mark.parametrize(("family", "p"), [(f, p) for f, ps in EXTREMES.items() for p in ps])
def test_families_at_the_ends_of_their_ranges(family, p):
    t, inner = tnorms.FAMILIES[family](p), GRID[1:-1]
    with mpmath.workdps(260):
        expected = [
            [float(textbook.family(family, *map(mpmath.mpf, (p, x, y)))) for y in inner]
            for x in inner
        ]
    np.testing.assert_allclose(
        t(inner[:, None], inner), expected, rtol=1e-11, atol=2e-15 * t.formulas.subtracts + 1e-300
    )


@pytest.mark.parametrize(
    "name", [*definitions.TNORMS, *(f"{f}({p})" for f, ps in EXTREMES.items() for p in ps)]
)
def test_corners_are_exact_and_the_residuum_is_the_greatest(name):
    t, ends = tnorms.get(name), np.append(GRID, [5e-324, 1e-300, 1 - 2**-53])
    table = t(ends[:, None], ends)
    assert (table == table.T).all() and (table >= 0).all() and (table <= ends).all()
    assert (t(ends, 1) == ends).all() and not t(ends, 0).any() and (t.conorm(ends, 1) == 1).all()
    np.testing.assert_allclose(t.conorm(ends, 0), ends, atol=2e-16)
    assert pickle.loads(pickle.dumps(t)) == t
    if t.is_left_continuous:
        x, y = np.meshgrid(GRID, GRID)
        z = t.residuum(x, y)
        assert (z[x <= y] == 1).all() and (t.residuum(1, ends[:-1]) == ends[:-1]).all()
        assert (t(x, np.maximum(z * (1 - 1e-7) - 1e-15, 0)) <= y + 1e-14).all()
        room = z < 1 - 1e-6
        assert (t(x[room], z[room] + 1e-6) >= y[room] * (1 - 1e-12)).all()


@pytest.mark.parametrize("name", definitions.RATIONAL)
def test_rational_tnorms_on_fractions(name):
    t, reference = tnorms.get(name), definitions.RATIONAL[name]
    for x, y in itertools.product([Fraction(i, 6) for i in range(7)], repeat=2):
        assert t(x, y) == reference(x, y) and type(t(x, y)) is Fraction
        assert t.conorm(x, y) == 1 - reference(1 - x, 1 - y)
        if t.is_continuous:
            assert reference(x, t.residuum(x, y)) == min(x, y)


def test_special_parameters_give_the_named_tnorms():
    assert tnorms.frank(1) == "product" and tnorms.yager(math.inf) == tnorms.get("min")
    assert tnorms.schweizer_sklar(-1) == tnorms.hamacher(0) == tnorms.get("Hamacher")
    assert tnorms.get("Łukasiewicz") == tnorms.sugeno_weber(0) != tnorms.yager(2)


def test_a_residuum_forgives_rounding_error():
    assert tnorms.get("min").residuum(0.1 + 0.2, 0.3) == 1


@pytest.mark.parametrize("name", [n for n in definitions.TNORMS if n != "drastic"])
def test_a_users_function_gets_the_same_residuum(name):
    own, built_in = TNorm(definitions.TNORMS[name]), tnorms.get(name)
    assert own.is_continuous == built_in.is_continuous
    x, y = np.meshgrid(*[np.arange(9) / 8] * 2)
    np.testing.assert_allclose(own.residuum(x, y), built_in.residuum(x, y), atol=1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tnorms.get("prodcut"), "unknown t-norm 'prodcut'.*product"),
        (lambda: tnorms.get("frank"), "needs a number"),
        (lambda: tnorms.get(tnorms.frank), "needs its parameter"),
        (lambda: tnorms.get(min), r"TNorm\(function\)"),
        (lambda: tnorms.yager(0), "p > 0; got 0.*drastic"),
        (lambda: tnorms.frank(math.nan), "s > 0; got nan"),
        (lambda: tnorms.dubois_prade(1.5), "0 <= a <= 1; got 1.5"),
        (lambda: tnorms.get("min")(0.5, 2), "second argument is 2"),
        (lambda: TNorm(max), r"identity.*T\(0, 1\) = 1"),
        (lambda: TNorm(lambda x, y: x + y), "outside"),
        (lambda: TNorm(lambda x, y: x * y * y), r"commutativity fails, since T\("),
        (lambda: TNorm(lambda x, y: (x * y + min(x, y)) / 2), r"associativity fails, since T\(T\("),
        (
            lambda: TNorm(lambda x, y: 0.0 if 0.4 < min(x, y) <= max(x, y) < 0.6 else min(x, y)),
            "monoton",
        ),
        (lambda: tnorms.get("drastic").residuum(0.5, 0.2), "no residuum"),
        (lambda: left_trace([[1]], TNorm(definitions.TNORMS["drastic"])), "no residuum"),
        (lambda: solve(FuzzyRelation([[1]], tnorm="drastic"), [1]), "no residuum"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_equal_parameters_name_one_tnorm():
    assert (
        tnorms.hamacher(Fraction(1, 2)) == tnorms.hamacher(0.5) and tnorms.yager(10**400) == "min"
    )
    assert tnorms.hamacher(Fraction(1, 3))(Fraction(1, 2), Fraction(1, 2)) == Fraction(3, 10)


def test_a_jump_off_the_grid_is_found():
    before = TNorm(lambda x, y: 0 if max(x, y) < 0.3 else min(x, y))
    after = TNorm(lambda x, y: 0 if max(x, y) <= 0.3 else min(x, y))
    assert not (before.is_continuous or before.is_left_continuous or after.is_continuous)
    assert after.is_left_continuous


def test_a_float32_residuum_does_not_overshoot():
    a = FuzzyRelation(np.float32([[0.7]]), tnorm="schweizer_sklar(2)")
    assert a @ solve(a, np.float32([0])).greatest == [0]


def test_a_users_tnorm_on_symbols_is_its_formula():
    a, b = sympy.symbols("a b")
    assert FuzzyRelation([[a]]).compose([[b]], TNorm(lambda x, y: x * y))[0, 0] == a * b


@pytest.mark.parametrize("name", tnorms.FAMILIES)
def test_each_family_has_its_own_help_with_a_true_example(name):
    family = tnorms.FAMILIES[name]
    shown = pydoc.render_doc(family)
    assert f"the {name} family" in shown and family.rule in shown
    examples = doctest.DocTestParser().get_doctest(family.__doc__, {}, name, None, None)
    assert tuple(doctest.DocTestRunner().run(examples)) == (0, 2)


@pytest.mark.parametrize("tnorm", ["yager(0.5)", "aczel_alsina(0.1)", "schweizer_sklar(200)"])
def test_a_conorm_does_not_magnify_a_degree_that_counts_as_zero(tnorm):
    zero = ~FuzzyRelation([[0.7 + 0.2 + 0.1]])
    assert zero == [[0]] and zero[0, 0] > 0
    assert zero.union([[0.3]], tnorm)[0, 0] == 0.3
