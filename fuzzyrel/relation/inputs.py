"""The types of what users pass for degrees, for their type checkers.

Results are annotated as they are for float degrees: a degree is a `float`, and a comparison a
`bool`. At run time, exact degrees give a `Fraction`, and symbols an expression or a `Condition`.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

import numpy as np


class Shaped(Protocol):
    """An array, a data frame, a series, a sparse matrix, a fuzzy relation or a fuzzy set."""

    @property
    def shape(self) -> tuple[int, ...]: ...


# One degree or level.
Number: TypeAlias = float | Fraction | Decimal | np.floating[Any] | np.integer[Any]
# Degrees that can only be a fuzzy set. A mapping's keys are labels, which may be of any type.
PlainSet: TypeAlias = Sequence[Number] | Mapping[Any, Number]
SetLike: TypeAlias = Shaped | PlainSet
MatrixLike: TypeAlias = Shaped | Sequence[SetLike]
