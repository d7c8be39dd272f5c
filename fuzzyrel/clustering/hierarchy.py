"""The merges of a partition tree, and the distinct partitions that they give."""

import math
from decimal import ROUND_FLOOR, Context, Decimal
from functools import cached_property
from typing import Any

import numpy as np

from fuzzyrel.clustering.samples import whole_number
from fuzzyrel.degrees import FLOAT64, Array, Noise, algebra_of
from fuzzyrel.kernels import merging
from fuzzyrel.kernels.spanning import as_integers


class Hierarchy:
    """Objects in a chain's order, and the order in which its links close.

    Each merge has a level. It has a distance too if the tree was built from distances, and ties
    are then decided on those. Partitions are numbered from the finest, which is that at level 1.
    """

    # How far equal distances can differ, and the distance up to which the level is 1.
    blur = alike_within = 0.0

    def __init__(
        self, order: Array, links: Array, levels: Array, distances: Array | None, noise: Noise
    ) -> None:
        self.order, self.links, self.noise = order, links, noise
        self.merge_levels, self.distances = levels, distances
        self.algebra = algebra_of(levels)
        self._scale = FLOAT64 if self.algebra.rounds else self.algebra

    @cached_property
    def heights(self) -> Array:
        return 1 - self.merge_levels if self.distances is None else self.distances

    @cached_property
    def nodes(self) -> merging.Nodes:
        return merging.nodes(self.order, self.links)

    @cached_property
    def merged(self) -> Array:
        """For each partition, how many merges lead to it.

        A merge ties with the first of its group if it is within noise of that one, so ties never
        chain. The first group starts at level 1, or at distance 0.
        """
        scale = self._scale
        if self.distances is None:
            levels = np.append(scale.full((1,), 1), self.merge_levels)
            keys, reach = -levels, -self.noise.floor(scale, levels)
        else:
            keys = np.maximum(np.append(0.0, self.distances), self.alike_within)
            reach = self._reach(keys)
        starts = np.flatnonzero(np.append(True, keys[1:] > reach[:-1]))
        stops = np.append(starts[1:], len(keys))
        chained, extra = keys[stops - 1] > reach[starts], []
        for start, stop in zip(starts[chained], stops[chained], strict=True):
            while (start := np.searchsorted(keys, reach[start], "right")) < stop:
                extra.append(start)
        return np.sort(np.append(stops, np.array(extra, int)) - 1)

    def _reach(self, distance: Any) -> Any:
        """The largest distance that ties with one. Blur never hides one far below the rest."""
        with np.errstate(over="ignore"):
            return distance * (1 + self.noise.relative) + np.minimum(self.blur, distance * 1e-3)

    @cached_property
    def counts(self) -> Array:
        return np.asarray(len(self.order) - self.merged)

    @cached_property
    def partition_of_merge(self) -> Array:
        """For each merge, the first partition that has it."""
        return np.repeat(np.arange(len(self.merged)), np.diff(self.merged, prepend=0))

    @cached_property
    def levels(self) -> Array:
        levels = np.append(self.algebra.full((1,), 1), self.merge_levels[self.merged[:-1]])
        if self.distances is None:
            return levels
        # Distinct distances can round to one level. The next floats keep their partitions apart.
        steps = np.arange(len(levels))
        bits = np.maximum(np.minimum.accumulate(as_integers(levels) + steps) - steps, steps[::-1])
        return np.asarray(bits.view(float))

    @cached_property
    def partition_heights(self) -> Array:
        return np.append(self._scale.full((1,), 0), self.heights[self.merged[:-1]])

    @cached_property
    def _negated_levels(self) -> Array:
        return -self._scale.convert(self.levels)

    def at_level(self, level: Array) -> int:
        """The partition of the cut at a checked level."""
        noise = self.noise.join(algebra_of(level).noise) if self.algebra.rounds else self.noise
        value = self._scale.convert(level)[()]
        exact = int(np.searchsorted(self._negated_levels, -value, "right")) - 1
        if self.levels[exact] == value:
            return exact
        least = noise.cut_bound(self._scale, value)
        return int(np.searchsorted(self._negated_levels, -least, "right")) - 1

    def at_distance(self, distance: Any) -> int:
        heights, value = self.partition_heights, self._scale.number(distance)
        exact = int(np.searchsorted(heights, value, "right")) - 1
        if heights[exact] == value:
            return exact
        if self.distances is None:
            return (
                int(
                    np.searchsorted(
                        heights, self.noise.subtracted().ceiling(self._scale, value), "right"
                    )
                )
                - 1
            )
        return int(np.searchsorted(heights, self._reach(value), "right")) - 1

    def class_marks(self, partition: int) -> Array:
        """A number for each object, the same within a class."""
        breaks = np.ones(len(self.order), np.intp)
        breaks[self.links[: self.merged[partition]] + 1] = 0
        marks = np.empty_like(breaks)
        marks[self.order] = np.cumsum(breaks) - 1
        return marks

    def level_text(self, partition: int) -> str:
        """A partition's level in four digits, or in as many more as it takes to select it."""
        level = self.levels[partition]
        if not self.algebra.rounds:
            return str(level)
        for digits in range(4, 17):
            down = Context(digits, ROUND_FLOOR).create_decimal(Decimal(float(level)))
            for text in (f"{level:.{digits}g}", f"{float(down):.{digits}g}"):
                if self.at_level(np.array(float(text))) == partition:
                    return text
        return repr(float(level))

    def first_with(self, most_classes: int | None) -> int:
        """The finest partition of at most so many classes."""
        return 0 if most_classes is None else int(np.searchsorted(-self.counts, -most_classes))

    def most_classes(self, given: int | None) -> int:
        """The most to choose among. Without a cap, F and Xie-Beni pick nearly single objects."""
        size = len(self.order)
        if given is not None:
            return min(whole_number(given, "max_classes", 2), size)
        return max(2, min(size // 2, math.isqrt(4 * size)))
