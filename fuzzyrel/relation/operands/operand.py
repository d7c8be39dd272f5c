"""`Operand`: what a relation or a fuzzy set consists of."""

from collections.abc import Iterator
from dataclasses import dataclass

from fuzzyrel import storage
from fuzzyrel.connectives import MIN, Connective, TNorm, TNormLike, tnorms
from fuzzyrel.degrees import FLOAT64, Array, DegreeType, ErrorBound
from fuzzyrel.relation.labels import Labels
from fuzzyrel.relation.operands import rounding
from fuzzyrel.storage import Entries, Store

EVERY = slice(None)
# A set's row: not the shared numbering, which a set of one element would mistake for its own.
ONE_ROW = Labels(range(1))


@dataclass(slots=True, eq=False)
class Operand:
    """Degrees with their labels, the t-norm that was set for them if any, and their noise.

    A fuzzy set is an operand of one row. `rows is columns` where they are the same labels.
    """

    store: Store
    rows: Labels
    columns: Labels
    tnorm: TNorm | None
    error_bound: ErrorBound

    @staticmethod
    def from_array(degrees: Array, rows: Labels, columns: Labels) -> "Operand":
        """An operand of a matrix that is known to hold degrees. The matrix is not copied."""
        return assemble(storage.from_array(degrees), rows, columns, None)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self.store.shape

    @property
    def degree_type(self) -> DegreeType:
        """Whether the degrees are float32, float64, fractions or symbols."""
        return self.store.degree_type

    @property
    def is_on_one_set(self) -> bool:
        """Whether the rows and the columns are the same objects."""
        return self.rows is self.columns

    @property
    def prefers_pairs(self) -> bool:
        """Whether the positive degrees are so few that `entries` is the way to read them all."""
        return self.store.prefers_pairs

    def dense(self) -> Array:
        """All degrees as one matrix, which must not be written to."""
        return self.store.dense()

    def bands(self) -> Iterator[tuple[int, Array]]:
        """The first row and the degrees of each band of rows, in little memory at a time."""
        return self.store.bands()

    def diagonal(self) -> Array:
        """The degree of each object with itself."""
        return self.store.diagonal()

    def count_pairs(self) -> int:
        """The number of `entries`, found without listing them."""
        return self.settled_store().count_pairs()

    def block_maxima(self, rows: Array, columns: Array, tops: Array, lefts: Array) -> Array:
        """The largest float of each block, with all rows and columns put in the given orders.

        `tops` and `lefts` are the places in those orders at which the blocks begin.
        """
        return self.store.block_maxima(rows, columns, tops, lefts)

    def in_floats(self) -> "Operand":
        """The operand with fractions rounded to float64. Floats stay as they are."""
        if self.degree_type.is_float:
            return self
        return self.holding(self.store.converted(FLOAT64), FLOAT64.error_bound)

    def settled(self) -> "Operand":
        """The operand with 0 in place of the degrees that comparisons count as 0."""
        return self.holding(self.settled_store())

    def with_tnorm(self, tnorm: TNorm | None) -> "Operand":
        """The same degrees under another t-norm."""
        return Operand(self.store, self.rows, self.columns, tnorm, self.error_bound)

    def with_axes(self, rows: Labels, columns: Labels) -> "Operand":
        """The same degrees under other labels."""
        return Operand(self.store, rows, columns, self.tnorm, self.error_bound)

    def between(self, store: Store, rows: Labels, columns: Labels) -> "Operand":
        """Other degrees on other objects, with this operand's t-norm and rounding error."""
        return assemble(store, rows, columns, self.tnorm, self.error_bound)

    def reordered(self, rows: Array | None, columns: Array | None) -> "Operand":
        """The degrees with their rows and columns in other orders. The labels do not move."""
        if rows is None and columns is None:
            return self
        selections = (EVERY if order is None else order for order in (rows, columns))
        return self.holding(self.store.restrict(*selections))

    def holding(self, store: Store, error_bound: ErrorBound | None = None) -> "Operand":
        """Other degrees on the same objects."""
        return Operand(
            store,
            self.rows,
            self.columns,
            self.tnorm,
            self.error_bound if error_bound is None else error_bound,
        )

    def transposed(self) -> "Operand":
        return Operand(
            self.store.transpose(), self.columns, self.rows, self.tnorm, self.error_bound
        )

    def chosen_tnorm(self, given: TNormLike) -> TNorm:
        """The t-norm that is given for one call, or else the operand's own, or min."""
        return (self.tnorm or MIN) if given is None else tnorms.get(given)

    def conjunction(self, given: TNormLike) -> Connective:
        """The `chosen_tnorm` as a connective that forgives this operand's rounding error."""
        return self.chosen_tnorm(given).conjunction.forgiving(self.error_bound)

    def settled_store(self) -> Store:
        """The degrees, with 0 in place of those that comparisons count as 0."""
        return zeroed(self.store, self.error_bound)

    def entries(self) -> Entries:
        """The pairs whose degrees do not count as 0."""
        entries, zero = self.store.entries(), self.error_bound.absolute
        if not zero or entries.degrees.min(initial=1) > zero:
            return entries
        return Entries(*(part[entries.degrees > zero] for part in entries))

    def error_of_paths(self, connective: Connective) -> ErrorBound:
        """The noise of the closure under a t-norm."""
        return rounding.after_paths(self.error_bound, connective, self.store, len(self.rows))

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
        if self.store.degree_type.symbolic:
            from fuzzyrel.degrees.symbolic import refusal

            raise refusal(
                f"{what} depends on the order of the degrees, which symbols leave open; "
                "give them values with subs"
            )

    def place(self, index: tuple[int, ...]) -> str:
        return f"degree at ({self.rows.items[index[0]]}, {self.columns.items[index[1]]})"


def zeroed(store: Store, error_bound: ErrorBound) -> Store:
    if not (error_bound.absolute and store.degree_type.is_float):
        return store
    return storage.pointwise(error_bound.settled().zeroed, store, monotone=True)


def assemble(
    store: Store,
    rows: Labels,
    columns: Labels,
    tnorm: TNorm | None,
    error_bound: ErrorBound | None = None,
) -> Operand:
    """An operand whose columns, if they are its rows in another order, are put in that order."""
    if rows is not columns and store.shape[0] == store.shape[1]:
        if rows.same(columns):
            rows = columns = rows if rows.given else columns
        elif (order := rows.order_of(columns)) is not None:
            store, columns = store.restrict(EVERY, order), rows
    return Operand(
        store,
        rows,
        columns,
        tnorm,
        store.degree_type.error_bound if error_bound is None else error_bound,
    )


def with_numbered_axes(operand: Operand) -> Operand:
    """The operand as a result: the positions of a bare array become the labels 0 to n - 1."""
    rows, columns = (
        Labels.numbered(len(axis)) if axis.is_positional else axis
        for axis in (operand.rows, operand.columns)
    )
    return operand.between(operand.store, rows, columns)
