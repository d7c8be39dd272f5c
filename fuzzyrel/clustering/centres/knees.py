"""The numbers of classes at which the SSE of k-means bends because the samples form groups.

The SSE alone cannot tell: that of a uniform square bends sharply at 4, and that of 30 groups on a
grid falls like a uniform square's until k is near 30. So a rough curve over a wide range proposes
bends, and a bend is kept only if the samples thin out towards the borders between its classes.
"""

import math
from collections.abc import Mapping

import numpy as np

from fuzzyrel.clustering.centres.lloyd import Run
from fuzzyrel.clustering.centres.problem import Problem, distinct_rows
from fuzzyrel.clustering.centres.result import Fit
from fuzzyrel.clustering.centres.valleys import Valleys
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.linkage.neighbour_chain import ward
from fuzzyrel.samples.fitted import METRICS
from fuzzyrel.samples.reading import read_samples

# The end of the usual range of k.
USUAL_MOST = 9
# The search covers the first of these counts, and goes on to the next while groups remain.
REACHES = (100, 200, 400)
# The iterations that settle the small classes of the rough curve, and the classes of a bend.
SKETCH_ITERATIONS, BEND_ITERATIONS = 2, 8
# So many of the sharpest bends are tested.
TESTED_BENDS = 5
# The usual knee is the textbook's, where the curve lies farthest below its chord. It needs only a
# share of the evidence for valleys if groups show in another way: the first share if there is a
# coarser knee, and the second if its SSE is lower than evenly spread samples reach.
WEAK_EVIDENCE, FAINT_EVIDENCE = 0.3, 0.05
# So many evenly spread tables are drawn, of at most so many rows. An SSE is lower than theirs if it
# lies so many of their standard deviations below their mean.
EVEN_TABLES, EVEN_ROWS, EVEN_DEVIATIONS = 8, 1000, 4
# A cloud with a long tail also splits better than those tables, but into a bulk and small pieces.
# So a low SSE counts only if no class is more than so many times as large as another.
EVEN_SIZES = 5


class Search:
    """The search for knees, which runs when it is constructed.

    `knees` lists those among 2 to `most` classes, in rising order; each splits the classes of the
    one before. `is_cut_short` is true if there seem to be more groups than `most`. The rough curve
    reaches to `finest` classes. `fits` are finished runs of k-means by their k, which are used in
    place of rough ones.
    """

    def __init__(
        self, problem: Problem, fits: Mapping[int, Fit], random: "np.random.Generator"
    ) -> None:
        if problem.metric is not METRICS["euclidean"]:
            passes = 2 * REACHES[0] * BEND_ITERATIONS
            problem, fits = Problem(problem.samples, 1, METRICS["euclidean"], passes), {}
        self._problem, self._fits, self._valleys = problem, fits, Valleys(problem, random)
        for reach in REACHES:
            # With twice as many small classes as groups, none of them spans two groups.
            self._sketch(2 * reach, random)
            limit = min(self.finest, max(2, problem.size // 2))
            self.most = min(reach, limit)
            self.knees, classes = self._find(self.most, random)
            self.is_cut_short = self.most < limit and self._has_more_groups(classes)
            if not self.is_cut_short:
                break

    def _has_more_groups(self, coarser: Array | None) -> bool:
        """Tell whether valleys still part the classes at the end of the search."""
        run = Run(self._problem.with_k(self.most), "euclidean", self.centres(self.most), 1)
        return self._valleys.evidence(run.classes, coarser) >= 1

    def _sketch(self, count: int, random: "np.random.Generator") -> None:
        """Split the samples into many small classes, and merge those by Ward's rule."""
        problem, points = self._problem, self._problem.points
        if distinct_rows(points, count + 1) <= count:
            self._means, self._sizes = np.unique(points + 0.0, axis=0, return_counts=True)
            within = 0.0
        else:
            fine = problem.with_k(count)
            run = Run(fine, "euclidean", fine.spread_centres(random), SKETCH_ITERATIONS)
            self._means, self._sizes = run.centres, np.bincount(run.classes)
            within = run.cost
        self.finest = len(self._means)
        self._pairs, rises = _ward(self._means, self._sizes)
        # Entry k - 1 is the SSE of k classes.
        self._rough_sse = within + np.append(0, np.cumsum(rises))[::-1]

    def centres(self, k: int) -> Array:
        """Return the centres of the rough partition into k classes, as a start for k-means."""
        sums, sizes = self._means * self._sizes[:, None], self._sizes.copy()
        for kept, gone in self._pairs[: self.finest - k]:
            sums[kept] += sums[gone]
            sizes[kept], sizes[gone] = sizes[kept] + sizes[gone], 0
        return np.asarray(sums[sizes > 0] / sizes[sizes > 0, None])

    def _partition(self, k: int) -> tuple[Array, float]:
        """Return the classes of k-means, and their SSE."""
        if k in self._fits:
            return self._fits[k].classes, self._fits[k].sse
        run = Run(self._problem.with_k(k), "euclidean", self.centres(k), BEND_ITERATIONS)
        return run.classes, run.cost

    def _find(self, most: int, random: "np.random.Generator") -> tuple[list[int], Array | None]:
        """Return the knees, and the classes of the last one that valleys part from a coarser."""
        knees, coarser = list[int](), None
        for k in self._sharpest_bends(most):
            if k > max(knees, default=1):
                classes, _ = self._partition(k)
                if self._valleys.evidence(classes, coarser) >= 1:
                    knees, coarser = [*knees, k], classes
        # Groups that touch, as two of the three irises do, show in the curve more than in valleys.
        k = self._usual_knee(min(most, USUAL_MOST))
        if k > max(knees, default=1):
            classes, sse = self._partition(k)
            evidence = self._valleys.evidence(classes)
            if evidence >= (WEAK_EVIDENCE if knees else 1) or (
                evidence >= FAINT_EVIDENCE and self._beats_even_tables(k, classes, sse, random)
            ):
                knees.append(k)
        return knees, coarser

    def _beats_even_tables(
        self, k: int, classes: Array, sse: float, random: "np.random.Generator"
    ) -> bool:
        """Tell whether classes of like sizes leave a lower SSE than tables without groups do."""
        sizes = np.bincount(classes)
        if sizes.max() > EVEN_SIZES * sizes.min():
            return False
        return bool(sse < self._rough_sse[0] * _even_share(self._problem, k, random))

    def _sharpest_bends(self, most: int) -> list[int]:
        """Rank each k by how much more the step to it lowers the SSE than the next step does."""
        gains = np.append(-np.diff(self._rough_sse), 0)[: most + 1]
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = gains[: most - 1] / gains[1:most]
        return [2 + i for i in np.argsort(-ratios, kind="stable")[:TESTED_BENDS].tolist()]

    def _usual_knee(self, most: int) -> int:
        """Return the k at which the logarithm of the SSE lies farthest below its chord."""
        squares = [
            self._fits[k].sse if k in self._fits else self._rough_sse[k - 1]
            for k in range(1, most + 1)
        ]
        drops = -np.log(np.maximum(np.divide(squares, squares[0] or 1), 1e-30))
        return 1 + int(np.argmax(drops - np.linspace(0, drops[-1], most)))


def _even_share(problem: Problem, k: int, random: "np.random.Generator") -> float:
    """Return the least share of the total squares that k classes leave in a table without groups.

    The tables are uniform in a box with the samples' principal variances, since no single cloud of
    those variances splits much better into classes of like sizes. Tibshirani, Walther and Hastie
    (2001) call this the gap.
    """
    lengths = np.linalg.svd(problem.points - problem.points.mean(axis=0), compute_uv=False)
    size, logarithms = min(problem.size, EVEN_ROWS), []
    for _ in range(EVEN_TABLES):
        box = random.random((size, len(lengths)))
        box = (box - box.mean(axis=0)) / box.std(axis=0) * lengths / np.linalg.norm(lengths)
        even = Problem(read_samples(box), k, problem.metric, 2 * BEND_ITERATIONS)
        starts = even.spread_centres(random), even.spread_centres(random)
        squares = min(Run(even, "euclidean", start, BEND_ITERATIONS).cost for start in starts)
        logarithms.append(math.log(squares / size))
    return math.exp(np.mean(logarithms) - EVEN_DEVIATIONS * np.std(logarithms, ddof=1))


def _ward(means: Array, sizes: Array) -> tuple[list[tuple[int, int]], Array]:
    """Merge classes down to one, each time those two that raise the SSE least.

    Returns the class that is kept and the one that is gone in each merge, and the rise.
    """
    compared, sizes = METRICS["euclidean"].on(means), sizes.astype(float)
    costs = compared.rdist(compared) / (1 / sizes + 1 / sizes[:, None])
    np.fill_diagonal(costs, math.inf)
    pairs, rises = [], np.empty(len(sizes) - 1)
    for step in range(len(rises)):
        i, j = divmod(int(costs.argmin()), len(sizes))
        rises[step] = costs[i, j]
        costs[i] = costs[:, i] = ward(costs[i], costs[j], costs[i, j], sizes[i], sizes[j], sizes)
        costs[j] = costs[:, j] = math.inf
        sizes[i] += sizes[j]
        pairs.append((i, j))
    return pairs, rises
