"""Passes over one matrix that several kernels need.

`layout` transposes a matrix and tests its symmetry. `quantisation` maps degrees to 16-bit integers
in the same order. `fronts` finds the Pareto front of two rows. They do not use each other, and
importing them loads no Numba.
"""
