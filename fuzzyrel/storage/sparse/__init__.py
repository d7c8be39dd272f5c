"""Sparse storage, which holds only the positive degrees, as floats in a SciPy CSR array.

`store` is the storage itself. It hands its compositions to `products` and its searches for paths to
`closures`. Those two work on plain CSR arrays, and share the helpers in `csr`. All of them import
the kernels inside functions, so that small inputs do not load Numba.
"""
