"""A relation's degrees as an image in which none is blurred, and no strong pair is dropped."""

import math
from typing import Any

import numpy as np
from matplotlib.image import AxesImage

from fuzzyrel.degrees import Array
from fuzzyrel.storage import Store

# An image has at most so many cells along a side, and a store is read in bands of so many entries.
MOST_CELLS, BAND_ENTRIES = 800, 1 << 22


class CellImage(AxesImage):
    """An image that, where several cells fall on one dot, shows the largest of them.

    Matplotlib would blend such cells or pick one. The number of dots is known only when drawing.
    """

    def make_image(self, renderer: Any, magnification: float = 1, unsampled: bool = False) -> Any:
        cells = np.asarray(self.get_array())
        width, height = np.abs(self.get_window_extent(renderer).size) * magnification
        if unsampled or (len(cells) <= height and cells.shape[1] <= width):
            return super().make_image(renderer, magnification, unsampled)
        pooled = cells
        for axis, dots in enumerate((height, width)):
            starts = _starts(cells.shape[axis], max(math.floor(dots), 1))
            pooled = np.maximum.reduceat(pooled, starts, axis)
        # Without its callback, the swap does not make an open window draw itself again.
        callback, self.stale_callback = self.stale_callback, None
        self.set_data(pooled)
        try:
            return super().make_image(renderer, magnification, unsampled)
        finally:
            self.set_data(cells)
            self.stale_callback = callback


def _starts(count: int, most: int) -> Array:
    """Split so many positions into at most `most` even runs, and return the first of each."""
    runs = min(count, most)
    return np.arange(runs) * count // max(runs, 1)


def cells(store: Store, rows: Array, columns: Array) -> Array:
    """Return the degrees in the given orders; for a large store, the largest of each block."""
    if max(store.shape) <= MOST_CELLS or not min(store.shape):
        return store.restrict(rows, columns).dense()
    tops, lefts = _starts(len(rows), MOST_CELLS), _starts(len(columns), MOST_CELLS)
    if store.name == "sparse":
        entries, image = store.entries(), np.zeros((len(tops), len(lefts)))
        places = tuple(
            np.searchsorted(starts, np.argsort(order)[positions], "right") - 1
            for starts, order, positions in zip(
                (tops, lefts), (rows, columns), entries, strict=False
            )
        )
        np.maximum.at(image, places, entries.degrees)
        return image
    if store.name == "tree" and rows is columns:
        links = store.take(rows[:-1], rows[1:])
        if np.array_equal(np.sort(links), np.sort(store.chain().links)):
            return _of_tree(store, rows, tops)
    image = np.zeros((len(tops), len(lefts)))
    owners = np.searchsorted(tops, np.arange(len(rows)), "right") - 1
    height = 1 + BAND_ENTRIES // len(columns)
    for top in range(0, len(rows), height):
        band = store.restrict(rows[top : top + height], slice(None)).dense()
        met, firsts = np.unique(owners[top : top + height], return_index=True)
        largest = np.stack([part.max(axis=0) for part in np.split(band, firsts[1:])])
        image[met] = np.maximum(image[met], np.maximum.reduceat(largest[:, columns], lefts, axis=1))
    return image


def _of_tree(store: Store, order: Array, starts: Array) -> Array:
    """Return the blocks of a closure in an order that keeps each of its classes together.

    Degrees then fall away from the diagonal, so a block's nearest corner is its largest degree.
    """
    lasts = order[np.append(starts[1:], len(order)) - 1]
    upper = np.triu(store.take(lasts[:, None], order[starts]), 1)
    return np.asarray(
        upper + upper.T + np.diag(np.maximum.reduceat(store.diagonal()[order], starts))
    )
