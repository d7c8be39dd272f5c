"""The max-min closure of a directed relation, by adding its pairs from the strongest down.

The closure's degree at (x, y) is that of the pair whose arrival first lets x reach y. Bit sets of
descendants and ancestors tell what each arrival connects. Most pairs connect nothing by the time
their turn comes, so they are taken in growing batches, and never sorted.
"""

import numpy as np

from fuzzyrel.degrees import Array
from fuzzyrel.kernels.arrays.layout import c_ordered
from fuzzyrel.kernels.arrays.quantisation import SAMPLE, sample_places
from fuzzyrel.kernels.codegen.vectors import lowest_bit
from fuzzyrel.kernels.runtime.compiler import kernel
from fuzzyrel.kernels.runtime.threads import in_bands

_ONE = np.uint64(1)


@kernel
def _add_pairs(
    a: Array, pairs: Array, below: Array, above: Array, scratch: Array, out: Array
) -> int:
    """Add flat pairs in turn, for a short while, and tell how many."""
    n, words = below.shape
    sources, targets, live = scratch[0], scratch[1], scratch[2]
    work = 0
    for done in range(len(pairs)):
        if work > 1 << 25:
            return done
        x, y = divmod(pairs[done], n)
        if below[x, y >> 6] >> np.uint64(y & 63) & _ONE:
            continue
        degree = a[x, y]
        for w in range(words):
            sources[w] = above[x, w] & ~above[y, w]
            targets[w] = below[y, w] & ~below[x, w]
        sources[x >> 6] |= _ONE << np.uint64(x & 63)
        targets[y >> 6] |= _ONE << np.uint64(y & 63)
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
                    new = targets[w] & ~below[source, w]
                    below[source, w] |= new
                    while new:
                        target = np.uint64(64 * np.int64(w) + lowest_bit(new))
                        new &= new - _ONE
                        out[source, target] = degree
                        above[target, word] |= bit
                        work += 1
    return len(pairs)


def closure(a: Array) -> Array:
    a, n = c_ordered(a), len(a)
    out = np.zeros_like(a, order="C")
    below, above = np.zeros((2, n, -(-n // 64)), np.uint64)
    scratch = np.empty((3, below.shape[1]), np.uint64)
    probes = sample_places(a.size)
    sample, batch = a.ravel()[probes], 16 * n
    while True:
        waiting = np.sort(sample[sample > out.ravel()[probes]])
        rank = 1 + batch * SAMPLE // a.size
        least = waiting[-rank] if rank < len(waiting) else 0
        pairs = _waiting_pairs(a, out, least)
        while len(pairs):
            pairs = pairs[_add_pairs(a, pairs, below, above, scratch, out) :]
        if not least:
            return out
        batch *= 3


def _waiting_pairs(a: Array, out: Array, least: float) -> Array:
    """The flat pairs that reach `least` and are not yet connected, strongest first."""

    def band(rows: slice) -> Array:
        waiting = np.flatnonzero((a[rows] >= least) & (out[rows] == 0) & (a[rows] > 0))
        return waiting + int(rows.start) * len(a)

    pairs = np.concatenate(in_bands(band, a.shape, 2))
    return pairs[np.argsort(-a.ravel()[pairs])]
