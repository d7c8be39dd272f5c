"""A storage that meets only the contract works in every operation, beside every other storage."""

import numpy as np
import pytest

import fuzzyrel
from fuzzyrel.extension import unwrap, wrap
from fuzzyrel.storage import Store, from_array
from tests import definitions
from tests.storage.samples import STORAGES, assert_degrees, sample


class Halves(Store):
    """It keeps half of each degree, and has only the abstract methods."""

    name = "halves"

    def __init__(self, degrees):
        self._halves, self.shape = degrees / 2, degrees.shape
        self.degree_type = from_array(degrees).degree_type

    def dense(self):
        return 2 * self._halves

    def take(self, rows, columns):
        return 2 * self._halves[rows, columns]

    def restrict(self, rows, columns):
        return Halves(self.dense()[rows][:, columns])

    def transpose(self):
        return Halves(self.dense().T)

    def is_symmetric(self):
        return np.array_equal(self._halves, self._halves.T)

    def converted(self, degree_type):
        return from_array(self.dense()).converted(degree_type)

    def row_maxima(self):
        return self.dense().max(axis=1, initial=0)

    def with_diagonal(self, degree):
        return from_array(self.dense()).with_diagonal(degree)

    def ultrametric(self):
        return from_array(self.dense()).ultrametric()


def in_halves(degrees):
    relation = wrap(unwrap(degrees).holding(Halves(degrees)))
    assert relation.storage == "halves"
    return relation


@pytest.mark.parametrize("storage", STORAGES)
def test_it_combines_with_the_others(storage):
    r, (S, s) = sample("dense")[1], sample(storage, seed=1)
    R = in_halves(r)
    assert_degrees(R @ S, definitions.compose(r, s))
    assert_degrees(S.compose(R, "product"), definitions.compose(s, r, "product"), exact=False)
    assert_degrees(R | S, np.maximum(r, s))
    assert in_halves(s) == S and S & R < R and not R <= S


@pytest.mark.parametrize("kind", ["dense", "tree"], ids=["directed", "transitive"])
def test_it_has_closures_and_checks(kind):
    r = sample(kind)[1]
    R, closed = in_halves(r), definitions.closure(r)
    assert_degrees(R.closure(), closed)
    assert_degrees(fuzzyrel.reachable(R, [3]), closed[[3]])
    assert_degrees(fuzzyrel.backbone(R), r * (closed == r) * (1 - np.eye(len(r))))
    assert_degrees(~R, 1 - r)
    assert bool(R.check("transitive")) == np.array_equal(closed, r)
