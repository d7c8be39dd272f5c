from fractions import Fraction
from typing import assert_type

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

import fuzzyrel
from fuzzyrel import FuzzyRelation, Partition, PartitionTree, Table, dynamic_clustering, plot


def balance(samples: Table, partition: Partition) -> float:
    return min(partition.sizes)


def trees(R: FuzzyRelation, table: Table) -> None:
    tree = PartitionTree(R, "average")
    assert_type(PartitionTree([[1, 0.5], [0.5, 1]]).levels, tuple[float, ...])
    assert_type(PartitionTree.from_samples(np.eye(3), lambda x, y: 0.5), PartitionTree)
    assert_type(PartitionTree.from_distances([1, 4, 3], labels="abc").c, float | None)
    assert_type(PartitionTree.from_linkage(tree.to_linkage()).to_relation(), FuzzyRelation)
    assert_type(tree.cut(Fraction(1, 3)).level, float | None)
    assert_type(tree.best(table, balance).reason, str)
    assert_type(tree.root.children[0].level, float)
    assert_type(tree.scores(table).xie_beni, NDArray[np.float64])
    assert_type(dynamic_clustering(table, by="silhouette").best, Partition)
    assert_type(Partition(np.arange(3), ["a", "b", "c"]).class_of("a"), int)
    assert_type(plot.dendrogram(tree, 0.5), Axes)
    assert_type(plot.heatmap(dynamic_clustering([[0], [1.5]])), Axes)

    print(tree.scores(table).f_statstic)  # type: ignore[attr-defined]
    tree.cut(classes=2.5)  # type: ignore[arg-type]
    plot.dendrogram(R)  # type: ignore[arg-type]


def centres(table: Table) -> None:
    result = fuzzyrel.kmeans(table, 2, init=[[0], [1]], seed=np.random.default_rng())
    assert_type(result.centers, NDArray[np.float64])
    assert_type((result.sse, result.cost, result.converged), tuple[float, float, bool])
    assert_type(fuzzyrel.fuzzy_cmeans(table, 2).memberships, FuzzyRelation)
    assert_type(fuzzyrel.fuzzy_cmeans(table, 2).xie_beni, float)
    assert_type(fuzzyrel.elbow(table, range(2, 6)).results[3].partition, Partition)
    assert_type(plot.scatter(table, result, columns=["x", "y"]), Axes)

    print(result.centres)  # type: ignore[attr-defined]
    fuzzyrel.kmeans("table.csv", "two")  # type: ignore[arg-type]
    plot.elbow(result)  # type: ignore[arg-type]


def stable_classes(R: fuzzyrel.FuzzyRelation) -> None:
    tree = fuzzyrel.PartitionTree(fuzzyrel.mutual_reachability(R, 5))
    assert_type(tree.stable().compare(["a", "b"]), float)
    assert_type(tree.cophenetic(R), float)
