import numpy as np
import pandas as pd
import pytest

from fuzzyrel import Partition, PartitionTree, dynamic_clustering, kmeans, standardize


@pytest.mark.parametrize("method", ["none", "range", "zscore", "max", "mean", "center", "log"])
def test_a_partition_recognises_the_table_that_was_clustered(method):
    frame = pd.DataFrame(1 + np.random.default_rng(0).random((8, 2)) * [3, 50], list("abcdefgh"))
    scaled = standardize(frame, method)
    for partition in kmeans(scaled, 2).partition, dynamic_clustering(frame, method).best:
        assert partition.standardization_of(frame[::-1]) == method
        assert partition.standardization_of(scaled) == "none"
        assert partition.standardization_of(np.sin(frame)) is None
    assert PartitionTree.from_samples(frame).cut(classes=2).standardization_of(frame) is None


def test_a_partition_as_a_relation():
    assert Partition([5, 2, 5], list("abc")).class_of("b") == 1
    assert Partition([5, 2, 5]).to_relation() == [[1, 0, 1], [0, 1, 0], [1, 0, 1]]


def test_any_hashable_marks_a_class():
    assert Partition([1, "1", None, (0, 1), 1]).classes == [[0, 4], [1], [2], [3]]
