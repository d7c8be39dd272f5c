"""The two ways to combine operands under a connective: as a matrix product, and place by place.

Each matches the operands by label, brings them to one type of degree, lets the storage do the work,
and finds the rounding error of the result.
"""

from functools import partial

from fuzzyrel import storage
from fuzzyrel.connectives import Connective, TNormLike
from fuzzyrel.degrees import ErrorBound
from fuzzyrel.relation.operands import rounding
from fuzzyrel.relation.operands.alignment import aligned, chosen_tnorm, in_one_type
from fuzzyrel.relation.operands.operand import Operand, assemble, zeroed
from fuzzyrel.storage import Store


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
    rows, columns = left.rows, right.columns
    if left.columns is not right.rows:
        labelled = left.columns.given and right.rows.given
        if len(left.columns) != len(right.rows) and not (labelled or middle_names):
            raise ValueError(
                f"shapes {left.shape} and {right.shape} do not compose: the left has "
                f"{len(left.columns)} columns, and the right has {len(right.rows)} rows"
            )
        names = middle_names or ("the left operand's columns", "the right's rows")
        middle, order = left.columns.match(right.rows, *names)
        # A bare square beside a relation on one set is a relation on that set too.
        if order is None and left.is_on_one_set and right.is_on_one_set:
            rows = columns = middle
        right = right.reordered(order, None)
    a, b, error_bound = left.store, right.store, left.error_bound
    if a.degree_type is not b.degree_type or error_bound is not right.error_bound:
        (a, b), error_bound = in_one_type((left, right))
    if connective.magnifies:
        a, b = _settled([a, b], connective, error_bound)
    connective = connective.forgiving(error_bound)
    store = storage.product(a, b, connective)
    error_bound = rounding.after_connective(error_bound, connective, a, b)
    return assemble(store, rows, columns, left.tnorm or right.tnorm, error_bound)


def composition(left: Operand, right: Operand, tnorm: TNormLike = None) -> Operand:
    """Return the sup-T product, under the given t-norm or else the operands' own."""
    return product(left, right, chosen_tnorm(left, right, tnorm).conjunction)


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
    joint, stores = aligned((left, right))
    connective = connective.forgiving(joint.error_bound)
    a, b = _settled(stores, connective, joint.error_bound)
    function = partial(connective.on, joint.degree_type)
    store = storage.pointwise(function, a, b, monotone=connective.is_monotone)
    error_bound = rounding.after_connective(joint.error_bound, connective, a, b)
    return assemble(store, joint.rows, joint.columns, left.tnorm or right.tnorm, error_bound)


def _settled(stores: list[Store], connective: Connective, error_bound: ErrorBound) -> list[Store]:
    """Set to 0 the degrees that count as 0, in the arguments that the connective magnifies."""
    return [
        zeroed(store, error_bound) if position in connective.magnifies else store
        for position, store in enumerate(stores)
    ]
