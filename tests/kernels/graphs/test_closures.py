"""Min closures, directed and symmetric, against the definition."""

import numpy as np
import pytest

from fuzzyrel import FuzzyRelation
from tests import definitions
from tests.definitions import KINDS, matrix


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_min_closures_keep_their_bits(kind, dtype, either_path):
    for size in (1, 32, 33, 63, 64, 65, 129, 200):
        a = matrix(kind, (size, size), size).astype(dtype)
        for degrees in (a, np.triu(a, 1), np.minimum(a, a.T)):
            closure = np.asarray(FuzzyRelation(degrees).closure())
            assert closure.dtype == dtype and (closure == definitions.closure(degrees)).all()
