"""The dendrogram, and the heat map in a tree's order."""

from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba

from fuzzyrel.clustering.dynamic import DynamicClustering
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.trees.tree import Layout, PartitionTree
from fuzzyrel.degrees import Array, format_degree
from fuzzyrel.extension import unwrap
from fuzzyrel.plot import style
from fuzzyrel.plot.cells import CellImage, cells
from fuzzyrel.relation import FuzzyRelation, MatrixLike, Number
from fuzzyrel.relation.display import counted
from fuzzyrel.samples.reading import choose, require_instance

# Below so many merges from the root, a branch is drawn as a block.
MOST_MERGES = 300
# A heat map of up to so many rows and columns has its degrees written in it.
MOST_WRITTEN = 12
# A heat map of the usual size has a dot for each of so many rows or columns.
SURELY_RESOLVED = 400


def dendrogram(
    tree: PartitionTree | DynamicClustering,
    cut: Partition | Number | None = None,
    *,
    axis: str = "level",
    ax: Axes | None = None,
) -> Axes:
    """Draw a tree on a "level" or "distance" `axis`.

    `cut` is a partition of the tree or a value on that axis; it is drawn, and its classes are
    coloured. The result of `dynamic_clustering` is drawn with its best cut.

    Parameters
    ----------
    tree : PartitionTree or DynamicClustering
        The tree to draw.
    cut : Partition or float, optional
        The cut to draw, or classes that are nodes of the tree, such as those of `stable`. By
        default a bare tree has none.
    axis : {"level", "distance"}, default "level"
        What the heights show. The distances of a tree that has none are 1 - level.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure of pyplot's.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Notes
    -----
    The top 300 merges are drawn as branches, and each class below them as one block.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> tree = PartitionTree.from_samples([[0], [1], [4]])
    >>> dendrogram(tree, 2, axis="distance", ax=Figure().subplots()).get_title()
    '2 classes at distance 2'
    """
    if isinstance(tree, DynamicClustering):
        return dendrogram(tree.tree, tree.best if cut is None else cut, axis=axis, ax=ax)
    require_instance(tree, PartitionTree, "the tree")
    by_level = choose({"level": True, "distance": False}, axis, "axis")
    layout, order, size = tree.layout(), tree.leaf_order, len(tree.axis)
    ys, ground = (layout.levels, 1.0) if by_level else (layout.heights, 0.0)
    root = ys[-1] if size else ground
    ax = style.axes(ax, (min(max(size / 6, 7), 12), 4.8))
    tints = np.tile(to_rgba(style.GREY if cut is not None else style.INK), (len(ys), 1))
    top = root
    if cut is not None:
        partition, place, text = _read_cut(tree, cut, by_level)
        classes = partition.assignments[order]
        # A class is a range of the leaves, so a node lies inside one if both its ends do.
        inside = classes[layout.starts] == classes[layout.stops - 1]
        tints[inside] = style.colours(classes[layout.starts[inside]])
        title = counted(len(partition), "class")
        if place is None:
            ax.set_title(f"{title} and {counted(len(partition.outliers), 'outlier')}")
        else:
            # The line passes through the partition's last merge, so it lies behind the branches.
            ax.axhline(place, color=style.INK, linestyle="--", linewidth=1, zorder=1, clip_on=False)
            ax.set_title(f"{title} at {'λ =' if by_level else 'distance'} {text}")
            top = min(root, place) if by_level else max(root, place)
    _draw_branches(ax, layout, ys, tints, ground)

    margin = 0.05 * (root - ground) or (-0.05 if by_level else 0.05)
    ax.set(xlim=(-0.5 - size / 100, size * 1.01 - 0.5 + (not size)), ylim=(ground, top + margin))
    ax.set_ylabel("level λ" if by_level else "distance" if tree.has_distances else "1 - λ")
    if not style.name_ticks(ax.xaxis, tree.axis.at(order)):
        ax.set_xlabel(f"{size:,} objects")
    elif cut is not None:
        for label, tint in zip(ax.get_xticklabels(), tints[order], strict=True):
            label.set_color(tint)
    return ax


def _read_cut(
    tree: PartitionTree, cut: Partition | Number, by_level: bool
) -> tuple[Partition, float | None, str]:
    """Return the tree's partition at a cut, the cut's place on the axis, and that place as text.

    Classes that are nodes at different heights, as those of `PartitionTree.stable`, have no place.
    """
    if not isinstance(cut, Partition):
        partition = tree.cut(cut) if by_level else tree.cut(distance=cut)
        return partition, float(cut), format_degree(cut)
    own = tree.cut(classes=len(cut)) if len(cut) in tree.counts else None
    if own is None or own != cut:
        if (nodes := _as_nodes(tree, cut)) is not None:
            return nodes, None, ""
        raise ValueError(f"the cut must be one of the tree's partitions, and {cut!r} is not")
    place = own.level if by_level else own.distance
    assert place is not None  # Every cut of a tree has both.
    return own, float(place), own.level_text if by_level else format_degree(place)


def _as_nodes(tree: PartitionTree, partition: Partition) -> Partition | None:
    """Put a partition in the tree's order of objects, if its classes are nodes of the tree."""
    if set(partition.labels) != set(tree.labels):
        return None
    marks = np.array([*map(partition.class_of, tree.labels)], int)
    ordered, layout = Partition(marks, tree.axis, outlier=-1), tree.layout()
    classes = ordered.assignments[tree.leaf_order]
    bounds = [0, *(np.flatnonzero(np.diff(classes)) + 1).tolist(), len(classes)]
    runs = {
        (start, stop) for start, stop in pairwise(bounds) if start < stop and classes[start] >= 0
    }
    nodes = set(zip(layout.starts.tolist(), layout.stops.tolist(), strict=True))
    return ordered if len(runs) == len(ordered) and runs <= nodes else None


def _draw_branches(ax: Axes, layout: Layout, ys: Array, tints: Array, ground: float) -> None:
    """Draw the top merges as stems and bars, and the classes below them as blocks.

    `ys` and `tints` have the height and the colour of each node, and the leaves stand at `ground`.
    """
    size = len(layout.starts) - len(layout.children)
    first = max(len(layout.children) - MOST_MERGES, 0)
    xs, merges = (layout.starts + layout.stops - 1) / 2, layout.children[first:]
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
        widths = layout.stops[blocks] - layout.starts[blocks]
        ax.bar(xs[blocks], ys[blocks] - ground, widths, ground, color=tints[blocks], alpha=0.45)


def own_tree(R: FuzzyRelation) -> PartitionTree:
    """Return a tree to order any relation on one set by, whatever its symmetry and its t-norm."""
    return PartitionTree(R.symmetric_closure().with_tnorm(None))


def heatmap(
    relation: MatrixLike | DynamicClustering,
    tree: PartitionTree | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a relation's degrees, with the objects in the order of `tree`, or of its own tree.

    Classes then show as blocks on the diagonal. A relation between two sets keeps its order.
    Where several pairs fall on one dot of the picture, it shows the largest of their degrees.

    Parameters
    ----------
    relation : FuzzyRelation, matrix or DynamicClustering
        The degrees to draw, which are numbers. A clustering gives its similarity and its tree.
    tree : PartitionTree, optional
        A tree of the same objects. The default is the single linkage of the symmetric closure.
    ax : matplotlib.axes.Axes, optional
        Where to draw. The default is a new figure of pyplot's.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Notes
    -----
    It takes O(n²) time for a dense relation. The image has at most 800 cells along a side.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> R = FuzzyRelation([[1, 0, 0.8], [0, 1, 0], [0.8, 0, 1]], labels=["a", "b", "c"])
    >>> [label.get_text() for label in heatmap(R, ax=Figure().subplots()).get_yticklabels()]
    ['a', 'c', 'b']
    """
    if isinstance(relation, DynamicClustering):
        return heatmap(relation.relation, tree or relation.tree, ax=ax)
    R = FuzzyRelation(relation)
    operand = unwrap(R)
    operand.require_numbers("a heat map")
    rows, columns = np.arange(R.shape[0]), np.arange(R.shape[1])
    if operand.is_on_one_set:
        tree = own_tree(R) if tree is None else tree
        require_instance(tree, PartitionTree, "the tree")
        _, moved = tree.axis.match(operand.rows, "the tree's objects", "the relation's")
        rows = columns = tree.leaf_order if moved is None else moved[tree.leaf_order]
    ax, pixels = style.axes(ax, (6.6, 5.6)), cells(operand.in_floats(), rows, columns)
    extent = (-0.5, max(len(columns), 1) - 0.5, max(len(rows), 1) - 0.5, -0.5)
    aspect = "equal" if len(rows) == len(columns) else "auto"
    least, most = _colour_range(pixels, has_diagonal=operand.is_on_one_set)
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


def _colour_range(pixels: Array, *, has_diagonal: bool) -> tuple[float, float]:
    """Return the degrees of the lightest and the darkest colour.

    Degrees often crowd near 0 or near 1, where the whole scale would show one colour. So the scale
    ends at the largest degree off the diagonal if that is below 0.5, and otherwise starts at the
    least degree, rounded down to a tenth.
    """
    pairs = pixels[np.identity(len(pixels)) == 0] if has_diagonal else pixels
    if pairs.size and 0 < pairs.max() < 0.5:
        return 0.0, float(pairs.max())
    return float(np.floor(min(pixels.min(initial=1), 0.9) * 10) / 10), 1.0
