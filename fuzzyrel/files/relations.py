"""Reading a relation from a matrix or from a list of pairs."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from fuzzyrel.files.cells.grid import Cells, Grid
from fuzzyrel.files.cells.numbers import (
    holds_numbers,
    is_number,
    is_word,
    numbers_among,
    read_numbers,
)
from fuzzyrel.files.cells.source import open_grid
from fuzzyrel.files.scaling import Scaling, Triple
from fuzzyrel.files.structure import summaries, triangles
from fuzzyrel.files.structure.headers import HEADER_ADVICE, split_header
from fuzzyrel.files.structure.layout import trim
from fuzzyrel.files.structure.roles import Role, find_rules
from fuzzyrel.files.tables import column_names, select_columns
from fuzzyrel.relation import FuzzyRelation

INTEGER_MARK = "(int)"  # in the first cell, it says that the labels are integers
_SOURCE = re.compile(r"#? ?(source|from|src|origin|(node|item|object) ?_?[1a]|起点|源).{0,8}", re.I)
_CORNERS = ("", INTEGER_MARK)
_CODE = re.compile(r"[\d.,\s]+")
_TARGET = re.compile(
    r"(target|to\b|to_|tonode|dst|dest|(node|item|object) ?_?[2b]|终点|目标).*", re.I
)
_THIRD = re.compile(r"(node|item|object) ?_?[3c]", re.I)  # It makes a series of item1 and item2.
_DEGREE = re.compile(r"weights?|degree|value|strength|similarity|score|权重|權重|隶属度", re.I)
# The columns beside the weight in a list of edges from Gephi or Cytoscape.
_EDGE_ATTRIBUTE = re.compile(r"type|id|label|kind|interaction|remarks?|notes?|comments?", re.I)


class RelationFile(NamedTuple):
    """A relation, and an account of the rest of its file, as a `Table` gives one."""

    relation: FuzzyRelation
    sheet: str | None
    other_sheets: Sequence[str]
    encoding: str | None
    unused_columns: Sequence[str]
    skipped_lines: Sequence[str]
    notes: Sequence[str]


def read_relation(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    symmetric: bool = False,
    directions: str | None = None,
    weights: str | None = None,
    degree: str | int | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> FuzzyRelation:
    r"""Read a matrix of degrees, or a list of pairs `x, y, degree`, in the formats of read_table.

    Labels are text, even where they look like numbers. A pair without a degree has degree 1.
    One triangle of a matrix, with the other half left blank, is a symmetric relation.

    `symmetric` gives each degree to both directions. Where the two directions of a pair differ,
    `directions` gives both their "mean", "max", "min" or "sum"; a pair that is listed one way
    keeps its number. `weights` names the scale that turns other numbers into degrees: one of
    `FuzzyRelation.from_weights`, or "signed_correlation" for (1 + r) / 2, or "abs_correlation"
    for |r|. `degree` names the column of numbers in a list of pairs that has several.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "trips.csv")
    ...     _ = path.write_text("from,to,trips\n12007,12054,30\n12054,12203,120")
    ...     R = read_relation(path, symmetric=True, weights="max")
    >>> float(R["12054", "12007"])
    0.25
    """
    scaling = Scaling(symmetric, directions, weights)
    with open_grid(path, sheet, encoding) as grid:
        return relation_in(grid, scaling, degree, header, decimal).relation


def relation_in(
    grid: Grid, scaling: Scaling, degree: str | int | None, header: bool | None, decimal: str | None
) -> RelationFile:
    """The relation of `read_relation`, for a report that must also say what was left unread."""
    grid.require_calculated()
    grid = trim(grid)
    label = _integer if grid.cells[0, 0].endswith(INTEGER_MARK) else str
    ends = named_ends(grid.cells[0], grid.cells[1:])
    unused: list[str] = []
    if ends or _lists_pairs(grid):
        if header is None:
            header = bool(ends) or _pairs_have_header(grid)
        headings, body = split_header(grid, header)
        ends = ends or [0, 1]
        chosen = _degree_column(body, headings, ends, degree)
        names = column_names(headings, body.width)
        unused = [name for j, name in enumerate(names) if j not in (*ends, chosen)]
        heading = headings[chosen] if headings and chosen is not None else ""
        triples = _pairs(body, ends, chosen, heading, label, decimal, scaling)
        relation, notes = scaling.of_pairs(triples)
    elif degree is not None:
        raise ValueError("this is a matrix, so there is no column of degrees to choose")
    else:
        relation, notes = _matrix(grid, label, header, decimal, scaling)
    notes = [*grid.notes, *notes]
    return RelationFile(
        relation, grid.sheet, grid.other_sheets, grid.encoding, unused, grid.skipped, notes
    )


def _integer(cell: str) -> int:
    try:
        return int(cell)
    except ValueError:
        raise ValueError(
            f"the first cell says {INTEGER_MARK}, and the label {cell!r} is not an integer; "
            "correct it, or delete that mark"
        ) from None


def named_ends(first: Cells | Sequence[str], below: Cells) -> list[int]:
    """The columns headed "source" and "target", or the like, unless the table is no list."""
    sources, targets = (
        [j for j, cell in enumerate(first) if end.fullmatch(cell)] for end in (_SOURCE, _TARGET)
    )
    if not len(sources) == len(targets) == 1 or any(map(_THIRD.fullmatch, first)):
        return []
    ends = sources + targets
    if 0 not in ends and len(below) == len(first) - 1 and {*first[1:]} == {*below[:, 0]}:
        return []  # These are the labels of a matrix.
    # Data frames save a list beside their index, under an empty corner as a matrix has one.
    if first[0] in _CORNERS and not (
        all(map(str.isdecimal, below[:, 0]))
        and any(is_word(c) or (c.isdecimal() and float(c) > 1) for c in below[:, ends].flat)
    ):
        return []
    return ends


def _lists_pairs(grid: Grid) -> bool:
    """Whether the second column holds labels, where a matrix would have degrees."""
    first, below = grid.cells[0], grid.cells[1:]
    if grid.width == 1 or first[0] in _CORNERS or grid.triangle:
        return False
    if grid.width == grid.height and not is_number(first[0]) and {*first[1:]} == {*below[:, 0]}:
        return grid.width == 2 and is_word(below[0, 1])
    body = below if len(below) and not is_number(first[1]) else grid.cells
    if not holds_numbers(body[:, 1]):
        return True
    if grid.width > 3 or not all(map(str.isdecimal, numbers_among(body[:, 1]))):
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


def _degree_column(
    body: Grid, headings: list[str] | None, ends: list[int], wanted: str | int | None
) -> int | None:
    """The column of degrees in a list of pairs, or None if every pair has degree 1."""
    names = column_names(headings, body.width)
    others = [j for j in range(body.width) if j not in ends]
    if wanted is not None:
        chosen = select_columns(wanted, names)
        if len(chosen) > 1 or {*chosen} & {*ends}:
            raise ValueError(f"the degrees are in one column beside the pair; got {wanted!r}")
        return chosen[0] if chosen else None
    if headings:
        others = [j for j in others if j or headings[j]]  # A data frame's index has no heading.
        others = [j for j in others if not _EDGE_ATTRIBUTE.fullmatch(headings[j])]
        others = [j for j in others if _DEGREE.fullmatch(headings[j])] or others
    numeric = [j for j in others if any(numbers_among(body.cells[:, j]))]
    if len(numeric) > 1 and headings:  # Years and ids are no degrees.
        rules = find_rules(body.cells, headings)
        numeric = [j for j in numeric if rules[j].role not in (Role.TIME, Role.ID)] or numeric
    if len(numeric) > 1:
        raise ValueError(
            f"the degrees could be in any of {', '.join(names[j] for j in numeric)}; choose one, "
            f"as with degree={numeric[0] + 1} (--degree {numeric[0] + 1})"
        )
    return next(iter(numeric or others), None)


def _pairs(
    body: Grid,
    ends: list[int],
    column: int | None,
    heading: str,
    label: Callable[[str], Hashable],
    decimal: str | None,
    scaling: Scaling,
) -> Iterable[Triple]:
    sources, targets = _ends(body.take(columns=ends)).T
    numbers: Iterable[float] = repeat(1.0, body.height)
    if column is not None:
        cells = body.take(columns=[column])
        numbers = scaling.read(cells, [heading], decimal)[:, 0].tolist()
    return zip(map(label, sources), map(label, targets), numbers, strict=True)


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
    if grid.width > 2 and not any(map(is_word, first[2:])):
        return False
    if (ends == first[0]).any() or (ends == first[1]).any() or any(map(is_number, first)):
        return False
    if grid.width > 2 or (len(ends) and holds_numbers(ends[:, 0])):
        return True
    raise ValueError(f"row {grid.rows[0]} could be a header or a pair; {HEADER_ADVICE}")


def _matrix(
    grid: Grid,
    label: Callable[[str], Hashable],
    header: bool | None,
    decimal: str | None,
    scaling: Scaling,
) -> tuple[FuzzyRelation, list[str]]:
    if header is None and grid.cells[0, 0] in _CORNERS:
        header = True
    headings, body = split_header(grid, header, verbatim=True)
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
    notes = []
    if rows and columns and scaling.are_counts:
        height, width = _size_without_totals(body, rows, columns, decimal)
        if totals := dict.fromkeys(map(str, rows[height:] + columns[width:])):
            notes = [f"The totals at the edge of the matrix were not read: {', '.join(totals)}"]
        body = body.take(slice(height), slice(width))
        rows, columns = rows[:height], columns[:width]
    values = scaling.read(triangles.with_diagonal(body, scaling.diagonal), names, decimal)
    if body.height == body.width:
        rows, columns = rows or columns, columns or rows
    values = triangles.mirrored(values) if grid.triangle else values
    relation, on_scaling = scaling.of_matrix(values, rows, columns)
    return relation, notes + on_scaling


def _size_without_totals(
    body: Grid, rows: list[Hashable], columns: list[Hashable], decimal: str | None
) -> list[int]:
    """The numbers of rows and of columns that come before a matrix's totals."""
    size = []
    for grid, labels in (body, rows), (body.transpose(), columns):
        cells = np.column_stack([grid.cells, np.array(list(map(str, labels)), object)])
        named = replace(grid, cells=cells, columns=np.append(grid.columns, 0))
        size.append(summaries.rows_of_data(named, list(range(grid.width)), decimal))
    return size


def _labels(grid: Grid) -> Cells:
    for i, j in np.argwhere(~grid.cells.astype(bool))[:1]:
        raise ValueError(f"{grid.place(i, j)} is empty, and a label is needed")
    return grid.cells
