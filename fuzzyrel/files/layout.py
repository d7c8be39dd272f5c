"""Where a table lies among titles and notes, and whether its first row is a header."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fuzzyrel.files.grid import Cells, Grid
from fuzzyrel.files.numbers import holds_numbers, is_number, is_word, sample

ID_HEADING = re.compile(
    r"(?i:|#|№|id|uid|idx|index|(row|serial|s/?n|no|nr)\.?|unnamed: 0|code|zip|fips|key"
    r"|(sample|row|case|object|item|subject|student|user|customer|station|serial)"
    r"[ _]?(id|no|number|#)?\.?|.*[ _.-](id|code))|.*[a-z]I[dD]|.*([序编編学學代][号號码碼])"
)
_NAME_HEADING = re.compile(r"names?|labels?|country|city|region|名称|名稱|姓名|地区|样本", re.I)
_NOTE = re.compile(
    r"#|\*|(data )?(source|note)s?\s*:|(注|註|备注|说明|数据来源|资料来源)[:：]", re.I
)
_BRACKETED = re.compile(r"[(\[（].*[)\]）]")
_LIKE_A_YEAR = re.compile(r"[12]\d{3}")
_MAX_TITLE_ROWS = 50
_MAX_DIGITS = 18  # of a number that counts or names something
HEADER_ADVICE = "say with header=True or header=False (--header, --no-header)"


def trim(grid: Grid) -> Grid:
    """The table alone, without the titles above it and the notes below."""
    stop = grid.height
    while stop > 1 and _is_note(grid, stop - 1):
        stop -= 1
    grid = grid.keep(0, stop)
    grid = grid.keep(_first_row(grid), stop).compact()
    return _check_row_lengths(grid) if grid.separator else grid


def split_header(grid: Grid, header: bool | None) -> tuple[list[str] | None, Grid]:
    """The headings, if there are any, and the rows below them."""
    if not (has_header(grid) if header is None else header):
        return None, grid
    depth = 2 if grid.height > 2 and _continues_header(grid) else 1
    if grid.height == depth:
        raise ValueError("there is a header, and no rows of data below it")
    parts = (
        dict.fromkeys(c for c in column if c not in ("", "-")) for column in grid.cells[:depth].T
    )
    return [" ".join(" ".join(part).split()) for part in parts], grid.take(slice(depth, None))


def has_header(grid: Grid) -> bool:
    """Whether the first row names the columns."""
    first, below = grid.cells[0], grid.cells[1:]
    if not len(below):
        return not any(map(is_number, first))
    over_numbers = [j for j in range(grid.width) if holds_numbers(below[:, j])]
    numbered = [j for j in over_numbers if is_number(first[j])]
    if not numbered:
        return not over_numbers or any(map(is_word, first[over_numbers]))
    if not is_number(first[0]) and sorted(first[1:]) == sorted(below[:, 0]):
        return True  # a matrix whose objects are numbers
    if not first[0]:
        whole = all(map(str.isdecimal, first[numbered]))
        return whole and (0 not in over_numbers or _is_scale(first[numbered]))
    if 0 not in over_numbers and _heads_names(first[0]):
        return not any(map(ID_HEADING.fullmatch, sample(below[:, 0])))
    doubt = ValueError(f"{grid.place(0, numbered[0])} could begin a header; {HEADER_ADVICE}")
    if _are_years(first[numbered]) and not any(_are_years(below[:1, j]) for j in numbered):
        is_header = len(numbered) > 1 or any(map(is_word, first[over_numbers]))
        alike = all(_LIKE_A_YEAR.fullmatch(cell) for cell in sample(below)[:, numbered].flat)
        if is_header and alike and len(numbered) == len(over_numbers) <= 2:
            raise doubt
        return is_header
    if len(numbered) > 2 and _is_scale(first[numbered]):
        counts = (
            first[numbered[1]] == "2" and is_word(first[0]) and not _is_scale(below[0, numbered])
        )
        if counts or not any(cell.isdecimal() for cell in below[0, numbered]):
            raise doubt
    return False


def _heads_names(cell: str) -> bool:
    return bool(ID_HEADING.fullmatch(cell) or _NAME_HEADING.fullmatch(cell))


def _are_years(cells: Cells) -> bool:
    return all(cell.isdecimal() and 1800 <= float(cell) <= 2100 for cell in cells)


def _is_scale(cells: Cells) -> bool:
    """Whether the cells are whole numbers that rise in equal steps."""
    if not all(cell.isdecimal() and len(cell) <= _MAX_DIGITS for cell in cells):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(cells)}
    return len(steps) <= 1 and all(step > 0 for step in steps)


def _continues_header(grid: Grid) -> bool:
    """Whether the second row holds units, or the names below a row of group names."""
    first, second, third = grid.cells[:3]
    if any(map(is_number, second)) or not any(map(is_number, third)):
        return False
    if all(map(_BRACKETED.fullmatch, filter(None, second))):
        return True
    if is_word(third[0]) and second[0] in ("", first[0]):  # not an object, for it has no name
        return any(cell == "-" or is_word(cell) for cell in second[1:])
    return not all(first[1:]) and all(map(is_word, second[1:]))


def _is_note(grid: Grid, i: int) -> bool:
    text, *rest = filter(None, grid.cells[i])
    if any(map(is_number, rest)) or len(rest) + 1 >= grid.width > 1:
        return False
    set_apart = not rest and grid.rows[i] - grid.rows[i - 1] > 1 and len(text.split()) > 2
    return bool(set_apart or _NOTE.match(text)) and is_word(text)


def _first_row(grid: Grid) -> int:
    """The index of the header or, without one, of the first row of data."""
    later = sample(grid.cells[grid.height // 2 :]).astype(bool)
    body = np.flatnonzero(2 * later.sum(axis=0) >= len(later))
    head = grid.cells[:_MAX_TITLE_ROWS]
    wide = [
        i
        for i, row in enumerate(head)
        if np.count_nonzero(row[body]) >= len(body) - (not row[body[:1]].any() or len(body) > 3)
        or (len(body) > 2 and _lacks_corner(grid, i, len(body)))
    ]
    if not len(body) or not wide:
        return 0
    # Words that a blank row parts from the header are a title, however many cells they fill.
    start = wide[0]
    for above, i in pairwise(wide):
        if any(map(is_number, head[above, body[1:]])) or any(map(is_number, head[i, body])):
            break
        parted = grid.rows[i] - grid.rows[i - 1] > 1 or head[above, 0].startswith("#")
        if parted and i + 1 < len(head) and any(map(is_number, head[i + 1])):
            start = i
    if start and not has_header(grid.take(slice(start, None), body)):
        # With no header to end them, only lone texts are titles; the rest is faulty data.
        for i, row in enumerate(head[:start]):
            text, *rest = filter(None, row)
            if not _NOTE.match(text) and (rest or not is_word(text)):
                return i
        if (
            len(body) == 2
            and grid.rows[start] - grid.rows[start - 1] == 1
            and grid.separator == ","
        ):
            return start - 1  # perhaps the heading of one column with decimal commas
    return start


def _lacks_corner(grid: Grid, i: int, width: int) -> bool:
    """Whether row i is a header with no cell above the row names, as R and aligned text have."""
    row = grid.cells[i]
    if not grid.separator or i + 1 == grid.height or not row[: width - 1].all():
        return False
    if row[width - 1 :].any():
        return False
    names = grid.cells[i + 1 :, 0]
    if len(names) == width - 1 and set(names) == set(row[: width - 1]):
        return True
    # Between commas, a short header more often means numbers cut at their decimal commas.
    if grid.separator not in " \t" or any(map(is_number, row)) or _heads_names(row[0]):
        return False
    named = not holds_numbers(names) or all(name == str(k) for k, name in enumerate(names, 1))
    return named and all(map(is_number, grid.cells[i + 1, 1:width]))


def _check_row_lengths(grid: Grid) -> Grid:
    """Refuse a row that runs past the others, and move a header without a corner into place."""
    lengths = grid.width - grid.cells.astype(bool)[:, ::-1].argmax(axis=1)
    usual = Counter(sample(lengths).tolist()).most_common(1)[0][0]
    if grid.width > 2 and _lacks_corner(grid, 0, grid.width) and (lengths[1:] == grid.width).all():
        cells = grid.cells.copy()
        cells[0] = np.roll(cells[0], 1)
        return replace(grid, cells=cells)
    first, last = grid.cells[0], grid.cells[1:, -1]
    if lengths[0] < usual and all(map(is_word, first[: lengths[0]])) and holds_numbers(last):
        raise ValueError(
            f"row {grid.rows[0]} has {lengths[0]} headings, and the rows below have {usual} cells;"
            " add the missing headings, or put quotes around numbers with decimal commas"
        )
    for i in np.flatnonzero(lengths > max(usual, lengths[0]))[:1]:
        raise ValueError(
            f"row {grid.rows[i]} has {lengths[i]} cells where the others have {usual}; "
            f"put quotes around any cell that contains the separator {grid.separator!r}"
        )
    return grid
