from fractions import Fraction
from typing import Literal, assert_type

from hypothesis.strategies import SearchStrategy, floats

from fuzzyrel import FuzzyRelation, FuzzySet, TNorm, laws, strategies


def claim(R: FuzzyRelation, A: FuzzySet, alpha: laws.Degree) -> bool:
    return laws.implies(R.check("reflexive"), A.cut(alpha) <= A.cut(alpha) @ R)


def main() -> None:
    outcome = laws.prove(claim, assuming={"R": ["transitive"]})
    assert_type(outcome.status, Literal["proved", "refuted", "unknown"])
    assert_type(laws.refute(laws.CATALOGUE[0]).size, int)
    assert_type(laws.verify("product").failures, dict[str, laws.Outcome])
    assert_type(strategies.relations(3, elements=floats(0, 1)), SearchStrategy[FuzzyRelation])
    assert_type(strategies.degrees(), SearchStrategy[float])
    assert_type(strategies.degrees(exact=True), SearchStrategy[Fraction])
    assert_type(strategies.tnorms(), SearchStrategy[TNorm])

    print(outcome.status == "proven")  # type: ignore[comparison-overlap]
    laws.implies(claim, True)  # type: ignore[arg-type]
    laws.refute(claim, max_sise=3)  # type: ignore[call-arg]
