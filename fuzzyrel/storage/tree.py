"""A symmetric, min-transitive relation in O(n) memory, as the merges of its dendrogram.

An `Ultrametric` lists the objects in leaf order, with a link between each two neighbours: the
degree at which their classes merge. The degree of any two objects is the weakest link between
them. The diagonal is kept beside it, and is at least as large as the rest of its row.
"""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from fuzzyrel.degrees import Array, DegreeType, ErrorBound, degree_type_of
from fuzzyrel.kernels.graphs import ultrametrics
from fuzzyrel.kernels.graphs.spanning import Ultrametric
from fuzzyrel.storage.dense.store import DenseStore
from fuzzyrel.storage.memory import require_dense, require_memory
from fuzzyrel.storage.store import Entries, Excess, Selection, Store, are_few
from fuzzyrel.tuning import storage as tuning

# The working memory for one degree that `take` looks up, and for one pair that `entries` lists.
_TAKEN_BYTES, _LISTED_BYTES = 48, 64


def from_ultrametric(ultrametric: Ultrametric, diagonal: Array) -> Store:
    """Return the max-min closure of a symmetric relation, given its merges and its diagonal."""
    order, links = ultrametric
    diagonal = diagonal.copy()
    for ends in (order[1:], order[:-1]):  # Going to a neighbour and back is a path too.
        diagonal[ends] = np.maximum(diagonal[ends], links)
    tree = TreeStore(ultrametric, diagonal)
    # A small dense matrix takes little more memory, and is quicker to read.
    if len(order) < tuning.LEAST_TREE_SIZE or not tree.degree_type.is_float:
        return DenseStore(tree.dense(), tree.degree_type)
    return tree


class TreeStore(Store):
    """A symmetric, min-transitive matrix. Build one with `from_ultrametric`."""

    name = "tree"

    def __init__(self, ultrametric: Ultrametric, diagonal: Array) -> None:
        self._ultrametric, self._diagonal = ultrametric, diagonal
        self.shape = (len(diagonal), len(diagonal))
        self.degree_type = degree_type_of(diagonal)

    def __reduce__(self) -> tuple[type, tuple[Ultrametric, Array]]:
        return TreeStore, (self._ultrametric, self._diagonal)

    @cached_property
    def _places(self) -> Array:
        """The place of each object in the leaf order."""
        places = np.empty(self.shape[0], np.intp)
        places[self._ultrametric.order] = np.arange(self.shape[0])
        return places

    @cached_property
    def _minima(self) -> Array:
        """An index that finds the weakest link between two places in O(log n) time."""
        return ultrametrics.minimum_tree(self._ultrametric.links)

    @cached_property
    def _component_sizes(self) -> Array:
        """The sizes of the connected components, which links of 0 separate, in leaf order."""
        starts = np.flatnonzero(np.append(True, self._ultrametric.links == 0))
        return np.diff(starts, append=self.shape[0])

    @property
    def _places_in_components(self) -> float:
        """The number of places within a component. Only these can hold a positive degree."""
        return float(np.sum(self._component_sizes.astype(float) ** 2))

    @property
    def prefers_pairs(self) -> bool:
        return are_few(self._places_in_components, self.shape)

    def dense(self) -> Array:
        return self._rows(np.arange(self.shape[0]))

    def _rows(self, rows: Array) -> Array:
        require_dense((len(rows), self.shape[1]), self.degree_type.dtype.itemsize)
        out = ultrametrics.rows(self._ultrametric, self._places[rows])
        out[np.arange(len(rows)), rows] = self._diagonal[rows]
        return out

    def take(self, rows: Array, columns: Array) -> Array:
        rows, columns = np.broadcast_arrays(rows, columns)
        ends = self._places[rows.ravel()], self._places[columns.ravel()]
        weakest = ultrametrics.weakest_links(self._minima, *ends).reshape(rows.shape)
        return np.where(rows == columns, self._diagonal[rows], weakest)

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        xs, ys = (
            np.arange(*part.indices(self.shape[0])) if isinstance(part, slice) else part
            for part in (rows, columns)
        )
        if len(xs) and np.array_equal(xs, ys):  # Some objects of a tree make a tree again.
            order = np.argsort(self._places[xs])
            links = self.take(xs[order[:-1]], xs[order[1:]])
            return from_ultrametric(Ultrametric(order, links), self._diagonal[xs])
        if len(xs) > len(ys):
            return self.restrict(ys, xs).transpose()
        if tuning.TREE_LOOKUP_COST * len(ys) > self.shape[1]:
            return DenseStore(self._rows(xs)[:, columns], self.degree_type)
        require_dense((len(xs), len(ys)), _TAKEN_BYTES)
        return DenseStore(self.take(xs[:, None], ys), self.degree_type)

    def transpose(self) -> Store:
        return self

    def is_symmetric(self) -> bool:
        return True

    def converted(self, degree_type: DegreeType) -> Store:
        if not degree_type.is_float:
            return DenseStore(self.dense()).converted(degree_type)
        return self._with_degrees(degree_type.convert(self._degrees()))

    def diagonal(self) -> Array:
        return self._diagonal

    def row_maxima(self) -> Array:
        return self._diagonal

    def with_diagonal(self, degree: int) -> Store:
        if not degree:
            return DenseStore(self.dense(), self.degree_type).with_diagonal(degree)
        return TreeStore(self._ultrametric, np.ones_like(self._diagonal))

    def ultrametric(self) -> Ultrametric:
        return self._ultrametric

    def distinct(self) -> Array:
        return np.unique(self._degrees())

    def count_pairs(self) -> int:
        sizes = self._component_sizes
        return int(sizes @ (sizes - 1) + np.count_nonzero(self._diagonal))

    def block_maxima(self, rows: Array, columns: Array, tops: Array, lefts: Array) -> Array:
        is_cut_alike = rows is columns and np.array_equal(tops, lefts)
        if not (is_cut_alike and self._is_leaf_order(rows)):
            return super().block_maxima(rows, columns, tops, lefts)
        # Degrees fall away from the diagonal, so a block's largest is in its nearest corner.
        lasts = rows[np.append(tops[1:], len(rows)) - 1]
        upper = np.triu(self.take(lasts[:, None], rows[tops]), 1)
        on_diagonal = np.maximum.reduceat(self._diagonal[rows], tops)
        return np.asarray(upper + upper.T + np.diag(on_diagonal))

    def _is_leaf_order(self, order: Array) -> bool:
        """Return whether an order keeps each class together, as its neighbours' links then show."""
        links = self.take(order[:-1], order[1:])
        return np.array_equal(np.sort(links), np.sort(self._ultrametric.links))

    def entries(self) -> Entries:
        n, sizes, count = self.shape[0], self._component_sizes, self._places_in_components
        what = f"a list of {count:,.0f} pairs"
        require_memory(_LISTED_BYTES * count, what, "cut the relation first")
        if tuning.TREE_LISTING_COST * count > n * n:
            return super().entries()
        # Each object is paired with the members of its own component, in the order of positions.
        component = np.repeat(np.arange(len(sizes)), sizes)[self._places]
        members, first_member = np.argsort(component, kind="stable"), np.cumsum(sizes) - sizes
        row_lengths = sizes[component]
        row_starts = np.cumsum(row_lengths) - row_lengths
        rows = np.repeat(np.arange(n), row_lengths)
        offsets = np.repeat(first_member[component] - row_starts, row_lengths)
        columns = members[np.arange(len(rows)) + offsets]
        degrees = self.take(rows, columns)
        is_positive = degrees > 0
        return Entries(rows[is_positive], columns[is_positive], degrees[is_positive])

    def max_min_images(self, sets: Store) -> Store:
        """Return the max-min product of `sets` and this tree, in O(n) time for each row."""
        require_dense(sets.shape, 2 * sets.degree_type.dtype.itemsize, "product")
        images = ultrametrics.compose(sets.dense(), self._ultrametric, self._diagonal)
        return DenseStore(images, sets.degree_type)

    def mapped(self, function: Callable[[Array], Array], monotone: bool) -> Store | None:
        """Return a function of each degree as a tree, or None if the result is no tree.

        It is one if the function gives floats and keeps the order of this tree's degrees. That is
        checked on all of them, unless `monotone` promises it.
        """
        given = self._degrees()
        results = function(given)
        if results.dtype == object:
            return None
        keeps_order = monotone or np.all(np.diff(results[np.argsort(given)]) >= 0)
        return self._with_degrees(results) if keeps_order else None

    def exceeding(self, other: "TreeStore | None", error_bound: ErrorBound) -> Iterator[Excess]:
        """Yield where the diagonal and the links exceed another tree, or exceed 0 for None.

        Both sides are min-transitive, so what holds of the links holds of every pair.
        """
        (order, links), objects = self._ultrametric, np.arange(self.shape[0])
        ends = np.minimum(order[:-1], order[1:]), np.maximum(order[:-1], order[1:])
        for entries in (Entries(objects, objects, self._diagonal), Entries(*ends, links)):
            yield Excess.among(entries, other, self.degree_type, error_bound)

    def _degrees(self) -> Array:
        """Return the links and then the diagonal, which are all the degrees that occur."""
        return np.concatenate([self._ultrametric.links, self._diagonal])

    def _with_degrees(self, degrees: Array) -> Store:
        """Return the same merges with new values in place of `_degrees`."""
        links, diagonal = np.split(degrees, [self.shape[0] - 1])
        return TreeStore(Ultrametric(self._ultrametric.order, links), diagonal)
