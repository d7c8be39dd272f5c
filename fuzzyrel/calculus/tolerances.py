"""The overlapping classes of a tolerance."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.labels import Label
from fuzzyrel.relation.properties import symmetric_store
from fuzzyrel.storage import Store


def tolerance_classes(R: Any, alpha: Any) -> Iterator[list[Label]]:
    """Lazily, the maximal sets whose pairs all reach `alpha`.

    R is symmetric, and its diagonal is ignored. The sets are the maximal cliques of the cut, so
    they overlap unless it is transitive, and there can be exponentially many.

    >>> R = FuzzyRelation([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 1]], labels=["a", "b", "c"])
    >>> sorted(tolerance_classes(R, 0.5))
    [['a', 'b'], ['b', 'c']]
    """
    operand = FuzzyRelation._read(R)
    symmetric = operand.holding(symmetric_store(operand, "tolerance_classes"))
    cut = FuzzyRelation._of(symmetric).cut(alpha)._operand
    cut.require_numbers("tolerance_classes")
    return (operand.rows.at(members) for members in _cliques(cut.store))


def _cliques(cut: Store) -> Iterator[Array]:
    order, links = cut.chain()
    components = np.split(order, np.flatnonzero(links == 0) + 1) if len(order) else []
    is_transitive = cut.is_closed_and_symmetric()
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
