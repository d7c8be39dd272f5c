"""Sparse relations and Dask."""

import operator
from functools import partial

import dask.array
import graphblas
import numpy as np
from distributed import Client, LocalCluster
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree

from fuzzyrel import FuzzyRelation, PartitionTree
from tests.benchmarks.harness import Job, Peer
from tests.benchmarks.inputs import close, degrees, network, relations, same


def by_graphblas(matrix):
    product = matrix.mxm(matrix, graphblas.semiring.max_min).new()
    product.wait()
    return product


def same_pairs(ours, theirs):
    assert not (ours.to_sparse() != graphblas.io.to_scipy_sparse(theirs)).nnz


def closed_and_cut(relation):
    closure = relation.closure()
    tree = PartitionTree(closure)
    tree.cut(0.5)
    return tree


def symmetric_network(size=1_000_000, pairs=5_000_000):
    matrix = network(size, pairs)
    return matrix.maximum(matrix.T)


def beyond_memory(size=12_000):
    """Two operands and a result of 1.15 GB each, on two workers of 0.9 GB."""
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        memory_limit="900MB",
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=50,
    )
    with cluster, Client(cluster):
        a, b = (
            dask.array.random.default_rng(seed).random((size, size), chunks=2000) for seed in (0, 1)
        )
        assert 0.9 < (FuzzyRelation(a) @ FuzzyRelation(b)).to_dask().min().compute() < 1


def jobs():
    for name, matrix in (
        ("200,000 with 10 pairs each", network(200_000, 2_000_000)),
        ("200,000 with hubs", network(200_000, 1_000_000, hubs=True)),
    ):
        peer = Peer(
            "python-graphblas", partial(by_graphblas, graphblas.io.from_scipy_sparse(matrix)), 2
        )
        yield Job(
            f"sparse `R @ S`, {name}",
            operator.matmul,
            (peer,),
            relations(matrix, matrix),
            same_pairs,
        )

    matrix = symmetric_network()
    lengths = sparse.triu(matrix, 1, format="csr")
    lengths.data = 2 - lengths.data

    def check(tree, spanning):
        close(np.sort(1 + tree.to_linkage()[: spanning.nnz, 2]), np.sort(spanning.data))

    peer = Peer("SciPy `minimum_spanning_tree`", partial(minimum_spanning_tree, lengths), 1)
    yield Job(
        "closure, tree and a cut, 1,000,000 with 5,000,000 pairs",
        closed_and_cut,
        (peer,),
        relations(matrix),
        check,
    )

    for size, chunk in ((2000, 2000), (6000, 2000), (4000, 1000)):
        a, b = degrees("uniform", size), degrees("uniform", size, 1)
        lazy = [dask.array.from_array(each, chunk, name=False) for each in (a, b)]
        peer = Peer(
            "in memory", lambda a=a, b=b: np.asarray(FuzzyRelation(a) @ FuzzyRelation(b)), 0.5
        )
        yield Job(
            f"Dask `R @ S` to an array, {size:,} in chunks of {chunk:,}",
            lambda r, s: np.asarray(r @ s),
            (peer,),
            relations(*lazy),
            same,
        )
    yield Job("Dask `R @ S`, 12,000: 3.5 GB on two workers of 0.9 GB", beyond_memory, once=True)
