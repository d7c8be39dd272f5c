import os
import stat
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from python_calamine import CalamineWorkbook
from scipy import sparse

from fuzzyrel import fuzzy_cmeans, kmeans
from fuzzyrel.files import atomic_write, read_relation, read_table, write_table
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.samples.table import Table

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
        lambda: FuzzyRelation(np.eye(4), labels=["a\nb", "a b", "c \r\nd", "e  f\tg"]),
        lambda: FuzzyRelation([[1, 0.5]], rows=["a\nb"], columns=["c\nd", "e"]),
        lambda: FuzzyRelation(sparse.eye_array(2, k=1, format="csr"), labels=["a\nb", "c"]),
        lambda: FuzzyRelation(np.tri(3), labels=["year", "class", "id"]),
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


def test_a_closure_in_small_components_is_written_as_pairs(tmp_path, monkeypatch):
    links = [(i, i + 1, (i % 7 + 1) / 8) for i in range(3000) if i % 3 < 2]
    closure = FuzzyRelation.from_pairs(links, symmetric=True).closure()
    assert closure.storage == "tree"
    with monkeypatch.context() as patch:
        patch.setattr("fuzzyrel.storage.tree.TreeStore.dense", pytest.fail)
        write_table(tmp_path / "out.csv", closure)
    again = read_relation(tmp_path / "out.csv")
    assert (again.storage, again.to_sparse().nnz) == ("sparse", 9000)
    assert [again[0, 2], again[2997, 2999], again[2, 3]] == [1 / 8, 2 / 8, 0]


def test_rounding_error_is_written_as_zero(path):
    chain = FuzzyRelation.from_pairs([("a", "b", 0.9), ("b", "c", 0.8), ("c", "d", 0.3)])
    write_table(path, chain.closure("lukasiewicz"))
    again = np.asarray(read_relation(path))
    assert (again[0, 3], np.count_nonzero(again)) == (0, 5)


def test_labels_that_would_merge_are_refused(path):
    with pytest.raises(ValueError, match="1 and '1' would be one label"):
        write_table(path, FuzzyRelation(np.eye(2), labels=[1, "1"]))


@pytest.mark.parametrize("kind", ["pandas.DataFrame", "polars.DataFrame", "pyarrow.table"])
def test_data_frames(tmp_path, kind):
    module, _, name = kind.partition(".")
    columns = {
        "name": ["=a", None],
        "n": [2**60 + 1, 2],
        "x": np.array([0.7, np.nan], np.float32),
        "day": np.array(["2020-01-02", "NaT"], "datetime64[ns]"),
    }
    write_table(tmp_path / "out.csv", getattr(pytest.importorskip(module), name)(columns))
    lines = (tmp_path / "out.csv").read_text("utf-8-sig").split()
    assert lines == ["name,n,x,day", f"'=a,{2**60 + 1},0.7,2020-01-02", ",2,,"]


def test_the_index_of_a_frame_names_the_rows(path):
    pytest.importorskip("pandas")
    R = FuzzyRelation([[1, 0.25], [0.5, 1]], labels=["a", "b"])
    write_table(path, R.to_pandas())
    assert read_relation(path) == R
    write_table(path, R.to_pandas()["b"])
    table = read_table(path)
    assert (table.labels, table.columns, table.values.tolist()) == ([*"ab"], ["b"], [[0.25], [1]])


@pytest.mark.parametrize("method", [kmeans, fuzzy_cmeans])
def test_the_result_of_k_means(path, method):
    write_table(path, method(Table(np.array([[0.0], [1], [9], [10]]), [*"abcd"], ["x"]), 2))
    table = read_table(path)
    assert (table.labels, table.values[:, 0].tolist()) == ([*"abcd"], [1, 1, 2, 2])


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_permissions(path):
    (plain := path.with_name("plain")).touch()
    with atomic_write(path) as draft:
        draft.touch()
        (folder := path.with_name("folder")).mkdir()
        assert draft.parent.stat().st_mode == folder.stat().st_mode
    assert path.stat().st_mode == plain.stat().st_mode
    path.chmod(0o640)
    write_table(path, columnar(a=[1]))
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@pytest.mark.parametrize("size", [3, 3000])
def test_labels_that_count_from_zero_read_back(tmp_path, size):
    R = FuzzyRelation.from_pairs((i, i + 1, 0.5) for i in range(size))
    write_table(tmp_path / "R.csv", R)
    assert read_relation(tmp_path / "R.csv") == R
