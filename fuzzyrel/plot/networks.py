"""A relation as a graph."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from fuzzyrel.degrees import Array, format_degree
from fuzzyrel.plot import style
from fuzzyrel.relation import FuzzyRelation
from fuzzyrel.storage import Entries, Store

# Up to this size a graph is a circle with every pair; past it, each object shows its strongest.
CIRCLE_SIZE, STRONGEST = 16, 3
SPRING_SIZE, MOST_NAMED, MOST_ARROWS, MOST_WRITTEN = 300, 60, 300, 20
PIVOTS = 30


def graph(relation: Any, alpha: float | None = None, *, ax: Axes | None = None) -> Axes:
    """Draw the objects, and a line for each pair that reaches `alpha`; darker is stronger.

    Loops are left out, and lines are arrows unless the relation is symmetric. Past 16 objects,
    only the three strongest pairs of each are drawn.
    """
    R = FuzzyRelation(relation)
    R._operand.require_numbers("a graph")
    R = R if alpha is None else R & R.cut(alpha)
    store, one_set = R._in_floats(), R._operand.rows is R._operand.columns
    is_thinned, is_directed = max(R.shape) > CIRCLE_SIZE, one_set and not R.is_symmetric()
    xs, ys, degrees = _strongest(store, STRONGEST if is_thinned else R.shape[1], one_set)
    if one_set and not is_directed:
        ends = np.unique(np.sort([xs, ys], axis=0), axis=1, return_index=True)[1]
        xs, ys, degrees = xs[ends], ys[ends], degrees[ends]
    labels = R.rows if one_set else R.rows + R.columns
    points = _layout(len(labels), xs, ys) if one_set else _two_columns(*R.shape)
    ax, weakest_first = style.axes(ax, (6.4, 6)), np.argsort(degrees)
    segments = np.stack([points[xs], points[ys + (not one_set) * R.shape[0]]], axis=1)
    _draw_pairs(ax, segments[weakest_first], degrees[weakest_first], is_directed)
    ax.scatter(
        *points.T,
        s=np.clip(1500 / max(len(points), 1), 1, 70),
        color=style.colours(1),
        zorder=3,
        linewidths=0,
    )
    if len(labels) <= MOST_NAMED:
        style.name_points(
            ax,
            points,
            labels,
            zorder=4,
            bbox={"fc": "white", "ec": "none", "alpha": 0.7, "pad": 0.5},
        )
    if is_thinned:
        ax.set_title(f"{len(labels):,} objects, each with its {STRONGEST} strongest pairs")
    ax.margins(0.12)
    ax.set_axis_off()
    return ax


def _strongest(store: Store, count: int, one_set: bool) -> Entries:
    """The strongest pairs of each row, without loops."""
    if store.name != "sparse" and store.shape[1] > count + 1:
        parts = []
        for top in range(0, store.shape[0], 512):
            band = store.restrict(slice(top, top + 512), slice(None)).dense()
            best = np.argpartition(band, -count - 1, axis=1)[:, -count - 1 :]
            rows = np.repeat(np.arange(len(band)), count + 1)
            parts.append((rows + top, best.ravel(), band[rows, best.ravel()]))
        xs, ys, degrees = map(np.concatenate, zip(*parts, strict=True))
    else:
        xs, ys, degrees = store.entries()
    order = np.flatnonzero((degrees > 0) & ((xs != ys) | (not one_set)))
    order = order[np.lexsort((-degrees[order], xs[order]))]
    kept = order[np.arange(len(order)) - np.searchsorted(xs[order], xs[order]) < count]
    return Entries(xs[kept], ys[kept], degrees[kept])


def _two_columns(left: int, right: int) -> Array:
    heights = [-(np.arange(count) + 0.5) / max(count, 1) for count in (left, right)]
    return np.column_stack([np.repeat([0.0, 1.0], [left, right]), np.concatenate(heights)])


def _layout(size: int, xs: Array, ys: Array) -> Array:
    if size <= CIRCLE_SIZE:
        angles = 2 * np.pi * np.arange(size) / max(size, 1)
        return np.column_stack([np.sin(angles), np.cos(angles)])
    from scipy import sparse
    from scipy.sparse.csgraph import dijkstra

    # Brandes and Pich (2007): classical scaling of the steps to a few far-apart objects.
    links = sparse.csr_array((np.ones(len(xs)), (xs, ys)), shape=(size, size))
    steps, nearest = [], np.full(size, np.inf)
    for _ in range(min(PIVOTS, size)):
        steps.append(dijkstra(links, directed=False, indices=int(nearest.argmax())))
        nearest = (
            np.minimum(nearest, steps[-1])
            if np.isfinite(steps[-1]).mean() > 0.1
            else np.where(np.isfinite(steps[-1]), 0, nearest)
        )
    table = np.array(steps).T
    squares = np.minimum(table, 1 + table[np.isfinite(table)].max()) ** 2
    squares -= squares.mean(axis=0)
    points = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)[0][
        :, :2
    ]
    points = points / abs(points).max() + np.random.default_rng(0).normal(0, 0.01, (size, 2))
    if size > SPRING_SIZE:
        return np.asarray(points)
    import networkx

    placed = networkx.spring_layout(
        networkx.Graph(links), pos=dict(enumerate(points)), iterations=150, seed=0
    )
    return np.array([placed[node] for node in range(size)])


def _draw_pairs(ax: Axes, segments: Array, degrees: Array, is_directed: bool) -> None:
    strengths = degrees / degrees.max(initial=1e-300)
    tints = colormaps["Blues"](0.35 + 0.65 * strengths)
    widths = (0.5 + 2 * strengths) * (
        1 if len(degrees) <= 100 else 0.5 if len(degrees) <= 2000 else 0.2
    )
    bend = 0.12 * is_directed
    if is_directed and len(degrees) <= MOST_ARROWS:
        for (start, end), tint, width in zip(segments, tints, widths, strict=True):
            arrow = {"arrowstyle": "-|>", "color": tint, "lw": width, "shrinkA": 5, "shrinkB": 5}
            ax.annotate("", end, start, arrowprops=arrow | {"connectionstyle": f"arc3,rad={bend}"})
    else:
        ax.add_collection(LineCollection(list(segments), colors=tints, linewidths=widths))
    if len(degrees) <= MOST_WRITTEN:
        for (start, end), degree in zip(segments, degrees, strict=True):
            x, y = 0.58 * start + 0.42 * end + bend / 2 * (end - start)[::-1] * [1, -1]
            box = {"fc": "white", "ec": "none", "pad": 1}
            ax.text(
                x, y, format_degree(degree, 2), ha="center", va="center", size=8, bbox=box, zorder=5
            )
