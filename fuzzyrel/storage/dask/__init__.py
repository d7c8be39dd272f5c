"""Degrees in the blocks of a Dask array."""
