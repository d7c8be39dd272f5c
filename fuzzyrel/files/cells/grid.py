"""A rectangle of text cells that remembers where in its file each one came from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[Any]  # of str, which NumPy holds as objects

# Spreadsheets and web pages leave these around names, where they make equal names differ.
INVISIBLE_MARKS = (
    "\u00ad\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2066\u2067\u2068\u2069\ufeff"
)
_PADDING = INVISIBLE_MARKS + "".join(filter(str.isspace, map(chr, range(0x3001))))
# Stands for the result of a formula that no spreadsheet program has calculated.
UNCALCULATED = "#UNCALCULATED!"
NO_RESULT = (
    "a formula that was never calculated; open the workbook in a spreadsheet program, "
    "calculate it (F9 in Excel, Ctrl+Shift+F9 in LibreOffice) and save it"
)


def trimmed(text: str) -> str:
    """The text without the spaces and invisible marks at its ends."""
    return text.strip() if text.isascii() else text.strip(_PADDING)


class StoredNumber(str):
    """A number that a workbook holds as one, so that its point is a decimal point for certain."""

    __slots__ = ()


@dataclass(frozen=True)
class Grid:
    """Stripped cells, with the file's own row and column numbers, counted from 1.

    `skipped` holds the text that was cut away, and `notes` holds sentences about how the file was
    read. `field_counts` gives the number of fields, empty ones included, in each row of a text
    file. `triangle` is set if the file gave one half of a symmetric matrix. The other half then
    holds zeros, and the matrix has labels on both sides or on neither.
    """

    cells: Cells
    rows: NDArray[np.int_]
    columns: NDArray[np.int_]
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    other_sheets: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    field_counts: NDArray[np.int_] | None = None
    transposed: bool = False
    triangle: Literal["labelled", "bare"] | None = None
    has_uncalculated: bool = False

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
        return self.take(slice(start, stop)).skipping([*self.cells[:start], *self.cells[stop:]])

    def skipping(self, rows: Iterable[Cells]) -> Grid:
        """The grid with the text of some rows of cells added to `skipped`."""
        lines = (" ".join(filter(None, row)) for row in rows)
        return replace(self, skipped=(*self.skipped, *filter(None, lines)))

    def noting(self, *notes: str) -> Grid:
        return replace(self, notes=self.notes + notes)

    def require_calculated(self) -> None:
        """Refuse a grid that holds a formula without a result."""
        for i, j in np.argwhere(self.cells == UNCALCULATED)[:1] if self.has_uncalculated else ():
            raise ValueError(f"{self.place(i, j)} holds {NO_RESULT}")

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
