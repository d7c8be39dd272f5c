from fractions import Fraction

import numpy as np
import pytest

from fuzzyrel import FuzzyRelation, tnorms
from fuzzyrel.relation import PROPERTIES
from fuzzyrel.relation.properties import report
from fuzzyrel.tuning import relation as tuning
from tests import definitions


def samples():
    rng = np.random.default_rng(0)
    for size in (1, 2, 3, 5):
        a = rng.integers(0, 9, (size, size)) / 8
        yield from (
            a,
            definitions.closure(a),
            np.triu(a, 1),
            0.5 + a / 2,
            np.maximum(a, np.eye(size)),
        )


@pytest.mark.parametrize("name", definitions.INEQUALITIES)
@pytest.mark.parametrize("tnorm", definitions.BASIC)
@pytest.mark.parametrize("form", ["direct", "by products", "by kernels", "exact by products"])
def test_verdict_witness_and_degree_meet_the_definition(name, tnorm, form, monkeypatch):
    if form != "direct":
        monkeypatch.setattr(tuning, "DIRECT_CHOICES", 0)
    if form == "by kernels":
        monkeypatch.setattr("fuzzyrel.tuning.kernels.NUMPY_SECONDS", 0)
    t, residuum = definitions.TNORMS[tnorm], definitions.RESIDUA[tnorm]
    for a in samples():
        exact = [[Fraction(x) for x in row] for row in a]
        degrees = {at: residuum(p, q) for at, p, q in definitions.sides(name, exact, t)}
        least = min(degrees.values())
        verdict = FuzzyRelation(exact if "exact" in form else a, tnorm=tnorm).check(name)
        assert bool(verdict) == (least == 1) == (verdict.witness is None)
        assert verdict.degree == (least if "exact" in form else pytest.approx(least, abs=1e-13))
        assert verdict or degrees[verdict.witness] == least


@pytest.mark.parametrize("tnorm", ["min", "product"])
@pytest.mark.parametrize("symmetric", [False, True])
def test_one_lowered_degree_in_a_large_closure(tnorm, symmetric, either_path):
    a = definitions.matrix("uniform", (130, 130))
    closed = np.array(FuzzyRelation(np.minimum(a, a.T) if symmetric else a).closure(tnorm))
    assert FuzzyRelation(closed).is_transitive(tnorm)
    closed[77, 101] /= 2
    closed[101, 77] /= 1 + symmetric
    broken = FuzzyRelation(closed, tnorm=tnorm)
    x, y, z = broken.check("transitive").witness
    assert not broken.is_transitive() and {x, z} == {77, 101}
    assert definitions.TNORMS[tnorm](closed[x, y], closed[y, z]) > closed[x, z]


@pytest.mark.parametrize("tnorm", ["min", "lukasiewicz", "frank(2)"])
def test_ferrers_on_many_objects(tnorm, on_kernels):
    a, t = 0.3 + 0.7 * definitions.matrix("uniform", (24, 24)), tnorms.get(tnorm)
    left = t(a[:, :, None, None], a)
    right = t.conorm(a[:, None, None, :], a.T[None, :, :, None])
    verdict = FuzzyRelation(a, tnorm=t).check("ferrers")
    assert verdict.degree == pytest.approx(t.residuum(left, right).min())
    values = np.random.default_rng(0).random(24)
    assert FuzzyRelation(np.clip(values[:, None] - values + 0.5, 0, 1), tnorm=t).check("ferrers")


def test_messages():
    relation = FuzzyRelation([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 0.25]], list("abc"))
    lines = [
        str(relation.check(name, "product")) for name in ("transitive", "tolerance", "symmetric")
    ]
    assert lines == [
        "not transitive: product(R[a,b]=0.8, R[b,c]=0.5)=0.4 > R[a,c]=0",
        "not tolerance: not reflexive: R[c,c]=0.25 < 1 (under product)",
        "symmetric under product",
    ]


def test_derived_and_ungraded_properties():
    cycle = FuzzyRelation([[0, 0.6, 0], [0, 0, 0.6], [0.6, 0, 0]])
    assert not cycle.check("acyclic") and cycle.check("acyclic", "lukasiewicz")
    assert FuzzyRelation([[0.5, 0.7], [1 - 0.7, 0]]).check("reciprocal")
    assert cycle.check("reciprocal").degree == cycle.check("crisp", "lukasiewicz").degree == 0


def test_tolerances():
    nearly = FuzzyRelation([[0, 0.3], [0.1 + 0.2, 0]])
    assert nearly.is_symmetric() and "0.30000000000000004" in str(nearly.check("symmetric", tol=0))
    tiny = np.array([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 1]]) * 1e-30
    assert not FuzzyRelation(tiny).is_transitive() and not FuzzyRelation(tiny).is_transitive(
        "product"
    )


def test_the_table_of_properties(monkeypatch):
    verdicts = FuzzyRelation.identity(3).properties()
    assert (
        list(verdicts) == list(PROPERTIES) and verdicts["partial order"] and "nice" not in verdicts
    )
    assert "not computed" not in str(verdicts)
    monkeypatch.setattr(report, "MOST_OBJECTS", 2)
    verdicts = FuzzyRelation.identity(3).properties()
    left_out = [line.split()[0] for line in str(verdicts).splitlines() if "not computed" in line]
    assert left_out == ["semitransitive", "ferrers", "interval_order", "semiorder"]
    assert not verdicts["ferrers"]
    wide = FuzzyRelation([[1, 0.5]], rows=["a"], columns=["x", "y"]).properties()
    assert {name: verdict.witness for name, verdict in wide.items()} == {
        "left_total": None,
        "right_total": ("y",),
        "crisp": ("a", "y"),
    }
    assert all(FuzzyRelation([]).properties().values())


def test_completeness_of_huge_relations_fills_nothing_in():
    size = 300_000
    steps = np.column_stack([np.arange(size - 1), np.arange(1, size), np.full(size - 1, 0.5)])
    steps[size // 2, 2] = 0.25
    path = FuzzyRelation.from_pairs(steps, symmetric=True)
    assert path.check("complete").degree == 0 and path.closure().check("complete").degree == 0.25
    assert path.closure().cut(0.1).check("complete") and path.closure().cut(0.3).check("crisp")
