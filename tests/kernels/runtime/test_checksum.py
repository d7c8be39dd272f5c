"""The checksum that names a kernel's cache files covers every source that its code depends on."""

import ast
import shutil

from fuzzyrel.kernels.runtime import compiler
from tests.kernels import sources

COVERED = tuple(f"fuzzyrel.{name}" for name in compiler.CHECKED_PACKAGES)


def test_an_edit_to_any_file_changes_the_checksum(tmp_path, monkeypatch):
    for name in compiler.CHECKED_PACKAGES:
        shutil.copytree(
            sources.PACKAGE / name, tmp_path / name, ignore=shutil.ignore_patterns("*.nb?")
        )
    monkeypatch.setattr(compiler, "__file__", str(tmp_path / "kernels/runtime/compiler.py"))
    files, checksums = list(tmp_path.rglob("*.py")), {compiler._sources_checksum.__wrapped__()}
    for file in files:
        file.write_bytes(file.read_bytes() + b"# edited\n")
        checksums.add(compiler._sources_checksum.__wrapped__())
    assert len(checksums) == len(files) + 1 > 30


def _names(*nodes):
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _from_outside(module):
    """The globals that come from the rest of the library, or are computed from one that does."""
    names = set()
    for node in module.body:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("fuzzyrel"):
            if not node.module.startswith(COVERED):
                names |= {alias.asname or alias.name for alias in node.names}
        elif isinstance(node, ast.Assign) and _names(node.value) & names:
            names |= _names(*node.targets)
    return names


def test_kernels_lie_under_the_checksum_and_read_nothing_from_outside_it():
    compiled = list(sources.functions(["kernel", "inlined"]))
    assert {"_pack", "block", "sweep_front"} <= {function.name for *_, function in compiled}
    for path, module, function in compiled:
        assert path.is_relative_to(sources.PACKAGE / "kernels"), function.name
        assert not _names(*function.body) & _from_outside(module), (path, function.name)
