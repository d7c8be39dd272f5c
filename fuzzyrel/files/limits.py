"""The largest table that is read, and a workbook's size measured before it is loaded."""

import re
import string
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

MAX_CELLS = 50_000_000
MAX_BYTES = 100 * MAX_CELLS

# The far corner that an xlsx sheet claims, and each of its cells that is not empty.
_XLSX_CORNER = re.compile(rb'dimension ref="\w+:([A-Z]+\d+)"')
_XLSX_CELL = re.compile(rb'[<:]c\s(?:[^>]*?\s)?r="([A-Z]+\d+)"[^>/]*>')
_DIGITS, _LETTERS = string.digits.encode(), string.ascii_uppercase.encode()
# A table, row or cell of an ods file: its kind, attributes and text.
_ODS_TAG = re.compile(
    rb"<table:(?:covered-)?table(-row|-cell|)(\s[^>]*)?/?>((?:[^<]+|<(?!/?table:))*)"
)
_ODS_REPEAT = re.compile(rb'-repeated\s*=\s*["\'](\d{1,20})')


def check_cells(height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise ValueError(
            f"the table spans {height:,} rows by {width:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells; delete any stray cells, or pass the data as an array"
        )


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"the table takes {size:,} bytes, and the limit is {MAX_BYTES:,}")


def check_xlsx(archive: ZipFile, sheet: str) -> None:
    """Refuse a sheet whose cells lie so far apart that the rectangle around them is too large."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    attributes = next(each.attrib for each in sheets if each.get("name") == sheet)
    link = next(value for key, value in attributes.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    height = width = 0
    for xml in _chunks(archive, str(PurePosixPath("/xl", target))[1:]):
        if found := _XLSX_CORNER.findall(xml) + _XLSX_CELL.findall(xml):
            names = b" ".join(found)
            letters, rows = (
                set(names.translate(None, other).split()) for other in (_DIGITS, _LETTERS)
            )
            height = max(height, *map(int, rows))
            width = max(width, *map(_column_number, letters))
            check_cells(height, width)


def check_ods(archive: ZipFile) -> None:
    """The same for every sheet of an ods file, where one tag can repeat a row or a cell."""
    row = column = height = width = copies = size = 0
    for xml in _chunks(archive, "content.xml"):
        for kind, attributes, text in _ODS_TAG.findall(xml):
            count = int(repeat[1]) if (repeat := _ODS_REPEAT.search(attributes)) else 1
            if not kind:
                row = height = width = 0
            elif kind == b"-row":
                row, column, copies = row + count, 0, count
            else:
                column += count
                if b"value" in attributes:
                    height, width = row, max(width, column)
                    check_cells(height, width)
                    size += copies * count * (len(attributes) + len(text))
                    check_bytes(size)


def _chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """The member's XML in pieces that end between tags."""
    with archive.open(member) as stream:
        rest = b""
        while block := stream.read(1 << 20):
            whole, end, rest = (rest + block).rpartition(b">")
            yield whole + end
            rest = rest[-4096:]  # no tag of interest is longer


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
