"""The max-min closure of a directed relation, by adding its pairs from the strongest down.

The closure's degree at (s, t) is that of the pair whose arrival first lets s reach t. Each object
has a bit set of its descendants and one of its ancestors, with 64 objects to a word. When the pair
(x, y) arrives and x does not yet reach y, it can connect only these:

    sources  -->  x  ==>  y  -->  targets

    sources: x, and those of its ancestors that do not yet reach y
    targets: y, and those of its descendants that x does not yet reach

Each source gains the targets that it lacks, a word at a time, and each new bit writes one degree of
the result. So every degree is written once. An object is its own descendant only on a cycle.

Most pairs are already connected when their turn comes, so sorting all n² of them would be a waste.
They are taken in growing batches: all pairs that are still unconnected and reach some threshold.
Only a batch is sorted. A sample chooses the thresholds, which affects the time but not the result,
because the last threshold is always 0.
"""

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.arrays.layout import c_ordered
from fuzzyrel.kernels.arrays.quantisation import sample_places
from fuzzyrel.kernels.codegen.vectors import lowest_bit
from fuzzyrel.kernels.runtime.compiler import kernel
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.tuning import kernels as tuning

_ONE = np.uint64(1)
# After this many steps the kernel returns, to let Ctrl-C through. Numba freezes it into the kernel.
_STEPS_PER_CALL = 1 << 25


@kernel
def _add_pairs(
    a: Array, pairs: Array, descendants: Array, ancestors: Array, scratch: Array, out: Array
) -> int:
    """Add pairs, given as flat indices, for a short while. Return how many were added."""
    n, words = descendants.shape
    sources, targets, live = scratch[0], scratch[1], scratch[2]
    work = 0
    for done in range(len(pairs)):
        if work > _STEPS_PER_CALL:
            return done
        x, y = divmod(pairs[done], n)
        if descendants[x, y >> 6] >> np.uint64(y & 63) & _ONE:
            continue
        degree = a[x, y]
        for w in range(words):
            sources[w] = ancestors[x, w] & ~ancestors[y, w]
            targets[w] = descendants[y, w] & ~descendants[x, w]
        sources[x >> 6] |= _ONE << np.uint64(x & 63)
        targets[y >> 6] |= _ONE << np.uint64(y & 63)
        # `live` lists the words that hold a target, so that each source visits only those.
        count = 0
        for w in range(words):
            live[count] = w
            count += targets[w] != 0
        work += words
        for word in range(words):
            bits = sources[word]
            while bits:
                place = lowest_bit(bits)
                bits &= bits - _ONE
                source, bit = np.uint64(64 * word + place), _ONE << np.uint64(place)
                for w in live[:count]:
                    new = targets[w] & ~descendants[source, w]
                    descendants[source, w] |= new
                    while new:
                        target = np.uint64(64 * np.int64(w) + lowest_bit(new))
                        new &= new - _ONE
                        out[source, target] = degree
                        ancestors[target, word] |= bit
                        work += 1
    return len(pairs)


def closure(a: Array) -> Array:
    """Return the max-min transitive closure of a square matrix of floats."""
    a, n = c_ordered(a), len(a)
    out = np.zeros_like(a, order="C")
    descendants, ancestors = np.zeros((2, n, -(-n // 64)), np.uint64)
    scratch = np.empty((3, descendants.shape[1]), np.uint64)
    places = sample_places(a.size)
    sample, batch = a.ravel()[places], tuning.FIRST_BATCH_PAIRS * n
    while True:
        # Estimate the threshold that about `batch` unconnected pairs reach.
        waiting = np.sort(sample[sample > out.ravel()[places]])
        rank = 1 + batch * len(places) // a.size
        least = waiting[-rank] if rank < len(waiting) else 0
        pairs = _waiting_pairs(a, out, least)
        while len(pairs):
            pairs = pairs[_add_pairs(a, pairs, descendants, ancestors, scratch, out) :]
        if not least:
            return out
        batch *= 3


def _waiting_pairs(a: Array, out: Array, least: float) -> Array:
    """Return the flat indices of the unconnected pairs that reach `least`, strongest first."""

    def band(rows: slice) -> Array:
        waiting = np.flatnonzero((a[rows] >= least) & (out[rows] == 0) & (a[rows] > 0))
        return waiting + int(rows.start) * len(a)

    pairs = np.concatenate(in_bands(band, a.shape, 2))
    return pairs[np.argsort(-a.ravel()[pairs])]
