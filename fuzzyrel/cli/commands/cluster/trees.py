"""Clustering each kind of input: samples, a relation or distances."""

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

from fuzzyrel.cli.commands.cluster import steps
from fuzzyrel.cli.options import given
from fuzzyrel.cli.sources import Account, load_relation, load_table
from fuzzyrel.clustering.dynamic import dynamic_clustering
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.trees.scores import Scores
from fuzzyrel.clustering.trees.tree import PartitionTree
from fuzzyrel.extension import unwrap
from fuzzyrel.files.distances import as_distances
from fuzzyrel.files.scaling import DIRECTIONS_ADVICE
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.remedies import Message
from fuzzyrel.samples.reading import whole_number

DEFAULT_METHOD: dict[str, Any] = {
    "standardize": "range",
    "similarity": "euclidean",
    "by": "f_statistic",
}


@dataclass(frozen=True)
class Clustering:
    """What a report needs, whatever the kind of input.

    `method` holds the settings to report. `best` is the best partition of at most `max_classes`
    classes. `steps` is empty without --steps, and only samples have `scores`.
    """

    account: Account
    method: dict[str, Any]
    tree: PartitionTree
    best: Partition
    max_classes: int
    steps: list[steps.Step]
    scores: Scores | None = None
    notes: tuple[str, ...] = ()


def of_samples(options: Namespace) -> Clustering:
    """Cluster the rows of a table, and choose the best level by a score."""
    table, account = load_table(options)
    if options.steps:
        steps.require_small(table.shape)
    method = DEFAULT_METHOD | given(options, *DEFAULT_METHOD, "linkage", "decimals", "c")
    found = dynamic_clustering(table, **method, max_classes=options.max_classes)
    shown = []
    if options.steps:
        shown = [
            steps.Step.of(f"Standardised table ({method['standardize']})", found.standardized),
            *steps.from_similarity(found.relation, found.tree),
        ]
    method["c"] = found.c
    if found.tree.c != found.c:
        method["c of the levels"] = found.tree.c
    return Clustering(
        account, method, found.tree, found.best, found.max_classes, shown, found.scores
    )


def of_relation(options: Namespace) -> Clustering:
    """Cluster the objects of a symmetric relation."""
    R, account = load_relation(options)
    if options.steps:
        steps.require_small(R.shape)
    if options.decimals is not None:
        R = R.round(whole_number(options.decimals, "decimals", 0))
    _require_symmetric(R)
    tree = PartitionTree(R, options.linkage)
    shown = list(steps.from_similarity(R.reflexive_closure(), tree)) if options.steps else []
    found = _without_scores(options, account, tree, shown)
    is_matrix = not unwrap(R).prefers_pairs and not (
        options.weights or options.symmetric or options.directions
    )
    if is_matrix and R.cut(0, strict=True) == ~R.identity(R.labels):
        note = "Only the diagonal is 0. If these are distances, use --input distances."
        return replace(found, notes=(note,))
    return found


def _require_symmetric(R: FuzzyRelation) -> None:
    """Refuse a relation whose directions differ, with the option that suits this one."""
    if R.rows != R.columns or R.is_symmetric():
        return
    advice = "each pair is given one way only, so add --symmetric"
    if any(x != y for x, y, _ in (R & R.T).pairs()):
        advice = Message("correct it or ", DIRECTIONS_ADVICE)
    fault = f"clustering needs symmetry, and this is {R.check('symmetric')}; "
    raise ValueError(Message(fault, advice))


def of_distances(options: Namespace) -> Clustering:
    """Cluster the objects of a square matrix or a triangle of distances."""
    table, account = load_table(options, "column")
    if options.steps:
        steps.require_small(table.shape)
    if len(table) != len(table.columns):
        raise ValueError(
            f"distances are a square matrix or a triangle, and this is {len(table):,} by "
            f"{len(table.columns):,}; for a table of samples use --input samples, and for a list "
            "of pairs --input relation --symmetric --weights distance"
        )
    table = as_distances(table, options.directions)
    tree = PartitionTree.from_distances(table, options.linkage)
    shown = [steps.Step.of("Distances", table), *steps.from_tree(tree)] if options.steps else []
    return _without_scores(options, account, tree, shown)


def _without_scores(
    options: Namespace, account: Account, tree: PartitionTree, shown: list[steps.Step]
) -> Clustering:
    """Choose the level with the widest gap below it, as there are no samples to score."""
    if len(tree.labels) < 2:
        raise ValueError(f"clustering needs at least 2 objects; got {len(tree.labels)}")
    most = tree.most_classes(options.max_classes)
    method = given(options, "linkage", "decimals") | {"by": "gap", "c": tree.c}
    return Clustering(account, method, tree, tree.steadiest(max_classes=most), most, shown)
