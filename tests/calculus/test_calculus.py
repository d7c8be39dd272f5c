import itertools
import json
from fractions import Fraction

import numpy as np
import pytest

import fuzzyrel
from fuzzyrel import FuzzyRelation, FuzzySet, TNorm, solve, tnorms
from tests import definitions, shared


@shared.cases("bk_product")
def test_published_products(case):
    given = case["input"]
    product = getattr(fuzzyrel, given["product"].replace("square", "square_product"))
    found = product(given["left"], given["right"], given["tnorm"])
    assert found.equals(case["expected"]["degrees"], case["tolerance"])


def test_traces_agree_with_r():
    for entry in json.loads(shared.path("oracles/r_relations.json").read_text("utf-8"))["traces"]:
        for side in entry.keys() & {"left", "right"}:
            trace = getattr(fuzzyrel, f"{side}_trace")(entry["degrees"], entry["tnorm"])
            assert trace.equals(entry[side], 1e-12), entry


def test_residuals_follow_labels():
    a = FuzzyRelation(definitions.matrix("two_digit", (3, 2)), rows=list("abc"), columns=list("xy"))
    x = FuzzyRelation(
        definitions.matrix("two_digit", (2, 4), 1), rows=list("yx"), columns=list("pqrs")
    )
    b = (a @ x).restrict(list("cab"), list("srqp"))
    assert a @ fuzzyrel.left_residual(a, b) == b == fuzzyrel.right_residual(b, x) @ x
    assert fuzzyrel.superproduct(a, x).rows == a.rows
    symptoms = FuzzySet({"y": 1, "x": 0})
    assert fuzzyrel.subproduct(symptoms, x) == symptoms @ x
    assert fuzzyrel.cartesian(symptoms, [0.5], "product").rows == ("y", "x")
    with pytest.raises(ValueError, match="A's rows and B's rows"):
        fuzzyrel.left_residual(a, x)


def as_set(solutions):
    return sorted(tuple(np.asarray(each, float).round(9).ravel()) for each in solutions)


@shared.cases("equation")
def test_published_equations(case):
    solution, expected = (
        solve(case["input"]["a"], case["input"]["b"], case["input"]["tnorm"]),
        case["expected"],
    )
    assert solution.solvable == expected["solvable"]
    assert not expected["solvable"] or solution.greatest.equals(
        expected["greatest"], case["tolerance"]
    )
    assert as_set(solution.minimal()) == as_set(expected["minimal"])


@pytest.mark.parametrize("name", ["min", "lukasiewicz", "product", "dubois_prade(0.5)"])
@pytest.mark.parametrize("kind", ["float", "exact", "own function"])
def test_minimal_solutions_against_brute_force(name, kind):
    rng, t = np.random.default_rng(0), definitions.TNORMS[name]
    # Each set of values is closed under the residuum, so it holds every minimal solution.
    values = [
        Fraction(i, 4) for i in (range(5) if name in ("min", "lukasiewicz") else (0, 1, 2, 4))
    ]
    grid = list(
        itertools.product(
            [*values, *[Fraction(1, 8), Fraction(1, 16)] * (len(values) == 4)], repeat=3
        )
    )
    tnorm = TNorm(t) if kind == "own function" else name
    for _ in range(25):
        a, x = rng.choice(values, (4, 3)), rng.choice(values, 3)
        b = [max(map(t, row, x)) for row in a]
        found = [
            x for x in grid if all(max(map(t, row, x)) == y for row, y in zip(a, b, strict=True))
        ]
        least = [x for x in found if sum(all(map(Fraction.__le__, y, x)) for y in found) == 1]
        given = (a, b) if kind == "exact" else (a.astype(float), np.array(b, float))
        assert as_set(solve(*given, tnorm).minimal()) == as_set(least)


def test_minimal_solutions_are_lazy_and_follow_labels():
    many = solve(np.repeat(np.eye(60), 2, axis=1), np.full((60, 2), 0.5)).minimal()
    assert len(set(as_set(itertools.islice(many, 50)))) == 50
    a = FuzzyRelation([[0.9, 0.4], [0.2, 0.7]], list("ab"))
    b = FuzzyRelation([[0.6, 0.2], [0.4, 0.3]], rows=list("ba"), columns=list("ba"))
    minimal = list(solve(a, b).minimal())
    assert len(minimal) == 1 and a @ minimal[0] == b


def test_an_unsolvable_system_names_its_entry():
    a = FuzzyRelation([[0.2, 0.3], [0, 0]], rows=["fever", "rash"], columns=["flu", "cold"])
    solution = solve(a, FuzzySet({"rash": 0.1, "fever": 0.3}))
    assert not solution and not list(solution.minimal()) and solution.witness[0] == "rash"
    assert "B[rash]=0.1" in str(solution) and "at most 0" in str(solution)
    with pytest.raises(ValueError, match="not continuous"):
        solve([[1]], [1], "nilpotent").minimal()


@pytest.mark.parametrize("name", [*definitions.BASIC, "yager(2)", "nilpotent"])
def test_paths_and_backbones(name):
    a = definitions.matrix("two_digit", (9, 9)) * (definitions.matrix("uniform", (9, 9), 1) < 0.4)
    relation, closure, t = (
        FuzzyRelation(a, tnorm=name),
        definitions.closure(a, name),
        tnorms.get(name),
    )
    for (x, y), degree in np.ndenumerate(closure):
        path = fuzzyrel.strongest_path(relation, x, y)
        assert (path is None) == (degree == 0)
        if path:
            strength = 1
            for step in itertools.pairwise(path.nodes):
                strength = t(strength, a[step])
            assert (path.nodes[0], path.nodes[-1]) == (x, y)
            assert [path.degree, strength] == pytest.approx([degree, degree])
    assert fuzzyrel.backbone(relation) == a * np.isclose(a, closure) * (1 - np.eye(9))
    assert fuzzyrel.reachable(relation, [4, 1]) == closure[[4, 1]]


@pytest.mark.parametrize("alpha", [0, 0.3, 0.6, 0.9, 1])
def test_tolerance_classes_are_the_maximal_cliques(alpha):
    a = definitions.matrix("two_digit", (8, 8))
    a = np.maximum(np.minimum(a, a.T), np.eye(8))
    subsets = (set(s) for size in range(1, 9) for s in itertools.combinations(range(8), size))
    cliques = [s for s in subsets if (a[np.ix_(list(s), list(s))] >= alpha).all()]
    maximal = [sorted(s) for s in cliques if not any(s < other for other in cliques)]
    assert sorted(fuzzyrel.tolerance_classes(a, alpha)) == sorted(maximal)
    with pytest.raises(ValueError, match="symmetric"):
        fuzzyrel.tolerance_classes(np.triu(a), alpha)


def test_orders():
    order = FuzzyRelation(np.triu(definitions.matrix("mostly_zeros", (40, 40)), 1)).closure()
    order = order.reflexive_closure().restrict(np.random.default_rng(0).permutation(40))
    ranking = fuzzyrel.linear_extension(order)
    assert sorted(ranking) == list(range(40)) and not np.tril(order.restrict(ranking), -1).any()
    assert not list(fuzzyrel.strict_part([[1, 0.1 + 0.2], [0.3, 1]]).pairs())
    cycle = FuzzyRelation.from_pairs([("a", "b", 1), ("b", "c", 1), ("c", "a", 0.5), ("c", "d", 1)])
    assert fuzzyrel.nondominated(cycle) == [0.5, 0, 0, 0]
    with pytest.raises(ValueError, match=r"a > b > c > a|b > c > a > b|c > a > b > c"):
        fuzzyrel.linear_extension(cycle)


@pytest.mark.parametrize("name", ["yager(0.25)", "dombi(0.1)", "yager(30)", "schweizer_sklar(3)"])
def test_steep_and_flat_tnorms_leave_solvable_systems_solvable(name):
    for seed in range(30):
        a = FuzzyRelation(definitions.matrix("two_digit", (3, 3), seed), tnorm=name)
        x = FuzzySet(1 - definitions.matrix("uniform", (1, 3), seed)[0] ** 9)
        solution = solve(a, a @ x)
        assert solution.solvable and (a @ next(solution.minimal())).equals(a @ x, 1e-3)


@pytest.mark.parametrize("size", [300, 301])
def test_backbones_either_side_of_the_switch_to_searches(size):
    a = definitions.matrix("mostly_zeros", (size, size))
    expected = a * np.isclose(a, definitions.closure(a, "product")) * (1 - np.eye(size))
    found = fuzzyrel.backbone(a, "product")
    assert found == expected and found.storage == "dense"


@pytest.mark.parametrize(
    ("name", "dtype", "size"),
    [("dombi(2)", "f4", 12), ("aczel_alsina(2)", "f4", 12), ("dombi(5)", "f8", 2)],
)
def test_rounding_in_b_leaves_a_solvable_system_solvable(name, dtype, size):
    for seed in range(150):
        a, x = (
            definitions.matrix("two_digit", (size, size), seed + i).astype(dtype) for i in (0, 999)
        )
        b = FuzzyRelation(a, tnorm=name) @ x[0]
        solution = solve(a, b)
        assert solution.solvable and a @ solution.greatest == b == a @ next(solution.minimal())


def test_there_is_no_path_whose_degree_counts_as_zero():
    a = np.float32([[0, 0.5 + 2**-24, 0], [0, 0, 0.5 - 2**-25], [0, 0, 0]])
    assert FuzzyRelation(a).closure("lukasiewicz") == a
    assert fuzzyrel.strongest_path(a, 0, 2, "lukasiewicz") is None
    a[0, 1] = 0.500002
    assert fuzzyrel.strongest_path(a, 0, 2, "lukasiewicz").nodes == [0, 1, 2]
