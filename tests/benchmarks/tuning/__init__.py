"""Tuning constants."""

import importlib

from fuzzyrel import tuning
from tests.benchmarks.harness import Lines
from tests.benchmarks.tuning.probe import parts

HEADER = "| Constant | Value | Job | Time | Lowered | Raised |\n|" + "---|" * 6


def jobs():
    for part in parts(tuning):
        constants = importlib.import_module(f"{tuning.__name__}.{part}")
        for probe in importlib.import_module(f"{__name__}.{part}").PROBES:
            name = f"{part}.{probe.constant}"
            yield Lines(name, lambda p=probe, c=constants, n=name: [p.row(c, n)])
