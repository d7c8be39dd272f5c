"""The solvers that decide a condition on symbols.

solver.py writes a condition as SMT-LIB and sends it to z3_process.py, which runs as its own
program.
"""
