"""The solvers that decide a condition on symbols."""
