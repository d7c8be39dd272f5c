"""Fuzzy relations: their algebra, properties, laws and clustering.

>>> from fuzzyrel import FuzzyRelation
>>> R = FuzzyRelation([[1, 0.8, 0], [0.8, 1, 0.5], [0, 0.5, 1]], labels=["a", "b", "c"])
>>> (R @ R)["a", "c"]
0.5
"""

import importlib
from typing import TYPE_CHECKING, Any

from fuzzyrel import tnorms
from fuzzyrel.relation import FuzzyRelation, FuzzySet, Verdict
from fuzzyrel.tnorms import TNorm

__version__ = "0.1.0"

_LAZY = {
    "degrees.symbolic": "Condition",
    "calculus": """backbone cartesian implication left_residual left_trace linear_extension
        nondominated reachable right_residual right_trace solve square_product strict_part
        strongest_path subproduct superproduct tolerance_classes""",
    "files": "read_relation read_table write_table",
}
_HOMES = {name: module for module, names in _LAZY.items() for name in names.split()}
_SUBMODULES = ("laws", "plot", "strategies")


def __getattr__(name: str) -> Any:
    """Load the rest on first use, so that importing the package loads NumPy alone."""
    if name in _SUBMODULES:
        return importlib.import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
