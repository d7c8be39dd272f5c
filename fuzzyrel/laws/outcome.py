"""`Outcome`: what `prove` or `refute` found, and how its counterexample prints as code."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NoReturn

import numpy as np

from fuzzyrel.connectives import TNorm
from fuzzyrel.relation import FuzzyRelation, FuzzySet
from fuzzyrel.relation.display import counted


@dataclass(frozen=True, repr=False)
class Outcome:
    """What `prove` or `refute` found. Test its `status`, since `bool` of it is an error.

    A counterexample prints as code that builds it.

    Attributes
    ----------
    status : {"proved", "refuted", "unknown"}
        A search alone never gives "proved".
    size : int
        The number of objects of the proof or the counterexample. After a search that found nothing,
        it is the largest size that was tried.
    tnorm : TNorm
        The t-norm under which the claim was tried.
    counterexample : dict or None
        For each of the claim's parameters, a value, such that the claim is false.
    reason : str
        Why the status is "unknown". After a search, it says what was tried.
    cases : int or None
        After a search that found nothing, the number of cases that the claim was run on. All of
        them met the assumptions.

    Examples
    --------
    >>> from fuzzyrel import laws
    >>> outcome = laws.refute(lambda R: R == R.T)
    >>> outcome.status, outcome.size, outcome.counterexample["R"].is_symmetric()
    ('refuted', 2, False)
    """

    status: Literal["proved", "refuted", "unknown"]
    size: int
    tnorm: TNorm
    counterexample: dict[str, Any] | None = None
    reason: str = ""
    cases: int | None = None

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an outcome is proved, refuted or unknown, not true or false; "
            "test its status, as in outcome.status == 'proved'"
        )

    def __repr__(self) -> str:
        # A search covers only a part of each size, which its reason describes.
        objects = f" for {counted(self.size, 'object')}" if self.cases is None else ""
        line = f"{self.status}{objects} under {self.tnorm}{self.reason and ': '}{self.reason}"
        if self.counterexample is None:
            return line
        code = "\n".join(f"{name} = {_code(value)}" for name, value in self.counterexample.items())
        imports = ["from fractions import Fraction"] * ("Fraction(" in code)
        if classes := [name for name in ("FuzzyRelation", "FuzzySet") if f"= {name}(" in code]:
            imports.append(f"from fuzzyrel import {', '.join(classes)}")
        return "\n".join([f"# {line}", *imports, code])


def _code(value: object) -> str:
    """Write a degree, a set or a relation as the expression that builds it."""
    if not isinstance(value, FuzzyRelation | FuzzySet):
        return repr(value)
    degrees: list[float | Fraction] = [
        int(x) if x in (0, 1) else x for x in np.asarray(value).ravel().tolist()
    ]
    if value.dtype == object and all(type(x) is int for x in degrees):
        degrees[0] = Fraction(degrees[0])  # One fraction makes all the degrees exact.
    listed = np.array(degrees, object).reshape(value.shape).tolist()
    tnorm = value.tnorm.name if value.tnorm.function else repr(value.tnorm.name)
    if isinstance(value, FuzzySet):
        return f"FuzzySet({listed}).with_tnorm({tnorm})"
    return f"FuzzyRelation({listed}, tnorm={tnorm})"
