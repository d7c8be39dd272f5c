"""What became of a claim."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NoReturn

import numpy as np

from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.tnorms import TNorm


@dataclass(frozen=True, repr=False)
class Outcome:
    """A `status`, and the number of objects, `size`, that it was reached for.

    `counterexample` maps the claim's parameters to values at which it is false, and prints as
    code. `reason` says why the status is "unknown".
    """

    status: Literal["proved", "refuted", "unknown"]
    size: int
    tnorm: TNorm
    counterexample: dict[str, Any] | None = None
    reason: str = ""

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an outcome is proved, refuted or unknown, not true or false; "
            "test its status, as in outcome.status == 'proved'"
        )

    def __repr__(self) -> str:
        objects = f"{self.size} object{'s' * (self.size != 1)}"
        line = f"{self.status} for {objects} under {self.tnorm}{self.reason and ': '}{self.reason}"
        if self.counterexample is None:
            return line
        code = "\n".join(f"{name} = {_code(value)}" for name, value in self.counterexample.items())
        fractions = "from fractions import Fraction\n" if "Fraction(" in code else ""
        return f"# {line}\n{fractions}from fuzzyrel import FuzzyRelation\n{code}"


def _code(value: Any) -> str:
    if not isinstance(value, FuzzyRelation):
        return repr(value)
    rows = [[int(x) if x in (0, 1) else x for x in row] for row in np.asarray(value).tolist()]
    if value.dtype == object and all(type(x) is int for row in rows for x in row):
        rows[0][0] = Fraction(rows[0][0])  # One fraction makes all of a relation exact.
    t = value.tnorm
    return f"FuzzyRelation({rows}, tnorm={t.name if t.function else repr(t.name)})"
