"""Reading a table of samples: which columns name the rows, and which hold the values."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from fuzzyrel.files.cells.grid import Grid
from fuzzyrel.files.cells.numbers import Floats, first_fault, is_missing, is_word, parse_numbers
from fuzzyrel.files.cells.source import open_grid
from fuzzyrel.files.structure import summaries, triangles
from fuzzyrel.files.structure.headers import HEADER_ADVICE, split_header
from fuzzyrel.files.structure.layout import trim
from fuzzyrel.files.structure.roles import Role, Rule, find_rules
from fuzzyrel.samples.table import Table

Columns = str | int | Sequence[str | int]

_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_MOST_ROWS_NAMED = 8
_NUMBERS_LEFT_OUT = (Role.ID, Role.TIME, Role.CLASS)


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

    Columns of text, of ids or of years name the rows; without any, rows are numbered from 1.
    Columns of class numbers and of dates are left out, and the table's `notes` say so. Every
    other cell must be a finite number. Time and memory are linear in the cells.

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
        return table_in(grid, transpose, id, columns, header, decimal)


def table_in(
    grid: Grid,
    transpose: bool,
    id: Columns | None,
    columns: Columns | None,
    header: bool | None,
    decimal: str | None,
    inspect: Callable[[list[str] | None, Grid], None] | None = None,
) -> Table:
    """The table of `read_table`. `inspect` may refuse its headings and rows beforehand."""
    if columns is None:
        grid.require_calculated()
    grid = trim(grid)
    headings, body = split_header(grid.transpose() if transpose else grid, header)
    if inspect:
        inspect(headings, body)
    names = column_names(headings, body.width)
    ids = None if id is None else select_columns(id, names)
    data = body.take(slice(summaries.rows_above_labelled(body)))
    rules = find_rules(data.cells, headings, bool(body.triangle))
    if columns is None:
        used = _value_columns(data, names, rules, ids)
    else:
        used = select_columns(columns, names)
    if not used:
        raise ValueError(f"no column holds numbers to work on; the columns are {names[:10]}")
    body = body.keep(0, summaries.rows_of_data(body, used, decimal))
    if ids is None:
        ids = _naming_columns(body, {j: rules[j].role for j in _others(body, used)})
    if grid.has_uncalculated:
        (grid.transpose() if transpose else grid).take(columns=used + ids).require_calculated()
    values = _values(body, used, names if headings else None, decimal, header is None)
    unused = _others(body, used, ids)
    left_out = [j for j in unused if rules[j].role in _NUMBERS_LEFT_OUT and columns is None]
    return Table(
        values,
        _labels(body, ids),
        [names[j] for j in used],
        sheet=body.sheet,
        other_sheets=list(body.other_sheets),
        encoding=body.encoding,
        has_header=headings is not None,
        id_columns=[names[j] for j in ids],
        unused_columns=[names[j] for j in unused],
        skipped_lines=list(body.skipped),
        notes=[
            *body.notes,
            *(
                f"The column {names[j]!r} holds {rules[j].meaning}, so it is no indicator; "
                f"to make it one, pass {_columns_option(sorted([*used, j]))}"
                for j in left_out
            ),
        ],
    )


def column_names(headings: list[str] | None, width: int) -> list[str]:
    """A distinct name for each column, which is its position if it has no heading."""
    return _tell_apart((headings and headings[j]) or f"column {j + 1}" for j in range(width))


def select_columns(wanted: Columns, names: list[str]) -> list[int]:
    """The indices of columns given by name, position or range, in a list or with commas."""
    if not isinstance(wanted, str | int):
        return list(dict.fromkeys(j for each in wanted for j in select_columns(each, names)))
    text = str(wanted).strip()
    if isinstance(wanted, str) and text in names:
        return [names.index(text)]
    if wanted is False or text == "none":
        return []
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return [int(text) - 1]
    if (ends := _RANGE.fullmatch(text)) and 1 <= int(ends[1]) <= int(ends[2]) <= len(names):
        return list(range(int(ends[1]) - 1, int(ends[2])))
    if "," in text:
        return select_columns(text.split(","), names)
    raise ValueError(f"there is no column {wanted!r}; give one of {names[:40]}, or its position")


def _columns_option(indices: list[int]) -> str:
    """The option that selects some columns, for Python and for the command line."""
    runs = np.split(np.add(indices, 1), np.flatnonzero(np.diff(indices) != 1) + 1)
    text = ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"columns='{text}' (--columns {text})"


def _value_columns(
    data: Grid, names: list[str], rules: list[Rule], ids: list[int] | None
) -> list[int]:
    """The columns of indicators, or a question about one whose role the file leaves open."""
    roles = {j: rules[j].role for j in _others(data, ids or [])}
    for j, role in roles.items():
        # Giving `id` answers the question about the first column, and "none" says that no
        # numbers name the rows.
        could_name = role is Role.ID or (role is Role.TIME and j == 0)
        if (role is Role.ID_OR_VALUE and ids is not None) or (could_name and ids == []):
            roles[j] = Role.VALUE
    used = [j for j in roles if roles[j] is Role.VALUE]
    doubtful = [j for j in roles if roles[j] in (Role.ID_OR_VALUE, Role.CODE_OR_VALUE)]
    if doubtful and len(used + doubtful) > 1:
        j = doubtful[0]
        advice = "id=1 (--id 1) for ids, or id='none' (--id none) for measurements"
        if roles[j] is Role.CODE_OR_VALUE:
            with_it = sorted(used + doubtful)
            without = used or doubtful[1:]
            advice = (
                f"{_columns_option(without)} to leave it out, "
                f"or {_columns_option(with_it)} for measurements"
            )
            if used and len(doubtful) > 1:
                advice += f" (this also goes for {', '.join(names[k] for k in doubtful[1:])})"
        name = f"column {j + 1}"
        name += f" ({names[j]!r})" * (names[j] != name)
        examples = ", ".join(list(dict.fromkeys(data.cells[:, j]))[:3])
        raise ValueError(
            f"{name} holds {examples}, …, which could be {rules[j].meaning} or measurements; "
            f"pass {advice}"
        )
    # Where classes or dates are the only numbers, as in a written partition, they are the values.
    left_out = [j for j in roles if roles[j] in (Role.CLASS, Role.TIME)]
    return used or doubtful or [j for j in left_out if j] or left_out


def _values(
    body: Grid, used: list[int], names: list[str] | None, decimal: str | None, may_be_header: bool
) -> Floats:
    """The numbers in some columns, or an error that gives a faulty cell and the ways out."""
    grid = triangles.with_diagonal(body.take(columns=used), 0)
    shown = [names[j] if names else "" for j in used]
    values = parse_numbers(grid, shown, decimal)
    if not (fault := first_fault(grid, shown, values)):
        is_square = body.triangle and grid.height == grid.width
        return triangles.mirrored(values) if is_square else values
    if may_be_header and not names and any(map(is_word, grid.cells[0])):
        raise ValueError(f"{fault}; correct it or, if it is a heading, {HEADER_ADVICE}")
    faulty = ~np.isfinite(values)
    advice = "correct it"
    if all(map(is_missing, grid.cells[faulty])):
        lines = grid.rows[faulty.any(axis=1)]
        listed = ", ".join(map(str, lines[:_MOST_ROWS_NAMED]))
        if len(lines) > _MOST_ROWS_NAMED:
            listed += f" and {len(lines) - _MOST_ROWS_NAMED:,} more"
        noun = ("column" if grid.transposed else "row") + "s" * (len(lines) > 1)
        advice = f"values are missing in {noun} {listed}: fill them in, or delete the {noun}"
    if sound := np.compress(~faulty.any(axis=0), used).tolist():
        advice += f", or keep to the complete columns with {_columns_option(sound)}"
    raise ValueError(f"{fault}; {advice}")


def _others(body: Grid, *taken: list[int]) -> list[int]:
    return sorted(set(range(body.width)).difference(*taken))


def _naming_columns(body: Grid, roles: dict[int, Role]) -> list[int]:
    """One column that tells all rows apart or, failing that, the names and ids together."""
    texts, serials, times, classes = (
        [j for j in roles if roles[j] is role]
        for role in (Role.NAME, Role.ID, Role.TIME, Role.CLASS)
    )
    for j in texts + serials + times + classes:
        if len({*body.cells[:, j]} - {""}) == body.height:
            return [j]
    names = sorted(texts + serials)
    if times:  # Dates join the names only if that tells the rows apart.
        dated = sorted(names + times)
        alone, joined = (len({*map(tuple, body.cells[:, each])}) for each in (names, dated))
        return dated if alone < joined == body.height else names
    return names


def _labels(body: Grid, ids: list[int]) -> list[str] | list[int]:
    if not ids:
        return list(range(1, body.height + 1))
    parts = body.cells[:, ids[0]] if len(ids) == 1 else map(_joined, body.cells[:, ids].tolist())
    names = list(map(str, parts))
    if "" in names:
        raise ValueError(
            f"{body.place(names.index(''), ids[0])} is empty, and a name is needed; "
            "fill it in, or number the rows with id='none' (--id none)"
        )
    return _tell_apart(names)


def _joined(parts: list[str]) -> str:
    return " ".join(filter(None, parts))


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
