"""A k-d tree whose leaves each fill the lanes of a vector."""

from typing import Any, NamedTuple

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.compiler import inlined, kernel
from fuzzyrel.kernels.runtime.threads import in_slices

LEAF = 16
# The levels that are split one at a time, before each subtree is a task of its own.
SHARED_LEVELS = 4
_U: Any = np.uint64


class Tree(NamedTuple):
    """Node i has the children 2i and 2i + 1, and the root is 1."""

    # The sample in each lane of each leaf. The last few repeat, to fill their leaf.
    samples: Array
    # By leaf, column and lane.
    points: Array
    # For each node, its range of leaves, and the column that splits it.
    spans: Array
    # For each node, the lower and the upper corner of its samples.
    boxes: Array


@inlined
def _partition(keys: Array, samples: Array, low: int, high: int, pivot: float, equal: bool) -> Any:
    """Move the keys below a pivot, or `equal` to it, to the front, without a branch on them."""
    front = _U(low)
    for i in range(_U(low), _U(high)):
        key, sample = keys[i], samples[i]
        keys[i], samples[i] = keys[front], samples[front]
        keys[front], samples[front] = key, sample
        front += _U(key <= pivot if equal else key < pivot)
    return np.int64(front)


@inlined
def _select(keys: Array, samples: Array, low: int, high: int, middle: int) -> None:
    """Arrange a range so that no key before `middle` is above one from there on."""
    state = high
    while low < middle < high:
        state = (state * 1103515245 + 12345) & 0x7FFFFFFF
        x, y, z = keys[low + state % (high - low)], keys[middle], keys[high - 1]
        pivot = max(min(x, y), min(max(x, y), z))
        split = _partition(keys, samples, low, high, pivot, False)
        if split == low:
            low = _partition(keys, samples, low, high, pivot, True)
        elif split <= middle:
            low = split
        else:
            high = split


@kernel
def _split(
    columns: Array, samples: Array, keys: Array, spans: Array, top: int, levels: int
) -> None:
    for level in range(levels):
        for node in range(top << level, min((top + 1) << level, len(spans) // 2)):
            first, last = spans[node, 0], spans[node, 1]
            if last - first < 2:
                continue
            low, high, half, widest = first * LEAF, last * LEAF, (first + last) // 2, -1.0
            for k in range(len(columns)):
                least, most = np.inf, -np.inf
                for i in range(low, high, 1 + (high - low) // 64):
                    value = columns[k, samples[_U(i)]]
                    least, most = min(least, value), max(most, value)
                if most - least > widest:
                    widest, spans[node, 2] = most - least, k
            column = columns[spans[node, 2]]
            for i in range(_U(low), _U(high)):
                keys[i] = column[samples[i]]
            _select(keys, samples, low, high, half * LEAF)
            spans[2 * node, 0], spans[2 * node, 1] = first, half
            spans[2 * node + 1, 0], spans[2 * node + 1, 1] = half, last


@kernel
def _enclose(rows: Array, samples: Array, spans: Array, points: Array, boxes: Array) -> None:
    for node in range(len(spans) - 1, 0, -1):
        first, count = spans[node, 0], spans[node, 1] - spans[node, 0]
        for k in range(rows.shape[1] if count else 0):
            if count > 1:
                least = min(boxes[2 * node, 0, k], boxes[2 * node + 1, 0, k])
                most = max(boxes[2 * node, 1, k], boxes[2 * node + 1, 1, k])
            else:
                least, most = np.inf, -np.inf
                for lane in range(LEAF):
                    points[first, k, lane] = value = rows[samples[first * LEAF + lane], k]
                    least, most = min(least, value), max(most, value)
            boxes[node, 0, k], boxes[node, 1, k] = least, most


def build(rows: Array) -> Tree:
    rows, (size, depth) = np.ascontiguousarray(rows), rows.shape
    leaves = -(-size // LEAF)
    samples = np.minimum(np.arange(leaves * LEAF), size - 1).astype(np.uint32)
    levels = (leaves - 1).bit_length()
    spans = np.zeros((2 << levels, 3), np.int32)
    spans[1, 1] = leaves
    arrays = np.ascontiguousarray(rows.T), samples, np.empty(len(samples)), spans

    def split_level(level: int, below: int) -> None:
        in_slices(lambda i, _: _split(*arrays, (1 << level) + i, below), 1 << level, 1)

    for level in range(min(levels, SHARED_LEVELS + 1)):
        split_level(level, 1 if level < SHARED_LEVELS else levels - level)
    tree = Tree(samples, np.empty((leaves, depth, LEAF)), spans, np.empty((len(spans), 2, depth)))
    _enclose(rows, samples, spans, tree.points, tree.boxes)
    return tree
