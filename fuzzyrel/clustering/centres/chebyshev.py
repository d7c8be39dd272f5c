"""The point with the least sum of Chebyshev distances to some samples."""

import numpy as np

from fuzzyrel.degrees import Array

# About this many samples enter one linear programme. It is no tuning constant: where several points
# have the least sum, it can decide which of them is found.
CONTESTED = 150


def chebyshev_centre(points: Array, start: Array) -> Array:
    """Minimise the sum of t_i, where |x_ij - v_j| <= t_i, by linear programmes.

    Near `start`, most samples have one coordinate that is clearly their farthest, so they add only
    a slope. Each programme is therefore confined to a box, which moves and grows until the best
    point lies inside it.
    """
    if points.shape[1] == 1:
        return np.asarray(np.median(points, axis=0))
    if points.shape[1] == 2:  # Turned by 45°, the plane's Chebyshev distance is Manhattan's.
        turn = np.array([[1.0, 1.0], [1.0, -1.0]])
        return np.asarray(np.median(points @ turn, axis=0) @ turn / 2)
    centre, radius = start, 0.0
    while True:
        # A sample's lead is how far its largest signed gap exceeds the next. Within a box whose
        # radius is half of that, the same gap stays the largest.
        gaps = np.hstack([points - centre, centre - points])
        farthest = gaps.max(axis=1)
        leads = np.sort(farthest - np.partition(gaps, -2, axis=1)[:, -2])
        widest = float(farthest.max())
        if not widest:
            return centre
        least_radius = leads[CONTESTED] / 2 if len(leads) > CONTESTED else widest
        radius = max(2 * radius, least_radius, widest * 1e-4)
        step = _best_step((gaps - farthest[:, None]) / radius)
        centre = centre + radius * step
        if radius >= widest or abs(step).max() < 1 - 1e-9:
            return centre


def _best_step(slack: Array) -> Array:
    """Return the best step within the box, as a number in [-1, 1] for each column.

    `slack` has each sample's signed gaps less the largest of them, in units of the box's radius. A
    sample with one gap in reach of the largest pulls with a constant slope. The others are
    contested: each gets a variable for its distance, and a constraint for each gap in reach.
    """
    # SciPy is slow to load.
    from scipy import sparse
    from scipy.optimize import linprog

    width = slack.shape[1] // 2
    in_reach = slack > -2
    is_contested = in_reach.sum(axis=1) > 1
    pulls = in_reach[~is_contested].sum(axis=0)
    rows, sides = np.nonzero(in_reach[is_contested])
    count, lines = int(is_contested.sum()), np.arange(len(rows))
    entries = np.append(np.where(sides < width, -1.0, 1.0), -np.ones(len(rows)))
    places = np.append(lines, lines), np.append(sides % width, width + rows)
    result = linprog(
        np.append(pulls[width:] - pulls[:width], np.ones(count)),
        sparse.csr_array((entries, places), shape=(len(rows), width + count)),
        -slack[is_contested][rows, sides],
        bounds=[(-1, 1)] * width + [(None, None)] * count,
    )
    if not result.success:
        raise ArithmeticError(f"the Chebyshev centre was not found: {result.message}")
    return np.asarray(result.x[:width])
