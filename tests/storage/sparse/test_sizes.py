"""A sparse product or closure is refused exactly when it cannot fit."""

import re
import tracemalloc
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from scipy import sparse

from fuzzyrel import FuzzyRelation, TNorm, tnorms
from fuzzyrel.storage import memory
from fuzzyrel.storage.sparse import closures
from tests import definitions


@pytest.fixture
def room_for(monkeypatch):
    """Leave just enough memory for a result with so many pairs."""

    def limit(pairs, pair_bytes=12):
        free = SimpleNamespace(available=(pairs + 0.5) * pair_bytes / memory.USABLE_SHARE)
        monkeypatch.setattr(psutil, "virtual_memory", lambda: free)
        monkeypatch.setattr(memory, "UNCHECKED_BYTES", 0)

    return limit


@pytest.fixture
def found(monkeypatch):
    """The number of pairs in each piece that a search for a closure hands in."""
    counts, add = [], closures._Collector.add
    monkeypatch.setattr(
        closures._Collector, "add", lambda *each: counts.append(len(each[2].data)) or add(*each)
    )
    return counts


def uneven(n, dtype=float):
    """Mostly short rows, and a few full ones."""
    random = np.random.default_rng(5)
    is_filled = random.random((n, n)) < np.where(np.arange(n) % 97 == 3, 1, 1.2 / n)[:, None]
    return (random.integers(1, 17, (n, n)) / 16 * is_filled).astype(dtype)


def pairs_named(error):
    return int(re.search(r"with ([\d,]+) pairs", str(error.value))[1].replace(",", ""))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("tnorm", ["min", "product", "lukasiewicz"])
def test_a_product_is_refused_only_beyond_its_true_size(tnorm, dtype, room_for, either_path):
    degrees = uneven(300, dtype)
    R, expected = (
        FuzzyRelation(sparse.csr_array(degrees)),
        definitions.compose(degrees, degrees, tnorm),
    )
    count, pair_bytes = np.count_nonzero(expected), 4 + degrees.itemsize
    room_for(count, pair_bytes)
    assert (R.compose(R, tnorm).to_sparse().toarray() == expected).all()
    room_for(count - 1, pair_bytes)
    with pytest.raises(MemoryError, match="composition fills in") as error:
        R.compose(R, tnorm)
    assert pairs_named(error) == count


@pytest.mark.parametrize("tnorm", ["min", "lukasiewicz"])
def test_a_closure_is_refused_only_beyond_its_true_size(tnorm, room_for):
    degrees = uneven(300)
    matrix, expected = sparse.csr_array(degrees), definitions.closure(degrees, tnorm)
    job = matrix, np.arange(300), tnorms.get(tnorm).conjunction
    count = np.count_nonzero(expected)
    room_for(count)
    assert (closures.closure_rows(*job).toarray() == expected).all()
    assert closures.closure_rows(*job, give_up_at=count + 1).nnz == count
    with pytest.raises(closures.TooFullError):
        closures.closure_rows(*job, give_up_at=count)
    room_for(count - 1)
    with pytest.raises(MemoryError, match="closure fills in") as error:
        closures.closure_rows(*job)
    assert pairs_named(error) == count


def test_degrees_too_small_for_float32_take_no_room(room_for):
    n = 1200
    R = FuzzyRelation(sparse.diags_array(np.full(n - 1, 2.0**-60, np.float32), offsets=1))
    room_for(2 * n - 3, 8)
    assert R.closure("product").to_sparse().nnz == 2 * n - 3


@pytest.mark.parametrize("tnorm", ["lukasiewicz", TNorm(lambda x, y: max(0, x + y - 1))], ids=str)
def test_terms_that_vanish_take_no_room(tnorm, room_for):
    n = 1000
    weights = np.where(np.arange(n) < 10, 0.75, 0.25)
    star = FuzzyRelation(sparse.coo_array((weights, (np.arange(n), np.zeros(n, int))), (n, n)))
    room_for(100_000)
    assert set(star.compose(star.T, tnorm).pairs()) == {
        (x, y, 0.5) for x in range(10) for y in range(10)
    }


def paths(n, length):
    return sparse.diags_array(1.0 * (np.arange(1, n) % length > 0), offsets=1)


@pytest.mark.parametrize(
    ("matrix", "tnorm"),
    [
        (paths(400_000, 400_000), "min"),
        (paths(400_000, 20_000), "lukasiewicz"),
        (
            sparse.random_array(
                (10**5, 10**5), density=3e-5, random_state=np.random.default_rng(0)
            ),
            "product",
        ),
    ],
    ids=["a path", "twenty paths", "a random network"],
)
def test_a_hopeless_closure_is_refused_after_a_small_part_of_it(matrix, tnorm, found, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=8e9))
    with pytest.raises(MemoryError, match="closure fills in"):
        FuzzyRelation(matrix).closure(tnorm)
    assert sum(found) < 2e7


def test_a_closure_that_stays_sparse_is_searched_once(found):
    closed = FuzzyRelation(paths(1000, 10)).closure()
    assert sum(found) == closed.to_sparse().nnz == 100 * 45


def test_a_full_closure_stays_sparse_where_a_dense_one_has_no_room(room_for):
    n = 1200
    room_for(n * n)
    closed = FuzzyRelation(paths(n, n)).closure()
    assert closed.storage == "sparse"
    assert (closed.to_sparse().toarray() == np.triu(np.ones((n, n)), 1)).all()


def test_a_refused_product_takes_little_memory(room_for):
    R = FuzzyRelation(
        sparse.random_array((20_000, 20_000), density=2e-3, random_state=np.random.default_rng(0))
    )
    room_for(2e7)
    with pytest.raises(MemoryError):
        R @ R  # The kernels are loaded before anything is measured.
    tracemalloc.start()
    try:
        with pytest.raises(MemoryError):
            R @ R
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.2 * 12 * 2e7


@pytest.mark.parametrize(("leaders", "storage"), [(53, "sparse"), (56, "dense")])
def test_the_storage_of_a_closure_does_not_depend_on_the_order_of_the_objects(leaders, storage):
    # The leaders reach all the rest through one hub, so the closure holds about 5% of all pairs.
    n = 1050
    rows, columns = (
        np.r_[:leaders, [leaders] * (n - leaders - 1)],
        np.r_[[leaders] * leaders, leaders + 1 : n],
    )
    for seed in range(8):
        order = np.random.default_rng(seed).permutation(n)
        matrix = sparse.coo_array((np.ones(n - 1), (order[rows], order[columns])), (n, n))
        assert FuzzyRelation(matrix).closure().storage == storage
