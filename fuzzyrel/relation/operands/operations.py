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
    """Return the product of two operands under a trusted connective; see `extension.product`."""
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
    """Return a trusted connective of two operands at each place; see `extension.pointwise`."""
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
