"""The Pareto front of pairs (high, low): those that no other pair beats on both sides.

One pair beats another if its high is no less, its low is no greater, and the two differ. The worst
violation of an inequality high <= low lies on the front under every t-norm, so a search may drop
all other pairs. One sweep finds the front. It goes from the highest pair down, and keeps each one
whose low is less than all before it:

    high   0.9  0.8  0.7  0.6  0.2
    low    0.5  0.6  0.3  0.3  0.2
    kept   yes  no   yes  no   no     the last is on the front, but is no violation

Of several equal pairs, one is kept. The sweep has one body, which runs in Python for fractions and
short rows, as a kernel for long rows, and inside the kernel of `products.ferrers`.
"""

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.runtime.compiler import inlined, kernel
from fuzzyrel.tuning import kernels as tuning


@inlined
def sweep_front(descending: Array, order: Array, low: Array, out: Array) -> int:
    """Write the front of the pairs with high > low into `out`, and return its size.

    `order` sorts the pairs by their highs, which `descending` holds in that order. The three rows
    of `out` receive the high, the low and the position of each pair of the front.
    """
    count, least = 0, 2.0  # Every degree is below 2.
    for place in range(len(order)):
        other = low[order[place]]
        if other < least:
            least = other
            if descending[place] > other:
                # A pair with the same high and a lower low replaces the last one.
                count -= count > 0 and out[0, count - 1] == descending[place]
                out[0, count], out[1, count], out[2, count] = descending[place], other, order[place]
                count += 1
    return count


@kernel
def _sweep_front(descending: Array, order: Array, low: Array, out: Array) -> int:
    return sweep_front(descending, order, low, out)


def pareto_front(high: Array, low: Array) -> Array:
    """Return the positions of the front of the pairs with high > low, from the highest down.

    `high` and `low` are flat arrays of floats or fractions, with at least one entry.
    """
    # The widest pair beats most others, which leaves few to sort.
    widest = np.argmax(high - low)
    rivals = np.append(widest, np.flatnonzero((high > high[widest]) | (low < low[widest])))
    order = rivals[np.argsort(-high[rivals], kind="stable")]
    out = np.empty((3, len(order)), np.result_type(high, float))
    seconds = tuning.FRONT_PAIR_SECONDS * len(order)
    sweep = sweep_front if high.dtype == object else _sweep_front.unless_quick(seconds)
    return out[2, : sweep(high[order], order, low, out)].astype(np.intp)
