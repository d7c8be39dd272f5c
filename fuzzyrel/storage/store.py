"""The contract that every storage meets."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import Array, DegreeType, ErrorBound

if TYPE_CHECKING:
    from fuzzyrel.kernels.graphs.spanning import Ultrametric

# A store is read in bands of about this many degrees.
READ_AT_ONCE = 1 << 22

# Some rows or columns: an array of their positions, or a slice.
Selection = Array | slice


class Entries(NamedTuple):
    """The positive degrees, row by row."""

    rows: Array
    columns: Array
    degrees: Array


class Excess(NamedTuple):
    """Places where a left degree is above a right one by more than their noise."""

    rows: Array
    columns: Array
    left: Array
    right: Array

    @classmethod
    def among(
        cls, entries: Entries, right: Array, degree_type: DegreeType, error_bound: ErrorBound
    ) -> "Excess":
        above = entries.degrees > error_bound.ceiling(degree_type, right)
        return cls(*(part[above] for part in (*entries, right)))


class Pointwise(NamedTuple):
    """A function of aligned arrays of degrees, and what a storage may assume of it."""

    function: Callable[..., Array]
    # Raising an argument never lowers the result.
    monotone: bool = False
    # A user's function sees all the degrees at once where it can, and may give any type.
    whole: bool = False


class Store(ABC):
    """An immutable matrix of checked degrees of one type.

    The class methods take operands of any storage but of one type of degree. They are called on
    the operand of the highest `priority`, which converts the others or hands the job down.
    """

    name: ClassVar[str]
    priority: ClassVar[int]
    # Whether looking at the degrees starts a computation.
    is_lazy: ClassVar[bool] = False
    # Whether `dense` gives the store's own array, and not a new one.
    holds_array: ClassVar[bool] = False
    # Whether the positive degrees are so few that `entries` is the way to read them all.
    prefers_pairs: bool = False

    shape: tuple[int, int]
    degree_type: DegreeType

    @abstractmethod
    def dense(self) -> Array:
        """All degrees, not to be written to."""

    @abstractmethod
    def take(self, rows: Array, columns: Array) -> Array:
        """The degrees at positions that broadcast together."""

    @abstractmethod
    def restrict(self, rows: Selection, columns: Selection) -> "Store":
        """Some rows and columns, in the order given."""

    @abstractmethod
    def transpose(self) -> "Store":
        """The converse. It may be `self` when that is known to be symmetric."""

    @abstractmethod
    def is_symmetric(self) -> bool:
        """Whether it equals its transpose exactly."""

    @abstractmethod
    def converted(self, degree_type: DegreeType) -> "Store":
        """The same degrees in another type."""

    @abstractmethod
    def row_maxima(self) -> Array:
        """The largest degree of each row; 0 for an empty one."""

    @abstractmethod
    def with_diagonal(self, degree: int) -> "Store":
        """With ones, or zeros, on the diagonal."""

    @abstractmethod
    def closure(self, connective: Connective) -> "Store":
        """The transitive closure."""

    @abstractmethod
    def ultrametric(self) -> "Ultrametric":
        """A maximum spanning tree of a symmetric relation, its diagonal ignored."""

    @classmethod
    @abstractmethod
    def product(cls, a: "Store", b: "Store", connective: Connective) -> "Store":
        """The largest t-norm, or least conorm or residuum, of a[i, k] and b[k, j] over all k."""

    @classmethod
    @abstractmethod
    def pointwise(cls, operation: Pointwise, stores: Sequence["Store"]) -> "Store":
        """A function of the degrees at each place."""

    @classmethod
    @abstractmethod
    def exceeding(cls, a: "Store", b: "Store | None", error_bound: ErrorBound) -> Iterator[Excess]:
        """Lazily, batches of the places where `a` is above `b`, or above zero for None.

        A storage may leave out places, but not the worst one on the diagonal or off it.
        """

    @classmethod
    def largest(cls, function: Callable[..., Array], stores: Sequence["Store"]) -> float:
        """The largest value that a function into [0, 1] takes on the degrees at one place."""
        degree_type = stores[0].degree_type
        # Finding a 1 in a corner settles it without reading the rest.
        corners = [each.restrict(slice(0, 8), slice(0, 8)).dense() for each in stores]
        if function(*corners).max(initial=0) >= 1:
            return 1.0
        values = pointwise(lambda *degrees: degree_type.convert(function(*degrees)), *stores)
        return float(values.row_maxima().max(initial=0))

    def entries(self) -> Entries:
        degrees = self.dense()
        positive = self.degree_type.is_positive(degrees)
        return Entries(*np.nonzero(positive), degrees[positive])  # type: ignore[call-arg]

    def bands(self) -> Iterator[tuple[int, Array]]:
        """The first row and the degrees of each band of rows, in little memory at a time."""
        height = 1 + READ_AT_ONCE // max(self.shape[1], 1)
        for top in range(0, self.shape[0], height):
            yield top, self.restrict(slice(top, top + height), slice(None)).dense()

    def count_pairs(self) -> int:
        """The number of positive degrees."""
        return sum(int(np.count_nonzero(band)) for _, band in self.bands())

    def block_maxima(self, rows: Array, columns: Array, tops: Array, lefts: Array) -> Array:
        """The largest float of each block, with all rows and columns put in the given orders.

        `tops` and `lefts` are the places in those orders at which the blocks begin.
        """
        maxima = np.zeros((len(tops), len(lefts)))
        owners = np.searchsorted(tops, np.arange(len(rows)), "right") - 1
        height = 1 + READ_AT_ONCE // len(columns)
        for top in range(0, len(rows), height):
            band = self.restrict(rows[top : top + height], slice(None)).dense()
            met, firsts = np.unique(owners[top : top + height], return_index=True)
            largest = np.stack([part.max(axis=0) for part in np.split(band, firsts[1:])])
            maxima[met] = np.maximum(
                maxima[met], np.maximum.reduceat(largest[:, columns], lefts, axis=1)
            )
        return maxima

    def distinct(self) -> Array:
        """The distinct degrees, ascending; zero may be left out."""
        return np.unique(self.dense())

    def reachable(self, sources: Array, connective: Connective) -> "Store":
        """Some rows of the transitive closure."""
        return self.closure(connective).restrict(sources, slice(None))

    def closure_at_pairs(self, connective: Connective, error_bound: ErrorBound) -> "Store":
        """At its own pairs, degrees that beat it beyond `noise` just where the closure's do."""
        return self.closure(connective)

    def is_closed_and_symmetric(self) -> bool:
        """Whether it is quickly seen to be symmetric and min-transitive, to the last bit."""
        return False

    def product_bands(self, other: "Store") -> Iterator[slice]:
        """Bands of rows in which to look through a product that is not kept."""
        yield slice(0, self.shape[0])

    def quickest_transpose(self) -> "Store":
        """`transpose`, after a look for symmetry, which makes comparing the two free."""
        return self if self.is_symmetric() else self.transpose()

    def constant(self, degree: int) -> "Store":
        """One degree at every place, at no more cost than this store."""
        full = self.degree_type.full
        return pointwise(lambda degrees: full(degrees.shape, degree), self, monotone=True)

    def diagonal(self) -> Array:
        places = np.arange(self.shape[0])
        return self.take(places, places)

    def is_crisp(self) -> bool:
        """Whether every degree is exactly 0 or 1."""
        return not (self.degree_type.symbolic or largest(lambda x: (x > 0) & (x < 1), self))

    def to_scipy(self) -> Any:
        """A new SciPy CSR array of the degrees."""
        from scipy import sparse

        rows, columns, degrees = self.entries()
        return sparse.csr_array((degrees, (rows, columns)), shape=self.shape)


def _leader(*stores: Store) -> Store:
    return max(stores, key=lambda store: store.priority)


def product(a: Store, b: Store, connective: Connective) -> Store:
    return (a if a.priority >= b.priority else b).product(a, b, connective)


def pointwise(
    function: Callable[..., Array], *stores: Store, monotone: bool = False, whole: bool = False
) -> Store:
    return _leader(*stores).pointwise(Pointwise(function, monotone, whole), stores)


def largest(function: Callable[..., Array], *stores: Store) -> float:
    return _leader(*stores).largest(function, stores)


def exceeding(a: Store, b: Store | None, error_bound: ErrorBound) -> Iterator[Excess]:
    """The non-empty batches of `Store.exceeding`."""
    if a is b:
        return iter(())
    batches = (a if b is None else _leader(a, b)).exceeding(a, b, error_bound.settled())
    return (batch for batch in batches if len(batch.rows))


def closure(store: Store, tnorm: Connective) -> Store:
    return store.closure(tnorm)


def reachable(store: Store, sources: Array, tnorm: Connective) -> Store:
    return store.reachable(sources, tnorm)


def closure_at_pairs(store: Store, tnorm: Connective, error_bound: ErrorBound) -> Store:
    return store.closure_at_pairs(tnorm, error_bound)


def with_diagonal(store: Store, degree: int) -> Store:
    return store.with_diagonal(degree)


def constant(store: Store, degree: int) -> Store:
    return store.constant(degree)


def is_crisp(store: Store) -> bool:
    return store.is_crisp()


def is_ultrametric(store: Store) -> bool:
    return store.is_closed_and_symmetric()


def product_bands(a: Store, b: Store) -> Iterator[slice]:
    return a.product_bands(b)
