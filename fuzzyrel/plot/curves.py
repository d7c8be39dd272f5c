"""A score against the level, and the SSE against k."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from fuzzyrel.clustering.dynamic import DynamicClustering
from fuzzyrel.clustering.k_means import Elbow
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.samples import choose
from fuzzyrel.clustering.scores import Scores
from fuzzyrel.plot import style

TITLES = {
    "f_statistic": "F statistic (high is good)",
    "xie_beni": "Xie-Beni (low is good)",
    "silhouette": "silhouette (high is good)",
    "sse": "SSE",
}
MOST_COUNTED = 8


def scores(
    scores: Scores | DynamicClustering,
    by: str = "f_statistic",
    best: Partition | None = None,
    max_classes: int | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a score against the level, with `best` ringed, for the levels that `tree.best` tries.

    The coarsest points are marked with their number of classes. An infinite score is a triangle.
    """
    if isinstance(scores, DynamicClustering):
        best, max_classes = best or scores.best, max_classes or scores.max_classes
        scores = scores.scores
    ax, title = style.axes(ax), choose(TITLES, by, "score")
    most = max(scores._hierarchy.most_classes(max_classes), len(best or ()))
    levels, counts, values = (
        scores.column(name, most).astype(float) for name in ("level", "count", by)
    )
    ax.plot(levels, values, "o-", color=style.colours(0), markersize=4 if len(levels) < 60 else 2)
    if by == "f_statistic":
        ax.plot(
            levels,
            scores.column("f_critical", most),
            "--",
            color=style.GREY,
            label="critical value (95%)",
        )
    if (endless := np.isinf(values)).any():
        edge = ax.get_xaxis_transform()
        ax.plot(
            levels[endless],
            np.ones(endless.sum()),
            "^",
            color=style.colours(0),
            transform=edge,
            clip_on=False,
            label="infinite",
        )
    marked = np.flatnonzero(np.isfinite(values))[-MOST_COUNTED:]
    points = np.column_stack([levels, values])
    style.name_points(ax, points[marked], counts[marked].astype(int).tolist(), color=style.GREY)
    if best is not None:
        is_best = counts == len(best)
        _ring(ax, levels[is_best], values[is_best], f"{len(best)} classes at λ = {best.level_text}")
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=False)
    ax.set(xlabel="level λ", ylabel=title)
    ax.xaxis.set_inverted(True)
    return ax


def elbow(result: Elbow, *, ax: Axes | None = None) -> Axes:
    """Draw the SSE against k from the result of `fuzzyrel.elbow`, with the knee ringed."""
    ax = style.axes(ax)
    ax.plot(result.ks, result.sse, "o-", color=style.colours(0))
    _ring(ax, result.k, result.results[result.k].sse, f"knee at k = {result.k}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="classes k", ylabel="SSE")
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False)
    return ax


def _ring(ax: Axes, x: object, y: object, label: str) -> None:
    ax.plot(
        np.ravel(np.array(x)),
        np.ravel(np.array(y)),
        "o",
        ms=13,
        mfc="none",
        mew=2,
        color=style.colours(3),
        label=label,
    )
