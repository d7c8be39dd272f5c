"""Negations: the ways to say "not" of a degree."""

from fuzzyrel.degrees import Value


def complement(degree: Value) -> Value:
    """Return the standard negation, 1 - x.

    Parameters
    ----------
    degree : number, ndarray or value of a formula
        Degrees of any type.

    Returns
    -------
    number, ndarray or value of a formula
        One less each degree.

    Examples
    --------
    >>> complement(0.25)
    0.75
    """
    return 1 - degree
