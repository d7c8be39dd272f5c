"""Gaps that are equal on paper give one level, though floats round them apart."""

import numpy as np
import pytest

from fuzzyrel import PartitionTree


@pytest.mark.parametrize("size", [500, 600, 5000])
def test_a_column_that_rarely_varies_has_one_level_for_equal_gaps(size):
    years = np.full((size, 1), 2020.1)
    years[[1, 3, 5], 0] = 2020.2, 2020.3, 2020.4
    assert PartitionTree.from_samples(years).levels == pytest.approx((1, 2 / 3))
