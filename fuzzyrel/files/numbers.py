"""Numbers as people write them: 1,234.5 and 1.234,5, 12 %, $3 and (4)."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from fuzzyrel.files.grid import Cells, Grid, StoredNumber

Floats = NDArray[np.float64]

_VOTES = 9  # cells that decide a column's decimal mark; any that disagree are errors
_OTHER_MARK = {".": ",", ",": "."}
_GRAMMAR = {
    mark: re.compile(
        rf"[-+]?(([1-9]\d{{0,2}}(,\d\d)*([{group} '’]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)"
        r"([eE][-+]?\d{1,4})?%?"
    )
    for mark, group in _OTHER_MARK.items()
}
_BARE = re.compile(r"-?\d+(\.\d+)?")
_EITHER_WAY = re.compile(r"^-?[1-9]\d{0,2}[.,]\d{3}$", re.M)
# Spaces are tried only from the first of a run, which keeps the time linear.
_DECORATION = re.compile(r"^'|(?:(?<!\s)\s+)?[$€£¥₹]\s*|(?<!\s)\s+(?=%)|[\u200b-\u200f\ufeff]")
_MISSING = re.compile(
    r"|[-–—?./*]+|#.+[!?]|NA|na|NaN|nan|(?i:#?n/a|n\.[ad]\.|null|none|[-+]?inf(inity)?)"
)
_WITH_UNIT = re.compile(r"[-+<>~≈]?\d[\d.,]* ?[^\d\s.,:-][^\d\s]{0,7}\d?")


def is_number(cell: str) -> bool:
    return bool(_BARE.fullmatch(cell) or _marks(_plain(cell)))


def is_word(cell: str) -> bool:
    """Whether the cell is text, as opposed to a number or the sign of a missing one."""
    return not is_number(cell) and not _MISSING.fullmatch(cell)


def has_unit(cell: str) -> bool:
    return bool(_WITH_UNIT.fullmatch(cell))


def sample(column: Cells) -> Cells:
    """About a hundred evenly spaced cells: enough to tell what a column holds."""
    return column[:: max(1, len(column) // 100)]


def filled(column: Cells) -> Cells:
    return column.compress(column.astype(bool))


def holds_numbers(column: Cells) -> bool:
    """Whether numbers are at least as common in the column as words."""
    cells = sample(filled(column))
    others = [cell for cell in cells if not is_number(cell)]
    return len(cells) - len(others) >= sum(map(is_word, others))


def read_numbers(grid: Grid, names: Sequence[str], decimal: str | None, advice: str = "") -> Floats:
    """Every cell as a finite number, or an error that gives the first that is not."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','; got {decimal!r}")
    columns = list(grid.cells.T)
    shown = [_shown_mark(column) for column in columns]
    proven = [mark for mark in ".," if mark in shown]
    values = np.empty(grid.cells.shape)
    for j, column in enumerate(columns):
        mark = decimal or shown[j] or _implied_mark(grid, j, names[j], proven)
        values[:, j] = _convert(column, mark)
    for i, j in np.argwhere(~np.isfinite(values))[:1]:
        cell = grid.cells[i, j]
        if not cell:
            fault = "is empty, and a number is needed"
        elif is_number(cell) and np.isnan(values[i, j]):
            fault = f"holds {cell!r}, whose decimal mark is not that of its column"
        else:
            fault = f"holds {cell!r}, which is not a finite number"
        raise ValueError(f"{grid.place(i, j, names[j])} {fault}{advice}")
    return values


def _plain(cell: str) -> str:
    """The cell without currency signs and typographic forms."""
    text = _DECORATION.sub("", unicodedata.normalize("NFKC", cell)).strip().replace("−", "-")
    if not {*cell}.isdisjoint("⁰¹²³⁴⁵⁶⁷⁸⁹①②③④⑤⑥⑦⑧⑨"):  # 10² is not 102
        return cell
    return f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text


def _marks(text: str) -> list[str]:
    """The decimal marks under which the text is a number."""
    return [mark for mark, grammar in _GRAMMAR.items() if grammar.fullmatch(text)]


def _punctuated(column: Cells) -> list[str]:
    """The cells whose value could depend on the decimal mark."""
    return [c for c in column if ("." in c or "," in c) and type(c) is not StoredNumber]


def _shown_mark(column: Cells) -> str | None:
    """The decimal mark that a column proves: 12,5 does, and 1,234 does not."""
    pieces = (column[start : start + 1024] for start in range(0, len(column), 1024))
    texts = (_EITHER_WAY.sub("", "\n".join(_punctuated(piece))) for piece in pieces)
    cells = (cell for text in texts for cell in text.split("\n"))
    readings = (_marks(_plain(cell)) for cell in cells if cell)
    proofs = list(islice((marks[0] for marks in readings if len(marks) == 1), _VOTES))
    return max(".,", key=proofs.count) if proofs else None


def _implied_mark(grid: Grid, j: int, name: str, proven: list[str]) -> str:
    """The decimal mark of a column that proves none, from the other columns or the separator."""
    if len(proven) == 1:
        return proven[0]
    usual = "," if grid.separator == ";" else "."
    if grid.separator == "," and not proven:
        return usual
    for cell in _punctuated(grid.cells[:, j]):
        if (proven or _OTHER_MARK[usual] in cell) and is_number(cell):
            place = grid.place(list(grid.cells[:, j]).index(cell), j, name)
            raise ValueError(
                f"{place} holds {cell!r}, where the mark could set off decimals or thousands; "
                "give the decimal mark with decimal='.' or decimal=',' (--decimal)"
            )
    return usual


def _convert(column: Cells, mark: str) -> Floats:
    """The column's numbers, with NaN for each other cell."""
    text = "".join(column)
    if "_" not in text and _OTHER_MARK[mark] not in text:  # float() would take 1_0 for 10
        bare = column if mark == "." else (cell.replace(",", ".") for cell in column)
        with suppress(ValueError):
            return np.fromiter(map(float, bare), np.float64)
    return np.array([_parse(cell, mark) for cell in column])


def _parse(cell: str, mark: str) -> float:
    if type(cell) is StoredNumber:
        return float(cell)
    text = _plain(cell)
    if not _GRAMMAR[mark].fullmatch(text):
        return np.nan
    bare = re.sub(f"[{_OTHER_MARK[mark]} '’%]", "", text).replace(",", ".")
    # Through Decimal, 7% is the float 0.07 exactly.
    return float(Decimal(bare).scaleb(-2) if text.endswith("%") else bare)
