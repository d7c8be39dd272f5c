"""Deciding a claim for all real degrees, on a fixed number of objects.

Each degree of each parameter becomes a symbol, and the claim runs once, through the ordinary
operators. That gives two conditions: the assumptions, and the claim itself. The claim is proved if
the solver finds that nothing meets the first and breaks the second. If the solver finds degrees
that do, they count as a counterexample only after the claim has failed on them in fractions.
"""

import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from numbers import Real

import numpy as np
import sympy

from fuzzyrel.connectives import TNorm
from fuzzyrel.degrees import Array, terms
from fuzzyrel.degrees.symbolic import SYMBOLIC
from fuzzyrel.degrees.terms import Node
from fuzzyrel.laws.cases import Cases
from fuzzyrel.laws.claims.claim import Claim, Values
from fuzzyrel.laws.claims.law import Assumptions, Law
from fuzzyrel.laws.outcome import Outcome
from fuzzyrel.laws.provers.solver import Solver
from fuzzyrel.laws.search import find, require_exact
from fuzzyrel.strategies.matrices import read_count

# A proved claim is also run on this many exact cases, to point out where plain Python disagrees
# with the proof: it rounds a float, and makes a number of ~True.
SPOT_CHECKS = 12
# If Z3 is still thinking after this many seconds, that many cases are sampled before it goes on.
FIRST_TRY, SAMPLES = 2, 150
# A counterexample is easier to read with these denominators. Z3 gets so many seconds for each.
DENOMINATORS, SECONDS_TO_SIMPLIFY = (1, 2, 4, 10), 0.5


def prove(
    claim: Callable[..., object] | Law,
    size: int = 3,
    timeout: float = 30,
    *,
    tnorm: str | TNorm = "min",
    assuming: Assumptions | None = None,
) -> Outcome:
    """Decide a claim for all real degrees on a fixed number of objects, with Z3.

    The claim is run on symbols. If it uses anything that might tell those from numbers, such as
    ``is``, `isinstance` or `str`, it is never "proved", and the outcome names what it uses.

    Parameters
    ----------
    claim : callable or Law
        A function that returns a comparison. Each parameter is what its annotation says: a
        `FuzzyRelation`, a `FuzzySet` or a `Degree`. Without one it is a relation, but `alpha` is a
        degree.
    size : int, default 3
        The number of objects. A proof says nothing of other sizes.
    timeout : float, default 30
        The seconds after which the status is "unknown".
    tnorm : str or TNorm, default "min"
        The t-norm that the arguments carry. It must have no roots or logarithms.
    assuming : mapping, optional
        For the name of a relation, the property or properties that it is assumed to have.

    Returns
    -------
    Outcome
        Its status is "proved", "refuted" with an exact counterexample, or "unknown" with a reason.

    Notes
    -----
    Z3 can take time that is exponential in the number of degrees. It is quick under min and
    Łukasiewicz, which are piecewise linear. It needs the `prove` extra.

    Examples
    --------
    >>> prove(lambda R: R @ R == R, assuming={"R": ["reflexive", "transitive"]})
    proved for 3 objects under min
    """
    checked, size = Claim(claim, tnorm, assuming), read_count(size, "size")
    require_exact(checked.tnorm)
    checked.require_no_handler()
    if not isinstance(timeout, Real):
        raise TypeError(f"timeout must be a number of seconds; got {timeout!r}")
    if not timeout > 0:
        raise ValueError(f"timeout must be above 0 seconds; got {timeout!r}")
    token = terms.deadline.set(time.monotonic() + float(timeout))
    try:
        with Solver(terms.deadline.get()) as solver:
            return _Proof(checked, size, solver).outcome()
    except TimeoutError:
        return Outcome("unknown", size, checked.tnorm, reason=f"no answer within {timeout} s")
    finally:
        terms.deadline.reset(token)


class _Proof:
    """One attempt at a claim: its symbols, and the solver that is asked about them."""

    def __init__(self, claim: Claim, size: int, solver: Solver) -> None:
        self.claim, self.size, self.solver = claim, size, solver
        self.degrees = {name: _unknowns(name, shape) for name, shape in claim.shapes(size).items()}
        self.unknowns = [term.node for each in self.degrees.values() for term in each.flat]

    def outcome(self) -> Outcome:
        claim, ask = self.claim, self.solver.ask
        premise, conclusion, _ = claim.conditions(self.degrees)
        claim.check_state()
        possible = "sat" if Cases(claim, self.size).can_sample() else ask(premise, self.unknowns)[0]
        if possible == "unsat":
            raise ValueError(
                f"no relations on {self.size} objects satisfy the assumptions under "
                f"{claim.tnorm}, so any claim would follow from them; drop one of them"
            )
        if possible == "unknown":
            return self._unknown("Z3 could not tell whether anything satisfies the assumptions")
        violation = terms.all_of([premise, terms.negation(conclusion)])
        status, model = ask(violation, self.unknowns, FIRST_TRY)
        if status == "unknown":
            if found := self._sample(SAMPLES, claim.fails_at):
                return Outcome("refuted", self.size, claim.tnorm, found)
            status, model = ask(violation, self.unknowns)
        if status == "unknown":
            return self._unknown("Z3 gave up")
        return self._proved() if status == "unsat" else self._refuted(violation, model)

    def _sample(self, count: int, wanted: Callable[[Values], bool]) -> Values | None:
        return find(self.claim, self.size, count, wanted)

    def _unknown(self, reason: str) -> Outcome:
        return Outcome("unknown", self.size, self.claim.tnorm, reason=reason)

    def _obstructed(self) -> Outcome:
        """Try some numbers, since what Z3 says of the symbols may not hold of those."""
        if found := self._sample(SAMPLES, self.claim.fails_at):
            return Outcome("refuted", self.size, self.claim.tnorm, found)
        return self._unknown(
            f"the claim uses {self.claim.obstacle}, which may treat a symbol unlike a number, so "
            "running it on symbols proves nothing; write it with the operators, the functions of "
            "fuzzyrel and laws, np.minimum, np.maximum and np.where, or test it with laws.refute"
        )

    def _proved(self) -> Outcome:
        """Report a proof, unless the claim's code or a few exact cases speak against it."""
        if self.claim.obstacle:
            return self._obstructed()
        if self._sample(SPOT_CHECKS, lambda values: self.claim.on_numbers(values) is False):
            return self._unknown(
                "the claim holds of symbols but fails on some fractions; write laws.iff(p, q) for "
                "p == q between truth values, and Fraction(1, 10) for a float that rounds"
            )
        return Outcome("proved", self.size, self.claim.tnorm)

    def _refuted(self, violation: Node, model: dict[Node, Fraction]) -> Outcome:
        """Turn the solver's model into a counterexample that really fails in fractions."""
        claim = self.claim
        for candidate in self._candidates(violation, model):
            pick = np.frompyfunc(lambda term, at=candidate: at[term.node], 1, 1)
            values = claim.values({name: pick(each) for name, each in self.degrees.items()})
            if claim.premise(values) and claim.fails_at(values):
                return Outcome("refuted", self.size, claim.tnorm, values)
        if claim.obstacle:
            return self._obstructed()
        return self._unknown(
            "Z3's counterexample did not fail in fractions; it may be irrational, or a float in "
            "the claim may hide it, in which case write Fraction(1, 10) for 0.1"
        )

    def _candidates(
        self, violation: Node, model: dict[Node, Fraction]
    ) -> Iterator[dict[Node, Fraction]]:
        """Yield models in coarse steps while time allows, then Z3's own, rounded less and less."""
        for steps in DENOMINATORS:
            if terms.deadline.get() - time.monotonic() < 4 * SECONDS_TO_SIMPLIFY:
                break
            grid = [terms.number(Fraction(k, steps)) for k in range(steps + 1)]
            coarse = (terms.any_of(terms.equal(x, step) for step in grid) for x in self.unknowns)
            status, simple = self.solver.ask(
                terms.all_of([violation, *coarse]), self.unknowns, SECONDS_TO_SIMPLIFY
            )
            if status == "sat":
                yield simple
        for most in (10, 100, 10**4, 10**9):
            yield {node: value.limit_denominator(most) for node, value in model.items()}
        yield {node: min(max(value, Fraction(0)), Fraction(1)) for node, value in model.items()}


def _unknowns(name: str, shape: tuple[int, ...]) -> Array:
    """Return an array of new symbols, one for each degree of a parameter."""
    unknowns = np.empty(shape, object)
    for index in np.ndindex(shape):
        unknowns[index] = SYMBOLIC.number(sympy.Dummy(f"{name}{list(index) or ''}"))
    return unknowns
