"""Reading a user's matrix and its labels as an operand."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel import storage
from fuzzyrel.connectives import TNormLike, tnorms
from fuzzyrel.degrees import Place
from fuzzyrel.relation.labels import Labels, read_axis
from fuzzyrel.relation.operands.operand import Operand, assemble
from fuzzyrel.relation.reading.frames import Frame, names_in, read_frame
from fuzzyrel.storage import Store


def read_bare_matrix(data: Any) -> Operand:
    """A matrix that meets a relation. Its axes match by position, unless they have an index."""
    frame = read_frame(data)
    if frame is None:
        operand = read_matrix(data)
        rows, columns = map(Labels.positional, operand.store.shape)
        return operand.with_axes(rows, columns)
    return _from_frame(frame, None, Labels.positional)


def _from_frame(frame: Frame, tnorm: TNormLike, unindexed: Callable[[int], Labels]) -> Operand:
    store = storage.from_matrix(frame.values, place_among(frame.rows, frame.columns))
    rows, columns = (
        unindexed(count) if axis is None else read_axis(names_in(axis), count, f"{what} labels")
        for axis, count, what in zip(
            (frame.rows, frame.columns), store.shape, ("row", "column"), strict=True
        )
    )
    return assemble(store, rows, columns, None if tnorm is None else tnorms.get(tnorm))


def read_matrix(
    data: Any, rows: Any = None, columns: Any = None, tnorm: TNormLike = None
) -> Operand:
    """A user's matrix and labels, checked and copied."""
    if type(data) is not np.ndarray:
        if frame := read_frame(data):
            return relabelled(_from_frame(frame, tnorm, Labels.numbered), rows, columns)
        if hasattr(data, "is_Matrix") and hasattr(data, "tolist"):
            data = np.array(data.tolist(), object).reshape(data.shape)
        elif isinstance(data, str | bytes | dict) and not hasattr(data, "tocsr"):
            hint = "FuzzyRelation.from_pairs" if isinstance(data, dict) else "read_relation"
            raise TypeError(f"a relation is a matrix of degrees; got {data!r:.60}. See {hint}")
    elif rows is columns is tnorm is None:  # The usual small call, kept short.
        store = storage.from_matrix(data, _BY_NUMBER)
        height, width = store.shape
        return Operand(
            store,
            Labels.numbered(height),
            Labels.numbered(width),
            None,
            store.degree_type.error_bound,
        )
    store = storage.from_matrix(data, place_among(rows, columns))
    return assemble(
        store, *_axes(store, rows, columns), None if tnorm is None else tnorms.get(tnorm)
    )


def _axes(store: Store, rows: Any, columns: Any) -> tuple[Labels, Labels]:
    height, width = store.shape
    if rows is not columns or rows is None:
        return read_axis(rows, height, "row labels"), read_axis(columns, width, "column labels")
    if height != width:
        raise ValueError(
            f"labels= names both axes of a square relation, but the shape is {store.shape}; "
            "give rows= and columns="
        )
    labels = read_axis(rows, height, "labels")
    return labels, labels


def relabelled(operand: Operand, rows: Any, columns: Any) -> Operand:
    """With new labels by position. Its own labels in another order select by label instead."""
    given, own = _axes(operand.store, rows, columns), (operand.rows, operand.columns)
    axes = [new if new.given else old for new, old in zip(given, own, strict=True)]
    orders = [
        new.order_of(old) if old.given and new is not old else None
        for new, old in zip(axes, own, strict=True)
    ]
    return operand.between(operand.reordered(*orders).store, *axes)


def place_among(*axes: Any) -> Place:
    """Names a place by labels that are not checked yet, and by number where they do not serve."""

    def name(labels: Any, index: int) -> Any:
        try:
            return labels.items[index] if isinstance(labels, Labels) else list(labels)[index]
        except (TypeError, LookupError):
            return index

    def place(index: tuple[int, ...]) -> str:
        names = (name(labels, i) for labels, i in zip(axes, index, strict=False))
        return f"degree at ({', '.join(map(str, names))})" if index else "the input"

    return place


_BY_NUMBER = place_among(None, None)
