"""Reading a command's input file, with an account of what was read from it and what was not."""

import os
from argparse import Namespace
from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import NamedTuple

from fuzzyrel.cli.messages import worded
from fuzzyrel.cli.writing.text import listing, wrapped
from fuzzyrel.files.cells.grid import Grid
from fuzzyrel.files.cells.source import open_grid
from fuzzyrel.files.lookalikes import sign_of_matrix, sign_of_pairs
from fuzzyrel.files.relations import RelationFile, relation_in
from fuzzyrel.files.scaling import Scaling
from fuzzyrel.files.tables import table_in
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.display import counted, printable
from fuzzyrel.samples.table import Table

MOST_COLUMN_LINES = 3
STANDARD_ERROR = 2  # its file descriptor


class Account(NamedTuple):
    """What was read, as the opening of a report and as the `input` of its JSON."""

    text: str
    data: dict[str, object]


def load_table(options: Namespace, column_noun: str = "indicator") -> tuple[Table, Account]:
    """Read the file as a table. Without --input, it must plainly be one of samples."""
    inspect = None if options.input else partial(_require_no_pairs, options.command)
    reading = options.id, options.columns, options.header, options.decimal
    with _opened(options) as grid:
        table = table_in(grid, bool(options.transpose), *reading, inspect)
    if not options.input:
        _require_no_matrix(options.command, table)
    axis = "Rows" if options.transpose else "Columns"
    details = [
        listing("Named by", table.id_columns) if table.id_columns else "Named by: position, from 1",
        listing(f"{axis} used", table.columns, MOST_COLUMN_LINES)
        if table.has_header
        else listing(f"{axis} used (no header)", [name.split()[-1] for name in table.columns], 1),
    ]
    size = f"{counted(len(table), 'object')}, {counted(len(table.columns), column_noun)}"
    facts = {"objects": len(table), "id_columns": table.id_columns, "columns": table.columns}
    names = [*table.labels, *table.columns]
    return table, _account(options, table, names, size, details, facts)


def load_relation(options: Namespace) -> tuple[FuzzyRelation, Account]:
    """Read the file as a relation."""
    scaling = Scaling(bool(options.symmetric), options.directions, options.weights)
    with _opened(options) as grid:
        read = relation_in(grid, scaling, options.degree, options.header, options.decimal)
    relation = read.relation
    rows, columns = map(_from_one, (relation.rows, relation.columns))
    if (rows, columns) != (relation.rows, relation.columns):
        relation = FuzzyRelation(relation, rows=rows, columns=columns)
    size = (
        f"a relation on {counted(len(rows), 'object')}"
        if rows == columns
        else f"a relation of {counted(len(rows), 'row')} and {counted(len(columns), 'column')}"
    )
    if scaling.is_symmetric:
        size += ", each pair both ways"
    if options.directions:
        size += f" with the {options.directions} of its directions"
    if options.weights:
        size += f", weights scaled by {options.weights}"
    # A slip in one heading turns a relation on one set into one between two.
    axes = {} if rows == columns else {"Rows": rows, "Columns, which are another set": columns}
    details = [listing(head, names, 1) for head, names in axes.items()]
    facts = {"shape": relation.shape, "on_one_set": rows == columns}
    return relation, _account(options, read, rows + columns, size, details, facts)


def _require_no_pairs(command: str, headings: list[str] | None, body: Grid) -> None:
    """Refuse rows that look like a list of pairs, and name the options for each reading."""
    if sign := sign_of_pairs(headings, body):
        how = "" if command == "cluster" else "fuzzyrel cluster and "
        raise ValueError(
            f"{sign}; cluster its objects with {how}--input relation --symmetric, "
            "or its rows with --input samples"
        )


def _require_no_matrix(command: str, table: Table) -> None:
    """Refuse a table that looks like a matrix, and name the options for each reading."""
    if not (sign := sign_of_matrix(table)):
        return
    advice = (
        "say what it holds with --input relation (similarities), --input distances or "
        "--input samples"
    )
    if command != "cluster":
        advice = (
            f"{command} needs samples, so for similarities or distances use fuzzyrel cluster with "
            "--input relation or --input distances; if these are samples, add --input samples"
        )
    raise ValueError(f"the table {sign}; {advice}")


@contextmanager
def _opened(options: Namespace) -> Iterator[Grid]:
    """Open the file as `open_grid` does, with standard error silenced only while it is loaded."""
    with ExitStack() as stack:
        with _without_native_messages():
            grid = stack.enter_context(open_grid(options.file, options.sheet, options.encoding))
        yield grid


@contextmanager
def _without_native_messages() -> Iterator[None]:
    """Hide the trace that calamine's Rust code prints when it panics, before it raises an error."""
    with ExitStack() as undo:
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # There may be no such stream.
            saved = os.dup(STANDARD_ERROR)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, STANDARD_ERROR)
            os.dup2(nowhere.fileno(), STANDARD_ERROR)
        yield


def _from_one(labels: tuple[Hashable, ...]) -> tuple[Hashable, ...]:
    """Number objects that have no names from 1, as a spreadsheet does."""
    is_bare = labels == tuple(range(len(labels)))
    return tuple(str(i + 1) for i in range(len(labels))) if is_bare else labels


def _account(
    options: Namespace,
    read: Table | RelationFile,
    names: Sequence[object],
    size: str,
    details: list[str],
    facts: dict[str, object],
) -> Account:
    """Put together the account of a table or a relation.

    `names` are all of its labels. `size` and the lines in `details` describe it in the text, and
    `facts` describe it in JSON.
    """
    sheet = f", sheet {read.sheet}" if read.sheet else ""
    # Where names could come out garbled, the encoding is the first thing to doubt.
    is_plain = read.encoding is None or all(str(name).isascii() for name in names)
    encoding = "" if is_plain else f" as {read.encoding}"
    lines = [printable(f"Read {options.file}{sheet}{encoding}: {size}"), *details]
    left_out = {"Not used": read.unused_columns, "Other sheets (--sheet)": read.other_sheets}
    lines += [listing(head, names) for head, names in left_out.items() if names]
    lines += [f"Skipped line: {printable(line)}" for line in read.skipped_lines]
    notes = [f"{worded(note)}." for note in read.notes]
    lines += (wrapped(printable(note)) for note in notes)
    fields = "sheet", "other_sheets", "encoding", "unused_columns", "skipped_lines"
    data = {"file": str(options.file), **facts, **{name: getattr(read, name) for name in fields}}
    return Account("\n".join(lines), data | {"notes": notes})
