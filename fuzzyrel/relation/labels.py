"""The names of the objects along one axis, and how two axes are matched."""

import functools
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array

Label = Hashable
_CAN_BE_MISSING = ("float", "NAType", "NaTType")


class Labels:
    """Distinct labels in order. An axis that was given none is numbered from 0.

    The axis of a bare array is `positional`: its numbers name nothing, so it matches any other
    axis by position, even one whose labels are 0 to n - 1 in another order.
    """

    is_positional = False

    def __init__(self, items: Sequence[Label], positions: dict[Label, int] | None = None) -> None:
        self.items = items
        self.given = not isinstance(items, range)
        if positions is not None:
            self.positions = positions

    @staticmethod
    @functools.lru_cache(maxsize=64)
    def numbered(count: int) -> "Labels":
        return Labels(range(count))

    @staticmethod
    @functools.lru_cache(maxsize=64)
    def positional(count: int) -> "Labels":
        labels = Labels(range(count))
        labels.is_positional = True
        return labels

    @classmethod
    def read(cls, given: Any, what: str = "labels") -> "Labels":
        """A user's labels, checked."""
        if isinstance(given, Labels):
            return given
        if not isinstance(given, Iterable):
            raise TypeError(f"{what} must be a sequence of names; got {given!r}")
        items = plain_labels(given)
        try:
            positions = dict(zip(items, range(len(items)), strict=True))
        except TypeError as error:
            raise TypeError(f"{what} must be hashable, like text or numbers; got {error}") from None
        if len(positions) < len(items):
            repeated = next(item for item, count in Counter(items).items() if count > 1)
            first, second = [
                i for i, item in enumerate(items) if item == repeated or item is repeated
            ][:2]
            raise ValueError(
                f"{what} must be distinct; the duplicate {repeated!r} is at {first} and at {second}"
            )
        suspect = any(kind.__name__ in _CAN_BE_MISSING for kind in set(map(type, items)))
        for place, item in enumerate(items if suspect else ()):
            if type(item).__name__ in _CAN_BE_MISSING and (item != item) is not False:
                raise ValueError(f"{what} must not be missing; the one at {place} is {item}")
        return cls(items, positions)

    @classmethod
    def counted_or_read(cls, given: Any) -> "Labels":
        """A user's labels, or their number."""
        if not isinstance(given, int | np.integer):
            return cls.read(given)
        if given < 0:
            raise ValueError(f"a number of objects is 0 or more; got {given}")
        return cls.numbered(int(given))

    @functools.cached_property
    def positions(self) -> dict[Label, int]:
        return dict(zip(self.items, range(len(self.items)), strict=True))

    @functools.cached_property
    def as_tuple(self) -> tuple[Label, ...]:
        return tuple(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __reduce__(self) -> tuple[Any, ...]:
        return (Labels.positional, (len(self),)) if self.is_positional else (Labels, (self.items,))

    def position(self, label: Label, what: str) -> int:
        if not self.given and isinstance(label, int | np.integer) and 0 <= label < len(self):
            return int(label)
        try:
            return self.positions[label]
        except KeyError:
            raise UnknownLabelError(
                f"{label!r} is not among the {what}: {listed(self.items)}"
            ) from None
        except TypeError:
            raise TypeError(
                f"expected one label, got {label!r}; for several, use restrict"
            ) from None

    def select(self, wanted: Any, what: str) -> tuple["Labels", Array]:
        """Some of the labels, and their positions."""
        if isinstance(wanted, str | int) or (
            isinstance(wanted, tuple) and wanted in self.positions
        ):
            wanted = [wanted]
        labels = Labels.read(wanted, what)
        positions = np.array([self.position(each, "labels") for each in labels.items], np.intp)
        return self if self.same(labels) else labels, positions

    def to_pandas(self) -> Any:
        import pandas

        is_mixed = self.given and len(set(map(type, self.items))) > 1
        return pandas.Index(self.items, dtype=object if is_mixed else None, tupleize_cols=False)

    def at(self, positions: Array) -> list[Any]:
        """The labels at some positions."""
        return list(map(self.items.__getitem__, positions.tolist()))

    def same(self, other: "Labels") -> bool:
        """Whether they are the same labels in the same order."""
        if self is other or len(self) != len(other):
            return self is other
        return not (self.given or other.given) or self.as_tuple == other.as_tuple

    def order_of(self, other: "Labels") -> Array | None:
        """Where `other` has each of these labels, if it has just these."""
        if len(self) != len(other) or self.is_positional or other.is_positional:
            return None
        try:
            return np.array([other.positions[item] for item in self.items], np.intp)
        except KeyError:
            return None

    def match(self, other: "Labels", mine: str, theirs: str) -> tuple["Labels", Array | None]:
        """The labels of two axes that meet, and the order to put `other` in, if it must move."""
        if self.same(other):
            return (self if self.given else other), None
        order = self.order_of(other)
        if order is not None:
            return self, order
        if self.given and other.given:
            raise ValueError(f"{mine} and {theirs} have different labels: {self.versus(other)}")
        if len(self) != len(other):
            raise ValueError(f"{mine} and {theirs} differ in number: {len(self)} and {len(other)}")
        return (self if self.given else other), None

    def versus(self, other: "Labels") -> str:
        return "; ".join(
            f"only the {which} have {listed(extra)}"
            for which, one, two in (("former", self, other), ("latter", other, self))
            if (extra := [item for item in one.items if item not in two.positions])
        )


class UnknownLabelError(KeyError, ValueError):
    """A label that a relation does not have."""

    def __str__(self) -> str:
        return str(self.args[0])


def plain_labels(given: Iterable[Any]) -> tuple[Label, ...]:
    """Labels with NumPy's scalars made Python's own, which print plainly."""
    items = tuple(
        given.tolist() if isinstance(given, np.ndarray) and given.dtype.kind not in "mM" else given
    )
    if any(issubclass(kind, _NUMPY_SCALARS) for kind in set(map(type, items))):
        return tuple(item.item() if isinstance(item, _NUMPY_SCALARS) else item for item in items)
    return items


_NUMPY_SCALARS = (
    np.int_,
    np.intc,
    np.short,
    np.byte,
    np.unsignedinteger,
    np.inexact,
    np.str_,
    np.bool_,
)


def by_first_use(ids: Array, count: int) -> Array:
    """For each of some ids, its number when they are ordered by first use; unused ones last."""
    firsts = np.full(count, len(ids))
    np.minimum.at(firsts, ids, np.arange(len(ids)))
    numbers = np.empty(count, np.intp)
    numbers[np.argsort(firsts, kind="stable")] = np.arange(count)
    return numbers


def read_axis(given: Any, count: int, what: str) -> Labels:
    """The labels for an axis of `count` objects."""
    if given is None:
        return Labels.numbered(count)
    if isinstance(given, set | frozenset):
        raise TypeError(f"{what} must be in an order, and a set has none; give a list")
    labels = Labels.read(given, what)
    if len(labels) != count:
        raise ValueError(
            f"there are {len(labels)} {what} for {count} objects: {listed(labels.items)}"
        )
    return labels


def listed(items: Sequence[Any], most: int = 8) -> str:
    shown = ", ".join(repr(item) for item in items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown or "none"
