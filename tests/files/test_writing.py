from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from python_calamine import CalamineWorkbook
from scipy import sparse

from fuzzyrel.clustering.table import Table
from fuzzyrel.files import read_relation, read_table, write_table
from fuzzyrel.relation import FuzzyRelation

AWKWARD = ["=1+1", "'=2", "007", 'a, "b"; c', "北京", "#1", "Total", "-5"]


@pytest.fixture(params=["out.csv", "out.xlsx"])
def path(request, tmp_path):
    return tmp_path / request.param


def columnar(**columns):
    return SimpleNamespace(to_columns=lambda: columns)


@pytest.mark.parametrize(
    "build",
    [
        lambda: FuzzyRelation(np.random.default_rng(0).random((8, 8)), labels=AWKWARD),
        lambda: FuzzyRelation([[1, 0], [1e-30, 1]]),
        lambda: FuzzyRelation([[1, 0.2], [0, 1]], labels=[7, -3]),
        lambda: FuzzyRelation([[1, 0.2], [0, 1]], labels=[1, 2]),
        lambda: FuzzyRelation.from_pairs((i + 1, i, 0.5) for i in range(1500)),
        lambda: FuzzyRelation([[0.5]], labels=["a"]),
        lambda: FuzzyRelation([[1, 0], [0, 1]], labels=["source", "target"]),
        lambda: FuzzyRelation([[1, 0], [0, 1], [1, 1]], rows=["7", "8", "9"], columns=["3", "5"]),
        lambda: FuzzyRelation([[Fraction(1, 4), 1], [0, 1]], labels=["a", "b"]),
        lambda: FuzzyRelation(sparse.eye_array(8, k=2, format="csr") / 3, labels=AWKWARD),
        lambda: FuzzyRelation(sparse.coo_array(([0.5], ([2], [1])), shape=(300, 300))),
    ],
)
def test_a_relation_reads_back_equal(path, build):
    relation = build()
    write_table(path, relation)
    again = read_relation(path)
    assert again == relation
    assert list(map(str, again.rows)) == list(map(str, relation.rows))


def test_a_sparse_relation_is_written_as_pairs(tmp_path):
    relation = FuzzyRelation.from_pairs((f"n{i}", f"n{i + 1}", 0.5) for i in range(5000))
    write_table(tmp_path / "out.csv", relation)
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert (lines[:2], len(lines)) == (["source,target,degree", "n0,n1,0.5"], 5001)


@pytest.mark.parametrize("columns", [["x", "=y"], ["1", "2"]])
def test_a_table_reads_back_equal(path, columns):
    table = Table(np.arange(16).reshape(8, 2) / 8 - 1, AWKWARD, columns)
    write_table(path, table)
    again = read_table(path)
    assert (again.labels, again.columns) == (AWKWARD, columns)
    assert again.values.tolist() == table.values.tolist()


def test_formulas_stay_text_and_nan_is_empty(tmp_path):
    result = columnar(name=["=1+1", "b"], k=np.array([-1, 2]), f=np.array([np.nan, np.inf]))
    write_table(tmp_path / "out.csv", result)
    write_table(tmp_path / "out.xlsx", result)
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert text.split() == ["name,k,f", "'=1+1,-1,", "b,2,inf"]
    with CalamineWorkbook.from_path(tmp_path / "out.xlsx") as book:
        cells = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert cells[1:] == [["=1+1", -1, ""], ["b", 2, "inf"]]


def test_a_failure_leaves_the_old_file_alone(path):
    path.write_text("old")
    with pytest.raises(ValueError, match="shorter"):
        write_table(path, columnar(a=[1, 2], b=[1]))
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])


@pytest.mark.parametrize(
    ("name", "result", "message"),
    [
        ("out.txt", columnar(a=[1]), r"\.csv or \.xlsx"),
        ("missing/out.csv", columnar(a=[1]), "does not exist"),
        ("out.xlsx", columnar(a=["x" * 40_000]), "write .csv instead"),
    ],
)
def test_refusals_write_nothing(tmp_path, name, result, message):
    with pytest.raises(ValueError, match=message):
        write_table(tmp_path / name, result)
    assert not list(tmp_path.iterdir())
