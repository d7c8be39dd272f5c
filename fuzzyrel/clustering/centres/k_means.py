"""k-means under three distances, and the elbow that suggests k."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from fuzzyrel.clustering.centres import knees
from fuzzyrel.clustering.centres.lloyd import Run
from fuzzyrel.clustering.centres.result import Centres, Problem, Seed, distinct_rows, generator
from fuzzyrel.clustering.centres.valleys import FEW_SAMPLES
from fuzzyrel.clustering.notes import Note
from fuzzyrel.degrees import Array
from fuzzyrel.relation import display
from fuzzyrel.samples.measures import METRICS
from fuzzyrel.samples.reading import choose, read_samples, whole_number

MAX_ITER, RESTARTS = 300, 10
# The iterations of a usual run, by which to judge whether kernels are worth loading.
USUAL_ITERATIONS = 10
# The elbow takes at most so many steps to a knee past the usual range, and then so many more.
STEPS_TO_KNEE, STEPS_PAST_KNEE = 8, 2


def kmeans(
    samples: Any,
    k: int,
    *,
    metric: str = "euclidean",
    init: Any = None,
    max_iter: int = MAX_ITER,
    restarts: int = RESTARTS,
    seed: Seed = 0,
) -> Centres:
    """Split samples into k classes, each around the centre that minimises its cost.

    The cost is the sum of squared distances for "euclidean", whose centre is the mean, and the sum
    of distances for "manhattan" (the median) and "chebyshev" (a linear programme). The best of
    `restarts` k-means++ starts is kept, unless `init` gives the centres for one run. A sample moves
    only to a strictly nearer centre. An empty class takes the sample that is farthest from its
    centre, from a class of several. An iteration takes O(nkd) time for d columns.

    `seed` is a whole number, a NumPy `Generator`, or None for a fresh one. The columns are not
    standardised; if a few of them decide the classes by their scale, the result's `notes` say so.

    >>> result = kmeans([[0], [1], [10], [12]], 2)
    >>> result.partition.classes, result.centers.tolist(), result.sse
    ([[0, 1], [2, 3]], [[0.5], [11.0]], 2.5)

    Lloyd (1982), Least squares quantization in PCM.
    """
    max_iter, restarts = whole_number(max_iter, "max_iter"), whole_number(restarts, "restarts")
    passes = min(max_iter, USUAL_ITERATIONS) * (restarts if init is None else 1)
    problem = Problem(read_samples(samples), k, choose(METRICS, metric, "metric"), passes)
    starts = (
        _spread_starts(problem, restarts, seed) if init is None else [problem.given_centres(init)]
    )
    return _best_of(problem, metric, starts, max_iter)


def _spread_starts(problem: Problem, count: int, seed: Seed) -> list[Array]:
    random = generator(seed)
    return [problem.spread_centres(random) for _ in range(count)]


def _best_of(problem: Problem, metric: str, starts: list[Array], max_iter: int) -> Centres:
    runs = (Run(problem, metric, centres, max_iter) for centres in starts)
    best = min(runs, key=lambda run: run.cost)
    ending = best.iterations, best.converged
    return Centres(problem, best.centres, best.classes, best.cost, *ending, metric == "euclidean")


class Elbow:
    """The SSE of k-means against the number of classes, and the knee of that curve.

    `sse` has an entry for each of `ks`, and `results` has the result of k-means for each, and for
    `k`. If `has_knee` is true, `k` is the knee. Otherwise `k` is 1, or the nearest of given `ks`
    that miss the knee. `reason` says which it is, and `notes` says what to doubt about it.
    """

    def __init__(
        self,
        results: dict[int, Centres],
        ks: list[int],
        k: int,
        search: knees.Search,
        *,
        is_given: bool,
    ) -> None:
        self._results, self._ks, self.k, self.has_knee = results, ks, k, k in search.knees
        span = f"{ks[0]} to {ks[-1]}"
        if self.has_knee:
            self.reason = f"the knee of k-means' SSE among {span}"
        elif search.knees:
            self.reason = (
                f"{'the end' if k == ks[-1] else 'the nearest'} of ks, which miss the knee"
            )
        else:
            self.reason = f"since k-means' SSE has no knee up to k = {search.most}"
        self.knee_notes = tuple(self._doubts(search, is_given))
        self.notes = (*self.knee_notes, *results[k].notes)

    def _doubts(self, search: knees.Search, is_given: bool) -> Iterator[Note]:
        k, size = self.k, len(self._results[self.k].partition._labels)
        if search.is_cut_short:
            yield Note(f"The search ends at k = {search.most}, and there seem to be more groups.")
        if not search.knees:
            yield Note(
                "No k gives classes with clear gaps between them. There may be no groups, or "
                "groups that overlap, are not round or have too few samples."
            )
            return
        if k != search.knees[-1]:
            place = "the end of ks" if k == self._ks[-1] else "the best of ks"
            yield Note(f"{k} is only {place}: a wider search finds a knee at {search.knees[-1]}.")
        elif is_given and k == self._ks[-1]:
            yield Note(f"{k} is the end of ks, but a wider search finds no knee beyond it.")
        if size < FEW_SAMPLES:
            yield Note(f"Among only {size} samples, chance alone often gives a knee.")

    @property
    def results(self) -> dict[int, Centres]:
        return dict(self._results)

    @property
    def ks(self) -> Array:
        return np.array(self._ks)

    @property
    def sse(self) -> Array:
        return np.array([self._results[k].sse for k in self._ks])

    def to_columns(self) -> dict[str, Sequence[Any]]:
        return {"k": self.ks.tolist(), "sse": self.sse.tolist()}

    def to_text(self) -> str:
        """Return the table of the SSE by k, with the knee marked."""
        mark = self.k if self.has_knee else None
        rows = [[str(k), f"{self._results[k].sse:.6g}", "knee" * (k == mark)] for k in self._ks]
        return display.text_table([["k", "sse", ""], *rows], "")

    def __repr__(self) -> str:
        return "\n".join([self.to_text(), f"k = {self.k}: {self.reason}", *self.notes])


def elbow(
    samples: Any, ks: Iterable[int] | None = None, metric: str = "euclidean", *, seed: Seed = 0
) -> Elbow:
    """Run k-means for a range of k, and find the knee, where more classes stop paying.

    The SSE of any table bends somewhere, so a bend counts as a knee only if the samples thin out
    between its classes. Without such a bend there is no knee, and `k` is 1.

    A quick search covers 100 classes, up to 400 while groups remain, and at most half of the
    samples. By default k-means runs for k = 2 to 9, and on past the knee if that lies farther out.
    With given `ks` it runs for those, and the notes say if the knee is at their end or elsewhere.

    >>> elbow([[x + 0.1 * step] for x in (0, 10, 20) for step in range(9)]).k
    3
    >>> elbow([[x] for x in range(27)]).has_knee
    False
    """
    table, passes = read_samples(samples), USUAL_ITERATIONS * RESTARTS
    if ks is None:
        most = min(distinct_rows(table.values, knees.USUAL_MOST), max(2, len(table.values) // 2))
        counts = list(range(2, min(most, knees.USUAL_MOST) + 1)) or [1]
    else:
        counts = _read_ks(ks)
    problem = Problem(table, counts[-1], choose(METRICS, metric, "metric"), passes)

    def run(k: int, restarts: int, *starts: Array) -> Centres:
        own = problem.with_k(k)
        return _best_of(own, metric, [*_spread_starts(own, restarts, seed), *starts], MAX_ITER)

    results = {k: run(k, RESTARTS) for k in counts}
    found = knees.Search(problem, results, generator(seed))
    k = max(found.knees, default=1) if ks is None else _nearest(counts, found.knees)
    if ks is None and k >= knees.USUAL_MOST:
        step = max(math.ceil((k - knees.USUAL_MOST) / STEPS_TO_KNEE), 1)
        around = range(k - 1, min(k + STEPS_PAST_KNEE, found.finest) + 1)
        counts = sorted({*counts, *range(knees.USUAL_MOST, k, step), *around})
        for each in counts[len(results) :]:
            results[each] = run(each, RESTARTS if each == k else 0, found.centres(each))
    if k not in results:
        results[k] = run(k, 1)
    return Elbow(results, counts, k, found, is_given=ks is not None)


def _read_ks(ks: Any) -> list[int]:
    if not isinstance(ks, Iterable):
        raise TypeError(f"ks lists the numbers of classes to try, as in range(2, 10); got {ks!r}")
    counts = sorted({whole_number(k, "k") for k in ks})
    if not counts:
        raise ValueError("ks must hold at least one number of classes")
    return counts


def _nearest(counts: list[int], found: list[int]) -> int:
    """Return the finest knee among given counts, or else the count that is next past a knee."""
    if held := [k for k in found if k in counts]:
        return held[-1]
    return next((k for k in counts if k > found[-1]), counts[-1]) if found else 1
