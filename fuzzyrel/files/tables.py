"""Reading a table of samples: which columns name the rows, and which hold the values."""

import os
from collections.abc import Callable

import numpy as np

from fuzzyrel.files.cells.grid import Grid
from fuzzyrel.files.cells.numbers import Floats, first_fault, is_missing, is_word, parse_numbers
from fuzzyrel.files.cells.source import open_grid
from fuzzyrel.files.columns import (
    Columns,
    column_names,
    columns_keyword,
    select_columns,
    tell_apart,
)
from fuzzyrel.files.structure import summaries, triangles
from fuzzyrel.files.structure.headers import HEADER_ADVICE, split_header
from fuzzyrel.files.structure.layout import trim
from fuzzyrel.files.structure.roles import Role, Rule, find_rules
from fuzzyrel.relation.labels import abridged
from fuzzyrel.remedies import Keyword, Message
from fuzzyrel.samples.table import Table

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
    other cell must be a finite number.

    `sheet`, `id` and `columns` take names, or positions from 1; `id="none"` numbers the rows.
    `transpose` reads objects from columns. `encoding`, `header` and `decimal` ("." or ",")
    are found from the file, and the error asks for one where the file leaves it open.

    Parameters
    ----------
    path : str or path
        The file. Its content decides the format, and its suffix does not.
    sheet : str or int, optional
        A sheet's name, or its number from 1. The default is the first visible one with a table.
    encoding : str, optional
        The encoding of a text file, such as "gbk". By default, it is found from the words.
    transpose : bool, default False
        Whether the objects are the columns of the file.
    id : str, int or sequence of them, optional
        The columns that name the rows, or "none". The default is the first column of names, ids or
        dates that tells all rows apart, or else such columns together.
    columns : str, int or sequence of them, optional
        The columns of values. Like `id`, it takes names, positions and ranges such as "2-5", in a
        list or in one string with commas. The default is every column of indicators.
    header : bool, optional
        Whether the first row names the columns. By default, it does if it has words or years above
        numbers.
    decimal : {".", ","}, optional
        The decimal mark. By default, it is found from the numbers and the separator.

    Returns
    -------
    Table
        The values with their labels, and an account of all in the file that was left unread.

    Raises
    ------
    ValueError
        If a cell is faulty or the file is ambiguous. The message gives the place and the way out.

    Notes
    -----
    Time and memory are linear in the cells.

    Examples
    --------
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
    """Return the table in a grid, with the options of `read_table`.

    `inspect` is called with the headings and the rows before any column is judged. It may raise an
    error, which then comes before any question about a column.
    """
    if columns is None:
        grid.require_calculated()
    grid = trim(grid)
    headings, body = split_header(grid.transpose() if transpose else grid, header)
    if inspect:
        inspect(headings, body)
    names = column_names(headings, body.width)
    ids = None if id is None else select_columns(id, names)
    # A last row that is called Total must not turn a column of ids into one of text.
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
                Message(
                    f"The column {names[j]!r} holds {rules[j].meaning}, so it is no indicator; "
                    "to make it one, pass ",
                    columns_keyword(sorted([*used, j])),
                )
                for j in left_out
            ),
        ],
    )


def _value_columns(
    data: Grid, names: list[str], rules: list[Rule], ids: list[int] | None
) -> list[int]:
    """Return the columns of indicators, or ask about one whose role the file leaves open."""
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
        raise ValueError(_question(data, names, rules[doubtful[0]], used, doubtful))
    # Where classes or dates are the only numbers, as in a written partition, they are the values.
    left_out = [j for j in roles if roles[j] in (Role.CLASS, Role.TIME)]
    return used or doubtful or [j for j in left_out if j] or left_out


def _question(
    data: Grid, names: list[str], rule: Rule, used: list[int], doubtful: list[int]
) -> Message:
    """Ask what the first doubtful column holds, and give the option for each answer."""
    j, *also = doubtful
    if rule.role is Role.ID_OR_VALUE:
        advice = Message(
            Keyword("id", 1), " for ids, or ", Keyword("id", "none"), " for measurements"
        )
    else:
        without, with_it = map(columns_keyword, (used or also, sorted(used + doubtful)))
        advice = Message(without, " to leave it out, or ", with_it, " for measurements")
        if used and also:
            advice = Message(advice, f" (this also goes for {', '.join(names[k] for k in also)})")
    column = f"column {j + 1}"
    if names[j] != column:
        column += f" ({names[j]!r})"
    examples = ", ".join(list(dict.fromkeys(data.cells[:, j]))[:3])
    doubt = f"{column} holds {examples}, …, which could be {rule.meaning} or measurements"
    return Message(doubt, "; pass ", advice)


def _values(
    body: Grid, used: list[int], names: list[str] | None, decimal: str | None, may_be_header: bool
) -> Floats:
    """Return the numbers in some columns, or raise an error with a faulty cell and the ways out.

    `may_be_header` says that the user did not rule a header out, so a word in the first row could
    be a heading.
    """
    grid = triangles.with_diagonal(body.take(columns=used), 0)
    shown = [names[j] if names else "" for j in used]
    values = parse_numbers(grid, shown, decimal)
    if not (fault := first_fault(grid, shown, values)):
        is_square = body.triangle and grid.height == grid.width
        return triangles.mirrored(values) if is_square else values
    if may_be_header and not names and any(map(is_word, grid.cells[0])):
        raise ValueError(Message(fault, "; correct it or, if it is a heading, ", HEADER_ADVICE))
    faulty = ~np.isfinite(values)
    advice = "correct it"
    if all(map(is_missing, grid.cells[faulty])):
        lines = grid.rows[faulty.any(axis=1)]
        listed = abridged(lines, _MOST_ROWS_NAMED)
        noun = ("column" if grid.transposed else "row") + ("s" if len(lines) > 1 else "")
        advice = f"values are missing in {noun} {listed}: fill them in, or delete the {noun}"
    if complete := np.compress(~faulty.any(axis=0), used).tolist():
        advice = Message(
            advice, ", or keep to the complete columns with ", columns_keyword(complete)
        )
    raise ValueError(Message(fault, "; ", advice))


def _others(body: Grid, *taken: list[int]) -> list[int]:
    """Return the columns that are in none of the given lists."""
    return sorted(set(range(body.width)).difference(*taken))


def _naming_columns(body: Grid, roles: dict[int, Role]) -> list[int]:
    """Return one column that tells all rows apart or, failing that, the names and ids together."""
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
    """Return a distinct label for each row from the columns `ids`, or else its number from 1."""
    if not ids:
        return list(range(1, body.height + 1))
    parts = body.cells[:, ids[0]] if len(ids) == 1 else map(_joined, body.cells[:, ids].tolist())
    names = list(map(str, parts))
    if "" in names:
        raise ValueError(
            Message(
                f"{body.place(names.index(''), ids[0])} is empty, and a name is needed; "
                "fill it in, or number the rows with ",
                Keyword("id", "none"),
            )
        )
    return tell_apart(names)


def _joined(parts: list[str]) -> str:
    return " ".join(filter(None, parts))
