"""A square table made ready for use as distances."""

import pytest

from fuzzyrel import read_table
from fuzzyrel.files.distances import as_distances


@pytest.mark.parametrize(
    ("text", "directions"),
    [
        (",c,a,b\na,7,0,2\nb,4,2,0\nc,0,7,4", None),
        ("a,b,c\n0,2,7\n2,0,4\n7,4,0", None),
        ("a,0,0,0\nb,2,0,0\nc,7,4,0", "mean"),
        (",a,b,c\na,1e-7,2,7\nb,2,-1e-7,4\nc,7,4,0", None),
        (",a,b,c\na,0,1,7\nb,3,0,4\nc,7,4,0", "mean"),
        (",a,b,c\na,0,1,7\nb,2,0,4\nc,6,4,0", "max"),
    ],
)
def test_each_form_gives_the_same_matrix(text_file, text, directions):
    table = read_table(text_file(text))
    before = table.values.tolist()
    found = as_distances(table, directions)
    assert found.labels == found.columns == ["a", "b", "c"]
    assert found.values.tolist() == [[0, 2, 7], [2, 0, 4], [7, 4, 0]]
    assert table.values.tolist() == before


def test_real_faults_are_not_hidden(text_file):
    table = read_table(text_file(",a,b,c\na,0.1,1,7\nb,3,0,-4\nc,7,-4,0"))
    assert as_distances(table, None).values.tolist() == [[0.1, 1, 7], [3, 0, -4], [7, -4, 0]]
