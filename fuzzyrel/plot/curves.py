"""A score against the level, and the SSE against k."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from fuzzyrel.clustering.centres.k_means import Elbow
from fuzzyrel.clustering.dynamic import DynamicClustering
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.trees.scores import SCORES, Scores
from fuzzyrel.plot import style
from fuzzyrel.relation.display import counted
from fuzzyrel.samples.reading import choose, require_instance

MOST_COUNTED = 8


def scores(
    scores: Scores | DynamicClustering,
    by: str | None = None,
    best: Partition | None = None,
    max_classes: int | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw a score against the level, with `best` ringed, for the levels that `tree.best` tries.

    The score is F, or the one that a clustering chose by. The coarsest points are marked with their
    number of classes. An infinite score is a triangle.
    """
    if isinstance(scores, DynamicClustering):
        best, max_classes = best or scores.best, max_classes or scores.max_classes
        by, scores = by or (scores.by if isinstance(scores.by, str) else None), scores.scores
    require_instance(scores, Scores, "the scores")
    if best is not None:
        require_instance(best, Partition, "best")
    ax, score = style.axes(ax), choose(SCORES, by := by or "f_statistic", "score")
    title = score.title + f" ({score.best} is best)" * bool(score.best)
    most = max(scores._hierarchy.most_classes(max_classes), len(best or ()))
    levels, counts, values = (
        scores.column(name, most).astype(float) for name in ("level", "count", by)
    )
    ax.plot(levels, values, "o-", color=style.colours(0), markersize=4 if len(levels) < 60 else 2)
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
        label = f"{counted(len(best), 'class')} at λ = {best.level_text}"
        doubt = ",\nwhich may only be the end of the range" * bool(best.choice_notes)
        _ring(ax, levels[is_best], values[is_best], label + doubt)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=False)
    ax.set(xlabel="level λ", ylabel=title)
    ax.xaxis.set_inverted(True)
    return ax


def elbow(result: Elbow, *, ax: Axes | None = None) -> Axes:
    """Draw the SSE against k from the result of `fuzzyrel.elbow`, with any knee ringed."""
    require_instance(result, Elbow, "the result")
    ax = style.axes(ax)
    if not (result.sse < 1e300).all():
        raise ValueError("an SSE beyond 1e300 cannot be drawn; standardise the samples first")
    ax.plot(result.ks, result.sse, "o-", color=style.colours(0))
    if result.has_knee:
        _ring(ax, result.k, result.results[result.k].sse, f"knee at k = {result.k}")
        ax.legend(frameon=False)
    else:
        ax.set_title("no knee" if result.k == 1 else "no knee among these k")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="classes k", ylabel="SSE")
    ax.set_ylim(bottom=0)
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
