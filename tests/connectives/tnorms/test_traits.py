"""Each trait that a t-norm's connectives declare is true of their textbook definitions.

Storages and kernels trust these traits, so a false one would give wrong answers on some paths only.
"""

import itertools
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from fuzzyrel import TNorm, tnorms
from fuzzyrel.connectives.tnorms.derived import Conjunction, Disjunction, Residuum
from fuzzyrel.degrees import EXACT, FLOAT32, FLOAT64, Operations
from tests import definitions
from tests.connectives.tnorms import textbook

# Each is a float32, so both widths see the same numbers. The quarters lie on the nilpotent's jump.
GRID = np.float32([0, 1e-18, 1e-9, 0.02, 0.25, 0.3, 0.5, 0.6, 0.75, 0.9, 1 - 1e-6, 1]).astype(float)
X, Y = np.meshgrid(GRID, GRID, indexing="ij")
SIXTHS = [Fraction(k, 6) for k in range(7)]
NAMES = [*definitions.TNORMS, "yager(0.5)"]
KINDS = Conjunction, Disjunction, Residuum


def table(connective, x=X, y=Y):
    return connective.on(FLOAT64, x, y)


def lies_between(connective, t, x, y, low, high):
    """Whether the value that the t-norm `t` defines for a connective lies in [low, high]."""
    if isinstance(connective, Residuum):  # It is the supremum of all z with T(x, z) <= y.
        return t(x, max(low, 0)) <= y and (high >= 1 or t(x, high) > y)
    return low <= (t(x, y) if isinstance(connective, Conjunction) else 1 - t(1 - x, 1 - y)) <= high


def is_within_its_error(connective, t, degree_type):
    bound = connective.error_after(degree_type.error_bound)
    values = connective.on(degree_type, degree_type.convert(X), degree_type.convert(Y))
    with mpmath.workdps(150):
        for place in zip(X.flat, Y.flat, values.astype(float).flat, strict=True):
            x, y, value = map(mpmath.mpf, place)
            if any(0 < each <= bound.absolute for each in (x, y)):
                continue  # It counts as 0, and 1 - x loses it. The grid has 0 itself.
            error = max(value * bound.relative, bound.absolute, 1e-60)
            if not lies_between(connective, t, x, y, value - error, value + error):
                return False
    return True


def is_selected(values, x=X, y=Y):
    return (values == x) | (values == y) | (values == 0) | (values == 1)


def is_monotone(connective, t):
    return all((np.diff(table(connective), axis=axis) >= -1e-15).all() for axis in (0, 1))


def zero_absorbs(connective, t):
    return not table(connective)[(X == 0) | (Y == 0)].any()


def is_tnorm(connective, t):
    values, z = table(connective), GRID[:, None, None]
    left, right = table(connective, values, z), table(connective, X, table(connective, Y, z))
    return (
        is_monotone(connective, t)
        and (values == values.T).all()
        and (values[-1] == GRID).all()
        and np.allclose(left, right, rtol=0, atol=1e-7)
    )


def is_order_only(connective, t):
    """Squaring keeps the order of the degrees, and 0 and 1."""
    values = table(connective)
    return is_selected(values).all() and (table(connective, X**2, Y**2) == values**2).all()


def generator(connective, t):
    to_length, to_degree = connective.generator
    with np.errstate(all="ignore"):
        lengths = abs(to_length(FLOAT64, GRID[1:-1]))
        degrees = np.fmax(to_degree(FLOAT64, lengths[:, None] + lengths), 0)
    expected = table(connective)[1:-1, 1:-1]
    return (np.diff(lengths) <= 0).all() and np.allclose(degrees, expected, rtol=1e-9, atol=1e-12)


def bound(connective, t):
    excess = table(connective) - np.clip(connective.bound(FLOAT64, X, Y), 0, 1)
    return ((excess if connective.join == "maximum" else -excess) <= 0).all()


def is_rational(connective, t):
    x, y = np.array(list(itertools.product(SIXTHS, repeat=2))).T
    try:
        values = connective.on(EXACT, x, y)
    except TypeError:
        return False
    hair = Fraction(1, 10**40)
    return {type(value) for value in values} == {Fraction} and all(
        lies_between(connective, t, a, b, value - hair, value + hair)
        for a, b, value in zip(x, y, values, strict=True)
    )


class CorrectlyRounded(Operations):
    """Only the operations whose every bit IEEE 754 fixes, so that all compilers agree on them."""

    power = exp = log = expm1 = log1p = call = None


def compiles_to_same_bits(connective, t):
    try:
        with np.errstate(all="ignore"):
            connective(CorrectlyRounded(), X, Y)
    except TypeError:
        return False
    return True


def only_selects(connective, t):
    return is_selected(table(connective)).all()


def selects_beside_crisp(connective, t):
    selected = is_selected(table(connective))
    return all(selected[(X, Y)[i] % 1 == 0].all() for i in connective.selects_beside_crisp)


def magnifies(connective, t):
    """In each other argument, a degree that counts as 0 gives nearly what 0 gives."""
    error_bound = FLOAT64.error_bound.subtracted()
    forgiving, others = connective.forgiving(error_bound), GRID[(GRID == 0) | (GRID > 1e-12)]

    def moved(position):
        def at(degree):
            pair = np.full_like(others, degree), others
            return table(forgiving, *(pair if position == 0 else pair[::-1]))

        return abs(at(error_bound.absolute / 2) - at(0)).max()

    return all(moved(i) < 1e-12 for i in (0, 1) if i not in connective.magnifies)


def subtracts(connective, t):
    return is_within_its_error(connective, t, FLOAT64)


def needs_float64(connective, t):
    return is_within_its_error(connective, t, FLOAT32)


# These promise something only if they are set.
PROMISES = [
    *(is_monotone, zero_absorbs, is_tnorm, is_order_only, generator, bound, is_rational),
    *(compiles_to_same_bits, only_selects),
]
# These promise something whatever their value is.
LIMITS = [selects_beside_crisp, magnifies, subtracts, needs_float64]


def false_traits(connective, t):
    declared = [check for check in PROMISES if getattr(connective, check.__name__)]
    return [check.__name__ for check in declared + LIMITS if not check(connective, t)]


def test_every_named_tnorm_and_every_family_is_covered():
    assert {name.partition("(")[0] for name in NAMES} == {*tnorms.NAMED, *tnorms.FAMILIES}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", NAMES)
def test_declared_traits_are_true(name, kind):
    assert false_traits(kind(tnorms.get(name)), textbook.tnorm(name)) == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_users_function_is_given_no_trait_that_it_may_lack(kind):
    connective = kind(TNorm(definitions.TNORMS["yager(2)"]))
    assert not (connective.is_order_only or connective.only_selects or connective.generator)
    assert not connective.compiles_to_same_bits
    assert connective.subtracts and connective.needs_float64


@pytest.mark.parametrize(
    ("name", "kind", "trait", "value"),
    [
        ("product", Residuum, "is_monotone", True),
        ("product", Disjunction, "zero_absorbs", True),
        ("min", Disjunction, "is_tnorm", True),
        ("nilpotent", Conjunction, "is_order_only", True),
        ("einstein", Conjunction, "generator", tnorms.get("hamacher").conjunction.generator),
        ("product", Disjunction, "join", "maximum"),
        ("product", Residuum, "bound", lambda op, x, y: x),
        ("yager(2)", Conjunction, "is_rational", True),
        ("frank(2)", Conjunction, "compiles_to_same_bits", True),
        ("nilpotent", Residuum, "only_selects", True),
        ("lukasiewicz", Residuum, "selects_beside_crisp", (0, 1)),
        ("yager(0.5)", Disjunction, "magnifies", ()),
        ("hamacher", Disjunction, "subtracts", False),
        ("aczel_alsina(2)", Conjunction, "needs_float64", False),
    ],
)
def test_a_false_trait_is_caught(name, kind, trait, value):
    connective = kind(tnorms.get(name))
    setattr(connective, trait, value)
    assert {"join": "bound"}.get(trait, trait) in false_traits(connective, textbook.tnorm(name))
