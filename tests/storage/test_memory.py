"""The memory that a process may still take, read from the files of made-up systems."""

import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from fuzzyrel.storage import memory

GB = 10**9


@pytest.fixture
def system(tmp_path, monkeypatch):
    """Write some files below a folder that stands for the root, on a machine with 50 GB free."""
    monkeypatch.setattr(memory, "_PROCESS", str(tmp_path / "self"))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=50 * GB))

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n".replace("ROOT", str(tmp_path)))
        return memory.available_bytes()

    return write


def test_a_system_without_control_groups_gives_its_available_memory(system):
    assert system({}) == 50 * GB


def test_a_batch_job_is_limited_by_an_ancestor_of_its_group(system):
    job = "groups/system.slice/slurmstepd.scope/job_7"
    files = {
        "self/cgroup": "0::/system.slice/slurmstepd.scope/job_7/step_0/task_0",
        "self/mountinfo": "30 24 0:26 / ROOT/groups rw shared:4 - cgroup2 cgroup2 rw,nsdelegate",
        f"{job}/step_0/task_0/memory.max": "max",
        f"{job}/step_0/task_0/memory.stat": f"anon {GB}",
        f"{job}/memory.max": 8 * GB,
        f"{job}/memory.stat": f"anon {2 * GB}\nfile {4 * GB}\nshmem {GB}\nanon_thp {GB}",
        "groups/system.slice/other.scope/memory.max": GB,
    }
    assert system(files) == 5 * GB
    assert system({"groups/system.slice/memory.high": 3 * GB}) == 3 * GB
    assert system({f"{job}/memory.max": GB}) == 0


@pytest.mark.parametrize(("root", "folder"), [("/", "slurm/job_7"), ("/slurm/job_7", ".")])
def test_the_first_version_of_control_groups(system, root, folder):
    files = {
        "self/cgroup": "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/step_0\n0::/",
        "self/mountinfo": "31 24 0:27 / ROOT/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
        f"32 24 0:28 {root} ROOT/my\\040groups rw - cgroup cgroup rw,memory",
        f"my groups/{folder}/step_0/memory.limit_in_bytes": 2**63 - 4096,
        f"my groups/{folder}/memory.limit_in_bytes": 4 * GB,
        f"my groups/{folder}/memory.stat": f"rss 0\ntotal_cache {2 * GB}\ntotal_rss {GB}",
    }
    assert system(files) == 3 * GB


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("limit", ["RLIMIT_AS", "RLIMIT_DATA"])
def test_a_limit_from_ulimit(limit):
    program = f"""
import resource
from fuzzyrel.storage import memory
resource.setrlimit(resource.{limit}, (2 * 10**9, 2 * 10**9))
print(memory.available_bytes())
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert 0 < int(printed.stdout) < 2 * GB
