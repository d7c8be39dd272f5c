"""T-norms: the ways to say "and" of two degrees, each with its conorm and residuum.

>>> from fuzzyrel import tnorms
>>> tnorms.get("product").residuum(0.8, 0.4)
0.5
>>> tnorms.frank(2)
<t-norm frank(2)>
"""

from fuzzyrel.connectives.tnorms.catalogue import (
    FAMILIES,
    MIN,
    NAMED,
    aczel_alsina,
    dombi,
    dubois_prade,
    frank,
    get,
    hamacher,
    schweizer_sklar,
    sugeno_weber,
    yager,
)
from fuzzyrel.connectives.tnorms.tnorm import TNorm

__all__ = [
    "FAMILIES",
    "MIN",
    "NAMED",
    "TNorm",
    "aczel_alsina",
    "dombi",
    "dubois_prade",
    "frank",
    "get",
    "hamacher",
    "schweizer_sklar",
    "sugeno_weber",
    "yager",
]
