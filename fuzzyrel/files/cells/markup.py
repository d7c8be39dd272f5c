"""What the XML of an xlsx or ods workbook says about a sheet, beyond the values of its cells.

Calamine reads the values. It allocates the whole rectangle around them, so the size of that
rectangle is checked here first. The same pass finds what calamine does not report: hidden rows
and columns, formulas without a result, and the merged cells of an ods file.

The pass searches pieces of the XML with regular expressions, so it builds no object for each cell
and holds little of a large sheet in memory.
"""

import posixpath
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

from fuzzyrel.files.cells import limits
from fuzzyrel.files.cells.grid import NO_RESULT
from fuzzyrel.tuning import files as tuning

Place = tuple[int, int]  # a row and a column, counted from 0 as calamine counts them

_DIGITS, _LETTERS = string.digits.encode(), string.ascii_uppercase.encode()
_ATTRIBUTE = re.compile(rb"""(?<![\w-])([\w-]++)\s*=\s*["']([^"']*)""")
# The name, such as B7, of a cell that has contents. One that has only a style has none.
_XLSX_CELL = re.compile(
    rb"""[<:]c\s(?:[^>]*?\s)?r=["']([A-Z]+\d+)["'][^>/]*>(?!\s*</|<v ?/></|<v></v>)"""
)
# The attributes of a cell with a formula, and the result that is stored with it.
_XLSX_FORMULA = re.compile(
    rb"[<:]c(\s[^>/]*|)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_XLSX_HIDDEN = re.compile(rb"""[<:](row|col)(\s[^>]*?\bhidden=["'](?:1|true)[^>]*)""")
# A table, column, row or cell of an ods file: its kind, attributes and text.
_ODS_TAG = re.compile(
    rb"<table:(?:covered-)?table(-row|-column|-cell|)(\s[^>]*)?/?>((?:[^<]+|<(?!/?table:))*)"
)
_ODS_COUNT = rb"""\s*=\s*["'](\d{1,20})"""
_ODS_REPEAT, _ODS_ROWS, _ODS_COLUMNS = (
    re.compile(name + _ODS_COUNT) for name in (b"-repeated", b"rows-spanned", b"columns-spanned")
)
_ODS_HIDDEN = re.compile(rb"""visibility\s*=\s*["'](collapse|filter)""")


@dataclass
class Markup:
    """The findings for one sheet. Hidden rows and columns are spans of their numbers, from 1."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    uncalculated: list[Place] = field(default_factory=list)
    merged: list[tuple[Place, Place]] | None = None  # None where calamine knows them


class Package:
    """The zip archive of a workbook. Opening it refuses what calamine must not be given."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with ZipFile(path) as archive:
            limits.check_bytes(sum(member.file_size for member in archive.infolist()))
            self._parts = {_part_key(name): name for name in archive.namelist()}
        self._ods_sheets: list[Markup] | None = None
        if "xl/workbook.bin" in self._parts:
            raise ValueError("this is a binary xlsb workbook, which is not read; save it as xlsx")
        if "content.xml" in self._parts:
            # Calamine loads every sheet of an ods file as it opens it, or finds it encrypted.
            self._ods_sheets = _scan_ods(self._chunks("content.xml", b"cell>"))
        elif not any(key.endswith(".rels") for key in self._parts):
            raise ValueError("this is a zip archive and no workbook; unpack it, and name its table")

    def markup(self, name: str, index: int) -> Markup:
        """Return the findings for the sheet of this name and position. Refuse one too large."""
        if self._ods_sheets is not None:
            return self._ods_sheets[index]
        book_part = self._linked_part("", "Type", "/officeDocument")
        book = self._tree(book_part)
        sheet = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == name)
        link = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
        # A program that cannot calculate asks for this, and may store 0 for every formula.
        is_stale = any(
            each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")
        )
        return _scan_xlsx(self._chunks(self._linked_part(book_part, "Id", link), b"c>"), is_stale)

    def _linked_part(self, source: str, attribute: str, value: str) -> str:
        """Return the part that `source` links to, by the link whose attribute is `value`.

        A value that starts with "/" need only match the end of the attribute.
        """
        folder, name = posixpath.split(source)
        for link in self._tree(posixpath.join(folder, "_rels", f"{name}.rels")):
            found = link.get(attribute, "")
            if found == value or (value.startswith("/") and found.endswith(value)):
                target = link.attrib["Target"].replace("\\", "/")
                return _part_key(posixpath.join(folder, target))
        raise LookupError("a part is missing")

    def _tree(self, part: str) -> ElementTree.Element:
        with ZipFile(self._path) as archive:
            return ElementTree.fromstring(archive.read(self._parts[part]))

    def _chunks(self, part: str, cell_end: bytes) -> Iterator[bytes]:
        """Yield a part's XML in pieces that end after a cell or, without one, after any tag."""
        with ZipFile(self._path) as archive, archive.open(self._parts[part]) as stream:
            rest = b""
            while block := stream.read(tuning.XML_CHUNK_BYTES):
                xml = rest[-tuning.XML_CHUNK_BYTES :] + block
                whole, end, rest = xml.rpartition(cell_end if cell_end in xml else b">")
                yield whole + end
            yield rest


def _part_key(name: str) -> str:
    """Normalise the name of a part, since case is ignored and some programs write backslashes."""
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/").lower()


def _scan_xlsx(chunks: Iterator[bytes], is_stale: bool) -> Markup:
    """Return the findings for one sheet of an xlsx file.

    `is_stale` says that the workbook asks to be recalculated. A column in which every formula
    stores 0 then counts as never calculated.
    """
    markup = Markup()
    rows: list[int] = []  # the least and the greatest so far
    columns: set[int] = set()
    zeros: defaultdict[int, list[Place]] = defaultdict(list)  # formulas that store 0, by column
    calculated: set[int] = set()  # columns in which some formula stores anything else
    for xml in chunks:
        if names := b" ".join(_XLSX_CELL.findall(xml)):
            rows += map(int, set(names.translate(None, _LETTERS).split()))
            rows = [min(rows), max(rows)]
            columns.update(map(_column_number, set(names.translate(None, _DIGITS).split())))
            limits.check_cells(rows[1] - rows[0] + 1, max(columns) - min(columns) + 1)
        for kind, tag in _XLSX_HIDDEN.findall(xml) if b"hidden" in xml else ():
            attributes = dict(_ATTRIBUTE.findall(tag))
            ends = (b"r", b"r") if kind == b"row" else (b"min", b"max")
            first, last = (_count(attributes.get(end, b"")) for end in ends)
            spans = markup.hidden_rows if kind == b"row" else markup.hidden_columns
            spans.append(range(first, last + 1))
        for tag, result in _XLSX_FORMULA.findall(xml) if b"<f" in xml or b":f" in xml else ():
            attributes = dict(_ATTRIBUTE.findall(tag))
            # An empty text is a result too.
            lacks_result = not result and attributes.get(b"t") != b"str"
            if not (place := _place(attributes.get(b"r", b""))):
                if lacks_result:
                    raise ValueError(f"the sheet holds {NO_RESULT}")
            elif lacks_result:
                markup.uncalculated.append(place)
            elif is_stale and result == b"0":
                zeros[place[1]].append(place)
            else:
                calculated.add(place[1])
    markup.uncalculated += (place for j in zeros.keys() - calculated for place in zeros[j])
    return markup


def _scan_ods(chunks: Iterator[bytes]) -> list[Markup]:
    """Return the findings for every sheet of an ods file.

    Tags carry no addresses, and one tag can repeat a row or a cell any number of times, so the scan
    counts its way through the sheet. `row` and `column` count the rows and the cells so far, and
    `copies` is how often the present row is repeated. `size` estimates the bytes of all cells once
    the repeats are written out.
    """
    sheets: list[Markup] = []
    markup, merged = Markup(), list[tuple[Place, Place]]()
    row = column = declared_columns = copies = size = 0
    # The edges of the cells that hold something. `top` is 0 until there is such a cell.
    top = left = right = 0
    for xml in chunks:
        for kind, attributes, text in _ODS_TAG.findall(xml):
            count = _ods_count(_ODS_REPEAT, attributes)
            if kind == b"-cell":
                place = row - copies, column
                column += count
                if b"value" in attributes or b":formula" in attributes:
                    left = min(left, place[1]) if top else place[1]
                    top = top or place[0] + 1
                    right = max(right, column)
                    limits.check_cells(row - top + 1, right - left)
                    size += copies * count * (len(attributes) + len(text))
                    limits.check_bytes(size)
                    if b"value" not in attributes and not text.strip().startswith(b"<text:"):
                        markup.uncalculated.append(place)
                if b"-spanned" in attributes:
                    height, width = (_ods_count(n, attributes) for n in (_ODS_ROWS, _ODS_COLUMNS))
                    merged.append((place, (place[0] + height - 1, place[1] + width - 1)))
            elif kind == b"-row":
                row, column, copies = row + count, 0, count
                if _ODS_HIDDEN.search(attributes):
                    markup.hidden_rows.append(range(row - count + 1, row + 1))
            elif kind == b"-column":
                first, declared_columns = declared_columns + 1, declared_columns + count
                if _ODS_HIDDEN.search(attributes):
                    markup.hidden_columns.append(range(first, first + count))
            else:  # A new sheet begins.
                row = declared_columns = top = right = 0
                merged = []
                markup = Markup(merged=merged)
                sheets.append(markup)
    return sheets


def _ods_count(pattern: re.Pattern[bytes], attributes: bytes) -> int:
    """Return the count of repeats or of spanned cells in a tag, which is 1 unless it is given."""
    return int(found[1]) if (found := pattern.search(attributes)) else 1


def _count(digits: bytes) -> int:
    """Return the number in an attribute, or 0 if it is missing or damaged."""
    return int(digits[:20]) if digits.isdigit() else 0


def _place(name: bytes) -> Place | None:
    """Return the place of the cell with a name such as B7, or None if the name is damaged."""
    letters = name.rstrip(_DIGITS)
    if not (letters.isupper() and letters.isalpha() and (row := _count(name[len(letters) :]))):
        return None
    return row - 1, _column_number(letters) - 1


def _column_number(letters: bytes) -> int:
    """Return the number of a column from its letters: A is 1, and AA is 27."""
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
