"""Ways to hold a matrix of degrees, behind the one contract `Store`."""

from fuzzyrel.storage.building import from_entries, from_matrix, identity, is_dask_array
from fuzzyrel.storage.dense import DenseStore
from fuzzyrel.storage.memory import require_dense, require_memory
from fuzzyrel.storage.store import Entries, Excess, Store, exceeding, largest, pointwise, product
from fuzzyrel.storage.tree import tree_store

__all__ = [
    "DenseStore",
    "Entries",
    "Excess",
    "Store",
    "exceeding",
    "from_entries",
    "from_matrix",
    "identity",
    "is_dask_array",
    "largest",
    "pointwise",
    "product",
    "require_dense",
    "require_memory",
    "tree_store",
]
