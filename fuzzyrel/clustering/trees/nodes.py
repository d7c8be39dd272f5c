"""The nodes of a partition tree, and the tree as text.

A hierarchy joins two classes at a time: the objects have the indices 0 to n - 1, and merge i makes
the index n + i. Users see the merges that tie as one node with more children, which has the index
of the topmost. A tree can be as deep as it has objects, so nothing here recurses.
"""

import re
import sys

import numpy as np

from fuzzyrel.clustering.partition import first_members
from fuzzyrel.clustering.trees.cuts import Cuts
from fuzzyrel.clustering.trees.hierarchy import Hierarchy
from fuzzyrel.relation import Label


class Node:
    """A class of some partition. The classes that join at one level are children of one node.

    A leaf is one object, with level 1 and no children. The length of a node is its number of
    objects. `PartitionTree.root` is the node to start from.

    Attributes
    ----------
    level, height : float
        Where its members become one class.
    members : list
        The labels of its objects.
    children : tuple of Node
        The classes that were joined to make it.
    is_leaf : bool
        Whether it is one object.

    Examples
    --------
    >>> from fuzzyrel import PartitionTree
    >>> root = PartitionTree.from_samples([[0], [1], [4]]).root
    >>> root.level, root.height, [child.members for child in root.children]
    (0.25, 3.0, [[0, 1], [2]])
    """

    __slots__ = ("_cuts", "_index")

    def __init__(self, cuts: Cuts, index: int) -> None:
        self._cuts, self._index = cuts, index

    @property
    def is_leaf(self) -> bool:
        """Whether it is one object."""
        return self._index < len(self._cuts.axis)

    @property
    def level(self) -> float:
        """The highest level at which its members are one class."""
        return self._cuts.level(_partition_of(self._cuts, self._index))

    @property
    def height(self) -> float:
        """The smallest distance at which they are, or 1 - level in a tree without distances."""
        return self._cuts.distance(_partition_of(self._cuts, self._index))

    @property
    def children(self) -> tuple["Node", ...]:
        """The classes that were joined to make it, in the order of their first members."""
        indices = _children(self._cuts.hierarchy, self._index)
        return tuple(Node(self._cuts, index) for index in indices)

    @property
    def members(self) -> list[Label]:
        """The labels of its objects, in input order."""
        return _members(self._cuts, self._index)

    def __len__(self) -> int:
        nodes = self._cuts.hierarchy.nodes
        return int(nodes.stops[self._index] - nodes.starts[self._index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._cuts is other._cuts and self._index == other._index

    def __hash__(self) -> int:
        return self._index

    def __repr__(self) -> str:
        level = self._cuts.hierarchy.level_text(_partition_of(self._cuts, self._index))
        return f"<Node at level {level}: {first_members(self.members, 6)}>"


def root_index(cuts: Cuts) -> int:
    """Return the index of the last merge, or of the only object."""
    return 2 * len(cuts.axis) - 2


def _partition_of(cuts: Cuts, index: int) -> int:
    """Return the finest partition in which a node's members are one class."""
    size = len(cuts.axis)
    return 0 if index < size else int(cuts.hierarchy.partition_of_merge[index - size])


def _members(cuts: Cuts, index: int) -> list[Label]:
    nodes = cuts.hierarchy.nodes
    span = cuts.hierarchy.order[nodes.starts[index] : nodes.stops[index]]
    return cuts.axis.at(np.sort(span))


def _children(hierarchy: Hierarchy, index: int) -> list[int]:
    """Return the classes that join in a node, by going down through the merges that tie with it."""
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


def text(cuts: Cuts, finest: int | None, most_children: int | None) -> str:
    """Return a line for each node. The classes of the partition `finest` are not opened."""
    lines: list[str] = []
    fork, last, passing = _branches()
    # Each entry is a node or a finished text, the start of its line, and that of the lines below.
    waiting: list[tuple[int | str, str, str]] = [(root_index(cuts), "", "")]
    while waiting:
        node, branch, indent = waiting.pop()
        if isinstance(node, str):
            lines.append(branch + node)
            continue
        partition = _partition_of(cuts, node)
        if node < len(cuts.axis) or (finest is not None and partition <= finest):
            lines.append(branch + first_members(_members(cuts, node), 4))
        else:
            lines.append(branch + cuts.hierarchy.level_text(partition))
            children: list[int | str] = [*_children(cuts.hierarchy, node)]
            if most_children and len(children) > most_children:
                children[most_children:] = [f"and {len(children) - most_children:,} more"]
            waiting.append((children[-1], indent + last, indent + "   "))
            waiting += [(child, indent + fork, indent + passing) for child in children[-2::-1]]
    return "\n".join(lines)


def newick(cuts: Cuts) -> str:
    """Return the tree in Newick's format."""
    hierarchy, labels, size = cuts.hierarchy, cuts.axis.items, len(cuts.axis)
    merges = hierarchy.partition_heights[hierarchy.partition_of_merge]
    heights = [0.0] * size + merges.astype(float).tolist()
    parts: list[str] = []
    # The nodes and the punctuation that are still to be written, with the next one last.
    waiting: list[int | str] = [";", root_index(cuts)] if size else [";"]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str) or item < size:
            parts.append(item if isinstance(item, str) else _quoted(str(labels[item])))
            continue
        parts.append("(")
        for place, child in enumerate(reversed(_children(hierarchy, item))):
            length, ending = heights[item] - heights[child], "," if place else ")"
            waiting += [f":{length:.15g}{ending}", child]
    return "".join(parts)


# Unquoted, an underscore would be read as a space.
_PLAIN = re.compile(r"(?:[^\W_]|[.-])+")


def _quoted(label: str) -> str:
    return label if _PLAIN.fullmatch(label) else "'" + label.replace("'", "''") + "'"
