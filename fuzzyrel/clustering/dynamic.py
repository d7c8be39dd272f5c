"""Fuzzy dynamic clustering, from a table to its best classes."""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from fuzzyrel.clustering.notes import Note
from fuzzyrel.clustering.partition import Fingerprint, Partition
from fuzzyrel.clustering.trees.agglomeration import LINKAGES
from fuzzyrel.clustering.trees.choice import Criterion, best_partition, check_choice
from fuzzyrel.clustering.trees.cuts import Cuts
from fuzzyrel.clustering.trees.scores import Scores
from fuzzyrel.clustering.trees.tree import PartitionTree
from fuzzyrel.degrees import Array
from fuzzyrel.relation import FuzzyRelation, MatrixLike
from fuzzyrel.remedies import Keyword, Message
from fuzzyrel.samples.reading import choose, like, read_samples, whole_number
from fuzzyrel.samples.similarities import Method, as_relation, dense_store, measure_for
from fuzzyrel.samples.standardization import standardized


def dynamic_clustering(
    samples: MatrixLike,
    standardize: str = "range",
    similarity: Method = "euclidean",
    linkage: str = "single",
    by: Criterion = "f_statistic",
    *,
    c: float | None = None,
    decimals: int | None = None,
    max_classes: int | None = None,
) -> "DynamicClustering":
    """Cluster a table by the classic method: standardise, relate, close, cut, and pick a level.

    Scores are taken on the standardised samples. `decimals` rounds the similarity first, to match
    a textbook's figures.

    Parameters
    ----------
    samples : table
        An array, a data frame or a `Table`, with a row for each of at least two objects.
    standardize : str, default "range"
        How to scale each column, as for `standardize`. The default maps it onto [0, 1].
    similarity : str or callable, default "euclidean"
        How alike two rows are, as for `similarity`. The default is 1 - c * distance.
    linkage : {"single", "complete", "average", "weighted", "ward"}, default "single"
        How classes are joined. The default gives the cuts of the max-min closure.
    by : {"f_statistic", "xie_beni", "silhouette"} or callable, default "f_statistic"
        The score that picks the best level, or f(standardized, partition) to maximise.
    c : float, optional
        The constant of the similarity. The default keeps every degree within [0, 1].
    decimals : int, optional
        The decimal places to round the similarity to. By default it is not rounded.
    max_classes : int, optional
        The most classes that the best level may have. The default is about 2 √n, as in
        `PartitionTree.best`.

    Returns
    -------
    DynamicClustering
        The best partition, and each step on the way to it.

    Notes
    -----
    It takes O(n²d) time for n samples of d columns. Single and Ward's linkage need O(nd) memory,
    and the others O(n²).

    Examples
    --------
    >>> result = dynamic_clustering([[0, 0], [1, 0], [9, 9], [9, 8], [0, 1]])
    >>> result.best.classes
    [[0, 1, 4], [2, 3]]
    """
    return DynamicClustering(
        samples, standardize, similarity, linkage, by, c, decimals, max_classes
    )


class DynamicClustering:
    """The result of `dynamic_clustering`, with each of its steps.

    The steps are `standardized`, `relation`, `closure`, `tree`, `scores` and `best`. `c` is the
    constant of the similarity, which Ward's tree may lower to `tree.c`, and `max_classes` is the
    most classes considered. `notes` says what to doubt about `best`.

    The result keeps its own copy of the samples, so changing them later changes nothing in it.

    Attributes
    ----------
    standardized : table
        The scaled samples, in the kind of table that was given.
    tree : PartitionTree
        The partitions at every level.
    scores : Scores
        How well each of them splits the standardised samples.
    best : Partition
        The partition with the best score.
    by : str or callable
        The score that chose it.
    max_classes : int
        The most classes that were considered.
    c : float or None
        The constant of the similarity, if it has one.

    Examples
    --------
    >>> result = dynamic_clustering([[0], [1], [7], [8]])
    >>> result.relation[0, 3], result.closure[0, 3], result.tree.levels
    (0.0, 0.25, (1.0, 0.875, 0.25))
    """

    def __init__(
        self,
        samples: MatrixLike,
        standardize: str,
        similarity: Method,
        linkage: str,
        by: Criterion,
        c: float | None,
        decimals: int | None,
        max_classes: int | None,
    ) -> None:
        check_choice(by, max_classes)
        choose(LINKAGES, linkage, "linkage")
        self._decimals = None if decimals is None else whole_number(decimals, "decimals", 0)
        self._samples = standardized(read_samples(samples), standardize)
        self.standardized: Any = like(samples, self._samples.values.copy())
        if linkage == "ward" and decimals is not None:
            raise ValueError(
                Message(
                    Keyword("decimals"),
                    " has no meaning for ward linkage, which works on distances",
                )
            )
        self._measure = measure_for(self._samples, similarity, c)
        self._measure.require_valid_c()
        self._is_euclidean = similarity == "euclidean"
        self.c: float | None = self._measure.c
        self.by: Criterion = by

        cuts = self._cuts(linkage)
        self.tree = PartitionTree(cuts)
        self.scores = Scores(cuts.hierarchy, self._samples, silhouette=by == "silhouette")
        fingerprint = Fingerprint([standardize], partial(_are_close, self._samples.values))
        self.best: Partition = best_partition(
            replace(cuts, fingerprint=fingerprint), self.scores, self.standardized, by, max_classes
        )
        self.max_classes = self.tree.most_classes(max_classes)

    @property
    def notes(self) -> tuple[Note, ...]:
        """The notes of the best partition."""
        return self.best.notes

    def _cuts(self, linkage: str) -> Cuts:
        """Return the partitions of the similarity, after any rounding, under a linkage."""
        if self._decimals is not None and linkage != "single":
            return Cuts.of_relation(self.relation, linkage, self.c)
        cuts = Cuts.of_samples(self._measure, self._samples.labels, linkage, self._is_euclidean)
        if self._decimals is None:
            return cuts
        # Rounding keeps order, so it can be applied to the closure, which needs no n×n matrix.
        closure = PartitionTree(cuts).to_relation()
        return Cuts.of_relation(closure.round(self._decimals), linkage, self.c)

    @cached_property
    def relation(self) -> FuzzyRelation:
        """The similarity R. It is computed when it is first read, and takes n×n memory."""
        store = dense_store(self._measure, len(self._samples.values))
        relation = as_relation(store, self._samples, self._measure)
        return relation if self._decimals is None else relation.round(self._decimals)

    @cached_property
    def closure(self) -> FuzzyRelation:
        """The max-min closure of R, whatever the linkage."""
        tree = self.tree if self.tree.linkage == "single" else PartitionTree(self._cuts("single"))
        return tree.to_relation()

    def __repr__(self) -> str:
        return f"{self.scores}\n{self.best}"


def _are_close(a: Array, b: Array) -> bool:
    return a.shape == b.shape and np.allclose(a, b, 1e-9, 1e-9 * abs(a).max())
