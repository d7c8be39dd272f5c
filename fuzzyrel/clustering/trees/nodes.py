"""The nodes of a partition tree, and the tree as text. Nothing here recurses."""

import re
import sys
from typing import Any

import numpy as np

from fuzzyrel.clustering.partition import named
from fuzzyrel.clustering.trees.hierarchy import Hierarchy
from fuzzyrel.relation.labels import Label, Labels


class Node:
    """A class of some partition. The classes that join at one level are children of one node.

    A leaf is one object, with level 1 and no children.
    """

    __slots__ = ("_hierarchy", "_index", "_labels")

    def __init__(self, hierarchy: Hierarchy, labels: Labels, index: int) -> None:
        self._hierarchy, self._labels, self._index = hierarchy, labels, index

    @property
    def is_leaf(self) -> bool:
        return self._index < len(self._labels)

    @property
    def _partition(self) -> int:
        if self.is_leaf:
            return 0
        return int(self._hierarchy.partition_of_merge[self._index - len(self._labels)])

    @property
    def level(self) -> Any:
        """The highest level at which its members are one class."""
        hierarchy, partition = self._hierarchy, self._partition
        return hierarchy.degree_type.scalars(hierarchy.levels[partition : partition + 1])[0]

    @property
    def height(self) -> Any:
        """Its distance in a tree that has them, or else 1 less its level."""
        return self._hierarchy.partition_heights.item(self._partition)

    @property
    def children(self) -> tuple["Node", ...]:
        """In the order of their first members."""
        indices = _children(self._hierarchy, self._index)
        return tuple(Node(self._hierarchy, self._labels, index) for index in indices)

    @property
    def members(self) -> list[Label]:
        """Its objects, in input order."""
        nodes = self._hierarchy.nodes
        span = self._hierarchy.order[nodes.starts[self._index] : nodes.stops[self._index]]
        return self._labels.at(np.sort(span))

    def __len__(self) -> int:
        nodes = self._hierarchy.nodes
        return int(nodes.stops[self._index] - nodes.starts[self._index])

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Node)
            and self._hierarchy is other._hierarchy
            and self._index == other._index
        )

    def __hash__(self) -> int:
        return self._index

    def __repr__(self) -> str:
        level = self._hierarchy.level_text(self._partition)
        return f"<Node at level {level}: {named(self.members, len(self), 6)}>"


def _children(hierarchy: Hierarchy, index: int) -> list[int]:
    size = len(hierarchy.order)
    if index < size:
        return []
    partition = hierarchy.partition_of_merge.item(index - size)
    first_tied = size + (hierarchy.merged.item(partition - 1) if partition else 0)
    waiting, found = [index], list[int]()
    while waiting:
        for child in hierarchy.nodes.children[waiting.pop() - size].tolist():
            (waiting if child >= first_tied else found).append(child)
    return sorted(found, key=hierarchy.nodes.firsts.item)


def _branches() -> tuple[str, str, str]:
    """Return the marks for a child, for the last child, and for a line that passes a subtree.

    They are ASCII if standard output cannot encode box-drawing characters, as under cp1252.
    """
    marks = "├─ ", "└─ ", "│  "
    try:
        "".join(marks).encode(getattr(sys.stdout, "encoding", None) or "utf-8")
    except UnicodeEncodeError:
        return "|- ", "`- ", "|  "
    return marks


def text(root: Node, finest: int | None, most_children: int | None) -> str:
    """One line for each node. The classes of the partition `finest` are not opened."""
    lines: list[str] = []
    fork, last, passing = _branches()
    waiting: list[tuple[Node | str, str, str]] = [(root, "", "")]
    while waiting:
        node, branch, indent = waiting.pop()
        if isinstance(node, str):
            lines.append(branch + node)
        elif node.is_leaf or (finest is not None and node._partition <= finest):
            lines.append(branch + named(node.members, len(node), 4))
        else:
            lines.append(branch + node._hierarchy.level_text(node._partition))
            children: list[Node | str] = list(node.children)
            if most_children and len(children) > most_children:
                children[most_children:] = [f"and {len(children) - most_children:,} more"]
            waiting.append((children[-1], indent + last, indent + "   "))
            waiting += [(child, indent + fork, indent + passing) for child in children[-2::-1]]
    return "\n".join(lines)


def newick(hierarchy: Hierarchy, labels: Labels) -> str:
    size = len(labels)
    merges = hierarchy.partition_heights[hierarchy.partition_of_merge]
    heights = [0.0] * size + merges.astype(float).tolist()
    parts: list[str] = []
    waiting: list[int | str] = [";", 2 * size - 2] if size else [";"]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str) or item < size:
            parts.append(item if isinstance(item, str) else _quoted(str(labels.items[item])))
            continue
        parts.append("(")
        for place, child in enumerate(reversed(_children(hierarchy, item))):
            waiting += [f":{heights[item] - heights[child]:.15g}{',' if place else ')'}", child]
    return "".join(parts)


# Unquoted, an underscore would be read as a space.
_PLAIN = re.compile(r"(?:[^\W_]|[.-])+")


def _quoted(label: str) -> str:
    return label if _PLAIN.fullmatch(label) else "'" + label.replace("'", "''") + "'"
