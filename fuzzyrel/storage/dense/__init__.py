"""Dense storage, which holds every degree in one NumPy array.

`store` is the storage itself. `operations` has the products, closures and comparisons, which accept
any store and so are the fallback for all storages. They choose by the type of degree among three
modules that work on plain arrays: `generic` has the definitions in NumPy, `floats` adds the kernels
and additive generators, and `ranks` lets fractions use the methods for floats.
"""
