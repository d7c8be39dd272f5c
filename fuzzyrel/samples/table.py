"""Samples with the names of their rows and columns."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Objects (rows, named by `labels`) by indicators (`columns`), as float64 `values`.

    The keyword fields tell how a file was read, so that a report can account for all of it.

    Parameters
    ----------
    values : array_like
        One row for each object. It is converted to float64, and not copied if it is that already.
    labels : sequence
        The name of each row.
    columns : sequence of str
        The name of each column.
    sheet : str, optional
        The sheet that was read, if the file was a workbook.
    other_sheets : sequence of str, optional
        The sheets of that workbook that were not read.
    encoding : str, optional
        The encoding, if the file was text.
    has_header : bool, default True
        Whether the file named its columns.
    id_columns : sequence of str, optional
        The columns of the file that gave the labels.
    unused_columns : sequence of str, optional
        The columns of the file that gave neither labels nor values.
    skipped_lines : sequence of str, optional
        The titles, footnotes and row of totals that were left out.
    notes : sequence of str, optional
        Sentences on hidden rows, and on numbers that were left out.

    Examples
    --------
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
    id_columns: Sequence[str] = ()
    unused_columns: Sequence[str] = ()
    skipped_lines: Sequence[str] = ()
    notes: Sequence[str] = ()

    if TYPE_CHECKING:  # The arguments may be of more types than the fields.

        def __init__(
            self,
            values: ArrayLike,
            labels: Collection[Hashable],
            columns: Collection[str],
            *,
            sheet: str | None = None,
            other_sheets: Sequence[str] = (),
            encoding: str | None = None,
            has_header: bool = True,
            id_columns: Sequence[str] = (),
            unused_columns: Sequence[str] = (),
            skipped_lines: Sequence[str] = (),
            notes: Sequence[str] = (),
        ) -> None: ...

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", np.asarray(self.values, dtype=np.float64))
        if self.shape != (len(self.labels), len(self.columns)):
            raise ValueError(
                f"values of shape {self.shape} need a label for each row and a name for each "
                f"column; got {len(self.labels)} labels and {len(self.columns)} names"
            )

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of objects and the number of columns."""
        return self.values.shape

    def __len__(self) -> int:
        return len(self.labels)

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[np.float64]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return (
            f"<Table of {len(self)} objects ({_first_few(self.labels)}) "
            f"by {len(self.columns)} columns ({_first_few(self.columns)})>"
        )


def _first_few(names: Sequence[Hashable]) -> str:
    return ", ".join(map(str, names[:3])) + (", …" if len(names) > 3 else "")
