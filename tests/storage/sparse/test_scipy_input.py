"""SciPy's matrices are read as SciPy defines them."""

import networkx
import numpy as np
import pytest
from scipy import sparse

from fuzzyrel import FuzzyRelation
from tests import definitions
from tests.storage.samples import assert_degrees, sample


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.coo_matrix])
def test_every_format(form, kind):
    r = sample("dense")[1]
    R = FuzzyRelation(kind(r).asformat(form))
    assert R.storage == "sparse"
    assert list(R.pairs()) == list(FuzzyRelation(r).pairs())


@pytest.mark.parametrize("index", [np.int32, np.int64])
@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_array])
def test_explicit_zeros_and_unsorted_and_repeated_indices(index, kind, either_path):
    degrees = np.array([0.25, 0.5, 0.125, 0, 0.75, -0.0, 0.5, -0.25])
    indices, starts = np.array([2, 1, 2, 0, 2, 1, 0, 0], index), np.array([0, 3, 5, 8], index)
    given = kind((degrees, indices, starts), (3, 3))
    assert given.indices.dtype == index
    R, r = FuzzyRelation(given), given.toarray()
    assert list(R.pairs()) == list(FuzzyRelation(r).pairs())
    assert_degrees(R @ R, definitions.compose(r, r))
    assert not R.is_symmetric()
    assert given.indices.tolist() == [2, 1, 2, 0, 2, 1, 0, 0]


def test_indices_of_both_widths_meet(either_path):
    r = sample("dense", size=300)[1]
    narrow, wide = sparse.csr_array(r), sparse.csr_array(r)
    wide.indices, wide.indptr = wide.indices.astype(np.int64), wide.indptr.astype(np.int64)
    R, S = FuzzyRelation(narrow), FuzzyRelation(wide)
    assert R == S and R @ S == S @ R == definitions.compose(r, r)
    assert S.closure() == definitions.closure(r)


def test_columns_beyond_32_bits():
    last = 2**33
    R = FuzzyRelation(sparse.coo_array(([0.5, 0.25], ([0, 1], [last, 3])), (2, last + 1)))
    assert list((R.cut(0.5) | R).pairs()) == [(0, last, 1), (1, 3, 0.25)]
    assert ([[0.4, 1]] @ R)[0, last] == 0.4


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64])
def test_crisp_types(dtype):
    r = definitions.matrix("crisp", (30, 30))
    assert_degrees(FuzzyRelation(sparse.csr_array(r.astype(dtype))), r)


def test_the_matrix_is_copied():
    given = sparse.csr_array([[0, 0.5], [0, 0]])
    R = FuzzyRelation(given)
    given.data[:], given.indices[:] = 1, 0
    assert list(R.pairs()) == [(0, 1, 0.5)]


@pytest.mark.parametrize(("degrees", "shown"), [([0.75, 0.5], "1.25"), ([np.nan, 0], "nan")])
def test_a_bad_degree_is_named_after_repeats_are_summed(degrees, shown):
    given = sparse.coo_array(([0.5, *degrees], ([0, 2, 2], [0, 1, 1])), (3, 3))
    with pytest.raises(ValueError, match=rf"degree at \(c, b\) is {shown}"):
        FuzzyRelation(given, list("abc"))


@pytest.mark.parametrize("kind", [sparse.csr_array, sparse.csc_array])
def test_an_index_outside_the_shape_is_refused(kind):
    with pytest.raises(ValueError, match="must be < 2"):
        FuzzyRelation(kind(([0.5], [10**7], [0, 1, 1]), (2, 2)))


def test_the_storage_of_pairs_follows_their_number():
    def path(n):
        return [(i, i + 1, 0.5) for i in range(n - 1)]

    assert FuzzyRelation.from_pairs(path(1024)).storage == "dense"
    assert FuzzyRelation.from_pairs(path(1025)).storage == "sparse"
    assert FuzzyRelation.from_networkx(networkx.path_graph(2000)).storage == "sparse"
    assert FuzzyRelation.identity(10**6).storage == "sparse"
