import copy
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse

from fuzzyrel import FuzzyRelation, FuzzySet, subproduct
from tests import definitions

A = np.array([[1, 0.8, 0], [0.3, 1, 0.5], [0.1, 0, 0.7]])
R = FuzzyRelation(A, list("abc"))
WIDE = FuzzyRelation(A[:2], rows=list("pq"), columns=list("abc"))


def test_it_copies_its_input_and_hands_out_nothing_that_changes_it():
    given = A.copy()
    relation = FuzzyRelation(given)
    given[:] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        np.asarray(relation).setflags(write=True)
    np.array(relation)[:] = 0
    relation.to_sparse().data[:] = 0
    frame = relation.to_pandas()
    frame.iloc[:] = 0
    assert relation == A


@pytest.mark.parametrize(
    "rebuilt",
    [
        lambda: FuzzyRelation(R.to_pandas()),
        lambda: FuzzyRelation(R.to_pandas()[list("cab")]),
        lambda: FuzzyRelation(R.to_sparse(), R.labels),
        lambda: FuzzyRelation(R.to_sympy(), R.labels),
        lambda: FuzzyRelation(np.asfortranarray(A), iter("abc")),
        lambda: FuzzyRelation(A.astype(">f8"), np.array(list("abc"))),
        lambda: FuzzyRelation(A[:, ::-1], rows=list("abc"), columns=list("cba")),
        lambda: FuzzyRelation.from_networkx(R.to_networkx()),
        lambda: FuzzyRelation.from_pairs(R.pairs()),
        lambda: FuzzyRelation.from_pairs({(x, y): degree for x, y, degree in R.pairs()}),
        lambda: FuzzyRelation.from_cuts(R.cuts()),
        lambda: FuzzyRelation.from_function(lambda x, y: R[x, y], R.labels),
        lambda: pickle.loads(pickle.dumps(R)),
        lambda: copy.deepcopy(R),
    ],
)
def test_round_trips(rebuilt):
    relation = rebuilt()
    assert relation.labels == ("a", "b", "c") and (np.asarray(relation) == A).all()
    assert relation.closure() == definitions.closure(A)


@pytest.mark.parametrize("shape", [(3, 3), (600, 600)])
def test_negative_zero_strides_and_read_only_input(shape):
    a = np.where(definitions.matrix("crisp", shape), 0.5, -0.0)
    a.flags.writeable = False
    for given in (a, a.T, a[::-1]):
        relation = FuzzyRelation(given)
        assert not np.signbit(np.asarray(relation)).any() and relation == given
        assert (np.asarray(relation @ relation)[:3] == definitions.compose(given[:3], given)).all()


def test_weights():
    triples = [("a", "b", 2), ("b", "c", 1), ("a", "b", 4), ("b", "a", 3)]
    assert list(FuzzyRelation.from_weights(triples).pairs()) == [
        ("a", "b", 1),
        ("b", "a", 0.5),
        ("b", "c", 1 / 6),
    ]
    jaccard = FuzzyRelation.from_weights(triples, scale="jaccard", symmetric=True)
    assert (jaccard["b", "a"], jaccard["c", "b"]) == (0.9, 0.1)
    assert FuzzyRelation.from_weights(triples, scale="distance")["a", "b"] == 1 / 3
    assert FuzzyRelation.from_weights([("a", "b", 1e308)] * 3)["a", "b"] == 1
    assert FuzzyRelation.from_weights([(1, 2, Fraction(1)), (2, 3, 3)])[1, 2] == Fraction(1, 3)
    assert FuzzyRelation.from_networkx(nx.path_graph(2)) == [[0, 1], [1, 0]]


def test_operators():
    assert (R | R.T) == np.maximum(A, A.T) == R.symmetric_closure()
    assert (R & R.T) == np.minimum(A, A.T) and ~R == 1 - A
    assert (
        R.union(R.T, "product") == A + A.T - A * A.T and R.intersection(A.T, "product") == A * A.T
    )
    assert R**0 == np.eye(3) and R**5 == R @ R @ R @ R @ R
    assert R < R.reflexive_closure() and R.closure() > R and R >= R and not R < R and R != R.T
    assert R.levels == (1, 0.8, 0.7, 0.5, 0.3, 0.1) and R.cut(0.7, strict=True) == (A > 0.7)
    assert R.round(0) == A.round() and R.map(np.sqrt) == A**0.5 and R.cut(0) == np.ones((3, 3))
    assert R.map(lambda r: 0.1 * r + 0.2 * r + 0.7 * r + 2e-16 * r)["a", "a"] == 1
    assert R.restrict(["c", "a"]) == [[0.7, 0.1], [0, 1]] and WIDE.restrict(["q"]).shape == (1, 3)
    assert (
        R.closure().is_preorder() is False
        and FuzzyRelation(np.triu(np.ones((3, 3)))).is_partial_order()
    )
    assert R != None and R != "text"  # noqa: E711


def test_alignment():
    shuffled = R.restrict(list("cab"))
    assert shuffled == R and (R @ shuffled).labels == R.labels and R @ shuffled == R @ R
    assert (WIDE @ shuffled)["q", "c"] == 0.5 and (R | shuffled) == R
    assert (A @ R).labels == R.labels and (A @ R) == (R @ A) == definitions.compose(A, A)
    assert (A.tolist() @ R) == R @ R and (A <= R) is True and (A | R).labels == R.labels
    assert (WIDE @ A).columns == (0, 1, 2)
    permuted = FuzzyRelation(A).restrict([2, 0, 1])
    numbered = FuzzyRelation(A)
    assert permuted == numbered and permuted @ numbered == numbered @ permuted == numbered**2


def test_the_tnorm_is_carried():
    product = R.with_tnorm("product")
    assert R.tnorm == "min" and (R @ product).tnorm == (R | product).T.closure().tnorm == "product"
    assert (R @ product)["a", "c"] == (product**2)["a", "c"] == 0.4 and product == R
    assert R.compose(R, "product").tnorm == "min" and product.compose(R, "min")["a", "c"] == 0.5
    assert product.compose(R.with_tnorm("min"), "min") == R @ R


def test_types_of_degree():
    narrow = FuzzyRelation(A.astype(np.float32), R.labels)
    assert (narrow @ narrow).dtype == (narrow @ R.cut(0.5)).dtype == (narrow**0).dtype == np.float32
    assert (narrow @ R).dtype == np.float64 and narrow @ R == R @ R and ~~narrow == R
    assert narrow.cut(0.7)["c", "c"] == 1 and narrow.cut(0.7, tol=0)["c", "c"] == 0
    assert (R @ R.astype(Fraction))["a", "b"] == Fraction(4, 5)
    assert FuzzyRelation([[sympy.Rational(1, 3), 0.5]])[0, 1] == Fraction(1, 2)
    assert FuzzyRelation([[1e-30]]) != [[0]] and FuzzyRelation([[1e-30]]).equals([[0]], 1e-9)
    assert ~~FuzzyRelation([[1e-30]]) == [[1e-30]]


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (0, 2), (2, 0)])
def test_empty_and_single(shape):
    relation = FuzzyRelation(np.ones(shape))
    square = relation @ relation.T
    assert square == np.full((shape[0],) * 2, min(shape[1], 1)) == square.closure("product")
    assert square.is_transitive() and str(relation) and repr(~relation) and relation._repr_html_()
    assert len(list(relation.pairs())) == len(relation.levels) == min(shape)


def test_fuzzy_sets_and_images():
    members = FuzzySet(pd.Series({"c": 0.9, "a": 0.2, "b": 0.4}))
    assert dict((members @ R).items()) == {"a": 0.3, "b": 0.4, "c": 0.7}
    assert dict((R @ members).items()) == {"a": 0.4, "b": 0.5, "c": 0.7}
    assert R @ [0, 0, 1] == [0, 0.5, 0.7] and np.array([0, 0, 1]) @ R == [0.1, 0, 0.7]
    assert (
        (members | ~members)["a"] == 0.8 and members.cut(0.4) == [1, 0, 1] and members <= [1, 1, 1]
    )
    assert members.map(lambda m: m / 2).levels == (0.45, 0.2, 0.1) and "0.9" in repr(members)
    assert WIDE.domain() == [1, 1]
    assert WIDE.range() == FuzzySet({"c": 0.5, "a": 1, "b": 1})
    assert members.extend(["x", "y"])["c", "y"] == 0.9 and members.extend(2).domain() == members
    assert (FuzzySet([0.5]) @ FuzzyRelation([[0.7]]))[0] == 0.5


def test_display():
    labelled = FuzzyRelation([[0.99999999, 1 / 3], [0, 1]], ["台北", "<b>\x1b\n"])
    assert str(labelled).splitlines() == [
        "                 台北  <b>\\x1b\\n",
        "台北       0.99999999     0.3333",
        "<b>\\x1b\\n           0          1",
    ]
    assert "<b>" not in labelled._repr_html_()
    large = str(FuzzyRelation.identity(100_000))
    assert "100000 x 100000" in large and len(large.splitlines()) < 20


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (
            lambda: FuzzyRelation([[1, 1.2], [0, 1]], ["b", "c"]),
            ValueError,
            r"degree at \(b, c\) is 1.2; degrees lie in \[0, 1\]",
        ),
        (lambda: FuzzyRelation(np.diag([1] * 599 + [-0.5])), ValueError, r"\(599, 599\) is -0.5"),
        (lambda: FuzzyRelation([[0, np.nan]]), ValueError, r"\(0, 1\) is nan.*NaN"),
        (lambda: FuzzyRelation([[0, 3], [3, 0]]), ValueError, "distances"),
        (lambda: FuzzyRelation([[1, 0], [1]]), ValueError, "row 1 has length 1"),
        (lambda: FuzzyRelation([[1, "0.5"]]), TypeError, r"\(0, 1\) is the text '0.5'"),
        (lambda: FuzzyRelation([[1, None]]), TypeError, r"\(0, 1\) is None"),
        (lambda: FuzzyRelation([[0.5j]]), TypeError, "real number"),
        (lambda: FuzzyRelation(np.ma.masked_equal([[0, 1]], 1)), ValueError, "masked"),
        (lambda: FuzzyRelation([0.5, 1]), ValueError, "FuzzySet"),
        (lambda: FuzzyRelation(A, list("aba")), ValueError, "duplicate 'a' is at 0 and at 2"),
        (lambda: FuzzyRelation(A, list("ab")), ValueError, "2 labels for 3"),
        (lambda: FuzzyRelation(A, {"a", "b", "c"}), TypeError, "order"),
        (lambda: FuzzyRelation(A[:2], list("ab")), ValueError, "rows= and columns="),
        (lambda: FuzzyRelation(A, tnorm="max"), ValueError, "unknown t-norm 'max'"),
        (
            lambda: FuzzyRelation.from_pairs([("a", "b", 0.1), ("b", "a", 0.2)], symmetric=True),
            ValueError,
            r"\(a, b\).*0.1 and 0.2",
        ),
        (lambda: FuzzyRelation.from_pairs([("a", "z", 1)], ["a"]), ValueError, "'z'.*not among"),
        (lambda: FuzzyRelation.from_pairs([("a", "b")]), ValueError, "pair 0"),
        (lambda: FuzzyRelation.from_pairs([("a", "b", 7)]), ValueError, r"\(a, b\) is 7"),
        (lambda: FuzzyRelation.from_weights([("a", "b", -1)]), ValueError, r"\(a, b\) is -1"),
        (lambda: FuzzyRelation.from_cuts([(0.5, A)]), ValueError, "not crisp"),
        (lambda: R["a", "z"], KeyError, "'z' is not among the columns"),
        (lambda: R["a"], TypeError, r"R\[x, y\]"),
        (lambda: R @ FuzzyRelation(A, list("abd")), ValueError, "'c'.*'d'"),
        (lambda: R | FuzzyRelation(A, list("abd")), ValueError, "'c'.*'d'"),
        (lambda: R @ A[:2], ValueError, r"\(3, 3\) and \(2, 3\) do not compose"),
        (lambda: R <= A[:2], ValueError, "same shape"),
        (lambda: WIDE.closure(), ValueError, r"square.*\(2, 3\)"),
        (
            lambda: FuzzyRelation(A, rows=list("abc"), columns=list("abd")).is_symmetric(),
            ValueError,
            "'c'.*'d'",
        ),
        (lambda: R.with_tnorm("product") @ R.with_tnorm("min"), ValueError, "product and min"),
        (lambda: R.check("transitiv"), ValueError, "did you mean 'transitive'"),
        (lambda: R.cut(1.5), ValueError, "alpha is 1.5"),
        (lambda: R.cut(0.5, tol=-1), ValueError, "tol"),
        (lambda: R**-1, ValueError, "R.T"),
        (lambda: R**0.5, TypeError, "map"),
        (lambda: R + R, TypeError, "map"),
        (lambda: A * R, TypeError, "map"),
        (lambda: R >= 0.5, TypeError, "cut"),
        (lambda: np.float64(0.5) == R, TypeError, "cut"),
        (lambda: bool(R), TypeError, "neither true nor false"),
        (lambda: R.map(lambda r: 2 * r), ValueError, r"\(a, a\) is 2"),
        (lambda: R.map(lambda r: r[0]), ValueError, "shape"),
        (lambda: R.to_pandas() @ R, TypeError, "ordinary matrix product"),
        (lambda: sparse.csr_array(A) @ R, TypeError, "ordinary matrix product"),
        (lambda: R | FuzzySet([1, 1, 1]), TypeError, "extend"),
        (lambda: FuzzySet({"a": 2}), ValueError, r"\(a\) is 2"),
        (lambda: FuzzyRelation(np.ones((10**6, 1))) @ np.ones((1, 10**6)), MemoryError, "8 TB"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("given", "dtype"),
    [
        ([[np.float32(0.7), 0], [0, 1]], np.float32),
        ([[np.float32(0.7), 0.2], [0, 1]], np.float64),
        ([np.float32([0.7, 0.2]), [0.1, 1]], np.float64),
        (np.float16([[0.7, 0], [0, 1]]), np.float32),
        (pd.DataFrame([[0.7, 0], [0, 1]], dtype="Float32"), np.float32),
        (pd.DataFrame({0: np.float32([0.7, 0]), 1: [0.2, 1]}), np.float64),
    ],
)
def test_a_narrow_float_stays_in_its_own_cut_beside_other_numbers(given, dtype):
    relation = FuzzyRelation(given)
    assert relation.dtype == dtype and relation.cut(0.7) == np.eye(2)


def test_computed_floats_keep_their_rounding_error_beside_fractions():
    assert ~FuzzyRelation([[0.7]]) == FuzzyRelation([[Fraction(3, 10)]])
    assert FuzzyRelation([[1 / 3]]) != FuzzyRelation([[Fraction(1, 3)]])


@pytest.mark.parametrize(
    "function",
    [
        lambda r: np.maximum(r, r.T),
        lambda r: r * (r > r.mean()),
        lambda r: r / r.sum(axis=1)[:, None],
    ],
)
def test_a_function_of_the_whole_matrix_gives_one_answer_in_every_storage(function):
    a = np.maximum(definitions.matrix("mostly_zeros", (40, 40)), np.eye(40))
    for relation in (
        FuzzyRelation(sparse.csr_array(a)),
        FuzzyRelation(np.maximum(a, a.T)).closure(),
    ):
        assert relation.storage != "dense" and relation.map(function) == function(
            np.array(relation)
        )
        assert relation.map(np.square).storage == relation.storage


def test_operands_of_other_kinds():
    assert R.to_sympy() @ R == R @ R and R @ {"a": 0, "c": 1, "b": 0} == [0, 0.5, 0.7]
    assert FuzzySet([0.5, 0.2]) @ np.eye(2) == np.eye(2) @ FuzzySet([0.5, 0.2]) == [0.5, 0.2]
    assert FuzzySet(FuzzySet({"a": 0.1, "b": 0.9}), ["b", "a"])["a"] == 0.1
    assert FuzzyRelation(A).restrict([0, 1, 2]) | R == R and R.round(-400) == np.zeros((3, 3))
    assert FuzzyRelation.from_cuts((R & np.zeros((3, 3))).cuts()).labels == R.labels


@pytest.mark.parametrize(
    "labels", [["a", None], [2**60 + 1, 0.5], np.array([1, 2], "m8[ns]"), [("a", 1), ("b", 2)]]
)
def test_unusual_labels(labels):
    relation = FuzzyRelation([[1, 0.5], [0, 1]], labels)
    assert relation[labels[0], labels[1]] == 0.5 and relation.restrict(labels[:1]).shape == (1, 1)
    assert FuzzyRelation(relation.to_pandas()).labels == relation.labels


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.map(lambda r: None), "returned is None"),
        (lambda: R.astype(Fraction).map(np.sqrt), r"astype\(float\)"),
        (lambda: FuzzyRelation.from_pairs([{"x": 1, "y": 2, "w": 0.3}]), "pair 0"),
        (lambda: FuzzyRelation.from_pairs([("a", "b", [0.5, 0.2])]), "one value"),
        (lambda: FuzzyRelation.from_pairs([([1], 2, 0.5)]), "labels"),
        (lambda: FuzzyRelation.from_networkx(nx.karate_club_graph()), "from_weights"),
        (lambda: FuzzyRelation([[1, 10**400]]), r"\(0, 1\) is too large"),
        (lambda: FuzzyRelation([[1]], [pd.NA]), "missing"),
        (lambda: FuzzySet([1, 0]) | [1, 0, 0], r"\(2,\) and \(3,\)"),
    ],
)
def test_more_bad_input(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


@pytest.mark.parametrize(("count", "step"), [(1000, 1), (1001, 1), (1001, 10**6), (1001, 10**18)])
def test_integer_ends_come_in_first_seen_order(count, step):
    ends = np.random.default_rng(0).integers(-50, 300, (count, 2)).tolist()
    triples = [(x * step, y * step, 0.5) for x, y in ends]
    relation = FuzzyRelation.from_pairs(triples)
    assert relation.labels == tuple(dict.fromkeys(end for pair in triples for end in pair[:2]))
    assert set(relation.pairs()) == set(triples)


@pytest.mark.parametrize(
    "shape", [(300, 17, 15), (300, 16, 15), (300, 17, 16), (15, 70, 1500), (2, 70_000, 2)]
)
def test_thin_products_by_numpy(shape, on_numpy):
    a, b = definitions.matrix("uniform", shape[:2]), definitions.matrix("uniform", shape[:0:-1], 1)
    assert (np.asarray(a @ FuzzyRelation(b).T) == definitions.compose(a, b.T)).all()
    assert subproduct(a, FuzzyRelation(b).T) == np.where(a[:, None] <= b, 1, b).min(axis=2)
