"""How the numbers in a relation's file become degrees."""

import numpy as np
import pytest

from fuzzyrel.files import read_relation

BOTH_WAYS = "from,to,p\nu,v,0.25\nv,w,0.875\nv,u,0.75\n"


@pytest.mark.parametrize(("directions", "degree"), [("mean", 0.5), ("max", 0.75), ("min", 0.25)])
def test_directions(text_file, directions, degree):
    R = read_relation(text_file(BOTH_WAYS), directions=directions)
    assert (R["u", "v"], R["v", "u"], R["w", "v"], R.rows) == (degree, degree, 0.875, (*"uvw",))
    matrix = text_file(",v,u\nu,0.25,1\nv,1,0.75")
    assert read_relation(matrix, directions=directions)["v", "u"] == degree


def test_a_zero_counts_in_a_full_matrix_and_not_in_an_empty_half(text_file):
    assert read_relation(text_file("1 .5 0\n0 1 0\n.5 0 1"), directions="mean")[1, 0] == 0.25
    assert read_relation(text_file("1 .5 0\n0 1 0\n0 0 1"), directions="mean")[1, 0] == 0.5


@pytest.mark.parametrize("weights", [None, "max", "jaccard"])
def test_scores_are_never_added_up_unasked(text_file, weights):
    with pytest.raises(ValueError, match=r"\(u, v\).*directions='mean'"):
        read_relation(text_file(BOTH_WAYS), symmetric=True, weights=weights)


def test_counts_add_up_unless_directions_say_otherwise(text_file):
    path = text_file("from,to,n\nu,v,1\nv,u,3\nu,v,4\nv,w,10")
    for directions, degree in (None, 0.8), ("sum", 0.8), ("mean", 0.4), ("max", 0.5):
        R = read_relation(path, symmetric=True, weights="max", directions=directions)
        assert R["v", "u"] == degree


def test_a_symmetric_matrix_of_counts_is_not_doubled(text_file):
    path = text_file(",a,b\na,8,2\nb,2,4")
    assert read_relation(path, symmetric=True, weights="max")["a", "b"] == 0.25


def test_a_distance_of_zero_is_a_degree_of_one(text_file):
    path = text_file(",a,b,c\na,0,0,3\nb,0,0,3\nc,3,3,0")
    R = read_relation(path, symmetric=True, weights="distance")
    assert (R["a", "b"], R["a", "c"]) == (1, 0.25)


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("text", [",a,b\na,1,-0.5\nb,-0.5,1", "from,to,r\na,b,-0.5"])
def test_correlations(text_file, text, symmetric):
    for weights, degree in ("signed_correlation", 0.25), ("abs_correlation", 0.5):
        R = read_relation(text_file(text), weights=weights, symmetric=symmetric)
        assert R["a", "b"] == degree


@pytest.mark.parametrize("text", [",a,b\na,{},{}\nb,0,1", "from,to,p\na,a,{}\na,b,{}"])
def test_only_rounding_is_forgiven(text_file, text):
    R = read_relation(text_file(text.format("1.0000000000000002", "-2e-16")))
    assert (R["a", "a"], R["a", "b"]) == (1, 0)
    R = read_relation(text_file(text.format(np.float32(1) + 2**-22, -(2**-23))))
    assert (R["a", "a"], R["a", "b"]) == (1, 0)
    for faulty in ("1.00001", "0"), ("1", "-1e-5"):
        with pytest.raises(ValueError, match="degrees lie in"):
            read_relation(text_file(text.format(*faulty)))


@pytest.mark.parametrize(
    ("text", "options", "degree"),
    [
        ("Source,Target,Type,Id,Weight,season\na,b,Directed,0,0.5,1\nb,c,Directed,1,1,1", {}, 0.5),
        ("from,to,year,trust\na,b,2020,0.5\nb,c,2020,1", {}, 0.5),
        ("Source,Target,Type,Id\na,b,Directed,0\nb,c,Directed,1", {}, 1),
        ("from,to,p,q\na,b,0.25,0.5", {"degree": "q"}, 0.5),
        ("a,b,0.25,0.5\nb,c,1,1", {"degree": 3}, 0.25),
    ],
)
def test_the_column_of_degrees(text_file, text, options, degree):
    assert read_relation(text_file(text), **options)["a", "b"] == degree


def test_whole_scores_are_not_added_up_unasked(text_file):
    path = text_file("from,to,percent\nu,v,55\nv,u,57\nv,w,80")
    with pytest.raises(ValueError, match="directions='mean'"):
        read_relation(path, symmetric=True, weights="max")
    assert read_relation(path, directions="mean", weights="max")["u", "v"] == 0.7


def test_a_full_matrix_of_counts_adds_up_with_its_zeros(text_file):
    path = text_file(",a,b,c\na,0,3,0\nb,5,0,1\nc,2,3,0")
    R = read_relation(path, symmetric=True, weights="max")
    assert (R["a", "b"], R["b", "c"], R["a", "c"]) == (1, 0.5, 0.25)


def test_a_negative_count_is_no_rounding_error_among_millions(text_file):
    with pytest.raises(ValueError, match="holds -1; weights cannot be negative"):
        read_relation(text_file("from,to,n\na,b,90000000\nb,c,-1"), weights="max")


@pytest.mark.parametrize(
    "text",
    [
        ",a,b,c,Total\na,0,3,1,4\nb,8,0,1,9\nc,2,4,0,6\nTotal,10,7,2,19",
        ",a,b,c,Sum\na,0,3,1,4\nb,8,0,1,9\nc,2,4,0,6",
        ",a,b,c\na,0,3,1\nb,8,0,1\nc,2,4,0\nTotal,10,7,2",
    ],
)
def test_the_totals_of_a_matrix_of_counts_are_no_object(text_file, text):
    R = read_relation(text_file(text), weights="max")
    assert (R.labels, R["c", "b"]) == (("a", "b", "c"), 0.5)


def test_an_object_may_be_called_total(text_file):
    path = text_file(",BP,Esso,Total\nBP,0,3,1\nEsso,8,0,1\nTotal,2,4,0")
    assert read_relation(path, weights="max")["Total", "Esso"] == 0.5


def test_a_lone_column_of_years_is_not_taken_for_weights(text_file):
    path = text_file("from,to,year\na,b,1000\nb,c,2000\n")
    with pytest.raises(ValueError, match=r"year.* dates or ids.*degree='none'.*degree=3"):
        read_relation(path, weights="max")
    assert read_relation(path, degree="none")["a", "b"] == 1
    assert read_relation(path, degree=3, weights="max")["a", "b"] == 0.5
