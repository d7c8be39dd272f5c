"""The entries decide the type of an array of degrees, and no value changes on the way in."""

import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from fuzzyrel import Condition
from fuzzyrel.degrees import as_written, degree_type_of, format_degree, read_degrees

a, b = sympy.symbols("a b")


@pytest.mark.parametrize(
    ("entries", "name", "first"),
    [
        ([True, 0], "float64", 1),
        (np.array([1, 0], object), "float64", 1),
        ([np.float32(0.7), 1], "float32", np.float32(0.7)),
        (np.float16([0.7]), "float32", np.float32(0.7)),
        ([np.float32(0.7), 0.5], "float64", 0.7),
        (np.array([0.7], ">f8"), "float64", 0.7),
        ([1 + 2**-52], "float64", 1),
        ([0.7, Decimal("0.5")], "exact", Fraction(7, 10)),
        ([np.float32(0.7), sympy.Rational(1, 2)], "exact", Fraction(7, 10)),
        ([Fraction(7, 10), a], "symbolic", sympy.Rational(7, 10)),
    ],
)
def test_the_highest_entry_decides_the_type(entries, name, first):
    degrees = read_degrees(entries, str)
    degree_type = degree_type_of(degrees)
    assert (degree_type.name, degree_type.scalars(degrees)[0]) == (name, first)


@given(st.lists(st.floats(width=32, allow_nan=False)))
def test_float32_is_widened_to_the_decimal_that_it_prints_as(values):
    narrow = np.float32(values)
    assert as_written(narrow).tolist() == [float(str(each)) for each in narrow]


def test_a_degree_below_one_is_never_written_as_one():
    assert [format_degree(x) for x in (0.123456, 0.999996, 1.0)] == ["0.1235", "0.999996", "1"]


def test_a_substituted_value_is_read_as_any_degree_is():
    condition = Condition.of(a <= sympy.Rational(7, 10))
    assert condition.subs({a: np.float32(0.7)}) and not condition.subs({a: 1 + 2**-52})
    assert condition.subs({a: b / 2})
    for value, message in [
        (b + 2, r"a is b \+ 2; degrees lie"),
        (sympy.I, "a is I; it must be a real number"),
        (None, "a is None"),
        ([0.5], "a must be a single number"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            condition.subs({a: value})


def test_fractions_and_bad_entries_load_no_symbols():
    script = """if True:
        import contextlib, fractions, sys, fuzzyrel
        fuzzyrel.FuzzyRelation([[fractions.Fraction(1, 3), 0.5], [0, 1]]).closure("product")
        with contextlib.suppress(TypeError):
            fuzzyrel.FuzzySet([0.5, None])
        print({"sympy", "fuzzyrel.degrees.terms"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
