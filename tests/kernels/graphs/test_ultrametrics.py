"""Rows, single degrees and images of an ultrametric, against its matrix."""

import numpy as np
import pytest

from fuzzyrel.kernels.graphs import ultrametrics
from fuzzyrel.kernels.graphs.spanning import Ultrametric
from tests import definitions


@pytest.mark.parametrize("size", [2, 3, 7, 8, 9, 33])
def test_each_way_of_reading_gives_the_weakest_link(size, either_path):
    order = np.random.default_rng(size).permutation(size)
    links, places = definitions.matrix("two_digit", (1, size - 1), size)[0], np.argsort(order)
    ultrametric, apart = Ultrametric(order, links), ~np.eye(size, dtype=bool)
    expected = np.array(
        [[min(links[min(p, q) : max(p, q)], default=1) for q in places] for p in places]
    )
    assert (ultrametrics.rows(ultrametric, places) == expected)[apart].all()

    tree, xs, ys = ultrametrics.minimum_tree(links), places.repeat(size), np.tile(places, size)
    assert (ultrametrics.weakest_links(tree, xs, ys) == expected.ravel()).all()

    a = definitions.matrix("uniform", (5, size))
    found = ultrametrics.compose(a, ultrametric, np.ones(size))
    assert (found == definitions.compose(a, expected)).all()
