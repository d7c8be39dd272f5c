"""The seam's two operations, which check what they are given and then do as the operators do."""

from fuzzyrel.connectives import Connective
from fuzzyrel.extension.recorded import RecordedConnective
from fuzzyrel.relation.operands import operations
from fuzzyrel.relation.operands.operand import Operand
from fuzzyrel.relation.wrapping import require_operand


def product(
    left: Operand,
    right: Operand,
    connective: Connective,
    middle_names: tuple[str, str] | None = None,
) -> Operand:
    """Return the matrix product of two operands under a connective.

    Its degree at (x, z) is the connective's `join`, over all y, of the connective of left[x, y] and
    right[y, z]. The result carries the left operand's t-norm, or else the right one's.

    Parameters
    ----------
    left, right : Operand
        The columns of `left` are matched with the rows of `right` by label.
    connective : Connective
        Such as ``tnorm.conjunction`` for the composition, or one of your own.
    middle_names : tuple of str, optional
        What an error calls the two axes that are matched.

    Returns
    -------
    Operand
        The product, from the rows of `left` to the columns of `right`.

    Notes
    -----
    It takes O(n³) time and O(n²) space. If the connective skips zeros, sparse operands take time in
    proportion to their paths of two steps.

    Examples
    --------
    >>> from fuzzyrel import tnorms
    >>> from fuzzyrel.extension import product, unwrap, wrap
    >>> R = unwrap([[0, 0.5], [0.5, 0]])
    >>> wrap(product(R, R, tnorms.get("product").conjunction))[0, 0]
    0.25
    """
    return operations.product(
        require_operand(left), require_operand(right), _trusted(connective), middle_names
    )


def pointwise(left: Operand, right: Operand, connective: Connective) -> Operand:
    """Return a connective of two operands at each place.

    The result carries the left operand's t-norm, or else the right one's.

    Parameters
    ----------
    left, right : Operand
        Degrees on the same objects, which are matched by label.
    connective : Connective
        Such as ``tnorm.disjunction`` for a union, or one of your own.

    Returns
    -------
    Operand
        The results, in the order of `left`.

    Notes
    -----
    It takes O(n²) time. Sparse operands stay sparse if the connective of 0 and 0 is 0.

    Examples
    --------
    >>> from fuzzyrel import tnorms
    >>> from fuzzyrel.extension import pointwise, unwrap, wrap
    >>> implication = tnorms.get("product").implication
    >>> wrap(pointwise(unwrap([[0.5]]), unwrap([[0.25]]), implication))[0, 0]
    0.5
    """
    return operations.pointwise(require_operand(left), require_operand(right), _trusted(connective))


def _trusted(connective: object) -> Connective:
    if not isinstance(connective, Connective):
        raise TypeError(
            "expected an instance of a Connective, such as tnorm.conjunction; "
            f"got {connective!r:.60}"
        )
    return connective if connective.is_trusted else RecordedConnective(connective)
