"""A rectangle of text cells that remembers where in its file each one came from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[Any]  # of str, which NumPy holds as objects


class StoredNumber(str):
    """A number that a workbook holds as one, so that its point is a decimal point for certain."""

    __slots__ = ()


@dataclass(frozen=True)
class Grid:
    """Stripped cells, with the file's own row and column numbers, counted from 1."""

    cells: Cells
    rows: NDArray[np.int_]
    columns: NDArray[np.int_]
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    other_sheets: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    transposed: bool = False

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    def take(self, rows: Any = slice(None), columns: Any = slice(None)) -> Grid:
        """The rows and columns that two NumPy indices select."""
        cells = self.cells[rows][:, columns]
        return replace(self, cells=cells, rows=self.rows[rows], columns=self.columns[columns])

    def compact(self) -> Grid:
        """The grid without its blank rows and columns."""
        filled = self.cells.astype(bool)
        return self if filled.all() else self.take(filled.any(axis=1), filled.any(axis=0))

    def keep(self, start: int, stop: int) -> Grid:
        """The rows from start to stop, with the text of the others added to `skipped`."""
        others = (*self.cells[:start], *self.cells[stop:])
        lines = tuple(" ".join(filter(None, row)) for row in others)
        return replace(self.take(slice(start, stop)), skipped=self.skipped + lines)

    def transpose(self) -> Grid:
        return replace(
            self, cells=self.cells.T, rows=self.columns, columns=self.rows, transposed=True
        )

    def place(self, i: int, j: int, name: str = "") -> str:
        """Where cell (i, j) is in the file; `name` is the heading of column j."""
        named = f" ({name!r})" if name else ""
        if self.transposed:
            return f"row {self.columns[j]}{named}, column {self.rows[i]}"
        return f"row {self.rows[i]}, column {self.columns[j]}{named}"
