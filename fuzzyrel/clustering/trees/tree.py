"""`PartitionTree`."""

import math
from collections.abc import Iterator
from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np

from fuzzyrel import storage
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.trees import agglomeration, nodes
from fuzzyrel.clustering.trees.hierarchy import Hierarchy
from fuzzyrel.clustering.trees.scores import Criterion, Scores, best_partition, chosen
from fuzzyrel.connectives import tnorms
from fuzzyrel.degrees import FLOAT64, Array, degree_type_of, read_level, read_numbers
from fuzzyrel.extension import unwrap, wrap
from fuzzyrel.kernels.graphs.spanning import Ultrametric
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.labels import Label, Labels, read_axis
from fuzzyrel.relation.operands.operand import assemble
from fuzzyrel.relation.properties.definitions import symmetric_store
from fuzzyrel.samples.distances import read_distances
from fuzzyrel.samples.reading import read_samples, whole_number
from fuzzyrel.samples.similarities import Method, measure_for

# Past this many objects, `print` shows the top of the tree alone.
PRINTED_OBJECTS, PRINTED_CLASSES = 60, 20


class PartitionTree:
    """The nested partitions of some objects, one for each level from 1 down.

    R is symmetric, and its diagonal is ignored. Under "single" linkage, the partitions are the cuts
    of its max-min closure, found from a spanning tree in O(n²) time. The others are "complete",
    "average" and "weighted"; samples and distances also take "ward".

    >>> R = FuzzyRelation([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 1]], labels=["a", "b", "c"])
    >>> tree = PartitionTree(R)
    >>> tree.levels, tree.cut(0.8).classes
    ((1.0, 0.8, 0.5), [['a', 'b'], ['c']])
    >>> print(tree)
    0.5
    ├─ 0.8
    │  ├─ a
    │  └─ b
    └─ c

    Tamura, Higuchi and Tanaka (1971), Pattern classification based on fuzzy relations.
    """

    # The constant of the similarity that gave the levels, if it has one.
    c: float | None = None
    # None for a tree from a linkage matrix.
    linkage: str | None

    def __init__(self, R: Any, linkage: str = "single") -> None:
        operand = unwrap(R)
        if linkage == "single" and operand.tnorm not in (None, tnorms.MIN):
            raise ValueError(
                f"the tree gives the cuts of the max-min closure, but R carries the t-norm "
                f"{operand.tnorm}, whose cuts are no partitions; pass R.with_tnorm('min')"
            )
        store = symmetric_store(operand, "a partition tree")
        self._hierarchy = agglomeration.of_relation(store, linkage, operand.error_bound)
        self._labels, self.linkage = operand.rows, linkage

    @classmethod
    def _of(
        cls, hierarchy: Hierarchy, c: float | None, labels: Labels, linkage: str | None
    ) -> Self:
        self = cls.__new__(cls)
        self._hierarchy, self.c, self._labels, self.linkage = hierarchy, c, labels, linkage
        return self

    @classmethod
    def from_samples(
        cls,
        samples: Any,
        similarity: Method = "euclidean",
        linkage: str = "single",
        *,
        c: float | None = None,
    ) -> Self:
        """The tree of the similarity of some rows. Single linkage never holds an n×n matrix.

        Where a level of 1 - c * distance would fall below 0, c is lowered; `tree.c` has it.

        >>> PartitionTree.from_samples([[0], [1], [4]]).levels
        (1.0, 0.75, 0.25)
        """
        table = read_samples(samples, keep_sparse=True)
        built = agglomeration.of_samples(measure_for(table, similarity, c), linkage)
        return cls._of(*built, table.labels, linkage)

    @classmethod
    def from_distances(cls, d: Any, linkage: str = "single", *, labels: Any = None) -> Self:
        """The tree of square or condensed distances. Ward takes them to be Euclidean.

        Levels are 1 - c * distance, with c = 1 unless a level would then fall below 0. Rounding
        error in the diagonal, the signs and the symmetry is forgiven. `labels` names the objects
        by position; a frame's own labels in another order put its objects in that order.
        """
        square, names = read_distances(d, labels)
        return cls._of(*agglomeration.of_distances(square, linkage), names, linkage)

    @classmethod
    def from_linkage(cls, Z: Any, *, labels: Any = None) -> Self:
        """The tree of SciPy's linkage matrix, with levels as for `from_distances`."""
        matrix = read_numbers(Z, lambda index: f"the entry {index} of the linkage matrix")
        error_bound = FLOAT64.error_bound.join(degree_type_of(matrix).error_bound)
        built, size = agglomeration.of_linkage(matrix.astype(float), error_bound), len(matrix) + 1
        names = Labels.positional(size) if labels is None else read_axis(labels, size, "labels")
        return cls._of(*built, names, None)

    @property
    def labels(self) -> tuple[Label, ...]:
        return self._labels.as_tuple

    @cached_property
    def levels(self) -> tuple[Any, ...]:
        """One level for each distinct partition, from 1 down."""
        return tuple(self._hierarchy.degree_type.scalars(self._hierarchy.levels))

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """The number of classes at each of `levels`."""
        return tuple(self._hierarchy.counts.tolist())

    @property
    def has_distances(self) -> bool:
        """Whether its heights are distances, and not 1 less its levels."""
        return self._hierarchy.distances is not None

    @property
    def leaf_order(self) -> Array:
        """The positions of the objects, in an order that keeps every class together."""
        return self._hierarchy.order.copy()

    def __len__(self) -> int:
        """The number of distinct partitions."""
        return len(self._hierarchy.merged)

    def __iter__(self) -> Iterator[Partition]:
        """Every partition, finest first."""
        return map(self._partition, range(len(self)))

    def _partition(self, index: int) -> Partition:
        hierarchy = self._hierarchy
        level = hierarchy.degree_type.scalars(hierarchy.levels[index : index + 1])[0]
        partition = Partition(hierarchy.class_marks(index), self._labels, level)
        partition.distance = hierarchy.partition_heights.item(index)
        partition.level_text = hierarchy.level_text(index)
        return partition.made_by(self.linkage)

    def cut(
        self, level: Any = None, *, classes: int | None = None, distance: Any = None
    ) -> Partition:
        """The partition at a level, or into so many classes, or at a distance."""
        if sum(given is not None for given in (level, classes, distance)) != 1:
            raise TypeError("give one of level, classes= and distance=")
        if classes is not None:
            return self._partition(self._with_classes(whole_number(classes, "classes", 0)))
        if level is not None:
            return self._partition(self._hierarchy.at_level(read_level(level)))
        if not isinstance(distance, Real) or not float(distance) >= 0:
            raise ValueError(f"a distance is a number, 0 or more; got {distance!r}")
        is_infinite = float(distance) == math.inf
        return self._partition(
            len(self) - 1 if is_infinite else self._hierarchy.at_distance(distance)
        )

    def _with_classes(self, count: int) -> int:
        counts = self._hierarchy.counts
        index = self._hierarchy.first_with(count)
        if index < len(counts) and counts[index] == count:
            return index
        nearest = counts[max(index - 1, 0) : index + 1][::-1].tolist()
        cause = (
            "classes that tie join at once"
            if len(nearest) == 2
            else f"of {len(self._labels)} objects"
        )
        raise ValueError(
            f"no cut has {count} classes ({cause}); the nearest "
            + (
                f"counts are {nearest[0]} and {nearest[1]}"
                if len(nearest) == 2
                else f"count is {nearest[0]}"
            )
        )

    @property
    def root(self) -> nodes.Node:
        """The node of all objects, from which to walk the tree."""
        if not len(self._labels):
            raise ValueError("a tree of no objects has no root")
        return nodes.Node(self._hierarchy, self._labels, 2 * len(self._labels) - 2)

    def scores(self, samples: Any, *, silhouette: bool = False) -> Scores:
        """How well each partition splits the samples: a printable table of arrays."""
        return Scores(self._hierarchy, read_samples(samples).in_order_of(self._labels), silhouette)

    def best(
        self, samples: Any, by: Criterion = "f_statistic", *, max_classes: int | None = None
    ) -> Partition:
        """The partition with the best score, among those of 2 to `max_classes` classes.

        `by` is "f_statistic", "xie_beni", "silhouette", or f(samples, partition) to maximise.
        `max_classes` defaults to max(2, min(n // 2, floor(2 √n))). If no partition in that range
        has a score, the coarsest split is taken. The result's `reason` says which it was.
        """
        return best_partition(self.scores(samples), self._partition, samples, by, max_classes)

    def steadiest(self, *, max_classes: int | None = None) -> Partition:
        """The partition that holds over the widest range of levels: a choice without samples."""
        hierarchy, most = self._hierarchy, self.most_classes(max_classes)
        first = hierarchy.first_with(most)
        gaps = -np.diff(hierarchy.levels[first:].astype(float))
        return chosen(self._partition, first, gaps, most, "widest gap below it")

    def most_classes(self, max_classes: int | None = None) -> int:
        """The most classes that `best` and `steadiest` consider."""
        return self._hierarchy.most_classes(max_classes)

    def to_relation(self) -> FuzzyRelation:
        """The fuzzy equivalence whose cuts are the partitions. It takes O(n) memory."""
        hierarchy = self._hierarchy
        links = np.empty_like(hierarchy.merge_levels)
        # A relation's own degrees are kept bit for bit. Levels made from distances are those of
        # the partitions, since the raw ones can underflow or crowd at 1.
        links[hierarchy.links] = (
            hierarchy.levels[hierarchy.partition_of_merge]
            if self.has_distances
            else hierarchy.merge_levels
        )
        store = storage.from_ultrametric(
            Ultrametric(hierarchy.order, links), hierarchy.degree_type.full((len(self._labels),), 1)
        )
        return wrap(assemble(store, self._labels, self._labels, None, hierarchy.error_bound))

    def to_linkage(self) -> Array:
        """SciPy's linkage matrix Z. Its heights are the distances, or else 1 less the levels."""
        found, size = self._hierarchy.nodes, len(self._labels)
        low, high = found.children.T
        columns = np.minimum(low, high), np.maximum(low, high), self._hierarchy.heights
        return np.column_stack([*columns, (found.stops - found.starts)[size:]]).astype(
            float, copy=False
        )

    def to_newick(self) -> str:
        """The tree in Newick's format, with differences of height for branch lengths."""
        return nodes.newick(self._hierarchy, self._labels)

    def to_text(self, max_classes: int | None = None) -> str:
        """The tree with a line for each node, opened down to about `max_classes` classes."""
        if not len(self._labels):
            return "(no objects)"
        if max_classes is None:
            return nodes.text(self.root, None, None)
        finest = self._hierarchy.first_with(whole_number(max_classes, "max_classes"))
        return nodes.text(self.root, min(finest, len(self) - 2), max_classes)

    def __str__(self) -> str:
        return self.to_text(None if len(self._labels) <= PRINTED_OBJECTS else PRINTED_CLASSES)

    def __repr__(self) -> str:
        return f"<PartitionTree of {len(self._labels):,} objects with {len(self):,} levels>"
