"""What k-means and fuzzy c-means share: checked input, starting centres, and their result."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuzzyrel.clustering.measures import Metric
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.samples import Samples, Space, read_samples, whole_number
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.pairing import Targets
from fuzzyrel.kernels.threads import BAND_ENTRIES, in_slices
from fuzzyrel.relation.display import counted
from fuzzyrel.relation.labels import Labels, by_first_use


def distinct_rows(values: Array, enough: int) -> int:
    """How many distinct rows there are, or any number from `enough` on."""
    for rows in (values[: 16 * enough], values):
        count = len(np.unique(np.ascontiguousarray(rows + 0.0).view(f"V{8 * rows.shape[1]}")))
        if count >= enough:
            break
    return count


def generator(seed: int | None) -> "np.random.Generator":
    return np.random.default_rng(None if seed is None else whole_number(seed, "seed", 0))


def fingerprint(samples: Samples) -> bytes:
    """Enough of some samples to tell them from a rescaled table."""
    return samples.values[:: 1 + len(samples.values) // 8].tobytes()


class Problem:
    """Samples to be split among k centres. A key is a distance, or for Euclid's its square."""

    def __init__(self, samples: Samples, k: Any, metric: Metric, passes: int) -> None:
        self.samples, self.k, self.metric = samples, whole_number(k, "k"), metric
        if (distinct := distinct_rows(samples.values, self.k)) < self.k:
            raise ValueError(f"k = {k} is more than the number of distinct samples, {distinct}")
        self.space = Space.of(samples.values)
        self.points, self.size = self.space.points, len(samples.values)
        self.targets = Targets(metric.pairing(self.points), self.size * self.k * passes)
        # A whole number of panels, with work enough to outweigh a call from Python.
        self.stride = 32 * max(8, min(8 * BAND_ENTRIES // (32 * self.k), 512))

    def keys(self, centres: Array, part: slice) -> Array:
        """By centre, then by sample."""
        return self.targets.keys(self.metric.pairing(centres), part)

    def given_centres(self, init: Any) -> Array:
        if isinstance(init, str):
            raise TypeError(
                f"init gives the starting centres, not {init!r}; leave it out for k-means++"
            )
        given, own = read_samples(init, 1), self.samples.columns
        centres = given.values
        if given.columns is not None and own is not None and list(given.columns) != list(own):
            order = Labels.read(own, "columns").order_of(Labels.read(given.columns, "columns"))
            centres = centres if order is None else centres[:, order]
        if centres.shape != (self.k, self.points.shape[1]):
            raise ValueError(
                f"init gives the k starting centres, so its shape is "
                f"{(self.k, self.points.shape[1])}; got {centres.shape}"
            )
        return np.asarray((centres - self.space.origin) / self.space.unit)

    def spread_centres(self, random: "np.random.Generator") -> Array:
        """k-means++: each next centre is the best of a few samples, drawn in proportion to cost.

        Arthur and Vassilvitskii (2007), k-means++: the advantages of careful seeding.
        """
        chosen, costs = [], np.full(self.size, np.inf)
        trials = random.integers(self.size, size=1)
        for _ in range(self.k):
            lowered = np.empty((len(trials), self.size))

            def part(
                start: int,
                stop: int,
                trials: Array = trials,
                out: Array = lowered,
                old: Array = costs,
            ) -> Array:
                keys = self.keys(self.points[trials], slice(start, stop))
                return np.asarray(
                    np.minimum(keys, old[start:stop], out=out[:, start:stop]).sum(axis=1)
                )

            best = int(np.sum(in_slices(part, self.size, 1 << 14), axis=0).argmin())
            chosen.append(trials[best])
            costs = lowered[best]
            totals = np.cumsum(costs)
            draws = random.random(2 + int(math.log(self.k))) * totals[-1]
            trials = np.searchsorted(totals, draws, "right").clip(max=self.size - 1)
        return self.points[chosen]


class Centres:
    """Classes around centres. `centers[i]` belongs to `partition.classes[i]`.

    `sse` is the sum of the squared Euclidean distances of the samples to their centres. `cost` is
    what the method lowers; for Euclidean k-means it is the same.
    """

    def __init__(
        self,
        problem: Problem,
        centres: Array,
        classes: Array,
        cost: float,
        iterations: int,
        converged: bool,
        is_sse: bool = False,
    ) -> None:
        space = problem.space
        self._order = np.argsort(by_first_use(classes, problem.k))
        self.partition = Partition(classes, problem.samples.labels)
        self.centers: Array = centres[self._order] * space.unit + space.origin
        self.iterations, self.converged = iterations, converged
        self._fingerprint = fingerprint(problem.samples)
        self.cost = float(space.squared(cost)) if problem.metric.is_squared else cost * space.unit

        def squares(start: int, stop: int) -> float:
            gaps = problem.points[start:stop] - centres[classes[start:stop]]
            return float(np.einsum("ij,ij->", gaps, gaps))

        step = 1 + BAND_ENTRIES // centres.shape[1]
        self._squares = cost if is_sse else sum(in_slices(squares, problem.size, step))
        self.sse = float(space.squared(self._squares))

    def to_columns(self) -> dict[str, Sequence[Any]]:
        """Return each sample's label and class, counted from 1, as `write_table` takes them."""
        return self.partition.to_columns()

    def __repr__(self) -> str:
        steps = counted(self.iterations, "iteration") + ", not converged" * (not self.converged)
        return f"SSE {self.sse:.6g} after {steps}\n{self.partition}"
