"""Trying the whole catalogue on one t-norm."""

from hypothesis import strategies as st

from fuzzyrel import strategies, tnorms
from fuzzyrel.laws.catalogue import CATALOGUE
from fuzzyrel.laws.claim import Claim
from fuzzyrel.laws.outcome import Outcome
from fuzzyrel.laws.search import search
from fuzzyrel.tnorms import TNorm

# Sixteenths add and subtract without rounding, which would pass for a broken law at a jump.
_SIXTEENTHS: st.SearchStrategy[float] = strategies.degrees(exact=True).map(
    lambda degree: round(16 * degree) / 16
)


class Verification(dict[str, Outcome]):
    """The outcome of each law that applies, by name. It is truthy if none was refuted."""

    @property
    def failures(self) -> dict[str, Outcome]:
        return {name: outcome for name, outcome in self.items() if outcome.status == "refuted"}

    def __bool__(self) -> bool:
        return not self.failures

    def __repr__(self) -> str:
        passed = [outcome for outcome in self.values() if outcome.status != "refuted"]
        line = f"{len(passed)} of {len(self)} laws passed"
        if passed:
            line += (
                f" under {passed[0].tnorm} on up to {passed[0].size} objects: {passed[0].reason}"
            )
        return "\n".join([line, *(f"\n# {name}\n{each}" for name, each in self.failures.items())])


def verify(tnorm: str | TNorm = "min", *, max_size: int = 3, examples: int = 20) -> Verification:
    """Test each law of `CATALOGUE` that applies to a t-norm, on `examples` cases of each size.

    The degrees are exact. They are floats for a t-norm with roots or logarithms, and for your own,
    whose residuum is found by bisection; a failure may then be one of rounding.

    >>> verify("drastic", max_size=2, examples=5)
    29 of 29 laws passed under drastic on up to 2 objects: no counterexample among exact degrees...
    """
    t = tnorms.get(tnorm)
    floats = None if t.is_rational and t.function is None else _SIXTEENTHS
    return Verification(
        (law.name, search(Claim(law, t, None), max_size, examples, floats))
        for law in CATALOGUE
        if law.holds_for(t)
    )
