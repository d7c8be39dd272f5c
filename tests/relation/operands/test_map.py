"""`map` gives one answer on every storage, and keeps the storage where that is sure to be safe."""

import dask.array as da
import numpy as np
import pytest
from scipy import sparse, special

from fuzzyrel import FuzzyRelation

SIZE = 40
RANDOM = np.random.default_rng(3)
DEGREES = RANDOM.random((SIZE, SIZE)).round(2) * (RANDOM.random((SIZE, SIZE)) < 0.1)
TREE = FuzzyRelation(np.maximum(DEGREES, DEGREES.T)).closure()
RELATIONS = {
    "dense": FuzzyRelation(DEGREES),
    "sparse": FuzzyRelation(sparse.csr_array(DEGREES)),
    "tree": TREE,
    "dask": FuzzyRelation(da.from_array(DEGREES, 15)),
}


def in_place(r):
    out = r.copy()
    out[r < 0.5] = 0
    out *= 0.5
    return out


def with_a_handler(r):
    try:
        return r / r.max()
    except Exception:
        return r


POINTWISE = [
    np.sqrt,
    special.erf,
    in_place,
    lambda r: r,
    lambda r: np.where(r > 0.5, r, r**2),
    lambda r: (r > 0.3).astype(float),
    lambda r: (2 * r).clip(0, 1).round(1),
    lambda r: np.clip(2 * r - 0.2, 0, 1),
    lambda r: np.select([r < 0.2, r < 0.6], [0 * r, 0.5], default=1),
    lambda r: np.interp(r, [0, 0.5, 1], [0, 0.8, 1]),
    np.vectorize(lambda degree: min(degree, 0.5)),
]
OF_THE_WHOLE = [
    with_a_handler,
    lambda r: np.where(r == 0, r.T, r),
    lambda r: np.where(r > 0.999, r, r.mean()),
    lambda r: np.minimum(r, np.sort(r, axis=None)[-20]),
    lambda r: r * np.linspace(0, 1, SIZE),
    lambda r: r * ([1, 0] * (SIZE // 2)),
    lambda r: r if r.shape[0] < 30 else r / 2,
    lambda r: r / 2 if (r == 0).any() else r,
    lambda r: r.T if isinstance(r, np.ndarray) else r,
    lambda r: np.maximum.accumulate(r, axis=1),
    lambda r: (r @ r) / SIZE,
    np.triu,
]


@pytest.mark.parametrize("storage", RELATIONS)
@pytest.mark.parametrize("function", POINTWISE)
def test_a_pointwise_function_keeps_the_storage(storage, function):
    R = RELATIONS[storage]
    result = R.map(function)
    assert result.storage == storage and np.array_equal(result, function(np.array(R)))


@pytest.mark.parametrize("storage", RELATIONS)
@pytest.mark.parametrize("function", OF_THE_WHOLE)
def test_any_other_function_sees_the_whole_matrix(storage, function):
    R = RELATIONS[storage]
    np.testing.assert_allclose(R.map(function), function(np.array(R)), rtol=1e-14)


@pytest.mark.parametrize("size", [1024, 1025])
def test_the_size_at_which_pairs_become_sparse_changes_nothing(size):
    R = FuzzyRelation.from_pairs([(0, 1, 0.8)], labels=range(size))
    assert R.map(lambda r: np.where(r == 0, r.T, r))[1, 0] == 0.8


def test_a_lazy_map_keeps_the_values_that_its_function_had():
    powers = [RELATIONS["dask"].map(lambda r: r**p) for p in (1, 2)]  # noqa: B023
    assert powers[0] == DEGREES and powers[1] == DEGREES**2


@pytest.mark.parametrize("function", [lambda r: 1 - r, lambda r: -r + 1, lambda r: -np.log(r)])
def test_a_subtraction_in_the_function_is_forgiven(function):
    R = FuzzyRelation([[1 - 1e-6, 1 - 1e-16]])
    assert (
        list(R.map(function).cut(1e-6).pairs()) == [(0, 0, 1)] and len(R.map(function).levels) == 1
    )


def test_a_function_that_subtracts_nothing_keeps_tiny_degrees():
    R = FuzzyRelation([[0.999, 0.1]])
    assert len(R.map(lambda r: np.exp(-100 * (1 - r))).levels) == 2
    assert len(R.map(lambda r: r**40).levels) == 2


@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array, da.from_array])
@pytest.mark.parametrize(
    ("function", "pairs"),
    [
        (lambda r: np.maximum(r - r.T, 0), [(1, 2)]),
        (lambda r: np.maximum(r - r.max(axis=0).min().astype(float), 0), [(1, 2)]),
        (lambda r: np.interp(r, [0.3, 1], [0, 1]), [(1, 2)]),
        (lambda r: np.maximum(r, r.T) ** 40, [(0, 1), (1, 0), (1, 2), (2, 1)]),
    ],
)
def test_rounding_alone_makes_no_pair(stored, function, pairs):
    R = FuzzyRelation(stored(np.array([[0, 0.1 + 0.2, 0], [0.3, 0, 0.9], [0, 0, 0]])))
    assert [pair[:2] for pair in R.map(function).pairs()] == pairs


@pytest.mark.parametrize("storage", RELATIONS)
@pytest.mark.parametrize(
    "function",
    [
        lambda r: (0.7 * r).astype("float32"),
        lambda r: np.multiply(r, 0.7, dtype=np.float32),
        lambda r: np.float32(0.7) * r,
    ],
)
def test_float32_inside_the_function_is_forgiven(storage, function):
    R = RELATIONS[storage]
    assert R.map(function) == 0.7 * np.array(R)
