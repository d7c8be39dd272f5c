import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import datasets, metrics

from fuzzyrel import Partition, PartitionTree, dynamic_clustering
from tests import shared


@pytest.mark.parametrize("linkage", ["single", "ward"])
@pytest.mark.parametrize("decimals", [1, 9])
def test_scores_meet_their_definitions(linkage, decimals, either_path):
    points = np.random.default_rng(0).normal(size=(60, 3)).round(decimals)
    tree = PartitionTree.from_samples(points, linkage=linkage)
    scores = tree.scores(points)
    for i, partition in enumerate(tree):
        classes, k = partition.assignments, len(partition)
        centres = np.array([points[classes == j].mean(axis=0) for j in range(k)])
        within = ((points - centres[classes]) ** 2).sum()
        expected = [np.nan] * 3
        if 1 < k < 60:
            expected = [
                metrics.calinski_harabasz_score(points, classes),
                stats.f.ppf(0.95, k - 1, 60 - k),
                metrics.silhouette_score(points, classes),
            ]
        xie_beni = within / 60 / pdist(centres, "sqeuclidean").min() if k > 1 else np.nan
        names = "count", "sse", "xie_beni", "f_statistic", "f_critical", "silhouette"
        found = [getattr(scores, name)[i] for name in names]
        np.testing.assert_allclose(found, [k, within, xie_beni, *expected], rtol=1e-9, atol=1e-12)
    assert np.allclose(
        scores.to_columns(9)["xie_beni"][:-1], scores.xie_beni[scores.count <= 9][:-1]
    )


@pytest.mark.parametrize("by", ["f_statistic", "xie_beni", "silhouette"])
@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e200, 0), (1, 1e12)])
def test_the_best_level_finds_blobs(by, factor, offset):
    points, truth = datasets.make_blobs(
        200, centers=[[0, 0], [9, 0], [0, 9]], cluster_std=0.5, random_state=0
    )
    best = dynamic_clustering(points * factor + offset, "none", by=by).best
    assert best == Partition(truth) and "2 to 28 classes" in str(best)


def test_a_score_of_ones_own_and_a_cap():
    points = np.arange(30.0)[:, None] ** 2
    tree = PartitionTree.from_samples(points)
    assert len(tree.best(points, lambda samples, partition: len(partition))) == 10
    assert len(tree.best(points, lambda samples, partition: len(partition), max_classes=4)) == 4


def test_degenerate_tables():
    assert dynamic_clustering([[1, 2]] * 5).best.classes == [[0, 1, 2, 3, 4]]
    assert dynamic_clustering([[1], [2]]).best.classes == [[0], [1]]
    assert "coarsest" in dynamic_clustering(np.arange(9)[:, None]).best.reason
    duplicates = dynamic_clustering([[0.1, 5], [0.7, 5], [0.3, 5]] * 3)
    assert len(duplicates.best) == 3 and duplicates.scores.f_statistic[0] == np.inf


def test_samples_are_matched_to_the_tree_by_label():
    frame = pd.DataFrame({"x": [0, 1, 5, 7]}, list("abcd"))
    tree = PartitionTree.from_samples(frame)
    assert tree.scores(frame.loc[list("cadb")]).sse.tolist() == [0, 0.5, 2.5, 32.75]
    with pytest.raises(ValueError, match="4 and 3"):
        tree.scores(np.ones((3, 1)))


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
