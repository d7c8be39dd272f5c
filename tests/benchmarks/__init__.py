"""Times each job beside its peers. Run it as `python -m tests.benchmarks`."""
