"""Samples with the names of their rows and columns."""

from collections.abc import Hashable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Objects (rows, named by `labels`) by indicators (`columns`), as float64 `values`.

    The keyword fields tell how a file was read, so that a report can account for all of it.

    >>> table = Table(np.array([[1.5, 60], [1.8, 80]]), ["Ann", "Bo"], ["height", "weight"])
    >>> table
    <Table of 2 objects (Ann, Bo) by 2 columns (height, weight)>
    >>> np.asarray(table).mean(axis=0).tolist()
    [1.65, 70.0]
    """

    values: NDArray[np.float64]
    labels: Sequence[Hashable]
    columns: Sequence[str]
    _: KW_ONLY
    sheet: str | None = None
    other_sheets: Sequence[str] = ()
    encoding: str | None = None
    has_header: bool = True
    id_columns: Sequence[str] = ()  # the columns that gave the labels
    unused_columns: Sequence[str] = ()  # those that gave neither labels nor values
    skipped_lines: Sequence[str] = ()  # titles, footnotes and a row of totals
    notes: Sequence[str] = ()  # sentences on hidden rows, and on numbers that were left out

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asarray(self.values, dtype=np.float64))
        if self.shape != (len(self.labels), len(self.columns)):
            raise ValueError(
                f"values of shape {self.shape} need a label for each row and a name for each "
                f"column; got {len(self.labels)} labels and {len(self.columns)} names"
            )

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __len__(self) -> int:
        return len(self.labels)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return (
            f"<Table of {len(self)} objects ({_first_few(self.labels)}) "
            f"by {len(self.columns)} columns ({_first_few(self.columns)})>"
        )


def _first_few(names: Sequence[Hashable]) -> str:
    return ", ".join(map(str, names[:3])) + (", …" if len(names) > 3 else "")
