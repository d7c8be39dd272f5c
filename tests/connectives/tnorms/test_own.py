"""A t-norm of the user's own keeps its values, and its continuity is read from its comparisons."""

import dataclasses
import functools
import math
import pickle
import types
import typing

import numpy as np
import pandas as pd
import pytest

from fuzzyrel import FuzzyRelation, TNorm
from tests import definitions

GAMMA = 0.0
TABLE = np.zeros(1)
settings = types.ModuleType("settings")


def hamacher(gamma, x, y):
    return x * y / (gamma + (1 - gamma) * (x + y - x * y))


def by_global(x, y):
    return x * y / (GAMMA + (1 - GAMMA) * (x + y - x * y))


def by_helper(x, y):
    return by_helper(y, x) if x > y else by_global(x, y)


def by_array(x, y):
    return x * y / (TABLE[0] + (1 - TABLE[0]) * (x + y - x * y))


def by_module(x, y):
    return x * y / (settings.gamma + (1 - settings.gamma) * (x + y - x * y))


@pytest.mark.parametrize("reads", ["global", "helper", "array", "module", "cell", "partial"])
def test_each_tnorm_keeps_the_values_that_it_was_made_with(reads, monkeypatch):
    made, a = {}, definitions.matrix("two_digit", (9, 9)) * 0.9 + 0.05

    def by_cell(x, y):
        return x * y / (gamma + (1 - gamma) * (x + y - x * y))

    for gamma in (0.5, 2.0, 10.0):
        monkeypatch.setitem(globals(), "GAMMA", gamma)
        TABLE[0] = settings.gamma = gamma
        functions = globals() | {"by_cell": by_cell, "by_partial": functools.partial(by_global)}
        made[gamma] = TNorm(functions[f"by_{reads}"])
    for numpy_seconds in (math.inf, 0):
        monkeypatch.setattr("fuzzyrel.tuning.kernels.NUMPY_SECONDS", numpy_seconds)
        monkeypatch.setattr("fuzzyrel.tuning.storage.TINY_TRIPLES", 0)
        for own, tnorm in made.items():
            expected = definitions.compose_in_loops(a, a, functools.partial(hamacher, own))
            np.testing.assert_allclose(FuzzyRelation(a).compose(a, tnorm), expected, rtol=1e-13)


class Family:
    gamma = 0.0

    def __call__(self, x, y):
        return hamacher(self.gamma, x, y)

    @staticmethod
    def by_global(x, y):
        return by_global(x, y)


class Squared(Family):
    def __call__(self, x, y):
        return super().__call__(x * x, y * y) ** 0.5


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    scale: float

    def __call__(self, x, y):
        return hamacher(self.scale * GAMMA, x, y)


class Named(typing.NamedTuple):
    gamma: float


def by_attribute(x, y):
    return hamacher(by_attribute.gamma, x, y)


def by_keyword(x, y, *, table=TABLE):
    return hamacher(table[0], x, y)


def reading(holder, call):
    return lambda x, y: call(holder, x, y)


HOLDERS = {
    "class": lambda: lambda x, y: hamacher(Family.gamma, x, y),
    "instance": Family,
    "static method": lambda: lambda x, y: Family.by_global(x, y),
    "dataclass": lambda: Frozen(1),
    "isinstance": lambda: reading(Family(), lambda f, x, y: isinstance(f, Family) and f(x, y)),
    "named tuple": lambda: reading(Named(GAMMA), lambda n, x, y: hamacher(n.gamma, x, y)),
    "series": lambda: reading(pd.Series([GAMMA]), lambda s, x, y: hamacher(s.array[0], x, y)),
    "dict": lambda: reading({"t": lambda x, y: by_global(x, y)}, lambda d, x, y: d["t"](x, y)),
    "vectorize": lambda: np.vectorize(by_global),
    "cache": lambda: functools.cache(by_global),
    "attribute": lambda: by_attribute,
    "keyword": lambda: by_keyword,
    "t-norm": lambda: reading(TNorm(by_helper), lambda t, x, y: t.function(x, y)),
}


@pytest.mark.parametrize("holder", HOLDERS.values(), ids=HOLDERS)
def test_values_are_kept_behind_classes_containers_and_wrappers(holder, monkeypatch):
    made = {}
    for gamma in (0.5, 10.0):
        monkeypatch.setitem(globals(), "GAMMA", gamma)
        TABLE[0] = Family.gamma = by_attribute.gamma = gamma
        made[gamma] = TNorm(holder())
    for own, tnorm in made.items():
        assert tnorm(0.3, 0.6) == pytest.approx(hamacher(own, 0.3, 0.6), rel=1e-13)


def test_an_object_keeps_its_inheritance_and_pickles(monkeypatch):
    monkeypatch.setattr(Family, "gamma", 2.0)
    pickled = pickle.dumps(TNorm(Squared()))
    monkeypatch.setattr(Family, "gamma", 3.0)
    assert pickle.loads(pickled)(0.3, 0.6) == pytest.approx(hamacher(2, 0.09, 0.36) ** 0.5)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounding_carries_neither_a_value_nor_the_residuum_across_a_jump(dtype):
    nilpotent = TNorm(lambda x, y: min(x, y) if x + y > 1 else 0)
    R = FuzzyRelation((np.arange(1, 97)[None] / 97).astype(dtype))
    assert R.intersection(~R, nilpotent).levels == ()
    for steps in (97, 100):
        x, y = np.indices((steps + 1, steps + 1))
        found = nilpotent.residuum(
            *(FuzzyRelation((each / steps).astype(dtype)) for each in (x, y))
        )
        assert found == np.where(x <= y, steps, np.maximum(steps - x, y)) / steps
        assert len(found.levels) == steps


def test_equality_and_pickles_follow_the_values(monkeypatch):
    monkeypatch.setitem(globals(), "GAMMA", 2.0)
    first, pickled = TNorm(by_helper), pickle.dumps(TNorm(by_helper))
    assert first == TNorm(by_helper)
    monkeypatch.setitem(globals(), "GAMMA", 3.0)
    assert first != TNorm(by_helper) and pickle.loads(pickled)(0.5, 0.5) == 0.2


@pytest.mark.parametrize(
    "c", [1 / 3, 0.3, 0.5, 2**-0.5, math.pi / 10, 0.01, 0.999, 0.123456789012345]
)
def test_the_comparison_tells_the_side_of_a_jump(c):
    for function, is_left in [
        (lambda x, y: 0 if max(x, y) < c else min(x, y), False),
        (lambda x, y: 0 if max(x, y) <= c else min(x, y), True),
        (lambda x, y: min(x, y) if x >= c or y >= c else 0, False),
        (lambda x, y: np.where(np.maximum(x, y) > c, np.minimum(x, y), 0), True),
    ]:
        tnorm = TNorm(function)
        assert not tnorm.is_continuous and tnorm.is_left_continuous == is_left


@pytest.mark.parametrize(
    ("function", "is_left"),
    [
        (lambda x, y: min(x, y) if x + y - 1.0 > 0 else 0, True),
        (lambda x, y: min(x, y) if x + y >= 1 else 0, False),
        (lambda x, y: min(x, y) if x * x + y * y > 1 or max(x, y) == 1 else 0, True),
        (lambda x, y: 0.51 if 0.51 <= min(x, y) <= max(x, y) < 0.515 else min(x, y), False),
    ],
)
def test_jumps_on_curves_and_in_small_corners(function, is_left):
    tnorm = TNorm(function)
    assert not tnorm.is_continuous and tnorm.is_left_continuous == is_left


@pytest.mark.parametrize("p", [2, 3])
def test_a_steep_root_is_no_jump(p):
    tnorm = TNorm(lambda x, y: min(x, y) if max(x, y) == 1 else max(x**p + y**p - 1, 0) ** (1 / p))
    assert tnorm.is_continuous and tnorm.is_left_continuous


def test_a_jump_without_a_comparison_must_be_declared():
    def nilpotent(x, y):
        return min(x, y) * math.ceil(x + y - 1 if min(x, y) else 0)

    with pytest.raises(ValueError, match=r"left_continuous=True"):
        TNorm(nilpotent).residuum(0.8, 0.1)
    assert TNorm(nilpotent, left_continuous=True).residuum(0.8, 0.1) == pytest.approx(0.2)
