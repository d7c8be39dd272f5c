"""Reading a relation from a matrix or from a list of pairs."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from fuzzyrel.files.grid import Cells, Grid
from fuzzyrel.files.layout import HEADER_ADVICE, split_header, trim
from fuzzyrel.files.numbers import (
    Floats,
    filled,
    holds_numbers,
    is_number,
    is_word,
    read_numbers,
    sample,
)
from fuzzyrel.files.source import open_grid
from fuzzyrel.relation import FuzzyRelation

INTEGER_MARK = "(int)"  # in the first cell, it says that the labels are integers
_SOURCE = re.compile(r"#? ?(source|from|src|origin|(node|item|object) ?_?[1a]|起点|源).{0,8}", re.I)
_CORNERS = ("", INTEGER_MARK)
_CODE = re.compile(r"[\d.,\s]+")
_TARGET = re.compile(
    r"(target|to\b|to_|tonode|dst|dest|(node|item|object) ?_?[2b]|终点|目标).*", re.I
)


class RelationFile(NamedTuple):
    """A relation, and an account of the rest of its file, as a `Table` gives one."""

    relation: FuzzyRelation
    sheet: str | None
    other_sheets: Sequence[str]
    encoding: str | None
    unused_columns: Sequence[str]
    skipped_lines: Sequence[str]


def read_relation(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    symmetric: bool = False,
    weights: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> FuzzyRelation:
    r"""Read a matrix of degrees, or a list of pairs `x, y, degree`, in the formats of read_table.

    Labels are text, even where they look like numbers. A pair without a degree has degree 1.
    `symmetric` gives each degree to both directions. `weights` names the scale that turns
    counts or distances into degrees, as in `FuzzyRelation.from_weights`.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "trips.csv")
    ...     _ = path.write_text("from,to,trips\n12007,12054,30\n12054,12203,120")
    ...     R = read_relation(path, symmetric=True, weights="max")
    >>> float(R["12054", "12007"])
    0.25
    """
    return read_relation_file(path, sheet, encoding, symmetric, weights, header, decimal).relation


def read_relation_file(
    path: str | os.PathLike[str],
    sheet: str | int | None,
    encoding: str | None,
    symmetric: bool,
    weights: str | None,
    header: bool | None,
    decimal: str | None,
) -> RelationFile:
    """`read_relation`, for a report that must also say what was left unread."""
    with open_grid(path, sheet, encoding) as grid:
        grid = trim(grid)
        label = _integer if grid.cells[0, 0].endswith(INTEGER_MARK) else str
        if ends := named_ends(grid.cells[0]):
            grid = grid.take(columns=ends + [j for j in range(grid.width) if j not in ends])
            header = header is not False
        remarks: list[str] = []
        if ends or _lists_pairs(grid):
            grid, remarks = _without_remarks(grid)
            relation = _relate(_pairs(grid, label, header, decimal, weights), symmetric, weights)
        else:
            relation = _matrix(grid, label, header, decimal, symmetric, weights)
    return RelationFile(
        relation, grid.sheet, grid.other_sheets, grid.encoding, remarks, grid.skipped
    )


def _integer(cell: str) -> int:
    try:
        return int(cell)
    except ValueError:
        raise ValueError(
            f"the first cell says {INTEGER_MARK}, and the label {cell!r} is not an integer; "
            "correct it, or delete that mark"
        ) from None


def named_ends(first: Cells | Sequence[str]) -> list[int]:
    """The columns headed "source" and "target", or the like, unless these are a matrix's labels."""
    found = [
        [j for j, cell in enumerate(first) if end.fullmatch(cell)] for end in (_SOURCE, _TARGET)
    ]
    return found[0] + found[1] if first[0] and len(found[0]) == len(found[1]) == 1 else []


def _lists_pairs(grid: Grid) -> bool:
    """Whether the second column holds labels, where a matrix would have degrees."""
    first, below = grid.cells[0], grid.cells[1:]
    if grid.width == 1 or first[0] in _CORNERS:
        return False
    if grid.width == grid.height and not is_number(first[0]) and {*first[1:]} == {*below[:, 0]}:
        return grid.width == 2 and is_word(below[0, 1])
    body = below if len(below) and not is_number(first[1]) else grid.cells
    if not holds_numbers(body[:, 1]):
        return True
    if grid.width > 3 or not all(map(str.isdecimal, filter(is_number, sample(body[:, 1])))):
        return False
    square = len(body) == grid.width
    if any(cell.isdecimal() and float(cell) > 1 for cell in body[:, :2].flat):
        if not square or not (all(body.diagonal() == "1") or (body == body.T).all()):
            return True
    elif square or not {*body[:, :2].flat} <= {"0", "1"}:
        return False
    raise ValueError(
        "this could be a matrix or a list of pairs; head a list with source and target, "
        "or give a matrix row and column labels and an empty corner"
    )


def _without_remarks(grid: Grid) -> tuple[Grid, list[str]]:
    """A list of pairs without its columns of text beside the degrees, and the names of those."""
    extra = range(2, grid.width)
    numeric = [j for j in extra if any(map(is_number, filled(grid.cells[1:, j])))]
    if len(numeric) != 1:
        return grid, []
    remarks = [grid.cells[0, j] or f"column {grid.columns[j]}" for j in extra if j not in numeric]
    return grid.take(columns=[0, 1, *numeric]), remarks


def _pairs(
    grid: Grid,
    label: Callable[[str], Hashable],
    header: bool | None,
    decimal: str | None,
    weights: str | None,
) -> Iterable[tuple[Hashable, Hashable, float]]:
    if grid.width > 3:
        raise ValueError(
            f"a list of pairs has the columns source, target and degree, and this has {grid.width}"
            f" ({', '.join(grid.cells[0, :8])}); delete the others"
        )
    headings, body = split_header(grid, _pairs_have_header(grid) if header is None else header)
    sources, targets = _ends(body.take(columns=slice(2))).T
    degrees: Iterable[float] = repeat(1.0, body.height)
    if body.width == 3:
        names = headings[2:] if headings else [""]
        degrees = map(float, _degrees(body.take(columns=[2]), names, decimal, weights)[:, 0])
    return zip(map(label, sources), map(label, targets), degrees, strict=True)


def _ends(grid: Grid) -> Cells:
    """The labels of pairs. Where all are codes, 12007.0 and 12,007 are the code 12007."""
    cells = _labels(grid)
    if not all(map(holds_numbers, cells.T)):
        return cells
    odd = {cell for cell in cells.flat if not (cell.isascii() and cell.isdecimal())}
    if not odd or any(map(is_word, odd)):
        return cells
    codes = read_numbers(grid, ["", ""], None)
    if (codes % 1).any() or codes.max() >= 2**53 or not all(map(_CODE.fullmatch, odd)):
        return cells
    respelt = np.frompyfunc(lambda cell, code: str(int(code)) if cell in odd else cell, 2, 1)
    return np.asarray(respelt(cells, codes))


def _pairs_have_header(grid: Grid) -> bool:
    first, ends = grid.cells[0], grid.cells[1:, :2]
    if grid.width == 3 and not is_word(first[2]):
        return False
    if (ends == first[0]).any() or (ends == first[1]).any() or any(map(is_number, first)):
        return False
    if grid.width == 3 or (len(ends) and holds_numbers(ends[:, 0])):
        return True
    raise ValueError(f"row {grid.rows[0]} could be a header or a pair; {HEADER_ADVICE}")


def _matrix(
    grid: Grid,
    label: Callable[[str], Hashable],
    header: bool | None,
    decimal: str | None,
    symmetric: bool,
    weights: str | None,
) -> FuzzyRelation:
    if header is None and grid.cells[0, 0] in _CORNERS:
        header = True
    headings, body = split_header(grid, header)
    first = body.cells[:, 0]
    rows: list[Hashable] | None = None
    columns: list[Hashable] | None = None
    if not holds_numbers(first) or (
        headings and (headings[0] in _CORNERS or {*headings[1:]} == {*first})
    ):
        rows = list(map(label, _labels(body.take(columns=[0]))[:, 0]))
        body = body.take(columns=slice(1, None))
    if not body.width:
        raise ValueError("there is one column of text, and neither degrees nor pairs")
    names = headings[-body.width :] if headings else [""] * body.width
    if headings:
        if "" in names:
            raise ValueError(f"column {body.columns[names.index('')]} has no label")
        columns = list(map(label, names))
    degrees = _degrees(body, names, decimal, weights)
    if body.height == body.width:
        rows, columns = rows or columns, columns or rows
    if not symmetric and weights is None:
        return FuzzyRelation(degrees, rows=rows, columns=columns)
    xs, ys = rows or range(body.height), columns or range(body.width)
    if len(xs) != len(ys) or {*xs} != {*ys} or len({*xs}) < len(xs):
        raise ValueError("symmetric and weights need the same distinct labels on rows and columns")
    # Zeros say nothing, so one triangle is enough; those of the diagonal keep every object.
    diagonal = dict(zip(ys, range(len(ys)), strict=True))
    loops = [(x, x, float(degrees[i, diagonal[x]])) for i, x in enumerate(xs)]
    given = np.argwhere((degrees != 0) | (weights == "distance" and not symmetric))
    others = [(xs[i], ys[j], float(degrees[i, j])) for i, j in given if xs[i] != ys[j]]
    return _relate(loops + others, symmetric, weights)


def _relate(
    triples: Iterable[tuple[Hashable, Hashable, float]], symmetric: bool, weights: str | None
) -> FuzzyRelation:
    if weights is None:
        return FuzzyRelation.from_pairs(triples, symmetric=symmetric)
    return FuzzyRelation.from_weights(triples, scale=weights, symmetric=symmetric)


def _labels(grid: Grid) -> Cells:
    for i, j in np.argwhere(~grid.cells.astype(bool))[:1]:
        raise ValueError(f"{grid.place(i, j)} is empty, and a label is needed")
    return grid.cells


def _degrees(grid: Grid, names: Sequence[str], decimal: str | None, weights: str | None) -> Floats:
    """The grid's numbers, checked here because only the grid knows their place in the file."""
    values = read_numbers(grid, names, decimal)
    if weights is None:
        faulty = (values < 0) | (values > 1)
        rule = (
            "degrees lie in [0, 1]; to scale counts, pass weights='max' (--weights max), "
            "and for distances weights='distance' (--weights distance)"
        )
    else:
        faulty, rule = values < 0, "weights cannot be negative"
    for i, j in np.argwhere(faulty)[:1]:
        raise ValueError(f"{grid.place(i, j, names[j])} holds {grid.cells[i, j]}; {rule}")
    return values
