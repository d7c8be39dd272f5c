"""Each tuning constant is in use, is explained, and has a job that measures it."""

import importlib
import inspect
import re
from pathlib import Path

import pytest

import fuzzyrel
from fuzzyrel import tuning
from tests.benchmarks.tuning.probe import parts

SOURCE = "".join(path.read_text("utf-8") for path in Path(fuzzyrel.__file__).parent.rglob("*.py"))


@pytest.mark.parametrize("part", parts(tuning))
def test_each_constant_is_used_explained_and_measured(part):
    module = importlib.import_module(f"fuzzyrel.tuning.{part}")
    constants = sorted(filter(str.isupper, vars(module)))
    probes = importlib.import_module(f"tests.benchmarks.tuning.{part}").PROBES
    assert sorted(probe.constant for probe in probes) == constants
    assert sorted(re.findall(r"^# .*\n(\w+) = ", inspect.getsource(module), re.M)) == constants
    assert [name for name in constants if not re.search(rf"\.{name}\b", SOURCE)] == []
