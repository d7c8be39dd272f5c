"""T-norms: their formulas, their names, users' own, and the connectives that each one gives."""

from fuzzyrel.connectives.tnorms.catalogue import FAMILIES, MIN, NAMED, get
from fuzzyrel.connectives.tnorms.derived import Residuum
from fuzzyrel.connectives.tnorms.tnorm import TNorm, TNormLike

__all__ = ["FAMILIES", "MIN", "NAMED", "Residuum", "TNorm", "TNormLike", "get"]
