"""Trying the whole catalogue on one t-norm."""

from fuzzyrel.connectives import TNorm, tnorms
from fuzzyrel.laws.catalogue import CATALOGUE
from fuzzyrel.laws.claims.claim import Claim
from fuzzyrel.laws.outcome import Outcome, counted
from fuzzyrel.laws.search import search

# A law is tried on a whole grid if that has at most this many cases of one size: enough for one
# relation and a degree on 2 objects. It is less than for `refute`, since there are forty laws.
MOST_GRID_CASES = 300


class Verification(dict[str, Outcome]):
    """The outcome of each law that applies, by name. It is truthy if none was refuted."""

    # How the degrees of the cases were held.
    _degrees = "exact"

    @property
    def failures(self) -> dict[str, Outcome]:
        return {name: outcome for name, outcome in self.items() if outcome.status == "refuted"}

    def __bool__(self) -> bool:
        return not self.failures

    def __repr__(self) -> str:
        passed = [outcome for outcome in self.values() if outcome.status != "refuted"]
        line = f"{len(passed)} of {len(self)} laws passed"
        if passed:
            cases = [outcome.cases or 0 for outcome in passed]
            largest = counted(max(outcome.size for outcome in passed), "object")
            line += (
                f" under {passed[0].tnorm} in {sum(cases):,} {self._degrees} cases that met their "
                f"assumptions, at least {min(cases):,} for each law, on up to {largest}. That is a "
                "test, not a proof; each law's outcome says what was tried"
            )
        return "\n".join([line, *(f"\n# {name}\n{each}" for name, each in self.failures.items())])


def verify(tnorm: str | TNorm = "min", *, max_size: int = 3, examples: int = 20) -> Verification:
    """Test each law of `CATALOGUE` that applies to a t-norm, on 1 to `max_size` objects.

    On each size it tries every case with degrees in {0, 1/2, 1}, or else in {0, 1}, if they are
    few enough, and then a sample of up to `examples` others.
    The degrees are exact. They are floats for a t-norm with roots or logarithms, and for your own,
    whose residuum is found by bisection; a failure may then be one of rounding.

    >>> verify("drastic", max_size=2, examples=5)
    29 of 29 laws passed under drastic in ... exact cases that met their assumptions, ...
    """
    t = tnorms.get(tnorm)
    exact = t.is_rational and t.function is None
    report = Verification(
        (law.name, search(Claim(law, t, None), max_size, examples, MOST_GRID_CASES, exact=exact))
        for law in CATALOGUE
        if law.holds_for(t)
    )
    report._degrees = "exact" if exact else "float"
    return report
