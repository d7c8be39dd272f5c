"""The merges of a partition tree, and the distinct partitions that they give."""

import math
from decimal import ROUND_FLOOR, Context, Decimal
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.degrees import FLOAT64, Array, ErrorBound, degree_type_of
from fuzzyrel.kernels.graphs.spanning import as_integers
from fuzzyrel.kernels.linkage import merging
from fuzzyrel.samples.reading import whole_number

# Levels that are at least this many floats apart are told apart by every cut and comparison.
LEVEL_SPACING = math.ceil(1.01 * FLOAT64.error_bound.relative * 2**53)


class Heights(NamedTuple):
    """The ascending distances at which the merges of a tree happen, and when two of them tie."""

    distances: Array
    # Two distances tie if they differ by this share of their size, plus their two `errors`.
    tie: float
    errors: Array | float = 0.0
    # The distance up to which the level is 1.
    alike_within: float = 0.0


class Hierarchy:
    """Objects in a chain's order, and the order in which its links close.

    Each merge has a level. It has a distance too if the tree was built from distances, and ties
    are then decided on those. Partitions are numbered from the finest, which is that at level 1.
    """

    def __init__(
        self,
        order: Array,
        links: Array,
        levels: Array,
        heights: Heights | None,
        error_bound: ErrorBound,
    ) -> None:
        self.order, self.links, self._heights, self._error_bound = (
            order,
            links,
            heights,
            error_bound,
        )
        self.distances = None if heights is None else heights.distances
        self.degree_type = degree_type_of(levels)
        self._scale = FLOAT64 if self.degree_type.is_float else self.degree_type
        if error_bound.absolute and heights is None:  # Comparisons call such a level 0.
            levels = np.where(levels <= error_bound.absolute, 0, levels)
        self.merge_levels = levels

    @cached_property
    def heights(self) -> Array:
        return 1 - self.merge_levels if self.distances is None else self.distances

    @cached_property
    def nodes(self) -> merging.Nodes:
        return merging.nodes(self.order, self.links)

    @cached_property
    def merged(self) -> Array:
        """For each partition, how many merges lead to it.

        Merges whose heights differ only by rounding error count as one step. Each is compared with
        the first merge of its step, so small differences do not add up. The first step starts at
        level 1, or at distance 0.
        """
        # A merge ties with an earlier one if its key is within that one's reach. Both ascend.
        if self._heights is None:
            levels = np.append(self._scale.full((1,), 1), self.merge_levels)
            keys, reach = -levels, -self._error_bound.floor(self._scale, levels)
        else:
            keys, reach = self._distance_bounds
        starts = np.flatnonzero(np.append(True, keys[1:] > reach[:-1]))
        stops = np.append(starts[1:], len(keys))
        chained, extra = keys[stops - 1] > reach[starts], []
        for start, stop in zip(starts[chained], stops[chained], strict=True):
            while (start := np.searchsorted(keys, reach[start], "right")) < stop:
                extra.append(start)
        return np.sort(np.append(stops, np.array(extra, int)) - 1)

    @cached_property
    def _distance_bounds(self) -> tuple[Array, Array]:
        """The least and the most that the distance can be, for 0 and then for each merge."""
        assert self._heights is not None
        distances, tie, errors, alike_within = self._heights
        # No distance is forgiven more than half of itself, so a positive one never ties with 0.
        errors = np.where(distances > alike_within, np.minimum(errors, distances / 2), 0)
        with np.errstate(over="ignore"):
            least = np.append(0, distances - errors)
            most = np.maximum(np.append(0, distances + errors), alike_within) * (1 + tie)
        return np.minimum.accumulate(least[::-1])[::-1], np.maximum.accumulate(most)

    @cached_property
    def counts(self) -> Array:
        return np.asarray(len(self.order) - self.merged)

    @cached_property
    def partition_of_merge(self) -> Array:
        """For each merge, the first partition that has it."""
        return np.repeat(np.arange(len(self.merged)), np.diff(self.merged, prepend=0))

    @cached_property
    def levels(self) -> Array:
        """For each partition, the level whose cut gives it."""
        one = self.degree_type.full((1,), 1)
        if self.distances is None:
            return np.append(one, self.merge_levels[self.merged[:-1]])
        # The level of a step's last merge is reached by all its merges.
        levels = np.append(one, self.merge_levels[self.merged[1:] - 1])
        # Distinct distances can give levels that underflow, or crowd at 1. Those are moved apart.
        steps = LEVEL_SPACING * np.arange(len(levels))
        bits = np.maximum(np.minimum.accumulate(as_integers(levels) + steps) - steps, steps[::-1])
        return np.asarray(bits.view(float))

    @cached_property
    def error_bound(self) -> ErrorBound:
        """The rounding error that a cut forgives. It is never enough to confuse two levels."""
        if self.distances is None or len(self.levels) < 2:
            return self._error_bound
        levels = self.levels[self.levels > 0]
        gaps = levels - np.append(levels[1:], 0)
        relative = max(float((gaps / levels).min()) / 2, FLOAT64.error_bound.relative)
        return ErrorBound(
            min(self._error_bound.relative, relative),
            min(self._error_bound.absolute, float(gaps.min()) / 2),
        )

    @cached_property
    def partition_heights(self) -> Array:
        return np.append(self._scale.full((1,), 0), self.heights[self.merged[:-1]])

    @cached_property
    def _negated_levels(self) -> Array:
        return -self._scale.convert(self.levels)

    def at_level(self, level: Array) -> int:
        """The partition of the cut at a checked level."""
        error_bound = (
            self.error_bound.join(degree_type_of(level).error_bound)
            if self.degree_type.is_float
            else self.error_bound
        )
        value = self._scale.convert(level)[()]
        least = error_bound.cut_bound(self._scale, value)
        return int(np.searchsorted(self._negated_levels, -least, "right")) - 1

    def at_distance(self, distance: Any) -> int:
        """The partition of the cut at a distance, which is forgiven its rounding error."""
        is_narrow = isinstance(distance, np.float32)
        value = self._scale.number(float(str(distance)) if is_narrow else distance)
        heights = self.partition_heights
        exact = int(np.searchsorted(heights, value, "right")) - 1
        if heights[exact] == value:
            return exact
        if self._heights is None:
            value = self.error_bound.subtracted().ceiling(self._scale, value)
        else:
            heights = self._distance_bounds[0][np.append(0, self.merged[:-1] + 1)]
            value *= 1 + self._heights.tie
        return int(np.searchsorted(heights, value, "right")) - 1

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
        if not self.degree_type.is_float:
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
