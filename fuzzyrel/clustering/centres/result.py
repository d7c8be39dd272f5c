"""What k-means and fuzzy c-means share: checked input, starting centres, and their result."""

import copy
import functools
import math
from collections.abc import Sequence
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from fuzzyrel.clustering.notes import Note, on_strays, on_units
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.distances.metric import Targets
from fuzzyrel.kernels.runtime.threads import BAND_ENTRIES, in_slices
from fuzzyrel.relation.display import counted
from fuzzyrel.relation.labels import Labels, by_first_use
from fuzzyrel.remedies import Keyword
from fuzzyrel.samples.measures import Metric
from fuzzyrel.samples.reading import Samples, Space, read_samples, whole_number

Seed: TypeAlias = "int | np.random.Generator | np.random.SeedSequence | None"


def distinct_rows(values: Array, enough: int) -> int:
    """Return the number of distinct rows, or any number from `enough` on if there are so many."""
    for rows in (values[: 16 * enough], values):
        count = len(np.unique(np.ascontiguousarray(rows + 0.0).view(f"V{8 * rows.shape[1]}")))
        if count >= enough:
            break
    return count


def generator(seed: Seed) -> "np.random.Generator":
    """Return NumPy's generator for a seed. A generator is used as it is, and so moves on."""
    if isinstance(seed, Real):
        seed = whole_number(seed, "seed", 0)
    try:
        return np.random.default_rng(seed)
    except TypeError:
        raise TypeError(
            f"seed must be a whole number, a NumPy Generator or None; got {seed!r}"
        ) from None


class Problem:
    """Samples to be split among k centres. A key is a distance, or for Euclid's its square.

    `passes` is the expected number of iterations, which decides whether kernels are worth loading.
    """

    def __init__(self, samples: Samples, k: Any, metric: Metric, passes: int) -> None:
        self.samples, self.k, self.metric = samples, whole_number(k, "k"), metric
        if (distinct := distinct_rows(samples.values, self.k)) < self.k:
            raise ValueError(f"k = {k} is more than the number of distinct samples, {distinct}")
        self.space = Space.of(samples.values)
        self.points, self.size = self.space.points, len(samples.values)
        self.targets = Targets(metric.pairing(self.points), self.size * self.k * passes)
        self.notes = on_units(self.space, samples.columns)

    def with_k(self, k: int) -> "Problem":
        """Return the same problem for a k that is known not to exceed the distinct samples."""
        other = copy.copy(self)
        other.k = k
        return other

    @property
    def stride(self) -> int:
        """The samples in one slice: whole panels, with work enough to outweigh a call."""
        return 32 * max(8, min(8 * BAND_ENTRIES // (32 * self.k), 512))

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
    what the method lowers; for Euclidean k-means it is the same. `notes` says what to doubt: a run
    that did not converge, columns whose scale decides the classes, or one class and strays.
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
        self._centres: Array = centres[self._order] * space.unit + space.origin
        self.iterations, self.converged = iterations, converged
        self.cost = float(space.squared(cost)) if problem.metric.is_squared else cost * space.unit
        self._notes = list(problem.notes)

        def squares(start: int, stop: int) -> float:
            gaps = problem.points[start:stop] - centres[classes[start:stop]]
            return float(np.einsum("ij,ij->", gaps, gaps))

        step = 1 + BAND_ENTRIES // centres.shape[1]
        # The SSE in the unit of the problem's points, where it cannot overflow.
        self._squares = cost if is_sse else sum(in_slices(squares, problem.size, step))
        self.sse = float(space.squared(self._squares))
        self.partition._was_fitted_to = functools.partial(
            _give_squares, self._centres, self.partition._assignments, space.unit, self._squares
        )

    @property
    def centers(self) -> Array:
        """A new array with a row for each centre, in the units of the samples."""
        return self._centres.copy()

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = [*self._notes, *on_strays(self.partition.sizes)]
        if not self.converged:
            steps = counted(self.iterations, "iteration")
            finding = f"The centres were still moving after {steps}, so the classes may change."
            notes.insert(0, Note(finding, Keyword("max_iter", max(10 * self.iterations, 100))))
        return tuple(notes)

    def to_columns(self) -> dict[str, Sequence[Any]]:
        """Return each sample's label and class, counted from 1, as `write_table` takes them."""
        return self.partition.to_columns()

    def _summary(self) -> str:
        steps = counted(self.iterations, "iteration") + ", not converged" * (not self.converged)
        return f"SSE {self.sse:.6g} after {steps}"

    def __repr__(self) -> str:
        return "\n".join([self._summary(), str(self.partition), *self.notes])


def _give_squares(
    centres: Array, classes: Array, unit: float, squares: float, values: Array
) -> bool:
    """Tell whether some values are the clustered ones, by whether they give the same SSE."""
    if values.shape[1] != centres.shape[1]:
        return False
    with np.errstate(over="ignore"):
        gaps = (values - centres[classes]) / unit
        rounding = np.linalg.norm(np.spacing(values) / unit)
        return math.isclose(
            np.linalg.norm(gaps), math.sqrt(squares), rel_tol=1e-9, abs_tol=4 * rounding
        )
