"""A seeded run of random cases, too long for CI: `python -m tests.long --help`."""
