import re
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from fuzzyrel.files import read_table
from fuzzyrel.files.cells import limits
from fuzzyrel.samples.table import Table
from tests import shared
from tests.files.workbooks import save_ods

NAMES = ["Ann", "Bo", "Cy"]
VALUES = [[1234.5, 0.07], [-2, 0.5], [3.25, 1]]
ROWS = "Ann,1234.5,0.07\nBo,-2,0.5\nCy,3.25,1\n"
CLEAN = "name,x,y\n" + ROWS
CELLS = [["name", "x", "y"], *([name, *row] for name, row in zip(NAMES, VALUES, strict=True))]

SAVED = {
    "clean": CLEAN,
    "no header": ROWS,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned": CLEAN.replace(",", "   "),
    "aligned with decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "no corner": "x y\n" + ROWS.replace(",", " "),
    "empty corner": ",x,y\n" + ROWS,
    "declared separator": "sep=:\n" + CLEAN.replace(",", ":"),
    "german": "name;x;y\nAnn;1.234,5;7 %\nBo;-2;50 %\nCy;3,25;100 %",
    "french": "name;x;y\nAnn;1\u202f234,5 €;0,07\nBo;−2 €;0,5\nCy;3,25 €;1",
    "accounting": 'name,x,y\nAnn,"$1,234.50",7%\nBo,($2),50%\nCy,$3.25,100%',
    "title": "Survey of 2020\n" + CLEAN,
    "title with commas": "Survey, spring, north, final\n\n" + CLEAN,
    "title and no header": "Survey\n" + ROWS,
    "export details": "Exported on,2020\n" + CLEAN,
    "blank rows and columns": "\n,,,\n,name,,x,y,\n,Ann,,1234.5,0.07,\n\n,Bo,,-2,0.5\n,Cy,,3.25,1",
    "empty named column": "name,x,y,remarks\n" + ROWS,
    "units": "name,x,y\n,kg,-\n" + ROWS,
    "years": "land,2019,2020\n" + ROWS,
    "totals": CLEAN + "Total,1235.75,1.57\n",
    "means": CLEAN + "Mean,411.92,0.52\n",
    "footnote": CLEAN + "Source: a survey\n",
    "serial numbers": "No.,name,x,y\n1,Ann,1234.5,0.07\n2,Bo,-2,0.5\n3,Cy,3.25,1",
    "serial numbers with points": "No.,name,x,y\n1.0,Ann,1234.5,.07\n2.0,Bo,-2,.5\n3.0,Cy,3.25,1",
    "names last": "x,y,name\n1234.5,0.07,Ann\n-2,0.5,Bo\n3.25,1,Cy",
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(text_file, form):
    table = read_table(text_file(SAVED[form]))
    assert (table.labels, table.values.tolist()) == (NAMES, VALUES)


@pytest.mark.parametrize(
    ("encoding", "heading", "names"),
    [
        ("gbk", "城市", ["北京", "上海", "广州"]),
        ("big5", "縣市", ["台北市", "高雄市", "花蓮縣"]),
        ("utf-16", "name", ["Zoë", "北京", "Иван"]),
        ("cp1252", "ville", ["Genève", "Besançon", "Orléans"]),
        ("cp1252", "Stadt", ["München", "Köln", "Gießen"]),
        ("cp1252", "ciudad", ["A Coruña", "Málaga", "León"]),
    ],
)
def test_encodings(text_file, encoding, heading, names):
    text = f"{heading},x\n" + "".join(f"{name},0.5\n" for name in names)
    assert read_table(text_file(text, encoding)).labels == names


def test_the_encoding_is_judged_on_the_whole_file(text_file):
    text = "name,x\n" + f"{'a' * 1000},0.5\n" * 300 + "Zoë,1"
    assert read_table(text_file(text)).labels[-1] == "Zoë"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("-2", ""), "row 3, column 2 ('x') is empty"),
        (CLEAN.replace("-2", "about 2"), "row 3, column 2 ('x') holds 'about 2'"),
        (CLEAN.replace("-2", "inf"), "holds 'inf'"),
        (CLEAN.replace("-2", "1e999"), "holds '1e999'"),
        (CLEAN.replace("-2", "1_0"), "holds '1_0'"),
        (CLEAN.replace("-2", "10²"), "holds '10²'"),
        (CLEAN.replace("-2", '"2,5"'), "decimal mark is not that of its column"),
        (CLEAN.replace("-2", "2,5"), "row 3 has 4 cells where the others have 3"),
        (CLEAN.replace("Bo", '"Bo'), "quotation mark"),
        (CLEAN.replace("Bo", ""), "row 3, column 1 is empty, and a name is needed"),
        (CLEAN.replace("1234.5,0.07", "n/a,n/a"), "row 2, column 2 ('x') holds 'n/a'"),
        (CLEAN.replace("1234.5,0.07", "lost,lost"), "row 2, column 2 ('x') holds 'lost'"),
        (CLEAN + "Di,,\n", "row 5, column 2 ('x') is empty"),
        (ROWS.replace("0.07", "oops"), "row 1, column 3 holds 'oops'"),
        (ROWS.replace(",0.07", ""), "row 1, column 3 is empty"),
        (ROWS.replace("Ann", ""), "row 1, column 1 is empty"),
        ("name,x,y\na,1,low\nb,2,low\nc,4,3", "row 2, column 3 ('y') holds 'low'"),
        ("name,x,y\na,1,5 kg\nb,2,6 kg", "holds '5 kg'"),
        ("name;x\na;1.234\nb;2.500", "decimals or thousands"),
        ("name\tx\na\t1,234\nb\t2,500", "decimals or thousands"),
        ("x\n1,5\n2,25\n7,5", "row 1 has 1 headings"),
        ("town,x\na,1,5\nb,2,25", "decimal commas"),
        ("x,y\nlow,1\nlow,3\n3.5,1", "row 2, column 1 ('x') holds 'low'"),
        ("n,x\n21,5\n22,3\n23,8", "id=1"),
        ("nm,400,410,420\na,.1,.2,.3\nb,.3,.2,.5", "header=True"),
        ("name,x,y\n", "no rows of data"),
        ("name,kind\na,b\nc,d", "no column holds numbers"),
        ("\n,,\n", "nothing to read"),
        ("", "nothing to read"),
    ],
)
def test_bad_input_is_named_and_placed(text_file, text, message):
    with pytest.raises(ValueError, match=r"data\.csv: .*" + re.escape(message)):
        read_table(text_file(text))


def test_other_columns_or_an_option_settle_the_decimal_mark(text_file):
    assert read_table(text_file("x;y\n1.234;0,5\n7;2")).values[0, 0] == 1234
    assert read_table(text_file("x;y\n1.234;0.5\n7;2")).values[0, 0] == 1.234
    assert read_table(text_file("x;y\n1.234;5\n7;2"), decimal=",").values[0, 0] == 1234


def test_serial_numbers_are_never_values(text_file):
    table = read_table(text_file("".join(f"{i},{i % 3}.5\n" for i in range(1, 8))))
    assert (table.labels[:2], table.columns) == (["1", "2"], ["column 2"])


def test_id_settles_a_doubtful_first_column(text_file):
    path = text_file("year,x\n2001,5\n2002,3\n2003,8")
    assert read_table(path, id="year").labels == ["2001", "2002", "2003"]
    assert read_table(path, id="none").columns == ["year", "x"]


def test_columns_by_name_or_position(text_file):
    table = read_table(text_file(CLEAN.replace("-2", "?")), columns="3")
    assert (table.columns, table.id_columns, table.unused_columns) == (["y"], ["name"], ["x"])
    assert read_table(text_file(CLEAN), columns="y,x").values[1].tolist() == [0.5, -2]
    with pytest.raises(ValueError, match="no column 'z'"):
        read_table(text_file(CLEAN), columns=["z"])


def test_repeated_names_are_told_apart(text_file):
    table = read_table(text_file("name,x\na,1\na,2\na (2),5"))
    assert table.labels == ["a", "a (3)", "a (2)"]


def test_a_row_called_total_stays_unless_it_sums(text_file):
    assert read_table(text_file(CLEAN + "Total,8,9")).labels[-1] == "Total"
    assert read_table(text_file(SAVED["totals"])).skipped_lines == ["Total 1235.75 1.57"]


def test_transpose_keeps_the_places_of_the_file(text_file):
    text = "Title\nname,Ann,Bo,Cy\nx,1234.5,-2,3.25\ny,0.07,0.5,1"
    table = read_table(text_file(text), transpose=True)
    assert (table.labels, table.values.tolist(), table.skipped_lines) == (NAMES, VALUES, ["Title"])
    with pytest.raises(ValueError, match=re.escape("row 3 ('x'), column 4 holds '?'")):
        read_table(text_file(text.replace("3.25", "?")), transpose=True)


def test_sheets(workbook):
    path = workbook(notes=[["Read me"]], first=CELLS, second=[["z"], [1.5], [7]])
    table = read_table(path)
    assert table.values.tolist() == VALUES
    assert (table.sheet, table.other_sheets) == ("first", ["notes", "second"])
    assert read_table(path, sheet="second").columns == read_table(path, sheet=3).columns == ["z"]
    with pytest.raises(ValueError, match=r"no sheet 'third'.*second"):
        read_table(path, sheet="third")


def test_stored_numbers_beside_numbers_stored_as_text(workbook):
    table = read_table(workbook(data=[["name", "x"], ["a", 1.234], ["b", "2,5"]]))
    assert table.values.tolist() == [[1.234], [2.5]]


def test_a_name_merged_over_rows_belongs_to_each(workbook):
    def fill(sheet):
        sheet.write_row("B2", ["land", "town", "x"])
        sheet.merge_range("B3:B4", "N")
        sheet.write("B5", "S")
        sheet.write_column("C3", ["a", "b", "a"])
        sheet.write_column("D3", [1, 5, 2])

    assert read_table(workbook(data=fill)).labels == ["N a", "N b", "S a"]


def test_a_formula_error_is_quoted(workbook):
    def fill(sheet):
        sheet.write_column("B2", ["x", 1.5, 2.5])
        sheet.write_formula("B5", "=1/0", None, "#DIV/0!")

    with pytest.raises(ValueError, match=r"row 5, column 2 .*#DIV/0!"):
        read_table(workbook(data=fill))


def test_a_broken_workbook(workbook):
    path = workbook(data=CELLS)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="not a readable"):
        read_table(path)


def ods_rows(height, width, value='office:value-type="float" office:value="0.5"'):
    return (
        f'<table:table-row table:number-rows-repeated="{height}">'
        f'<table:table-cell table:number-columns-repeated="{width}" {value}/></table:table-row>'
    )


def test_ods_with_the_blank_padding_that_calc_writes(tmp_path):
    path = save_ods(tmp_path / "data.ods", ods_rows(3, 2) + ods_rows(1_000_000, 1024, ""))
    assert read_table(path).values.tolist() == [[0.5, 0.5]] * 3


def test_tables_past_the_limit_are_refused(tmp_path, workbook, text_file, monkeypatch):
    def far_apart(sheet):
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)

    for path in workbook(data=far_apart), save_ods(tmp_path / "data.ods", ods_rows(10**6, 1024)):
        with pytest.raises(ValueError, match="limit is 50,000,000 cells"):
            read_table(path)
    monkeypatch.setattr(limits, "MAX_CELLS", 11)
    with pytest.raises(ValueError, match="4 rows by 3 columns"):
        read_table(text_file(CLEAN))


def test_long_runs_of_spaces_numbers_and_apostrophes(text_file):
    for name in "a" + " " * 100_000 + "b", "1 " * 50_000 + "b", "'" * 100_000 + "b":
        table = read_table(text_file(f"name,x\nc,0.5\n{name},2.5"))
        assert table.labels == ["c", name] and table.values.tolist() == [[0.5], [2.5]]


def test_repeated_text_counts_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    text = 'office:value-type="string" office:string-value="{}"'.format("x" * 2000)
    inside = ods_rows(10, 10, 'office:value-type="string"').replace(
        "/>", f"><text:p>{'x' * 2000}</text:p></table:table-cell>"
    )
    for rows in ods_rows(10, 10, text), inside, inside.replace('"10"', "'10'"):
        with pytest.raises(ValueError, match="limit is 100,000"):
            read_table(save_ods(tmp_path / "data.ods", rows))


@pytest.mark.parametrize(
    ("member", "old", "new", "message"),
    [
        ("xl/workbook.xml", b"<sheet ", b"<other ", "no sheets"),
        ("xl/workbook.xml", b"xmlns:r=", b"xmlns:q=", "not a readable"),
        ("xl/_rels/workbook.xml.rels", b"UTF-8", b"UTF-70000", "not a readable"),
    ],
)
def test_damaged_parts_of_a_workbook(member, old, new, message, workbook, tmp_path):
    path = tmp_path / "damaged.xlsx"
    with zipfile.ZipFile(workbook(data=[[1, 2]])) as whole, zipfile.ZipFile(path, "w") as damaged:
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name).replace(old, new if name == member else old))
    with pytest.raises(ValueError, match=message):
        read_table(path)


@pytest.mark.parametrize(("offset", "byte"), [(6, 128), (8, 1), (10, 99)])
def test_an_unknown_zip_version_encryption_or_compression(offset, byte, workbook):
    path = workbook(data=[[1, 2]])
    data = bytearray(path.read_bytes())
    for entry in re.finditer(b"PK\x01\x02", bytes(data)):
        data[entry.start() + offset] = byte
    path.write_bytes(data)
    with pytest.raises(ValueError, match="not a readable"):
        read_table(path)


@pytest.mark.filterwarnings("error")
def test_numbers_at_and_past_the_end_of_the_floats(text_file):
    huge = "9" * 5000
    for text in f"{huge},1,2\n3,4,5", f"1,2,{huge}\n3,4,5", f"x,y\n{huge},1\n{huge},2":
        with pytest.raises(ValueError, match="not a finite number"):
            read_table(text_file(text))
    assert len(read_table(text_file("name,x\na,1e308\nb,1e308\nTotal,1")).labels) == 3


@pytest.mark.parametrize(
    ("name", "options", "shape", "first"),
    [
        ("taiwan_village_income.csv", {}, (7745, 8), "台北市 松山區 中崙里"),
        ("rainfall_stations.txt", {"transpose": True}, (12, 10), 1),
        ("wine_grapes.xls", {}, (27, 30), "葡萄样品1"),
        ("wine_grapes.xls", {"sheet": "酿酒白葡萄"}, (28, 30), "葡萄样品1"),
        ("us_arrests.xlsx", {}, (50, 4), "Alabama"),
    ],
)
def test_published_tables(name, options, shape, first):
    table = read_table(shared.path(f"data/{name}"), **options)
    assert (np.asarray(table).shape, table.labels[0]) == (shape, first)


def test_reading_loads_nothing_heavy(text_file):
    program = (
        "import sys; from fuzzyrel.files import read_table; read_table(sys.argv[1]);"
        "print({'pandas', 'numba', 'scipy', 'sympy', 'xlsxwriter'} & {*sys.modules})"
    )
    output = subprocess.check_output([sys.executable, "-c", program, text_file(CLEAN)], text=True)
    assert output.strip() == "set()"


def test_a_table_needs_a_name_for_each_row_and_column():
    with pytest.raises(ValueError, match="got 1 labels and 2 names"):
        Table(np.zeros((2, 2)), ["a"], ["x", "y"])


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        ("A,1,2 B,3,4 C,1,1 Average,1.67,2.33", "A B C"),
        ("A,1,2 B,3,4 C,9,9 D,8,7 Total,21,22 Mean,5.25,5.5", "A B C D"),
        ("Shell,10,2 BP,30,3 Eni,80,4 Total,45,3", "Shell BP Eni Total"),
        ("Shell,10,2 BP,30,3 Total,50,7 Sum,90,12", "Shell BP Total"),
    ],
)
def test_summary_rows(text_file, rows, labels):
    assert read_table(text_file("\n".join(["name,x,y", *rows.split()]))).labels == labels.split()


@pytest.mark.parametrize(
    "rows", ["shop,1,2,3 A,5,2,7 B,3,4,1 C,8,8,2", "Al,2000,2010 Bo,1500,1700 Cy,2200,2100"]
)
def test_a_first_row_that_could_be_either_is_asked_about(text_file, rows):
    with pytest.raises(ValueError, match="could begin a header"):
        read_table(text_file("\n".join(rows.split())))
