"""Relations in each storage, made as users make them, beside their plain degrees."""

import dask.array as da
import numpy as np
from scipy import sparse

from fuzzyrel import FuzzyRelation
from tests import definitions

STORAGES = ["dense", "sparse", "tree", "dask"]
SIZE = 40


def held(storage, degrees, **options):
    """`degrees` in a storage. For a tree, they must be their own symmetric closure."""
    if storage == "sparse":
        relation = FuzzyRelation(sparse.coo_array(degrees), **options)
    elif storage == "dask":
        chunks = [
            max(1, share * length // 10)
            for share, length in zip((5, 4), degrees.shape, strict=True)
        ]
        relation = FuzzyRelation(da.from_array(degrees, chunks), **options)
    else:
        relation = FuzzyRelation(degrees, **options)
    relation = relation.closure("min") if storage == "tree" else relation
    assert relation.storage == storage
    return relation


def sample(storage, seed=0, dtype=np.float64, size=SIZE):
    """A square relation with zeros, ties and several components, and its degrees."""
    rng = np.random.default_rng(seed)
    degrees = rng.random((size, size)).round(2) * (rng.random((size, size)) < 2.5 / size)
    if storage == "tree":
        degrees = np.triu(degrees)
        degrees = definitions.closure(np.maximum(degrees, degrees.T))
    return held(storage, degrees.astype(dtype)), degrees.astype(dtype)


def assert_degrees(relation, expected, exact=True):
    actual = np.asarray(relation)
    assert actual.shape == expected.shape
    tolerance = 0 if exact else 2e-6 if actual.dtype == np.float32 else 1e-12
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)
