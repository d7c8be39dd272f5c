"""The classes of a tree that last longest, at whatever heights: HDBSCAN's choice.

With the density l = 1 / height, a class appears where its parent splits into two or more children
of at least `min_size` objects. Smaller children only leave it. Its stability is the sum, over its
members, of the density at which each leaves less the density at which the class appears. A class is
kept if it is at least as stable as the best choice among its descendants. The root is never kept.

Merges that tie form one node with several children, so the choice does not depend on their order.
One pass goes up the merges and adds up stabilities. A second goes down, and hands each kept node to
all the nodes below it.
"""

import numpy as np

from fuzzyrel.degrees import FLOAT64, Array
from fuzzyrel.kernels.linkage.merging import Nodes
from fuzzyrel.kernels.runtime.compiler import kernel
from fuzzyrel.tuning import samples as tuning

# A class whose stability falls short of its descendants' only by rounding error is kept.
_FORGIVEN = 1 + FLOAT64.error_bound.relative
# The columns of `sums`, which add up over the large children of a node: their number, the
# stability of their own classes so far, the best choice below those classes, and the better of the
# two. The middle two matter only if there is one such child, whose class then goes on.
_LARGE, _OWN, _BELOW, _BEST = range(4)


@kernel
def _choose(
    children: Array, sizes: Array, steps: Array, densities: Array, min_size: int,
    sums: Array, is_kept: Array, owners: Array,
) -> None:  # fmt: skip
    """Write into `owners` the kept node at or above each node, where there is one."""
    n = len(children) + 1
    for node in range(n, len(sizes)):
        for child in children[node - n]:
            if steps[child] == steps[node]:
                for column in range(4):
                    sums[node, column] += sums[child, column]
            elif sizes[child] >= min_size:
                has_split = sums[child, _LARGE] > 1
                own = 0.0 if has_split else sums[child, _OWN]
                below = sums[child, _BEST] if has_split else sums[child, _BELOW]
                if densities[child] > densities[node]:  # Both may be infinite.
                    own += sizes[child] * (densities[child] - densities[node])
                is_kept[child] = own * _FORGIVEN >= below
                sums[node, _LARGE] += 1
                sums[node, _OWN] += own
                sums[node, _BELOW] += below
                sums[node, _BEST] += max(own, below)
    for node in range(len(sizes) - 1, n - 1, -1):
        for child in children[node - n]:
            owners[child] = owners[node]
            if steps[child] == steps[node]:
                sums[child, _LARGE] = sums[node, _LARGE]
            elif owners[node] < 0 and sums[node, _LARGE] > 1 and is_kept[child]:
                owners[child] = child


def stable_marks(nodes: Nodes, steps: Array, heights: Array, min_size: int) -> Array:
    """Return a mark for each object's stable class, or -1 for an object that is in none.

    `steps` gives each merge a number that it shares with the merges that it ties with, and
    `heights` the height of that step. `min_size` is at least 2.
    """
    count = len(nodes.starts)
    n = count - len(steps)
    with np.errstate(divide="ignore", over="ignore"):
        # Only the ratios of the heights matter, and with the top at 1 small units do not overflow.
        densities = np.append(np.zeros(n), (heights.max(initial=0) or 1) / heights)
    owners, sums, is_kept = np.full(count, -1), np.zeros((count, 4)), np.zeros(count, bool)
    sizes, steps = nodes.stops - nodes.starts, np.append(np.full(n, -1), steps)
    work = _choose.unless_quick(8 * tuning.LOOP_SECONDS * n)
    work(nodes.children, sizes, steps, densities, min_size, sums, is_kept, owners)
    return owners[:n]
