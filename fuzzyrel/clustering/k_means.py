"""k-means under three distances, and the elbow that suggests k."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from fuzzyrel.clustering.centres import Centres, Problem, distinct_rows, generator
from fuzzyrel.clustering.chebyshev import chebyshev_centre
from fuzzyrel.clustering.measures import METRICS
from fuzzyrel.clustering.samples import Space, choose, read_samples, whole_number
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.threads import in_slices
from fuzzyrel.relation import display

DEFAULT_KS = range(2, 10)
# The iterations of a usual run, by which to judge whether kernels are worth loading.
USUAL_ITERATIONS = 10


def kmeans(
    samples: Any,
    k: int,
    *,
    metric: str = "euclidean",
    init: Any = None,
    max_iter: int = 300,
    restarts: int = 10,
    seed: int | None = 0,
) -> Centres:
    """Split samples into k classes, each around the centre that minimises its cost.

    The cost is the sum of squared distances for "euclidean", whose centre is the mean, and the sum
    of distances for "manhattan" (the median) and "chebyshev" (a linear programme). The best of
    `restarts` k-means++ starts is kept, unless `init` gives the centres for one run. A sample moves
    only to a strictly nearer centre. An empty class takes the sample that is farthest from its
    centre, from a class of several. O(nkm) time for each iteration.

    >>> result = kmeans([[0], [1], [10], [12]], 2)
    >>> result.partition.classes, result.centers.tolist(), result.sse
    ([[0, 1], [2, 3]], [[0.5], [11.0]], 2.5)

    Lloyd (1982), Least squares quantization in PCM.
    """
    max_iter, restarts = whole_number(max_iter, "max_iter"), whole_number(restarts, "restarts")
    passes = min(max_iter, USUAL_ITERATIONS) * (restarts if init is None else 1)
    problem = Problem(read_samples(samples), k, choose(METRICS, metric, "metric"), passes)
    if init is None:
        random = generator(seed)
        starts: Iterable[Array] = (problem.spread_centres(random) for _ in range(restarts))
    else:
        starts = [problem.given_centres(init)]
    runs = (_Run(problem, metric, centres, max_iter) for centres in starts)
    best = min(runs, key=lambda run: run.cost)
    ending = best.iterations, best.converged
    return Centres(problem, best.centres, best.classes, best.cost, *ending, metric == "euclidean")


def _median(members: Array, _: Array) -> Array:
    return np.asarray(np.median(members, axis=0))


# Without an entry, the centre is the mean. The last of each is exact; those before it are cheap
# steps towards it, used for as long as samples move.
_CENTRES: dict[str, Sequence[Callable[[Array, Array], Array]]] = {
    "manhattan": [_median],
    "chebyshev": [lambda members, _: members.mean(axis=0), chebyshev_centre],
}


class _Run:
    """Lloyd's iterations from one start."""

    def __init__(self, problem: Problem, metric: str, centres: Array, max_iter: int) -> None:
        self._problem, self.centres = problem, centres.copy()
        padded = problem.size + -problem.size % 32
        self._chosen, self._keys = np.full(padded, -1), np.zeros(padded)
        self.classes, rules = self._chosen[: problem.size], _CENTRES.get(metric, ())
        self.converged, self.iterations = False, 0
        self._totals = np.zeros((problem.k, centres.shape[1] + 1))
        self._sums, self._counts = self._totals[:, :-1], self._totals[:, -1]
        self._settled: dict[int, tuple[Any, bytes]] = {}
        self._assign()
        stage, is_last = 0, False
        while not (self.converged or is_last):
            self.iterations += 1
            is_last = self.iterations >= max_iter
            stage = len(rules) - 1 if is_last else stage
            if rules:
                self._move_centres(rules[stage])
            else:
                self.centres = self._sums / self._counts[:, None]
            if not self._assign():
                self.converged, stage = stage >= len(rules) - 1, stage + 1
        self.cost = float(self._keys[: problem.size].sum())

    def _assign(self) -> bool:
        """Move samples to their nearest centres, and tell whether any moved."""
        problem, rows = self._problem, self._problem.metric.pairing(self.centres)

        def part(start: int, stop: int) -> tuple[int, Array]:
            span, sums = slice(start, stop), np.zeros((problem.k, self.centres.shape[1] + 1))
            if packed := problem.targets.packed:
                return packed.nearest(rows, self._chosen, self._keys, span, sums), sums
            classes, keys = self.classes[span], problem.keys(self.centres, span)
            self._keys[span] = least = keys.min(axis=0)
            moves = (classes < 0) | (least < keys[classes, np.arange(stop - start)])
            classes[moves] = keys[:, moves].argmin(axis=0)
            np.add.at(sums[:, :-1], classes, problem.points[span])
            sums[:, -1] = np.bincount(classes, minlength=problem.k)
            return int(moves.sum()), sums

        moved, parts = zip(*in_slices(part, problem.size, problem.stride), strict=True)
        # The kernel gives only the changes.
        self._totals[...] = np.sum(parts, axis=0) + (self._totals if problem.targets.packed else 0)
        for empty in np.flatnonzero(self._counts == 0).tolist():
            self._fill(empty)
        return any(moved)

    def _fill(self, empty: int) -> None:
        points = self._problem.points
        sample = np.where(self._counts[self.classes] > 1, self._keys[: len(points)], -1).argmax()
        donor, self.classes[sample], self._keys[sample] = self.classes[sample], empty, 0
        self._counts[[donor, empty]] += -1, 1
        self._sums[donor] = points[self.classes == donor].sum(axis=0)
        self._sums[empty] = self.centres[empty] = points[sample]

    def _move_centres(self, rule: Callable[[Array, Array], Array]) -> None:
        """Move each centre, unless that raises its class's cost."""
        problem = self._problem
        order = np.argsort(self.classes.astype(np.min_scalar_type(problem.k)), kind="stable")
        classes = np.split(order, np.cumsum(self._counts, dtype=int)[:-1])

        def move(index: int, _: int) -> None:
            if self._settled.get(index) == (state := (rule, classes[index].tobytes())):
                return
            self._settled[index], members = state, problem.points[classes[index]]
            new = rule(members, self.centres[index])
            if rule is not _median:
                both = problem.metric.pairing(np.stack([self.centres[index], new]))
                old_cost, cost = both.keys(problem.metric.pairing(members)).sum(axis=1)
                new = new if cost < old_cost else self.centres[index]
            self.centres[index] = new

        if problem.size > 10_000:
            in_slices(move, problem.k, 1)
        else:
            for index in range(problem.k):
                move(index, index + 1)


class Elbow:
    """`sse` for each of `ks`, the `results` of k-means by k, and the knee `k`.

    The knee is where the logarithm of the SSE lies furthest below the straight line from its value
    for one class to that for the most.
    """

    def __init__(self, results: dict[int, Centres], total: float) -> None:
        self.results, self.ks = results, np.array(list(results))
        self.sse = np.array([result.sse for result in results.values()])
        squares = np.array([result._squares for result in results.values()])
        drops = -np.log(np.maximum(squares / (total or 1), 1e-30))
        self.k = int(
            self.ks[np.argmax(drops - drops[-1] * (self.ks - 1) / max(self.ks[-1] - 1, 1))]
        )

    def to_columns(self) -> dict[str, Sequence[Any]]:
        return {"k": self.ks.tolist(), "sse": self.sse.tolist()}

    def __repr__(self) -> str:
        rows = [[str(k), f"{r.sse:.6g}", "knee" * (k == self.k)] for k, r in self.results.items()]
        return display.text_table([["k", "sse", ""], *rows], "")


def elbow(
    samples: Any, ks: Iterable[int] = DEFAULT_KS, metric: str = "euclidean", *, seed: int | None = 0
) -> Elbow:
    """Run k-means for each k, and find where more classes stop paying.

    The default range stops at the number of distinct samples, and at half of all samples.

    >>> elbow([[x + 0.1 * step] for x in (0, 10, 20) for step in range(9)]).k
    3
    """
    table = read_samples(samples)
    if ks is DEFAULT_KS:
        most = min(distinct_rows(table.values, DEFAULT_KS[-1]), max(2, len(table.values) // 2))
        ks = DEFAULT_KS[: most - 1] or [1]
    if not isinstance(ks, Iterable):
        raise TypeError(f"ks lists the numbers of classes to try, as in range(2, 10); got {ks!r}")
    counts = sorted({whole_number(k, "k") for k in ks})
    if not counts:
        raise ValueError("ks must hold at least one number of classes")
    results = {k: kmeans(table, k, metric=metric, seed=seed) for k in reversed(counts)}
    total = float(Space.of(table.values).points.var(axis=0).sum()) * len(table.values)
    return Elbow({k: results[k] for k in counts}, total)
