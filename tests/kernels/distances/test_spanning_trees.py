"""Every method for a spanning tree gives the ultrametric of SciPy's single linkage."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from fuzzyrel.kernels.distances import spanning_tree
from fuzzyrel.kernels.distances.metric import PairwiseMetric
from fuzzyrel.kernels.distances.totals import Total, absolute_gap
from fuzzyrel.kernels.graphs import spanning
from fuzzyrel.tuning import samples as tuning


def longest_links(tree):
    """Return the longest link between each two objects, in condensed form."""
    order, links = tree
    out = np.zeros((len(order), len(order)))
    for place in range(len(links)):
        out[order[place], order[place + 1 :]] = np.maximum.accumulate(links[place:])
    return squareform(out + out.T)


@pytest.mark.parametrize("per_corner", [0, 10**9], ids=["k-d tree", "all pairs"])
@pytest.mark.parametrize("steps", [5, 10**6])
def test_trees_of_samples(per_corner, steps, either_path, monkeypatch):
    monkeypatch.setattr(tuning, "SAMPLES_PER_CORNER", per_corner)
    table = np.random.default_rng(0).integers(steps, size=(601, 3)).astype(float)
    tree = spanning_tree.ultrametric(PairwiseMetric((Total(table, absolute_gap),)))
    assert_array_equal(longest_links(tree), cophenet(linkage(table, "single", "cityblock")))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("least", [False, True])
def test_prim_breaks_ties_alike_plain_and_compiled(dtype, least, on_numpy, request):
    entries = (np.random.default_rng(1).integers(0, 64, 780) / 64).astype(dtype)
    plain = spanning.dense_ultrametric(squareform(entries), least=least)
    request.getfixturevalue("on_kernels")
    compiled = spanning.dense_ultrametric(squareform(entries), least=least)
    assert_array_equal(plain.order, compiled.order)
    assert plain.links.tobytes() == compiled.links.tobytes()
    links, distances = (plain.links, entries) if least else (1 - plain.links, 1 - entries)
    assert_allclose(longest_links((plain.order, links)), cophenet(linkage(distances, "single")))


def test_boxes_enclose_the_groups_that_links_complete(either_path):
    rng = np.random.default_rng(2)
    order, links, points = rng.permutation(20), rng.permutation(19)[:12], rng.random((20, 2))
    group = np.arange(20)
    for link, low, high, size in zip(
        links, *spanning_tree.boxes(order, links, points), strict=True
    ):
        group[group == group[link + 1]] = group[link]
        members = points[order[group == group[link]]]
        assert size == len(members)
        assert_array_equal([low, high], [members.min(axis=0), members.max(axis=0)])
