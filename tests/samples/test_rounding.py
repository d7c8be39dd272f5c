"""Rounding error in samples and distances is forgiven everywhere, and nothing larger is."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from fuzzyrel import PartitionTree, dynamic_clustering, similarity, standardize
from fuzzyrel.samples.measures import SIMILARITIES
from fuzzyrel.samples.reading import Space, read_samples
from fuzzyrel.samples.standardization import STANDARDIZATIONS


def column(values, dtype=None):
    return np.array(values, dtype)[:, None]


def pairs_of(relation):
    return {(x, y) for x, y, _ in relation.pairs()}


@pytest.mark.parametrize("size", [500, 600, 5000])
def test_a_column_that_rarely_varies_has_one_level_for_equal_gaps(size):
    years = np.full((size, 1), 2020.1)
    years[[1, 3, 5], 0] = 2020.2, 2020.3, 2020.4
    assert PartitionTree.from_samples(years).levels == pytest.approx((1, 2 / 3))


@pytest.mark.parametrize("step", [0.1, 1 / 3, 1 / 60])
@pytest.mark.parametrize(
    ("offset", "dtype"),
    [(0, "f8"), (1.6e9, "f8"), (-3e12, "f8"), (0, "f4"), (2000, "f4"), (20_000, "f4")],
)
def test_equal_gaps_tie_and_a_double_gap_does_not(step, offset, dtype):
    points = column(offset + step * np.delete(np.arange(41), 12), dtype)
    tree = PartitionTree.from_samples(points)
    assert tree.counts == (40, 2, 1) and len(tree.cut(distance=step)) == 2
    assert PartitionTree.from_samples(sparse.csr_array(points)).counts == (40, 2, 1)
    for method in ("range", "zscore", "max", "mean", "center", "none"):
        assert dynamic_clustering(points, method, "gaussian").tree.counts == (40, 2, 1)


@pytest.mark.parametrize("huge", [1e15 + 0.5, -1e20, 9.96921e36])
def test_one_huge_value_hides_no_difference_between_small_ones(huge):
    tree = PartitionTree.from_samples(column([0.1, 0.2, 0.3, 0.4001, 0.6, huge]))
    assert tree.counts == (6, 4, 3, 2, 1) and len(tree.cut(distance=0.1)) == 4


def test_samples_that_differ_by_rounding_error_are_alike():
    points = column([0.3, 0.1 + 0.2, 0.5, 0.9])
    assert PartitionTree.from_samples(points).counts == (3, 2, 1)
    assert similarity(points, "reciprocal")[2, 3] == pytest.approx(0.5)
    rows = [[0.3, 0.1 + 0.2, 0.3], [0.3, 0.3, 0.3], [0, 1, 0]]
    assert pairs_of(similarity(rows, "abs_correlation")) == {(0, 1), (1, 0), (0, 0), (1, 1), (2, 2)}


TICKS, START = [0, 1, 3, 10, 30], 1_650_000_000_000_000_123
STAMPS = [START + tick for tick in TICKS]


@pytest.mark.parametrize(
    "table",
    [
        column(STAMPS),
        -column(STAMPS),
        column([2**64 - 1 - tick for tick in TICKS], np.uint64),
        column(STAMPS, "datetime64[ns]"),
        sparse.csr_array(column(STAMPS)),
        [[10**40 + tick] for tick in TICKS],
        [[Decimal(stamp) + Decimal("0.5")] for stamp in STAMPS],
        [[stamp, 0.5] for stamp in STAMPS],
        [{"at": stamp, "x": 0.5} for stamp in STAMPS],
        pd.DataFrame({"at": STAMPS, "x": 0.5}),
        pd.DataFrame({"at": pd.to_datetime(STAMPS, utc=True), "x": 0.5}),
        pd.DataFrame({"at": pd.array(STAMPS, "Int64")}),
        pl.DataFrame({"at": STAMPS, "x": np.float32([0.1] * 5)}),
        pa.table({"at": STAMPS, "x": [0.5] * 5}),
    ],
    ids=lambda table: type(table).__name__,
)
def test_large_integers_keep_their_differences(table):
    assert PartitionTree.from_samples(table).to_linkage()[:, 2].tolist() == [1, 2, 7, 20]
    assert similarity(table)[0, 3] == pytest.approx(2 / 3)
    assert np.ptp(Space.of(read_samples(table)).points[:, 0]) == 30
    for method in ("range", "zscore", "max", "mean", "center", "none"):
        heights = dynamic_clustering(table, method).tree.to_linkage()[:, 2]
        assert heights / heights[0] == pytest.approx([1, 2, 7, 20])


def test_large_integers_under_logarithms_and_in_other_units_of_time():
    heights = dynamic_clustering(column(STAMPS), "log").tree.to_linkage()[:, 2]
    assert heights * START == pytest.approx([1, 2, 7, 20])
    assert standardize(column(STAMPS))[:, 0] == pytest.approx(np.array(TICKS) / 30)
    days = column(["1400-01-01", "1400-01-03"], "datetime64[D]")
    assert PartitionTree.from_samples(days).to_linkage()[0, 2] == 2 * 86_400e9
    with pytest.raises(ValueError, match="row 1, column 'at' is NaT"):
        similarity(pd.DataFrame({"at": pd.to_datetime(["2020-01-01", None])}))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("size", [1, 7e-30, 3e25])
def test_a_column_of_rounding_error_is_constant(dtype, size):
    clean = np.array([[1, size], [2, size], [20, size], [21, size]], dtype)
    dusty = clean.copy()
    dusty[1::2, 1] = np.nextafter(clean[1::2, 1], 0)
    for method in STANDARDIZATIONS:
        assert np.ptp(standardize(dusty, method)[:, 1]) == 0
    assert similarity(dusty, "exponential") == similarity(clean, "exponential")
    assert np.asarray(similarity(dusty[:, 1:])).min() == 1
    assert dynamic_clustering(dusty).best.classes == [[0, 1], [2, 3]]


@pytest.mark.parametrize(
    "values",
    [[1.6e9, 1.6e9 + 0.001], [1e-300, 2e-300], [4e15, 4e15 + 1], np.float32([999.998, 999.999])],
)
def test_a_column_that_really_varies_a_little_is_not_constant(values):
    assert standardize(column(values)).tolist() == [[0], [1]]


@pytest.mark.parametrize("method", SIMILARITIES)
@pytest.mark.parametrize(("offset", "dtype"), [(0, "f4"), (3000, "f4"), (1e7, "f8")])
def test_a_threshold_keeps_the_pairs_of_the_cut(method, offset, dtype):
    table = (offset + np.random.default_rng(0).integers(0, 7, (14, 3)) / 3).astype(dtype)
    relation = similarity(table, method)
    for level in [0.5, np.float32(0.7), 1, *relation.levels[1::9]]:
        assert pairs_of(similarity(table, method, threshold=level)) == pairs_of(relation.cut(level))


@pytest.mark.parametrize(
    "method", ["euclidean", "gaussian", "exp_manhattan", "reciprocal", "cosine"]
)
@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_the_cuts_of_a_trees_relation_are_its_partitions(method, linkage, dtype):
    spread = np.random.default_rng(1).random((12, 2))
    for table in (spread * 2000, spread * 1e-7, np.vstack([spread, [1e15, 0]]), spread + 5000):
        tree = PartitionTree.from_samples(table.astype(dtype), method, linkage)
        relation = tree.to_relation()
        assert [tree.cut(level) for level in tree.levels] == list(tree)
        for level in [*tree.levels, 1 - 3e-12, 0.5, 1e-300]:
            assert relation.cut(level) == tree.cut(level).to_relation()


def test_the_closure_gives_the_best_classes_where_degrees_underflow():
    found = dynamic_clustering(column([0, 40, 90, 3000, 3060, 8000, 8070]), "none", "gaussian")
    assert found.best.sizes == (3, 2, 2)
    assert found.closure.cut(found.best.level) == found.best.to_relation()


def test_the_closure_of_the_similarity_has_all_merges_that_tie():
    found = dynamic_clustering(column(1e9 + np.array([0, 1, 2, 3, 9, 10]) / 3), "none", "gaussian")
    assert found.relation.closure().cut(found.best.level) == found.best.to_relation()


DISTANCES = squareform(pdist(column([0, 0, 0.2, 0.7, 1.5])))


@pytest.mark.parametrize("linkage", ["single", "average", "ward"])
@pytest.mark.parametrize(("place", "dust"), [((2, 2), -2e-16), ((0, 1), -2e-16), ((3, 2), 1e-10)])
def test_rounding_error_in_distances_is_forgiven(linkage, place, dust):
    dusty = DISTANCES.copy()
    dusty[place] += dust
    trees = [PartitionTree.from_distances(each, linkage) for each in (dusty, DISTANCES)]
    assert list(trees[0]) == list(trees[1]) and dusty[place] == DISTANCES[place] + dust


@pytest.mark.parametrize(
    ("faulty", "remedy"),
    [
        (DISTANCES + np.triu(DISTANCES) * 1e-5, "(d + d.T) / 2"),
        (squareform([1, 1e9, 1, 1e9, 1, 1e9]) + np.eye(4, k=1) * [0, 1, 0, 0], "(d + d.T) / 2"),
        (np.tril(DISTANCES), "d + d.T"),
        (DISTANCES - 1e-4 * (DISTANCES == 0), "np.maximum(d, 0)"),
        (DISTANCES + 0.01 * np.eye(5), "d * (1 - np.eye(len(d)))"),
    ],
)
def test_larger_faults_in_distances_get_a_remedy_that_works(faulty, remedy):
    for d in (faulty, pd.DataFrame(faulty)):
        with pytest.raises(ValueError, match="the distance at") as error:
            PartitionTree.from_distances(d)
        assert remedy in str(error.value)
        assert PartitionTree.from_distances(eval(remedy)).counts[-1] == 1


@pytest.mark.parametrize(("unreachable", "dtype"), [(999_999, "f4"), (1e12, "f8"), (1e300, "f8")])
@pytest.mark.parametrize("size", [4, 30])
def test_huge_distances_excuse_no_fault_in_small_ones(unreachable, dtype, size):
    d = (unreachable * (1 - np.eye(size))).astype(dtype)
    d[2, 3] = d[3, 2] = 0.2
    d[0, 1], d[1, 0] = 0.1, 0.4
    with pytest.raises(ValueError, match="distances are symmetric"):
        PartitionTree.from_distances(d)
    d[0, 1] = d[1, 0] = -0.3
    with pytest.raises(ValueError, match="not negative"):
        PartitionTree.from_distances(d)
    with pytest.raises(ValueError, match="height that is negative"):
        PartitionTree.from_linkage(np.array([[0, 1, -0.3, 2], [2, 3, unreachable, 3]], dtype))


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_parallel_rows_are_at_a_cosine_distance_of_zero(linkage, dtype):
    rows = np.random.default_rng(0).random((12, 5))
    rows = np.vstack([rows, 3 * rows, 7 * rows]).astype(dtype)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    d = 1 - rows @ rows.T
    assert d[:12, 12:24].diagonal().max() > 0
    tree = PartitionTree.from_distances(d, linkage)
    assert tree.cut(1).classes == [[i, i + 12, i + 24] for i in range(12)]


@pytest.mark.parametrize("d", [[1e-16, 3e-16, 1], [2.0**-52, 2.0**-51, 2.0**-50]])
def test_distances_that_are_really_tiny_stay_apart(d):
    assert PartitionTree.from_distances(d).to_linkage()[:, 2].tolist() == d[:2]


@pytest.mark.parametrize("offset", [0, 1e6, 1.7e9])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_earlier_of_two_equally_near_neighbours_is_kept_at_any_offset(offset, form):
    near = similarity(form(column(offset + np.arange(40) / 3)), neighbors=1)
    assert pairs_of(near) == {(x, y) for x in range(40) for y in range(40) if abs(x - y) <= 1}


def test_rounding_error_in_a_users_function_is_forgiven():
    def dusty(x, y):
        return {1: 1.0000000000000002, 2: -1e-17, 3: np.float32(1.0000001)}[(x + y).item()]

    assert similarity(column([0, 1, 2]), dusty) == [[1, 1, 0], [1, 1, 1], [0, 1, 1]]
