"""Ward's linkage of samples from the centres of their classes, with no n×n matrix."""

import functools
from typing import Any

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.codegen.pair_vectors import pair_tile
from fuzzyrel.kernels.distances.metric import PairwiseMetric
from fuzzyrel.kernels.distances.pairs import Packed
from fuzzyrel.kernels.linkage.neighbour_chain import Merges, run_in_steps, tie_bound
from fuzzyrel.kernels.runtime.compiler import Kernel


@functools.cache
def _steps_kernel(design: str, width: int) -> Kernel:
    def steps(
        own: Any, panels: Any, sizes: Array, members: Array, path: Array, row: Array,
        xs: Array, ys: Array, keys: Array, start: int, stop: int,
    ) -> None:  # fmt: skip
        """Make the merges from `start` to `stop`.

        Classes fill the first slots, so that each scan is shorter. `members` has the last member of
        each, by which ties are decided as in `linkage`. path[-1] is the length of the path.
        """
        centre, centres, length = own[0][0], panels[0], path[-1]
        for step in range(start, stop):
            count = len(members) - step
            if not length:
                path[0], length = members[:count].argmin(), 1
            while True:
                last, before = path[length - 1], path[max(length - 2, 0)]
                for k in range(len(centre)):
                    centre[k] = centres[last // width, k, last % width]
                for p in range(-(-count // width)):
                    pair_tile(design, own, 0, panels, p, row[p * width :])
                size = sizes[last]
                for j in range(count):
                    row[j] *= 2 * size * sizes[j] / (size + sizes[j])
                row[last] = np.inf
                bound = tie_bound(row[:count])
                if row[before] <= bound:
                    break
                # The member in the high half of each number decides, and the slot comes with it.
                nearest = 2**63 - 1
                for j in range(count):
                    rank = members[j] << 32 | j
                    nearest = min(nearest, rank if row[j] <= bound else 2**63 - 1)
                nearest &= 2**32 - 1
                is_circle = False  # Rounding must not lead the path in one.
                for slot in path[:length]:
                    is_circle |= slot == nearest
                if is_circle:
                    break
                path[length], length = nearest, length + 1
            xs[step], ys[step], keys[step] = members[last], members[before], row[before]
            kept, gone, length = min(last, before), max(last, before), length - 2
            share, moved = sizes[gone] / (sizes[gone] + sizes[kept]), count - 1
            for k in range(len(centre)):
                column = centres[:, k]
                gap = column[gone // width, gone % width] - column[kept // width, kept % width]
                column[kept // width, kept % width] += share * gap
                column[gone // width, gone % width] = column[moved // width, moved % width]
            sizes[kept] += sizes[gone]
            members[kept] = max(members[kept], members[gone])
            sizes[gone], members[gone] = sizes[moved], members[moved]
            for place in range(length):
                path[place] = gone if path[place] == moved else path[place]
        path[-1] = length

    return Kernel(steps)


def merges(samples: PairwiseMetric) -> Merges:
    """Keys are squared heights: twice the rise in the sum of squares."""
    packed, size = Packed(samples), samples.size
    steps = _steps_kernel(packed.design(1), packed.width)
    own, found = (np.empty((1, packed.panels[0].shape[1])),), Merges.empty(size, float)
    scratch = np.ones(size), np.arange(size), np.zeros(size + 1, int), np.empty(size + packed.width)
    run_in_steps(functools.partial(steps, own, packed.panels, *scratch, *found), size)
    return found
