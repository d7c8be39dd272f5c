"""A claim's parameter is what its annotation says."""

import functools
import sys
from fractions import Fraction
from typing import Any

import numpy as np
import pytest

from fuzzyrel import FuzzyRelation, FuzzySet, laws

both_ways = pytest.mark.parametrize("method", [laws.refute, laws.prove])


def annotated(claim, **annotations):
    claim.__annotations__ = annotations
    return claim


@both_ways
@pytest.mark.parametrize("annotation", [FuzzySet, "FuzzySet", "fuzzyrel.FuzzySet", "'FuzzySet'"])
def test_a_fuzzy_set(method, annotation):
    # For a symmetric R this holds of every set, but not of every relation.
    claim = annotated(lambda A, R: A @ R == R @ A, A=annotation)
    assert method(claim, 2, assuming={"R": "symmetric"}).status != "refuted"
    outcome, pasted = method(claim, 2, tnorm="product"), {}
    exec(str(outcome), pasted)
    A, R = pasted["A"], pasted["R"]
    assert (type(A), A.shape, A.dtype, A.tnorm) == (FuzzySet, (2,), object, "product")
    assert A == outcome.counterexample["A"]
    assert any(
        max(A[x] * R[x, y] for x in (0, 1)) != max(R[y, x] * A[x] for x in (0, 1)) for y in (0, 1)
    )


def test_a_set_carries_the_tnorm():
    def idempotent(A: FuzzySet):
        return A.intersection(A) == A

    assert [laws.prove(idempotent, tnorm=t).status for t in ("min", "product")] == [
        "proved",
        "refuted",
    ]


@both_ways
@pytest.mark.parametrize("annotation", [laws.Degree, "laws.Degree", "Degree"])
def test_degrees(method, annotation):
    claim = annotated(lambda x, y: x * y >= np.minimum(x, y), x=annotation, y=annotation)
    x, y = method(claim).counterexample.values()
    assert type(x) is type(y) is Fraction and x * y < min(x, y)


@pytest.mark.parametrize("annotation", [float, Fraction, "float", float | Fraction, laws.Degree])
def test_alpha_may_be_annotated_as_a_number(annotation):
    claim = annotated(lambda R, alpha: R.cut(alpha) >= R.cut(1), alpha=annotation)
    assert laws.prove(claim, 2).status == "proved"


def test_an_annotation_outranks_the_name_alpha():
    def claim(alpha: FuzzyRelation, k: int = 2):
        return alpha**k == alpha @ alpha

    assert laws.prove(claim, 2).status == "proved"


@both_ways
@pytest.mark.parametrize(
    "annotation", [float, int, Any, np.ndarray, FuzzySet | None, "Nowhere", "a set", [1], None]
)
def test_any_other_annotation_is_refused(method, annotation):
    with pytest.raises(TypeError, match=r"parameter X is annotated as .*laws\.Degree"):
        method(annotated(lambda X: X == X, X=annotation))


Members = FuzzySet


def has_one_axis(A: "Members", axes):
    return len(A.shape) == axes


class HasOneAxis:
    def __call__(self, A: "Members"):
        return len(A.shape) == 1


@pytest.mark.parametrize(
    "claim", [functools.partial(has_one_axis, axes=1), HasOneAxis(), HasOneAxis().__call__]
)
def test_strings_are_read_where_they_were_written(claim):
    assert laws.prove(claim).status == "proved"


def test_only_relations_have_properties():
    with pytest.raises(ValueError, match="relations are R"):
        laws.refute(annotated(lambda A, R: A @ R <= A, A=FuzzySet), assuming={"A": "reflexive"})


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14 on")
def test_lazy_annotations_may_use_names_that_are_not_imported():
    names = {}
    exec("def claim(A: FuzzySet, a: laws.Degree) -> Truth: return A.cut(a) <= A", names)
    found = laws.refute(names["claim"]).counterexample
    assert isinstance(found["A"], FuzzySet)
    assert isinstance(found["a"], Fraction)
