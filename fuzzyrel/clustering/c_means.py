"""Fuzzy c-means."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from fuzzyrel.clustering.centres import Centres, Problem, generator
from fuzzyrel.clustering.measures import METRICS
from fuzzyrel.clustering.samples import read_samples, whole_number
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.threads import in_slices
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.labels import Labels
from fuzzyrel.relation.operands import Operand
from fuzzyrel.storage import DenseStore

USUAL_ITERATIONS = 30


class FuzzyCentres(Centres):
    """`memberships` relates each sample to each class, and `partition` gives it to the likeliest.

    `cost` is the sum of membership^m times squared distance. A class that is no sample's likeliest
    comes last among the centres, and is not in the partition.
    """

    memberships: FuzzyRelation
    # The sum of membership² times squared distance, over n times the least squared gap of centres.
    xie_beni: float

    def to_columns(self) -> dict[str, Sequence[Any]]:
        """Return each sample's label, its class, and its membership in every class."""
        degrees = np.asarray(self.memberships).T.tolist()
        return super().to_columns() | {f"membership {i}": x for i, x in enumerate(degrees, 1)}


def fuzzy_cmeans(
    samples: Any,
    k: int,
    *,
    m: float = 2,
    init: Any = None,
    max_iter: int = 300,
    tol: float = 1e-6,
    seed: int | None = 0,
) -> FuzzyCentres:
    """Give each sample a degree in each of k classes; the larger m > 1, the more even.

    It starts from `init`, the centres, or else by k-means++, and stops once no centre moves by
    `tol` times the range of a column. A sample that lies on q centres has 1/q in each. O(nkm) time
    for each iteration.

    >>> fuzzy_cmeans([[0], [0], [4], [4]], 2).memberships[0, 0]
    1.0

    Bezdek (1981), Pattern Recognition with Fuzzy Objective Function Algorithms.
    """
    if not isinstance(m, Real) or not 1 < float(m) < math.inf:
        raise ValueError(f"the fuzzifier m must be a number above 1; got {m!r}")
    if not isinstance(tol, Real) or not float(tol) >= 0:
        raise ValueError(f"tol must be a number, 0 or more; got {tol!r}")
    passes = min(whole_number(max_iter, "max_iter"), USUAL_ITERATIONS)
    problem = Problem(read_samples(samples), k, METRICS["euclidean"], passes)
    centres = _start(problem, seed) if init is None else problem.given_centres(init)
    iterations, converged, limit = 0, False, float(tol) * np.maximum(problem.space.ranges, 1e-300)
    while iterations < max_iter and not converged:
        before, centres = centres, _weighted_means(problem, centres, float(m))
        iterations, converged = iterations + 1, bool((abs(centres - before) < limit).all())
    return _result(problem, centres, float(m), iterations, converged)


def _start(problem: Problem, seed: int | None) -> Array:
    """One step on from k-means++: at a large m, a centre that lies on a sample never leaves it."""
    return _weighted_means(problem, problem.spread_centres(generator(seed)), 1.5)


def _memberships(squares: Array, m: float) -> tuple[Array, Array]:
    """The memberships by class and sample, and their m-th powers.

    They come from ratios to each sample's least square, which cannot overflow whatever m is.
    """
    least = squares.min(axis=0)
    with np.errstate(invalid="ignore"):
        ratios = least / squares
    if not least.all():
        ratios[:, least == 0] = squares[:, least == 0] == 0
    if m == 2:
        ratios *= 1 / ratios.sum(axis=0)
        return ratios, ratios * ratios
    shares = ratios ** (1 / (m - 1))
    scale = 1 / shares.sum(axis=0)
    shares *= scale
    ratios *= scale ** (m - 1)
    ratios *= shares
    return shares, ratios


def _weighted_means(problem: Problem, centres: Array, m: float) -> Array:
    def part(start: int, stop: int) -> tuple[Array, Array]:
        _, weights = _memberships(problem.keys(centres, slice(start, stop)), m)
        return weights @ problem.points[start:stop], weights.sum(axis=1, keepdims=True)

    sums, totals = (
        np.sum(parts, axis=0)
        for parts in zip(*in_slices(part, problem.size, problem.stride), strict=True)
    )
    return np.where(totals > 0, sums / np.where(totals > 0, totals, 1), centres)


def _result(problem: Problem, centres: Array, m: float, *ending: Any) -> FuzzyCentres:
    degrees, classes = np.empty((problem.k, problem.size)), np.empty(problem.size, np.intp)

    def part(start: int, stop: int) -> list[float]:
        squares = problem.keys(centres, slice(start, stop))
        shares, weights = _memberships(squares, m)
        np.minimum(shares, 1, out=degrees[:, start:stop])
        classes[start:stop] = squares.argmin(axis=0)
        return [float(np.einsum("ij,ij->", each, squares)) for each in (weights, shares**2)]

    cost, spread = np.sum(in_slices(part, problem.size, problem.stride), axis=0)
    result = FuzzyCentres(problem, centres, classes, cost, *ending)
    store = DenseStore(degrees[result._order].T)
    operand = Operand(
        store, problem.samples.labels, Labels.numbered(problem.k), None, store.algebra.noise
    )
    result.memberships = FuzzyRelation._of(operand)
    pairing = problem.metric.pairing(centres)
    gaps = pairing.keys(pairing)[np.triu_indices(problem.k, 1)]
    result.xie_beni = (
        float(spread / problem.size / gaps.min()) if len(gaps) and gaps.all() else math.nan
    )
    return result
