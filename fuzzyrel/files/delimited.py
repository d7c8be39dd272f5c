"""The cells of CSV, TSV and space-separated text."""

import csv
import io
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import chardet
import numpy as np

from fuzzyrel.files import limits
from fuzzyrel.files.grid import Grid
from fuzzyrel.files.numbers import is_number

SEPARATORS = "\t;|,；，"  # in order of preference: a comma may also be a decimal mark
_SAMPLE_LINES = 100
_SAMPLE_CELLS = 20
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\s*')  # a first line that Excel understands
# Neither pattern goes back over a run, which on a long line would take quadratic time.
_SPACED_NUMBERS = re.compile(
    r" *(?>([^\s,;|]+ +(?=\S+ +\S))*)[-+]?\d+([.,]\d+)?( +[-+]?\d+([.,]\d+)?)+\s*"
)
_FORMULA_GUARD = re.compile(r"'(?<!'')'*[-+=@]")


def read_delimited(data: bytes, encoding: str | None) -> Grid:
    """Decode the text, find its separator and split it."""
    encoding = encoding or _detect_encoding(data)
    try:
        text = data.decode(encoding).removeprefix("\ufeff").replace("\0", "").rstrip("\x1a")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"the text cannot be read as {encoding} ({error}); name its encoding (--encoding)"
        ) from None
    line_count = max(map(text.count, "\r\n"))
    guarded = "'" in text and bool(_FORMULA_GUARD.search(text))
    # A StringIO would take four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline=None)
    del text
    head = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    lines.seek(0)
    declared = _DECLARED_SEPARATOR.fullmatch(lines.readline())
    separator = declared[1] if declared else _find_separator(head)
    limits.check_cells(line_count, min(map(len, _sample(head, separator)), default=0))
    if not declared:
        lines.seek(0)

    flat: list[str] = []  # one list, because millions of small ones keep the collector busy
    widths, numbers = array("q"), array("q")
    try:
        for number, row in enumerate(_split(lines, separator), 2 if declared else 1):
            if row:
                flat.extend(map(str.strip, row))
                widths.append(len(row))
                numbers.append(number)
    except csv.Error as error:
        raise ValueError(
            f"the row after row {numbers[-1] if numbers else 0} cannot be split ({error}); "
            "look for a quotation mark that is not closed"
        ) from None
    if guarded:
        flat = [cell[1:] if _FORMULA_GUARD.match(cell) else cell for cell in flat]
    width = max(widths, default=0)
    limits.check_cells(len(widths), width)
    cells = np.full((len(widths), width), "", dtype=object)
    cells[np.arange(width) < np.array(widths)[:, None]] = np.array(flat, dtype=object)
    return Grid(cells, np.array(numbers), np.arange(width) + 1, separator, encoding).compact()


def guard_formula(text: str) -> str:
    """Text with an apostrophe in front if a spreadsheet would run it; reading takes that off."""
    return f"'{text}" if text.lstrip("'").startswith(("-", "+", "=", "@")) else text


def _detect_encoding(data: bytes) -> str:
    encoding = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
    )["encoding"]
    if encoding is None:
        raise ValueError("this is neither text nor an xlsx, xls or ods workbook")
    return encoding


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.strip().replace("\t", " ").replace("\u3000", " ") for line in lines)
    else:  # a space after the last closing quote is harmless, but strict mode would refuse it
        lines = (line.rstrip(" \n") + "\n" if line[-2:-1] == " " else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _sample(head: list[str], separator: str) -> list[list[str]]:
    """The later half of the first rows, where titles are over."""
    rows: list[list[str]] = []
    with suppress(csv.Error):  # a wrong separator, or the head ends inside quotes
        rows.extend(_split(head, separator))
    return rows[len(rows) // 2 :]


def _find_separator(head: list[str]) -> str:
    """The separator that splits most rows, and of several the one that lays bare most numbers."""
    if head and all(_SPACED_NUMBERS.fullmatch(line) for line in head[len(head) // 2 :]):
        return " "
    for candidates in (SEPARATORS, " "):
        scores = {}
        for separator in candidates:
            rows = _sample(head, separator)
            widths = Counter(len(row) for row in rows if len(row) > 1)
            if rows and 2 * widths.total() >= len(rows):
                numbers = sum(is_number(cell) for row in rows for cell in row[-_SAMPLE_CELLS:])
                scores[separator] = (numbers, max(widths.values()))
        if scores:
            return max(scores, key=scores.__getitem__)
    return ","
