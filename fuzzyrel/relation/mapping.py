"""A user's function over aligned degrees."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import (
    EXACT,
    FLOAT32,
    FLOAT64,
    NO_NOISE,
    Algebra,
    Array,
    Noise,
    Place,
    read_degrees,
    read_numbers,
)
from fuzzyrel.relation import rounding
from fuzzyrel.relation.operands import Operand
from fuzzyrel.relation.tracing import Trace, trace
from fuzzyrel.storage import DenseStore, Store


def mapped(
    function: Callable[..., Any],
    joint: Operand,
    stores: list[Store],
    shaped: Callable[[Array], Array],
    place: Place,
) -> tuple[Store, Noise]:
    """The degrees that a function gives for some aligned stores, and their noise."""
    algebra, noise = joint.store.algebra, joint.noise.settled()
    # A root would magnify a degree that counts as 0.
    settled = {id(each): joint.holding(each).settled_store() for each in stores}
    stores = [settled[id(each)] for each in stores]
    traced = trace(function, len(stores)) if algebra.rounds else None
    if traced and traced.uses_float32():
        noise = noise.join(FLOAT32.noise)
    pointwise = traced if traced and traced.is_pointwise else None
    if pointwise is None:
        stores = [DenseStore(each.dense(), algebra) for each in stores]
    mapper = _Mapper(pointwise or function, algebra, noise, joint.store.shape, shaped, place)
    store = storage.pointwise(mapper.checked, *stores, whole=True)
    if not store.algebra.rounds:
        return store, NO_NOISE
    noise = store.algebra.noise.join(noise).computed()
    if not (traced and traced.subtractions(len(stores))):
        return store, noise
    if pointwise:
        shares = partial(_error_shares, traced, noise)
        return store, rounding.after_differences(noise, shares, *stores)
    with np.errstate(all="ignore"):
        differences = traced.differences(*(shaped(each.dense()) for each in stores))
        share = max(rounding.cancelled(noise, *each).max(initial=0) for each in differences)
    return store, noise.subtracted(float(share))


def _error_shares(traced: Trace, noise: Noise, *arrays: Array) -> Array:
    with np.errstate(all="ignore"):
        shares = (rounding.cancelled(noise, *each) for each in traced.differences(*arrays))
        return reduce(np.maximum, shares)


class _Mapper(NamedTuple):
    """The function with its results checked. Dask sends it with each task, so it has no degrees."""

    function: Callable[..., Any]
    algebra: Algebra
    noise: Noise
    shape: tuple[int, int]
    # A matrix in the shape that the user knows, and the name of a place in it.
    shaped: Callable[[Array], Array]
    place: Place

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
            elif self.noise.relative > FLOAT64.noise.relative:
                values = self.noise.clipped(values)  # Reading forgives only the result's own type.
        return read_degrees(values, place).reshape(arrays[0].shape)
