"""What comparisons call equal or zero is so everywhere, and nothing else is."""

import pickle
from fractions import Fraction

import dask
import dask.array as da
import numpy as np
import pytest
from scipy import sparse

import fuzzyrel
from fuzzyrel import FuzzyRelation, FuzzySet, PartitionTree, tnorms

HOLDERS = {"dense": np.array, "sparse": sparse.csr_array, "dask": lambda a: da.from_array(a, 2)}
every_storage = pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
TINY = np.array([[1, 3e-20, 0], [0, 1, 2e-25], [1e-310, 0, 1]])
APART = [(0, 1, 3e-20), (1, 2, 2e-25), (2, 0, 1e-310)]


def chain(degrees, dtype=float):
    return np.diag(np.array(degrees, dtype), 1)


@every_storage
@pytest.mark.parametrize(
    "without_loops",
    [
        lambda R, E: R & ~E,
        lambda R, E: R & ~R.cut(0.5),
        lambda R, E: R & ~~~E,
        lambda R, E: R.intersection(~E, "lukasiewicz"),
        lambda R, E: R.compose(E, "lukasiewicz") & ~E.closure("lukasiewicz"),
        lambda R, E: R.map(lambda r, e: r * (1 - e), E),
        lambda R, E: R & ~E.map(lambda e: 0.25 + 0.75 * e),
        lambda R, E: fuzzyrel.strict_part(R),
    ],
)
def test_a_subtraction_that_loses_no_digits_hides_no_tiny_degree(hold, without_loops):
    result = without_loops(FuzzyRelation(hold(TINY)), FuzzyRelation(hold(np.eye(3))))
    for each in (result, pickle.loads(pickle.dumps(result))):
        assert list(each.pairs()) == APART and each.levels == (3e-20, 2e-25, 1e-310)
        assert np.count_nonzero(each.cut(0, strict=True)) == 3
        assert not each.is_transitive() and each != np.zeros((3, 3))


def test_tiny_degrees_count_in_properties():
    assert not FuzzyRelation(TINY).check("quasitransitive")
    assert not FuzzyRelation(TINY).check("crisp")
    assert FuzzyRelation([[1 - 1e-13, 0]]).check("crisp")


def test_a_large_product_with_a_crisp_relation_only_selects():
    tiny = 10.0 ** -np.random.default_rng(0).uniform(1, 40, (50, 50))
    assert np.array_equal(FuzzyRelation(tiny).compose(np.eye(50), "yager(2)"), tiny)


def test_a_lazy_complement_waits_until_its_error_matters():
    with dask.config.set(scheduler=pytest.fail):
        R = FuzzyRelation(da.from_array(TINY, 2))
        result = (~R).compose(R, "lukasiewicz").closure("lukasiewicz").cut(0.5)
    assert result.storage == "dask" and ~~R == R


@every_storage
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("steps", [[0.9, 0.8, 0.3], [0.6, 0.7, 0.8, 0.9], [0.9] * 10, [0.99] * 100])
def test_a_path_that_ends_at_zero_is_no_pair(hold, dtype, steps):
    degrees, last = chain(steps, dtype), len(steps)
    R = FuzzyRelation(da.from_array(degrees, 60) if hold is HOLDERS["dask"] else hold(degrees))
    R = R.with_tnorm("lukasiewicz")
    closed, count = R.closure(), last * (last + 1) // 2 - 1
    assert len(list(closed.pairs())) == closed.to_sparse().nnz == count
    assert closed.to_networkx().number_of_edges() == count
    assert np.count_nonzero(closed.cut(1e-30)) == np.count_nonzero(closed.map(np.sqrt)) == count
    assert closed.astype(Fraction)[0, last] == 0 and "e-" not in str(closed)
    assert fuzzyrel.strongest_path(R, 0, last) is None
    assert len(list(fuzzyrel.reachable(R, [0]).pairs())) == last - 1
    assert (R**last).levels == ()


def test_degrees_that_count_as_equal_are_one_level():
    Z = FuzzyRelation([[0.3, 0.7]])
    assert (Z & ~Z).levels == (0.3,) and (Z & Z.map(lambda z: 1 - z)).levels == (0.3,)
    assert FuzzySet([0.1 + 0.2, 0.3, 0.3 + 1e-11]).levels == (0.3 + 1e-11, 0.3)


def test_close_degrees_do_not_chain_into_one_level():
    R = FuzzyRelation([0.5 + 2e-13 * np.arange(30)])
    sizes = [np.count_nonzero(cut) for _, cut in R.cuts()]
    assert sizes == list(range(3, 31, 3)) and FuzzyRelation.from_cuts(R.cuts()) == R


def test_a_tree_joins_nothing_at_a_level_that_counts_as_zero():
    R = ~FuzzyRelation([[0, 0.9 + 0.1 - 1e-16], [1 - 1e-16, 0]])
    assert PartitionTree(R).levels == (1, 0)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("own", [False, True])
def test_a_sum_of_one_lies_on_the_jump_of_the_nilpotent_tnorm(dtype, own, either_path):
    t = fuzzyrel.TNorm(lambda x, y: min(x, y) if x + y > 1 else 0) if own else "nilpotent"
    hundredths = np.arange(1, 100)
    R, S = (
        FuzzyRelation((np.diag(each) / 100).astype(dtype))
        for each in (hundredths, 100 - hundredths)
    )
    for other in (S, ~~S):
        assert R.intersection(other, t).levels == R.compose(other, t).levels == ()
    assert np.diag(R.union(S, t)).tolist() == [1] * 99
    assert tnorms.get(t)(dtype(0.8), dtype(0.2)) == 0
    assert tnorms.get(t)(dtype(0.8), dtype(0.20001)) == dtype(0.20001)


def test_a_computed_one_is_one_to_the_drastic_tnorm():
    one = FuzzyRelation([[0.1]]).map(lambda r: 0.7 + r + r + r)
    assert one[0, 0] < 1 and one.compose([[0.4]], "drastic")[0, 0] == 0.4


@every_storage
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_rounding_outside_the_interval_is_forgiven_on_the_way_in(hold, dtype):
    step = np.finfo(dtype).eps
    R = FuzzyRelation(hold(np.array([[1 + step, -step], [0.5, 1]], dtype)))
    assert np.asarray(R).tolist() == [[1, 0], [0.5, 1]]
    with pytest.raises(ValueError, match=r"\(1, 0\) is 1.001"):
        np.asarray(FuzzyRelation(hold(np.array([[1 + step, 0], [1.001, 1]], dtype))))


def test_pairs_and_weights_forgive_rounding():
    R = FuzzyRelation.from_pairs([("a", "b", 0.3), ("b", "a", 0.1 + 0.2)], symmetric=True)
    assert R.levels == (0.3,)
    assert FuzzyRelation.from_weights([("a", "b", -2e-16)], scale="distance")["a", "b"] == 1


def test_correlations_get_a_remedy_that_works():
    r = np.array([[1, -0.9], [-0.9, 1]])
    with pytest.raises(ValueError, match=r"correlations r: use \(1 \+ r\) / 2"):
        FuzzyRelation(r)
    assert FuzzyRelation((1 + r) / 2).is_tolerance()


def test_a_tnorm_aligns_labelled_arguments():
    R = FuzzyRelation([[0.8, 0.2], [0.5, 1]], ["a", "b"])
    S, t = FuzzyRelation([[0.4, 0.1], [0.25, 0.5]], ["a", "b"]), tnorms.get("product")
    shuffled = S.restrict(["b", "a"])
    assert t.residuum(R, shuffled) == np.full((2, 2), 0.5) and t(R, shuffled)["a", "b"] == 0.2 * 0.1
    assert t.conorm(0.5, R) == 0.5 + np.asarray(R) / 2
    assert t.residuum(R.to_pandas(), shuffled.to_pandas()).tolist() == [[0.5, 0.5]] * 2
    assert t(FuzzySet({"a": 1, "b": 0}), FuzzySet({"b": 1, "a": 0.5})) == [0.5, 0]
