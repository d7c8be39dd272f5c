"""Which columns are indicators, which name the rows, and which raise a question."""

import re

import numpy as np
import pytest

from fuzzyrel.files import read_table

MEASURED = np.random.default_rng(5).normal(size=(18, 2)).round(3)
SORTED = [1] * 6 + [2] * 6 + [3] * 6
MIXED = [0, 1, 1, 0, 2, 1, 2, 0, 0, 2, 1, 2, 0, 1, 1, 2, 0, 2]
YEARS = [2019, 2021, 2020] * 6


def csv(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        *((name, MIXED) for name in ("class", "Label", "true_class", "group id", "类别", "Klasse")),
        ("target", [f"{code:.18e}" for code in MIXED]),
        ("cluster", ["", *MIXED[1:]]),
        *((name, YEARS) for name in ("Year", "年份", "fiscal year", "Jahr")),
        ("Month", SORTED),
        ("Day", [code * 28 for code in SORTED]),
        ("Class (0-2)", MIXED),
        ("class", [101 * code for code in MIXED]),
    ],
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_classes_and_dates_are_left_out_and_reported(text_file, heading, cells, place):
    headings, columns = ["a", "b"], [*MEASURED.T]
    headings.insert(place, heading)
    columns.insert(place, cells)
    path = text_file(csv(",".join(headings), *columns))
    table = read_table(path)
    assert (table.values.tolist(), table.unused_columns) == (MEASURED.tolist(), [heading])
    (note,) = table.notes
    if "" not in cells:
        assert read_table(path, columns=re.search("columns='(.*)'", note)[1]).columns == headings


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        *((header, SORTED) for header in ("", "a,b,", "a,b,sort")),
        *((header, MIXED) for header in ("", "a,b,", "a,b,zip")),
        ("", [2 * code - 1 for code in [0, 1] * 9]),
        ("", YEARS),
        ("a,b,vintage", YEARS),
    ],
)
def test_both_answers_to_a_question_about_a_column_work(text_file, header, cells):
    path = text_file(csv(header, *MEASURED.T, cells))
    with pytest.raises(ValueError, match=r"column 3 .* could be") as asked:
        read_table(path)
    without, with_it = re.findall("columns='(.*?)'", str(asked.value))
    assert read_table(path, columns=without).values.tolist() == MEASURED.tolist()
    assert read_table(path, columns=with_it).values[:, 2].tolist() == cells


def test_an_unnamed_first_column_of_classes_is_asked_about(text_file):
    with pytest.raises(ValueError, match=r"column 1 .* classes.*columns='2-3'"):
        read_table(text_file(csv("", SORTED, *MEASURED.T)))


@pytest.mark.parametrize("rows", [4, 5, 7, 10, 15, 30])
@pytest.mark.parametrize("header", ["", "name,a,b,c,d"])
def test_small_whole_numbers_are_ordinary_indicators(text_file, rows, header):
    for values in np.random.default_rng(rows).integers(1, 6, (20, rows, 4)):
        names = [[f"s{i}" for i in range(rows)]] * bool(header)
        table = read_table(text_file(csv(header, *names, *values.T)))
        assert table.values.tolist() == values.tolist()


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("rooms", MIXED),
        ("years", MIXED),
        ("class size", MIXED),
        ("target", MEASURED[:, 0]),
        *(
            (name, [40 + i * 7 % 23 for i in range(18)])
            for name in ("day", "target", "sales by group")
        ),
    ],
)
def test_a_heading_explains_an_indicator(text_file, heading, cells):
    table = read_table(text_file(csv(f"a,b,{heading}", *MEASURED.T, cells)))
    assert table.columns == ["a", "b", heading]


@pytest.mark.parametrize("header", ["", "Year,a,b", "年份,a,b", "when,a,b"])
def test_years_name_the_rows(text_file, header):
    table = read_table(text_file(csv(header, range(1990, 2008), *MEASURED.T)))
    assert (table.labels[:2], table.values.tolist()) == (["1990", "1991"], MEASURED.tolist())


def test_giving_the_names_makes_no_indicator_of_the_ids(text_file):
    path = text_file("No.,name,x,class\n1,a,0.5,1\n2,b,0.7,1\n3,c,0.1,2")
    assert read_table(path, id="name").columns == ["x"]


def test_classes_are_read_where_there_is_nothing_else(text_file):
    assert read_table(text_file("label,class\n7,1\n8,1\n9,2")).values.tolist() == [[1], [1], [2]]


@pytest.mark.parametrize("row", [1, 502, 1999])
def test_one_cell_counts_wherever_it_stands(text_file, row):
    cells = ["lost"] * 2000
    cells[row] = "0.5"
    with pytest.raises(ValueError, match=r"row 2, column 2 \('y'\) holds 'lost'"):
        read_table(text_file(csv("x,y", np.arange(2000) / 7, cells)))


def test_names_that_are_numbers_at_regular_places(text_file):
    names = [f"s{i}" if i % 20 else str(i) for i in range(2000)]
    assert read_table(text_file(csv("name,x", names, np.arange(2000) / 7))).labels == names
