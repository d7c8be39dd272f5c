"""What is special to Dask storage: laziness, chunks, and errors that surface late."""

import subprocess
import sys

import dask
import dask.array as da
import numpy as np
import pytest
from scipy import sparse

import fuzzyrel
from fuzzyrel import FuzzyRelation
from fuzzyrel.extension import unwrap
from fuzzyrel.storage import from_symmetric_blocks, from_ultrametric
from tests import definitions
from tests.storage.samples import assert_degrees, sample


def refuse_to_run(*args, **kwargs):
    raise AssertionError("a computation was started")


def test_operations_stay_lazy_and_in_blocks():
    with dask.config.set(scheduler=refuse_to_run):
        R = FuzzyRelation(da.random.default_rng(0).random((40, 40), chunks=10))
        others = [sample(storage)[0] for storage in ("dense", "sparse", "tree")]
        results = [R.T, ~R, R**3, R.cut(0.5), R.map(np.sqrt), R.round(1), R.closure("product")]
        results += [R.reflexive_closure(), R.astype(np.float32) | R, R.restrict(range(30))]
        results += [R.symmetric_closure(), fuzzyrel.reachable(R, [0])]
        results += [fuzzyrel.left_trace(R), fuzzyrel.backbone(R), fuzzyrel.strict_part(R)]
        results += [each for S in others for each in (R @ S, S @ R, S | R, R & S)]
        for result in results:
            assert repr(result).endswith("dask")
            assert result.to_dask().npartitions > 1
        with pytest.raises(AssertionError, match="started"):
            R[0, 0]


def test_a_degree_of_a_product_needs_one_row_and_one_column_of_blocks():
    read = []

    def block(block_id):
        read.append(block_id)
        return np.full((25, 25), 0.5)

    R = FuzzyRelation(da.map_blocks(block, chunks=((25,) * 4,) * 2, meta=np.empty((0, 0))))
    assert (R @ R)[99, 0] == 0.5
    assert sorted(read) == sorted({(3, k) for k in range(4)} | {(k, 0) for k in range(4)})


@pytest.mark.parametrize(
    "chunks",
    [-1, (1, -1), (-1, 2), ((1, 20, 9), (13, 2, 15)), ((0, 12, 0, 18), (30, 0))],
    ids=["one", "rows", "columns", "uneven", "empty"],
)
def test_any_chunks(chunks):
    r, s = sample("dense", size=30)[1], definitions.matrix("uniform", (30, 30))
    R, S = FuzzyRelation(da.from_array(r, chunks)), FuzzyRelation(da.from_array(s, (7, 11)))
    assert_degrees(R @ S, definitions.compose(r, s))
    assert_degrees(S @ R, definitions.compose(s, r))
    assert_degrees(R | S.T, np.maximum(r, s.T))
    assert_degrees(R.closure(), definitions.closure(r))
    assert_degrees(R.reflexive_closure(), np.maximum(r, np.eye(30)))
    assert list(R.pairs()) == list(FuzzyRelation(r).pairs())
    assert (R | R.T).is_symmetric() and not R.is_symmetric()


def test_unknown_chunks():
    r = definitions.matrix("uniform", (30, 12))
    whole = da.from_array(r, 4)
    given, kept = whole[whole[:, 0] > 0.6], r[r[:, 0] > 0.6]
    assert_degrees(FuzzyRelation(given) @ kept.T, definitions.compose(kept, kept.T))
    assert np.isnan(given.shape[0])


def test_no_objects():
    assert FuzzyRelation(da.zeros((0, 0))).closure().shape == (0, 0)


@pytest.mark.parametrize(
    ("given", "kept"), [(bool, float), (np.int8, float), (np.float16, np.float32), ("f4", "f4")]
)
def test_types_of_degree(given, kept):
    r = definitions.matrix("crisp", (30, 30))
    closed = FuzzyRelation(da.from_array(r.astype(given), 8)).closure()
    assert closed.dtype == np.asarray(closed).dtype == closed.to_dask().compute().dtype == kept
    assert_degrees(closed, definitions.closure(r))


def test_blocks_may_be_sparse():
    r = sample("dense")[1]
    assert_degrees(FuzzyRelation(da.from_array(r, 15).map_blocks(sparse.csr_array)), r)


@pytest.mark.parametrize("dtype", [complex, "U3", object])
def test_other_types_are_refused_at_once(dtype):
    with pytest.raises(TypeError, match=r"astype\(float\)"):
        FuzzyRelation(da.zeros((4, 4), dtype=dtype, chunks=2))


@pytest.mark.parametrize("bad", [1.5, -0.25, np.nan, np.inf])
@pytest.mark.parametrize(
    "ask", [np.asarray, lambda R: R.T.closure()["o0", "o1"], lambda R: R.cut(0.5) <= R @ R]
)
def test_a_bad_degree_is_named_with_its_labels(bad, ask):
    r = definitions.matrix("uniform", (30, 30))
    r[23, 11] = bad
    R = FuzzyRelation(da.from_array(r, (7, 9)), [f"o{i}" for i in range(30)])
    with pytest.raises(ValueError, match=rf"degree at \(o23, o11\) is {bad}; degrees lie in"):
        ask(R)


def test_a_block_of_another_size_than_declared_is_refused():
    short = da.from_delayed(dask.delayed(np.zeros)((3, 4)), (4, 4), float)
    with pytest.raises(ValueError, match=r"shape \(3, 4\), but its chunks say \(4, 4\)"):
        np.asarray(FuzzyRelation(short))


def test_a_map_that_leaves_the_degrees_is_refused():
    with pytest.raises(ValueError, match="degrees lie in"):
        np.asarray(sample("dask")[0].map(lambda r: r + 1))


def test_a_huge_relation_is_not_gathered():
    R = ~FuzzyRelation(da.zeros((10**6, 10**6), chunks=10**4))
    with dask.config.set(scheduler=refuse_to_run), pytest.raises(MemoryError, match=r"8 TB.*disk"):
        np.asarray(R)


@pytest.mark.parametrize("closed", [False, True], ids=["sparse", "tree"])
def test_a_huge_relation_becomes_blocks_one_at_a_time(closed):
    n = 200_000
    path = sparse.diags_array([np.full(n - 1, 0.5)] * 2, offsets=[-1, 1])
    R = FuzzyRelation(path).closure() if closed else FuzzyRelation(path)
    corner = (~FuzzyRelation(R.to_dask((500, 5000)))).restrict([n - 1], [n - 3, n - 2])
    assert np.asarray(corner).tolist() == [[0.5 if closed else 1, 0.5]]


def _symmetric(kind, n=60):
    r = definitions.matrix(kind, (n, n))
    return np.maximum(r, r.T)


def _closure_by_tree(store):
    return from_ultrametric(store.ultrametric(), store.diagonal()).dense()


@pytest.mark.parametrize("kind", definitions.KINDS)
@pytest.mark.parametrize("chunks", [-1, (7, 12)])
def test_the_blocks_forests_merge_into_a_spanning_tree(kind, chunks):
    r = _symmetric(kind, 90)
    store = unwrap(da.from_array(r, chunks)).store
    assert store.is_symmetric()
    assert np.array_equal(_closure_by_tree(store), definitions.closure(r))


@pytest.mark.parametrize("place", [(0, 1), (59, 2), (30, 58)])
def test_one_degree_breaks_symmetry(place):
    r = _symmetric("uniform")
    r[place] /= 2
    assert not unwrap(da.from_array(r, (7, 12))).store.is_symmetric()


def test_a_generated_relation_is_asked_for_one_triangle():
    r, parts = _symmetric("uniform"), [slice(0, 25), slice(25, 35), slice(35, 60)]

    def block(i, j):
        assert i <= j
        return dask.delayed(r[parts[i], parts[j]].copy)()

    store = from_symmetric_blocks(block, [25, 10, 25])
    with dask.config.set(scheduler=refuse_to_run):
        assert store.is_symmetric()
    assert np.array_equal(store.dense(), r)
    assert np.array_equal(_closure_by_tree(store), definitions.closure(r))


def test_without_dask_the_error_names_the_extra():
    script = (
        "import sys, fuzzyrel; sys.modules['dask'] = None; fuzzyrel.FuzzyRelation([[1]]).to_dask()"
    )
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert error.splitlines()[-1].startswith("ImportError")
    assert 'pip install ".[dask]"' in error
