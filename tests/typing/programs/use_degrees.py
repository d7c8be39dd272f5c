from fractions import Fraction
from typing import assert_type

import numpy as np
from numpy.typing import NDArray

from fuzzyrel import Condition, FuzzyRelation, FuzzySet, TNorm, tnorms
from fuzzyrel.extension import Connective, Operations, complement

Floats = NDArray[np.float64]


def use_tnorms(R: FuzzyRelation, A: FuzzySet, degrees: Floats) -> None:
    t = tnorms.get("product")
    assert_type(t, TNorm)
    assert_type(t(0.5, 0.5), float)
    assert_type(t.conorm(1, Fraction(1, 3)), float)
    assert_type(t.residuum(np.float32(0.5), 0.25), float)
    assert_type(t(degrees, 0.5), Floats)
    assert_type(t.conorm([0.5, 1], [[0.5], [0]]), Floats)
    assert_type(t.residuum(0.5, degrees), Floats)
    assert_type(t(R, R), FuzzyRelation)
    assert_type(t.conorm(degrees, R), FuzzyRelation)
    assert_type(t.residuum(0.5, A), FuzzySet)
    assert_type(t(A, [0.5, 1]), FuzzySet)
    assert_type(t.is_continuous, bool)
    assert_type(t.conjunction, Connective)
    assert_type(tnorms.frank(2), TNorm)
    assert_type(tnorms.FAMILIES["hamacher"](Fraction(1, 3)), TNorm)
    assert_type(TNorm(lambda x, y: x * y, left_continuous=True).name, str)
    assert_type(complement(0.25), float)
    assert_type(complement(degrees), Floats)

    t("0.5", 0.5)  # type: ignore[arg-type]
    t.conrom(0.5, 0.5)  # type: ignore[attr-defined]
    tnorms.get(2)  # type: ignore[arg-type]
    tnorms.yager("2")  # type: ignore[arg-type]
    TNorm("product")  # type: ignore[arg-type]


def use_conditions(p: Condition, q: Condition) -> None:
    assert_type((p & q | ~p).implies(True).iff(q), Condition)
    assert_type(Condition.all([p, True]).subs({"a": 0.5}), Condition)
    assert_type(p.is_decided, bool)

    p.subs([0.5])  # type: ignore[arg-type]


def use_operations(op: Operations) -> None:
    assert_type(op.rounds, bool)

    op.number("0.5")  # type: ignore[arg-type]
    op.minimun(0.5, 1)  # type: ignore[attr-defined]
