"""Reading a table of samples: which columns name the rows, and which hold the values."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from fuzzyrel.clustering.table import Table
from fuzzyrel.files import summaries
from fuzzyrel.files.grid import Cells, Grid
from fuzzyrel.files.layout import HEADER_ADVICE, ID_HEADING, split_header, trim
from fuzzyrel.files.numbers import (
    filled,
    has_unit,
    holds_numbers,
    is_number,
    is_word,
    read_numbers,
    sample,
)
from fuzzyrel.files.source import open_grid

Columns = str | int | Sequence[str | int]

_ADVICE = "; correct it, or choose the columns with columns= and id= (--columns, --id)"
_UNLIKELY_BY_CHANCE = 6  # rows in rising order


def read_table(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    transpose: bool = False,
    id: Columns | None = None,
    columns: Columns | None = None,
    header: bool | None = None,
    decimal: str | None = None,
) -> Table:
    r"""Read objects (rows) by indicators from xlsx, xls, ods, CSV, TSV or space-separated text.

    Columns of text or of serial numbers name the rows; without any, rows are numbered from 1.
    Every other cell must be a finite number. Time and memory are linear in the cells.

    `sheet`, `id` and `columns` take names, or positions from 1; `id="none"` numbers the rows.
    `transpose` reads objects from columns. `encoding`, `header` and `decimal` ("." or ",")
    are found from the file, and the error asks for one where the file leaves it open.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "towns.csv")
    ...     _ = path.write_text("town;area;forest\nAue;1.020,5;12%\nBühl;73,2;40%", "utf-8")
    ...     table = read_table(path)
    >>> table.labels, table.values.tolist()
    (['Aue', 'Bühl'], [[1020.5, 0.12], [73.2, 0.4]])
    """
    with open_grid(path, sheet, encoding) as grid:
        grid = trim(grid)
        headings, body = split_header(grid.transpose() if transpose else grid, header)
        names = _tell_apart(
            (headings and headings[j]) or f"column {j + 1}" for j in range(body.width)
        )
        ids = None if id is None else _select(id, names)
        used = None if columns is None else _select(columns, names)
        rest = [j for j in _others(body, ids or [], used or []) if body.cells[:, j].any()]
        data = body.take(slice(summaries.rows_above_labelled(body)))
        texts = [j for j in rest if _holds_text(data.cells[:, j], j)]
        serials = []
        if ids is None:
            ask = used is None and body.width > 1
            serials = [j for j in rest if j not in texts and _is_id(data, j, headings, ask)]
        if used is None:
            used = sorted({*rest} - {*texts, *serials})
        if not used:
            raise ValueError(f"no column holds numbers to work on; the columns are {names[:10]}")
        body = body.keep(0, summaries.rows_of_data(body, used, decimal, _ADVICE))
        shown = [names[j] if headings else "" for j in used]
        advice = _ADVICE
        if header is None and not headings and any(map(is_word, body.cells[0, used])):
            advice = f"; correct it or, if it is a heading, {HEADER_ADVICE}"
        values = read_numbers(body.take(columns=used), shown, decimal, advice)
        if ids is None:
            ids = _naming_columns(body, texts + serials)
        return Table(
            values,
            _labels(body, ids),
            [names[j] for j in used],
            sheet=body.sheet,
            other_sheets=list(body.other_sheets),
            encoding=body.encoding,
            has_header=headings is not None,
            id_columns=[names[j] for j in ids],
            unused_columns=[names[j] for j in _others(body, used, ids)],
            skipped_lines=list(body.skipped),
        )


def _others(body: Grid, *taken: list[int]) -> list[int]:
    return sorted(set(range(body.width)).difference(*taken))


def _select(wanted: Columns, names: list[str]) -> list[int]:
    """The indices of columns given by name or position, singly, in a list or with commas."""
    if not isinstance(wanted, str | int):
        return list(dict.fromkeys(j for each in wanted for j in _select(each, names)))
    text = str(wanted).strip()
    if isinstance(wanted, str) and text in names:
        return [names.index(text)]
    if wanted is False or text == "none":
        return []
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return [int(text) - 1]
    if "," in text:
        return _select(text.split(","), names)
    raise ValueError(f"there is no column {wanted!r}; give one of {names[:40]}, or its position")


def _holds_text(column: Cells, j: int) -> bool:
    """Any number marks a column of faulty numbers, except a whole one among the first's names."""
    if holds_numbers(column):
        return False
    cells = sample(filled(column))
    if j == 0:
        return not any(is_number(cell) and not cell.lstrip("-").isdecimal() for cell in cells)
    return not (any(map(is_number, cells)) or all(map(has_unit, cells)))


def _is_id(body: Grid, j: int, headings: list[str] | None, ask: bool) -> bool:
    """Whether a column of numbers names the rows; if that is open and `ask`, an error."""
    called_id = headings is not None and bool(ID_HEADING.fullmatch(headings[j]))
    if j > 0 and not called_id:
        return False
    column = [cell.removesuffix(".0") for cell in body.cells[:, j]]
    if j > 0:
        return all(map(str.isdecimal, column)) and len({*column}) == len(column)
    if headings and (headings[0].lower() in ("", "id") or {*headings[1:]} == {*body.cells[:, 0]}):
        return True
    if not all(map(str.isdecimal, column)):
        return called_id and not all(map(is_number, filter(None, column)))
    distinct = len({*column}) == len(column)
    if (called_id and distinct) or any(len(cell) > 1 and cell[0] == "0" for cell in column):
        return True
    # The first column of a matrix of distances may count up too, but it mirrors the first row.
    if [*body.cells[:, 0]] == [*body.cells[0]]:
        return False
    numbers = np.array(column, dtype=float)
    if not np.isfinite(numbers).all():
        return False
    steps, long = np.diff(numbers), len(column) >= _UNLIKELY_BY_CHANCE
    consecutive = len(column) > 2 and (steps == 1).all()
    if consecutive and long and numbers[0] <= 1:
        return body.width > 1
    shuffled = distinct and long and np.ptp(numbers) == len(column) - 1
    codes = distinct and len(column) > 2 and len({*map(len, column)}) == 1 and len(column[0]) >= 5
    rising = long and (steps > 0).all()
    if ask and (called_id or consecutive or shuffled or codes or rising):
        name = f" ({headings[0]!r})" if headings else ""
        raise ValueError(
            f"the first column{name} holds {', '.join(column[:3])}, …, which could be ids or "
            "measurements; pass id=1 (--id 1) for ids, or id='none' (--id none) for measurements"
        )
    return False


def _naming_columns(body: Grid, candidates: list[int]) -> list[int]:
    """One column that tells all rows apart or, failing that, all the candidates together."""
    for j in candidates:
        if len({*body.cells[:, j]} - {""}) == body.height:
            return [j]
    return sorted(candidates)


def _labels(body: Grid, ids: list[int]) -> list[str] | list[int]:
    if not ids:
        return list(range(1, body.height + 1))
    rows = zip(*(body.cells[:, j] for j in ids), strict=True)
    names = [str(" ".join(filter(None, parts))) for parts in rows]
    if "" in names:
        raise ValueError(
            f"{body.place(names.index(''), ids[0])} is empty, and a name is needed; "
            "fill it in, or number the rows with id='none' (--id none)"
        )
    return _tell_apart(names)


def _tell_apart(names: Iterable[str]) -> list[str]:
    """The names, with (2), (3), … after repeats."""
    distinct = list(names)
    taken = set(distinct)
    if len(taken) < len(distinct):
        seen: Counter[str] = Counter()
        for i, name in enumerate(distinct):
            seen[name] += 1
            if seen[name] > 1:
                while f"{name} ({seen[name]})" in taken:
                    seen[name] += 1
                distinct[i] = f"{name} ({seen[name]})"
    return distinct
