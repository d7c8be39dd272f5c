"""`FuzzySet`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import Array, read_degrees, read_numbers
from fuzzyrel.relation import display
from fuzzyrel.relation.fuzzy_array import FuzzyArray
from fuzzyrel.relation.labels import Label, Labels, read_axis
from fuzzyrel.relation.operands.alignment import aligned, shared_tnorm
from fuzzyrel.relation.operands.operand import ONE_ROW, Operand
from fuzzyrel.relation.reading.frames import names_in, read_frame
from fuzzyrel.relation.reading.matrices import place_among

if TYPE_CHECKING:
    from fuzzyrel.relation.fuzzy_relation import FuzzyRelation


class FuzzySet(FuzzyArray):
    """A degree of membership for each of some objects, from a list, a dict or a series.

    It has the lattice operators and cuts of a relation. ``A @ R`` is the image of A under R,
    which is Zadeh's compositional rule of inference, and ``R @ A`` is the inverse image.

    >>> from fuzzyrel import FuzzyRelation
    >>> A = FuzzySet({"fever": 0.9, "cough": 0.3})
    >>> R = FuzzyRelation([[0.8, 0.2], [0.6, 1]], rows=A.labels, columns=["flu", "cold"])
    >>> dict((A @ R).items())
    {'flu': 0.8, 'cold': 0.3}

    Zadeh (1965), Fuzzy sets.
    """

    __slots__ = ()
    __iter__ = None

    def __init__(self, degrees: Any, labels: Any = None) -> None:
        own: Any = None
        carried = None
        if isinstance(degrees, FuzzySet):
            carried, columns = degrees._operand, degrees._operand.columns
            own, degrees = columns if columns.given else None, carried.store.dense()[0]
        elif frame := read_frame(degrees):
            own, degrees = names_in(frame.rows), frame.values
        elif isinstance(degrees, Mapping):
            own, degrees = list(degrees), list(degrees.values())
        names = own if labels is None else labels
        values = read_numbers(degrees, place_among(names))
        if values.ndim != 1:
            raise ValueError(f"a fuzzy set is one list of degrees; got shape {values.shape}")
        columns = read_axis(names, len(values), "labels")
        if own is not None and (order := columns.order_of(Labels.read(own))) is not None:
            values = values[order]
        store = storage.from_array(read_degrees(values, place_among(columns))[None])
        tnorm, error_bound = (
            (carried.tnorm, carried.error_bound)
            if carried
            else (None, store.degree_type.error_bound)
        )
        self._operand = Operand(store, ONE_ROW, columns, tnorm, error_bound)

    @classmethod
    def _read(cls, other: Any) -> Operand:
        if isinstance(other, FuzzyArray) and not isinstance(other, FuzzySet):
            raise TypeError("a fuzzy set meets a relation only in A @ R and R @ A; see A.extend")
        if isinstance(other, FuzzySet):
            return other._operand
        operand, frame = cls(other)._operand, read_frame(other)
        if operand.columns.given or (frame and frame.rows is not None):
            return operand
        return operand.with_axes(ONE_ROW, Labels.positional(len(operand.columns)))

    @classmethod
    def _of_row(cls, row: Operand) -> Self:
        store = storage.from_array(row.store.dense(), row.store.degree_type)
        return cls._of(Operand(store, ONE_ROW, row.columns, row.tnorm, row.error_bound))

    def _shaped(self, degrees: Array) -> Array:
        return degrees[0]  # type: ignore[no-any-return]

    def _place(self, index: tuple[int, ...]) -> str:
        return f"degree at ({self._operand.columns.items[index[1]]})"

    @property
    def labels(self) -> tuple[Label, ...]:
        return self._operand.columns.as_tuple

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def __len__(self) -> int:
        return len(self._operand.columns)

    def __getitem__(self, label: Label) -> Any:
        store, position = self._operand.store, self._operand.columns.position(label, "labels")
        return store.degree_type.scalars(store.take(np.array([0]), np.array([position])))[0]

    def items(self) -> Iterator[tuple[Label, Any]]:
        """Each label with its degree."""
        store = self._operand.store
        return zip(self.labels, store.degree_type.scalars(store.dense()[0]), strict=True)

    def __matmul__(self, relation: Any) -> "FuzzySet":
        """The image under a relation."""
        return _relation(relation)._image(self, None)

    def __rmatmul__(self, relation: Any) -> "FuzzySet":
        return _relation(relation).compose(self)

    def to_pandas(self) -> Any:
        import pandas

        return pandas.Series(np.array(self), index=self._operand.columns.to_pandas())

    def extend(self, columns: Any) -> "FuzzyRelation":
        """The cylindrical extension: x relates to each of `columns`, or of so many, by A[x]."""
        from fuzzyrel.relation.fuzzy_relation import FuzzyRelation

        operand, labels = self._operand, Labels.counted_or_read(columns)
        storage.require_dense((len(self), len(labels)), self.dtype.itemsize)
        degrees = np.repeat(operand.store.dense().T, len(labels), axis=1)
        store = storage.from_array(degrees, operand.store.degree_type)
        return FuzzyRelation._of(operand.between(store, operand.columns, labels))

    def _cells(self) -> list[list[str]]:
        return [["", "degree"], *display.cells(self._operand.transposed())[1:]]

    def _summary(self) -> str:
        return display.summary("FuzzySet", f"of {len(self)}", self._operand)

    def __repr__(self) -> str:
        return f"{self._summary()}\n{display.text_table(self._cells())}"

    def _repr_html_(self) -> str:
        return display.html_table(self._cells(), self._summary())


def _relation(given: Any) -> "FuzzyRelation":
    from fuzzyrel.relation.fuzzy_relation import FuzzyRelation

    return FuzzyRelation._of(FuzzyRelation._read(given))


def has_labelled_rows(data: Any) -> bool:
    """Whether `data` is a list with fuzzy sets, series or dicts among its rows."""
    return isinstance(data, list | tuple) and any(
        hasattr(kind, "items") or hasattr(kind, "indexes") for kind in set(map(type, data))
    )


def stacked(sets: Sequence[Any]) -> Operand:
    """Some fuzzy sets as the rows of a matrix, aligned by their labels."""
    operands = [FuzzySet._read(each) for each in sets]
    joint, stores = aligned(operands)
    store = storage.from_array(
        np.concatenate([each.dense() for each in stores]), joint.store.degree_type
    )
    rows = Labels.positional(len(sets))
    return Operand(store, rows, joint.columns, shared_tnorm(operands), joint.error_bound)


def is_set(other: Any) -> bool:
    """Whether an operand is a fuzzy set or a bare list of degrees, and so no relation."""
    if isinstance(other, list | tuple):
        return bool(other) and not isinstance(other[0], Mapping) and np.ndim(other[0]) == 0
    return isinstance(other, dict) or len(getattr(other, "shape", ())) == 1
