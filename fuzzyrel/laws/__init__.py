"""Laws of fuzzy relations: a catalogue, and ways to refute or prove your own.

A claim is a Python function of relations, sets and degrees, which `claims` reads and checks.
`refute` (search.py) runs it on exact cases (cases.py). `prove` (proof.py) runs it once on symbols,
and asks a solver (`provers`) whether the resulting condition can fail. Both give an `Outcome`.

>>> from fuzzyrel import laws
>>> print(laws.prove(lambda R, S, T: (R @ S) @ T == R @ (S @ T)))
proved for 3 objects under min
>>> laws.refute(lambda R, S: R @ S == S @ R).size
2
"""

from fuzzyrel.laws.catalogue import CATALOGUE
from fuzzyrel.laws.claims.law import Law
from fuzzyrel.laws.claims.logic import all_of, any_of, iff, implies
from fuzzyrel.laws.claims.parameters import Degree
from fuzzyrel.laws.outcome import Outcome
from fuzzyrel.laws.proof import prove
from fuzzyrel.laws.search import refute
from fuzzyrel.laws.verification import Verification, verify

__all__ = [
    "CATALOGUE",
    "Degree",
    "Law",
    "Outcome",
    "Verification",
    "all_of",
    "any_of",
    "iff",
    "implies",
    "prove",
    "refute",
    "verify",
]
