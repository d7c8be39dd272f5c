"""The contract that every storage meets."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from fuzzyrel.degrees import Algebra, Array, Noise
from fuzzyrel.tnorms import Connective

if TYPE_CHECKING:
    from fuzzyrel.kernels.spanning import Chain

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
    def among(cls, entries: Entries, right: Array, algebra: Algebra, noise: Noise) -> "Excess":
        above = entries.degrees > noise.ceiling(algebra, right)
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

    shape: tuple[int, int]
    algebra: Algebra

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
    def converted(self, algebra: Algebra) -> "Store":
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
    def chain(self) -> "Chain":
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
    def exceeding(cls, a: "Store", b: "Store | None", noise: Noise) -> Iterator[Excess]:
        """Lazily, batches of the places where `a` is above `b`, or above zero for None.

        A storage may leave out places, but not the worst one on the diagonal or off it.
        """

    @classmethod
    def largest(cls, function: Callable[..., Array], stores: Sequence["Store"]) -> float:
        """The largest value that a function into [0, 1] takes on the degrees at one place."""
        algebra = stores[0].algebra
        # Finding a 1 in a corner settles it without reading the rest.
        corners = [each.restrict(slice(0, 8), slice(0, 8)).dense() for each in stores]
        if function(*corners).max(initial=0) >= 1:
            return 1.0
        values = pointwise(lambda *degrees: algebra.convert(function(*degrees)), *stores)
        return float(values.row_maxima().max(initial=0))

    def entries(self) -> Entries:
        degrees = self.dense()
        positive = self.algebra.is_positive(degrees)
        return Entries(*np.nonzero(positive), degrees[positive])  # type: ignore[call-arg]

    def distinct(self) -> Array:
        """The distinct degrees, ascending; zero may be left out."""
        return np.unique(self.dense())

    def reachable(self, sources: Array, connective: Connective) -> "Store":
        """Some rows of the transitive closure."""
        return self.closure(connective).restrict(sources, slice(None))

    def closure_at_pairs(self, connective: Connective, noise: Noise) -> "Store":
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
        full = self.algebra.full
        return pointwise(lambda degrees: full(degrees.shape, degree), self, monotone=True)

    def diagonal(self) -> Array:
        places = np.arange(self.shape[0])
        return self.take(places, places)

    def is_crisp(self) -> bool:
        """Whether every degree is exactly 0 or 1."""
        return not (self.algebra.symbolic or largest(lambda x: (x > 0) & (x < 1), self))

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


def exceeding(a: Store, b: Store | None, noise: Noise) -> Iterator[Excess]:
    """The non-empty batches of `Store.exceeding`."""
    if a is b:
        return iter(())
    batches = (a if b is None else _leader(a, b)).exceeding(a, b, noise.settled())
    return (batch for batch in batches if len(batch.rows))
