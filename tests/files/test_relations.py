import re

import numpy as np
import pytest

from fuzzyrel.files import read_relation
from tests import shared


def degrees(relation):
    return {(x, y): degree for x, y, degree in relation.pairs()}


@pytest.mark.parametrize(
    "text",
    [
        ",{a},{b}\n{a},1,0.8\n{b},0.3,0",
        "R,{a},{b}\n{a},1,0.8\n{b},0.3,0",
        ",{b},{a}\n{a},0.8,1\n{b},0,0.3",
        "   {a}  {b}\n{a} 1 0.8\n{b} 0.3 0",
        "Likeness\n\n;{a};{b}\n{a};100%;0,8\n{b};0,3;0",
        "{a},{a},1\n{a},{b},0.8\n{b},{a},0.3",
        "who,whom,trust\n{a},{a},1\n{a},{b},0.8\n{b},{a},0.3",
        "degree,target,source\n1,{a},{a}\n0.8,{b},{a}\n0.3,{a},{b}",
        "source,target,remark,degree\n{a},{a},,1\n{a},{b},new,0.8\n{b},{a},old,0.3",
        "# a network\n{a}\t{a}\t1\n{a}\t{b}\t0.8\n{b}\t{a}\t0.3",
    ],
)
@pytest.mark.parametrize(("a", "b"), [("Ann", "Bo"), ("12007", "00501")])
def test_matrices_and_lists_of_pairs(text_file, text, a, b):
    relation = read_relation(text_file(text.format(a=a, b=b)))
    assert degrees(relation) == {(a, a): 1, (a, b): 0.8, (b, a): 0.3}


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("1 0 0.5\n0 1 0\n1 1 1", [0, 1, 2]),
        ("a,b,c\n1,0,0.5\n0,1,0\n1,1,1", ["a", "b", "c"]),
        ("a,1,0,0.5\nb,0,1,0\nc,1,1,1", ["a", "b", "c"]),
    ],
)
def test_a_square_matrix_may_lack_labels(text_file, text, labels):
    relation = read_relation(text_file(text))
    assert np.asarray(relation).tolist() == [[1, 0, 0.5], [0, 1, 0], [1, 1, 1]]
    assert list(relation.rows) == list(relation.columns) == labels


def test_pairs_without_degrees_are_crisp(text_file):
    assert degrees(read_relation(text_file("a,b\nb,c"))) == {("a", "b"): 1, ("b", "c"): 1}


def test_a_code_is_one_object_however_it_is_spelt(text_file):
    relation = read_relation(text_file("source,target\n12007,12054.0\n12054,12007.0"))
    assert list(relation.rows) == ["12007", "12054"]


def test_symmetric_and_weights_apply_to_a_matrix(text_file):
    path = text_file(",a,b,c\na,0,4,0\nb,0,0,0\nc,0,0,0")
    relation = read_relation(path, symmetric=True, weights="max")
    assert (relation.shape, degrees(relation)) == ((3, 3), {("a", "b"): 1, ("b", "a"): 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\na,1,1.2\nb,0,1", "row 2, column 3 ('b') holds 1.2; degrees lie in [0, 1]"),
        (",a,b\na,1,\nb,0,1", "row 2, column 3 ('b') is empty"),
        ("from,to,trips\na,b,30", "weights='max'"),
        ("a,b,high\nb,c,0.5", "row 1, column 3 holds 'high'"),
        ("from,to,degree\na,b,1\nb,,0.5", "row 3, column 2 is empty"),
        ("from,to\n12,13\n13,NaN\n14,12", "row 3, column 2 holds 'NaN'"),
        ("from,to,x,y\na,b,1,0.5", "any of x, y; choose one"),
        ("a,b\nc,d", "header=True"),
        ("0,1,0.5\n1,0,0.2", "a matrix or a list of pairs"),
        ("1 5 0\n5 1 0\n0 0 1", "a matrix or a list of pairs"),
        ("a,b,0.5\na,b,0.6", "0.6"),
    ],
)
def test_bad_input_is_named_and_placed(text_file, text, message):
    with pytest.raises(ValueError, match=r"data\.csv: .*" + re.escape(message)):
        read_relation(text_file(text))


def test_published_networks():
    albany = read_relation(shared.path("data/albany_commuting.csv"), symmetric=True)
    assert (albany.shape, len(degrees(albany))) == ((127, 127), 2 * 4622)
    assert albany["12054", "12007"] == 0.00016079755587715066
    assert len(degrees(read_relation(shared.path("data/albany_metric_backbone.csv")))) == 388
    airports = read_relation(shared.path("data/us_airports.csv"), weights="max")
    assert (airports.shape, len(degrees(airports))) == ((755, 755), 8265)
    assert airports["JFK", "LAX"] == 128892 / 142839


@pytest.mark.parametrize("text", ["(int),4,x\n4,1,0\nx,0,1", "source (int),target\n4,x"])
def test_a_label_that_belies_the_integer_mark(text, text_file):
    with pytest.raises(ValueError, match="the label 'x' is not an integer"):
        read_relation(text_file(text))


def test_a_label_of_very_many_digits(text_file):
    code = "9" * 5000
    assert read_relation(text_file(f"{code},2,0.5\n2,3,0.25"))[code, "2"] == 0.5


@pytest.mark.parametrize(
    "text",
    [
        "item1,item2,item3\n1,.5,.2\n.4,1,.3\n.2,.3,1",
        "x,Node A,Node B,Node C\nNode A,1,.5,.2\nNode B,.4,1,.3\nNode C,.2,.3,1",
        "node,source,hub,target\nsource,1,.5,.2\nhub,.4,1,.3\ntarget,.2,.3,1",
        ",source,hub,target\n0,1,.5,.2\n1,.4,1,.3\n2,.2,.3,1",
    ],
)
def test_a_matrix_whose_labels_could_head_a_list(text_file, text):
    found = np.asarray(read_relation(text_file(text)))
    assert found.tolist() == [[1, 0.5, 0.2], [0.4, 1, 0.3], [0.2, 0.3, 1]]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        (",source,target,p\n0,a,b,.5\n1,b,c,.25", [("a", "b", 0.5), ("b", "c", 0.25)]),
        (",source,target\n0,0,1\n1,1,2", [("0", "1", 1), ("1", "2", 1)]),
        ('"","from","to"\n"1","a","b"\n"2","b","c"', [("a", "b", 1), ("b", "c", 1)]),
    ],
)
def test_pairs_beside_the_index_of_a_data_frame(text_file, text, pairs):
    assert list(read_relation(text_file(text)).pairs()) == pairs
