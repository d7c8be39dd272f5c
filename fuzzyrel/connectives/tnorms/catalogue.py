"""The built-in t-norms by name, and their families by parameter."""

import math
from collections.abc import Callable
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, NamedTuple

from fuzzyrel.connectives.tnorms import formulas
from fuzzyrel.connectives.tnorms.formulas import Formulas
from fuzzyrel.connectives.tnorms.tnorm import TNorm
from fuzzyrel.degrees import to_fraction

INF = math.inf


def get(tnorm: str | TNorm) -> TNorm:
    """The t-norm of a name, such as "product" or "yager(2)". A `TNorm` is returned as it is.

    >>> get("lukasiewicz")(0.75, 0.5)
    0.25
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


def _parameter(given: str, family: str, rest: str) -> float | Fraction:
    text = rest.removesuffix(")")
    try:
        return Fraction(text) if "/" in text else float(text)
    except (ValueError, ZeroDivisionError):
        raise ValueError(
            f"the t-norm {given!r} needs a number as its parameter, as in '{family}(0.5)'"
        ) from None


def _plain(parameter: Any) -> Any:
    """A float wherever that is the same number, so that 1/2 and 0.5 name one t-norm."""
    if abs(parameter) > 1.7e308:
        return INF if parameter > 0 else -INF
    is_own = isinstance(parameter, Rational) and to_fraction(float(parameter)) != parameter
    return to_fraction(parameter) if is_own else float(parameter)


class Family(NamedTuple):
    """T-norms that differ in one parameter. Call it with the parameter."""

    name: str
    rule: str
    allows: Callable[[Any], bool]
    formulas: Callable[[Any], Formulas]
    # The named t-norm reached at a parameter, or approached at an end of the range.
    special: dict[float, str]

    def __call__(self, parameter: Any) -> TNorm:
        if not isinstance(parameter, Real):
            raise TypeError(f"{self.name} takes a number with {self.rule}; got {parameter!r}")
        parameter = _plain(parameter)
        reached = self.special.get(parameter)
        if not self.allows(parameter):
            limit = f", where it tends to the t-norm {reached!r}" if reached else ""
            raise ValueError(f"{self.name} needs {self.rule}; got {float(parameter):g}{limit}")
        if reached:
            return NAMED[reached]
        name = f"{self.name}({str(parameter).removesuffix('.0')})"
        return TNorm._built_in(name, self.formulas(parameter), get, name)

    def __repr__(self) -> str:
        return f"<t-norm family {self.name}, {self.rule}>"


NAMED = {
    name: TNorm._built_in(name, definition, get, name)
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


def _drastic_to_min(name: str, definition: Callable[[Any], Formulas], at_one: str) -> Family:
    return Family(name, "p > 0", lambda p: p > 0, definition, {0: "drastic", 1: at_one, INF: "min"})


hamacher = Family(
    "hamacher",
    "gamma >= 0",
    lambda gamma: gamma >= 0,
    formulas.hamacher,
    {0: "hamacher", 1: "product", 2: "einstein", INF: "drastic"},
)
frank = Family(
    "frank", "s > 0", lambda s: s > 0, formulas.frank, {0: "min", 1: "product", INF: "lukasiewicz"}
)
yager = _drastic_to_min("yager", formulas.yager, "lukasiewicz")
dombi = _drastic_to_min("dombi", formulas.dombi, "hamacher")
aczel_alsina = _drastic_to_min("aczel_alsina", formulas.aczel_alsina, "product")
schweizer_sklar = Family(
    "schweizer_sklar",
    "a real p",
    lambda p: p == p,
    formulas.schweizer_sklar,
    {-INF: "min", -1: "hamacher", 0: "product", 1: "lukasiewicz", INF: "drastic"},
)
sugeno_weber = Family(
    "sugeno_weber",
    "p > -1",
    lambda p: p > -1,
    formulas.sugeno_weber,
    {-1: "drastic", 0: "lukasiewicz", INF: "product"},
)
dubois_prade = Family(
    "dubois_prade",
    "0 <= a <= 1",
    lambda a: 0 <= a <= 1,
    formulas.dubois_prade,
    {0: "min", 1: "product"},
)

FAMILIES = {each.name: each for each in list(globals().values()) if isinstance(each, Family)}
MIN = NAMED["min"]
