"""The built-in t-norms by name, and their families by parameter."""

import math
from collections.abc import Callable
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np

from fuzzyrel.connectives.tnorms import formulas
from fuzzyrel.connectives.tnorms.formulas import Formulas, Parameter
from fuzzyrel.connectives.tnorms.tnorm import TNorm
from fuzzyrel.degrees import to_fraction

INF = math.inf


def get(tnorm: str | TNorm) -> TNorm:
    """Return the t-norm of a name, such as "product" or "yager(2)". A `TNorm` is returned as it is.

    Parameters
    ----------
    tnorm : str or TNorm
        One of "min", "product", "lukasiewicz", "hamacher", "einstein", "nilpotent" and "drastic",
        in any case, or the name of a family with its parameter in brackets. The parameter may be a
        fraction, as in "hamacher(1/3)".

    Returns
    -------
    TNorm
        The t-norm. A family gives a named t-norm wherever it equals one.

    Raises
    ------
    ValueError
        If the name is unknown, or the parameter is outside the range of its family.

    Examples
    --------
    >>> from fuzzyrel import tnorms
    >>> tnorms.get("lukasiewicz")(0.75, 0.5)
    0.25
    >>> tnorms.get("frank(1)")
    <t-norm product>
    """
    if isinstance(tnorm, TNorm):
        return tnorm
    if isinstance(tnorm, str):
        name = tnorm.strip().lower().replace("ł", "l")
        if name in NAMED:
            return NAMED[name]
        family, bracket, rest = name.partition("(")
        if family in FAMILIES:
            return FAMILIES[family](_parameter(tnorm, family, rest if bracket else ""))
        raise ValueError(
            f"unknown t-norm {tnorm!r}; choose from {', '.join(NAMED)}, or from a family with its "
            f"parameter: {', '.join(f'{each}(p)' for each in FAMILIES)}"
        )
    if isinstance(tnorm, Family):
        raise TypeError(f"the family {tnorm.name} needs its parameter, as in {tnorm.name}(0.5)")
    hint = "; wrap a function of your own as TNorm(function)" if callable(tnorm) else ""
    raise TypeError(f"a t-norm is a name or a TNorm; got {tnorm!r}{hint}")


def _parameter(given: str, family: str, rest: str) -> Parameter:
    """Read the parameter from `rest`, which is what follows the bracket in a name."""
    text = rest.removesuffix(")")
    try:
        return Fraction(text) if "/" in text else float(text)
    except (ValueError, ZeroDivisionError):
        raise ValueError(
            f"the t-norm {given!r} needs a number as its parameter, as in '{family}(0.5)'"
        ) from None


def _canonical(parameter: Any) -> Parameter:
    """Return a float wherever that is the same number, so that 1/2 and 0.5 name one t-norm."""
    if abs(parameter) > 1.7e308:
        return INF if parameter > 0 else -INF
    needs_fraction = isinstance(parameter, Rational) and to_fraction(float(parameter)) != parameter
    return to_fraction(parameter) if needs_fraction else float(parameter)


_FAMILY_HELP = """Return the t-norm of the {name} family for one parameter.

{definition}

Parameters
----------
parameter : float or Fraction
    A number with {rule}.

Returns
-------
TNorm
    The member of the family. `tnorms.get` finds it by a name such as "{name}({parameter})".

Notes
-----
The family reaches, or tends to, these named t-norms:

{special}

Examples
--------
>>> from fuzzyrel import tnorms
>>> round(tnorms.{name}({parameter})(0.6, 0.7), 4)
{value}
"""


class Family:
    """T-norms that differ in one parameter. Calling the family with the parameter gives one.

    `rule` says in words what `allows` tests. `special` gives the named t-norm that is reached at a
    parameter, or approached at an end of the range. `definition` and `example`, a parameter with
    its T(0.6, 0.7), go into the family's own docstring.
    """

    def __init__(
        self,
        name: str,
        rule: str,
        allows: Callable[[Parameter], bool],
        formulas: Callable[[Parameter], Formulas],
        special: dict[Parameter, str],
        *,
        definition: str,
        example: tuple[float, float],
    ) -> None:
        self.name, self.rule, self.allows = name, rule, allows
        self.formulas, self.special = formulas, special
        self.__doc__ = _FAMILY_HELP.format(
            name=name,
            rule=rule,
            definition=definition,
            special="\n".join(f"- {tnorm} at {at}" for at, tnorm in special.items()),
            parameter=example[0],
            value=example[1],
        )

    def __call__(self, parameter: Parameter | np.floating[Any] | np.integer[Any]) -> TNorm:
        if not isinstance(parameter, Real):
            raise TypeError(f"{self.name} takes a number with {self.rule}; got {parameter!r}")
        number = _canonical(parameter)
        reached = self.special.get(number)
        if not self.allows(number):
            limit = f", where it tends to the t-norm {reached!r}" if reached else ""
            raise ValueError(f"{self.name} needs {self.rule}; got {float(number):g}{limit}")
        if reached:
            return NAMED[reached]
        name = f"{self.name}({str(number).removesuffix('.0')})"
        return TNorm._from_formulas(name, self.formulas(number), get, name)

    def __repr__(self) -> str:
        return f"<t-norm family {self.name}, {self.rule}>"


NAMED = {
    name: TNorm._from_formulas(name, definition, get, name)
    for name, definition in {
        "min": formulas.MINIMUM,
        "product": formulas.PRODUCT,
        "lukasiewicz": formulas.LUKASIEWICZ,
        "hamacher": formulas.hamacher(0),
        "einstein": formulas.hamacher(2),
        "nilpotent": formulas.NILPOTENT,
        "drastic": formulas.DRASTIC,
    }.items()
}
MIN = NAMED["min"]

hamacher = Family(
    "hamacher",
    "gamma >= 0",
    lambda gamma: gamma >= 0,
    formulas.hamacher,
    {0: "hamacher", 1: "product", 2: "einstein", INF: "drastic"},
    definition="T(x, y) = xy / (gamma + (1 - gamma)(x + y - xy)). It keeps fractions exact.",
    example=(3, 0.3387),
)
frank = Family(
    "frank",
    "s > 0",
    lambda s: s > 0,
    formulas.frank,
    {0: "min", 1: "product", INF: "lukasiewicz"},
    definition="T(x, y) = log_s(1 + (s^x - 1)(s^y - 1) / (s - 1)). It needs floats.",
    example=(2, 0.4028),
)
yager = Family(
    "yager",
    "p > 0",
    lambda p: p > 0,
    formulas.yager,
    {0: "drastic", 1: "lukasiewicz", INF: "min"},
    definition="T(x, y) = max(0, 1 - ((1 - x)^p + (1 - y)^p)^(1/p)). It needs floats.",
    example=(2, 0.5),
)
dombi = Family(
    "dombi",
    "p > 0",
    lambda p: p > 0,
    formulas.dombi,
    {0: "drastic", 1: "hamacher", INF: "min"},
    definition="T(x, y) = 1 / (1 + ((1/x - 1)^p + (1/y - 1)^p)^(1/p)). It needs floats.",
    example=(2, 0.5579),
)
aczel_alsina = Family(
    "aczel_alsina",
    "p > 0",
    lambda p: p > 0,
    formulas.aczel_alsina,
    {0: "drastic", 1: "product", INF: "min"},
    definition="T(x, y) = exp(-((-ln x)^p + (-ln y)^p)^(1/p)). It needs floats.",
    example=(2, 0.5363),
)
schweizer_sklar = Family(
    "schweizer_sklar",
    "a real p",
    lambda p: p == p,
    formulas.schweizer_sklar,
    {-INF: "min", -1: "hamacher", 0: "product", 1: "lukasiewicz", INF: "drastic"},
    definition="T(x, y) = max(0, x^p + y^p - 1)^(1/p). It needs floats.",
    example=(-2, 0.5117),
)
sugeno_weber = Family(
    "sugeno_weber",
    "p > -1",
    lambda p: p > -1,
    formulas.sugeno_weber,
    {-1: "drastic", 0: "lukasiewicz", INF: "product"},
    definition="T(x, y) = max(0, (x + y - 1 + pxy) / (1 + p)). It keeps fractions exact.",
    example=(2, 0.38),
)
dubois_prade = Family(
    "dubois_prade",
    "0 <= a <= 1",
    lambda a: 0 <= a <= 1,
    formulas.dubois_prade,
    {0: "min", 1: "product"},
    definition="T(x, y) = xy / max(x, y, a). It keeps fractions exact.",
    example=(0.8, 0.525),
)

FAMILIES = {each.name: each for each in list(globals().values()) if isinstance(each, Family)}
