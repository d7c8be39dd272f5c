"""Compiled loops on plain arrays, and the threads that run them.

Importing this package loads no Numba. That happens when a kernel first runs.
"""
