"""What became of a claim."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NoReturn

import numpy as np

from fuzzyrel.connectives import TNorm
from fuzzyrel.relation import FuzzyRelation, FuzzySet


@dataclass(frozen=True, repr=False)
class Outcome:
    """A `status`, and the number of objects, `size`, that it was reached for.

    `counterexample` maps the claim's parameters to values at which it is false, and prints as
    code. `reason` says why the status is "unknown". After a search that found nothing, it says
    what was tried, and `cases` counts the cases that the claim was run on, all of which met the
    assumptions; `size` is then the largest size among them.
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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _code(value: Any) -> str:
    if not isinstance(value, FuzzyRelation | FuzzySet):
        return repr(value)
    degrees = [int(x) if x in (0, 1) else x for x in np.asarray(value).ravel().tolist()]
    if value.dtype == object and all(type(x) is int for x in degrees):
        degrees[0] = Fraction(degrees[0])  # One fraction makes all the degrees exact.
    listed = np.array(degrees, object).reshape(value.shape).tolist()
    tnorm = value.tnorm.name if value.tnorm.function else repr(value.tnorm.name)
    if isinstance(value, FuzzySet):
        return f"FuzzySet({listed}).with_tnorm({tnorm})"
    return f"FuzzyRelation({listed}, tnorm={tnorm})"
