"""A symmetric, min-transitive relation as the chain of its spanning tree, in O(n) memory."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from fuzzyrel.connectives import Connective
from fuzzyrel.degrees import Array, DegreeType, ErrorBound, degree_type_of
from fuzzyrel.kernels.graphs import ultrametrics as chains
from fuzzyrel.kernels.graphs.spanning import Ultrametric
from fuzzyrel.storage.choice import SPARSE_SHARE, from_entries, suits_sparse
from fuzzyrel.storage.dense.store import LEAST_TREE_SIZE, DenseStore
from fuzzyrel.storage.memory import require_dense, require_memory
from fuzzyrel.storage.store import Entries, Excess, Pointwise, Selection, Store, pointwise, product


def tree_store(ultrametric: Ultrametric, diagonal: Array) -> Store:
    """The max-min closure of a symmetric relation, from its chain and its diagonal."""
    order, links = ultrametric
    diagonal = diagonal.copy()
    for ends in (order[1:], order[:-1]):  # There and back again is a path too.
        diagonal[ends] = np.maximum(diagonal[ends], links)
    tree = TreeStore(ultrametric, diagonal)
    # A small filled matrix takes no more memory, and is quicker to read.
    if len(order) < LEAST_TREE_SIZE or not tree.degree_type.is_float:
        return DenseStore(tree.dense(), tree.degree_type)
    return tree


class TreeStore(Store):
    name = "tree"
    priority = 2

    def __init__(self, ultrametric: Ultrametric, diagonal: Array) -> None:
        self._ultrametric, self._diagonal = ultrametric, diagonal
        self.shape = (len(diagonal), len(diagonal))
        self.degree_type = degree_type_of(diagonal)

    def __reduce__(self) -> tuple[type, tuple[Ultrametric, Array]]:
        return TreeStore, (self._ultrametric, self._diagonal)

    @cached_property
    def _places(self) -> Array:
        places = np.empty(self.shape[0], np.intp)
        places[self._ultrametric.order] = np.arange(self.shape[0])
        return places

    @cached_property
    def _minima(self) -> Array:
        return chains.minimum_tree(self._ultrametric.links)

    def dense(self) -> Array:
        return self._rows(np.arange(self.shape[0]))

    def _rows(self, rows: Array) -> Array:
        require_dense((len(rows), self.shape[1]), self.degree_type.dtype.itemsize)
        out = chains.rows(self._ultrametric, self._places[rows])
        out[np.arange(len(rows)), rows] = self._diagonal[rows]
        return out

    def take(self, rows: Array, columns: Array) -> Array:
        rows, columns = np.broadcast_arrays(rows, columns)
        ends = self._places[rows.ravel()], self._places[columns.ravel()]
        weakest = chains.weakest_links(self._minima, *ends).reshape(rows.shape)
        return np.where(rows == columns, self._diagonal[rows], weakest)

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        xs, ys = (
            np.arange(*part.indices(self.shape[0])) if isinstance(part, slice) else part
            for part in (rows, columns)
        )
        if len(xs) and np.array_equal(xs, ys):
            order = np.argsort(self._places[xs])
            links = self.take(xs[order[:-1]], xs[order[1:]])
            return tree_store(Ultrametric(order, links), self._diagonal[xs])
        if len(xs) > len(ys):
            return self.restrict(ys, xs).transpose()
        if 32 * len(ys) > self.shape[1]:
            return DenseStore(self._rows(xs)[:, columns], self.degree_type)
        require_dense((len(xs), len(ys)), 6 * 8)
        return DenseStore(self.take(xs[:, None], ys), self.degree_type)

    def transpose(self) -> Store:
        return self

    def is_symmetric(self) -> bool:
        return True

    is_closed_and_symmetric = is_symmetric

    def converted(self, degree_type: DegreeType) -> Store:
        if not degree_type.is_float:
            return DenseStore(self.dense()).converted(degree_type)
        return self.pointwise(Pointwise(degree_type.convert, monotone=True), [self])

    def diagonal(self) -> Array:
        return self._diagonal

    row_maxima = diagonal

    def with_diagonal(self, degree: int) -> Store:
        if not degree:
            return _filled(self).with_diagonal(degree)
        return TreeStore(self._ultrametric, np.ones_like(self._diagonal))

    def closure(self, connective: Connective) -> Store:
        return self

    def ultrametric(self) -> Ultrametric:
        return self._ultrametric

    def distinct(self) -> Array:
        return np.unique(np.concatenate([self._ultrametric.links, self._diagonal]))

    @cached_property
    def _component_sizes(self) -> Array:
        starts = np.flatnonzero(np.append(True, self._ultrametric.links == 0))
        return np.diff(starts, append=self.shape[0])

    @property
    def _pair_count(self) -> float:
        return float(np.sum(self._component_sizes.astype(float) ** 2))

    @property
    def prefers_pairs(self) -> bool:  # type: ignore[override]
        return _is_scattered(self)

    def count_pairs(self) -> int:
        sizes = self._component_sizes
        return int(sizes @ (sizes - 1) + np.count_nonzero(self._diagonal))

    def block_maxima(self, rows: Array, columns: Array, tops: Array, lefts: Array) -> Array:
        links = np.sort(self.take(rows[:-1], rows[1:]))
        if rows is not columns or not np.array_equal(links, np.sort(self._ultrametric.links)):
            return super().block_maxima(rows, columns, tops, lefts)
        # This order keeps each class together, so a block's corner by the diagonal is its largest.
        lasts = rows[np.append(tops[1:], len(rows)) - 1]
        upper = np.triu(self.take(lasts[:, None], rows[tops]), 1)
        return np.asarray(
            upper + upper.T + np.diag(np.maximum.reduceat(self._diagonal[rows], tops))
        )

    def entries(self) -> Entries:
        order, sizes, count = self._ultrametric.order, self._component_sizes, self._pair_count
        starts = np.cumsum(sizes) - sizes
        require_memory(64 * count, f"a list of {count:,.0f} pairs", "cut the relation first")
        if 8 * count > len(order) ** 2:
            return super().entries()
        # Each object is paired with the members of its own component, in the order of positions.
        component = np.repeat(np.arange(len(sizes)), sizes)[self._places]
        members, lengths = np.argsort(component, kind="stable"), sizes[component]
        rows = np.repeat(np.arange(len(order)), lengths)
        offsets = np.repeat(starts[component] - (np.cumsum(lengths) - lengths), lengths)
        columns = members[np.arange(len(rows)) + offsets]
        degrees = self.take(rows, columns)
        return Entries(*(part[degrees > 0] for part in (rows, columns, degrees)))

    @classmethod
    def product(cls, a: Store, b: Store, connective: Connective) -> Store:
        if not connective.skips_zeros:
            return DenseStore.product(a, b, connective)
        if not connective.is_tnorm:
            return product(_filled(a), _filled(b), connective)
        if a is b and (connective.is_order_only or np.all(a.diagonal() == 1)):
            return a
        if not isinstance(b, TreeStore):
            return cls.product(b.transpose(), a, connective).transpose()
        if _is_scattered(b) and not isinstance(a, DenseStore):
            return product(a, _filled(b), connective)
        if not connective.is_order_only:
            # The image of a few objects needs their rows alone.
            met, every = np.flatnonzero(a.transpose().row_maxima()), slice(None)
            if len(met) < SPARSE_SHARE * b.shape[0] and not isinstance(a, TreeStore):
                return product(a.restrict(every, met), b.restrict(met, every), connective)
            return product(_filled(a), _filled(b), connective)
        if a.shape[0] * a.shape[1] ** 2 < 1e7:
            return DenseStore.product(a, b, connective)
        require_dense(a.shape, 2 * a.degree_type.dtype.itemsize, "product")
        return DenseStore(chains.compose(a.dense(), b._ultrametric, b._diagonal), a.degree_type)

    @classmethod
    def pointwise(cls, operation: Pointwise, stores: Sequence[Store]) -> Store:
        trees = [store for store in stores if isinstance(store, TreeStore)]
        order, function = trees[0]._ultrametric.order, operation.function
        if all(store is trees[0] for store in stores):
            given = np.concatenate([trees[0]._ultrametric.links, trees[0]._diagonal])
            degrees = function(*[given] * len(stores))
            if degrees.dtype != object and (operation.monotone or _keeps_order(given, degrees)):
                links, diagonal = np.split(degrees, [len(order) - 1])
                return TreeStore(Ultrametric(order, links), diagonal)
        sparse = [store for store in stores if store.name == "sparse"]
        if operation.monotone and len(sparse) == 1:
            from fuzzyrel.storage.sparse.store import SparseStore

            degree_type = sparse[0].degree_type
            if not function(*(degree_type.full((1,), store is not sparse[0]) for store in stores))[
                0
            ]:
                rows, columns, _ = sparse[0].entries()
                degrees = function(*(store.take(rows, columns) for store in stores))
                return SparseStore.from_entries(Entries(rows, columns, degrees), stores[0].shape)
        return pointwise(function, *map(_filled, stores), whole=operation.whole)

    @classmethod
    def largest(cls, function: Callable[..., Array], stores: Sequence[Store]) -> float:
        if any(store is not stores[0] for store in stores):
            return super().largest(function, stores)
        return float(function(*[stores[0].distinct()] * len(stores)).max(initial=0))

    @classmethod
    def exceeding(cls, a: Store, b: Store | None, error_bound: ErrorBound) -> Iterator[Excess]:
        if not isinstance(a, TreeStore):
            yield from a.exceeding(a, b, error_bound)
            return
        if b is not None and not isinstance(b, TreeStore):
            left = _filled(a) if _is_scattered(a) else a
            yield from (DenseStore if left is a else left).exceeding(left, b, error_bound)
            return
        # What holds of the links holds of every pair, since both sides are min-transitive.
        (order, links), places = a._ultrametric, np.arange(a.shape[0])
        ends = np.minimum(order[:-1], order[1:]), np.maximum(order[:-1], order[1:])
        for entries in (Entries(places, places, a._diagonal), Entries(*ends, links)):
            right = np.zeros_like(entries.degrees) if b is None else b.take(*entries[:2])
            yield Excess.among(entries, right, a.degree_type, error_bound)


def _keeps_order(given: Array, results: Array) -> bool:
    return bool(np.all(np.diff(results[np.argsort(given)]) >= 0))


def _is_scattered(tree: TreeStore) -> bool:
    """Whether its components are so small that its pairs are best held sparse."""
    return suits_sparse(tree._pair_count, tree.shape)


def _filled(store: Store) -> Store:
    """A tree with its pairs written out; any other store as it is."""
    if not isinstance(store, TreeStore):
        return store
    if _is_scattered(store):
        return from_entries(store.entries(), store.shape)
    return DenseStore(store.dense(), store.degree_type)
