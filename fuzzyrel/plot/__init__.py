"""Pictures of trees, relations, scores and classes. They need the `plot` extra.

Each function takes `ax=None` and returns the Axes that it drew on. None changes a global setting.

`trees` draws dendrograms and heat maps, whose image is in `cells`. `networks` draws a relation as a
graph, `classes` draws samples by class, and `curves` draws scores and the elbow. `views` matches
samples to a result for `classes`, and `style` has the colours, fonts and labels that all share.
"""

import importlib.util

if importlib.util.find_spec("matplotlib") is None:
    raise ImportError('plots need matplotlib; in the checkout, run: pip install ".[plot]"')

from fuzzyrel.plot.classes import parallel_coordinates, scatter
from fuzzyrel.plot.curves import elbow, scores
from fuzzyrel.plot.networks import graph
from fuzzyrel.plot.trees import dendrogram, heatmap

__all__ = ["dendrogram", "elbow", "graph", "heatmap", "parallel_coordinates", "scatter", "scores"]
