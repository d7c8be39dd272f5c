"""Hypothesis strategies for degrees, t-norms and relations.

scalars.py draws degrees and t-norms, and matrices.py whole relations. shaping.py moves drawn
degrees until they have the wanted properties, so that no example is rejected.

>>> from hypothesis import given
>>> from fuzzyrel import strategies
>>> @given(strategies.relations(properties=["preorder"], tnorm="product"))
... def test_preorders_are_idempotent(R):
...     assert R @ R == R
>>> test_preorders_are_idempotent()
"""

from fuzzyrel.strategies.matrices import composable, relations
from fuzzyrel.strategies.scalars import degrees, tnorms

__all__ = ["composable", "degrees", "relations", "tnorms"]
