"""Outliers in a partition, and the agreement of two partitions."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score

from fuzzyrel import Partition, write_table

MARKED = Partition([-1, 7, 3, -1, 7], "abcde", outlier=-1)


def test_outliers_are_in_no_class():
    assert (MARKED.classes, MARKED.outliers, MARKED.sizes) == (
        [["b", "e"], ["c"]],
        ["a", "d"],
        (2, 1),
    )
    assert np.asarray(MARKED).tolist() == MARKED.to_pandas().tolist() == [-1, 0, 1, -1, 0]
    assert len(MARKED) == 2 and MARKED.class_of("d") == -1
    assert str(MARKED).splitlines()[::3] == [
        "Partition of 5 into 2 classes and 2 outliers",
        "outliers: a, d",
    ]
    assert MARKED.to_relation() == Partition([0, 1, 2, 3, 1], "abcde").to_relation()


@pytest.mark.parametrize(
    ("marks", "outlier"),
    [
        (np.array([0, 7, 3, 0, 7], np.uint8), 0),
        (np.array([np.nan, 7, 3, np.nan, 7]), float("nan")),
        (iter("?xy?x"), "?"),
        (pd.Series([None, 7, 3, None, 7], dtype="Int64"), pd.NA),
    ],
)
def test_any_mark_can_stand_for_outliers(marks, outlier):
    assert Partition(marks, "abcde", outlier=outlier) == MARKED


def test_outliers_count_in_equality():
    assert Partition([7, 3, 7], "bce") != MARKED != Partition([-1, 7, 3, -1, 7], "abcde")
    assert len({MARKED, Partition([7, 0, 3, 7, 0], "edcba", outlier=0)}) == 1


def test_every_object_may_be_an_outlier():
    none = Partition([0, 0], outlier=0)
    assert (len(none), none.classes, none.sizes, none.outliers) == (0, [], (), [0, 1])


def test_a_file_gives_outliers_the_class_0(tmp_path):
    write_table(tmp_path / "classes.csv", MARKED)
    assert pd.read_csv(tmp_path / "classes.csv")["class"].tolist() == [0, 1, 2, 0, 1]


def test_the_mark_of_outliers_is_not_taken_for_a_level():
    with pytest.raises(ValueError, match="outlier="):
        Partition([0, -1], None, -1)


@pytest.mark.parametrize("size", [0, 1, 2, 3, 40, 300_000])
@pytest.mark.parametrize("counts", [(1, 1), (1, 3), (3, 4), (10**6, 10**6)])
def test_compare_is_the_adjusted_rand_index_with_outliers_apart(size, counts):
    random = np.random.default_rng(size)
    first, second = (random.integers(-1, count, size) for count in counts)
    second[: size // 2] = first[: size // 2]
    apart = [np.where(each < 0, -1 - np.arange(size), each) for each in (first, second)]
    found = Partition(first, outlier=-1).compare(Partition(second, outlier=-1))
    assert found == pytest.approx(adjusted_rand_score(*apart), abs=1e-12)
    assert Partition(first).compare(second + 1) == pytest.approx(adjusted_rand_score(first, second))


def test_compare_matches_labels_and_takes_bare_marks_by_position():
    mine, truth = Partition("xxyy", [2, 0, 3, 1]), {0: "p", 1: "q", 2: "p", 3: "q"}
    for labelled in (truth, pd.Series(truth), Partition("pqpq")):
        assert mine.compare(labelled) == 1
    for bare in ("ppqq", np.array([5, 5, 6, 6]), pl.Series([5, 5, 6, 6])):
        assert mine.compare(bare) == 1
    with pytest.raises(ValueError, match="differ in number"):
        mine.compare("ppq")
    with pytest.raises(ValueError, match="different labels"):
        mine.compare(Partition("xxyy", "abcd"))
    with pytest.raises(TypeError, match="one of its columns"):
        mine.compare(pd.DataFrame({"class": [*"ppqq"]}))


def test_marks_bring_their_labels():
    marks = MARKED.to_pandas()
    for given in (marks, marks.to_dict(), marks.iloc[::-1]):
        assert Partition(given, outlier=-1) == MARKED
        assert Partition(given, "abcde", outlier=-1).assignments.tolist() == marks.tolist()
    assert Partition(marks, "vwxyz", outlier=-1).outliers == ["v", "y"]


def test_compare_asks_what_the_mark_minus_one_means():
    for marks in (np.asarray(MARKED), MARKED.to_pandas(), [-1.0, 1, 1, -1, 1]):
        with pytest.raises(ValueError, match="outlier=-1"):
            MARKED.compare(marks)


@pytest.mark.parametrize(
    "marks",
    [
        [0, 0, np.nan, float("nan")],
        np.array([0, 0, np.nan, np.nan]),
        ["a", "a", pd.NA, None],
        pd.Series([0, 0, None, None], dtype="Int64"),
        np.ma.array([0, 0, 1, 1], mask=[0, 0, 1, 1]),
    ],
)
def test_a_missing_mark_is_refused_or_an_outlier_in_any_container(marks):
    with pytest.raises(ValueError, match="position 2 is missing"):
        Partition(marks)
    assert Partition(marks, outlier=np.nan).assignments.tolist() == [0, 0, -1, -1]
