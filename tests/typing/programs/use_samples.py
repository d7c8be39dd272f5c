from typing import assert_type

import numpy as np
import polars as pl
import xarray
from numpy.typing import NDArray

from fuzzyrel import FuzzyRelation, Table, similarity, standardize
from fuzzyrel.samples import FittedSimilarity, Scaling, fit_scaling, fit_similarity


def main(frame: pl.DataFrame, cube: xarray.DataArray, counts: NDArray[np.int64]) -> None:
    table = Table([[1.5, 60], [1.8, 80]], ["Ann", "Bo"], ["height", "weight"], sheet="people")
    assert_type(table.values, NDArray[np.float64])
    assert_type(standardize(table), Table)
    assert_type(standardize(counts, "zscore"), NDArray[np.float64])
    assert_type(standardize([[1, 2.5], [3, 4]]), NDArray[np.float64])
    assert_type(standardize([{"x": 1}, {"x": 2}]), NDArray[np.float64])
    assert_type(standardize(frame), pl.DataFrame)
    assert_type(standardize(frame.lazy()), pl.DataFrame)
    assert_type(standardize(cube), xarray.DataArray)

    assert_type(similarity(table, "cosine", neighbors=3, threshold=0.5), FuzzyRelation)
    assert_type(similarity(frame, lambda x, y: 1 / (1 + abs(x - y).sum())), FuzzyRelation)

    assert_type(fit_scaling(counts), Scaling)
    assert_type(fit_scaling(counts).apply(frame), pl.DataFrame)
    assert_type(fit_similarity(counts, c=0.1), FittedSimilarity)
    assert_type(fit_similarity(counts).apply([[1, 2]]), FuzzyRelation)
    assert_type(fit_similarity(counts).c, float | None)

    similarity("table.csv")  # type: ignore[arg-type]
    similarity(counts, neighbours=3)  # type: ignore[call-arg]
    similarity(counts, neighbors=2.5)  # type: ignore[arg-type]
    print(standardize(table).colums)  # type: ignore[attr-defined]
