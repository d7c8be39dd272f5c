"""A connective that the library does not know works on every storage, type and path."""

from fractions import Fraction

import dask.array as da
import numpy as np
import pytest
import sympy
from scipy import sparse

from fuzzyrel import FuzzyRelation
from fuzzyrel.extension import Connective, complement, pointwise, product, unwrap, wrap, wrap_set


class KleeneDienes(Connective):
    join = "minimum"

    def __call__(self, op, x, y):
        return op.maximum(complement(x), y)


class Mean(Connective):
    """Zeros do not absorb, so a product of sparse relations fills in."""

    is_monotone = True

    def __call__(self, op, x, y):
        return (x + y) * op.number(0.5)


class Concentrated(Connective):
    """It keeps relations sparse, but it does not commute."""

    zero_absorbs = is_monotone = True

    def __call__(self, op, x, y):
        return x * y * y


class Hill(Connective):
    """Zeros absorb, but it is not monotone."""

    zero_absorbs = True

    def __call__(self, op, x, y):
        return x * complement(x) * y


class IfPositive(Connective):
    """Order alone decides it, but it is not min."""

    is_order_only = zero_absorbs = is_monotone = True

    def __call__(self, op, x, y):
        return op.where(op.less(op.number(0), x), y, op.number(0))


DEFINITIONS = {
    KleeneDienes: (lambda x, y: np.maximum(1 - x, y), np.min),
    Mean: (lambda x, y: (x + y) / 2, np.max),
    Concentrated: (lambda x, y: x * y * y, np.max),
    Hill: (lambda x, y: x * (1 - x) * y, np.max),
    IfPositive: (lambda x, y: y * (x > 0), np.max),
}
SIZE = 41


def degrees(seed, size=SIZE):
    random = np.random.default_rng(seed)
    return random.integers(1, 17, (size, size)) / 16 * (random.random((size, size)) < 0.04)


def relation(storage, seed):
    matrix = degrees(seed)
    if storage == "tree":
        return FuzzyRelation(matrix).symmetric_closure().closure()
    hold = {"dense": np.array, "sparse": sparse.csr_array, "dask": lambda a: da.from_array(a, 16)}
    return FuzzyRelation(hold[storage](matrix))


def by_definition(kind, a, b):
    formula, join = DEFINITIONS[kind]
    return np.array([[join(formula(row, column)) for column in b.T] for row in a])


@pytest.mark.usefixtures("either_path")
@pytest.mark.parametrize("kind", DEFINITIONS)
def test_every_pair_of_storages_gives_the_definition(kind):
    storages = ["dense", "sparse", "tree", "dask"]
    lefts, rights = ([relation(name, seed) for name in storages] for seed in (1, 2))
    assert [each.storage for each in lefts] == storages
    for R in lefts:
        for S in [*rights, R]:
            a, b, operands = np.asarray(R), np.asarray(S), (unwrap(R), unwrap(S), kind())
            assert np.array_equal(wrap(product(*operands)), by_definition(kind, a, b))
            assert np.array_equal(wrap(pointwise(*operands)), DEFINITIONS[kind][0](a, b))


@pytest.mark.parametrize("kind", DEFINITIONS)
@pytest.mark.parametrize("dtype", [np.float32, Fraction])
def test_each_type_of_degree_is_kept(kind, dtype):
    a, b = degrees(3)[:12], degrees(4)[:, :12]
    R, S = (FuzzyRelation(each).astype(dtype) for each in (a, b))
    result = wrap(product(unwrap(R), unwrap(S), kind()))
    assert result.dtype == R.dtype
    assert np.array_equal(np.asarray(result).astype(float), by_definition(kind, a, b))


def test_symbols_go_through_the_same_formula():
    R = FuzzyRelation([list(sympy.symbols("p q"))])
    result = wrap(product(unwrap(R), unwrap(R.T), KleeneDienes()))
    assert result.subs({"p": Fraction(1, 3), "q": Fraction(1, 5)})[0, 0] == Fraction(2, 3)


@pytest.mark.usefixtures("either_path")
def test_a_connective_that_skips_zeros_keeps_a_product_sparse():
    a, b = (sparse.random_array((300, 300), density=0.01, rng=seed) for seed in (1, 2))
    result = wrap(product(unwrap(a), unwrap(b), Concentrated()))
    assert result.storage == "sparse"
    assert np.array_equal(result, (a.toarray()[:, :, None] * b.toarray() * b.toarray()).max(axis=1))


def test_a_subtraction_is_forgiven_unless_the_connective_says_that_it_has_none():
    R, S = unwrap([[1 - 2**-53]]), unwrap([[0]])
    assert list(wrap(pointwise(R, S, KleeneDienes())).pairs()) == []


def test_only_one_row_is_a_fuzzy_set():
    with pytest.raises(ValueError, match=r"one row; got shape \(2, 1\)"):
        wrap_set(unwrap([[1], [0]]))
