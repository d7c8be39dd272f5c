"""The levels of a tree, as many as suit a screen or JSON."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from fuzzyrel.cli.reading.trees import Clustering
from fuzzyrel.cli.writing.report import records
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.trees.tree import PartitionTree
from fuzzyrel.relation.display import GAP, text_table

# Past so many levels, only those that the best was chosen from: scoring all takes O(n²) time.
MOST_PRINTED, MOST_IN_JSON = 30, 1000
# Of those, a screen shows the coarsest, and the nearest on each side of the chosen and the best.
COARSEST, NEAREST = 10, 2


def table(found: Clustering, chosen: Partition, every: bool) -> str:
    most = _most_classes(found, every or len(found.tree) <= MOST_PRINTED)
    header, *rows = found.scores.to_cells(most) if found.scores else _cells(found.tree, most)
    marks = {str(len(found.best)): "<- best", str(len(chosen)): "<- chosen"}
    marked = [i for i, row in enumerate(rows) if row[1] in marks]

    def is_shown(i: int) -> bool:
        is_near = any(abs(i - each) <= NEAREST for each in marked)
        return most is None or is_near or i >= len(rows) - COARSEST

    cells = [[header[0], "classes", *header[2:], ""]]
    for shown, run in groupby(range(len(rows)), is_shown):
        gap = [[GAP] + [""] * len(header)]
        cells += [[*rows[i], marks.get(rows[i][1], "")] for i in run] if shown else gap
    count = sum(map(is_shown, range(len(rows))))
    rest = f"\n{count} of {len(found.tree):,} levels; --all-levels lists them all."
    return text_table(cells, f"<{'>' * len(header[1:])}<") + rest * (count < len(found.tree))


def data(found: Clustering, every: bool) -> list[dict[str, Any]]:
    most = _most_classes(found, every or len(found.tree) <= MOST_IN_JSON)
    if found.scores:
        return records(found.scores.to_columns(most))
    return [
        {"level": cut.level, "count": len(cut)}
        | ({"distance": cut.distance} if found.tree.has_distances else {})
        for cut in _cuts(found.tree, most)
    ]


def _most_classes(found: Clustering, every: bool) -> int | None:
    return None if every else max(found.max_classes, len(found.best))


def _cuts(tree: PartitionTree, most: int | None) -> Iterator[Partition]:
    return (tree.cut(classes=count) for count in tree.counts if most is None or count <= most)


def _cells(tree: PartitionTree, most: int | None) -> list[list[str]]:
    rows = ([cut.level_text, str(len(cut)), f"{cut.distance:.5g}"] for cut in _cuts(tree, most))
    return [row[: 2 + tree.has_distances] for row in (["level", "count", "distance"], *rows)]
