"""The dendrogram, and the heat map in a tree's order."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba

from fuzzyrel.clustering.dynamic import DynamicClustering
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.trees.tree import PartitionTree
from fuzzyrel.degrees import Array, format_degree
from fuzzyrel.extension import unwrap
from fuzzyrel.plot import style
from fuzzyrel.plot.cells import CellImage, cells
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.relation.display import counted
from fuzzyrel.samples.reading import choose, require_instance

# Below so many merges from the root, a branch is drawn as a block.
MOST_MERGES = 300
MOST_WRITTEN = 12
# A heat map of the usual size has a dot for each of so many rows or columns.
SURELY_RESOLVED = 400


def dendrogram(
    tree: PartitionTree | DynamicClustering,
    cut: Partition | float | None = None,
    *,
    axis: str = "level",
    ax: Axes | None = None,
) -> Axes:
    """Draw a tree on a "level" or "distance" `axis`.

    `cut` is a partition of the tree or a value on that axis; it is drawn, and its classes are
    coloured. The result of `dynamic_clustering` is drawn with its best cut.
    """
    if isinstance(tree, DynamicClustering):
        return dendrogram(tree.tree, tree.best if cut is None else cut, axis=axis, ax=ax)
    require_instance(tree, PartitionTree, "the tree")
    hierarchy, size = tree._hierarchy, len(tree.labels)
    by_level = choose({"level": True, "distance": False}, axis, "axis")
    steps = (hierarchy.levels if by_level else hierarchy.partition_heights).astype(float)
    ax = style.axes(ax, (min(max(size / 6, 7), 12), 4.8))
    found = hierarchy.nodes
    ys = steps[np.append(np.zeros(size, int), hierarchy.partition_of_merge)]
    tints = np.tile(to_rgba(style.GREY if cut is not None else style.INK), (len(ys), 1))
    if cut is not None:
        where: dict[str, Any] = {axis: cut}
        partition = _own(tree, cut) if isinstance(cut, Partition) else tree.cut(**where)
        cut = partition if isinstance(cut, Partition) else cut
        classes = partition.assignments[hierarchy.order]
        borders = np.append(0, np.cumsum(np.diff(classes) != 0))
        inside = borders[found.starts] == borders[found.stops - 1]
        tints[inside] = style.colours(classes[found.starts[inside]])
        _draw_cut(ax, partition, cut, by_level)
    _draw_branches(ax, found, ys, tints, steps[0])

    margin = 0.05 * (steps[-1] - steps[0]) or (-0.05 if by_level else 0.05)
    drawn = [float(np.ravel(line.get_ydata())[0]) for line in ax.lines[-1:] if cut is not None]
    top = (min if by_level else max)(steps[-1], *drawn, steps[0])
    ax.set(xlim=(-0.5 - size / 100, size * 1.01 - 0.5 + (not size)), ylim=(steps[0], top + margin))
    ax.set_ylabel("level λ" if by_level else "distance" if tree.has_distances else "1 - λ")
    if not style.name_ticks(ax.xaxis, tree._labels.at(hierarchy.order)):
        ax.set_xlabel(f"{size:,} objects")
    elif cut is not None:
        for label, tint in zip(ax.get_xticklabels(), tints[hierarchy.order], strict=True):
            label.set_color(tint)
    return ax


def _own(tree: PartitionTree, partition: Partition) -> Partition:
    own = tree._partition(tree._hierarchy.first_with(max(len(partition), 1)))
    if own != partition:
        raise ValueError(f"the cut must be one of the tree's partitions, and {partition!r} is not")
    return own


def _draw_cut(ax: Axes, partition: Partition, cut: Any, by_level: bool) -> None:
    if isinstance(cut, Partition):
        place = cut.level if by_level else cut.distance
        value = cut.level_text if by_level else format_degree(cut.distance)
    else:
        place, value = cut, format_degree(cut)
    # The line passes through the last merge of the partition, so it lies behind the branches.
    ax.axhline(float(place), color=style.INK, linestyle="--", linewidth=1, zorder=1, clip_on=False)
    classes = counted(len(partition), "class")
    ax.set_title(f"{classes} at {'λ =' if by_level else 'distance'} {value}")


def _draw_branches(ax: Axes, found: Any, ys: Array, tints: Array, ground: float) -> None:
    size = len(found.starts) - len(found.children)
    first = max(len(found.children) - MOST_MERGES, 0)
    xs, merges = (found.starts + found.stops - 1) / 2, found.children[first:]
    for node, (left, right) in enumerate(merges.tolist(), size + first):
        xs[node] = (xs[left] + xs[right]) / 2
    children, parents = merges.ravel(), np.repeat(np.arange(size + first, len(xs)), 2)
    stems = np.stack([xs[children], ys[children], xs[children], ys[parents]], axis=1)
    bars = np.stack([xs[children], ys[parents], xs[parents], ys[parents]], axis=1)
    width = 1.4 if size <= 60 else 0.8
    for lines, owners in ((stems, children), (bars, parents)):
        segments = list(lines.reshape(-1, 2, 2))
        ax.add_collection(
            LineCollection(segments, colors=tints[owners], linewidths=width, capstyle="projecting")
        )
    blocks = children[(children >= size) & (children < size + first)]
    if len(blocks):
        widths = found.stops[blocks] - found.starts[blocks]
        ax.bar(xs[blocks], ys[blocks] - ground, widths, ground, color=tints[blocks], alpha=0.45)


def heatmap(relation: Any, tree: PartitionTree | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw a relation's degrees, with the objects in the order of `tree`, or of its own tree.

    Classes then show as blocks on the diagonal. A relation between two sets keeps its order.
    Where several pairs fall on one dot of the picture, it shows the largest of their degrees.
    """
    if isinstance(relation, DynamicClustering):
        relation, tree = relation.relation, tree or relation.tree
    R = FuzzyRelation(relation)
    operand = unwrap(R)
    operand.require_numbers("a heat map")
    rows, columns = np.arange(R.shape[0]), np.arange(R.shape[1])
    if operand.rows is operand.columns:
        tree = PartitionTree(R.symmetric_closure().with_tnorm(None)) if tree is None else tree
        require_instance(tree, PartitionTree, "the tree")
        _, moved = tree._labels.match(operand.rows, "the tree's objects", "the relation's")
        rows = columns = tree.leaf_order if moved is None else moved[tree.leaf_order]
    ax, pixels = style.axes(ax, (6.6, 5.6)), cells(operand.in_floats(), rows, columns)
    extent = (-0.5, max(len(columns), 1) - 0.5, max(len(rows), 1) - 0.5, -0.5)
    aspect: Any = "equal" if len(rows) == len(columns) else "auto"
    # Degrees often crowd near 1 or near 0, where the whole scale would show one colour.
    apart = pixels[np.identity(len(pixels)) == 0] if rows is columns else pixels
    most = float(apart.max()) if apart.size and 0 < apart.max() < 0.5 else 1.0
    least = np.floor(min(pixels.min(initial=1), 0.9) * 10) / 10 * (most == 1)
    image = CellImage(ax, cmap="Blues", interpolation="none", origin="upper")
    image.set(data=pixels, clim=(least, most), extent=extent, clip_path=ax.patch)
    ax.add_image(image)
    ax.set(xlim=extent[:2], ylim=extent[2:], aspect=aspect)
    title = "degree" + " (the largest in each dot)" * (max(R.shape) > SURELY_RESOLVED)
    ax.figure.colorbar(
        image, ax=ax, label=title, shrink=0.8, extend="max" if most < 1 else "neither"
    )
    for axis, labels, order in (
        (ax.yaxis, operand.rows, rows),
        (ax.xaxis, operand.columns, columns),
    ):
        if not style.name_ticks(axis, labels.at(order)):
            axis.set_label_text(f"{len(order):,} objects")
    if max(R.shape) <= MOST_WRITTEN:
        for (i, j), degree in np.ndenumerate(pixels):
            colour = "white" if degree > least + 0.55 * (most - least) else style.INK
            ax.text(j, i, format_degree(degree, 2), ha="center", va="center", size=8, color=colour)
    return ax
