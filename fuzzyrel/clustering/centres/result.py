"""What a run of k-means or fuzzy c-means found, as arrays and as users see it."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fuzzyrel.clustering.centres.problem import Problem
from fuzzyrel.clustering.notes import Note, on_strays
from fuzzyrel.clustering.partition import Fingerprint, Origin, Partition
from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.relation.display import counted
from fuzzyrel.relation.labels import by_first_use
from fuzzyrel.remedies import Keyword
from fuzzyrel.samples.standardization import STANDARDIZATIONS


class Fit(NamedTuple):
    """The end of one run, in the units of the problem's points, where no sum overflows.

    Classes are numbered by their first members, as in a `Partition`, and the centres follow them.
    """

    centres: Array
    classes: Array
    cost: float
    sse: float
    iterations: int
    converged: bool


def renumbered(centres: Array, classes: Array) -> tuple[Array, Array, Array]:
    """Return centres and classes numbered as in a `Fit`, and the old number of each centre."""
    numbers = by_first_use(classes, len(centres))
    order = np.argsort(numbers)
    return centres[order], numbers[classes], order


def sum_of_squares(problem: Problem, centres: Array, classes: Array) -> float:
    """Return the sum of the squared Euclidean distances of the points to their centres."""

    def band(rows: slice) -> float:
        gaps = problem.points[rows] - centres[classes[rows]]
        return float(np.einsum("ij,ij->", gaps, gaps))

    return sum(in_bands(band, problem.points.shape))


class Centres:
    """Classes around centres, from `kmeans`. `centers[i]` belongs to `partition.classes[i]`.

    `sse` is the sum of the squared Euclidean distances of the samples to their centres. `cost` is
    what the method lowers; for Euclidean k-means it is the same. `notes` says what to doubt: a run
    that did not converge, columns whose scale decides the classes, or one class and strays.

    Attributes
    ----------
    partition : Partition
        The class of each sample.
    sse : float
        The sum of squared errors, whatever the metric.
    cost : float
        The sum that the method lowers.
    iterations : int
        How often the centres were moved in the run that was kept.
    converged : bool
        Whether they had come to rest by then.

    Examples
    --------
    >>> from fuzzyrel import kmeans
    >>> result = kmeans([[0], [1], [10], [12]], 2, metric="manhattan")
    >>> result.centers.tolist(), result.cost, result.sse, result.converged
    ([[0.5], [11.0]], 3.0, 2.5, True)
    """

    def __init__(self, problem: Problem, fit: Fit, notes: Sequence[Note] = ()) -> None:
        space = problem.space
        self._centres: Array = fit.centres * space.unit + space.origin
        self._notes = (*problem.notes, *notes)
        self.iterations, self.converged = fit.iterations, fit.converged
        self.sse = float(space.squared(fit.sse))
        self.cost: float = (
            float(space.squared(fit.cost)) if problem.metric.is_squared else fit.cost * space.unit
        )
        # The user may have standardised the samples in any way before they were clustered.
        matches = functools.partial(_has_sse, self._centres, fit.classes, space.unit, fit.sse)
        origin = Origin(fingerprint=Fingerprint(tuple(STANDARDIZATIONS), matches))
        self.partition = Partition(fit.classes, problem.samples.labels, origin=origin)

    @property
    def centers(self) -> NDArray[np.float64]:
        """A new array with a row for each centre, in the units of the samples."""
        return self._centres.copy()

    @property
    def notes(self) -> tuple[Note, ...]:
        """Sentences on what to doubt about the result."""
        notes = [*self._notes, *on_strays(self.partition.sizes)]
        if not self.converged:
            steps = counted(self.iterations, "iteration")
            finding = f"The centres were still moving after {steps}, so the classes may change."
            notes.insert(0, Note(finding, Keyword("max_iter", max(10 * self.iterations, 100))))
        return tuple(notes)

    def to_columns(self) -> dict[str, Sequence[object]]:
        """Return each sample's label and class, counted from 1, as `write_table` takes them.

        Returns
        -------
        dict
            The columns "label" and "class".
        """
        return self.partition.to_columns()

    def _summary(self) -> str:
        steps = counted(self.iterations, "iteration") + ", not converged" * (not self.converged)
        return f"SSE {self.sse:.6g} after {steps}"

    def __repr__(self) -> str:
        return "\n".join([self._summary(), str(self.partition), *self.notes])


def _has_sse(centres: Array, classes: Array, unit: float, sse: float, values: Array) -> bool:
    """Tell whether some values are the clustered ones, by whether they give the same SSE.

    This spares a result a copy of its samples. `sse` is in the square of `unit`.
    """
    if values.shape[1] != centres.shape[1]:
        return False
    with np.errstate(over="ignore"):
        gaps = (values - centres[classes]) / unit
        rounding = np.linalg.norm(np.spacing(values) / unit)
        return math.isclose(
            np.linalg.norm(gaps), math.sqrt(sse), rel_tol=1e-9, abs_tol=4 * rounding
        )
