"""Samples coloured by class: on parallel axes, and as a scatter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke

from fuzzyrel.clustering.centres import Centres, fingerprint
from fuzzyrel.clustering.dynamic import DynamicClustering
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.samples import Samples, Space, read_samples
from fuzzyrel.clustering.standardization import standardized
from fuzzyrel.degrees import Array
from fuzzyrel.plot import style

Classes = Partition | Centres | DynamicClustering | None
MOST_LINES, MOST_NAMED, MOST_CLASSES = 1000, 50, 9


def _classified(given: Any, result: Classes) -> tuple[Samples, Array, Array]:
    """The samples, the class of each, and the centres: those found on these samples, or means."""
    samples = read_samples(given, 1)
    if result is None:
        return samples, np.zeros(len(samples.values), int), samples.values[:0]
    partition = getattr(result, "partition", None) or getattr(result, "best", result)
    if not isinstance(partition, Partition):
        raise TypeError(
            f"expected a Partition or a clustering's result; got {type(result).__name__}"
        )
    samples, classes = samples.in_order_of(partition._labels), partition.assignments
    if isinstance(result, Centres) and result._fingerprint == fingerprint(samples):
        return samples, classes, result.centers[: len(partition)]
    means = np.zeros((len(partition), samples.values.shape[1]))
    np.add.at(means, classes, samples.values / np.array(partition.sizes)[classes, None])
    return samples, classes, means


def _names(samples: Samples) -> list[Any]:
    return list(range(samples.values.shape[1]) if samples.columns is None else samples.columns)


def _largest(classes: Array, centres: Array) -> list[tuple[int, str]]:
    """The classes whose centres are drawn, each with its line of the legend."""
    sizes = np.bincount(classes)[: len(centres)]
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MOST_CLASSES]).tolist()
    return [(number, f"class {number + 1} ({sizes[number]:,})") for number in shown]


def _legend(ax: Axes) -> None:
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1.01, 1), fontsize=9)


def parallel_coordinates(samples: Any, result: Classes = None, *, ax: Axes | None = None) -> Axes:
    """Draw each sample as a line across the columns, and the largest classes' centres in bold.

    Each column has its own range. `result` is a partition, or a clustering of these samples.
    """
    table, classes, centres = _classified(samples, result)
    ax, size, xs = style.axes(ax, (8, 4.8)), len(classes), np.arange(table.values.shape[1])
    heights = standardized(
        table._replace(values=np.vstack([table.values, centres])), "range"
    ).values
    shown = np.random.default_rng(0).permutation(size)[:MOST_LINES]
    lines = np.stack(np.broadcast_arrays(xs, heights[shown]), axis=2)
    faintness = float(np.clip(4 / np.sqrt(len(shown)), 0.08, 0.6))
    ax.add_collection(
        LineCollection(
            list(lines), colors=style.colours(classes[shown]), linewidths=0.8, alpha=faintness
        )
    )
    ax.vlines(xs, 0, 1, style.GREY, linewidth=0.8 if len(xs) <= 40 else 0)
    for number, label in _largest(classes, centres):
        outline = [withStroke(linewidth=5.5, foreground="white")]
        ax.plot(
            xs,
            heights[size + number],
            "o-",
            ms=4,
            lw=3,
            color=style.colours(number),
            label=label,
            path_effects=outline,
        )
    if len(xs) <= 12:
        for x, column in zip(xs.tolist(), table.values.T, strict=True):
            ax.text(x, 1.02, f"{column.max():.4g}", ha="center", va="bottom", size=8)
            ax.text(x, -0.02, f"{column.min():.4g}", ha="center", va="top", size=8)
    ax.set(xlim=(-0.3, len(xs) - 0.7), ylim=(-0.08, 1.08), yticks=[])
    ax.spines[["left", "bottom"]].set_visible(False)
    style.name_ticks(ax.xaxis, _names(table))
    _legend(ax)
    return ax


def scatter(
    samples: Any,
    result: Classes = None,
    *,
    columns: Sequence[Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the samples by class, named if they are few, with a cross at each centre.

    The axes are two `columns` by name, or else the first two principal components.
    """
    table, classes, centres = _classified(samples, result)
    points, titles = _plane(
        np.vstack([table.values, centres]), len(classes), _names(table), columns
    )
    if abs(points).max() > 1e300:
        raise ValueError("values beyond 1e300 cannot be drawn; standardise the samples first")
    ax, size = style.axes(ax, (7.4, 5.2)), len(classes)
    area = float(np.clip(4000 / size, 2, 36))
    ax.scatter(
        points[:size, 0],
        points[:size, 1],
        s=area,
        color=style.colours(classes),
        linewidths=0,
        alpha=0.8,
    )
    for number, label in _largest(classes, centres):
        ax.plot(
            *points[size + number],
            "X",
            ms=11,
            mec=style.INK,
            color=style.colours(number),
            label=label,
        )
    if size <= MOST_NAMED:
        style.name_points(ax, points[:size], table.labels.items)
    ax.set_xlabel(titles[0], **style.as_text(titles))
    ax.set_ylabel(titles[1], **style.as_text(titles))
    ax.margins(0.08)
    _legend(ax)
    return ax


def _plane(values: Array, size: int, names: list[Any], columns: Any) -> tuple[Array, list[str]]:
    if columns is None and len(names) == 1:
        return np.column_stack([values, np.zeros(len(values))]), [style.short(names[0]), ""]
    if columns is None and (len(names) == 2 or size == 1):
        return values[:, :2], list(map(style.short, names[:2]))
    if columns is not None:
        columns = list(columns)
        if len(columns) != 2 or not all(column in names for column in columns):
            raise ValueError(f"columns names two of {names}; got {columns}")
        return values[:, [names.index(each) for each in columns]], list(map(style.short, columns))
    points = Space.of(values).points
    points = points - points[:size].mean(axis=0)
    _, lengths, directions = np.linalg.svd(points[:size], full_matrices=False)
    shares = lengths**2 / (np.sum(lengths**2) or 1)
    return points @ directions[:2].T, [
        f"principal component {i + 1} ({shares[i]:.0%})" for i in (0, 1)
    ]
