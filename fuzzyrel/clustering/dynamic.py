"""Fuzzy dynamic clustering, from a table to its best classes."""

from functools import cached_property
from typing import Any

from fuzzyrel.clustering.notes import Note
from fuzzyrel.clustering.trees import agglomeration
from fuzzyrel.clustering.trees.scores import Criterion, best_partition, check_choice
from fuzzyrel.clustering.trees.tree import PartitionTree
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.remedies import Keyword, Message
from fuzzyrel.samples.reading import choose, like, read_samples, whole_number
from fuzzyrel.samples.similarities import Method, as_relation, dense_store, measure_for
from fuzzyrel.samples.standardization import standardized


def dynamic_clustering(
    samples: Any,
    standardize: str = "range",
    similarity: Method = "euclidean",
    linkage: str = "single",
    by: Criterion = "f_statistic",
    *,
    c: float | None = None,
    decimals: int | None = None,
    max_classes: int | None = None,
) -> "DynamicClustering":
    """The classic method: standardise, find the similarity, close it, cut it, pick the best level.

    Scores are taken on the standardised samples. `decimals` rounds the similarity first, to match
    a textbook's figures.

    >>> result = dynamic_clustering([[0, 0], [1, 0], [9, 9], [9, 8], [0, 1]])
    >>> result.best.classes
    [[0, 1, 4], [2, 3]]
    """
    return DynamicClustering(
        samples, standardize, similarity, linkage, by, c, decimals, max_classes
    )


class DynamicClustering:
    """Each step of `dynamic_clustering`: `standardized`, `relation`, `closure`, `tree`, `scores`
    and `best`. `c` is the constant of R, which Ward's tree may lower to `tree.c`, and
    `max_classes` the most classes considered. `notes` says what to doubt about `best`.

    The result keeps its own copy of the samples, so changing them later changes nothing in it.
    """

    def __init__(
        self,
        samples: Any,
        standardize: str,
        similarity: Method,
        linkage: str,
        by: Criterion,
        c: float | None,
        decimals: int | None,
        max_classes: int | None,
    ) -> None:
        check_choice(by, max_classes)
        choose(agglomeration.LINKAGES, linkage, "linkage")
        self._decimals = None if decimals is None else whole_number(decimals, "decimals", 0)
        self._samples = standardized(read_samples(samples), standardize)
        self.standardized = like(samples, self._samples.values.copy())
        if linkage == "ward" and decimals is not None:
            raise ValueError(
                Message(
                    Keyword("decimals"),
                    " has no meaning for ward linkage, which works on distances",
                )
            )
        self._measure = measure_for(self._samples, similarity, c)
        self._measure.require_valid_c()
        self.tree, self.c, self.by = self._tree(linkage), self._measure.c, by
        self.scores = self.tree.scores(self._samples, silhouette=by == "silhouette")
        self.best = best_partition(
            self.scores, self.tree._partition, self.standardized, by, max_classes
        ).made_by(linkage, is_euclidean=similarity == "euclidean" and decimals is None)
        self.best._samples = self._samples
        self.max_classes = self.tree.most_classes(max_classes)

    @property
    def notes(self) -> tuple[Note, ...]:
        """The notes of the best partition."""
        return self.best.notes

    def _tree(self, linkage: str) -> PartitionTree:
        if self._decimals is None or linkage == "single":
            built = agglomeration.of_samples(self._measure, linkage)
            tree = PartitionTree._of(*built, self._samples.labels, linkage)
            if self._decimals is None:
                return tree
            # Rounding keeps order, so it can wait until after the spanning tree.
            tree = PartitionTree(tree.to_relation().round(self._decimals))
        else:
            tree = PartitionTree(self.relation, linkage)
        tree.c = self._measure.c
        return tree

    @cached_property
    def relation(self) -> FuzzyRelation:
        """The similarity R, which takes n×n memory."""
        store = dense_store(self._measure, len(self._samples.values))
        relation = as_relation(store, self._samples, self._measure)
        return relation if self._decimals is None else relation.round(self._decimals)

    @cached_property
    def closure(self) -> FuzzyRelation:
        """The max-min closure of R."""
        return (self.tree if self.tree.linkage == "single" else self._tree("single")).to_relation()

    def __repr__(self) -> str:
        return f"{self.scores}\n{self.best}"
