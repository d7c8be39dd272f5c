"""Seeded random cases, held to the definitions. See `python -m tests.long --help`.

A check is a function that takes a `draws.Draw`, makes one case from it, and asserts. The checks are
in `algebra`, `kernels`, `clustering` and `readers`, and `worker.CHECKS` lists them. `arrays` draws
awkward inputs for them. A case depends only on the seed, the check's name and the case's number.
"""
