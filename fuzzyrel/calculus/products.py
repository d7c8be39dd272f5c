"""Products that take the least residuum where composition takes the largest t-norm.

Each takes O(n³) time and O(n²) space, and needs a left-continuous t-norm. A fuzzy set may stand
for an operand of one row on the left or of one column on the right; the result is then a set.

Bandler and Kohout (1980), Semantics of implication operators and fuzzy relational products.
"""

from typing import Any

from fuzzyrel.relation import FuzzyRelation, FuzzySet
from fuzzyrel.relation.fuzzy_set import is_set
from fuzzyrel.relation.operands import Operand, TNormLike, assemble, end_to_end


def _as_rows(given: Any) -> Operand:
    return FuzzySet._read(given) if is_set(given) else FuzzyRelation._read(given)


def as_columns(given: Any) -> Operand:
    return FuzzySet._read(given).transposed() if is_set(given) else FuzzyRelation._read(given)


def shaped_like(result: Operand, left: Any, right: Any) -> Any:
    """A relation, or a fuzzy set if one of the operands that it came from is a set."""
    if is_set(left) and is_set(right):
        raise TypeError(
            "one operand must be a relation; for two sets, see implication and cartesian"
        )
    if is_set(left) or is_set(right):
        return FuzzySet._of_row(result if is_set(left) else result.transposed())
    return FuzzyRelation._of(result)


def _implied(left: Operand, right: Operand, tnorm: TNormLike, *names: str) -> Operand:
    """The least I(right[k, j], left[i, k]) over k, which is a subproduct of the converses."""
    mine, theirs = names
    result = end_to_end(right.transposed(), left.transposed(), tnorm, "residuum", (theirs, mine))
    if result.rows is result.columns and not left.rows.same(result.rows):
        order = left.rows.order_of(result.rows)
        if order is not None:  # The result follows the rows of the left operand, as `@` does.
            result = assemble(
                result.store.restrict(order, order), left.rows, left.rows, *result[3:]
            )
    return result.transposed()._replace(tnorm=left.tnorm or right.tnorm)


def subproduct(R: Any, S: Any, tnorm: TNormLike = None) -> Any:
    """How far all that x relates to in R relates to z in S: min over y of I(R[x, y], S[y, z]).

    >>> subproduct([[0.9, 0.2]], [[1], [0.1]])[0, 0]
    0.1
    """
    return shaped_like(end_to_end(_as_rows(R), as_columns(S), tnorm, "residuum"), R, S)


def superproduct(R: Any, S: Any, tnorm: TNormLike = None) -> Any:
    """How far x relates in R to all that relates to z in S: min over y of I(S[y, z], R[x, y]).

    >>> superproduct([[0.9, 0.2]], [[1], [0.1]])[0, 0]
    0.9
    """
    names = "the left operand's columns", "the right's rows"
    return shaped_like(_implied(_as_rows(R), as_columns(S), tnorm, *names), R, S)


def square_product(R: Any, S: Any, tnorm: TNormLike = None) -> Any:
    """How far x's row in R and z's column in S are the same: the subproduct & the superproduct."""
    return subproduct(R, S, tnorm) & superproduct(R, S, tnorm)


def left_residual(A: Any, B: Any, tnorm: TNormLike = None) -> Any:
    """A \\ B: the greatest X with ``A @ X <= B``.

    >>> left_residual([[0.8, 0.3]], [[0.5]])[0, 0]
    0.5
    """
    return shaped_like(greatest_right_factor(FuzzyRelation._read(A), as_columns(B), tnorm), None, B)


def greatest_right_factor(a: Operand, b: Operand, tnorm: TNormLike) -> Operand:
    """The left residual of two operands."""
    return end_to_end(a.transposed(), b, tnorm, "residuum", ("A's rows", "B's rows"))


def right_residual(B: Any, A: Any, tnorm: TNormLike = None) -> Any:
    """B / A: the greatest X with ``X @ A <= B``."""
    converse = FuzzyRelation._read(A).transposed()
    return shaped_like(
        _implied(_as_rows(B), converse, tnorm, "B's columns", "A's columns"), B, None
    )


def left_trace(R: Any, tnorm: TNormLike = None) -> FuzzyRelation:
    """R \\ R, a preorder: how far all that relates to x relates to y too."""
    trace: FuzzyRelation = left_residual(R, R, tnorm)
    return trace


def right_trace(R: Any, tnorm: TNormLike = None) -> FuzzyRelation:
    """R / R, a preorder: how far x relates to all that y relates to."""
    trace: FuzzyRelation = right_residual(R, R, tnorm)
    return trace


def _between(A: Any, B: Any, tnorm: TNormLike, role: str) -> FuzzyRelation:
    column, row = FuzzySet._read(A).transposed(), FuzzySet._read(B)
    return FuzzyRelation._of(end_to_end(column, row._replace(rows=column.columns), tnorm, role))


def cartesian(A: Any, B: Any, tnorm: TNormLike = None) -> FuzzyRelation:
    """The relation T(A[x], B[y]) of two fuzzy sets: Mamdani's reading of "if A then B".

    >>> cartesian([1, 0.4], [0.7])[1, 0]
    0.4
    """
    return _between(A, B, tnorm, "tnorm")


def implication(A: Any, B: Any, tnorm: TNormLike = None) -> FuzzyRelation:
    """The relation I(A[x], B[y]) of two fuzzy sets: the greatest R with ``A @ R <= B``.

    >>> A, B = FuzzySet([1, 0.4]), FuzzySet([0.2, 0.7])
    >>> A @ implication(A, B) == B
    True
    """
    return _between(A, B, tnorm, "residuum")
