"""Mutual reachability and stable classes, against their definitions and scikit-learn."""

from fractions import Fraction

import dask.array as da
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN

from fuzzyrel import FuzzyRelation, Partition, PartitionTree, mutual_reachability, similarity
from tests import definitions

HOLDERS = {
    "dense": np.array,
    "float32": np.float32,
    "exact": lambda a: FuzzyRelation(a).astype(Fraction),
    "sparse": sparse.csr_array,
    "dask": lambda a: da.from_array(a, 5),
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
@pytest.mark.parametrize("k", [1, 2, 5, 12])
def test_mutual_reachability_is_its_definition(hold, k, monkeypatch):
    monkeypatch.setattr("fuzzyrel.tuning.storage.READ_AT_ONCE", 50)
    random = np.random.default_rng(k)
    a = random.integers(0, 9, (12, 12)) / 8 * (random.random((12, 12)) < 0.5)
    core = [[1, *sorted(np.delete(a[x], x), reverse=True)][k - 1] for x in range(12)]
    expected = [[min(a[x, y], core[x], core[y]) for y in range(12)] for x in range(12)]
    R = FuzzyRelation(hold(a), [*"abcdefghijkl"], tnorm="product")
    found = mutual_reachability(R, k)
    assert np.asarray(found).tolist() == expected
    assert (found.labels, found.dtype, found.tnorm) == (R.labels, R.dtype, R.tnorm)


def test_a_large_sparse_relation_is_never_filled_in():
    n = 200_000
    steps = np.where(np.arange(n - 1) == n // 2, 0, 0.5)
    R = FuzzyRelation(sparse.diags_array([steps, steps], offsets=[1, -1]))
    reach = mutual_reachability(R, 3)
    assert reach.storage == "sparse"
    assert PartitionTree(reach).stable().outliers == [0, n // 2, n // 2 + 1, n - 1]


@pytest.mark.parametrize(
    ("R", "k", "message"),
    [([[1]], 0, "at least 1"), ([[1]], 2, "at most the 1 objects"), ([[1, 0]], 1, "square")],
)
def test_bad_input_is_named(R, k, message):
    with pytest.raises(ValueError, match=message):
        mutual_reachability(R, k)


def blobs(seed):
    random = np.random.default_rng(seed)
    groups = [
        random.normal(random.random(2) * 20, random.random() + 0.1, (30, 2)) for _ in range(5)
    ]
    return np.vstack([*groups, random.random((25, 2)) * 20])


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("k", "min_size"), [(1, 2), (1, 5), (2, 5), (2, 20)])
def test_stable_classes_are_hdbscans_where_no_merges_tie(seed, k, min_size):
    # From three neighbours on, one core degree can be that of several merges.
    samples = blobs(seed)
    expected = HDBSCAN(min_size, min_samples=k, copy=True).fit_predict(samples)
    tree = PartitionTree(mutual_reachability(similarity(samples), k))
    assert tree.stable(min_size) == Partition(expected, outlier=-1)


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("min_size", [2, 4])
def test_tied_merges_are_one_split_in_any_order(seed, min_size):
    random = np.random.default_rng(seed)
    samples = random.integers(0, 8, (45, 2)) ** 2
    distances = cdist(samples, samples, "cityblock")
    expected = definitions.stable_classes(distances, min_size)
    for order in (np.arange(45), random.permutation(45)):
        tree = PartitionTree.from_distances(distances[np.ix_(order, order)], labels=order)
        assert sorted(map(sorted, tree.stable(min_size))) == expected


@pytest.mark.parametrize("samples", [[[0]] * 9, [[0], [1]], np.arange(9)[:, None]])
def test_a_tree_that_never_splits_leaves_every_object_out(samples):
    assert PartitionTree.from_samples(samples).stable(2).outliers == list(range(len(samples)))


@pytest.mark.parametrize("size", [0, 1])
def test_the_smallest_trees_have_no_stable_class(size):
    assert PartitionTree(np.eye(size)).stable().outliers == list(range(size))


@pytest.mark.parametrize("unit", [1e-310, 1, 1e300])
def test_the_unit_of_the_distances_does_not_matter(unit):
    line = np.array([0, 1, 2, 4, 5, 6, 30, 31, 32])
    tree = PartitionTree.from_distances(abs(line - line[:, None]) * unit)
    assert tree.stable(3).sizes == (3, 3, 3)
