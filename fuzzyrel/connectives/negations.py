"""Negations: the ways to say "not" of a degree."""

from typing import TypeVar

from fuzzyrel.degrees import Value

_Degrees = TypeVar("_Degrees")
# Subtracting from this integer keeps the type of every kind of degree.
_ONE: Value = 1


def complement(degree: _Degrees) -> _Degrees:
    """Return the standard negation, 1 - x.

    Parameters
    ----------
    degree : number, ndarray or value of a formula
        Degrees of any type.

    Returns
    -------
    number, ndarray or value of a formula
        One minus each degree, in the same type.

    Examples
    --------
    >>> complement(0.25)
    0.75
    """
    negated: _Degrees = _ONE - degree
    return negated
