"""Bringing operands together: the same order of objects, one type of degree, and one t-norm."""

from collections.abc import Sequence

from fuzzyrel import storage
from fuzzyrel.connectives import MIN, TNorm, TNormLike, tnorms
from fuzzyrel.degrees import DegreeType, ErrorBound
from fuzzyrel.relation.operands.operand import ONE_ROW, Operand
from fuzzyrel.storage import Store


def shared_tnorm(operands: Sequence[Operand]) -> TNorm | None:
    """Return the t-norm that a result carries. It is an error for operands to carry two."""
    first = None
    for operand in operands:
        if first is None:
            first = operand.tnorm
        elif operand.tnorm is not None and operand.tnorm != first:
            other = "another of that name" if first.name == operand.tnorm.name else operand.tnorm
            raise ValueError(
                f"the operands carry different t-norms, {first} and {other}; "
                "choose one with with_tnorm"
            )
    return first


def in_one_type(operands: Sequence[Operand]) -> tuple[list[Store], ErrorBound]:
    """Return the operands' degrees in one type, with the error bound that covers them all.

    The type of the highest rank wins, but a crisp operand has no say, as it fits any type exactly.
    """
    deciding = operands
    if any(each.store.degree_type is not operands[0].store.degree_type for each in operands):
        # Lazy degrees are taken not to be crisp, since a type is due before any is computed.
        fuzzy = [
            each for each in operands if each.store.is_lazy or not storage.is_crisp(each.store)
        ]
        deciding = fuzzy or operands
    degree_type: DegreeType = max(
        (each.store.degree_type for each in deciding), key=lambda each: each.rank
    )
    error_bound = degree_type.error_bound
    if degree_type.is_float:
        for operand in deciding:
            error_bound = error_bound.join(operand.error_bound)
    return [in_type(operand, degree_type) for operand in operands], error_bound


def in_type(operand: Operand, degree_type: DegreeType) -> Store:
    """Return an operand's degrees in another type. What counts as 0 in floats is 0 in fractions."""
    if operand.store.degree_type is degree_type:
        return operand.store
    store = operand.store if degree_type.is_float else operand.settled_store()
    return store.converted(degree_type)


def aligned(operands: Sequence[Operand]) -> tuple[Operand, list[Store]]:
    """Match operands place by place, in the order of the first and in one type of degree.

    The result is the first operand with the labels and error bound of all, and each one's store.
    """
    first, *others = operands
    rows, columns, ordered = first.rows, first.columns, [first]
    for other in others:
        labelled = (rows.given and other.rows.given) or (columns.given and other.columns.given)
        if other.store.shape != first.store.shape and not labelled:
            shapes = (
                each.shape[1:] if each.rows is ONE_ROW else each.shape for each in (first, other)
            )
            raise ValueError("the operands must have the same shape; got {} and {}".format(*shapes))
        rows, row_order = rows.match(other.rows, "the first operand's rows", "the second's")
        columns, order = columns.match(other.columns, "the first operand's columns", "the second's")
        ordered.append(other.reordered(row_order, order))
    stores, error_bound = in_one_type(ordered)
    return Operand(stores[0], rows, columns, first.tnorm, error_bound), stores


def chosen_tnorm(left: Operand, right: Operand, given: TNormLike) -> TNorm:
    """Return the t-norm for an operation on two operands.

    Parameters
    ----------
    left, right : Operand
        If no t-norm is given, it is an error for these to carry different ones.
    given : str, TNorm or None
        The t-norm that the user passed to this call.

    Returns
    -------
    TNorm
        The one that is given, or else the operands' own, or else min.

    Examples
    --------
    >>> from fuzzyrel import FuzzyRelation
    >>> from fuzzyrel.extension import unwrap
    >>> chosen_tnorm(unwrap(FuzzyRelation([[1]], tnorm="product")), unwrap([[1]]), None)
    <t-norm product>
    """
    if given is not None:
        return tnorms.get(given)
    return (left.tnorm if left.tnorm is right.tnorm else shared_tnorm((left, right))) or MIN
