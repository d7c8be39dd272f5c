"""The ways to combine degrees: t-norms, their conorms and residua, and negations.

`connective` has `Connective`, a formula of two degrees with the traits that storages and kernels
choose their methods by. `semiring` has the smaller protocol that a matrix product needs, and
`negations` has "not". In the package `tnorms`, each `TNorm` gives three connectives.
"""

from fuzzyrel.connectives.connective import Connective
from fuzzyrel.connectives.negations import complement
from fuzzyrel.connectives.semiring import LENGTHS, Formula, Generator, Semiring
from fuzzyrel.connectives.tnorms import MIN, Residuum, TNorm, TNormLike
from fuzzyrel.connectives.tnorms.tnorm import set_labelled_handler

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
    "set_labelled_handler",
]
