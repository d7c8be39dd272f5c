"""Any inequality is read rightly at any size: a matrix form is used only where it applies."""

import itertools

import numpy as np
import pytest
from scipy import sparse

from fuzzyrel import FuzzyRelation
from fuzzyrel.relation import PROPERTIES
from fuzzyrel.relation.properties.definitions import ONE, ZERO, Definition, Rule
from fuzzyrel.relation.properties.inequalities import Inequality
from fuzzyrel.relation.properties.sides import R, S, T
from fuzzyrel.tuning import relation as tuning
from tests import definitions

FORMS = [
    "T(yz, xy) <= xz",
    "T(zy, yx) <= xz",
    "T(xy, zy) <= zx",
    "xz <= S(yz, xy)",
    "S(xy, yz) <= xz",
    "xz <= T(xy, yz)",
    "T(xy, yz) <= xy",
    "T(xy, yz) <= S(xy, xz)",
    "T(T(xy, yz), zx) <= 0",
    "T(T(xy, yz), zw) <= xw",
    "T(xy, yz) <= 0",
    "T(T(xy, yx), yz) <= S(xz, zx)",
    "xy <= xx",
    "T(xx, yy) <= xy",
    "xy <= zw",
    "xy <= 1",
    "1 <= S(xy, yz)",
]


def as_inequality(form, distinct):
    names = {a + b: R(a + b) for a in "xyzw" for b in "xyzw"}
    sides = form.replace("0", "ZERO").replace("1", "ONE").replace("<=", ",")
    return Inequality(*eval(sides, {"T": T, "S": S, "ZERO": ZERO, "ONE": ONE} | names), distinct)


def degree_in_loops(form, r, distinct):
    """The least Gödel residuum of the two sides."""
    variables = [name for name in "xyzw" if name in form]
    sides, least = compile(form.replace("<=", ","), "form", "eval"), 1
    for objects in itertools.product(range(len(r)), repeat=len(variables)):
        at = dict(zip(variables, objects, strict=True))
        degrees = {a + b: r[at[a]][at[b]] for a in at for b in at}
        left, right = eval(sides, {"T": min, "S": max} | degrees)
        if left > right and not (distinct and at["x"] == at["y"]):
            least = min(least, right)
    return least


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
def test_a_new_inequality_is_right_on_the_path_for_large_relations(
    form, distinct, hold, monkeypatch
):
    inequality = as_inequality(form, distinct)
    monkeypatch.setitem(PROPERTIES, "new", (Rule("new", inequality, Definition(inequality)),))
    monkeypatch.setattr(tuning, "DIRECT_CHOICES", 0)
    monkeypatch.setattr(tuning, "CHOICES_AT_ONCE", 60)
    uniform = definitions.matrix("uniform", (5, 5))
    for r in (uniform, definitions.closure(uniform), np.triu(uniform), np.diag(uniform[0])):
        verdict, expected = FuzzyRelation(hold(r)).check("new"), degree_in_loops(form, r, distinct)
        assert (bool(verdict), verdict.degree) == (expected == 1, expected)
