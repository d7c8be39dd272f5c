from pathlib import Path
from typing import assert_type

import numpy as np
from numpy.typing import NDArray

import fuzzyrel
from fuzzyrel import FuzzyRelation, Table, read_relation, read_table, write_table
from fuzzyrel.files import atomic_write


def main(path: Path) -> None:
    table = read_table(path, sheet=2, id=["town", 2], columns=range(3, 6), header=True)
    assert_type(table, Table)
    assert_type(table.values, NDArray[np.float64])
    R = read_relation("trips.csv", symmetric=True, weights="max", degree=3)
    assert_type(R, FuzzyRelation)
    with atomic_write(path) as draft:
        assert_type(draft, Path)
        write_table(draft, R)
    write_table("table.xlsx", table)
    write_table(path, fuzzyrel.PartitionTree(R).cut(0.5))
    write_table(path, fuzzyrel.kmeans(table, 2))

    read_table(path, colums="2-5")  # type: ignore[call-arg]
    read_relation(path, symmetric="mean")  # type: ignore[arg-type]
    write_table(path, [[1, 0.5]])  # type: ignore[arg-type]
