"""What a workbook holds beside its values, and workbooks that cannot be read."""

import zipfile

import pytest

from fuzzyrel.files import read_relation, read_table
from tests.files.workbooks import PANICKING, repacked, save_ods

CELLS = [["name", "x", "y"], ["a", 1.5, 4], ["b", 2.5, 9], ["c", 7, 5]]
VALUES = [row[1:] for row in CELLS[1:]]
FAR = b'<row r="1048576"><c r="XFD1048576" s="0"%s</row></sheetData>'


def with_formulas(results):
    def fill(sheet):
        for i, row in enumerate(CELLS):
            sheet.write_row(i, 0, row)
        sheet.write("D1", "z")
        for i, result in enumerate(results, 1):
            sheet.write_formula(i, 3, f"=C{i + 1}-4", None, result)

    return fill


@pytest.mark.parametrize("stored", [b"<v>0</v>", b"<v></v>", b"<v />", b""])
def test_formulas_that_were_never_calculated(workbook, stored):
    path = repacked(
        workbook(data=with_formulas([0, 0, 0])), {b"<v>0</v></c></row>": stored + b"</c></row>"}
    )
    for read in read_table, read_relation:
        with pytest.raises(ValueError, match=r"row 2, column 4 .* calculate it .* and save it"):
            read(path)
    assert read_table(path, columns="x,y").values.tolist() == VALUES
    with pytest.raises(ValueError, match="never calculated"):
        read_table(path, columns="x,z")


def test_formulas_that_were_calculated(workbook):
    assert read_table(workbook(data=with_formulas([0, 5, 1]))).values[:, 2].tolist() == [0, 5, 1]
    saved = repacked(workbook(data=with_formulas([0, 0, 0])), {b' fullCalcOnLoad="1"': b""})
    assert read_table(saved).values[:, 2].tolist() == [0, 0, 0]


def test_hidden_rows_and_columns_are_reported(workbook):
    def fill(sheet):
        for i, row in enumerate(CELLS):
            sheet.write_row(i + 2, 1, row)
        for row in 4, 40:
            sheet.set_row(row, options={"hidden": True})
        sheet.set_column("D:XFD", options={"hidden": True})

    table = read_table(workbook(data=fill))
    assert table.values.tolist() == VALUES
    assert [(note.split()[4], note.split(": ")[1]) for note in table.notes] == [
        ("rows,", "5"),
        ("columns,", "4"),
    ]


def ods_row(*cells, attributes=""):
    def cell(value):
        if isinstance(value, str) and value.startswith("<"):
            return value
        kind = "string" if isinstance(value, str) else "float"
        name = "string-value" if isinstance(value, str) else "value"
        return f'<table:table-cell office:value-type="{kind}" office:{name}="{value}"/>'

    return f"<table:table-row {attributes}>{''.join(map(cell, cells))}</table:table-row>"


def test_ods_has_merged_cells_hidden_rows_and_formulas_too(tmp_path):
    merged = (
        '<table:table-cell table:number-rows-spanned="2" table:number-columns-spanned="1" '
        'office:value-type="string" office:string-value="N"/>'
    )
    rows = (
        '<table:table-column table:number-columns-repeated="2"/>'
        '<table:table-column table:visibility="collapse"/>'
        + ods_row("<table:table-cell/>", attributes='table:number-rows-repeated="2"')
        + ods_row("land", "town", "x")
        + ods_row(merged, "a", 1)
        + ods_row("<table:covered-table-cell/>", "b", 5, attributes='table:visibility="filter"')
        + ods_row("S", "a", 2)
    )
    table = read_table(save_ods(tmp_path / "data.ods", rows))
    assert table.labels == ["N a", "N b", "S a"]
    assert [note.split(": ")[1] for note in table.notes] == ["5", "3"]
    rows += ods_row("S", "b", '<table:table-cell table:formula="of:=1+1"/>')
    with pytest.raises(ValueError, match=r"row 7, column 3 .* never calculated"):
        read_table(save_ods(tmp_path / "data.ods", rows))


@pytest.mark.parametrize(
    ("changes", "rename"),
    [
        ({b'ref="A1:C4"': b'ref="A1:XFD1048576"'}, str),
        *(
            ({b"</sheetData>": FAR % end}, str)
            for end in (b"/>", b"></c>", b"><v/></c>", b"><v></v></c>")
        ),
        ({}, lambda name: name.replace("/", "\\")),
        ({}, str.upper),
        ({b"workbook.xml": b"book.xml"}, lambda name: name.replace("workbook", "book")),
        ({b'"worksheets/': b'"/xl/worksheets/'}, str),
    ],
)
def test_workbooks_as_other_programs_write_them(workbook, changes, rename):
    assert read_table(repacked(workbook(data=CELLS), changes, rename)).values.tolist() == VALUES


def test_a_small_table_in_a_far_corner(workbook):
    def fill(sheet):
        sheet.write_column("XFD1048574", ["x", 1.5, "?"])

    with pytest.raises(ValueError, match="row 1048576, column 16384"):
        read_table(workbook(data=fill))


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"xl/workbook.bin": "", "_rels/.rels": ""}, "xlsb workbook.*save it as xlsx"),
        ({"table.csv": "x\n1"}, "zip archive.*unpack it"),
        (
            {
                "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
                "META-INF/manifest.xml": "<manifest:manifest><manifest:file-entry>"
                "<manifest:encryption-data></manifest:encryption-data>"
                "</manifest:file-entry></manifest:manifest>",
                "content.xml": bytes(range(256)),
            },
            "encrypted.*save a copy without",
        ),
    ],
)
def test_archives_that_are_not_read(tmp_path, members, message):
    with zipfile.ZipFile(tmp_path / "data.ods", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    with pytest.raises(ValueError, match=message):
        read_table(tmp_path / "data.ods")


@pytest.mark.parametrize("sign", [b"-", b""])
def test_a_duration_that_calamine_cannot_convert(workbook, sign):
    changes = PANICKING | {b"<v>1.5</v>": b"<v>%s1e300</v>" % sign}
    with pytest.raises(ValueError, match="not a readable"):
        read_table(repacked(workbook(data=CELLS), changes))
