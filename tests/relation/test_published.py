"""Published cases, and the verdicts of the R package relations."""

import json

import numpy as np
import pytest

from fuzzyrel import FuzzyRelation, tnorms
from tests import shared


@pytest.fixture(scope="module")
def oracle():
    return json.loads(shared.path("oracles/r_relations.json").read_text(encoding="utf-8"))


def assert_degrees(relation, case):
    expected = case["expected"]["degrees"]
    np.testing.assert_allclose(np.asarray(relation), expected, rtol=0, atol=case["tolerance"])


@shared.cases("compose")
def test_compose(case):
    given = case["input"]
    assert_degrees(FuzzyRelation(given["left"], tnorm=given["tnorm"]) @ given["right"], case)


@shared.cases("closure")
def test_closure(case):
    assert_degrees(FuzzyRelation(case["input"]["degrees"]).closure(case["input"]["tnorm"]), case)


@shared.cases("property")
def test_property(case):
    relation = FuzzyRelation(case["input"]["degrees"], tnorm=case["input"]["tnorm"])
    assert {name: bool(relation.check(name)) for name in case["expected"]} == case["expected"]


def test_tnorms_agree_with_r(oracle):
    for entry in oracle["tnorms"]:
        name, parameter = entry["name"], entry["parameter"]
        t = tnorms.get(name) if parameter is None else getattr(tnorms, name)(parameter)
        np.testing.assert_allclose(t(entry["a"], entry["b"]), entry["values"], atol=1e-12)
        if t.is_left_continuous:
            residua = t.residuum(entry["a"], entry["b"])
            np.testing.assert_allclose(residua, entry["residua"], atol=1e-12, err_msg=str(t))


def test_properties_agree_with_r(oracle):
    for entry in oracle["properties"]:
        verdicts = FuzzyRelation(entry["degrees"], tnorm=entry["tnorm"]).properties()
        assert {name: bool(verdicts[name]) for name in entry["holds"]} == entry["holds"], entry
