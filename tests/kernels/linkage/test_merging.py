"""The nodes and centres of a tree are those of its classes, taken one by one."""

import numpy as np
import pytest

from fuzzyrel.kernels.linkage import merging


def test_nodes_and_centres(either_path):
    rng = np.random.default_rng(0)
    order, links, points = rng.permutation(30), rng.permutation(29), rng.random((30, 2))
    nodes = merging.nodes(order, links)
    means, rises = merging.centres(nodes, points)
    members, squares = [[i] for i in range(30)], [0] * 30
    for t, (left, right) in enumerate(nodes.children):
        assert (members[left][-1], members[right][0]) == (order[links[t]], order[links[t] + 1])
        members.append(members[left] + members[right])
        own, node = points[members[-1]], 30 + t
        squares.append(((own - own.mean(axis=0)) ** 2).sum())
        assert order[nodes.starts[node] : nodes.stops[node]].tolist() == members[-1]
        assert nodes.firsts[node] == min(members[-1])
        assert means[node] == pytest.approx(own.mean(axis=0))
        assert rises[t] == pytest.approx(squares[-1] - squares[left] - squares[right])
    assert len(members[-1]) == 30
