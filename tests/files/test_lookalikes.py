"""The signs by which a matrix or a list of pairs is told from samples."""

import pytest

from fuzzyrel import Table
from fuzzyrel.files.cells.source import open_grid
from fuzzyrel.files.lookalikes import sign_of_matrix, sign_of_pairs
from fuzzyrel.files.structure.headers import split_header


@pytest.mark.parametrize(
    ("values", "columns", "sign"),
    [
        ([[5, 1, 7], [1, 8, 3], [7, 3, 4]], "xyz", "is square and symmetric"),
        ([[7, 5, 1], [3, 1, 8], [4, 7, 3]], "cab", "is square and symmetric"),
        ([[5, 0, 0], [1, 8, 0], [7, 3, 4]], "xyz", "is a triangle, with zeros in its other half"),
        ([[5, 1, 7], [1, 5, 3], [7, 2, 5]], "xyz", "is square and nearly symmetric"),
        ([[0, 1, 7], [2, 0, 3], [9, 4, 0]], "xyz", "is square, with 0 all along its diagonal"),
        ([[5, 1, 7], [2, 8, 3], [9, 4, 4]], "abc", "has the same labels on rows and columns"),
        ([[5, 1, 7], [2, 8, 3], [9, 4, 4]], "xyz", None),
        ([[0, 1], [1, 0], [1, 1]], "xy", None),
    ],
)
def test_matrices(values, columns, sign):
    assert sign_of_matrix(Table(values, list("abc"), list(columns))) == sign


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("from,to,n\na,b,3\nc,d,4", "the headings"),
        ("who,whom,n\na,b,3\nb,c,4\nc,a,1", "the first two columns"),
        ("from,to,gold\n0.5,1.5,3\n1.5,2.5,4", None),
        ("town,land,n\na,x,3\nb,y,4\nc,x,1", None),
    ],
)
def test_pairs(text_file, text, start):
    with open_grid(text_file(text), None, None) as grid:
        sign = sign_of_pairs(*split_header(grid, True))
    assert sign.startswith(start) if start else sign is None
