"""The overlapping classes of a tolerance."""

from collections.abc import Iterator

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import Array
from fuzzyrel.extension import unwrap, wrap
from fuzzyrel.relation import Label, MatrixLike, Number, symmetric_store
from fuzzyrel.storage import Store


def tolerance_classes(R: MatrixLike, alpha: Number) -> Iterator[list[Label]]:
    """Find the maximal sets of objects whose pairs all reach a level.

    These are the maximal cliques of the cut, so they overlap unless the cut is transitive.

    Parameters
    ----------
    R : FuzzyRelation or matrix
        A symmetric relation. Its diagonal is ignored.
    alpha : number
        The level, in [0, 1].

    Returns
    -------
    iterator of list
        The labels of each class, found one at a time.

    Notes
    -----
    There can be exponentially many classes. A component that is one class needs no search.

    Examples
    --------
    >>> from fuzzyrel import FuzzyRelation
    >>> R = FuzzyRelation([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 1]], labels=["a", "b", "c"])
    >>> sorted(tolerance_classes(R, 0.5))
    [['a', 'b'], ['b', 'c']]
    """
    operand = unwrap(R)
    symmetric = operand.holding(symmetric_store(operand, "tolerance_classes"))
    cut = unwrap(wrap(symmetric).cut(alpha))
    cut.require_numbers("tolerance_classes")
    return (operand.rows.at(members) for members in _cliques(cut.store))


def _cliques(cut: Store) -> Iterator[Array]:
    """Yield the maximal cliques of a crisp relation, one connected component after another."""
    order, links = cut.ultrametric()
    components = np.split(order, np.flatnonzero(links == 0) + 1) if len(order) else []
    is_transitive = storage.is_ultrametric(cut)
    for members in sorted(map(np.sort, components), key=lambda each: each[0]):
        if is_transitive or len(members) <= 2:
            yield members
            continue
        rows, columns, _ = cut.restrict(members, members).entries()
        upper = rows < columns
        if 2 * upper.sum() == len(members) * (len(members) - 1):
            yield members
            continue
        import networkx

        graph = networkx.Graph(zip(rows[upper].tolist(), columns[upper].tolist(), strict=True))
        yield from (members[sorted(clique)] for clique in networkx.find_cliques(graph))
