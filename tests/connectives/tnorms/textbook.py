"""The textbook t-norms on mpmath numbers, for references with as many digits as a test needs."""

import mpmath

from tests import definitions


def family(name, p, x, y):
    def norm(base):
        return (base(x) ** p + base(y) ** p) ** (1 / p)

    return {
        "hamacher": lambda: x * y / (p + (1 - p) * (x + y - x * y)),
        "frank": lambda: mpmath.log(1 + (p**x - 1) * (p**y - 1) / (p - 1), p),
        "yager": lambda: max(0, 1 - norm(lambda v: 1 - v)),
        "dombi": lambda: 1 / (1 + norm(lambda v: 1 / v - 1)),
        "aczel_alsina": lambda: mpmath.exp(-norm(lambda v: -mpmath.log(v))),
        "schweizer_sklar": lambda: max(0, x**p + y**p - 1) ** (1 / p),
        "sugeno_weber": lambda: max(0, (x + y - 1 + p * x * y) / (1 + p)),
        "dubois_prade": lambda: x * y / max(x, y, p),
    }[name]()


def tnorm(name):
    """Return a t-norm by a name such as "product" or "yager(2)". Rational ones take fractions."""
    if name in definitions.RATIONAL:
        return definitions.RATIONAL[name]
    kind, parameter = name.removesuffix(")").split("(")

    def member(x, y):
        if min(x, y) == 0 or max(x, y) == 1:
            return min(x, y)
        return family(kind, mpmath.mpf(parameter), x, y)

    return member
