"""What a relation or a set consists of, and how two of them are brought together."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage, tnorms
from fuzzyrel.degrees import Algebra, Array, Noise, Place
from fuzzyrel.relation import rounding
from fuzzyrel.relation.frames import Frame, names_in, read_frame
from fuzzyrel.relation.labels import Labels, read_axis
from fuzzyrel.storage import Entries, Store
from fuzzyrel.tnorms import Connective, TNorm

EVERY = slice(None)
# A set's row: not the shared numbering, which a set of one element would mistake for its own.
ONE_ROW = Labels(range(1))
TNormLike = str | TNorm | None


class Operand(NamedTuple):
    """Degrees with their labels, the t-norm that was set for them if any, and their noise.

    A fuzzy set is an operand of one row. `rows is columns` where they are the same labels.
    """

    store: Store
    rows: Labels
    columns: Labels
    tnorm: TNorm | None
    noise: Noise

    def holding(self, store: Store, noise: Noise | None = None) -> "Operand":
        """Other degrees on the same objects."""
        return Operand(
            store, self.rows, self.columns, self.tnorm, self.noise if noise is None else noise
        )

    def transposed(self) -> "Operand":
        return Operand(self.store.transpose(), self.columns, self.rows, self.tnorm, self.noise)

    def connective(self, tnorm: TNormLike, role: Any = "tnorm") -> Connective:
        """A connective of the t-norm given for one call, or else of its own."""
        chosen = (self.tnorm or tnorms.MIN) if tnorm is None else tnorms.get(tnorm)
        return Connective.of(chosen, role, self.noise)

    def settled_store(self) -> Store:
        """The degrees, with 0 in place of those that comparisons count as 0."""
        return _settled(self.store, self.noise)

    def entries(self) -> Entries:
        """The pairs whose degrees do not count as 0."""
        entries, zero = self.store.entries(), self.noise.absolute
        if not zero or entries.degrees.min(initial=1) > zero:
            return entries
        return Entries(*(part[entries.degrees > zero] for part in entries))

    def paths_noise(self, connective: Connective) -> Noise:
        """The noise of the closure under a t-norm."""
        return rounding.after_paths(self.noise, connective, self.store, len(self.rows))

    def require_one_set(self, what: str) -> None:
        if self.rows is self.columns:
            return
        if len(self.rows) != len(self.columns):
            raise ValueError(
                f"{what} needs a square relation, from a set to itself; "
                f"got shape {self.store.shape}"
            )
        raise ValueError(
            f"{what} needs a relation from a set to itself, but the rows and the columns have "
            f"different labels: {self.rows.versus(self.columns)}"
        )

    def require_numbers(self, what: str) -> None:
        if self.store.algebra.symbolic:
            from fuzzyrel.degrees.symbolic import refusal

            raise refusal(
                f"{what} depends on the order of the degrees, which symbols leave open; "
                "give them values with subs"
            )

    def place(self, index: tuple[int, ...]) -> str:
        return f"degree at ({self.rows.items[index[0]]}, {self.columns.items[index[1]]})"


def _settled(store: Store, noise: Noise) -> Store:
    if not (noise.absolute and store.algebra.rounds):
        return store
    return storage.pointwise(noise.settled().zeroed, store, monotone=True)


def assemble(
    store: Store, rows: Labels, columns: Labels, tnorm: TNorm | None, noise: Noise | None = None
) -> Operand:
    """An operand whose columns, if they are its rows in another order, are put in that order."""
    if rows is not columns and store.shape[0] == store.shape[1]:
        if rows.same(columns):
            rows = columns = rows if rows.given else columns
        elif (order := rows.order_of(columns)) is not None:
            store, columns = store.restrict(EVERY, order), rows
    return Operand(store, rows, columns, tnorm, store.algebra.noise if noise is None else noise)


def with_numbered_axes(operand: Operand) -> Operand:
    """The operand as a result: the positions of a bare array become the labels 0 to n - 1."""
    rows, columns = (
        Labels.numbered(len(axis)) if axis.is_positional else axis
        for axis in (operand.rows, operand.columns)
    )
    return assemble(operand.store, rows, columns, *operand[3:])


def read_bare_matrix(data: Any) -> Operand:
    """A matrix that meets a relation. Its axes match by position, unless they have an index."""
    frame = read_frame(data)
    if frame is None:
        operand = read_matrix(data)
        rows, columns = map(Labels.positional, operand.store.shape)
        return operand._replace(rows=rows, columns=columns)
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
            store, Labels.numbered(height), Labels.numbered(width), None, store.algebra.noise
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
    given = _axes(operand.store, rows, columns)
    axes = [new if new.given else old for new, old in zip(given, operand[1:3], strict=True)]
    orders = [
        new.order_of(old) if old.given and new is not old else None
        for new, old in zip(axes, operand[1:3], strict=True)
    ]
    return assemble(_reordered(operand.store, *orders), axes[0], axes[1], *operand[3:])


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


def _reordered(store: Store, rows: Array | None, columns: Array | None) -> Store:
    if rows is None and columns is None:
        return store
    return store.restrict(EVERY if rows is None else rows, EVERY if columns is None else columns)


def shared_tnorm(operands: Sequence[Operand], given: TNormLike = None) -> TNorm | None:
    """The t-norm that a result carries. Two different ones are an error unless one is `given`."""
    first = None
    for operand in operands:
        if first is None:
            first = operand.tnorm
        elif operand.tnorm is not None and operand.tnorm != first and given is None:
            other = "another of that name" if first.name == operand.tnorm.name else operand.tnorm
            raise ValueError(
                f"the operands carry different t-norms, {first} and {other}; "
                "choose one with with_tnorm"
            )
    return first


def in_one_type(operands: Sequence[Operand]) -> tuple[list[Store], Noise]:
    """The operands' degrees in one type, and their noise together. Crisp ones have no say."""
    deciding = operands
    if any(each.store.algebra is not operands[0].store.algebra for each in operands):
        # Lazy degrees are taken not to be crisp, since a type is due before any is computed.
        fuzzy = [each for each in operands if each.store.is_lazy or not each.store.is_crisp()]
        deciding = fuzzy or operands
    algebra: Algebra = max((each.store.algebra for each in deciding), key=lambda each: each.rank)
    noise = algebra.noise
    if algebra.rounds:
        for operand in deciding:
            noise = noise.join(operand.noise)
    return [in_type(operand, algebra) for operand in operands], noise


def in_type(operand: Operand, algebra: Algebra) -> Store:
    """An operand's degrees in a type. What counts as 0 in floats is 0 in fractions."""
    if operand.store.algebra is algebra:
        return operand.store
    return (operand.store if algebra.rounds else operand.settled_store()).converted(algebra)


def side_by_side(operands: Sequence[Operand]) -> tuple[Operand, list[Store]]:
    """Operands aligned place by place: the first, with the labels and noise of all, and each."""
    first, *others = operands
    rows, columns, aligned = first.rows, first.columns, [first]
    for other in others:
        labelled = (rows.given and other.rows.given) or (columns.given and other.columns.given)
        if other.store.shape != first.store.shape and not labelled:
            shapes = (each.store.shape[each.rows is ONE_ROW :] for each in (first, other))
            raise ValueError("the operands must have the same shape; got {} and {}".format(*shapes))
        rows, row_order = rows.match(other.rows, "the first operand's rows", "the second's")
        columns, order = columns.match(other.columns, "the first operand's columns", "the second's")
        aligned.append(other.holding(_reordered(other.store, row_order, order)))
    stores, noise = in_one_type(aligned)
    return Operand(stores[0], rows, columns, first.tnorm, noise), stores


def end_to_end(
    left: Operand,
    right: Operand,
    tnorm: TNormLike = None,
    role: Any = "tnorm",
    middle_names: tuple[str, str] | None = None,
) -> Operand:
    """The product of two operands under a connective, matched along the middle objects."""
    rows, columns = left.rows, right.columns
    if left.columns is not right.rows:
        labelled = left.columns.given and right.rows.given
        if len(left.columns) != len(right.rows) and not (labelled or middle_names):
            raise ValueError(
                f"shapes {left.store.shape} and {right.store.shape} do not compose: the left has "
                f"{len(left.columns)} columns, and the right has {len(right.rows)} rows"
            )
        names = middle_names or ("the left operand's columns", "the right's rows")
        middle, order = left.columns.match(right.rows, *names)
        # A bare square beside a relation on one set is a relation on that set too.
        if order is None and left.rows is left.columns and right.rows is right.columns:
            rows = columns = middle
        right = right.holding(_reordered(right.store, order, None))
    a, b, noise, carried = left.store, right.store, left.noise, left.tnorm
    if a.algebra is not b.algebra or noise is not right.noise:
        (a, b), noise = in_one_type((left, right))
    if carried is not right.tnorm:
        carried = shared_tnorm((left, right), tnorm)
    chosen = (carried or tnorms.MIN) if tnorm is None else tnorms.get(tnorm)
    if role == "residuum":
        chosen.require_residuum()
        if chosen is not tnorms.MIN:  # A quotient would magnify a degree that counts as 0.
            b = _settled(b, noise)
    connective = Connective.of(chosen, role, noise)
    store = storage.product(a, b, connective)
    return assemble(
        store, rows, columns, carried, rounding.after_connective(noise, connective, a, b)
    )
