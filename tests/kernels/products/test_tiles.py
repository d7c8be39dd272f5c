"""Products and closures on the tile against the definitions, around each edge and switch."""

import math

import numpy as np
import pytest

from fuzzyrel import FuzzyRelation, TNorm, subproduct, tnorms
from fuzzyrel.kernels.products import tiles
from fuzzyrel.tuning import kernels as tuning
from fuzzyrel.tuning import storage as storage_tuning
from tests import definitions
from tests.definitions import BASIC, matrix

EDGES = [
    (3, 1, 3),
    (5, 7, 31),
    (6, 64, 32),
    (7, 65, 33),
    (13, tiles.BLOCK_DEPTH - 1, 63),
    (tuning.TILE_BAND_ROWS, tiles.BLOCK_DEPTH, 64),
    (tuning.TILE_BAND_ROWS + 1, tiles.BLOCK_DEPTH + 1, 129),
]


@pytest.mark.parametrize("name", BASIC)
@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-15), (np.float32, 2e-7)])
def test_composition_around_the_edges_of_the_tile(name, dtype, error, on_kernels):
    for rows, depth, columns in EDGES:
        a, b = (matrix("uniform", s, rows).astype(dtype) for s in ((rows, depth), (depth, columns)))
        found = np.asarray(FuzzyRelation(a).compose(b, name))
        assert found.dtype == dtype
        expected = definitions.compose(a.astype(float), b.astype(float), name)
        np.testing.assert_allclose(found, expected, rtol=0, atol=error * (name != "min"))


@pytest.mark.parametrize("name", definitions.TNORMS)
@pytest.mark.parametrize("by_generator", [False, True])
def test_every_tnorm_composes_and_closes(name, by_generator, either_path, monkeypatch):
    monkeypatch.setattr(storage_tuning, "GENERATOR_TRIPLES", 0 if by_generator else math.inf)
    monkeypatch.setattr(tuning, "PIVOT_BLOCK", 8)
    a = matrix("uniform", (19, 19)).round(1) * (matrix("uniform", (19, 19), 1) < 0.3)
    relation = FuzzyRelation(a, tnorm=name)
    assert (relation @ relation).equals(definitions.compose(a, a, name), 1e-13)
    closure = relation.closure()
    assert closure.equals(definitions.closure(a, name), 1e-13)
    assert closure.is_transitive() and (np.asarray(closure) >= a).all()


@pytest.mark.parametrize("name", ["yager(200)", "dombi(200)", "schweizer_sklar(9)", "hamacher"])
def test_a_generator_is_not_used_where_it_fails(name, either_path, monkeypatch):
    monkeypatch.setattr(storage_tuning, "GENERATOR_TRIPLES", 0)
    a = np.array([[0.98, 0.02, 0.9, 1e-3], [1, 0, 0, 0], [0, 1e-310, 1, 0.98], [0, 0, 0, 0.999]])
    a = np.kron(np.eye(5), a)
    for b in (a, a * (a > 1e-9)):
        expected = tnorms.get(name)(b[:, :, None], b).max(axis=1)
        np.testing.assert_allclose(
            FuzzyRelation(b).compose(b, name), expected, rtol=1e-12, atol=1e-320
        )


@pytest.mark.parametrize("name", sorted(definitions.TNORMS.keys() - {"drastic"}))
def test_residual_products_on_the_tile(name, on_kernels):
    t = tnorms.get(name)
    for kind, (rows, depth, columns) in zip(
        ["two_digit", "tiny", "crowded", "uniform"], EDGES, strict=False
    ):
        a, b = matrix(kind, (rows, depth), 1), matrix(kind, (depth, columns), 2)
        expected = t.residuum(a[:, :, None], b).min(axis=1)
        np.testing.assert_allclose(
            subproduct(a, b, t), expected, rtol=1e-12, atol=1e-14 * t.formulas.subtracts
        )


def test_a_users_tnorm_runs_on_the_tile(on_kernels):
    a, own = matrix("two_digit", (9, 9)), TNorm(lambda x, y: x * y / (x + y - x * y))
    assert FuzzyRelation(a).compose(a, own) == definitions.compose(a, a, "hamacher")
    assert FuzzyRelation(a).closure(own) == definitions.closure(a, "hamacher")
    assert subproduct(a, a, own).equals(subproduct(a, a, "hamacher"), 1e-12)


def test_a_tnorm_that_numba_cannot_compile_still_works(monkeypatch):
    monkeypatch.setattr(tuning, "NUMPY_SECONDS", 0)
    a, own = matrix("uniform", (9, 9)), TNorm(lambda x, y: math.prod({"x": x, "y": y}.values()))
    assert FuzzyRelation(a).compose(a, own) == definitions.compose(a, a, "product")


@pytest.mark.parametrize("name", BASIC[1:])
@pytest.mark.parametrize("size", [tuning.PIVOT_BLOCK + step for step in (-1, 0, 1, 131)])
def test_blocked_closures(name, size, on_kernels):
    ring = np.roll(np.eye(size), 1, axis=1) * (1 - matrix("uniform", (size, size)) / 1000)
    for a in (ring, np.maximum(ring, ring.T), matrix("mostly_zeros", (size, size))):
        closure = FuzzyRelation(a).closure(name)
        assert closure.equals(definitions.closure(a, name), 1e-13) and closure.is_transitive(name)
        assert closure.equals(closure.T, 0) == (a == a.T).all()
