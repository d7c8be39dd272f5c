"""Passing between the classes that users hold and the operands that methods work on."""

from fuzzyrel.relation.classes import FuzzyRelation, FuzzySet
from fuzzyrel.relation.operands.operand import Operand


def unwrap(relation: object) -> Operand:
    """Return the operand of a relation, without a copy, or read a bare matrix as one.

    Parameters
    ----------
    relation : FuzzyRelation or matrix
        A bare array or list matches other operands by position, and a data frame by label.

    Returns
    -------
    Operand
        The degrees with their labels, t-norm and rounding error.

    Examples
    --------
    >>> unwrap([[1, 0.5, 0]]).shape
    (1, 3)
    """
    if isinstance(relation, FuzzySet):
        raise TypeError("a relation or a matrix is needed here; got a fuzzy set")
    return FuzzyRelation._read(relation)


def unwrap_set(members: object) -> Operand:
    """Return the operand of a fuzzy set, or read a list, a dict or a series as one.

    Parameters
    ----------
    members : FuzzySet or degrees
        The degree of each object.

    Returns
    -------
    Operand
        One row, whose columns are the objects. `Operand.transposed` makes a column of it.

    Examples
    --------
    >>> unwrap_set({"a": 1, "b": 0.5}).shape
    (1, 2)
    """
    if isinstance(members, FuzzyRelation):
        raise TypeError("a fuzzy set is needed here; got a relation")
    return FuzzySet._read(members)


def wrap(operand: Operand) -> FuzzyRelation:
    """Return an operand as a relation, without a copy or a check.

    Parameters
    ----------
    operand : Operand
        Degrees in [0, 1], as `unwrap`, `product` and `pointwise` give them.

    Returns
    -------
    FuzzyRelation
        The relation. The positions of a bare array become the labels 0 to n - 1.

    Examples
    --------
    >>> wrap(unwrap([[1, 0.5]]).transposed())[1, 0]
    0.5
    """
    return FuzzyRelation._of(require_operand(operand))


def wrap_set(row: Operand) -> FuzzySet:
    """Return an operand of one row as a fuzzy set.

    Parameters
    ----------
    row : Operand
        One row of degrees. Lazy degrees are computed.

    Returns
    -------
    FuzzySet
        The set whose objects are the operand's columns.

    Examples
    --------
    >>> wrap_set(unwrap([[1, 0.5]]))[1]
    0.5
    """
    if require_operand(row).shape[0] != 1:
        raise ValueError(f"a fuzzy set is an operand of one row; got shape {row.shape}")
    return FuzzySet._of_row(row)


def require_operand(given: object) -> Operand:
    """Return an operand as it is, and refuse anything else."""
    if not isinstance(given, Operand):
        raise TypeError(
            f"expected an Operand; got a {type(given).__name__}, so pass it to unwrap or unwrap_set"
        )
    return given
