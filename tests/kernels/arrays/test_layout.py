"""Transposing and the test of symmetry, around the edges of strips and bands."""

import numpy as np
import pytest

from fuzzyrel.kernels.arrays import layout
from fuzzyrel.tuning import kernels as tuning
from tests.definitions import matrix


@pytest.mark.parametrize("size", [15, 17, tuning.TRANSPOSE_ROWS, tuning.TRANSPOSE_ROWS + 1, 300])
def test_one_changed_degree_breaks_symmetry(size, either_path):
    a = matrix("uniform", (size, size))
    a = np.minimum(a, a.T)
    assert layout.is_symmetric(a)
    for i, j in [(size - 1, size - 2), (1, size - 1), (size // 2, 2), (3, 4)]:
        b = a.copy()
        b[i, j] = np.nextafter(b[i, j], 1)
        assert not layout.is_symmetric(b)


@pytest.mark.parametrize("shape", [(1, 1), (17, 129), (129, 15), (600, 515)])
def test_a_transposed_view_is_copied_into_c_order(shape):
    a = matrix("uniform", shape)
    assert layout.c_ordered(a) is a
    copied = layout.c_ordered(a.T)
    assert copied.flags.c_contiguous and np.array_equal(copied, a.T)
    wider = layout.transpose_into(a, np.full((shape[1], shape[0] + 3), -1.0))
    assert np.array_equal(wider[:, :-3], a.T) and (wider[:, -3:] == -1).all()
