"""Fuzzy c-means."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.clustering.centres.result import Centres, Problem, Seed, generator
from fuzzyrel.clustering.notes import Note
from fuzzyrel.degrees import Array
from fuzzyrel.extension import wrap
from fuzzyrel.kernels.runtime.threads import in_slices
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.labels import Labels
from fuzzyrel.relation.operands.operand import Operand
from fuzzyrel.samples.measures import METRICS
from fuzzyrel.samples.reading import read_samples, whole_number

USUAL_ITERATIONS, MAX_ITER = 30, 1000
# Without a given m, these are tried in turn until one parts the centres.
FUZZIFIERS = (2.0, 1.7, 1.5, 1.4, 1.3, 1.2, 1.15, 1.1, 1.05, 1.02, 1.01, 1.001)
# Two centres coincide if their gap is below this share of the median distance of their samples.
COINCIDING = 0.02
# A run stops once centres coincide and the least gap has shrunk to this share of its first value.
COLLAPSED = 1e-4
# The weights of a sample are about k^-m. Below this they underflow, and no centre would move.
LEAST_WEIGHT = 1e-250


class FuzzyCentres(Centres):
    """`memberships` relates each sample to each class, and `partition` gives it to the likeliest.

    `m` is the fuzzifier that was used, and `cost` is the sum of membership^m times squared
    distance. A class that is no sample's likeliest comes last among the centres, and is not in the
    partition.
    """

    memberships: FuzzyRelation
    m: float
    # The sum of membership² times squared distance, over n times the least squared gap of centres.
    xie_beni: float

    def to_columns(self) -> dict[str, Sequence[Any]]:
        """Return each sample's label, its class, and its membership in every class."""
        degrees = np.asarray(self.memberships).T.tolist()
        return super().to_columns() | {f"membership {i}": x for i, x in enumerate(degrees, 1)}

    def _summary(self) -> str:
        return f"{super()._summary()}, with m = {self.m:g}"


def fuzzy_cmeans(
    samples: Any,
    k: int,
    *,
    m: float | None = None,
    init: Any = None,
    max_iter: int = MAX_ITER,
    tol: float = 1e-6,
    seed: Seed = 0,
) -> FuzzyCentres:
    """Give each sample a degree in each of k classes.

    The fuzzifier m is above 1, and the larger it is, the more even are the degrees. If it is too
    large for the data, as 2 often is for many columns, centres fall together and their classes
    mean nothing. By default m is therefore 2 if that parts the centres, and otherwise the first of
    1.7, 1.5, 1.4, … that does; the result's `m` says which. With a given m, centres that fall
    together are an error.

    The run starts from `init`, the centres, or else by k-means++ from `seed`. It stops once each
    centre moves by less than `tol` times its distance to the nearest other, a scale that outliers
    do not inflate. A run that a lower `max_iter` or `tol=0` cuts short is returned as it stands. A
    sample that lies on q centres has 1/q in each. An iteration takes O(nkd) time for d columns.

    >>> result = fuzzy_cmeans([[0], [0], [4], [4]], 2)
    >>> result.memberships[0, 0], result.m
    (1.0, 2.0)

    Bezdek (1981), Pattern Recognition with Fuzzy Objective Function Algorithms.
    """
    if m is not None and not (isinstance(m, Real) and 1 < float(m) < math.inf):
        raise ValueError(f"the fuzzifier m must be a number above 1; got {m!r}")
    if not isinstance(tol, Real) or not float(tol) >= 0:
        raise ValueError(f"tol must be a number, 0 or more; got {tol!r}")
    passes = min(whole_number(max_iter, "max_iter"), USUAL_ITERATIONS)
    problem = Problem(read_samples(samples), k, METRICS["euclidean"], passes)
    if m is not None and problem.k ** -float(m) < LEAST_WEIGHT:
        most = math.floor(-math.log(LEAST_WEIGHT, problem.k))
        raise ValueError(
            f"the fuzzifier m can be at most {most} for {k} classes, since the weights "
            f"membership^m underflow past that; got {m!r}"
        )
    start = problem.spread_centres(generator(seed)) if init is None else problem.given_centres(init)
    are_distinct = _gaps(problem, start).all()
    for fuzzifier in (FUZZIFIERS if are_distinct else FUZZIFIERS[:1]) if m is None else [float(m)]:
        # At a large m, a centre that lies on a sample never leaves it, so one step moves it off.
        first = _weighted_means(problem, start, min(fuzzifier, 1.5)) if init is None else start
        run = _iterate(problem, first, fuzzifier, max_iter, float(tol))
        result = _result(problem, run, fuzzifier)
        centres, classes = run.centres[result._order], result.partition.assignments
        if not (coinciding := _count_coinciding(problem, centres, classes)):
            break
    if coinciding:
        finding = f"{coinciding} of the {k} centres coincide at m = {fuzzifier:g}"
        if run.has_settled or (tol and max_iter >= MAX_ITER):
            remedy = _remedy(m is not None, init is not None, are_distinct)
            raise ValueError(f"{finding}, so no sample tells their classes apart; {remedy}")
        result._notes.append(Note(f"So far, {finding}, so no sample tells their classes apart."))
    elif m is None and fuzzifier != FUZZIFIERS[0]:
        result._notes.append(
            Note(f"At the usual m = 2 centres fall together, so m = {fuzzifier:g} was used.")
        )
    if (empty := problem.k - len(result.partition)) and not coinciding:
        result._notes.append(
            Note(
                f"The partition lacks {empty} of the {k} classes, which are no sample's likeliest."
            )
        )
    return result


def _remedy(is_m_given: bool, is_init_given: bool, are_starts_distinct: bool) -> str:
    if not are_starts_distinct:
        return "equal centres never part, so give distinct ones in init"
    if is_m_given:
        return "give a smaller m, or leave m out to have one chosen that parts them"
    return (
        "give other centres in init, or leave it out" if is_init_given else "ask for fewer classes"
    )


class _Run(NamedTuple):
    centres: Array
    iterations: int
    converged: bool
    # Whether more iterations would change nothing: the centres converged, or fell together.
    has_settled: bool


def _iterate(problem: Problem, centres: Array, m: float, max_iter: int, tol: float) -> _Run:
    collapsed_below = COLLAPSED * _gaps(problem, centres).min() if tol else 0
    for iteration in range(1, max_iter + 1):
        before, centres = centres, _weighted_means(problem, centres, m)
        if not tol:
            continue
        # A move within the rounding error of a coordinate is none.
        moves = np.maximum(abs(centres - before) - 4 * np.spacing(abs(centres)), 0)
        nearest = _gaps(problem, centres).min(axis=1)
        if (np.linalg.norm(moves, axis=1) < tol * nearest).all():
            return _Run(centres, iteration, True, True)
        if nearest.min() < collapsed_below:
            if _count_coinciding(problem, centres, _nearest_centres(problem, centres)):
                return _Run(centres, iteration, False, True)
            collapsed_below = COLLAPSED * nearest.min()
    return _Run(centres, max_iter, False, False)


def _gaps(problem: Problem, centres: Array) -> Array:
    """Return the distance of each two centres, with infinity on the diagonal."""
    pairing = problem.metric.pairing(centres)
    gaps = np.sqrt(pairing.keys(pairing))
    np.fill_diagonal(gaps, np.inf)
    return np.asarray(gaps)


def _nearest_centres(problem: Problem, centres: Array) -> Array:
    def part(start: int, stop: int) -> Array:
        return np.asarray(problem.keys(centres, slice(start, stop)).argmin(axis=0))

    return np.concatenate(in_slices(part, problem.size, problem.stride))


def _count_coinciding(problem: Problem, centres: Array, classes: Array) -> int:
    """Count the centres that lie on another, as seen from the samples of those two."""
    gaps, count = _gaps(problem, centres), 0
    # No sample is farther from a centre than the diagonal of the table's box.
    suspects = gaps.min(axis=1) <= COINCIDING * np.linalg.norm(problem.space.ranges)
    for centre in np.flatnonzero(suspects).tolist():
        other = gaps[centre].argmin()
        members = problem.points[(classes == centre) | (classes == other)]
        offsets = (members if len(members) else problem.points) - centres[centre]
        radius = math.sqrt(np.median(np.einsum("ij,ij->i", offsets, offsets)))
        count += bool(gaps[centre, other] <= COINCIDING * radius)
    return count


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


def _result(problem: Problem, run: _Run, m: float) -> FuzzyCentres:
    centres = run.centres
    degrees, classes = np.empty((problem.k, problem.size)), np.empty(problem.size, np.intp)

    def part(start: int, stop: int) -> list[float]:
        squares = problem.keys(centres, slice(start, stop))
        shares, weights = _memberships(squares, m)
        np.minimum(shares, 1, out=degrees[:, start:stop])
        classes[start:stop] = squares.argmin(axis=0)
        return [float(np.einsum("ij,ij->", each, squares)) for each in (weights, shares**2)]

    cost, spread = np.sum(in_slices(part, problem.size, problem.stride), axis=0)
    result = FuzzyCentres(problem, centres, classes, cost, run.iterations, run.converged)
    result.m = m
    store = storage.from_array(degrees[result._order].T)
    operand = Operand(
        store,
        problem.samples.labels,
        Labels.numbered(problem.k),
        None,
        store.degree_type.error_bound,
    )
    result.memberships = wrap(operand)
    pairing = problem.metric.pairing(centres)
    gaps = pairing.keys(pairing)[np.triu_indices(problem.k, 1)]
    result.xie_beni = (
        float(spread / problem.size / gaps.min()) if len(gaps) and gaps.all() else math.nan
    )
    return result
