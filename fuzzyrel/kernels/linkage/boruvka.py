"""The minimum spanning tree of samples with few columns, by Borůvka's method on a k-d tree.

In each round, every group of samples joins its nearest other group. Each sample keeps a short
list of its nearest foreign neighbours, and searches again only once they have all joined it and
one further off could still be its group's nearest.
"""

import functools
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.codegen.pair_vectors import offer, reaches
from fuzzyrel.kernels.distances import kdtree
from fuzzyrel.kernels.distances.kdtree import LEAF
from fuzzyrel.kernels.distances.metric import Total
from fuzzyrel.kernels.distances.pairs import recorded
from fuzzyrel.kernels.graphs.spanning import find_root
from fuzzyrel.kernels.runtime.compiler import Kernel, inlined, kernel
from fuzzyrel.kernels.runtime.threads import in_slices

NEIGHBOURS = 6
_MIXED = -1
_U: Any = np.uint64


@inlined
def _is_needy(i: int, groups: Array, cursors: Array, keys: Array, best: Array) -> bool:
    return bool(cursors[i] == NEIGHBOURS and keys[i, NEIGHBOURS - 1] < best[_U(groups[i])])


@functools.cache
def _search_kernel(design: str) -> Kernel:
    def search(
        points: Array, spans: Array, boxes: Array, groups: Array, node_groups: Array,
        best: Array, cursors: Array, keys: Array, ids: Array,
        leaves: Array, held_keys: Array, held_ids: Array, stack: Array,
    ) -> None:  # fmt: skip
        for leaf in leaves:
            for lane in range(LEAF):
                i = _U(leaf * LEAF + lane)
                cap = best[_U(groups[i])] if _is_needy(i, groups, cursors, keys, best) else -1.0
                for slot in range(NEIGHBOURS):
                    held_keys[slot, lane], held_ids[slot, lane] = cap, -1
            stack[0], size = 1, 1
            while size:
                size -= 1
                node = _U(stack[_U(size)])
                if not reaches(
                    design, points, groups, leaf, boxes, node, node_groups[node], held_keys
                ):
                    continue
                first, last, k = spans[node, 0], spans[node, 1], _U(spans[node, 2])
                if last - first == 1:
                    offer(design, points, groups, leaf, first, held_keys, held_ids)
                    continue
                lower = _U(2) * node
                if first <= leaf < last:
                    upper_first = leaf >= spans[lower, 1]
                else:
                    upper_first = points[leaf, k, 0] > boxes[lower, 1, k]
                stack[_U(size)], stack[_U(size + 1)] = (
                    lower + _U(not upper_first),
                    lower + _U(upper_first),
                )
                size += 2
            for lane in range(LEAF):
                i = _U(leaf * LEAF + lane)
                if held_keys[0, lane] >= 0:
                    cursors[i] = 0
                    for slot in range(NEIGHBOURS):
                        keys[i, slot], ids[i, slot] = held_keys[slot, lane], held_ids[slot, lane]

    return Kernel(search)


@kernel
def _propose(
    leaves: Array, groups: Array, best: Array, cursors: Array, keys: Array, ids: Array, by: Array
) -> None:
    """Let the samples of some leaves offer their nearest listed foreigner to their group."""
    for leaf in leaves:
        for i in range(_U(leaf * LEAF), _U(leaf * LEAF + LEAF)):
            group, slot = groups[i], _U(cursors[i])
            if best[_U(group)] < 0:
                continue
            while slot < NEIGHBOURS and (ids[i, slot] < 0 or groups[_U(ids[i, slot])] == group):
                slot += _U(1)
            cursors[i] = slot
            if slot < NEIGHBOURS and keys[i, slot] < best[_U(group)]:
                best[_U(group)], by[_U(group)] = keys[i, slot], i


@kernel
def _keep_needy(leaves: Array, groups: Array, best: Array, cursors: Array, keys: Array) -> int:
    count = 0
    for leaf in leaves:
        for i in range(_U(leaf * LEAF), _U(leaf * LEAF + LEAF)):
            if _is_needy(i, groups, cursors, keys, best):
                leaves[count] = leaf
                count += 1
                break
    return count


@kernel
def _join(
    groups: Array, best: Array, cursors: Array, ids: Array, by: Array,
    parent: Array, sizes: Array, ends: Array, lengths: Array,
) -> int:  # fmt: skip
    """Join each group to its nearest, number the new groups, and tell how many edges that took."""
    count = 0
    for group in range(len(best)):
        if best[group] >= 0:
            i = by[group]
            j = ids[i, cursors[i]]
            x, y = find_root(parent, group), find_root(parent, np.int64(groups[j]))
            if x != y:
                parent[max(x, y)] = min(x, y)
                ends[count, 0], ends[count, 1], lengths[count] = i, j, best[group]
                count += 1
    renumbered = 0
    for group in range(len(best)):  # A parent has the lower number, so it is done already.
        by[group] = renumbered if parent[group] == group else by[parent[group]]
        renumbered += parent[group] == group
    for i in range(len(groups)):
        groups[i] = by[_U(groups[i])]
        sizes[_U(groups[i])] += 1
    return count


@kernel
def _label_nodes(spans: Array, groups: Array, node_groups: Array) -> None:
    for node in range(len(spans) - 1, 0, -1):
        first, count = spans[node, 0], spans[node, 1] - spans[node, 0]
        members = (
            groups[first * LEAF : (first + 1) * LEAF]
            if count < 2
            else node_groups[2 * node : 2 * node + 2]
        )
        same = True
        for member in members:
            same &= member == members[0]
        node_groups[node] = members[0] if same else _MIXED


def spanning_edges(total: Total) -> tuple[Array, Array, Array]:
    """The ends and keys of a minimum spanning tree, with a few loops of key 0."""
    tree = kdtree.build(total.points)
    search = _search_kernel(
        repr(((recorded(total.term), total.join), total.points.shape[1], LEAF, NEIGHBOURS))
    )
    size = len(tree.samples)
    groups, node_groups = np.arange(size, dtype=np.int32), np.empty(len(tree.spans), np.int32)
    cursors = np.full(size, NEIGHBOURS, np.uint8)
    keys, ids = np.zeros((size, NEIGHBOURS)), np.empty((size, NEIGHBOURS), np.int32)
    ends, lengths = np.empty((size - 1, 2), np.int32), np.empty(size - 1)
    sizes, found = np.ones(size, np.int32), 0

    def search_again(leaves: Array, best: Array, by: Array) -> None:
        leaves = leaves[: _keep_needy(leaves, groups, best, cursors, keys)]

        def part(start: int, stop: int) -> None:
            held = np.empty((NEIGHBOURS, LEAF)), np.empty((NEIGHBOURS, LEAF), np.int32)
            state = groups, node_groups, best, cursors, keys, ids
            search(*tree[1:], *state, leaves[start:stop], *held, np.empty(64, np.int64))

        in_slices(part, len(leaves), max(4, 1024 >> tree.points.shape[1]))
        _propose(leaves, groups, best, cursors, keys, ids, by)

    while found < size - 1:
        leaves, best = np.arange(len(tree.points)), np.full(size - found, np.inf)
        by = np.empty(len(best), np.int32)
        best[sizes.argmax()] = -1  # The largest group has the most to search, and can wait.
        _label_nodes(tree.spans, groups, node_groups)
        _propose(leaves, groups, best, cursors, keys, ids, by)
        # A few leaves first give each group a bound, which cuts the searches of the rest short.
        for stride in (256, 16, 1) if found else (1,):
            search_again(leaves[::stride].copy(), best, by)
        parent, sizes = np.arange(len(best)), np.zeros(len(best), np.int32)
        found += _join(groups, best, cursors, ids, by, parent, sizes, ends[found:], lengths[found:])
    return tree.samples[ends[:, 0]], tree.samples[ends[:, 1]], lengths
