"""Dask storage on a real cluster of two worker processes."""

import os
import pickle

import cloudpickle
import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster, get_task_stream

import fuzzyrel
from fuzzyrel import FuzzyRelation, TNorm
from fuzzyrel.storage.dask import grids
from tests import definitions
from tests.storage.samples import assert_degrees, sample

MEMORY_LIMIT = 10**9


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            memory_limit=MEMORY_LIMIT,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_both_workers_share_a_closure(client):
    r = definitions.matrix("mostly_zeros", (120, 120))
    with get_task_stream(client) as stream:
        closed = FuzzyRelation(da.from_array(r, 20)).closure("product")
        assert_degrees(closed, definitions.closure(r, "product"), exact=False)
    assert len({task["worker"] for task in stream.data}) == 2


def test_operators_and_checks_with_other_storages(client):
    (R, r), (S, s), (E, e) = sample("dask"), sample("sparse", seed=1), sample("tree")
    own = TNorm(lambda x, y: x * y)
    expected = definitions.compose(np.maximum(r, e) ** 2, s, "product")
    assert_degrees((R | E).map(lambda x: x**2).compose(S, own), expected, exact=False)
    assert str(R.check("transitive")) == str(FuzzyRelation(r).check("transitive"))
    assert R.closure().is_transitive()
    assert_degrees(pickle.loads(pickle.dumps(R.cut(0.5))), r >= 0.5)


def test_a_persisted_relation_is_read_from_the_workers(client):
    R, r = sample("dask")
    kept = FuzzyRelation(R.closure().to_dask().persist())
    assert_degrees(kept.map(np.sqrt) @ R, definitions.compose(definitions.closure(r) ** 0.5, r))


def test_a_bad_degree_comes_back_as_a_value_error(client):
    R = FuzzyRelation(da.from_array(3 * np.eye(4, k=-3), 2), list("abcd"))
    with pytest.raises(ValueError, match=r"degree at \(d, a\) is 3"):
        R["d", "b"]


def test_blocks_are_split_to_suit_the_workers_memory(client):
    R = FuzzyRelation(da.zeros((16_000, 16_000), chunks=8000))
    block_bytes = 8 * np.prod((R @ R).to_dask().chunksize)
    assert block_bytes <= MEMORY_LIMIT / grids.BLOCKS_PER_THREAD


@pytest.mark.parametrize(
    "operation", [lambda R: R.map(np.sqrt), lambda R: R | R.T, fuzzyrel.strict_part]
)
def test_a_task_does_not_carry_the_whole_relation(operation):
    r = definitions.matrix("uniform", (300, 300))
    grid = operation(FuzzyRelation(da.from_array(r, 100))).to_dask()
    assert len(cloudpickle.dumps(grid.dask[grid.name, 0, 0])) < r.nbytes / 20


def test_the_answer_survives_the_loss_of_a_worker(client, tmp_path):
    r, marker = definitions.matrix("uniform", (120, 120)), tmp_path / "died"

    def end_one_worker(block, block_id):
        if block_id == (2, 3) and not marker.exists():
            marker.write_text(str(os.getpid()))
            os._exit(1)
        return block

    # It dies between two products, while it holds blocks of the first.
    R, workers = FuzzyRelation(da.from_array(r, 20)), client.run(os.getpid).values()
    square = (R @ R).to_dask().map_blocks(end_one_worker, meta=np.empty((0, 0)))
    assert_degrees(FuzzyRelation(square) @ R, definitions.compose(definitions.compose(r, r), r))
    assert int(marker.read_text()) in workers
