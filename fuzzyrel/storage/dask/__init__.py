"""Dask storage, which holds float degrees in blocks that are computed only when they are needed.

A grid, in these files, is a Dask array whose blocks have known sizes above zero. `grids` builds,
cuts and reads such arrays. `graphs` writes the tasks for products, closures and spanning trees.
`store` is the storage itself, and `operations` has what it computes, with operands of any storage.
Every task runs the dense code on its blocks.
"""
