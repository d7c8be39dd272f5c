"""The storage that holds every degree in one NumPy array, for all types of degree."""

import numpy as np

from fuzzyrel.degrees import EXACT, Array, DegreeType, degree_type_of
from fuzzyrel.kernels.arrays import layout
from fuzzyrel.kernels.graphs import spanning
from fuzzyrel.storage.dense.ranks import by_rank
from fuzzyrel.storage.store import Selection, Store


class DenseStore(Store):
    """A matrix that is never written to, so that stores can share it or hold views of it."""

    name = "dense"
    holds_array = True
    # This is None until `is_symmetric` has looked.
    _symmetric: bool | None = None

    def __init__(self, array: Array, degree_type: DegreeType | None = None) -> None:
        self.array = array
        self.shape = array.shape
        self.degree_type = degree_type or degree_type_of(array)

    def __reduce__(self) -> tuple[type, tuple[Array]]:
        return DenseStore, (self.array,)

    def dense(self) -> Array:
        return self.array

    def take(self, rows: Array, columns: Array) -> Array:
        return self.array[rows, columns]

    def restrict(self, rows: Selection, columns: Selection) -> Store:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return DenseStore(self.array[rows, columns], self.degree_type)
        return DenseStore(self.array[rows[:, None], columns], self.degree_type)

    def transpose(self) -> Store:
        return self if self._symmetric else DenseStore(self.array.T, self.degree_type)

    def is_symmetric(self) -> bool:
        if self._symmetric is None:
            self._symmetric = not self.degree_type.symbolic and layout.is_symmetric(self.array)
        return self._symmetric

    def converted(self, degree_type: DegreeType) -> Store:
        return DenseStore(degree_type.convert(self.array), degree_type)

    def row_maxima(self) -> Array:
        if not self.shape[1]:
            return self.degree_type.full(self.shape[:1], 0)
        maxima: Array = self.degree_type.maximum.reduce(self.array, axis=1)
        return maxima

    def with_diagonal(self, degree: int) -> Store:
        array = self.array.copy(order="K")
        array[np.diag_indices(len(array))] = self.degree_type.full(self.shape[:1], degree)
        return DenseStore(array, self.degree_type)

    def distinct(self) -> Array:
        if self.degree_type is not EXACT:
            return np.unique(self.array)
        (ranks,), restore = by_rank(self.array)
        return restore(np.unique(ranks))

    def ultrametric(self) -> spanning.Ultrametric:
        if self.degree_type is not EXACT:
            return spanning.dense_ultrametric(self.array)
        (ranks,), restore = by_rank(self.array)
        order, links = spanning.dense_ultrametric(ranks)
        return spanning.Ultrametric(order, restore(links))
