"""The `fuzzyrel` command: arguments in, a report out."""

from fuzzyrel.cli.program import main

__all__ = ["main"]
