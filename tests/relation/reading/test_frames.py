"""Labels survive every kind of frame, and bare arrays match by position."""

import operator

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

from fuzzyrel import (
    FuzzyRelation,
    FuzzySet,
    PartitionTree,
    kmeans,
    left_residual,
    right_residual,
    similarity,
    solve,
    standardize,
    subproduct,
    superproduct,
)
from fuzzyrel.degrees import as_written
from tests import definitions

FRAMES = {
    "pandas": pd.DataFrame,
    "pandas on arrow": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
    "nullable pandas": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.table,
    "record batch": pa.record_batch,
}
every_frame = pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
SHUFFLED = FuzzyRelation.from_pairs([(2, 0, 0.5), (0, 1, 0.7), (1, 2, 0.2), (2, 2, 0.9)])
MATRIX = np.array([[0.1, 0.9, 0.4], [0.6, 0.3, 1], [0.8, 0, 0.5]])


@pytest.mark.parametrize("bare", [np.array, np.ndarray.tolist, da.from_array, xr.DataArray])
def test_a_bare_array_matches_by_position(bare):
    own = np.asarray(SHUFFLED)
    assert SHUFFLED.labels == (2, 0, 1) and SHUFFLED == bare(own)
    union, composed = SHUFFLED | bare(MATRIX), SHUFFLED @ bare(MATRIX)
    assert union.labels == composed.labels == (2, 0, 1)
    assert np.array_equal(union, np.maximum(own, MATRIX))
    assert np.array_equal(composed, definitions.compose(own, MATRIX))


@pytest.mark.parametrize(
    "function",
    [
        subproduct,
        superproduct,
        left_residual,
        right_residual,
        lambda a, b: solve(a, b).greatest,
        lambda a, b: next(solve(a, FuzzyRelation(a) @ np.asarray(b)).minimal()),
    ],
)
def test_the_calculus_matches_bare_arrays_by_position(function):
    own = np.asarray(SHUFFLED)
    named = FuzzyRelation(own, list("xyz"))
    assert np.array_equal(function(SHUFFLED, MATRIX), function(named, MATRIX))
    assert np.array_equal(function(MATRIX, SHUFFLED), function(MATRIX, named))


def test_a_bare_list_matches_a_set_by_position():
    members = FuzzySet({2: 0.9, 0: 0.1, 1: 0.4})
    assert members == [0.9, 0.1, 0.4] and members == pl.Series([0.9, 0.1, 0.4])
    assert [0.9, 0.1, 0.4] @ SHUFFLED == members @ SHUFFLED
    assert members == pd.Series([0.1, 0.4, 0.9]) == FuzzySet([0.1, 0.4, 0.9])


def test_a_result_numbers_the_axis_of_a_bare_array():
    result = SHUFFLED @ MATRIX[:, :2]
    assert result.columns == (0, 1) and result == result.restrict(result.rows, [1, 0])


def test_bare_samples_match_a_tree_by_position():
    frame = pd.DataFrame({"x": [0.0, 1, 2, 50, 51, 53, 100, 104]}).sample(frac=1, random_state=1)
    expected = {frozenset([0, 1, 2]), frozenset([3, 4, 5]), frozenset([6, 7])}
    tree = PartitionTree.from_samples(frame)
    for samples in (frame, frame.to_numpy(), frame.sort_index(), pl.from_pandas(frame)):
        assert set(map(frozenset, tree.best(samples, max_classes=3))) == expected
    bare = PartitionTree.from_samples(frame.to_numpy())
    assert np.array_equal(bare.scores(frame).sse, tree.scores(frame).sse)


@every_frame
def test_three_pairs_in_a_frame_are_its_rows(frame):
    table = frame({"x": [1, 2, 3], "y": [2, 3, 4], "trips": [10, 20, 40]})
    assert list(FuzzyRelation.from_weights(table).pairs()) == [(1, 2, 0.25), (2, 3, 0.5), (3, 4, 1)]
    turned = frame({"weight": [0.5], "Target": ["b"], "Source": ["a"]})
    assert list(FuzzyRelation.from_pairs(turned).pairs()) == [("a", "b", 0.5)]


@every_frame
def test_the_columns_of_a_frame_are_matched_by_name(frame):
    relation = FuzzyRelation([[0.1, 0.2], [0.3, 0.4]], rows=["p", "q"], columns=["a", "b"])
    table = frame({"b": [0.2, 0.4], "a": [0.1, 0.3]})
    assert FuzzyRelation(table).columns == ("b", "a") and relation == table


@every_frame
@pytest.mark.parametrize("other", [np.float32([0.1, 0.7]), np.array([0.1, 0.7]), np.array([0, 1])])
def test_float32_in_a_frame_keeps_its_decimals(frame, other):
    relation = FuzzyRelation(frame({"a": np.float32([0.7, 0.3]), "b": other}))
    assert np.asarray(relation.cut(0.7)).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "series",
    [
        pd.Series([0.7, 0.3], dtype="Float32"),
        pd.Series([0.7, 0.3], dtype="float32[pyarrow]"),
        pd.Series([0.7, 0.3]).astype(pd.SparseDtype("float32", 0)),
        pl.Series([0.7, 0.3], dtype=pl.Float32),
        pa.array([0.7, 0.3], pa.float32()),
        pa.chunked_array([[0.7], [0.3]], pa.float32()),
    ],
)
def test_float32_in_a_series_keeps_its_decimals(series):
    assert np.asarray(FuzzySet(series).cut(0.7)).tolist() == [1, 0]


def test_float32_is_read_as_the_decimal_that_it_prints_as():
    random = np.random.default_rng(0)
    values = random.normal(size=20_000) * 10.0 ** random.integers(-30, 30, 20_000)
    values = np.float32([*values, *np.round(random.random(5000), 3), 0, np.inf, 1e-3, 10])
    assert np.array_equal(as_written(values), [float(str(value)) for value in values])


@every_frame
def test_a_missing_value_is_named_by_its_column(frame):
    with pytest.raises((TypeError, ValueError), match=r"\(1, b\).*fill missing"):
        FuzzyRelation(frame({"a": [0.1, 0.2], "b": [0.5, None]}))


@every_frame
def test_samples_come_from_every_frame(frame):
    table = frame({"x": [0, 1, 4], "y": [2.0, 2.5, 6.0]})
    assert similarity(table) == similarity([[0, 2], [1, 2.5], [4, 6]])
    scaled = standardize(table)
    assert np.array(scaled["y"]).tolist() == [0, 0.125, 1]


def test_xarray_keeps_its_labels_and_its_storage():
    array = xr.DataArray(MATRIX, {"x": list("abc"), "y": list("cab")})
    relation = FuzzyRelation(array)
    assert relation.storage == "dense" and relation["a", "c"] == 0.1
    lazy = FuzzyRelation(array.chunk(2))
    assert lazy.storage == "dask" and lazy == relation
    assert FuzzySet(array.sel(x="b"))["a"] == 0.3
    assert similarity(array).labels == ("a", "b", "c")
    assert standardize(array).sel(x="c", y="c") == 1


def test_a_list_of_sets_is_aligned_by_label():
    rows = [FuzzySet({"a": 0.1, "b": 0.9}), FuzzySet({"b": 0.2, "a": 0.7})]
    for given in (rows, [row.to_pandas() for row in rows], [dict(row.items()) for row in rows]):
        relation = FuzzyRelation(given, rows=["p", "q"])
        assert relation.columns == ("a", "b") and relation == given
        assert np.asarray(relation).tolist() == [[0.1, 0.9], [0.7, 0.2]]
        assert standardize(given, "none").tolist() == [[0.1, 0.9], [0.7, 0.2]]
    with pytest.raises(ValueError, match="different labels"):
        FuzzyRelation([rows[0], FuzzySet({"a": 0.1, "c": 0.2})])


def test_a_repeated_index_or_heading_does_not_stop_clustering():
    half = pd.DataFrame([[0.0, 0], [9, 9]], columns=["x", "x"])
    assert kmeans(pd.concat([half, half + 0.5]), 2).partition.classes == [[0, 2], [1, 3]]


def test_a_graph_keeps_two_sets_apart():
    graph = FuzzyRelation([[0.5, 0, 0], [0, 0.2, 1]]).to_networkx()
    assert len(graph) == 5 and graph["row", 1]["column", 1]["weight"] == 0.2
    named = FuzzyRelation([[0.5, 0]], rows=["p"], columns=["a", "b"]).to_networkx()
    assert dict(named.nodes(data="bipartite")) == {"p": 0, "a": 1, "b": 1}


@pytest.mark.parametrize("name", [None, "town"])
@pytest.mark.parametrize("convert", [pa.table, pa.RecordBatch.from_pandas])
def test_the_index_that_arrow_stores_for_pandas_is_labels_and_no_data(name, convert):
    frame = pd.DataFrame(MATRIX, pd.Index([7, 0, 1], name=name), ["u", "v", "w"])
    table = convert(frame)
    assert similarity(table).labels == (7, 0, 1) and similarity(table) == similarity(frame)
    assert FuzzyRelation(table).rows == (7, 0, 1) and FuzzyRelation(table) == MATRIX
    assert standardize(table)[name or "__index_level_0__"].to_pylist() == [7, 0, 1]


def test_polars_keeps_the_stored_index_apart_too():
    frame = pd.DataFrame(MATRIX, ["c", "a", "b"], ["a", "b", "c"])
    assert FuzzyRelation(pl.from_arrow(pa.table(frame))) == FuzzyRelation(frame)


@pytest.mark.parametrize("operation", [operator.or_, operator.and_, operator.eq, operator.le])
def test_xarray_on_the_left_is_refused_since_it_would_match_by_position(operation):
    array = xr.DataArray(MATRIX, {"x": [0, 1, 2], "y": [0, 1, 2]})
    for left, right in ((array, SHUFFLED), (array[0], SHUFFLED.domain())):
        with pytest.raises(TypeError, match="on the left"):
            operation(left, right)
    assert np.array_equal(xr.DataArray(np.asarray(SHUFFLED)), xr.DataArray(SHUFFLED))


def test_a_tnorm_never_broadcasts_labelled_arguments():
    frame, tnorm = pd.DataFrame(MATRIX, [*"abc"], [*"abc"]), SHUFFLED.tnorm
    with pytest.raises(ValueError, match="different labels"):
        tnorm(frame, frame.iloc[:1])
    with pytest.raises(TypeError, match="a frame and a series"):
        tnorm(frame, frame["a"].iloc[::-1])
