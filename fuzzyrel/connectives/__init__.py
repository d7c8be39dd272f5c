"""The ways to combine degrees: t-norms, their conorms and residua, and negations.

`Connective` is what the layers above work with. A `TNorm` gives three of them.
"""

from fuzzyrel.connectives.connective import Connective
from fuzzyrel.connectives.negations import complement
from fuzzyrel.connectives.semiring import LENGTHS, Formula, Generator, Semiring
from fuzzyrel.connectives.tnorms import MIN, Residuum, TNorm, TNormLike

__all__ = [
    "LENGTHS",
    "MIN",
    "Connective",
    "Formula",
    "Generator",
    "Residuum",
    "Semiring",
    "TNorm",
    "TNormLike",
    "complement",
]
