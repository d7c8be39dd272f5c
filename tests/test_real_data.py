"""Answers that were published, or recomputed apart from this library, for real data."""

import csv

import numpy as np
import pytest

from fuzzyrel import (
    FuzzyRelation,
    PartitionTree,
    backbone,
    dynamic_clustering,
    read_relation,
    read_table,
)
from tests import shared


@pytest.fixture(scope="module")
def albany():
    return read_relation(shared.path("data/albany_commuting.csv"), symmetric=True)


def test_us_airports():
    closure = read_relation(shared.path("data/us_airports.csv"), weights="max").closure()
    degrees = np.asarray(closure)
    assert np.count_nonzero(degrees) == 538_737 and np.count_nonzero(degrees.diagonal()) == 730
    assert [len(list(closure.cut(level).pairs())) for level in (0.1, 0.5)] == [10_302, 225]
    passengers = {("BGR", "LAX"): 4953, ("LAX", "BGR"): 4593, ("JFK", "JFK"): 127_256}
    assert all(closure[pair] == count / 142_839 for pair, count in passengers.items())


def test_albany_tree(albany):
    tree = PartitionTree(albany)
    assert tree.counts == tuple(range(127, 0, -1))
    assert set(tree.levels[1:]) == set(backbone(albany).levels)
    assert tree.to_relation() == albany.closure().reflexive_closure()


def test_albany_backbones(albany, either_path):
    counts = {"min": 126, "hamacher": 388, "product": 4615, "lukasiewicz": 4622}
    edges = {t: {frozenset(pair[:2]) for pair in backbone(albany, t).pairs()} for t in counts}
    assert {t: len(found) for t, found in edges.items()} == counts
    with shared.path("data/albany_metric_backbone.csv").open(newline="") as lines:
        assert edges["hamacher"] == set(map(frozenset, list(csv.reader(lines))[1:]))


def test_rainfall_stations():
    stations = np.loadtxt(shared.path("data/rainfall_stations.txt"))
    mean, sd = stations.mean(axis=0), stations.std(axis=0, ddof=1)
    closeness = np.exp(-(((mean[:, None] - mean) / (sd[:, None] + sd)) ** 2))
    classes = PartitionTree(FuzzyRelation(closeness, range(1, 13))).cut(0.998).classes
    assert classes == [[1, 5], [2, 3, 6, 8, 9, 10, 11], [4, 7], [12]]


@pytest.mark.parametrize(
    ("name", "sheet", "counts", "least"),
    [
        ("taiwan_village_income.csv", None, {0.9: 3, 0.95: 17, 0.98: 83, 0.995: 1096}, 0.769219),
        ("wine_grapes.xls", "酿酒红葡萄", {0.8: 3, 0.85: 18}, 0.770327),
        ("wine_grapes.xls", "酿酒白葡萄", {0.8: 11, 0.85: 26}, 0.734347),
        ("us_arrests.xlsx", None, {0.85: 2, 0.88: 10, 0.9: 15}, 0.807929),
    ],
)
def test_tables(name, sheet, counts, least):
    table = read_table(shared.path(f"data/{name}"), sheet=sheet)
    tree = dynamic_clustering(table, similarity="manhattan").tree
    assert {level: len(tree.cut(level)) for level in counts} == counts
    assert tree.levels[-1] == pytest.approx(least, abs=1e-6)
