import numpy as np
import pytest
from sklearn import datasets

from fuzzyrel import PartitionTree, dynamic_clustering
from tests import shared


def test_degenerate_tables():
    assert dynamic_clustering([[1, 2]] * 5).best.classes == [[0, 1, 2, 3, 4]]
    assert dynamic_clustering([[1], [2]]).best.classes == [[0], [1]]
    assert "coarsest" in dynamic_clustering(np.arange(9)[:, None]).best.reason
    duplicates = dynamic_clustering([[0.1, 5], [0.7, 5], [0.3, 5]] * 3)
    assert len(duplicates.best) == 3 and duplicates.scores.f_statistic[0] == np.inf


@pytest.mark.parametrize("linkage", ["single", "average"])
def test_the_steps_agree(linkage):
    result = dynamic_clustering(datasets.load_iris().data, linkage=linkage, decimals=2)
    assert result.relation == result.relation.round(2) and result.c == 0.5
    assert result.closure == result.relation.closure()
    assert list(result.tree) == list(PartitionTree(result.relation, linkage))


@shared.cases("pipeline")
def test_published_pipelines(case):
    given, expected = case["input"], case["expected"]
    result = dynamic_clustering(
        given["samples"], given["standardize"], given["similarity"], c=given.get("c")
    )
    for name, relation in (("degrees", result.relation), ("closure", result.closure)):
        assert name not in expected or relation.equals(expected[name], case["tolerance"])
    partitions = [partition.classes for partition in result.tree]
    assert all(classes in partitions for classes in expected["partitions"])
    for entry in expected.get("f_statistic", []):
        (value,) = result.scores.f_statistic[result.scores.count == entry["classes"]]
        assert value == pytest.approx(entry["value"], abs=case["tolerance"])


def test_ward_lowers_only_the_c_of_its_levels():
    result = dynamic_clustering(datasets.load_iris().data, linkage="ward")
    assert result.c == 0.5 and result.tree.c == 1 / result.tree.to_linkage()[-1, 2]
