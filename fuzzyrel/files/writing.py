"""Writing relations, tables, partitions and scores as CSV or xlsx."""

import csv
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from fuzzyrel.clustering.table import Table
from fuzzyrel.files.atomic import atomic_write
from fuzzyrel.files.delimited import guard_formula
from fuzzyrel.files.relations import INTEGER_MARK
from fuzzyrel.relation import FuzzyRelation

Row = Iterable[object]


class Columnar(Protocol):
    """A result that can lay itself out as named columns of equal length."""

    def to_columns(self) -> Mapping[str, Any]: ...


def write_table(path: str | os.PathLike[str], result: FuzzyRelation | Table | Columnar) -> None:
    """Write a result as .csv or .xlsx, whole or not at all.

    A relation becomes a labelled matrix or, if it is sparse, a list of pairs. Text stays text,
    even `=1+1`, and an undefined number (NaN) is an empty cell.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_table(f"{folder}/R.csv", FuzzyRelation([[1, 0.8], [0, 1]], labels=["a", "b"]))
    ...     Path(folder, "R.csv").read_text("utf-8-sig").split()
    [',a,b', 'a,1,0.8', 'b,0,1']
    """
    write = WRITERS.get(Path(path).suffix.lower())
    if write is None:
        raise ValueError(f"cannot write {path}: the name must end in .csv or .xlsx")
    with atomic_write(path) as draft:
        write(draft, _rows(result))


def _rows(result: FuzzyRelation | Table | Columnar) -> Iterator[Row]:
    if isinstance(result, FuzzyRelation):
        # A list of pairs is square, so it cannot hold a relation between two sets.
        if result.storage == "sparse" and result.rows == result.columns:
            return _pair_rows(result)
        return _matrix_rows(_mark(result), result.rows, result.columns, np.asarray(result))
    if isinstance(result, Table):
        return _matrix_rows("id", result.labels, result.columns, result.values)
    if not hasattr(result, "to_columns"):
        raise TypeError(
            "write_table takes a relation, a table, a partition or scores; "
            f"got {type(result).__name__}"
        )
    columns = result.to_columns()
    return chain([columns], zip(*columns.values(), strict=True))


def _mark(relation: FuzzyRelation) -> str:
    """The mark for integer labels; the default 0…n-1 need none, as they match by position."""
    axes = relation.rows, relation.columns
    integers = all(type(label) is int for label in chain(*axes))
    return INTEGER_MARK if integers and any([*a] != [*range(len(a))] for a in axes) else ""


def _matrix_rows(
    corner: str, rows: Sequence[object], columns: Sequence[object], values: np.ndarray[Any, Any]
) -> Iterator[Row]:
    yield [corner, *map(str, columns)]
    for label, row in zip(rows, values, strict=True):
        yield [str(label), *row.tolist()]


def _pair_rows(relation: FuzzyRelation) -> Iterator[Row]:
    yield [f"source {_mark(relation)}".strip(), "target", "degree"]
    pairs: Iterable[tuple[object, object, object]] = relation.pairs()
    met = dict.fromkeys(end for x, y, _ in relation.pairs() for end in (x, y))
    if list(met) != list(relation.rows):
        # The diagonal goes first, zeros and all, to keep lone objects and the labels' order.
        loops = {x: degree for x, y, degree in relation.pairs() if x == y}
        diagonal = ((x, x, loops.get(x, 0)) for x in relation.rows)
        pairs = chain(diagonal, (pair for pair in pairs if pair[0] != pair[1]))
    yield from ([str(x), str(y), degree] for x, y, degree in pairs)


def _cell(value: object) -> str | float:
    """A finite number as itself, NaN as an empty cell and all else as text."""
    if type(value) is str or (type(value) is float and math.isfinite(value)):
        return value
    if isinstance(value, str | bool) or not isinstance(value, float | Real):
        return "" if value is None else str(value)
    if isinstance(value, Integral):
        return int(value)
    number = float(value)
    return number if math.isfinite(number) else "" if math.isnan(number) else str(number)


def _write_csv(path: Path, rows: Iterable[Row]) -> None:
    # Excel needs the byte-order mark to recognise UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        csv.writer(stream).writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: object) -> str:
    cell = _cell(value)
    return guard_formula(cell) if isinstance(cell, str) else repr(cell).removesuffix(".0")


def _write_xlsx(path: Path, rows: Iterable[Row]) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            for j, cell in enumerate(map(_cell, row)):
                write = sheet.write_string if isinstance(cell, str) else sheet.write_number
                if cell != "" and write(i, j, cell):  # XlsxWriter reports by its return value
                    raise ValueError(
                        f"row {i + 1}, column {j + 1} does not fit an xlsx sheet (1,048,576 rows, "
                        "16,384 columns, 32,767 characters in a cell); write .csv instead"
                    )


WRITERS = {".csv": _write_csv, ".xlsx": _write_xlsx}
