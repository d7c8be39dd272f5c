"""The cophenetic correlation, against SciPy and its definition."""

from fractions import Fraction

import dask.array as da
import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from fuzzyrel import FuzzyRelation, PartitionTree, similarity
from tests import definitions


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "weighted", "ward"])
def test_it_is_scipys_in_any_order_of_the_objects(linkage, monkeypatch):
    monkeypatch.setattr("fuzzyrel.tuning.storage.READ_AT_ONCE", 500)
    random = np.random.default_rng(0)
    samples = random.random((70, 3))
    expected = hierarchy.cophenet(hierarchy.linkage(samples, linkage), pdist(samples))[0]
    R = FuzzyRelation(np.asarray(similarity(samples)), [f"x{i}" for i in range(70)])
    tree = PartitionTree.from_distances(pdist(samples), linkage, labels=R.labels)
    for each in (R, np.asarray(R), R.restrict(random.permutation(R.labels).tolist())):
        assert tree.cophenetic(each) == pytest.approx(expected)


@pytest.mark.parametrize(
    "hold",
    [
        np.array,
        np.float32,
        sparse.csr_array,
        lambda a: da.from_array(a, 16),
        lambda a: FuzzyRelation(a).astype(Fraction),
        lambda a: sparse.csr_array(a * 1e-200),
        lambda a: 1 - 2.0**-30 * (1 - a),
    ],
)
def test_absent_pairs_count_as_zeros_on_every_storage_and_scale(hold):
    random = np.random.default_rng(1)
    a = np.triu(random.integers(1, 9, (40, 40)) / 8 * (random.random((40, 40)) < 0.06))
    a, pairs = np.maximum(a, a.T), np.triu_indices(40, 1)
    expected = np.corrcoef(a[pairs], definitions.closure(a)[pairs])[0, 1]
    assert PartitionTree(hold(a)).cophenetic(hold(a)) == pytest.approx(expected)


def test_a_tree_keeps_its_own_relation_and_a_constant_has_no_correlation():
    tree = PartitionTree.from_samples(np.arange(50)[:, None] ** 2)
    assert tree.cophenetic(tree.to_relation()) == pytest.approx(1)
    for constant in (np.eye(50), np.full((50, 50), 0.3), sparse.eye_array(50)):
        assert np.isnan(tree.cophenetic(constant))
    assert all(np.isnan(PartitionTree(np.eye(n)).cophenetic(np.eye(n))) for n in range(4))


def test_tiny_distances_keep_their_digits_and_tied_levels_are_one():
    samples = np.array([[0], [1], [3], [7], [15]])
    expected = hierarchy.cophenet(hierarchy.linkage(samples), pdist(samples))[0]
    tiny = PartitionTree.from_distances(pdist(samples) * 1e-15)
    assert tiny.cophenetic(similarity(samples)) == pytest.approx(expected)
    tied = PartitionTree([[1, 0.3, 0.1 + 0.2], [0.3, 1, 0.3], [0.1 + 0.2, 0.3, 1]])
    assert np.isnan(tied.cophenetic(similarity(samples[:3])))
