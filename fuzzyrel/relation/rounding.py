"""How much rounding error an operation adds to a relation, and what counts as one level.

A subtraction can leave an error of about 1e-16 on a result that should be 0, so after one, degrees
up to 1e-14 count as 0. That would also hide degrees which really are so small. The functions here
therefore look at the operands, and allow the absolute error only where it can have arisen.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import FLOAT64, Algebra, Array, Noise, tie_starts
from fuzzyrel.storage import Store
from fuzzyrel.tnorms import Connective

# The error of one subtraction allows for this many steps of a path, in float64 and in float32.
STEPS_COVERED_64, STEPS_COVERED_32 = 40, 4
# Errors partly cancel, so longer paths are allowed at most this many times that error.
MOST_ERROR_GROWTH = 16


def _subtracted(
    noise: Noise, find_share: Callable[[], float], *stores: Store, most: float = 1
) -> Noise:
    """The noise after a subtraction, whose share of the full error is found from some stores."""
    if not noise.relative or noise.known_absolute >= most * noise.subtraction_error:
        return noise.computed()
    if any(store.is_lazy for store in stores):
        return noise.subtracted_later(find_share, most)
    return noise.subtracted(find_share())


def after_complement(noise: Noise, store: Store) -> Noise:
    """The noise of 1 - R, which loses digits only of degrees that are near 0 or 1 but not there."""

    def loses_digits(degrees: Array) -> Array:
        margins = np.minimum(degrees, 1 - degrees)
        return np.asarray((margins > 0) & (margins < noise.cancellation))

    return _subtracted(noise, lambda: storage.largest(loses_digits, store), store)


def cancelled(noise: Noise, difference: Array, size: Array) -> Array:
    """The share of the full error that a difference of operands of some size has at each place."""
    has_cancelled = (difference != 0) & (abs(difference) < noise.cancellation * size)
    return np.where(has_cancelled, np.minimum(size / noise.cancellation, 1), 0)


def after_differences(noise: Noise, shares: Callable[..., Array], *stores: Store) -> Noise:
    """The noise after subtractions at each place. `shares` gives `cancelled` from the degrees."""
    return _subtracted(noise, lambda: storage.largest(shares, *stores), *stores)


def after_connective(noise: Noise, connective: Connective, a: Store, b: Store) -> Noise:
    """The noise of a connective of two stores. With a crisp one it only selects degrees."""
    if not connective.subtracts:
        return connective.noise_after(noise)
    # A residuum subtracts from its first argument even if the second is 0.
    deciding = [a] if connective.role == "residuum" else sorted((a, b), key=lambda x: x.is_lazy)
    return _subtracted(noise, lambda: not any(each.is_crisp() for each in deciding), *deciding)


def after_paths(noise: Noise, connective: Connective, store: Store, most_steps: int) -> Noise:
    """The noise of a closure or a power, in which the errors of the steps of a path add up."""
    if not connective.subtracts:
        return connective.noise_after(noise)
    covered = STEPS_COVERED_32 if noise.relative > FLOAT64.noise.relative else STEPS_COVERED_64

    def growth(steps: float) -> float:
        return min(max(steps / covered, 1), MOST_ERROR_GROWTH)

    def share() -> float:
        # Each step below 1 takes at least this much off a path, which ends once it reaches 0.
        loss = 1 - storage.largest(lambda degrees: degrees * (degrees < 1), store)
        return 0 if store.is_crisp() else growth(min(most_steps, 1 / loss))

    return _subtracted(noise, share, store, most=growth(most_steps))


def distinct_levels(ascending: Array, algebra: Algebra, noise: Noise) -> Array:
    """From a relation's distinct degrees, one for each of its different cuts, largest first."""
    degrees: Array = ascending[np.searchsorted(ascending, noise.absolute, "right") :][::-1]
    if not algebra.rounds:
        return degrees
    wide = FLOAT64.convert(degrees)
    starts = tie_starts(-wide, -noise.floor(FLOAT64, wide))
    if len(starts) == len(degrees):
        return degrees
    # Of 0.3 and 0.30000000000000004 the level is 0.3, provided that it gives the same cut.
    stops = np.append(starts[1:], len(degrees))
    tied = np.flatnonzero(stops - starts > 1)
    decimals = int(-np.log10(noise.relative))
    short = algebra.convert(np.round(wide[starts[tied]], decimals))
    places = np.searchsorted(-degrees, -short).clip(starts[tied], stops[tied] - 1)
    keeps_cut = noise.floor(FLOAT64, wide[places]) > np.append(wide, -1)[stops[tied]]
    starts[tied] = np.where((degrees[places] == short) & keeps_cut, places, starts[tied])
    return np.asarray(degrees[starts])


def rounded(degrees: Array, decimals: int, algebra: Algebra, noise: Noise) -> Array:
    """Degrees to some decimals. One that counts as halfway goes to the even digit."""
    if not algebra.rounds:
        return np.asarray(np.frompyfunc(round, 2, 1)(degrees, decimals))
    scale = 10.0 ** min(max(decimals, -1), 308)
    scaled: Any = FLOAT64.convert(degrees) * scale
    halves = np.floor(scaled) + 0.5
    error = np.maximum(noise.relative * scaled, noise.subtraction_error * scale * noise.is_computed)
    is_half = abs(scaled - halves) <= np.minimum(error, 0.01)
    return algebra.convert(np.rint(np.where(is_half, halves, scaled)) / scale)
