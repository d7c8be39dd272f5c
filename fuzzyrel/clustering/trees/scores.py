"""How well each partition of a tree splits the samples, and which does it best."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.clustering.notes import Note, is_one_class_and_strays
from fuzzyrel.clustering.partition import Partition
from fuzzyrel.clustering.trees import separation
from fuzzyrel.clustering.trees.hierarchy import Hierarchy
from fuzzyrel.degrees import Array, read_numbers
from fuzzyrel.kernels.linkage import merging
from fuzzyrel.relation import display
from fuzzyrel.remedies import Keyword
from fuzzyrel.samples.reading import Samples, Space, choose, whole_number

Criterion = str | Callable[[Any, Partition], float]
PRINTED_LEVELS = 40
# A count is next to the cap if it is one below it, or within this share of it.
NEAR_CAP = 0.1
# Fewer objects than this can only be split in 2 by default, which every reason says already.
LEAST_CAPPED = 6


class Scores:
    """One entry for each level of a tree, in the arrays `level`, `count`, `f_statistic`,
    `f_critical`, `xie_beni`, `sse` and `silhouette`. NaN marks a score that is undefined.

    With W and B the sums of squares within and between the k classes of n samples, `sse` is W and
    `f_statistic` is (B / (k - 1)) / (W / (n - k)). Both come from one pass over the merges.
    `xie_beni` is W over n times the least squared distance of two centres. It and `silhouette`
    take O(n²) time for all levels, so they are computed when they are first read.

    `f_critical` is the 95% quantile of the F distribution, which textbooks print beside F. It is no
    test of the classes: they were fitted to the same samples, so random tables exceed it too.

    The scores keep their own copy of the samples, and every array that they return is a new one.
    """

    def __init__(self, hierarchy: Hierarchy, samples: Samples, silhouette: bool = False) -> None:
        self._hierarchy, space = hierarchy, Space.of(samples.values)
        self._centres, rises = merging.centres(hierarchy.nodes, space.points)
        # The centres of the leaves are a copy of the points, which may be the caller's array.
        self._space = space._replace(points=self._centres[: len(space.points)])
        self._within = np.append(0, np.cumsum(rises))[hierarchy.merged]
        self._between = np.append(np.cumsum(rises[::-1])[::-1], 0)[hierarchy.merged]
        self._shown = [name for name in SCORES if silhouette or name != "silhouette"]
        # Each array as far as it is known, which is from some level down.
        self._known = {"level": hierarchy.levels, "count": hierarchy.counts}

    @property
    def level(self) -> Array:
        return self.column("level")

    @property
    def count(self) -> Array:
        return self.column("count")

    def __len__(self) -> int:
        return len(self._hierarchy.counts)

    def _freedoms(self, first: int) -> tuple[Array, Array]:
        size, counts = len(self._hierarchy.order), self._hierarchy.counts[first:]
        is_split = (counts > 1) & (counts < size)
        return np.where(is_split, counts - 1, np.nan), np.where(is_split, size - counts, np.nan)

    def _f_statistic(self, first: int) -> Array:
        between, within = self._freedoms(first)
        with np.errstate(all="ignore"):
            return np.asarray((self._between[first:] / between) / (self._within[first:] / within))

    def _f_critical(self, first: int) -> Array:
        from scipy.special import fdtri

        return np.asarray(fdtri(*self._freedoms(first), 0.95))

    def _xie_beni(self, first: int) -> Array:
        gaps = separation.least_squared_gaps(self._hierarchy, self._centres, first)
        # Centres that are one but for rounding are not apart.
        is_apart = gaps > (1e-15 * self._space.ranges.max()) ** 2
        with np.errstate(over="ignore"):
            return np.asarray(
                self._within[first:]
                / (len(self._hierarchy.order) * np.where(is_apart, gaps, np.nan))
            )

    def _silhouette(self, first: int) -> Array:
        return separation.silhouettes(self._hierarchy, self._space.points, first)

    def _sse(self, first: int) -> Array:
        return np.asarray(self._space.squared(self._within[first:]))

    def __getattr__(self, name: str) -> Array:
        if name not in SCORES:
            raise AttributeError(f"there is no score {name!r}; choose from {', '.join(SCORES)}")
        return self.column(name)

    def column(self, name: str, max_classes: int | None = None) -> Array:
        """One array; with `max_classes`, only its levels of at most so many classes."""
        first = self._hierarchy.first_with(max_classes)
        if len(self._known.get(name, ())) < len(self) - first:
            self._known[name] = choose(SCORES, name, "score").from_partition(self, first)
        return self._known[name][first - len(self) :].copy()

    def to_columns(self, max_classes: int | None = None) -> dict[str, Sequence[Any]]:
        """The table by `column`."""
        names = "level", "count", *self._shown
        return {name: self.column(name, max_classes).tolist() for name in names}

    def to_cells(self, max_classes: int | None = None) -> list[list[str]]:
        """A header and the rows of `to_columns` as text. Each level selects its own partition."""
        columns, first = self.to_columns(max_classes), self._hierarchy.first_with(max_classes)
        return [list(columns)] + [
            [
                self._hierarchy.level_text(index),
                str(count),
                *("-" if x != x else f"{x:.5g}" for x in scores),
            ]
            for index, (_, count, *scores) in enumerate(zip(*columns.values(), strict=True), first)
        ]

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self.to_columns())

    def _printed(self) -> tuple[list[list[str]], str]:
        hidden = max(len(self) - PRINTED_LEVELS, 0)
        note = f"({hidden:,} finer levels are not shown)" if hidden else ""
        return self.to_cells(int(self._hierarchy.counts[hidden])), note

    def __repr__(self) -> str:
        cells, note = self._printed()
        return f"{display.text_table(cells)}\n{note}".rstrip()

    def _repr_html_(self) -> str:
        return display.html_table(*self._printed())


class Score(NamedTuple):
    # Its values from one partition to the coarsest.
    from_partition: Callable[[Scores, int], Array]
    title: str
    # "highest" or "lowest", if a level can be chosen by it.
    best: str = ""


SCORES = {
    "f_statistic": Score(Scores._f_statistic, "F statistic", "highest"),
    "f_critical": Score(Scores._f_critical, "quantile of F (no test of the classes)"),
    "xie_beni": Score(Scores._xie_beni, "Xie-Beni", "lowest"),
    "silhouette": Score(Scores._silhouette, "silhouette", "highest"),
    "sse": Score(Scores._sse, "SSE"),
}
CRITERIA = {name: score for name, score in SCORES.items() if score.best}


def check_choice(by: Criterion, max_classes: int | None) -> None:
    if not callable(by):
        choose(CRITERIA, by, "score")
    if max_classes is not None:
        whole_number(max_classes, "max_classes", 2)


def best_partition(
    scores: Scores,
    partition_at: Callable[[int], Partition],
    samples: Any,
    by: Criterion,
    max_classes: int | None,
) -> Partition:
    check_choice(by, max_classes)
    hierarchy = scores._hierarchy
    most = hierarchy.most_classes(max_classes)
    first = hierarchy.first_with(most)
    if callable(by):
        name, best = getattr(by, "__name__", "score").replace("<lambda>", "score"), "highest"
        given = [by(samples, partition_at(i)) for i in range(first, len(scores) - 1)]
        values = read_numbers(given, lambda _: f"the score that {name} gave").astype(float)
    else:
        name, best = by, CRITERIA[by].best
        # Single objects have no spread, which says nothing of them as classes.
        is_split = hierarchy.counts[first:-1] < len(hierarchy.order)
        values = np.where(is_split, scores.column(by, most)[:-1], np.nan)
    return chosen(
        partition_at, first, values, most, f"{best} {name}", -1 if best == "lowest" else 1
    )


def chosen(
    partition_at: Callable[[int], Partition],
    first: int,
    values: Array,
    most: int,
    what: str,
    sign: int = 1,
) -> Partition:
    """Of the splits from `first` on, the coarsest with the best value, and the reason for it."""
    among = f"2 to {most} classes" if most > 2 else "the splits in 2"
    if not np.isnan(values).all():
        index = int(np.flatnonzero(sign * values == np.nanmax(sign * values))[-1])
        partition = partition_at(first + index)
        partition.reason = f"the {what}, {values[index]:.5g}, among {among}"
        _mark_cap(partition, lambda i: len(partition_at(first + i)), first, sign * values, most)
    elif first + len(values):
        lack = (
            f"none has a score among {among}" if len(values) else f"ties leave none among {among}"
        )
        partition = partition_at(first + len(values) - 1)
        partition.reason = f"the coarsest split, since {lack}"
    else:
        partition = partition_at(0)
        partition.reason = "the only one, since all objects are alike"
    if is_one_class_and_strays(partition.sizes):
        partition.reason += "; it is one class and strays"
    return partition


def _mark_cap(
    best: Partition, count_at: Callable[[int], int], first: int, merits: Array, most: int
) -> None:
    """Say in a chosen partition's reason and notes if the cap may have decided its count.

    `merits` has a value for each split within the cap, finest first, and the highest is best.
    `count_at` gives the number of classes at a place in it, and at -1 that of the next finer split.
    """
    count, size = len(best), len(best._labels)
    if not first or size < LEAST_CAPPED or 2 * count < most or count_at(-1) == size:
        return
    least_near = most - max(1, int(NEAR_CAP * most))
    if count == most:
        place = "the cap"
    elif count == count_at(0):
        place = "the most that ties allow within the cap"
    elif count >= least_near and _is_rising(merits, most - least_near + 1):
        place = "next to the cap"
    else:
        return
    best.reason += f"; {count} is {place}"
    finding = (
        f"The best count, {count}, is {place} on the number of classes, so it may only mark the "
        "end of the range. If it moves with the cap, this score has no best count here."
    )
    best.choice_notes = (
        Note(finding, Keyword("max_classes", min(max(2 * most, count_at(-1)), size))),
    )


def _is_rising(merits: Array, near: int) -> bool:
    """Tell whether a score climbs to the end of its range, and has no clear peak just before it.

    The first `near` of the `merits` are those next to the cap. A peak is clear if the step up to it
    makes half of the whole climb.
    """
    peak = int(np.nanargmax(merits))
    if peak + 1 >= len(merits) or not np.isfinite(merits[peak]):
        return False
    is_gentle = merits[peak] - merits[peak + 1] < (merits[peak] - np.nanmin(merits)) / 2
    return bool(is_gentle and np.mean(merits[0] > merits[min(near, len(merits) - 1) :]) > 0.5)
