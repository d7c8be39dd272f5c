"""Users' programs see real types under `mypy --strict`, and their mistakes are caught.

Each program states what it expects with `assert_type`, and marks each mistake with the error that
it must raise: strict mode fails on an ignore that is not needed.
"""

import subprocess
import sys
from pathlib import Path

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))


def test_the_programs_type_check_as_they_say():
    assert PROGRAMS
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", *PROGRAMS]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
