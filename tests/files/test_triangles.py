"""Halves of symmetric matrices, and the matrices of PHYLIP."""

from itertools import product

import numpy as np
import pytest

from fuzzyrel.files import read_relation, read_table

NAMES = ["Ant", "Bee", "Cod", "Doe"]
APART = np.array([[0, 0.2, 0.9, 0.7], [0.2, 0, 0.8, 0.6], [0.9, 0.8, 0, 0.3], [0.7, 0.6, 0.3, 0]])
ALIKE = APART + np.eye(4)


def half(square, lower, diagonal, labels, names=NAMES):
    def cell(i, j):
        if i == j:
            return {"given": f"{square[i, j]:g}", "blank": "", "dash": "-"}[diagonal]
        return f"{square[i, j]:g}" if (i > j) == lower else ""

    rows = [[names[i]] * ("rows" in labels) + [cell(i, j) for j in range(4)] for i in range(4)]
    return [[""] * ("rows" in labels) + names] * ("columns" in labels) + rows


@pytest.mark.parametrize("labels", ["", "rows", "columns", "rows and columns"])
@pytest.mark.parametrize("diagonal", ["given", "blank", "dash"])
@pytest.mark.parametrize("lower", [True, False])
def test_every_kind_of_triangle(text_file, labels, diagonal, lower):
    for separator, title in product(",; \t", ["", "Species\n"]):
        for read, square in (read_table, APART), (read_relation, ALIKE):
            rows = half(square, lower, diagonal, labels)
            text = title + "\n".join(map(separator.join, rows))
            found = read(text_file(text.replace(".", ",") if separator == ";" else text))
            assert np.asarray(found).tolist() == square.tolist(), text
            assert not labels or list(found.labels) == list(found.columns) == NAMES, text


@pytest.mark.parametrize("lower", [True, False])
@pytest.mark.parametrize("diagonal", ["given", "blank"])
@pytest.mark.parametrize("names", [NAMES, ["1", "2", "3", "4"]])
def test_a_half_filled_sheet(workbook, lower, diagonal, names):
    path = workbook(data=half(ALIKE, lower, diagonal, "rows and columns", names))
    relation = read_relation(path)
    assert (np.asarray(relation).tolist(), list(relation.labels)) == (ALIKE.tolist(), names)


@pytest.mark.parametrize(
    "text",
    [
        "  4\nAnt 0 .2 .9 .7\nBee .2 0 .8 .6\nCod .9 .8 0 .3\nDoe .7 .6 .3 0",
        "  4\nAnt 0 .2 .9\n .7\nBee .2 0 .8\n .6\nCod .9 .8 0\n .3\nDoe .7 .6 .3\n 0",
        "  4\nAnt\nBee .2\nCod .9 .8\nDoe .7 .6 .3",
        "4\nAnt\t0\nBee\t.2\t0\nCod\t.9\t.8\t0\nDoe\t.7\t.6\t.3\t0",
        "4\nAnt .2 .9 .7\nBee .8 .6\nCod .3\nDoe",
        "    Ant Bee Cod\nBee 0.2\nCod 0.9 0.8\nDoe 0.7 0.6 0.3",  # as R prints distances
        "km,Ant,Bee,Cod,Doe\nBee,.2\nCod,.9,.8\nDoe,.7,.6,.3",
        ",Ant,Bee,Cod,Doe\nAnt,0,.2,.9,.7\nBee,NA,0,.8,.6\nCod,NA,NA,0,.3\nDoe,NA,NA,NA,0",
        ",Ant,Bee,Cod,Doe\nAnt,nan,nan,nan,nan\nBee,.2,nan,nan,nan\nCod,.9,.8,nan\nDoe,.7,.6,.3",
        ",1,2,3\nAnt\nBee,.2\nCod,.9,.8\nDoe,.7,.6,.3",
        ",Ant,Bee,Cod,Doe\nAnt,-,.2,.9,.7\nBee,.2,-,.8,.6\nCod,.9,.8,-,.3\nDoe,.7,.6,.3,-",
    ],
)
def test_distances_as_other_programs_write_them(text_file, text):
    table = read_table(text_file(text))
    assert (table.labels, table.values.tolist()) == (NAMES, APART.tolist())


def test_distances_of_one_on_the_edge_are_no_diagonal(text_file):
    line = abs(np.arange(4) - np.arange(4)[:, None])
    assert read_table(text_file("1\n2 1\n3 2 1")).values.tolist() == line.tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,x,y,z\na,1,,\nb,2,3,\nc,4,5,6", "row 2, column 3 .* is empty"),
        ("x,y,z\n1,,\n2,3,\n4,5,6", "row 2, column 2 .* is empty"),
        (",a,b,c\na,0\nb,2,0\nc,7,x,0", "row 4, column 3 .* holds 'x'"),
    ],
)
def test_gaps_and_slips_are_still_errors(text_file, text, message):
    with pytest.raises(ValueError, match=message):
        read_table(text_file(text))


@pytest.mark.parametrize("rows", [("0 1 5", "1 0 4", "5 4 0"), ("", "1", "5 4")])
def test_names_with_spaces_in_phylip(text_file, rows):
    names = ["Red fox", "Wolf", "Sea otter"]
    lines = (f"{name:10} {row}" for name, row in zip(names, rows, strict=True))
    table = read_table(text_file("\n".join(["    3", *lines])))
    assert (table.labels, table.values.tolist()) == (names, [[0, 1, 5], [1, 0, 4], [5, 4, 0]])
