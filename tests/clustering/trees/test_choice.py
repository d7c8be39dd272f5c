import numpy as np
import pytest
from sklearn import datasets

from fuzzyrel import Partition, PartitionTree, dynamic_clustering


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


def test_the_steadiest_partition():
    tree = PartitionTree.from_samples([[0], [1], [10], [11], [21], [22]])
    assert tree.steadiest().sizes == (2, 2, 2) and tree.steadiest(max_classes=2).sizes == (4, 2)
    assert "coarsest" in PartitionTree(np.eye(6)).steadiest().reason


@pytest.mark.parametrize("by", ["f_statistic", "silhouette", "xie_beni", lambda _, p: len(p)])
def test_every_score_says_when_its_best_is_the_cap(by):
    centres = [[10 * 1.02**i * (i == j) for j in range(8)] for i in range(8)]
    points = datasets.make_blobs(40, centers=centres, cluster_std=0.01, random_state=0)[0]
    tree = PartitionTree.from_samples(points)
    capped = tree.best(points, by, max_classes=7)
    assert len(capped) == 7 and "7 is the cap" in capped.reason
    assert str(capped).count("Try max_classes=14.") == 1
    if not callable(by):
        free = tree.best(points, by, max_classes=14)
        assert len(free) == 8 and "cap" not in str(free)


def test_the_steadiest_says_when_it_is_the_cap():
    tree = PartitionTree.from_samples(
        np.cumsum([0, 1, 1.1, 1.2, 5, 9, 10, 10.5, 11, 11.1])[:, None]
    )
    assert "6 is the cap" in tree.steadiest(max_classes=6).reason
    assert "cap" not in tree.steadiest(max_classes=9).reason


def test_a_clear_peak_next_to_the_cap_is_not_doubted():
    points = np.array([[0], [1], [2.1], [50], [51.2], [52.5], [120], [121.4], [122.9]])
    assert dynamic_clustering(points).max_classes == 4 and not dynamic_clustering(points).notes
