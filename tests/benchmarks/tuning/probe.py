"""Timing one job with a tuning constant lowered, as it is, and raised."""

import pkgutil
from collections.abc import Callable
from typing import Any, NamedTuple
from unittest import mock

from tests.benchmarks.harness import duration, measure


def parts(package):
    return [module.name for module in pkgutil.iter_modules(package.__path__)]


class Probe(NamedTuple):
    constant: str
    job: str
    # Builds the inputs, off the clock, and returns the function to time. For a switch between two
    # methods, that function runs inputs on both sides of it, so that a move either way shows.
    prepare: Callable[[], Callable[[], Any]]
    # The constant is divided and multiplied by this.
    factor: float = 4

    def row(self, constants, name):
        value, run = getattr(constants, self.constant), self.prepare()

        def seconds(setting):
            with mock.patch.object(constants, self.constant, type(value)(setting)):
                return measure(run, seconds=0.2).seconds

        now, lowered, raised = map(seconds, (value, value / self.factor, value * self.factor))
        moved = f"÷{self.factor:g}: {lowered / now:.2f}× | ×{self.factor:g}: {raised / now:.2f}×"
        return f"| `{name}` | {value:,} | {self.job} | {duration(now)} | {moved} |"
