"""Fractions stay exact through every operation, with no tolerance."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import fuzzyrel as fr
from fuzzyrel import FuzzyRelation, TNorm, strategies
from tests import definitions

THIRD, HAIR = Fraction(1, 3), Fraction(1, 10**40)
# Some of these differ by less than floats can tell.
CROWDED = strategies.degrees(exact=True) | st.integers(-2, 2).map(lambda k: THIRD + k * HAIR)


def entries(R):
    degrees = np.asarray(R)
    assert {type(x) for x in degrees.flat} == {Fraction}
    return degrees.tolist()


@pytest.mark.parametrize("name", definitions.RATIONAL)
@given(data=st.data())
def test_composition_and_closure_are_their_definitions(name, data):
    R = data.draw(strategies.relations(tnorm=name, exact=True, elements=CROWDED))
    t = definitions.RATIONAL[name]
    assert entries(R @ R.T) == definitions.compose_in_loops(entries(R), entries(R.T), t)
    assert entries(R.closure()) == definitions.closure_in_loops(entries(R), t)


@given(st.data(), strategies.tnorms(exact=True, continuous=True))
def test_every_result_is_made_of_fractions(data, tnorm):
    R = data.draw(strategies.relations(3, tnorm=tnorm, exact=True))
    E, solution = FuzzyRelation.identity(3), fr.solve(R, R @ R)
    for result in [
        *(~R, R | E, E & R, E @ R, R**0, R**3, R.union(R.T), R.intersection(R.T)),
        *(R.cut(0.5), R.round(1), R.map(lambda r: r**2), R.reflexive_closure(), R.domain()),
        *(fr.square_product(R, R), fr.left_trace(R), fr.backbone(R), fr.reachable(R, [0])),
        *(fr.nondominated(R), fr.implication(R.domain(), R.range())),
        *(solution.greatest, next(solution.minimal())),
    ]:
        entries(result)
    assert {type(verdict.degree) for verdict in R.properties().values()} == {Fraction}


def test_large_max_min_work_runs_on_the_kernels(on_kernels):
    steps = np.random.default_rng(0).integers(0, 1000, (40, 40))
    R = FuzzyRelation(THIRD + steps.astype(object) * HAIR)
    for exact, expected in [
        (R @ R, definitions.compose(steps, steps)),
        (R.closure(), definitions.closure(steps)),
    ]:
        assert entries(exact) == (THIRD + expected.astype(object) * HAIR).tolist()


def test_nothing_is_forgiven():
    R, S = FuzzyRelation([[THIRD]]), FuzzyRelation([[THIRD + HAIR]])
    assert R < S
    assert ~S < ~R
    assert R.cut(THIRD + HAIR) == [[0]]
    assert fr.left_residual(S, R)[0, 0] == THIRD
    assert not FuzzyRelation([[0, THIRD], [THIRD + HAIR, 0]]).is_symmetric()


@pytest.mark.parametrize("third", [THIRD, sympy.Rational(1, 3)])
def test_floats_that_meet_fractions_are_read_as_decimals(third):
    R = FuzzyRelation([[third, 0.8, Decimal("0.1"), 1]])
    assert entries(R) == [[THIRD, Fraction(4, 5), Fraction(1, 10), 1]]
    assert entries(R & [[0.3, 0.7, 0.2, 0]]) == [[Fraction(k, 10) for k in (3, 7, 1, 0)]]
    assert entries(R.cut(0.8)) == [[0, 1, 0, 1]]


@pytest.mark.parametrize("tnorm", ["yager(2)", "frank(2)", TNorm(lambda x, y: 1.0 * x * y)])
def test_an_inexact_tnorm_is_refused(tnorm):
    R = FuzzyRelation([[THIRD]], tnorm=tnorm)
    for operation in (R.closure, R.is_transitive, lambda: R @ R, lambda: R.union(R)):
        with pytest.raises(TypeError, match=r"astype\(float\)"):
            operation()


@pytest.mark.parametrize("other", [THIRD, sympy.Symbol("a")])
def test_text_is_never_evaluated(other):
    with pytest.raises(TypeError, match="the text '1/2'"):
        FuzzyRelation([[other, "1/2"]])
