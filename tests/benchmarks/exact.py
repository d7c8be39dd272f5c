"""Exact degrees, symbols and laws."""

import operator
from fractions import Fraction

import numpy as np
import sympy

from fuzzyrel import FuzzyRelation, laws
from tests.benchmarks.harness import Job, Peer
from tests.benchmarks.inputs import relations, same


def decided(method, claim, status, **options):
    def run():
        assert method(claim, **options).status == status

    return run


def associative(R, S, T):
    return (R @ S) @ T == R @ (S @ T)


def jobs():
    denominators = np.random.default_rng(0).integers(1, 1000, (2, 500, 500))
    a, b = np.frompyfunc(Fraction, 2, 1)(
        (np.random.default_rng(1).integers(denominators + 1)).astype(object),
        denominators.astype(object),
    )
    peer = Peer(
        "NumPy on `Fraction`",
        lambda: np.array([np.minimum(row[:, None], b).max(axis=0) for row in a]),
        50,
    )
    yield Job("exact `R @ S`, 500", operator.matmul, (peer,), relations(a, b), same)

    symbols = [[sympy.Symbol(f"r{min(i, j)}{max(i, j)}") for j in range(5)] for i in range(5)]
    yield Job(
        "symbolic `closure()` to SymPy, general symmetric 5 × 5",
        lambda r: r.closure().to_sympy(),
        (),
        relations(symbols),
    )
    false_claims = {
        "R @ S == S @ R": lambda R, S: R @ S == S @ R,
        "`@` distributes over `&`": lambda R, S, T: R @ (S & T) == (R @ S) & (R @ T),
        "closure keeps intersections": lambda R, S: (R & S).closure() == R.closure() & S.closure(),
    }
    for name, claim in false_claims.items():
        yield Job(f"refute: {name}", decided(laws.refute, claim, "refuted"), most_seconds=2)
    true_claims = {
        "associativity": associative,
        "transitive iff R @ R <= R": lambda R: laws.iff(R.is_transitive(), R @ R <= R),
        "De Morgan for cuts": lambda R, S, alpha: (
            ~(R | S).cut(alpha) == ~R.cut(alpha) & ~S.cut(alpha)
        ),
        "transitive iff closed": lambda R: laws.iff(
            R.is_transitive(), FuzzyRelation.closure(R) == R
        ),
    }
    for name, claim in true_claims.items():
        for tnorm in ("min", "lukasiewicz"):
            yield Job(
                f"prove at size 3: {name}, {tnorm}",
                decided(laws.prove, claim, "proved", tnorm=tnorm),
                most_seconds=5,
            )
