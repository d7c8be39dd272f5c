"""A scaling or a similarity that is fitted to samples treats new rows by the same formula."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from fuzzyrel import Table, similarity, standardize
from fuzzyrel.samples import fit_scaling, fit_similarity
from fuzzyrel.samples.measures import SIMILARITIES
from fuzzyrel.samples.reading import read_samples
from fuzzyrel.samples.standardization import STANDARDIZATIONS
from tests.samples.definitions import degree_function, scaled
from tests.samples.test_similarities import awkward_table, halved_gap

FORMS = (np.asarray, sparse.csr_array)


def expected_degrees(method, table, rows):
    degree = degree_function(method, table)
    return np.clip([[degree(x, y) for y in table] for x in rows], 0, 1)


@pytest.mark.parametrize("method", STANDARDIZATIONS)
def test_a_scaling_maps_new_rows_with_the_fitted_parameters(method):
    rng = np.random.default_rng(0)
    table = rng.random((20, 3)) * [1, 1e6, 1e-9]
    table = np.column_stack([table, 2020 + rng.integers(9, size=20) / 10])
    rows = np.vstack([table[:4] * rng.uniform(0.01, 5, (4, 4)), table[5] * 1e-12])
    expected = [[scaled(method, table[:, j], x) for j, x in enumerate(row)] for row in rows]
    scaling = pickle.loads(pickle.dumps(fit_scaling(table, method)))
    assert_allclose(scaling.apply(rows), expected, rtol=1e-11)
    assert_allclose(scaling.apply(sparse.csr_array(rows[:1])), expected[:1], rtol=1e-11)
    assert_array_equal(scaling.apply(table), standardize(table, method))


@pytest.mark.parametrize(
    ("method", "expected"),
    [("range", [0, 0]), ("zscore", [0, 0]), ("max", [2, 0]), ("mean", [2, 1]), ("center", [4, 3])],
)
def test_new_values_in_constant_columns(method, expected):
    assert fit_scaling([[4, 0], [4, 0]], method).apply([[8, 3]]).tolist() == [expected]


@pytest.mark.parametrize("method", SIMILARITIES)
def test_degrees_of_new_rows_meet_the_definition(method, either_path):
    table = awkward_table(method, 20)
    others = np.random.default_rng(2).random((4, 4)) - 0.4 * (table.min() < 0)
    rows = np.vstack([others, 9 * others, table[[0, 2, 4, 5, 12]], [0.3] * 4, table[13] + 1e-4])
    found = fit_similarity(table, method).apply(rows)
    assert_allclose(found, expected_degrees(method, table, rows), atol=1e-13)


@pytest.mark.parametrize("method", SIMILARITIES)
@pytest.mark.parametrize("fitted_form", FORMS)
def test_new_rows_may_be_dense_or_sparse_and_lack_what_all_samples_have(method, fitted_form):
    table = np.random.default_rng(3).random((9, 4)) * [1, 1, 0.1, 0] + [0, 0, 2, 0]
    table[::2, 0] = 0
    rows = np.array([[0, 0, 0, 0], [0.5, 0, 0, 0.2], [0, 0.4, 2.05, 0], [2, 2, 2, 2]])
    fitted = pickle.loads(pickle.dumps(fit_similarity(fitted_form(table), method)))
    expected = expected_degrees(method, table, rows)
    for form in FORMS:
        assert_allclose(fitted.apply(form(rows)), expected, atol=1e-13)
        assert_allclose(fitted.apply(form(rows[2:3])), expected[2:3], atol=1e-13)


@pytest.mark.parametrize("method", [*SIMILARITIES, halved_gap])
def test_the_fitted_samples_get_the_bits_of_similarity(method, on_numpy):
    table = awkward_table("euclidean" if callable(method) else method, 12)
    fitted, expected = fit_similarity(table, method), np.asarray(similarity(table, method))
    assert_array_equal(fitted.relation(), expected)
    compared = ~np.eye(12, dtype=bool) | (method != "dot")
    assert_array_equal(np.asarray(fitted.apply(table))[compared], expected[compared])


@pytest.mark.parametrize(
    "column",
    [
        lambda ticks: 1_650_000_000_000_000_123 + np.array(ticks),
        lambda ticks: (17_000_000_001 + np.array(ticks)) / 10,
        lambda ticks: (np.array(ticks) + 1) * 1e-300,
    ],
    ids=["integers", "decimals", "tiny"],
)
@pytest.mark.parametrize("ticks", [[7], [2, 11, 29]])
def test_new_rows_keep_the_digits_that_floats_lose(column, ticks):
    table, rows = column([0, 3, 30])[:, None], column(ticks)[:, None]
    expected = 1 - abs(np.subtract.outer(ticks, [0, 3, 30])) / 30
    assert_allclose(fit_scaling(table).apply(rows)[:, 0], np.array(ticks) / 30, atol=1e-14)
    for form in FORMS:
        assert_allclose(fit_similarity(form(table)).apply(form(rows)), expected, atol=1e-14)
    for method in ("range", "zscore", "max", "mean", "center", "none"):
        scaling = fit_scaling(table, method)
        fitted = fit_similarity(scaling.scaled(read_samples(table)))
        assert_allclose(fitted.apply(scaling.scaled(read_samples(rows, 1))), expected, atol=1e-14)


def test_columns_are_matched_by_name_and_labels_are_kept():
    table = pd.DataFrame({"x": [0, 4], "y": [10, 12], "z": [0, 1]}, ["a", "b"])
    rows = pd.DataFrame({"y": [11], "z": [1], "x": [1]}, ["new"])
    assert fit_scaling(table).apply(rows).loc["new"].to_dict() == {"y": 0.5, "z": 1, "x": 0.25}
    named = fit_scaling(table).apply(Table(rows, ["new"], ["y", "z", "x"]))
    assert named.columns == ["y", "z", "x"] and named.values.tolist() == [[0.5, 1, 0.25]]
    fitted = fit_similarity(table, "manhattan")
    assert fitted.labels == ("a", "b") and fitted.c == pytest.approx(1 / 7)
    assert fitted.apply(rows)["new", "a"] == pytest.approx(4 / 7)
    assert fitted.apply([[1, 11, 1]])[0, "b"] == pytest.approx(3 / 7)


@pytest.mark.parametrize("method", ["euclidean", halved_gap])
def test_a_fitted_similarity_does_not_change_with_the_users_array(method):
    table = np.array([[0.0], [2.0]])
    fitted = fit_similarity(table, method)
    table[:] = 1
    assert np.asarray(fitted.apply([[0.5]])).tolist() == [[0.75, 0.25]]


NAMED = pd.DataFrame({"x": [1, 2], "y": [3, 5]})


@pytest.mark.parametrize(
    ("fitted", "rows", "message"),
    [
        (fit_scaling(NAMED), [[1]], "differ in number: 2 and 1"),
        (fit_similarity(NAMED), [[1, 2, 3]], "differ in number: 2 and 3"),
        (fit_similarity(NAMED), [{"x": 1, "w": 2}], "former have 'y'.*latter have 'w'"),
        (fit_similarity(NAMED), [[1, np.nan]], "row 0, column 1 is nan"),
        (fit_similarity(NAMED, "max_min"), [[1, -2]], "negative.*row 0, column 1 is -2"),
        (fit_similarity(NAMED), [[1, 2], [1, 1e200]], "row 1 is over 1e\\+150 times"),
        (fit_similarity(NAMED, lambda x, y: abs(x - y).max() / 2), [[9, 3]], r"\(0, new 0\) is 4"),
        (fit_scaling(NAMED, "log"), [[1, 0]], "row 0, column 1 is 0, but.*positive"),
        (fit_scaling([[0], [1e-300]]), [[1e300]], "row 0, column 0.*overflows"),
    ],
)
def test_bad_rows(fitted, rows, message):
    with pytest.raises(ValueError, match=message):
        fitted.apply(rows)


def test_importing_the_package_loads_none_of_its_modules():
    code = "import sys, fuzzyrel.samples; print([m for m in sys.modules if 'rel.samples.' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
