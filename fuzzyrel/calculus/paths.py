"""Paths through a relation: what is reachable, by which way, and which pairs matter to that."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel import storage
from fuzzyrel.degrees import Array, format_degree
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.labels import Label
from fuzzyrel.relation.operands import TNormLike, assemble


class Path(NamedTuple):
    """The objects along a path, ends included, and the t-norm of its steps."""

    nodes: list[Label]
    degree: Any

    def __str__(self) -> str:
        return f"{' -> '.join(map(str, self.nodes))} ({format_degree(self.degree)})"


def reachable(R: Any, sources: Iterable[Label], tnorm: TNormLike = None) -> FuzzyRelation:
    """The rows of `sources` in the transitive closure, at the cost of those rows alone.

    >>> R = FuzzyRelation.from_pairs([("a", "b", 0.9), ("b", "c", 0.4)])
    >>> list(reachable(R, ["a"]).pairs())
    [('a', 'b', 0.9), ('a', 'c', 0.4)]
    """
    operand = FuzzyRelation._read(R)
    operand.require_one_set("reachable")
    labels, positions = operand.rows.select(sources, "sources")
    connective = operand.connective(tnorm)
    rows, noise = operand.store.reachable(positions, connective), operand.paths_noise(connective)
    return FuzzyRelation._of(assemble(rows, labels, operand.columns, operand.tnorm, noise))


def strongest_path(R: Any, x: Label, y: Label, tnorm: TNormLike = None) -> Path | None:
    """A path of one or more steps that gives the closure's degree at (x, y); None if that is 0.

    It has few steps for its strength. O(n²) time; for sparse degrees, about the number of pairs.

    >>> R = FuzzyRelation.from_pairs([("a", "b", 0.9), ("b", "c", 0.4), ("a", "c", 0.1)])
    >>> print(strongest_path(R, "a", "c"))
    a -> b -> c (0.4)
    """
    from scipy import sparse
    from scipy.sparse.csgraph import breadth_first_order

    operand = FuzzyRelation._read(R)
    operand.require_one_set("a path")
    operand.require_numbers("the strongest path")
    store, labels, connective = operand.store, operand.rows, operand.connective(tnorm)
    algebra, n = store.algebra, len(labels)
    source, target = (np.array([labels.position(end, "objects")]) for end in (x, y))
    noise = operand.paths_noise(connective).settled()
    best = noise.zeroed(store.reachable(source, connective).dense()[0])
    degree = algebra.scalars(best[target])[0]
    if not degree:
        return None
    direct = noise.zeroed(store.take(source, target))
    if direct[0] and noise.ceiling(algebra, direct)[0] >= degree:
        return Path(labels.at(np.append(source, target)), degree)

    rows, columns, steps = operand.entries()
    if connective.selects:
        usable = noise.ceiling(algebra, steps) >= degree
    else:
        arriving = connective.on(
            algebra, np.where(rows == source, algebra.full((1,), 1), best[rows]), steps
        )
        usable = (best[columns] > 0) & (noise.ceiling(algebra, arriving) >= best[columns])
    # Steps into y go to a copy of it, so that a path from x to itself is found as any other.
    ends = rows[usable], np.where(columns == target, n, columns)[usable]
    graph = sparse.csr_array((np.ones(len(ends[0])), ends), shape=(n + 1, n + 1))
    before = breadth_first_order(graph, source[0])[1]
    backwards = [target[0], before[n]]
    while backwards[-1] != source[0]:
        backwards.append(before[backwards[-1]])
    return Path(labels.at(np.array(backwards[::-1])), degree)


def backbone(R: Any, tnorm: TNormLike = None) -> FuzzyRelation:
    """The pairs x ≠ y that no other path beats. They alone give the closure, off its diagonal.

    Under min this is the ultrametric backbone, and under "hamacher" the metric one of the
    distances 1/R - 1. It costs one closure; for sparse degrees, one short search for each object.

    >>> R = FuzzyRelation.from_pairs([("a", "b", 0.9), ("b", "c", 0.4), ("a", "c", 0.1)])
    >>> list(backbone(R).pairs())
    [('a', 'b', 0.9), ('b', 'c', 0.4)]

    Simas, Correia and Rocha (2021), The distance backbone of complex networks.
    """
    operand = FuzzyRelation._read(R)
    operand.require_one_set("a backbone")
    store, connective = operand.store, operand.connective(tnorm)
    algebra = store.algebra
    noise = operand.paths_noise(connective).settled()

    def unbeaten(direct: Array, best: Array) -> Array:
        stands = algebra.at_most(best, noise.ceiling(algebra, direct))
        kept: Array = algebra.where(stands, direct, algebra.number(0))
        return kept

    kept = storage.pointwise(unbeaten, store, store.closure_at_pairs(connective, noise))
    return FuzzyRelation._of(operand.holding(kept.with_diagonal(0)))
