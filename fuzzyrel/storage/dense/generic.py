"""The definitions in NumPy: they serve every type of degree, and floats when the input is small."""

import itertools
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from fuzzyrel.connectives import Connective, Semiring
from fuzzyrel.degrees import Array, DegreeType

# Triples evaluated at once: enough to hide NumPy's overhead, few enough for the cache.
TRIPLES = 1 << 16


def product(degree_type: DegreeType, a: Array, b: Array, semiring: Semiring) -> Array:
    """The product by its definition, in O(n³) time and O(n²) space."""
    join = getattr(degree_type, semiring.join)
    if 0 < a.size * b.shape[1] <= TRIPLES:
        out: Array = join.reduce(semiring.on(degree_type, a.T[:, :, None], b[:, None]))
        return out
    out = degree_type.full((len(a), b.shape[1]), semiring.neutral)
    # NumPy is quick along the last axis, so that is the middle one if `b` is narrow or transposed.
    if (
        a.flags.c_contiguous
        and len(b) > 16
        and (b.shape[1] < 16 or (len(a) < 16 and b.flags.f_contiguous))
    ):
        columns, width = np.ascontiguousarray(b.T), max(1, min(b.shape[1], TRIPLES // len(b)))
        height = max(1, TRIPLES // (width * len(b)))
        for i, j in itertools.product(range(0, len(a), height), range(0, len(columns), width)):
            terms = semiring.on(degree_type, a[i : i + height, None], columns[j : j + width])
            out[i : i + height, j : j + width] = join.reduce(terms, axis=2)
        return out
    depth = max(1, min(len(b), TRIPLES // max(b.shape[1], 1)))
    height = max(1, TRIPLES // max(depth * b.shape[1], 1))
    for k in range(0, len(b), depth):
        right = np.ascontiguousarray(b[k : k + depth])
        for i in range(0, len(a), height):
            terms = semiring.on(degree_type, a[i : i + height, k : k + depth, None], right)
            out[i : i + height] = join(out[i : i + height], join.reduce(terms, axis=1))
    return out


def closure(degree_type: DegreeType, a: Array, semiring: Semiring) -> Array:
    """Floyd and Warshall's method: let paths pass through one object after another."""
    paths, join = a.copy(), getattr(degree_type, semiring.join)
    for k in range(len(paths)):
        join(paths, semiring.on(degree_type, paths[:, k, None], paths[k]), out=paths)
    return paths


def reachable(degree_type: DegreeType, a: Array, sources: Array, connective: Connective) -> Array:
    """Dijkstra's method from all sources at once. It suits every t-norm, as none exceeds min."""
    best, each = a[sources], np.arange(len(sources))
    waiting = np.ones(best.shape, bool)
    for _ in range(len(a)):
        nearest = np.where(waiting, best, -1).argmax(axis=1)
        waiting[each, nearest] = False
        onward = connective.on(degree_type, best[each, nearest][:, None], a[nearest])
        best = degree_type.maximum(best, onward)
    return best


def by_rank(*exact: Array) -> tuple[list[Array], Callable[[Array], Array]]:
    """Floats in the same order as some fractions, and the way back from those floats.

    0 and 1 stay what they are, so whatever needs only order can run on the floats.
    """
    fractions = np.concatenate([[Fraction(0), Fraction(1)], *(each.ravel() for each in exact)])
    ratios: dict[tuple[int, int], int] = {}
    which = np.array([ratios.setdefault(x.as_integer_ratio(), len(ratios)) for x in fractions])
    distinct = np.empty(len(ratios), object)
    distinct[which] = fractions
    rounded = np.array([numerator / denominator for numerator, denominator in ratios])
    order = np.argsort(rounded)
    # Only fractions that round to the same float need an exact comparison.
    same = np.diff(rounded[order]) == 0
    close = np.flatnonzero(np.append(same, False) | np.append(False, same))
    order[close] = sorted(order[close], key=distinct.__getitem__)
    top, table = len(order) - 1, distinct[order]
    ranks = np.empty(len(order))
    ranks[order] = np.arange(len(order)) / top
    parts = np.split(ranks[which[2:]], np.cumsum([each.size for each in exact[:-1]], dtype=int))
    return (
        [part.reshape(each.shape) for part, each in zip(parts, exact, strict=True)],
        lambda floats: table[np.rint(floats * top).astype(np.intp)],
    )
