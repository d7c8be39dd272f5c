"""The cells of one sheet of an xlsx, xls or ods workbook."""

import zlib
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from fuzzyrel.files import limits
from fuzzyrel.files.grid import Grid, StoredNumber

# zipfile and the XML parser report damage in many ways, and encryption as a RuntimeError.
_DAMAGE = (
    *(CalamineError, BadZipFile, ParseError, zlib.error),
    *(EOFError, LookupError, OSError, RuntimeError, StopIteration, UnicodeError),
)


def read_workbook(path: Path, sheet: str | int | None, *, zipped: bool) -> Grid:
    """The named or numbered sheet; by default the first visible one that holds a table."""
    try:
        return _read(path, sheet, zipped)
    except _DAMAGE as error:
        reason = str(error) or "a part is missing"
        raise ValueError(f"this is not a readable xlsx, xls or ods workbook ({reason})") from None


def _read(path: Path, sheet: str | int | None, zipped: bool) -> Grid:
    is_ods = False
    if zipped:
        with ZipFile(path) as archive:
            limits.check_bytes(sum(member.file_size for member in archive.infolist()))
            if is_ods := "content.xml" in archive.namelist():
                limits.check_ods(archive)
    # Opened as a stream, so that its content decides the format and its suffix does not.
    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
        grids = []
        for name in _candidates(book, sheet):
            if zipped and not is_ods:
                with ZipFile(path) as archive:
                    limits.check_xlsx(archive, name)
            grid = _load(book, name, merged=not is_ods)
            if grid.height > 1 and (grid.width > 1 or StoredNumber in map(type, grid.cells.flat)):
                return grid
            grids.append(grid)
        return grids[0]


def _candidates(book: CalamineWorkbook, sheet: str | int | None) -> list[str]:
    if not (names := book.sheet_names):
        raise ValueError("the workbook has no sheets")
    if sheet is None:
        return [
            each.name
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible and each.typ == SheetTypeEnum.WorkSheet
        ] or names
    if sheet in names:
        return [str(sheet)]
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return [names[int(sheet) - 1]]
    raise ValueError(f"there is no sheet {sheet!r}; give one of {names}, or its number from 1")


def _load(book: CalamineWorkbook, name: str, *, merged: bool) -> Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    cells = np.array([list(map(_text, row)) for row in rows] or [[""]], dtype=object)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merged else ():
        if left == right:  # a name merged down a column belongs to each of its rows
            block = cells[top : bottom + 1, left : left + 1]
            block[:] = block[:1]
    others = tuple(other for other in book.sheet_names if other != name)
    row_numbers, column_numbers = (np.arange(size) + 1 for size in cells.shape)
    return Grid(cells, row_numbers, column_numbers, sheet=name, other_sheets=others).compact()


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return StoredNumber(repr(cell).removesuffix(".0"))
    return cell.value if isinstance(cell, CellError) else str(cell).strip()
