"""A test of whether samples thin out towards the borders between the classes of k-means.

A sample's margin is its distance from the border with the next nearest class: 0 on the border, and
1 as far from it as its own centre. Borders that cut through one cloud of samples have the most
samples beside them, so the margins are densest at 0. Between groups they are densest near 1.
"""

import math

import numpy as np

from fuzzyrel.clustering.centres.problem import Problem
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.threads import in_slices

# A valley has at most 1 / DEPTH of the density beside it. Curved clouds show shallower ones.
DEPTH = 1.4
# The log likelihood ratio that shows a valley. Each class adds to it, since k-means puts its
# borders into chance gaps. The constants let about one uniform or Gaussian table in 100 pass.
EVIDENCE, EVIDENCE_PER_CLASS = 7.5, 0.25
# The share of that ratio which the smaller side of the borders must reach alone. A border through
# the tail of one skewed cloud has fewer samples on one side only.
SMALLER_SIDE = 0.45
# The valley beside the smaller side may reach across the border, as far as this margin.
ACROSS = 0.5
# A table of fewer samples than this could hardly reach that ratio, so it needs less in proportion.
FEW_SAMPLES = 15
# The ranges of margins that are tried end at so many quantiles.
QUANTILES = 24
# No range counts as narrower than this, so a few equal margins, as of repeated rows, prove little.
LEAST_SHARE = 0.02
# A column with at least so many values, most of them one step apart, has been rounded.
LEAST_ROUNDED = 5
# A column with fewer values holds categories, such as yes and no, if no gap between them is more
# than so many times the least gap in any column.
WIDEST_CATEGORY_GAP = 3.5


class Valleys:
    """The samples of a Euclidean problem, prepared for testing any of their partitions."""

    def __init__(self, problem: Problem, random: "np.random.Generator") -> None:
        self._problem, self._points = problem, problem.points
        steps = _rounding_steps(problem.points)
        # The empty space between rounded values or categories is no valley, so jitter fills it.
        if steps.any():
            self._points = self._points + steps * (random.random(self._points.shape) - 0.5)

    def evidence(self, classes: Array, coarser: Array | None = None) -> float:
        """Return the evidence for valleys between classes, as a multiple of what shows them.

        With a `coarser` partition, only the borders that lie within its classes are tested.
        """
        sizes = np.bincount(classes)
        own, other, margins = self._margins(classes, sizes)
        tested = sizes[own] > 1
        if coarser is not None:
            # Each class counts as part of the coarser class that holds most of it.
            shared = np.zeros((len(sizes), coarser.max() + 1), int)
            np.add.at(shared, (classes, coarser), 1)
            parents = shared.argmax(axis=1)
            tested &= parents[own] == parents[other]
        needed = EVIDENCE + EVIDENCE_PER_CLASS * len(sizes)
        needed *= min(len(classes) / FEW_SAMPLES, 1)
        is_smaller = sizes[own] <= sizes[other]
        smaller, larger = margins[tested & is_smaller], margins[tested & ~is_smaller]
        # The valley beside a small group reaches past the border, and that of a tail does not.
        across = np.append(ACROSS + smaller, ACROSS - larger[larger < ACROSS])
        of_smaller = max(_log_ratio(smaller), _log_ratio(across))
        return min(_log_ratio(margins[tested]), of_smaller / SMALLER_SIDE) / needed

    def _margins(self, classes: Array, sizes: Array) -> tuple[Array, Array, Array]:
        """Return for each sample its class, the next nearest class, and its margin."""
        problem, points = self._problem.with_k(len(sizes)), self._points
        sums = [np.bincount(classes, column) for column in problem.points.T]
        centres = problem.metric.on(np.transpose(sums) / sizes[:, None])
        gaps = centres.rdist(centres)
        # A sample draws its own centre towards itself, so it is measured from that of the others.
        stretch = (sizes / np.maximum(sizes - 1, 1)) ** 2

        def part(start: int, stop: int) -> tuple[Array, Array, Array]:
            if points is problem.points:
                squares = problem.targets.rdist(centres, slice(start, stop))
            else:
                squares = centres.rdist(problem.metric.on(points[start:stop]))
            own, places = squares.argmin(axis=0), np.arange(stop - start)
            near = squares[own, places] * stretch[own]
            squares[own, places] = np.inf
            other = squares.argmin(axis=0)
            lead = np.maximum(squares[other, places] - near, 0)
            return own, other, lead / np.maximum(gaps[own, other], np.finfo(float).tiny)

        parts = zip(*in_slices(part, problem.size, problem.slice_size), strict=True)
        own, other, margins = map(np.concatenate, parts)
        return own, other, margins


def _rounding_steps(points: Array) -> Array:
    """Return the step between the values of each rounded or categorical column, or else 0."""
    gaps = [np.diff(np.unique(column)) for column in points.T]
    least = np.array([each.min(initial=np.inf) for each in gaps])
    is_rounded, is_categorical = np.zeros((2, len(gaps)), bool)
    for column, own in enumerate(gaps):
        if len(own) + 1 >= LEAST_ROUNDED:
            is_rounded[column] = np.median(own) < 1.5 * own.min()
        elif len(own):
            is_categorical[column] = own.max() < WIDEST_CATEGORY_GAP * least.min()
    value_counts = (len(own) + 1 for own in gaps)
    if is_categorical.any() and _are_repeated_points(points, math.prod(value_counts)):
        is_categorical[:] = False
    return np.where(is_rounded | is_categorical, least, 0.0)


def _are_repeated_points(points: Array, cells: int) -> bool:
    """Tell whether the rows are copies of a few points, in a mostly empty grid of `cells`."""
    _, copies = np.unique(points + 0.0, axis=0, return_counts=True)
    return len(copies) < LEAST_ROUNDED or bool(copies.min() > 1 and 2 * len(copies) < cells)


def _log_ratio(margins: Array) -> float:
    """Return the largest log likelihood ratio against margins that have no valley at 0.

    If their density never rises, a range from a to b holds at most the share 1 - a / b of the
    margins up to b. The ratio is that of a binomial test of this share, with its odds raised by
    `DEPTH`, for the range that exceeds it most.
    """
    if len(margins) < 2:
        return 0.0
    margins = np.sort(margins)
    ranks = np.linspace(0, len(margins) - 1, min(len(margins), QUANTILES)).round().astype(int)
    low, high = (ranks[each] for each in np.triu_indices(len(ranks), 1))
    low, high = low[margins[low] > 0], high[margins[low] > 0]
    # The sample at b only fixes the end of the range, so it is not counted.
    inside, share = high - low, (high - low) / high
    width = np.maximum(1 - margins[low] / margins[high], LEAST_SHARE)
    allowed = DEPTH * width / (DEPTH * width + 1 - width)
    share_below = np.where(low > 0, 1 - share, 1)
    allowed_below = np.maximum(1 - allowed, np.finfo(float).tiny)
    ratios = inside * np.log(share / allowed) + low * np.log(share_below / allowed_below)
    return float(ratios[share > allowed].max(initial=0))
