"""The Pareto front against its definition, in Python, compiled and on fractions."""

import itertools
from fractions import Fraction

import numpy as np
import pytest

from fuzzyrel.kernels.arrays.fronts import pareto_front, sweep_front
from tests.definitions import KINDS, matrix


def by_definition(high, low):
    """The distinct pairs with high > low that no other beats, from the highest down."""
    pairs = set(zip(high.tolist(), low.tolist(), strict=True))
    unbeaten = [p for p in pairs if not any(q[0] >= p[0] and q[1] <= p[1] for q in pairs - {p})]
    return sorted((p for p in unbeaten if p[0] > p[1]), reverse=True)


def found(high, low):
    return [(high[place], low[place]) for place in pareto_front(high, low)]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_every_short_list_of_pairs(dtype, either_path):
    pairs = list(itertools.product([0, 0.25, 0.5, 1], repeat=2))
    for size in (1, 2, 3):
        for chosen in itertools.product(pairs, repeat=size):
            high, low = np.array(chosen, dtype).T
            assert found(high, low) == by_definition(high, low), chosen


@pytest.mark.parametrize("kind", KINDS)
def test_long_rows(kind, either_path):
    for seed in range(5):
        high, low = matrix(kind, (2, 150), seed)
        assert found(high, low) == by_definition(high, low)
        high, low = np.sort(high), np.sort(low) / 2  # Sorted alike, many pairs are on the front.
        assert found(high, low) == by_definition(high, low)


def test_gaps_that_rounding_makes_equal(either_path):
    high, low = np.array([1, 1, 1, 0.5]), np.array([3e-30, 1e-30, 2e-30, 0])
    assert pareto_front(high, low).tolist() == [1, 3]


def test_fractions_closer_than_floats_can_tell():
    steps = np.random.default_rng(0).integers(9, size=(20, 2, 12)).astype(object)
    for high, low in Fraction(1, 3) + steps * Fraction(1, 10**30):
        assert found(high, low) == by_definition(high, low)


def test_the_sweep_alone_gives_highs_lows_and_positions():
    for seed in range(20):
        high, low = matrix("uniform", (2, 30), seed).round(1)
        order, out = np.argsort(-high), np.empty((3, 30))
        highs, lows, places = out[:, : sweep_front(high[order], order, low, out)]
        assert list(zip(highs, lows, strict=True)) == by_definition(high, low)
        assert (high[places.astype(int)] == highs).all() and (low[places.astype(int)] == lows).all()
