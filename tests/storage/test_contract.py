"""Every storage, and every mixture of two, gives the answers of the definitions."""

import functools
import itertools
import pickle
from fractions import Fraction

import numpy as np
import pytest

import fuzzyrel
from fuzzyrel import FuzzyRelation, FuzzySet, TNorm
from fuzzyrel.extension import unwrap
from fuzzyrel.storage.sparse import closures
from fuzzyrel.tuning import storage as tuning
from tests import definitions
from tests.definitions import ON_ARRAYS, RESIDUA, TNORMS
from tests.storage.samples import SIZE, STORAGES, assert_degrees, held, sample

each_storage = pytest.mark.parametrize("storage", STORAGES)
each_mixture = pytest.mark.parametrize(
    ("first", "second"), list(itertools.product(STORAGES, STORAGES))
)
each_type = pytest.mark.parametrize("dtype", [np.float64, np.float32])
some_tnorms = pytest.mark.parametrize("tnorm", ["min", "product", "lukasiewicz"])
# Above this size, sparse relations are searched and not filled in.
SEARCHED = 300


@each_storage
@each_type
def test_reading(storage, dtype):
    R, r = sample(storage, dtype=dtype)
    assert R.dtype == dtype
    assert_degrees(R, r)
    assert_degrees(R.T, r.T)
    assert [R[x, 7 * x % SIZE] for x in range(0, SIZE, 3)] == [
        r[x, 7 * x % SIZE] for x in range(0, SIZE, 3)
    ]
    assert list(R.pairs()) == [(x, y, r[x, y]) for x, y in np.argwhere(r).tolist()]
    assert list(R.levels) == sorted(set(r[r > 0]), reverse=True)
    assert_degrees(R.domain(), r.max(axis=1))
    assert_degrees(R.range(), r.max(axis=0))


@each_storage
@each_type
def test_printing_shows_the_degrees_in_the_corners(storage, dtype):
    R, r = sample(storage, dtype=dtype)
    header, *lines = (line.replace("...", "").split() for line in str(R).splitlines()[1:])
    table = np.array([line for line in lines if line], float)
    expected = r[np.ix_(table[:, 0].astype(int), [int(label) for label in header])]
    assert expected.any()
    assert np.array_equal(table[:, 1:].astype(dtype), expected)


@pytest.fixture(params=[1 << 22, 6 * SIZE], ids=["one band", "bands of seven rows"])
def band_height(request, monkeypatch):
    monkeypatch.setattr(tuning, "READ_AT_ONCE", request.param)
    return min(1 + request.param // SIZE, SIZE)


@each_storage
def test_bands_cover_the_rows_in_order(storage, band_height):
    R, r = sample(storage)
    tops, bands = zip(*unwrap(R).bands(), strict=True)
    assert tops == tuple(range(0, SIZE, band_height))
    assert np.array_equal(np.vstack(bands), r)


@each_storage
def test_count_pairs(storage, band_height):
    R, r = sample(storage)
    for given, degrees in (
        (R, r),
        (R.cut(0.9), r >= 0.9),
        (R.reflexive_closure(), r + np.eye(SIZE)),
        (R.cut(1, strict=True), 0 * r),
    ):
        assert unwrap(given).count_pairs() == sum(degree > 0 for degree in degrees.flat)


@each_storage
@pytest.mark.parametrize("order", ["by class", "one shuffle", "two shuffles"])
@pytest.mark.parametrize("lefts", [[0, 1, 9, 20, 39], [0, 15, 17]], ids=["square", "oblong"])
def test_block_maxima(storage, order, lefts, band_height):
    R, r = sample(storage)
    tops, shuffled = [0, 1, 9, 20, 39], np.random.default_rng(0).permutation
    # Sorting the rows of an ultrametric keeps each of its classes together.
    rows = np.lexsort(np.maximum(r, np.eye(SIZE))) if order == "by class" else shuffled(SIZE)
    columns = shuffled(SIZE) if order == "two shuffles" else rows
    expected = [
        [r[np.ix_(xs, ys)].max() for ys in np.split(columns, lefts[1:])]
        for xs in np.split(rows, tops[1:])
    ]
    maxima = unwrap(R).block_maxima(rows, columns, np.array(tops), np.array(lefts))
    assert maxima.tolist() == expected


@each_storage
def test_conversions(storage):
    R, r = sample(storage)
    assert np.array_equal(R.to_sparse().toarray(), r)
    assert R.to_dask(16).chunks == ((16, 16, 8),) * 2
    assert np.array_equal(R.to_dask(16).compute(), r)
    assert_degrees(R.astype(np.float32), r.astype(np.float32))
    assert R.astype(Fraction).levels[0] == Fraction(str(r.max()))
    copy = pickle.loads(pickle.dumps(~~R.map(np.sqrt)))
    assert_degrees(copy, np.sqrt(r), exact=False)
    assert pickle.loads(pickle.dumps(R)).storage == storage


@each_storage
def test_what_is_handed_out_cannot_change_it(storage):
    R, r = sample(storage)
    np.array(R)[:] = 0.5
    R.to_sparse().data[:] = 0.5
    R.to_dask()[:] = 0.5
    R.to_dask(-1).compute()[:] = 0.5
    assert_degrees(R, r)


@each_storage
@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ([5, 30, 2], None),
        (list(range(SIZE - 1, 2, -1)), None),
        ([17], list(range(SIZE))),
        (list(range(SIZE)), [39, 0]),
        ([], None),
        ([1, 2], []),
    ],
)
def test_restriction(storage, rows, columns):
    R, r = sample(storage)
    assert_degrees(R.restrict(rows, columns), r[rows][:, rows if columns is None else columns])


@each_storage
@each_type
def test_operators_on_one_relation(storage, dtype):
    R, r = sample(storage, dtype=dtype)
    assert_degrees(~R, 1 - r)
    assert_degrees(R.map(np.square), r**2)
    assert_degrees(R.map(lambda x: 4 * x * (1 - x)), 4 * r * (1 - r))
    tenths = np.vectorize(lambda degree: float(round(Fraction(str(dtype(degree))), 1)))
    assert_degrees(R.round(1), tenths(r).astype(dtype))
    assert_degrees(R.reflexive_closure(), np.maximum(r, np.eye(SIZE)))
    assert_degrees(R.symmetric_closure(), np.maximum(r, r.T))
    assert_degrees(fuzzyrel.strict_part(R), np.maximum(r - r.T, 0))
    assert_degrees(R**0, np.eye(SIZE))
    assert_degrees(R**3, functools.reduce(definitions.compose, [r] * 3))
    for level in (0, float(str(r[r > 0][0])), 0.5, 1):
        assert_degrees(R.cut(level), r >= dtype(level))
        assert_degrees(R.cut(level, strict=True), r > dtype(level))


@each_storage
def test_cuts_give_the_relation_back(storage):
    R, r = sample(storage)
    assert_degrees(FuzzyRelation.from_cuts(R.round(1).cuts()), r.round(1))


@each_mixture
def test_unions_intersections_and_maps(first, second):
    (R, r), (S, s) = sample(first), sample(second, seed=1)
    assert_degrees(R | S, np.maximum(r, s))
    assert_degrees(R & S, np.minimum(r, s))
    assert_degrees(R.intersection(S, "product"), r * s)
    assert_degrees(R.union(S, "lukasiewicz"), np.minimum(r + s, 1), exact=False)
    assert_degrees(R.map(lambda x, y, z: (x + y + z) / 3, S, R.T), (r + s + r.T) / 3)


@each_mixture
def test_comparisons(first, second):
    r, s = sample("tree")[1], sample("tree", seed=1)[1]
    R, same, other = held(first, r), held(second, r), held(second, s)
    lower = held(second, np.where(r == r.max(), r.max() - 1e-9, r))
    assert R == same and R <= same and not R < same
    assert lower < R and R > lower and not R <= lower and R != lower
    assert R.equals(lower, tol=1e-8)
    assert not R <= other and not other <= R


@each_mixture
def test_operands_are_aligned_by_label_and_brought_to_one_type(first, second):
    (R, r), (S, s) = sample(first, dtype=np.float32), sample(second, seed=1)
    names = [f"o{i}" for i in range(SIZE)]
    R, S, s = FuzzyRelation(R, names), FuzzyRelation(S, names[::-1]), s[::-1, ::-1]
    assert (R | S).dtype == np.float64
    assert_degrees(R | S, np.maximum(r, s))
    assert_degrees(R @ S, definitions.compose(r, s))


@each_mixture
@some_tnorms
def test_composition(first, second, tnorm, either_path):
    (R, r), (S, s) = sample(first), sample(second, seed=1)
    assert_degrees(R.compose(S, tnorm), definitions.compose(r, s, tnorm), exact=tnorm == "min")


@each_storage
@pytest.mark.parametrize("tnorm", ["min", "product", "hamacher"])
def test_composition_and_closure_keep_float32(storage, tnorm, either_path):
    R, r = sample(storage, dtype=np.float32)
    square, closed = R.compose(R, tnorm), R.closure(tnorm)
    assert square.dtype == closed.dtype == np.float32
    assert_degrees(square, definitions.compose(r, r, tnorm), exact=tnorm == "min")
    assert_degrees(closed, definitions.closure(r, tnorm), exact=tnorm == "min")


@each_storage
@pytest.mark.parametrize("name", ["nilpotent", "drastic", "yager(2)", "einstein"])
def test_other_tnorms(storage, name, on_numpy):
    R, r = sample(storage)
    tnorm = TNorm(TNORMS[name]) if name == "einstein" else name
    R, r = R.map(np.cbrt).reflexive_closure(), np.maximum(np.cbrt(r), np.eye(SIZE))
    assert_degrees(R.compose(R.T, tnorm), definitions.compose(r, r.T, name), exact=False)
    assert_degrees(R.closure(tnorm), definitions.closure(r, name), exact=False)


@pytest.mark.parametrize("first", ["dense", "sparse", "dask"])
@pytest.mark.parametrize("second", ["dense", "sparse", "dask"])
@pytest.mark.parametrize("shape", [(7, 31, 12), (1, 30, 1), (20, 1, 9)])
def test_rectangular_composition(first, second, shape):
    a, b = definitions.matrix("uniform", shape[:2]), definitions.matrix("uniform", shape[1:], 1)
    assert_degrees(held(first, a) @ held(second, b), definitions.compose(a, b))


@each_storage
def test_composition_with_nothing(storage):
    R, _ = sample(storage)
    assert (R.restrict([], R.columns) @ R).shape == (0, SIZE)
    assert_degrees(R.restrict(R.rows, []) @ R.restrict([], R.columns), np.zeros((SIZE, SIZE)))


@each_mixture
@pytest.mark.parametrize("tnorm", ["min", "lukasiewicz"])
def test_residual_products(first, second, tnorm):
    (R, r), (S, s) = sample(first), sample(second, seed=1)
    R, r = R.cut(0.9) | R.map(np.square), np.maximum(r >= 0.9, r**2)
    implies = np.vectorize(RESIDUA[tnorm], otypes=[float])
    sub, sup = implies(r[:, :, None], s).min(axis=1), implies(s, r[:, :, None]).min(axis=1)
    assert_degrees(fuzzyrel.subproduct(R, S, tnorm), sub, exact=False)
    assert_degrees(fuzzyrel.superproduct(R, S, tnorm), sup, exact=False)
    assert_degrees(fuzzyrel.left_residual(R.T, S, tnorm), sub, exact=False)


@each_storage
@some_tnorms
@pytest.mark.parametrize("members", [1, SIZE])
def test_images(storage, tnorm, members):
    R, r = sample(storage)
    a = np.roll(np.pad(np.linspace(0.9, 0.3, members), (0, SIZE - members)), r.sum(1).argmax())
    A, R = FuzzySet(a), R.with_tnorm(tnorm)
    assert_degrees(A @ R, definitions.compose(a[None], r, tnorm)[0], exact=False)
    assert_degrees(R @ A, definitions.compose(r, a[:, None], tnorm)[:, 0], exact=False)


@functools.cache
def _closed_sample(storage, tnorm):
    R, r = sample(storage, size=SEARCHED)
    if storage != "tree":  # Fewer pairs, so that the closure stays sparse.
        r = r * (np.subtract.outer(*[np.arange(SEARCHED)] * 2) % 3 == 0) * (r < 0.97)
        R = held(storage, r)
    return R, r, definitions.closure(r, tnorm)


@each_storage
@some_tnorms
def test_closure_and_reachable(storage, tnorm, either_path):
    R, _, closed = _closed_sample(storage, tnorm)
    assert_degrees(R.closure(tnorm), closed, exact=tnorm == "min")
    assert R.closure(tnorm).storage == storage
    for sources in ([], [250, 3], list(range(0, SEARCHED, 9))):
        assert_degrees(fuzzyrel.reachable(R, sources, tnorm), closed[sources], exact=False)


@each_storage
@some_tnorms
def test_closure_that_fills_in(storage, tnorm):
    R, r = sample(storage, size=SEARCHED)
    assert_degrees(R.closure(tnorm), definitions.closure(r, tnorm), exact=tnorm == "min")


@pytest.mark.parametrize("storage", ["dense", "sparse", "dask"])
@each_type
def test_closure_of_a_symmetric_relation(storage, dtype, either_path):
    r = np.triu(sample("dense", dtype=dtype)[1])
    r = np.maximum(r, r.T)
    closed = held(storage, r).closure()
    assert closed.storage == ("dask" if storage == "dask" else "tree")
    assert_degrees(closed, definitions.closure(r))


@each_storage
@some_tnorms
def test_strongest_path(storage, tnorm):
    R, r, closed = _closed_sample(storage, tnorm)
    longest = np.unravel_index((closed - r + 1e-9 * closed).argmax(), r.shape)
    for x, y in (longest, np.argwhere(r)[0]):
        nodes, degree = fuzzyrel.strongest_path(R, int(x), int(y), tnorm)
        steps = [r[pair] for pair in itertools.pairwise(nodes)]
        assert (nodes[0], nodes[-1]) == (x, y)
        assert functools.reduce(TNORMS[tnorm], steps) == pytest.approx(closed[x, y])
        assert degree == pytest.approx(closed[x, y])
    assert fuzzyrel.strongest_path(R, *np.argwhere(closed == 0)[-1].tolist(), tnorm) is None


@each_storage
@some_tnorms
@pytest.mark.parametrize("symmetric", [False, True])
def test_backbone(storage, tnorm, symmetric):
    R, r = sample(storage, size=SEARCHED)
    if symmetric:
        R, r = R.symmetric_closure(), np.maximum(r, r.T)
    expected = r * (definitions.closure(r, tnorm) <= r + 1e-13) * (1 - np.eye(SEARCHED))
    assert_degrees(fuzzyrel.backbone(R, tnorm), expected)


@pytest.mark.parametrize("tnorm", ["min", "product", "hamacher", "lukasiewicz"])
@pytest.mark.parametrize("kind", ["uniform", "two_digit"])
@pytest.mark.parametrize(("dtype", "symmetric"), [("f8", False), ("f4", False), ("f8", True)])
def test_backbone_of_a_network_that_is_searched(
    tnorm, kind, dtype, symmetric, on_kernels, monkeypatch
):
    searches, search = [], closures.best_detours
    monkeypatch.setattr(closures, "best_detours", lambda *a: searches.append(a) or search(*a))
    monkeypatch.setattr(tuning, "DETOURS_ABOVE", 0)
    monkeypatch.setattr(tuning, "DETOUR_SHARE", 1)
    r = definitions.matrix(kind, (SEARCHED, SEARCHED)) ** 0.5
    r *= definitions.matrix("uniform", r.shape, seed=1) < 5 / SEARCHED
    r = np.maximum(r, r.T) if symmetric else r
    kept = (definitions.closure(r, tnorm) <= r + 1e-13) & (r > 0) & ~np.eye(SEARCHED, dtype=bool)
    assert 0 < kept.sum() < 0.9 * np.count_nonzero(r)
    # Under min, a spanning tree or the dense closure serves better than a search.
    for storage, is_searched in (
        ("sparse", tnorm != "min" or not symmetric),
        ("dense", tnorm != "min"),
    ):
        searches.clear()
        backbone = fuzzyrel.backbone(held(storage, r.astype(dtype)), tnorm)
        assert_degrees(backbone.cut(0, strict=True), kept)
        assert len(searches) == is_searched, storage


def _sides(name, r, tnorm):
    """Both sides of a property at every choice of objects."""
    if name in ("semitransitive", "ferrers"):
        t = ON_ARRAYS[tnorm]
        x, y, z, w = np.ix_(*[np.arange(len(r))] * 4)
        left = t(r[x, y], r[y, z] if name == "semitransitive" else r[z, w])
        right = 1 - t(1 - r[x, w], 1 - (r[w, z] if name == "semitransitive" else r[z, y]))
        return np.broadcast_arrays(left, right)
    cases = list(definitions.sides(name, r.tolist(), TNORMS[tnorm]))
    shape = (len(r),) * len(cases[0][0])
    return [np.reshape([case[side] for case in cases], shape).astype(float) for side in (1, 2)]


def _checked_degrees(name):
    """A tree, and a directed relation, each large enough that storages are asked for products."""
    size = 33 if name in definitions.OF_SEVERAL else 130
    return (sample(storage, size=size)[1] for storage in ("tree", "dense"))


@pytest.mark.parametrize("name", definitions.INEQUALITIES)
@pytest.mark.parametrize("tnorm", ["min", "lukasiewicz"])
def test_checks(name, tnorm):
    implies = np.vectorize(RESIDUA[tnorm], otypes=[float])
    for r, storages in zip(
        _checked_degrees(name), (STORAGES, ["dense", "sparse", "dask"]), strict=True
    ):
        left, right = _sides(name, r, tnorm)
        broken = left > right + 1e-13
        degree = implies(left[broken], right[broken]).min(initial=1)
        for storage in storages:
            verdict = held(storage, r).check(name, tnorm)
            assert bool(verdict) == (not broken.any()), storage
            assert verdict.degree == pytest.approx(degree), storage
            if not verdict:
                assert broken[verdict.witness], storage
                assert implies(left[verdict.witness], right[verdict.witness]) == pytest.approx(
                    degree
                )


def _degree_of_inclusion(left, right):
    """How far left <= right holds everywhere, by the residuum of min."""
    return np.where(left > right + 1e-13, right, 1).min()


def _degree_of_derived_property(name, r):
    """The degree of a property under min, as docs/properties.md defines it."""
    is_loop = np.eye(len(r), dtype=bool)
    if name == "acyclic":
        closed = definitions.closure(r)
        return _degree_of_inclusion(np.minimum(closed, closed.T) * ~is_loop, 0 * r)
    if name == "quasitransitive":
        strict = np.minimum(r, 1 - r.T)
        return _degree_of_inclusion(definitions.compose(strict, strict), strict)
    if name == "crisp":
        return np.isin(r, (0, 1)).all()
    if name == "reciprocal":
        return np.allclose((r + r.T)[~is_loop], 1)
    sides = {
        "trichotomous": [(r * is_loop, 0 * r), (1.0 * ~is_loop, abs(r - r.T))],
        "equivalence": [(1.0 * is_loop, r), (r, r.T), (definitions.compose(r, r), r)],
    }
    return min(_degree_of_inclusion(*each) for each in sides[name])


@each_storage
@pytest.mark.parametrize(
    "name", ["acyclic", "quasitransitive", "crisp", "reciprocal", "trichotomous", "equivalence"]
)
def test_derived_checks(storage, name):
    size = 130
    r, same = sample("tree", size=size)[1], np.eye(size)
    cases = [r, np.maximum(r, same), np.maximum(r >= 0.8, same), same, 0.5 + 0.5 * same]
    if storage != "tree":
        order = np.triu(1 - same)
        cases += [sample(storage, size=size)[1], order, 0.75 * order + 0.25 * order.T]
    degrees = [float(_degree_of_derived_property(name, each)) for each in cases]
    assert storage == "tree" or min(degrees) < max(degrees) == 1
    for each, degree in zip(cases, degrees, strict=True):
        verdict = held(storage, each).check(name)
        assert (bool(verdict), verdict.degree) == (degree == 1, pytest.approx(degree))


@each_storage
@some_tnorms
def test_a_closure_passes_its_checks(storage, tnorm):
    R, _ = sample(storage)
    assert R.closure(tnorm).is_transitive(tnorm)
    assert R.reflexive_closure().symmetric_closure().closure(tnorm).is_equivalence(tnorm)
