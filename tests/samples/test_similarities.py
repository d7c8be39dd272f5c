"""Each similarity and each scaling meets its definition, and bad input is named."""

import math

import numpy as np
import pandas as pd
import pytest

from fuzzyrel import PartitionTree, Table, similarity, standardize
from fuzzyrel.samples.measures import SIMILARITIES
from tests.samples.definitions import by_definition


def awkward_table(method, size=67):
    """With duplicates, rows of zeros, constant rows, disjoint rows, and negatives if allowed."""
    table = np.random.default_rng(1).random((size, 4)) - 0.4 * (
        not SIMILARITIES[method].if_negative
    )
    table[:8] = [
        [0] * 4,
        [0] * 4,
        [0.1] * 4,
        [0.1] * 4,
        [0.7] * 4,
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        table[9],
    ]
    return table


@pytest.mark.parametrize("method", SIMILARITIES)
def test_each_similarity_and_its_tree_meet_the_definition(method, either_path):
    table = awkward_table(method)
    relation = similarity(table, method)
    degrees = np.asarray(relation)
    np.testing.assert_allclose(degrees, by_definition(method, table), atol=1e-13)
    assert (degrees == degrees.T).all()
    closure = PartitionTree.from_samples(table, method).to_relation()
    assert closure.equals(relation.closure(), 1e-13)


@pytest.mark.parametrize("method", SIMILARITIES)
@pytest.mark.parametrize("linkage", ["complete", "average"])
def test_other_linkages_from_samples_are_those_of_the_relation(method, linkage, on_numpy):
    table = np.random.default_rng(2).random((30, 4))
    direct = PartitionTree.from_samples(table, method, linkage).to_relation()
    assert direct.equals(PartitionTree(similarity(table, method), linkage).to_relation(), 1e-12)


def halved_gap(x, y):
    return 1 - abs(x - y).max() / 2


@pytest.mark.parametrize("method", ["euclidean", "chebyshev", "abs_cosine", "max_min", halved_gap])
@pytest.mark.parametrize("shape", [(90, 5), (610, 2)])
def test_sparse_similarities_keep_the_right_pairs(method, shape, either_path):
    table = np.random.default_rng(3).random((90, 5) if callable(method) else shape)
    dense = np.array(
        similarity(
            table,
            method if not callable(method) else "chebyshev",
            c=0.5 if callable(method) else None,
        )
    )
    above = similarity(table, method, threshold=0.8)
    assert above.storage == "sparse"
    np.testing.assert_allclose(np.asarray(above), dense * (dense >= 0.8), atol=1e-13)
    is_near = dense >= np.sort(dense, axis=1)[:, -4, None]
    near = np.asarray(similarity(table, method, neighbors=3))
    np.testing.assert_allclose(near, dense * (is_near | is_near.T), atol=1e-13)


def test_neighbours_among_duplicates():
    table = np.repeat([[0.0], [1.0]], 200, axis=0)
    degrees = np.asarray(similarity(table, neighbors=3))
    assert degrees.sum(axis=1).min() >= 4 and not degrees[:200, 200:].any()


def test_dask_samples_give_a_lazy_relation():
    import dask.array

    table = np.random.default_rng(4).random((50, 3))
    for method in ("euclidean", "max_min", halved_gap):
        lazy = similarity(dask.array.from_array(table, (20, 2)), method)
        assert lazy.storage == "dask" and lazy == similarity(table, method)
    assert list(PartitionTree(lazy)) == list(PartitionTree.from_samples(table, halved_gap))


@pytest.mark.parametrize("method", sorted(set(SIMILARITIES) - {"gaussian", "exp_manhattan"}))
@pytest.mark.parametrize("factor", [1e300, 1e-300])
def test_extreme_units_change_nothing(method, factor):
    table = awkward_table(method, 12)
    assert similarity(table * factor, method).equals(similarity(table, method), 1e-12)


def test_data_far_from_the_origin():
    table = np.random.default_rng(5).integers(0, 99, (20, 3)).astype(float)
    assert similarity(table + 1e15) == similarity(table)
    for method in ("zscore", "range", "center"):
        np.testing.assert_allclose(standardize(table + 1e15, method), standardize(table, method))


@pytest.mark.parametrize(
    ("method", "varying", "constant"),
    [
        ("range", [0, 0.25, 1], 0),
        ("zscore", np.array([-5, -2, 7]) / math.sqrt(26), 0),
        ("max", [0.2, 0.4, 1], 1),
        ("mean", [3 / 8, 6 / 8, 15 / 8], 1),
        ("center", [-5 / 3, -2 / 3, 7 / 3], 0),
        ("log", np.log([1, 2, 5]), math.log(0.1)),
        ("none", [1, 2, 5], 0.1),
    ],
)
def test_standardisations(method, varying, constant):
    result = standardize([[1, 0.1], [2, 0.1], [5, 0.1]], method)
    np.testing.assert_allclose(result, np.column_stack([varying, [constant] * 3]), rtol=1e-14)


def test_standardize_returns_the_kind_it_was_given():
    frame = pd.DataFrame({"x": [1.0, 3.0]}, index=["a", "b"])
    assert standardize(frame, "range").to_dict() == {"x": {"a": 0, "b": 1}}
    table = standardize(Table(frame.to_numpy(), ["a", "b"], ["x"]), "max")
    assert table.labels == ["a", "b"] and table.values.tolist() == [[1 / 3], [1]]
    assert standardize([[-1e308], [1e308]], "range").tolist() == [[0], [1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: similarity([[1, -2], [1, 1]], "max_min"), r"negative.*row 0, column 1 is -2"),
        (lambda: similarity([[1, -2], [1, 1]], "cosine"), "abs_cosine.*signed_cosine"),
        (
            lambda: similarity([[1, 2], [1, 1]], "correlation"),
            "abs_correlation.*signed_correlation",
        ),
        (lambda: similarity([[1], [2]], "euclid"), "unknown similarity 'euclid'"),
        (lambda: similarity([[0], [4]], c=0.3), r"leaves \[0, 1\].*at most 0.25"),
        (lambda: similarity([[0], [4]], "reciprocal", c=5), r"leaves \[0, 1\].*4.0"),
        (lambda: similarity([[0], [4]], c=-1), "positive"),
        (lambda: similarity([[0], [4]], "cosine", c=1), "has no c"),
        (lambda: similarity([[0, 1]]), "at least 2 samples"),
        (lambda: similarity([[0, 1], [np.inf, 1]]), "row 1, column 0 is inf"),
        (
            lambda: similarity(pd.DataFrame({"x": [1, "?"]}, ["a", "b"])),
            "row 'b', column 'x'.*'\\?'",
        ),
        (lambda: similarity([[0], [1]], lambda x, y: 2), r"\(0, 1\) is 2"),
        (lambda: similarity([[0], [1]], lambda x, y: x[0]), "symmetric"),
        (lambda: standardize([[0.1], [0.2], [-0.3]], "mean"), "column 0 is 0"),
        (lambda: standardize([[1], [0]], "log"), "row 1, column 0 is 0"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_c_above_the_default_is_fine_while_degrees_stay_in_range():
    assert similarity([[0, 1], [1, 0], [2, 1], [1, 2]], "manhattan", c=0.5)[0, 2] == 0
