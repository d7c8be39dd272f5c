"""A user's function over aligned degrees."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import EXACT, FLOAT64, Algebra, Array, Noise, read_degrees, read_numbers
from fuzzyrel.storage import DenseStore, Store


class Mapper(NamedTuple):
    """The function with its results checked. Dask sends it with each task, so it has no degrees."""

    function: Callable[..., Any]
    algebra: Algebra
    noise: Noise
    shape: tuple[int, int]
    # A matrix in the shape that the user knows, and the name of a place in it.
    shaped: Callable[[Array], Array]
    place: Callable[[tuple[int, ...]], str]

    def over(self, stores: list[Store]) -> Store:
        if not all(isinstance(each, DenseStore) for each in stores) and not self._is_local(
            len(stores)
        ):
            stores = [DenseStore(each.dense(), self.algebra) for each in stores]
        return storage.pointwise(self.checked, *stores, whole=True)

    def _is_local(self, count: int) -> bool:
        """Whether it gives a probe the same degrees whole as one by one, and so can take pieces."""
        probes = self.algebra.convert(np.random.default_rng(0).random((count, 3, 3)) ** 2)
        try:
            with np.errstate(all="ignore"):
                whole = np.broadcast_to(self.function(*probes), (3, 3))
                singly = [
                    np.ravel(self.function(*each))
                    for each in probes.reshape(count, 9, 1).swapaxes(0, 1)
                ]
            return bool(
                np.allclose(
                    whole.astype(float).ravel(), np.ravel(singly).astype(float), equal_nan=True
                )
            )
        except Exception:  # It needs the matrix itself; a real fault shows again on that.
            return False

    def checked(self, *arrays: Array) -> Array:
        whole = arrays[0].shape == self.shape
        given = [self.shaped(each) if whole else each for each in arrays]

        def place(index: tuple[int, ...]) -> str:
            if not index:
                return "what map's function returned"
            if whole:
                return "map's " + self.place((0, *index)[-2:])
            return f"map's degree for {', '.join(str(each[index]) for each in given)}"

        try:
            result = self.function(*map(self.algebra.lend, given))
        except (TypeError, ValueError) as error:
            exact = "" if self.algebra.rounds else ", or R.astype(float) for inexact ones"
            error.add_note(
                f"map's function gets whole arrays of degrees; use NumPy's functions{exact}"
            )
            raise
        values = read_numbers(result, place)
        if values.shape not in ((), given[0].shape):
            raise ValueError(
                f"map's function must keep the shape {given[0].shape}; it gave {values.shape}"
            )
        values = np.broadcast_to(values, given[0].shape)
        if values.dtype != object:
            if not self.algebra.rounds and np.all((values == 0) | (values == 1)):
                values = EXACT.convert(values)
            elif values.size and (values.max() > 1 or values.min() < 0):
                slack = self.noise.join(FLOAT64.noise).subtracted().ceiling(FLOAT64, 1.0) - 1
                values = np.where(abs(values - 0.5) <= 0.5 + slack, values.clip(0, 1), values)
        return read_degrees(values, place).reshape(arrays[0].shape)
