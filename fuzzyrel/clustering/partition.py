"""`Partition`."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from fuzzyrel import storage
from fuzzyrel.clustering.notes import Note, on_strays, on_ties
from fuzzyrel.degrees import FLOAT64, Array, format_degree
from fuzzyrel.extension import wrap
from fuzzyrel.kernels.graphs.spanning import Ultrametric
from fuzzyrel.relation import FuzzyRelation, display
from fuzzyrel.relation.labels import Label, by_first_use, read_axis
from fuzzyrel.relation.operands.operand import assemble

MOST_CLASSES, MOST_MEMBERS = 20, 12


def _numbered(marks: Any) -> Array:
    numbers: dict[Any, int] = {}
    try:
        return np.array([numbers.setdefault(mark, len(numbers)) for mark in marks], int)
    except TypeError as error:
        raise TypeError(
            f"assignments give one hashable mark for each object; got {error}"
        ) from None


class Partition:
    """Objects split into classes, which are numbered from 0 in the order of their first members.

    `assignments` gives each object's class, by any marks. For a partition from a tree, `level`
    is the highest λ whose cut gives it, and `distance` is the smallest distance that does. If it
    was chosen as the best, `reason` says how. `notes` says what to doubt about it.

    >>> Partition(["x", "y", "x"], labels=["a", "b", "c"]).classes
    [['a', 'c'], ['b']]
    """

    level: Any
    distance: Any = None
    # The level in as few digits as select this partition in its tree.
    level_text: str = ""
    # How it was chosen, if it is the best of a tree.
    reason: str = ""
    # What the choice left open, if it is the best of a tree.
    choice_notes: tuple[Note, ...] = ()
    # The linkage of its tree, and the one to advise if that only peeled off outliers.
    _linkage: str | None = None
    _better_linkage: str | None = None
    # The standardised samples that its tree was built on, for pictures of that space.
    _samples: Any = None
    # For classes around centres, a test of whether some values are the ones that were clustered.
    _was_fitted_to: Callable[[Array], bool] | None = None

    def __init__(self, assignments: Any, labels: Any = None, level: Any = None) -> None:
        ids = assignments
        if not (isinstance(ids, np.ndarray) and ids.ndim == 1 and ids.dtype.kind in "iub"):
            ids = _numbered(assignments)
        if ids.dtype.kind != "i" or not 0 <= ids.min(initial=0) <= ids.max(initial=0) < len(ids):
            ids = np.unique(ids, return_inverse=True)[1]
        self._assignments: Array = by_first_use(ids, ids.max(initial=-1) + 1)[ids]
        self._labels, self.level = read_axis(labels, len(ids), "labels"), level
        self.level_text = "" if level is None else format_degree(level)

    @property
    def assignments(self) -> Array:
        """The number of each object's class."""
        return self._assignments.copy()

    @property
    def labels(self) -> tuple[Label, ...]:
        return self._labels.as_tuple

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(np.bincount(self._assignments).tolist())

    @property
    def classes(self) -> list[list[Label]]:
        """The labels of each class, in input order. The lists are new at each call."""
        return list(self)

    @property
    def notes(self) -> tuple[Note, ...]:
        """Sentences on what to doubt about a partition from a tree.

        They say if its number of classes is only the cap of the search, if it is one class and
        strays, and if the order of the objects can have decided it.
        """
        if self.level is None:
            return ()
        ties = on_ties(self._linkage) if 1 < len(self) < len(self._labels) else []
        return (*self.choice_notes, *on_strays(self.sizes, self._better_linkage), *ties)

    def made_by(self, linkage: str | None, is_euclidean: bool = False) -> Self:
        """Record the linkage of its tree for `notes`. Ward's is advised only for Euclidean data."""
        self._linkage = linkage
        if linkage == "single":
            self._better_linkage = "ward" if is_euclidean else "average"
        return self

    @cached_property
    def _members(self) -> list[list[Label]]:
        members = self._labels.at(np.argsort(self._assignments, kind="stable"))
        stops = np.cumsum(self.sizes, dtype=int).tolist()
        return [members[stop - size : stop] for stop, size in zip(stops, self.sizes, strict=True)]

    def class_of(self, label: Label) -> int:
        return int(self._assignments[self._labels.position(label, "objects")])

    def __len__(self) -> int:
        return int(self._assignments.max(initial=-1)) + 1

    def __iter__(self) -> Iterator[list[Label]]:
        return map(list.copy, self._members)

    def __eq__(self, other: object) -> bool:
        """Whether the classes are the same sets, whatever the order and the level."""
        if not isinstance(other, Partition):
            return NotImplemented
        return set(map(frozenset, self)) == set(map(frozenset, other))

    def __hash__(self) -> int:
        return hash(frozenset(map(frozenset, self)))

    def to_relation(self) -> FuzzyRelation:
        """The crisp equivalence of being in one class."""
        order = np.argsort(self._assignments, kind="stable")
        chain = Ultrametric(order, FLOAT64.convert(np.diff(self._assignments[order]) == 0))
        store = storage.from_ultrametric(chain, np.ones(len(order)))
        return wrap(assemble(store, self._labels, self._labels, None))

    def to_columns(self) -> dict[str, Sequence[Any]]:
        """Each object with its class, counted from 1 as in print."""
        return {"label": self.labels, "class": (self._assignments + 1).tolist()}

    def __repr__(self) -> str:
        at = f" at level {self.level_text}" if self.level_text else ""
        classes = display.counted(len(self), "class")
        return f"<Partition of {len(self._labels):,} into {classes}{at}>"

    def __str__(self) -> str:
        lines = [repr(self)[1:-1] + (f": {self.reason}" if self.reason else "")]
        for number, members in enumerate(self._members[:MOST_CLASSES], 1):
            lines.append(f"{number}: {named(members, len(members))}")
        if len(self) > MOST_CLASSES:
            lines.append(f"and {len(self) - MOST_CLASSES:,} more classes")
        return "\n".join([*lines, *self.notes])


def named(members: Sequence[Label], count: int, most: int = MOST_MEMBERS) -> str:
    """The first few of `count` members, on one line."""
    shown = ", ".join(map(display.printable, members[:most]))
    return f"{shown} and {count - most:,} more" if count > most else shown
