"""Samples and distances give one answer in whatever form they come, in the memory that it needs."""

import tracemalloc

import dask.array
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from fuzzyrel import PartitionTree, similarity, standardize
from fuzzyrel.samples import neighbours
from fuzzyrel.samples.measures import SIMILARITIES


def peak_bytes(call):
    tracemalloc.start()
    try:
        return call(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def mostly_zeros(method):
    """With rows of zeros, duplicates, rows that nearly cancel, and negatives if allowed."""
    rng = np.random.default_rng(0)
    table = rng.normal(size=(40, 9)) * (rng.random((40, 9)) < 0.3)
    table[:2], table[2:7], table[7] = 0, table[8], table[9] * (1 + 1e-7)
    return abs(table) if SIMILARITIES[method].if_negative else table


@pytest.mark.parametrize("method", SIMILARITIES)
def test_sparse_and_lazy_samples_give_what_dense_ones_do(method):
    table = mostly_zeros(method)
    held, lazy = sparse.coo_matrix(table), dask.array.from_array(table, (17, 4))
    for options in ({}, {"neighbors": 2}, {"threshold": 0.6}):
        expected = similarity(table, method, **options)
        assert similarity(held, method, **options) == expected
        assert similarity(lazy, method, **options) == expected
    for linkage in ("single", "average"):
        trees = [PartitionTree.from_samples(each, method, linkage) for each in (held, table)]
        assert list(trees[0]) == list(trees[1])


@pytest.mark.parametrize("method", ["euclidean", "manhattan", "cosine", "max_min"])
def test_sparse_samples_are_not_filled_in(method):
    rng = np.random.default_rng(0)
    places = np.repeat(np.arange(300), 5), rng.integers(100_000, size=1500)
    table = sparse.csr_array((rng.random(1500), places), shape=(300, 100_000))
    for call in (
        lambda: similarity(table, method, neighbors=3),
        lambda: PartitionTree.from_samples(table, method),
    ):
        assert peak_bytes(call)[1] < 300 * 100_000 * 8 / 8


def test_filling_in_sparse_samples_goes_through_the_memory_guard():
    table = sparse.eye_array(2_000_000, format="csr")
    with pytest.raises(MemoryError, match="filling in the zeros"):
        standardize(table)


def test_a_bad_entry_of_sparse_samples_is_named():
    with pytest.raises(ValueError, match="row 1, column 2 is nan"):
        similarity(sparse.csc_array([[0, 1, 0], [0, 0, np.nan]]))
    with pytest.raises(ValueError, match="row 1, column 0 is -2"):
        similarity(sparse.csc_array([[0, 1], [-2, 0]]), "cosine")


def test_neighbours_among_many_duplicates_are_the_earliest():
    table = np.random.default_rng(0).integers(0, 2, (50_000, 2))
    matrix, kinds = similarity(table, neighbors=3).to_sparse(), table @ [1, 2]
    earliest = np.flatnonzero(kinds == kinds[-1])[:3].tolist()
    assert matrix[[-1]].indices.tolist() == [*earliest, 49_999] and matrix.nnz < 7 * 50_000


@pytest.mark.parametrize("method", ["euclidean", "cosine"])
def test_a_threshold_counts_its_pairs_before_it_keeps_them(method, monkeypatch):
    table = np.random.default_rng(0).random((3000, 2))
    table[-100:] = table[-1]
    asked = []
    monkeypatch.setattr(neighbours, "require_memory", lambda size, *_: asked.append(size))
    pairs = (similarity(table, method, threshold=1).to_sparse().nnz - 3000) / 2
    assert pairs >= 4950 and max(asked) / neighbours.PAIR_BYTES == pytest.approx(pairs, abs=10)


def test_a_threshold_that_keeps_too_many_pairs_is_refused():
    with pytest.raises(MemoryError, match="raise the threshold"):
        similarity(np.arange(1_000_000)[:, None] % 2, threshold=0.9)


@pytest.mark.parametrize("method", ["euclidean", lambda x, y: 1 / (1 + abs(x - y).sum())])
def test_results_do_not_change_with_the_samples(method):
    table = np.random.default_rng(0).random((20, 2))
    expected, tree = similarity(table.copy(), method), PartitionTree.from_samples(table, method)
    lazy = similarity(
        dask.array.from_delayed(dask.delayed(lambda: table)(), (20, 2), float), method
    )
    table[:] = 0
    assert lazy == expected and list(tree) == list(PartitionTree(expected))


@pytest.mark.parametrize(
    "call",
    [
        similarity,
        lambda table, f: similarity(table, f, neighbors=2),
        lambda table, f: similarity(table, f, threshold=0.9),
        PartitionTree.from_samples,
    ],
)
def test_a_users_function_must_be_symmetric_on_every_pair(call):
    def f(x, y):
        return 0.25 if (x.item(), y.item()) == (28, 17) else 0.5

    table = np.arange(30)[:, None]
    with pytest.raises(ValueError, match=r"0.5 for the samples \(17, 28\) and 0.25"):
        call(table, f)
    call(table, lambda x, y: (f(x, y) + f(y, x)) / 2)


def test_a_users_function_keeps_the_earliest_of_equally_near_neighbours():
    table = np.arange(12)[:, None] / 10
    near = similarity(table, lambda x, y: 1 - abs(x - y).item() / 2, neighbors=3)
    assert near == similarity(table, c=0.5, neighbors=3)


POINTS = np.array([[0.0], [1], [5], [7]])
SQUARE, NAMES = squareform(pdist(POINTS)), list("abcd")


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(SQUARE, NAMES, NAMES),
        pd.DataFrame(SQUARE, NAMES, NAMES)[list("cadb")],
        pd.DataFrame(SQUARE, columns=NAMES),
        pl.DataFrame(SQUARE, NAMES),
        pa.table(dict(zip(NAMES, SQUARE, strict=True))),
        xarray.DataArray(SQUARE, {"x": NAMES, "y": NAMES}).sel(y=list("dbca")),
    ],
    ids=lambda frame: type(frame).__module__,
)
def test_frames_of_distances_are_read_by_label(frame):
    assert PartitionTree.from_distances(frame).cut(classes=3).classes == [["a", "b"], ["c"], ["d"]]
    reordered = PartitionTree.from_distances(frame, labels=list("dacb"))
    assert reordered.cut(classes=3).classes == [["d"], ["a", "b"], ["c"]]
    renamed = PartitionTree.from_distances(frame, labels=list("wxyz"))
    assert renamed.cut(classes=3).classes == [["w", "x"], ["y"], ["z"]]


def test_shuffled_rows_of_distances_meet_their_numbered_columns():
    frame = pd.DataFrame(SQUARE).iloc[[2, 0, 3, 1]]
    for each in (frame, frame.T):
        classes = PartitionTree.from_distances(each).cut(classes=3).classes
        assert sorted(map(sorted, classes)) == [[0, 1], [2], [3]]


@pytest.mark.parametrize(
    "build",
    [
        lambda: PartitionTree.from_samples(POINTS),
        lambda: PartitionTree.from_distances(SQUARE),
        lambda: PartitionTree.from_distances(pdist(POINTS)),
        lambda: PartitionTree.from_linkage(hierarchy.linkage(POINTS)),
        lambda: PartitionTree.from_linkage(pl.DataFrame(hierarchy.linkage(POINTS))),
        lambda: PartitionTree(1 - SQUARE / 10),
    ],
)
def test_a_tree_of_bare_input_meets_samples_by_position(build):
    scores = build().scores(pd.DataFrame(POINTS, [2, 0, 3, 1]))
    assert scores.sse == pytest.approx([0, 0.5, 2.5, 32.75])
