"""The tree of each kind of input to `cluster`, with its best level and the way there."""

from argparse import Namespace
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fuzzyrel.cli import steps
from fuzzyrel.cli.sources import Account, given, load_relation, load_table
from fuzzyrel.clustering.dynamic import dynamic_clustering
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.samples import whole_number
from fuzzyrel.clustering.scores import Scores
from fuzzyrel.clustering.table import Table
from fuzzyrel.clustering.tree import PartitionTree
from fuzzyrel.files.relations import named_ends

DEFAULT_METHOD: dict[str, Any] = {
    "standardize": "range",
    "similarity": "euclidean",
    "by": "f_statistic",
}


@dataclass(frozen=True)
class Clustering:
    account: Account
    method: dict[str, Any]
    tree: PartitionTree
    best: Partition
    max_classes: int
    steps: list[steps.Step]
    scores: Scores | None = None
    notes: tuple[str, ...] = ()


def of_samples(options: Namespace) -> Clustering:
    table, account = load_table(options)
    if options.input is None:
        _require_plainly_samples(table)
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
    method |= {"c": found.c} | (
        {} if found.tree.c == found.c else {"c of the levels": found.tree.c}
    )
    return Clustering(
        account, method, found.tree, found.best, found.max_classes, shown, found.scores
    )


def _require_plainly_samples(table: Table) -> None:
    values, places = table.values, {name: j for j, name in enumerate(table.columns)}
    if places.keys() == set(table.labels):
        values = values[:, [places[str(label)] for label in table.labels]]
    if len(values) == values.shape[1] > 1 and np.allclose(values, values.T, atol=0):
        raise ValueError(
            "the table is square and symmetric; say what it holds with --input relation "
            "(similarities), --input distances or --input samples"
        )
    if named_ends([*table.id_columns, *table.columns, *table.unused_columns]):
        raise ValueError(
            "the headings are those of a list of pairs; cluster its objects with "
            "--input relation, or its rows with --input samples"
        )


def of_relation(options: Namespace) -> Clustering:
    R, account = load_relation(options)
    if options.steps:
        steps.require_small(R.shape)
    if options.decimals is not None:
        R = R.round(whole_number(options.decimals, "decimals", 0))
    tree = PartitionTree(R, options.linkage)
    shown = list(steps.from_similarity(R.reflexive_closure(), tree)) if options.steps else []
    found = _without_scores(options, account, tree, shown)
    is_matrix = R.storage == "dense" and not (options.weights or options.symmetric)
    if is_matrix and R.cut(0, strict=True) == ~R.identity(R.labels):
        note = "Only the diagonal is 0. If these are distances, use --input distances."
        return replace(found, notes=(note,))
    return found


def of_distances(options: Namespace) -> Clustering:
    table, account = load_table(options, "column")
    if options.steps:
        steps.require_small(table.shape)
    if len(table) == len(table.columns) and not (table.id_columns and table.has_header):
        # The names on one side of a square serve for both.
        names = table.columns if table.has_header else list(map(str, table.labels))
        table = replace(table, labels=names, columns=names)
    tree = PartitionTree.from_distances(table, options.linkage)
    shown = [steps.Step.of("Distances", table), *steps.from_tree(tree)] if options.steps else []
    return _without_scores(options, account, tree, shown)


def _without_scores(
    options: Namespace, account: Account, tree: PartitionTree, shown: list[steps.Step]
) -> Clustering:
    if len(tree.labels) < 2:
        raise ValueError(f"clustering needs at least 2 objects; got {len(tree.labels)}")
    most = tree.most_classes(options.max_classes)
    method = given(options, "linkage", "decimals") | {"by": "gap", "c": tree.c}
    return Clustering(account, method, tree, tree.steadiest(max_classes=most), most, shown)
