"""Samples coloured by class: on parallel axes, and as a scatter."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke

from fuzzyrel.clustering.centres.result import Centres
from fuzzyrel.clustering.dynamic import DynamicClustering
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.degrees import Array
from fuzzyrel.plot import style
from fuzzyrel.samples.reading import Samples, Space, read_samples
from fuzzyrel.samples.standardization import STANDARDIZATIONS, standardized

Classes = Partition | Centres | DynamicClustering | None
MOST_LINES, MOST_NAMED, MOST_CLASSES, MOST_CENTRES = 1000, 50, 9, 100


class _View(NamedTuple):
    """Samples with their classes and centres, and the same in the space where they were found."""

    samples: Samples
    classes: Array
    centres: Array
    # The standardisation that leads from the samples to that space, or "none".
    scaling: str
    scaled: Array
    scaled_centres: Array


def _view(given: Any, result: Classes) -> _View:
    samples = read_samples(given, 1)
    if result is None:
        values = samples.values
        return _View(samples, np.zeros(len(values), int), values[:0], "none", values, values[:0])
    partition = getattr(result, "partition", None) or getattr(result, "best", result)
    if not isinstance(partition, Partition):
        raise TypeError(
            f"expected a Partition or a clustering's result; got {type(result).__name__}"
        )
    samples, classes = samples.in_order_of(partition._labels), partition.assignments
    scaling, scaled = _clustered_values(samples, partition) or ("", samples.values)
    if not (scaling and isinstance(result, Centres)):
        centres = _means(samples.values, classes), _means(scaled, classes)
    elif scaling == "none":
        centres = result.centers, result.centers
    else:
        centres = _unscaled(result.centers, samples.values, scaled, scaling), result.centers
    return _View(samples, classes, centres[0], scaling or "none", scaled, centres[1])


def _clustered_values(samples: Samples, partition: Partition) -> tuple[str, Array] | None:
    """Return the standardisation of the samples that a partition was found on, and its values.

    k-means does not keep the table that was standardised for it, so each way is checked.
    """
    is_clustered: Callable[[Array], bool]
    if partition._was_fitted_to:
        names, is_clustered = list(STANDARDIZATIONS), partition._was_fitted_to
    elif clustered := partition._samples:
        names = [clustered.scaled_by or "none"]
        is_clustered = functools.partial(_are_close, clustered.values)
    else:
        return None
    for name in ["none", *names]:
        try:
            values = standardized(samples, name).values
        except ValueError:  # As for the logarithms of negative values.
            continue
        if is_clustered(values):
            return name, values
    return None


def _are_close(a: Array, b: Array) -> bool:
    return a.shape == b.shape and np.allclose(a, b, 1e-9, 1e-9 * abs(a).max())


def _means(values: Array, classes: Array) -> Array:
    shares = values / np.bincount(classes)[classes, None]
    return np.column_stack([np.bincount(classes, column) for column in shares.T])


def _unscaled(centres: Array, values: Array, scaled: Array, scaling: str) -> Array:
    """Take centres back to the units of the values. All standardisations but one are linear."""
    if scaling == "log":
        return np.asarray(np.exp(centres))
    low, high, columns = scaled.argmin(axis=0), scaled.argmax(axis=0), np.arange(scaled.shape[1])
    spans = scaled[high, columns] - scaled[low, columns]
    shares = (centres - scaled[low, columns]) / np.where(spans > 0, spans, 1)
    return np.asarray((1 - shares) * values[low, columns] + shares * values[high, columns])


def _names(samples: Samples) -> list[Any]:
    return list(range(samples.values.shape[1]) if samples.columns is None else samples.columns)


def _largest(classes: Array, centres: Array) -> list[tuple[int, str]]:
    """Return the classes that the legend lists, each with its line there."""
    sizes = np.bincount(classes, minlength=len(centres))[: len(centres)]
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MOST_CLASSES]).tolist()
    return [(number, f"class {number + 1} ({sizes[number]:,})") for number in shown]


def _legend(ax: Axes, count: int) -> None:
    title = f"the {MOST_CLASSES} largest of {count:,}" if count > MOST_CLASSES else None
    if count:
        ax.legend(
            frameon=False, loc="upper left", bbox_to_anchor=(1.01, 1), fontsize=9, title=title
        )


def _drawn_lines(values: Array, classes: Array) -> Array:
    """Choose samples at random, but with each column's extremes and a member of each class."""
    order = np.random.default_rng(0).permutation(len(values))
    firsts = order[np.unique(classes[order], return_index=True)[1]]
    needed = np.concatenate([values.argmin(axis=0), values.argmax(axis=0), firsts])
    shown = np.concatenate([needed, order[:MOST_LINES]])
    return shown[np.sort(np.unique(shown, return_index=True)[1])][:MOST_LINES][::-1]


def parallel_coordinates(samples: Any, result: Classes = None, *, ax: Axes | None = None) -> Axes:
    """Draw each sample as a line across the columns, and the largest classes' centres in bold.

    Each column has its own range. `result` is a partition, or a clustering of these samples. Of
    more than 1,000 samples, that many are drawn, and the title says so.
    """
    table, classes, centres, *_ = _view(samples, result)
    ax, size, xs = style.axes(ax, (8, 4.8)), len(classes), np.arange(table.values.shape[1])
    heights = standardized(read_samples(np.vstack([table.values, centres]), 1), "range").values
    shown = _drawn_lines(table.values, classes)
    if len(shown) < size:
        ax.set_title(f"{len(shown):,} of {size:,} samples")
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
    _legend(ax, len(centres))
    return ax


def scatter(
    samples: Any,
    result: Classes = None,
    *,
    columns: Sequence[Any] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the samples by class, named if they are few, with a cross at each centre.

    The axes are two `columns` by name, or else the first two principal components. If the
    result was found on a standardised form of the samples, the components are those of that form.
    Columns keep their own units, on logarithmic axes if the logarithms were clustered.
    """
    view = _view(samples, result)
    table, classes, centres, names = view.samples, view.classes, view.centres, _names(view.samples)
    is_projected = columns is None and len(names) > 2 and len(classes) > 1
    if is_projected:
        points, titles = _components(view.scaled, view.scaled_centres)
    else:
        points, titles = _plane(np.vstack([table.values, centres]), names, columns)
    if abs(points).max() > 1e300:
        raise ValueError("values beyond 1e300 cannot be drawn; standardise the samples first")
    ax, size = style.axes(ax, (7.4, 5.2)), len(classes)
    if is_projected:
        ax.set_aspect("equal", "datalim")
        if view.scaling != "none":
            ax.set_title(f"standardised by {view.scaling}")
    elif view.scaling == "log":
        ax.set(xscale="log", yscale="log" if len(names) > 1 else "linear")
    area = float(np.clip(4000 / size, 2, 36))
    ax.scatter(
        points[:size, 0],
        points[:size, 1],
        s=area,
        color=style.colours(classes),
        linewidths=0,
        alpha=0.8,
    )
    listed = dict(_largest(classes, centres))
    for number in range(len(centres)) if len(centres) <= MOST_CENTRES else listed:
        ax.plot(
            *points[size + number],
            "X",
            ms=11,
            mec=style.INK,
            color=style.colours(number),
            label=listed.get(number),
        )
    if size <= MOST_NAMED:
        style.name_points(ax, points[:size], table.labels.items)
    ax.set_xlabel(titles[0], **style.as_text(titles))
    ax.set_ylabel(titles[1], **style.as_text(titles))
    ax.margins(0.08)
    _legend(ax, len(centres))
    return ax


def _plane(values: Array, names: list[Any], columns: Any) -> tuple[Array, list[str]]:
    """Return two columns and their titles: those asked for, or else the first."""
    if columns is None and len(names) == 1:
        return np.column_stack([values, np.zeros(len(values))]), [style.short(names[0]), ""]
    if columns is None:
        return values[:, :2], list(map(style.short, names[:2]))
    columns = list(columns)
    if len(columns) != 2 or not all(column in names for column in columns):
        raise ValueError(f"columns names two of {names}; got {columns}")
    return values[:, [names.index(each) for each in columns]], list(map(style.short, columns))


def _components(values: Array, centres: Array) -> tuple[Array, list[str]]:
    """Return the values and then the centres on the values' first two principal components."""
    points = Space.of(np.vstack([values, centres])).points
    points = points - points[: len(values)].mean(axis=0)
    _, lengths, directions = np.linalg.svd(points[: len(values)], full_matrices=False)
    shares = lengths**2 / (np.sum(lengths**2) or 1)
    titles = [f"principal component {i + 1} ({shares[i]:.0%})" for i in (0, 1)]
    return points @ directions[:2].T, titles
