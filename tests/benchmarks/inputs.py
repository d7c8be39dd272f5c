"""What the benchmark runs on, and the plain compiled loops that it compares with."""

import numba
import numpy as np
from scipy import sparse

from fuzzyrel import FuzzyRelation, similarity

KINDS = ["uniform", "two-digit", "crowded near 1", "similarity", "closure", "mostly zeros"]


def degrees(kind, size, seed=0):
    rng = np.random.default_rng([size, seed])
    if kind in ("similarity", "closure"):
        relation = similarity(rng.normal(size=(size, 6)))
        return np.array(relation.closure() if kind == "closure" else relation)
    uniform = rng.random((size, size))
    if kind == "mostly zeros":
        return uniform * (rng.random((size, size)) < 0.02)
    return {
        "uniform": uniform,
        "two-digit": uniform.round(2),
        "crowded near 1": 1 - uniform**2 / 1e4,
    }[kind]


def relations(*matrices):
    return lambda: tuple(map(FuzzyRelation, matrices))


def samples(kind, size, width):
    rng = np.random.default_rng([size, width])
    if kind == "uniform":
        return rng.random((size, width))
    return (
        rng.normal(size=(size, width))
        + 6 * rng.normal(size=(12, width))[rng.integers(12, size=size)]
    )


def network(size, pairs, *, hubs=False):
    """With hubs, the objects' numbers of pairs, out and in, follow a power law."""
    rng = np.random.default_rng(size)
    ends = (size * rng.random((2, pairs)) ** (2 if hubs else 1)).astype(np.int64)
    ends = np.divmod(np.unique(ends[0] * size + ends[1]), size)
    names = rng.permutation(size).astype(np.int32)
    return sparse.csr_array(
        (1 - rng.random(len(ends[0])), (names[ends[0]], names[ends[1]])), (size, size)
    )


def same(ours, theirs):
    np.testing.assert_array_equal(np.asarray(ours), theirs)


def close(ours, theirs):
    np.testing.assert_allclose(np.asarray(ours), theirs, rtol=1e-9, atol=1e-12)


@numba.njit("f8[:, ::1](f8[:, ::1], f8[:, ::1])", parallel=True)
def plain_loop(a, b):
    out = np.zeros((a.shape[0], b.shape[1]))
    for i in numba.prange(a.shape[0]):
        for k in range(a.shape[1]):
            x = a[i, k]
            for j in range(b.shape[1]):
                out[i, j] = max(out[i, j], min(x, b[k, j]))
    return out


@numba.njit("f8[:, ::1](f8[:, ::1])", parallel=True)
def plain_floyd_warshall(a):
    out = a.copy()
    for k in range(len(a)):
        via = out[k].copy()
        for i in numba.prange(len(a)):
            row, x = out[i], out[i, k]
            for j in range(len(a)):
                row[j] = max(row[j], min(x, via[j]))
    return out
