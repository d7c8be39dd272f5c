import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import pdist, squareform

from fuzzyrel import FuzzyRelation, Partition, PartitionTree, dynamic_clustering, similarity
from fuzzyrel.tuning import samples as tuning
from tests import definitions, shared

LINKAGES = ["single", "complete", "average", "weighted", "ward"]


def symmetric(kind, size, seed=0):
    degrees = definitions.matrix(kind, (size, size), seed)
    return np.triu(degrees) + np.triu(degrees, 1).T


@shared.cases("cuts")
def test_published_cuts(case):
    tree = PartitionTree(case["input"]["degrees"])
    for cut in case["expected"]["cuts"]:
        assert tree.cut(cut["level"]).classes == cut["classes"]


@pytest.mark.parametrize("kind", ["uniform", "two_digit", "mostly_zeros", "tiny", "crisp"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_partitions_are_the_components_of_each_cut(kind, dtype, either_path):
    degrees = symmetric(kind, 45).astype(dtype)
    tree = PartitionTree(degrees)
    assert tree.levels[0] == 1 and len(set(tree.counts)) == len(tree)
    for level, partition in zip(tree.levels, tree, strict=True):
        assert partition == tree.cut(level) == tree.cut(float(partition.level_text))
        cut = np.asarray(FuzzyRelation(degrees).cut(level))
        assert partition == Partition(connected_components(cut)[1])
    closure = np.maximum(definitions.closure(degrees), np.eye(45))
    assert (np.asarray(tree.to_relation()) == closure).all()


def shape_of(tree):
    nodes, found = [tree.root], set()
    while nodes:
        node = nodes.pop()
        nodes += node.children
        found.add((node.level, frozenset(frozenset(child.members) for child in node.children)))
    return found


def test_ties_join_in_one_node_whatever_the_order_of_rows():
    relation = FuzzyRelation(symmetric("uniform", 30).round(1) ** 9)
    shuffled = relation.restrict(np.random.default_rng(0).permutation(30))
    assert shape_of(PartitionTree(relation)) == shape_of(PartitionTree(shuffled))
    assert len(PartitionTree(np.full((4, 4), 0.5)).root.children) == 4


def test_scaling_keeps_the_partitions():
    degrees = symmetric("two_digit", 20) * 0.99
    assert list(PartitionTree(degrees * 1e-30)) == list(PartitionTree(degrees))


def test_ties_within_noise_do_not_chain():
    pairs = [(i, i + 1, 0.5 * (1 - 0.7e-12 * i)) for i in range(6)]
    assert PartitionTree(FuzzyRelation.from_pairs(pairs, symmetric=True)).counts == (7, 5, 3, 1)
    assert PartitionTree.from_samples([[0.1], [0.2], [0.3], [0.4]]).counts == (4, 1)


def test_distances_that_round_to_one_level_keep_their_partitions():
    for method in ("euclidean", "gaussian"):
        tree = PartitionTree.from_samples([[0], [1e-20], [3e-20], [100], [300], [1000]], method)
        assert [len(tree.cut(level)) for level in tree.levels] == [6, 5, 4, 3, 2, 1]
        assert [len(tree.cut(float(p.level_text))) for p in tree] == [6, 5, 4, 3, 2, 1]


@pytest.mark.parametrize("linkage", LINKAGES)
@pytest.mark.parametrize("size", [2, 31, 33, 300])
def test_linkages_equal_scipys(linkage, size, either_path):
    points = np.random.default_rng(size).normal(size=(size, 5))
    expected = hierarchy.linkage(points, linkage)
    for tree in (
        PartitionTree.from_samples(points, linkage=linkage),
        PartitionTree.from_distances(pdist(points), linkage),
        PartitionTree.from_distances(squareform(pdist(points)), linkage),
        PartitionTree.from_linkage(expected),
    ):
        np.testing.assert_allclose(tree.to_linkage(), expected, rtol=1e-12)
        assert tree.levels[-1] >= 0
        distance = 0.6 * expected[-1, 2]
        assert tree.cut(distance=distance) == Partition(
            hierarchy.fcluster(expected, distance, "distance")
        )
    if linkage != "ward":
        tree = PartitionTree(similarity(points, c=0.01), linkage)
        np.testing.assert_allclose(tree.to_linkage(), expected * [1, 1, 0.01, 1], atol=1e-14)


@pytest.mark.parametrize("linkage", LINKAGES[1:])
def test_linkages_survive_ties_and_duplicates(linkage, either_path):
    points = np.random.default_rng(0).integers(0, 4, (200, 2))
    tree = PartitionTree.from_samples(points, linkage=linkage)
    assert hierarchy.is_valid_linkage(tree.to_linkage()) and tree.counts[0] == 16


def clouds(kind, size, width):
    rng = np.random.default_rng(size)
    noise = rng.normal(size=(size, width))
    return {
        "normal": noise,
        "blobs": noise + 50 * rng.normal(size=(7, width))[rng.integers(7, size=size)],
        "grid": rng.integers(0, 9, (size, width)).astype(float),
        "heavy_tails": noise**5,
    }[kind]


@pytest.mark.parametrize("kind", ["normal", "blobs", "grid", "heavy_tails"])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("by_boxes", [True, False])
def test_spanning_tree_kernels(kind, metric, by_boxes, on_kernels, monkeypatch):
    monkeypatch.setattr(tuning, "SAMPLES_PER_CORNER", 0 if by_boxes else 10**9)
    for size in (2, 16, 17, 48, 49, 127, 129, 513, 1500):
        points = clouds(kind, size, 3)
        expected = hierarchy.linkage(points, "single", metric.replace("manhattan", "cityblock"))
        found = PartitionTree.from_samples(points, metric).to_linkage()
        np.testing.assert_allclose(
            hierarchy.cophenet(found), hierarchy.cophenet(expected), rtol=1e-13
        )


def test_exact_degrees_stay_exact():
    third, near = Fraction(1, 3), Fraction(1, 3) + Fraction(1, 10**30)
    relation = FuzzyRelation.from_pairs([("a", "b", near), ("b", "c", third)], symmetric=True)
    tree = PartitionTree(relation)
    assert tree.levels == (1, near, third) and tree.cut(near).classes == [["a", "b"], ["c"]]
    assert tree.to_relation()["a", "c"] == third
    assert PartitionTree(relation, "average").levels == (1, near, third / 2)


def test_a_long_chain_needs_no_recursion():
    size = 30_000
    pairs = np.column_stack([np.arange(size - 1), np.arange(1, size), 1 / np.arange(2, size + 1)])
    tree = PartitionTree(FuzzyRelation.from_pairs(pairs, symmetric=True))
    assert tree.to_newick().startswith("(" * (size - 1) + "0:") and len(str(tree).splitlines()) < 50
    assert pickle.loads(pickle.dumps(tree)).cut(classes=2).sizes == (size - 1, 1)
    assert PartitionTree.from_linkage(tree.to_linkage()).counts == tree.counts


def test_newick_keeps_labels_as_text():
    relation = FuzzyRelation([[1, 0.75, 0], [0.75, 1, 0.5], [0, 0.5, 1]], ["it's", "a_b", "(x:1);"])
    assert PartitionTree(relation).to_newick() == "(('it''s':0.25,'a_b':0.25):0.25,'(x:1);':0.5);"


def test_empty_and_single_objects():
    for size, classes, newick in ((0, [], ";"), (1, [[0]], "0;")):
        for linkage in ("single", "average"):
            tree = PartitionTree(np.ones((size, size)), linkage)
            assert tree.levels == (1,) and tree.cut(0.5).classes == classes
            assert str(tree) == ("0" if size else "(no objects)")
            assert tree.to_newick() == newick and tree.to_linkage().shape == (0, 4)
            assert tree.to_relation().shape == (size, size)


def test_labelled_distances_are_read_by_label():
    frame = pd.DataFrame([[5, 0, 0.5], [4, 0.5, 0], [0, 5, 4]], list("abc"), list("cab"))
    tree = PartitionTree.from_distances(frame)
    assert tree.cut(classes=2).classes == [["a", "b"], ["c"]] and tree.levels == (1, 0.875, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PartitionTree([[1, 0.2], [0.3, 1]]), r"symmetric.*R\[1,0\]=0.3 > R\[0,1\]=0.2"),
        (lambda: PartitionTree([[1, 0.2]]), "square"),
        (lambda: PartitionTree([[0, 7], [7, 0]]), "from_distances"),
        (lambda: PartitionTree(FuzzyRelation([[1]], tnorm="product")), "t-norm product"),
        (lambda: PartitionTree([[1]], "ward"), "Euclidean"),
        (lambda: PartitionTree([[1]], "median"), "unknown linkage 'median'"),
        (lambda: PartitionTree([[1]]).cut(1.5), r"1.5.*\[0, 1\]"),
        (lambda: PartitionTree([[1]]).cut(0.5, classes=1), "one of"),
        (lambda: PartitionTree(np.eye(4)).cut(classes=2), "1 and 4"),
        (lambda: PartitionTree(np.eye(4)).cut(classes=9), "nearest count is 4"),
        (lambda: PartitionTree.from_samples([[1], [2]], "manhattan", "ward"), "Euclidean"),
        (lambda: PartitionTree.from_distances([1, 2]), "n\\(n - 1\\)/2"),
        (lambda: PartitionTree.from_distances([1, -2, 1]), r"\(0, 2\) is -2"),
        (lambda: PartitionTree.from_distances([[0, 1], [2, 0]]), "symmetric"),
        (lambda: PartitionTree.from_distances([[1, 0.5], [0.5, 1]]), "similarities"),
        (lambda: PartitionTree.from_linkage([[0, 1, 2, 2], [2, 3, 1, 3]]), "row 1.*inversion"),
        (lambda: PartitionTree.from_linkage([[0, 1, 1, 2], [0, 2, 2, 2]]), "twice"),
        (lambda: PartitionTree.from_linkage([[0, 5, 1, 2]]), "does not exist"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_reciprocal_relates_the_nearest_samples_fully():
    tree = PartitionTree.from_samples([[0], [1], [4], [4]], "reciprocal")
    assert tree.levels == (1, 1 / 3) and tree.cut(1).classes == [[0, 1], [2, 3]]


@pytest.mark.parametrize("spaced", [2020 + np.arange(1, 7) / 10, np.float32(np.arange(1, 7) / 10)])
def test_the_rounding_of_samples_splits_no_ties(spaced):
    points = spaced[:, None]
    trees = [PartitionTree.from_samples(points), PartitionTree(similarity(points))]
    trees.append(dynamic_clustering(points, "zscore", "gaussian").tree)
    assert [tree.counts for tree in trees] == [(6, 1)] * 3 and len(trees[0].cut(distance=0.1)) == 1


def test_distances_between_two_sets_are_refused():
    with pytest.raises(ValueError, match=r"different labels.*'b'.*'x'"):
        PartitionTree.from_distances(pd.DataFrame(1 - np.eye(2), list("ab"), list("ax")))


def test_the_layout_has_scipys_nodes_as_ranges_of_the_leaves():
    points = np.random.default_rng(0).normal(size=(25, 2))
    tree = PartitionTree.from_samples(points, linkage="average")
    layout, order = tree.layout(), tree.leaf_order
    for node in hierarchy.to_tree(hierarchy.linkage(points, "average"), rd=True)[1]:
        assert set(order[layout.starts[node.id] : layout.stops[node.id]]) == set(node.pre_order())
        assert layout.heights[node.id] == pytest.approx(node.dist)
        assert layout.levels[node.id] == pytest.approx(1 - tree.c * node.dist)
    left, right = layout.children.T
    assert (layout.stops[left] == layout.starts[right]).all()
