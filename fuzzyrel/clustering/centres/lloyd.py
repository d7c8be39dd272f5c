"""One run of k-means from given centres, under any of the three distances."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fuzzyrel.clustering.centres.chebyshev import chebyshev_centre
from fuzzyrel.clustering.centres.result import Problem
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.threads import in_slices


def _median(members: Array, _: Array) -> Array:
    return np.asarray(np.median(members, axis=0))


# Without an entry, the centre is the mean. The last of each is exact; those before it are cheap
# steps towards it, used for as long as samples move.
_CENTRES: dict[str, Sequence[Callable[[Array, Array], Array]]] = {
    "manhattan": [_median],
    "chebyshev": [lambda members, _: members.mean(axis=0), chebyshev_centre],
}


class Run:
    """Lloyd's iterations from one start, with the `centres`, `classes` and `cost` at their end."""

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
